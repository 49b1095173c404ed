//! Velocity against `f64`: a ray finds the point that a pixel shows, and that point is projected as
//! the scene of the tick before has it.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec2, DVec3, Vec3, dvec2, dvec3};
use rstest::rstest;
use twinpass_demos::Demo;
use twinpass_frame::Area;
use twinpass_frame::passes::{DEPTH, OBJECT_ID, REACH, SKINNED_POSITION, VELOCITY};
use twinpass_frame::uniforms::MAX_TRAVEL_PX;
use twinpass_scene::post::{MotionBlur, Post};
use twinpass_scene::{Camera, Moment, Planner, Scene, Shape, Shot, Wind};
use twinpass_world::{Scenario, World};

use crate::support::{Bench, CAMERA};

const SIZE: [u32; 2] = [96, 64];

fn filmed(scene: Scene) -> Scene {
    let post = Post { motion_blur: Some(MotionBlur { shutter_deg: 360.0 }), ..Post::default() };
    Scene { post, shadows: None, ..scene }
}

fn scenario(name: &str) -> Scenario {
    Demo::named(name).unwrap().scenario()
}

fn stage(name: &str) -> Scene {
    filmed(scenario(name).stage)
}

/// A world at `tick`, and a tick before.
fn played(scenario: Scenario, tick: u64) -> [World; 2] {
    let mut world = World::new(&Arc::new(scenario)).unwrap();
    (1..tick).for_each(|_| world.play());
    let earlier = world.clone();
    world.play();
    [world, earlier]
}

fn shown([now, earlier]: &[World; 2]) -> Scene {
    let scene = now.present().scene;
    filmed(Scene { past: now.past(earlier, &scene), ..scene })
}

fn at(tick: u64) -> Moment {
    Moment { tick, clip: None }
}

fn draw(scene: &Scene, view: usize, tick: u64) -> (Bench, Shot) {
    let mut shot = Shot { moment: at(tick), ..scene.shot(view, SIZE).unwrap() };
    shot.optimisations.levels = false;
    let mut bench = Bench::of(Planner::new(scene).frame(&shot));
    bench.run(SKINNED_POSITION, VELOCITY);
    (bench, shot)
}

/// A pinhole camera in a pane.
struct Pinhole {
    camera: Camera,
    /// The directions in which columns and rows grow.
    axes: [DVec3; 2],
    focal_px: f64,
    centre: DVec2,
}

impl Pinhole {
    fn new(camera: Camera, Area { origin, size }: Area) -> Self {
        let [origin, size] = [origin, size].map(|it| DVec2::from(it.map(f64::from)));
        let right = camera.forward.cross(DVec3::Y).normalize();
        let focal_px = size.min_element() / 2.0 / libm::tan(camera.field_of_view_rad / 2.0);
        let axes = [right, camera.forward.cross(right)];
        Self { camera, axes, focal_px, centre: origin + size / 2.0 }
    }

    fn ray(&self, pixel: DVec2) -> DVec3 {
        let slope = (pixel - self.centre) / self.focal_px;
        self.camera.forward + self.axes[0] * slope.x + self.axes[1] * slope.y
    }

    fn pixel(&self, ray: DVec3) -> DVec2 {
        let across = DVec2::from(self.axes.map(|axis| axis.dot(ray)));
        self.centre + across * self.focal_px / ray.dot(self.camera.forward)
    }
}

/// Its triangles, relative to `eye`.
fn triangles(shape: &Shape, eye: DVec3) -> Vec<[DVec3; 3]> {
    let positions = shape.positions(0);
    let corner = |index: u32| {
        shape.anchor_from_model.transform_point3(Vec3::from(positions[index as usize]).into()) - eye
    };
    shape.detail.levels[0].mesh.indices.as_chunks().0.iter().map(|it| it.map(corner)).collect()
}

/// The weights of a triangle's corners at `point`, if its ray from zero meets the triangle there.
fn weights(point: DVec3, [a, b, c]: [DVec3; 3]) -> Option<DVec3> {
    let volumes = dvec3(b.cross(c).dot(point), c.cross(a).dot(point), a.cross(b).dot(point));
    let weights = volumes / volumes.element_sum();
    let met = a * weights.x + b * weights.y + c * weights.z;
    (weights.min_element() >= 0.0 && met.distance(point) < 1e-4 * point.length()).then_some(weights)
}

/// Holds each pixel of a view of `now` to where `earlier` has its point at the tick before. Gives
/// how many pixels have moved by ten times the error that is allowed.
#[track_caller]
fn check(now: &Scene, earlier: &Scene, view: usize, tick: u64) -> usize {
    let (bench, shot) = draw(now, view, tick);
    let planners = [now, earlier].map(Planner::new);
    let instants = [planners[0].instant(&at(tick)), planners[1].instant(&at(tick - 1))];
    let (mut drawn, mut checked, mut moved) = (0, 0, 0);
    for ((camera, area), &before) in
        shot.panes().into_iter().zip(earlier.views().nth(view).unwrap())
    {
        let lenses = [camera, before].map(|it| Pinhole::new(it, area));
        let mut meshes = std::collections::BTreeMap::new();
        let pixels = (0..SIZE[1]).flat_map(|y| (0..SIZE[0]).map(move |x| [x, y]));
        for pixel in pixels.filter(|&it| area.contains(it)).step_by(3) {
            let (id, [x, y, ..]) =
                (bench.texel(OBJECT_ID, pixel)[0].to_bits(), bench.texel(VELOCITY, pixel));
            let Some(index) = (id as usize).checked_sub(1) else {
                assert_eq!([x, y], [0.0; 2], "the sky at {pixel:?}");
                continue;
            };
            drawn += 1;
            let [is, was] = &*meshes.entry(id).or_insert_with(|| {
                [0, 1].map(|when| {
                    let eye = planners[when].anchored(lenses[when].camera.position);
                    triangles(&instants[when].shapes[index], eye)
                })
            });
            let centre = DVec2::from(pixel.map(f64::from)) + 0.5;
            let distance_m = camera.near_m / f64::from(bench.texel(DEPTH, pixel)[0]);
            let point = lenses[0].ray(centre) * distance_m;
            let hit = is.iter().zip(was).find_map(|(&is, was)| Some((weights(point, is)?, was)));
            // Snapping gives a triangle a few pixels that its true shape misses.
            let Some((weights, &[a, b, c])) = hit else { continue };
            let truth = centre - lenses[1].pixel(a * weights.x + b * weights.y + c * weights.z);
            // A half float's last place, and `f32`'s at the size of the picture.
            let (found, error) = (dvec2(x.into(), y.into()), truth.length() / 1000.0 + 2e-4);
            assert!(found.distance(truth) < error, "{found} for {truth} at {pixel:?} of id {id}");
            (checked, moved) = (checked + 1, moved + usize::from(truth.length() > 10.0 * error));
        }
    }
    assert!(checked * 10 >= drawn * 9, "only {checked} of {drawn} rays met their surface");
    moved
}

/// A step to the side and up, a turn and a zoom ago.
fn a_tick_ago(camera: &Camera) -> Camera {
    Camera {
        position: camera.position + dvec3(4.0, -1.5, 2.5) * camera.near_m,
        forward: DQuat::from_rotation_y(0.03) * camera.forward,
        field_of_view_rad: camera.field_of_view_rad * 1.02,
        ..*camera
    }
}

#[rstest]
#[case::skins_and_morphs("puppet")]
#[case::one_bone("reaching-in")]
#[case::one_bake("baked-arm")]
#[case::baked_bones_and_vertices("troupe")]
fn clips_move_their_pixels(#[case] name: &str) {
    let scene = stage(name);
    assert!(check(&scene, &scene, 0, 23) > 20);
}

#[test]
fn the_wind_moves_a_masked_plant() {
    let mut scene = stage("masked-quad");
    scene.wind = Wind { velocity_m_s: dvec3(6.0, 0.0, 2.0) };
    scene.objects.iter_mut().for_each(|it| it.pliancy = 0.02);
    assert!(check(&scene, &scene, 0, 23) > 100);
}

#[test]
fn objects_and_each_camera_of_a_split_screen_move() {
    let mut now = stage("closed-shapes");
    now.splits = vec![std::mem::take(&mut now.cameras)[..3].to_vec()];
    let mut earlier = now.clone();
    earlier.splits[0] = now.splits[0].iter().map(a_tick_ago).collect();
    now.past.views = earlier.splits.clone();
    for (index, object) in earlier.objects.iter_mut().enumerate().step_by(2) {
        object.world_from_model *= DAffine3::from_rotation_x(0.1);
        now.past.objects.insert(index, object.world_from_model);
    }
    assert!(check(&now, &earlier, 0, 1) > 100);

    let far = now.translated(DVec3::splat(1e6));
    assert!(draw(&far, 0, 1).0.texels(VELOCITY) == draw(&now, 0, 1).0.texels(VELOCITY));
}

#[test]
fn walkers_and_their_props_move() {
    let worlds = played(scenario("patrol"), 40);
    assert!(check(&shown(&worlds), &worlds[1].present().scene, 0, 40) > 10);
}

#[test]
fn a_ship_moves_past_a_camera_and_not_before_one_that_follows_it() {
    let followed = scenario("shed-wing");
    let mut passing = followed.clone();
    let (path, start) = (&mut passing.cameras[0], passing.ships[0].position);
    path.follows = None;
    path.keys.iter_mut().for_each(|it| (it.position, it.target) = (it.position + start, start));
    let moved = [followed, passing].map(|scenario| {
        let worlds = played(scenario, 2);
        check(&shown(&worlds), &worlds[1].present().scene, 0, 2)
    });
    assert!(moved[0] == 0 && moved[1] > 50, "{moved:?}");
}

#[test]
fn debris_was_where_its_part_was_before_the_break_and_after() {
    let [mut world, _] = played(scenario("shed-wing"), 1);
    let mut ticks_with_debris = 0;
    while ticks_with_debris < 3 {
        let earlier = world.clone();
        world.play();
        let (now, before) = (world.present(), earlier.present().scene);
        let past = world.past(&earlier, &now.scene);
        for index in now.debris.clone() {
            let mut same = before.objects.iter();
            assert!(same.any(|it| {
                Arc::ptr_eq(&it.mesh, &now.scene.objects[index].mesh)
                    && it.world_from_model == past.objects[&index]
            }));
        }
        ticks_with_debris += usize::from(!now.debris.is_empty());
        assert!(world.tick() < 600, "nothing broke");
    }
}

#[rstest]
#[case::nothing_moves("closed-shapes")]
#[case::a_clip_has_no_past_at_its_start("far-triangle")]
fn what_is_still_has_exactly_none(#[case] name: &str) {
    let (bench, _) = draw(&stage(name), 0, 0);
    assert!(bench.texels(DEPTH).iter().any(|it| it[0] > 0.0));
    assert!(bench.texels(VELOCITY).iter().all(|it| it[..2] == [0.0; 2]));
    assert!(bench.frame.skins.iter().all(|it| !it.is_earlier));
}

#[test]
fn what_was_behind_the_camera_stays_finite() {
    let mut scene = stage("cube");
    scene.past.views =
        vec![vec![Camera { forward: -scene.cameras[0].forward, ..scene.cameras[0] }]];
    let parts = draw(&scene, 0, 0).0.texels(VELOCITY).concat();
    assert!(parts.iter().all(|it| it.is_finite()));
    assert_eq!(parts.iter().fold(0.0, |most, it| it.abs().max(most)), MAX_TRAVEL_PX);
}

#[test]
fn the_sky_moves_as_the_camera_turns_and_not_as_it_walks() {
    let streaks = |earlier: Camera| {
        let shot = Shot::new(&[CAMERA], SIZE).after(&[earlier]);
        let mut bench = Bench::of(Planner::new(&filmed(Scene::default())).frame(&shot));
        bench.run(DEPTH, REACH);
        bench
    };
    let walked = streaks(Camera { position: DVec3::X, ..CAMERA });
    assert!(walked.texels(REACH).iter().all(|it| *it == [0.0; 4]));

    let (turned, area) = (streaks(a_tick_ago(&CAMERA)), Area { origin: [0; 2], size: SIZE });
    let [now, earlier] = [CAMERA, a_tick_ago(&CAMERA)].map(|it| Pinhole::new(it, area));
    for tile in [[0, 0], [5, 1], [2, 3]] {
        let centre = (DVec2::from(tile.map(f64::from)) + 0.5) * 16.0;
        let truth = (centre - earlier.pixel(now.ray(centre))) / 2.0;
        let [x, y, ..] = turned.texel(REACH, tile).map(f64::from);
        assert!(dvec2(x, y).distance(truth) < truth.length() / 500.0, "{x}, {y} for {truth}");
    }
}
