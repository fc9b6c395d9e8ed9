// Projects from the user's disk, and back to it.
import { strToU8, unzipSync, zipSync } from "fflate";
import type { SourceFile } from "../engine/calls";
import { checker } from "../engine/remote";
import { adopt, current } from "./projects";
import { asWork, MAX_BYTES, MAX_FILES } from "./work";

type Found = [path: string, bytes: Uint8Array];

const RULES_OR_TABLE = /\.(toml|csv|tsv|json|ini|txt)$/i;
/** What a game's folder has beside its rules. */
const OTHER = /(^|\/)(\.|(target|node_modules|__MACOSX)\/|Cargo\.toml$)|\.schema\.json$/;

/** Says which files to take, and throws once they are over a limit. */
function gate(): (path: string, size: number) => boolean {
  let [count, bytes] = [0, 0];
  return (path, size) => {
    if (!RULES_OR_TABLE.test(path) || OTHER.test(path)) return false;
    if (++count > MAX_FILES || (bytes += size) > MAX_BYTES) {
      throw new Error(`A project has at most ${MAX_FILES} files, of ${MAX_BYTES / 1e6} MB in all.`);
    }
    return true;
  };
}

async function read(picked: File[]): Promise<Found[]> {
  const [takes, found] = [gate(), [] as Found[]];
  for (const file of picked) {
    const path = file.webkitRelativePath.replace(/^[^/]*\//, "") || file.name;
    const bytes = async () => new Uint8Array(await file.arrayBuffer());
    if (!file.webkitRelativePath && /\.zip$/i.test(path)) {
      const inside = unzipSync(await bytes(), { filter: (it) => takes(it.name, it.originalSize) });
      found.push(...Object.entries(inside));
    } else if (takes(path, file.size)) {
      found.push([path, await bytes()]);
    }
  }
  return found.toSorted(([a], [b]) => a.localeCompare(b));
}

export async function openFiles(picked: File[]): Promise<void> {
  const [first] = picked;
  if (!first) return;
  const files: SourceFile[] = [];
  for (const [path, bytes] of await read(picked)) {
    const text = await checker.call("decode", bytes);
    if (text === undefined) throw new Error(`${path} is not in UTF-8 or UTF-16. Save it as UTF-8.`);
    files.push({ path, text });
  }
  const open = files.find((it) => /\.toml$/i.test(it.path))?.path;
  if (!open) throw new Error("There is no .toml file among these.");
  const title = first.webkitRelativePath.split("/")[0] || first.name.replace(/\.\w+$/, "");
  const work = asWork({ title, files, open });
  if (!work)
    throw new Error("Two of these files have one name, or a path leads out of the folder.");
  adopt(work);
}

/** A lone file comes as it is, and several as a zip. */
export function download(): void {
  const { title, files } = current.value;
  const [lone] = files.length === 1 ? files : [];
  const zip = () => zipSync(Object.fromEntries(files.map((it) => [it.path, strToU8(it.text)])));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([lone ? lone.text : zip().slice()]));
  link.download = lone ? lone.path.replace(/^.*\//, "") : `${title || "rules"}.zip`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
