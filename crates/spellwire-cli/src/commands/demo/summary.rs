//! The figures of a demo match.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde::Serialize;
use spellwire::{EventKind, FieldId, FieldKind, Observers, PhaseId, TagId, World};
use spellwire_udp::Traffic;

use crate::play::{self, Crowd, Host};
use crate::terminal::{BOLD, GREEN, Plain, RED};

type Counts = BTreeMap<String, u64>;

/// Collects what the server sees, tick by tick.
pub struct Summary {
    phases: Receiver<PhaseId>,
    effects: Counts,
    /// The server's traffic and client time as the fight began, and when it was last on.
    fight: Option<[(Traffic, Duration); 2]>,
}

#[derive(Serialize)]
pub struct Report {
    phases: Vec<String>,
    clients: usize,
    activations: u64,
    corrections: u64,
    effects: Counts,
    cues: Counts,
    flags: Counts,
    casts_seen: u64,
    diverged_clients: usize,
    down_bytes_per_client_second: f64,
    up_bytes_per_client_second: f64,
    state_hash: String,
}

impl Summary {
    pub fn new(world: &World, observers: &Observers) -> Self {
        let (entered, phases) = channel();
        // Sending only fails once the summary has gone.
        let enter = move |phase| entered.send(phase).unwrap_or_default();
        // The first phase is not announced.
        enter(world.phase());
        observers.on_phase_change(enter);
        Self {
            phases,
            effects: Counts::new(),
            fight: None,
        }
    }

    pub fn note(&mut self, host: &Host, crowd: &Crowd, fighting: bool) {
        let rules = host.world().rules();
        for event in host.events() {
            if let EventKind::Applied { effect, .. } = event.kind {
                *self
                    .effects
                    .entry(rules.name(effect).to_owned())
                    .or_default() += 1;
            }
        }
        if fighting {
            let sample = (crowd.traffic(), host.stats.client_time);
            self.fight.get_or_insert([sample; 2])[1] = sample;
        }
    }

    pub fn finish(self, host: &Host, crowd: &Crowd, diverged_clients: usize) -> Report {
        let rules = host.world().rules();
        let tally = crowd.tally();
        let [(before, began), (after, ended)] = self.fight.unwrap_or_default();
        let rate = |bytes| play::per_client_second(bytes, ended - began);
        let cues = rules.all::<TagId>().filter(|&cue| tally.cue(cue) > 0);
        let flags = rules
            .all::<FieldId>()
            .filter(|&f| rules.field_kind(f) == Some(FieldKind::Flag));
        Report {
            phases: self
                .phases
                .try_iter()
                .map(|phase| rules.name(phase).to_owned())
                .collect(),
            clients: crowd.count_playing(),
            activations: tally.activations,
            corrections: tally.corrections,
            effects: self.effects,
            cues: cues
                .map(|cue| (rules.name(cue).to_owned(), tally.cue(cue)))
                .collect(),
            flags: flags
                .map(|flag| (rules.name(flag).to_owned(), tally.flag(flag)))
                .collect(),
            casts_seen: tally.casts_seen,
            diverged_clients,
            down_bytes_per_client_second: rate(after.bytes_received - before.bytes_received),
            up_bytes_per_client_second: rate(after.bytes_sent - before.bytes_sent),
            state_hash: format!("{:016x}", host.world().state_hash()),
        }
    }
}

impl Report {
    pub fn print(&self, out: &mut impl Write) -> io::Result<()> {
        let down = self.down_bytes_per_client_second;
        let up = self.up_bytes_per_client_second;
        let verdict = if self.diverged_clients == 0 {
            GREEN
        } else {
            RED
        };
        writeln!(out, "\n{BOLD}Summary{BOLD:#}")?;
        writeln!(
            out,
            "  Clients      {}, {verdict}{} diverged{verdict:#}",
            self.clients, self.diverged_clients
        )?;
        writeln!(out, "  Activations  {}", self.activations)?;
        writeln!(
            out,
            "  Corrections  {} (predictions that the server took back)",
            self.corrections
        )?;
        writeln!(out, "  Effects      {}", list(&self.effects))?;
        writeln!(out, "  Casts seen   {}", self.casts_seen)?;
        writeln!(out, "  Cues seen    {}", list(&self.cues))?;
        writeln!(out, "  Flags seen   {}", list(&self.flags))?;
        writeln!(
            out,
            "  Bandwidth    {down:.0} B/s down and {up:.0} B/s up for each client, as UDP payload"
        )?;
        writeln!(out, "  State hash   {}", self.state_hash)
    }
}

fn list(counts: &Counts) -> String {
    if counts.is_empty() {
        return "none".to_owned();
    }
    let entry = |(name, count)| format!("{} {count}", Plain(name));
    counts.iter().map(entry).collect::<Vec<_>>().join(", ")
}
