// The keys and the pointer, gathered between frames.
import { signal } from "@preact/signals";
import type { Point, Stroke } from "../engine/calls";

/** By position on the keyboard, so that they are the same in every layout. */
const WAYS: Record<string, Point> = {
  KeyW: [0, 1],
  KeyA: [-1, 0],
  KeyS: [0, -1],
  KeyD: [1, 0],
  ArrowUp: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, -1],
  ArrowRight: [1, 0],
};
const NEAR_KEYS = ["KeyQ", "KeyE", "KeyR", "KeyF"];

/** The slot whose range is drawn. */
export const hoveredSlot = signal<number | undefined>(undefined);

function slotOf(code: string): number {
  return /^(Digit|Numpad)[1-9]$/.test(code) ? Number(code.at(-1)) - 1 : NEAR_KEYS.indexOf(code);
}

class Input {
  /** In pixels of a view. */
  pointer: Point | undefined;
  /** The slot whose key is down. */
  aiming: number | undefined;
  #held = new Set<string>();
  #strokes: Stroke[] = [];

  get walk(): Point {
    const ways = [...this.#held].flatMap((code) => (WAYS[code] ? [WAYS[code]] : []));
    const along = (axis: 0 | 1) => Math.sign(ways.reduce((sum, way) => sum + way[axis], 0));
    return [along(0), along(1)];
  }

  /** Whether it is one of the game's keys. */
  key(code: string, isDown: boolean): boolean {
    const slot = slotOf(code);
    if (slot < 0 && !WAYS[code]) return false;
    if (this.#held.has(code) === isDown) return true;
    if (isDown) this.#held.add(code);
    else this.#held.delete(code);
    if (slot >= 0) this.stroke(slot, isDown);
    return true;
  }

  stroke(slot: number, isDown: boolean): void {
    this.aiming = isDown ? slot : undefined;
    this.#strokes.push({ slot, isDown });
  }

  letGo(): void {
    for (const code of this.#held) this.key(code, false);
  }

  takeStrokes(): Stroke[] {
    return this.#strokes.splice(0);
  }
}

export const input = new Input();
