//! Drawing with bakes that are made by hand, from fields that filtering must give back exactly.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, Mat3, Vec3, Vec4, dvec3};
use twinpass_frame::passes::{Attachment, BAKED_LIGHT, DEPTH, HDR, SKINNED_POSITION, SUNLIGHT};
use twinpass_frame::{Area, Attributes, BakedMaps, Lightmap, Material, Mesh};
use twinpass_scene::baked::{BakedLight, ProbeGrid, Role, SunFrame, halves};
use twinpass_scene::{Camera, Daylight, Object, Scene, Shadows};

use crate::support::Bench;

const SIZE: [u32; 2] = [160, 120];
const EYE: DVec3 = dvec3(0.7, 9.0, 4.0);
const SUN: DVec3 = dvec3(0.0, 1.0, 0.0);
/// The floor is 8 m square, so a texel is half a metre wide.
const PLACE: Area = Area { origin: [3, 5], size: [16, 16] };
const ATLAS: [u32; 2] = [24, 28];
const PENUMBRA_M: f64 = 0.2;
const GRID: ProbeGrid = ProbeGrid {
    first: dvec3(-6.0, -3.0, -7.5),
    spacing_m: dvec3(3.0, 2.0, 2.5),
    counts: [5, 4, 7],
};
/// The sun map shows a roof at this height, over the part of the floor where x is negative.
const ROOF_M: f64 = 0.5;

/// A square that looks up, 8 m wide and placed by `world_from_model`.
fn square(world_from_model: DAffine3) -> Object {
    let corners = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]];
    let vertex =
        |uv| Attributes { normal: [0.0, 1.0, 0.0], uv: [[0.0; 2], uv], ..Default::default() };
    let mesh = Mesh {
        positions: corners.map(|[u, v]| [8.0 * u - 4.0, 0.0, 8.0 * v - 4.0]).into(),
        attributes: corners.map(vertex).into(),
        indices: vec![0, 1, 2, 0, 2, 3],
    };
    let material = Material { metal: 0.0, double_sided: true, ..Material::default() };
    Object::new(Arc::new(mesh), Arc::new(material), world_from_model)
}

/// What the lightmap holds: three slopes of light, and a straight shadow that is askew to its texels.
fn mapped(DVec3 { x, z, .. }: DVec3) -> [f64; 4] {
    [1.0 + 0.1 * x, 1.0 - 0.05 * z, 0.8 + 0.04 * (x + z), 0.8 * x + 0.6 * z - 0.3]
}

/// What the probes hold, in one colour.
fn probed(at: DVec3, colour: usize) -> [f64; 4] {
    [0.2, -0.1 * colour as f64, 0.05 * at.y, 2.0 + 0.1 * at[colour] - 0.04 * at.element_sum()]
}

/// The square alone, in this role, with `lightmap` giving each texel from its place on the floor.
fn scene(place: DAffine3, role: Role, lightmap: impl Fn(DVec3) -> [f64; 4]) -> Scene {
    let texel = |number: u32| {
        let [x, z] = [(number % ATLAS[0], PLACE.origin[0]), (number / ATLAS[0], PLACE.origin[1])]
            .map(|(texel, first)| (f64::from(texel) + 0.5 - f64::from(first)) / 2.0 - 4.0);
        halves(lightmap(dvec3(x, 0.0, z)).map(|it| it as f32))
    };
    let probe = |at| [0, 1, 2].map(|colour| probed(at, colour).map(|it| it as f32));
    let sun = SunFrame::round([dvec3(-3.0, ROOF_M, -3.0), dvec3(0.0, ROOF_M, 3.0)], SUN, 128);
    let maps = BakedMaps {
        lightmap: Lightmap { size: ATLAS, texels: (0..ATLAS[0] * ATLAS[1]).map(texel).collect() },
        probes: GRID.probes(&Vec::from_iter(GRID.positions().map(probe))),
        sun_map: sun.trace(|from, _| (roof_margin_m(from) > 0.0).then_some(from.y - ROOF_M)),
    };
    let (roles, maps) = (vec![role], Arc::new(maps));
    Scene {
        objects: vec![square(place)],
        daylight: Daylight { sun_direction: SUN, ..Daylight::default() },
        baked: Some(Arc::new(BakedLight { roles, maps, grid: GRID, sun, penumbra_m: PENUMBRA_M })),
        ..Scene::default()
    }
}

/// How far inside the roof's outline a point is.
fn roof_margin_m(at: DVec3) -> f64 {
    (1.5 - (at.x + 1.5).abs()).min(3.0 - at.z.abs())
}

/// Each point that is seen, with what `attachment` holds there.
fn seen(scene: &Scene, attachment: Attachment) -> Vec<(DVec3, [f64; 4])> {
    let mut bench = Bench::of(scene.frame(&Camera::looking_at(EYE, DVec3::ZERO, 50.0), SIZE));
    bench.run(SKINNED_POSITION, attachment);
    let view = bench.frame.panes[0].sight.view;
    let rays =
        Mat3::from_cols_array_2d(&view.ray_from_pixel.map(|it| Vec4::from(it).truncate().into()));
    let point = |pixel @ [x, y]: [u32; 2]| {
        let depth = bench.texel(DEPTH, pixel)[0];
        let offset = rays * Vec3::new(x as f32 + 0.5, y as f32 + 0.5, 1.0) * (view.near_m / depth);
        (depth > 0.0)
            .then(|| (EYE + offset.as_dvec3(), bench.texel(attachment, pixel).map(f64::from)))
    };
    let points = Vec::from_iter(
        (0..SIZE[1]).flat_map(|y| (0..SIZE[0]).map(move |x| [x, y])).filter_map(point),
    );
    assert!(points.len() > 5000, "only {} pixels show the square", points.len());
    points
}

#[track_caller]
fn assert_near(actual: f64, expected: f64, error: f64, at: DVec3) {
    assert!((actual - expected).abs() <= error, "{actual}, not {expected}, at {at}");
}

fn tilted() -> DAffine3 {
    DAffine3::from_quat(DQuat::from_rotation_z(-0.35) * DQuat::from_rotation_x(0.15))
}

#[track_caller]
fn assert_probed(scene: &Scene, normal: DVec3) {
    // A quarter of the least spacing.
    let lift = normal * 0.5;
    for (at, light) in seen(scene, BAKED_LIGHT) {
        for (colour, &actual) in light.iter().enumerate().take(3) {
            let [x, y, z, mean] = probed(at + lift, colour);
            assert_near(actual, dvec3(x, y, z).dot(normal) + mean, 4e-3, at);
        }
    }
}

#[test]
fn a_mapped_surface_reads_its_own_texels_and_its_shadow_is_sharper_than_they_are() {
    let mut in_penumbra = 0;
    for (at, light) in seen(&scene(DAffine3::IDENTITY, Role::Mapped(PLACE), mapped), BAKED_LIGHT) {
        let expected = mapped(at);
        (0..3).for_each(|colour| assert_near(light[colour], expected[colour], 2e-3, at));
        assert_near(light[3], (expected[3] / PENUMBRA_M + 0.5).clamp(0.0, 1.0), 3e-3, at);
        in_penumbra += usize::from(light[3].fract() != 0.0);
    }
    assert!(in_penumbra > 100);
}

#[test]
fn what_has_no_lightmap_reads_the_probes_between_them() {
    for role in [Role::Moving, Role::Probed] {
        assert_probed(&scene(tilted(), role, mapped), tilted().matrix3.y_axis);
    }
}

#[test]
fn so_does_the_back_of_a_mapped_surface() {
    let overturned = DAffine3::from_rotation_x(std::f64::consts::PI);
    assert_probed(&scene(overturned, Role::Mapped(PLACE), mapped), DVec3::Y);
}

/// The square passes through the roof, and out past the sun map's edges.
#[test]
fn a_moving_surface_is_shaded_under_a_static_roof_and_nowhere_else() {
    let mut counts = [0; 3];
    for (at, [.., share]) in seen(&scene(tilted(), Role::Moving, mapped), BAKED_LIGHT) {
        let (margin_m, depth_m) = (roof_margin_m(at), ROOF_M - at.y);
        let case = match () {
            () if margin_m > 0.15 && depth_m > 0.15 => 0,
            () if margin_m > 0.15 && depth_m < 0.0 => 1,
            () if margin_m < -0.15 => 2,
            () => continue,
        };
        assert_near(share, if case == 0 { 0.0 } else { 1.0 }, 1e-3, at);
        counts[case] += 1;
    }
    assert!(counts.iter().all(|&count| count > 200), "{counts:?}");
}

/// A moving roof, behind the camera, casts its edge just where a static one's is baked.
#[test]
fn two_shadows_that_coincide_are_no_darker_than_one() {
    let baked = |distance_m: fn(DVec3) -> f64| {
        scene(DAffine3::IDENTITY, Role::Mapped(PLACE), |at| [0.0, 0.0, 0.0, distance_m(at)])
    };
    let roofed = |mut scene: Scene| {
        scene.objects.push(square(DAffine3::from_translation(dvec3(-4.0, 12.0, 0.0))));
        scene.shadows = Some(Shadows { cascades: 1, side: 256, ..Shadows::default() });
        scene
    };
    let [fixed, moving, both] =
        [baked(|at| at.x), roofed(baked(|_| 1.0)), roofed(baked(|at| at.x))]
            .map(|scene| seen(&scene, SUNLIGHT));
    let mut in_both_penumbras = 0;
    for ((&(at, [fixed, ..]), &(_, [moving, ..])), &(_, [both, ..])) in
        fixed.iter().zip(&moving).zip(&both)
    {
        assert_near(both, fixed.min(moving), 0.0, at);
        in_both_penumbras += usize::from(both - fixed * moving > 0.1);
    }
    assert!(in_both_penumbras > 50, "{in_both_penumbras}");
}

#[test]
fn a_bake_of_the_open_sky_changes_nothing() {
    let Daylight { zenith_colour, horizon_colour, .. } = Daylight::default();
    // The cosine-weighted mean of (1 − height)³ over the sky is a tenth.
    let open = |it: usize| f64::from(0.9 * zenith_colour[it] + 0.1 * horizon_colour[it]);
    let mut baked =
        scene(DAffine3::IDENTITY, Role::Mapped(PLACE), |_| [open(0), open(1), open(2), 1.0]);
    baked.daylight.sun_colour = [0.0; 3];
    baked.objects[0].material =
        Arc::new(Material { metal: 0.5, roughness: 0.3, ..Material::default() });
    let unbaked = Scene { baked: None, ..baked.clone() };
    for ((at, baked), (_, unbaked)) in seen(&baked, HDR).into_iter().zip(seen(&unbaked, HDR)) {
        // One step of the lit image's format.
        (0..3).for_each(|it| assert_near(baked[it], unbaked[it], unbaked[it] / 32.0, at));
    }
}

/// A white surface under even light sends it all back, whether it diffuses or mirrors.
#[test]
fn under_a_black_sky_a_white_surface_shows_its_baked_light() {
    for (metal, roughness) in [(0.0, 1.0), (1.0, 0.1)] {
        let mut scene = scene(DAffine3::IDENTITY, Role::Mapped(PLACE), mapped);
        scene.objects[0].material = Arc::new(Material { metal, roughness, ..Material::default() });
        let it = &mut scene.daylight;
        [it.sun_colour, it.zenith_colour, it.horizon_colour, it.ground_colour] = [[0.0; 3]; 4];
        for (at, radiance) in seen(&scene, HDR) {
            (0..3).for_each(|it| {
                assert_near(radiance[it], mapped(at)[it], mapped(at)[it] / 30.0, at)
            });
        }
    }
}
