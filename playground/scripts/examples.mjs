// The list of examples, read from the repository's own rules.
import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";

/** @typedef {import("../src/workspace/examples").Catalogue} Catalogue */

/** The page opens on this one. */
const FIRST_HERO = "Rimewright";

/** @param {string} folder */
function filesIn(folder) {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => /\.(toml|csv|json|ini)$/.test(path) && !path.endsWith(".schema.json"))
    .toSorted((a, b) => a.split(sep).length - b.split(sep).length || a.localeCompare(b))
    .map((path) => ({
      path: path.replaceAll(sep, "/"),
      text: readFileSync(join(folder, path), "utf8"),
    }));
}

/** @param {string} path */
function titleOf(path) {
  const words = path.replace(/^.*\/|\.toml$/g, "").replaceAll(/[-_]/g, " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** @param {string} root @returns {Catalogue} */
export function gatherExamples(root) {
  const heroes = filesIn(join(root, "examples/heroes"));
  const cookbook = filesIn(join(root, "cookbook"));
  const recipes = cookbook.filter((it) => it.path.endsWith(".toml"));
  /** @param {{ text: string }} recipe */
  const tablesOf = ({ text }) => cookbook.filter((it) => text.includes(`"${it.path}"`));
  const kits = heroes.flatMap(({ path, text }) => {
    const hero = /^\[archetypes\.(\w+)\]\n(?:(?!\[).*\n)*?priority\b/m.exec(text)?.[1];
    const title = hero?.replaceAll(/(?<=[a-z])(?=[A-Z])/g, " ");
    return hero && title ? [{ group: "Heroes", title, folder: "heroes", open: path, hero }] : [];
  });
  return {
    folders: {
      heroes,
      starter: filesIn(join(root, "crates/spellwire-cli/starter")),
      ...Object.fromEntries(recipes.map((file) => [file.path, [file, ...tablesOf(file)]])),
    },
    examples: [
      ...kits.toSorted((a, b) => Number(b.hero === FIRST_HERO) - Number(a.hero === FIRST_HERO)),
      { group: "Start", title: "Starter", folder: "starter", open: "rules.toml", hero: "Mage" },
      ...recipes.map(({ path }) => ({
        group: "Cookbook",
        title: titleOf(path),
        folder: path,
        open: path,
        hero: "",
      })),
    ],
  };
}
