use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use bevy_app::prelude::*;
use bevy_asset::io::{AssetSourceBuilder, AssetSourceEvent, AssetSourceId, AssetWatcher};
use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire::Rules;
use bevy_spellwire::spellwire::save::Misfit;
use tempfile::TempDir;

use crate::game::{self, Drive, Network, RULES};

/// Each reload's misfits, and each rejection's report.
#[derive(Resource, Default)]
struct News(Vec<Result<Vec<Misfit>, String>>);

fn folder(files: &[(&str, &str)]) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = root.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    root
}

/// Stands in for Bevy's file watcher.
#[derive(Resource, Clone, Default)]
struct Watcher(Arc<OnceLock<async_channel::Sender<AssetSourceEvent>>>);

impl AssetWatcher for Watcher {}

fn notice(app: &App, event: AssetSourceEvent) {
    let watcher = app.world().resource::<Watcher>();
    watcher.0.get().unwrap().try_send(event).unwrap();
}

fn app(root: &Path, rules: &'static str, role: Role) -> App {
    let mut app = App::new();
    let watcher = Watcher::default();
    app.insert_resource(watcher.clone());
    let source = AssetSourceBuilder::platform_default(root.to_str().unwrap(), None);
    let source = source.with_watcher(move |sender| {
        watcher.0.set(sender).unwrap();
        Some(Box::new(watcher.clone()))
    });
    app.register_asset_source(AssetSourceId::Default, source);
    let named = AssetSourceBuilder::platform_default(root.join("mod").to_str().unwrap(), None);
    app.register_asset_source("mod", named);
    let assets = AssetPlugin {
        watch_for_changes_override: Some(true),
        ..Default::default()
    };
    app.add_plugins((TaskPoolPlugin::default(), assets))
        .init_resource::<News>()
        .add_observer(|it: On<RulesReloaded>, mut news: ResMut<News>| {
            news.0.push(Ok(it.misfits.clone()));
        })
        .add_observer(|it: On<RulesRejected>, mut news: ResMut<News>| {
            news.0.push(Err(it.report.clone()));
        });
    let mut app = game::complete(app, SpellwirePlugin::from_assets([rules]), role);
    wait(&mut app, |app| {
        app.spellwire().role().is_some() || !news(app).is_empty()
    });
    app
}

fn news(app: &App) -> &[Result<Vec<Misfit>, String>] {
    &app.world().resource::<News>().0
}

fn wait(app: &mut App, is_done: impl Fn(&App) -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_done(app) {
        assert!(Instant::now() < deadline, "the assets never loaded");
        app.update();
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Saves `rules/main.toml`, does what Bevy's file watcher would, and gives the outcome.
fn edit(app: &mut App, root: &TempDir, text: &str) -> Result<Vec<Misfit>, String> {
    let known = news(app).len();
    std::fs::write(root.path().join("rules/main.toml"), text).unwrap();
    app.world()
        .resource::<AssetServer>()
        .reload("rules/main.toml");
    wait(app, |app| news(app).len() > known);
    news(app)[known].clone()
}

#[test]
fn a_folder_loads_with_its_imports_as_the_command_line_would_load_it() {
    let root = folder(&[
        (
            "rules/a.toml",
            "\u{feff}attributes.Armor = 'curve(Plate, 2)'",
        ),
        (
            "rules/b.toml",
            "import.curves = [{ file = '../tables/armor.csv' }]",
        ),
        (
            "rules/duel.toml",
            "[scenario]\ntitle = 'no part of the rules'",
        ),
        ("rules/a.toml~", "a backup"),
        ("rules/.#a.toml", "a lock"),
        ("rules/spellwire.schema.json", "{}"),
        ("rules/notes.csv", "a,b"),
        ("rules/LICENSE", ""),
        ("rules/folder.toml/b.toml", "not = 'rules'"),
        ("rules/old/a.toml", "attributes.Armor = 1"),
        ("tables/armor.csv", "Name,1,2\nPlate,30,45"),
    ]);
    let mut app = app(root.path(), "rules", Role::DedicatedServer);
    assert_eq!(news(&app), []);
    let knight = app.world_mut().spawn(Actor::new()).id();
    app.ticks(1);
    assert_eq!(app.value(knight, "Armor"), 45.0);
    let expected = Rules::load(root.path().join("rules")).unwrap();
    assert_eq!(app.spellwire().rules().unwrap().hash(), expected.hash());
}

#[test]
fn mistakes_show_as_check_shows_them_and_the_match_starts_once_they_are_mended() {
    let broken = "attributes = { Health = 100, Half = 'Helth / 2' }";
    let root = folder(&[("rules/main.toml", broken)]);
    let mut app = app(root.path(), "rules/main.toml", Role::DedicatedServer);
    let error = Rules::builder()
        .text("rules/main.toml", broken)
        .build()
        .unwrap_err();
    assert_eq!(news(&app), [Err(error.to_string())]);
    assert_eq!(app.spellwire().role(), None);

    std::fs::write(root.path().join("rules/main.toml"), RULES).unwrap();
    app.world()
        .resource::<AssetServer>()
        .reload("rules/main.toml");
    wait(&mut app, |app| app.spellwire().role().is_some());
}

#[test]
fn rules_that_are_not_there_are_reported_by_name() {
    let root = folder(&[("empty/notes.txt", "")]);
    for path in ["absent.toml", "absent", "empty"] {
        let app = app(root.path(), path, Role::Offline);
        assert!(
            matches!(news(&app), [Err(report)] if report.contains(path)),
            "{:?}",
            news(&app)
        );
    }
}

#[test]
fn an_import_from_outside_the_asset_folder_is_reported() {
    let root = folder(&[("main.toml", "import.curves = ['../armor.csv']")]);
    let app = app(root.path(), "main.toml", Role::Offline);
    assert!(matches!(news(&app), [Err(report)] if report.contains("outside the asset folder")));
}

#[test]
fn rules_in_a_named_source_import_from_that_source() {
    let rules = "import.curves = ['../armor.csv']\nattributes.Armor = 'curve(Plate, 1)'";
    let root = folder(&[
        ("mod/rules/a.toml", rules),
        ("mod/armor.csv", "---,1\nPlate,30"),
    ]);
    let app = app(root.path(), "mod://rules", Role::DedicatedServer);
    assert_eq!(news(&app), []);
    assert!(app.spellwire().rules().unwrap().attribute("Armor").is_ok());
}

#[test]
fn an_edit_reloads_into_the_running_match_and_its_clients() {
    let root = folder(&[("rules/main.toml", RULES)]);
    let mut network = Network::new(app(root.path(), "rules", Role::DedicatedServer));
    network.join(app(root.path(), "rules", Role::Client));
    network.ticks(30);
    let (mage, original) = (network.clients[0].local(), network.original(0));
    network.clients[0].order(mage, |it| _ = it.activate("Ward", ()));
    network.ticks(30);

    // A new attribute that sorts first moves the id of every other.
    let edited = RULES
        .replace("Mana = 5 }", "Mana = 20 }")
        .replace("{ Health", "{ Aim = 3, Health");
    assert_eq!(edit(&mut network.server, &root, &edited), Ok(Vec::new()));
    network.ticks(30);
    let client = &mut network.clients[0];
    assert_eq!((client.local(), news(client).len()), (mage, 1));
    assert_eq!(
        (client.value(mage, "Aim"), client.value(mage, "Mana")),
        (3.0, 45.0)
    );
    client.order(mage, |it| _ = it.activate("Ward", ()));
    network.ticks(30);
    assert_eq!(network.clients[0].value(mage, "Mana"), 25.0);
    assert_eq!(network.server.value(original, "Mana"), 25.0);
}

#[test]
fn an_edit_that_cannot_be_taken_is_reported_and_changes_nothing() {
    let root = folder(&[("rules/main.toml", RULES)]);
    let mut app = app(root.path(), "rules", Role::Offline);
    let (mage, hash) = (app.local(), app.spellwire().rules().unwrap().hash());
    for (old, new, word) in [
        ("Mana = 5 }", "Mnaa = 5 }", "Mnaa"),
        ("rate = 50", "rate = 20", "tick rate"),
    ] {
        let report = edit(&mut app, &root, &RULES.replace(old, new)).unwrap_err();
        assert!(report.contains(word), "{report}");
        assert_eq!(app.spellwire().rules().unwrap().hash(), hash);
    }
    app.order(mage, |it| _ = it.activate("Ward", ()));
    app.ticks(1);
    assert_eq!(app.value(mage, "Mana"), 45.0);
    assert_eq!(
        edit(&mut app, &root, RULES),
        Ok(Vec::new()),
        "undoing the edit is news too"
    );
}

#[test]
fn files_that_come_later_are_noticed_even_an_import_that_was_missing() {
    let rules =
        "import.curves = ['../armor.csv']\nattributes.Armor = { derive = 'curve(Plate, 1)' }";
    let root = folder(&[("rules/main.toml", rules)]);
    let mut app = app(root.path(), "rules", Role::DedicatedServer);
    assert!(matches!(news(&app), [Err(report)] if report.contains("armor.csv")));

    let table = root.path().join("armor.csv");
    std::fs::write(&table, "---,1\nPlate,30").unwrap();
    notice(&app, AssetSourceEvent::AddedAsset("armor.csv".into()));
    wait(&mut app, |app| app.spellwire().role().is_some());
    let knight = app.world_mut().spawn(Actor::new()).id();
    app.ticks(1);

    std::fs::write(&table, "---,1\nPlate,40").unwrap();
    notice(&app, AssetSourceEvent::ModifiedAsset("armor.csv".into()));
    wait(&mut app, |app| app.value(knight, "Armor") == 40.0);

    std::fs::write(root.path().join("rules/more.toml"), "attributes.Grit = 3").unwrap();
    wait(&mut app, |app| news(app).len() == 3);
    assert_eq!(app.value(knight, "Grit"), 3.0);
}

#[test]
fn a_file_that_is_empty_or_cut_short_is_held_back_until_that_is_confirmed() {
    let root = folder(&[("rules/main.toml", RULES)]);
    let mut app = app(root.path(), "rules", Role::Offline);
    let mage = app.local();
    app.order(mage, |it| _ = it.activate("Ward", ()));
    app.ticks(1);
    let without_bolt = RULES.split("[abilities.Bolt]").next().unwrap();
    let without_bolt = without_bolt.replace(", \"Bolt\"", "");
    for passing in ["tick_rate = 50", &without_bolt] {
        let report = edit(&mut app, &root, passing).unwrap_err();
        assert!(report.contains("held back"), "{report}");
        assert_eq!(edit(&mut app, &root, RULES), Ok(Vec::new()));
        assert_eq!(app.value(mage, "Mana"), 45.0);
    }
    edit(&mut app, &root, &without_bolt).unwrap_err();
    app.world_mut().trigger(bevy_spellwire::ConfirmReload);
    app.ticks(2);
    assert!(matches!(news(&app).last(), Some(Ok(lost)) if lost[0].name() == "Bolt"));
}

#[test]
fn included_files_and_tables_load_and_a_new_one_is_noticed() {
    let main = "include = ['heroes/**/*.toml']\nimport.archetypes = ['foes.csv']";
    let root = folder(&[
        ("rules/main.toml", main),
        ("rules/foes.csv", "Name,Armor\nWolf,3"),
        ("rules/heroes/ann/stats.toml", "attributes.Armor = 1"),
    ]);
    let empty = root.path().join("rules/heroes/bob");
    std::fs::create_dir(&empty).unwrap();
    let mut app = app(root.path(), "rules", Role::DedicatedServer);
    assert_eq!(news(&app), []);
    assert!(app.spellwire().rules().unwrap().archetype("Wolf").is_ok());

    let draft = root.path().join("draft");
    std::fs::write(&draft, "attributes.Rage = 1").unwrap();
    std::fs::rename(draft, empty.join("stats.toml")).unwrap();
    wait(&mut app, |app| !news(app).is_empty());
    assert!(app.spellwire().rules().unwrap().attribute("Rage").is_ok());

    let shown = format!("{main}\narchetypes.Pet.display.icon = 'a'");
    for icon in ["a", "b"] {
        assert_eq!(
            edit(&mut app, &root, &shown.replace("'a'", &format!("'{icon}'"))),
            Ok(Vec::new())
        );
        let rules = app.spellwire().rules().unwrap();
        assert_eq!(
            rules
                .display(rules.archetype("Pet").unwrap())
                .get_str("icon"),
            Some(icon)
        );
    }
}
