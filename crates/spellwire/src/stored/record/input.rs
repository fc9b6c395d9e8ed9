//! The calls that change a world, as data.

use serde::{Deserialize, Serialize};

use super::ReplayError;
use super::entry::RulesText;
use crate::save::{ActorSave, SavedActor};
use crate::{
    AbilityId, ActorId, ActorSpec, AttributeId, Command, Context, EffectHandle, EffectId,
    EffectSpec, Operation, PhaseId, Report, Rules, Space, TagId, Target, TaskId, Team, Tick, Time,
    Vec3, World,
};

/// Each has the arguments of the [`World`] method of its name.
#[derive(Serialize, Deserialize)]
pub(crate) enum Input {
    FinishTick,
    BeginTick,
    /// Where `skip_idle` stopped, which depends on more than the state.
    SkipTo(Tick),
    Report(Report),
    TakeEmits(bool),
    SetSpace,
    /// A space that holds no positions.
    SetWalls,
    Walk(ActorId, Vec3),
    SetFacing(ActorId, Vec3),
    TimeLimit(Time),
    Spawn(ActorSpec),
    Despawn(ActorId),
    SetPosition(ActorId, Vec3),
    SetTeam(ActorId, Team),
    SetPlayer(ActorId, bool),
    ChangeTag(ActorId, TagId, bool),
    ChangeGrant(ActorId, AbilityId, Option<f64>),
    Command(ActorId, Command),
    Interrupt(ActorId, TagId),
    ModifyCooldown(ActorId, AbilityId, Operation, f64),
    WhyNot(ActorId, AbilityId, Target),
    Apply(ActorId, EffectSpec),
    Make(EffectSpec),
    Remove(EffectHandle),
    RemoveEffect(ActorId, EffectId, Option<u32>, Option<ActorId>),
    Dispel(ActorId, TagId, Option<u32>),
    Modify(ActorId, AttributeId, Operation, f64, ActorId),
    Send(ActorId, TagId, f64, ActorId),
    Cue(ActorId, TagId, f64, Context),
    AddTask(TaskId, PhaseId, String, Option<Time>),
    CompleteTask(TaskId),
    AdvancePhase,
    SetPhase(PhaseId),
    Abort,
    Restart,
    LoadActor(Box<SavedActor>),
    Reload(Box<RulesText>),
}

impl Input {
    pub fn reload(rules: &Rules) -> Self {
        Self::Reload(Box::new(RulesText::of(rules)))
    }

    /// Makes the call again. If the world refuses it now, the next check says so.
    pub(super) fn repeat(self, world: &mut World) -> Result<(), ReplayError> {
        match self {
            Self::FinishTick => world.finish_tick(),
            Self::BeginTick => world.next_tick(),
            Self::SkipTo(tick) => world.skip_idle(tick.next()),
            Self::Report(report) => world.set_report(report),
            Self::TakeEmits(take) => world.hand_over_emits(take),
            Self::SetSpace => world.set_space(Box::new(Unasked(true))),
            Self::SetWalls => world.set_space(Box::new(Unasked(false))),
            Self::Walk(actor, direction) => _ = world.walk(actor, direction),
            Self::SetFacing(actor, facing) => _ = world.set_facing(actor, facing),
            Self::TimeLimit(ends) => world.set_time_limit(ends),
            Self::Spawn(spec) => _ = world.spawn(spec),
            Self::Despawn(actor) => _ = world.despawn(actor),
            Self::SetPosition(actor, position) => _ = world.set_position(actor, position),
            Self::SetTeam(actor, team) => _ = world.set_team(actor, team),
            Self::SetPlayer(actor, player) => _ = world.set_player(actor, player),
            Self::ChangeTag(on, tag, true) => _ = world.add_tag(on, tag),
            Self::ChangeTag(on, tag, false) => _ = world.remove_tag(on, tag),
            Self::ChangeGrant(on, ability, Some(level)) => _ = world.grant(on, ability, level),
            Self::ChangeGrant(on, ability, None) => _ = world.revoke(on, ability),
            Self::Command(actor, command) => _ = world.command(actor, command),
            Self::Interrupt(on, tag) => _ = world.interrupt(on, tag),
            Self::ModifyCooldown(on, id, op, value) => _ = world.modify_cooldown(on, id, op, value),
            Self::WhyNot(actor, ability, target) => _ = world.why_not(actor, ability, &target),
            Self::Apply(on, spec) => _ = world.apply(on, spec),
            Self::Make(spec) => _ = world.make(spec),
            Self::Remove(instance) => _ = world.remove(instance),
            Self::RemoveEffect(on, id, stacks, from) => {
                _ = world.remove_effect(on, id, stacks, from)
            }
            Self::Dispel(on, tag, limit) => _ = world.dispel(on, tag, limit),
            Self::Modify(on, id, op, value, by) => _ = world.modify_by(on, id, op, value, by),
            Self::Send(on, event, value, by) => _ = world.send(on, event, value, by),
            Self::Cue(on, cue, value, context) => _ = world.cue(on, cue, value, context),
            Self::AddTask(id, phase, text, timeout) => {
                _ = world.add_task(id, phase, &text, timeout)
            }
            Self::CompleteTask(id) => _ = world.complete_task(id),
            Self::AdvancePhase => world.advance_phase(),
            Self::SetPhase(phase) => _ = world.set_phase(phase),
            Self::Abort => world.abort_match(),
            Self::Restart => world.restart_match(),
            Self::LoadActor(saved) => _ = world.load_actor(&ActorSave(*saved)),
            Self::Reload(text) => _ = world.reload(text.compile().map_err(ReplayError::Rules)?),
        }
        Ok(())
    }
}

/// Stands in for the game's space, whose answers are in the recording.
struct Unasked(bool);

impl Space for Unasked {
    fn holds_positions(&self) -> bool {
        self.0
    }

    fn position(&self, _: ActorId) -> Option<Vec3> {
        None
    }

    fn within(&self, _: Vec3, _: f64, _: &mut Vec<ActorId>) {}
}
