//! `check`, `test`, `eval`, `init`, `schema` and `completions`.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::process::folder;
use crate::{Run, command};

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        Self(folder(files))
    }

    #[track_caller]
    fn run(&self, args: &[&str], status: i32) -> Run {
        let run = Run::from(command(args).current_dir(&self.0).output().unwrap());
        assert_eq!(
            run.status,
            Some(status),
            "{args:?}\n{}{}",
            run.stdout,
            run.stderr
        );
        run
    }

    #[track_caller]
    fn json(&self, args: &[&str], status: i32) -> Value {
        serde_json::from_str(&self.run(&[args, &["--json"]].concat(), status).stdout).unwrap()
    }
}

const PASSES: &str = "scenario.timeline = [{ at = 0, expect = 1, every = 1, until = 2 }]";
const FAILS: &str = "scenario.timeline = [\n{ at = 0, expect = '1 + 1', is = 3 }]";

#[test]
fn check_reports_errors_on_standard_error_and_as_json() {
    let folder = Folder::with(&[("a.toml", "[attributes]\nMight = 1\nArmor = 'Mihgt'")]);
    let run = folder.run(&["check", "a.toml"], 2);
    assert!(
        run.stdout.is_empty() && run.stderr.contains("a.toml:3:10") && !run.stderr.contains('\x1b')
    );
    let error = json!({ "file": "a.toml", "line": 3, "column": 10, "message": "unknown name `Mihgt`; did you mean `Might`?" });
    assert_eq!(
        folder.json(&["check", "a.toml"], 2),
        json!({ "errors": [error], "warnings": [] })
    );
    assert_eq!(
        folder.json(&["check", "missing"], 2)["errors"][0]["file"],
        "missing"
    );
}

#[test]
fn warnings_fail_a_check_only_when_asked() {
    let folder = Folder::with(&[("a.toml", "abilities.A.trigger = 'Event.Hit'")]);
    assert_eq!(folder.json(&["check", "."], 0)["warnings"][0]["line"], 1);
    folder.run(&["check", ".", "--deny-warnings"], 1);
}

#[test]
fn test_exits_with_1_for_a_failed_check_and_2_for_a_file_that_does_not_load() {
    let folder = Folder::with(&[
        ("a.toml", PASSES),
        ("b.toml", FAILS),
        ("c.toml", "[scenario]\ntitel = ''"),
        ("rules.toml", ""),
    ]);
    let totals = |args: &[&str], status| {
        ["passed", "failed", "checks"].map(|key| folder.json(args, status)[key].as_u64().unwrap())
    };
    assert_eq!(totals(&["test", "a.toml"], 0), [1, 0, 3]);
    assert_eq!(totals(&["test", "a.toml", "b.toml", "--log"], 1), [1, 1, 4]);
    assert_eq!(totals(&["test", "."], 2), [1, 2, 4]);
    let said = folder.run(&["test", "b.toml"], 1).stdout;
    assert!(
        said.contains("b.toml:2:1") && said.contains("to be 3, but it is 2"),
        "{said}"
    );
}

#[test]
fn test_never_passes_by_finding_nothing() {
    let folder = Folder::with(&[("rules.toml", "")]);
    for path in [".", "rules.toml", "missing"] {
        folder.run(&["test", path], 2);
    }
}

#[test]
fn test_takes_a_tick_rate() {
    let waits = "effects.E.duration = 0.25\nscenario.actors.a.effects = ['E']\nscenario.timeline = [{ at = 0.1, expect = 'a.stacks(E)' }]";
    let folder = Folder::with(&[("a.toml", waits)]);
    folder.run(&["test", "a.toml"], 0);
    folder.run(&["test", "a.toml", "--tick-rate", "2"], 1);
    folder.run(&["test", "a.toml", "--tick-rate", "0"], 2);
}

#[test]
fn eval_reads_a_fresh_actor() {
    let folder = Folder::with(&[(
        "a.toml",
        "attributes.Vigor = 4\narchetypes.Ox.attributes.Vigor = 9",
    )]);
    assert_eq!(
        folder
            .run(&["eval", "--rules", "a.toml", "-Vigor * 2.5"], 0)
            .stdout,
        "-10\n"
    );
    let args = [
        "eval",
        "--rules",
        "a.toml",
        "Vigor * level",
        "--archetype",
        "Ox",
        "--level",
        "2",
    ];
    assert_eq!(folder.json(&args, 0), json!({ "value": 18.0 }));
    assert_eq!(
        folder.run(&["eval", "Health == MaxHealth"], 0).stdout,
        "1\n"
    );
    assert!(
        folder
            .run(&["eval", "Helth"], 2)
            .stderr
            .contains("did you mean `Health`")
    );
    assert!(
        folder
            .run(&["eval", "1 / 0"], 2)
            .stderr
            .contains("not finite")
    );
}

#[test]
fn init_writes_a_project_that_checks_and_passes_and_replaces_nothing() {
    let folder = Folder::with(&[]);
    folder.run(&["init", "new/game"], 0);
    for path in ["new/game", "new/game/simulation.toml"] {
        folder.run(&["check", path, "--deny-warnings"], 0);
    }
    assert_eq!(folder.json(&["test", "new"], 0)["passed"], 1);
    let schema =
        fs::read_to_string(folder.0.path().join("new/game/spellwire.schema.json")).unwrap();
    assert_eq!(schema, folder.run(&["schema"], 0).stdout);

    let folder = Folder::with(&[("simulation.toml", "mine")]);
    assert!(
        folder
            .run(&["init", "."], 2)
            .stderr
            .contains("simulation.toml")
    );
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 1);
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(
            Folder::with(&[])
                .run(&["completions", shell], 0)
                .stdout
                .contains("tick-rate")
        );
    }
}

/// Each block of TOML starts with a comment that names the file which it is added to.
#[test]
fn the_tutorial_builds_rules_that_pass_their_scenario() {
    let tutorial = fs::read_to_string(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../docs/tutorial.md"
    ))
    .unwrap();
    let folder = Folder::with(&[]);
    for block in tutorial.split("```toml\n# duel/").skip(1) {
        let (name, text) = block.split("```").next().unwrap().split_once('\n').unwrap();
        let path = folder.0.path().join(name);
        fs::write(&path, fs::read_to_string(&path).unwrap_or_default() + text).unwrap();
    }
    folder.run(&["check", "fight.toml", "--deny-warnings"], 0);
    assert_eq!(folder.json(&["test", "."], 0)["passed"], 2);
}

#[test]
fn test_passes_over_no_file_that_was_meant_as_a_scenario() {
    for text in [
        "[Scenario]",
        "[ senario ]",
        "[scenarios]",
        "SCENARIO.title = 'a'",
        "[test]\ntimeline = []",
        "[[check.timeline]]",
    ] {
        let other = "[package]\nscenario_count = 2\n[attributes]\nTimeline = 1\nScenario = 2";
        let folder = Folder::with(&[("a.toml", PASSES), ("b.toml", text), ("c.toml", other)]);
        assert_eq!(folder.json(&["test", "."], 2)["failed"], 1, "{text}");
    }
}

#[cfg(unix)]
#[test]
fn test_follows_links_and_runs_each_file_once() {
    let (folder, linked) = (
        Folder::with(&[("a.toml", PASSES)]),
        folder(&[("b.toml", FAILS)]),
    );
    for (target, name) in [
        (linked.path(), "one"),
        (linked.path(), "two"),
        ("nowhere".as_ref(), ".#a.toml"),
        (folder.0.path(), "loop"),
    ] {
        std::os::unix::fs::symlink(target, folder.0.path().join(name)).unwrap();
    }
    let report = folder.json(&["test", "."], 1);
    assert_eq!(
        (&report["passed"], &report["failed"]),
        (&json!(1), &json!(1))
    );
}
