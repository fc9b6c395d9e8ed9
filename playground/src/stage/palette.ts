import { computed } from "@preact/signals";
import type { Look } from "../engine/calls";
import { isDark, token } from "../shell/theme";

const TOKENS = [
  "floor",
  "grid",
  "wall",
  "text",
  "quiet",
  "ally",
  "enemy",
  "track",
  "good",
  "bad",
  "warning",
  "accent",
  "mana",
] as const;

export type Palette = Record<(typeof TOKENS)[number], string>;

export const palette = computed(() => {
  void isDark.value;
  return Object.fromEntries(TOKENS.map((name) => [name, token(name)])) as Palette;
});

const known = new Map<string, string>();

/** The colour that its `display` gives, or else one that follows from its name. */
export function colourOf({ name, color }: Omit<Look, "zone">): string {
  const key = `${name} ${color}`;
  let colour = known.get(key);
  if (!colour) {
    const hue = Array.from(name).reduce((sum, it) => (sum * 31 + it.charCodeAt(0)) % 360, 7);
    colour =
      color && CSS.supports("color", color) && !color.includes("var(")
        ? color
        : `hsl(${hue} 62% 56%)`;
    known.set(key, colour);
  }
  return colour;
}
