// What the page may ask of a worker. The types of the data are made from the Rust ones.
import type * as Rust from "../../generated/engine";

export type * from "../../generated/engine";

export interface Calls {
  schema(request: null): unknown;
  decode(request: Uint8Array): string | undefined;
  check(request: Rust.Project): Rust.Checked;
  runScenario(request: Rust.ScenarioRequest): Rust.Timeline;
  simulate(request: Rust.BalanceRequest): Rust.Balance;
  start(request: Rust.MatchRequest): void;
  advance(request: Rust.Controls): Rust.Frame;
  reload(request: Rust.Project): string[];
  timeline(request: null): Rust.Timeline;
  keep(request: null): Rust.Kept;
}

export interface Question {
  name: keyof Calls;
  request: unknown;
  /** With a worker's first question. */
  module?: WebAssembly.Module;
}

/** A number tells of progress, and the answer is still to come. */
export type Answer = number | { value: unknown } | { error: string; isFatal: boolean };
