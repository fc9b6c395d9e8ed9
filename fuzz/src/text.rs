//! What people write: formulas, rulesets and Unreal's files.

use spellwire::import::{self, Imported};
use spellwire::save::Save;
use spellwire::{Rules, Seed, Subjects, World};

use crate::{SKIRMISH, exercise, populate};

/// Compiles a formula and asks it of a world, and then has the engine run it.
pub fn formulas(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    let query = match SKIRMISH.query(&text, &["foe"]) {
        Ok(query) => query,
        Err(error) => return drop(error.to_string()),
    };
    let mut world = World::new(SKIRMISH.clone(), Seed(1));
    populate(&mut world);
    let actors = Vec::from_iter(world.actors());
    query.evaluate(
        &world,
        Subjects::of(actors[0])
            .with_target(actors[1])
            .with_named(&actors[1..]),
    );

    let probe = format!(
        "[effects.A]\nduration = '''{text}'''\nmodifiers = [{{ attribute = 'Mana', add = '''{text}''' }}]"
    );
    let builder = Rules::builder().sources(SKIRMISH.sources().clone());
    if let Ok(rules) = builder.text("probe.toml", probe).build() {
        world.reload(rules).expect("the rules only grew");
        exercise(&mut world);
    }
}

/// Loads a ruleset and plays it. Whatever state that leads to must save, and load as it was.
pub fn rulesets(data: &[u8]) {
    let rules: Rules = match String::from_utf8_lossy(data).parse() {
        Ok(rules) => rules,
        Err(error) => return drop(error.to_string()),
    };
    let mut world = World::new(rules.clone(), Seed(1));
    populate(&mut world);
    exercise(&mut world);
    let bytes = world.save().to_bytes().expect("a few actors fit in a save");
    let save = Save::from_bytes(&bytes).expect("a fresh save opens");
    let (loaded, misfits) = World::load(rules, &save).expect("a fresh save loads");
    assert_eq!(
        (loaded.state_hash(), misfits),
        (world.state_hash(), Vec::new())
    );
}

/// Reads the bytes as each kind of file, and loads what they hold into a ruleset.
pub fn imports(data: &[u8]) {
    for name in ["table.csv", "table.json", "tags.ini"] {
        let key = match import::read(name, data) {
            Ok(Imported::Curves(_)) => "curves",
            Ok(Imported::Tags(_)) => "tags",
            Ok(_) => "attributes",
            Err(error) => {
                _ = error.to_string();
                continue;
            }
        };
        let text = format!("import.{key} = ['{name}']");
        let builder = Rules::builder().text("rules.toml", text).import(name, data);
        _ = builder.build().map_err(|error| error.to_string());
    }
}
