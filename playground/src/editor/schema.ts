// What the engine's JSON Schema allows at a place.
import type { Step } from "./place";

export interface Schema {
  $ref?: string;
  anyOf?: Schema[];
  type?: string | string[];
  const?: unknown;
  enum?: string[];
  description?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  items?: Schema;
  definitions?: Record<string, Schema>;
}

/** Each form that a value may take, with the help of the key that leads to it. */
function forms(root: Schema, schema: Schema | undefined): Schema[] {
  if (!schema) return [];
  const others = schema.$ref ? [root.definitions?.[schema.$ref.replace(/.*\//, "")]] : schema.anyOf;
  if (!others) return [schema];
  const { description } = schema;
  return others.flatMap((it) => forms(root, it)).map((it) => ({ ...it, description }));
}

function property({ properties = {} }: Schema, key: string): Schema | undefined {
  return Object.hasOwn(properties, key) ? properties[key] : undefined;
}

/** Of several kinds of table, such as the steps, those that fit the keys written so far. */
export function fitting(tables: Schema[], keys: string[]): Schema[] {
  const fit = tables.filter((table) => keys.every((key) => property(table, key)));
  const named = fit.filter(({ required: [verb] = [] }) => verb && keys.includes(verb));
  return [named, fit].find((it) => it.length > 0) ?? tables;
}

export function formsAt(root: Schema, path: Step[]): Schema[] {
  const follow = (found: Schema[], step: Step) => {
    if (step === "item") return found.flatMap((it) => forms(root, it.items));
    return fitting(found, [...step.keys, step.key]).flatMap((table) => {
      const other = table.additionalProperties;
      return forms(
        root,
        property(table, step.key) ?? (typeof other === "object" ? other : undefined),
      );
    });
  };
  return path.reduce(follow, [root]);
}
