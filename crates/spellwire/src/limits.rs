//! The limits of a running world. Past one, the world raises an `error` event and goes on.

use crate::Time;

/// How deep applications, `resolve`s, events, activations and reactions may nest. Past it, the
/// rest of the whole chain is dropped.
pub const CHAIN_DEPTH: u32 = 64;

/// How many steps and applications one action or one timer may set off. Past it, the rest of
/// the chain is dropped.
pub const CHAIN_WORK: u32 = 1_000_000;

/// How many passes a loop may make in one instant. Past it, its activation is cancelled.
pub const LOOP_PASSES: u32 = 10_000;

/// How many steps one tick may spend on long chains and on timers that were set within that same
/// tick. Past it, each further such chain is dropped, and the effect or the activation whose
/// timer began it is ended.
pub const TICK_WORK: u64 = 2_000_000;

/// How many steps of each timer's or aura's chain do not count against [`TICK_WORK`]. So a world
/// of any size may do ordinary work on every tick.
pub const FREE_WORK: u32 = 1000;

/// How many effect instances an actor may hold. Past it, an application fails.
pub const EFFECTS_PER_ACTOR: usize = 4096;

/// How many bytes a world's actors, effect instances, activations and effects in flight may take
/// between them, by [`World::memory_estimate`](crate::World::memory_estimate). Past it, each of
/// those is refused as it is at its own limit.
pub const MEMORY: u64 = 512 << 20;

/// How many activations may run on an actor. Past it, an activation is refused.
pub const ACTIVATIONS_PER_ACTOR: usize = 256;

/// How many emitted effects may be on their way to an actor. Past it, a new one is lost.
pub const FLIGHTS_PER_ACTOR: usize = 4096;

/// How many pieces of target data may wait for an activation. Past it, a new one is dropped.
pub const MAILBOX: usize = 16;

/// How many events may wait to be drained. Past it, the last gives way to an `error` event, and
/// new ones are dropped.
pub const EVENTS: usize = 4_000_000;

/// How many actors a world may hold. Past it, spawning fails.
pub const ACTORS: usize = 1 << 20;

/// How many values all of a world's actors may keep between them: about two for each attribute
/// of each actor. Past it, spawning fails.
pub const VALUES: usize = 1 << 25;

/// How many phase tasks may be open. Past it, adding one fails.
pub const TASKS: usize = 65_536;

/// How many bytes a phase task's text may have. Past it, adding the task fails.
pub const TASK_TEXT: usize = 256;

/// How many stacks an instance may have. It is the limit of a stack that names none.
pub const STACKS: u32 = 1_000_000;

/// How many summons an actor may have. Past it, its oldest goes.
pub const SUMMONS_PER_ACTOR: usize = 1024;

/// How many shots may be in flight in a world. Past it, a new one is lost.
pub const SHOTS: usize = 65_536;

/// How many actors one shot or displacement may hit. It is what `hits = "all"` stands for.
pub const HITS: u32 = 4096;

/// How many walls a ruleset may have.
pub const WALLS: usize = 65_536;

/// How far back a player's view of others may lie.
pub const REWIND: Time = Time::from_micros(1_000_000);

/// How far from the origin, along each axis, the rules may move an actor or a shot. Beyond it,
/// floats are too coarse to keep one on its side of a wall.
pub const WORLD_RADIUS: f64 = 1e7;
