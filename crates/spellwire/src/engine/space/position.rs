//! An actor's position, facing and body, and where it has been.

use crate::engine::Engine;
use crate::formula::Facts;
use crate::{ActorId, Tick, Vec3, limits};

/// How far from where the game's space has it now a rewound actor is looked for.
const STRAY_IN_SPACE: f64 = 32.0;

impl Engine<'_> {
    #[inline]
    pub fn position(&self, actor: ActorId) -> Option<Vec3> {
        self.view().position(actor)
    }

    pub fn facing_of(&self, actor: ActorId) -> Option<Vec3> {
        let gone = || Some(&self.store.departed.get(&actor)?.state.motion);
        let motion = self
            .store
            .actors
            .get(actor)
            .map(|it| &it.motion)
            .or_else(gone)?;
        self.view().knows_motion().then_some(motion.facing)
    }

    /// Where a living actor was at the end of the tick that a player was looking at.
    #[inline(always)]
    pub fn position_as_seen(&self, actor: ActorId, seen_at: Option<Tick>) -> Option<Vec3> {
        match seen_at {
            Some(tick) => self.position_at(actor, tick),
            None => self.position(actor),
        }
    }

    fn position_at(&self, actor: ActorId, seen_at: Tick) -> Option<Vec3> {
        let store = &*self.store;
        let oldest = self.defs.tick_rate.tick_at(store.now - limits::REWIND);
        let tick = seen_at.max(oldest).min(store.tick);
        match &store.space {
            Some(space) if store.space_holds_positions => store
                .tape
                .ask(|| space.position_at(actor, tick))
                .or_else(|| self.position(actor)),
            _ => {
                let trail = &store.actors[actor].trail;
                let before = trail.get(trail.partition_point(|it| it.0 <= tick));
                before.map(|it| it.1).or_else(|| self.position(actor))
            }
        }
    }

    /// How far any actor may now be from where a player saw it.
    pub fn furthest_stray(&self) -> f64 {
        let [one, other] = self.store.ground.strays;
        if self.store.space_holds_positions {
            STRAY_IN_SPACE
        } else {
            one.1.max(other.1)
        }
    }

    /// Stores a position, which the game or the rules have chosen.
    pub fn set_position(&mut self, actor: ActorId, to: Vec3) {
        let store = &mut *self.store;
        let from = std::mem::replace(&mut store.actors[actor].position, to);
        if store.predicting || from == to {
            return;
        }
        store.grid.relocate(actor, from, to);
        if self.defs.space.speed.is_some() {
            store.actors.mark_changed(actor);
        }
        if self.plan.trail_len > 0 {
            self.extend_trail(actor, from, to);
        }
    }

    fn extend_trail(&mut self, actor: ActorId, from: Vec3, to: Vec3) {
        let (tick, len, trail) = (
            self.store.tick,
            self.plan.trail_len as u64,
            &mut self.store.actors[actor].trail,
        );
        if trail.back().is_none_or(|latest| latest.0 != tick) {
            // The oldest of so many is out of reach, and reading its tick would miss the cache.
            if trail.len() as u64 >= len {
                trail.pop_front();
            }
            trail.push_back((tick, from));
        }
        if self.defs.facts.contains(Facts::REWINDS) {
            let furthest = trail
                .iter()
                .rev()
                .take_while(|it| it.0.0 + len > tick.0)
                .map(|it| (it.1 - to).dot(it.1 - to))
                .fold(0.0, f64::max)
                .sqrt();
            let (second, stray) = (
                tick.0 / len,
                &mut self.store.ground.strays[(tick.0 / len % 2) as usize],
            );
            *stray = (
                second,
                if stray.0 == second {
                    stray.1.max(furthest)
                } else {
                    furthest
                },
            );
        }
    }

    /// Moves an actor by the rules, and hands the move to a game that holds positions.
    pub fn put(&mut self, actor: ActorId, to: Vec3) {
        let to = Vec3::from(
            <[f64; 3]>::from(to)
                .map(|axis| axis.clamp(-limits::WORLD_RADIUS, limits::WORLD_RADIUS) + 0.0),
        );
        self.set_position(actor, to);
        self.store.actors.mark_changed(actor);
        self.holding_space()
            .into_iter()
            .for_each(|space| space.move_to(actor, to));
    }

    /// As [`Engine::put`], for a move that takes no time.
    pub fn jump(&mut self, actor: ActorId, to: Vec3) {
        self.put(actor, to);
        let body = &mut self.store.actors[actor];
        (body.came_from, body.motion.jumps) = (None, body.motion.jumps.wrapping_add(1));
    }

    /// As [`Engine::put`], for a part of this tick's motion.
    pub fn glide(&mut self, actor: ActorId, from: Vec3, to: Vec3) {
        let (tick, came_from) = (self.store.tick, &mut self.store.actors[actor].came_from);
        let (_, start) =
            *came_from.insert(came_from.filter(|it| it.0 == tick).unwrap_or((tick, from)));
        self.store.ground.longest_step = self.store.ground.longest_step.max(start.distance(to));
        self.put(actor, to);
    }

    pub fn turn(&mut self, actor: ActorId, facing: Vec3) {
        if std::mem::replace(&mut self.store.actors[actor].motion.facing, facing) != facing {
            self.store.actors.mark_changed(actor);
            self.holding_space()
                .into_iter()
                .for_each(|space| space.turn_to(actor, facing));
        }
    }

    /// Tells a game that holds positions of a new summon.
    pub fn hand_over_pose(&mut self, actor: ActorId) {
        let (position, facing) = (
            self.store.actors[actor].position,
            self.store.actors[actor].motion.facing,
        );
        if let Some(space) = self.holding_space() {
            space.move_to(actor, position);
            space.turn_to(actor, facing);
        }
    }

    /// A client's moves are replayed, so it hands none over.
    fn holding_space(&mut self) -> Option<&mut Box<dyn crate::Space>> {
        self.store
            .space
            .as_mut()
            .filter(|_| self.store.space_holds_positions && !self.store.predicting)
    }

    /// Works out an actor's body from its own and its active effects, of which the newest wins.
    pub fn refresh_body(&mut self, actor: ActorId) {
        let own = &self.store.actors[actor];
        let active = own
            .notable
            .iter()
            .map(|&place| &self.store.instances[place])
            .filter(|it| it.active);
        let body = active
            .filter_map(|it| self.effect(it.effect).0.body)
            .fold(own.own_body, |body, change| body.with(change));
        self.store.set_body(actor, body);
    }
}
