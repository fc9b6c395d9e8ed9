// The timeline that is shown: of a scenario, or of the match.
import { signal } from "@preact/signals";
import type { Timeline } from "../engine/calls";
import { Job } from "../engine/job";
import { isPaused, match, network } from "../play/session";
import { tell, warn } from "../shell/notices";
import { pane } from "../shell/panes";
import { addFile, files, project, unused } from "../workspace/projects";

export const record = new Job<Timeline>();
/** The time at the playhead, in seconds. */
export const playhead = signal(0);
export const isOverNetwork = signal(false);

export function runScenario(path: string): Promise<void> {
  const request = {
    project: project.value,
    path,
    network: isOverNetwork.value ? network.value : null,
  };
  return record.run(async (remote) => {
    const timeline = await remote.call("runScenario", request);
    playhead.value = timeline.from;
    return timeline;
  });
}

export function lookBack(): Promise<void> {
  isPaused.value = true;
  pane.value = "Timeline";
  return record.run(async () => {
    const timeline = await match.call("timeline", null);
    playhead.value = timeline.to;
    return timeline;
  });
}

export async function keepAsScenario(): Promise<void> {
  try {
    const { text, isFaithful } = await match.call("keep", null);
    const path = unused(
      (count) => `played${count}.toml`,
      files.value.map((it) => it.path),
    );
    addFile({ path, text });
    const doubt = " It ends otherwise than the match did: packets came late, or the rules changed.";
    tell(`Kept as ${path}.${isFaithful ? "" : doubt}`);
  } catch (error) {
    warn(error);
  }
}
