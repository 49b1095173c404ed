//! Flat artwork. Shapes are signed distances, negative inside, which a [`Pen`] turns into coverage.

use glam::{Vec2, vec2};

use super::noise::{cell, hash};

/// Draws with edges that are soft over this distance: about a texel.
#[derive(Clone, Copy)]
pub struct Pen(pub f32);

impl Pen {
    /// How much of a point a shape covers.
    pub fn fill(self, distance: f32) -> f32 {
        (0.5 - distance / self.0).clamp(0.0, 1.0)
    }

    /// How much of a point a shape's outline covers.
    pub fn line(self, distance: f32, width: f32) -> f32 {
        self.fill(distance.abs() - width / 2.0)
    }

    /// Whether `x` lies between two values.
    pub fn band(self, x: f32, from: f32, to: f32) -> f32 {
        self.line(x - from.midpoint(to), to - from)
    }

    /// Lines of `width` at each multiple of `period`.
    pub fn stripes(self, x: f32, period: f32, width: f32) -> f32 {
        self.line(repeat(x, period), width)
    }
}

/// The offset from the nearest multiple of `period`.
pub fn repeat(x: f32, period: f32) -> f32 {
    (cell(x / period + 0.5).1 - 0.5) * period
}

/// A rectangle about the origin, with square corners at any distance.
pub fn rectangle(at: Vec2, half_size: [f32; 2]) -> f32 {
    (at.abs() - Vec2::from(half_size)).max_element()
}

/// A five-pointed star about the origin, with one point at (0, 1).
pub fn star(at: Vec2) -> f32 {
    // Its edges lie on five lines, and its inside is behind at least four of them.
    const SIN_18: f32 = 0.309_017;
    let (mut outward, mut worst, mut second) = (Vec2::NEG_Y, f32::MIN, f32::MIN);
    for _ in 0..5 {
        let distance = -at.dot(outward) - SIN_18;
        (worst, second) = (worst.max(distance), second.max(worst.min(distance)));
        outward = vec2(SIN_18, 0.951_057).rotate(outward);
    }
    second
}

/// Stencilled digits, one unit tall, centred on the origin with y up.
pub fn numerals(at: Vec2, digits: &[u8]) -> f32 {
    const ADVANCE: f32 = 0.72;
    /// One bit for each of [`BARS`].
    const DIGITS: [u8; 10] = [0x3f, 0x06, 0x5b, 0x4f, 0x66, 0x6d, 0x7d, 0x07, 0x7f, 0x6f];
    /// Centres, clockwise from the top and then the middle.
    const BARS: [[f32; 2]; 7] =
        [[0.0, 2.0], [1.0, 1.0], [1.0, -1.0], [0.0, -2.0], [-1.0, -1.0], [-1.0, 1.0], [0.0, 0.0]];
    let (place, across) = cell(at.x / ADVANCE + digits.len() as f32 / 2.0);
    let Some(&digit) = digits.get(place as usize).filter(|_| at.y.abs() < 1.0) else { return 1.0 };
    let at = vec2((across - 0.5) * ADVANCE, at.y);
    let lit = (0..7).filter(|bar| DIGITS[digit as usize] >> bar & 1 == 1).map(|bar| BARS[bar]);
    let bar = |[x, y]: [f32; 2]| {
        let half_size = if x == 0.0 { [0.29, 0.09] } else { [0.09, 0.29] };
        rectangle(at - vec2(x, y) * 0.2, half_size)
    };
    lit.map(bar).fold(1.0, f32::min)
}

/// The plate under a point of a plated surface.
pub struct Plate {
    /// From the plate's middle.
    pub offset: Vec2,
    /// The distance in from its nearest edge.
    pub inset: f32,
    /// A number in [0, 1) of its own.
    pub luck: f32,
}

impl Plate {
    /// Courses of plates of `size`, each slid along by its own amount, with some plates halved.
    pub fn at(at: Vec2, size: [f32; 2]) -> Self {
        let (course, down) = cell(at.y / size[1]);
        let (index, across) = cell(at.x / size[0] + hash(course, 77));
        let (mut within, mut size) = (vec2(across, down), Vec2::from(size));
        let mut luck = hash(index, course);
        if luck < 0.5 {
            let axis = usize::from(luck < 0.3);
            let (half, through) = cell(within[axis] * 2.0);
            (within[axis], size[axis]) = (through, size[axis] / 2.0);
            luck = hash(2 * index + half, course + 1000);
        }
        let offset = (within - 0.5) * size;
        Self { offset, inset: -rectangle(offset, (size / 2.0).into()), luck }
    }
}
