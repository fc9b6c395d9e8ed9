//! The plate over each actor that has bars: its name or its cast, and its health.

use bevy::prelude::*;
use bevy_spellwire::prelude::*;

use super::camera::{Framing, Lens};
use super::{Depicts, bodies};
use crate::display::Look;
use crate::game::{self, HEROES};
use crate::hud::{self, Gauge, label};
use crate::palette;

const SIZE: Vec2 = Vec2::new(180.0, 40.0);

#[derive(Component)]
struct Plate;

#[derive(Component)]
struct Caption(Entity);

pub fn plugin(app: &mut App) {
    app.add_observer(hang)
        .add_systems(Update, (follow.after(Framing), caption));
}

fn hang(new: On<Add, Look>, actors: Query<(&Look, &Team)>, mut commands: Commands) {
    let actor = new.entity;
    let Some((look, &team)) = actors.get(actor).ok().filter(|it| !it.0.bars.is_empty()) else {
        return;
    };
    let color = if team == HEROES {
        palette::HEALTH
    } else {
        palette::HOSTILE
    };
    let width = if look.part.is_fighter() { 52.0 } else { 32.0 };
    commands.spawn((
        Plate,
        Depicts(actor),
        Node {
            position_type: PositionType::Absolute,
            left: px(-SIZE.x),
            width: px(SIZE.x),
            height: px(SIZE.y),
            justify_content: JustifyContent::End,
            ..hud::column(1.0)
        },
        GlobalZIndex(-2),
        children![
            (Caption(actor), label("", 11.0, palette::FAINT)),
            hud::bar(
                Gauge::Pool(actor, look.bars[0].clone()),
                Vec2::new(width, 6.0),
                color
            ),
            hud::bar(Gauge::Cast(actor), Vec2::new(width, 3.0), palette::GOLD),
        ],
    ));
}

fn follow(
    mut plates: Query<(&Depicts, &mut Node, &mut Visibility), With<Plate>>,
    actors: Query<(&Pose, &Look, &Tags, &Team)>,
    spellwire: Res<Spellwire>,
    lens: Lens,
) {
    for (&Depicts(actor), mut node, mut visibility) in &mut plates {
        if let Ok((pose, look, tags, &team)) = actors.get(actor) {
            lens.pin(
                &mut node,
                SIZE,
                pose.position.xy() + Vec2::Y * (look.radius + 0.3),
            );
            let is_shown = game::is_alive(tags) && bodies::is_in_view(&spellwire, actor, team);
            visibility.set_if_neq(hud::shown(is_shown));
        }
    }
}

fn caption(
    mut captions: Query<(&Caption, &mut Text, &mut TextColor)>,
    actors: Query<(&Look, &Attributes, Has<LocalActor>)>,
    spellwire: Res<Spellwire>,
) {
    for (&Caption(of), mut text, mut color) in &mut captions {
        let (words, tint) = match (actors.get(of), spellwire.cast_bar(of)) {
            (Ok((.., true)), _) => ("You".into(), palette::TEXT),
            (_, Some(cast)) => (cast.text, palette::GOLD),
            (Ok((look, attributes, _)), None) => (hud::name_of(look, attributes), palette::FAINT),
            (Err(_), None) => continue,
        };
        text.set_if_neq(Text(words));
        color.set_if_neq(TextColor(tint));
    }
}
