//! What each fuzz target does with its bytes. None may panic, hang or exhaust memory.

mod packets;
mod scenario;
mod stored;
mod text;
mod token;

use std::sync::LazyLock;

pub use packets::{to_client, to_server};
pub use scenario::scenarios;
use spellwire::{
    AbilityId, ActorId, ActorSpec, ArchetypeId, AttributeId, Describe, EffectId, EffectSpec, Rules,
    Target, Team, World,
};
pub use stored::{recordings, saves};
pub use text::{folders, formulas, imports, rulesets};
pub use token::tokens;

/// A ruleset in which every kind of state occurs, and that the sample files were made with.
static SKIRMISH: LazyLock<Rules> = LazyLock::new(|| {
    let text = include_str!("../../crates/spellwire/tests/save/skirmish.toml");
    text.parse().expect("the skirmish rules load")
});

/// The same, with every kind of state of Space too.
static SKIRMISH_IN_SPACE: LazyLock<Rules> = LazyLock::new(|| {
    let text = include_str!("../../crates/spellwire/tests/save/skirmish-space.toml");
    let builder = Rules::builder().sources(SKIRMISH.sources().clone());
    builder.text("space.toml", text).build().expect("they load")
});

/// A ruleset in which actors walk, shoot, summon and hide.
static YARD: LazyLock<Rules> = LazyLock::new(|| {
    let text = include_str!("../../crates/spellwire-net/tests/net/yard.toml");
    text.parse().expect("the yard's rules load")
});

/// How many things of each kind are tried, so that a large input costs little more than a small.
const TRIED: usize = 6;

/// Spawns an actor of each archetype, and two plain ones.
fn populate(world: &mut World) {
    let archetypes = world.rules().all::<ArchetypeId>().take(TRIED);
    let specs = archetypes
        .map(ActorSpec::from)
        .chain([ActorSpec::new(), ActorSpec::new()]);
    for (spec, place) in specs.zip(0..) {
        let spec = spec.with_position([f64::from(place), 0.0, 0.0]);
        _ = world.spawn(spec.with_team(Team(1 + place % 2)));
    }
}

/// Applies effects, uses abilities, and lets time pass. The world may refuse any of it.
fn exercise(world: &mut World) {
    let (rules, actors) = (
        world.rules().clone(),
        Vec::from_iter(world.actors().take(TRIED)),
    );
    if let [first, .., last] = actors[..] {
        for effect in rules.all::<EffectId>().take(TRIED) {
            _ = world.apply(first, EffectSpec::new(effect).with_source(last));
        }
        for ability in rules.all::<AbilityId>().take(TRIED) {
            _ = world.grant(last, ability, 1.0);
            _ = world.activate(last, ability, Target::actor(first).with_point([0.5; 3]));
            _ = world.release(last, ability);
        }
        _ = world.walk(first, [1.0, 0.2, 0.0]);
        inspect(world, last, first);
    }
    let end = rules
        .tick_rate()
        .tick_at(world.now() + spellwire::Time::from_seconds(5.0));
    for _ in 0..12 {
        world.skip_idle(end);
        world
            .step()
            .for_each(|event| _ = event.display(&rules).to_string());
    }
    // The rules may have despawned it already.
    if let Some(&last) = actors.last().filter(|&&it| world.contains(it)) {
        world.despawn(last).expect("a living actor despawns");
    }
    world.step().for_each(drop);
}

/// Asks what a game's interface would.
fn inspect(world: &World, actor: ActorId, target: ActorId) {
    let (rules, how) = (world.rules(), Describe::new().with_target(target));
    for ability in rules.all::<AbilityId>().take(TRIED) {
        _ = world.describe_ability(actor, ability, how);
        _ = world.why_not(actor, ability, &target.into());
    }
    for effect in rules.all::<EffectId>().take(TRIED) {
        _ = world.describe_effect(actor, effect, how);
    }
    for attribute in rules.all::<AttributeId>().take(TRIED) {
        _ = world.describe_attribute(actor, attribute, how);
        _ = world.explain(target, attribute);
    }
    for effect in world.effects(target).take(TRIED) {
        _ = world.describe_instance(effect.handle, how);
    }
}
