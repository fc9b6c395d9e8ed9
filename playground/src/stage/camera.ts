// Which part of the ground is in view.
import type { Point, Scene } from "../engine/calls";

const MARGIN = 3.5;
const NARROWEST = 14;
const WIDEST = 70;
const EASING_SECONDS = 0.6;

export class Camera {
  #centre: Point = [0, 0];
  #span: Point | undefined;
  #size: Point = [1, 1];

  /** Pixels in a metre. */
  get scale(): number {
    const [width, height] = this.#span ?? [NARROWEST, NARROWEST];
    return Math.min(this.#size[0] / width, this.#size[1] / height);
  }

  /** Moves toward a view of all who are not summons. If they are too far apart, `own` stays in it. */
  follow(scenes: Scene[], size: Point, seconds: number, own?: Point): void {
    this.#size = size;
    const places = scenes.flatMap((it) => it.actors.filter((actor) => !actor.isSummon));
    if (places.length === 0) return;
    const share = this.#span ? 1 - Math.exp(-seconds / EASING_SECONDS) : 1;
    const span = (this.#span ??= [NARROWEST, NARROWEST]);
    for (const axis of [0, 1] as const) {
      const values = places.map((it) => it.at[axis]);
      const [least, most] = [Math.min, Math.max].map((pick) =>
        values.reduce((a, b) => pick(a, b)),
      ) as Point;
      const wanted = Math.max(most - least + 2 * MARGIN, NARROWEST);
      const centre = own && wanted > WIDEST ? own[axis] : (least + most) / 2;
      this.#centre[axis] += share * (centre - this.#centre[axis]);
      span[axis] += share * (Math.min(wanted, WIDEST) - span[axis]);
    }
  }

  toScreen([x, y]: Point): Point {
    const [[cx, cy], [width, height], scale] = [this.#centre, this.#size, this.scale];
    return [width / 2 + (x - cx) * scale, height / 2 - (y - cy) * scale];
  }

  toGround([x, y]: Point): Point {
    const [[cx, cy], [width, height], scale] = [this.#centre, this.#size, this.scale];
    return [cx + (x - width / 2) / scale, cy - (y - height / 2) / scale];
  }
}
