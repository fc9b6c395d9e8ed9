//! Whole rounds, without a window.

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire::{Operation, Rules};

use super::bots::Bot;
use super::{FIGHT, HEROES, RIVALS, SCORES};

/// An offline match in which the player has sent a pick, and the countdown is over.
fn fight(pick: &str) -> App {
    let root = env!("CARGO_MANIFEST_DIR");
    let rules = Rules::builder()
        .path(format!("{root}/../heroes"))
        .path(format!("{root}/assets"));
    let spellwire = SpellwirePlugin::from_rules(rules.build().unwrap());
    let mut app = App::new();
    app.add_plugins((TimePlugin, StatesPlugin, spellwire, super::plugin))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .insert_resource(Role::Offline);
    play(&mut app, 1);
    app.world_mut().commands().send_to_server(pick);
    play(&mut app, 4);
    assert_eq!(*app.world().resource::<State<Phase>>(), FIGHT);
    app
}

fn play(app: &mut App, seconds: u32) {
    app.world_mut().flush();
    (0..60 * seconds).for_each(|_| app.update());
}

/// Each fighter of a team, with the damage that it has dealt.
fn side(app: &mut App, team: Team) -> Vec<(Entity, f64)> {
    let mut actors = app
        .world_mut()
        .query_filtered::<(Entity, &Team, &Attributes), Or<(With<Bot>, With<Owner>)>>();
    let members = actors.iter(app.world()).filter(|it| *it.1 == team);
    members
        .map(|it| (it.0, it.2.get("Dealt").unwrap()))
        .collect()
}

#[test]
fn bots_fill_both_sides_and_fight() {
    let mut app = fight("Vesper");
    assert_eq!([HEROES, RIVALS].map(|it| side(&mut app, it).len()), [3, 3]);
    play(&mut app, 20);
    for team in [HEROES, RIVALS] {
        assert!(side(&mut app, team).iter().any(|&(_, dealt)| dealt > 0.0));
    }
}

#[test]
fn one_sides_kills_are_the_others_deaths() {
    let mut app = fight("Vesper");
    play(&mut app, 40);
    let mut actors = app.world_mut().query::<(&Team, &Attributes)>();
    let mut total = |team, name| -> f64 {
        let members = actors.iter(app.world()).filter(|it| *it.0 == team);
        members.filter_map(|it| it.1.get(name)).sum()
    };
    assert!(total(HEROES, "Deaths") + total(RIVALS, "Deaths") > 0.0);
    assert_eq!(total(RIVALS, "Kills"), total(HEROES, "Deaths"));
    assert_eq!(total(HEROES, "Kills"), total(RIVALS, "Deaths"));
}

#[test]
fn a_round_ends_when_its_boss_falls() {
    let mut app = fight("Gaffer\nKilnKing");
    assert_eq!(side(&mut app, HEROES).len(), 5);
    let [(boss, _)] = side(&mut app, RIVALS)[..] else {
        panic!("the boss is not alone");
    };
    app.world_mut()
        .commands()
        .entity(boss)
        .modify("Health", Operation::Override, 0.0);
    play(&mut app, 1);
    assert_eq!(*app.world().resource::<State<Phase>>(), SCORES);
}

#[test]
fn a_lone_players_pick_starts_a_new_round() {
    let mut app = fight("Gaffer\nKilnKing");
    app.world_mut().commands().send_to_server("Longshot");
    play(&mut app, 1);
    let mut own = app.world_mut().query_filtered::<&Actor, With<LocalActor>>();
    assert_eq!(
        own.single(app.world()).unwrap().archetype(),
        Some("Longshot")
    );
    assert_eq!(side(&mut app, RIVALS).len(), 3);
}
