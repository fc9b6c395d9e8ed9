//! `spellwire serve`: a dedicated server.

mod fleet;
mod metrics;
mod phases;
mod reloader;
mod report;

use std::io::IsTerminal;
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use cpu_time::ThreadTime;
use spellwire::live::FaultFilter;
use spellwire::{EventKind, Rules, Seed};
use spellwire_udp::agones::Agones;
use spellwire_udp::transport::Listener;
use spellwire_udp::{Certificate, MatchId, PendingMatch, Security};
use tracing::level_filters::LevelFilter;

use self::fleet::Fleet;
use self::metrics::Metrics;
use self::phases::Referee;
use self::reloader::Reloader;
use self::report::Timings;
use super::Outcome;
use crate::play::{self, Host, Pace, RecordArg, RecordFile, StopSignal};
use crate::ruleset::RulesArg;
use crate::secret::{read_join_key, read_secret};
use crate::terminal::{self, Plain};

/// How long the actor of a player with a join token waits for that player to come back.
const GRACE: Duration = Duration::from_secs(120);

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    rules: RulesArg,
    /// Where to listen. Away from loopback, --cert, --key and --join-key are needed
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7777", value_parser = address)]
    listen: SocketAddr,
    /// Stop after this long [default: on SIGTERM or Ctrl-C]
    #[arg(long, value_name = "S", value_parser = play::seconds)]
    seconds: Option<Duration>,
    /// Stop when this many matches have been played to the end of their last phase
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    matches: Option<u64>,
    /// Run in an Agones fleet: wait to be allocated, play one match, and ask to be shut down
    #[arg(long, conflicts_with_all = ["matches", "match_id"])]
    agones: bool,
    #[command(flatten)]
    settings: Settings,
    /// Reload the rules into the running match whenever their files change
    #[arg(long)]
    watch: bool,
    /// Reload even rules that drop what the match holds, as a file that is half written does
    #[arg(long, requires = "watch")]
    allow_loss: bool,
    #[command(flatten)]
    record: RecordArg,
    /// The server's certificate chain, in PEM
    #[arg(long, value_name = "FILE", requires = "key")]
    cert: Option<PathBuf>,
    /// The certificate's private key, in PEM
    #[arg(long, value_name = "FILE", requires = "cert")]
    key: Option<PathBuf>,
    /// Admit only clients with a token signed by this key (see `spellwire token`)
    #[arg(long, value_name = "FILE")]
    join_key: Option<PathBuf>,
    /// Admit only tokens that name this match
    #[arg(long = "match", value_name = "ID", requires = "join_key")]
    match_id: Option<MatchId>,
    /// Serve Prometheus metrics at http://ADDR/metrics
    #[arg(long, value_name = "ADDR", value_parser = address)]
    metrics: Option<SocketAddr>,
    /// What to log to standard error: off, error, warn, info, debug or trace
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log_level: LevelFilter,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

/// What an allocation's annotations can override.
#[derive(Clone, Copy, Debug, clap::Args)]
struct Settings {
    /// End each fight after this long [default: when the rules end it]
    #[arg(long, value_name = "S", value_parser = play::seconds)]
    fight_seconds: Option<Duration>,
    /// The seed of the world's rolls [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

/// All that can fail is opened first, so that no fleet is offered a server that cannot play.
struct Prepared {
    rules: Rules,
    listener: Listener,
    metrics: Option<Metrics>,
    record: RecordFile,
    reloader: Option<Reloader>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    /// Every match that was asked for has been played.
    Played,
    /// By a signal, or by `--seconds`.
    Stopped,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let stop = StopSignal::install()?;
    start_logging(args.log_level);
    let sidecar_port = args.agones.then(Agones::port_from_env).transpose()?;
    let rules = args.rules.load()?;
    let (mut security, pending) = (args.security()?, PendingMatch::new());
    if args.agones {
        security = security.awaiting(&pending);
    }
    let prepared = Prepared {
        listener: Listener::bind(args.listen, security)?,
        metrics: args.metrics.map(Metrics::serve).transpose()?,
        record: args.record.open()?,
        reloader: args.reloader(&rules)?,
        rules,
    };
    tracing::info!("listening on {}", prepared.listener.local_address());

    let fleet = sidecar_port.map(|port| Fleet::join(port, pending));
    let fleet = fleet.transpose()?;
    let ending = serve(&args, prepared, fleet.as_ref(), &stop);
    if let Some(fleet) = fleet {
        fleet.leave(&stop, matches!(ending, Ok(Ending::Played)));
    }
    ending.map(|_| Outcome::Success)
}

/// Plays until it is time to stop, then finishes the recording, tells the clients and reports.
fn serve(
    args: &Args,
    prepared: Prepared,
    fleet: Option<&Fleet>,
    stop: &StopSignal,
) -> anyhow::Result<Ending> {
    let Prepared {
        rules,
        mut listener,
        metrics,
        record,
        mut reloader,
    } = prepared;
    let mut settings = args.settings;
    let mut time_left = args.seconds;
    if let Some(fleet) = fleet {
        let start = Instant::now();
        let must_stop = || stop.is_raised() || time_left.is_some_and(|it| start.elapsed() >= it);
        time_left = match fleet.await_match(&mut listener, &mut settings, must_stop)? {
            true => time_left.map(|it| it.saturating_sub(start.elapsed())),
            false => Some(Duration::ZERO),
        };
    }
    let seed = match settings.seed {
        Some(seed) => seed,
        None => getrandom::u64().context("cannot make a seed")?,
    };
    let mut host = Host::new(rules.clone(), Seed(seed), listener)?;
    if args.join_key.is_some() {
        host.grace = GRACE;
    }
    let recording = record.start(host.world_mut())?;
    let mut recorded = Ok(());
    let mut referee = Referee::new(
        settings.fight_seconds,
        fleet.map_or(args.matches, |_| Some(1)),
    );
    if referee.waits_in_vain(&rules) {
        tracing::warn!(
            "the match will never end: give its fight a `duration`, an `until` or --fight-seconds"
        );
    }

    let mut faults = FaultFilter::default();
    let mut timings = Timings::new()?;
    let mut pace = Pace::new(rules.tick_rate());
    let end = time_left.map(|seconds| pace.due() + seconds);
    while !stop.is_raised()
        && !referee.is_done()
        && end.is_none_or(|end| pace.due().max(Instant::now()) < end)
    {
        let due = pace.wait();
        let busy = ThreadTime::now();
        host.tick(due, |world| referee.direct(world))?;
        follow_events(&host, &mut referee, &mut faults);
        if let Some(reloader) = &mut reloader {
            reloader.apply(host.udp.server_mut());
        }
        if recorded.is_ok() && recording.has_failed(host.world()) {
            recorded = recording.finish(host.world_mut());
            tracing::error!("the recording has failed; the match goes on without it");
        }
        let cpu = busy.elapsed();
        timings.record(cpu, Instant::now() > pace.due());
        if let Some(metrics) = &metrics {
            metrics.record(&host, cpu, timings.late);
        }
        if let Some(fleet) = fleet {
            fleet.heartbeat();
        }
    }

    let recorded = recorded.and(recording.finish(host.world_mut()));
    if let Some(summary) = faults.summary() {
        tracing::warn!("{summary}");
    }
    let report = timings.report(&host, referee.finished());
    tracing::info!(clients = host.stats.clients, "stopping");
    host.udp.shut_down();
    if args.json {
        terminal::json(&report)?;
    } else {
        report.print(&mut terminal::stdout())?;
    }
    recorded.map(|()| match referee.is_done() {
        true => Ending::Played,
        false => Ending::Stopped,
    })
}

impl Args {
    fn reloader(&self, rules: &Rules) -> anyhow::Result<Option<Reloader>> {
        if self.watch && self.rules.path.is_none() {
            tracing::warn!("--watch has nothing to watch without --rules");
        }
        let path = self.rules.path.clone().filter(|_| self.watch);
        path.map(|path| Reloader::start(path, rules, self.allow_loss))
            .transpose()
    }

    fn security(&self) -> anyhow::Result<Security> {
        if !self.listen.ip().is_loopback() && (self.cert.is_none() || self.join_key.is_none()) {
            bail!(
                "{} is not a loopback address, so the server needs a certificate (--cert and \
                 --key) and a key for join tokens (--join-key)",
                self.listen
            );
        }
        let certificate = match self.cert.as_ref().zip(self.key.as_ref()) {
            Some((chain, key)) => Certificate::from_pem(&read_secret(chain)?, &read_secret(key)?)?,
            None => Certificate::self_signed()?,
        };
        Ok(match &self.join_key {
            Some(path) => {
                Security::tokens(certificate, read_join_key(path, self.match_id.as_ref())?)
            }
            None => Security::loopback(certificate),
        })
    }
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let found = text.to_socket_addrs().into_iter().flatten();
    let address = found.min_by_key(SocketAddr::is_ipv6);
    address.ok_or("expected HOST:PORT, such as 127.0.0.1:7777")
}

fn start_logging(level: LevelFilter) {
    tracing_subscriber::fmt()
        .with_max_level(level)
        .with_target(false)
        .with_writer(std::io::stderr)
        .log_internal_errors(false)
        .with_ansi(std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none())
        .init();
}

fn follow_events(host: &Host, referee: &mut Referee, faults: &mut FaultFilter) {
    let now = host.world().now();
    if let Some(summary) = faults.poll_summary(now) {
        tracing::warn!("{summary}");
    }
    for event in host.events() {
        referee.observe(event, host.world());
        match &event.kind {
            EventKind::Phase { phase } if !referee.is_done() => {
                tracing::info!("phase {}", Plain(host.world().rules().name(*phase)));
            }
            EventKind::Error(fault) if faults.admits(now, fault) => {
                tracing::warn!("{}", Plain(fault))
            }
            _ => {}
        }
    }
}
