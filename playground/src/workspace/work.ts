// A project, as it is stored and as a link holds it.
import type { SourceFile } from "../engine/calls";

export const MAX_FILES = 1000;
export const MAX_BYTES = 4_000_000;

export interface Work {
  /** Empty for an example. */
  id: string;
  title: string;
  files: SourceFile[];
  /** The path of the file in the editor. */
  open: string;
  /** Who is played. */
  hero: string;
}

export function isPath(path: string): boolean {
  return path.split("/").every((part) => !["", ".", ".."].includes(part) && !/[\\:]/.test(part));
}

/** The project in what came from storage or a link, if it is one. */
export function asWork(data: unknown): Work | undefined {
  const { id, title, files, open, hero } = Object(data) as Partial<Record<keyof Work, unknown>>;
  if (!Array.isArray(files) || files.length > MAX_FILES || !files.every(isFile)) return undefined;
  const paths = files.map((it) => it.path);
  const [first] = paths;
  if (first === undefined || new Set(paths).size < paths.length) return undefined;
  const text = (value: unknown) => (typeof value === "string" ? value : "");
  return {
    id: text(id),
    title: text(title),
    files,
    open: paths.includes(text(open)) ? text(open) : first,
    hero: text(hero),
  };
}

function isFile(data: unknown): data is SourceFile {
  const { path, text } = Object(data) as Partial<Record<keyof SourceFile, unknown>>;
  return typeof path === "string" && typeof text === "string" && isPath(path);
}
