//! The actors that one client may name, and hear of.

use std::time::Duration;

use spellwire::internals::state::{ActorState, DetailMut, Note};
use spellwire::{Action, ActorId, Context, Target};

use super::actor::ReplicatedActors;
use super::presence::Presence;
use crate::limits::{MAX_VIEW_GRACE, MIN_VIEW_GRACE};
use crate::protocol::codec::{NOBODY, event};
use crate::protocol::{Beat, OwnEvent};

/// How long an actor that has left a client's view still counts as in it. The news has to reach
/// the client, and the commands made until then have to come back.
pub(in crate::server) fn grace(round_trip: Option<Duration>) -> Duration {
    (round_trip.unwrap_or_default() + MIN_VIEW_GRACE / 2).clamp(MIN_VIEW_GRACE, MAX_VIEW_GRACE)
}

/// A client's own actor, and those that it has been shown since a beat.
#[derive(Clone, Copy)]
pub(in crate::server) struct Interest<'a> {
    pub actors: &'a ReplicatedActors,
    pub watched: &'a Presence,
    pub own: ActorId,
    pub since: Beat,
}

impl Interest<'_> {
    fn includes(self, actor: ActorId) -> bool {
        let replicated = || self.actors.get(&actor);
        actor == self.own
            || replicated().is_some_and(|it| it.shown.has_met(self.watched, self.since))
    }

    /// Whether naming an actor would give it away. One that went in plain view is no secret.
    fn is_secret(self, actor: ActorId) -> bool {
        actor != self.own
            && self.actors.get(&actor).is_some_and(|it| {
                let since = if it.is_gone { Beat::MIN } else { self.since };
                !it.shown.has_met(self.watched, since)
            })
    }

    /// Makes a command treat every other actor as one that never was. So it fails in the same way
    /// whether that actor is near, far or absent.
    pub fn restrict(self, action: &mut Action) {
        if let Action::Activate(target) | Action::Aim(target, _) = action {
            blank_out(target, |actor| !self.includes(actor));
        }
    }

    /// Takes the hidden actors out of an event of the client's own actor.
    pub fn redact_event(self, own: &mut OwnEvent) {
        if let Note::Effect { source, .. } = &mut own.note {
            self.redact_actor(source);
        }
        event::edit(&mut own.kind, |detail| {
            if let DetailMut::Actor(actor) = detail {
                self.redact_actor(actor);
            } else if let DetailMut::Context(context) = detail {
                self.redact_context(context);
            } else if let DetailMut::Target(target) = detail {
                blank_out(target, |actor| self.is_secret(actor));
            }
        });
    }

    /// Takes the hidden actors out of the client's own state. An activation keeps the targets that
    /// the client has been `told` of already, so that a cast at one who hides is still predicted.
    pub fn redact_state(self, state: &mut ActorState, told: &ActorState) {
        for instance in &mut state.effects {
            self.redact_actor(&mut instance.source);
            self.redact_context(&mut instance.context);
            if let Some((holder, _)) = &mut instance.held_by {
                self.redact_actor(holder);
            }
        }
        for activation in &mut state.activations {
            let earlier = told.activations.iter().find(|it| it.age == activation.age);
            let is_told = |actor: &ActorId| {
                earlier.is_some_and(|it| {
                    let mut waiting = it.mailbox.iter().flat_map(Target::as_actors);
                    it.targets.contains(actor) || waiting.any(|named| named == actor)
                })
            };
            activation
                .targets
                .retain(|it| !self.is_secret(*it) || is_told(it));
            activation.targeted.retain(|&it| !self.is_secret(it));
            activation
                .other
                .iter_mut()
                .for_each(|it| self.redact_actor(it));
            activation
                .invoked_by
                .iter_mut()
                .for_each(|it| self.redact_actor(it));
            self.redact_context(&mut activation.context);
            // A player's own target data names only what it knows. A trigger's names the sender.
            if activation.other == Some(NOBODY) || activation.key.is_none() {
                self.redact_mailbox(&mut activation.mailbox);
            }
        }
        if let Some(queued) = &mut state.queued {
            queued.other.iter_mut().for_each(|it| self.redact_actor(it));
            self.redact_context(&mut queued.context);
            if queued.other == Some(NOBODY) || queued.key.is_none() {
                self.redact_mailbox(&mut queued.mailbox);
            }
        }
        for in_flight in &mut state.flights {
            self.redact_context(&mut in_flight.context);
        }
        let motion = &mut state.motion;
        if let Some(sweep) = &mut motion.displacement {
            self.redact_actor(&mut sweep.holder);
            self.redact_actor(&mut sweep.source);
            self.redact_context(&mut sweep.context);
        }
        let followed = motion.chase.iter_mut().flat_map(|it| &mut it.actor);
        let summoner = state.summoned.iter_mut().map(|it| &mut it.owner);
        let summons = state.summons.iter_mut().map(|(_, summon)| summon);
        (followed.chain(summoner).chain(summons)).for_each(|it| self.redact_actor(it));
    }

    fn redact_actor(self, actor: &mut ActorId) {
        if self.is_secret(*actor) {
            *actor = NOBODY;
        }
    }

    fn redact_mailbox(self, mailbox: &mut [Target]) {
        for target in mailbox {
            blank_out(target, |actor| self.is_secret(actor));
        }
    }

    fn redact_context(self, context: &mut Context) {
        if !event::actors_in(context).any(|actor| self.is_secret(actor)) {
            return;
        }
        let known = |actor: &ActorId| !self.is_secret(*actor);
        let mut hit = context.hit();
        hit.iter_mut()
            .for_each(|hit| hit.actor = hit.actor.filter(known));
        // A point is often where its maker stood.
        let point = context.point();
        let point = point.filter(|_| context.instigator().as_ref().is_none_or(known));
        *context = (context.clone())
            .with_point(point)
            .with_instigator(context.instigator().filter(known))
            .with_causer(context.causer().filter(known))
            .with_actors(context.actors().iter().copied().filter(known))
            .with_hit(hit);
    }
}

/// Puts nobody in the place of the actors that a test picks.
fn blank_out(target: &mut Target, picks: impl Fn(ActorId) -> bool) {
    let struck = target.as_hit().and_then(|hit| hit.actor);
    if !target
        .as_actors()
        .iter()
        .chain(&struck)
        .any(|&it| picks(it))
    {
        return;
    }
    let rename = |&actor| if picks(actor) { NOBODY } else { actor };
    let mut blanked = Target::actors(target.as_actors().iter().map(rename));
    if let Some(point) = target.as_point() {
        blanked = blanked.with_point(point);
    }
    if let Some(mut hit) = target.as_hit() {
        hit.actor = hit.actor.filter(|&actor| !picks(actor));
        blanked = blanked.with_hit(hit);
    }
    if let Some(tick) = target.view_tick() {
        blanked = blanked.with_view_tick(tick);
    }
    *target = blanked;
}
