//! `spellwire token`: a signed, expiring join token.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, ensure};
use spellwire_net::PlayerId;
use spellwire_udp::JoinKey;

use super::Outcome;
use crate::{play, terminal};

/// The largest key or certificate file.
const MAX_SECRET_BYTES: u64 = 1 << 20;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The server's join key: a file of at least 32 random characters
    #[arg(long, value_name = "FILE")]
    join_key: PathBuf,
    /// The player that the token stands for
    #[arg(long, value_name = "N")]
    player: u64,
    /// How long the token can be used to join
    #[arg(long, value_name = "S", default_value = "600", value_parser = play::seconds)]
    seconds: Duration,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let key = read_join_key(&args.join_key)?;
    let token = key.sign(PlayerId(args.player), SystemTime::now() + args.seconds);
    writeln!(terminal::stdout(), "{token}")?;
    Ok(Outcome::Success)
}

/// White space at either end of the file is not part of the key.
pub fn read_join_key(path: &Path) -> anyhow::Result<JoinKey> {
    JoinKey::new(read_secret(path)?.trim_ascii()).with_context(|| path.display().to_string())
}

pub fn read_secret(path: &Path) -> anyhow::Result<Vec<u8>> {
    let (name, mut bytes) = (path.display(), Vec::new());
    let length = File::open(path)
        .and_then(|file| file.take(MAX_SECRET_BYTES + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {name}"))?;
    ensure!(
        length as u64 <= MAX_SECRET_BYTES,
        "{name} is over 1 MiB, so it is no key or certificate"
    );
    Ok(bytes)
}
