//! The depth prepass with four samples, so that only what is seen gets shaded.

use twinpass_frame::Frame;
use twinpass_frame::passes::Pass;
use twinpass_maths::lanes::Mask;
use twinpass_maths::vector::Vec4;
use twinpass_raster::{Draw, Fragment, Interface, Lane, Program, Vertex};

use crate::cutout::kept_samples;
use crate::prepass::Prepass;
use crate::{Inputs, meshes, read};

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Coverage<'a>>> {
    meshes::draws(pass, frame, inputs, |bindings, _| Coverage(Prepass(bindings)))
}

/// The prepass's vertex stage, with a mask that thins a fragment and never discards it.
pub(crate) struct Coverage<'a>(Prepass<'a>);

impl Program for Coverage<'_> {
    #[inline(always)]
    fn interface(&self) -> Interface {
        self.0.interface()
    }

    #[inline(always)]
    fn position<F: Lane>(&self, vertex: Vertex<F>) -> Vec4<F> {
        self.0.position(vertex)
    }

    #[inline(always)]
    fn varyings<F: Lane>(&self, vertex: Vertex<F>, varyings: &mut [F]) {
        self.0.varyings(vertex, varyings);
    }

    #[inline(always)]
    fn fragment<F: Lane>(&self, _: &Fragment<F>, _: &mut [Vec4<F>]) -> F::Mask {
        Mask::splat(true)
    }

    #[inline(always)]
    fn samples<F: Lane>(&self, fragment: &Fragment<F>) -> [F::Mask; 4] {
        let Self(Prepass(bindings)) = self;
        kept_samples(&bindings.material, read(fragment.varyings, 0), fragment.varyings[4])
    }
}
