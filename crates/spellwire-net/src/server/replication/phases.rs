//! What every client is told of the match: its phase, when that ends, and its tasks.

use spellwire::{Event, EventKind, Time, World};
use spellwire_wire::{Archive, Wire, WireError};

use super::frame::{Pieces, Rank};
use crate::limits::MAX_TASKS_SHOWN;
use crate::protocol::codec::{self, Dense};
use crate::protocol::timeline::Timeline;
use crate::protocol::{self, Beat, RecordKind, TaskInfo, Welcome};

#[derive(Debug, Default)]
pub(in crate::server) struct PhaseReplicator {
    phase_ends: Option<Time>,
    tasks: Vec<TaskInfo>,
    /// The phases that were entered since the last send.
    phases: Pieces<Rank>,
    /// The records of what else changed.
    news: Vec<u8>,
    /// The records that say it all. Empty until a client needs them.
    welcome: Vec<u8>,
}

impl PhaseReplicator {
    pub fn publish(&mut self, world: &World, events: &[(Beat, Event)]) -> Result<(), WireError> {
        let (rules, news) = (world.rules(), &mut self.news);
        news.clear();
        self.welcome.clear();
        self.phases.clear();
        for (position, (_, event)) in events.iter().enumerate() {
            if let EventKind::Phase { mut phase } = event.kind {
                let bytes = &mut self.phases.bytes;
                protocol::write(bytes, RecordKind::Phase, |w| {
                    codec::id(w, rules, &mut phase)
                })?;
                self.phases.label(Rank::Event(position));
                self.phase_ends = None;
            }
        }
        if std::mem::replace(&mut self.phase_ends, world.phase_ends()) != self.phase_ends {
            write_phase_ends(news, self.phase_ends)?;
        }

        let tasks = world.tasks().iter().take(MAX_TASKS_SHOWN);
        let old = std::mem::replace(&mut self.tasks, tasks.map(TaskInfo::of).collect());
        for task in old.iter().filter(|task| !self.tasks.contains(task)) {
            protocol::write(news, RecordKind::TaskRemoved, |w| {
                w.varint(&mut task.id().0)
            })?;
        }
        for task in self.tasks.iter_mut().filter(|task| !old.contains(task)) {
            protocol::write(news, RecordKind::TaskAdded, |w| task.wire(w, rules))?;
        }
        Ok(())
    }

    pub fn phases(&self) -> &Pieces<Rank> {
        &self.phases
    }

    pub fn news(&self) -> &[u8] {
        &self.news
    }

    pub fn welcome(
        &mut self,
        world: &World,
        timeline: Timeline,
        beat: Beat,
    ) -> Result<&[u8], WireError> {
        let (bytes, rules) = (&mut self.welcome, world.rules());
        if bytes.is_empty() {
            let mut welcome = Welcome {
                beat,
                origin: timeline.origin,
                phase: world.phase().position(),
            };
            protocol::write(bytes, RecordKind::Welcome, |writer| welcome.wire(writer))?;
            if self.phase_ends.is_some() {
                write_phase_ends(bytes, self.phase_ends)?;
            }
            for task in &mut self.tasks {
                protocol::write(bytes, RecordKind::TaskAdded, |w| task.wire(w, rules))?;
            }
        }
        Ok(bytes)
    }
}

fn write_phase_ends(records: &mut Vec<u8>, ends: Option<Time>) -> Result<(), WireError> {
    protocol::write(records, RecordKind::PhaseEnds, |writer| {
        writer.option(&mut ends.map(Time::micros), Archive::varint)
    })
}
