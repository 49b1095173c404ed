//! Fills the atlas: light and the sun's shadow for each texel that a surface reads.

mod denoise;
mod lattice;
mod links;
mod shadow;

use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{IVec2, UVec2, Vec3};
use rayon::prelude::*;
use twinpass_frame::Lightmap;
use twinpass_scene::baked::halves;

use self::lattice::{Lattice, PER_TEXEL, places};
use self::links::Links;
use super::layout::{Layout, Plot};
use super::trace::{Estimate, Run, Site, Tracer};
use super::{Progress, pad};

/// A texel is inside something if more than this share of its paths say so.
const BURIED_SHARE: f32 = 0.3;
/// How many texels a value is carried, into what is buried and into the gutters.
const PADDING: u32 = 2;
/// A texel whose links have less than this mean weight is on a tight curve, where neighbours can't
/// help it. It follows more paths.
const LONELY_WEIGHT: f32 = 0.4;
const LONELY_EFFORT: u32 = 2;
/// How many texels are done between two reports of progress.
const BATCH: usize = 256;

/// A texel that a surface reads.
struct Surfel {
    plot: u32,
    /// In the atlas.
    texel: UVec2,
    texel_m: f32,
    site: Site,
    /// To the edge of the sun's shadow.
    distance_texels: f32,
}

struct Texels {
    size: UVec2,
    surfels: Vec<Surfel>,
    /// The surfel of each texel of the atlas, in reading order.
    numbers: Vec<Option<u32>>,
}

/// The lightmap, and how many of its texels were traced.
pub fn bake(layout: &Layout, tracer: &Tracer, paths: u32, progress: Progress) -> (Lightmap, usize) {
    let texels = Texels::new(layout, tracer);
    let links = Links::new(&texels, tracer.world, layout.texels_per_m);
    let (total, done) = (texels.surfels.len(), AtomicUsize::new(0));
    let gather = |(at, surfel): (usize, &Surfel)| {
        let (weight, count) = (links.of(at).iter().map(|it| it.1).sum::<f32>(), links.of(at).len());
        let effort = if weight <= LONELY_WEIGHT * count as f32 { LONELY_EFFORT } else { 1 };
        if at.is_multiple_of(BATCH) {
            progress(done.fetch_add(BATCH, Ordering::Relaxed), total);
        }
        tracer.gather(surfel.site, Run::new(0, surfel.texel.into(), paths * effort))
    };
    let estimates: Vec<Estimate> = texels.surfels.par_iter().enumerate().map(gather).collect();
    let is_buried = Vec::from_iter(estimates.iter().map(|it| it.inside > BURIED_SHARE));
    let radiance = denoise::denoise(&estimates, &is_buried, &links, paths);

    let pad = |plot| texels.padded(plot, &radiance, &is_buried);
    let pictures: Vec<_> = layout.plots.par_iter().map(pad).collect();
    let mut atlas = vec![[0; 2]; texels.numbers.len()];
    for (plot, picture) in layout.plots.iter().zip(pictures) {
        for (place, value) in places(plot.size).zip(picture) {
            atlas[texels.index(plot.origin + place)] = halves(value);
        }
    }
    (Lightmap { size: layout.size.into(), texels: atlas }, total)
}

impl Texels {
    fn new(layout: &Layout, tracer: &Tracer) -> Self {
        let survey = |(number, plot): (usize, &Plot)| {
            let lattice = Lattice::new(plot);
            let field = shadow::field(&lattice, tracer.world, tracer.to_sun());
            Vec::from_iter(places(plot.size).zip(field).filter_map(|(place, distance)| {
                Some(Surfel {
                    plot: number as u32,
                    texel: plot.origin + place,
                    texel_m: plot.texel_m,
                    distance_texels: distance?,
                    site: lattice.spot(tracer.world, place * PER_TEXEL)?.site,
                })
            }))
        };
        let surfels = layout.plots.par_iter().enumerate().flat_map_iter(survey).collect();
        let numbers = vec![None; layout.size.element_product() as usize];
        let mut texels = Self { size: layout.size, surfels, numbers };
        for number in 0..texels.surfels.len() {
            let at = texels.index(texels.surfels[number].texel);
            texels.numbers[at] = Some(number as u32);
        }
        texels
    }

    fn index(&self, texel: UVec2) -> usize {
        (texel.y * self.size.x + texel.x) as usize
    }

    /// The surfel that is one `step` from another, in the same plot.
    fn beside(&self, number: u32, step: IVec2) -> Option<u32> {
        let Surfel { plot, texel, .. } = self.surfels[number as usize];
        let texel = Some(texel.wrapping_add_signed(step)).filter(|it| it.cmplt(self.size).all())?;
        self.numbers[self.index(texel)].filter(|&it| self.surfels[it as usize].plot == plot)
    }

    /// A plot's texels in reading order, with their gaps filled.
    fn padded(&self, plot: &Plot, radiance: &[Vec3], is_buried: &[bool]) -> Vec<[f32; 4]> {
        let number = |place| self.numbers[self.index(plot.origin + place)].map(|it| it as usize);
        let numbers = Vec::from_iter(places(plot.size).map(number));
        let size = plot.size.extend(1);

        let in_the_open =
            |it: &Option<usize>| it.filter(|&it| !is_buried[it]).map(|it| radiance[it]);
        let mut light = Vec::from_iter(numbers.iter().map(in_the_open));
        // Under a thin wall, the darker side counts for more: a leak of light shows, and one of
        // shade doesn't.
        let darkness = |it: Vec3| (it.element_sum() + 1e-6).recip();
        pad::spread(&mut light, size, PADDING, darkness);
        // What is deeper in keeps its own, since the back of an open roof looks like an inside.
        light
            .iter_mut()
            .zip(&numbers)
            .for_each(|(it, own)| *it = it.or(own.map(|at| radiance[at])));
        pad::spread(&mut light, size, PADDING, darkness);

        let distance = |it: &Option<usize>| it.map(|it| self.surfels[it].distance_texels);
        let mut field = Vec::from_iter(numbers.iter().map(distance));
        pad::spread(&mut field, size, PADDING, |_| 1.0);
        let texel = |(light, distance): (Option<Vec3>, Option<f32>)| {
            let distance_m = distance.unwrap_or(-shadow::RANGE_TEXELS) * plot.texel_m;
            light.unwrap_or(Vec3::ZERO).extend(distance_m).into()
        };
        light.into_iter().zip(field).map(texel).collect()
    }
}
