// A lane's spans, marks and curves as rows of SVG paths, a thousand units wide.
import type { Curve, Lane, Mark, Span, Timeline } from "../engine/calls";
import { number } from "../shell/format";

export const WIDTH = 1000;
export const HEIGHT = 20;

export interface Row {
  name: string;
  /** Each shape's class, and its path. */
  shapes: [string, string][];
  /** What the row has at a time. */
  read(time: number): string;
}

type Scale = (time: number) => number;

const STATES = { cast: "casting", ability: "active", effect: "on", cooldown: "cooling" };
const BANDS = { cooldown: [8, 4], ability: [4, 12], effect: [4, 12], cast: [4, 12] };

function eventRow(name: string, spans: Span[], marks: Mark[], x: Scale): Row {
  const bands = Object.entries(BANDS).map(([kind, [top, height]]): [string, string] => {
    const box = (it: Span) => `M${x(it.from)} ${top}H${x(it.to)}v${height}H${x(it.from)}z`;
    return [
      kind,
      spans
        .filter((it) => it.kind === kind)
        .map(box)
        .join(""),
    ];
  });
  const ticks = [...new Set(marks.map((it) => it.kind))].map((kind): [string, string] => [
    `mark ${kind}`,
    marks.map((it) => (it.kind === kind ? `M${x(it.at)} 3V17` : "")).join(""),
  ]);
  const read = (time: number) => {
    const kinds: string[] = spans
      .filter((it) => it.from <= time && (time < it.to || x(it.to) === WIDTH))
      .map((it) => it.kind);
    return Object.entries(STATES).find(([kind]) => kinds.includes(kind))?.[1] ?? "";
  };
  return { name, shapes: [...bands.filter(([, path]) => path), ...ticks], read };
}

function curveRow({ name, points }: Curve, x: Scale): Row {
  const values = points.map(([, value]) => value);
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const y = (value: number) => HEIGHT - 1 - ((value - least) / (most - least || 1)) * (HEIGHT - 3);
  const [start = 0, first = 0] = points[0] ?? [];
  const steps = points.map(([time, value]) => `H${x(time)}V${y(value).toFixed(1)}`).join("");
  const line = `M${x(start)} ${y(first)}${steps}H${WIDTH}`;
  return {
    name,
    shapes: [
      ["area", `${line}V${HEIGHT}H${x(start)}z`],
      ["curve", line],
    ],
    read: (time) => number(points.findLast(([at]) => at <= time + 1e-6)?.[1] ?? null),
  };
}

export function rowsOf({ spans, marks, curves }: Lane, { from, to }: Timeline): Row[] {
  const x: Scale = (time) =>
    Math.round((Math.max(0, time - from) / (to - from || 1)) * WIDTH * 10) / 10;
  const uses = marks.filter((it) => it.kind === "use");
  const names = new Set([...uses, ...spans, ...marks].map((it) => it.name));
  const named = <T extends { name: string }>(all: T[], name: string) =>
    all.filter((it) => it.name === name);
  return [
    ...[...names].map((name) => eventRow(name, named(spans, name), named(marks, name), x)),
    ...curves.map((curve) => curveRow(curve, x)),
  ];
}
