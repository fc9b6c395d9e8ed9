// Serves dist/ on loopback, at the port that is given or else at 8040.
import { join } from "node:path";
import { context } from "esbuild";

const server = await context({});
const { port } = await server.serve({
  servedir: join(import.meta.dirname, "..", "dist"),
  host: "127.0.0.1",
  port: Number(process.argv[2] ?? 8040),
});
console.log(`The playground is at http://127.0.0.1:${port}/`);
