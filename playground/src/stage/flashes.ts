// The numbers and rings that rise from actors and fade.
import type { Picture, Point, Pop } from "../engine/calls";
import type { Painter } from "./painter";
import { colourOf, palette } from "./palette";

const LIFE_MS = {
  damage: 900,
  healing: 900,
  use: 450,
  cue: 350,
  refusal: 1100,
  correction: 1800,
  beam: 400,
};
const MOST = 120;

export class Flashes {
  #live: (Pop & { at: Point; born: number; drift: number })[] = [];
  #count = 0;

  add({ scene, pops }: Picture, now: number): void {
    for (const pop of pops) {
      const at = scene.actors.find((it) => it.id === pop.actor)?.at;
      if (pop.kind === "refusal") this.#live = this.#live.filter((it) => it.kind !== "refusal");
      if (at) this.#live.push({ ...pop, at, born: now, drift: ((this.#count++ * 2) % 5) - 2 });
    }
    this.#live = this.#live.filter((it) => now - it.born < LIFE_MS[it.kind]).slice(-MOST);
  }

  draw(painter: Painter, now: number): void {
    const { bad, good, warning, text: plain } = palette.value;
    const { camera } = painter;
    for (const { kind, text, line, at, born, drift } of this.#live) {
      const age = Math.max(0, (now - born) / LIFE_MS[kind]);
      if (age >= 1) continue;
      const [[x, y], alpha] = [camera.toScreen(at), 1 - age ** 3];
      const ripple = (colour: string, metres: number) =>
        painter.ring([x, y], camera.scale * (0.5 + metres * Math.sqrt(age)), colour, 2, 1 - age);
      if (line) {
        painter.line(camera.toScreen(line[0]), camera.toScreen(line[1]), warning, 3, 1 - age);
      } else if (kind === "damage" || kind === "healing") {
        const place: Point = [x + drift * (12 + 6 * age), y - 34 - 6 * (drift % 2) - 34 * age];
        painter.text(text, place, kind === "damage" ? warning : good, 15, alpha);
      } else if (kind === "correction") {
        ripple(bad, 2);
        painter.text(`↺ ${text}`, [x, y + 62], bad, 12, alpha);
      } else if (kind === "refusal") {
        painter.text(text, [x, y + 48], plain, 12, alpha);
      } else {
        ripple(colourOf({ name: text, color: null }), kind === "use" ? 1 : 0.6);
      }
    }
  }
}
