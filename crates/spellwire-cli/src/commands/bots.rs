//! `spellwire bots`: predicting clients for a running server.

use std::io::Write;
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, bail};
use serde::Serialize;
use spellwire::TickRate;
use spellwire_net::{Conditions, PlayerId};
use spellwire_udp::{MatchId, Trust};

use super::Outcome;
use crate::play::{self, Crowd, MAX_BOTS, Pace, StopSignal, Tally};
use crate::ruleset::RulesArg;
use crate::secret::{read_join_key, read_secret};
use crate::terminal;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The server, as HOST:PORT
    #[arg(long, value_name = "ADDR")]
    connect: String,
    /// How many bots
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_BOTS)))]
    count: u32,
    /// How long to play once all have joined [default: until Ctrl-C, or the server stops]
    #[arg(long, value_name = "S", value_parser = play::seconds)]
    seconds: Option<Duration>,
    /// A simulated link: good, average, bad, awful, or RTT[,JITTER[,LOSS[,DUPLICATES]]]
    #[arg(long)]
    net: Option<Conditions>,
    /// The seed of the simulated link
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    rules: RulesArg,
    /// Verify the server against this PEM certificate, not the system's authorities
    #[arg(long, value_name = "FILE")]
    ca: Option<PathBuf>,
    /// The name that the server's certificate must have [default: the host of --connect]
    #[arg(long, value_name = "NAME")]
    server_name: Option<String>,
    /// Do not verify the server. Anyone on the path can then pose as it
    #[arg(long, conflicts_with_all = ["ca", "server_name"])]
    unverified: bool,
    /// Sign a join token for each bot with the server's key
    #[arg(long, value_name = "FILE")]
    join_key: Option<PathBuf>,
    /// The match that the bots' tokens are for
    #[arg(
        long = "match",
        value_name = "ID",
        requires = "join_key",
        conflicts_with = "token"
    )]
    match_id: Option<MatchId>,
    /// The player number of the first bot's token
    #[arg(long, value_name = "N", default_value_t = 1, requires = "join_key")]
    first_player: u32,
    /// Join with this token; give one for each bot, in place of --count
    #[arg(long, conflicts_with_all = ["join_key", "count"])]
    token: Vec<String>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    connected: usize,
    activations: u64,
    corrections: u64,
    casts_seen: u64,
    cues_seen: u64,
    /// By the bot that saw the fewest.
    casts_seen_least: u64,
    cues_seen_least: u64,
    up_bytes_per_client_second: f64,
    down_bytes_per_client_second: f64,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let stop = StopSignal::install()?;
    let address = resolve(&args.connect)?;
    let trust = args.trust(address)?;
    let tokens = args.tokens()?;
    let mut crowd = Crowd::new(
        address,
        trust,
        args.rules.load()?,
        args.net,
        args.seed,
        tokens,
    )?;
    let mut pace = Pace::new(TickRate::default());
    let mut frame = |crowd: &mut Crowd, fighting| {
        pace.skip_missed();
        pace.wait();
        crowd.frame(fighting)
    };

    while crowd.count_playing() < crowd.size() && !stop.is_raised() {
        frame(&mut crowd, false)?;
        let stopped = (crowd.count_dismissed() > 0).then(|| "the server stopped".to_owned());
        if let Some(reason) = crowd.failures().next().or(stopped) {
            bail!("cannot join {}: {reason}", args.connect);
        }
    }
    let (start, before) = (Instant::now(), crowd.traffic());
    let time_is_up = || args.seconds.is_some_and(|limit| start.elapsed() >= limit);
    while crowd.count_playing() > 0 && !time_is_up() && !stop.is_raised() {
        frame(&mut crowd, true)?;
    }

    let (total, after) = (crowd.tally(), crowd.traffic());
    let client_time = start.elapsed() * crowd.size() as u32;
    // A server that died shortly before the end has not timed out yet. So each bot waits to hear
    // from it once more, or to lose it.
    for _ in 0..Crowd::FRAMES_FOR_ALL {
        frame(&mut crowd, false)?;
    }
    let heard = crowd.packets_heard();
    while crowd.awaits_packets(&heard) {
        frame(&mut crowd, false)?;
    }

    let rate = |bytes| play::per_client_second(bytes, client_time);
    let least = |count: fn(&Tally) -> u64| crowd.tallies().map(count).min().unwrap_or(0);
    let report = Report {
        connected: crowd.count_playing() + crowd.count_dismissed(),
        activations: total.activations,
        corrections: total.corrections,
        casts_seen: total.casts_seen,
        cues_seen: total.cues_seen(),
        casts_seen_least: least(|tally| tally.casts_seen),
        cues_seen_least: least(Tally::cues_seen),
        up_bytes_per_client_second: rate(after.bytes_sent - before.bytes_sent),
        down_bytes_per_client_second: rate(after.bytes_received - before.bytes_received),
    };
    let outcome = explain_losses(&crowd);
    crowd.shut_down();
    if args.json {
        terminal::json(&report)?;
    } else {
        report.print(&mut terminal::stdout())?;
    }
    Ok(outcome)
}

fn explain_losses(crowd: &Crowd) -> Outcome {
    if crowd.count_dismissed() > 0 {
        terminal::note("The server stopped.");
    }
    let Some(reason) = crowd.failures().next() else {
        return Outcome::Success;
    };
    let lost = crowd.failures().count();
    let size = crowd.size();
    terminal::error(format_args!(
        "{lost} of {size} bots lost their connection: {reason}"
    ));
    Outcome::Failed
}

/// Prefers IPv4, which is where `serve` listens unless told otherwise.
fn resolve(address: &str) -> anyhow::Result<SocketAddr> {
    let problem = || format!("cannot find the server {address}; expected HOST:PORT");
    let found = address.to_socket_addrs().with_context(problem)?;
    found.min_by_key(SocketAddr::is_ipv6).with_context(problem)
}

impl Args {
    fn trust(&self, address: SocketAddr) -> anyhow::Result<Trust> {
        let host = self.connect.rsplit_once(':').map_or("", |(host, _)| host);
        let name = self.server_name.as_deref();
        let name = name.unwrap_or(host.trim_matches(['[', ']']));
        Ok(match &self.ca {
            Some(path) => Trust::from_pem(name, &read_secret(path)?)?,
            None if self.unverified => Trust::unverified(),
            None if address.ip().is_loopback() && self.server_name.is_none() => Trust::loopback(),
            None => Trust::system(name)?,
        })
    }

    fn tokens(&self) -> anyhow::Result<Vec<Option<String>>> {
        if !self.token.is_empty() {
            return Ok(self.token.iter().cloned().map(Some).collect());
        }
        let read = |path| read_join_key(path, self.match_id.as_ref());
        let key = self.join_key.as_deref().map(read).transpose()?;
        let expires = SystemTime::now() + Duration::from_secs(600);
        let players = (u64::from(self.first_player)..).take(self.count as usize);
        let token = |player| Some(key.as_ref()?.sign(PlayerId(player), expires));
        Ok(players.map(token).collect())
    }
}

impl Report {
    fn print(&self, out: &mut impl Write) -> std::io::Result<()> {
        let down = self.down_bytes_per_client_second;
        let up = self.up_bytes_per_client_second;
        writeln!(out, "Connected    {}", self.connected)?;
        writeln!(
            out,
            "Activations  {}, of which {} were taken back",
            self.activations, self.corrections
        )?;
        writeln!(
            out,
            "Seen         {} casts, {} cues",
            self.casts_seen, self.cues_seen
        )?;
        writeln!(
            out,
            "Bandwidth    {down:.0} B/s down and {up:.0} B/s up for each client"
        )
    }
}
