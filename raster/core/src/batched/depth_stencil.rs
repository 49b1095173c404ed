//! The depth and stencil tests, for some quads of one sample.

use twinpass_maths::lanes::{Mask, Packed, Word};

use super::path::Path;
use super::plan::Plan;
use super::target::Tile;
use crate::{Compare, Stencil};

/// Tests that are made together. They ask only for targets that the pass has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Tests {
    pub compare: Compare,
    /// Whether depth is stored.
    pub write: bool,
    pub stencil: Option<Stencil>,
}

/// One sample of each pixel of some quads. No two live lanes are in the same place.
pub(super) struct Samples<'a, F: Packed> {
    pub sample: usize,
    pub offsets: &'a [u32; 4],
    pub live: u32,
    /// Already biased and clamped.
    pub depth: F,
    pub front_facing: F::Mask,
}

impl Tests {
    pub const NONE: Self = Self { compare: Compare::Always, write: false, stencil: None };

    #[inline(always)]
    pub fn uses_depth(&self) -> bool {
        self.write || self.compare != Compare::Always
    }

    /// Updates the tile, and says which lanes are still live.
    #[inline(always)]
    pub fn run<F: Packed, P: Path<F>>(&self, plan: &Plan, tile: &mut Tile, new: Samples<F>) -> u32 {
        let Samples { sample, offsets, mut live, depth, front_facing } = new;
        let (mut depth_bits, mut depth_passed) = (depth.to_bits(), F::Mask::splat(true));
        if self.uses_depth() {
            if let Some(steps) = plan.depth_steps {
                depth_bits = (depth * steps).round().to_int();
            }
            let stored = F::load_quads(tile.depth.sample(sample), offsets);
            depth_passed = match plan.depth_steps {
                Some(_) => self.compare.test(F::from_int(depth_bits), F::from_int(stored)),
                None => self.compare.test(depth, F::from_bits(stored)),
            };
        }
        if let Some(stencil) = &self.stencil {
            let plane = tile.stencil.sample(sample);
            let stored = F::load_quads(plane, offsets);
            let (mut passed, mut values) = (F::Mask::splat(false), stored);
            for (face, lanes) in [(stencil.front, front_facing), (stencil.back, !front_facing)] {
                if lanes.any() {
                    let (passes, left) = stencil.test::<F>(face, stored, depth_passed);
                    (passed, values) =
                        (passed | lanes & passes, F::Word::select(lanes, left, values));
                }
            }
            P::store_quads(values, live, plane, offsets);
            live &= F::bitmask(passed);
        }
        live &= F::bitmask(depth_passed);
        if self.write {
            P::store_quads(depth_bits, live, tile.depth.sample(sample), offsets);
        }
        live
    }
}
