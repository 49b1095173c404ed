//! Baked light at one point: the irradiance over π, then the share of the sun that the static world
//! lets through.

use std::sync::Arc;

use bytemuck::cast_slice;
use twinpass_frame::uniforms::{Baked, LEAST_CHARTED, View};
use twinpass_frame::{BakedMaps, Format, Frame, Probes};
use twinpass_maths::lanes::Mask;
use twinpass_maths::vector::{Vec2, Vec3, Vec4, vec2, vec3};
use twinpass_raster::{Image, Lane, Texture, outlined};

use crate::tent::footprint;

/// A frame's [`BakedMaps`], as shaders read them. A pass makes one, and its draws share clones.
#[derive(Clone)]
pub(crate) struct Maps<'a> {
    lightmap: Texture<'a>,
    probes: Texture<'a>,
    sun_map: Arc<Image>,
}

#[inline(always)]
pub(crate) fn is_mapped<F: Lane>(chart: Vec2<F>, front_facing: F::Mask) -> F::Mask {
    front_facing & chart.x.gt(F::splat(LEAST_CHARTED))
}

impl<'a> Maps<'a> {
    /// `None` if `frame` has no baked light.
    pub fn of(frame: &'a Frame) -> Option<Self> {
        let BakedMaps { lightmap, probes, sun_map } = frame.effects.baked.as_deref()?;
        let texture = |size, layers, words| Texture::new(BakedMaps::FORMAT, size, layers, words);
        let heights = cast_slice(&sun_map.heights_m);
        Some(Self {
            lightmap: texture(lightmap.size, 1, cast_slice(&lightmap.texels)),
            probes: texture(probes.size(), Probes::LAYERS, cast_slice(&probes.texels)),
            sun_map: Arc::new(Image::from_rows(Format::Depth32Float, [sun_map.side; 2], heights)),
        })
    }

    /// For an opaque or masked surface, at `chart` in the lightmap if it has a place there.
    #[inline(always)]
    pub fn baked_light<F: Lane>(
        &self,
        view: &View,
        chart: Vec2<F>,
        front_facing: F::Mask,
        point: Vec3<F>,
        normal: Vec3<F>,
    ) -> Vec4<F> {
        let (is_mapped, mut light) = (is_mapped(chart, front_facing), Vec4::splat([0.0; 4]));
        if is_mapped.any() {
            light = self.mapped_light(view, chart);
        }
        if (!is_mapped).any() {
            light = Vec4::select(is_mapped, light, self.probed_light(view, point, normal));
        }
        light
    }

    /// A distance survives filtering as a share of light wouldn't, so an edge is sharper than a texel.
    #[inline(always)]
    pub fn mapped_light<F: Lane>(&self, view: &View, chart: Vec2<F>) -> Vec4<F> {
        let texel = sample(&self.lightmap, chart, 0);
        texel.xyz().extend((texel.w * view.baked.sharpness_per_m + 0.5).saturate())
    }

    /// For any surface, whose `normal` is of unit length.
    #[inline(always)]
    pub fn probed_light<F: Lane>(&self, view: &View, point: Vec3<F>, normal: Vec3<F>) -> Vec4<F> {
        outlined!(F, {
            let irradiance = self.probed_irradiance(&view.baked, point, normal);
            irradiance.extend(self.static_share(view, point, normal))
        })
    }

    /// The sampler blends the probes within a storey of the grid, and this blends two storeys.
    #[inline(always)]
    fn probed_irradiance<F: Lane>(
        &self,
        baked: &Baked,
        point: Vec3<F>,
        normal: Vec3<F>,
    ) -> Vec3<F> {
        let (counts, zero) = (Vec4::<F>::splat(baked.probe_counts).xyz(), F::splat(0.0));
        let offset = point + normal * F::splat(baked.probe_lift_m) - Vec3::splat(baked.first_probe);
        let (cell, last) = (offset * Vec3::splat(baked.probes_per_m), counts - F::splat(1.0));
        let cell = vec3(
            cell.x.clamp(zero, last.x),
            cell.y.clamp(zero, last.y),
            cell.z.clamp(zero, last.z),
        );
        let storey = cell.y.whole();
        let place = vec2(cell.x + 0.5, storey * counts.z + cell.z + 0.5);
        let texel = Vec2::splat([baked.texels[2], baked.texels[3]]);
        let (below, above) = (place * texel, vec2(place.x, place.y + counts.z) * texel);

        let mut irradiance = [zero; 3];
        for (colour, irradiance) in (0..).zip(&mut irradiance) {
            let lobe = sample(&self.probes, below, colour)
                .mix(sample(&self.probes, above, colour), cell.y - storey);
            // Two bands ring: opposite a bright light they sum to less than nothing.
            *irradiance = (lobe.xyz().dot(normal) + lobe.w).max(zero);
        }
        irradiance.into()
    }

    #[inline(always)]
    fn static_share<F: Lane>(&self, view: &View, point: Vec3<F>, normal: Vec3<F>) -> F {
        let (sun, zero) = (Vec4::splat(view.sun_direction).xyz(), F::splat(0.0));
        let cosine = normal.dot(sun);
        let faces_sun = !cosine.le(zero);
        if !faces_sun.any() {
            return zero;
        }
        let here = footprint(&view.baked.sun_map, sun, point, normal, cosine);
        F::select(faces_sun, here.light(&self.sun_map), zero)
    }
}

#[inline(always)]
fn sample<F: Lane>(texture: &Texture, uv: Vec2<F>, layer: u32) -> Vec4<F> {
    outlined!(F, F::sample_layer(texture, BakedMaps::SAMPLER, uv, layer))
}
