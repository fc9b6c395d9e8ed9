//! What each fuzz target does with its bytes. None may panic, hang or exhaust memory.

mod packets;
mod scenario;
mod stored;
mod text;

use std::sync::LazyLock;

pub use packets::{to_client, to_server};
pub use scenario::scenarios;
use spellwire::{AbilityId, ActorSpec, ArchetypeId, EffectId, EffectSpec, Rules, Team, World};
pub use stored::{recordings, saves};
pub use text::{formulas, imports, rulesets};

/// A ruleset in which every kind of state occurs, and that the sample files were made with.
static SKIRMISH: LazyLock<Rules> = LazyLock::new(|| {
    let text = include_str!("../../crates/spellwire/tests/save/skirmish.toml");
    text.parse().expect("the skirmish rules load")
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
    for (spec, team) in specs.zip([1, 2].into_iter().cycle()) {
        _ = world.spawn(spec.with_team(Team(team)));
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
            _ = world.activate(last, ability, first);
            _ = world.release(last, ability);
        }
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
    if let Some(&last) = actors.last() {
        world.despawn(last).expect("only the game despawns");
    }
    world.step().for_each(drop);
}
