//! The terrain pass. Its twin is [`twinpass_galaxy::terrain`], which physics needs too.

use twinpass_frame::uniforms::{PATCH_VERTICES, Patch};
use twinpass_frame::{Frame, Terrain};
use twinpass_galaxy::terrain::{self, Vertex};
use twinpass_maths::precise::Double;
use twinpass_maths::vector::{Vec4, vec4};
use twinpass_raster::{Compute, Dispatch, Index, Lane};

pub(crate) fn dispatches(frame: &Frame) -> Vec<Dispatch<Raising<'_>>> {
    let terrain = frame.effects.terrain.as_ref().expect("the pass runs only with patches");
    let dispatch = |(number, patch): (u32, _)| Dispatch {
        program: Raising(terrain, patch),
        elements: number * PATCH_VERTICES..(number + 1) * PATCH_VERTICES,
    };
    (0..).zip(&terrain.patches).map(dispatch).collect()
}

pub(crate) struct Raising<'a>(&'a Terrain, &'a Patch);

impl Compute for Raising<'_> {
    /// The shader leaves a driver nothing to choose, so even the judge works in exact lanes.
    #[inline(always)]
    fn compute<F: Lane>(&self, vertex: Index<F>) -> [Vec4<F>; 3] {
        let Self(Terrain { globe, layers, .. }, patch) = self;
        let Vertex { position, up, height_m } =
            terrain::vertex::<Double<F::Stored>>(globe, layers, terrain::point(patch, vertex));
        let [x, y, z] = position;
        let stored = F::from_stored;
        [
            vec4(stored(x.high), stored(y.high), stored(z.high), F::splat(1.0)),
            vec4(stored(x.low), stored(y.low), stored(z.low), F::splat(0.0)),
            vec4(stored(up[0].high), stored(up[1].high), stored(up[2].high), stored(height_m.high)),
        ]
    }
}
