//! The desert base as a place to fight over: ringed by spires of rock, and solid.

use glam::{DAffine3, DVec3, Vec2, Vec3, Vec3Swizzles, dvec3, vec3};
use twinpass_frame::Mesh;
use twinpass_scene::{Bounds, Object, Scene, Shadows};
use twinpass_studio::ship::hull;
use twinpass_world::{Arena, Scenario};

use super::ground::{hazed, sand};
use super::{DAYLIGHT, buildings, buttes, ground};
use crate::kit::atlas::{Atlas, Spot};
use crate::kit::finish::{self, Finish, Texel};
use crate::kit::loft::{Loft, SMOOTH};
use crate::kit::mesh::{joined, triangles};
use crate::kit::noise::{fractal, hash, ramp};
use crate::kit::shade::Sky;
use crate::kit::{self, circle};

/// Each spire's x and z, its height and the radius of its cliff. They keep clear of the runway.
const SPIRES: [[f32; 4]; 8] = [
    [-330.0, -330.0, 150.0, 34.0],
    [-440.0, -250.0, 105.0, 22.0],
    [-140.0, -520.0, 130.0, 28.0],
    [-430.0, 90.0, 165.0, 42.0],
    [-190.0, 400.0, 140.0, 30.0],
    [270.0, 370.0, 120.0, 36.0],
    [410.0, -20.0, 160.0, 30.0],
    [290.0, -400.0, 125.0, 38.0],
];

/// From the summit down: a share of the height, and the radius as a share of the cliff's.
/// It is closed underneath, since a loft finds its outside by the volume that it encloses.
const PROFILE: [[f32; 2]; 12] = [
    [1.0, 0.0],
    [0.99, 0.6],
    [0.9, 0.72],
    [0.88, 0.62],
    [0.7, 0.78],
    [0.68, 0.92],
    [CLIFF_FOOT, 1.05],
    [0.22, 1.6],
    [0.17, 1.68],
    [0.06, 2.4],
    [-0.01, 3.4],
    [-0.01, 0.0],
];
const CLIFF_FOOT: f32 = 0.34;
const SIDES: i32 = 40;

/// Everything of a match but its ships and its cameras.
pub fn range() -> Scenario {
    let ((buildings, spires), (buttes, ground)) = rayon::join(
        || rayon::join(|| buildings::objects(None), spires),
        || rayon::join(buttes::object, || ground::object(None)),
    );
    let (spires, mut obstacles) = spires;
    obstacles.extend(buildings.iter().map(|it| enclosing(&it.mesh, |_| true)));
    let bedrock = Bounds { low: dvec3(-9000.0, -100.0, -9000.0), high: dvec3(9000.0, 0.0, 9000.0) };
    obstacles.push(bedrock.corners().into());
    let stage = Scene {
        objects: buildings.into_iter().chain([spires, buttes, ground]).collect(),
        daylight: DAYLIGHT,
        shadows: Some(Shadows { reach_m: 800.0, growth: 4.5, side: 768, ..Shadows::default() }),
        ..Scene::default()
    };
    Scenario {
        stage,
        obstacles,
        gravity_m_s2: dvec3(0.0, -9.81, 0.0),
        arena: Arena { centre: dvec3(0.0, 200.0, 0.0), radius_m: 600.0, half_height_m: 140.0 },
        ..Scenario::default()
    }
}

/// All of them as one object, and two convex shapes for each: its cliff, and its scree.
fn spires() -> (Object, Vec<Vec<DVec3>>) {
    let sheets = SPIRES.into_iter().zip(0..).map(|(site, seed)| spire(site, seed).sheet(16.0));
    let atlas = Atlas::new(sheets.collect(), [1024, 768]);
    let meshes = Vec::from_iter((0..SPIRES.len()).map(|sheet| atlas.mesh(sheet)));
    let shapes = meshes.iter().zip(SPIRES).flat_map(|(mesh, [_, _, height_m, _])| {
        // They overlap, so that no round passes between them.
        let [low_m, high_m] = [-0.05, 0.05].map(|it| height_m * (CLIFF_FOOT + it));
        [enclosing(mesh, |y| y > low_m), enclosing(mesh, |y| y < high_m)]
    });
    let shapes = shapes.collect();

    let mesh = joined(meshes);
    let sky = Sky::new(&Vec::from_iter(triangles(&mesh)), 6.0);
    let blank = Texel::from(sand(Vec2::ZERO));
    let texels = atlas.paint(&sky, blank, |spot| {
        // The buttes' rock, at a third of their scale.
        let rock = buttes::rock(&Spot { position: spot.position * 3.0, ..*spot });
        let rock = Finish { height_m: rock.height_m / 3.0, ..rock };
        let drifted = rock.under(sand(spot.position.xz()), ramp(30.0, 6.0, spot.position.y));
        hazed(drifted, spot.position).into()
    });
    let material = finish::material(atlas.size, atlas.texel_m, &texels);
    (kit::object(mesh, material, DAffine3::IDENTITY), shapes)
}

fn spire([x, z, height_m, radius_m]: [f32; 4], seed: i32) -> Loft {
    let section = |&[rise, reach]: &[f32; 2]| {
        let corner = |side: i32| {
            let round = circle(side as f32 / SIDES as f32);
            let bays = 0.55 + 0.9 * fractal(round * 1.4 + 7.0 * seed as f32 + rise, 3);
            let plan = round * radius_m * reach * bays * (0.9 + 0.2 * hash(side, seed));
            vec3(x + plan.x, height_m * rise, z + plan.y)
        };
        (0..SIDES).map(corner).collect()
    };
    Loft::new(PROFILE.iter().map(section).collect(), &[SMOOTH], 2.0)
}

/// A convex shape round the vertices whose heights are `wanted`.
fn enclosing(mesh: &Mesh, wanted: impl Fn(f32) -> bool) -> Vec<DVec3> {
    let points = mesh.positions.iter().copied().map(Vec3::from).filter(|point| wanted(point.y));
    hull(points).into_iter().map(Vec3::as_dvec3).collect()
}
