import { expect, RULES, test } from "./playground";

const SIMULATION = `[simulation]
rules = "."
actors = { mage = { archetype = "Mage" }, post = { team = 2 } }
`;

test("a simulation gives figures and charts, beside the last run's", async ({ playground }) => {
  await playground.play(RULES, { "sim.toml": SIMULATION });
  await playground.tab("Balance");
  await playground.label("Simulation").selectOption("sim.toml");
  await playground.button("Simulate").click();
  await expect(playground.label("Summary")).toContainText("1,000 fights, of 2.4 s");
  await expect(playground.label("mage").getByLabel("wins")).toContainText("100.0%");
  await expect(playground.label("Mean Health").locator("canvas")).toBeVisible();

  await playground.replaceText(RULES.replace("Power = 10", "Power = 0"));
  await playground.label("Fights").selectOption("100");
  await playground.button("Simulate").click();
  await expect(playground.label("mage")).toContainText("wins, was 100.0%0.0%");
});

test("a long run shows its progress, and can be stopped", async ({ playground }) => {
  await playground.tab("Balance");
  await playground.label("Fights").selectOption("100000");
  await playground.button("Simulate").click();
  await expect(playground.label("Progress")).toHaveAttribute("value", /^0\.\d*[1-9]/);
  await playground.button("Stop").click();
  await playground.label("Fights").selectOption("100");
  await playground.button("Simulate").click();
  await expect(playground.label("Summary")).toContainText("100 fights");
});
