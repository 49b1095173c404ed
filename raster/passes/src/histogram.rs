//! Counts a pane's squares in each bin. Sums of integers are the same in any order, so this counts
//! in one loop what the WGSL shares out in a workgroup, and the judge has nothing to allow for.

use twinpass_frame::Frame;
use twinpass_frame::passes::{BINS, METER, METER_LEVEL, Pass};
use twinpass_frame::uniforms::View;
use twinpass_maths::vector::Vec4;
use twinpass_raster::{Draw, Fragment, Image, Lane};

use crate::Inputs;
use crate::screen::{self, Screen};

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Screen<Histogram>>> {
    screen::panes(pass, frame, |view| Histogram::count(view, inputs.image(METER)))
}

/// Each bin's count. A pane has at most 2²⁰ squares, so a float holds it exactly.
pub(crate) struct Histogram([[f32; 1]; BINS as usize]);

fn bin_of(meter: &Image, texel: [u32; 2]) -> usize {
    usize::from(meter.texel(texel)[0] as u8)
}

impl Histogram {
    fn count(view: &View, meter: &Image) -> Self {
        let [left, top, right, bottom] = view.bounds[METER_LEVEL as usize].map(i32::cast_unsigned);
        let mut counts = [0_u32; BINS as usize];
        for row in top..=bottom {
            (left..=right).for_each(|column| counts[bin_of(meter, [column, row])] += 1);
        }
        Self(counts.map(|count| [count as f32]))
    }
}

impl screen::Shader for Histogram {
    #[inline(always)]
    fn fragment<F: Lane>(&self, invocation: &Fragment<F>) -> Vec4<F> {
        let [count] = F::fetch(&self.0, invocation.position.x.texel_number());
        Vec4::all(count)
    }
}
