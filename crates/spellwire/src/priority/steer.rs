//! Where a bot walks: toward its nearest enemy, around walls, until it has something to use.

use super::{Bot, Priority};
use crate::engine::Obstacle;
use crate::formula::{Expr, Who};
use crate::space::geometry::meet_wall;
use crate::{ActorId, Reading, Rules, Time, Vec3, View, World};

/// A bot waits where it stands for an ability that is this near the end of its cooldown.
const SOON: Time = Time::from_micros(1_000_000);
/// The room that it leaves between itself and an enemy, or the end of a wall, in metres.
const GAP: f64 = 0.5;
/// It takes a step to face an enemy who is further to the side than this, in degrees.
const ASKEW: f64 = 20.0;

impl Bot<'_> {
    /// Replaces `enemies` with the actors of other teams that this one can pick, nearest first.
    pub fn find_enemies(view: &(impl View + ?Sized), actor: ActorId, enemies: &mut Vec<ActorId>) {
        let (team, own) = (view.read(actor, Reading::Team), view.locate(actor));
        let mut ranked = Vec::new();
        view.for_each_actor(&mut |other| {
            let is = |reading| view.read(other, reading) > 0.0;
            if view.read(other, Reading::Team) != team
                && !is(Reading::Hidden)
                && !is(Reading::Untargetable)
            {
                let ends = own.zip(view.locate(other));
                ranked.push((ends.map_or(f64::INFINITY, |(a, b)| a.distance(b)), other));
            }
        });
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        enemies.clear();
        enemies.extend(ranked.into_iter().map(|(_, enemy)| enemy));
    }

    /// The direction that the actor should hold, for [`World::walk`], or zero. Ask this before
    /// [`Self::choose`], with the same arguments.
    ///
    /// It goes for the nearest enemy, around the walls of `[space]`. It stands while it is busy, or
    /// has something to use from where it is within a second.
    pub fn steer(
        &self,
        view: &(impl View + ?Sized),
        world: &World,
        actor: ActorId,
        enemies: impl Iterator<Item = ActorId> + Clone,
    ) -> Vec3 {
        self.way(view, world, actor, enemies).unwrap_or_default()
    }

    fn way(
        &self,
        view: &(impl View + ?Sized),
        world: &World,
        actor: ActorId,
        enemies: impl Iterator<Item = ActorId> + Clone,
    ) -> Option<Vec3> {
        if !world.rules.has_movement() || !world.contains(actor) || self.is_busy(world, actor) {
            return None;
        }
        let mut is_placed = false;
        for (place, entry) in self.list.iter().enumerate() {
            let wait = world.view().ready_at(actor, entry.ability) - world.now();
            let aim = (wait <= SOON).then(|| self.aim(place, view, world, actor, enemies.clone()));
            let Some(aim) = aim.flatten() else {
                continue;
            };
            match world.foresee(view, actor, entry.ability, aim.actor()) {
                Ok(()) if entry.needs_to_stand(&world.rules) => return None,
                Err(Obstacle::Condition(it)) if entry.reads_walking(&world.rules).nth(it)? => {
                    return None;
                }
                Ok(()) | Err(Obstacle::Cooldown(_)) => is_placed |= !entry.on_self,
                Err(_) => {}
            }
        }
        let enemy = { enemies }.find(|&it| view.read(it, Reading::Hidden) == 0.0)?;
        let (from, to) = (world.locate(actor)?, view.locate(enemy)?);
        let (way, radius) = (
            world.rules.up().flatten(to - from),
            world.body(actor).ok()?.radius,
        );
        if is_placed || way.length() <= radius + view.read(enemy, Reading::Radius) + GAP {
            let facing = world.facing(actor).ok()?;
            return Some(way).filter(|&way| facing.angle_to(way) > ASKEW);
        }
        Some(detour(&world.rules, from, to, radius).map_or(way, |corner| corner - from))
    }
}

impl Priority {
    /// For each of the ability's entry conditions, whether it asks if its holder walks.
    fn reads_walking<'a>(&self, rules: &'a Rules) -> impl Iterator<Item = bool> + use<'a> {
        let is_walking = |it: &Expr| it.as_reading() == Some((Who::Holder, Reading::Walking));
        let conditions = rules.defs().abilities[self.ability.index()].entry_conditions();
        conditions.map(move |(condition, _)| condition.expr.any(&is_walking))
    }

    fn needs_to_stand(&self, rules: &Rules) -> bool {
        self.reads_walking(rules).any(|reads| reads)
    }
}

/// If a wall is in the way, the place just past its nearer end.
fn detour(rules: &Rules, from: Vec3, to: Vec3, radius: f64) -> Option<Vec3> {
    let up = rules.up();
    let (from, to) = (up.flatten(from), up.flatten(to));
    let mut is_blocked = false;
    (rules.defs().space.walls).sweep(from, to - from, radius, |_| is_blocked = true);
    let walls = rules.walls().iter().filter(|_| is_blocked);
    let met = walls.filter_map(|wall| {
        let ends = [wall.from, wall.to].map(|end| up.flatten(end));
        let hit = meet_wall(from, to - from, ends, wall.width / 2.0 + 1e-7, up)?;
        Some((hit.fraction, ends, wall.width))
    });
    let (_, [one, other], width) = met.min_by(|a, b| a.0.total_cmp(&b.0))?;
    let along = (other - one)
        .direction()
        .or_else(|| up.across(to - from).direction())?;
    let past = along * (width / 2.0 + radius + GAP);
    let length = |corner: &Vec3| from.distance(*corner) + corner.distance(to);
    ([one - past, other + past].into_iter()).min_by(|a, b| length(a).total_cmp(&length(b)))
}
