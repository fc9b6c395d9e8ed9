//! `demo`, over real UDP on loopback.

use serde_json::json;
use tempfile::TempDir;

use crate::process::{Running, after, folder, report, run_in, words};
use crate::spellwire;

const BRAWL: &str = r#"
[attributes]
Health = { base = 1000, min = 0 }
[effects.Bruise]
modifiers = [{ attribute = "Health", add = "-curve(Punch, level)" }]
[abilities.Punch]
cooldown = "0.2s"
steps = [{ target = "actor", range = 1 }, { apply = "Bruise", on = "targets" }]
[archetypes.Boxer]
abilities = ["Punch"]
priority = [{ use = "Punch" }]
[import]
curves = ["CT.csv"]
"#;

pub fn brawl(phases: &str) -> TempDir {
    folder(&[
        ("rules.toml", BRAWL),
        ("phases.toml", phases),
        ("CT.csv", "---,1\nPunch,3\n"),
    ])
}

#[test]
fn a_match_runs_from_loading_to_post_gameplay_on_an_average_link() {
    let report = report(&spellwire(&words(
        "demo --bots 16 --seconds 10 --net average --json",
    )));
    let phases =
        "Loading NewGame LoadGameData Initiate Setup Preload PreGameplay Gameplay PostGameplay";
    assert_eq!(report["phases"], json!(words(phases)));
    assert_eq!(
        (&report["clients"], &report["diverged_clients"]),
        (&json!(16), &json!(0))
    );
    for seen in [
        "/flags/blocked",
        "/flags/critical",
        "/effects/Hit",
        "/cues/Cue.Damage",
        "/casts_seen",
    ] {
        assert!(
            report.pointer(seen).unwrap().as_u64() > Some(0),
            "{seen} in {report}"
        );
    }
}

#[test]
fn the_log_tells_of_a_users_rules_with_imported_curves_in_plain_text() {
    let run = run_in(&brawl(""), "demo --rules . --bots 2 --seconds 1");
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    for text in [
        "Waiting for 2 players",
        "Boxer 1 uses Punch",
        "Boxer 2 takes Bruise from Boxer 1",
        "0 diverged",
    ] {
        assert!(run.stdout.contains(text), "{}", run.stdout);
    }
    assert!(!run.stdout.contains('\x1b'));
}

#[test]
fn a_match_follows_a_rulesets_own_phases_and_ends_even_if_they_loop() {
    let own = "[phases]\norder = ['Lobby', 'Round', 'Results']";
    let looping =
        format!("{own}\n[phases.Round]\nduration = '5min'\nnext = [{{ phase = 'Lobby' }}]");
    for phases in [own, &looping, "phases.order = ['Results']"] {
        let report = report(&run_in(
            &brawl(phases),
            "demo --rules . --bots 2 --seconds 1 --json",
        ));
        assert_eq!(
            report["phases"].as_array().unwrap().last().unwrap(),
            "Results"
        );
        assert!(report["effects"]["Bruise"].as_u64() > Some(0), "{report}");
    }
}

#[test]
fn bots_without_a_priority_list_stand_idle_and_say_so() {
    let rules = folder(&[("r.toml", "attributes.Health = 1")]);
    let run = run_in(&rules, "demo --rules r.toml --bots 2 --seconds 0.2 --json");
    assert_eq!(report(&run)["activations"], 0);
    assert!(run.stderr.contains("priority"), "{}", run.stderr);
}

#[test]
fn a_wrong_ruleset_or_flag_exits_with_2_and_names_the_cause() {
    let rules = folder(&[("r.toml", "[attributes]\nHealth = { bse = 1 }")]);
    for (line, word) in [
        ("demo --rules r.toml", "r.toml:2"),
        ("serve --rules missing", "missing"),
        ("demo --bots 0", "--bots"),
        ("demo --seconds nan", "--seconds"),
        ("demo --net slow", "slow"),
        ("serve --listen 0.0.0.0:0", "--join-key"),
        ("token --join-key r.toml", "--player"),
    ] {
        let run = run_in(&rules, line);
        assert_eq!((run.status, &*run.stdout), (Some(2), ""), "{line}");
        assert!(run.stderr.contains(word), "{line}: {}", run.stderr);
    }
}

#[test]
fn a_closed_pipe_ends_the_demo_quietly() {
    let mut demo = Running::start(&folder(&[]), "demo --seconds 30");
    after(demo.0.stdout.take().unwrap(), "Loading");
    let run = demo.finish();
    assert_eq!((run.status, &*run.stderr), (Some(0), ""));
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_the_match_with_its_summary() {
    let mut demo = Running::start(&folder(&[]), "demo --bots 2 --seconds 100");
    after(demo.0.stdout.as_mut().unwrap(), " Gameplay ");
    demo.signal("INT");
    let run = demo.finish();
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    assert!(run.stdout.contains("PostGameplay") && run.stdout.contains("Summary"));
}
