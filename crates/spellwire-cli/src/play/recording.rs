//! `--record`, which never writes over anything.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use spellwire::World;

use crate::{ruleset, terminal};

/// What every recording starts with.
const SIGNATURE: &[u8] = b"SPWRECRD";

#[derive(Debug, clap::Args)]
pub struct RecordArg {
    /// Record the match, for `spellwire replay`. An earlier recording is kept, and this one numbered
    #[arg(long = "record", value_name = "FILE")]
    file: Option<PathBuf>,
}

/// The file that a match is recorded to, if there is one.
pub struct Recording(Option<PathBuf>);

/// The file that a match will be recorded to, if there is one.
pub struct RecordFile(Option<(PathBuf, File)>);

impl RecordArg {
    pub fn start(&self, world: &mut World) -> anyhow::Result<Recording> {
        self.open()?.start(world)
    }

    pub fn open(&self) -> anyhow::Result<RecordFile> {
        let Some(wanted) = &self.file else {
            return Ok(RecordFile(None));
        };
        let (path, file) = open(wanted).with_context(|| cannot_record(wanted))?;
        if path != *wanted {
            terminal::warning(format_args!(
                "`{}` holds another recording, so this one goes to `{}`",
                wanted.display(),
                path.display()
            ));
        }
        Ok(RecordFile(Some((path, file))))
    }
}

impl RecordFile {
    pub fn start(self, world: &mut World) -> anyhow::Result<Recording> {
        let Some((path, file)) = self.0 else {
            return Ok(Recording(None));
        };
        world.record(file).with_context(|| cannot_record(&path))?;
        Ok(Recording(Some(path)))
    }
}

impl Recording {
    /// Whether writing has failed. The match goes on, and [`finish`](Self::finish) says why.
    pub fn has_failed(&self, world: &World) -> bool {
        self.0.is_some() && !world.is_recording()
    }

    pub fn finish(&self, world: &mut World) -> anyhow::Result<()> {
        let Some(path) = &self.0 else { return Ok(()) };
        world.stop_recording().with_context(|| cannot_record(path))
    }
}

fn cannot_record(path: &Path) -> String {
    format!("cannot record to `{}`", path.display())
}

/// A server that is restarted after a crash must come up, and must keep that crash's recording.
fn open(wanted: &Path) -> anyhow::Result<(PathBuf, File)> {
    ensure!(
        !ruleset::is_rules_name(wanted),
        "that is the name of a rules file"
    );
    // A pipe or a device holds nothing that could be lost.
    if wanted.metadata().is_ok_and(|it| !it.is_file()) {
        return Ok((wanted.to_owned(), File::options().write(true).open(wanted)?));
    }
    if let Some(file) = take(wanted)? {
        return Ok((wanted.to_owned(), file));
    }
    for number in 2.. {
        let path = numbered(wanted, number);
        match private().create_new(true).open(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            file => return Ok((path, file?)),
        }
    }
    bail!("every name is taken")
}

/// Opens a new or empty file. Gives nothing if it is a recording, or is about to be another's.
fn take(path: &Path) -> anyhow::Result<Option<File>> {
    let mut start = Vec::new();
    if let Ok(file) = File::open(path) {
        // Where locks forbid reading, the lock below finds that out too.
        let _ = file.take(SIGNATURE.len() as u64).read_to_end(&mut start);
    }
    ensure!(
        SIGNATURE.starts_with(&start),
        "it exists already, and is no recording; choose another name"
    );
    if !start.is_empty() {
        return Ok(None);
    }
    let file = private().create(true).open(path)?;
    if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) || file.metadata()?.len() > 0 {
        return Ok(None);
    }
    #[cfg(unix)]
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(OWNER_ONLY))?;
    Ok(Some(file))
}

/// A recording holds the seed and every hidden value, as a save does.
#[cfg(unix)]
const OWNER_ONLY: u32 = 0o600;

fn private() -> OpenOptions {
    let mut options = File::options();
    options.write(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, OWNER_ONLY);
    options
}

/// `match.rec` becomes `match.2.rec`.
fn numbered(path: &Path, number: u32) -> PathBuf {
    let mut extension = std::ffi::OsString::from(number.to_string());
    if let Some(old) = path.extension() {
        extension.extend([".".as_ref(), old]);
    }
    path.with_extension(extension)
}
