//! The interface around the arena, and the pieces that it is made of.

mod action_bar;
mod buffs;
mod icons;
mod inspector;
mod link;
mod round;
mod screens;

use bevy::prelude::*;
use bevy_spellwire::prelude::*;

use crate::palette;

pub fn plugin(app: &mut App) {
    app.init_resource::<icons::Icons>()
        .add_plugins((
            action_bar::plugin,
            buffs::plugin,
            inspector::plugin,
            link::plugin,
            screens::plugin,
        ))
        .add_systems(Update, fill_gauges);
}

pub fn label<T: Into<String>>(text: T, size: f32, color: Color) -> (Text, TextFont, TextColor) {
    (
        Text::new(text),
        TextFont::from_font_size(size),
        TextColor(color),
    )
}

pub fn shown(is_shown: bool) -> Visibility {
    if is_shown {
        Visibility::Inherited
    } else {
        Visibility::Hidden
    }
}

pub fn column(gap: f32) -> Node {
    Node {
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        row_gap: px(gap),
        ..default()
    }
}

fn row(gap: f32) -> Node {
    Node {
        align_items: AlignItems::Center,
        column_gap: px(gap),
        ..default()
    }
}

/// Covers its parent, and centres its children.
fn cover() -> Node {
    Node {
        position_type: PositionType::Absolute,
        width: percent(100),
        height: percent(100),
        justify_content: JustifyContent::Center,
        ..column(0.0)
    }
}

fn panel(node: Node, edge: Color) -> impl Bundle {
    let node = Node {
        border: UiRect::all(px(1.5)),
        border_radius: BorderRadius::all(px(8)),
        ..node
    };
    (
        node,
        BackgroundColor(palette::PANEL),
        BorderColor::all(edge),
    )
}

/// What a bar shows, and of whom: without an entity, of the player.
#[derive(Component, Clone, Copy)]
pub struct Gauge {
    pub of: Option<Entity>,
    pub reads: Reads,
}

#[derive(Clone, Copy)]
pub enum Reads {
    Health,
    Mana,
    Cast,
}

impl Gauge {
    /// How full it is, and its words. A cast bar has neither between casts.
    fn read(
        self,
        own: Option<Entity>,
        actors: &Query<&Attributes>,
        spellwire: &Spellwire,
    ) -> Option<(f32, String)> {
        let entity = self.of.or(own)?;
        let pool = |name, limit| {
            let attributes = actors.get(entity).ok()?;
            let value = attributes.get(name)?;
            let limit = attributes.get(limit)?;
            Some((
                (value / limit.max(1.0)) as f32,
                format!("{name} {value:.0} / {limit:.0}"),
            ))
        };
        match self.reads {
            Reads::Health => pool("Health", "MaxHealth"),
            Reads::Mana => pool("Mana", "MaxMana"),
            Reads::Cast => spellwire
                .cast_bar(entity)
                .map(|cast| (cast.progress, cast.text)),
        }
    }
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
    let words = (size.y > 14.0).then(|| (cover(), children![label("", 13.0, palette::TEXT)]));
    (
        gauge,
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

fn fill_gauges(
    mut gauges: Query<(Entity, &Gauge, &mut Visibility)>,
    (family, mut nodes, mut texts): (Query<&Children>, Query<&mut Node>, Query<&mut Text>),
    own: Query<Entity, With<LocalActor>>,
    actors: Query<&Attributes>,
    spellwire: Res<Spellwire>,
) {
    for (entity, gauge, mut visibility) in &mut gauges {
        let reading = gauge.read(own.single().ok(), &actors, &spellwire);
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
