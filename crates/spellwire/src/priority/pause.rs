//! Why a bot does nothing, and for how long: what lets the simulator pass over idle time.

use std::ops::RangeInclusive;

use super::{Bot, Priority};
use crate::formula::{Expr, Facts, Who};
use crate::vm::Formula;
use crate::{AbilityId, ActorId, AttributeId, Command, Query, Reading, Rules, Tick, Time, World};

const NEVER: Tick = Tick(u64::MAX);

/// A bot's decision to do nothing.
#[derive(Clone, Copy, Debug)]
pub struct Pause {
    /// The first tick on which time alone may change its mind.
    pub until: Tick,
    /// The attribute whose lack is all that keeps it from acting.
    pub lacks: Option<AttributeId>,
}

/// As [`Bot::choose`], with the reason for doing nothing.
///
/// # Errors
/// If the bot does nothing now.
#[inline]
pub fn decide(
    bot: &Bot<'_>,
    world: &World,
    actor: ActorId,
    enemies: impl Iterator<Item = ActorId> + Clone,
) -> Result<Command, Pause> {
    let idle = |until| Pause { until, lacks: None };
    if !world.contains(actor) {
        return Err(idle(NEVER));
    } else if bot.is_busy(world, actor) {
        let next = bot.follow_through(world, world, actor, enemies);
        let tick = |time| world.rules.tick_rate().tick_at(time);
        return next.map_err(|time| {
            idle(if time == Time::NEVER {
                NEVER
            } else {
                tick(time)
            })
        });
    }
    bot.pick(world, world, actor, enemies).map_err(|lacks| {
        let chances = bot.list.iter().map(|entry| entry.next_chance(world, actor));
        Pause {
            until: chances.min().unwrap_or(NEVER),
            lacks,
        }
    })
}

impl Priority {
    fn next_chance(&self, world: &World, actor: ActorId) -> Tick {
        match world.view().ready_at(actor, self.ability) {
            ready if ready > world.now() => world.rules.tick_rate().tick_at(ready),
            _ if self.formulas(&world.rules).any(drifts) => world.tick().next(),
            _ => NEVER,
        }
    }

    /// Every formula that has a say in whether it is used.
    fn formulas<'a>(&'a self, rules: &'a Rules) -> impl Iterator<Item = &'a Formula> {
        let def = &rules.defs().abilities[self.ability.index()];
        let step = rules.plan().abilities[self.ability.index()].first_target_step();
        (self.when.iter().map(|when| &when.0))
            .chain(
                step.into_iter()
                    .flat_map(|step| step.range.iter().chain(&step.filter)),
            )
            .chain(def.entry_conditions().map(|(condition, _)| condition))
            .chain(def.cost.iter().map(|(_, cost)| cost))
    }
}

/// Whether a formula's value can change while nothing happens in the world.
fn drifts(formula: &Formula) -> bool {
    formula
        .facts
        .intersects(Facts::CLOCK | Facts::ROLLS | Facts::GAME)
}

/// Whether a query must be asked on every tick.
pub fn follows_clock(query: &Query) -> bool {
    drifts(&query.0)
}

/// If a query only asks whether an attribute of its holder lies in a range: those two.
pub fn as_range(query: &Query) -> Option<(AttributeId, RangeInclusive<f64>)> {
    let (&Expr::Read(Who::Holder, Reading::Current(attribute)), range) = query.0.expr.as_range()?
    else {
        return None;
    };
    Some((attribute, range))
}

/// The attributes that an ability is paid with.
pub fn costs(rules: &Rules, ability: AbilityId) -> impl Iterator<Item = AttributeId> {
    rules.defs().abilities[ability.index()]
        .cost
        .iter()
        .map(|&(attribute, _)| attribute)
}
