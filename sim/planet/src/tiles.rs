//! Wang tiles of rock and loose ground.
//!
//! Each edge of a tile has one of two colours. The tile is a blend of swatches of noise: one centred
//! on each edge and chosen by its colour, one on the corners, and its own in the middle. Two tiles
//! that share an edge share its swatch, so any that fit are seamless.

use glam::{DVec3, Vec2, Vec3, vec2};
use twinpass_frame::uniforms::{RIDGE_SHAPE, TILE_TEXELS};
use twinpass_frame::{Slot, Texture};
use twinpass_galaxy::dice::Dice;
use twinpass_galaxy::terrain::sample;
use twinpass_scene::mip_mapped;

use crate::landforms::{Graph, narrowing};
use crate::maps::bytes;
use crate::smoothstep;

const TILE: usize = TILE_TEXELS as usize;
const SIDE: usize = 4 * TILE;
/// What the atlas takes, with its mip levels.
pub const BYTES: u64 = (SIDE * SIDE) as u64 * 16 / 3;
/// The colours of the atlas's borders between tiles, along either axis.
const COLOURS: [usize; 5] = [0, 0, 1, 1, 0];

/// A tile's worth of noise about its own middle: the tone of rock, that of loose ground, and height.
struct Swatch(Vec<Vec3>);

pub fn atlas(dice: &mut Dice) -> Texture {
    let [corner, upright, level, middles] =
        [1, 2, 2, 16].map(|count| Vec::from_iter((0..count).map(|_| Swatch::new(dice))));
    let blend = |at: usize| {
        let ([column, row], within) = (
            [at % SIDE / TILE, at / SIDE / TILE],
            vec2((at % TILE) as f32, (at / SIDE % TILE) as f32),
        );
        let (within, half) = ((within + 0.5) / TILE as f32, 0.5);
        let near = within.round();
        let swatches = [
            (&middles[4 * row + column], vec2(half, half), 0.5),
            (&upright[COLOURS[column + near.x as usize]], vec2(near.x, half), 0.5),
            (&level[COLOURS[row + near.y as usize]], vec2(half, near.y), 0.5),
            (&corner[0], near, 0.3),
        ];
        let (mut sum, mut squares) = (Vec3::ZERO, 0.0);
        for (swatch, centre, reach) in swatches {
            let weight = smoothstep(reach, 0.0, within.distance(centre));
            (sum, squares) = (sum + swatch.at(within - centre) * weight, squares + weight * weight);
        }
        // So that the contrast is the same where they overlap.
        sum / squares.sqrt()
    };
    let texels = Vec::from_iter((0..SIDE * SIDE).map(blend));
    let texel = |at: usize| {
        let height = |across: usize, down: usize| {
            texels[(at / SIDE + down) % SIDE * SIDE + (at + across) % SIDE].z
        };
        let slope = vec2(height(1, 0) - height(SIDE - 1, 0), height(0, 1) - height(0, SIDE - 1));
        bytes([texels[at].x, texels[at].y, slope.x, slope.y].map(|it| 0.5 + it))
    };
    mip_mapped([SIDE as u32; 2], &Vec::from_iter((0..SIDE * SIDE).map(texel)), Slot::Normal)
}

impl Swatch {
    fn new(dice: &mut Dice) -> Self {
        let mut graph = Graph::new(TILE as f64, dice);
        // Rock is cracked along the lines where a noise is zero.
        for (width, depth) in narrowing(20.0, 2.3).zip([0.3, 0.2, 0.12]) {
            let crack = graph.noise(width, -depth);
            (crack.shape, crack.sharpness, crack.feed) = (RIDGE_SHAPE, 3.5, -depth as f32);
        }
        for width in narrowing(13.0, 2.2).take(3) {
            let grain = graph.noise(width, 0.04 * width);
            (grain.into, grain.feed) = (1, 0.22);
        }
        let point =
            |at: usize| DVec3::new((at % TILE) as f64, (at / TILE) as f64, 0.0) / TILE as f64;
        let samples = sample(&graph.layers, &Vec::from_iter((0..TILE * TILE).map(point)));
        let values = Vec::from_iter(samples.iter().map(|it| {
            Vec3::new(it.registers[0] + 0.5 * it.registers[1], it.registers[1], it.height_m)
        }));
        let mean = values.iter().sum::<Vec3>() / values.len() as f32;
        Self(values.into_iter().map(|it| it - mean).collect())
    }

    /// At an offset from its middle of under half a tile each way.
    fn at(&self, offset: Vec2) -> Vec3 {
        let texel = ((offset + 0.5) * TILE as f32).as_uvec2();
        self.0[texel.y as usize * TILE + texel.x as usize]
    }
}

#[cfg(test)]
mod tests {
    use twinpass_galaxy::dice::Purpose;

    use super::*;

    #[test]
    fn tiles_that_share_a_colour_meet_as_smoothly_as_texels_do_and_no_two_are_alike() {
        let texels = atlas(&mut Dice::new(0, Purpose::Colours, 0)).texels;
        // The mean step in the tone of loose ground, from one column to another.
        let step = |from: usize, to: usize, shift: usize| {
            let tone = |column: usize, row: usize| {
                f64::from(texels[row % SIDE * SIDE + column].to_le_bytes()[1])
            };
            (0..SIDE).map(|row| (tone(from, row) - tone(to, row + shift)).abs()).sum::<f64>()
                / SIDE as f64
        };
        let usual = (1..TILE).map(|it| step(it - 1, it, 0)).sum::<f64>() / (TILE - 1) as f64;
        for (left, right) in (0..4).flat_map(|left| (0..4).map(move |right| (left, right))) {
            for shift in [0, TILE, 2 * TILE] {
                let seam = step(left * TILE + TILE - 1, right * TILE, shift) / usual;
                assert_eq!(
                    seam < 1.25,
                    COLOURS[left + 1] == COLOURS[right],
                    "{left} to {right}: {seam}"
                );
            }
        }
        assert!(step(TILE / 2, TILE + TILE / 2, 0) > 1.5 * usual);
    }
}
