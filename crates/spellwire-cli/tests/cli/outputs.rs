//! What commands write, and what they must never write over.

use std::fs;

use crate::command;
use crate::demo::brawl;
use crate::process::{Running, folder, report, run_in, words};

const SERVE: &str = "serve --rules . --listen 127.0.0.1:0 --json";
const FIGHT: &str = "[simulation]\nrules = '.'\nduration = 1\ndefeated = 'Health <= 0'
damage = 'Health'\nactors.a.archetype = 'Boxer'\nactors.b.team = 2";

#[test]
fn no_output_replaces_a_file_of_another_kind() {
    let folder = brawl("");
    let path = |name| folder.path().join(name);
    fs::write(path("fight.toml"), FIGHT).unwrap();
    fs::write(path("join.key"), "k".repeat(32)).unwrap();
    fs::write(path("index.html"), "<!DOCTYPE html><p>Mine").unwrap();
    for name in [
        "rules.toml",
        "phases.toml",
        "CT.csv",
        "join.key",
        "index.html",
    ] {
        let before = fs::read(path(name)).unwrap();
        for line in [
            &format!("{SERVE} --seconds 0.1 --record"),
            "demo --rules . --seconds 0.1 --record",
            "sim fight.toml --fights 1 --html",
            "sim fight.toml --fights 1 --csv",
            "sim fight.toml --fights 1 --csv-fights",
        ] {
            let run = run_in(&folder, &format!("{line} {name}"));
            assert_eq!(run.status, Some(2), "{line} {name}");
            assert!(run.stderr.contains(name), "{}", run.stderr);
            assert_eq!(fs::read(path(name)).unwrap(), before);
        }
    }
}

#[test]
fn a_report_replaces_an_earlier_one_whole_or_not_at_all() {
    let folder = brawl("");
    fs::write(folder.path().join("fight.toml"), FIGHT).unwrap();
    let line = "sim fight.toml --json --html a.html --csv a.csv --csv-fights b.csv";
    let rows = || {
        fs::read_to_string(folder.path().join("b.csv"))
            .unwrap()
            .lines()
            .count()
    };
    report(&run_in(&folder, &format!("{line} --fights 1")));
    report(&run_in(&folder, &format!("{line} --fights 2")));
    assert_eq!(rows(), 5);

    #[cfg(unix)]
    {
        let page = || fs::read(folder.path().join("a.html")).unwrap();
        let (before, files) = (page(), fs::read_dir(&folder).unwrap().count());
        let full_disk = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {line} --fights 3");
        let run = std::process::Command::new("sh")
            .args(["-c", &full_disk, env!("CARGO_BIN_EXE_spellwire")])
            .current_dir(&folder)
            .output();
        assert_eq!(run.unwrap().status.code(), Some(2));
        assert_eq!((page(), rows()), (before, 5));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), files);
    }
}

#[test]
fn a_recording_is_private_and_leaves_an_open_or_crashed_one_alone() {
    let folder = brawl("");
    let mut first = Running::start(&folder, &format!("{SERVE} --seconds 60 --record a.rec"));
    first.logged("listening on ");
    let again = || run_in(&folder, &format!("{SERVE} --seconds 0.3 --record a.rec"));
    assert!(again().stderr.contains("a.2.rec"));
    drop(first);
    let crashed = fs::read(folder.path().join("a.rec")).unwrap();
    let ticks = report(&again())["ticks"].clone();
    assert_eq!(fs::read(folder.path().join("a.rec")).unwrap(), crashed);
    assert_eq!(
        report(&run_in(&folder, "replay a.3.rec --json"))["ticks"],
        ticks
    );
    #[cfg(unix)]
    for name in ["a.rec", "a.2.rec"] {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(
            folder.path().join(name).metadata().unwrap().mode() & 0o777,
            0o600
        );
    }
}

#[test]
fn a_closed_pipe_changes_no_exit_status() {
    let folder = folder(&[
        ("a.toml", "scenario.timeline = [{ at = 0, expect = 1 }]"),
        ("b.toml", "scenario.timeline = [{ at = 0, expect = 0 }]"),
        ("warns.toml", "abilities.A.trigger = 'Event.Hit'"),
        ("broken.toml", "attributes.A = 'B'"),
    ]);
    for (line, status) in [
        ("test a.toml", 0),
        ("test a.toml b.toml", 1),
        ("test a.toml b.toml --json", 1),
        ("test b.toml --watch", 1),
        ("check warns.toml --deny-warnings", 1),
        ("check broken.toml --json", 2),
        ("schema", 0),
        ("completions bash", 0),
    ] {
        let (_, closed) = std::io::pipe()
            .map(|(reader, writer)| (drop(reader), writer))
            .unwrap();
        let mut command = command(&words(line));
        let run = command
            .current_dir(&folder)
            .stdout(closed)
            .output()
            .unwrap();
        assert_eq!(run.status.code(), Some(status), "{line}");
        assert!(!String::from_utf8_lossy(&run.stderr).contains("pipe"));
    }
}
