//! Carries out a timeline's actions on the authoritative world.

use spellwire::internals::script::{Act, Aim, Deed, PhaseAction, What};
use spellwire::{
    AbilityId, Action, ActorId, Command, EffectSpec, Query, Target, TaskId, Vec3, View, World,
    WorldError,
};

use super::counts::Mark;
use super::run::Run;
use super::schedule::Due;

/// Why an action did not happen.
#[derive(Debug, thiserror::Error)]
enum Skipped {
    #[error("the formula `{0}` is not finite")]
    NotFinite(String),
    #[error(transparent)]
    Refused(#[from] WorldError),
}

impl<'a> Run<'a> {
    pub fn act(&mut self, world: &mut World, due: Due<'a>) {
        let (actor, result) = match &due.entry.what {
            What::Game { on, by, deed } => {
                let (on, by) = (self.actors[*on], self.actors[*by]);
                if !world.contains(on) {
                    return;
                }
                (Some(on), self.deed(world, on, by, deed))
            }
            What::Actor {
                by,
                ability,
                act,
                targets,
                point,
            } => {
                let by = self.actors[*by];
                if !world.contains(by) {
                    return;
                }
                let sent = world.command(
                    by,
                    self.command(*ability, *act, targets, self.point(world, *point)),
                );
                (Some(by), sent.map(drop).map_err(Skipped::from))
            }
            What::Walk { by, direction } => {
                let by = self.actors[*by];
                if !world.contains(by) {
                    return;
                }
                (Some(by), world.walk(by, *direction).map_err(Skipped::from))
            }
            What::Phases(action) => (
                None,
                self.phase_action(world, action).map_err(Skipped::from),
            ),
            What::Network { .. } | What::Check(_) => return,
        };
        match result {
            Ok(()) => {}
            Err(Skipped::Refused(error)) => {
                self.fail(due, format_args!("the world refused this: {error}"), None)
            }
            // As in a step, it changes nothing and counts as an `error` event.
            Err(skipped @ Skipped::NotFinite(_)) => {
                self.counts.entry(None).or_default().add(Mark::error(actor));
                self.log(None, world.now(), format_args!("error: {skipped}"));
                self.verdict.note_error(skipped.to_string());
            }
        }
    }

    /// The point that is aimed at by someone who sees this view.
    pub fn point(&self, view: &impl View, aim: Option<Aim>) -> Option<Vec3> {
        match aim? {
            Aim::At(point) => Some(point),
            Aim::Actor(actor) => view.locate(self.actors[actor]),
        }
    }

    pub fn command(
        &self,
        ability: AbilityId,
        act: Act,
        targets: &[usize],
        point: Option<Vec3>,
    ) -> Command {
        let actors = Target::actors(targets.iter().map(|&target| self.actors[target]));
        let target = point.into_iter().fold(actors, Target::with_point);
        let action = match act {
            Act::Activate => Action::Activate(target),
            Act::Aim => Action::Aim(target, None),
            Act::Press => Action::Press,
            Act::Release => Action::Release,
            Act::Cancel => Action::Cancel,
        };
        Command::new(ability, action)
    }

    fn number(&mut self, world: &World, on: ActorId, query: &Query) -> Result<f64, Skipped> {
        let value = query.evaluate(world, self.subjects(Some(on)));
        value
            .is_finite()
            .then_some(value)
            .ok_or_else(|| Skipped::NotFinite(query.text().into()))
    }

    fn deed(
        &mut self,
        world: &mut World,
        on: ActorId,
        by: ActorId,
        deed: &Deed,
    ) -> Result<(), Skipped> {
        let mut optional = |query: &Option<Query>| {
            query
                .as_ref()
                .map(|query| self.number(world, on, query))
                .transpose()
        };
        // Dust does not cost a count its last unit.
        let count = |value: f64| (value + 1e-9) as u32;
        match deed {
            Deed::Apply {
                effect,
                with,
                level,
                stacks,
            } => {
                let level = optional(level)?.unwrap_or(1.0);
                let stacks = optional(stacks)?.map_or(1, count);
                let mut spec = EffectSpec::new(*effect)
                    .with_source(by)
                    .with_level(level)
                    .with_stacks(stacks);
                for (name, value) in with {
                    spec = spec.with_param(name, self.number(world, on, value)?);
                }
                if stacks > 0 {
                    world.apply(on, spec)?;
                }
            }
            Deed::Remove {
                effect,
                stacks,
                from,
            } => {
                let stacks = optional(stacks)?.map(count);
                world.remove_effect(on, *effect, stacks, from.map(|from| self.actors[from]))?;
            }
            Deed::Dispel { tag, limit } => {
                let limit = optional(limit)?.map(count);
                world.dispel(on, *tag, limit)?;
            }
            Deed::Modify {
                attribute,
                operation,
                value,
            } => {
                let value = self.number(world, on, value)?;
                world.modify_by(on, *attribute, *operation, value, by)?;
            }
            Deed::Send { event, value } => {
                let value = optional(value)?.unwrap_or(0.0);
                world.send(on, *event, value, by)?;
            }
            Deed::Grant { ability, level } => {
                let level = optional(level)?.unwrap_or(1.0);
                world.grant(on, *ability, level)?;
            }
            Deed::Revoke(ability) => _ = world.revoke(on, *ability)?,
            Deed::Tag(tag) => world.add_tag(on, *tag)?,
            Deed::Untag(tag) => _ = world.remove_tag(on, *tag)?,
            Deed::Move(position) => world.set_position(on, *position)?,
            Deed::Despawn => world.despawn(on)?,
        }
        Ok(())
    }

    fn phase_action(
        &mut self,
        world: &mut World,
        action: &'a PhaseAction,
    ) -> Result<(), WorldError> {
        match action {
            PhaseAction::Task {
                text,
                phase,
                timeout,
            } => {
                let task = TaskId(self.tasks_added);
                self.tasks_added += 1;
                self.tasks.entry(text).or_default().push(task);
                world.add_task(task, phase.unwrap_or(world.phase()), text, *timeout)?;
            }
            PhaseAction::Complete(text) => {
                for task in self.tasks.remove(text.as_str()).unwrap_or_default() {
                    // One that its phase has dropped needs no completing.
                    _ = world.complete_task(task);
                }
            }
            PhaseAction::Advance => world.advance_phase(),
            PhaseAction::Abort => world.abort_match(),
            PhaseAction::Restart => world.restart_match(),
        }
        Ok(())
    }
}
