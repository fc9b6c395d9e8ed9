import { number } from "../shell/format";
import { colourOf } from "../stage/palette";
import { explained, hud } from "./session";

export function Inspector() {
  const actor = hud.value?.inspected;
  const toggle = (name: string) => (explained.value = explained.value === name ? undefined : name);
  return (
    <section class="card inspector" aria-label="Inspector">
      <h2>
        {actor?.look.name ?? "Inspector"}
        <span class="quiet">{actor?.name !== actor?.look.name && actor?.name}</span>
        <span class="spacer" />
        <span class="quiet">Click an attribute to see why</span>
      </h2>
      {actor?.explanation && (
        <pre role="note" aria-label="Explanation">
          {actor.explanation}
        </pre>
      )}
      <div class="scroll">
        <div class="attributes">
          {actor?.attributes.map(([name, value]) => (
            <button key={name} aria-pressed={explained.value === name} onClick={() => toggle(name)}>
              <span>{name}</span> <b>{number(value)}</b>
            </button>
          ))}
        </div>
        <ul class="chips" aria-label="Effects">
          {actor?.effects.map(({ look, text, stacks, remaining }, index) => (
            <li key={index} title={text ?? undefined} style={{ "--tint": colourOf(look) }}>
              {look.name}
              {stacks > 1 && ` ×${stacks}`}
              {remaining !== null && <span class="quiet"> {remaining.toFixed(1)} s</span>}
            </li>
          ))}
          {actor?.tags.map((tag) => (
            <li key={`tag ${tag}`} class="tag">
              {tag}
            </li>
          ))}
        </ul>
      </div>
    </section>
  );
}
