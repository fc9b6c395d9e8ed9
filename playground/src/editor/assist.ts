// Completion and hover help, from the schema and the project's own names.
import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { EditorState } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import type { Outline } from "../engine/calls";
import { checker } from "../engine/remote";
import { outline } from "./checking";
import { placeAfter, type Place } from "./place";
import { fitting, formsAt, type Schema } from "./schema";

/** The keys whose value is a name, by the kind of name. */
const NAMING: [keyof Outline, string[]][] = [
  ["attributes", ["attribute", "modify", "damage"]],
  ["effects", ["apply", "remove", "effect", "effects", "modify_duration"]],
  ["abilities", ["abilities", "ability", "activate", "invoke", "use", "grant", "modify_cooldown"]],
  ["archetypes", ["archetype", "spawn", "summons"]],
  ["tags", ["tags", "grants", "cue", "send", "event", "trigger", "dispel", "blocks", "cancels"]],
];

let fetched: Promise<unknown> | undefined;
const schema = () => (fetched ??= checker.call("schema", null)) as Promise<Schema>;

function names(kind: keyof Outline): Completion[] {
  return (outline.value?.[kind] ?? []).map((label) => ({ label, type: "variable" }));
}

function keyOptions(root: Schema, { path, keys, expects }: Place): Completion[] {
  const tables = fitting(formsAt(root, path), keys);
  const last = path.at(-1);
  const isOfAttributes =
    path.length > 1 && last !== "item" && /^(cost|attributes)$/.test(last?.key ?? "");
  // Until a step has its verb, the verbs are all that can be told.
  const isOpen = tables.filter((it) => it.required?.length).length > 3;
  const options = tables.flatMap(({ properties = {}, required = [] }) =>
    Object.entries(properties)
      .filter(([key]) => !keys.includes(key) && (!isOpen || key === required[0]))
      .map(([label, { description }]) => ({
        label,
        type: "property",
        info: description,
        apply: expects === "key" ? `${label} = ` : label,
      })),
  );
  return isOfAttributes ? names("attributes") : options;
}

function valueOptions(root: Schema, { path }: Place, isQuoted: boolean): Completion[] {
  const found = formsAt(root, path);
  const key = path.findLast((step) => step !== "item")?.key ?? "";
  const [kind] = NAMING.find(([, keys]) => keys.includes(key)) ?? [];
  const isFormula = found.some((it) => Array.isArray(it.type));
  const words = found.flatMap((it) => it.enum ?? []).map((label) => ({ label, type: "enum" }));
  const texts = [...words, ...(kind ? names(kind) : isFormula ? names("attributes") : [])];
  if (isQuoted) return texts;
  const truths = found.flatMap((it) =>
    it.type === "boolean" ? ["true", "false"] : it.const ? ["true"] : [],
  );
  return [
    ...texts.map((it) => ({ ...it, apply: `"${it.label}"` })),
    ...truths.map((label) => ({ label, type: "keyword" })),
  ];
}

async function complete(context: CompletionContext): Promise<CompletionResult | null> {
  const word = context.matchBefore(/[A-Za-z_]\w*/);
  if (!word && !context.explicit) return null;
  const from = word?.from ?? context.pos;
  const place = placeAfter(context.state.sliceDoc(0, from));
  if (!place) return null;
  const root = await schema();
  if (place.expects !== "value") return { from, options: unique(keyOptions(root, place)) };
  const line = context.state.sliceDoc(context.state.doc.lineAt(from).from, from);
  const options = unique(valueOptions(root, place, line.split('"').length % 2 === 0));
  // A tag has dots in it.
  const dotted = options.some((it) => it.label.includes(".")) && context.matchBefore(/[\w.]+/);
  return { from: dotted ? dotted.from : from, options };
}

function unique(options: Completion[]): Completion[] {
  return [...new Map(options.toReversed().map((it) => [it.label, it])).values()];
}

const help = hoverTooltip(async ({ state }, position) => {
  const word = state.wordAt(position);
  const place = word && placeAfter(state.sliceDoc(0, word.from));
  if (!word || !place || place.expects === "value") return null;
  const step = { key: state.sliceDoc(word.from, word.to), keys: place.keys };
  const text = formsAt(await schema(), [...place.path, step]).find((it) => it.description);
  if (!text) return null;
  const dom = document.createElement("div");
  Object.assign(dom, { className: "help", textContent: text.description });
  return { pos: word.from, end: word.to, above: true, create: () => ({ dom }) };
});

const languageData = [{ autocomplete: complete }];

export const assist = [EditorState.languageData.of(() => languageData), help];
