//! Who a bot is, whose side it is on, and where it stands.

use std::collections::{BTreeSet, HashMap};
use std::f64::consts::TAU;

use spellwire::{ActorSpec, ArchetypeId, Rules, Team, Up, Vec3};
use spellwire_net::{Group, PlayerId, Server};

const GROUP_SIZE: u32 = 50;

/// Each group stands in a ring this wide, which is within any range.
const RING_METRES: f64 = 0.9;
/// Where actors walk, the teams start in two lines, this far apart and this long.
const FIELD_METRES: f64 = 12.0;

/// Groups stand in a grid, far enough apart that no area reaches another.
const GRID_METRES: f64 = 1000.0;
const GRID_COLUMNS: u32 = 16;

/// A place in the match. It travels as the game state of its actor, so that
/// clients can work out the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Seat(pub u32);

impl Seat {
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        Some(Self(u32::from_le_bytes(bytes.try_into().ok()?)))
    }

    pub fn group(self) -> Group {
        Group(self.0 / GROUP_SIZE)
    }

    pub fn team(self) -> Team {
        Team(if self.0.is_multiple_of(2) { 1 } else { 2 })
    }

    /// Where its actor starts.
    pub fn position(self, rules: &Rules) -> Vec3 {
        let (Group(group), place) = (self.group(), self.0 % GROUP_SIZE);
        let (x, y) = if rules.has_movement() {
            // Steps of the golden ratio fill a line evenly, however few have come.
            let along = (0.5 + f64::from(place / 2) * std::f64::consts::GOLDEN_RATIO).fract();
            let side = f64::from(place % 2);
            ((side - 0.5) * FIELD_METRES, (along - 0.5) * FIELD_METRES)
        } else {
            let angle = TAU * f64::from(place) / f64::from(GROUP_SIZE);
            (
                angle.cos() * RING_METRES / 2.0,
                angle.sin() * RING_METRES / 2.0,
            )
        };
        let x = x + f64::from(group % GRID_COLUMNS) * GRID_METRES;
        let y = y + f64::from(group / GRID_COLUMNS) * GRID_METRES;
        match rules.up() {
            Up::Y => Vec3::new(x, 0.0, y),
            Up::Z => Vec3::new(x, y, 0.0),
        }
    }

    pub fn spec(self, rules: &Rules) -> ActorSpec {
        let spec = self
            .archetype(rules)
            .map_or_else(ActorSpec::new, Into::into);
        spec.with_player(true)
            .with_team(self.team())
            .with_position(self.position(rules))
    }

    /// Seats take, in turn, the archetypes that have a priority list, or failing those any.
    pub fn archetype(self, rules: &Rules) -> Option<ArchetypeId> {
        let mut playable: Vec<_> = rules
            .all()
            .filter(|&a| !rules.priority(a).is_empty())
            .collect();
        if playable.is_empty() {
            playable.extend(rules.all::<ArchetypeId>());
        }
        Some(playable[(self.0 as usize).checked_rem(playable.len())?])
    }
}

/// The server's record of who sits where.
#[derive(Default)]
pub struct Seats {
    taken: HashMap<PlayerId, Seat>,
    vacated: BTreeSet<Seat>,
}

impl Seats {
    /// Spawns an actor for a new player, in the lowest free seat.
    pub fn seat(&mut self, server: &mut Server, player: PlayerId) -> anyhow::Result<()> {
        let seat = self
            .vacated
            .pop_first()
            .unwrap_or(Seat(self.taken.len() as u32));
        self.taken.insert(player, seat);
        let spec = seat.spec(server.world().rules());
        let actor = server.world_mut().spawn(spec)?;
        server.set_group(actor, seat.group())?;
        server.set_game_state(actor, &seat.0.to_le_bytes())?;
        server.assign(player, actor)?;
        Ok(())
    }

    pub fn taken(&self) -> impl Iterator<Item = (PlayerId, Seat)> {
        self.taken.iter().map(|(&player, &seat)| (player, seat))
    }

    /// Despawns a player's actor, and frees its seat.
    pub fn vacate(&mut self, server: &mut Server, player: PlayerId) {
        self.vacated.extend(self.taken.remove(&player));
        if let Some(actor) = server.actor_of(player) {
            // An actor that has already gone needs no despawning.
            let _ = server.world_mut().despawn(actor);
        }
    }
}
