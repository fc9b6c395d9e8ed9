// A long call that the user waits for, and may stop.
import { batch, signal } from "@preact/signals";
import { messageOf } from "../shell/notices";
import { opening } from "../workspace/projects";
import { Remote, Stopped } from "./remote";

export class Job<Result> {
  readonly isBusy = signal(false);
  readonly result = signal<Result | undefined>(undefined);
  readonly error = signal<string | undefined>(undefined);
  #remote = new Remote();
  #runs = 0;

  /** What it gave belongs to one project, and goes when another is opened. */
  constructor() {
    opening.subscribe(() => {
      this.stop();
      this.result.value = undefined;
      this.error.value = undefined;
    });
  }

  async run(work: (remote: Remote) => Promise<Result>): Promise<void> {
    this.stop();
    const run = this.#runs;
    this.isBusy.value = true;
    this.error.value = undefined;
    const outcome = await work(this.#remote).then(
      (result) => ({ result, error: undefined }),
      (error: unknown) => ({ result: undefined, error }),
    );
    if (run !== this.#runs || outcome.error instanceof Stopped) return;
    batch(() => {
      this.isBusy.value = false;
      this.result.value = outcome.result;
      this.error.value = outcome.result ? undefined : messageOf(outcome.error);
    });
  }

  stop(): void {
    this.#runs++;
    this.#remote.stop();
    this.isBusy.value = false;
  }
}
