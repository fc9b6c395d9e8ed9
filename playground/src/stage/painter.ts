// Draws a scene from above.
import type { Barrier, Figure, Missile, Point, Scene } from "../engine/calls";
import type { Camera } from "./camera";
import { colourOf, palette } from "./palette";

const TURN = 2 * Math.PI;
/** An actor without a body is drawn this large, in metres. */
const LEAST_RADIUS = 0.45;
const BAR_WIDTH = 44;
const MOST_BUFFS = 5;
/** At a smaller scale, names would cover each other. */
const NAMED_FROM_SCALE = 15;

export class Painter {
  readonly pen: CanvasRenderingContext2D;
  size: Point = [1, 1];

  constructor(
    private readonly canvas: HTMLCanvasElement,
    readonly camera: Camera,
  ) {
    const pen = canvas.getContext("2d", { alpha: false });
    if (!pen) throw new Error("This browser cannot draw on a canvas.");
    this.pen = pen;
  }

  /** Takes the size that the page gives the canvas. */
  measure(): Point {
    const { canvas } = this;
    this.size = [canvas.clientWidth || 1, canvas.clientHeight || 1];
    const [width, height] = this.size.map((it) => Math.round(it * devicePixelRatio)) as Point;
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    return this.size;
  }

  floor(walls: Barrier[]): void {
    const { pen, camera, size } = this;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    Object.assign(pen, { textAlign: "center", lineCap: "round", lineJoin: "round" });
    pen.fillStyle = palette.value.floor;
    pen.fillRect(0, 0, ...size);
    const step = camera.scale * (camera.scale < 12 ? 5 : 2);
    const [left, top] = camera.toScreen([0, 0]).map((it) => it % step) as Point;
    pen.fillStyle = palette.value.grid;
    for (let x = left; x < size[0] && step > 4; x += step)
      pen.fillRect(Math.round(x), 0, 1, size[1]);
    for (let y = top; y < size[1] && step > 4; y += step)
      pen.fillRect(0, Math.round(y), size[0], 1);
    for (const { from, to, width } of walls) {
      this.line(
        camera.toScreen(from),
        camera.toScreen(to),
        palette.value.wall,
        Math.max(4, width * camera.scale),
      );
    }
  }

  /** `team` is the viewer's. */
  scene({ actors, shots }: Scene, team: number): void {
    for (const actor of actors) this.#zones(actor);
    for (const actor of actors) this.#body(actor, team);
    for (const shot of shots) this.#shot(shot);
    for (const actor of actors) this.#plate(actor, team);
  }

  radiusOf(actor: Figure): number {
    return Math.max(actor.radius || LEAST_RADIUS, 0.2) * this.camera.scale;
  }

  disc([x, y]: Point, radius: number, colour: string, alpha = 1): void {
    const { pen } = this;
    pen.beginPath();
    pen.arc(x, y, radius, 0, TURN);
    Object.assign(pen, { fillStyle: colour, globalAlpha: alpha });
    pen.fill();
    pen.globalAlpha = 1;
  }

  ring(
    [x, y]: Point,
    radius: number,
    colour: string,
    width: number,
    alpha = 1,
    dash: number[] = [],
  ): void {
    const { pen } = this;
    pen.beginPath();
    pen.arc(x, y, radius, 0, TURN);
    this.#stroke(colour, width, alpha, dash);
  }

  line(
    from: Point,
    to: Point,
    colour: string,
    width: number,
    alpha = 1,
    dash: number[] = [],
  ): void {
    this.pen.beginPath();
    this.pen.moveTo(...from);
    this.pen.lineTo(...to);
    this.#stroke(colour, width, alpha, dash);
  }

  text(text: string, [x, y]: Point, colour: string, size: number, alpha = 1): void {
    const { pen } = this;
    pen.font = `600 ${size}px Inter, sans-serif`;
    Object.assign(pen, { fillStyle: colour, globalAlpha: alpha });
    pen.fillText(text, x, y, 220);
    pen.globalAlpha = 1;
  }

  #stroke(strokeStyle: string, lineWidth: number, globalAlpha: number, dash: number[]): void {
    const { pen } = this;
    Object.assign(pen, { strokeStyle, lineWidth, globalAlpha });
    pen.setLineDash(dash);
    pen.stroke();
    pen.globalAlpha = 1;
  }

  /** A slice of a disc, in radians on the screen. */
  wedge(
    [x, y]: Point,
    radius: number,
    heading: number,
    opening: number,
    colour: string,
    alpha: number,
  ): void {
    const { pen } = this;
    pen.beginPath();
    pen.moveTo(x, y);
    pen.arc(x, y, radius, heading - opening / 2, heading + opening / 2);
    Object.assign(pen, { fillStyle: colour, globalAlpha: alpha });
    pen.fill();
    pen.globalAlpha = 1;
  }

  #zones({ at, look, buffs }: Figure): void {
    for (const { zone } of [look, ...buffs.map((it) => it.look)]) {
      if (!zone || zone < 0) continue;
      this.disc(this.camera.toScreen(at), zone * this.camera.scale, colourOf(look), 0.14);
      this.ring(this.camera.toScreen(at), zone * this.camera.scale, colourOf(look), 1, 0.6);
    }
  }

  #body(actor: Figure, team: number): void {
    if (actor.isSummon && actor.look.zone) return;
    const [at, radius] = [this.camera.toScreen(actor.at), this.radiusOf(actor)];
    const side = actor.team === team ? palette.value.ally : palette.value.enemy;
    const alpha = isDown(actor) ? 0.25 : actor.isFaint ? 0.4 : 1;
    this.disc(at, radius, colourOf(actor.look), alpha);
    this.ring(at, radius, side, 2, alpha);
    if (actor.isSummon && actor.isFaint) return;
    const along = (by: number): Point => [
      at[0] + actor.facing[0] * by,
      at[1] - actor.facing[1] * by,
    ];
    this.line(along(radius * 0.35), along(radius + 4), palette.value.text, 2.5, alpha);
  }

  #shot({ at, toward, radius, look }: Missile): void {
    const [head, end] = [this.camera.toScreen(at), this.camera.toScreen(toward)];
    const size = Math.max(3.5, radius * this.camera.scale);
    const back = 26 / (Math.hypot(end[0] - head[0], end[1] - head[1]) || 1);
    const tail: Point = [head[0] + (head[0] - end[0]) * back, head[1] + (head[1] - end[1]) * back];
    this.line(tail, head, colourOf(look), size * 1.3, 0.35);
    this.disc(head, size * 1.9, colourOf(look), 0.2);
    this.disc(head, size, colourOf(look));
  }

  #bar(
    x: number,
    y: number,
    height: number,
    share: number,
    colour: string,
    width = BAR_WIDTH,
  ): void {
    const { pen } = this;
    pen.fillStyle = palette.value.track;
    pen.fillRect(x - width / 2, y, width, height);
    pen.fillStyle = colour;
    pen.fillRect(x - width / 2, y, width * Math.min(1, Math.max(0, share || 0)), height);
  }

  #plate(actor: Figure, team: number): void {
    if (actor.isSummon && actor.isFaint) return;
    const colours = palette.value;
    const [[x, y], radius] = [this.camera.toScreen(actor.at), this.radiusOf(actor)];
    const width = Math.min(BAR_WIDTH, this.camera.scale * 2.2);
    let top = y - radius - 7;
    for (const [index, { value, max }] of [...actor.bars.entries()].toReversed()) {
      const life = actor.team === team ? colours.good : colours.enemy;
      const height = index ? 2 : 4;
      top -= height + 1;
      this.#bar(x, top, height, value / max, [life, colours.mana][index] ?? colours.warning, width);
    }
    if (this.camera.scale >= NAMED_FROM_SCALE && !actor.isSummon) {
      this.text(actor.look.name, [x, top - 4], isDown(actor) ? colours.quiet : colours.text, 10);
    }
    let bottom = y + radius + 7;
    const buffs = actor.buffs.slice(0, MOST_BUFFS);
    for (const [index, { look, stacks, left }] of buffs.entries()) {
      const middle = x + (index - (buffs.length - 1) / 2) * 14;
      this.#bar(middle, bottom, 11, 1, colourOf(look), 12);
      this.#bar(middle, bottom + 12, 2, left, colours.text, 12);
      this.text(
        stacks > 1 ? String(stacks) : look.name.charAt(0),
        [middle, bottom + 9],
        "#0b0d14",
        9,
      );
    }
    if (buffs.length > 0) bottom += 17;
    if (actor.cast) {
      this.#bar(x, bottom, 4, actor.cast.progress, colours.warning, BAR_WIDTH + 8);
      this.text(actor.cast.name, [x, bottom + 15], colours.warning, 10);
    }
  }
}

function isDown({ bars: [life] }: Figure): boolean {
  return life?.name === "Health" && life.value <= 0;
}
