//! `--record`.

use std::fs::File;
use std::path::PathBuf;

use anyhow::Context;
use spellwire::World;

#[derive(Debug, clap::Args)]
pub struct RecordArg {
    /// Record the match, for `spellwire replay`
    #[arg(long = "record", value_name = "FILE")]
    file: Option<PathBuf>,
}

impl RecordArg {
    pub fn start(&self, world: &mut World) -> anyhow::Result<()> {
        self.with_file(|file| world.record(File::create(file)?))
    }

    /// Whether writing has failed. The match goes on, and [`finish`](Self::finish) says why.
    pub fn has_failed(&self, world: &World) -> bool {
        self.file.is_some() && !world.is_recording()
    }

    pub fn finish(&self, world: &mut World) -> anyhow::Result<()> {
        self.with_file(|_| world.stop_recording())
    }

    fn with_file(&self, act: impl FnOnce(&PathBuf) -> std::io::Result<()>) -> anyhow::Result<()> {
        let Some(file) = &self.file else {
            return Ok(());
        };
        act(file).with_context(|| format!("cannot record to `{}`", file.display()))
    }
}
