//! The interface around the arena, and the pieces that it is made of.

mod action_bar;
mod buffs;
mod errors;
mod frames;
mod gauge;
mod icons;
mod inspector;
mod link;
mod log;
mod picker;
mod round;
mod screens;
mod tooltip;

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_spellwire::prelude::*;
pub use gauge::{Gauge, bar};

use crate::display::Look;
use crate::game::HOST_SEAT;
use crate::palette;

const DOCK_HEIGHT: f32 = 104.0;

/// The node that fills the window. It is a row: the stage over the dock, and then the inspector.
#[derive(Resource)]
struct Screen(Entity);

/// The node through which the floor is seen.
#[derive(Resource)]
pub struct Stage(pub Entity);

/// The node under the stage, which holds the action bar.
#[derive(Resource)]
struct Dock(Entity);

pub fn plugin(app: &mut App) {
    app.init_resource::<icons::Icons>()
        .add_systems(PreStartup, lay_out)
        .add_plugins((
            action_bar::plugin,
            buffs::plugin,
            errors::plugin,
            frames::plugin,
            gauge::plugin,
            inspector::plugin,
            link::plugin,
            log::plugin,
            picker::plugin,
            screens::plugin,
            tooltip::plugin,
        ));
}

fn lay_out(mut commands: Commands) {
    let growing = Node {
        flex_grow: 1.0,
        flex_direction: FlexDirection::Column,
        ..default()
    };
    let dock = Node {
        height: px(DOCK_HEIGHT),
        border: UiRect::top(px(1)),
        ..default()
    };
    let screen = commands
        .spawn(Node {
            width: percent(100),
            height: percent(100),
            ..default()
        })
        .id();
    let game = commands.spawn((growing.clone(), ChildOf(screen))).id();
    let stage = commands.spawn((growing, ChildOf(game))).id();
    let colors = (
        BackgroundColor(palette::NIGHT),
        BorderColor::all(palette::EDGE),
    );
    let dock = commands.spawn((dock, colors, ChildOf(game))).id();
    commands.insert_resource(Screen(screen));
    commands.insert_resource(Stage(stage));
    commands.insert_resource(Dock(dock));
}

/// What an actor is, and who plays it.
pub fn name_of(look: &Look, attributes: &Attributes) -> String {
    match attributes.get("Seat").unwrap_or(0.0) {
        0.0 => look.name.clone(),
        HOST_SEAT => format!("{} (host)", look.name),
        seat => format!("{} (P{seat})", look.name),
    }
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

/// Keeps text readable over walls.
fn backing() -> BackgroundColor {
    BackgroundColor(palette::NIGHT.with_alpha(0.92))
}

/// Darkens the last part of a node, as a clock's hand would sweep it.
fn sweep(share: f32) -> BackgroundGradient {
    let (hand, shade) = (TAU * (1.0 - share), Color::BLACK.with_alpha(0.85));
    let stops = [
        (Color::NONE, 0.0),
        (Color::NONE, hand),
        (shade, hand),
        (shade, TAU),
    ];
    let stops = stops.map(|(color, angle)| AngularColorStop::new(color, angle));
    let gradient =
        (share > 0.0).then(|| ConicGradient::new(UiPosition::CENTER, stops.to_vec()).into());
    BackgroundGradient(Vec::from_iter(gradient))
}
