//! A level of Parry's colliders as a [`Space`]: `cargo run -p physics`.
//!
//! The world keeps the positions, and asks the level only where a moving sphere is stopped. A
//! client that is given the same level predicts the same moves.

use std::error::Error;

use parry2d_f64::math::{Pose, Vector};
use parry2d_f64::query::{ShapeCastOptions, cast_shapes};
use parry2d_f64::shape::{Ball, SharedShape};
use spellwire::{ActorId, EventKind, Rules, Seed, Space, Target, Vec3, View, WallHit, World};

/// A move that runs along a collider this nearly is a slide, and not a new hit.
const GRAZING: f64 = 1e-4;

struct Level(Vec<(Pose, SharedShape)>);

impl Space for Level {
    fn sweep(&self, from: Vec3, to: Vec3, radius: f64) -> Option<WallHit> {
        let (start, way) = (
            Pose::translation(from.x, from.y),
            Vector::new(to.x - from.x, to.y - from.y),
        );
        let options = ShapeCastOptions {
            stop_at_penetration: false,
            ..ShapeCastOptions::with_max_time_of_impact(1.0)
        };
        let meet = |(pose, shape): &(Pose, SharedShape)| {
            let hit = cast_shapes(
                pose,
                Vector::ZERO,
                &**shape,
                &start,
                way,
                &Ball::new(radius),
                options,
            )
            .ok()??;
            let normal = pose.rotation * hit.normal1;
            (normal.dot(way) < -GRAZING * way.length()).then_some(WallHit {
                fraction: hit.time_of_impact,
                normal: Vec3::new(normal.x, normal.y, 0.0),
            })
        };
        self.0
            .iter()
            .filter_map(meet)
            .min_by(|a, b| a.fraction.total_cmp(&b.fraction))
    }

    fn holds_positions(&self) -> bool {
        false
    }

    fn position(&self, _: ActorId) -> Option<Vec3> {
        None
    }

    fn within(&self, _: Vec3, _: f64, _: &mut Vec<ActorId>) {}
}

/// Where a ranger's arrow, her dash and her walk along a wall end.
fn play() -> Result<[Vec3; 3], Box<dyn Error>> {
    let rules: Rules = include_str!("../rules.toml").parse()?;
    let mut world = World::new(rules.clone(), Seed(1));
    let wall = (Pose::translation(11.0, 0.0), SharedShape::cuboid(1.0, 20.0));
    let pillar = (Pose::translation(-10.0, 0.0), SharedShape::ball(2.0));
    world.set_space(Box::new(Level(vec![wall, pillar])));
    let ranger = world.spawn(rules.archetype("Ranger")?)?;
    let place = |world: &World| world.locate(ranger).ok_or("the ranger has gone");

    world.set_facing(ranger, [-1.0, 0.0, 0.0])?;
    world.activate(ranger, rules.ability("Shoot")?, Target::none())?;
    let arrow = run_for_a_second(&mut world)
        .into_iter()
        .find_map(|kind| match kind {
            EventKind::ShotStopped { at, .. } => Some(at),
            _ => None,
        });

    world.set_facing(ranger, Vec3::X)?;
    world.activate(ranger, rules.ability("Dash")?, Target::none())?;
    run_for_a_second(&mut world);
    let dash = place(&world)?;

    world.walk(ranger, [3.0, 4.0, 0.0])?;
    run_for_a_second(&mut world);
    Ok([arrow.ok_or("the arrow still flies")?, dash, place(&world)?])
}

fn run_for_a_second(world: &mut World) -> Vec<EventKind> {
    let mut events = Vec::new();
    for _ in 0..60 {
        events.extend(world.step().map(|event| event.kind));
    }
    events
}

fn main() -> Result<(), Box<dyn Error>> {
    let what = [
        "The arrow stops at the pillar",
        "The dash stops at the wall",
        "The walk slides along it",
    ];
    for (what, at) in what.into_iter().zip(play()?) {
        println!("{what}: {:.2}, {:.2}", at.x, at.y);
    }
    Ok(())
}

#[test]
fn colliders_stop_a_shot_and_a_dash_and_turn_a_walk() {
    let expected = [[-7.9, 0.0, 0.0], [9.5, 0.0, 0.0], [9.5, 3.2, 0.0]];
    for (at, expected) in play().unwrap().into_iter().zip(expected) {
        assert!(
            at.distance(expected.into()) < 0.01,
            "{at:?} for {expected:?}"
        );
    }
}
