//! Bars that keep themselves up to date.

use bevy::prelude::*;
use bevy_spellwire::prelude::*;

use super::{cover, label, shown};
use crate::palette;

/// What a bar shows, and of whom.
#[derive(Component, Clone)]
pub enum Gauge {
    /// An attribute, against its upper bound.
    Pool(Entity, String),
    Cast(Entity),
}

impl Gauge {
    /// How full it is, and its words. A cast bar has neither between casts.
    fn read(&self, actors: &Query<&Attributes>, spellwire: &Spellwire) -> Option<(f32, String)> {
        match self {
            Self::Pool(actor, name) => {
                let attributes = actors.get(*actor).ok()?;
                let value = attributes.get(name)?;
                let limit = attributes
                    .get(&format!("Max{name}"))
                    .or_else(|| bound(spellwire, *actor, name))?;
                Some((
                    (value / limit.max(1.0)) as f32,
                    format!("{name} {value:.0} / {limit:.0}"),
                ))
            }
            Self::Cast(actor) => spellwire.cast_bar(*actor).map(|it| (it.progress, it.text)),
        }
    }
}

/// An attribute's `max`, which a client knows of its own actor only.
fn bound(spellwire: &Spellwire, actor: Entity, attribute: &str) -> Option<f64> {
    let world = spellwire.world()?;
    let attribute = world.rules().attribute(attribute).ok()?;
    world.explain(spellwire.actor(actor)?, attribute).ok()?.max
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, fill);
}

/// A bar's first child is its filling. If it is tall enough, the second holds its words.
pub fn bar(gauge: Gauge, size: Vec2, color: Color) -> impl Bundle {
    let border_radius = BorderRadius::all(px(size.y / 4.0));
    let filling = (
        Node {
            height: percent(100),
            border_radius,
            ..default()
        },
        BackgroundColor(color),
    );
    let words = (size.y > 14.0).then(|| (cover(), children![label("", 12.0, palette::TEXT)]));
    (
        gauge,
        Visibility::Hidden,
        Node {
            width: px(size.x),
            height: px(size.y),
            border_radius,
            ..default()
        },
        BackgroundColor(palette::EDGE.mix(&palette::NIGHT, 0.55)),
        Children::spawn((Spawn(filling), SpawnIter(words.into_iter()))),
    )
}

fn fill(
    mut gauges: Query<(Entity, &Gauge, &mut Visibility)>,
    (family, mut nodes, mut texts): (Query<&Children>, Query<&mut Node>, Query<&mut Text>),
    actors: Query<&Attributes>,
    spellwire: Res<Spellwire>,
) {
    for (entity, gauge, mut visibility) in &mut gauges {
        let reading = gauge.read(&actors, &spellwire);
        visibility.set_if_neq(shown(reading.is_some()));
        let Some((share, words)) = reading else {
            continue;
        };
        let mut parts = family.iter_descendants(entity);
        if let Some(filling) = parts.next().and_then(|part| nodes.get_mut(part).ok()) {
            filling
                .map_unchanged(|node| &mut node.width)
                .set_if_neq(percent(100.0 * share));
        }
        if let Some(mut text) = parts.last().and_then(|part| texts.get_mut(part).ok()) {
            text.set_if_neq(Text(words));
        }
    }
}
