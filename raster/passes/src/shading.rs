//! Forward shading: all the light that one point of a mesh sends to the eye.

use std::marker::PhantomData;

use twinpass_frame::constants::MAX_RADIANCE;
use twinpass_frame::passes::{Geometry, OPENNESS, Pass, SHADOW_MAP};
use twinpass_frame::{Frame, Lamp, Pane};
use twinpass_maths::lanes::Mask;
use twinpass_maths::vector::{Vec2, Vec3, Vec4, vec2};
use twinpass_raster::{Draw, Fragment, Image, Interface, Lane, Program, Vertex, outlined};

use crate::baked::Maps;
use crate::brdf::{Surface, capped, surface};
use crate::cascades::sun_share;
use crate::daylight::{baked_daylight, daylight};
use crate::direction::unit;
use crate::meshes::{self, Bindings};
use crate::openness::openness;
use crate::punctual::{Punctual, arrive, offset_to};
use crate::surface::{Finish, Varyings, chart, finish, varyings};
use crate::{Inputs, componentwise};

/// One draw for each that `pass` has in `frame`.
pub(crate) fn draws<'a, S>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Shaded<'a, S>>> {
    let maps = Maps::of(frame);
    let is_charted = maps.is_some() && pass.geometry == Geometry::Meshes;
    meshes::draws(pass, frame, inputs, |bindings, pane| {
        let lighting = Lighting::new(frame, pane, inputs.optional(SHADOW_MAP));
        let softened = inputs.optional(OPENNESS);
        Shaded(Shader { bindings, lighting, softened, maps: maps.clone(), is_charted }, PhantomData)
    })
}

/// The fragment half of a [`Program`]. Every pass that shades forward has the same vertex half.
pub(crate) trait FragmentStage: Sync {
    fn fragment<F: Lane>(
        shader: &Shader,
        fragment: &Fragment<F>,
        colours: &mut [Vec4<F>],
    ) -> F::Mask;

    #[inline(always)]
    fn samples<F: Lane>(_shader: &Shader, _fragment: &Fragment<F>) -> [F::Mask; 4] {
        [Mask::splat(true); 4]
    }
}

pub(crate) struct Shaded<'a, S>(Shader<'a>, PhantomData<S>);

impl<S: FragmentStage> Program for Shaded<'_, S> {
    #[inline(always)]
    fn interface(&self) -> Interface {
        let material = &self.0.bindings.material;
        let perspective = self.0.chart_floats() + Varyings::<f32>::floats(material);
        Interface { perspective, flat: 0, discards: material.masked }
    }

    #[inline(always)]
    fn position<F: Lane>(&self, vertex: Vertex<F>) -> Vec4<F> {
        self.0.bindings.clip_position(vertex)
    }

    #[inline(always)]
    fn varyings<F: Lane>(&self, vertex: Vertex<F>, out: &mut [F]) {
        if self.0.is_charted {
            out[..2].copy_from_slice(&chart(&self.0.bindings, vertex).to_array());
        }
        varyings(&self.0.bindings, vertex).write(&mut out[self.0.chart_floats()..]);
    }

    #[inline(always)]
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>, colours: &mut [Vec4<F>]) -> F::Mask {
        S::fragment(&self.0, fragment, colours)
    }

    #[inline(always)]
    fn samples<F: Lane>(&self, fragment: &Fragment<F>) -> [F::Mask; 4] {
        S::samples(&self.0, fragment)
    }
}

/// What the shaders of one draw read.
pub(crate) struct Shader<'a> {
    pub bindings: Bindings<'a>,
    lighting: Lighting<'a>,
    softened: Option<&'a Image>,
    maps: Option<Maps<'a>>,
    /// Whether its varyings start with a place in the lightmap.
    is_charted: bool,
}

/// The sun, the sky and the lights of one pane.
pub(crate) struct Lighting<'a> {
    pub punctual: Punctual<'a>,
    lamps: &'a [Lamp],
    shadow_map: Option<&'a Image>,
}

/// Where a point lies, and what the light around it is known by.
#[derive(Clone, Copy)]
struct Site<F: Lane> {
    point: Vec3<F>,
    /// The share of ambient light that other surfaces let through.
    openness: F,
    chart: Vec2<F>,
    /// Only the front of an opaque surface can have a place in the lightmap.
    may_be_mapped: F::Mask,
}

impl Shader<'_> {
    #[inline(always)]
    pub fn read_varyings<F: Lane>(&self, fragment: &Fragment<F>) -> Varyings<F> {
        Varyings::read(&fragment.varyings[self.chart_floats()..])
    }

    #[inline(always)]
    fn chart_floats(&self) -> usize {
        if self.is_charted { 2 } else { 0 }
    }

    /// The radiance of a fragment at this depth, then its material's coverage. It is compiled once
    /// for all the passes that call it.
    #[inline(always)]
    pub fn radiance<F: Lane>(&self, fragment: &Fragment<F>, depth: F) -> Vec4<F> {
        outlined!(F, {
            let &Fragment { position, front_facing, pixel, varyings, .. } = fragment;
            let here = finish(&self.bindings.material, &self.read_varyings(fragment), fragment);
            let site = Site {
                point: self.lighting.punctual.point_seen(vec2(position.x, position.y), depth),
                openness: openness::<F>(self.softened, pixel),
                chart: vec2(varyings[0], varyings[1]),
                may_be_mapped: front_facing & Mask::splat(self.is_charted),
            };
            self.shade(&here, site).extend(here.base.w)
        })
    }

    #[inline(always)]
    fn shade<F: Lane>(&self, finish: &Finish<F>, site: Site<F>) -> Vec3<F> {
        let albedo = componentwise!(finish.base.xyz(), |part| part.saturate());
        let mut reflected = albedo;
        if self.bindings.material.paint.lit != 0.0 {
            let (Site { point, chart, may_be_mapped, .. }, lighting) = (site, &self.lighting);
            let (metal, roughness) = (finish.metal.saturate(), finish.roughness.saturate());
            let here = surface(finish.normal, albedo, metal, roughness);
            let share = lighting.sun_share(point, here.normal).min(finish.sunlight);
            let openness = finish.occlusion.saturate() * site.openness;
            let mut baked = None;
            if let Some(maps) = &self.maps {
                let view = self.bindings.view;
                baked = Some(maps.baked_light(view, chart, may_be_mapped, point, here.normal));
            }
            reflected = lighting.daylight(here, unit(point), share, openness, baked);
            reflected = reflected + lighting.every_light(here, point);
        }
        capped(reflected + finish.emission, F::splat(MAX_RADIANCE))
    }
}

impl<'a> Lighting<'a> {
    pub fn new(frame: &'a Frame, pane: &'a Pane, shadow_map: Option<&'a Image>) -> Self {
        Self { punctual: Punctual::new(frame, &pane.sight.view), lamps: &pane.lamps, shadow_map }
    }

    #[inline(always)]
    pub fn sun_share<F: Lane>(&self, point: Vec3<F>, normal: Vec3<F>) -> F {
        match self.shadow_map {
            Some(map) => sun_share(self.punctual.view, map, point, normal),
            None => F::splat(1.0),
        }
    }

    /// Under the sky, or else under `baked` light.
    #[inline(always)]
    pub fn daylight<F: Lane>(
        &self,
        surface: Surface<F>,
        ray: Vec3<F>,
        share: F,
        openness: F,
        baked: Option<Vec4<F>>,
    ) -> Vec3<F> {
        let view = self.punctual.view;
        match baked {
            Some(baked) => {
                baked_daylight(view, surface, ray, share.min(baked.w), openness, baked.xyz())
            }
            None => daylight(view, surface, ray, share, openness),
        }
    }

    /// What `surface` reflects of every light of the pane.
    #[inline(always)]
    pub fn every_light<F: Lane>(&self, surface: Surface<F>, point: Vec3<F>) -> Vec3<F> {
        outlined!(F, {
            let (mut sum, zero) = (Vec3::splat([0.0; 3]), F::splat(0.0));
            for Lamp { light, .. } in self.lamps {
                let offset = offset_to(light.position, point);
                let near = offset.dot(offset).lt(F::splat(light.reach_m2));
                if near.any() {
                    let arrival = arrive(light, offset);
                    let faces = surface.normal.dot(arrival.to_light);
                    let lit = near & arrival.falloff.gt(zero) & faces.gt(zero);
                    if lit.any() {
                        let added = sum + self.punctual.lamplight(light, arrival, surface, point);
                        sum = Vec3::select(lit, added, sum);
                    }
                }
            }
            sum
        })
    }
}
