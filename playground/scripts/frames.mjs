// Measures the frame rate with 20 actors, in a playground that `npm start` is serving.
import { chromium } from "@playwright/test";
import { launchOptions } from "./browser.mjs";

const SECONDS = 10;

const browser = await chromium.launch(launchOptions);
const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
await page.goto("http://127.0.0.1:8040/");
await page.getByLabel("Number of opponents").selectOption("19");
await page.getByLabel("Opponents", { exact: true }).selectOption("Mixed bots");
await page.getByLabel("Abilities").getByRole("button").first().waitFor();
await page.getByRole("application").click();
const rates = await page.evaluate(async (seconds) => {
  const counts = { drawn: 0, computed: 0 };
  const post = Worker.prototype.postMessage;
  /** @this {Worker} @param {unknown} message */
  Worker.prototype.postMessage = function (message) {
    counts.computed++;
    post.call(this, message);
  };
  for (const end = performance.now() + 1000 * seconds; performance.now() < end; counts.drawn++) {
    await new Promise(requestAnimationFrame);
  }
  return { drawn: counts.drawn / seconds, computed: counts.computed / seconds };
}, SECONDS);
console.log(`Frames a second: ${rates.drawn} drawn, ${rates.computed} new from the engine`);
await browser.close();
