//! The keys of walls, of movement and of bodies.

use crate::source::shape::Kind::*;
use crate::source::shape::{Key, Shape, key, required, shape};

#[rustfmt::skip]
pub static SPACE: Shape = shape("space", &[&[
    key("up", Choice(&["z", "y"]), "The axis that points up. Default: z."),
    key("walls", List(&Table(&WALL)), "Upright walls, which stop walking, displacements, shots and sight."),
]]);

#[rustfmt::skip]
pub static WALL: Shape = shape("wall", &[&[
    required("from", List(&Formula), "One end, as `[x, y, z]`."),
    required("to", List(&Formula), "The other end."),
    key("width", Formula, "How thick it is. Default: 0."),
]]);

#[rustfmt::skip]
pub static MOVEMENT: Shape = shape("movement", &[&[
    required("speed", Formula, "How fast an actor walks, in metres a second."),
]]);

#[rustfmt::skip]
pub static SIZE: [Key; 2] = [
    key("radius", Formula, "The actor is a sphere this large. Default: 0."),
    key("facing", List(&Formula), "The way that it faces, as `[x, y, z]`. Default: along x."),
];

#[rustfmt::skip]
pub static BODY: [Key; 4] = [
    key("targetable", Bool, "If false, shots, displacements, auras, areas and `target` steps pass the actor over."),
    key("hidden", Bool, "If true, other teams cannot see the actor or pick it. Areas, auras and shots still reach it."),
    key("solid", Bool, "If true, the actor is a wall to everyone else."),
    key("movable", Bool, "If false, only steps whose source it is can displace or teleport the actor."),
];
