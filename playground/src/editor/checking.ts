// Has the engine check the project whenever typing pauses.
import { computed, effect, signal } from "@preact/signals";
import type { Checked, FileKind, Outline, Project } from "../engine/calls";
import { checker } from "../engine/remote";
import { messageOf } from "../shell/notices";
import { opening, project } from "../workspace/projects";

const PAUSE_MS = 200;

/** The latest result, with what was checked. */
export const checked = signal<(Checked & { project: Project; opening: number }) | undefined>(
  undefined,
);
/** Of the last version that had no errors. */
export const outline = signal<Outline | undefined>(undefined);
export const problems = computed(() => checked.value?.problems ?? []);

export function pathsOf(kind: FileKind): string[] {
  return (checked.value?.kinds ?? []).flatMap(([path, it]) => (it === kind ? [path] : []));
}

async function check(asked: Project): Promise<Checked> {
  try {
    return await checker.call("check", asked);
  } catch (error) {
    const place = { path: asked.open, line: 1, column: 1 };
    const problem = { ...place, isError: true, message: messageOf(error), hint: null };
    return { problems: [problem], kinds: checked.peek()?.kinds ?? [], outline: null };
  }
}

export function followEdits(): void {
  let latest = Promise.resolve();
  effect(() => {
    const [asked, opened] = [project.value, opening.value];
    const isNew = opened !== checked.peek()?.opening;
    const isStale = () => asked !== project.peek() || opened !== opening.peek();
    const run = async () => {
      if (isStale()) return;
      const result = await check(asked);
      if (isStale()) return;
      if (result.outline || isNew) outline.value = result.outline ?? undefined;
      checked.value = { ...result, project: asked, opening: opened };
    };
    const timer = setTimeout(() => (latest = latest.then(run)), isNew ? 0 : PAUSE_MS);
    return () => clearTimeout(timer);
  });
}
