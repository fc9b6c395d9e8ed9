// Writes dist/: the engine as WebAssembly, the examples, and the page.
import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { gatherExamples } from "./examples.mjs";

const TARGET = "wasm32-unknown-unknown";

/** @param {string} message @returns {never} */
function fail(message) {
  console.error(message);
  process.exit(1);
}

/** @param {string[]} args */
function cargo(...args) {
  if (spawnSync("cargo", args, { stdio: "inherit" }).status !== 0) fail(`cargo ${args[0]} failed.`);
}

function checkToolchain() {
  const found = spawnSync("rustc", ["--print", "target-libdir", "--target", TARGET]);
  if (found.error) fail("The playground is built with Rust. Install it from https://rustup.rs.");
  if (!existsSync(found.stdout.toString().trim())) {
    fail(`Rust's WebAssembly target is missing. Get it with:\n\n  rustup target add ${TARGET}\n`);
  }
}

function buildEngine() {
  cargo("build", "--locked", "--release", "--target", TARGET, "-p", "spellwire-playground");
  const metadata = execFileSync("cargo", ["metadata", "--no-deps", "--format-version=1"]);
  const folder = JSON.parse(metadata.toString()).target_directory;
  const module = join(folder, TARGET, "release", "spellwire_playground.wasm");
  cargo("run", "--locked", "-p", "bindgen", "--", module, "generated");
}

process.chdir(join(import.meta.dirname, ".."));
if (!process.argv.includes("--page-only")) {
  checkToolchain();
  buildEngine();
}
writeFileSync("generated/examples.json", JSON.stringify(gatherExamples("..")));
rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: { page: "src/main.tsx", worker: "src/engine/worker.ts", style: "src/style.css" },
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2023",
  loader: { ".woff2": "file" },
});
for (const file of ["index.html", "icon.svg"]) copyFileSync(join("src", file), join("dist", file));
copyFileSync("generated/engine_bg.wasm", "dist/engine.wasm");
