//! `--watch`: changed rules go into the running match.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};

use spellwire::{LoadError, Rules};
use spellwire_net::Server;

use crate::terminal::{self, Plain};
use crate::watch::Watch;

/// Files are watched and compiled on a thread of their own, so that no tick waits for that.
pub struct Tuning(Receiver<Result<Rules, LoadError>>);

impl Tuning {
    pub fn start(path: PathBuf, rules: &Rules) -> Self {
        let (sender, receiver) = mpsc::channel();
        let mut watch = Watch::new(std::slice::from_ref(&path), 1);
        watch.follow(Ok(rules));
        let mut last = Some(rules.sources().clone());
        // The first look is at once, for an edit since the rules were read.
        std::thread::spawn(move || {
            loop {
                let loaded = Rules::load(&path);
                watch.follow(loaded.as_ref());
                let sources = loaded.as_ref().ok().map(|rules| rules.sources().clone());
                if (sources.is_none() || sources != last) && sender.send(loaded).is_err() {
                    return;
                }
                last = sources;
                watch.wait(|| false);
            }
        });
        Self(receiver)
    }

    /// Between two ticks, puts the latest edit in force or says why not.
    pub fn apply(&self, server: &mut Server) {
        match self.0.try_iter().last() {
            None => {}
            Some(Ok(rules)) if rules.hash() == server.world().rules().hash() => {
                tracing::info!("the files say what the running rules do");
            }
            Some(Ok(rules)) => reload(server, rules),
            Some(Err(error)) => {
                terminal::note(format_args!("{error:#}"));
                tracing::error!("the rules were not reloaded; the match goes on as it was");
            }
        }
    }
}

fn reload(server: &mut Server, rules: Rules) {
    for warning in rules.warnings() {
        terminal::note(format_args!("{warning:#}\n"));
    }
    match server.reload(rules) {
        Ok(misfits) => {
            misfits
                .iter()
                .for_each(|it| tracing::warn!("{}", Plain(it)));
            tracing::info!("reloaded the rules");
        }
        Err(error) => tracing::error!("the rules were not reloaded: {error}"),
    }
}
