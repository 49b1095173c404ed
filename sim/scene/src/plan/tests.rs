use std::sync::Arc;

use glam::{DAffine3, DQuat, Mat3, Mat4, Vec3, Vec4, dvec3};
use twinpass_frame::{Area, Attributes, Deform, Draw, Material, Mesh, uniforms};

use super::*;
use crate::{Detail, Level, Shadows, Wind};

const SIZE: [u32; 2] = [200, 100];

/// A triangle a metre across, standing on its origin and facing +Z. Each call makes a new copy.
fn triangle() -> Arc<Mesh> {
    let positions = vec![[-0.5, 0.0, 0.0], [0.5, 0.0, 0.0], [0.0, 1.0, 0.0]];
    Arc::new(Mesh { positions, attributes: vec![Attributes::default(); 3], indices: vec![0, 1, 2] })
}

fn at(position: [f64; 3]) -> Object {
    Object::new(triangle(), Default::default(), DAffine3::from_translation(position.into()))
}

fn painted(object: Object, material: Material) -> Object {
    Object { material: Arc::new(material), ..object }
}

/// A camera at the origin that looks along −Z, with a right angle from top to bottom.
fn scene(objects: impl IntoIterator<Item = Object>) -> Scene {
    let cameras = vec![Camera::looking_at(DVec3::ZERO, DVec3::NEG_Z * 10.0, 90.0)];
    Scene { objects: objects.into_iter().collect(), cameras, ..Scene::default() }
}

fn plan(scene: &Scene, change: impl FnOnce(&mut Shot)) -> Frame {
    let mut shot = Shot::new(&scene.cameras, SIZE);
    change(&mut shot);
    Planner::new(scene).frame(&shot)
}

fn instances<'a>(frame: &'a Frame, draw: &Draw) -> &'a [uniforms::Object] {
    &frame.objects[draw.objects.start as usize..draw.objects.end as usize]
}

/// The ids of each draw.
fn ids(frame: &Frame, draws: &[Draw]) -> Vec<Vec<u32>> {
    draws.iter().map(|draw| instances(frame, draw).iter().map(|it| it.id).collect()).collect()
}

fn seen(frame: &Frame) -> Vec<Vec<u32>> {
    ids(frame, &frame.panes[0].sight.draws)
}

fn matrix(columns: [[f32; 4]; 3]) -> Mat3 {
    Mat3::from_cols_array_2d(&columns.map(|column| Vec4::from(column).truncate().into()))
}

#[test]
fn the_field_of_view_spans_the_shorter_side_and_depth_is_reversed() {
    let camera = Camera::looking_at(DVec3::ZERO, DVec3::NEG_Z * 100.0, 90.0);
    for (size, expected) in [([200, 100], [0.5, 1.0, 0.25]), ([100, 200], [1.0, 0.5, 0.25])] {
        let view = Scene::default().frame(&camera, size).panes[0].sight.view;
        let clip_from_world = Mat4::from_cols_array_2d(&view.clip_from_world);
        let seen = clip_from_world.project_point3(Vec3::new(4.0, 4.0, -4.0));
        assert!(seen.abs_diff_eq(expected.into(), 1e-6), "{seen}");
    }
}

#[test]
fn a_pixels_ray_projects_back_to_that_pixel_in_every_pane() {
    let camera = Camera::looking_at(dvec3(3.1, 2.2, -5.3), DVec3::ZERO, 70.0);
    for count in 1..=4 {
        for pane in plan(&scene([]), |shot| shot.cameras = vec![camera; count]).panes {
            let ([x, y], [width, height]) = (pane.sight.area.origin, pane.sight.area.size);
            let pixel = [x as f32 + 0.75 * width as f32, y as f32 + 0.1 * height as f32, 1.0];
            let ray = matrix(pane.sight.view.ray_from_pixel) * Vec3::from(pixel);
            let clip = Mat4::from_cols_array_2d(&pane.sight.view.clip_from_world) * ray.extend(1.0);
            assert!(clip.abs_diff_eq(Vec4::new(0.5, 0.8, clip.z, 1.0), 1e-5), "{clip}");
        }
    }
}

#[test]
fn a_split_screen_is_pillar_boxed() {
    let areas = |count: usize, size| {
        let shot = Shot::new(&vec![scene([]).cameras[0]; count], size);
        let corners = |(_, it): (_, Area)| [it.origin, it.end()].concat();
        shot.panes().into_iter().map(corners).collect::<Vec<_>>()
    };
    assert_eq!(areas(1, [900, 100]), [[0, 0, 900, 100]]);
    assert_eq!(areas(2, [640, 360]), [[110, 0, 530, 180], [110, 180, 530, 360]]);
    assert_eq!(
        areas(3, [641, 361]),
        [[109, 0, 531, 181], [0, 181, 321, 361], [321, 181, 641, 361]]
    );
    assert_eq!(areas(4, [1, 1]), [[0, 0, 1, 1]]);
}

#[test]
fn moving_the_whole_scene_changes_no_bit() {
    let mut here = scene([Object { pliancy: 0.1, ..at([0.1, -0.7, -10.0 / 3.0]) }]);
    (here.wind, here.shadows) = (Wind { velocity_m_s: DVec3::X }, Some(Shadows::default()));
    let there = plan(&here.translated(DVec3::new(1e6 + 0.1, -4e6, 0.3)), |_| {});
    let here = plan(&here, |_| {});
    assert_eq!(
        (here.panes[0].sight.view, here.objects),
        (there.panes[0].sight.view, there.objects)
    );
}

#[test]
fn normals_stay_outward_under_any_scale() {
    let cases = [
        ([2.0, 1.0, 1.0], [1.0, 2.0, 0.0], false),
        ([-2.0, 1.0, 1.0], [-1.0, 2.0, 0.0], true),
        ([-1e-15, -1e-15, 1e-15], [-1.0, -1.0, 0.0], false),
        ([1.0, 0.0, 1.0], [0.0, 1.0, 0.0], false),
    ];
    for (scale, expected, mirrored) in cases {
        let object =
            Object { world_from_model: DAffine3::from_scale(scale.into()), ..at([0.0; 3]) };
        let frame = plan(&scene([object]), |shot| shot.optimisations.culling = false);
        let (draw, object) = (&frame.panes[0].sight.draws[0], frame.objects[0]);
        let normal = matrix(object.world_from_normal) * Vec3::new(1.0, 1.0, 0.0);
        let expected = Vec3::from(expected).normalize();
        assert!(normal.normalize().abs_diff_eq(expected, 1e-6), "{scale:?} gave {normal}");
        assert_eq!((draw.mirrored, object.handedness < 0.0), (mirrored, mirrored));
    }
}

#[test]
fn culling_drops_only_what_is_wholly_outside() {
    // At 10 m the picture reaches 20 m to each side, and 10 m up and down.
    let inside = [[20.4, 0.0, -10.0], [0.0, -10.9, -10.0], [0.0, 0.0, -1e6], [0.0, -0.5, -0.11]];
    let outside = [[20.6, 0.0, -10.0], [0.0, -11.1, -10.0], [0.0, 0.0, 1.0], [0.0, -0.5, -0.09]];
    let scene = scene(inside.into_iter().chain(outside).map(at));
    assert_eq!(seen(&plan(&scene, |_| {})), [[1, 2, 3, 4]]);
    assert_eq!(seen(&plan(&scene, |it| it.optimisations.culling = false))[0].len(), 8);
}

#[test]
fn copies_share_a_draw_and_keep_their_order_without_instancing() {
    let (here, red) = ([0.0, 0.0, -5.0], Material { metal: 0.0, ..Material::default() });
    let mut mirrored = at(here);
    mirrored.world_from_model.matrix3.x_axis *= -1.0;
    let mut other = at(here);
    Arc::make_mut(&mut other.mesh).attributes[2].uv[1][0] = 0.5;
    let reds = [painted(at(here), red.clone()), painted(at(here), red)];
    let scene = scene([at(here), reds[0].clone(), mirrored, other, at(here), reds[1].clone()]);
    assert_eq!(seen(&plan(&scene, |_| {})), [&[1, 5][..], &[3], &[2, 6], &[4]]);
    let singly = plan(&scene, |shot| shot.optimisations.instancing = false);
    assert_eq!(seen(&singly), [[1], [5], [3], [2], [6], [4]]);
}

#[test]
fn blended_things_go_back_to_front_and_cast_nothing() {
    let glass = |metal, z| {
        painted(at([0.0, 0.0, z]), Material { blended: true, metal, ..Material::default() })
    };
    let mut scene = scene([glass(0.0, -3.0), glass(1.0, -5.0), glass(0.0, -7.0), glass(0.0, -6.0)]);
    scene.shadows = Some(Shadows::default());
    let frame = plan(&scene, |_| {});
    assert_eq!(ids(&frame, &frame.panes[0].blended), [&[3, 4][..], &[2], &[1]]);
    assert!(
        frame.panes[0].cascades.iter().all(|it| it.draws.is_empty()) && seen(&frame).is_empty()
    );
}

#[test]
fn a_level_is_drawn_once_its_error_is_under_a_pixel_and_the_light_one_casts() {
    let level = |error| Level { mesh: triangle(), deform: Deform::Rigid, error };
    let detail = Arc::new(Detail { levels: [0.0, 0.1, 1.0].map(level).into(), light: 1 });
    let levels = |draws: &[Draw]| {
        let of =
            |draw: &Draw| detail.levels.iter().position(|it| Arc::ptr_eq(&it.mesh, &draw.mesh));
        draws.iter().filter_map(of).collect::<Vec<_>>()
    };
    // The focal length is 50 pixels.
    for (distance_m, expected) in [(4.9, 0), (5.1, 1), (49.0, 1), (51.0, 2)] {
        let object = Object { detail: Some(detail.clone()), ..at([0.0, 0.0, -distance_m]) };
        let scene = Scene { shadows: Some(Shadows::default()), ..scene([object]) };
        let pane = plan(&scene, |_| {}).panes.remove(0);
        assert_eq!(levels(&pane.sight.draws), [expected], "at {distance_m} m");
        let cast: Vec<_> = pane.cascades.iter().flat_map(|it| levels(&it.draws)).collect();
        assert!(!cast.is_empty() && cast.iter().all(|&level| level == 1), "{cast:?}");
    }
}

#[test]
fn a_plant_bends_downwind_within_its_bounds_and_gusts_average_out() {
    let place = DAffine3::from_rotation_translation(DQuat::from_rotation_y(1.0), DVec3::NEG_Z);
    let plant = Object { pliancy: 0.1, world_from_model: place, ..at([0.0; 3]) };
    let scene = Scene { wind: Wind { velocity_m_s: DVec3::X * 2.0 }, ..scene([plant]) };
    let planner = Planner::new(&scene);
    let tip = |tick| {
        let shape = &planner.instant(&Moment { tick, clip: None }).shapes[0];
        let corner = |it: usize| place.transform_point3(Vec3::from(shape.positions(0)[it]).into());
        assert_eq!(shape.positions(0)[..2], triangle().positions[..2]);
        assert_eq!(corner(2).clamp(shape.bounds.low, shape.bounds.high), corner(2));
        corner(2).x
    };
    let tips: Vec<_> = (0..6900).step_by(10).map(tip).collect();
    assert!(tips.iter().all(|x| (0.0..0.4).contains(x)) && tips.iter().any(|&x| x > 0.35));
    assert!((tips.iter().sum::<f64>() / tips.len() as f64 - 0.2).abs() < 2e-3);
}

#[test]
fn merging_keeps_every_triangle_where_it_was_and_facing_the_same_way() {
    let paint = Arc::<Material>::default();
    let object = |(x, scale): (f64, [f64; 3])| {
        let turn = DQuat::from_rotation_y(x);
        let place =
            DAffine3::from_scale_rotation_translation(scale.into(), turn, dvec3(x, 1.0, 2.0));
        Object::new(triangle(), paint.clone(), place)
    };
    let places = [(1.0, [1.0; 3]), (2.0, [-2.0, 1.0, 3.0]), (7.0, [0.5; 3]), (11.0, [1.0; 3])];
    let apart = scene(places.map(object));
    let mut merged = apart.clone();
    merged.merge(10.0, |_| true);
    assert_eq!(Vec::from_iter(merged.objects.iter().map(|it| it.mesh.indices.len())), [9, 3]);

    // Each triangle's centroid, the way that its front faces, and its first vertex's normal.
    let faces = |scene: &Scene| -> Vec<[DVec3; 3]> {
        let of = |Object { mesh, world_from_model: place, .. }: &Object| {
            let face = |corners: &[u32; 3]| {
                let point = |it: u32| Vec3::from(mesh.positions[it as usize]).as_dvec3();
                let [a, b, c] = corners.map(|it| place.transform_point3(point(it)));
                let front = (b - a).cross(c - a) * place.matrix3.determinant().signum();
                let normal = Vec3::from(mesh.attributes[corners[0] as usize].normal).as_dvec3();
                [
                    (a + b + c) / 3.0,
                    front,
                    (place.matrix3.inverse().transpose() * normal).normalize(),
                ]
            };
            mesh.indices.as_chunks().0.iter().map(face).collect::<Vec<_>>()
        };
        scene.objects.iter().flat_map(of).collect()
    };
    for (before, after) in faces(&apart).as_flattened().iter().zip(faces(&merged).as_flattened()) {
        assert!(before.abs_diff_eq(*after, 1e-5), "{before} became {after}");
    }
}
