// The running match: it starts with a project, and takes each edit that has no errors.
import { batch, effect, signal, untracked } from "@preact/signals";
import { checked, pathsOf } from "../editor/checking";
import type { Controls, Frame, Hud, Key, Network, Opponents, Project } from "../engine/calls";
import { Remote } from "../engine/remote";
import { messageOf, tell } from "../shell/notices";
import { hero } from "../workspace/projects";

export const match = new Remote(10);

export const network = signal<Network>({ ping: 80, jitter: 10, loss: 0 });
export const opponents = signal<Opponents>("dummies");
export const opponentCount = signal(3);
export const isPaused = signal(false);
/** Why there is no match. */
export const failure = signal<string | undefined>(undefined);
/** Counts the matches, and is 0 while there is none. */
export const running = signal(0);
export const hud = signal<(Hud & { time: number }) | undefined>(undefined);
export const selected = signal<Key | undefined>(undefined);
export const explained = signal<string | undefined>(undefined);

let started = 0;
/** The last version without errors. */
let playing: { project: Project; opening: number; rules: string } | undefined;

function end(reason?: string): void {
  batch(() => {
    running.value = 0;
    hud.value = undefined;
    selected.value = undefined;
    failure.value = reason;
  });
}

export async function restart(): Promise<void> {
  if (!playing) return;
  const attempt = ++started;
  const lineup = { hero: hero.value, opponents: opponents.value, count: opponentCount.value };
  end();
  // The old match may be in the middle of a very long tick.
  match.stop();
  try {
    await match.call("start", { project: playing.project, lineup, network: network.value });
    if (attempt !== started) return;
    running.value = attempt;
    // Bots would not wait for the player to get to the keys.
    isPaused.value = lineup.opponents !== "dummies";
  } catch (error) {
    if (attempt === started) end(messageOf(error));
  }
}

async function reload(project: Project): Promise<void> {
  const attempt = started;
  try {
    const misfits = await match.call("reload", project);
    if (misfits.length > 0) tell(misfits.join("\n"));
  } catch (error) {
    if (attempt !== started) return;
    tell(`The match starts again: ${messageOf(error)}`);
    await restart();
  }
}

export async function advance(controls: Controls): Promise<Frame | undefined> {
  const attempt = started;
  try {
    const frame = await match.call("advance", controls);
    if (attempt !== started) return undefined;
    if (frame.hud) hud.value = { ...frame.hud, time: frame.server.scene.time };
    return frame;
  } catch (error) {
    if (attempt === started) end(messageOf(error));
    return undefined;
  }
}

/** The text that a match depends on, which leaves out scenarios unless the rules are in one. */
function rulesOf({ files, open }: Project): string {
  const paths = [...pathsOf("rules"), ...pathsOf("data")];
  const isUsed = (path: string) => paths.includes(path) || pathsOf("rules").length === 0;
  return JSON.stringify([paths.length > 0 || open, files.filter((it) => isUsed(it.path))]);
}

function takeRules(result: NonNullable<typeof checked.value>): void {
  const { project, opening, outline } = result;
  const isSameProject = playing?.opening === opening;
  if (!outline) {
    if (isSameProject) return;
    playing = undefined;
    started++;
    end("The match starts as soon as the rules have no errors.");
    return;
  }
  const before = playing?.rules;
  playing = { project, opening, rules: rulesOf(project) };
  if (isSameProject && before === playing.rules) return;
  void (isSameProject && running.value ? reload(project) : restart());
}

export function followRules(): void {
  effect(() => {
    const result = checked.value;
    if (result) untracked(() => takeRules(result));
  });
}
