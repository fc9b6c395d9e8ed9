//! Areas: choosing targets by where they are.

use crate::engine::attribute::insert_sorted;
use crate::engine::{Engine, Frame};
use crate::formula::{Reading, tolerance};
use crate::vm::Formula;

use crate::lang::steps::targeting::Area;
use crate::lang::steps::targeting::Around;
use crate::lang::steps::targeting::Side;
use crate::{ActorId, FaultKind, Vec3};

/// Which actors an area or an aura takes.
pub struct Search<'a> {
    pub centre: Vec3,
    pub radius: f64,
    pub side: Side,
    pub filter: Option<&'a Formula>,
    pub order_by: Option<&'a Formula>,
    pub distinct: bool,
    pub limit: u32,
}

impl Engine<'_> {
    pub fn is_on_side(&self, side: Side, source: ActorId, actor: ActorId) -> bool {
        side == Side::Any
            || side.accepts(
                self.view().read_valid(source, Reading::Team, None)
                    == f64::from(self.store.actors[actor].team.0),
            )
    }

    pub fn area(&mut self, area: &Area, frame: &mut Frame) -> Option<()> {
        if self.store.predicting {
            frame.lacking = true;
            return None;
        }
        let radius = self.value(&area.radius, frame)?;
        let limit = self.count(area.limit.as_ref(), u32::MAX, frame)?;
        let centre = match area.around {
            Around::Holder => self.position(frame.holder),
            Around::Point => frame.point,
            Around::Target => frame
                .targets
                .first()
                .and_then(|&target| self.position(target)),
        };
        let found = match centre {
            Some(centre) => self.search(
                &Search {
                    centre,
                    radius,
                    side: area.team,
                    filter: area.filter.as_ref(),
                    order_by: area.order_by.as_ref(),
                    distinct: area.distinct,
                    limit,
                },
                frame,
            ),
            None => {
                let message = format!(
                    "the area at {} has nothing to be around",
                    area.radius.place.escape_debug()
                );
                self.fault(frame.holder, FaultKind::NoCentre, message);
                Vec::new()
            }
        };
        self.return_list(std::mem::replace(&mut frame.targets, found));
        self.note_targets(frame);
        Some(())
    }

    /// The actors that a search takes, nearest first, in a spare list.
    pub fn search(&mut self, search: &Search<'_>, frame: &mut Frame) -> Vec<ActorId> {
        let (mut found, mut ranking) = (self.spare_list(), std::mem::take(&mut self.work.ranking));
        self.actors_near(
            search.centre,
            tolerance::highest(search.radius.max(0.0)),
            &mut found,
        );
        self.work.budget.charge(found.len() as u32 / 8);
        for actor in found.drain(..) {
            let is_repeat = search.distinct
                && frame.activation.is_some_and(|place| {
                    self.store.activations[place]
                        .state
                        .targeted
                        .binary_search(&actor)
                        .is_ok()
                });
            if self.store.actors.is_present(actor)
                && !is_repeat
                && self.is_on_side(search.side, frame.source, actor)
            {
                let distance = self
                    .position(actor)
                    .map(|position| position.distance(search.centre));
                ranking.extend(
                    distance
                        .filter(|&it| tolerance::at_most(it, search.radius))
                        .map(|it| (it, self.store.actors[actor].spawn_order, actor)),
                );
            }
        }
        ranking.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        ranking.dedup();
        let mut filter = search.filter;
        if let Some(order_by) = search.order_by {
            ranking.retain_mut(|(rank, _, actor)| {
                let outer = frame.target.replace(*actor);
                let value = self
                    .allows(search.filter, frame)
                    .then(|| self.value(order_by, frame))
                    .flatten();
                frame.target = outer;
                value.inspect(|value| *rank = *value).is_some()
            });
            // The sort is stable, so of equals the nearest comes first.
            ranking.sort_by(|a, b| b.0.total_cmp(&a.0));
            filter = None;
        }
        for (.., actor) in ranking.drain(..) {
            if found.len() < search.limit as usize && self.passes(filter, actor, frame) {
                found.push(actor);
            }
        }
        self.work.ranking = ranking;
        found
    }

    pub fn passes(&mut self, filter: Option<&Formula>, actor: ActorId, frame: &mut Frame) -> bool {
        let outer = frame.target.replace(actor);
        let passes = self.allows(filter, frame);
        frame.target = outer;
        passes
    }

    /// Remembers the frame's targets for a later `distinct` area of its activation.
    #[inline(always)]
    pub fn note_targets(&mut self, frame: &Frame) {
        if let Some(place) = frame.activation {
            let state = &mut self.store.activations[place].state;
            if self.plan.abilities[state.ability.index()].distinct {
                frame
                    .targets
                    .iter()
                    .for_each(|&target| insert_sorted(&mut state.targeted, target));
            }
        }
    }
}
