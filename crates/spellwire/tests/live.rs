//! Which changes of the rules' files a watcher may put into a running match.

use spellwire::live::Loss;
use spellwire::{Rules, Seed, World};

const MAIN: &str = r#"
[attributes]
Health = { base = 80, max = "MaxHealth" }

[archetypes.Knight]
abilities = ["Rest"]

[effects.Unused]
duration = 3

[[abilities.Rest.steps]]
wait = 1
[[abilities.Rest.steps]]
modify = "Health"
add = 25

[attributes.MaxHealth]
derive = 100
"#;
const PHASES: &str = "import.curves = ['t.csv']\n[phases]\norder = ['A', 'B']\nA.duration = 600\n";
const TABLE: &str = "---,1\nFirst,10\nSecond,250\n";

fn rules(main: &str, phases: &str, table: &str) -> Option<Rules> {
    let builder = Rules::builder().text("main.toml", main);
    let builder = builder.text("phases.toml", phases);
    builder.import("t.csv", table.as_bytes()).build().ok()
}

fn world() -> World {
    let rules = rules(MAIN, PHASES, TABLE).unwrap();
    let mut world = World::new(rules.clone(), Seed(0));
    world.spawn(rules.archetype("Knight").unwrap()).unwrap();
    world
}

#[test]
fn no_file_that_is_cut_at_any_byte_passes() {
    let world = world();
    let mut cuts = Vec::new();
    cuts.extend((0..MAIN.len()).map(|end| [&MAIN[..end], PHASES, TABLE]));
    cuts.extend((0..PHASES.len()).map(|end| [MAIN, &PHASES[..end], TABLE]));
    cuts.extend((0..TABLE.len()).map(|end| [MAIN, PHASES, &TABLE[..end]]));
    let mut held = 0;
    for files @ [main, phases, table] in cuts {
        let is_whole = files.map(str::trim_end) == [MAIN, PHASES, TABLE].map(str::trim_end);
        if let Some(rules) = rules(main, phases, table) {
            assert_eq!(world.loss_under(&rules).is_none(), is_whole, "{files:?}");
            held += usize::from(!is_whole);
        }
    }
    assert!(held > 10, "{held}");
}

#[test]
fn an_edit_that_is_also_cut_short_is_held_back() {
    let edited = rules(
        MAIN,
        "import.curves = ['t.csv']\nphases.order = ['A', 'C']\n",
        TABLE,
    );
    let loss = world().loss_under(&edited.unwrap());
    assert_eq!(loss, Some(Loss::CutShort("phases.toml".into())));
}

#[test]
fn dropping_what_an_actor_holds_is_a_loss_wherever_it_stood() {
    let renamed = rules(&MAIN.replace("Rest", "Nap"), PHASES, TABLE).unwrap();
    let loss = world().loss_under(&renamed).unwrap();
    assert!(loss.to_string().contains("\"Rest\" was dropped"), "{loss}");
}

#[test]
fn tuning_adding_moving_and_dropping_what_nobody_holds_pass() {
    let moved = MAIN.split_once("[attributes.MaxHealth]").unwrap().0;
    for (main, phases) in [
        (MAIN.replace("100", "10"), PHASES.to_owned()),
        (MAIN.replace("wait = 1", "cast = 2"), PHASES.to_owned()),
        (
            MAIN.replace("[effects.Unused]\nduration = 3", ""),
            PHASES.to_owned(),
        ),
        (MAIN.to_owned() + "[effects.New]", PHASES.to_owned()),
        (
            moved.to_owned(),
            format!("attributes.MaxHealth.derive = 90\n{PHASES}"),
        ),
    ] {
        let rules = rules(&main, &phases, TABLE).unwrap();
        assert_eq!(world().loss_under(&rules), None, "{main}");
    }
}
