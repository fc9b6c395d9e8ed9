//! The effects on the player, each with its stacks and the seconds that it has left.

use bevy::prelude::*;
use bevy_spellwire::prelude::*;

use super::icons::Icons;
use super::{column, label, panel, row};
use crate::palette;

/// Holds what it shows: names, stacks and whole seconds.
#[derive(Component, Default, PartialEq)]
struct Tray(Vec<(String, u32, u64)>);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, build).add_systems(Update, update);
}

fn build(mut commands: Commands) {
    let node = Node {
        position_type: PositionType::Absolute,
        left: px(48),
        top: px(8),
        ..row(10.0)
    };
    commands.spawn((Tray::default(), node));
}

fn update(
    tray: Single<(Entity, &mut Tray)>,
    own: Query<Entity, With<LocalActor>>,
    (spellwire, icons): (Res<Spellwire>, Res<Icons>),
    mut commands: Commands,
) {
    let (entity, mut tray) = tray.into_inner();
    let effects = own.iter().flat_map(|own| spellwire.effects(own));
    let timed =
        effects.filter_map(|it| Some((it.name.to_owned(), it.stacks, it.remaining?.as_secs() + 1)));
    if !tray.set_if_neq(Tray(timed.collect())) {
        return;
    }
    commands.entity(entity).despawn_children();
    for (name, stacks, seconds) in &tray.0 {
        let face = Node {
            padding: UiRect::all(px(5)),
            ..row(2.0)
        };
        let stacks = if *stacks > 1 {
            format!("x{stacks}")
        } else {
            String::new()
        };
        let face = (
            panel(face, palette::of_magic(name)),
            children![icons.of(name, 24.0), label(stacks, 15.0, palette::TEXT)],
        );
        let caption = label(format!("{name} {seconds}s"), 11.0, palette::FAINT);
        commands
            .entity(entity)
            .with_child((column(2.0), children![face, caption]));
    }
}
