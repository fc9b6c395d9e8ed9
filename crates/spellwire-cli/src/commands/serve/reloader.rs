//! `--watch`: changed rules go into the running match.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};

use spellwire::{LoadError, Rules};
use spellwire_net::Server;

use crate::terminal::{self, Plain};
use crate::watch::Watch;

/// Files are watched and compiled on a thread of their own, so that no tick waits for that.
pub struct Reloader {
    edits: Receiver<Result<Rules, LoadError>>,
    allows_loss: bool,
    /// The latest edit, if it is held back because the match would lose something.
    held: Option<Rules>,
    is_confirmed: Arc<AtomicBool>,
}

impl Reloader {
    pub fn start(path: PathBuf, rules: &Rules, allows_loss: bool) -> anyhow::Result<Self> {
        let is_confirmed = Arc::new(AtomicBool::new(false));
        #[cfg(unix)]
        signal_hook::flag::register(signal_hook::consts::SIGUSR1, is_confirmed.clone())?;
        let (sender, edits) = mpsc::channel();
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
        Ok(Self {
            edits,
            allows_loss,
            held: None,
            is_confirmed,
        })
    }

    /// Between two ticks, puts the latest edit in force or says why not.
    pub fn apply(&mut self, server: &mut Server) {
        let is_confirmed = self.is_confirmed.swap(false, Ordering::Relaxed);
        let edit = self.edits.try_iter().last();
        // A confirmation is for the edit that the log told of, and not for a later one.
        let held = self.held.take_if(|_| is_confirmed || edit.is_some());
        match edit {
            None => held.into_iter().for_each(|rules| reload(server, rules)),
            Some(Ok(rules)) if rules.is_same_as(server.world().rules()) => {
                tracing::info!("the files say what the running rules do");
            }
            Some(Ok(rules))
                if !self.allows_loss
                    && let Some(loss) = server.world().loss_under(&rules) =>
            {
                tracing::warn!(
                    "the new rules are held back: {}; {}",
                    Plain(loss),
                    way_out()
                );
                self.held = Some(rules);
            }
            Some(Ok(rules)) => reload(server, rules),
            Some(Err(error)) => {
                terminal::note(format_args!("{error:#}"));
                tracing::error!("the rules were not reloaded; the match goes on as it was");
            }
        }
    }
}

fn way_out() -> String {
    match cfg!(unix) {
        true => format!("if that is meant, run `kill -USR1 {}`", std::process::id()),
        false => "if that is meant, restart, or serve with --allow-loss".to_owned(),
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
