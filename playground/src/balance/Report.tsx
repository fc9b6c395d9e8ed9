import type { Balance, Fighter, Mean } from "../engine/calls";
import { counted, number } from "../shell/format";
import { Chart } from "./Chart";

const COLOURS = ["ally", "enemy", "warning", "good", "accent", "quiet"];

const colourAt = (index: number) => COLOURS[index % COLOURS.length] ?? "quiet";

function Figure({
  name,
  now,
  was,
  scale = 1,
  unit = "",
}: {
  name: string;
  now: Mean;
  was?: Mean;
  scale?: number;
  unit?: string;
}) {
  const shown = (value: number) => (value * scale).toFixed(1);
  return (
    <div>
      <dt>
        {name}
        {was && `, was ${shown(was.mean)}${unit}`}
      </dt>
      <dd aria-label={name}>
        {shown(now.mean) + unit} <small>{now.margin !== null && `± ${shown(now.margin)}`}</small>
      </dd>
    </div>
  );
}

function FighterCard({
  fighter,
  was,
  colour,
}: {
  fighter: Fighter;
  was?: Fighter;
  colour: string;
}) {
  const most = Math.max(...fighter.abilities.map(([, damage]) => damage)) || 1;
  return (
    <section class="card" aria-label={fighter.name} style={{ "--tint": `var(--${colour})` }}>
      <h2>
        <i class="dot" /> {fighter.name} <span class="quiet">team {fighter.team}</span>
      </h2>
      <dl class="figures">
        <Figure name="wins" now={fighter.winRate} was={was?.winRate} scale={100} unit="%" />
        <Figure name="damage a second" now={fighter.dps} was={was?.dps} />
      </dl>
      <table>
        <thead>
          <tr>
            <th>In a fight</th>
            <td />
            <th>Damage</th>
            <th>Uses</th>
          </tr>
        </thead>
        <tbody>
          {fighter.abilities.map(([name, damage, uses]) => (
            <tr key={name}>
              <th>{name}</th>
              <td class="share">
                <i style={{ width: `${(100 * damage) / most}%` }} />
              </td>
              <td>{number(Math.round(damage))}</td>
              <td>{uses.toFixed(1)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

/** `was` is the run before, of the same fight. */
export function Report({ balance, was }: { balance: Balance; was?: Balance }) {
  const { fights, fighters, length, lengths, timeoutRate, errors, firstError } = balance;
  const attributes = new Set(fighters.flatMap((it) => it.curves.map(([name]) => name)));
  const curves = (attribute: string) =>
    fighters.flatMap(({ name, curves }, index) =>
      curves.flatMap(([it, points]) =>
        it === attribute ? [{ label: name, colour: colourAt(index), points }] : [],
      ),
    );
  return (
    <div class="scroll">
      <p role="status" aria-label="Summary" class="quiet">
        {counted(fights, "fight")}, of {length.mean.toFixed(1)} s on average;{" "}
        {number(100 * timeoutRate)}% ran out of time. Margins are 95% intervals.
      </p>
      {firstError && (
        <p class="warning">{`The rules raised ${counted(errors, "error")}: ${firstError}`}</p>
      )}
      <div class="report">
        {fighters.map((fighter, index) => (
          <FighterCard
            key={fighter.name}
            fighter={fighter}
            was={was?.fighters.find((it) => it.name === fighter.name)}
            colour={colourAt(index)}
          />
        ))}
        <Chart
          title="Fights by length"
          series={[{ label: "Fights", colour: "accent", points: lengths }]}
          isBars
        />
        {[...attributes].map((name) => (
          <Chart key={name} title={`Mean ${name}`} series={curves(name)} />
        ))}
      </div>
    </div>
  );
}
