//! Each actor's shape, the zones around it, and the motes of its lasting cues.

use bevy::prelude::*;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire::EffectSummary;

use super::{Brush, Depicts, Shape, heading, layer};
use crate::display::{self, Look, Part};
use crate::{game, hud, palette};

/// The part that turns with its actor, and shrinks when that dies.
#[derive(Component)]
struct Figure;

/// Holds the radius and colour of each circle that it shows.
#[derive(Component, Default, PartialEq)]
struct Zones(Vec<(f32, Color)>);

pub fn plugin(app: &mut App) {
    app.add_observer(dress)
        .add_systems(Update, (pose, show_zones, draw_motes));
}

fn dress(
    new: On<Add, Look>,
    actors: Query<(&Look, &Team, &Pose)>,
    mut brush: Brush,
    mut commands: Commands,
) {
    let Ok((look, &team, pose)) = actors.get(new.entity) else {
        return;
    };
    let place = heading(pose.position.xy(), pose.facing.xy(), 0.0);
    let parts = Children::spawn(SpawnIter(parts(look, team, &mut brush).into_iter()));
    commands.spawn((
        Figure,
        Depicts(new.entity),
        place,
        Visibility::default(),
        parts,
    ));
    commands.spawn((
        Zones::default(),
        Depicts(new.entity),
        place,
        Visibility::default(),
    ));
}

fn parts(look: &Look, team: Team, brush: &mut Brush) -> Vec<Shape> {
    let Look { color, radius, .. } = *look;
    // Small bodies go over large ones, and props under all.
    let (sides, z) = match look.part {
        Part::Prop => (6, layer::BODIES),
        Part::Boss => (8, layer::BODIES + 1.0),
        Part::Minion => (4, layer::BODIES + 2.0),
        Part::Hero => (32, layer::BODIES + 3.0),
    };
    let outline = |radius| RegularPolygon::new(radius, sides);
    let core = color.mix(
        &palette::NIGHT,
        if look.part == Part::Boss { 0.7 } else { 0.45 },
    );
    let mut parts = vec![
        brush.shape(outline(radius), color, z + 0.1),
        brush.shape(outline(radius * 0.93 - 0.07), core, z + 0.2),
    ];
    if look.part != Part::Prop {
        parts.push(brush.ring(radius + 0.2, 0.08, palette::of_team(team), z));
    }
    if look.part.is_fighter() {
        let [tip, left, right] =
            [[0.0, 0.68], [-0.36, -0.22], [0.36, -0.22]].map(|it| Vec2::from(it) * radius);
        let tint = if look.part == Part::Boss {
            color
        } else {
            palette::TEXT
        };
        parts.push(brush.shape(Triangle2d::new(tip, left, right), tint, z + 0.3));
    }
    parts
}

/// A host's app knows where hidden enemies are, and must not show them.
pub fn is_in_view(spellwire: &Spellwire, actor: Entity, team: Team) -> bool {
    team == game::HEROES || spellwire.body(actor).is_some_and(|it| !it.hidden)
}

fn pose(
    mut shown: Query<(&Depicts, &mut Transform, &mut Visibility, Has<Figure>)>,
    actors: Query<(&Pose, &Tags, &Team)>,
    (spellwire, time): (Res<Spellwire>, Res<Time>),
) {
    for (&Depicts(actor), mut transform, mut visibility, is_figure) in &mut shown {
        let Ok((pose, tags, &team)) = actors.get(actor) else {
            continue;
        };
        let goal = heading(pose.position.xy(), pose.facing.xy(), 0.0);
        transform.translation = goal.translation;
        visibility.set_if_neq(hud::shown(is_in_view(&spellwire, actor, team)));
        if is_figure {
            let size = Vec2::splat(if game::is_alive(tags) { 1.0 } else { 0.35 }).extend(1.0);
            transform
                .rotation
                .smooth_nudge(&goal.rotation, 20.0, time.delta_secs());
            transform.scale.smooth_nudge(&size, 9.0, time.delta_secs());
        }
    }
}

/// The colour of whoever is behind an effect.
fn tint(effect: &EffectSummary, looks: &Query<&Look>, spellwire: &Spellwire) -> Color {
    let source = effect
        .source
        .and_then(|it| looks.get(spellwire.entity(it)?).ok());
    source.map_or(palette::TEXT, |it| it.color)
}

fn show_zones(
    mut zones: Query<(Entity, &Depicts, &mut Zones)>,
    looks: Query<&Look>,
    spellwire: Res<Spellwire>,
    mut brush: Brush,
    mut commands: Commands,
) {
    for (entity, &Depicts(actor), mut zones) in &mut zones {
        let (Ok(look), Some(rules)) = (looks.get(actor), spellwire.rules()) else {
            continue;
        };
        let of_effects = spellwire.effect_summaries(actor).filter_map(|it| {
            Some((
                display::zone(rules, it.effect)?,
                tint(&it, &looks, &spellwire),
            ))
        });
        let own = look.zone.map(|radius| (radius, look.color));
        if zones.set_if_neq(Zones(own.into_iter().chain(of_effects).collect())) {
            let mut holder = commands.entity(entity);
            holder.despawn_children();
            for &(radius, color) in &zones.0 {
                holder.with_child(brush.disc(radius, color.with_alpha(0.05), layer::ZONES));
                holder.with_child(brush.ring(radius, 0.07, color.with_alpha(0.5), layer::ZONES));
            }
        }
    }
}

fn draw_motes(
    actors: Query<(Entity, &Pose, &Look, &Team)>,
    looks: Query<&Look>,
    (spellwire, time): (Res<Spellwire>, Res<Time>),
    mut gizmos: Gizmos,
) {
    let Some(rules) = spellwire.rules() else {
        return;
    };
    for (actor, pose, look, _) in actors
        .iter()
        .filter(|it| is_in_view(&spellwire, it.0, *it.3))
    {
        let cued = spellwire
            .effect_summaries(actor)
            .filter(|it| rules.effect_cue(it.effect).is_some());
        for (index, effect) in cued.enumerate() {
            for mote in 0..3 {
                let angle = 4.0 * time.elapsed_secs() + 2.1 * mote as f32 + 0.6 * index as f32;
                let at = pose.position.xy() + Vec2::from_angle(angle) * (look.radius + 0.42);
                gizmos
                    .circle_2d(at, 0.06, tint(&effect, &looks, &spellwire))
                    .resolution(8);
            }
        }
    }
}
