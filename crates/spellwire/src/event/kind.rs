//! Every kind of event, each declared once.
//!
//! A row gives the variant, its name, who is told of it, whether a scenario can count it, and its
//! line in a log. Its first id is its [subject](EventKind::subject). Its wire form and its
//! [details](EventKind::for_each_detail) follow from its fields' types, which `detail.rs` lists.
//! A change to a row that clients are told of needs a new protocol version.

use super::Shot;
use super::declare::events;
use super::{Emitted, Fault, Refusal, Rejection};
#[cfg(doc)]
use crate::Report;
use crate::{
    AbilityId, ActorId, AttributeId, Context, EffectId, PhaseId, TagId, Target, TaskId, Time,
};
use crate::{ArchetypeId, ShotId, Vec3};

events! {
    |line|

    /// An application was accepted: an instant effect, a new instance or a new stack.
    Applied {
        /// The effect.
        effect: EffectId,
        /// Who applied it.
        source: ActorId,
    }
    = "applied", told: Owner, counted: true,
    text: ("{} applied{}", line.of(effect), line.by(Some(*source)));

    /// An application was refused.
    Refused {
        /// The effect.
        effect: EffectId,
        /// Why.
        reason: Refusal,
    }
    = "refused", told: Owner, counted: true,
    text: ("{} refused ({})", line.of(effect), reason.name());

    /// An instant or periodic effect executed.
    Executed {
        /// The effect.
        effect: EffectId,
    }
    = "executed", told: Owner, counted: true,
    text: ("{} executed", line.of(effect));

    /// An instance ran out.
    Expired {
        /// The effect.
        effect: EffectId,
    }
    = "expired", told: Owner, counted: true,
    text: ("{} expired", line.of(effect));

    /// An instance was removed before it ran out.
    Removed {
        /// The effect.
        effect: EffectId,
    }
    = "removed", told: Owner, counted: true,
    text: ("{} removed", line.of(effect));

    /// An ability started.
    Activated {
        /// The ability.
        ability: AbilityId,
    }
    = "activated", told: Owner, counted: true,
    text: ("{} activated", line.of(ability));

    /// An activation was refused.
    Rejected {
        /// The ability.
        ability: AbilityId,
        /// Why.
        reason: Rejection,
    }
    = "rejected", told: Owner, counted: true,
    text: ("{} rejected ({})", line.of(ability), reason.name());

    /// An activation paid.
    Committed {
        /// The ability.
        ability: AbilityId,
    }
    = "committed", told: Owner, counted: true,
    text: ("{} committed", line.of(ability));

    /// An activation ended normally.
    Ended {
        /// The ability.
        ability: AbilityId,
    }
    = "ended", told: Owner, counted: true,
    text: ("{} ended", line.of(ability));

    /// An activation was cancelled. [`Event::why`](crate::Event::why) says why.
    Cancelled {
        /// The ability.
        ability: AbilityId,
    }
    = "cancelled", told: Owner, counted: true,
    text: ("{} cancelled{}", line.of(ability), line.why());

    /// A cast began.
    CastStarted {
        /// The ability.
        ability: AbilityId,
        /// How long the cast will take.
        time: Time,
    }
    = "cast_started", told: Observers, counted: true,
    text: ("{} cast started ({})", line.of(ability), time);

    /// A cast ended. [`Event::cast_finished`](crate::Event::cast_finished) says how.
    CastStopped {
        /// The ability.
        ability: AbilityId,
    }
    = "cast_stopped", told: Observers, counted: true,
    text: ("{} cast stopped", line.of(ability));

    /// A one-shot cue, such as a hit with its amount and flags.
    Cue {
        /// The cue's tag.
        cue: TagId,
        /// Its amount, or 0 if the step gives none.
        value: f64,
        /// Who and what is behind it.
        context: Context,
    }
    = "cue", told: Observers, counted: true,
    text: ("cue {}{}{}", line.of(cue), line.amount(*value), line.behind(context));

    /// A looping cue began.
    CueAdded {
        /// The cue's tag.
        cue: TagId,
    }
    = "cue_added", told: Owner, counted: true,
    text: ("cue {} added", line.of(cue));

    /// A looping cue ended.
    CueRemoved {
        /// The cue's tag.
        cue: TagId,
    }
    = "cue_removed", told: Owner, counted: true,
    text: ("cue {} removed", line.of(cue));

    /// A phase was entered.
    Phase {
        /// The phase.
        phase: PhaseId,
    }
    = "phase", told: Everyone, counted: true,
    text: ("phase {}", line.of(phase));

    /// A predicted activation was taken back. Only a client raises this.
    Corrected {
        /// The ability.
        ability: AbilityId,
    }
    = "corrected", told: Nobody, counted: true,
    text: ("{} taken back", line.of(ability));

    /// The rules asked for something that cannot be done, and it was skipped.
    Error(fault: Box<Fault>)
    = "error", told: Nobody, counted: true,
    text: ("error: {}", fault);

    /// A phase's task ran out of time.
    TaskTimedOut {
        /// The task.
        task: TaskId,
    }
    = "task_timed_out", told: Nobody, counted: false,
    text: ("task {} timed out", task.0);

    /// An `emit` step hands the game an effect to apply later.
    Emitted(emitted: Box<Emitted>)
    = "emitted", told: Nobody, counted: false,
    text: ("{} emitted, with {}", emitted.kind.escape_debug(), line.of(&emitted.effect.effect));

    /// A `target` step took its data. Needs [`Report::with_targets`].
    Targeted {
        /// The ability.
        ability: AbilityId,
        /// The data.
        target: Box<Target>,
    }
    = "targeted", told: Nobody, counted: false,
    text: ("{} targeted{}", line.of(ability), line.aim(target));

    /// A current value changed. Needs [`Report::with_changes`].
    AttributeChanged {
        /// The attribute.
        attribute: AttributeId,
        /// What it was.
        previous: f64,
        /// What it is now.
        value: f64,
    }
    = "attribute_changed", told: Nobody, counted: false,
    text: ("{} {} -> {}", line.of(attribute), previous, value);

    /// A tag's count, children included, changed. Needs [`Report::with_changes`].
    TagChanged {
        /// The tag.
        tag: TagId,
        /// Its count now.
        count: u32,
    }
    = "tag_changed", told: Nobody, counted: false,
    text: ("count({}) = {}", line.of(tag), count);

    /// An instance's stacks changed. Needs [`Report::with_changes`].
    StacksChanged {
        /// The effect.
        effect: EffectId,
        /// Its stacks now; 0 once it has gone.
        stacks: u32,
    }
    = "stacks_changed", told: Nobody, counted: false,
    text: ("{} has {} stacks", line.of(effect), stacks);

    /// A modifier or a cost changed a base. The context's instigator is the source.
    /// Needs [`Report::with_modifiers`].
    Modified {
        /// The attribute.
        attribute: AttributeId,
        /// By how much, bounds included.
        change: f64,
        /// Who and what is behind it.
        context: Context,
    }
    = "modified", told: Nobody, counted: false,
    text: ("{} {:+}{}", line.of(attribute), change, line.behind(context));

    /// Why the refusal just before this event happened. Needs [`Report::with_reasons`].
    Explained {
        /// The condition that failed, with its values.
        text: Box<str>,
    }
    = "explained", told: Nobody, counted: false,
    text: ("because {}", text);

    /// A `spawn` step made the actor.
    Spawned {
        /// What it is.
        archetype: ArchetypeId,
    }
    = "spawned", told: Observers, counted: true,
    text: ("{} spawned", line.of(archetype));

    /// A summon went.
    Despawned {
        /// What it was.
        archetype: ArchetypeId,
    }
    = "despawned", told: Observers, counted: true,
    text: ("{} despawned", line.of(archetype));

    /// The actor fired a shot.
    ShotLaunched {
        /// Its flight.
        shot: Box<Shot>,
    }
    = "shot_launched", told: Observers, counted: true,
    text: ("shot {} launched from {} to {}", shot.id.0, shot.from, shot.to);

    /// One of the actor's shots has ended. The actor may have gone.
    ShotStopped {
        /// Which.
        shot: ShotId,
        /// Where.
        at: Vec3,
    }
    = "shot_stopped", told: Observers, counted: true,
    text: ("shot {} stopped at {}", shot.0, at);
}
