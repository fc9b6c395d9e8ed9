//! The combat log. It knows no ruleset: it goes by the last word of a cue's name.

use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::mpsc::channel;

use anstyle::{AnsiColor, Style};
use spellwire::live::FaultFilter;
use spellwire::{
    AbilityId, ActorId, Context, EffectId, Event, EventKind, FieldId, Observers, Rules, TagId,
    Target, Time, World,
};

use crate::play::Host;
use crate::terminal::{BOLD, DIM, GREEN, Plain, RED, YELLOW};

/// More bots than this do more than anyone can read.
const FOLLOWED: u32 = 6;

const BLUE: Style = AnsiColor::Blue.on_default().bold();
const MAGENTA: Style = AnsiColor::Magenta.on_default();
const TEAMS: [Style; 2] = [AnsiColor::Cyan.on_default(), AnsiColor::Yellow.on_default()];

pub struct CombatLog {
    rules: Rules,
    observers: Observers,
    /// Without a cue for damage, instant effects are all there is to show of a hit.
    shows_instants: bool,
    /// Each actor's styled name, and whether the log follows it.
    actors: HashMap<ActorId, (String, bool)>,
    tasks: Vec<String>,
    faults: FaultFilter,
}

impl CombatLog {
    pub fn start(
        out: &mut impl Write,
        world: &World,
        observers: &Observers,
        bots: u32,
    ) -> io::Result<Self> {
        let rules = world.rules().clone();
        if bots > FOLLOWED {
            writeln!(
                out,
                "{DIM}The log follows the first {FOLLOWED} of {bots} bots.{DIM:#}"
            )?;
        }
        let log = Self {
            shows_instants: !rules.all::<TagId>().any(|tag| is_damage(rules.name(tag))),
            rules,
            observers: observers.clone(),
            actors: HashMap::new(),
            tasks: Vec::new(),
            faults: FaultFilter::default(),
        };
        line(out, world, &heading(log.rules.name(world.phase())))?;
        Ok(log)
    }

    /// Writes the lines of the last tick.
    pub fn write(&mut self, out: &mut impl Write, host: &Host) -> io::Result<()> {
        if self.actors.len() < host.stats.clients {
            self.learn_names(host);
        }
        let now = host.world().now();
        if let Some(summary) = self.faults.poll_summary(now) {
            line(out, host.world(), &summary)?;
        }
        for event in host.events() {
            if !matches!(&event.kind, EventKind::Error(fault) if !self.faults.admits(now, fault))
                && let Some(text) = self.describe(event, host.world())
            {
                line(out, host.world(), &text)?;
            }
        }
        self.list_new_tasks(out, host.world())
    }

    pub fn finish(mut self, out: &mut impl Write, world: &World) -> io::Result<()> {
        let summary = self.faults.summary();
        summary.map_or(Ok(()), |summary| line(out, world, &summary))
    }

    fn learn_names(&mut self, host: &Host) {
        for (actor, seat) in host.seated() {
            let archetype = seat.archetype(&self.rules);
            let kind = Plain(archetype.map_or("Bot", |archetype| self.rules.name(archetype)));
            let style = TEAMS[seat.0 as usize % TEAMS.len()];
            let name = format!("{style}{kind} {}{style:#}", seat.0 + 1);
            self.actors.insert(actor, (name, seat.0 < FOLLOWED));
        }
    }

    /// As a loading screen would.
    fn list_new_tasks(&mut self, out: &mut impl Write, world: &World) -> io::Result<()> {
        for task in world
            .tasks()
            .iter()
            .filter(|task| task.phase() == world.phase())
        {
            if self.tasks.iter().all(|listed| listed != task.text()) {
                line(out, world, &format!("{DIM}{}…{DIM:#}", Plain(task.text())))?;
                self.tasks.push(task.text().to_owned());
            }
        }
        Ok(())
    }

    fn describe(&self, event: &Event, world: &World) -> Option<String> {
        let name = |id| Plain(self.rules.name::<AbilityId>(id));
        match &event.kind {
            EventKind::Phase { phase } => return Some(heading(self.rules.name(*phase))),
            EventKind::Error(fault) => return Some(format!("{RED}error{RED:#}: {}", Plain(fault))),
            _ => {}
        }
        let (who, followed) = self.actors.get(&event.actor?)?;
        Some(match &event.kind {
            _ if !followed => return None,
            EventKind::CastStarted { ability, time } => {
                let verb = if self.rules.is_consumable(*ability) {
                    "uses"
                } else {
                    "casts"
                };
                let at = self.aim(event, *ability).unwrap_or_default();
                format!("{who} {verb} {}{at} {DIM}({time}){DIM:#}", name(*ability))
            }
            EventKind::Activated { ability }
                if self.rules.cast_time(*ability, world, event.actor?) == Time::ZERO =>
            {
                let at = self.aim(event, *ability).unwrap_or_default();
                format!("{who} uses {}{at}", name(*ability))
            }
            EventKind::Cancelled { ability } => {
                format!("{who}{DIM}'s {} is cancelled{DIM:#}", name(*ability))
            }
            EventKind::Applied { effect, source } => {
                self.applied(who, *effect, *source, event.actor)?
            }
            EventKind::Expired { effect } => {
                format!(
                    "{who} {DIM}loses {}{DIM:#}",
                    Plain(self.rules.name(*effect))
                )
            }
            EventKind::Cue {
                cue,
                value,
                context,
            } => self.cue(who, *cue, *value, context),
            _ => return None,
        })
    }

    /// The target data that this event's activation has taken so far.
    fn aim(&self, event: &Event, ability: AbilityId) -> Option<String> {
        let (sender, taken) = channel();
        let observer = move |target: &Target| sender.send(target.clone()).unwrap_or_default();
        let binding = self
            .observers
            .on_target_data(event.actor?, ability, event.key, observer);
        self.observers.unbind(binding);
        let target = taken.try_iter().last()?;
        match target.as_point() {
            Some(point) => Some(format!(" at ({:.1}, {:.1})", point.x, point.y)),
            None => Some(format!(
                " on {}",
                self.name(target.as_actors().first().copied())?
            )),
        }
    }

    fn applied(
        &self,
        who: &str,
        effect: EffectId,
        source: ActorId,
        target: Option<ActorId>,
    ) -> Option<String> {
        let name = Plain(self.rules.name(effect));
        let from = match self.name(Some(source)) {
            Some(source_name) if Some(source) != target => format!(" from {source_name}"),
            _ => String::new(),
        };
        match self.rules.is_lasting(effect) {
            true => Some(format!("{who} gains {MAGENTA}{name}{MAGENTA:#}{from}")),
            false => self
                .shows_instants
                .then(|| format!("{who} takes {BOLD}{name}{BOLD:#}{from}")),
        }
    }

    fn cue(&self, who: &str, cue: TagId, value: f64, context: &Context) -> String {
        let cue = self.rules.name(cue);
        let by = self.name(context.instigator()).unwrap_or("Something");
        match last_word(cue) {
            _ if is_damage(cue) => format!("{by} hits {who} for {}", self.damage(value, context)),
            "Heal" => format!("{who} heals {GREEN}{value:.1}{GREEN:#}"),
            "Death" => format!("{who} {RED}is slain{RED:#} by {by}"),
            "LevelUp" => format!("{who} {GREEN}reaches level {value}{GREEN:#}"),
            _ if value == 0.0 => format!("{who} {DIM}shows {}{DIM:#}", Plain(cue)),
            _ => format!("{who} shows {} {BOLD}{value:.1}{BOLD:#}", Plain(cue)),
        }
    }

    fn damage(&self, value: f64, context: &Context) -> String {
        let set = self
            .rules
            .all::<FieldId>()
            .filter(|&field| context.flag(&self.rules, field));
        let flags: Vec<_> = set.map(|field| self.rules.name(field)).collect();
        let (style, label) = match flags.as_slice() {
            [] => (BOLD, String::new()),
            ["blocked"] => (BLUE, " Block!".into()),
            ["critical"] => (RED, " Critical Hit!".into()),
            ["blocked", "critical"] => (YELLOW, " Blocked Critical Hit!".into()),
            _ => (YELLOW, format!(" {}!", Plain(flags.join(", ")))),
        };
        format!("{style}{value:.1}{label}{style:#}")
    }

    fn name(&self, actor: Option<ActorId>) -> Option<&str> {
        Some(&self.actors.get(&actor?)?.0)
    }
}

fn line(out: &mut impl Write, world: &World, text: &str) -> io::Result<()> {
    writeln!(out, "{DIM}{:7.2}{DIM:#}  {text}", world.now().seconds())
}

fn heading(phase: &str) -> String {
    format!("{BOLD}── {} ──{BOLD:#}", Plain(phase))
}

fn last_word(tag: &str) -> &str {
    tag.rsplit('.').next().unwrap_or(tag)
}

fn is_damage(tag: &str) -> bool {
    matches!(last_word(tag), "Damage" | "Hit") && tag.contains("Cue.")
}
