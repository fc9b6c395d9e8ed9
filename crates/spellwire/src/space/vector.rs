//! Positions and directions.

use std::ops::{Add, Mul, Sub};

use serde::{Deserialize, Serialize};

/// A position or a direction, in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Vec3 {
    /// The first axis.
    pub x: f64,
    /// The second axis.
    pub y: f64,
    /// The third axis.
    pub z: f64,
}

impl Vec3 {
    /// The origin.
    pub const ZERO: Self = Self::new(0.0, 0.0, 0.0);

    /// One metre along the first axis, which is the way that an actor faces at first.
    pub const X: Self = Self::new(1.0, 0.0, 0.0);

    /// The vector with these coordinates.
    pub const fn new(x: f64, y: f64, z: f64) -> Self {
        Self { x, y, z }
    }

    /// The straight distance to another position.
    #[inline]
    pub fn distance(self, other: Self) -> f64 {
        let (x, y, z) = (self.x - other.x, self.y - other.y, self.z - other.z);
        (x * x + y * y + z * z).sqrt()
    }

    /// The dot product.
    #[inline]
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// How long it is.
    #[inline]
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The vector of length 1 that points the same way. There is none if it has no length, or is not finite.
    pub fn direction(self) -> Option<Self> {
        // Dividing by the largest part first keeps the squares in range.
        let largest = self.x.abs().max(self.y.abs()).max(self.z.abs());
        let scaled = Self::new(self.x / largest, self.y / largest, self.z / largest);
        Some(scaled * (1.0 / scaled.length()) + Self::ZERO).filter(|it| it.is_finite())
    }

    /// The angle to another direction: 0 to 180 degrees.
    pub(crate) fn angle_to(self, other: Self) -> f64 {
        let cross = Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        );
        libm::atan2(cross.length(), self.dot(other) + 0.0).to_degrees()
    }

    /// Whether no coordinate is infinite or NaN.
    pub fn is_finite(self) -> bool {
        self.x.is_finite() && self.y.is_finite() && self.z.is_finite()
    }

    /// Its x, y or z; NaN for any other.
    pub(crate) fn axis(self, axis: u8) -> f64 {
        [self.x, self.y, self.z]
            .get(usize::from(axis))
            .map_or(f64::NAN, |it| *it)
    }
}

impl From<[f64; 3]> for Vec3 {
    fn from([x, y, z]: [f64; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<Vec3> for [f64; 3] {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        [x, y, z]
    }
}

impl Add for Vec3 {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl Sub for Vec3 {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl Mul<f64> for Vec3 {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

/// The axis that points up. Actors walk across it, and walls stand along it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Up {
    /// As in Unity, Godot and Bevy.
    Y,
    /// As in Unreal.
    #[default]
    Z,
}

impl Up {
    /// A vector without its upward part.
    #[inline]
    pub fn flatten(self, vector: Vec3) -> Vec3 {
        match self {
            Self::Y => Vec3 { y: 0.0, ..vector },
            Self::Z => Vec3 { z: 0.0, ..vector },
        }
    }

    /// Turns a vector about this axis: x toward y if z is up, and z toward x if y is.
    pub fn turn(self, Vec3 { x, y, z }: Vec3, degrees: f64) -> Vec3 {
        let (sin, cos) = libm::sincos(degrees.to_radians());
        match self {
            Self::Y => Vec3::new(z * sin + x * cos, y, z * cos - x * sin),
            Self::Z => Vec3::new(x * cos - y * sin, x * sin + y * cos, z),
        }
    }

    /// A vector on the ground, turned by exactly a quarter.
    #[inline]
    pub(crate) fn across(self, Vec3 { x, y, z }: Vec3) -> Vec3 {
        match self {
            Self::Y => Vec3::new(z, y, -x),
            Self::Z => Vec3::new(-y, x, z),
        }
    }

    /// The two coordinates of the ground.
    #[inline]
    pub(crate) fn ground(self, Vec3 { x, y, z }: Vec3) -> [f64; 2] {
        match self {
            Self::Y => [z, x],
            Self::Z => [x, y],
        }
    }
}

/// To the millimetre.
impl std::fmt::Display for Vec3 {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [x, y, z] =
            <[f64; 3]>::from(*self).map(|axis| libm::round(axis * 1000.0) / 1000.0 + 0.0);
        write!(f, "({x}, {y}, {z})")
    }
}
