//! `spellwire wire`: one message to hex and back.

mod cast;
mod context;
mod target;

use std::io::Write;

use anyhow::{Context as _, ensure};
use clap::{Subcommand, ValueEnum};
use serde::de::DeserializeOwned;
use spellwire_net::{CastBroadcast, ContextCodec};
use spellwire_wire::Wire;

use self::cast::CastJson;
use self::context::ContextJson;
use self::target::TargetJson;
use super::Outcome;
use crate::ruleset::RulesArg;
use crate::terminal;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    direction: Direction,
}

#[derive(Debug, Subcommand)]
enum Direction {
    /// Print a message's bytes as lower-case hex
    Encode {
        kind: Kind,
        /// The message, such as '{"instigator": 12, "critical": true}'
        json: String,
        #[command(flatten)]
        rules: RulesArg,
    },
    /// Print the message that some bytes hold as JSON
    Decode {
        kind: Kind,
        /// The bytes; spaces between them are allowed
        hex: String,
        #[command(flatten)]
        rules: RulesArg,
    },
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Kind {
    /// A cast broadcast: started, caster, reference, tick, consumable
    Cast,
    /// An effect context: instigator, causer, ability, source_object, actors, hit, origin, and the ruleset's own fields
    Context,
    /// Target data: actors, point, hit, view_tick
    Target,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    match args.direction {
        Direction::Encode { kind, json, rules } => {
            let bytes = encode(kind, &json, &rules).context("cannot encode the message")?;
            writeln!(terminal::stdout(), "{}", hex::encode(bytes))?;
        }
        Direction::Decode { kind, hex, rules } => {
            let digits: String = hex.split_whitespace().collect();
            let bytes = hex::decode(digits.trim_start_matches("0x")).context("that is not hex")?;
            let message = decode(kind, &bytes, &rules).context("cannot decode the message")?;
            terminal::json(&message)?;
        }
    }
    Ok(Outcome::Success)
}

fn encode(kind: Kind, json: &str, rules: &RulesArg) -> anyhow::Result<Vec<u8>> {
    Ok(match kind {
        Kind::Cast => CastBroadcast::from(object::<CastJson>(json)?).to_bytes()?,
        Kind::Context => {
            let rules = rules.load()?;
            let context = object::<ContextJson>(json)?.into_context(&rules)?;
            ContextCodec::unmapped(&rules).write(&context)?
        }
        Kind::Target => {
            let target = object::<TargetJson>(json)?.into();
            ContextCodec::unmapped(&rules.load()?).write_target(&target)?
        }
    })
}

fn decode(kind: Kind, bytes: &[u8], rules: &RulesArg) -> anyhow::Result<serde_json::Value> {
    Ok(match kind {
        Kind::Cast => serde_json::to_value(CastJson::from(CastBroadcast::from_bytes(bytes)?))?,
        Kind::Context => {
            let rules = rules.load()?;
            let context = ContextCodec::unmapped(&rules).read(bytes)?;
            serde_json::to_value(ContextJson::of(&context, &rules))?
        }
        Kind::Target => {
            let target = ContextCodec::unmapped(&rules.load()?).read_target(bytes)?;
            serde_json::to_value(TargetJson::from(&target))?
        }
    })
}

/// serde would also read a struct from an array, by position.
fn object<T: DeserializeOwned>(json: &str) -> anyhow::Result<T> {
    ensure!(json.trim_start().starts_with('{'), "expected a JSON object");
    let mut reader = serde_json::Deserializer::from_str(json);
    let message = serde_path_to_error::deserialize(&mut reader)?;
    reader.end()?;
    Ok(message)
}
