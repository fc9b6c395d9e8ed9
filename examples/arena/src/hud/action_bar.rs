//! The player's health, mana and cast, and the abilities with their cooldowns.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_spellwire::prelude::*;

use super::icons::Icons;
use super::{Gauge, Reads, bar, column, cover, label, panel, row};
use crate::controls::{self, SLOTS};
use crate::palette;

const SHADE: Color = Color::srgba(0.0, 0.0, 0.0, 0.88);

/// Each holds the index of its slot.
#[derive(Component)]
struct Frame(usize);

#[derive(Component)]
struct Sweep(usize);

#[derive(Component)]
struct Count(usize);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, build)
        .add_systems(Update, (light_frames, sweep, count));
}

fn build(icons: Res<Icons>, mut commands: Commands) {
    let own = |reads, size, color| bar(Gauge { of: None, reads }, size, color);
    let pool = Vec2::new(250.0, 24.0);
    let slots = Vec::from_iter((0..SLOTS.len()).map(|index| slot(index, &icons)));
    let slots = (row(8.0), Children::spawn(SpawnIter(slots.into_iter())));
    commands.spawn((
        Node {
            justify_content: JustifyContent::End,
            row_gap: px(8),
            bottom: px(6),
            ..cover()
        },
        children![
            own(
                Reads::Cast,
                Vec2::new(250.0, 17.0),
                palette::FIRE.darker(0.2)
            ),
            (
                row(24.0),
                children![
                    own(Reads::Health, pool, palette::HEALTH.darker(0.08)),
                    slots,
                    own(Reads::Mana, pool, palette::MANA)
                ],
            ),
        ],
    ));
}

fn slot(index: usize, icons: &Icons) -> impl Bundle + use<> {
    let face = Node {
        width: px(58),
        height: px(58),
        justify_content: JustifyContent::Center,
        ..row(0.0)
    };
    let shade = Node {
        border_radius: BorderRadius::all(px(7)),
        ..cover()
    };
    let corner = Node {
        position_type: PositionType::Absolute,
        right: px(3),
        bottom: px(0),
        ..default()
    };
    let face = (
        Frame(index),
        panel(face, palette::EDGE),
        children![
            icons.of(SLOTS[index].ability, 40.0),
            (Sweep(index), shade, BackgroundGradient::default()),
            (Count(index), corner, label("", 14.0, palette::TEXT)),
        ],
    );
    (
        column(3.0),
        children![face, label(SLOTS[index].label, 12.0, palette::FAINT)],
    )
}

fn light_frames(
    mut frames: Query<(&Frame, &mut BorderColor)>,
    own: Single<Entity, With<LocalActor>>,
    spellwire: Res<Spellwire>,
) {
    for (&Frame(index), mut border) in &mut frames {
        let slot = &SLOTS[index];
        let is_ready = controls::is_ready(&spellwire, *own, slot);
        let color = if is_ready {
            palette::of_magic(slot.ability)
        } else {
            palette::EDGE
        };
        border.set_if_neq(BorderColor::all(color));
    }
}

fn sweep(
    mut sweeps: Query<(&Sweep, &mut BackgroundGradient)>,
    own: Single<Entity, With<LocalActor>>,
    spellwire: Res<Spellwire>,
) {
    for (&Sweep(index), mut gradient) in &mut sweeps {
        let cooldown = spellwire.cooldown(*own, SLOTS[index].ability);
        let running = cooldown.filter(|it| it.charges < it.max_charges);
        let shades = running.map(|cooldown| {
            let left = cooldown.recharge.seconds() / cooldown.duration.seconds().max(f64::EPSILON);
            let hand = TAU * (1.0 - left as f32);
            let lit = palette::EDGE.with_alpha(0.3);
            let stops = [(lit, 0.0), (lit, hand), (SHADE, hand), (SHADE, TAU)];
            let stops = stops.map(|(color, angle)| AngularColorStop::new(color, angle));
            ConicGradient::new(UiPosition::CENTER, stops.to_vec()).into()
        });
        gradient.set_if_neq(BackgroundGradient(Vec::from_iter(shades)));
    }
}

/// The seconds to wait, or else the charges in hand.
fn count(
    mut counts: Query<(&Count, &mut Text)>,
    own: Single<Entity, With<LocalActor>>,
    spellwire: Res<Spellwire>,
) {
    for (&Count(index), mut text) in &mut counts {
        text.set_if_neq(Text(match spellwire.cooldown(*own, SLOTS[index].ability) {
            Some(it) if it.remaining.seconds() > 0.5 => {
                format!("{}s", it.remaining.seconds().ceil())
            }
            Some(it) if it.max_charges > 1 => format!("x{}", it.charges),
            _ => String::new(),
        }));
    }
}
