//! The depth prepass. Only a masked material needs a fragment shader.

use std::mem::offset_of;

use twinpass_frame::passes::Pass;
use twinpass_frame::{Attributes, Frame};
use twinpass_maths::lanes::Mask;
use twinpass_maths::vector::Vec4;
use twinpass_raster::{Draw, Field, Fragment, Interface, Lane, Program, Vertex};

use crate::meshes::{self, Bindings};
use crate::{Inputs, read};

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Prepass<'a>>> {
    meshes::draws(pass, frame, inputs, |bindings, _| Prepass(bindings))
}

pub(crate) struct Prepass<'a>(pub Bindings<'a>);

impl Program for Prepass<'_> {
    #[inline(always)]
    fn interface(&self) -> Interface {
        let masked = self.0.material.masked;
        Interface { perspective: if masked { 5 } else { 0 }, flat: 0, discards: masked }
    }

    #[inline(always)]
    fn position<F: Lane>(&self, vertex: Vertex<F>) -> Vec4<F> {
        self.0.clip_position(vertex)
    }

    /// The texture coordinates, and the alpha of the colour that follows them.
    #[inline(always)]
    fn varyings<F: Lane>(&self, vertex: Vertex<F>, varyings: &mut [F]) {
        if self.0.material.masked {
            let field = Field::<8>::new(&self.0.mesh.attributes, offset_of!(Attributes, uv));
            let [u, v, s, t, _, _, _, alpha] = F::floats(field.gather::<F::Stored>(vertex.index));
            varyings.copy_from_slice(&[u, v, s, t, alpha]);
        }
    }

    #[inline(always)]
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>, _: &mut [Vec4<F>]) -> F::Mask {
        let material = &self.0.material;
        if !material.masked {
            return Mask::splat(true);
        }
        !material.is_cut_away(material.coverage(read(fragment.varyings, 0), fragment.varyings[4]))
    }
}
