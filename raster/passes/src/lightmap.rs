//! The lightmap pass: the baked light of the nearest surface, from its lightmap or from the probes.

use twinpass_frame::Frame;
use twinpass_frame::passes::Pass;
use twinpass_maths::lanes::Mask;
use twinpass_maths::vector::{Vec4, transform3, vec2, vec3};
use twinpass_raster::{Draw, Fragment, Interface, Lane, Program, Vertex, outlined};

use crate::Inputs;
use crate::baked::{Maps, is_mapped};
use crate::meshes::{self, Bindings};
use crate::surface::{Varyings, chart, mapped, varyings};

/// The varyings start with the place in the lightmap.
const CHART: usize = 2;

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Lightmap<'a>>> {
    let maps = Maps::of(frame).expect("the pass runs only with baked light");
    meshes::draws(pass, frame, inputs, |bindings, _| Lightmap { bindings, maps: maps.clone() })
}

pub(crate) struct Lightmap<'a> {
    bindings: Bindings<'a>,
    maps: Maps<'a>,
}

impl Program for Lightmap<'_> {
    #[inline(always)]
    fn interface(&self) -> Interface {
        let material = &self.bindings.material;
        let perspective = CHART + Varyings::<f32>::floats(material);
        Interface { perspective, flat: 0, discards: material.masked }
    }

    #[inline(always)]
    fn position<F: Lane>(&self, vertex: Vertex<F>) -> Vec4<F> {
        self.bindings.clip_position(vertex)
    }

    #[inline(always)]
    fn varyings<F: Lane>(&self, vertex: Vertex<F>, out: &mut [F]) {
        out[..CHART].copy_from_slice(&chart(&self.bindings, vertex).to_array());
        varyings(&self.bindings, vertex).write(&mut out[CHART..]);
    }

    #[inline(always)]
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>, colours: &mut [Vec4<F>]) -> F::Mask {
        let (&Fragment { position, front_facing, varyings, .. }, view) =
            (fragment, self.bindings.view);
        let (material, chart) = (&self.bindings.material, vec2(varyings[0], varyings[1]));
        // Most of a frame is mapped and unmasked, and needs nothing of its material.
        if !material.masked && !(!is_mapped(chart, front_facing)).any() {
            colours[0] = self.maps.mapped_light(view, chart);
            return Mask::splat(true);
        }
        let (normal, coverage) = outlined!(F, {
            let here = mapped(material, &Varyings::read(&varyings[CHART..]), fragment);
            (here.normal, here.base.w)
        });
        let ray = transform3(&view.ray_from_pixel, vec3(position.x, position.y, F::splat(1.0)));
        let point = ray * (F::splat(view.near_m) / position.z);
        colours[0] = self.maps.baked_light(view, chart, front_facing, point, normal);
        if material.masked { !material.is_cut_away(coverage) } else { Mask::splat(true) }
    }
}
