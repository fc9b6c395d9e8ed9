//! `spellwire sim`.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::process::{folder, run_in};
use crate::{Run, command};

const NAME: &str = "=<script>alert(1)</script>";
const FIGHT: &str = r#"
    attributes = { Health = 1000, Power = 10 }
    context.critical = "flag"

    [abilities."=<script>alert(1)</script>"]
    cooldown = "1s"
    steps = [
      { target = "actor" },
      { set = "context.critical", value = "chance(50%)" },
      { modify = "Health", add = "-Power * (1 + context.critical)", on = "targets" },
    ]

    [simulation]
    title = "</title><script>\u001b[2J"
    duration = "4s"
    actors.dummy.team = 2
    actors.hero.abilities = ["=<script>alert(1)</script>"]
    actors.hero.priority = [{ use = "=<script>alert(1)</script>" }]
"#;

/// A folder with `a.toml`, and `b.toml`, whose hero hits twice as hard.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let stronger = FIGHT.replace("Power = 10", "Power = 20");
        Self(folder(&[("a.toml", FIGHT), ("b.toml", &stronger)]))
    }

    fn sim(&self, args: &str) -> Run {
        run_in(&self.0, &format!("sim {args}"))
    }

    fn json(&self, args: &str) -> Value {
        let run = self.sim(&format!("{args} --json"));
        assert_eq!((run.status, &*run.stderr), (Some(0), ""));
        serde_json::from_str(&run.stdout).unwrap()
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.path().join(file)).unwrap()
    }

    fn rows(&self, file: &str) -> Vec<Vec<String>> {
        csv::Reader::from_reader(self.read(file).as_bytes())
            .deserialize()
            .map(Result::unwrap)
            .collect()
    }
}

#[test]
fn json_and_csv_carry_the_same_figures() {
    let folder = Folder::new();
    let report = folder.json("a.toml --fights 50 --csv out.csv");
    let (hero, rows) = (&report["actors"]["hero"], folder.rows("out.csv"));
    assert_eq!(report["fights"], 50);
    assert_eq!(hero["abilities"][NAME]["uses"], 4.0);
    let cell = |figure| {
        &rows
            .iter()
            .find(|row| row[1] == "hero" && row[4] == figure)
            .unwrap()[5]
    };
    for figure in ["dps", "dps_ci95", "win_rate"] {
        assert_eq!(*cell(figure), hero[figure].as_number().unwrap().to_string());
    }
    assert_eq!(
        *cell("flags.critical"),
        hero["abilities"][NAME]["flags"]["critical"].to_string()
    );
}

#[test]
fn a_fight_in_the_csv_plays_again_from_its_seed() {
    let folder = Folder::new();
    folder.json("a.toml --fights 3 --seed 9 --csv-fights out.csv");
    let rows = folder.rows("out.csv");
    assert_eq!(rows.len(), 6);
    for row in rows.iter().filter(|row| row[3] == "hero") {
        let replay = folder.json(&format!("a.toml --replay {}", row[1]));
        assert_eq!(replay["actors"]["hero"]["dps"].to_string(), row[4]);
        assert!(replay["log"].to_string().contains("the time is up"));
    }
}

#[test]
fn a_comparison_a_sweep_and_a_link_are_reported_together() {
    let report = Folder::new()
        .json("a.toml --fights 6 --compare b.toml --sweep hero.Power=10..20 --steps 2 --net 100ms");
    let number = |path| report.pointer(path).unwrap().as_f64().unwrap();
    let dps = number("/actors/hero/dps");
    assert_eq!(number("/compare/actors/hero/dps"), 2.0 * dps);
    assert_eq!(
        report["difference"]["actors"]["hero"]["dps"]["significant"],
        true
    );
    assert!((number("/sweeps/0/dps_weight") - dps / 10.0).abs() < 1e-9);
    assert_eq!(number("/net_cost/actors/hero/dps/change"), 0.0);
}

#[test]
fn names_stay_text_in_the_terminal_the_page_and_the_csv() {
    let folder = Folder::new();
    let mut command = command(&[
        "sim", "a.toml", "--replay", "1", "--html", "out.html", "--csv", "out.csv",
    ]);
    let run = Run::from(
        command
            .env("CLICOLOR_FORCE", "1")
            .current_dir(folder.0.path())
            .output()
            .unwrap(),
    );
    let (page, sheet) = (folder.read("out.html"), folder.read("out.csv"));
    for output in [&run.stdout, &page, &sheet] {
        assert!(output.contains(r"\u{1b}[2J") && !output.contains("\u{1b}[2J"));
    }
    assert!(!page.contains("<script") && !page.contains("src=") && !page.contains("href="));
    assert_eq!(page.matches("<svg").count(), 5);
    assert!(sheet.contains(",'=<script>") && !sheet.contains(",=<script>"));
}

#[test]
fn a_page_can_be_drawn_of_numbers_of_any_size() {
    let folder = Folder::new();
    for (health, power) in [
        ("1e308", "1e307"),
        ("1e-300", "1e-302"),
        ("1e17", "64"),
        ("0", "0"),
    ] {
        let text = FIGHT.replace(
            "Health = 1000, Power = 10",
            &format!("Health = {health}, Power = {power}"),
        );
        fs::write(folder.0.path().join("c.toml"), text).unwrap();
        let run = folder.sim("c.toml --fights 4 --html out.html --sweep hero.Power=1e-9..2e-9");
        assert_eq!(run.status, Some(0), "{}", run.stderr);
    }
}

#[test]
fn a_wrong_call_names_its_cause_and_exits_with_2() {
    let folder = Folder::new();
    for (args, words) in [
        ("missing.toml", "missing.toml"),
        ("a.toml --compare missing.toml", "missing.toml"),
        ("a.toml --fights 0", "from 1 to"),
        ("a.toml --threads 0", "--threads"),
        ("a.toml --net soon", "--net"),
        ("a.toml --sweep Power", "mage.Intelligence=10..30"),
        ("a.toml --sweep hero.Powr=1..2", "did you mean"),
        ("a.toml --replay 1 --fights 2", "cannot be used with"),
        ("a.toml --html nowhere/out.html", "folder does not exist"),
        ("a.toml --html b.toml", "rules file"),
        ("a.toml --html out --csv ./out", "both"),
    ] {
        let run = folder.sim(args);
        assert_eq!((run.status, &*run.stdout), (Some(2), ""), "{args}");
        assert!(run.stderr.contains(words), "{args}: {}", run.stderr);
    }
}

#[test]
fn the_starter_simulation_runs() {
    let folder = Folder::new();
    assert!(
        command(&["init", "game"])
            .current_dir(folder.0.path())
            .output()
            .unwrap()
            .status
            .success()
    );
    assert!(
        folder.json("game/simulation.toml --fights 5")["actors"]["mage"]["dps"]
            .as_f64()
            .unwrap()
            > 0.0
    );
}

#[test]
fn the_examples_differ_in_when_the_shield_goes_up() {
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/simulations");
    let first_use = |file| {
        let run = crate::spellwire(&["sim", &format!("{examples}/{file}"), "--replay", "1"]);
        assert_eq!((run.status, &*run.stderr), (Some(0), ""));
        let is_use = |line: &&str| line.contains("player: ") && line.ends_with(" activated");
        run.stdout.lines().find(is_use).unwrap().to_owned()
    };
    assert!(first_use("as-shipped.toml").contains("Meteor"));
    assert!(first_use("shield-first.toml").contains("Shield"));
}

#[test]
fn a_folder_in_place_of_the_file_is_refused_with_the_reason() {
    let run = run_in(&folder(&[("a.toml", FIGHT), ("rules.toml", "")]), "sim .");
    assert_eq!(run.status, Some(2));
    assert!(
        run.stderr.contains("name the simulation's own file"),
        "{}",
        run.stderr
    );
}
