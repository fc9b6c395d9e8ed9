//! The player's bars and cast, and the abilities with their cooldowns.

use bevy::prelude::*;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire::Why;

use super::buffs::Tray;
use super::icons::Icons;
use super::tooltip::Tip;
use super::{Dock, Gauge, bar, column, cover, label, panel, row, sweep};
use crate::controls::{Aiming, BUTTONS, Cursor, KEYS};
use crate::display::{self, Aims, Look};
use crate::palette;
use crate::view::Depicts;

const FACE: f32 = 54.0;

/// Each holds the index of its slot.
#[derive(Component)]
struct Face(usize);

#[derive(Component)]
struct Title(usize);

#[derive(Component)]
struct Count(usize);

#[derive(Component)]
struct Bar;

type Own<'w, 's> = Single<'w, 's, (Entity, &'static Look), With<LocalActor>>;

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (
            build.run_if(not(any_with_component::<Bar>)),
            (light, name, count),
        )
            .chain(),
    );
}

fn build(own: Own, (dock, icons): (Res<Dock>, Res<Icons>), mut commands: Commands) {
    let (own, look) = *own;
    let height = if look.bars.len() > 2 { 20.0 } else { 24.0 };
    let bars = Vec::from_iter(look.bars.iter().zip(palette::BARS).map(|(name, color)| {
        bar(
            Gauge::Pool(own, name.clone()),
            Vec2::new(220.0, height),
            color.darker(0.1),
        )
    }));
    let slots = Vec::from_iter((0..look.slots.len().min(KEYS.len())).map(|it| slot(it, &icons)));
    let above = Node {
        position_type: PositionType::Absolute,
        bottom: percent(106),
        width: percent(100),
        ..column(6.0)
    };
    let cast = bar(
        Gauge::Cast(own),
        Vec2::new(250.0, 17.0),
        palette::FIRE.darker(0.2),
    );
    commands.spawn((
        Bar,
        Depicts(own),
        ChildOf(dock.0),
        Node {
            flex_direction: FlexDirection::Row,
            column_gap: px(20),
            ..cover()
        },
        children![
            (column(5.0), Children::spawn(SpawnIter(bars.into_iter()))),
            (row(4.0), Children::spawn(SpawnIter(slots.into_iter()))),
            (
                Node {
                    width: px(250),
                    ..default()
                },
                children![Tray::of(own, 32.0)]
            ),
            (above, children![cast]),
        ],
    ));
}

fn slot(index: usize, icons: &Icons) -> impl Bundle + use<> {
    let face = Node {
        width: px(FACE),
        height: px(FACE),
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
        Face(index),
        Tip::Slot(index),
        panel(face, palette::EDGE),
        children![
            icons.of(Aims::Nowhere, 36.0, palette::EDGE),
            (shade, sweep(0.0)),
            (Count(index), corner, label("", 13.0, palette::TEXT)),
        ],
    );
    let button = BUTTONS.get(index).map(|it| format!(" {}", it.1));
    let keys = format!("{}{}", index + 1, button.unwrap_or_default());
    (
        Node {
            width: px(FACE + 8.0),
            ..column(2.0)
        },
        children![
            label(keys, 11.0, palette::FAINT),
            face,
            (Title(index), label("", 11.0, palette::TEXT))
        ],
    )
}

/// A button is grey if a press would fail, and red if only its target is at fault.
fn light(
    mut faces: Query<(&Face, &Children, &mut BorderColor)>,
    (mut images, mut shades): (Query<&mut ImageNode>, Query<&mut BackgroundGradient>),
    own: Own,
    (spellwire, cursor, aiming, icons): (Res<Spellwire>, Res<Cursor>, Res<Aiming>, Res<Icons>),
) {
    let (own, look) = *own;
    for (&Face(index), parts, mut border) in &mut faces {
        let Some((rules, slot)) = spellwire.rules().zip(look.slots.get(index)) else {
            continue;
        };
        let ability = slot.current(&spellwire, own);
        let aims = Aims::of(rules, ability);
        let denial = spellwire
            .why_not(own, ability, cursor.aim(aims))
            .ok()
            .flatten();
        let color = match denial.map(|it| it.why()) {
            None | Some(Why::AlreadyActive) => look.color,
            Some(Why::OutOfRange | Why::NoTarget | Why::TargetCondition) => {
                palette::HOSTILE.darker(0.2)
            }
            Some(_) => palette::EDGE,
        };
        let is_aimed = aiming.0.as_ref().is_some_and(|it| it.0 == index);
        border.set_if_neq(BorderColor::all(if is_aimed {
            palette::TEXT
        } else {
            color
        }));
        if let Ok(mut image) = images.get_mut(parts[0]) {
            *image = icons.of(aims, 0.0, color).1;
        }
        if let Ok(mut shade) = shades.get_mut(parts[1]) {
            let share = spellwire
                .cooldown(own, ability)
                .map_or(0.0, |it| it.sweep());
            shade.set_if_neq(sweep(share as f32));
        }
    }
}

fn name(mut titles: Query<(&Title, &mut Text)>, own: Own, spellwire: Res<Spellwire>) {
    let (own, look) = *own;
    for (&Title(index), mut text) in &mut titles {
        if let Some((rules, slot)) = spellwire.rules().zip(look.slots.get(index)) {
            text.set_if_neq(Text::new(display::ability_title(
                rules,
                slot.current(&spellwire, own),
            )));
        }
    }
}

/// The seconds to wait, or else the charges in hand.
fn count(mut counts: Query<(&Count, &mut Text)>, own: Own, spellwire: Res<Spellwire>) {
    let (own, look) = *own;
    for (&Count(index), mut text) in &mut counts {
        let slot = look.slots.get(index);
        text.set_if_neq(Text(
            match slot.and_then(|it| spellwire.cooldown(own, it.current(&spellwire, own))) {
                Some(it) if it.remaining.seconds() > 1.0 => {
                    format!("{}s", it.remaining.seconds().ceil())
                }
                Some(it) if it.max_charges > 1 => format!("x{}", it.charges),
                _ => String::new(),
            },
        ));
    }
}
