//! Every question that the engine puts to the game: its extensions and its [`Space`].
//!
//! Each goes through the tape, which records the answer or, in a replay, gives it.

use super::{Change, Engine, Frame};
use crate::extension::Order;

use crate::store::Reader;
use crate::{ActorId, Call, EventKind, FaultKind, Orders, Target, Tick, Vec3, WorldError, world};

fn call_from<'a>(world: &'a Reader<'a>, frame: &'a Frame) -> Call<'a> {
    let someone = |actor| Some(actor).filter(|&actor| actor != ActorId::NOBODY);
    Call {
        world,
        holder: someone(frame.holder),
        source: someone(frame.source),
        target: frame.first_target().and_then(someone),
        targets: &frame.targets,
        level: frame.level,
        amount: frame.amount,
        context: &frame.context,
    }
}

impl Engine<'_> {
    /// What the game reads while it answers is its own affair, and is not recorded.
    fn game_view(&self) -> Reader<'_> {
        Reader::new(self.rules, self.store)
    }

    #[inline(always)]
    pub(super) fn position(&mut self, actor: ActorId) -> Option<Vec3> {
        match self.store.space {
            Some(_) => self.position_in_space(actor),
            None => self.store.position(actor),
        }
    }

    #[inline(never)]
    fn position_in_space(&mut self, actor: ActorId) -> Option<Vec3> {
        self.store.tape.ask(|| self.store.position(actor))
    }

    /// Where a living actor was when a player aimed at it.
    pub(super) fn position_as_seen(
        &mut self,
        actor: ActorId,
        seen_at: Option<Tick>,
    ) -> Option<Vec3> {
        match (&self.store.space, seen_at) {
            (Some(space), Some(tick)) => self
                .store
                .tape
                .ask(|| space.position_at(actor, tick.min(self.store.tick))),
            _ => self.position(actor),
        }
    }

    /// Adds every actor within the radius, and perhaps others.
    pub(super) fn actors_near(&mut self, centre: Vec3, radius: f64, found: &mut Vec<ActorId>) {
        match &self.store.space {
            Some(space) if self.store.tape.is_on() => found.extend(self.store.tape.ask(|| {
                let mut near = Vec::new();
                space.within(centre, radius, &mut near);
                near
            })),
            Some(space) => space.within(centre, radius, found),
            None => self.store.grid.near(centre, radius, found),
        }
    }

    pub(super) fn call_function(
        &mut self,
        function: usize,
        arguments: &[f64],
        frame: &Frame,
    ) -> f64 {
        let function = &self.defs.extensions.functions[function].2;
        let world = self.game_view();
        self.store
            .tape
            .ask(|| function(&call_from(&world, frame), arguments))
    }

    pub(super) fn call_target_check(&mut self, check: usize, data: &Target, frame: &Frame) -> bool {
        let check = &self.defs.extensions.target_checks[check].1;
        let world = self.game_view();
        self.store
            .tape
            .ask(|| check(&call_from(&world, frame), data))
    }

    pub(super) fn call_step(&mut self, step: usize, source: ActorId, frame: &mut Frame) {
        if self.store.predicting {
            frame.lacking = true;
            return;
        }
        let (name, step) = &self.defs.extensions.steps[step];
        let orders = self.store.tape.ask(|| {
            let mut orders = Orders::default();
            step(&call_from(&self.game_view(), frame), &mut orders);
            orders.0
        });
        for order in orders {
            if !self.spend(frame.holder) {
                break;
            }
            match self.obey(order, source, frame) {
                Ok(()) | Err(WorldError::NoSuchActor(_)) => {}
                Err(error) => self.fault(
                    frame.holder,
                    FaultKind::BadValue,
                    format!("an order of the step {name:?} was skipped: {error}"),
                ),
            }
        }
    }

    fn obey(&mut self, order: Order, source: ActorId, frame: &mut Frame) -> Result<(), WorldError> {
        let check = world::Check {
            rules: self.rules,
            store: self.store,
        };
        match order {
            Order::Apply(on, spec) => {
                check.actor(on).and(check.effect_spec(&spec))?;
                if let Some(mut made) =
                    self.make_from_spec(&spec, spec.source.unwrap_or(source), on)
                {
                    made.key = frame.key_for(on);
                    self.apply(on, made);
                }
            }
            Order::Modify(on, attribute, operation, value) => {
                check
                    .actor(on)
                    .and(check.stored(attribute))
                    .and(check.finite("value", value))?;
                self.modify_other(on, source, Change::new(attribute, operation, value), frame);
            }
            Order::Send(on, event, value) => {
                check
                    .actor(on)
                    .and(check.id(event))
                    .and(check.finite("value", value))?;
                self.send_from(on, event, Some(value), source, frame);
            }
            Order::Cue(on, cue, value) => {
                check
                    .actor(on)
                    .and(check.id(cue))
                    .and(check.finite("value", value))?;
                self.raise(on, frame.key_for(on), || EventKind::Cue {
                    cue,
                    value,
                    context: frame.context.clone(),
                });
            }
            Order::Activate(on, ability) => {
                check.actor(on).and(check.id(ability))?;
                self.activate_from(on, ability, frame);
            }
            Order::SetAmount(amount) => {
                check.finite("amount", amount)?;
                frame.amount = amount;
            }
            Order::SetTargets(targets) => {
                self.set_targets(frame, &targets);
                self.note_targets(frame);
            }
        }
        Ok(())
    }
}
