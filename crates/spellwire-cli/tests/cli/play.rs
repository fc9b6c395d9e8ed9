//! `demo`, `serve` and `bots`, over real UDP on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Run, command, spellwire};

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

#[track_caller]
pub fn report(run: &Run) -> Value {
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    serde_json::from_str(&run.stdout).unwrap()
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

pub fn run_in(folder: &TempDir, line: &str) -> Run {
    command(&words(line))
        .current_dir(folder)
        .output()
        .unwrap()
        .into()
}

pub fn brawl(phases: &str) -> TempDir {
    folder(&[
        ("rules.toml", BRAWL),
        ("phases.toml", phases),
        ("CT.csv", "---,1\nPunch,3\n"),
    ])
}

/// A child process that does not outlive its test.
pub struct Running(Child);

impl Running {
    pub fn start(folder: &TempDir, line: &str) -> Self {
        let mut command = command(&words(line));
        command
            .current_dir(folder)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        Self(command.spawn().unwrap())
    }

    /// What follows `marker` in the next line of the log that has it.
    pub fn logged(&mut self, marker: &str) -> String {
        after(self.0.stderr.as_mut().unwrap(), marker)
    }

    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.0.id());
        assert!(
            std::process::Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
    }

    pub fn finish(&mut self) -> Run {
        let stdout = self
            .0
            .stdout
            .take()
            .map(|out| std::io::read_to_string(out).unwrap());
        let stderr = std::io::read_to_string(self.0.stderr.take().unwrap()).unwrap();
        let status = self.0.wait().unwrap().code();
        Run {
            status,
            stdout: stdout.unwrap_or_default(),
            stderr,
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn after(stream: impl Read, marker: &str) -> String {
    let mut lines = BufReader::with_capacity(1, stream)
        .lines()
        .map(Result::unwrap);
    let rest = lines.find_map(|line| Some(line.split_once(marker)?.1.to_owned()));
    rest.unwrap_or_else(|| panic!("{marker:?} never came"))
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

#[cfg(unix)]
#[test]
fn a_server_takes_bots_shows_metrics_and_reports_on_sigterm() {
    let rules = brawl("");
    let mut server = Running::start(
        &rules,
        "serve --listen 127.0.0.1:0 --metrics 127.0.0.1:0 --seconds 60 --json",
    );
    let metrics = server.logged("metrics at http://").replace("/metrics", "");
    let address = server.logged("listening on ");

    let bots = report(&spellwire(&words(&format!(
        "bots --connect {address} --count 4 --seconds 2 --json"
    ))));
    assert_eq!(bots["connected"], 4);
    assert!(bots["casts_seen_least"].as_u64() > Some(0), "{bots}");
    let other = run_in(
        &rules,
        &format!("bots --connect {address} --rules . --count 1 --seconds 1"),
    );
    assert_eq!(other.status, Some(2));
    assert!(other.stderr.contains("rules differ"), "{}", other.stderr);

    let mut stray = TcpStream::connect(&metrics).unwrap();
    stray
        .write_all(b"POST / HTTP/1.1\r\nContent-Length: 999999999999999\r\n\r\n")
        .unwrap();
    assert_eq!(after(stray, "HTTP/1.0 "), "404 Not Found");
    let mut scrape = TcpStream::connect(metrics).unwrap();
    scrape.write_all(b"GET /metrics HTTP/1.0\r\n\r\n").unwrap();
    assert!(
        after(scrape, "spellwire_casts_started_total ")
            .parse::<u64>()
            .unwrap()
            > 0
    );

    server.signal("TERM");
    let served = report(&server.finish());
    assert_eq!(
        (&served["clients_peak"], &served["clients_dropped"]),
        (&json!(4), &json!(0))
    );
}

#[test]
fn a_secured_server_admits_only_bots_that_verify_it_and_hold_a_token() {
    let made = || rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    let (own, other) = (made(), made());
    let files = folder(&[
        ("cert.pem", &own.cert.pem()),
        ("key.pem", &own.signing_key.serialize_pem()),
        ("other.pem", &other.cert.pem()),
        ("join.key", &"k".repeat(32)),
    ]);
    let line =
        "serve --listen 127.0.0.1:0 --seconds 60 --cert cert.pem --key key.pem --join-key join.key";
    let mut server = Running::start(&files, line);
    let address = server.logged("listening on ");
    let bots = |flags: &str| {
        run_in(
            &files,
            &format!("bots --connect {address} --seconds 0.1 --json {flags}"),
        )
    };
    let token = |seconds| {
        run_in(
            &files,
            &format!("token --join-key join.key --player 9 --seconds {seconds}"),
        )
        .stdout
    };

    assert_eq!(
        report(&bots(&format!("--ca cert.pem --token {}", token(60))))["connected"],
        1
    );
    assert_eq!(
        report(&bots("--unverified --join-key join.key --count 2"))["connected"],
        2
    );
    for (flags, word) in [
        ("--ca cert.pem".to_owned(), "needs a join token"),
        (format!("--ca cert.pem --token {}", token(0)), "expired"),
        (
            "--ca other.pem --join-key join.key".to_owned(),
            "certificate",
        ),
    ] {
        let run = bots(&flags);
        assert_eq!(run.status, Some(2), "{flags}");
        assert!(run.stderr.contains(word), "{}", run.stderr);
    }
}
