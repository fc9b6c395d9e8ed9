import { defineConfig } from "@playwright/test";
import { launchOptions } from "./scripts/browser.mjs";

const PORT = 8041;

export default defineConfig({
  testDir: "tests",
  workers: 1,
  reporter: "list",
  timeout: 90_000,
  expect: { timeout: 15_000 },
  use: {
    baseURL: `http://127.0.0.1:${PORT}`,
    viewport: { width: 1366, height: 680 },
    launchOptions,
  },
  webServer: { command: `node scripts/serve.mjs ${PORT}`, url: `http://127.0.0.1:${PORT}` },
});
