//! Icons, drawn at start-up from distances to circles and strokes.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

use crate::display::Aims;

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
const FAN: &[Stroke] = &[
    ([0.0, -0.8, 0.03], [-0.62, 0.35, 0.2]),
    ([0.0, -0.8, 0.03], [0.0, 0.62, 0.2]),
    ([0.0, -0.8, 0.03], [0.62, 0.35, 0.2]),
];
const SIGHTS: &[Stroke] = &[
    ([0.0, 0.0, 0.2], [0.0, 0.0, 0.2]),
    ([0.3, 0.3, 0.03], [0.68, 0.68, 0.16]),
    ([-0.3, 0.3, 0.03], [-0.68, 0.68, 0.16]),
    ([0.3, -0.3, 0.03], [0.68, -0.68, 0.16]),
    ([-0.3, -0.3, 0.03], [-0.68, -0.68, 0.16]),
];
const STAR: &[Stroke] = &[
    ([0.0, 0.0, 0.26], [0.0, 0.9, 0.02]),
    ([0.0, 0.0, 0.26], [0.0, -0.9, 0.02]),
    ([0.0, 0.0, 0.26], [0.9, 0.0, 0.02]),
    ([0.0, 0.0, 0.26], [-0.9, 0.0, 0.02]),
];

/// An ability's icon shows how it is aimed.
#[derive(Resource)]
pub struct Icons {
    line: Handle<Image>,
    circle: Handle<Image>,
    cone: Handle<Image>,
    actor: Handle<Image>,
    unaimed: Handle<Image>,
}

impl FromWorld for Icons {
    fn from_world(world: &mut World) -> Self {
        let mut images = world.resource_mut::<Assets<Image>>();
        Self {
            line: images.add(draw(BOLT)),
            circle: images.add(draw(METEOR)),
            cone: images.add(draw(FAN)),
            actor: images.add(draw(SIGHTS)),
            unaimed: images.add(draw(STAR)),
        }
    }
}

impl Icons {
    pub fn of(&self, aims: Aims, size: f32, color: Color) -> (Node, ImageNode) {
        let image = match aims {
            Aims::Line => &self.line,
            Aims::Circle => &self.circle,
            Aims::Cone => &self.cone,
            Aims::Actor => &self.actor,
            Aims::Nowhere => &self.unaimed,
        };
        let node = Node {
            width: px(size),
            height: px(size),
            flex_shrink: 0.0,
            ..default()
        };
        (node, ImageNode::new(image.clone()).with_color(color))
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
