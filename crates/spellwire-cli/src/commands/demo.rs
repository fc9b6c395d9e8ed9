//! `spellwire demo`: a server and predicting bots play a match over UDP on loopback.

mod agreement;
mod director;
mod log;
mod summary;

use std::net::Ipv4Addr;
use std::time::Duration;

use anyhow::bail;
use spellwire::{Observers, Report, Seed, TickRate};
use spellwire_net::Conditions;
use spellwire_udp::{Certificate, Security, Trust};

use self::agreement::Agreement;
use self::director::{Director, Progress};
use self::log::CombatLog;
use self::summary::Summary;
use super::Outcome;
use crate::play::{self, Crowd, Host, MAX_BOTS, Pace, RecordArg, StopSignal};
use crate::ruleset::RulesArg;
use crate::terminal;

const LONGEST_FRAME_DELAY: Duration = Duration::from_millis(50);
/// Clients keep real time, so with a server that is further behind they cannot be compared.
const LONGEST_TICK_DELAY: Duration = Duration::from_secs(10);

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    rules: RulesArg,
    /// How many bots play
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_BOTS)))]
    bots: u32,
    /// The length of Gameplay
    #[arg(long, value_name = "S", default_value = "12", value_parser = play::seconds)]
    seconds: Duration,
    /// A simulated link: good, average, bad, awful, or RTT[,JITTER[,LOSS[,DUPLICATES]]]
    #[arg(long)]
    net: Option<Conditions>,
    /// The seed of the world's rolls, and of the simulated link
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    record: RecordArg,
    /// Print only the summary, as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let stop = StopSignal::install()?;
    let rules = args.rules.load()?;
    let certificate = Certificate::self_signed()?;
    let trust = Trust::pinned(&certificate);
    let security = Security::loopback(certificate);
    let loopback = (Ipv4Addr::LOCALHOST, 0).into();
    let mut host = Host::bind(rules.clone(), Seed(args.seed), loopback, security)?;
    let (address, tokens) = (host.udp.local_address(), vec![None; args.bots as usize]);
    let mut crowd = Crowd::new(address, trust, rules.clone(), args.net, args.seed, tokens)?;

    let recording = args.record.start(host.world_mut())?;
    let mut director = Director::new(host.world_mut(), args.seconds, crowd.size())?;
    host.world_mut().set_report(Report::NONE.with_targets());
    let observers = Observers::new(host.world().phase());
    let start_log =
        || CombatLog::start(&mut terminal::stdout(), host.world(), &observers, args.bots);
    let mut log = (!args.json).then(start_log).transpose()?;
    let mut summary = Summary::new(host.world(), &observers);
    let mut agreement = Agreement::new(args.net);
    // Clients keep their own pace, so that a slow tick rate does not slow their packets.
    let mut ticks = Pace::new(rules.tick_rate());
    let mut frames = Pace::new(TickRate::default());
    loop {
        // A server that has fallen behind would otherwise leave them none.
        if frames.due() < ticks.due() || frames.due().elapsed() > LONGEST_FRAME_DELAY {
            frames.wait();
            crowd.frame(director.progress() == Progress::Fighting)?;
            frames.skip_missed();
            continue;
        }
        let due = ticks.wait();
        if due.elapsed() > LONGEST_TICK_DELAY {
            recording.finish(host.world_mut())?;
            bail!(
                "this machine cannot keep up with {} bots: the match is {} s behind; use fewer, or a release build",
                args.bots,
                LONGEST_TICK_DELAY.as_secs()
            );
        }
        let playing = crowd.count_playing();
        let must_stop = stop.is_raised() || terminal::pipe_is_closed();
        host.tick(due, |world| director.direct(world, playing, must_stop))?;
        host.events()
            .iter()
            .for_each(|event| observers.dispatch(event));
        summary.note(&host, &crowd, director.progress() == Progress::Fighting);
        if let Some(log) = &mut log {
            log.write(&mut terminal::stdout(), &host)?;
        }
        match director.progress() {
            Progress::Gathering if must_stop => break,
            Progress::Gathering if let Some(reason) = crowd.failures().next() => {
                bail!("a bot could not join: {reason}");
            }
            Progress::Settling if agreement.check(&host, &crowd) => break,
            Progress::Gathering
            | Progress::Starting
            | Progress::Fighting
            | Progress::Ending
            | Progress::Settling => {}
        }
    }

    if let Some(log) = log {
        log.finish(&mut terminal::stdout(), host.world())?;
    }
    let recorded = recording.finish(host.world_mut());
    let diverged = agreement.report_divergence();
    let report = summary.finish(&host, &crowd, diverged);
    if args.json {
        terminal::json(&report)?;
    } else {
        report.print(&mut terminal::stdout())?;
    }
    recorded?;
    Ok(if diverged == 0 {
        Outcome::Success
    } else {
        Outcome::Failed
    })
}
