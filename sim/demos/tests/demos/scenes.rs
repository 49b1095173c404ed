//! The built-in scenes keep the promises that checks, faults and benchmarks rely on.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DMat3, DVec3, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};
use twinpass_demos::DEMOS;
use twinpass_frame::{Draw, Material, Mesh, Slot};
use twinpass_scene::{Camera, Object, Scene};

use crate::{MESHES_PER_FIGHTER, SCENARIOS, SCENES, opening};

const SIZE: [u32; 2] = [640, 360];

/// Each distinct mesh, and the name of its scene.
fn meshes() -> impl Iterator<Item = (&'static str, &'static Mesh)> {
    let mut seen = BTreeSet::new();
    let all =
        SCENES.iter().flat_map(|(&name, it)| it.objects.iter().map(move |it| (name, &it.mesh)));
    all.filter(move |(_, mesh)| seen.insert(Arc::as_ptr(mesh))).map(|(name, mesh)| (name, &**mesh))
}

fn triangles(mesh: &Mesh) -> impl Iterator<Item = [usize; 3]> {
    mesh.indices.as_chunks().0.iter().map(|triangle| triangle.map(|index: u32| index as usize))
}

fn corners(mesh: &Mesh, triangle: [usize; 3]) -> [Vec3; 3] {
    triangle.map(|index| mesh.positions[index].into())
}

/// Each vertex of each instance that `camera` draws, in pixels, with its mesh.
fn on_screen(scene: &Scene, camera: &Camera) -> Vec<(Arc<Mesh>, Vec<Vec2>)> {
    let (frame, half_size) =
        (scene.frame(camera, SIZE), Vec2::from(SIZE.map(|it| it as f32)) / 2.0);
    let sight = &frame.panes[0].sight;
    let projected = |(draw, instance): (&Draw, u32)| {
        let matrices =
            [sight.view.clip_from_world, frame.objects[instance as usize].world_from_model];
        let [view, model] = matrices.map(|it| Mat4::from_cols_array_2d(&it));
        let project = |&position: &[f32; 3]| {
            let clip = view * (model * Vec3::from(position).extend(1.0));
            (clip.xy() / clip.w * Vec2::new(1.0, -1.0) + 1.0) * half_size
        };
        (draw.mesh.clone(), draw.mesh.positions.iter().map(project).collect())
    };
    let instances =
        sight.draws.iter().flat_map(|draw| draw.objects.clone().map(move |it| (draw, it)));
    instances.map(projected).collect()
}

/// The pixels whose centres lie strictly inside a triangle that is snapped to 256ths of a pixel.
fn pixels_inside(triangle: [Vec2; 3]) -> impl Iterator<Item = [i64; 2]> {
    let snapped =
        triangle.map(|it| ((it - 0.5) * 256.0).to_array().map(|it| it.round_ties_even() as i64));
    let span = move |axis: usize| {
        let [a, b, c] = snapped.map(|corner| corner[axis] >> 8);
        a.min(b).min(c)..=a.max(b).max(c)
    };
    span(1).flat_map(move |y| span(0).map(move |x| [x, y])).filter(move |[x, y]| {
        let side = |edge: usize| {
            let ([ax, ay], [bx, by]) = (snapped[edge], snapped[(edge + 1) % 3]);
            ((bx - ax) * (256 * y - ay) - (by - ay) * (256 * x - ax)).signum()
        };
        (side(0) + side(1) + side(2)).abs() == 3
    })
}

/// The pixels that each object covers. Every one must be wholly in view.
fn silhouettes(scene: &Scene, camera: &Camera) -> Vec<BTreeSet<[i64; 2]>> {
    let drawn = on_screen(scene, camera);
    assert_eq!(drawn.len(), scene.objects.len(), "culled");
    let silhouette = |(mesh, points): &(Arc<Mesh>, Vec<Vec2>)| {
        let inner = Vec2::from(SIZE.map(|it| it as f32)) - 2.0;
        assert!(
            points.iter().all(|it| it.min_element() > 2.0 && it.cmplt(inner).all()),
            "out of view"
        );
        triangles(mesh).flat_map(|it| pixels_inside(it.map(|index| points[index]))).collect()
    };
    drawn.iter().map(silhouette).collect()
}

#[test]
fn scenes_have_their_cameras() {
    assert!(SCENES.values().all(|scene| scene.views().count() > 0));
    let cameras = |name| Vec::from_iter(SCENES[name].views().map(<[Camera]>::len));
    for (name, views) in [("closed-shapes", 4), ("materials", 2), ("ships", 3), ("seam", 8)] {
        assert_eq!(cameras(name), vec![1; views], "{name}");
    }
    assert_eq!(cameras("city"), [1, 1, 2]);
}

/// All but that of `speck`, whose whole purpose is a normal of zero.
fn shaded_meshes() -> impl Iterator<Item = (&'static str, &'static Mesh)> {
    meshes().filter(|(name, _)| *name != "speck")
}

#[test]
fn vertices_are_finite_with_orthonormal_frames() {
    for (name, mesh) in shaded_meshes() {
        assert_eq!(mesh.positions.len(), mesh.attributes.len(), "{name}");
        for (&position, it) in mesh.positions.iter().zip(&mesh.attributes) {
            let (normal, tangent) = (Vec3::from(it.normal), Vec4::from(it.tangent));
            let mut numbers = position.iter().chain(it.uv.as_flattened()).chain(&it.colour);
            assert!(numbers.all(|number| number.is_finite()), "{name}: {it:?}");
            assert!(normal.is_normalized() && tangent.xyz().is_normalized(), "{name}: {it:?}");
            assert!(
                normal.dot(tangent.xyz()).abs() < 1e-3 && tangent.w.abs() == 1.0,
                "{name}: {it:?}"
            );
        }
    }
}

/// A normal faces its triangle's front, a tangent follows `u`, and a bitangent points up the
/// picture, against `v`. Only slivers on sharp edges, whose vertices are smoothed, may disagree.
#[test]
fn frames_follow_gltf() {
    for (name, mesh) in shaded_meshes() {
        let (mut agreeing, mut all) = (0.0, 0.0);
        for triangle in triangles(mesh) {
            let [a, b, c] = corners(mesh, triangle);
            let [p, q, r] = triangle.map(|index| Vec2::from(mesh.attributes[index].uv[0]));
            let (first, second, front) = (q - p, r - p, (b - a).cross(c - a));
            let along_u = ((b - a) * second.y - (c - a) * first.y) / first.perp_dot(second);
            let along_v = ((c - a) * first.x - (b - a) * second.x) / first.perp_dot(second);
            let it = mesh.attributes[triangle[0]];
            let (normal, tangent) = (Vec3::from(it.normal), Vec4::from(it.tangent));
            let up = normal.cross(tangent.xyz()) * tangent.w;
            all += front.length();
            if normal.dot(front) > 0.0 && tangent.xyz().dot(along_u) > 0.0 && up.dot(along_v) < 0.0
            {
                agreeing += front.length();
            }
        }
        assert!(agreeing > 0.97 * all, "{name}: {mesh:?} agrees over {}", agreeing / all);
    }
}

#[test]
fn closed_shapes_are_watertight_and_face_outwards() {
    for name in ["closed-shapes", "tilted-shape", "cube"] {
        for Object { mesh, .. } in &SCENES[name].objects {
            let (mut edges, mut volume) = (BTreeSet::new(), 0.0);
            for triangle in triangles(mesh) {
                let [a, b, c] = triangle.map(|index| mesh.positions[index].map(f32::to_bits));
                let fresh = [(a, b), (b, c), (c, a)].map(|edge| edges.insert(edge));
                assert_eq!(fresh, [true; 3], "{name}: {mesh:?} runs along an edge twice");
                let [a, b, c] = corners(mesh, triangle).map(|it| it.as_dvec3());
                volume += DMat3::from_cols(a, b, c).determinant();
            }
            assert!(
                edges.iter().all(|&(a, b)| edges.contains(&(b, a))),
                "{name}: {mesh:?} is open"
            );
            assert!(volume > 0.0, "{name}: {mesh:?} is inside out");
        }
    }
}

#[test]
fn solids_stand_clear_of_each_other_and_of_the_border() {
    for name in ["closed-shapes", "tilted-shape", "seam", "cube"] {
        for (view, camera) in SCENES[name].cameras.iter().enumerate() {
            let shapes = silhouettes(&SCENES[name], camera);
            for (index, shape) in shapes.iter().enumerate() {
                assert!(shape.len() > 1000, "{name}, view {view}: object {index} is tiny");
                let clear = shapes[..index].iter().all(|other| other.is_disjoint(shape));
                assert!(clear, "{name}, view {view}: object {index} overlaps another");
            }
        }
    }
}

#[test]
fn a_t_junction_in_the_seam_would_show() {
    let scene = &SCENES["seam"];
    let left_column = BTreeSet::from_iter(scene.objects[0].mesh.indices[..12].iter().copied());
    assert_eq!(left_column, BTreeSet::from([0, 1, 3, 4, 6, 7]));
    let cracked = |camera: &&Camera| {
        let (_, points) = on_screen(scene, camera).remove(0);
        let [top, middle, bottom] =
            [1, 4, 7].map(|index| (points[index] * 256.0).round().as_dvec2());
        // Snapped to the right of the long edge, the middle vertex opens a gap and not an overlap.
        (middle - top).perp_dot(bottom - top) > 0.0
            && pixels_inside([points[1], points[4], points[7]]).next().is_some()
    };
    let views = scene.cameras.iter().filter(cracked).count();
    assert!(views >= 3, "only {views} views have a pixel in the crack");
}

#[test]
fn f32_moves_the_distant_cube() {
    let far = SCENES["cube"].translated(DVec3::splat(1e6));
    let (cube, eye) = (far.objects[0].world_from_model.translation, far.cameras[0].position);
    let error_m = (cube.as_vec3() - eye.as_vec3()).as_dvec3() - (cube - eye);
    assert!(error_m.abs().min_element() > 0.01, "{error_m}");
}

#[test]
fn fighters_are_dense_all_over_and_compactly_ordered() {
    for name in ["ships", "bench"] {
        for fighter in SCENES[name].objects.chunks(MESHES_PER_FIGHTER).take(6) {
            let count: usize = fighter.iter().map(|part| part.mesh.indices.len() / 3).sum();
            assert!((300_000..=330_000).contains(&count), "{name}: {count} triangles");
        }
    }
    let mut areas_m2 = Vec::new();
    for Object { mesh, .. } in &SCENES["ships"].objects[..MESHES_PER_FIGHTER] {
        let all = triangles(mesh).map(|triangle| corners(mesh, triangle));
        areas_m2.extend(all.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0));
        for run in mesh.indices.chunks(3 * 4096) {
            let range = run.iter().max().unwrap() - run.iter().min().unwrap();
            assert!(range < 3000, "{mesh:?}: 4,096 triangles span {range} vertices");
        }
    }
    areas_m2.sort_by(f32::total_cmp);
    let (median_m2, large_m2) = (areas_m2[areas_m2.len() / 2], areas_m2[areas_m2.len() * 99 / 100]);
    assert!(large_m2 < 4.0 * median_m2, "{large_m2} m² against a median of {median_m2} m²");
}

#[test]
fn the_bench_fills_over_a_third_of_its_picture() {
    let scene = &SCENES["bench"];
    assert_eq!(scene.objects.len(), 6 * MESHES_PER_FIGHTER);
    let covered = BTreeSet::from_iter(silhouettes(scene, &scene.cameras[0]).into_iter().flatten());
    assert!(covered.len() as u32 * 100 >= 36 * SIZE[0] * SIZE[1], "{} pixels", covered.len());
}

#[test]
fn the_showroom_has_every_feature() {
    let objects = &SCENES["materials"].objects;
    let check = |feature: &str, has: fn(&Object, &Material) -> bool| {
        assert!(objects.iter().any(|object| has(object, &object.material)), "no {feature}");
    };
    check("full set of maps", |_, it| Slot::ALL.iter().all(|&slot| it.map(slot).is_some()));
    check("second UV set", |_, it| it.maps.iter().flatten().any(|map| map.uv_set == 1));
    check("turned map", |_, it| it.maps.iter().flatten().any(|map| map.transform[0][1] != 0.0));
    check("vertex colour", |it, _| it.mesh.attributes[0].colour != [1.0; 4]);
    check("mask", |_, it| it.alpha_cutoff.is_some());
    check("opaque back face", |_, it| it.double_sided && it.alpha_cutoff.is_none());
    check("unlit material", |_, it| it.unlit);
    check("strong emission", |_, it| it.emission[0] > 1.0);
    check("mirror image", |it, _| it.world_from_model.matrix3.determinant() < 0.0);
    check("perfect mirror", |_, it| it.metal == 1.0 && it.roughness == 0.0);

    let maps = objects.iter().flat_map(|object| object.material.maps.iter().flatten());
    let samplers = Vec::from_iter(maps.map(|map| map.sampler));
    let wraps = BTreeSet::from_iter(samplers.iter().map(|it| it.wrap.map(|wrap| wrap as u8)));
    let filters =
        samplers.iter().map(|it| (it.magnify as u8, it.minify as u8, it.mips.map(|it| it as u8)));
    assert_eq!((wraps.len(), BTreeSet::from_iter(filters).len()), (3 * 3, 2 * 2 * 3));
}

#[test]
fn scenes_are_the_same_at_any_thread_count() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(7).build().unwrap();
    for demo in DEMOS {
        let scenario = Arc::new(pool.install(|| demo.scenario()));
        assert_eq!(scenario.fingerprint(), SCENARIOS[demo.name].fingerprint(), "{}", demo.name);
        let (first, second) = (&SCENES[demo.name], opening(&scenario));
        assert_eq!((&first.cameras, first.objects.len()), (&second.cameras, second.objects.len()));
        // What many objects share is compared once.
        let (mut meshes, mut materials) = (BTreeSet::new(), BTreeSet::new());
        for (a, b) in first.objects.iter().zip(&second.objects) {
            assert_eq!(a.world_from_model, b.world_from_model, "{}", demo.name);
            if meshes.insert([&a.mesh, &b.mesh].map(Arc::as_ptr)) {
                let levels = |it: &Object| {
                    let levels = it.detail.iter().flat_map(|detail| &detail.levels);
                    Vec::from_iter(levels.map(|level| (level.mesh.clone(), level.error)))
                };
                assert_eq!((&a.mesh, levels(a)), (&b.mesh, levels(b)), "{}", demo.name);
            }
            if materials.insert([&a.material, &b.material].map(Arc::as_ptr)) {
                assert_eq!(a.material, b.material, "{}", demo.name);
            }
        }
    }
}
