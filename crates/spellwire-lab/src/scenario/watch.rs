//! Shows a running scenario to a tool, tick by tick.

use spellwire::{ActorId, Event, World};

/// The end of one tick of a [watched](super::Scenario::watch) scenario.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Moment<'a> {
    /// The world: with a network, the server's.
    pub world: &'a World,
    /// Its events in this tick.
    pub events: &'a [Event],
    /// The ids of the scenario's [actors](super::Scenario::actors), gone or not.
    pub actors: &'a [ActorId],
}

pub(super) struct Watcher<'a> {
    see: &'a mut dyn FnMut(Moment<'_>),
    pub events: Vec<Event>,
}

impl<'a> Watcher<'a> {
    pub fn new(see: &'a mut dyn FnMut(Moment<'_>)) -> Self {
        let events = Vec::new();
        Self { see, events }
    }

    pub fn show(&mut self, world: &World, actors: &[ActorId]) {
        (self.see)(Moment {
            world,
            events: &self.events,
            actors,
        });
        self.events.clear();
    }
}
