//! `serve`, `bots` and `token`, over real UDP on loopback.

use std::io::Write;
use std::net::TcpStream;

use serde_json::json;

use crate::demo::brawl;
use crate::process::{Running, after, folder, report, run_in, words};
use crate::spellwire;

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

#[test]
fn slow_scrapers_hold_up_no_other_and_head_is_answered() {
    let line = "serve --listen 127.0.0.1:0 --metrics 127.0.0.1:0 --seconds 60";
    let mut server = Running::start(&folder(&[]), line);
    let metrics = server.logged("metrics at http://").replace("/metrics", "");
    let ask = |request: &str| {
        let mut stream = TcpStream::connect(&metrics).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream
    };
    let slow: Vec<_> = (0..70).map(|_| ask("GET /met")).collect();
    let head = std::io::read_to_string(ask("HEAD /metrics HTTP/1.1\r\n\r\n")).unwrap();
    assert!(
        head.starts_with("HTTP/1.0 200") && head.ends_with("\r\n\r\n"),
        "{head}"
    );
    let mut last = slow.last().unwrap();
    last.write_all(b"rics HTTP/1.1\r\n\r\n").unwrap();
    assert_eq!(
        after(last, "HTTP/1.0 "),
        "200 OK",
        "it was still waited for"
    );
}

#[test]
fn bots_fail_when_their_server_dies_just_before_their_time_is_up() {
    let rules = brawl("");
    let line = "serve --rules . --listen 127.0.0.1:0 --seconds 60 --log-level debug";
    let mut server = Running::start(&rules, line);
    let address = server.logged("listening on ");
    let line = format!("bots --rules . --connect {address} --count 1 --seconds 3");
    let mut bots = Running::start(&rules, &line);
    server.logged("joined");
    std::thread::sleep(std::time::Duration::from_secs(1));
    drop(server);
    let run = bots.finish();
    assert_eq!(run.status, Some(1), "{}", run.stderr);
}

#[cfg(target_os = "linux")]
#[test]
fn a_hang_up_stops_a_server_unless_it_runs_under_nohup() {
    for (before, is_stopped) in [
        (&["nohup"][..], false),
        (&["env", "--default-signal=HUP"], true),
    ] {
        let child = std::process::Command::new(before[0])
            .args(&before[1..])
            .arg(env!("CARGO_BIN_EXE_spellwire"))
            .args(words("serve --listen 127.0.0.1:0 --seconds 3 --json"))
            .stdout(std::process::Stdio::piped())
            .stderr(std::process::Stdio::piped())
            .spawn();
        let mut server = Running(child.unwrap());
        server.logged("listening on ");
        server.signal("HUP");
        let ticks = report(&server.finish())["ticks"].as_u64().unwrap();
        assert_eq!(ticks < 120, is_stopped, "{ticks}");
    }
}

#[test]
fn an_error_on_every_tick_is_logged_once_and_counted() {
    let rules = folder(&[(
        "rules.toml",
        "attributes = { Mana = 1, Focus = 0 }
        archetypes.Monk.effects = ['Trance']
        [effects.Trance]
        duration = 'infinite'
        period = 0.02
        modifiers = [{ attribute = 'Mana', add = 'Mana / Focus' }]",
    )]);
    let mut server = Running::start(&rules, "serve --rules . --listen 127.0.0.1:0 --seconds 3");
    let address = server.logged("listening on ");
    run_in(
        &rules,
        &format!("bots --rules . --connect {address} --count 3 --seconds 1"),
    );
    let demo = run_in(&rules, "demo --rules . --bots 2 --seconds 1");
    for log in [server.finish().stderr, demo.stdout] {
        assert_eq!(log.matches("Mana / Focus").count(), 1, "{log}");
        assert!(log.contains("not shown again"), "{log}");
    }
}

#[test]
fn a_file_that_is_empty_or_gone_for_a_while_changes_nothing_in_a_watched_match() {
    let folder = brawl("attributes.Grit = 1");
    let line = "serve --rules . --listen 127.0.0.1:0 --seconds 60 --watch --log-level debug";
    let mut server = Running::start(&folder, line);
    let address = server.logged("listening on ");
    let _bots = Running::start(
        &folder,
        &format!("bots --rules . --connect {address} --count 1"),
    );
    server.logged("joined");
    let path = folder.path().join("rules.toml");
    let text = std::fs::read_to_string(&path).unwrap();
    for passing in [Some(""), text.split("[effects").next(), None] {
        match passing {
            Some(start) => std::fs::write(&path, start).unwrap(),
            None => std::fs::remove_file(&path).unwrap(),
        }
        assert!(server.logged(" rules").contains("held back"));
        std::fs::write(&path, &text).unwrap();
        server.logged("the files say what the running rules do");
    }
}
