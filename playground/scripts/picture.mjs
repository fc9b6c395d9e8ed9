// Takes the README's picture of a playground that `npm start` is serving.
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { launchOptions } from "./browser.mjs";

const browser = await chromium.launch(launchOptions);
const page = await browser.newPage({ viewport: { width: 1440, height: 820 }, colorScheme: "dark" });
await page.goto("http://127.0.0.1:8040/");
await page.getByLabel("Number of opponents").selectOption("5");
await page.getByRole("slider", { name: "Ping" }).fill("200");
await page.getByRole("button", { name: "Sleet", exact: true }).waitFor();
await page.waitForTimeout(1500);
const arena = page.getByRole("application");
await arena.hover({ position: { x: 150, y: 300 } });
await arena.press("2");
await arena.hover({ position: { x: 235, y: 195 } });
await arena.press("3");
await arena.press("w", { delay: 300 });
await page.waitForTimeout(1400);
await page.keyboard.down("1");
await page.waitForTimeout(150);
await page.screenshot({ path: join(import.meta.dirname, "../../docs/playground.png") });
await browser.close();
