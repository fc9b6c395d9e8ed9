//! Reads keys and certificates from their files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, ensure};
use spellwire_udp::{JoinKey, MatchId};

/// The largest key or certificate file.
const MAX_SECRET_BYTES: u64 = 1 << 20;

/// White space at either end of the file is not part of the key.
pub fn read_join_key(path: &Path, match_id: Option<&MatchId>) -> anyhow::Result<JoinKey> {
    let key = JoinKey::new(read_secret(path)?.trim_ascii());
    let key = key.with_context(|| path.display().to_string())?;
    Ok(match match_id {
        Some(id) => key.for_match(id.clone()),
        None => key,
    })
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
