import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { expect, Playground, RULES, test } from "./playground";

test("work outlasts a reload, and the opening of an example", async ({ playground, page }) => {
  await playground.button("Starter").click();
  await playground.replaceText("broken = [ mine");
  await page.reload();
  await expect(playground.editor).toHaveText("broken = [ mine");

  await playground.button("Starter").click();
  await expect(playground.editor).toContainText("A small ruleset");
  await playground.button("My Starter").click();
  await expect(playground.editor).toHaveText("broken = [ mine");
});

test("a link holds the rules, and opens beside one's own work", async ({
  playground,
  page,
  context,
  browser,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await playground.play(`# dégâts 🔥\n${RULES}`);
  await playground.button("Share").click();
  await expect(playground.label("Notice")).toContainText("copied");
  const link = await page.evaluate(() => navigator.clipboard.readText());

  const friend = new Playground(await browser.newPage());
  await friend.page.goto(link);
  await expect(friend.editor).toContainText("# dégâts 🔥");
  await expect(friend.ability("Zap")).toBeVisible();
  await friend.page.close();

  await playground.replaceText("# newer");
  await page.goto(link);
  await expect(playground.editor).toContainText("# dégâts 🔥");
  await page.goto(link.slice(0, -40));
  await expect(playground.label("Notice")).toContainText("damaged");
  await playground.button("rules").click();
  await expect(playground.editor).toHaveText("# newer");
});

test("a folder is opened with its subfolders and tables, and comes back", async ({
  playground,
  page,
}, info) => {
  const files = {
    "main.toml": `include = ["kits/*.toml"]\r\nimport.curves = ["power.csv"]\r\n`,
    "kits/mage.toml": RULES.replace("Power = 10", 'Power = "curve(Might, 2)"'),
    "power.csv": "Name,1,2\nMight,30,45\n",
  };
  const folder = info.outputPath("game");
  mkdirSync(join(folder, "kits"), { recursive: true });
  for (const [path, text] of Object.entries(files)) {
    writeFileSync(
      join(folder, path),
      path.endsWith("csv") ? Buffer.from(`\ufeff${text}`, "utf16le") : text,
    );
  }
  const chooser = page.waitForEvent("filechooser");
  await playground.button("Open folder").click();
  await (await chooser).setFiles(folder);
  await expect(playground.attribute("Power")).toHaveText("Power 45");

  await playground.tab("main.toml");
  await playground.editor.press("ControlOrMeta+End");
  await page.keyboard.insertText("# mine");
  const download = page.waitForEvent("download");
  await playground.button("Download").click();
  const zip = readFileSync(await (await download).path());
  const texts = Object.entries(unzipSync(zip)).map(([path, bytes]) => [path, strFromU8(bytes)]);
  expect(Object.fromEntries(texts)).toEqual({
    ...files,
    "main.toml": `${files["main.toml"]}# mine`,
  });

  await playground.button("Starter").click();
  await playground.pickFiles({ "game.zip": zip });
  await expect(playground.attribute("Power")).toHaveText("Power 45");
});

test("two tabs edit one project without undoing each other", async ({ playground, context }) => {
  await playground.play();
  const other = new Playground(await context.newPage());
  await other.page.goto("/");
  await other.replaceText("# from the other tab");
  await expect(playground.editor).toHaveText("# from the other tab");
});

test("a full storage is told of, and the text stays", async ({ playground, page }) => {
  await page.evaluate(() => {
    for (let size = 1 << 22; size >= 1; size >>= 1) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {
        continue;
      }
    }
  });
  await playground.replaceText("# too much");
  await expect(page.getByRole("banner")).toContainText("Not saved");
  await playground.button("Starter").click();
  await playground.button(/^My /).click();
  await expect(playground.editor).toHaveText("# too much");
});
