//! Icons, drawn at start-up from distances to circles and strokes.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

use crate::palette;

const PIXELS: u32 = 64;

/// A line from one disc to another, each as x, y and radius in a square from -1 to 1.
type Stroke = ([f32; 3], [f32; 3]);

const BOLT: &[Stroke] = &[([0.35, 0.35, 0.42], [-0.8, -0.8, 0.02])];
const METEOR: &[Stroke] = &[
    ([-0.35, -0.4, 0.45], [-0.35, -0.4, 0.45]),
    ([0.2, 0.2, 0.13], [0.85, 0.85, 0.02]),
    ([-0.3, 0.35, 0.1], [0.15, 0.8, 0.02]),
    ([0.38, -0.32, 0.1], [0.82, 0.12, 0.02]),
];
const LIGHTNING: &[Stroke] = &[
    ([0.25, 0.9, 0.04], [-0.35, 0.0, 0.17]),
    ([-0.35, 0.0, 0.15], [0.35, 0.0, 0.15]),
    ([0.35, 0.0, 0.17], [-0.25, -0.9, 0.04]),
];
const SHIELD: &[Stroke] = &[
    ([-0.62, 0.58, 0.1], [0.0, 0.8, 0.1]),
    ([0.62, 0.58, 0.1], [0.0, 0.8, 0.1]),
    ([-0.62, 0.58, 0.1], [-0.55, -0.25, 0.1]),
    ([0.62, 0.58, 0.1], [0.55, -0.25, 0.1]),
    ([-0.55, -0.25, 0.1], [0.0, -0.8, 0.1]),
    ([0.55, -0.25, 0.1], [0.0, -0.8, 0.1]),
    ([0.0, 0.25, 0.2], [0.0, -0.3, 0.06]),
];
const FLASK: &[Stroke] = &[
    ([0.0, -0.32, 0.56], [0.0, -0.32, 0.56]),
    ([0.0, 0.0, 0.18], [0.0, 0.6, 0.18]),
    ([-0.26, 0.74, 0.1], [0.26, 0.74, 0.1]),
];
const DROP: &[Stroke] = &[([0.0, -0.35, 0.5], [0.0, 0.85, 0.02])];
const FLAME: &[Stroke] = &[
    ([0.0, -0.35, 0.5], [0.15, 0.85, 0.02]),
    ([-0.1, -0.4, 0.4], [-0.55, 0.4, 0.02]),
];
const CHEVRONS: &[Stroke] = &[
    ([-0.6, 0.1, 0.13], [0.0, 0.65, 0.13]),
    ([0.6, 0.1, 0.13], [0.0, 0.65, 0.13]),
    ([-0.6, -0.6, 0.13], [0.0, -0.05, 0.13]),
    ([0.6, -0.6, 0.13], [0.0, -0.05, 0.13]),
];
const STAR: &[Stroke] = &[
    ([0.0, 0.0, 0.26], [0.0, 0.9, 0.02]),
    ([0.0, 0.0, 0.26], [0.0, -0.9, 0.02]),
    ([0.0, 0.0, 0.26], [0.9, 0.0, 0.02]),
    ([0.0, 0.0, 0.26], [-0.9, 0.0, 0.02]),
];

const DRAWINGS: [(&[&str], &[Stroke]); 8] = [
    (&["FireBolt"], BOLT),
    (&["Meteor"], METEOR),
    (&["Electrocute", "Stun"], LIGHTNING),
    (&["Shield", "Shielded"], SHIELD),
    (&["Potion"], FLASK),
    (&["Bleed"], DROP),
    (&["Burn"], FLAME),
    (&["Fury"], CHEVRONS),
];

#[derive(Resource)]
pub struct Icons {
    drawn: [Handle<Image>; DRAWINGS.len()],
    other: Handle<Image>,
}

impl FromWorld for Icons {
    fn from_world(world: &mut World) -> Self {
        let mut images = world.resource_mut::<Assets<Image>>();
        Self {
            drawn: DRAWINGS.map(|(_, strokes)| images.add(draw(strokes))),
            other: images.add(draw(STAR)),
        }
    }
}

impl Icons {
    /// The icon of an ability or an effect, in its colour.
    pub fn of(&self, name: &str, size: f32) -> (Node, ImageNode) {
        let found = DRAWINGS.iter().position(|(names, _)| names.contains(&name));
        let image = found.map_or(&self.other, |index| &self.drawn[index]);
        (
            Node {
                width: px(size),
                height: px(size),
                ..default()
            },
            ImageNode::new(image.clone()).with_color(palette::of_magic(name)),
        )
    }
}

fn draw(strokes: &[Stroke]) -> Image {
    let half = PIXELS as f32 / 2.0;
    let pixels = (0..PIXELS * PIXELS).flat_map(|index| {
        let x = (index % PIXELS) as f32 + 0.5;
        let y = (index / PIXELS) as f32 + 0.5;
        let point = Vec2::new(x / half - 1.0, 1.0 - y / half);
        let outside = strokes
            .iter()
            .map(|&it| distance(point, it))
            .fold(f32::MAX, f32::min);
        [255, 255, 255, (255.0 * (0.5 - outside * half / 1.5)) as u8]
    });
    let size = Extent3d {
        width: PIXELS,
        height: PIXELS,
        ..default()
    };
    let format = TextureFormat::Rgba8UnormSrgb;
    Image::new(
        size,
        TextureDimension::D2,
        pixels.collect(),
        format,
        RenderAssetUsages::default(),
    )
}

fn distance(point: Vec2, (from, to): Stroke) -> f32 {
    let (from, to) = (Vec3::from(from), Vec3::from(to));
    let discs = (0..=48u8).map(|step| from.lerp(to, f32::from(step) / 48.0));
    discs
        .map(|disc| disc.xy().distance(point) - disc.z)
        .fold(f32::MAX, f32::min)
}
