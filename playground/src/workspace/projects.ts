// The user's projects, and the one that is open. An example is never changed: its first edit makes
// a copy. So opening one thing never overwrites another.
import { batch, computed, signal } from "@preact/signals";
import type { Project, SourceFile } from "../engine/calls";
import { examples } from "./examples";
import { forget, keysFrom, recall, remember } from "./storage";
import { asWork, type Work } from "./work";

export type { Work };

const KEY = "project:";

export const own = signal(stored());
export const current = signal(lastOpened());
/** Changes when another project is opened, and not when the open one is edited or copied. */
export const opening = signal(0);
/** The projects that storage refused. They last until the page closes. */
const unstored = signal<string[]>([]);

export const isStored = computed(() => unstored.value.length === 0);
export const files = computed(() => current.value.files);
export const openPath = computed(() => current.value.open);
export const hero = computed(() => current.value.hero);
export const project = computed<Project>(() => ({ files: files.value, open: openPath.value }));

function stored(): Work[] {
  const works = keysFrom(KEY).flatMap((key) => asWork(recall(key)) ?? []);
  return works.toSorted((a, b) => b.id.localeCompare(a.id));
}

function lastOpened(): Work {
  const last = recall("open");
  const [first] = examples;
  if (!first) throw new Error("The page was built without examples.");
  return [...own.value, ...examples].find((it) => (it.id || it.title) === last) ?? first;
}

function show(work: Work): void {
  current.value = work;
  remember("open", work.id || work.title);
}

function save(work: Work): void {
  const others = unstored.value.filter((id) => id !== work.id);
  unstored.value = remember(KEY + work.id, work) ? others : [...others, work.id];
  const isKnown = own.value.some((it) => it.id === work.id);
  own.value = isKnown
    ? own.value.map((it) => (it.id === work.id ? work : it))
    : [work, ...own.value];
}

/** The first of `name(1)`, `name(2)` and so on that is not taken. */
export function unused(name: (suffix: string) => string, taken: string[]): string {
  for (let count = 1; ; count++) {
    const candidate = name(count === 1 ? "" : String(count));
    if (!taken.includes(candidate)) return candidate;
  }
}

function copy({ files, open, hero }: Work, title: string): Work {
  const id = `${Date.now()}-${Math.random().toString(36).slice(2)}`;
  const titles = own.value.map((it) => it.title);
  return { id, title: unused((count) => `${title} ${count}`.trim(), titles), files, open, hero };
}

function change(changes: Partial<Work>, makesCopy: boolean): void {
  const before = current.value;
  const base = !before.id && makesCopy ? copy(before, `My ${before.title}`) : before;
  const work = { ...base, ...changes };
  batch(() => {
    if (work.id) save(work);
    show(work);
  });
}

export function open(work: Work): void {
  batch(() => {
    show(work);
    opening.value++;
  });
}

/** Opens files from elsewhere as a project of the user's, unless one has just these already. */
export function adopt(work: Work): void {
  const text = JSON.stringify(work.files);
  const same = own.value.find((it) => JSON.stringify(it.files) === text);
  const adopted = same ?? copy(work, work.title || "Untitled");
  save(adopted);
  open(adopted);
}

export function remove(id: string): void {
  forget(KEY + id);
  own.value = own.value.filter((it) => it.id !== id);
  unstored.value = unstored.value.filter((it) => it !== id);
  if (current.value.id === id) open(lastOpened());
}

export const rename = (title: string) => change({ title }, true);
export const pickFile = (open: string) => change({ open }, false);
export const pickHero = (hero: string) => change({ hero }, false);

export function write(path: string, text: string): void {
  change({ files: files.value.map((it) => (it.path === path ? { path, text } : it)) }, true);
}

export function addFile(file: SourceFile): void {
  change({ files: [...files.value, file], open: file.path }, true);
}

export function removeFile(path: string): void {
  const rest = files.value.filter((it) => it.path !== path);
  if (rest[0]) change({ files: rest, open: rest[0].path }, true);
}

/** Takes over what another tab saves, so that this one never writes older text over it. */
export function followOtherTabs(): void {
  addEventListener("storage", () => {
    const kept = own.value.filter((it) => unstored.value.includes(it.id));
    own.value = [...kept, ...stored().filter((it) => !unstored.value.includes(it.id))];
    const newer = own.value.find((it) => it.id === current.value.id);
    current.value = (newer && asWork({ ...newer, open: openPath.value })) ?? current.value;
  });
  addEventListener("beforeunload", (event) => {
    if (!isStored.value) event.preventDefault();
  });
}
