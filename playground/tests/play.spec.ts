import { expect, RULES, test } from "./playground";

test("a key casts at the target, and a click explains an attribute", async ({
  playground,
  page,
}) => {
  await playground.play();
  await playground.arena.press("2");
  await expect(playground.label("Effects")).toContainText("Rage");
  await playground.attribute("Power").click();
  await expect(playground.label("Explanation")).toContainText(
    /base 10\s+add 5 from Rage by player/,
  );
  await playground.ability("Roar").hover();
  await expect(page.getByRole("tooltip")).toContainText("Not ready yet");
  await playground.ability("Zap").hover();
  await expect(page.getByRole("tooltip")).toContainText("Deals 60 damage.");

  await playground.inspectFirstOpponent();
  await playground.arena.press("1");
  await expect(playground.attribute("Health")).toHaveText("Health 440");
});

test("keys walk, and the mouse aims", async ({ playground }) => {
  const marking = `steps = [{ target = "point" }, { modify = "Aimed", override = "point.y" }]`;
  const rules = RULES.replace("Power = 10", "$&\nAimed = 0\nWalked = 0")
    .replace(/steps = \[\{ target.*/, marking)
    .replace('{ apply = "Rage" }', '$&, { modify = "Walked", override = "position.y" }');
  await playground.play(rules);
  await playground.arena.hover({ position: { x: 100, y: 30 } });
  await playground.arena.press("1");
  await expect(playground.attribute("Aimed")).toHaveText(/Aimed [3-9]/);

  await playground.page.keyboard.down("s");
  await playground.arena.press("2");
  await expect(playground.attribute("Walked")).toHaveText(/Walked -\d/);
});

test("an edit takes effect in the running match, and a broken one does not", async ({
  playground,
  page,
}) => {
  await playground.play();
  await playground.inspectFirstOpponent();
  await playground.arena.press("1");
  await expect(playground.attribute("Health")).toHaveText("Health 460");

  // New names shift every id, while the client still has the old rules.
  const wider = RULES.replace("Health = 500", "A = 1\nB = 2\nC = 3\nD = 4\n$&");
  await playground.replaceText(wider.replaceAll("4 * Power", "10 * Power"));
  await playground.ability("Zap").hover();
  await expect(page.getByRole("tooltip")).toContainText("Deals 100 damage.");
  await playground.replaceText("[[[");
  await expect(page.getByRole("alert")).toContainText("last good ones");
  await playground.arena.press("1");
  await expect(playground.attribute("Health")).toHaveText("Health 360");
});

test("bots fight back, twenty actors at once", async ({ playground }) => {
  await playground.play();
  await playground.label("Number of opponents").selectOption("19");
  await playground.label("Opponents").selectOption("Mage bots");
  await expect(playground.arena).toContainText("Paused");
  await playground.arena.click();
  await expect(playground.attribute("Health")).toHaveText(/Health -/);
  await playground.button("Look back").click();
  await expect(playground.label("Lanes").locator("summary")).toHaveCount(20);
});

test("under lag, what the server refuses is marked as a correction", async ({ playground }) => {
  // Only the server knows the secret, so the client predicts a use that is refused.
  const rules = RULES.replace(
    "Power = 10",
    '$&\nSecret = { base = 1, replicate = "none" }',
  ).replace('cooldown = "0.2s"', '$&\nactivate_if = "Secret == 0"');
  await playground.play(rules);
  await playground.label("Ping").fill("400");
  await playground.label("Jitter").fill("30");
  await playground.label("Loss").fill("10");
  await expect(playground.label("B/s down")).toHaveText(/^[1-9]/);
  await expect(playground.arena.locator("canvas")).toHaveCount(2);
  await playground.arena.press("1");
  await expect(playground.label("corrections")).toHaveText("1");
  await playground.button("Look back").click();
  await expect(playground.label("Events")).toContainText("Zap taken back");
});

test("rules that never end are cut, and the page goes on", async ({ playground, page }) => {
  const loop = 'steps = [{ repeat = "1e9 * Power", steps = [{ modify = "Power", add = 1 }] }]';
  await playground.play(
    RULES.replace(/steps = \[\{ cast.*/, loop).replace(/\[effects[^]*?\n\n/, ""),
  );
  await playground.arena.press("2");
  await expect(page.getByRole("alert")).toContainText(/limit|cut|never waits/);
  await playground.replaceText(RULES);
  await expect(page.getByRole("alert")).toHaveCount(0);
});
