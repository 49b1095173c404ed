//! How far each pixel's surface has moved in the last tick. Every vertex is placed twice: as it is,
//! and as its instance's earlier self was before the earlier camera.

use std::mem::offset_of;

use twinpass_frame::passes::Pass;
use twinpass_frame::{Attributes, Frame};
use twinpass_maths::lanes::Mask;
use twinpass_maths::vector::{Vec2, Vec4, transform4, vec2, vec4};
use twinpass_raster::{Draw, Field, Fragment, Interface, Lane, Program, Vertex};

use crate::meshes::{self, Bindings};
use crate::travel::{travel, xy};
use crate::{Inputs, read};

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Velocity<'a>>> {
    meshes::draws(pass, frame, inputs, |now, _| {
        let objects = now.objects.get(now.view.optics.earlier_offset as usize..);
        let earlier = Bindings::new(now.view, objects.unwrap_or_default(), now.draw, inputs);
        Velocity { now, earlier }
    })
}

pub(crate) struct Velocity<'a> {
    now: Bindings<'a>,
    /// The same instance numbers stand here for their earlier selves.
    earlier: Bindings<'a>,
}

impl Velocity<'_> {
    /// The shift as [`travel`] takes it, then the earlier `w`.
    #[inline(always)]
    fn moving<F: Lane>(&self, vertex: Vertex<F>) -> Vec4<F> {
        let (optics, now) = (&self.now.view.optics, self.now.clip_position(vertex));
        let earlier = transform4(&optics.earlier_clip_from_world, self.earlier.place(vertex));
        let across = vec2(now.x - earlier.x, earlier.y - now.y) * Vec2::splat(optics.half_size_px);
        vec4(across.x, across.y, now.w - earlier.w, earlier.w)
    }
}

impl Program for Velocity<'_> {
    #[inline(always)]
    fn interface(&self) -> Interface {
        let masked = self.now.material.masked;
        Interface { perspective: if masked { 9 } else { 4 }, flat: 0, discards: masked }
    }

    #[inline(always)]
    fn position<F: Lane>(&self, vertex: Vertex<F>) -> Vec4<F> {
        self.now.clip_position(vertex)
    }

    /// The shift; then for a mask, the texture coordinates and the colour's alpha.
    #[inline(always)]
    fn varyings<F: Lane>(&self, vertex: Vertex<F>, varyings: &mut [F]) {
        let (shift, cutout) = varyings.split_at_mut(4);
        shift.copy_from_slice(&self.moving(vertex).to_array());
        if self.now.material.masked {
            let field = Field::<8>::new(&self.now.mesh.attributes, offset_of!(Attributes, uv));
            let [u, v, s, t, _, _, _, alpha] = F::floats(field.gather::<F::Stored>(vertex.index));
            cutout.copy_from_slice(&[u, v, s, t, alpha]);
        }
    }

    #[inline(always)]
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>, colours: &mut [Vec4<F>]) -> F::Mask {
        let (material, varyings) = (&self.now.material, fragment.varyings);
        let shift = read(varyings, 0);
        let moved = travel(&self.now.view.optics, shift.xyz(), shift.w, xy(fragment.position));
        colours.fill(vec4(moved.x, moved.y, F::splat(0.0), F::splat(0.0)));
        if !material.masked {
            return Mask::splat(true);
        }
        // What is cut away may tie in depth with what shows through it.
        !material.is_cut_away(material.coverage(read(varyings, 4), varyings[8]))
    }
}
