import { signal } from "@preact/signals";

export const PANES = ["Play", "Timeline", "Balance"] as const;

/** What is shown beside the editor. */
export const pane = signal<(typeof PANES)[number]>("Play");
