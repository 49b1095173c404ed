//! Each check, against mistakes that no planted fault makes.

use std::sync::Arc;

use glam::{DAffine3, DQuat, Vec3, vec3};
use twinpass_frame::passes::Formats;
use twinpass_frame::uniforms::Lookup;
use twinpass_frame::{Attributes, Material, Mesh};
use twinpass_maths::lanes::Simd;
use twinpass_passes::Reference;
use twinpass_picture::Picture;
use twinpass_scene::{Bounds, Camera, Daylight, Object, Scene};

use super::tree::{Shaft, Tree, arrange};
use super::triangle::Triangle;
use super::*;

pub(super) const SIZE: [u32; 2] = [256, 144];
const FOUR_BITS: Rules = Rules {
    subpixel_bits: 4,
    planes: twinpass_raster::Planes::Snapped,
    half: twinpass_raster::Rounding::Nearest,
    packed_float: twinpass_raster::Rounding::TowardZero,
};

fn demo(name: &str) -> Scene {
    twinpass_demos::Demo::named(name).unwrap().scenario().stage
}

/// Rolling ground with levels of detail, too gentle to shade itself from a sun so high.
fn dunes(sink_errors: f64) -> Scene {
    const QUADS: u32 = 64;
    let point = |x: f32, z: f32| vec3(x, 0.12 * libm::sinf(3.0 * x) * libm::sinf(2.6 * z), z);
    let mut mesh = Mesh::default();
    for vertex in 0..(QUADS + 1) * (QUADS + 1) {
        let (column, row) = (vertex % (QUADS + 1), vertex / (QUADS + 1));
        let [x, z] = [column, row].map(|it| it as f32 / 8.0 - 4.0);
        let normal = (point(x, z + 1e-2) - point(x, z)).cross(point(x + 1e-2, z) - point(x, z));
        mesh.positions.push(point(x, z).into());
        mesh.attributes
            .push(Attributes { normal: normal.normalize().into(), ..Default::default() });
        if column < QUADS && row < QUADS {
            mesh.indices.extend([0, QUADS + 1, 1, 1, QUADS + 1, QUADS + 2].map(|it| vertex + it));
        }
    }
    let bounds = Bounds::of_positions(&mesh.positions);
    let mut scene = Scene {
        objects: vec![Object::new(Arc::new(mesh), Default::default(), DAffine3::IDENTITY)],
        cameras: vec![Camera::looking_at(dvec3(0.3, 3.0, 3.5), DVec3::ZERO, 50.0)],
        daylight: Daylight { sun_direction: dvec3(0.3, 1.0, 0.2), ..Daylight::default() },
        shadows: Some(Shadows { sink_errors, ..Shadows::for_model(bounds) }),
        ..Scene::default()
    };
    scene.add_detail();
    scene
}

pub(super) fn draw(frame: &Frame, rules: Rules) -> Capture {
    let mut reference = Reference::new(Simd::best(), rules, Formats::Listed);
    reference.render(frame);
    frame.attachments().map(|it| (it, Picture::from(reference.image(it)))).collect()
}

/// What `shadow-truth` and `cascade-seams` count, once the frame has been edited.
fn counts(scene: &Scene, rules: Rules, edit: impl Fn(&mut Frame)) -> [usize; 2] {
    let (planner, shot) = (Planner::new(scene), Shot::new(&scene.cameras[..1], SIZE));
    let mut frame = planner.frame(&shot);
    edit(&mut frame);
    let (sun, capture) = (Sun::new(&planner, rules), draw(&frame, rules));
    let (drawn, instant) = (sun.drawn(&shot, &frame, &capture), planner.instant(&shot.moment));
    let casters = Casters::new(&sun, &instant.shapes);
    [
        drawn.pixels(|it, charts| truth::is_wrong(&sun, &casters, it, charts)).len(),
        drawn.pixels(|it, charts| seams::is_step(&capture[SHADOW_MAP], it, charts)).len(),
    ]
}

fn wrong(scene: &Scene, edit: impl Fn(&mut Frame)) -> usize {
    counts(scene, Rules::default(), edit)[0]
}

fn lookups(frame: &mut Frame) -> impl Iterator<Item = &mut Lookup> {
    frame.panes[0].sight.view.shadows.cascades.iter_mut()
}

#[test]
fn sound_shadows_pass_on_a_fine_rasterizer_and_a_coarse_one() {
    for scene in [demo("pole"), dunes(Shadows::default().sink_errors)] {
        for rules in [Rules::default(), FOUR_BITS] {
            assert_eq!(counts(&scene, rules, |_| ()), [0, 0]);
        }
    }
}

#[test]
fn acne_is_wrong_even_in_a_scene_that_states_no_bias() {
    let mut scene = demo("pole");
    scene.shadows = scene.shadows.map(|it| Shadows { bias_m: 0.0, lift_texels: 0.0, ..it });
    assert!(wrong(&scene, |frame| lookups(frame).for_each(|it| it.slope_m = 0.0)) > 5000);
}

#[test]
fn a_light_level_may_not_shade_its_own_surface() {
    assert!(wrong(&dunes(0.0), |_| ()) > 100);
}

#[test]
fn a_light_level_may_not_lose_more_than_its_error() {
    let mut scene = demo("cubes-afar");
    scene.add_detail();
    let detail = Arc::make_mut(scene.objects[0].detail.as_mut().unwrap());
    let mut shrunk = detail.levels[0].clone();
    Arc::make_mut(&mut shrunk.mesh).positions.iter_mut().for_each(|it| it[2] *= 0.2);
    detail.levels.push(shrunk);
    detail.light = 1;
    scene.shadows.as_mut().unwrap().sink_errors = 0.0;

    let claiming = |error: f32| {
        let mut scene = scene.clone();
        Arc::make_mut(scene.objects[0].detail.as_mut().unwrap()).levels[1].error = error;
        let (planner, mut shot) = (Planner::new(&scene), Shot::new(&scene.cameras, SIZE));
        shot.optimisations.levels = false;
        wrong(&scene, |frame| *frame = planner.frame(&shot))
    };
    assert_eq!(claiming(0.41), 0);
    assert!(claiming(0.1) > 50);
}

#[test]
fn a_mask_must_cut_its_holes_and_no_more() {
    for alpha_cutoff in [None, Some(2.0)] {
        let wrong = wrong(&demo("pole"), |frame| {
            let draws = frame.panes[0].cascades.iter_mut().flat_map(|it| &mut it.draws);
            for draw in draws.filter(|draw| draw.material.alpha_cutoff.is_some()) {
                draw.material = Arc::new(Material { alpha_cutoff, ..(*draw.material).clone() });
            }
        });
        assert!(wrong > 0, "{alpha_cutoff:?}");
    }
}

#[test]
fn shadows_may_not_stop_short_of_the_scenes_reach() {
    assert!(wrong(&demo("roof"), |frame| frame.panes[0].sight.view.shadows.count = 2) > 100);
}

#[test]
fn a_blend_of_half_the_width_is_a_seam() {
    let halved = |frame: &mut Frame| lookups(frame).for_each(|it| it.fade_per_m *= 2.0);
    assert!(counts(&demo("pole"), Rules::default(), halved)[1] > 0);
}

/// What `shadow-stability` counts as the camera moves, and every caster slips by `slip_m`.
fn crawled(scene: &Scene, rules: Rules, step: f64, slip_m: f32) -> usize {
    let (planner, first) = (Planner::new(scene), Shot::new(&scene.cameras[..1], SIZE));
    let mut second = first.clone();
    second.cameras[0].position += dvec3(0.031, 0.007, -0.017) * step;
    second.cameras[0].forward = DQuat::from_rotation_y(0.1 * step) * first.cameras[0].forward;
    let mut frames = [&first, &second].map(|shot| planner.frame(shot));
    frames[1].objects.iter_mut().for_each(|object| object.world_from_model[3][0] += slip_m);
    let captures = frames.each_ref().map(|frame| draw(frame, rules));

    let (sun, instant) = (Sun::new(&planner, rules), planner.instant(&first.moment));
    let before = sun.drawn(&first, &frames[0], &captures[0]);
    let after = sun.drawn(&second, &frames[1], &captures[1]);
    stability::crawled(&Casters::new(&sun, &instant.shapes), &before, &after).len()
}

#[test]
fn still_shadows_pass_and_a_tenth_of_a_texel_fails() {
    let scene = demo("pole");
    for (rules, step) in [Rules::default(), FOUR_BITS].into_iter().cycle().zip(1..7) {
        assert_eq!(crawled(&scene, rules, step.into(), 0.0), 0);
    }
    // The first cascade's texels are 17 mm wide.
    assert!(crawled(&scene, Rules::default(), 1.0, 0.0017) > 0);
}

#[test]
fn the_tree_finds_what_a_search_of_every_triangle_does() {
    let Mesh { positions, indices, .. } = &*dunes(0.0).objects[0].mesh;
    let corner = |index: u32| Vec3::from(positions[index as usize]).as_dvec3();
    let triangles = indices.as_chunks::<3>().0.iter().take(1001).map(|it| it.map(corner));
    let mut triangles: Vec<_> = triangles.map(|it| (it[0], Triangle(it))).collect();
    arrange(&mut triangles);
    let tree = Tree::new(&triangles, |it| Bounds::of(it.1.0).into());

    let mut total = 0;
    for step in (0..200).map(f64::from) {
        let foot = dvec3(step / 24.0 - 4.1, 0.1 * libm::sin(step), -4.0 + step % 7.0 / 6.0);
        let is_met = |at: usize| triangles[at].1.seen_from(foot).rises_within(0.05);
        let mut found = Vec::new();
        tree.any(Shaft { foot, radius_m: 0.05 }, |at| {
            found.extend(is_met(at).then_some(at));
            false
        });
        assert_eq!(found, Vec::from_iter((0..triangles.len()).filter(|&at| is_met(at))));
        total += found.len();
    }
    assert!(total > 200);
}

#[test]
fn only_the_part_of_a_triangle_that_is_above_the_foot_counts() {
    // Its height is `x`, and the part above 1 is 1 m from the ray at the origin.
    let ramp = Triangle([dvec3(-3.0, -4.0, -3.0), dvec3(-3.0, 4.0, -3.0), dvec3(5.0, 0.0, 5.0)]);
    let reaches = |height_m, radius_m| ramp.seen_from(DVec3::Z * height_m).rises_within(radius_m);
    assert!(reaches(1.0, 1.01) && !reaches(1.0, 0.99) && reaches(-0.1, 0.0) && !reaches(5.0, 9.0));
    assert!((ramp.steepness() - 1.0).abs() < 1e-12);
}

#[test]
fn clipping_may_leave_a_slender_piece_of_a_stout_triangle() {
    let map_from_world = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.5]];
    let lookup = Lookup { map_from_world, side: 100.0, ..bytemuck::Zeroable::zeroed() };
    let chart = Chart::new(&lookup, DMat3::IDENTITY, DVec3::ZERO);
    let stout = Triangle([dvec3(0.5, 10.0, 0.0), dvec3(0.5, 90.0, 0.0), dvec3(-80.0, 50.0, 0.0)]);
    let pieces = chart.pieces(stout, DVec3::ZERO);
    assert!(stout.slenderness() < 1.5);
    assert_eq!(pieces.len(), 4);
    assert!(pieces.iter().all(|piece| (150.0..170.0).contains(&piece.slenderness())));
}
