// Takes the README's picture of a playground that `npm start` is serving.
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { launchOptions } from "./browser.mjs";

const browser = await chromium.launch(launchOptions);
const page = await browser.newPage({ viewport: { width: 1440, height: 820 }, colorScheme: "dark" });
await page.goto("http://127.0.0.1:8040/");
await page.getByRole("button", { name: "Rimewright", exact: true }).click();
await page.getByLabel("Opponents", { exact: true }).selectOption("Mixed bots");
await page.getByRole("slider", { name: "Ping" }).fill("200");
await page.getByRole("button", { name: "Sleet", exact: true }).waitFor();
await page.getByRole("application").focus();
await page.keyboard.down("KeyA");
for (const key of ["Digit3", "Digit2", "Digit1"]) {
  await page.waitForTimeout(350);
  await page.keyboard.press(key);
}
await page.waitForTimeout(250);
await page.screenshot({ path: join(import.meta.dirname, "../../docs/playground.png") });
await browser.close();
