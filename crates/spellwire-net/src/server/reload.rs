//! New rules in a running match.

use spellwire::World;
use spellwire_wire::Wire;

use super::connection::Greeting;
use super::{Server, ServerError};
use crate::codec::Dense;
use crate::protocol::{self, RecordKind, RuleFiles};

impl Server {
    /// Swaps in a world with reloaded rules, and returns the old one. Connected clients get the new
    /// rules and resynchronise; their commands that have not run yet are dropped.
    ///
    /// Actors keep their players, groups and game state by id.
    ///
    /// # Errors
    ///
    /// If the tick or the tick rate differs, or the rule files are too large. Nothing changes then.
    pub fn replace_world(&mut self, mut world: World) -> Result<World, ServerError> {
        let rules = world.rules();
        if world.tick() != self.world.tick() || rules.tick_rate() != self.timeline.rate {
            return Err(ServerError::DifferentClock);
        }
        let (mut files, mut record) = (RuleFiles::of(rules), Vec::new());
        protocol::write_long(&mut record, RecordKind::Rules, |writer| files.wire(writer))
            .map_err(|_| ServerError::RulesTooLarge)?;
        self.rules_record = record;
        let loading_phase = rules.phase(self.world.rules().name(self.config.loading_phase));
        self.config.loading_phase = loading_phase.unwrap_or(Dense::FIRST);

        self.collect_events();
        world.track_changes(true);
        self.stage.start_over(&world);
        let old = std::mem::replace(&mut self.world, world);
        for (client, player) in self.clients().collect::<Vec<_>>() {
            self.seat(client, self.actor_of(player));
        }
        for connection in self.connections.values_mut() {
            connection.greeting = Some(Greeting::NewRules);
        }
        Ok(old)
    }
}
