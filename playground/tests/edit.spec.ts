import { expect, RULES, test } from "./playground";

test("it opens on a hero who can be played, and so does every other", async ({ playground }) => {
  await expect(playground.label("Abilities").getByRole("button").first()).toBeVisible();
  const heroes = await playground.label("Heroes").getByRole("button").allTextContents();
  expect(heroes).toHaveLength(8);
  for (const hero of heroes) {
    await playground.label("Heroes").getByRole("button", { name: hero }).click();
    await expect(playground.label("Inspector").getByRole("heading")).toContainText(hero);
    await expect(playground.status).toContainText("No problems");
  }
});

test("every recipe of the cookbook starts a match, and passes", async ({ playground, page }) => {
  test.slow();
  const recipes = await playground.label("Cookbook").getByRole("button").all();
  expect(recipes.length).toBeGreaterThan(20);
  for (const recipe of recipes) {
    await recipe.click();
    const file = await page.getByRole("tab", { name: /\.toml$/, selected: true }).innerText();
    await playground.tab("Timeline");
    await expect(playground.label("Scenario")).toHaveValue(file);
    await playground.button("Run scenario").click();
    await expect(playground.label("Verdict"), file).toContainText("passed");
    await playground.tab("Play");
    await expect(playground.attribute("Level"), file).toBeAttached();
  }
});

test("errors and warnings come on their line while one types", async ({ playground, page }) => {
  await playground.play();
  await playground.replaceText(RULES.replace('apply = "Rage"', 'apply = "Rgae"'));
  await expect(page.locator(".cm-lintRange-error")).toContainText("Rgae");
  await expect(playground.label("Problems")).toContainText(/`Rage`.*rules\.toml:16/);

  await playground.replaceText(`${RULES}\n[formulas]\nIdle = 1\n`);
  await expect(playground.status).toContainText("0 errors, 1 warning");
  await expect(page.locator(".cm-lintRange-warning")).toHaveText("Idle");
});

test("keys, steps and names are completed, and keys explained", async ({ playground, page }) => {
  await playground.play();
  const offers = async (text: string, option: string) => {
    await playground.replaceText(RULES + text);
    await page.keyboard.press("Control+Space");
    await expect(page.getByRole("listbox").getByRole("option").first()).toHaveText(option);
    await page.keyboard.press("Escape");
  };
  await offers("[effects.New]\ndura", "duration");
  await offers('[abilities.New]\nsteps = [\n  { wait = "1s" },\n  { telep', "teleport");
  await offers('[abilities.New]\nsteps = [{ target = "actor", ra', "range");
  await offers('[abilities.New]\nsteps = [{ apply = "Ra', "Rage");
  await offers('[abilities.New]\nsteps = [{ area = 3, team = "en', "enemy");

  await playground.replaceText(RULES);
  await playground.editor.getByText("cooldown", { exact: true }).first().hover();
  await expect(page.locator(".cm-tooltip .help")).toContainText(/time|again/i);
});

test("names and texts from the rules stay text", async ({ playground, page }) => {
  const markup = "<img src=x onerror=alert(1)><b id=x>";
  const rules = RULES.replace("Deals", markup).replace(
    "[abilities.Roar]",
    `$&\ndisplay.name = "${markup}"`,
  );
  await playground.play(rules);
  await playground.ability("Zap").hover();
  await expect(page.getByRole("tooltip")).toContainText(markup);
  await playground.ability(markup).click();
  await expect(playground.attribute("Power")).toHaveText("Power 15");
  await playground.button("Look back").click();
  await expect(playground.label("Lanes")).toContainText(markup);
  await expect(page.locator("#x, img[src=x]")).toHaveCount(0);
});
