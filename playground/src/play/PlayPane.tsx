import { signal } from "@preact/signals";
import { History, Pause, Play, RotateCcw } from "lucide-preact";
import { useEffect, useMemo } from "preact/hooks";
import { checked, outline } from "../editor/checking";
import type { Opponents, Point } from "../engine/calls";
import { lookBack } from "../timeline/record";
import { hero, pickHero } from "../workspace/projects";
import { Arena } from "./arena";
import { Hotbar } from "./Hotbar";
import { input } from "./input";
import { Inspector } from "./Inspector";
import { LinkPanel } from "./LinkPanel";
import { failure, hud, isPaused, opponentCount, opponents, restart, running } from "./session";

const COUNTS = [1, 2, 3, 5, 9, 19, 49];

const showsServer = signal(true);

function Setup() {
  const { heroes = [], bots = [], archetypes = [] } = outline.value ?? {};
  const choices: [string, Opponents][] = [
    ["Dummies", "dummies"],
    ...(bots.length > 0 ? [["Mixed bots", "mixed"] satisfies [string, Opponents]] : []),
    ...bots.map((name): [string, Opponents] => [`${name} bots`, { bots: name }]),
  ];
  const chosen = choices.findIndex(
    ([, it]) => JSON.stringify(it) === JSON.stringify(opponents.value),
  );
  const changing = (change: (select: HTMLSelectElement) => void) => (event: Event) => {
    change(event.currentTarget as HTMLSelectElement);
    void restart();
  };
  return (
    <div class="toolbar">
      <select
        aria-label="Hero"
        value={heroes.includes(hero.value) ? hero.value : heroes[0]}
        onChange={changing((it) => pickHero(it.value))}
      >
        {heroes.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      {heroes.some((it) => archetypes.includes(it)) && (
        <>
          <span class="quiet">against</span>
          <select
            aria-label="Number of opponents"
            value={opponentCount.value}
            onChange={changing((it) => (opponentCount.value = Number(it.value)))}
          >
            {COUNTS.map((count) => (
              <option key={count}>{count}</option>
            ))}
          </select>
          <select
            aria-label="Opponents"
            value={Math.max(0, chosen)}
            onChange={changing(
              (it) => (opponents.value = choices[it.selectedIndex]?.[1] ?? "dummies"),
            )}
          >
            {choices.map(([name], index) => (
              <option key={name} value={index}>
                {name}
              </option>
            ))}
          </select>
        </>
      )}
      <span class="spacer" />
      <button
        class="icon"
        aria-label={isPaused.value ? "Resume" : "Pause"}
        title={isPaused.value ? "Resume" : "Pause"}
        onClick={() => (isPaused.value = !isPaused.value)}
      >
        {isPaused.value ? <Play /> : <Pause />}
      </button>
      <button class="icon" aria-label="Restart" title="Restart" onClick={restart}>
        <RotateCcw />
      </button>
      <button disabled={!running.value} onClick={lookBack}>
        <History /> Look back
      </button>
    </div>
  );
}

function Banner() {
  const isStale = running.value > 0 && !checked.value?.outline;
  const fault = hud.value?.error;
  const text =
    failure.value ??
    (isStale ? "The rules have errors, so the match goes on under the last good ones." : fault);
  return text ? (
    <p class="banner" role="alert">
      {text}
    </p>
  ) : null;
}

function Views() {
  const arena = useMemo(() => new Arena(), []);
  useEffect(() => arena.run(), [arena]);
  useEffect(() => () => input.letGo(), []);
  const pixel = (event: PointerEvent): Point => [event.offsetX, event.offsetY];
  const pointing = {
    onPointerMove: (event: PointerEvent) => (input.pointer = pixel(event)),
    onPointerLeave: () => (input.pointer = undefined),
    onPointerDown: (event: PointerEvent) => arena.select(pixel(event)),
  };
  const keyDown = (event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.code === "KeyT") arena.selectNext();
    if (!input.key(event.code, true)) return;
    event.preventDefault();
    isPaused.value = false;
  };
  return (
    <div
      class="arena"
      onKeyDown={keyDown}
      onPointerDown={() => (isPaused.value = false)}
      onKeyUp={(event) => input.key(event.code, false)}
      onFocusOut={() => input.letGo()}
    >
      <div class="views" role="application" aria-label="Arena" aria-describedby="keys" tabIndex={0}>
        <figure>
          <canvas ref={arena.attach.client} {...pointing} />
          <figcaption>Player's view</figcaption>
        </figure>
        {showsServer.value && (
          <figure>
            <canvas ref={arena.attach.server} {...pointing} />
            <figcaption>
              Server <span class="quiet">◌ as the player sees it</span>
            </figcaption>
          </figure>
        )}
        <Banner />
        <p id="keys">
          <span class="unfocused">Click to play</span>
          {isPaused.value && <b class="warning"> · Paused</b>}
          <kbd>WASD</kbd> walk <kbd>1–9</kbd> cast <kbd>T</kbd> next target <kbd>Mouse</kbd> aim
        </p>
      </div>
      <Hotbar />
    </div>
  );
}

export function PlayPane() {
  return (
    <div class="play">
      <Setup />
      <Views />
      <div class="cards">
        <Inspector />
        <LinkPanel showsServer={showsServer} />
      </div>
    </div>
  );
}
