//! The events of the latest step, kept so that the game can ask about them while it acts on them.

use spellwire::{ActorId, Event, StepEvents, World};
use spellwire_net::{ClientEvent, ServerEvent};

use crate::*;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Entry<'a> {
    World(&'a Event),
    Connection(&'a Notice),
}

/// An entry that a server or a client has handed over.
#[derive(Debug)]
pub(crate) enum Kept {
    World(Event),
    Connection(Box<Notice>),
}

impl Kept {
    fn entry(&self) -> Entry<'_> {
        match self {
            Self::World(event) => Entry::World(event),
            Self::Connection(notice) => Entry::Connection(notice),
        }
    }
}

/// An event of a server's or a client's own.
#[derive(Debug, Default)]
pub(crate) struct Notice {
    pub kind: SwEventType,
    pub reason: SwReason,
    pub actor: Option<ActorId>,
    pub connection: u64,
    pub player: u64,
    /// A message, or the words of a reason.
    pub bytes: Vec<u8>,
}

impl Notice {
    fn new(kind: SwEventType) -> Self {
        Self {
            kind,
            ..Self::default()
        }
    }

    fn about(self, actor: Option<ActorId>) -> Self {
        Self { actor, ..self }
    }

    fn with_bytes(self, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            bytes: bytes.into(),
            ..self
        }
    }

    pub fn ending(kind: SwEventType, reason: SwReason, words: String) -> Self {
        Self {
            reason,
            ..Self::new(kind)
        }
        .with_bytes(words)
    }
}

impl From<Notice> for Kept {
    fn from(notice: Notice) -> Self {
        Self::Connection(Box::new(notice))
    }
}

impl From<ClientEvent> for Kept {
    fn from(event: ClientEvent) -> Self {
        use SwEventType as Type;
        Self::from(match event {
            ClientEvent::World(event) => return Self::World(event),
            ClientEvent::Connected => Notice::new(Type::Connected),
            ClientEvent::Assigned(actor) => Notice::new(Type::Assigned).about(actor),
            ClientEvent::ActorEntered(actor) => Notice::new(Type::ActorEntered).about(Some(actor)),
            ClientEvent::ActorLeft(actor) => Notice::new(Type::ActorLeft).about(Some(actor)),
            ClientEvent::Message(bytes) => Notice::new(Type::Message).with_bytes(bytes),
            ClientEvent::RulesReloaded => Notice::new(Type::RulesReloaded),
            ClientEvent::Disconnected(why) => {
                Notice::ending(Type::Disconnected, (&why).into(), why.to_string())
            }
            _ => Notice::new(Type::Other),
        })
    }
}

impl From<ServerEvent> for Kept {
    fn from(event: ServerEvent) -> Self {
        use SwEventType as Type;
        let (client, player, notice) = match event {
            ServerEvent::Joined {
                client,
                player,
                actor,
                ..
            } => (client, player.0, Notice::new(Type::Joined).about(actor)),
            ServerEvent::Loaded { client, player, .. } => {
                (client, player.0, Notice::new(Type::Loaded))
            }
            ServerEvent::Message {
                client,
                player,
                bytes,
                ..
            } => (
                client,
                player.0,
                Notice::new(Type::Message).with_bytes(bytes),
            ),
            ServerEvent::Left {
                client,
                player,
                reason,
                ..
            } => (
                client,
                player.0,
                Notice::ending(Type::Left, (&reason).into(), reason.to_string()),
            ),
            ServerEvent::Closed { client, .. } => (client, 0, Notice::new(Type::Closed)),
            _ => return Notice::new(Type::Other).into(),
        };
        Notice {
            connection: client.get(),
            player,
            ..notice
        }
        .into()
    }
}

#[derive(Debug)]
pub(crate) struct Batch {
    /// Those of a server or a client.
    pub entries: Vec<Kept>,
    /// Those of a world that is alone.
    stepped: StepEvents,
    /// The serial number of the first entry. They count on from step to step.
    first: u64,
    ids: Ids,
    /// After a client's reload: how many entries came before it, and their ids.
    earlier: Option<(usize, Ids)>,
}

impl Batch {
    pub fn new(ids: &Ids) -> Self {
        Self {
            entries: Vec::new(),
            stepped: StepEvents::default(),
            first: 1,
            ids: ids.clone(),
            earlier: None,
        }
    }

    /// Empties it for a step whose events begin under the rules that the last ones ended under.
    pub fn clear(&mut self) {
        self.first += self.entries.len() as u64;
        self.entries.clear();
        self.earlier = None;
    }

    /// Empties it for a step under these rules.
    pub fn begin(&mut self, ids: &Ids) {
        self.clear();
        self.ids = ids.clone();
    }

    /// Steps a world that is alone, and takes its events.
    pub fn step(&mut self, world: &mut World, ids: &Ids) {
        self.begin(ids);
        self.first += self.stepped.as_slice().len() as u64;
        world.step_into(&mut self.stepped);
    }

    /// The entries from here on belong to other rules.
    pub fn switch_to(&mut self, ids: &Ids) {
        let old = std::mem::replace(&mut self.ids, ids.clone());
        self.earlier.get_or_insert((self.entries.len(), old));
    }

    #[inline]
    fn ids_at(&self, position: usize) -> &Ids {
        match &self.earlier {
            Some((count, ids)) if position < *count => ids,
            _ => &self.ids,
        }
    }

    pub fn get(&self, serial: u64) -> Fallible<(Entry<'_>, &Ids)> {
        let position = usize::try_from(serial.wrapping_sub(self.first)).unwrap_or(usize::MAX);
        let stepped = self.stepped.as_slice().get(position).map(Entry::World);
        match stepped.or(self.entries.get(position).map(Kept::entry)) {
            Some(entry) => Ok((entry, self.ids_at(position))),
            None => Err(SwStatus::Gone.because(format_args!(
                "event {serial} is not one of the latest step's"
            ))),
        }
    }

    pub unsafe fn flatten_into(&self, out: *mut SwBuffer) -> Fallible {
        if self.entries.is_empty() {
            let events = self.stepped.as_slice().iter().zip(self.first..);
            let flatten = |(event, serial)| SwEvent::new(Entry::World(event), serial, &self.ids);
            return fill(out, events.map(flatten));
        }
        let flatten = |(at, it): (usize, &Kept)| {
            SwEvent::new(it.entry(), self.first + at as u64, self.ids_at(at))
        };
        fill(out, self.entries.iter().enumerate().map(flatten))
    }
}
