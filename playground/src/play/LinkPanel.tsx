import type { Signal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { hud, network } from "./session";

const SLIDERS = [
  { key: "ping", label: "Ping", max: 1000, step: 10, unit: " ms" },
  { key: "jitter", label: "Jitter", max: 100, step: 5, unit: " ms" },
  { key: "loss", label: "Loss", max: 40, step: 1, unit: "%" },
] as const;

function Traffic() {
  const { time = 0, bytesDown = 0, bytesUp = 0, corrections = 0 } = hud.value ?? {};
  const meter = useRef({ time, bytesDown, bytesUp, down: 0, up: 0 });
  const seconds = time - meter.current.time;
  if (seconds >= 1 || seconds < 0) {
    const rate = (bytes: number) => (seconds > 0 ? Math.round(bytes / seconds) : 0);
    const [down, up] = [
      rate(bytesDown - meter.current.bytesDown),
      rate(bytesUp - meter.current.bytesUp),
    ];
    meter.current = { time, bytesDown, bytesUp, down, up };
  }
  const figures = { "B/s down": meter.current.down, "B/s up": meter.current.up, corrections };
  return (
    <dl class="figures">
      {Object.entries(figures).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd aria-label={name}>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function LinkPanel({ showsServer }: { showsServer: Signal<boolean> }) {
  return (
    <section class="card link" aria-label="Network">
      <h2>
        Network
        <span class="spacer" />
        <label class="quiet">
          <input
            type="checkbox"
            checked={showsServer.value}
            onChange={(event) => (showsServer.value = event.currentTarget.checked)}
          />
          Server's view
        </label>
      </h2>
      {SLIDERS.map(({ key, label, max, step, unit }) => (
        <label class="slider" key={key}>
          {label}
          <input
            type="range"
            aria-label={label}
            max={max}
            step={step}
            value={network.value[key]}
            onInput={(event) =>
              (network.value = { ...network.value, [key]: event.currentTarget.valueAsNumber })
            }
          />
          <span>{network.value[key] + unit}</span>
        </label>
      ))}
      <Traffic />
    </section>
  );
}
