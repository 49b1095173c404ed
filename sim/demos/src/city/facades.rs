//! Walls, made of square bays. One picture holds every kind of bay in one colour scheme.

use glam::{Affine2, Vec2, Vec3, vec2, vec3};
use twinpass_frame::{Material, Mesh};

use crate::kit::blocks::{Block, cuboid};
use crate::kit::finish::{Finish, painted};
use crate::kit::marks::{Pen, rectangle, repeat};
use crate::kit::mesh::{faceted, joined};
use crate::kit::noise::{cell, fractal, hash, ramp};
use crate::kit::rgb;

/// The width and the height of a bay.
pub const BAY_M: f32 = 3.2;
/// The colour of sills and cornices.
pub const STONE: Vec3 = rgb(0xe6ddcc);

/// What a bay has in it, in the picture's reading order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bay {
    Window,
    Curtained,
    Shuttered,
    /// A window down to the floor.
    French,
    Door,
    Shop,
    Arch,
    /// Plain white, for whatever takes its colour from its vertices.
    Swatch,
}

const BAYS: [Bay; 8] = {
    use Bay::*;
    [Window, Curtained, Shuttered, French, Door, Shop, Arch, Swatch]
};
const GRID: Vec2 = vec2(4.0, 2.0);
/// About a texel.
const PEN: Pen = Pen(0.025);
const WHITE: Finish = Finish::paint(rgb(0xf0ece2), 0.5);

impl Bay {
    /// The bay as one quad that faces +Z, with the middle of its foot at the origin.
    pub fn flat(self) -> Mesh {
        self.printed(faceted([outline(BAY_M / 2.0, 0.0, BAY_M, 0.0)]))
    }

    /// The same, with its opening set back over a sill.
    pub fn recessed(self) -> Mesh {
        let [half_m, sill_m, head_m] = self.opening();
        let outer = outline(BAY_M / 2.0, 0.0, BAY_M, 0.0);
        let [mouth, pane] = [0.0, -0.16].map(|z| outline(half_m, sill_m, head_m, z));
        let ring = |from: [Vec3; 4], to: [Vec3; 4]| {
            faceted([0, 1, 2, 3].map(|it| [from[it], from[(it + 1) % 4], to[(it + 1) % 4], to[it]]))
        };
        let sill =
            cuboid([-half_m - 0.16, sill_m - 0.09, -0.1], [half_m + 0.16, sill_m + 0.02, 0.13]);
        joined([
            self.printed(joined([ring(outer, mouth), faceted([pane])])),
            trim(ring(mouth, pane), STONE * 0.8),
            trim(sill, STONE),
        ])
    }

    /// Half the width of its opening, and the heights of the sill and the head.
    fn opening(self) -> [f32; 3] {
        match self {
            Self::Door => [0.62, 0.1, 2.55],
            Self::Shop => [1.28, 0.55, 2.45],
            Self::French => [0.52, 0.2, 2.55],
            Self::Arch => [0.62, 0.5, 2.7],
            _ => [0.52, 0.9, 2.55],
        }
    }

    /// Faces that look along +Z, with the bay's picture projected on them.
    fn printed(self, mut mesh: Mesh) -> Mesh {
        for (&[x, y, _], it) in mesh.positions.iter().zip(&mut mesh.attributes) {
            it.tangent = [1.0, 0.0, 0.0, 1.0];
            it.uv[0] = self.uv(vec2(x, y)).into();
        }
        mesh
    }

    fn uv(self, at: Vec2) -> Vec2 {
        let corner = vec2((self as u8 % 4).into(), (self as u8 / 4).into());
        (corner + vec2(0.5 + at.x / BAY_M, 1.0 - at.y / BAY_M)) / GRID
    }
}

/// `mesh` in one `colour`, under any facade's material.
pub fn trim(mesh: Mesh, colour: Vec3) -> Mesh {
    shrunk(mesh, Bay::Swatch.uv(vec2(0.0, 1.6))).coloured(colour)
}

/// `mesh` in the colour of the facade's plaster.
pub fn plastered(mesh: Mesh) -> Mesh {
    shrunk(mesh, Bay::Arch.uv(vec2(-1.25, 2.0)))
}

/// Gathers the texture coordinates to within a few texels of `uv`.
fn shrunk(mesh: Mesh, uv: Vec2) -> Mesh {
    mesh.charted(Affine2::from_scale_angle_translation(0.002 / GRID, 0.0, uv))
}

fn outline(half_m: f32, foot_m: f32, head_m: f32, z: f32) -> [Vec3; 4] {
    [[-half_m, foot_m], [half_m, foot_m], [half_m, head_m], [-half_m, head_m]]
        .map(|[x, y]| vec3(x, y, z))
}

/// Every bay, with walls of `plaster` and shutters and doors of `paint`.
pub fn material([plaster, paint]: [u32; 2]) -> Material {
    painted([512, 256], BAY_M * GRID.x, |uv| {
        let ((column, across), (row, down)) = (cell(uv.x * GRID.x), cell(uv.y * GRID.y));
        let at = vec2(across - 0.5, 1.0 - down) * BAY_M;
        let stains = fractal(uv * vec2(22.0, 5.0), 3);
        let wall = Finish::paint(rgb(plaster) * (0.88 + 0.2 * stains), 0.9);
        finish(BAYS[(4 * row + column) as usize], at, wall, Finish::paint(rgb(paint), 0.55))
    })
}

fn finish(bay: Bay, at: Vec2, wall: Finish, paint: Finish) -> Finish {
    let [half_m, sill_m, head_m] = bay.opening();
    let (within, half_size) =
        (at - Vec2::Y * sill_m.midpoint(head_m), [half_m, (head_m - sill_m) / 2.0]);
    let mut edge_m = rectangle(within, half_size);
    if bay == Bay::Arch && at.y > head_m - half_m {
        edge_m = at.distance(Vec2::Y * (head_m - half_m)) - half_m;
    }
    let filling = match bay {
        Bay::Swatch => return Finish::paint(Vec3::ONE, 0.8),
        Bay::Shuttered => shutter(vec2(at.x.abs() - half_m / 2.0, within.y), half_size[1], paint),
        Bay::Door => door(at, paint),
        Bay::Shop => shop_window(at, edge_m, paint),
        Bay::Arch => glass(within).under(paint, PEN.stripes(at.x, 0.41, 0.05)),
        Bay::Window | Bay::Curtained | Bay::French => casement(bay, within, edge_m),
    };
    let drips =
        ramp(0.9, 0.0, sill_m - at.y) * PEN.fill(at.y - sill_m) * ramp(0.9, 0.5, at.x.abs());
    let surround = PEN.fill(edge_m - 0.13);
    let mut wall = wall.shaded(1.0 - 0.2 * drips).under(Finish::paint(STONE, 0.8), surround);
    if matches!(bay, Bay::Window | Bay::French) {
        let from_leaf = vec2(at.x.abs() - half_m - 0.34, within.y);
        let leaf_m = rectangle(from_leaf, [0.26, half_size[1]]);
        wall = wall.shaded(1.0 - 0.35 * ramp(0.1, 0.0, leaf_m));
        wall = wall.under(shutter(from_leaf, half_size[1], paint), PEN.fill(leaf_m));
        wall = wall.raised(0.03 * PEN.fill(leaf_m));
    }
    let openness = if edge_m < 0.0 { 0.55 + 0.45 * ramp(0.0, -0.3, edge_m) } else { 1.0 };
    Finish { openness, ..wall.under(filling, PEN.fill(edge_m)).raised(0.015 * surround) }
}

/// Dark below, and bright where it catches the sky.
fn glass(within: Vec2) -> Finish {
    let colour = rgb(0x1c2630).lerp(rgb(0x5a7c9c), ramp(-0.7, 1.1, within.y + 0.5 * within.x));
    Finish { metal: 0.5, ..Finish::paint(colour, 0.25) }
}

fn casement(bay: Bay, within: Vec2, edge_m: f32) -> Finish {
    let bars = PEN.line(within.x, 0.07).max(PEN.stripes(within.y - 0.28, 0.56, 0.035));
    let drawn = PEN.fill(0.26 - 0.2 * within.y - within.x.abs()) * f32::from(bay == Bay::Curtained);
    let curtain = Finish::paint(rgb(0xc8bca4) * (0.6 + 8.0 * repeat(within.x, 0.1).abs()), 0.6);
    glass(within).under(curtain, 0.8 * drawn).under(WHITE, bars.max(PEN.fill(-0.06 - edge_m)))
}

fn shutter(within: Vec2, half_height_m: f32, paint: Finish) -> Finish {
    let louvred = PEN.fill(rectangle(within, [0.19, half_height_m - 0.08]));
    paint.shaded(1.0 - 0.5 * louvred * PEN.stripes(within.y, 0.1, 0.04))
}

fn door(at: Vec2, paint: Finish) -> Finish {
    let panel = rectangle(vec2(at.x.abs() - 0.3, repeat(at.y - 0.6, 0.95)), [0.18, 0.35]);
    let knob = PEN.fill(at.distance(vec2(0.09, 1.1)) - 0.04);
    paint
        .shaded(0.8 - 0.45 * PEN.line(panel, 0.04).max(PEN.line(at.x, 0.025)))
        .under(Finish::metal(rgb(0xe0b860), 0.4), knob)
        .under(WHITE, PEN.fill(2.08 - at.y))
        .under(glass(at - 2.3), PEN.fill(rectangle(at - Vec2::Y * 2.32, [0.54, 0.16])))
}

/// Shelves of wares in a lit room.
fn shop_window(at: Vec2, edge_m: f32, paint: Finish) -> Finish {
    let ((place, across), (shelf, up)) = (cell(at.x / 0.21), cell((at.y - 0.62) / 0.45));
    let luck = hash(place, shelf);
    let ware = rgb([0xc85030, 0xe0b050, 0x588860, 0xe8dcc0, 0x486c98][(luck * 50.0) as usize % 5]);
    let is_ware = shelf < 3 && across < 0.8 && up < 0.75 * luck;
    let room = if is_ware { ware * 0.6 } else { rgb(0x50402c) * (0.3 + 0.7 * up) };
    let frame = PEN.stripes(at.x - 0.43, 0.86, 0.05).max(PEN.fill(-0.08 - edge_m));
    Finish::paint(room, 0.25).under(paint, frame)
}
