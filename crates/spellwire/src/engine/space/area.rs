//! Areas: choosing targets by where they are.

use crate::engine::attribute::insert_sorted;
use crate::engine::{Engine, Frame};
use crate::formula::{Reading, tolerance};
use crate::vm::Formula;

use crate::lang::steps::targeting::Area;
use crate::lang::steps::targeting::AreaShape;
use crate::lang::steps::targeting::Side;
use crate::space::geometry::Figure;
use crate::{ActorId, Tick, Vec3};

/// Which actors an area or an aura takes.
pub struct Search<'a> {
    pub centre: Vec3,
    pub size: f64,
    pub figure: Figure,
    pub untargetable: bool,
    /// The tick at which others stand, if not this one.
    pub seen_at: Option<Tick>,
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
        let size = self.value(&area.size, frame)?;
        let limit = self.count(area.limit.as_ref(), u32::MAX, frame)?;
        let activation = frame.activation.filter(|_| area.rewinds);
        let found = self
            .figure(area, frame)
            .map_or_else(Vec::new, |(centre, figure)| {
                let search = Search {
                    centre,
                    size,
                    figure,
                    untargetable: area.untargetable,
                    seen_at: activation
                        .and_then(|place| self.store.activations[place].state.seen_at),
                    side: area.team,
                    filter: area.filter.as_ref(),
                    order_by: area.order_by.as_ref(),
                    distinct: area.distinct,
                    limit,
                };
                self.search(&search, frame)
            });
        self.return_list(std::mem::replace(&mut frame.targets, found));
        self.note_targets(frame);
        Some(())
    }

    fn figure(&mut self, area: &Area, frame: &mut Frame) -> Option<(Vec3, Figure)> {
        let centre = self.locate(&area.around, frame)?;
        let figure = match &area.shape {
            AreaShape::Sphere => Figure::Sphere,
            AreaShape::Line(way, width) => Figure::Line {
                direction: self.heading(way, centre, frame)?.direction,
                width: width
                    .as_ref()
                    .map_or(Some(0.0), |width| self.value(width, frame))?,
            },
            AreaShape::Cone(way, angle) => Figure::Cone {
                direction: self.heading(way, centre, frame)?.direction,
                angle: self.value(angle, frame)?,
            },
        };
        Some((centre.position, figure))
    }

    /// The actors that a search takes, nearest first, in a spare list.
    pub fn search(&mut self, search: &Search<'_>, frame: &mut Frame) -> Vec<ActorId> {
        let (mut found, mut ranking) = (self.spare_list(), std::mem::take(&mut self.work.ranking));
        let stray = search.seen_at.map_or(0.0, |_| self.furthest_stray());
        let reach = search.figure.reach(search.size.max(0.0)) + self.store.ground.widest + stray;
        self.view()
            .actors_near(search.centre, tolerance::highest(reach), &mut found);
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
                && let Some(position) =
                    self.position_as_seen(actor, search.seen_at.filter(|_| actor != frame.holder))
            {
                let (other, offset) = (&self.store.actors[actor], position - search.centre);
                if (other.body.targetable || search.untargetable)
                    && search
                        .figure
                        .touches(search.size, offset, other.body.radius)
                {
                    ranking.push((offset.length(), other.spawn_order, actor));
                }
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
