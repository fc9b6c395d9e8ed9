// How the tests and the README's picture start Chromium.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const folders = (process.env["PATH"] ?? "").split(delimiter);

export const launchOptions = {
  /** Without either, Playwright takes its own: `npx playwright install chromium`. */
  executablePath:
    process.env["CHROMIUM"] ??
    NAMES.flatMap((name) => folders.map((it) => join(it, name))).find((it) => existsSync(it)),
  args: ["--disable-gpu", "--disable-quic"],
};
