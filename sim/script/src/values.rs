//! The values that a scene file is made of. Each checks itself as it is read, so its refusal has
//! its line, and nothing later need doubt it.

use std::fmt;

use glam::{DQuat, DVec3, EulerRot};
use serde::{Deserialize, Deserializer};
use twinpass_studio::document::{Exactly, printable};

use crate::forms::OneOrList;
use crate::limits::{LAST_TICK, REACH_M};

/// Defines a number that must lie in a range.
macro_rules! ranged {
    ($($name:ident: $what:literal, $least:expr, $most:expr;)*) => {$(
        #[doc = concat!("Holds ", $what, ".")]
        #[derive(Clone, Copy, Debug, Default, Deserialize)]
        #[serde(try_from = "f64")]
        pub struct $name(pub f64);

        impl TryFrom<f64> for $name {
            type Error = String;

            fn try_from(value: f64) -> Result<Self, String> {
                within(value, $what, $least, $most).map(Self)
            }
        }
    )*};
}

ranged! {
    Coordinate: "a coordinate", -REACH_M, REACH_M;
    Length: "a length", 0.001, REACH_M;
    Extent: "a distance", 0.0, REACH_M;
    Factor: "a scale", 0.0001, 10_000.0;
    Share: "a share", 0.0, 1.0;
    Deflection: "a control", -1.0, 1.0;
    Angle: "an angle in degrees", -360.0, 360.0;
    Speed: "a speed", 0.0, 1000.0;
    Strength: "an amount", 0.0, 1e9;
    Radiance: "a brightness", 0.0, 10_000.0;
    Seconds: "a time in seconds", 0.0, 1e6;
    Milliseconds: "a time in milliseconds", 0.001, 1e6;
    Gravity: "gravity", 0.0, 100.0;
    Damping: "damping", 0.0, 60.0;
    Growth: "the growth", 1.25, 100.0;
    HalfCone: "an angle from the axis, in degrees,", 0.0, 90.0;
    FieldOfView: "a field of view in degrees", 1.0, 170.0;
}

/// A whole number in a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "i64")]
pub struct Whole<const LEAST: u32, const MOST: u32>(pub u32);

/// A sixtieth of a second, counted from the start.
pub type Tick = Whole<0, LAST_TICK>;

impl<const LEAST: u32, const MOST: u32> TryFrom<i64> for Whole<LEAST, MOST> {
    type Error = String;

    fn try_from(value: i64) -> Result<Self, String> {
        within(value, "this number", LEAST.into(), MOST.into()).map(|it| Self(it as u32))
    }
}

fn within<T: PartialOrd + fmt::Display>(
    value: T,
    what: &str,
    least: T,
    most: T,
) -> Result<T, String> {
    if least <= value && value <= most {
        return Ok(value);
    }
    Err(format!("{what} must be from {least} to {most}, not {}", printable(&value.to_string())))
}

/// A place, or the way from one to another.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(from = "Exactly<Coordinate, 3>")]
pub struct Point(pub DVec3);

impl From<Exactly<Coordinate, 3>> for Point {
    fn from(Exactly(coordinates): Exactly<Coordinate, 3>) -> Self {
        Self(coordinates.map(|it| it.0).into())
    }
}

/// A vector that has a length.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Point")]
pub struct Direction(pub DVec3);

impl TryFrom<Point> for Direction {
    type Error = &'static str;

    fn try_from(Point(vector): Point) -> Result<Self, &'static str> {
        let has_length = vector.length() > 1e-9;
        has_length.then_some(Self(vector)).ok_or("a direction can't be zero; up is [0, 1, 0]")
    }
}

/// Degrees about X, Y and Z. The turn about Z is made first, and that about Y last.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(from = "Exactly<Angle, 3>")]
pub struct Rotation(pub DQuat);

impl From<Exactly<Angle, 3>> for Rotation {
    fn from(Exactly(angles): Exactly<Angle, 3>) -> Self {
        let [x, y, z] = angles.map(|it| it.0.to_radians());
        Self(DQuat::from_euler(EulerRot::YXZ, y, x, z))
    }
}

/// A value for each of `N` axes: a list of them, or one number for all.
#[derive(Clone, Copy, Debug)]
pub struct Each<T, const N: usize>(pub [T; N]);

/// How much something is stretched along X, Y and Z.
pub type Scale = Each<Factor, 3>;

impl Scale {
    pub fn or_one(scale: Option<Self>) -> DVec3 {
        scale.map_or(DVec3::ONE, |Self(factors)| factors.map(|it| it.0).into())
    }
}

impl<'de, T: Deserialize<'de> + Copy, const N: usize> Deserialize<'de> for Each<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(match OneOrList::<T, Exactly<T, N>>::deserialize(deserializer)? {
            OneOrList::One(value) => Self([value; N]),
            OneOrList::List(Exactly(values)) => Self(values),
        })
    }
}

/// A linear colour, written in sRGB as `"#rrggbb"` or as it is.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "OneOrList<String, Exactly<f32, 3>>")]
pub struct Colour(pub [f32; 3]);

impl Colour {
    pub const WHITE: Self = Self([1.0; 3]);

    pub fn times(self, factor: f64) -> [f32; 3] {
        self.0.map(|channel| channel * factor as f32)
    }
}

impl TryFrom<OneOrList<String, Exactly<f32, 3>>> for Colour {
    type Error = &'static str;

    fn try_from(written: OneOrList<String, Exactly<f32, 3>>) -> Result<Self, &'static str> {
        let linear = match written {
            OneOrList::One(text) => from_hex(&text),
            OneOrList::List(Exactly(linear)) => {
                Some(linear).filter(|_| linear.iter().all(|it| (0.0..=1.0).contains(it)))
            }
        };
        linear.map(Self).ok_or("a colour is \"#rrggbb\", or three linear shares from 0 to 1")
    }
}

/// Reads CSS's `#rrggbb` and `#rgb`.
fn from_hex(text: &str) -> Option<[f32; 3]> {
    let digits = text.strip_prefix('#').unwrap_or(text).chars().map(|it| it.to_digit(16));
    let bytes = match digits.collect::<Option<Vec<_>>>()?[..] {
        [red, green, blue] => [red, green, blue].map(|digit| digit * 17),
        [a, b, c, d, e, f] => [a * 16 + b, c * 16 + d, e * 16 + f],
        _ => return None,
    };
    // IEC 61966-2-1.
    Some(bytes.map(|byte| match f64::from(byte) / 255.0 {
        encoded @ ..=0.04045 => (encoded / 12.92) as f32,
        encoded => libm::pow((encoded + 0.055) / 1.055, 2.4) as f32,
    }))
}
