//! The six buildings of the base: their shapes, and where they stand.

use std::sync::Arc;

use glam::{DAffine3, Vec3, vec3};
use twinpass_frame::Material;
use twinpass_scene::{Daylight, Object};

use super::facades::{self, Facade};
use super::ground::hazed;
use crate::kit::atlas::Atlas;
use crate::kit::finish::{self, Finish, Texel};
use crate::kit::loft::{Loft, SMOOTH};
use crate::kit::mesh::{joined, triangles};
use crate::kit::shade::{Sky, Sunlight};
use crate::kit::{circle, rgb};

/// Where a building stands.
pub struct Plot {
    /// Its x and z.
    pub centre_m: [f32; 2],
    /// Half the building's extent on the ground, along the same axes.
    pub half_size_m: [f32; 2],
    pieces: fn() -> Pieces,
}

type Pieces = Vec<(Facade, Loft)>;

/// The base, west of the runway.
pub const PLOTS: [Plot; 6] = [
    Plot { centre_m: [-86.0, 8.0], half_size_m: [20.0, 21.0], pieces: || hangar(1) },
    Plot { centre_m: [-86.0, -44.0], half_size_m: [20.0, 21.0], pieces: || hangar(2) },
    Plot { centre_m: [-6.0, -84.0], half_size_m: [9.0, 12.0], pieces: control_tower },
    Plot { centre_m: [-76.0, -112.0], half_size_m: [14.0, 22.0], pieces: headquarters },
    Plot { centre_m: [-4.0, -150.0], half_size_m: [12.0, 12.0], pieces: radar_station },
    Plot { centre_m: [-62.0, 84.0], half_size_m: [22.0, 15.0], pieces: power_plant },
];

/// One object for each building. All share one material, with any `baked` sun's shadows in it.
pub fn objects(baked: Option<&Daylight>) -> Vec<Object> {
    let (mut pieces, mut sheets) = (Vec::new(), Vec::new());
    for (building, plot) in PLOTS.iter().enumerate() {
        let origin = vec3(plot.centre_m[0], 0.0, plot.centre_m[1]);
        for (facade, loft) in (plot.pieces)() {
            pieces.push((building, facade, origin));
            sheets.push(loft.at(origin.into()).sheet(2.0));
        }
    }
    let atlas = Atlas::new(sheets, [1280, 1280]);
    let meshes = Vec::from_iter((0..PLOTS.len()).map(|building| {
        let own = (0..pieces.len()).filter(|&piece| pieces[piece].0 == building);
        joined(own.map(|piece| atlas.mesh(piece)))
    }));

    let casters = Vec::from_iter(meshes.iter().flat_map(triangles));
    let sunlight = baked.map(|daylight| Sunlight::new(&casters, daylight, 0.2));
    let blank = Texel::from(Finish::paint(rgb(0x908c84), 0.8));
    let texels = atlas.paint(&Sky::new(&casters, 0.8), blank, |spot| {
        let (_, facade, origin) = pieces[spot.sheet];
        let finish = facades::finish(facade, spot.position - origin, spot);
        let tint = sunlight.as_ref().map_or(Vec3::ONE, |it| it.tint(spot.position, spot.normal));
        hazed(finish.tinted(tint), spot.position).into()
    });
    let material: Arc<Material> = finish::material(atlas.size, atlas.texel_m, &texels).into();
    let object = |mesh| Object::new(Arc::new(mesh), material.clone(), DAffine3::IDENTITY);
    meshes.into_iter().map(object).collect()
}

/// A box with no floor, whose roof lies behind a parapet.
fn storeys([width, height, depth]: [f32; 3], base_m: [f32; 3]) -> Loft {
    let level = |y: f32, inset_m: f32| [y, width / 2.0 - inset_m, depth / 2.0 - inset_m];
    let levels =
        [level(height - 0.7, 0.5), level(height, 0.5), level(height, 0.0), level(0.0, 0.0)];
    Loft::stack(&levels, 0.2, 0.08).at(base_m)
}

/// A thin plate with no underside.
fn lid([width, height, depth]: [f32; 3], base_m: [f32; 3]) -> Loft {
    let (x, z) = (width / 2.0, depth / 2.0);
    let outline = [[0.0, -z], [height, -z], [height, z], [0.0, z]];
    let section = |x: f32, scale: f32| outline.map(|[y, z]| vec3(x, y * scale, z)).to_vec();
    let sections = vec![section(-x, 0.0), section(-x, 1.0), section(x, 1.0), section(x, 0.0)];
    Loft::new(sections, &[0.08], 0.08).at(base_m)
}

/// A flat-roofed wing of a building, with machinery on top.
fn block(facade: Facade, size_m: [f32; 3], [x, y, z]: [f32; 3]) -> Pieces {
    let [width, height, depth] = size_m;
    let roof_m = y + height - 0.8;
    vec![
        (facade, storeys(size_m, [x, y, z])),
        (Facade::Roof, lid([width - 0.6, 0.2, depth - 0.6], [x, roof_m, z])),
        (Facade::Machine, lid([3.0, 2.0, 4.0], [x + width * 0.22, roof_m, z + depth * 0.28])),
        (Facade::Machine, lid([2.4, 1.5, 2.4], [x - width * 0.25, roof_m, z - depth * 0.3])),
    ]
}

fn mast(height_m: f32, base_m: [f32; 3]) -> (Facade, Loft) {
    (Facade::Hazard, Loft::lathe(&[[height_m, 0.0], [height_m, 0.18], [0.0, 0.3]], 0.05).at(base_m))
}

/// A ribbed vault, with its doors towards the runway.
fn hangar(number: u8) -> Pieces {
    let vault = |profile: &[[f32; 2]]| {
        let section = |&[x, scale]: &[f32; 2]| {
            let arch = (0..=12).map(|step| circle(step as f32 / 24.0) * scale);
            arch.map(|it| vec3(x, it.y * 17.0 - 0.3, it.x * 21.0)).collect()
        };
        let mut cuts_m = [SMOOTH; 13];
        (cuts_m[0], cuts_m[12]) = (0.1, 0.1);
        Loft::new(profile.iter().map(section).collect(), &cuts_m, 0.15)
    };
    let portal = [[18.0, 0.95], [18.0, 1.04], [21.0, 1.04], [21.0, 0.93], [18.5, 0.93]];
    vec![
        (Facade::Vault, vault(&[[-20.0, 0.0], [-20.0, 1.0], [19.0, 1.0]])),
        (Facade::Trim, vault(&portal)),
        (Facade::Doors { number }, lid([0.4, 11.0, 27.0], [19.2, 0.0, 0.0])),
        (Facade::Gable, vault(&[[18.0, 0.96], [18.8, 0.96], [18.8, 0.0]])),
        (Facade::Machine, lid([28.0, 1.4, 2.6], [-2.0, 16.2, 0.0])),
    ]
}

fn control_tower() -> Pieces {
    let shaft = [[36.0, 7.6], [35.0, 7.6], [31.0, 3.4], [16.0, 3.2], [6.0, 4.4]];
    let roof = [[42.4, 0.0], [41.6, 7.4], [41.4, 8.6], [40.4, 8.6], [40.4, 7.0]];
    let mut pieces = block(Facade::Offices, [18.0, 8.6, 24.0], [0.0; 3]);
    pieces.extend([
        (Facade::Concrete, Loft::lathe(&shaft, 0.5)),
        (Facade::Trim, Loft::lathe(&[[36.2, 6.0], [36.2, 8.2], [35.2, 8.2], [35.2, 7.0]], 0.1)),
        (Facade::Glass, Loft::lathe(&[[40.5, 7.9], [36.0, 6.6]], 0.1)),
        (Facade::Concrete, Loft::lathe(&roof, 0.15)),
        (Facade::Radome, dome(1.6, [-2.5, 43.2, 2.0])),
        mast(9.0, [1.0, 42.0, -1.0]),
    ]);
    pieces
}

fn headquarters() -> Pieces {
    let mut pieces = block(Facade::Offices, [28.0, 12.6, 44.0], [0.0; 3]);
    pieces.extend(block(Facade::Glass, [19.0, 32.0, 22.0], [-1.0, 11.8, -6.0]));
    pieces.extend(block(Facade::Concrete, [11.0, 38.0, 8.0], [-1.0, 11.8, 7.0]));
    pieces.push(mast(11.0, [-1.0, 49.0, 7.0]));
    pieces
}

fn radar_station() -> Pieces {
    let mut pieces = block(Facade::Offices, [24.0, 8.6, 24.0], [0.0; 3]);
    pieces.extend([
        (Facade::Concrete, Loft::lathe(&[[15.0, 6.0], [15.0, 8.0], [14.0, 8.0], [7.5, 6.0]], 0.2)),
        (Facade::Radome, dome(9.0, [0.0, 20.5, 0.0])),
    ]);
    pieces
}

fn power_plant() -> Pieces {
    let tank = Loft::lathe(&[[12.5, 0.0], [11.0, 6.5], [0.0, 6.5]], 0.4);
    let chimney = Loft::lathe(&[[32.0, 0.0], [34.0, 1.2], [34.0, 1.5], [14.0, 2.1]], 0.1);
    let mut pieces = block(Facade::Offices, [28.0, 16.6, 30.0], [-8.0, 0.0, 0.0]);
    for z in [-7.5, 7.5] {
        pieces.push((Facade::Tank, tank.clone().at([15.0, 0.0, z])));
        pieces.push((Facade::Hazard, chimney.clone().at([-12.0, 0.0, 0.7 * z])));
    }
    pieces
}

/// A sphere, less the cap that it sits on.
fn dome(radius_m: f32, centre_m: [f32; 3]) -> Loft {
    let profile = Vec::from_iter((0..10).map(|step| circle(step as f32 / 24.0).to_array()));
    Loft::lathe(&profile, SMOOTH).warped(|point| point * radius_m + Vec3::from(centre_m))
}
