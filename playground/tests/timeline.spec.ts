import { expect, RULES, test } from "./playground";

const scenario = (health: number, end = "2s") => `[scenario]
rules = "."
actors = { ann = { archetype = "Mage", player = true }, bob = { team = 2 } }
timeline = [
  { at = "0.5s", activate = "Roar", by = "ann" },
  { at = "1s", activate = "Zap", by = "ann", targets = ["bob"] },
  { at = "${end}", expect = "bob.Health", is = ${health} },
]
`;

test("a scenario gives a lane for each actor, which can be scrubbed", async ({ playground }) => {
  await playground.play(RULES, { "zap.toml": scenario(440) });
  await playground.tab("Timeline");
  await playground.label("Over the network").check();
  await playground.button("Run scenario").click();
  await expect(playground.label("Verdict")).toHaveText("1 check passed");
  const read = (actor: string, row: string) => playground.label(actor).getByLabel(row);

  await playground.label("Time").fill("0.6");
  await expect(read("ann", "Roar")).toHaveText("casting");
  await expect(read("bob", "Health")).toHaveText("500");
  await playground.label("Time").press("End");
  await expect(read("ann", "Roar")).toHaveText("cooling");
  await expect(read("ann", "Rage")).toHaveText("on");
  await expect(read("bob", "Health")).toHaveText("440");
});

test("a failed check leads to its line", async ({ playground, page }) => {
  await playground.play(RULES, { "zap.toml": scenario(1) });
  await playground.tab("Timeline");
  await playground.button("Run scenario").click();
  await playground.button(/440.*zap\.toml:7/).click();
  await expect(page.locator(".cm-activeLine")).toContainText('expect = "bob.Health"');
});

test("a scenario that goes on and on can be stopped", async ({ playground }) => {
  const busy = `${RULES}\n[effects.Churn]\nduration = "infinite"\nperiod = "20ms"
on_execute = [${'{ modify = "Power", add = "random(0, 1)" },'.repeat(2000)}]`;
  const endless = scenario(1, "60min").replace("team = 2", 'team = 2, effects = ["Churn"]');
  await playground.play(busy, { "endless.toml": endless, "zap.toml": scenario(440) });
  await playground.tab("Timeline");
  await playground.button("Run scenario").click();
  await playground.label("Scenario").selectOption("zap.toml");
  await playground.button("Stop").click();
  await playground.button("Run scenario").click();
  await expect(playground.label("Verdict")).toHaveText("1 check passed");
});

test("what was played is kept as a scenario that passes", async ({ playground }) => {
  await playground.play();
  await playground.inspectFirstOpponent();
  await playground.arena.press("d", { delay: 200 });
  await playground.arena.press("1");
  await expect(playground.attribute("Health")).toHaveText("Health 460");
  await playground.button("Look back").click();
  await expect(playground.label("dummy1").getByLabel("Health")).toHaveText("460");

  await playground.button("Keep as scenario").click();
  await expect(playground.label("Notice")).toHaveText("Kept as played.toml.");
  await expect(playground.editor).toContainText(
    'activate = "Zap", by = "player", targets = ["dummy1"]',
  );
  await expect(playground.editor).toContainText('expect = "dummy1.Health", is = 460');
  await playground.button("Run scenario").click();
  await expect(playground.label("Verdict")).toHaveText("4 checks passed");
});
