//! The four cameras.

use glam::{Mat4, Vec2, Vec3, Vec3Swizzles};
use twinpass_scene::{Camera, Moment, Planner, Scene, Shot};

use crate::model::*;

/// Asserts that each camera sees every vertex at `moment`, and returns the least share of a square
/// picture's side that the model spans.
#[track_caller]
pub fn least_fill_at(scene: &Scene, moment: &Moment) -> f32 {
    let planner = Planner::new(scene);
    let shapes = planner.instant(moment).shapes;
    let fill = |camera: &Camera| {
        let view = planner.frame(&Shot::new(&[*camera], [100, 100])).panes[0].sight.view;
        let (clip_from_world, eye) =
            (Mat4::from_cols_array_2d(&view.clip_from_world), planner.anchored(camera.position));
        let (mut least, mut most) = (Vec2::MAX, Vec2::MIN);
        for shape in &shapes {
            for &position in shape.positions(0).iter() {
                let position =
                    shape.anchor_from_model.transform_point3(Vec3::from(position).as_dvec3());
                let world = (position - eye).as_vec3();
                let seen = clip_from_world.project_point3(world);
                assert!(seen.abs().max_element() < 1.0 && seen.z > 0.0, "{seen} from {camera:?}");
                (least, most) = (least.min(seen.xy()), most.max(seen.xy()));
            }
        }
        (most - least).max_element() / 2.0
    };
    scene.cameras.iter().map(fill).fold(1.0, f32::min)
}

#[track_caller]
pub fn least_fill(scene: &Scene) -> f32 {
    least_fill_at(scene, &Moment::default())
}

#[test]
fn a_model_of_any_size_and_place_fills_the_picture() {
    let tetrahedron = Model::of(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]);
    for (scale, offset_m) in [
        ([1.0; 3], 0.0),
        ([1e-5; 3], 0.0),
        ([1e9; 3], 0.0),
        ([1.0; 3], 6.4e6),
        ([0.01, 50.0, 0.01], 0.0),
        ([-9.0, 0.0, 9.0], 3.0),
    ] {
        let model = tetrahedron.clone().primitive("mode", 5).set("/nodes/0/scale", scale);
        let fill = least_fill(&model.set("/nodes/0/translation", [offset_m; 3]).import().scene);
        assert!(fill > 0.9, "{fill} at a scale of {scale:?}, {offset_m} m off");
    }
}

#[test]
fn vertices_that_no_triangle_uses_are_not_framed() {
    let model = Model::of(&[&TRIANGLE[..], &[[1e6; 3]]].concat()).indices(U8, &[0u8, 1, 2]);
    assert_eq!(model.import().scene.cameras, Model::triangle().import().scene.cameras);
}

#[test]
fn a_model_with_no_extent_is_still_in_view() {
    assert_eq!(least_fill(&Model::of(&[[5.0; 3]; 3]).import().scene), 0.0);
}

#[test]
fn the_cameras_look_along_no_axis_and_from_every_side() {
    let cameras = Model::triangle().import().scene.cameras;
    assert!(cameras.iter().all(|camera| camera.forward.abs().min_element() > 0.1));
    let mut sides: Vec<_> =
        cameras.iter().map(|it| (it.forward.x > 0.0, it.forward.z > 0.0)).collect();
    sides.sort();
    assert_eq!(sides, [(false, false), (false, true), (true, false), (true, true)]);
}
