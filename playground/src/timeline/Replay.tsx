import { useEffect, useMemo, useRef } from "preact/hooks";
import { effect, signal } from "@preact/signals";
import type { Scene, Timeline } from "../engine/calls";
import { Camera } from "../stage/camera";
import { Painter } from "../stage/painter";
import { playhead } from "./record";

const LINES = 8;
/** How far apart actors on one spot are drawn, in metres. */
const SPREAD = 3;

/** Many scenarios leave every actor at the origin, where they would hide each other. */
function spreadOut(scene: Scene): Scene {
  const heaped = scene.actors.filter((it) => !it.isSummon && it.at[0] === 0 && it.at[1] === 0);
  const actors = scene.actors.map((actor) => {
    const rank = heaped.indexOf(actor);
    return rank > 0 ? { ...actor, at: [-SPREAD * rank, 0] as typeof actor.at } : actor;
  });
  return { ...scene, actors };
}

function draw(canvas: HTMLCanvasElement, { scenes, walls }: Timeline): () => void {
  const painter = new Painter(canvas, new Camera());
  const shown = scenes.map(spreadOut);
  const size = signal(painter.measure());
  const observer = new ResizeObserver(() => (size.value = painter.measure()));
  observer.observe(canvas);
  const stops = [
    effect(() => painter.camera.follow(shown, size.value, Infinity)),
    effect(() => {
      const scene = shown.findLast((it) => it.time <= playhead.value + 1e-6) ?? shown[0];
      void size.value;
      painter.floor(walls);
      if (scene) painter.scene(scene, scene.actors[0]?.team ?? 1);
    }),
    () => observer.disconnect(),
  ];
  return () => stops.forEach((stop) => stop());
}

/** The scene and the latest events at the playhead. */
export function Replay({ timeline }: { timeline: Timeline }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => (canvas.current ? draw(canvas.current, timeline) : undefined), [timeline]);
  const marks = useMemo(
    () => timeline.lanes.flatMap((lane) => lane.marks).toSorted((a, b) => a.at - b.at),
    [timeline],
  );
  const end = marks.findLastIndex((it) => it.at <= playhead.value + 1e-6) + 1;
  return (
    <div class="replay">
      <canvas ref={canvas} role="img" aria-label="The scene at the playhead" />
      <ol class="card log" aria-label="Events">
        {marks.slice(Math.max(0, end - LINES), end).map(({ at, text, kind }, index) => (
          <li key={index} class={kind} title={text}>
            <time>{at.toFixed(2)}</time> {text}
          </li>
        ))}
        {end === 0 && <li class="quiet">Nothing has happened yet. Drag along the lanes.</li>}
      </ol>
    </div>
  );
}
