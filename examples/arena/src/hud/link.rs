//! The simulated link, with the ping and the corrections that it causes.

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy_spellwire::Transport;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire_net::Conditions;

use super::{Stage, backing, label};
use crate::palette;

#[derive(Component)]
struct Readout;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, build).add_systems(
        Update,
        (cycle.run_if(input_just_pressed(KeyCode::KeyL)), report).chain(),
    );
}

fn build(stage: Res<Stage>, mut commands: Commands) {
    let node = Node {
        position_type: PositionType::Absolute,
        right: px(8),
        top: px(8),
        padding: UiRect::axes(px(6), px(4)),
        border_radius: BorderRadius::all(px(6)),
        ..default()
    };
    commands.spawn((
        Readout,
        node,
        backing(),
        ChildOf(stage.0),
        label("", 12.0, palette::FAINT),
        TextLayout::justify(Justify::Right),
    ));
}

/// The link as it is, and then ever worse ones.
fn presets() -> impl Iterator<Item = (&'static str, Conditions)> {
    std::iter::once(("direct", Conditions::PERFECT)).chain(Conditions::PRESETS.iter().copied())
}

fn cycle(mut transport: ResMut<Transport>) {
    let mut from_current = presets().skip_while(|&(_, it)| it != transport.conditions());
    let next = from_current
        .nth(1)
        .map_or(Conditions::PERFECT, |(_, it)| it);
    transport.simulate(next);
}

fn report(
    mut text: Single<&mut Text, With<Readout>>,
    spellwire: Res<Spellwire>,
    transport: Res<Transport>,
) {
    let conditions = transport.conditions();
    let name = presets()
        .find(|&(_, it)| it == conditions)
        .map_or("", |(name, _)| name);
    let link = format!("{name} (+{} ms)", conditions.round_trip().as_millis());
    let state = match (spellwire.client(), spellwire.server()) {
        (Some(client), _) => {
            let ping = client.round_trip().unwrap_or_default().as_millis();
            format!(
                "[L] link: {link}\nping {ping} ms, corrections {}",
                client.stats().corrections
            )
        }
        (_, Some(server)) => format!(
            "[L] guests' link: {link}\nhosting, guests {}",
            server.clients().len()
        ),
        _ => return,
    };
    text.set_if_neq(Text(format!("{state}\n[H] heroes  [I] inspector")));
}
