import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "./playground";

test("all of dist/ is under 2.5 MB compressed", () => {
  const folder = join(import.meta.dirname, "../dist");
  const sizes = readdirSync(folder).map((it) => gzipSync(readFileSync(join(folder, it))).length);
  expect(sizes.reduce((sum, it) => sum + it)).toBeLessThan(2_500_000);
});

test("the theme follows the system, until one is chosen", async ({ playground, page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await playground.button("Light theme").click();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "light");
});

test("it fits a laptop's window", async ({ playground, page }) => {
  await page.setViewportSize({ width: 1280, height: 620 });
  await expect(playground.label("Abilities").getByRole("button").last()).toBeInViewport({
    ratio: 1,
  });
  for (const part of [
    playground.button("Look back"),
    playground.label("Network"),
    playground.status,
  ]) {
    await expect(part).toBeInViewport({ ratio: 1 });
  }
});

test("the keyboard alone leads from the editor to a cast, and on", async ({ playground, page }) => {
  await playground.play();
  await playground.editor.focus();
  const hasFocus = () => playground.arena.evaluate((it) => it === document.activeElement);
  for (let presses = 0; presses < 12 && !(await hasFocus()); presses++)
    await page.keyboard.press("Tab");
  await page.keyboard.press("t");
  await page.keyboard.press("Tab");
  await expect(page.getByRole("tooltip")).toContainText("Deals 40 damage.");
  await page.keyboard.press("Enter");
  await expect(playground.attribute("Health")).toHaveText("Health 460");

  await page.getByRole("tab", { name: "Play" }).press("ArrowRight");
  await expect(page.getByRole("tab", { name: "Timeline" })).toBeFocused();
});
