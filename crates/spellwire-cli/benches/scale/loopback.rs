//! `spellwire serve` and `spellwire bots` as two processes, over QUIC on loopback.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use serde_json::Value;

const SECONDS: u32 = 30;

/// The server outlasts the bots' joining and leaving by this much.
const MARGIN_SECONDS: u32 = 8;

struct Figures {
    server: Value,
    bots: Value,
}

pub fn run() -> anyhow::Result<()> {
    let runs = [
        play(100, None)?,
        play(1000, None)?,
        play(1000, Some("average"))?,
    ];
    let row = |name: &str, decimals: usize, figure: &dyn Fn(&Figures) -> f64| {
        let cells = runs
            .each_ref()
            .map(|run| format!("{:.decimals$}", figure(run)));
        println!("| {name} | {} |", cells.join(" | "));
    };
    println!("| On loopback | 100 | 1,000 | 1,000 on `average` |\n|---|---|---|---|");
    row("Clients dropped", 0, &|run| run.server("clients_dropped"));
    row("Ticks late, %", 2, &|run| {
        100.0 * run.server("ticks_late") / run.server("ticks")
    });
    row("Tick, 99th percentile, ms", 1, &|run| {
        run.server("tick_cpu_p99_us") / 1000.0
    });
    row("Server memory, MiB", 0, &|run| {
        run.server("peak_rss_kb") / 1024.0
    });
    row("Down, B/s a client", 0, &|run| {
        run.bots("down_bytes_per_client_second")
    });
    row("Up, B/s a client", 0, &|run| {
        run.bots("up_bytes_per_client_second")
    });
    row("Activations a client-second", 2, &|run| {
        run.bots("activations") / run.server("client_seconds")
    });
    row("Fewest casts that a client saw", 0, &|run| {
        run.bots("casts_seen_least")
    });
    row("Fewest cues that a client saw", 0, &|run| {
        run.bots("cues_seen_least")
    });
    row("Own work, µs a client-second", 0, &|run| {
        run.cost("own_cpu_us")
    });
    row("Transport, µs a client-second", 0, &|run| {
        run.cost("transport_cpu_us")
    });
    row("Own work ÷ transport", 2, &|run| {
        run.cost("own_cpu_us") / run.cost("transport_cpu_us")
    });
    row("Time a client, against 100", 2, &|run| {
        run.total_cost() / runs[0].total_cost()
    });
    Ok(())
}

fn play(clients: u32, net: Option<&str>) -> anyhow::Result<Figures> {
    eprintln!("{clients} clients for {SECONDS} s…");
    let spellwire = || Command::new(env!("CARGO_BIN_EXE_spellwire"));
    let mut server = spellwire()
        .args(["serve", "--listen", "127.0.0.1:0", "--seed", "1", "--json"])
        .args(["--seconds", &(SECONDS + MARGIN_SECONDS).to_string()])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let log = BufReader::new(server.stderr.take().context("the server has no log")?);
    let mut log = log.lines().map_while(Result::ok);
    let address = log.find_map(|line| Some(line.split_once("listening on ")?.1.to_owned()));
    let address = address.context("the server did not start")?;
    std::thread::spawn(move || log.for_each(drop));

    let bots = spellwire()
        .args(["bots", "--connect", &address, "--json"])
        .args([
            "--count",
            &clients.to_string(),
            "--seconds",
            &SECONDS.to_string(),
        ])
        .args(net.into_iter().flat_map(|net| ["--net", net]))
        .stderr(Stdio::inherit())
        .output();
    let server = server.wait_with_output()?;
    let bots = bots?;
    ensure!(
        server.status.success() && bots.status.success(),
        "the run failed"
    );
    Ok(Figures {
        server: serde_json::from_slice(&server.stdout)?,
        bots: serde_json::from_slice(&bots.stdout)?,
    })
}

impl Figures {
    fn server(&self, key: &str) -> f64 {
        self.server[key].as_f64().unwrap_or(f64::NAN)
    }

    fn bots(&self, key: &str) -> f64 {
        self.bots[key].as_f64().unwrap_or(f64::NAN)
    }

    fn cost(&self, key: &str) -> f64 {
        self.server(key) / self.server("client_seconds")
    }

    fn total_cost(&self) -> f64 {
        self.cost("own_cpu_us") + self.cost("transport_cpu_us")
    }
}
