//! The checks on a real bake, sound and spoilt.

use std::sync::Arc;

use glam::{DAffine3, Vec3, dvec3, vec3};
use twinpass_frame::passes::{BAKED_LIGHT, SHADOW_MAP, SUNLIGHT};
use twinpass_frame::{BakedMaps, Frame, SunMap};
use twinpass_raster::Rules;
use twinpass_scene::convex::Convex;
use twinpass_scene::{Camera, Daylight, Object, Planner, Scene, Shadows, Shot};
use twinpass_studio::light::{Options, bake};

use super::super::casters::Casters;
use super::super::tests::{SIZE, draw};
use super::super::{Sun, seams, truth};
use super::Statics;
use crate::harness::capture::Capture;

/// A static roof shades half of a floor. A plank that moves lies across that shadow's edge, and a
/// second roof that moves casts its edge along it.
fn scene() -> Scene {
    let block = |size_m: Vec3, [x, y, z]: [f64; 3]| {
        let place = DAffine3::from_translation(dvec3(x, y, z));
        Object::new(Arc::new(Convex::cuboid(size_m).mesh), Arc::default(), place)
    };
    let mut scene = Scene {
        objects: vec![
            block(vec3(6.0, 0.4, 6.0), [0.0, -0.2, 0.0]),
            block(vec3(3.0, 0.2, 6.0), [-1.5, 4.0, 0.0]),
        ],
        cameras: vec![Camera::looking_at(dvec3(0.4, 2.5, 4.5), dvec3(0.0, 0.0, 0.5), 45.0)],
        daylight: Daylight { sun_direction: dvec3(0.0, 1.0, 0.1), ..Daylight::default() },
        shadows: Some(Shadows { cascades: 1, side: 256, ..Shadows::default() }),
        ..Scene::default()
    };
    let options = Options {
        texels_per_m: Some(6.0),
        rays: 1,
        bounces: 0,
        sun_map_side: 256,
        ..Options::default()
    };
    bake(&scene, &options).unwrap().apply(&mut scene).unwrap();
    scene.objects.push(block(vec3(3.0, 0.1, 0.8), [0.0, 0.5, 1.8]));
    scene.objects.push(block(vec3(1.0, 0.1, 3.0), [-0.5, 3.0, -0.5]));
    scene
}

/// What `baked-shadows`, `shadow-merge` and `shadow-truth` count in what `render` makes of a frame.
fn counts(render: impl Fn(&Scene, Frame) -> Capture) -> [usize; 3] {
    let scene = scene();
    let (planner, shot) = (Planner::new(&scene), Shot::new(&scene.cameras, SIZE));
    let (frame, sun) = (planner.frame(&shot), Sun::new(&planner, Rules::default()));
    let (capture, instant) = (render(&scene, frame.clone()), planner.instant(&shot.moment));
    let statics = Statics::new(&sun, scene.baked.as_ref().unwrap(), &instant.shapes);
    let (casters, drawn) =
        (Casters::new(&sun, &instant.shapes), sun.drawn(&shot, &frame, &capture));
    [
        drawn.pixels(|it, _| statics.is_wrong(it)),
        drawn.pixels(|it, charts| seams::is_off_ramp(&capture[SHADOW_MAP], it, charts)),
        drawn.pixels(|it, charts| truth::is_wrong(&sun, &casters, it, charts)),
    ]
    .map(|pixels| pixels.len())
}

fn with_maps(edit: impl Fn(&mut BakedMaps)) -> [usize; 3] {
    counts(|_, mut frame| {
        edit(Arc::make_mut(frame.effects.baked.as_mut().unwrap()));
        draw(&frame, Rules::default())
    })
}

#[test]
fn a_sound_bake_passes() {
    assert_eq!(with_maps(|_| ()), [0; 3]);
}

#[test]
fn a_distance_field_of_the_wrong_sign_is_wrong() {
    let [baked, merge, truth] =
        with_maps(|maps| maps.lightmap.texels.iter_mut().for_each(|texel| texel[1] ^= 1 << 31));
    assert!(baked > 5000 && merge + truth == 0, "{baked}, {merge}, {truth}");
}

#[test]
fn what_moves_must_receive_the_static_shadows_and_no_others() {
    for height_m in [SunMap::NOTHING, 0.0] {
        let [baked, ..] = with_maps(|maps| maps.sun_map.heights_m.fill(height_m));
        assert!(baked > 500, "{baked} with every height at {height_m}");
    }
}

#[test]
fn what_moves_must_cast_its_own() {
    let [baked, _, truth] = counts(|_, mut frame| {
        frame.panes[0].cascades[0].draws.clear();
        draw(&frame, Rules::default())
    });
    assert!(baked == 0 && truth > 100, "{baked}, {truth}");
}

#[test]
fn a_static_caster_may_not_darken_again_from_the_cascades() {
    let [_, _, truth] = counts(|scene, _| {
        let unbaked = Scene { baked: None, ..scene.clone() };
        let [mut frame, mut unbaked] = [scene, &unbaked].map(|it| it.frame(&it.cameras[0], SIZE));
        let first = frame.objects.len() as u32;
        frame.objects.append(&mut unbaked.objects);
        frame.panes[0].cascades = unbaked.panes.remove(0).cascades;
        for draw in &mut frame.panes[0].cascades[0].draws {
            draw.objects = draw.objects.start + first..draw.objects.end + first;
        }
        draw(&frame, Rules::default())
    });
    assert!(truth > 20, "{truth}");
}

#[test]
fn multiplying_the_two_shares_darkens_twice() {
    let [baked, merge, _] = counts(|_, mut frame| {
        let sound = draw(&frame, Rules::default());
        frame.effects.baked = None;
        frame.update_views();
        let mut shares = draw(&frame, Rules::default())[SUNLIGHT].clone();
        for (place, word) in shares.words.iter_mut().enumerate() {
            let baked = sound[BAKED_LIGHT].texel(place).values().last().unwrap();
            *word = (f64::from(*word) * baked).round() as u32;
        }
        let picture = |it| if it == SUNLIGHT { shares.clone() } else { sound[it].clone() };
        sound.iter().map(|(it, _)| (it, picture(it))).collect()
    });
    assert!(baked == 0 && merge > 50, "{baked}, {merge}");
}
