//! What a world keeps about space beside its actors' own positions, and what it asks of that.

use std::collections::{BTreeSet, VecDeque};

use super::{Store, StoreView, Weight};
use crate::space::geometry::meet_wall;
use crate::state::ShotState;
use crate::{ActorId, Body, Tick, Vec3, WallHit};

/// What moves stops at least this far from a wall, so that it stays on one side of a thin one.
pub(crate) const SKIN: f64 = 2e-7;
/// Up to this many solid actors are simply all tested.
const FEW_SOLIDS: usize = 16;

#[derive(Default)]
pub(crate) struct Ground {
    /// The actors that walk, chase or are displaced.
    pub movers: BTreeSet<ActorId>,
    pub shots: VecDeque<ShotState>,
    pub solids: BTreeSet<ActorId>,
    /// On a client: the solid actors as it last saw them, each with its radius.
    pub obstacles: Vec<(Vec3, f64)>,
    /// The largest radius that any actor has had.
    pub widest: f64,
    /// The furthest that any actor has gone in this tick, jumps aside.
    pub longest_step: f64,
    /// The furthest that any actor has been from its own trail, in this second and the last.
    pub strays: [(u64, f64); 2],
}

/// Where an actor was before each of its recent moves, oldest first.
pub(crate) type Trail = VecDeque<(Tick, Vec3)>;

impl Store {
    pub fn add_shot(&mut self, shot: ShotState) {
        self.memory.add(Weight::of_sweep(&shot.sweep));
        self.ground.shots.push_back(shot);
    }

    pub fn take_shot(&mut self) -> Option<ShotState> {
        let shot = self.ground.shots.pop_front()?;
        self.memory.remove(Weight::of_sweep(&shot.sweep));
        Some(shot)
    }

    /// Gives an actor the body that it has now, effects included.
    pub fn set_body(&mut self, actor: ActorId, body: Body) {
        if std::mem::replace(&mut self.actors[actor].body, body).solid != body.solid {
            if body.solid {
                self.ground.solids.insert(actor)
            } else {
                self.ground.solids.remove(&actor)
            };
        }
        self.ground.widest = self.ground.widest.max(body.radius);
    }

    /// Follows a change to where an actor is going.
    pub fn list_mover(&mut self, actor: ActorId) {
        if self.actors[actor].motion.is_still() {
            self.ground.movers.remove(&actor)
        } else {
            self.ground.movers.insert(actor)
        };
    }

    pub fn forget_trails(&mut self) {
        for actor in Vec::from_iter(self.actors.ids()) {
            self.actors[actor].trail.clear();
        }
    }
}

impl StoreView<'_> {
    /// Adds every actor whose centre is within the radius, and perhaps others.
    pub fn actors_near(self, centre: Vec3, radius: f64, found: &mut Vec<ActorId>) {
        let store = self.store;
        let cells = store.grid.near(centre, radius);
        let Some(space) = store.space.as_ref().filter(|_| store.space_holds_positions) else {
            return cells.for_each(|cell| found.extend_from_slice(cell));
        };
        found.extend(self.ask_game(|| {
            let mut near = Vec::new();
            space.within(centre, radius, &mut near);
            near
        }));
        // The game may not know of a summon yet.
        found.extend(
            cells
                .flatten()
                .filter(|&&it| store.actors[it].summoned.is_some()),
        );
    }

    /// The first wall or solid actor that a sphere meets on its way, those in `ignored` aside.
    pub fn first_wall(
        self,
        from: Vec3,
        way: Vec3,
        radius: f64,
        ignored: &[ActorId],
    ) -> Option<WallHit> {
        self.first_wall_within(from, way, radius.max(SKIN), ignored)
    }

    /// Whether no wall lies between two positions. What has stopped at a wall is in sight.
    pub fn has_sight(self, from: Vec3, to: Vec3, ignored: &[ActorId]) -> bool {
        self.first_wall_within(from, to - from, SKIN / 2.0, ignored)
            .is_none()
    }

    fn first_wall_within(
        self,
        from: Vec3,
        way: Vec3,
        radius: f64,
        ignored: &[ActorId],
    ) -> Option<WallHit> {
        let (store, walls) = (self.store, &self.rules.defs().space.walls);
        let mut first: Option<WallHit> = None;
        // A tie goes by the normal, so the order in which walls are found does not matter.
        let order = |hit: &WallHit| (hit.fraction, <[f64; 3]>::from(hit.normal));
        let mut see = |hit| {
            first = first
                .filter(|first| order(first) <= order(&hit))
                .or(Some(hit))
        };
        walls.sweep(from, way, radius, &mut see);
        let up = walls.up;
        let mut meet = |centre, own: f64| {
            meet_wall(
                up.flatten(from),
                up.flatten(way),
                [up.flatten(centre); 2],
                radius + own,
                up,
            )
            .into_iter()
            .for_each(&mut see);
        };
        store
            .ground
            .obstacles
            .iter()
            .for_each(|&(centre, own)| meet(centre, own));
        let meet_actor = |&actor: &ActorId| {
            if store.actors.is_present(actor)
                && !ignored.contains(&actor)
                && let Some(centre) = self.position(actor)
            {
                meet(centre, store.actors[actor].body.radius);
            }
        };
        if store.ground.solids.len() <= FEW_SOLIDS || store.space_holds_positions {
            store.ground.solids.iter().for_each(meet_actor);
        } else {
            let reach = way.length() / 2.0 + radius + store.ground.widest;
            let near = store.grid.near(from + way * 0.5, reach).flatten();
            near.filter(|&&it| store.actors[it].body.solid)
                .for_each(meet_actor);
        }
        if let Some(space) = &store.space {
            let hit = self.ask_game(|| space.sweep(from, from + way, radius));
            let sound = hit.and_then(|hit| {
                Some(WallHit {
                    normal: hit.normal.direction()?,
                    ..hit
                })
            });
            sound
                .filter(|hit| (0.0..=1.0).contains(&hit.fraction))
                .into_iter()
                .for_each(see);
        }
        first
    }
}
