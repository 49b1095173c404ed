//! Boxes round things.

use glam::{DAffine3, DVec3, Vec3};

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The least coordinates.
    pub low: DVec3,
    /// The greatest.
    pub high: DVec3,
}

impl Bounds {
    /// Holds nothing, and adds nothing to a union.
    pub const EMPTY: Self = Self { low: DVec3::INFINITY, high: DVec3::NEG_INFINITY };

    /// The box round these points.
    pub fn of(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, it| all.union(Self { low: it, high: it }))
    }

    /// The box round a mesh's positions.
    pub fn of_positions(positions: &[[f32; 3]]) -> Self {
        Self::of(positions.iter().map(|&it| Vec3::from(it).as_dvec3()))
    }

    /// Whether it holds nothing.
    pub fn is_empty(self) -> bool {
        self.low.cmpgt(self.high).any()
    }

    /// The box round both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The box, with each face moved out by this much along its axis.
    #[must_use]
    pub fn widened(self, by: DVec3) -> Self {
        Self { low: self.low - by, high: self.high + by }
    }

    /// Its middle.
    pub fn centre(self) -> DVec3 {
        self.low.midpoint(self.high)
    }

    /// From its middle to its greatest corner.
    pub fn half_size(self) -> DVec3 {
        (self.high - self.low) / 2.0
    }

    /// Its corners. Bit 0, 1 or 2 of the index picks the greater x, y or z.
    pub fn corners(self) -> [DVec3; 8] {
        let is_high = |corner: usize| [1, 2, 4].map(|bit| corner & bit != 0).into();
        std::array::from_fn(|corner| DVec3::select(is_high(corner), self.high, self.low))
    }

    /// The box round this one's image.
    #[must_use]
    pub fn transformed(self, map: DAffine3) -> Self {
        if self.is_empty() {
            return self;
        }
        let centre = map.transform_point3(self.centre());
        Self { low: centre, high: centre }.widened(map.matrix3.abs() * self.half_size())
    }
}
