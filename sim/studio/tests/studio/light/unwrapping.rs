//! Which meshes are unwrapped, and that their charts are whole, even and apart.

use std::collections::BTreeMap;
use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, Vec2, Vec3};
use rstest::rstest;
use twinpass_frame::{Map, Material, Mesh, Slot};
use twinpass_scene::baked::Role;
use twinpass_scene::{Object, Scene, mip_mapped};
use twinpass_studio::light::{self, LightError, Options, Summary};

use super::support::*;

const QUICK: Options = Options { rays: 1, bounces: 0, ..COARSE };

fn summary(scene: &Scene, options: Options) -> Summary {
    light::bake_watched(scene, &options, &|_, _| ()).unwrap().1
}

/// Three turns, gentle enough that all of it faces one way.
fn ramp() -> Mesh {
    patch([2, 96], |uv| {
        let Vec2 { x, y: z } = Vec2::from_angle(uv.y * 3.0 * TAU) * (1.0 + uv.x);
        Vec3::new(x, 3.0 * uv.y, -z)
    })
}

fn with_second_set(mut mesh: Mesh, from_first: impl Fn(Vec2) -> Vec2) -> Mesh {
    mesh.attributes.iter_mut().for_each(|it| it.uv[1] = from_first(it.uv[0].into()).into());
    mesh
}

#[rstest]
#[case::ball(ball(1.0))]
#[case::block(block(Vec3::ZERO, Vec3::new(1.0, 0.01, 0.3)))]
#[case::ramp(ramp())]
fn no_texel_serves_two_places_and_none_is_much_stretched(#[case] mesh: Mesh) {
    let mut scene = scene([(mesh, black())], 1.0);
    let stretched = DAffine3::from_scale(DVec3::new(-2.0, 1.0, 0.5));
    scene.objects.push(Object { world_from_model: stretched, ..scene.objects[0].clone() });
    let area_m2 = |scene: &Scene| {
        let Mesh { positions, indices, .. } = &*scene.objects[0].mesh;
        let corners =
            indices.as_chunks().0.iter().map(|it| it.map(|it| Vec3::from(positions[it as usize])));
        corners.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum::<f32>()
    };
    let (before, scene) = (area_m2(&scene), baked(scene, QUICK));
    assert_within(1e-5, [area_m2(&scene) / before - 1.0]);

    let mut readers = BTreeMap::new();
    for (object, [a, b, c]) in
        (0..2).flat_map(|it| triangles(&scene, it).map(move |corners| (it, corners)))
    {
        let texels = (b.1 - a.1).perp_dot(c.1 - a.1).abs();
        let due = (b.0 - a.0).cross(c.0 - a.0).length() * 64.0;
        assert!((0.63 * due - 1e-3..1.01 * due + 1e-3).contains(&texels), "{texels} for {due}");
        for Vec3 { x, y, .. } in spread(Vec3::ZERO, Vec3::new(1.0, 1.0, 0.0)) {
            let (point, texel) = (a.0.lerp(b.0, x).lerp(c.0, y), a.1.lerp(b.1, x).lerp(c.1, y));
            for corner in [[-0.49, -0.49], [0.49, -0.49], [-0.49, 0.49], [0.49, 0.49]] {
                let read = (texel + Vec2::from(corner)).as_uvec2().to_array();
                let first = *readers.entry(read).or_insert((object, point));
                assert!(
                    first.0 == object && first.1.distance(point) < 4.5 / 8.0,
                    "{first:?} {point}"
                );
            }
        }
    }
}

#[rstest]
#[case::whole(|it| it, false)]
#[case::turned_and_inset(|it: Vec2| Vec2::new(it.y, it.x) * 0.8 + 0.1, false)]
#[case::absent(|_| Vec2::ZERO, true)]
#[case::tiling(|it| it * 2.0, true)]
#[case::folded(|it: Vec2| (it * 2.0 - 1.0).abs(), true)]
#[case::starving_half(|it: Vec2| it.with_x((it.x * 2.0).min(1.0)), true)]
fn a_second_set_is_kept_if_it_serves(#[case] second: fn(Vec2) -> Vec2, #[case] is_cut: bool) {
    let mesh = patch([2, 2], |uv| Vec3::new(2.0 * uv.x - 1.0, 0.0, 1.0 - 2.0 * uv.y));
    let roof = panel(Vec3::new(1.0, 0.5, 0.0), Vec3::X * 0.8, Vec3::Z * 2.0);
    let given = scene([(with_second_set(mesh, second), black()), (roof, black())], 1.0);
    let scene = baked(given.clone(), QUICK);
    assert_eq!(!Arc::ptr_eq(&scene.objects[0].mesh, &given.objects[0].mesh), is_cut);
    assert_within(0.003, [0.0, 0.4].map(|x| at(&scene, 0, Vec3::new(x, 0.0, 0.3)).w - (0.2 - x)));

    // A map that reads the second set must go on reading the same one.
    let texture = Arc::new(mip_mapped([1, 1], &[[255; 4]], Slot::Occlusion));
    let mut given = given;
    given.objects[0].material =
        Arc::new(black().with_map(Slot::Occlusion, Map { uv_set: 1, ..Map::new(texture) }));
    assert_eq!(summary(&given, QUICK).warnings.len(), usize::from(is_cut));
    let scene = baked(given.clone(), QUICK);
    assert!(Arc::ptr_eq(&scene.objects[0].mesh, &given.objects[0].mesh));
    assert_eq!(scene.baked.unwrap().roles[0] == Role::Probed, is_cut);
}

#[test]
fn a_sheet_that_is_modelled_from_both_sides_makes_two_charts() {
    let mut mesh = patch([4, 4], |uv| uv.extend(0.0));
    let back = Vec::from_iter(mesh.indices.iter().rev().copied());
    mesh.indices.extend(back);
    let scene = baked(scene([(mesh, black())], 1.0), QUICK);
    assert_eq!(scene.objects[0].mesh.positions.len(), 2 * 25);
}

fn row_of_blocks(count: u32) -> Scene {
    let mut scene = scene([(block(Vec3::ZERO, Vec3::splat(0.25)), black())], 1.0);
    let place =
        |it: f64| DAffine3::from_rotation_translation(DQuat::from_rotation_y(it), DVec3::X * it);
    let copy = |it: u32| Object { world_from_model: place(it.into()), ..scene.objects[0].clone() };
    scene.objects = (0..count).map(copy).collect();
    scene
}

#[test]
fn instances_share_a_mesh_but_not_their_texels() {
    let scene = baked(row_of_blocks(5), QUICK);
    assert!(scene.objects.iter().all(|it| Arc::ptr_eq(&it.mesh, &scene.objects[0].mesh)));
    let roles = &scene.baked.as_ref().unwrap().roles;
    assert!(roles.iter().all(|role| roles.iter().filter(|it| *it == role).count() == 1));
}

#[test]
fn a_full_atlas_lowers_the_density_and_then_leaves_objects_to_the_probes() {
    let crowded = summary(&row_of_blocks(5), Options { side: 40, ..QUICK });
    assert!(crowded.mapped == 5 && crowded.texels_per_m < 8.0, "{crowded:?}");
    assert!(crowded.warnings[0].contains("raise its side"));
    let overfull = summary(&row_of_blocks(50), Options { side: 40, texels_per_m: None, ..QUICK });
    assert!(
        overfull.mapped > 0
            && overfull.probed > 0
            && overfull.warnings[0].contains("atlas is full"),
        "{overfull:?}"
    );
}

#[test]
fn what_cannot_be_baked_is_refused() {
    let refusal = |scene: &Scene, options| light::bake(scene, &options).unwrap_err();
    let glass = scene([(floor(1.0), Material { blended: true, ..black() })], 1.0);
    assert_eq!(refusal(&glass, QUICK), LightError::NothingStatic);
    let mut scene = row_of_blocks(2);
    let message = refusal(&scene, Options { texels_per_m: Some(f64::NAN), ..QUICK }).to_string();
    assert_eq!(message, "the count of texels to a metre is NaN; it must be from 0.001 to 2000");
    scene.objects[1].world_from_model.translation.x = 1e12;
    assert_eq!(refusal(&scene, QUICK), LightError::TooFar(1));
    scene.objects =
        vec![Object::new(Arc::new(ball(1.0)), Arc::default(), DAffine3::IDENTITY); 16_000];
    assert!(matches!(refusal(&scene, QUICK), LightError::OverLimit(_)));
}

#[test]
fn flattened_and_tiny_and_vast_objects_bake_to_a_file_that_opens() {
    for scale in
        [DVec3::ZERO, DVec3::X, DVec3::new(1.0, 0.0, 1.0), DVec3::splat(1e-12), DVec3::splat(1e7)]
    {
        let mut scene = row_of_blocks(1);
        scene.objects[0].world_from_model = DAffine3::from_scale(scale);
        for texels_per_m in [None, Some(1e-3), Some(2e3)] {
            let options = Options { texels_per_m, side: 32, probe_spacing_m: None, ..QUICK };
            let baking = light::bake(&scene, &options).unwrap();
            assert_eq!(light::Baking::decode(&baking.encode().unwrap()).unwrap(), baking);
        }
    }
}
