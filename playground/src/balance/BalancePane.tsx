import { signal, type Signal } from "@preact/signals";
import { Play, Square } from "lucide-preact";
import { outline, pathsOf } from "../editor/checking";
import type { Balance, Bout } from "../engine/calls";
import { Job } from "../engine/job";
import { hero, project } from "../workspace/projects";
import { Report } from "./Report";

const DUEL = "Duel";
const FIGHTS = ["100", "1000", "10000", "100000", "1000000"];

const simulation = new Job<{ bout: string; balance: Balance; was?: Balance }>();
const progress = signal(0);
const choices = {
  source: signal(""),
  first: signal(""),
  second: signal(""),
  fights: signal("1000"),
};

function simulate(bout: Bout): Promise<void> {
  const [before, fights] = [simulation.result.value, Number(choices.fights.value)];
  const request = { project: project.value, bout, fights };
  const key = JSON.stringify(bout);
  progress.value = 0;
  return simulation.run(async (remote) => ({
    bout: key,
    balance: await remote.call("simulate", request, (done) => (progress.value = done / fights)),
    was: before?.bout === key ? before.balance : undefined,
  }));
}

function Choice(props: { label: string; among: string[]; value?: string; into: Signal<string> }) {
  return (
    <select
      aria-label={props.label}
      value={props.value}
      onChange={(event) => (props.into.value = event.currentTarget.value)}
    >
      {props.among.map((it) => (
        <option key={it}>{it}</option>
      ))}
    </select>
  );
}

function Setup() {
  const bots = outline.value?.bots ?? [];
  const sources = [...(bots.length > 0 ? [DUEL] : []), ...pathsOf("simulation")];
  const pick = (among: string[], ...wanted: (string | undefined)[]) =>
    wanted.find((it) => it && among.includes(it)) ?? among[0];
  const source = pick(sources, choices.source.value);
  const first = pick(bots, choices.first.value, hero.value);
  const second = pick(
    bots,
    choices.second.value,
    bots.find((it) => it !== first),
  );
  if (!source) {
    return (
      <p class="toolbar">
        Give an archetype a priority list, or add a file with a [simulation] table.
      </p>
    );
  }
  const isDuel = source === DUEL && first && second;
  return (
    <div class="toolbar">
      <Choice label="Simulation" among={sources} value={source} into={choices.source} />
      {isDuel && (
        <>
          <Choice label="First fighter" among={bots} value={first} into={choices.first} />
          <span class="quiet">against</span>
          <Choice label="Second fighter" among={bots} value={second} into={choices.second} />
        </>
      )}
      <Choice label="Fights" among={FIGHTS} value={choices.fights.value} into={choices.fights} />
      <span class="quiet">fights</span>
      <span class="spacer" />
      {simulation.isBusy.value ? (
        <button onClick={() => simulation.stop()}>
          <Square /> Stop
        </button>
      ) : (
        <button
          class="primary"
          onClick={() => simulate(isDuel ? { duel: [first, second] } : { file: source })}
        >
          <Play /> Simulate
        </button>
      )}
    </div>
  );
}

function Progress() {
  return simulation.isBusy.value ? <progress aria-label="Progress" value={progress.value} /> : null;
}

export function BalancePane() {
  const [result, error] = [simulation.result.value, simulation.error.value];
  return (
    <div class="balance">
      <Setup />
      <Progress />
      {error && <pre role="alert">{error}</pre>}
      {result && <Report balance={result.balance} was={result.was} />}
      {!result && !error && (
        <p class="empty">
          <strong>Who wins, how fast, and with what</strong>
          Bots play their priority lists, many times over. Change a number, and run it again.
        </p>
      )}
    </div>
  );
}
