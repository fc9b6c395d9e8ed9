//! The questions that the engine puts to the game's extensions.
//!
//! Each goes through the tape, which records the answer or, in a replay, gives it.

use crate::engine::{Change, Engine, Frame};
use crate::extension::Order;

use crate::store::StoreView;
use crate::{ActorId, EventKind, FaultKind, Orders, Target, WorldError, world};

impl Engine<'_> {
    /// What the game reads while it answers is its own affair, and is not recorded.
    pub fn game_view(&self) -> StoreView<'_> {
        StoreView::new(self.rules, self.store)
    }

    pub fn call_target_check(&mut self, check: usize, data: &Target, frame: &Frame) -> bool {
        let check = &self.defs.extensions.target_checks[check].1;
        let world = self.game_view();
        self.store
            .tape
            .ask(|| check(&frame.situation(&world).call, data))
    }

    pub fn call_step(&mut self, step: usize, source: ActorId, frame: &mut Frame) {
        if self.store.predicting {
            frame.lacking = true;
            return;
        }
        let (name, step) = &self.defs.extensions.steps[step];
        let orders = self.store.tape.ask(|| {
            let mut orders = Orders::default();
            step(&frame.situation(&self.game_view()).call, &mut orders);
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
                if let Some(made) =
                    &mut self.make_from_spec(&spec, spec.source.unwrap_or(source), on)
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
                    context: frame.told_context(frame.context.instigator),
                });
            }
            Order::Activate(on, ability) => {
                check.actor(on).and(check.id(ability))?;
                self.activate_from(on, ability, frame);
            }
            Order::Despawn(actor) => {
                check.actor(actor)?;
                self.despawn(actor);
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
