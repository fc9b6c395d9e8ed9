//! `serve --agones` and `--matches`, on loopback.

#![cfg(unix)]

mod sidecar;

use std::io::Write;
use std::net::TcpStream;
use std::process::Stdio;

use serde_json::{Value, json};
use spellwire_udp::agones::Agones;
use tempfile::TempDir;

use self::sidecar::{Manner, Sidecar};
use crate::demo::brawl;
use crate::process::{Running, after, report, run_in, words};
use crate::{Run, command};

const HEALTH: &str = "POST /health";

fn studio(phases: &str) -> TempDir {
    let folder = brawl(phases);
    std::fs::write(folder.path().join("join.key"), "k".repeat(32)).unwrap();
    folder
}

struct GameServer {
    process: Running,
    address: String,
    metrics: String,
}

impl GameServer {
    fn start(folder: &TempDir, sidecar: &Sidecar) -> Self {
        let line = format!(
            "serve --agones --rules . --listen 127.0.0.1:0 --metrics 127.0.0.1:0 \
             --join-key join.key --record {}.rec --seconds 120 --json",
            sidecar.state().name
        );
        let child = command(&words(&line))
            .env("AGONES_SDK_HTTP_PORT", sidecar.port().to_string())
            .current_dir(folder)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn();
        let mut process = Running(child.unwrap());
        Self {
            metrics: process.logged("metrics at http://").replace("/metrics", ""),
            address: process.logged("listening on "),
            process,
        }
    }

    fn bots(&self, folder: &TempDir, flags: &str) -> Running {
        let line = format!("bots --rules . --connect {} --json {flags}", self.address);
        Running::start(folder, &line)
    }

    fn ticks(&self) -> u64 {
        let mut scrape = TcpStream::connect(&self.metrics).unwrap();
        scrape.write_all(b"GET /metrics HTTP/1.0\r\n\r\n").unwrap();
        after(scrape, "spellwire_ticks_total ").parse().unwrap()
    }

    fn terminate(mut self) -> Value {
        self.process.signal("TERM");
        report(&self.process.finish())
    }
}

#[track_caller]
fn assert_refused(run: &Run, words: &str) {
    assert_eq!(run.status, Some(2), "{}", run.stderr);
    assert!(run.stderr.contains(words), "{}", run.stderr);
}

#[test]
fn each_server_of_a_fleet_plays_the_match_that_it_is_allocated_and_admits_no_other() {
    let folder = studio("");
    let sidecars = ["one", "two", "spare"].map(Sidecar::new);
    let [mut one, two, spare] = [0, 1, 2].map(|n| GameServer::start(&folder, &sidecars[n]));
    let own = "--count 2 --join-key join.key --match duel-81";
    // These dial before the server has heard of its match.
    let mut early = one.bots(&folder, own);
    sidecars[0].until(|it| it.count(HEALTH) > 0);
    assert_eq!(one.ticks(), 0);
    sidecars[0].allocate(json!({ "spellwire/match": "duel-81", "spellwire/fight-seconds": "8" }));
    sidecars[1].allocate(json!({}));

    assert_refused(&two.bots(&folder, own).finish(), "for another match");
    assert_refused(
        &two.bots(&folder, "--join-key join.key").finish(),
        "names no match",
    );
    let token = run_in(&folder, "token --join-key join.key --player 5 --match two").stdout;
    let mut guest = two.bots(&folder, &format!("--seconds 0.1 --token {token}"));
    assert_eq!(report(&guest.finish())["connected"], 1);

    sidecars[0].until(|it| it.state == "Shutdown");
    let replay = run_in(&folder, "replay one.rec --json");
    assert_eq!(replay.stderr, "", "the recording is whole by now");
    assert_eq!(report(&early.finish())["connected"], 2);
    assert!(
        one.process.0.try_wait().unwrap().is_none(),
        "it waits for SIGTERM"
    );
    let served = one.terminate();
    assert_eq!(
        (&served["matches"], &served["clients_peak"]),
        (&json!(1), &json!(2))
    );
    assert!(report(&replay)["ticks"].as_u64() >= Some(8 * 60));

    assert_eq!(two.terminate()["matches"], 0);
    assert_eq!(spare.terminate()["ticks"], 0);
    for sidecar in &sidecars {
        let state = sidecar.state();
        assert_eq!(state.calls[0], "POST /ready");
        assert_eq!(
            (state.count("POST /ready"), state.count("POST /shutdown")),
            (1, 1)
        );
    }
}

#[test]
fn a_match_without_players_ends_by_its_phases_and_takes_its_seed_from_the_allocation() {
    let folder = studio("[phases]\nGameplay.duration = 0.3\nPostGameplay.duration = 0.2");
    let hashes = [("a", "7"), ("b", "7"), ("c", "8")].map(|(name, seed)| {
        let sidecar = Sidecar::new(name);
        let server = GameServer::start(&folder, &sidecar);
        sidecar.allocate(json!({ "spellwire/seed": seed }));
        sidecar.until(|it| it.state == "Shutdown");
        assert_eq!(server.terminate()["matches"], 1);
        report(&run_in(&folder, &format!("replay {name}.rec --json")))["state_hash"].clone()
    });
    assert!(
        hashes[0] == hashes[1] && hashes[1] != hashes[2],
        "{hashes:?}"
    );
}

#[test]
fn a_sidecar_that_is_late_silent_or_broken_holds_up_no_tick() {
    let (folder, sidecar) = (studio(""), Sidecar::late("one"));
    let mut server = GameServer::start(&folder, &sidecar);
    server.process.logged("fails on /ready");
    sidecar.start();
    sidecar.allocate(json!({ "spellwire/fight-seconds": "4" }));
    server.process.logged("allocated to match one");

    let reports = {
        let mut state = sidecar.state();
        state.manner = Manner::Silent;
        state.count(HEALTH)
    };
    sidecar.until(|it| it.count(HEALTH) > reports);
    let ticks = server.ticks();
    sidecar.until(|_| server.ticks() > ticks + 30);
    assert_eq!(
        sidecar.state().count(HEALTH),
        reports + 1,
        "that call is still waiting"
    );

    sidecar.state().manner = Manner::Broken;
    sidecar.until(|it| it.count("POST /shutdown") > 1);
    assert_eq!(server.terminate()["matches"], 1);
}

#[test]
fn a_crash_or_a_freeze_ends_the_health_reports_of_that_server_alone() {
    let folder = studio("");
    let sidecars = ["crashed", "frozen", "sound"].map(Sidecar::new);
    let [crashed, frozen, sound] = [0, 1, 2].map(|n| GameServer::start(&folder, &sidecars[n]));
    for sidecar in &sidecars {
        sidecar.allocate(json!({}));
        sidecar.until(|it| it.count(HEALTH) > 1);
    }
    drop(crashed);
    frozen.process.signal("STOP");
    for sidecar in &sidecars[..2] {
        sidecar.until(|it| it.is_unhealthy());
        assert_eq!(sidecar.state().state, "Allocated");
    }
    let reports = sidecars[2].state().count(HEALTH);
    sidecars[2].until(|it| it.count(HEALTH) > reports);
    let mut bots = sound.bots(
        &folder,
        "--join-key join.key --match sound --count 1 --seconds 0.1",
    );
    assert_eq!(report(&bots.finish())["connected"], 1);
}

#[test]
fn a_loop_that_hangs_is_not_reported_healthy_by_the_threads_that_still_run() {
    let sidecar = Sidecar::new("one");
    let agones = Agones::ready(sidecar.port()).unwrap();
    agones.heartbeat();
    sidecar.until(|it| it.count(HEALTH) > 0 && it.is_unhealthy());
    assert_eq!(sidecar.state().count(HEALTH), 1);
    agones.heartbeat();
    sidecar.until(|it| it.count(HEALTH) == 2);
}

#[test]
fn a_lost_answer_to_ready_does_not_hand_an_allocated_server_back() {
    let sidecar = Sidecar::new("one");
    sidecar.state().manner = Manner::Broken;
    let agones = Agones::ready(sidecar.port()).unwrap();
    sidecar.allocate(json!({}));
    sidecar.until(|it| it.calls.len() > 2);
    sidecar.state().manner = Manner::Prompt;
    sidecar.until(|_| agones.allocation().is_some());
    assert_eq!(sidecar.state().count("POST /ready"), 1);
}

#[test]
fn a_wrong_annotation_is_named_and_the_server_is_given_up() {
    let folder = studio("");
    for (key, value) in [
        ("spellwire/seed", "soon"),
        ("spellwire/fight-seconds", "-1"),
        ("spellwire/match", ""),
        ("spellwire/sead", "1"),
    ] {
        let sidecar = Sidecar::new("one");
        let mut server = GameServer::start(&folder, &sidecar);
        sidecar.allocate(json!({ key: value }));
        assert_refused(&server.process.finish(), key);
        assert_eq!(sidecar.state().state, "Shutdown");
    }
}

#[test]
fn outside_agones_the_flag_is_refused() {
    let mut serve = command(&words("serve --agones --listen 127.0.0.1:0 --seconds 1"));
    let run = serve.env_remove("AGONES_SDK_HTTP_PORT").output().unwrap();
    assert_refused(&run.into(), "AGONES_SDK_HTTP_PORT is not set");
}

#[test]
fn a_server_ends_after_its_matches_whatever_holds_their_phases() {
    let cases = [
        ("", " --fight-seconds 0.2", "Gameplay"),
        (
            "[phases]\nGameplay.duration = 0.2\nPostGameplay.duration = 0.1",
            "",
            "Gameplay",
        ),
        (
            "phases.order = ['Lobby', 'Fight', 'Score']",
            " --fight-seconds 0.2",
            "Fight",
        ),
        (
            "[phases]\norder = ['Fight']\nFight.duration = 0.2",
            "",
            "Fight",
        ),
    ];
    let servers = cases.map(|(phases, flags, fight)| {
        let folder = studio(phases);
        let line = "serve --rules . --listen 127.0.0.1:0 --matches 2 --seconds 60 --json";
        (
            Running::start(&folder, &format!("{line}{flags}")),
            fight,
            folder,
        )
    });
    for (mut server, fight, _folder) in servers {
        let run = server.finish();
        assert_eq!(report(&run)["matches"], 2, "{}", run.stderr);
        let fights = run.stderr.matches(&format!("phase {fight}\n")).count();
        assert_eq!(fights, 2, "{}", run.stderr);
    }
}

#[test]
fn a_server_outside_a_fleet_can_name_its_match() {
    let folder = studio("");
    let line = "serve --rules . --listen 127.0.0.1:0 --seconds 60 --join-key join.key --match a";
    let mut server = Running::start(&folder, line);
    let address = server.logged("listening on ");
    let line =
        format!("bots --rules . --connect {address} --join-key join.key --seconds 0.1 --json");
    let bots = |id| run_in(&folder, &format!("{line} --match {id}"));
    assert_eq!(report(&bots("a"))["connected"], 8);
    assert_refused(&bots("b"), "for another match");
}
