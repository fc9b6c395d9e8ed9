use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire::Operation;
use bevy_time::{Fixed, Time};
use bevy_transform::prelude::*;

use crate::game::{self, Drive};

/// An offline match, its player and a goblin.
fn duel(mut app: App) -> (App, Entity, Entity) {
    let goblin = app.world_mut().spawn((Actor::new(), Team(2))).id();
    app.ticks(2);
    let mage = app.local();
    (app, mage, goblin)
}

fn population(app: &App) -> usize {
    app.spellwire().world().unwrap().actors().count()
}

#[test]
fn an_entity_is_an_actor_until_it_is_despawned_or_loses_the_component() {
    let (mut app, mage, goblin) = duel(game::app(Role::Offline));
    assert_eq!(population(&app), 2);
    app.world_mut().despawn(goblin);
    assert_eq!(population(&app), 1);
    app.world_mut().entity_mut(mage).remove::<Actor>();
    app.ticks(1);
    assert_eq!(population(&app), 0);
    assert_eq!(app.all::<Or<(With<Attributes>, With<LocalActor>)>>(), []);
    app.world_mut()
        .entity_mut(mage)
        .insert(Actor::new().with_attribute("Health", 7.0));
    app.ticks(1);
    assert_eq!((app.local(), app.value(mage, "Health")), (mage, 7.0));
}

#[test]
fn the_fixed_timestep_is_the_tick_rate_of_the_rules() {
    let (app, ..) = duel(game::app(Role::Offline));
    assert_eq!(
        app.world().resource::<Time<Fixed>>().timestep().as_millis(),
        20
    );
}

#[test]
fn a_cast_and_its_cue_reach_the_observers_of_their_entities() {
    let (mut app, mage, goblin) = duel(game::app(Role::Offline));
    app.order(mage, |it| _ = it.activate("Zap", goblin));
    app.ticks(10);
    let bar = app.spellwire().cast_bar(mage).unwrap();
    assert_eq!((bar.text.as_str(), bar.progress), ("Casting Zap", 0.4));
    app.ticks(20);
    app.order(mage, |it| _ = it.activate("Zap", goblin));
    app.ticks(1);
    assert_eq!(
        app.seen(mage),
        ["cast Zap 500ms", "stop Zap", "rejected Zap Cooldown"]
    );
    assert_eq!(app.seen(goblin), ["Cue.Hit 15 true"]);
    assert_eq!(
        (app.value(mage, "Mana"), app.value(goblin, "Health")),
        (40.0, 85.0)
    );
}

#[test]
fn change_detection_matches_only_what_changed() {
    #[derive(Resource, Default)]
    struct Changes(Vec<(Entity, &'static str)>);

    let mut app = game::app(Role::Offline);
    app.init_resource::<Changes>().add_systems(
        Update,
        |attributes: Query<Entity, Changed<Attributes>>,
         tags: Query<Entity, Changed<Tags>>,
         mut changes: ResMut<Changes>| {
            changes
                .0
                .extend(attributes.iter().map(|it| (it, "attributes")));
            changes.0.extend(tags.iter().map(|it| (it, "tags")));
        },
    );
    let (mut app, mage, goblin) = duel(app);
    app.insert_resource(Changes::default());
    app.order(goblin, |it| _ = it.modify("Health", Operation::Add, -1.0));
    app.ticks(10);
    app.order(mage, |it| _ = it.apply_effect("Stunned"));
    app.ticks(10);
    assert_eq!(
        app.world().resource::<Changes>().0,
        [(goblin, "attributes"), (mage, "tags")]
    );
    assert!(app.world().get::<Tags>(mage).unwrap().has("State"));
}

#[test]
fn areas_find_actors_where_their_transforms_and_parents_put_them() {
    let (mut app, mage, goblin) = duel(game::app(Role::Offline));
    let cart = app.world_mut().spawn(Transform::default()).id();
    let rider = (
        Actor::new(),
        Team(2),
        Transform::from_xyz(0.0, 5.0, 0.0),
        ChildOf(cart),
    );
    let rider = app.world_mut().spawn(rider).id();
    app.ticks(1);
    app.world_mut()
        .entity_mut(goblin)
        .insert(Transform::from_xyz(10.0, 0.0, 0.0));
    app.world_mut()
        .entity_mut(cart)
        .insert(Transform::from_xyz(20.0, 0.0, 0.0));
    app.ticks(1);
    for (x, y, healths) in [
        (0.0, 5.0, [100.0; 2]),
        (10.0, 0.0, [85.0, 100.0]),
        (20.0, 5.0, [85.0; 2]),
    ] {
        app.order(mage, |it| _ = it.activate("Nova", Vec3::new(x, y, 0.0)));
        app.ticks(1);
        assert_eq!([goblin, rider].map(|it| app.value(it, "Health")), healths);
    }
}

#[test]
fn a_mistake_is_an_event_that_names_it() {
    let (mut app, mage, goblin) = duel(game::app(Role::Offline));
    let typo = app.world_mut().spawn(Actor::of("Mgae")).id();
    app.world_mut().despawn(goblin);
    app.order(mage, |it| {
        _ = it.activate("Zpa", ()).activate("Zap", goblin)
    });
    app.world_mut()
        .entity_mut(mage)
        .insert(Transform::from_xyz(f32::NAN, 0.0, 0.0));
    app.ticks(5);
    let [name, target, position] = app.seen(mage)[..] else {
        panic!("{:?}", app.seen(mage))
    };
    assert!(
        name.contains("Zpa") && target.contains("not an actor") && position.contains("position")
    );
    assert!(matches!(app.seen(typo)[..], [text] if text.contains("Mgae")));
    assert_eq!(population(&app), 1);
}

#[test]
fn the_game_can_carry_what_is_emitted() {
    let mut app = game::complete(App::new(), game::plugin().with_emits(true), Role::Offline);
    app.add_observer(|bolt: On<Emitted>, mut commands: Commands| {
        assert_eq!((bolt.kind.as_str(), bolt.speed), ("Bolt", Some(10.0)));
        let mut target = commands.entity(bolt.target.unwrap());
        target
            .apply_spec(bolt.effect.clone())
            .apply_spec(bolt.effect.clone());
    });
    let (mut app, mage, goblin) = duel(app);
    app.order(mage, |it| _ = it.activate("Bolt", goblin));
    app.ticks(2);
    assert_eq!(app.value(goblin, "Health"), 70.0);
}

#[test]
fn a_new_owner_takes_the_place_of_the_old() {
    let (mut app, mage, goblin) = duel(game::app(Role::Offline));
    app.world_mut().entity_mut(goblin).insert(Owner(Role::HOST));
    app.ticks(1);
    assert_eq!(
        (app.local(), app.world().get::<Owner>(mage)),
        (goblin, None)
    );
}

#[test]
fn the_games_actors_join_its_next_match_afresh() {
    let (mut app, _, goblin) = duel(game::app(Role::Offline));
    app.order(goblin, |it| _ = it.apply_effect("Shock"));
    app.ticks(1);
    app.world_mut().remove_resource::<Role>();
    app.ticks(1);
    assert_eq!(
        (app.spellwire().role(), app.value(goblin, "Health")),
        (None, 85.0)
    );
    app.insert_resource(Role::DedicatedServer).ticks(1);
    assert_eq!(app.value(goblin, "Health"), 100.0);
}
