//! The cube's six quadtrees.

use glam::{DVec2, DVec3};
use twinpass_frame::uniforms::{CUBE_STEP, PATCH_SIDE, Patch};

/// A square of one face, at some level of its quadtree. Those of a lower level sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PatchId {
    level: u32,
    /// +X, −X, +Y, −Y, +Z or −Z.
    face: u32,
    /// Its column and its row.
    cell: [u32; 2],
}

/// A side of a patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum Edge {
    Left,
    Right,
    Top,
    Bottom,
}

impl Edge {
    /// Each, in order.
    pub const ALL: [Self; 4] = [Self::Left, Self::Right, Self::Top, Self::Bottom];
}

impl PatchId {
    /// The last level, at which a patch's vertices are one step of the cube's lattice apart.
    pub const LAST_LEVEL: u32 = 25;

    /// The six faces.
    pub fn roots() -> [Self; 6] {
        [0, 1, 2, 3, 4, 5].map(|face| Self { level: 0, face, cell: [0; 2] })
    }

    /// The patch of this level that a direction from the centre passes through.
    pub fn under(direction: DVec3, level: u32) -> Self {
        let axis = direction.abs().max_position();
        let root = Self::roots()[2 * axis + usize::from(direction[axis] < 0.0)];
        let count = f64::from(1 << level);
        let cell = (root.place_of(direction) * count).clamp(DVec2::ZERO, DVec2::splat(count - 1.0));
        Self { level, cell: cell.as_uvec2().into(), ..root }
    }

    /// From 0, a whole face.
    pub fn level(self) -> u32 {
        self.level
    }

    /// Its four quarters.
    pub fn children(self) -> [Self; 4] {
        let [column, row] = self.cell.map(|it| 2 * it);
        let child =
            |[x, y]: [u32; 2]| Self { level: self.level + 1, cell: [column + x, row + y], ..self };
        [[0, 0], [1, 0], [0, 1], [1, 1]].map(child)
    }

    /// What it is a quarter of.
    pub fn parent(self) -> Option<Self> {
        Some(Self { level: self.level.checked_sub(1)?, cell: self.cell.map(|it| it / 2), ..self })
    }

    /// The patch of its own level that shares an edge, on this face or round the cube's.
    pub fn neighbour(self, edge: Edge) -> Self {
        let beyond = [[-0.01, 0.5], [1.01, 0.5], [0.5, -0.01], [0.5, 1.01]][edge as usize];
        Self::under(self.direction(beyond.into()), self.level)
    }

    /// The direction of a place on it, where its corners are 0 and 1. It may lie outside.
    pub fn direction(self, place: DVec2) -> DVec3 {
        self.on_cube(place).normalize()
    }

    /// The inverse of [`direction`](Self::direction).
    pub fn place_of(self, direction: DVec3) -> DVec2 {
        let [normal, across, down] = self.axes();
        let on_face =
            DVec2::new(direction.dot(across), direction.dot(down)) / direction.dot(normal);
        (on_face + 1.0) / self.side() - DVec2::from(self.cell.map(f64::from))
    }

    /// About how wide it is on a sphere of radius 1. Those at a face's middle are the widest.
    pub fn width(self) -> f64 {
        let distance = self.on_cube(DVec2::splat(0.5)).length();
        self.side() / (distance * distance.sqrt())
    }

    /// What the terrain pass is given.
    pub fn patch(self) -> Patch {
        let steps =
            |it: DVec3| (it / f64::from(CUBE_STEP)).extend(0.0).to_array().map(|it| it as i32);
        let ([_, across, down], quad) = (self.axes(), self.side() / f64::from(PATCH_SIDE - 1));
        Patch {
            corner: steps(self.on_cube(DVec2::ZERO)),
            across: steps(across * quad),
            down: steps(down * quad),
        }
    }

    fn side(self) -> f64 {
        2.0 / f64::from(1 << self.level)
    }

    fn on_cube(self, place: DVec2) -> DVec3 {
        let [normal, across, down] = self.axes();
        let on_face = (DVec2::from(self.cell.map(f64::from)) + place) * self.side() - 1.0;
        normal + across * on_face.x + down * on_face.y
    }

    /// Out of its face, along its rows, and down its columns as they are seen from outside.
    fn axes(self) -> [DVec3; 3] {
        let (axis, sign) =
            (self.face as usize / 2, if self.face.is_multiple_of(2) { 1.0 } else { -1.0 });
        [DVec3::AXES[axis] * sign, DVec3::AXES[(axis + 2) % 3] * sign, DVec3::AXES[(axis + 1) % 3]]
    }
}
