//! The G-buffer pass: everything that lighting needs to know of the nearest surface.

use twinpass_frame::Slot;
use twinpass_frame::constants::{MAX_RADIANCE, OPAQUE};
use twinpass_maths::lanes::Mask;
use twinpass_maths::portable::mix;
use twinpass_maths::vector::{Vec3, Vec4, transform3, transform4, vec4};
use twinpass_raster::{Fragment, Interface, Lane, Program};

use crate::componentwise;
use crate::direction::unit;
use crate::material::{Attributes, Bindings};

pub(crate) struct GBuffer<'a>(pub Bindings<'a>);

/// A vertex's attributes again, now in world space.
type Varyings<F> = Attributes<F>;

impl Program for GBuffer<'_> {
    #[inline(always)]
    fn interface(&self) -> Interface {
        Interface { perspective: Varyings::<f32>::FLOATS, flat: 0, discards: self.0.masked }
    }

    #[inline(always)]
    fn position<F: Lane>(&self, vertex: F::Vertex) -> Vec4<F> {
        self.0.clip_position(vertex)
    }

    #[inline(always)]
    fn varyings<F: Lane>(&self, vertex: F::Vertex, varyings: &mut [F]) {
        let (object, attributes) = (self.0.object, self.0.attributes::<F>(vertex));
        let normal = unit(transform3(&object.world_from_normal, attributes.normal));
        let tangent = attributes.tangent.xyz().extend(F::splat(0.0));
        let tangent = unit(transform4(&object.world_from_model, tangent).xyz());
        let tangent = tangent.extend(attributes.tangent.w * object.handedness);
        Varyings { normal, tangent, ..attributes }.write(varyings);
    }

    #[inline(always)]
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>, colours: &mut [Vec4<F>]) -> F::Mask {
        let varyings = Varyings::read(fragment.varyings);
        let base = self.0.base_colour(varyings.uv, varyings.colour);
        colours.copy_from_slice(&self.surface(&varyings, base, fragment.front_facing));
        if self.0.masked { !self.0.is_cut_away(base.w) } else { Mask::splat(true) }
    }
}

impl GBuffer<'_> {
    #[inline(always)]
    fn mapped_normal<F: Lane>(&self, varyings: &Varyings<F>) -> Vec3<F> {
        let normal = unit(varyings.normal);
        if !self.0.has_map(Slot::Normal) {
            return normal;
        }
        let tangent = unit(varyings.tangent.xyz());
        let bitangent = normal.cross(tangent) * varyings.tangent.w;
        let texel = self.0.sample_map(Slot::Normal, varyings.uv).xyz();
        let tilt = componentwise!(texel, |part| part * 2.0 - 1.0);
        let normal_scale = F::splat(self.0.paint.normal_scale);
        unit((tangent * tilt.x + bitangent * tilt.y) * normal_scale + normal * tilt.z)
    }

    #[inline(always)]
    fn surface<F: Lane>(
        &self,
        varyings: &Varyings<F>,
        base: Vec4<F>,
        front_facing: F::Mask,
    ) -> [Vec4<F>; 5] {
        let (paint, zero) = (&self.0.paint, F::splat(0.0));
        let finish = self.0.sample_map(Slot::MetalRoughness, varyings.uv);
        let shade = if self.0.packs_occlusion {
            finish
        } else {
            self.0.sample_map(Slot::Occlusion, varyings.uv)
        };
        let glow = self.0.sample_map(Slot::Emission, varyings.uv);
        let normal = self.mapped_normal(varyings);
        let occlusion = mix(F::splat(1.0), shade.x, F::splat(paint.occlusion_strength));
        let emission = Vec3::splat(paint.emission) * glow.xyz();
        let emission = componentwise!(emission, |part| part.clamp(zero, F::splat(MAX_RADIANCE)));
        [
            Vec4::all(F::uint(self.0.object.id)),
            componentwise!(base.xyz(), |part| part.saturate().sqrt()).extend(occlusion),
            Vec3::select(front_facing, normal, -normal).extend(F::splat(paint.lit)),
            vec4(finish.z * paint.metal, finish.y * paint.roughness, zero, zero),
            emission.extend(F::splat(OPAQUE)),
        ]
    }
}
