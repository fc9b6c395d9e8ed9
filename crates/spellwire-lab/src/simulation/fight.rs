//! One fight: who acts when, who is defeated, and when it ends.

mod count;
mod defeat;

use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use spellwire::internals::decide;
use spellwire::{
    AbilityId, Action, ActorId, Bot, Command, Context, EffectId, Event, Report, Seed, Team, Tick,
    World, WorldError,
};

use super::FightResult;
use super::fighter::Fighter;
use super::lineup::Lineup;
use super::replay::Chronicle;
use super::tally::Tally;

/// A command, short of its target. A bot gives each at most once in a tick.
pub(super) type Deed = (AbilityId, std::mem::Discriminant<Action>);

pub(super) fn deed(command: &Command) -> Deed {
    (command.ability, std::mem::discriminant(&command.action))
}

/// What holds the world that a fight is played on.
pub(super) trait Host {
    fn world(&mut self) -> &mut World;
    /// Takes the events that wait, and shows them.
    fn drain(&mut self, see: impl FnOnce(&[Event]));
}

pub(super) struct Fight<'a> {
    pub lineup: &'a Lineup,
    pub seed: Seed,
    /// By slot.
    pub ids: Vec<ActorId>,
    /// By slot.
    pub fighters: Vec<Fighter>,
    pub tally: &'a mut Tally,
    pub chronicle: Option<&'a mut Chronicle>,
    /// The slots as they spawned, which is the order of their turns and of their ids' indices.
    order: Vec<usize>,
    /// The lasting effects that came or went since the world was last looked at.
    stirred: Vec<(usize, EffectId)>,
    /// The damage that summons have dealt since then: by whom, how much, and in what context.
    unclaimed: Vec<(ActorId, f64, Context)>,
    /// What the actor whose turn it is has done in this tick.
    used_now: Vec<Deed>,
    next_sample: Tick,
    /// A buffer for one sample of the resources.
    levels: Vec<f64>,
    is_decided: bool,
}

impl<'a> Fight<'a> {
    /// Spawns the actors, and runs the phases as far as they go by themselves.
    pub fn begin(
        lineup: &'a Lineup,
        seed: Seed,
        tally: &'a mut Tally,
        chronicle: Option<&'a mut Chronicle>,
    ) -> Result<(Self, World), WorldError> {
        let mut world = World::new(lineup.rules.clone(), seed);
        world.set_time_limit(lineup.rules.tick_rate().time_of(lineup.last_tick));
        world.set_report(if chronicle.is_some() {
            Report::ALL
        } else {
            Report::NONE.with_modifiers()
        });
        let order = shuffled(lineup.actors().len(), seed);
        let spawn = |&slot: &usize| Ok((slot, world.spawn(lineup.actors()[slot].spec.clone())?));
        let mut spawned = order
            .iter()
            .map(spawn)
            .collect::<Result<Vec<_>, WorldError>>()?;
        spawned.sort_unstable();
        let ids: Vec<_> = spawned.into_iter().map(|(_, id)| id).collect();
        let fighter =
            |enemies: &Vec<usize>| Fighter::facing(enemies.iter().map(|&slot| ids[slot]).collect());
        let mut fight = Self {
            fighters: lineup.enemies.iter().map(fighter).collect(),
            stirred: Vec::new(),
            unclaimed: Vec::new(),
            used_now: Vec::new(),
            next_sample: Tick(0),
            levels: Vec::new(),
            is_decided: false,
            lineup,
            seed,
            ids,
            tally,
            chronicle,
            order,
        };
        if let Some(chronicle) = &mut fight.chronicle {
            chronicle.introduce(&world, &fight.ids);
        }
        world.finish_tick();
        Ok((fight, world))
    }

    /// Plays a tick whose timers have fired. Gives the tick by which the actors must be asked
    /// again even if the world stays quiet, or `None` once the fight is over and counted.
    pub fn play_tick(&mut self, host: &mut impl Host) -> Result<Option<Tick>, WorldError> {
        self.count(host);
        self.judge(host)?;
        let (tick, last) = (host.world().tick(), self.lineup.last_tick);
        let mut wake = if tick < last {
            self.take_turns(host)?
        } else {
            last
        };
        host.world().finish_tick();
        if self.count(host) {
            self.judge(host)?;
            wake = tick.next();
        }
        if self.is_decided || tick >= last {
            self.end(host.world());
            return Ok(None);
        }
        Ok(Some(if self.lineup.defeat_follows_clock {
            tick.next()
        } else {
            wake.min(last)
        }))
    }

    pub fn bot(&self, slot: usize) -> Bot<'_> {
        Bot::new(&self.lineup.actors()[slot].priority)
            .with_named(&self.ids)
            .with_seed(self.seed)
    }

    fn take_turns(&mut self, host: &mut impl Host) -> Result<Tick, WorldError> {
        let (mut wake, mut has_anyone_looked) = (self.lineup.last_tick, false);
        for turn in 0..self.order.len() {
            let slot = self.order[turn];
            if self.lineup.actors()[slot].priority.is_empty() {
                continue;
            }
            wake = wake.min(self.take_turn(slot, host)?);
            // Those who went earlier have not seen what this one did.
            if has_anyone_looked && !self.used_now.is_empty() {
                wake = host.world().tick().next();
            }
            has_anyone_looked = true;
        }
        Ok(wake)
    }

    /// Lets an actor use abilities until it is busy or idle, each at most once in a tick.
    fn take_turn(&mut self, slot: usize, host: &mut impl Host) -> Result<Tick, WorldError> {
        self.used_now.clear();
        while !self.is_decided && !self.fighters[slot].is_defeated {
            let (world, id) = (host.world(), self.ids[slot]);
            if self.lineup.rules.has_movement() {
                self.steer(slot, world)?;
            }
            let enemies = self.fighters[slot].targets().iter().copied();
            let decision = decide(&self.bot(slot), world, id, enemies);
            let lack = decision.as_ref().err().and_then(|pause| pause.lacks);
            if lack != self.fighters[slot].lack() {
                self.count_lack(slot, lack, world);
            }
            let command = match decision {
                Ok(command) => command,
                Err(pause) => return Ok(pause.until),
            };
            if self.fighters[slot].is_remote || self.used_now.contains(&deed(&command)) {
                return Ok(world.tick().next());
            }
            if let Some(chronicle) = &mut self.chronicle
                && matches!(command.action, Action::Activate(_))
            {
                let nearest = self.fighters[slot].targets().first().copied();
                chronicle.explain_choice(
                    world,
                    id,
                    &self.lineup.actors()[slot].priority,
                    command.ability,
                    nearest,
                )?;
            }
            self.used_now.push(deed(&command));
            world.command(id, command)?;
            self.count(host);
            self.judge(host)?;
        }
        Ok(self.lineup.last_tick)
    }

    fn steer(&mut self, slot: usize, world: &mut World) -> Result<(), WorldError> {
        let id = self.ids[slot];
        Bot::find_enemies(
            world,
            id,
            self.fighters[slot].pickable.get_or_insert_default(),
        );
        let fighter = &self.fighters[slot];
        if fighter.is_remote {
            return Ok(());
        }
        let way = (self.bot(slot)).steer(world, world, id, fighter.targets().iter().copied());
        // As a player's, only a change of direction is input, and ends a `chase`.
        if std::mem::replace(&mut self.fighters[slot].way, way) == way {
            return Ok(());
        }
        world.walk(id, way)
    }

    fn winner(&self) -> Option<Team> {
        let survivor = self.fighters.iter().position(|it| !it.is_defeated)?;
        self.is_decided.then(|| self.lineup.actors()[survivor].team)
    }

    fn end(&mut self, world: &World) {
        self.sample(world);
        for (fighter, tally) in self.fighters.iter_mut().zip(&mut self.tally.actors) {
            if !fighter.is_defeated {
                fighter.leave(world.now(), tally);
            }
        }
        // A fight that ends as it starts counts as one tick, so that it has a rate of damage.
        let length = world
            .now()
            .max(self.lineup.rules.tick_rate().time_of(Tick(1)));
        let result = FightResult {
            seed: self.seed,
            length,
            winner: self.winner(),
            timed_out: !self.is_decided,
            dps: self
                .fighters
                .iter()
                .map(|fighter| fighter.damage / length.seconds())
                .collect(),
        };
        if let Some(chronicle) = &mut self.chronicle {
            chronicle.end(world.now(), &result);
        }
        self.tally.results.push(result);
    }
}

/// Whoever spawns first wins every tie, so each fight draws its own order.
fn shuffled(count: usize, seed: Seed) -> Vec<usize> {
    let mut rolls = Pcg64Mcg::seed_from_u64(!seed.0);
    let mut slots: Vec<_> = (0..count).collect();
    slots.sort_by_cached_key(|_| rolls.next_u64());
    slots
}
