//! `--record`, `replay` and `--watch`.

use std::fs;

use serde_json::Value;

use crate::demo::brawl;
use crate::process::{Running, folder, report, run_in};

#[test]
fn a_recorded_demo_replays_to_its_hash_and_a_spoiled_one_says_what_is_wrong() {
    let folder = brawl("");
    let demo = report(&run_in(
        &folder,
        "demo --rules . --bots 2 --seconds 1 --record a.rec --json",
    ));
    fs::remove_file(folder.path().join("CT.csv")).unwrap();
    let whole = report(&run_in(&folder, "replay a.rec --json"));
    assert_eq!(whole["state_hash"], demo["state_hash"]);
    assert_eq!(whole["verified"], true);
    assert!(
        run_in(&folder, "replay a.rec --log")
            .stdout
            .contains("Bruise")
    );

    let path = folder.path().join("b.rec");
    let mut bytes = fs::read(folder.path().join("a.rec")).unwrap();
    fs::write(&path, &bytes[..bytes.len() - 1]).unwrap();
    let cut = run_in(&folder, "replay b.rec --json");
    let ticks = serde_json::from_str::<Value>(&cut.stdout).unwrap()["ticks"].as_u64();
    assert!(
        cut.status == Some(1) && cut.stderr.contains("cut short"),
        "{}",
        cut.stderr
    );
    assert!(Some(50) < ticks && ticks < whole["ticks"].as_u64());

    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    fs::write(&path, bytes).unwrap();
    for (file, why) in [
        ("b.rec", "damaged"),
        ("rules.toml", "not a recording"),
        ("c.rec", "c.rec"),
    ] {
        let run = run_in(&folder, &format!("replay {file} --json"));
        assert_eq!((run.status, &*run.stdout), (Some(2), ""));
        assert!(run.stderr.contains(why), "{}", run.stderr);
    }
}

#[test]
fn an_earlier_releases_recording_plays_and_is_not_called_verified() {
    let folder = brawl("");
    let recording = include_bytes!("../../../spellwire/tests/save/samples/v1-duel.rec");
    fs::write(folder.path().join("a.rec"), recording).unwrap();
    let run = run_in(&folder, "replay a.rec");
    assert_eq!(run.status, Some(0));
    assert!(run.stdout.contains("0.1.0, an earlier release") && !run.stdout.contains("verified"));
    assert_eq!(
        report(&run_in(&folder, "replay a.rec --json"))["verified"],
        false
    );
}

#[test]
fn a_recording_that_cannot_be_written_stops_the_match_before_it_starts() {
    let run = run_in(&brawl(""), "demo --rules . --record nowhere/a.rec");
    assert_eq!((run.status, &*run.stdout), (Some(2), ""));
    assert!(run.stderr.contains("cannot record to `nowhere/a.rec`"));
}

#[cfg(unix)]
#[test]
fn a_watching_server_takes_good_edits_refuses_broken_ones_and_stays_replayable() {
    let folder = brawl("");
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let line = "serve --rules . --listen 127.0.0.1:0 --seconds 60 --watch --record a.rec --json --log-level debug";
    let mut server = Running::start(&folder, line);
    let address = server.logged("listening on ");
    let line = format!("bots --rules . --connect {address} --count 2 --seconds 4 --json");
    let mut bots = Running::start(&folder, &line);
    server.logged("joined");
    server.logged("joined");
    write("more.toml", "attributes.Grit = 'Helth'");
    server.logged("did you mean `Health`");
    server.logged("not reloaded");
    write("more.toml", "attributes.Grit = 'Health'");
    server.logged("reloaded the rules");
    write("CT.csv", "---,1\nPunch,30\n");
    server.logged("reloaded the rules");
    fs::remove_file(folder.path().join("more.toml")).unwrap();
    server.logged("held back");
    server.signal("USR1");
    server.logged("WARN the attribute \"Grit\" lost its value");
    report(&bots.finish());
    server.signal("TERM");
    let served = report(&server.finish());
    assert_eq!(served["clients_dropped"], 0);
    assert_eq!(
        report(&run_in(&folder, "replay a.rec --json"))["ticks"],
        served["ticks"]
    );
}

#[test]
fn a_watched_test_runs_again_when_the_rules_that_it_names_change() {
    let scenario = "[scenario]\nrules = '../rules.toml'\nactors.hero = {}
        timeline = [{ at = 0, expect = 'hero.Health', is = 5 }]";
    let folder = folder(&[("rules.toml", "attributes.Health = ")]);
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    fs::create_dir(folder.path().join("tests")).unwrap();
    write("tests/health.toml", scenario);
    let mut test = Running::start(&folder, "test tests --watch --json");
    test.logged("does not load");
    for (health, verdict) in [("4", "FAILED"), ("5.0", "ok  ")] {
        test.logged("waiting for a change");
        write("rules.toml", &format!("attributes.Health = {health}"));
        test.logged(verdict);
    }
}
