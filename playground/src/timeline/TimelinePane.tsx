import { useSignal } from "@preact/signals";
import { CircleCheck, CircleX, Play, Save, Square } from "lucide-preact";
import { pathsOf } from "../editor/checking";
import { ProblemList } from "../editor/EditorPane";
import type { Outcome, Timeline } from "../engine/calls";
import { counted } from "../shell/format";
import { openPath } from "../workspace/projects";
import { Lanes } from "./Lanes";
import { isOverNetwork, keepAsScenario, record, runScenario } from "./record";
import { Replay } from "./Replay";

function Runner() {
  const paths = pathsOf("scenario");
  // A choice holds until another file is opened.
  const choice = useSignal({ path: "", open: "" });
  const open = openPath.value;
  const wanted = [choice.value.open === open ? choice.value.path : "", open];
  const stem = open.replace(/^.*\/|\.\w+$/g, "");
  const path =
    wanted.find((it) => paths.includes(it)) ?? paths.find((it) => it.includes(stem)) ?? paths[0];
  return (
    <div class="toolbar">
      <select
        aria-label="Scenario"
        value={path}
        onChange={(event) => (choice.value = { path: event.currentTarget.value, open })}
      >
        {paths.map((it) => (
          <option key={it}>{it}</option>
        ))}
      </select>
      {record.isBusy.value ? (
        <button onClick={() => record.stop()}>
          <Square /> Stop
        </button>
      ) : (
        <button class="primary" disabled={!path} onClick={() => path && runScenario(path)}>
          <Play /> Run scenario
        </button>
      )}
      <label class="quiet">
        <input
          type="checkbox"
          checked={isOverNetwork.value}
          onChange={(event) => (isOverNetwork.value = event.currentTarget.checked)}
        />
        Over the network
      </label>
      <span class="spacer" />
      {record.result.value?.outcome === null && (
        <button onClick={keepAsScenario}>
          <Save /> Keep as scenario
        </button>
      )}
    </div>
  );
}

function Verdict({ outcome: { checks, failures } }: { outcome: Outcome }) {
  return (
    <span
      role="status"
      aria-label="Verdict"
      class={failures.length ? "verdict bad" : "verdict good"}
    >
      {failures.length ? <CircleX /> : <CircleCheck />}
      {failures.length
        ? `${failures.length} failed, of ${counted(checks, "check")}`
        : `${counted(checks, "check")} passed`}
    </span>
  );
}

function Shown({ timeline }: { timeline: Timeline }) {
  const { title, outcome } = timeline;
  return (
    <>
      <h2>
        {title}
        <span class="spacer" />
        {outcome && <Verdict outcome={outcome} />}
      </h2>
      {outcome && <ProblemList label="Failed checks" list={outcome.failures} />}
      {outcome?.errors[0] && <p class="warning">The rules raised an error: {outcome.errors[0]}</p>}
      <Replay timeline={timeline} />
      <Lanes timeline={timeline} />
    </>
  );
}

export function TimelinePane() {
  const [timeline, error] = [record.result.value, record.error.value];
  return (
    <div class="timeline">
      <Runner />
      {error && <pre role="alert">{error}</pre>}
      {timeline && <Shown timeline={timeline} />}
      {!timeline && !error && (
        <p class="empty">
          <strong>See what happened, moment by moment</strong>
          Run a scenario, or play a while and choose Look back.
        </p>
      )}
    </div>
  );
}
