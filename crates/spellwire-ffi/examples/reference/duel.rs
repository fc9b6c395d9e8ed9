//! A short fight with rolls, which every language must end on the same hash.

use std::error::Error;

use spellwire::{EffectSpec, Rules, Seed, World};

pub fn play(path: &str) -> Result<u64, Box<dyn Error>> {
    let rules = Rules::load(path)?;
    let mut world = World::new(rules.clone(), Seed(7));
    let mage = world.spawn(rules.archetype("Mage")?)?;
    let goblin = world.spawn(rules.archetype("Goblin")?)?;
    let ward = EffectSpec::new(rules.effect("Ward")?)
        .with_source(mage)
        .with_level(3.0);
    world.apply(goblin, ward.with_param("Bonus", 2.5))?;
    world.walk(goblin, [1.0, 0.0, 0.0])?;
    for tick in 0..300 {
        if tick % 40 == 0 {
            world.activate(mage, rules.ability("Ignite")?, goblin)?;
        }
        if tick % 25 == 0 {
            world.apply(mage, rules.effect("Gamble")?)?;
        }
        world.step().for_each(drop);
    }
    Ok(world.state_hash())
}
