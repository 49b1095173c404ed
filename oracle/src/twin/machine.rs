//! Runs a [`Twin`] for the rasterizer, one lane of a batch at a time.

use std::array;

use twinpass_raster::batched::{self, Fault, Fragments, LANES, Lanes, Outputs, Vertices, Wanted};

use super::maths::vec4;
use super::{Fragment, Output, Twin, Vertex};

pub(super) struct Machine<'a, const N: usize> {
    pub twin: &'a dyn Twin<N>,
    /// The recorded number of each draw. The rasterizer counts a multi-draw as several.
    pub draws: Vec<usize>,
}

impl<const N: usize> batched::Machine for Machine<'_, N> {
    fn shade_vertices(
        &mut self,
        draw: usize,
        vertices: &Vertices,
        wanted: Wanted,
        outputs: &mut [Lanes],
    ) -> Result<(), Fault> {
        for lane in 0..LANES {
            let (index, instance) = (vertices.index[lane], vertices.instance[lane]);
            let (position, varyings) =
                self.twin.vertex(Vertex { draw: self.draws[draw], index, instance });
            let skipped = if wanted == Wanted::Varyings { 4 } else { 0 };
            let values = position.to_array().into_iter().chain(varyings).skip(skipped);
            outputs.iter_mut().zip(values).for_each(|(lanes, value)| lanes[lane] = value.to_bits());
        }
        Ok(())
    }

    fn shade_fragments(
        &mut self,
        draw: usize,
        fragments: &Fragments,
        outputs: &mut Outputs,
    ) -> Result<u64, Fault> {
        let mut kept = 0;
        for lane in (0..LANES).filter(|lane| fragments.live >> lane & 1 != 0) {
            let fragment = Fragment::new(self.draws[draw], fragments, lane);
            let mut output = Output {
                colours: [vec4(0.0, 0.0, 0.0, 1.0); _],
                discard: false,
                depth: fragment.position.z,
                sample_mask: u32::MAX,
            };
            self.twin.fragment(&fragment, &mut output);
            let channels = output.colours.iter().flat_map(|colour| colour.to_array());
            for (lanes, value) in outputs.colours.as_flattened_mut().iter_mut().zip(channels) {
                lanes[lane] = value.to_bits();
            }
            outputs.depth[lane] = output.depth.to_bits();
            outputs.sample_mask[lane] = output.sample_mask;
            kept |= u64::from(!output.discard) << lane;
        }
        Ok(kept)
    }
}

impl<'a, const N: usize> Fragment<'a, N> {
    pub(super) fn new(draw: usize, batch: &'a Fragments, lane: usize) -> Self {
        Self {
            draw,
            position: batch.position.each_ref().map(|part| f32::from_bits(part[lane])).into(),
            front_facing: batch.front_facing[lane] != 0,
            sample_index: batch.sample_index[lane],
            varyings: array::from_fn(|place| f32::from_bits(batch.varyings[place][lane])),
            batch,
            lane,
        }
    }
}
