import data from "../../generated/examples.json";
import type { SourceFile } from "../engine/calls";
import type { Work } from "./work";

export interface Catalogue {
  folders: Record<string, SourceFile[]>;
  examples: { group: string; title: string; folder: string; open: string; hero: string }[];
}

const catalogue: Catalogue = data;

export const examples = catalogue.examples.map(
  ({ folder, ...example }): Work & { group: string } => ({
    ...example,
    id: "",
    files: catalogue.folders[folder] ?? [],
  }),
);
