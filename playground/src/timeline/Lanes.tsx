import { useSignal } from "@preact/signals";
import { Pause, Play } from "lucide-preact";
import { useEffect, useMemo } from "preact/hooks";
import type { Lane, Timeline } from "../engine/calls";
import { number } from "../shell/format";
import { playhead } from "./record";
import { HEIGHT, rowsOf, WIDTH, type Row } from "./rows";

const OPEN_LANES = 6;
const LEGEND = ["cast", "ability", "cooldown", "effect", "cue", "refusal", "correction"];

interface Props {
  timeline: Timeline;
}

function Reading({ row }: { row: Row }) {
  return <b aria-label={row.name}>{row.read(playhead.value)}</b>;
}

function Rows({ lane, timeline }: Props & { lane: Lane }) {
  const rows = useMemo(() => rowsOf(lane, timeline), [lane, timeline]);
  const scrub = (event: PointerEvent) => {
    if (event.buttons !== 1) return;
    const track = event.currentTarget as Element;
    const { left, width } = track.getBoundingClientRect();
    const share = Math.min(1, Math.max(0, (event.clientX - left) / width));
    track.setPointerCapture(event.pointerId);
    playhead.value = timeline.from + share * (timeline.to - timeline.from);
  };
  return rows.map((row, index) => (
    <div class="row" key={index}>
      <span title={row.name}>{row.name}</span>
      <Reading row={row} />
      <svg
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        preserveAspectRatio="none"
        onPointerDown={scrub}
        onPointerMove={scrub}
      >
        {row.shapes.map(([kind, path]) => (
          <path key={kind} class={kind} d={path} />
        ))}
      </svg>
    </div>
  ));
}

function ActorLane({ lane, timeline, rank }: Props & { lane: Lane; rank: number }) {
  const isOpen = useSignal(rank < OPEN_LANES);
  const isAlly = lane.team === timeline.lanes[0]?.team;
  return (
    <details
      open={isOpen.value}
      aria-label={lane.name}
      onToggle={(event) => (isOpen.value = event.currentTarget.open)}
    >
      <summary class={isAlly ? "ally" : "enemy"}>{lane.name}</summary>
      {isOpen.value && <Rows lane={lane} timeline={timeline} />}
    </details>
  );
}

function Scrubber({ timeline: { from, to } }: Props) {
  const isPlaying = useSignal(false);
  useEffect(() => {
    if (!isPlaying.value) return undefined;
    if (playhead.value >= to) playhead.value = from;
    let last = performance.now();
    let request = requestAnimationFrame(function step(now) {
      playhead.value = Math.min(to, playhead.value + Math.max(0, now - last) / 1000);
      last = now;
      if (playhead.value < to) request = requestAnimationFrame(step);
      else isPlaying.value = false;
    });
    return () => cancelAnimationFrame(request);
  }, [isPlaying.value, from, to]);
  return (
    <div class="row scrubber">
      <button
        class="icon"
        aria-label={isPlaying.value ? "Pause" : "Replay"}
        onClick={() => (isPlaying.value = !isPlaying.value)}
      >
        {isPlaying.value ? <Pause /> : <Play />}
      </button>
      <b>{playhead.value.toFixed(2)} s</b>
      <input
        type="range"
        aria-label="Time"
        min={from}
        max={to}
        step="any"
        value={playhead.value}
        onInput={(event) => (playhead.value = event.currentTarget.valueAsNumber)}
      />
    </div>
  );
}

function Playhead({ timeline: { from, to } }: Props) {
  return <div class="playhead" style={{ "--at": (playhead.value - from) / (to - from || 1) }} />;
}

export function Lanes({ timeline }: Props) {
  const { from, to, lanes } = timeline;
  return (
    <section class="card lanes" aria-label="Lanes">
      <div class="scroll">
        <div class="ruler">
          <Scrubber timeline={timeline} />
          <div class="times quiet">
            {[0, 0.25, 0.5, 0.75, 1].map((share) => (
              <span key={share}>{number(from + share * (to - from))} s</span>
            ))}
          </div>
        </div>
        <div class="tracks">
          {lanes.map((lane, rank) => (
            <ActorLane key={lane.id} lane={lane} timeline={timeline} rank={rank} />
          ))}
          <Playhead timeline={timeline} />
        </div>
      </div>
      <ul class="legend">
        {LEGEND.map((kind) => (
          <li key={kind} class={kind}>
            {kind}
          </li>
        ))}
      </ul>
    </section>
  );
}
