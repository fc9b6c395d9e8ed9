//! What the server tells clients of each fighter, beyond what the rules know.

use std::fmt;

use bevy::prelude::*;
use bevy_spellwire::prelude::*;

use super::{HEROES, MONSTERS};

/// An archetype of the ruleset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Player,
    Knight,
    Warrior,
    Ranger,
    Elementalist,
}

impl Class {
    const ALL: [Self; 5] = [
        Self::Player,
        Self::Knight,
        Self::Warrior,
        Self::Ranger,
        Self::Elementalist,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Player => "Player",
            Self::Knight => "Knight",
            Self::Warrior => "Warrior",
            Self::Ranger => "Ranger",
            Self::Elementalist => "Elementalist",
        }
    }

    pub fn team(self) -> Team {
        match self {
            Self::Player | Self::Knight => HEROES,
            _ => MONSTERS,
        }
    }
}

/// An actor's game state. On a client, it is the server's last word.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Fighter {
    pub class: Class,
    /// Tells fighters of one team apart. A player's is the `PlayerId`, and the host's 0.
    pub number: u8,
    pub position: Vec2,
}

impl Fighter {
    pub fn new(class: Class, number: u8) -> Self {
        Self {
            class,
            number,
            position: Vec2::ZERO,
        }
    }

    /// Where it starts a round, and comes back to life.
    pub fn home(&self) -> Transform {
        let side = if self.class.team() == HEROES {
            -1.0
        } else {
            1.0
        };
        let rows = [0.0, -2.5, 2.5, -5.0, 5.0];
        let depth = if matches!(self.class, Class::Knight | Class::Warrior) {
            9.0
        } else {
            13.0
        };
        Transform::from_xyz(
            side * depth,
            rows[usize::from(self.number) % rows.len()],
            0.0,
        )
    }

    fn encode(&self) -> Vec<u8> {
        let [x, y] = self.position.to_array().map(f32::to_le_bytes);
        [&[self.class as u8, self.number][..], &x, &y].concat()
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        let (&[class, number], rest) = bytes.split_first_chunk()?;
        let (&[x, y], []) = rest.as_chunks() else {
            return None;
        };
        let position = Vec2::new(f32::from_le_bytes(x), f32::from_le_bytes(y));
        Some(Self {
            class: *Class::ALL.get(usize::from(class))?,
            number,
            position: position.is_finite().then_some(position)?,
        })
    }
}

impl fmt::Display for Fighter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.class {
            Class::Player if self.number == 0 => f.write_str("Host"),
            Class::Player => write!(f, "Player {}", self.number),
            class => f.write_str(class.name()),
        }
    }
}

pub fn describe(mut fighters: Query<(&Transform, &mut Fighter, &mut GameState)>) {
    for (transform, mut fighter, mut state) in &mut fighters {
        fighter.position = transform.translation.xy();
        state.set_if_neq(GameState::new(fighter.encode()));
    }
}

pub fn recognise(states: Query<(Entity, &GameState), Changed<GameState>>, mut commands: Commands) {
    for (entity, state) in &states {
        if let Some(fighter) = Fighter::decode(state.bytes()) {
            commands.entity(entity).insert(fighter);
        }
    }
}
