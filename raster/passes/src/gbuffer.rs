//! The G-buffer pass: everything that lighting needs to know of the nearest surface.

use std::mem::offset_of;

use twinpass_frame::Frame;
use twinpass_frame::passes::Pass;
use twinpass_frame::uniforms::Object;
use twinpass_maths::lanes::Mask;
use twinpass_maths::vector::{Vec4, vec4};
use twinpass_raster::{Draw, Fragment, Interface, Lane, Needs, Program, Vertex};

use crate::meshes::{self, Bindings};
use crate::surface::{Varyings, finish, varyings};
use crate::{Inputs, componentwise};

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, GBuffer<'a>>> {
    meshes::draws(pass, frame, inputs, |bindings, _| GBuffer(bindings))
}

pub(crate) struct GBuffer<'a>(Bindings<'a>);

impl Program for GBuffer<'_> {
    #[inline(always)]
    fn interface(&self) -> Interface {
        let material = &self.0.material;
        Interface {
            perspective: Varyings::<f32>::floats(material),
            flat: 1,
            discards: material.masked,
        }
    }

    #[inline(always)]
    fn needs(&self) -> Needs {
        Varyings::<f32>::needs(&self.0.material)
    }

    #[inline(always)]
    fn position<F: Lane>(&self, vertex: Vertex<F>) -> Vec4<F> {
        self.0.clip_position(vertex)
    }

    #[inline(always)]
    fn varyings<F: Lane>(&self, vertex: Vertex<F>, floats: &mut [F]) {
        let (flat, perspective) = floats.split_last_mut().expect("the id is the last varying");
        varyings(&self.0, vertex).write(perspective);
        let [id] = self.0.object(vertex, offset_of!(Object, id));
        *flat = F::uint(id);
    }

    #[inline(always)]
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>, colours: &mut [Vec4<F>]) -> F::Mask {
        let (&id, perspective) =
            fragment.varyings.split_last().expect("the id is the last varying");
        let (material, varyings, zero) =
            (&self.0.material, Varyings::read(perspective), F::splat(0.0));
        let here = finish(material, &varyings, fragment);
        let base = here.base;
        colours.copy_from_slice(&[
            Vec4::all(id),
            componentwise!(base.xyz(), |part| part.saturate().sqrt()).extend(here.occlusion),
            here.normal.extend(F::splat(material.paint.lit)),
            vec4(here.metal, here.roughness, zero, zero),
            here.emission.extend(here.sunlight),
        ]);
        if material.masked { !material.is_cut_away(base.w) } else { Mask::splat(true) }
    }
}
