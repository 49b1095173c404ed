//! The forward pass: blended surfaces, lit as opaque ones are, and premultiplied by their coverage.

use twinpass_frame::constants::MAX_RADIANCE;
use twinpass_frame::passes::{Pass, SHADOW_MAP};
use twinpass_frame::{Frame, Lamp};
use twinpass_maths::lanes::Mask;
use twinpass_maths::vector::{Vec3, Vec4, vec2};
use twinpass_raster::{Draw, Fragment, Image, Interface, Lane, Program, Vertex, outlined};

use crate::brdf::{Surface, capped, surface};
use crate::cascades::sun_share;
use crate::daylight::daylight;
use crate::direction::unit;
use crate::meshes::{self, Bindings};
use crate::punctual::{Punctual, arrive, offset_to};
use crate::surface::{Finish, Varyings, finish, varyings};
use crate::{Inputs, componentwise};

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Forward<'a>>> {
    meshes::draws(pass, frame, inputs, |bindings, pane| Forward {
        punctual: Punctual::new(frame, bindings.view),
        bindings,
        lamps: &pane.lamps,
        shadow_map: inputs.optional(SHADOW_MAP),
    })
}

pub(crate) struct Forward<'a> {
    bindings: Bindings<'a>,
    punctual: Punctual<'a>,
    lamps: &'a [Lamp],
    shadow_map: Option<&'a Image>,
}

impl Program for Forward<'_> {
    #[inline(always)]
    fn interface(&self) -> Interface {
        let material = &self.bindings.material;
        let perspective = Varyings::<f32>::floats(material);
        Interface { perspective, flat: 0, discards: material.masked }
    }

    #[inline(always)]
    fn position<F: Lane>(&self, vertex: Vertex<F>) -> Vec4<F> {
        self.bindings.clip_position(vertex)
    }

    #[inline(always)]
    fn varyings<F: Lane>(&self, vertex: Vertex<F>, out: &mut [F]) {
        varyings(&self.bindings, vertex).write(out);
    }

    #[inline(always)]
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>, colours: &mut [Vec4<F>]) -> F::Mask {
        let (material, varyings) = (&self.bindings.material, Varyings::read(fragment.varyings));
        let finish = finish(material, &varyings, fragment.front_facing);
        colours[0] = self.shade(fragment.position, &finish);
        if material.masked { !material.is_cut_away(finish.base.w) } else { Mask::splat(true) }
    }
}

impl Forward<'_> {
    /// What `surface` reflects of every light of the pane.
    #[inline(always)]
    fn every_light<F: Lane>(&self, surface: Surface<F>, point: Vec3<F>) -> Vec3<F> {
        let (mut sum, zero) = (Vec3::splat([0.0; 3]), F::splat(0.0));
        for Lamp { light, .. } in self.lamps {
            let offset = offset_to(light.position, point);
            let near = offset.dot(offset).lt(F::splat(light.reach_m2));
            if near.any() {
                let arrival = arrive(light, offset);
                let lit =
                    near & arrival.falloff.gt(zero) & surface.normal.dot(arrival.to_light).gt(zero);
                if lit.any() {
                    let added = sum + self.punctual.lamplight(light, arrival, surface, point);
                    sum = Vec3::select(lit, added, sum);
                }
            }
        }
        sum
    }

    #[inline(always)]
    fn shade<F: Lane>(&self, position: Vec4<F>, finish: &Finish<F>) -> Vec4<F> {
        let base = finish.base;
        let albedo = componentwise!(base.xyz(), |part| part.saturate());
        let mut reflected = albedo;
        if self.bindings.material.paint.lit != 0.0 {
            let view = self.punctual.view;
            let point = self.punctual.point_seen(vec2(position.x, position.y), position.z);
            let here = surface(
                finish.normal,
                albedo,
                finish.metal.saturate(),
                finish.roughness.saturate(),
            );
            let share = match self.shadow_map {
                Some(map) => sun_share(view, map, point, here.normal),
                None => F::splat(1.0),
            };
            reflected = daylight(view, here, unit(point), share, finish.occlusion.saturate());
            reflected = reflected + outlined!(F, self.every_light(here, point));
        }
        let coverage = base.w.saturate();
        (capped(reflected + finish.emission, F::splat(MAX_RADIANCE)) * coverage).extend(coverage)
    }
}
