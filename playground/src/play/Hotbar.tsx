import type { Slot } from "../engine/calls";
import { colourOf } from "../stage/palette";
import { hoveredSlot, input } from "./input";
import { hud } from "./session";

function Button({ slot, index }: { slot: Slot; index: number }) {
  const { look, text, facts, sweep, wait, charges, isRunning, denial } = slot;
  const show = () => (hoveredSlot.value = index);
  const hide = () => (hoveredSlot.value = undefined);
  const press = (event: PointerEvent) => {
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    input.stroke(index, true);
  };
  // A click that no pointer made is Enter or Space.
  const tap = ({ detail }: MouseEvent) => {
    if (detail === 0) for (const isDown of [true, false]) input.stroke(index, isDown);
  };
  return (
    <div
      class="slot"
      onPointerEnter={show}
      onPointerLeave={hide}
      onFocusIn={show}
      onFocusOut={hide}
    >
      <button
        aria-label={look.name}
        aria-describedby={`slot-${index}`}
        data-state={isRunning ? "running" : denial ? "denied" : "ready"}
        style={{ "--tint": colourOf(look), "--sweep": `${sweep}turn` }}
        onPointerDown={press}
        onLostPointerCapture={() => input.stroke(index, false)}
        onClick={tap}
      >
        <span class="face">
          {wait > 0 ? wait.toFixed(wait < 10 ? 1 : 0) : index < 9 ? index + 1 : ""}
          {charges !== null && <small>{charges}</small>}
        </span>
        <span class="name">{look.name}</span>
      </button>
      <div class="tip" role="tooltip" id={`slot-${index}`} hidden={hoveredSlot.value !== index}>
        <strong>{look.name}</strong>
        <p class="quiet">{facts.join(" · ")}</p>
        {text && <p>{text}</p>}
        {denial && <p class="bad">{denial}</p>}
      </div>
    </div>
  );
}

export function Hotbar() {
  const slots = hud.value?.slots;
  return (
    <div class="hotbar" role="group" aria-label="Abilities">
      {slots?.map((slot, index) => (
        <Button key={index} slot={slot} index={index} />
      ))}
      {slots?.length === 0 && (
        <span class="quiet">This actor has nothing to cast. Run a scenario under Timeline.</span>
      )}
    </div>
  );
}
