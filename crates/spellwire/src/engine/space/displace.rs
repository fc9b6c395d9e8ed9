//! Displacements: dashes, shoves and pulls.

use super::sweep::Sphere;
use crate::engine::Engine;
use crate::state::SweepState;
use crate::store::Weight;
use crate::{ActorId, Time};

impl Engine<'_> {
    /// Starts a displacement, which stops an older one.
    pub fn displace(&mut self, actor: ActorId, sweep: SweepState, at_once: bool) {
        self.stop_displacement(actor);
        if at_once {
            self.nested(actor, "displace", |engine| {
                engine.carry(actor, Box::new(sweep), None)
            });
        } else {
            self.keep_displacement(actor, Box::new(sweep));
        }
    }

    /// Ends an actor's displacement where it is, and any that its `on_stop` starts.
    pub fn stop_displacement(&mut self, actor: ActorId) {
        while let Some(sweep) = self.take_displacement(actor) {
            let at = self.position(actor).unwrap_or_default();
            self.run_on_stop(&sweep, Some(actor), at, false);
        }
    }

    fn keep_displacement(&mut self, actor: ActorId, sweep: Box<SweepState>) {
        self.store.memory.add(Weight::of_sweep(&sweep));
        self.store.actors[actor].motion.displacement = Some(sweep);
        self.store.list_mover(actor);
        self.store.actors.mark_changed(actor);
    }

    fn take_displacement(&mut self, actor: ActorId) -> Option<Box<SweepState>> {
        let sweep = self.store.actors[actor].motion.displacement.take()?;
        self.store.memory.remove(Weight::of_sweep(&sweep));
        self.store.list_mover(actor);
        self.store.actors.mark_changed(actor);
        Some(sweep)
    }

    /// Moves a displaced actor over a tick. Gives how many seconds of that it has left to walk.
    pub fn carry_displaced(&mut self, actor: ActorId, from: Time, until: Time) -> f64 {
        let whole = (until - from).seconds();
        let Some(began) = self.store.actors[actor]
            .motion
            .displacement
            .as_ref()
            .map(|it| it.began)
        else {
            return whole;
        };
        let sweep = (began <= from)
            .then(|| self.take_displacement(actor))
            .flatten();
        let used = sweep.and_then(|sweep| self.carry(actor, sweep, Some((from, until))));
        used.filter(|_| self.store.actors[actor].motion.displacement.is_none())
            .map_or(0.0, |used| whole - used)
    }

    /// Gives how many seconds it took.
    fn carry(
        &mut self,
        actor: ActorId,
        mut sweep: Box<SweepState>,
        span: Option<(Time, Time)>,
    ) -> Option<f64> {
        let sphere = Sphere {
            position: self.position(actor)?,
            radius: self.store.actors[actor].body.radius,
            own: actor,
            seen_at: None,
        };
        let leg = self.advance(&mut sweep, sphere, span);
        match span {
            Some(_) => self.glide(actor, sphere.position, leg.end),
            None => self.jump(actor, leg.end),
        }
        if leg.is_over {
            self.land_hits(&sweep, &leg, span);
            self.run_on_stop(&sweep, Some(actor), leg.end, leg.blocked);
        } else {
            // What it hits may stop it, so it is the actor's again by then.
            let landing = (!leg.hits.is_empty()).then(|| sweep.clone());
            self.keep_displacement(actor, sweep);
            landing.inspect(|sweep| self.land_hits(sweep, &leg, span));
        }
        Some(leg.seconds)
    }
}
