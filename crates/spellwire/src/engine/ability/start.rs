//! From a request to a running ability.

use super::admission::{admit, admit_invoked};
use crate::engine::Obstacle;
use crate::engine::run::InFrame;
use crate::engine::run::append_few;
use crate::engine::{Engine, Frame};
use crate::formula::Facts;
use crate::lang::steps::abilities::Halves;
use crate::rules::Retrigger;
use crate::state::{Age, Branch, Cause};
use crate::store::ActivationRef;
use crate::vm::Halt;
use crate::{
    AbilityId, ActorId, Command, Context, EventKind, FaultKind, PredictionKey, Response, Runs,
    Target, Time, Why,
};

/// A wish to start an ability.
pub(crate) struct Request {
    pub ability: AbilityId,
    pub target: Target,
    /// Target data that was aimed while it was queued.
    pub aimed: Vec<Target>,
    pub key: Option<PredictionKey>,
    pub lateness: Time,
    pub amount: f64,
    pub context: Context,
    pub cause: Option<Cause>,
    pub other: Option<ActorId>,
    /// A player's own.
    pub by_player: bool,
    /// The source and the level of the `invoke` step that asks.
    pub invoked: Option<(ActorId, f64)>,
    /// A passive that is tried in its turn among the reactions.
    pub is_reaction: bool,
}

impl Request {
    #[inline]
    pub fn new(ability: AbilityId) -> Self {
        Self {
            ability,
            target: Target::none(),
            aimed: Vec::new(),
            key: None,
            lateness: Time::ZERO,
            amount: 0.0,
            context: Context::new(),
            cause: None,
            other: None,
            by_player: false,
            invoked: None,
            is_reaction: false,
        }
    }
}

impl Engine<'_> {
    /// An `activate` step, which passes on no targets, level or context.
    pub fn activate_from(&mut self, on: ActorId, ability: AbilityId, frame: &Frame) {
        self.activate(
            on,
            &mut Request {
                key: frame.key_for(on),
                ..Request::new(ability)
            },
        );
    }

    /// Takes the request's target data, if it starts or is queued.
    pub fn activate(&mut self, actor: ActorId, request: &mut Request) -> Response {
        let (def, plan) = self.ability(request.ability);
        if self.store.predicting
            && matches!(def.runs, Runs::Server | Runs::ServerOnly)
            && !(request.by_player && def.is_barred_to_players())
        {
            return Response::Ignored;
        }
        if request.by_player && plan.first_target_step().is_none() {
            request.target.actors.truncate(1);
        }
        self.store.actors.mark_changed(actor);
        let response = self.nested(actor, &def.name, |engine| {
            let mut frame = engine.request_frame(actor, request);
            let response = match engine.obstacle(request, &mut frame) {
                Some(obstacle) => engine.turn_down(request, obstacle, &mut frame),
                None => engine.start(request, &mut frame),
            };
            engine.store.values.release(frame.vars, plan.vars);
            engine.close(&mut frame);
            response
        });
        response.unwrap_or(Response::Ignored)
    }

    /// The scope in which a request is tested. The caller must release its `vars`, and close it.
    #[inline(always)]
    fn request_frame(&mut self, actor: ActorId, request: &Request) -> Frame {
        let (def, plan) = self.ability(request.ability);
        let vars = self.store.values.allocate(plan.vars, 0.0);
        let granted = || {
            self.store.actors[actor]
                .level_of(request.ability)
                .unwrap_or(1.0)
        };
        let (source, level) = request.invoked.unwrap_or_else(|| (actor, granted()));
        let mut context = request
            .context
            .clone()
            .with_instigator(source)
            .with_ability(request.ability);
        if self.defs.facts.contains(Facts::ACTIVATION) {
            context = context.with_activation(activation_number(
                actor,
                self.store.actors.active_effects(actor).next_age,
            ));
        }
        if let Some(hit) = request.target.as_hit() {
            context = context.with_hit(hit);
        }
        let mut frame = Frame {
            other: request.other,
            point: request.target.point,
            source,
            level,
            amount: request.amount,
            cause: Some(Cause::Ability(request.ability)),
            event_cause: request.cause,
            context,
            vars,
            lets: vars,
            key: request.key,
            in_ability: true,
            ..Frame::of(actor)
        };
        self.set_targets(&mut frame, &request.target.actors);
        if frame.targets.len() > 1
            && let Some(step) = plan.first_target_step()
        {
            let most = self.most_actors(step, &mut frame);
            frame.targets.truncate(most.max(1));
        }
        self.capture(def.captures.iter(), &mut frame);
        frame
    }

    /// The first reason that holds against a request. A client passes what it cannot tell.
    #[inline(always)]
    fn obstacle(&mut self, request: &Request, frame: &mut Frame) -> Option<Obstacle> {
        let (def, _) = self.ability(request.ability);
        if request.invoked.is_some() {
            return admit_invoked(
                &mut InFrame {
                    engine: self,
                    frame,
                },
                def,
            )
            .err();
        }
        match admit(
            &mut InFrame {
                engine: self,
                frame,
            },
            request.ability,
            def,
            request.by_player,
        ) {
            Ok(()) | Err(Obstacle::Cost(..))
                if request.lateness > Time::ZERO && self.was_pressed_too_soon(request, frame) =>
            {
                Some(Obstacle::Cooldown(self.store.now))
            }
            verdict => verdict.err(),
        }
    }

    /// Whether a cooldown that is over by now would have refused a late request on time. The
    /// player saw that press refused, and so must not get a shot for it.
    #[inline(never)]
    fn was_pressed_too_soon(&mut self, request: &Request, frame: &mut Frame) -> bool {
        // At the limit, the lateness no longer says when the key was pressed.
        if request.lateness == Command::MAX_BACKDATE {
            return false;
        }
        let queue = self.ability(request.ability).0.queue.as_ref();
        let window = queue.and_then(|queue| self.time(queue, frame));
        let pressed = self.store.now - request.lateness;
        self.ready_since(frame.holder, request.ability) > pressed + window.unwrap_or_default()
    }

    #[inline(never)]
    fn turn_down(
        &mut self,
        request: &mut Request,
        obstacle: Obstacle,
        frame: &mut Frame,
    ) -> Response {
        let (actor, ability, reason) = (frame.holder, request.ability, obstacle.rejection());
        if request.invoked.is_none()
            && let Some(response) = self.try_to_queue(request, obstacle, frame)
        {
            return response;
        }
        let why = obstacle.why(
            self.view(),
            &self.view(),
            actor,
            ability,
            frame.first_target(),
        );
        self.raise_noted(actor, request.key, why.into(), || EventKind::Rejected {
            ability,
            reason,
        });
        if self.store.report.reasons {
            let text = self.describe_obstacle(obstacle, ability, frame).into();
            self.raise(actor, request.key, || EventKind::Explained { text });
        }
        if let Obstacle::TooMany | Obstacle::Full = obstacle {
            let message = self.describe_obstacle(obstacle, ability, frame);
            self.fault(actor, FaultKind::Limit, message);
        }
        Response::Rejected(reason)
    }

    fn start(&mut self, request: &mut Request, frame: &mut Frame) -> Response {
        let actor = frame.holder;
        let ability = request.ability;
        let (def, plan) = self.ability(request.ability);
        let is_paid_for = request.invoked.is_none();
        if def.retrigger == Retrigger::Restart && is_paid_for {
            for earlier in self.activations_where(actor, |other| other == ability) {
                if self.store.activations[earlier].state.invoked_by.is_none() {
                    self.cancel(earlier, Why::Restarted);
                }
            }
        }
        let came_with_data = !request.target.is_empty() || !request.aimed.is_empty();
        let place = self.add_activation(request, frame);
        self.raise(actor, frame.key, || EventKind::Activated { ability });
        self.count_tags(actor, &def.grants, true);
        self.notify(&self.plan.wiring.abilities);
        self.settle_or_keep_turn(actor, request.is_reaction && def.grants.is_empty());
        let is_over = |engine: &Self| engine.store.activations[place].over;
        if came_with_data && !is_over(self) && !self.opening_data_passes(place, frame) {
            self.end_halted(place, Halt::Cancel);
        }
        let upfront = Halves {
            cost: !plan.deferred.cost,
            cooldown: !plan.deferred.cooldown,
        };
        if def.global_cooldown.is_some() && is_paid_for && !is_over(self) {
            self.start_global_cooldown(place, frame);
        }
        let pays = is_paid_for && upfront != Halves::default();
        if pays
            && !is_over(self)
            && let Err(why) = self.pay(place, upfront, plan.deferred == Halves::default(), frame)
        {
            self.cancel(place, why);
        }
        if !is_over(self) && !def.cancels.is_empty() {
            self.cancel_tagged(actor, &def.cancels, Some(ability));
        }
        for &effect in &def.effects {
            let age = self.store.activations[place].state.age;
            if !is_over(self)
                && let Some(made) = &mut self.make_held(effect, actor, age, frame)
            {
                self.apply(actor, made);
            }
        }
        self.begin_steps(place, frame);
        Response::Started
    }

    fn add_activation(&mut self, request: &mut Request, frame: &mut Frame) -> ActivationRef {
        let (actor, (_, plan)) = (frame.holder, self.ability(request.ability));
        let age = self.store.take_age(actor);
        let vars = self.store.values.allocate(plan.vars, 0.0);
        self.store.values.copy(frame.vars, vars, plan.vars);
        let place = self.new_activation(actor, request.ability, vars);
        let state = &mut self.store.activations[place].state;
        state.age = age;
        state.level = frame.level;
        state.key = request.key;
        state.lateness = request.lateness;
        state.amount = frame.amount;
        state.cause = request.cause;
        state.other = request.other;
        state.seen_at = request.target.seen_at.filter(|_| plan.rewinds);
        state.invoked_by = request.invoked.map(|(source, _)| source);
        state.point = frame.point;
        state.context = frame.context.clone();
        append_few(&mut state.targets, &frame.targets);
        plan.script
            .branches
            .iter()
            .for_each(|_| state.branches.push(Branch::default()));
        if plan.first_target_step().is_some() {
            if !request.target.is_empty() {
                state.mailbox.push(std::mem::take(&mut request.target));
            }
            if !request.aimed.is_empty() {
                state.mailbox.append(&mut request.aimed);
            }
        }
        frame.activation = Some(place);
        self.note_targets(frame);
        self.watch_targets(place);
        self.weigh_activation(place);
        place
    }
}

/// A client works out the same number as its server. It is exact as a float.
fn activation_number(actor: ActorId, age: Age) -> u64 {
    let (generation, age) = (
        u64::from(actor.generation.get() % (1 << 10)),
        u64::from(age.0 % (1 << 22)),
    );
    1 + (generation << 42 | age << 20 | u64::from(actor.index))
}
