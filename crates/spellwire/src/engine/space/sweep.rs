//! What shots and displacements share: spheres that go straight, hit actors on the way and stop at walls.

use smallvec::SmallVec;

use crate::engine::{Engine, FULL, Frame};
use crate::formula::tolerance::at_most;
use crate::lang::steps::sweep::{Hits, Sweep};
use crate::space::geometry::first_touch;
use crate::state::{FlightState, SweepState};
use crate::{ActorId, FaultKind, Tick, Time, Vec3, limits};

/// What sweeps, and from where.
#[derive(Clone, Copy)]
pub(super) struct Sphere {
    pub position: Vec3,
    pub radius: f64,
    /// The shooter, or the actor that is moved.
    pub own: ActorId,
    /// The tick at which others stand, if not this one.
    pub seen_at: Option<Tick>,
}

/// What a sweep met in one go.
pub(super) struct Leg {
    pub end: Vec3,
    /// How long it took.
    pub seconds: f64,
    /// Each with how long it took to get there.
    pub hits: SmallVec<[(f64, ActorId); 4]>,
    pub is_over: bool,
    pub blocked: bool,
}

impl<'r> Engine<'r> {
    /// A sweep along `way`, with a copy of what it needs of the frame. With no time, its velocity is
    /// its whole way.
    pub fn begin_sweep(
        &mut self,
        step: &Sweep,
        source: ActorId,
        way: Vec3,
        time: Time,
        frame: &mut Frame,
    ) -> Option<SweepState> {
        let seconds = if time == Time::ZERO {
            1.0
        } else {
            time.seconds()
        };
        let is_real = !self.store.predicting;
        let hits = match &step.hits {
            _ if !is_real => 0,
            Hits::Fixed(hits) => *hits,
            Hits::Counted(hits) => self.count(Some(hits), 0, frame)?.min(limits::HITS),
        };
        if !self.store.memory.has_room() {
            self.fault(
                frame.holder,
                FaultKind::Limit,
                format!("a shot or a displacement was dropped: {FULL}"),
            );
            return None;
        }
        let effect = match step.effect.as_ref().filter(|_| is_real) {
            Some(effect) => Some(self.make_from_step(effect, source, frame.holder, frame)?),
            None => None,
        };
        Some(SweepState {
            step: step.digest,
            began: self.store.now,
            velocity: way * (1.0 / seconds),
            seconds_left: seconds,
            hits_left: hits,
            hit: Vec::new(),
            last_hit: None,
            effect: effect.map(|effect| FlightState {
                key: None,
                ..self.pack(effect, Time::NEVER)
            }),
            holder: frame.holder,
            source,
            level: frame.level,
            stacks: frame.stacks,
            amount: frame.amount,
            index: frame.index,
            key: frame.key,
            cause: frame.cause,
            context: frame.context.clone(),
            lets: self.store.values.slice(frame.lets, step.lets).to_vec(),
            vars: self.store.values.slice(frame.vars, step.vars).to_vec(),
        })
        .filter(|it| it.velocity.length().is_finite())
    }

    fn step_of(&self, sweep: &SweepState) -> &'r Sweep {
        &self.defs.space.sweeps[&sweep.step]
    }

    /// Works out how far a sweep gets, and whom it hits. Nothing lands yet.
    pub(super) fn advance(
        &mut self,
        sweep: &mut SweepState,
        sphere: Sphere,
        span: Option<(Time, Time)>,
    ) -> Leg {
        let whole = span.map_or(f64::INFINITY, |(from, until)| (until - from).seconds());
        // Ticks are whole microseconds, so an end that is less than one away is now.
        let runs_out = sweep.seconds_left <= whole + 1e-6;
        let seconds = if runs_out { sweep.seconds_left } else { whole };
        let way = sweep.velocity * seconds;
        let wall = if self.step_of(sweep).through {
            None
        } else {
            self.view()
                .first_wall(sphere.position, way, sphere.radius, &[sphere.own])
        };
        let (mut fraction, mut hits) = (wall.map_or(1.0, |wall| wall.fraction), SmallVec::new());
        let mut is_spent = false;
        if sweep.hits_left > 0 {
            let mut touched = self.touched(sweep, sphere, way, (seconds / whole).min(1.0));
            for (at, _, actor) in touched.drain(..) {
                if !is_spent && at_most(at, fraction) && self.may_hit(sweep, actor) {
                    crate::engine::attribute::insert_sorted(&mut sweep.hit, actor);
                    (sweep.hits_left, sweep.last_hit) = (sweep.hits_left - 1, Some(actor));
                    hits.push((at * seconds, actor));
                    is_spent = sweep.hits_left == 0;
                    fraction = if is_spent { at.min(fraction) } else { fraction };
                }
            }
            self.work.ranking = touched;
        }
        sweep.seconds_left -= seconds;
        Leg {
            end: sphere.position + way * fraction,
            seconds: seconds * fraction,
            hits,
            is_over: runs_out || is_spent || wall.is_some(),
            blocked: wall.is_some() && !is_spent,
        }
    }

    /// The actors that a sphere touches, first first, each with how much of its way it has gone then.
    /// One that has moved in this tick, of which the way takes `share`, is followed along its own way too.
    fn touched(
        &mut self,
        sweep: &SweepState,
        sphere: Sphere,
        way: Vec3,
        share: f64,
    ) -> Vec<(f64, u64, ActorId)> {
        let (mut near, mut touched) = (self.spare_list(), std::mem::take(&mut self.work.ranking));
        let (ground, team) = (&self.store.ground, self.step_of(sweep).team);
        let stray = sphere
            .seen_at
            .map_or(ground.longest_step, |_| self.furthest_stray());
        let reach = way.length() / 2.0 + sphere.radius + ground.widest + stray;
        self.view()
            .actors_near(sphere.position + way * 0.5, reach, &mut near);
        self.work.budget.charge(near.len() as u32 / 8);
        for actor in near.drain(..) {
            if actor != sphere.own
                && self.store.actors.is_present(actor)
                && self.store.actors[actor].body.targetable
                && sweep.hit.binary_search(&actor).is_err()
                && self.is_on_side(team, sweep.source, actor)
                && let Some(centre) = self.position_as_seen(actor, sphere.seen_at)
            {
                let other = &self.store.actors[actor];
                let reach = sphere.radius + other.body.radius;
                let came_from = other
                    .came_from
                    .filter(|it| it.0 == self.store.tick && share > 0.0);
                let passing = came_from.and_then(|(_, start)| {
                    first_touch(
                        sphere.position - start,
                        way - (centre - start) * share,
                        reach,
                    )
                });
                let at = passing.or_else(|| first_touch(sphere.position - centre, way, reach));
                touched.extend(at.map(|at| (at, other.spawn_order, actor)));
            }
        }
        self.return_list(near);
        touched.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        touched.dedup();
        touched
    }

    fn may_hit(&mut self, sweep: &SweepState, actor: ActorId) -> bool {
        let filter = self.step_of(sweep).filter.as_ref();
        filter.is_none()
            || self.in_scope_of(sweep, |engine, frame| engine.passes(filter, actor, frame))
    }

    pub(super) fn land_hits(&mut self, sweep: &SweepState, leg: &Leg, span: Option<(Time, Time)>) {
        let at = |seconds, now| {
            span.map_or(now, |(from, until)| {
                (from + Time::from_seconds(seconds)).clamp(from + Time::from_micros(1), until)
            })
        };
        for &(seconds, actor) in &leg.hits {
            self.store.now = at(seconds, self.store.now);
            if let Some(effect) = sweep
                .effect
                .as_ref()
                .filter(|_| self.store.actors.is_present(actor))
            {
                let effect = &mut self.unpack(effect);
                self.land_on(actor, sweep.holder, effect);
            }
        }
        self.store.now = at(leg.seconds, self.store.now);
    }

    pub(super) fn run_on_stop(
        &mut self,
        sweep: &SweepState,
        target: Option<ActorId>,
        at: Vec3,
        blocked: bool,
    ) {
        let script = &self.step_of(sweep).script;
        if !script.is_empty()
            && (!self.store.predicting || self.store.actors.contains(sweep.holder))
        {
            self.in_scope_of(sweep, |engine, frame| {
                (frame.point, frame.blocked) = (Some(at), blocked);
                engine.set_targets(frame, target.as_slice());
                engine.nested(sweep.holder, "on_stop", |engine| {
                    engine.run_script(script, crate::vm::Address::START, script.len, frame)
                });
            });
        }
    }

    fn in_scope_of<T>(
        &mut self,
        sweep: &SweepState,
        run: impl FnOnce(&mut Self, &mut Frame) -> T,
    ) -> T {
        let (lets, vars) = (
            self.store.values.allocate_from(&sweep.lets),
            self.store.values.allocate_from(&sweep.vars),
        );
        let mut frame = Frame {
            source: sweep.source,
            level: sweep.level,
            stacks: sweep.stacks,
            amount: sweep.amount,
            index: sweep.index,
            key: sweep.key,
            cause: sweep.cause,
            context: sweep.context.clone(),
            lets,
            vars,
            in_ability: self.step_of(sweep).in_ability,
            ..Frame::of(sweep.holder)
        };
        let result = run(self, &mut frame);
        self.close(&mut frame);
        self.store.values.release(lets, sweep.lets.len());
        self.store.values.release(vars, sweep.vars.len());
        result
    }
}
