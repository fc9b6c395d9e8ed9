//! What people write: formulas, rulesets and Unreal's files.

use std::collections::BTreeMap;
use std::io::ErrorKind;

use spellwire::import::{self, Imported};
use spellwire::save::Save;
use spellwire::{FetchedFiles, LoadError, Rules, Seed, Subjects, Wanted, World};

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

/// Loads one file of rules, and plays them.
pub fn rulesets(data: &[u8]) {
    play(String::from_utf8_lossy(data).parse());
}

/// Loads a folder as it asks for its files, and plays it. A line `#> name` starts each file.
pub fn folders(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    let parts = text.split("#> ").filter_map(|part| part.split_once('\n'));
    let folder: BTreeMap<_, _> = parts
        .map(|(name, text)| (format!("rules/{name}"), text))
        .collect();
    let (builder, mut files) = (Rules::builder().path("rules"), FetchedFiles::new());
    while let wanted @ [_, ..] = &builder.wanted(&files)[..] {
        for it in wanted {
            match it {
                Wanted::File(path) => {
                    let content = folder.get(path).map(|text| text.as_bytes().to_vec());
                    files.insert_file(path, content.ok_or(ErrorKind::NotFound.into()));
                }
                Wanted::Folder(path) => {
                    let inside = folder
                        .keys()
                        .filter_map(|it| it.strip_prefix(&format!("{path}/")));
                    let names = inside.filter_map(|it| it.split_inclusive('/').next());
                    files.insert_folder(path, Ok(names.map(String::from).collect()));
                }
            }
        }
    }
    play(builder.build_from(&files));
}

/// Its sources must load as the same rules, and any state must load as it was saved.
fn play(loaded: Result<Rules, LoadError>) {
    let rules = match loaded {
        Ok(rules) => rules,
        Err(error) => return drop(error.to_string()),
    };
    let again = rules.recompile(rules.sources().clone());
    assert_eq!(again.expect("its own sources load").hash(), rules.hash());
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
            Ok(Imported::Attributes(_)) => "attributes",
            Ok(_) => "archetypes",
            Err(error) => {
                _ = error.to_string();
                continue;
            }
        };
        let text = format!("attributes.Health = 1\nimport.{key} = ['{name}']");
        let builder = Rules::builder().text("rules.toml", text).import(name, data);
        _ = builder.build().map_err(|error| error.to_string());
    }
}
