//! The depth prepass. Only a masked material needs a fragment shader.

use twinpass_maths::lanes::Mask;
use twinpass_maths::vector::Vec4;
use twinpass_raster::{Fragment, Interface, Lane, Program};

use crate::material::{Attributes, Bindings, read};

pub(crate) struct Prepass<'a>(pub Bindings<'a>);

impl Program for Prepass<'_> {
    #[inline(always)]
    fn interface(&self) -> Interface {
        let masked = self.0.masked;
        Interface { perspective: if masked { 8 } else { 0 }, flat: 0, discards: masked }
    }

    #[inline(always)]
    fn position<F: Lane>(&self, vertex: F::Vertex) -> Vec4<F> {
        self.0.clip_position(vertex)
    }

    #[inline(always)]
    fn varyings<F: Lane>(&self, vertex: F::Vertex, varyings: &mut [F]) {
        if self.0.masked {
            let Attributes::<F> { uv, colour, .. } = self.0.attributes(vertex);
            varyings.copy_from_slice([uv.to_array(), colour.to_array()].as_flattened());
        }
    }

    #[inline(always)]
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>, _: &mut [Vec4<F>]) -> F::Mask {
        if !self.0.masked {
            return Mask::splat(true);
        }
        let (uv, colour) = (read(fragment.varyings, 0), read(fragment.varyings, 4));
        !self.0.is_cut_away(self.0.base_colour(uv, colour).w)
    }
}
