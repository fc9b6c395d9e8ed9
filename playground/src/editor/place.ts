// Where in a TOML document the cursor is. The text is half typed, so no parser would take it.

/** A step into the document: a key, or into a list. `keys` are the others seen in that table. */
export type Step = { key: string; keys: string[] } | "item";

export interface Place {
  /** To the table whose key is being typed, or to the value. */
  path: Step[];
  expects: "key" | "header" | "value";
  /** The keys that this table has so far. */
  keys: string[];
}

interface Frame {
  path: Step[];
  isList: boolean;
  keys: string[];
  /** The parts of the dotted key at hand. */
  parts: string[];
  isValue: boolean;
}

const TOKEN =
  /#.*|"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:\\.|[^"\\\n])*"?|'[^'\n]*'?|[\w-]+|[^ \t]/g;

const frame = (path: Step[], isList = false): Frame => ({
  path,
  isList,
  keys: [],
  parts: [],
  isValue: isList,
});

function pathIn({ path, isList, parts, keys }: Frame): Step[] {
  if (isList) return [...path, "item"];
  return [...path, ...parts.map((key, depth) => ({ key, keys: depth ? [] : keys }))];
}

function endEntry(table: Frame): void {
  if (table.isList) return;
  Object.assign(table, {
    keys: [...table.keys, ...table.parts.slice(0, 1)],
    parts: [],
    isValue: false,
  });
}

/** `before` is the text up to the word at hand. In a comment there is no place. */
export function placeAfter(before: string): Place | undefined {
  const outer: Frame[] = [];
  let top = frame([]);
  let brackets = 0;
  let last = "";
  for ([last] of before.matchAll(TOKEN) as Iterable<[string]>) {
    if (last === "[" && !top.isValue && outer.length === 0) {
      top = frame([]);
      brackets++;
    } else if (brackets && (last === "]" || last === "\n")) {
      top = frame(brackets > 1 ? [...pathIn(top), "item"] : pathIn(top));
      brackets = 0;
    } else if (last === "[" || last === "{") {
      outer.push(top);
      top = frame(pathIn(top), last === "[");
    } else if (last === "]" || last === "}") {
      top = outer.pop() ?? top;
    } else if (last === "," || (last === "\n" && outer.length === 0)) {
      endEntry(top);
    } else if (last === "=") {
      top.isValue = true;
    } else if (!top.isValue && /^["'\w-]/.test(last)) {
      top.parts.push(last.replaceAll(/^["']|["']$/g, ""));
    }
  }
  if (last.startsWith("#")) return undefined;
  const expects = brackets ? "header" : top.isValue ? "value" : "key";
  return { path: pathIn(top), expects, keys: top.parts.length ? [] : top.keys };
}
