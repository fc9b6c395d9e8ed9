// The page's end of a worker.
import type { Answer, Calls, Question } from "./calls";

const compiled = fetch("engine.wasm").then(async (response) => {
  if (!response.ok) throw new Error(`The engine could not be fetched (${response.status}).`);
  return WebAssembly.compile(await response.arrayBuffer());
});

/** The user stopped a call. */
export class Stopped extends Error {}

/** Asks one worker one thing at a time, and replaces it if it hangs or breaks. */
export class Remote {
  #worker: Worker | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #abandon: ((error: Error) => void) | undefined;

  /** A call that takes more than `patience` seconds is ended. */
  constructor(private readonly patience?: number) {}

  call<Name extends keyof Calls>(
    name: Name,
    request: Parameters<Calls[Name]>[0],
    onProgress?: (done: number) => void,
  ): Promise<ReturnType<Calls[Name]>> {
    const answered = this.#queue.then(() => this.#ask({ name, request }, onProgress));
    this.#queue = answered.catch(() => undefined);
    return answered as Promise<ReturnType<Calls[Name]>>;
  }

  /** Ends the call that is under way, if there is one, and the worker with it. */
  stop(reason: Error = new Stopped()): void {
    if (!this.#abandon) return;
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#abandon(reason);
  }

  async #ask(question: Question, onProgress?: (done: number) => void): Promise<unknown> {
    const module = await compiled;
    if (!this.#worker) question.module = module;
    const worker = (this.#worker ??= new Worker("worker.js", { type: "module" }));
    const giveUp = () =>
      this.stop(new Error(`These rules kept the engine busy for over ${this.patience} seconds.`));
    const watchdog = this.patience && setTimeout(giveUp, this.patience * 1000);
    try {
      return await new Promise((resolve, reject) => {
        this.#abandon = reject;
        worker.onerror = () => this.stop(new Error("The engine could not be started."));
        worker.onmessage = ({ data }: MessageEvent<Answer>) => {
          if (typeof data === "number") onProgress?.(data);
          else if ("value" in data) resolve(data.value);
          else if (data.isFatal) this.stop(new Error(data.error));
          else reject(new Error(data.error));
        };
        worker.postMessage(question);
      });
    } finally {
      clearTimeout(watchdog);
      this.#abandon = undefined;
    }
  }
}

/** For the quick questions of the editor. */
export const checker = new Remote(10);
