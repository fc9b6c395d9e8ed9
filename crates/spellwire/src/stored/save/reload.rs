//! Carrying a running world over to other rules.

use super::{Misfit, MisfitKind, SaveError, Snapshot};
use crate::engine::{Changes, Work};
use crate::record::Input;
use crate::store::Store;
use crate::stored::budget::Budget;
use crate::{Rules, Seed, TickRate, World, WorldError, limits};

/// Why a world could not [go on under other rules](World::reload). Nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReloadError {
    /// The rules have another tick rate than the running world.
    #[error("a running world cannot change its tick rate, here from {} to {}", from.get(), to.get())]
    #[non_exhaustive]
    TickRate {
        /// The world's.
        from: TickRate,
        /// That of the new rules.
        to: TickRate,
    },
    /// Under the new rules, the actors would have more than [`limits::VALUES`] between them.
    #[error(
        "under these rules the actors would pass the limit of {} values",
        limits::VALUES
    )]
    TooManyValues,
    /// The world is a client's, whose rules change when its server's do.
    #[error("only the server can reload the rules")]
    NotAuthority,
    /// The world has come to a state that a save could not hold either.
    #[error("the world cannot be carried over: {0}")]
    Malformed(&'static str),
}

impl ReloadError {
    /// A reload is checked as the loading of a save is, but no file or budget is in play.
    fn of(error: SaveError) -> Self {
        match error {
            SaveError::World(WorldError::Limit(_)) => Self::TooManyValues,
            SaveError::Damaged(why) => Self::Malformed(why),
            SaveError::Io { .. }
            | SaveError::WrongKind { .. }
            | SaveError::Version { .. }
            | SaveError::TooLarge { .. }
            | SaveError::World(_) => Self::Malformed("its state does not fit the rules"),
        }
    }
}

impl World {
    /// Goes on under other rules. Actors keep their ids and, by name, their state; changed
    /// formulas take effect at once, with the events and reactions that follow from that.
    ///
    /// Ids of attributes, effects and so on, and the specs that hold them, belong to the old
    /// rules: look them up again. Drain the events first, for the same reason.
    ///
    /// # Errors
    /// If the rules have another tick rate or too many values for this many actors, or the world
    /// is a client's. Nothing has changed then.
    pub fn reload(&mut self, rules: Rules) -> Result<Vec<Misfit>, ReloadError> {
        let (snapshot, mut changes) = self.translated_for(&rules)?;
        self.note(|| Input::reload(&rules));
        let blank = Store::new(&rules, Seed(0));
        let old = std::mem::replace(&mut self.store, blank);
        match &mut changes {
            None => self.store.events = old.events,
            Some(changes) if !old.events.waiting().is_empty() => {
                let (count, outcome) =
                    (old.events.waiting().len(), "undrained events were dropped");
                changes
                    .misfits
                    .add(None, MisfitKind::Events, &count.to_string(), outcome);
            }
            Some(_) => {}
        }
        self.store.actors.track_changes_of(old.actors);
        self.store.report = old.report;
        self.store.space = old.space;
        self.store.space_holds_positions = old.space_holds_positions;
        self.store.tape = old.tape;
        self.rules = rules;
        self.work = Work::default();
        Ok(self.install(snapshot, changes))
    }

    /// What a reload would drop because these rules no longer have it. Nothing changes.
    ///
    /// It leaves out what shows only once formulas run, such as the stacks above a lower limit.
    ///
    /// # Errors
    /// As [`World::reload`].
    pub fn misfits_under(&self, rules: &Rules) -> Result<Vec<Misfit>, ReloadError> {
        let (_, changes) = self.translated_for(rules)?;
        Ok(changes.map_or_else(Vec::new, |it| it.misfits.into_list()))
    }

    fn translated_for(&self, rules: &Rules) -> Result<(Snapshot, Option<Changes>), ReloadError> {
        self.check()
            .authority()
            .or(Err(ReloadError::NotAuthority))?;
        let (from, to) = (self.rules.tick_rate(), rules.tick_rate());
        if from != to {
            return Err(ReloadError::TickRate { from, to });
        }
        let mut snapshot = Snapshot::of(self);
        let changes = snapshot.translate(rules, Budget::unlimited());
        Ok((snapshot, changes.map_err(ReloadError::of)?))
    }
}
