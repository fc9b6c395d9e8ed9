//! What a client asks about space without a world that holds the other actors.

use super::geometry::meet_wall;
use crate::store::ground::SKIN;
use crate::{AbilityId, Rules, ShotKind, Space, Vec3};

/// How much of its way a sphere goes before it meets a wall of the rules or the game, or one of the
/// `solids`, each a centre and a radius. With no radius, this is the test of sight.
pub fn first_wall(
    rules: &Rules,
    space: Option<&dyn Space>,
    solids: impl Iterator<Item = (Vec3, f64)>,
    [from, to]: [Vec3; 2],
    radius: f64,
) -> Option<f64> {
    let (walls, radius) = (&rules.defs().space.walls, radius.max(SKIN / 2.0));
    let (up, way) = (walls.up, to - from);
    let of_solids = solids.filter_map(|(centre, own)| {
        let ends = [up.flatten(centre); 2];
        meet_wall(up.flatten(from), up.flatten(way), ends, radius + own, up)
    });
    let of_game = space.and_then(|space| space.sweep(from, to, radius));
    let mut first = (of_solids.chain(of_game).map(|hit| hit.fraction))
        .filter(|fraction| (0.0..=1.0).contains(fraction))
        .fold(f64::INFINITY, f64::min);
    walls.sweep(from, way, radius, |hit| first = first.min(hit.fraction));
    first.is_finite().then_some(first)
}

/// Whether some step fires shots of this kind that ignore walls.
pub fn is_through(rules: &Rules, kind: ShotKind) -> bool {
    let mut sweeps = rules.defs().space.sweeps.values();
    sweeps.any(|sweep| sweep.through && sweep.kind == Some(kind))
}

/// Whether an ability has an `area` that goes by what its player saw.
pub fn rewinds(rules: &Rules, ability: AbilityId) -> bool {
    let plan = rules.plan().abilities.get(ability.index());
    plan.is_some_and(|plan| plan.rewinds)
}

/// Whether an effect or an archetype makes an actor `hidden`.
pub fn can_hide(rules: &Rules) -> bool {
    let of_effects = rules.defs().effects.iter().filter_map(|it| it.body);
    let of_archetypes = rules.defs().archetypes.iter().map(|it| it.spec.body);
    (of_effects.chain(of_archetypes)).any(|body| body.hidden == Some(true))
}
