//! Forward shading of the nearest opaque or masked surface, with one sample.

use twinpass_frame::Frame;
use twinpass_frame::constants::OPAQUE;
use twinpass_frame::passes::Pass;
use twinpass_maths::lanes::Mask;
use twinpass_maths::vector::Vec4;
use twinpass_raster::{Draw, Fragment, Interface, Lane, Program, Vertex};

use crate::Inputs;
use crate::shading::{self, Shader};

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Opaque<'a>>> {
    shading::draws(pass, frame, inputs, Opaque)
}

pub(crate) struct Opaque<'a>(Shader<'a>);

impl Program for Opaque<'_> {
    #[inline(always)]
    fn interface(&self) -> Interface {
        self.0.interface()
    }

    #[inline(always)]
    fn position<F: Lane>(&self, vertex: Vertex<F>) -> Vec4<F> {
        self.0.bindings.clip_position(vertex)
    }

    #[inline(always)]
    fn varyings<F: Lane>(&self, vertex: Vertex<F>, out: &mut [F]) {
        self.0.write_varyings(vertex, out);
    }

    #[inline(always)]
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>, colours: &mut [Vec4<F>]) -> F::Mask {
        let (material, light) =
            (&self.0.bindings.material, self.0.radiance(fragment, fragment.position.z));
        colours[0] = light.xyz().extend(F::splat(OPAQUE));
        if material.masked { !material.is_cut_away(light.w) } else { Mask::splat(true) }
    }
}
