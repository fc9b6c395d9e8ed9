//! Opens a folder of stored files and lists their actors, one a line.
//!
//! `cargo run --example stored_files -- FOLDER`, where the folder has `rules/`, `world.save`,
//! `actor.save` and `match.rec`. It lists the saved world, that world 240 ticks later, and then
//! both for the saved actor alone. It fails on a misfit, and if the recording ends elsewhere than
//! in the saved world.

use std::error::Error;
use std::fs::File;
use std::path::PathBuf;

use spellwire::record::Replay;
use spellwire::save::{ActorSave, Save};
use spellwire::{ActorId, AttributeId, Rules, Seed, TagId, World, WorldError};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name a folder")?);
    let rules = Rules::load(folder.join("rules"))?;

    let (world, mut misfits) = World::load(rules.clone(), &Save::read(folder.join("world.save"))?)?;
    let saved = describe(&world)?;
    let mut alone = World::new(rules, Seed(3));
    misfits.extend(
        alone
            .load_actor(&ActorSave::read(folder.join("actor.save"))?)?
            .1,
    );
    if let Some(misfit) = misfits.first() {
        return Err(misfit.to_string().into());
    }
    for mut world in [world, alone] {
        print!("{}", describe(&world)?);
        (0..240).for_each(|_| world.step().for_each(drop));
        print!("{}", describe(&world)?);
    }

    let mut replay = Replay::open(File::open(folder.join("match.rec"))?)?;
    while replay.step()? {}
    let replayed = describe(replay.world())?;
    if replayed != saved {
        eprint!("{replayed}");
        return Err("the recording ends as above, and not in the saved world".into());
    }
    Ok(())
}

fn describe(world: &World) -> Result<String, WorldError> {
    world.actors().map(|actor| line(world, actor)).collect()
}

/// `#Tagx2`, `>Running`, `Attribute=1.5`, `Ability~cooldown` and `Effectx2:remaining`, sorted.
/// Times are in microseconds.
fn line(world: &World, actor: ActorId) -> Result<String, WorldError> {
    let (rules, mut words) = (world.rules(), Vec::new());
    for tag in rules
        .all::<TagId>()
        .filter(|&tag| world.has_tag(actor, tag))
    {
        words.push(format!(
            "#{}x{}",
            rules.name(tag),
            world.tag_count(actor, tag)
        ));
    }
    for ability in world.running(actor) {
        words.push(format!(">{}", rules.name(ability)));
    }
    for attribute in rules.all::<AttributeId>() {
        let value = world.value(actor, attribute)?;
        words.push(format!("{}={value:.6}", rules.name(attribute)));
    }
    for (ability, _) in world.abilities(actor) {
        let remaining = world.cooldown(actor, ability)?.remaining.micros();
        words.push(format!("{}~{remaining}", rules.name(ability)));
    }
    for it in world.effects(actor) {
        let (name, remaining) = (rules.name(it.effect), it.remaining.micros());
        words.push(format!("{name}x{}:{remaining}", it.stacks));
    }
    words.sort();
    Ok(words.join(" ") + "\n")
}
