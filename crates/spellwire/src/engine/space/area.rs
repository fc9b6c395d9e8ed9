//! Areas: choosing targets by where they are.

use std::ops::Range;

use crate::engine::attribute::insert_sorted;
use crate::engine::{Engine, Frame};
use crate::formula::{Reading, tolerance};
use crate::vm::Formula;

use crate::lang::steps::targeting::Area;
use crate::lang::steps::targeting::AreaShape;
use crate::lang::steps::targeting::Side;
use crate::space::geometry::Figure;
use crate::{ActorId, Tick, Vec3};

/// An actor, after its distance and its place in the order of spawning.
pub type Ranked = (f64, u64, ActorId);

pub fn sort_nearest_first(ranking: &mut [Ranked]) {
    ranking.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
}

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

        let found = self
            .figure(area, frame)
            .map_or_else(Vec::new, |(centre, figure)| {
                let search = Search {
                    centre,
                    size,
                    figure,
                    untargetable: area.untargetable,
                    seen_at: self.seen_at(frame).filter(|_| area.rewinds),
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
                width: self.value_or(width.as_ref(), 0.0, frame)?,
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
        let (mut taken, mut ranking) = (self.spare_list(), std::mem::take(&mut self.work.ranking));
        let reach = self.reach_of(search);
        let mut ring = -1.0..self.first_ring(search, reach);
        while taken.len() < search.limit as usize && ring.start < reach {
            self.rank_ring(search, ring.clone(), reach, frame, &mut ranking);
            sort_nearest_first(&mut ranking);
            ranking.dedup();
            let mut filter = search.filter;
            if let Some(order_by) = search.order_by {
                self.rank_by(order_by, filter.take(), frame, &mut ranking);
            }
            for (.., actor) in ranking.drain(..) {
                if taken.len() < search.limit as usize && self.passes(filter, actor, frame) {
                    taken.push(actor);
                }
            }
            ring = ring.end..2.0 * ring.end;
        }
        self.work.ranking = ranking;
        taken
    }

    /// Lists all whom a search without a limit takes, by id. It spares the sort by distance, unless
    /// a filter must be asked in that order.
    pub fn search_all(&mut self, search: &Search<'_>, frame: &mut Frame, found: &mut Vec<Ranked>) {
        let reach = self.reach_of(search);
        self.rank_ring(search, -1.0..reach, reach, frame, found);
        if search.filter.is_some() {
            sort_nearest_first(found);
            found.dedup();
            found.retain(|&(.., actor)| self.passes(search.filter, actor, frame));
        }
        found.sort_unstable_by_key(|&(.., actor)| actor);
        found.dedup();
    }

    fn reach_of(&self, search: &Search<'_>) -> f64 {
        tolerance::highest(search.figure.reach(search.size.max(0.0)) + self.store.ground.widest)
    }

    /// How far to look at first. A search for a few in a crowd starts small, and widens.
    fn first_ring(&self, search: &Search<'_>, reach: f64) -> f64 {
        if search.limit == u32::MAX || search.order_by.is_some() || self.store.space_holds_positions
        {
            return reach;
        }
        let crowd: usize = self
            .store
            .grid
            .near(search.centre, reach)
            .map(<[_]>::len)
            .sum();
        let share = (4.0 * f64::from(search.limit) + 16.0) / crowd as f64;
        if share < 0.25 && reach.is_finite() {
            reach * libm::sqrt(share)
        } else {
            reach
        }
    }

    /// Lists those that the figure touches, of the actors that are further than the
    /// ring's start and no further than its end. The ring that holds the reach has no end.
    fn rank_ring(
        &mut self,
        search: &Search<'_>,
        ring: Range<f64>,
        reach: f64,
        frame: &Frame,
        ranking: &mut Vec<Ranked>,
    ) {
        let mut near = self.spare_list();
        let stray = search.seen_at.map_or(0.0, |_| self.furthest_stray());
        self.view()
            .actors_near(search.centre, ring.end.min(reach) + stray, &mut near);
        self.work.budget.charge(near.len() as u32 / 8);
        let activation = frame.activation.filter(|_| search.distinct);
        for actor in near.drain(..) {
            let is_repeat = activation.is_some_and(|place| {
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
                let distance = offset.length();
                if distance > ring.start
                    && (distance <= ring.end || ring.end >= reach)
                    && (other.body.targetable || search.untargetable)
                    && search
                        .figure
                        .touches(search.size, offset, other.body.radius)
                {
                    ranking.push((distance, other.spawn_order, actor));
                }
            }
        }
        self.return_list(near);
    }

    /// Keeps those that pass a filter, with the highest value of a formula first.
    fn rank_by(
        &mut self,
        order_by: &Formula,
        filter: Option<&Formula>,
        frame: &mut Frame,
        ranking: &mut Vec<Ranked>,
    ) {
        ranking.retain_mut(|(rank, _, actor)| {
            let outer = frame.target.replace(*actor);
            let value = self
                .allows(filter, frame)
                .then(|| self.value(order_by, frame))
                .flatten();
            frame.target = outer;
            value.inspect(|value| *rank = *value).is_some()
        });
        // The sort is stable, so of equals the nearest comes first.
        ranking.sort_by(|a, b| b.0.total_cmp(&a.0));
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
