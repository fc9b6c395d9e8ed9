// Runs the engine off the page's thread.
import init, * as engine from "../../generated/engine";
import type { Answer, Calls, Question } from "./calls";

const { parse, stringify } = JSON;
let session: engine.Session | undefined;
let panic: string | undefined;

function match(): engine.Session {
  if (!session) throw new Error("No match is running.");
  return session;
}

const calls: Calls = {
  schema: () => parse(engine.schema()),
  decode: (bytes) => engine.decode(bytes),
  check: (request) => parse(engine.check(stringify(request))),
  runScenario: (request) => parse(engine.runScenario(stringify(request))),
  simulate: (request) => parse(engine.simulate(stringify(request))),
  start(request) {
    const started = new engine.Session(stringify(request));
    session?.free();
    session = started;
  },
  advance: (request) => parse(match().advance(stringify(request))),
  reload: (request) => parse(match().reload(stringify(request))),
  timeline: () => parse(match().timeline()),
  keep: () => parse(match().keep()),
};

async function answer({ name, request, module }: Question): Promise<Answer> {
  try {
    if (module) await init({ module_or_path: module });
    return { value: calls[name](request as never) };
  } catch (error) {
    // A trap, or a stack that ran out, leaves the engine's memory in no state to go on.
    const isFatal = error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
    const message = error instanceof Error ? error.message : String(error);
    return { error: isFatal ? `The engine stopped: ${panic ?? message}` : message, isFatal };
  }
}

Object.assign(self, { notePanic: (message: string) => (panic = message) });
self.addEventListener("message", async (event: MessageEvent<Question>) => {
  self.postMessage(await answer(event.data));
});
