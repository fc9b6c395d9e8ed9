//! New rules in a running match.

use spellwire::Rules;
use spellwire::save::Misfit;
use spellwire_wire::Wire;

use super::connection::Greeting;
use super::{ReloadError, Server};
use crate::protocol::codec::Dense;
use crate::protocol::{self, RecordKind, RuleFiles};

impl Server {
    /// Goes on under other rules, as [`World::reload`](spellwire::World::reload) does, and says
    /// what no longer fits. Connected clients get the new rules and resynchronise; their commands
    /// that have not run yet are dropped. Actors keep their players, groups and game state.
    ///
    /// Clients get every file without its comments, under names relative to the
    /// ruleset's folder.
    ///
    /// [Drain](Server::drain_events) the events first, since they hold ids of the old rules.
    ///
    /// # Errors
    ///
    /// If the world refuses the rules, or their files are too large. Nothing changes then.
    pub fn reload(&mut self, rules: Rules) -> Result<Vec<Misfit>, ReloadError> {
        let mut files = RuleFiles::of(&rules);
        let mut record = Vec::new();
        protocol::write_long(&mut record, RecordKind::Rules, |writer| files.wire(writer))
            .map_err(|_| ReloadError::TooLarge)?;
        let loading_phase = rules.phase(self.world.rules().name(self.config.loading_phase));
        self.collect_events();
        let misfits = self.world.reload(rules)?;
        self.rules_record = record;
        self.config.loading_phase = loading_phase.unwrap_or(Dense::FIRST);
        self.replicator
            .start_over(&self.world, self.timeline, self.beat);
        for (client, player) in self.clients().collect::<Vec<_>>() {
            self.possess(client, self.actor_of(player));
        }
        for connection in self.connections.values_mut() {
            connection.greeting = Some(Greeting::NewRules);
            // The events that its messages stood among are gone.
            connection.messages.relabel(0);
        }
        Ok(misfits)
    }
}
