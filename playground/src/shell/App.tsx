import { ChartColumn, ChartGantt, Gamepad2, X } from "lucide-preact";
import { BalancePane } from "../balance/BalancePane";
import { EditorPane } from "../editor/EditorPane";
import { PlayPane } from "../play/PlayPane";
import { TimelinePane } from "../timeline/TimelinePane";
import { Header } from "./Header";
import { Library } from "./Library";
import { notice } from "./notices";
import { pane, PANES } from "./panes";
import { Tabs } from "./Tabs";

const ICONS = { Play: Gamepad2, Timeline: ChartGantt, Balance: ChartColumn };
const BODIES = { Play: PlayPane, Timeline: TimelinePane, Balance: BalancePane };

export function App() {
  return (
    <div class="app">
      <Header />
      <Library />
      <EditorPane />
      <Bench />
      <Notice />
    </div>
  );
}

function Bench() {
  const Body = BODIES[pane.value];
  return (
    <main class="bench">
      <Tabs
        label="Tools"
        tabs={PANES}
        current={pane.value}
        onPick={(tab) => (pane.value = tab)}
        show={(tab) => {
          const Icon = ICONS[tab];
          return [<Icon key="icon" />, tab];
        }}
      />
      <div class="pane" role="tabpanel" aria-label={pane.value}>
        <Body />
      </div>
    </main>
  );
}

function Notice() {
  const told = notice.value;
  return (
    <div role="status" aria-label="Notice" class="notices">
      {told && (
        <div class={told.isError ? "notice bad" : "notice"}>
          <span>{told.text}</span>
          <button class="icon" aria-label="Close" onClick={() => (notice.value = undefined)}>
            <X />
          </button>
        </div>
      )}
    </div>
  );
}
