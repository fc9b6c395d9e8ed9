//! Who is in the match, and where they start. The rules themselves time its phases.

use bevy::prelude::*;
use bevy_spellwire::prelude::*;

use super::{COUNTDOWN, Class, Fighter, LOADING, is_alive};

const BOTS: [(Class, u8); 5] = [
    (Class::Knight, 2),
    (Class::Elementalist, 2),
    (Class::Ranger, 1),
    (Class::Warrior, 3),
    (Class::Warrior, 4),
];

/// The task that holds an empty server.
#[derive(Component)]
struct Lobby;

#[derive(Component)]
struct Fallen;

pub fn plugin(app: &mut App) {
    app.add_systems(OnEnter(LOADING), open.run_if(has_authority))
        .add_systems(OnEnter(COUNTDOWN), line_up.run_if(has_authority))
        .add_systems(
            FixedUpdate,
            revive.run_if(has_authority).in_set(super::Decide),
        )
        .add_observer(welcome)
        .add_observer(see_off)
        .add_observer(reward);
}

fn enlist<'a>(commands: &'a mut Commands, fighter: Fighter) -> EntityCommands<'a> {
    let actor = Actor::of(fighter.class.name());
    let mut entity = commands.spawn((actor, fighter, fighter.class.team(), fighter.home()));
    entity.apply_effect("Truce");
    entity
}

fn open(mut commands: Commands) {
    commands.spawn((Lobby, PhaseTask::new(LOADING, "Waiting for a player")));
    for (class, number) in BOTS {
        enlist(&mut commands, Fighter::new(class, number));
    }
}

fn welcome(joined: On<PlayerJoined>, lobby: Query<Entity, With<Lobby>>, mut commands: Commands) {
    let number = if joined.player == Role::HOST {
        0
    } else {
        u8::try_from(joined.player.0).unwrap_or(u8::MAX)
    };
    enlist(&mut commands, Fighter::new(Class::Player, number)).insert(Owner(joined.player));
    lobby
        .iter()
        .for_each(|task| commands.entity(task).despawn());
}

fn see_off(left: On<PlayerLeft>, mut commands: Commands) {
    info!("player {} is gone: {}", left.player, left.reason);
    if let Some(actor) = left.actor {
        commands.entity(actor).despawn();
    }
}

fn reward(cue: On<Cue>, spellwire: Res<Spellwire>, mut commands: Commands) {
    if cue.name == "Cue.Death"
        && spellwire.server().is_some()
        && let Some(killer) = cue.instigator
    {
        commands.entity(killer).apply_effect("Fury");
    }
}

fn line_up(mut fighters: Query<(&Fighter, &mut Transform)>) {
    for (fighter, mut transform) in &mut fighters {
        *transform = fighter.home();
    }
}

fn revive(
    fighters: Query<(Entity, &Fighter, &Tags, Has<Fallen>), Changed<Tags>>,
    mut commands: Commands,
) {
    for (entity, fighter, tags, has_fallen) in &fighters {
        if !is_alive(tags) {
            commands.entity(entity).insert(Fallen);
        } else if has_fallen {
            commands
                .entity(entity)
                .remove::<Fallen>()
                .insert(fighter.home());
        }
    }
}
