//! What everybody did, as the entries of a scenario.

use anyhow::{Result, ensure};
use serde::Serialize;
use spellwire::{Action, ActorId, Command, Reading, Rules, Tick, TickRate, Vec3, View, World};
use toml::Value;
use tsify::Tsify;

use crate::lineup::Roster;
use crate::scene::Profiles;

const MAX_ENTRIES: usize = 10_000;
/// How closely a check holds, and how closely the replay must match what was played.
const TOLERANCE: f64 = 0.01;

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Kept {
    text: String,
    /// Whether it ends as the match did. It may not, if packets came late or the rules changed.
    is_faithful: bool,
}

#[derive(Default)]
pub struct Journal {
    /// Each entry's tick, and its keys after `at`.
    entries: Vec<(Tick, String)>,
    is_cut: bool,
}

impl Journal {
    pub fn walk(&mut self, tick: Tick, by: &str, direction: Vec3) {
        self.add(
            tick,
            format!("walk = {}, by = {}", list(direction), quoted(by)),
        );
    }

    pub fn command(
        &mut self,
        tick: Tick,
        rules: &Rules,
        by: ActorId,
        command: &Command,
        profiles: &Profiles,
    ) {
        let (verb, target) = match &command.action {
            Action::Activate(target) => ("activate", Some(target)),
            Action::Aim(target, _) => ("aim", Some(target)),
            Action::Press => ("press", None),
            Action::Release => ("release", None),
            _ => ("cancel", None),
        };
        let (ability, by) = (
            quoted(rules.name(command.ability)),
            quoted(profiles.name(by)),
        );
        let mut keys = format!("{verb} = {ability}, by = {by}");
        if let Some(name) = target.and_then(|it| profiles.written_name(*it.as_actors().first()?)) {
            keys += &format!(", targets = [{}]", quoted(name));
        }
        if let Some(point) = target.and_then(|it| it.as_point()) {
            keys += &format!(", point = {}", list(point));
        }
        self.add(tick, keys);
    }

    fn add(&mut self, tick: Tick, keys: String) {
        self.is_cut |= self.entries.len() == MAX_ENTRIES;
        if !self.is_cut {
            self.entries.push((tick, keys));
        }
    }

    /// A scenario of the match so far, which checks each actor's bars as they come out in it.
    pub fn keep(&self, roster: &Roster, played: &World, profiles: &Profiles) -> Result<Kept> {
        ensure!(
            !self.is_cut,
            "A match of over {MAX_ENTRIES} actions cannot be kept. Restart it, and play less."
        );
        // The world's own tick has begun, and has not had its turn.
        let (rate, end) = (played.rules().tick_rate(), played.tick());
        let mut done: Vec<_> = self.entries.iter().filter(|it| it.0 <= end).collect();
        done.sort_by_key(|it| it.0);
        let mut entries: Vec<_> = done.iter().map(|it| entry(rate, it.0, &it.1)).collect();

        let until_the_end = [entry(rate, end, "expect = 1, is = 1")];
        let (_, rehearsal) = roster.with_timeline(&[&entries[..], &until_the_end].concat())?;
        let mut is_faithful = true;
        let _ = rehearsal.watch(|moment| {
            let ended = moment.actors.iter().filter(|_| moment.world.tick() == end);
            for &actor in ended.filter(|&&it| moment.world.contains(it)) {
                for attribute in profiles
                    .get(actor)
                    .into_iter()
                    .flat_map(|it| it.attributes())
                {
                    let [value, seen] = [moment.world, played]
                        .map(|it| it.read(actor, Reading::Current(attribute)));
                    is_faithful &= (value - seen).abs() <= TOLERANCE;
                    let names = [profiles.name(actor), played.rules().name(attribute)];
                    entries.push(entry(rate, end, &check(names, value)));
                }
            }
        });
        let (text, _) = roster.with_timeline(&entries)?;
        Ok(Kept { text, is_faithful })
    }
}

fn check(names: [&str; 2], value: f64) -> String {
    let is_word = |name: &str| name.chars().all(|it| it.is_alphanumeric() || it == '_');
    let names = names.map(|it| {
        if is_word(it) {
            it.into()
        } else {
            format!("'{it}'")
        }
    });
    let value = (value / TOLERANCE).round() / TOLERANCE.recip();
    format!(
        "expect = {}, is = {value:?}, within = {TOLERANCE}",
        quoted(&names.join("."))
    )
}

/// Its time is rounded down, since an entry waits for the first tick at or after it.
fn entry(rate: TickRate, tick: Tick, keys: &str) -> String {
    let seconds = (rate.time_of(tick).micros() / 1000) as f64 / 1000.0;
    format!("{{ at = \"{seconds}s\", {keys} }}")
}

fn quoted(text: &str) -> Value {
    text.into()
}

fn list(Vec3 { x, y, z }: Vec3) -> String {
    format!("[{x}, {y}, {z}]")
}
