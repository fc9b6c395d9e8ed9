//! Tells the player why an ability did not start, broke off, or was taken back.

use bevy::prelude::*;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire::{Rules, Why};

use super::{Stage, cover, label};
use crate::{display, palette};

const SECONDS: f32 = 2.0;

#[derive(Component)]
struct Notice(Timer);

#[derive(EntityEvent)]
struct Complain {
    entity: Entity,
    ability: String,
    /// None if the server took a prediction back.
    why: Option<Why>,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, build)
        .add_systems(Update, fade)
        .add_observer(complain)
        .add_observer(|it: On<AbilityRejected>, mut commands: Commands| {
            commands.trigger(Complain {
                entity: it.entity,
                ability: it.ability.clone(),
                why: Some(it.why),
            });
        })
        .add_observer(|it: On<AbilityCancelled>, mut commands: Commands| {
            commands.trigger(Complain {
                entity: it.entity,
                ability: it.ability.clone(),
                why: Some(it.why),
            });
        })
        .add_observer(|it: On<AbilityCorrected>, mut commands: Commands| {
            commands.trigger(Complain {
                entity: it.entity,
                ability: it.ability.clone(),
                why: None,
            });
        });
}

fn build(stage: Res<Stage>, mut commands: Commands) {
    let node = Node {
        justify_content: JustifyContent::End,
        bottom: px(34),
        ..cover()
    };
    let notice = Notice(Timer::from_seconds(SECONDS, TimerMode::Once));
    commands.spawn((
        node,
        ChildOf(stage.0),
        children![(notice, label("", 18.0, palette::HOSTILE))],
    ));
}

/// Spellwire's own words, but with a tag's last part alone: "Stunned" for `State.Stunned`.
pub fn wording(why: Why, rules: &Rules) -> String {
    let leaf = |tag| rules.name(tag).rsplit('.').next().unwrap_or_default();
    match why {
        Why::HasTag(tag) => format!("Not while {}", leaf(tag)),
        Why::LacksTag(tag) => format!("Requires {}", leaf(tag)),
        other => other.display(rules).to_string(),
    }
}

fn complain(
    complaint: On<Complain>,
    own: Query<(), With<LocalActor>>,
    notice: Single<(&mut Notice, &mut Text, &mut TextColor)>,
    spellwire: Res<Spellwire>,
) {
    let Some(rules) = spellwire.rules().filter(|_| own.contains(complaint.entity)) else {
        return;
    };
    let (reason, tint) = match complaint.why {
        Some(Why::Requested | Why::Restarted | Why::Despawned) => return,
        Some(why) => (wording(why, rules), palette::HOSTILE),
        None => ("Taken back by the server".into(), palette::ARCANE),
    };
    let (mut notice, mut text, mut color) = notice.into_inner();
    notice.0.reset();
    text.0 = format!(
        "{}: {reason}",
        display::ability_title(rules, &complaint.ability)
    );
    color.0 = tint;
}

fn fade(notice: Single<(&mut Notice, &mut TextColor)>, time: Res<Time>) {
    let (mut notice, mut color) = notice.into_inner();
    let left = notice.0.tick(time.delta()).fraction_remaining();
    color.0.set_alpha((3.0 * left).min(1.0));
}
