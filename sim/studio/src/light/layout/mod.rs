//! Gives each fixed object its place in the atlas.

mod chart;
pub mod flat;
mod pack;
mod sheet;
mod unwrap;

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DMat3, UVec2};
use rayon::prelude::*;
use twinpass_scene::baked::Role;
use twinpass_scene::{Object, Scene};

use self::flat::Flat;
use self::pack::pack;
use self::sheet::{SHRINK, Sheet, Unfolding};
use self::unwrap::Surface;
use super::baking::{Placing, Unwrapping};
use super::{Options, Part, limits};

/// The share of an atlas that surfaces can be hoped to cover.
const COVERAGE: f64 = 0.7;
/// The share of the atlas's side that one object may take, so that a wide ground leaves room.
const SHEET_SHARE: f32 = 0.75;
/// The texels that the smallest chart takes.
const LEAST_CHART_TEXELS: usize = 16;
/// Once the density has fallen by this much and the atlas is still too small, objects must go.
const MOST_SHRINKING: f32 = 6.0;

pub struct Layout {
    pub size: UVec2,
    pub texels_per_m: f32,
    /// One for each of the scene's objects.
    pub placings: Vec<Placing>,
    pub unwrappings: Vec<Unwrapping>,
    pub plots: Vec<Plot>,
    pub warnings: Vec<String>,
}

/// One chart of one object, and its rectangle of the atlas.
pub struct Plot {
    pub object: usize,
    pub origin: UVec2,
    pub size: UVec2,
    pub texel_m: f32,
    /// Their numbers in the object's mesh, and their corners within the rectangle.
    pub triangles: Vec<(u32, Flat)>,
}

/// Objects that can share one unwrapped mesh.
struct Family {
    objects: Vec<usize>,
    /// That of each.
    area_m2: f64,
    unfolding: Unfolding,
}

impl Layout {
    pub fn new(scene: &Scene, parts: &[Part], options: &Options) -> Self {
        let (mut families, first_per_m, unmappable) = unfold(scene, parts, options);
        let (mapped, side) = (count(&families), options.side);
        // What gets most from each chart is kept longest.
        let worth = |it: &Family| it.area_m2 / it.unfolding.charts.len() as f64;
        families.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
        let mut room = side as usize * side as usize / LEAST_CHART_TEXELS / 2;
        families.retain_mut(|Family { objects, unfolding, .. }| {
            objects.truncate(room / unfolding.charts.len());
            room -= objects.len() * unfolding.charts.len();
            !objects.is_empty()
        });

        let mut texels_per_m = first_per_m;
        let mut layout = loop {
            if let Some(layout) = Self::at(texels_per_m, &families, scene, parts, options) {
                break layout;
            }
            texels_per_m *= SHRINK;
            if texels_per_m * MOST_SHRINKING < first_per_m {
                families.truncate(families.len() * 3 / 4);
                texels_per_m = first_per_m / 2.0;
            }
        };
        let mut warn = |count: usize, text: &str| {
            layout.warnings.extend((count > 0).then(|| format!("{}: {text}", objects(count))));
        };
        warn(
            unmappable,
            "lit by probes, as a map reads second coordinates that a lightmap can't use",
        );
        warn(mapped - count(&families), "lit by probes, as the atlas is full; raise its side");
        let texels_per_m = layout.texels_per_m;
        if let Some(asked) = options.texels_per_m.filter(|&it| texels_per_m < it as f32) {
            layout.warnings.push(format!(
                "{asked} texels a metre don't fit an atlas {side} across, so it has \
                 {texels_per_m:.3}; raise its side"
            ));
        }
        layout
    }

    /// The layout at one density, if that fits.
    fn at(
        texels_per_m: f32,
        families: &[Family],
        scene: &Scene,
        parts: &[Part],
        options: &Options,
    ) -> Option<Self> {
        // A density that is free to fall does so for all alike.
        let (side, is_fixed) = (options.side, options.texels_per_m.is_some());
        let must_share = is_fixed && count(families) > 1;
        let sheet_side = if must_share { (side as f32 * SHEET_SHARE) as u32 } else { side };
        let sheets = families.par_iter().map(|it| it.unfolding.sheet(texels_per_m, sheet_side));
        let sheets: Vec<Sheet> = sheets.collect::<Option<_>>()?;
        let copies =
            families.iter().zip(&sheets).flat_map(|(it, sheet)| vec![sheet.size; it.objects.len()]);
        let packing = pack(&Vec::from_iter(copies), side)?;

        let role = |&part| if part == Part::Fixed { Role::Probed } else { Role::Moving };
        let placings = parts.iter().map(|it| Placing { role: role(it), unwrapping: None });
        let mut layout = Self {
            size: packing.size,
            texels_per_m,
            placings: placings.collect(),
            unwrappings: Vec::new(),
            plots: Vec::new(),
            warnings: Vec::new(),
        };
        let (mut origins, mut shrunk) = (packing.origins.into_iter(), 0);
        for (Family { objects, unfolding, .. }, sheet) in families.iter().zip(&sheets) {
            let unwrapping =
                unfolding.unwrapping(sheet, &scene.objects[objects[0]].mesh).map(|it| {
                    layout.unwrappings.push(it);
                    layout.unwrappings.len() - 1
                });
            for (&object, origin) in objects.iter().zip(&mut origins) {
                let role = Role::Mapped(unfolding.area(sheet, origin));
                layout.placings[object] = Placing { role, unwrapping };
                for (chart, &[start, size]) in unfolding.charts.iter().zip(&sheet.places) {
                    let triangles = chart.triangles.iter().copied().zip(sheet.flats(chart, size));
                    let (triangles, texel_m) = (triangles.collect(), sheet.texels_per_m.recip());
                    layout.plots.push(Plot {
                        object,
                        origin: origin + start,
                        size,
                        texel_m,
                        triangles,
                    });
                }
                shrunk += usize::from(sheet.is_shrunk);
            }
        }
        if is_fixed && shrunk > 0 && shrunk < count(families) {
            let advice = "coarser than the rest, to fit the atlas; raise its side";
            layout.warnings.push(format!("{}: {advice}", objects(shrunk)));
        }
        let finest = sheets.iter().map(|it| it.texels_per_m).reduce(f32::max);
        layout.texels_per_m = finest.map_or(texels_per_m, |it| it.min(texels_per_m));
        Some(layout)
    }
}

/// The fixed objects that can have a lightmap, the density to try first, and how many can't.
fn unfold(scene: &Scene, parts: &[Part], options: &Options) -> (Vec<Family>, f32, usize) {
    let (mut numbers, mut groups) = (HashMap::new(), Vec::<Vec<usize>>::new());
    for (at, object) in scene.objects.iter().enumerate() {
        if parts[at] == Part::Fixed && !object.material.unlit {
            let key = (Arc::as_ptr(&object.mesh), stretch(object), reads_second_set(object));
            let number = *numbers.entry(key).or_insert(groups.len());
            groups.resize_with(groups.len().max(number + 1), Vec::new);
            groups[number].push(at);
        }
    }
    let surfaces = groups.into_par_iter().filter_map(|objects| {
        let Object { mesh, world_from_model, .. } = &scene.objects[objects[0]];
        let surface = Surface::new(mesh, world_from_model.matrix3);
        (surface.area_m2() > 0.0).then_some((objects, surface))
    });
    let surfaces: Vec<_> = surfaces.collect();
    let areas_m2 = surfaces.iter().map(|(objects, it)| (objects.len() as f64, it.area_m2()));
    let texels_per_m = first_density(&Vec::from_iter(areas_m2), options);

    let wanted: usize = surfaces.iter().map(|it| it.0.len()).sum();
    let families = surfaces.into_par_iter().filter_map(|(objects, surface)| {
        let must_keep = reads_second_set(&scene.objects[objects[0]]);
        let unfolding = match surface.as_authored((!must_keep).then_some(texels_per_m)) {
            Some(chart) => Unfolding { charts: vec![chart], is_authored: true },
            None if must_keep => return None,
            None => Unfolding { charts: surface.charts(texels_per_m), is_authored: false },
        };
        Some(Family { objects, area_m2: surface.area_m2(), unfolding })
    });
    let families: Vec<_> = families.collect();
    let unmappable = wanted - count(&families);
    (families, texels_per_m, unmappable)
}

/// No higher than could fit, given how many objects there are of each area.
fn first_density(areas_m2: &[(f64, f64)], options: &Options) -> f32 {
    let atlas = f64::from(options.side * options.side);
    let Some(mut texels_per_m) = options.texels_per_m else {
        let area_m2: f64 = areas_m2.iter().map(|(count, area_m2)| count * area_m2).sum();
        return (COVERAGE * atlas / area_m2.max(f64::MIN_POSITIVE)).sqrt().min(limits::TEXELS_PER_M)
            as f32;
    };
    let sheet = atlas * f64::from(SHEET_SHARE * SHEET_SHARE);
    let texels = |per_m: f64| {
        areas_m2.iter().map(move |(count, area_m2)| count * sheet.min(area_m2 * per_m * per_m))
    };
    while texels(texels_per_m).sum::<f64>() > atlas {
        texels_per_m *= f64::from(SHRINK);
    }
    texels_per_m as f32
}

fn count(families: &[Family]) -> usize {
    families.iter().map(|it| it.objects.len()).sum()
}

fn objects(count: usize) -> String {
    if count == 1 { "1 object".into() } else { format!("{count} objects") }
}

fn reads_second_set(object: &Object) -> bool {
    object.material.maps.iter().flatten().any(|map| map.uv_set == 1)
}

/// How an object's place changes lengths, to about a thousandth. Turning it changes none.
fn stretch(object: &Object) -> (u32, [i16; 9]) {
    let map: DMat3 = object.world_from_model.matrix3;
    let metric = map.transpose() * map;
    let size = metric.x_axis.x + metric.y_axis.y + metric.z_axis.z;
    let rounded_size = (size as f32).to_bits().wrapping_add(1 << 13) >> 14;
    (rounded_size, metric.to_cols_array().map(|it| (it / size * 16384.0).round() as i16))
}
