// Each animation frame: asks the worker for the next moment, and draws the last that came.
import type { Frame, Point, Scene } from "../engine/calls";
import { Camera } from "../stage/camera";
import { Flashes } from "../stage/flashes";
import { Painter } from "../stage/painter";
import { drawReach } from "../stage/reach";
import { palette } from "../stage/palette";
import { hoveredSlot, input } from "./input";
import { advance, explained, hud, isPaused, network, running, selected } from "./session";

/** The panels change more slowly than the picture. */
const PANEL_MS = 60;
const SIDES = ["client", "server"] as const;

type Side = (typeof SIDES)[number];

export class Arena {
  #camera = new Camera();
  #flashes = { client: new Flashes(), server: new Flashes() };
  #painters: Partial<Record<Side, Painter>> = {};
  #frame: Frame | undefined;
  #isAsking = false;
  #askedAt = performance.now();
  #drawnAt = performance.now();
  #panelAt = 0;
  #request = 0;

  /** For a canvas's `ref`. */
  readonly attach = {
    client: (canvas: HTMLCanvasElement | null) => this.#attach("client", canvas),
    server: (canvas: HTMLCanvasElement | null) => this.#attach("server", canvas),
  };

  /** Gives the function that stops it. */
  run(): () => void {
    const tick = (now: number) => {
      this.#request = requestAnimationFrame(tick);
      if (running.value && !this.#isAsking) void this.#ask(now);
      this.#draw(now);
    };
    this.#request = requestAnimationFrame(tick);
    return () => cancelAnimationFrame(this.#request);
  }

  /** Selects the actor under the pointer, or nobody. */
  select(pixel: Point): void {
    const [x, y] = this.#camera.toGround(pixel);
    const actors = this.#frame?.client.scene.actors ?? [];
    const gap = ({ at, radius }: Scene["actors"][number]) =>
      Math.hypot(at[0] - x, at[1] - y) - radius;
    selected.value = actors
      .filter((it) => gap(it) < 0.6)
      .toSorted((a, b) => gap(a) - gap(b))[0]?.id;
  }

  /** After the last actor comes nobody. */
  selectNext(): void {
    const ids = this.#frame?.client.scene.actors.map((it) => it.id) ?? [];
    const others = ids.filter((id) => id !== this.#frame?.hero);
    selected.value = others[others.findIndex((id) => id === selected.value) + 1];
    input.pointer = undefined;
  }

  #attach(side: Side, canvas: HTMLCanvasElement | null): void {
    this.#painters[side] = canvas ? new Painter(canvas, this.#camera) : undefined;
  }

  async #ask(now: number): Promise<void> {
    const wantsPanel = now - this.#panelAt > PANEL_MS;
    const seconds = isPaused.value ? 0 : (now - this.#askedAt) / 1000;
    const strokes = input.takeStrokes();
    if (wantsPanel) this.#panelAt = now;
    this.#askedAt = now;
    this.#isAsking = true;
    const frame = await advance({
      seconds,
      network: network.value,
      walk: input.walk,
      pointer: input.pointer ? this.#camera.toGround(input.pointer) : null,
      selected: selected.value ?? null,
      strokes,
      panel: wantsPanel
        ? { actor: selected.value ?? null, attribute: explained.value ?? null }
        : null,
    });
    this.#isAsking = false;
    if (!frame) return;
    this.#frame = frame;
    for (const side of SIDES) this.#flashes[side].add(frame[side], now);
  }

  #draw(now: number): void {
    const frame = running.value ? this.#frame : undefined;
    const own = frame?.client.scene.actors.find((it) => it.id === frame.hero);
    const size = SIDES.map((side) => this.#painters[side]?.measure())[0] ?? [1, 1];
    this.#camera.follow(
      frame ? [frame.client.scene] : [],
      size,
      (now - this.#drawnAt) / 1000,
      own?.at,
    );
    this.#drawnAt = now;
    for (const side of SIDES) {
      const painter = this.#painters[side];
      painter?.floor(frame?.walls ?? []);
      if (!painter || !frame) continue;
      if (side === "client") this.#drawAim(painter, frame);
      else this.#drawGhosts(painter, frame.client.scene);
      painter.scene(frame[side].scene, own?.team ?? 1);
      this.#flashes[side].draw(painter, now);
    }
  }

  #drawAim(painter: Painter, { client, hero, target }: Frame): void {
    const [own, aimed] = [hero, target].map((id) => client.scene.actors.find((it) => it.id === id));
    const { accent, warning } = palette.value;
    if (aimed)
      painter.ring(this.#camera.toScreen(aimed.at), painter.radiusOf(aimed) + 5, warning, 1.5);
    if (!own) return;
    const at = this.#camera.toScreen(own.at);
    painter.disc(at, painter.radiusOf(own) + 8, accent, 0.22);
    const toward = input.pointer ?? (aimed && this.#camera.toScreen(aimed.at));
    if (input.pointer) painter.line(at, input.pointer, accent, 1.5, 0.6, [2, 6]);
    const slot = hud.value?.slots[input.aiming ?? hoveredSlot.value ?? -1];
    if (slot) drawReach(painter, slot, at, toward ?? at);
  }

  /** On the server's picture, where the player sees each actor. */
  #drawGhosts(painter: Painter, seen: Scene): void {
    for (const actor of seen.actors.filter((it) => !it.isSummon)) {
      const at = this.#camera.toScreen(actor.at);
      painter.ring(at, painter.radiusOf(actor), palette.value.quiet, 1.5, 0.9, [2, 4]);
    }
  }
}
