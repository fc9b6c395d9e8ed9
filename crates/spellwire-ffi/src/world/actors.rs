//! Actors: their lives, teams, tags and places.

use spellwire::{Reading, Team, WorldError};
use spellwire_net::Pose;

use super::act;
use crate::*;

/// What an actor is and where. On a client, a part that it is not told is 0.
#[repr(C)]
#[derive(Debug)]
pub struct SwActorInfo {
    /// The archetype that it was spawned from, or 0.
    pub archetype: SwId,
    /// Who summoned it, or 0.
    pub summoner: SwActor,
    /// Where it is. On a client, where to draw it: predicted for its own actor, interpolated for others.
    pub position: SwVec3,
    /// The way that it faces.
    pub facing: SwVec3,
    /// It is a sphere this large.
    pub radius: f64,
    /// Its team.
    pub team: i32,
    /// How often it has been teleported. Do not interpolate its position across a change of this.
    pub jumps: u32,
    /// Whether its position is known.
    pub has_position: SwBool,
    /// Whether it holds a direction, whatever its speed.
    pub is_walking: SwBool,
    /// Whether a `displace` step is carrying it.
    pub is_displaced: SwBool,
    /// Whether it is hidden from other teams.
    pub is_hidden: SwBool,
    /// Whether shots, areas and `target` steps can take it.
    pub is_targetable: SwBool,
    /// Whether it is a wall to everyone else.
    pub is_solid: SwBool,
}

/// A shot in flight.
#[repr(C)]
#[derive(Debug)]
pub struct SwShot {
    /// Who fired it.
    pub actor: SwActor,
    /// What its step calls it.
    pub kind: SwId,
    /// The ability that it goes back to, or 0.
    pub ability: SwId,
    /// Where it is now.
    pub position: SwVec3,
    /// Where its range ends.
    pub end: SwVec3,
    /// In metres a second.
    pub speed: f64,
    /// It is a sphere this large.
    pub radius: f64,
    /// Tells it from the actor's other shots.
    pub number: u32,
}

/// Spawns an actor of an archetype, or of none if that is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_spawn(
    world: *mut SwWorld,
    archetype: SwId,
    out: *mut SwActor,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, ids| {
        let spec = ids
            .read_optional::<spellwire::ArchetypeId>(archetype)?
            .map(spellwire::ActorSpec::from);
        offer(out, write_actor(world.spawn(spec.unwrap_or_default())?))
    })
}

/// Spawns an actor with a team, a position or more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_spawn_spec(
    world: *mut SwWorld,
    spec: *const SwActorSpec,
    out: *mut SwActor,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, ids| {
        offer(
            out,
            write_actor(world.spawn(SwActorSpec::read(spec, ids)?)?),
        )
    })
}

/// Removes an actor. The effects that it put on others run on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_despawn(
    world: *mut SwWorld,
    actor: SwActor,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, _| {
        Ok(world.despawn(read_actor(actor)?)?)
    })
}

/// Whether an actor is in the world, or in a client's view.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_contains(
    world: *mut SwWorld,
    actor: SwActor,
    out: *mut SwBool,
    error: *mut SwError,
) -> SwStatus {
    enter(world, error, |state| {
        answer(out, (actor != 0 && state.known(actor).is_ok()).into())
    })
}

/// Fills a buffer of `SwActor` with every actor, or with those in a client's view.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_actors(
    world: *mut SwWorld,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    enter(world, error, |state| match &state.role {
        Role::Client(guest) => fill(
            out,
            guest
                .client()
                .into_iter()
                .flat_map(|it| it.actors())
                .map(write_actor),
        ),
        Role::Alone(_) | Role::Server(_) => fill(out, state.world()?.actors().map(write_actor)),
    })
}

impl State {
    /// An actor that is in the world, or in the client's view.
    pub(crate) fn known(&self, actor: SwActor) -> Fallible<spellwire::ActorId> {
        let actor = read_actor(actor)?;
        let is_known = match self.client() {
            Some(client) => client.contains(actor),
            None => self.world()?.contains(actor),
        };
        Ok(is_known
            .then_some(actor)
            .ok_or(WorldError::NoSuchActor(actor))?)
    }
}

/// What an actor is and where.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_actor_info(
    world: *mut SwWorld,
    actor: SwActor,
    out: *mut SwActorInfo,
    size: usize,
    error: *mut SwError,
) -> SwStatus {
    enter(world, error, |state| {
        let (actor, view) = (state.known(actor)?, state.view()?);
        let world = state.world().ok().filter(|it| it.contains(actor));
        let (archetype, pose, body) = match state.client() {
            Some(client) => (
                client.archetype(actor),
                client.pose(actor),
                client.body(actor),
            ),
            None => {
                let world = state.world()?;
                (
                    world.archetype(actor),
                    Pose::of(world, actor),
                    world.body(actor).ok(),
                )
            }
        };
        let (position, body) = (
            pose.map(|it| it.position).or_else(|| view.locate(actor)),
            body.unwrap_or_default(),
        );
        let info = SwActorInfo {
            archetype: state.ids.write_optional(archetype),
            summoner: write_actor(view.summoner(actor)),
            position: position.unwrap_or_default().into(),
            facing: pose.map(|it| it.facing).unwrap_or_default().into(),
            radius: body.radius,
            team: view.read(actor, Reading::Team) as i32,
            jumps: pose.map_or(0, |it| it.jumps),
            has_position: position.is_some().into(),
            is_walking: pose.is_some_and(|it| it.walking).into(),
            is_displaced: world.is_some_and(|it| it.is_displaced(actor)).into(),
            is_hidden: body.hidden.into(),
            is_targetable: body.targetable.into(),
            is_solid: body.solid.into(),
        };
        answer_struct(out, size, info)
    })
}

/// Tells the world where an actor is, for ranges, areas and auras.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_set_position(
    world: *mut SwWorld,
    actor: SwActor,
    position: SwVec3,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, _| {
        Ok(world.set_position(read_actor(actor)?, position)?)
    })
}

/// Turns an actor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_set_facing(
    world: *mut SwWorld,
    actor: SwActor,
    facing: SwVec3,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, _| {
        Ok(world.set_facing(read_actor(actor)?, facing)?)
    })
}

/// Makes an actor hold a direction, at the rules' `[movement]` speed, until the next call. Zero stops.
/// A client predicts it, and sends only changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_walk(
    world: *mut SwWorld,
    actor: SwActor,
    direction: SwVec3,
    error: *mut SwError,
) -> SwStatus {
    enter(world, error, |state| {
        match (read_actor(actor)?, &mut state.role) {
            (actor, Role::Client(guest)) => Ok(guest.driving(actor)?.walk(direction)?),
            (actor, role @ (Role::Alone(_) | Role::Server(_))) => {
                Ok(role.authority()?.walk(actor, direction)?)
            }
        }
    })
}

/// Fills a buffer of `SwShot` with every shot in flight.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_shots(
    world: *mut SwWorld,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    enter(world, error, |state| {
        let flatten = |(actor, it): (spellwire::ActorId, spellwire::Shot)| SwShot {
            actor: write_actor(actor),
            kind: state.ids.write(it.kind),
            ability: state.ids.write_optional(it.ability),
            position: it.from.into(),
            end: it.to.into(),
            speed: it.speed,
            radius: it.radius,
            number: it.id.0,
        };
        match state.client() {
            Some(client) => fill(out, client.shots().map(flatten)),
            None => fill(
                out,
                state
                    .world()
                    .into_iter()
                    .flat_map(|it| it.shots())
                    .map(flatten),
            ),
        }
    })
}

/// Moves an actor to a team.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_set_team(
    world: *mut SwWorld,
    actor: SwActor,
    team: i32,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, _| {
        Ok(world.set_team(read_actor(actor)?, Team(team))?)
    })
}

/// Says whether a player drives an actor. A player cannot ask for server-only, passive or triggered abilities.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_set_player(
    world: *mut SwWorld,
    actor: SwActor,
    is_player: SwBool,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, _| {
        Ok(world.set_player(read_actor(actor)?, is_player != 0)?)
    })
}

/// Gives an actor one count of a tag.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_add_tag(
    world: *mut SwWorld,
    on: SwActor,
    tag: SwId,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, ids| {
        Ok(world.add_tag(read_actor(on)?, ids.read(tag)?)?)
    })
}

/// Takes back one count of a tag that the game or the archetype gave, and says whether there was one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_remove_tag(
    world: *mut SwWorld,
    on: SwActor,
    tag: SwId,
    out: *mut SwBool,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, ids| {
        offer(
            out,
            world.remove_tag(read_actor(on)?, ids.read(tag)?)?.into(),
        )
    })
}
