// What an ability would reach, as its `display.aim` and its values tell.
import type { Point, Slot } from "../engine/calls";
import type { Painter } from "./painter";
import { colourOf } from "./palette";

/** The points are in pixels. */
export function drawReach(painter: Painter, slot: Slot, from: Point, toward: Point): void {
  const colour = colourOf(slot.look);
  const pixels = (metres: number | null) => Math.max(0, metres ?? 0) * painter.camera.scale;
  const [range, radius] = [pixels(slot.range), pixels(slot.radius)];
  const [dx, dy] = [toward[0] - from[0], toward[1] - from[1]];
  const heading = Math.atan2(dy, dx);
  const ahead = (by: number): Point => [
    from[0] + by * Math.cos(heading),
    from[1] + by * Math.sin(heading),
  ];
  if (slot.aim === "line") {
    painter.line(from, ahead(range), colour, Math.max(3, 2 * radius), 0.25);
  } else if (slot.aim === "cone") {
    painter.wedge(
      from,
      range || radius,
      heading,
      ((slot.angle ?? 90) * Math.PI) / 180,
      colour,
      0.25,
    );
  } else {
    if (range) painter.ring(from, range, colour, 1.5, 0.7);
    const centre =
      slot.aim === "circle" ? ahead(Math.min(range || Infinity, Math.hypot(dx, dy))) : from;
    if (radius) painter.disc(centre, radius, colour, 0.2);
  }
}
