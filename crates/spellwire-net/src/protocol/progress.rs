//! Running a player's commands. The server and a replay both use this, and so run the same ones.

use spellwire::{AbilityId, Action, ActorId, Command, PredictionKey, Response, Rules, World};
use spellwire_wire::{Archive, WireError};

use crate::limits::{MAX_INPUT_DELAY, MAX_VIEW_AGE};
use crate::protocol::codec::{self, Dense};
use crate::protocol::timeline::Timeline;
use crate::protocol::walk::Walks;
use crate::protocol::{Beat, StampedCommand};

/// How far an actor has come through its player's commands.
#[derive(Clone, Debug, Default)]
pub(crate) struct CommandProgress {
    pub commands_run: u32,
    /// The number of the last change of direction that has run.
    pub walks_run: u64,
    delays: Vec<Delay>,
}

/// A running ability whose key went down late. Its later presses and releases wait as long, so
/// that the key is held for the time that the player held it, and no stamp can fake a hold.
#[derive(Clone, Copy, Debug)]
struct Delay {
    ability: AbilityId,
    beats: u32,
}

impl Default for Delay {
    fn default() -> Self {
        Self {
            ability: AbilityId::FIRST,
            beats: 0,
        }
    }
}

impl CommandProgress {
    pub fn after(commands_run: u32) -> Self {
        Self {
            commands_run,
            ..Self::default()
        }
    }

    /// Runs the changes of direction that are due on `beat`: if a command is about to run, those
    /// that were made before it. They never wait for a command that is held back.
    pub fn run_walks(
        &mut self,
        walks: &Walks,
        world: &mut World,
        actor: ActorId,
        beat: Beat,
        is_before_command: bool,
    ) {
        let next = walks.partition_point(|walk| walk.number <= self.walks_run);
        for walk in walks.range(next..) {
            if walk.beat > beat || is_before_command && walk.commands_before > self.commands_run {
                break;
            }
            self.walks_run = walk.number;
            // This fails only if the actor has gone.
            let _ = world.walk(actor, walk.heading.way(world.rules().up()));
        }
    }

    /// The first beat on which the next command may run.
    pub fn due(&self, stamped: &StampedCommand, world: &World, actor: ActorId) -> Beat {
        let Command {
            ability, action, ..
        } = &stamped.command;
        let delay = self.delays.iter().find(|delay| {
            delay.ability == *ability
                && matches!(action, Action::Press | Action::Release)
                && is_running(world, actor, *ability)
        });
        stamped.beat + delay.map_or(0, |delay| delay.beats.into())
    }

    /// Runs the next command on `beat`.
    pub fn run(
        &mut self,
        stamped: &StampedCommand,
        world: &mut World,
        actor: ActorId,
        timeline: Timeline,
        beat: Beat,
    ) {
        self.commands_run = self.commands_run.saturating_add(1);
        let lateness = timeline.time(beat) - timeline.time(self.due(stamped, world, actor));
        let mut command = stamped.command.clone().with_lateness(lateness);
        command.key = PredictionKey::new(self.commands_run);
        if let Action::Activate(target) | Action::Aim(target, _) = &mut command.action
            && let Some(seen) = target.view_tick()
        {
            let oldest = timeline.tick(beat - timeline.beats(MAX_VIEW_AGE));
            *target =
                std::mem::take(target).with_view_tick(seen.clamp(oldest, timeline.tick(beat)));
        }
        let (ability, is_press) = (command.ability, command.action == Action::Press);
        // A refusal reaches the client as an event. An error means that the actor is gone, which
        // it is about to learn.
        let went_down = world.command(actor, command) == Ok(Response::Started) || is_press;

        self.delays.retain(|delay| {
            is_running(world, actor, delay.ability) && !(went_down && delay.ability == ability)
        });
        let beats = (beat - stamped.beat.max(timeline.origin)).min(timeline.beats(MAX_INPUT_DELAY));
        if went_down
            && let Ok(beats @ 1..) = u32::try_from(beats)
            && is_running(world, actor, ability)
            && world.rules().waits_for_input(ability)
        {
            self.delays.push(Delay { ability, beats });
        }
    }

    pub fn wire<A: Archive>(&mut self, archive: &mut A, rules: &Rules) -> Result<(), WireError> {
        archive.varint(&mut self.commands_run)?;
        if rules.has_movement() {
            archive.varint(&mut self.walks_run)?;
        }
        let most = spellwire::limits::ACTIVATIONS_PER_ACTOR;
        archive.list(&mut self.delays, most, |archive, delay| {
            codec::id(archive, rules, &mut delay.ability)?;
            archive.small(&mut delay.beats)
        })
    }
}

fn is_running(world: &World, actor: ActorId, ability: AbilityId) -> bool {
    world.running(actor).any(|running| running == ability)
}
