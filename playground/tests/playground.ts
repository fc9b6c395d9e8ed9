// The page as a user meets it. Every test fails on an uncaught error, or a request to elsewhere.
import { test as base, expect, type Locator, type Page } from "@playwright/test";

/** Small rules with known numbers. */
export const RULES = `[attributes]
Health = 500
Power = 10

[effects.Rage]
duration = "1min"
modifiers = [{ attribute = "Power", add = 5 }]

[abilities.Zap]
display = { text = "Deals {4 * Power} damage." }
cooldown = "0.2s"
steps = [{ target = "actor" }, { modify = "Health", add = "-4 * Power", on = "targets" }]

[abilities.Roar]
cooldown = "1min"
steps = [{ cast = "0.2s" }, { apply = "Rage" }]

[archetypes.Mage]
abilities = ["Zap", "Roar"]
priority = [{ use = "Zap" }]
`;

export class Playground {
  readonly editor: Locator;
  readonly arena: Locator;
  readonly status: Locator;

  constructor(readonly page: Page) {
    this.editor = page.getByRole("textbox", { name: "Rules" });
    this.arena = page.getByRole("application", { name: "Arena" });
    this.status = page.getByRole("status", { name: "Check" });
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  label(name: string): Locator {
    return this.page.getByLabel(name, { exact: true });
  }

  tab(name: string): Promise<void> {
    return this.page.getByRole("tab", { name, exact: true }).click();
  }

  ability(name: string): Locator {
    return this.label("Abilities").getByRole("button", { name, exact: true });
  }

  attribute(name: string): Locator {
    return this.label("Inspector").getByRole("button", { name: new RegExp(`^${name} `) });
  }

  async pickFiles(files: Record<string, string | Buffer>): Promise<void> {
    const chooser = this.page.waitForEvent("filechooser");
    await this.button("Open files").click();
    const file = ([name, content]: [string, string | Buffer]) => ({
      name,
      mimeType: "text/plain",
      buffer: Buffer.from(content),
    });
    await (await chooser).setFiles(Object.entries(files).map(file));
  }

  /** Opens rules in which `Zap` is played, and waits for their match. */
  async play(rules = RULES, others: Record<string, string> = {}): Promise<void> {
    await this.pickFiles({ "rules.toml": rules, ...others });
    await expect(this.ability("Zap")).toBeVisible();
  }

  async replaceText(text: string): Promise<void> {
    await this.editor.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  async inspectFirstOpponent(): Promise<void> {
    await this.arena.press("t");
    await expect(this.label("Inspector").getByRole("heading")).toContainText(/dummy1|bot1/);
  }
}

export const test = base.extend<{ playground: Playground }>({
  playground: async ({ page, baseURL }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => {
      if (new URL(request.url()).origin !== baseURL) faults.push(request.url());
    });
    await page.goto("/");
    await use(new Playground(page));
    expect(faults).toEqual([]);
  },
});

export { expect };
