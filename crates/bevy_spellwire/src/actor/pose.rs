//! Where actors are: between the world and their entities, and from tick to tick for drawing.

use bevy_ecs::prelude::*;
use bevy_math::{DVec3, Vec3};
use bevy_time::{Fixed, Time};
use bevy_transform::prelude::*;
use spellwire::{ActorId, View};

use super::{Admitted, locate};
use crate::Spellwire;

/// Where and how to draw an actor, if the rules have `[movement]`. It is fresh in `Update` on every
/// frame, in every role, and moves evenly between ticks.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// Its centre.
    pub position: Vec3,
    /// The way that it faces, of length 1.
    pub facing: Vec3,
    /// Whether it holds a direction, whatever its speed.
    pub walking: bool,
    /// This changes when it teleports or blinks: the moment to cut a trail or a camera's glide.
    pub jumps: u32,
}

impl Default for Pose {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            facing: Vec3::X,
            walking: false,
            jumps: 0,
        }
    }
}

impl From<spellwire_net::Pose> for Pose {
    fn from(pose: spellwire_net::Pose) -> Self {
        Self {
            position: narrow(pose.position),
            facing: narrow(pose.facing),
            walking: pose.walking,
            jumps: pose.jumps,
        }
    }
}

/// On a server, where the world and the transform had an actor when they last agreed. Whichever
/// has moved since leads, so that the transform's rounding never gets into the world.
#[derive(Component, Clone, Copy)]
#[component(clone_behavior = Ignore)]
pub(crate) struct Anchor {
    pub in_world: spellwire::Vec3,
    pub in_transform: [f64; 3],
}

impl Anchor {
    pub fn at(position: [f64; 3]) -> Self {
        Self {
            in_world: position.into(),
            in_transform: position,
        }
    }
}

/// On a server, an actor's pose before this tick moved it.
#[derive(Component, Clone, Copy)]
#[component(clone_behavior = Ignore)]
pub(crate) struct PoseBefore(Option<spellwire_net::Pose>);

pub(crate) fn narrow(vector: spellwire::Vec3) -> Vec3 {
    DVec3::from_array(vector.into()).as_vec3()
}

/// Moves an entity to where the rules have moved its actor, if they have.
pub(crate) fn follow(world: &mut World, entity: Entity, actor: ActorId) -> Option<()> {
    let in_world = world.resource::<Spellwire>().world()?.locate(actor)?;
    if world.get::<Anchor>(entity)?.in_world != in_world {
        let parent = world.get::<ChildOf>(entity).map(ChildOf::parent);
        let parent_of = |&it: &Entity| world.get::<ChildOf>(it).map(ChildOf::parent);
        let frames =
            std::iter::successors(parent, parent_of).map_while(|it| world.get::<Transform>(it));
        let inward = frames.map(|it| it.compute_affine().inverse());
        let inward = inward
            .reduce(|inner, outer| inner * outer)
            .unwrap_or_default();
        world.get_mut::<Transform>(entity)?.translation = inward.transform_point3(narrow(in_world));
        *world.get_mut::<Anchor>(entity)? = Anchor {
            in_world,
            in_transform: locate(world, entity),
        };
    }
    Some(())
}

/// Notes each actor's pose as a server's tick is about to start.
pub(crate) fn remember(mut actors: Query<(Entity, &mut PoseBefore)>, spellwire: Res<Spellwire>) {
    if let Some(game) = spellwire.world().filter(|it| it.rules().has_movement()) {
        for (entity, mut before) in &mut actors {
            before.0 = spellwire
                .actor(entity)
                .and_then(|it| spellwire_net::Pose::of(game, it));
        }
    }
}

/// What a server's entity keeps about its place.
pub(crate) fn anchored(position: [f64; 3], facing: spellwire::Vec3) -> impl Bundle {
    let pose = Pose {
        position: narrow(position.into()),
        facing: narrow(facing),
        ..Pose::default()
    };
    (Anchor::at(position), PoseBefore(None), pose)
}

type Drawn<'a> = (
    Entity,
    &'a mut Pose,
    &'a mut Transform,
    Option<&'a PoseBefore>,
);

/// Brings every pose up to this frame. On a client, the transform follows it.
pub(crate) fn draw(
    mut actors: Query<Drawn<'_>, With<Admitted>>,
    mut spellwire: ResMut<Spellwire>,
    clock: Res<Time<Fixed>>,
) {
    // A frame between two ticks is no news to those who watch the resource for changes.
    let spellwire = spellwire.bypass_change_detection();
    spellwire.overstep = clock.overstep();
    if !spellwire
        .rules()
        .is_some_and(spellwire::Rules::has_movement)
    {
        return;
    }
    if let Some(client) = spellwire.client_mut() {
        client.update(clock.elapsed() + clock.overstep());
    }
    for (entity, mut pose, mut transform, before) in &mut actors {
        let fresh = spellwire
            .actor(entity)
            .and_then(|actor| match spellwire.client() {
                Some(client) => client.pose(actor),
                None => {
                    let latest = spellwire_net::Pose::of(spellwire.world()?, actor)?;
                    let before = before
                        .and_then(|it| it.0)
                        .filter(|it| it.jumps == latest.jumps);
                    Some(before.map_or(latest, |it| {
                        it.toward(latest, clock.overstep_fraction_f64())
                    }))
                }
            });
        let Some(fresh) = fresh.map(Pose::from) else {
            continue;
        };
        pose.set_if_neq(fresh);
        if spellwire.client().is_some() && transform.translation != fresh.position {
            transform.translation = fresh.position;
        }
    }
}
