//! The plate over each fighter: its cast or its name, and its health.

use bevy::prelude::*;
use bevy_spellwire::prelude::*;

use super::{Lens, RADIUS};
use crate::game::{self, Fighter, HEROES};
use crate::hud::{self, Gauge, Reads, label};
use crate::palette;

const SIZE: Vec2 = Vec2::new(180.0, 40.0);

#[derive(Component)]
struct Plate(Entity);

#[derive(Component)]
struct Caption(Entity);

pub fn plugin(app: &mut App) {
    app.add_observer(hang)
        .add_systems(Update, (follow, caption));
}

fn hang(new: On<Add, Fighter>, fighters: Query<&Fighter>, mut commands: Commands) {
    let is_hero = fighters
        .get(new.entity)
        .is_ok_and(|it| it.class.team() == HEROES);
    let health = if is_hero {
        palette::HEALTH
    } else {
        palette::HOSTILE
    };
    let gauge = |reads| Gauge {
        of: Some(new.entity),
        reads,
    };
    commands.spawn((
        Plate(new.entity),
        Node {
            position_type: PositionType::Absolute,
            width: px(SIZE.x),
            height: px(SIZE.y),
            justify_content: JustifyContent::End,
            ..hud::column(2.0)
        },
        GlobalZIndex(-2),
        children![
            (Caption(new.entity), label("", 12.0, palette::FAINT)),
            hud::bar(gauge(Reads::Cast), Vec2::new(58.0, 4.0), palette::GOLD),
            hud::bar(gauge(Reads::Health), Vec2::new(58.0, 6.0), health),
        ],
    ));
}

fn follow(
    mut plates: Query<(Entity, &Plate, &mut Node, &mut Visibility)>,
    fighters: Query<(&Transform, &Tags)>,
    lens: Lens,
    mut commands: Commands,
) {
    for (entity, &Plate(of), mut node, mut visibility) in &mut plates {
        let Ok((place, tags)) = fighters.get(of) else {
            commands.entity(entity).despawn();
            continue;
        };
        lens.pin(
            &mut node,
            SIZE,
            place.translation.xy() + Vec2::Y * (RADIUS + 0.7),
        );
        visibility.set_if_neq(hud::shown(game::is_alive(tags)));
    }
}

fn caption(
    mut captions: Query<(&Caption, &mut Text, &mut TextColor)>,
    fighters: Query<(&Fighter, Has<LocalActor>)>,
    spellwire: Res<Spellwire>,
) {
    for (&Caption(of), mut text, mut color) in &mut captions {
        let (words, tint) = match (fighters.get(of), spellwire.cast_bar(of)) {
            (Ok((_, true)), _) => ("You".into(), palette::TEXT),
            (_, Some(cast)) => (cast.text, palette::GOLD),
            (Ok((fighter, _)), None) => (fighter.to_string(), palette::FAINT),
            (Err(_), None) => continue,
        };
        text.set_if_neq(Text(words));
        color.set_if_neq(TextColor(tint));
    }
}
