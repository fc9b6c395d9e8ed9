//! A frame for each other fighter, with its health and its effects: enemies, and then allies.

use bevy::prelude::*;
use bevy_spellwire::prelude::*;

use super::buffs::Tray;
use super::{Gauge, Stage, backing, bar, column, label, name_of};
use crate::display::{Look, Part};
use crate::game::{HEROES, RIVALS};
use crate::palette;
use crate::view::Depicts;

/// The column of a team's frames.
#[derive(Component)]
struct Side(Team);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, build).add_observer(add_frame);
}

fn build(stage: Res<Stage>, mut commands: Commands) {
    let stack = |gap| Node {
        align_items: AlignItems::Start,
        ..column(gap)
    };
    let corner = Node {
        position_type: PositionType::Absolute,
        left: px(8),
        top: px(8),
        ..stack(14.0)
    };
    let sides = children![(Side(RIVALS), stack(4.0)), (Side(HEROES), stack(4.0))];
    commands.spawn((corner, ChildOf(stage.0), sides));
}

fn add_frame(
    new: On<Add, Look>,
    actors: Query<(&Look, &Attributes, &Team), Without<LocalActor>>,
    sides: Query<(Entity, &Side)>,
    mut commands: Commands,
) {
    let actor = new.entity;
    if let Ok((look, attributes, &team)) = actors.get(actor)
        && let Some(pool) = look.bars.first().filter(|_| look.part.is_fighter())
        && let Some((side, _)) = sides.iter().find(|it| it.1.0 == team)
    {
        let size = if look.part == Part::Boss {
            Vec2::new(200.0, 18.0)
        } else {
            Vec2::new(150.0, 7.0)
        };
        let color = if team == HEROES {
            palette::HEALTH
        } else {
            palette::HOSTILE.darker(0.1)
        };
        let node = Node {
            flex_direction: FlexDirection::Column,
            row_gap: px(3),
            width: px(size.x + 12.0),
            padding: UiRect::axes(px(6), px(4)),
            border_radius: BorderRadius::all(px(6)),
            ..default()
        };
        commands.spawn((
            Depicts(actor),
            ChildOf(side),
            node,
            backing(),
            children![
                label(name_of(look, attributes), 12.0, look.color),
                bar(Gauge::Pool(actor, pool.clone()), size, color),
                Tray::of(actor, 20.0),
            ],
        ));
    }
}
