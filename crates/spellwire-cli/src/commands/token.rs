//! `spellwire token`: a signed, expiring join token.

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use spellwire_net::PlayerId;
use spellwire_udp::MatchId;

use super::Outcome;
use crate::secret::read_join_key;
use crate::{play, terminal};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The server's join key: a file of at least 32 random characters
    #[arg(long, value_name = "FILE")]
    join_key: PathBuf,
    /// The player that the token stands for
    #[arg(long, value_name = "N")]
    player: u64,
    /// The match that the token is for [default: any server that names no match]
    #[arg(long = "match", value_name = "ID")]
    match_id: Option<MatchId>,
    /// How long the token can be used to join
    #[arg(long, value_name = "S", default_value = "600", value_parser = play::seconds)]
    seconds: Duration,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let key = read_join_key(&args.join_key, args.match_id.as_ref())?;
    let token = key.sign(PlayerId(args.player), SystemTime::now() + args.seconds);
    writeln!(terminal::stdout(), "{token}")?;
    Ok(Outcome::Success)
}
