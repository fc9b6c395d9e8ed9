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
