//! The game's colours.

use bevy::prelude::*;
use bevy_spellwire::Team;

use crate::game::HEROES;

pub const NIGHT: Color = Color::srgb_u8(11, 13, 22);
pub const FLOOR: Color = Color::srgb_u8(23, 27, 43);
pub const TILE: Color = Color::srgb_u8(30, 35, 55);
pub const EDGE: Color = Color::srgb_u8(66, 76, 116);
pub const PANEL: Color = Color::srgb_u8(14, 16, 27);
pub const TEXT: Color = Color::srgb_u8(232, 235, 245);
pub const FAINT: Color = Color::srgb_u8(146, 155, 186);

pub const HEALTH: Color = Color::srgb_u8(62, 176, 104);
pub const HOSTILE: Color = Color::srgb_u8(235, 87, 95);
pub const MANA: Color = Color::srgb_u8(66, 124, 235);
pub const FIRE: Color = Color::srgb_u8(255, 138, 61);
pub const ARCANE: Color = Color::srgb_u8(196, 130, 255);
pub const SHIELD: Color = Color::srgb_u8(110, 231, 219);
pub const HEAL: Color = Color::srgb_u8(126, 235, 150);
pub const GOLD: Color = Color::srgb_u8(255, 211, 77);

/// The colour of a bar, by its place in an archetype's `bars`.
pub const BARS: [Color; 3] = [HEALTH, MANA, FIRE];

/// The colour of a team.
pub fn of_team(team: Team) -> Color {
    if team == HEROES { SHIELD } else { HOSTILE }
}
