//! Small scenes, and reading a bake as a shader does.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec2, Vec3, Vec4};
use twinpass_frame::{Area, Attributes, Halves, Material, Mesh};
use twinpass_scene::baked::Role;
use twinpass_scene::{Daylight, Object, Scene};
use twinpass_studio::light::{self, Options};

pub const COARSE: Options = Options {
    texels_per_m: Some(8.0),
    side: 256,
    rays: 32,
    bounces: 4,
    probe_spacing_m: Some(2.0),
    sun_map_side: 16,
};

/// A surface through a grid of points. Its front sees `u` run right and `v` run up.
pub fn patch([across, up]: [u32; 2], point: impl Fn(Vec2) -> Vec3) -> Mesh {
    let mut mesh = Mesh::default();
    for (x, y) in (0..=up).flat_map(|y| (0..=across).map(move |x| (x, y))) {
        let uv = Vec2::new(x as f32 / across as f32, y as f32 / up as f32);
        let slope = |step: Vec2| point(uv + step * 1e-2) - point(uv - step * 1e-2);
        let normal = slope(Vec2::X).cross(slope(Vec2::Y)).normalize_or_zero().into();
        mesh.positions.push(point(uv).into());
        mesh.attributes.push(Attributes {
            normal,
            uv: [uv.into(), [0.0; 2]],
            ..Attributes::default()
        });
        if x < across && y < up {
            let (low, high) = (y * (across + 1) + x, (y + 1) * (across + 1) + x);
            mesh.indices.extend([low, low + 1, high + 1, low, high + 1, high]);
        }
    }
    mesh
}

/// The parallelogram that reaches `right` and `up` each way from `centre`.
pub fn panel(centre: Vec3, right: Vec3, up: Vec3) -> Mesh {
    patch([1, 1], |uv| centre + right * (2.0 * uv.x - 1.0) + up * (2.0 * uv.y - 1.0))
}

pub fn floor(half_m: f32) -> Mesh {
    panel(Vec3::ZERO, Vec3::X * half_m, Vec3::NEG_Z * half_m)
}

/// A box. Negative half sizes turn it inside out, which makes a room.
pub fn block(centre: Vec3, half: Vec3) -> Mesh {
    let mut mesh = Mesh::default();
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let [out, right, up] = [0, 1, 2].map(|it| Vec3::AXES[(axis + it) % 3] * half);
        twinpass_scene::append(
            &mut mesh,
            &panel(centre + out * side, right * side, up),
            DAffine3::IDENTITY,
        );
    }
    mesh
}

/// A negative radius turns it inside out.
pub fn ball(radius_m: f32) -> Mesh {
    let mut mesh = patch([32, 16], |uv| {
        let ((x, z), (out, down)) = (libm::sincosf(uv.x.fract() * TAU), libm::sincosf(uv.y * PI));
        Vec3::new(x * out, -down, z * out) * radius_m
    });
    let vertices = mesh.attributes.iter_mut().zip(&mesh.positions);
    vertices.for_each(|(it, &position)| it.normal = (Vec3::from(position) / radius_m).into());
    mesh
}

pub fn matte(albedo: Vec3) -> Material {
    Material { base_colour: albedo.extend(1.0).into(), metal: 0.0, ..Material::default() }
}

pub fn black() -> Material {
    matte(Vec3::ZERO)
}

/// These objects, with no sun, under an even sky.
pub fn scene(objects: impl IntoIterator<Item = (Mesh, Material)>, sky: f32) -> Scene {
    let object = |(mesh, paint)| Object::new(Arc::new(mesh), Arc::new(paint), DAffine3::IDENTITY);
    let [zenith_colour, horizon_colour, ground_colour] = [[sky; 3]; 3];
    let (sun_direction, sun_colour, exposure) = (DVec3::Y, [0.0; 3], 1.0);
    let daylight = Daylight {
        sun_direction,
        sun_colour,
        zenith_colour,
        horizon_colour,
        ground_colour,
        exposure,
    };
    Scene { objects: objects.into_iter().map(object).collect(), daylight, ..Scene::default() }
}

pub fn baked(mut scene: Scene, options: Options) -> Scene {
    light::bake(&scene, &options).unwrap().apply(&mut scene).unwrap();
    scene
}

/// The light and the distance that an object's lightmap has at `point`.
pub fn at(scene: &Scene, object: usize, point: Vec3) -> Vec4 {
    let (_, texel) = triangles(scene, object)
        .filter_map(|[(a, first), (b, second), (c, third)]| {
            let normal = (b - a).cross(c - a);
            let weight = |from: Vec3, to: Vec3| (from - point).cross(to - point).dot(normal);
            let weights = Vec3::new(weight(b, c), weight(c, a), weight(a, b)) / normal.dot(normal);
            let texel = first * weights.x + second * weights.y + third * weights.z;
            (weights.min_element() > -1e-4)
                .then(|| ((point - a).dot(normal.normalize()).abs(), texel))
        })
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .expect("the point is on the object");
    bilinear(scene, texel)
}

/// The place and the lightmap's value at each vertex of an object, and each triangle's middle.
pub fn all_over(scene: &Scene, object: usize) -> Vec<(Vec3, Vec4)> {
    let points = triangles(scene, object)
        .flat_map(|[a, b, c]| [a, b, c, ((a.0 + b.0 + c.0) / 3.0, (a.1 + b.1 + c.1) / 3.0)]);
    points.map(|(point, texel)| (point, bilinear(scene, texel))).collect()
}

/// Each probe's place, and what it gives a surface that faces `normal`.
pub fn probes(scene: &Scene, normal: Vec3) -> Vec<(Vec3, Vec3)> {
    let baked = scene.baked.as_ref().unwrap();
    let texels = &baked.maps.probes.texels;
    let light =
        |at| [0, 1, 2].map(|it| floats(texels[it * texels.len() / 3 + at]).dot(normal.extend(1.0)));
    baked
        .grid
        .positions()
        .enumerate()
        .map(|(at, place)| (place.as_vec3(), light(at).into()))
        .collect()
}

/// Each triangle's corners, in the world and in the atlas.
pub fn triangles(scene: &Scene, object: usize) -> impl Iterator<Item = [(Vec3, Vec2); 3]> {
    let Role::Mapped(Area { origin, size }) = scene.baked.as_ref().unwrap().roles[object] else {
        panic!("object {object} has no lightmap");
    };
    let [origin, size] = [origin, size].map(|it| Vec2::from(it.map(|it| it as f32)));
    let Object { mesh, world_from_model, .. } = &scene.objects[object];
    let corner = move |vertex: u32| {
        let (position, uv) = (mesh.positions[vertex as usize], mesh.attributes[vertex as usize].uv);
        let point = world_from_model.transform_point3(Vec3::from(position).as_dvec3());
        (point.as_vec3(), origin + Vec2::from(uv[1]) * size)
    };
    mesh.indices.as_chunks().0.iter().map(move |it| it.map(corner))
}

/// Points from `low` to `high`, twelve along each axis that differs.
pub fn spread(low: Vec3, high: Vec3) -> Vec<Vec3> {
    let steps =
        |axis: usize| (0..if low[axis] == high[axis] { 1 } else { 12 }).map(|it| it as f32 / 11.0);
    let shares = steps(0)
        .flat_map(|x| steps(1).flat_map(move |y| steps(2).map(move |z| Vec3::new(x, y, z))));
    shares.map(|it| low + (high - low) * it).collect()
}

/// Fails unless each error is within `most`, and there are some.
#[track_caller]
pub fn assert_within(most: f32, errors: impl IntoIterator<Item = f32>) {
    let worst = errors.into_iter().map(f32::abs).max_by(f32::total_cmp).expect("there are errors");
    println!("{}: {worst} of {most}", std::panic::Location::caller());
    assert!(worst <= most, "the worst error is {worst}, and the bound {most}");
}

fn bilinear(scene: &Scene, texel: Vec2) -> Vec4 {
    let map = &scene.baked.as_ref().unwrap().maps.lightmap;
    let (first, share) = ((texel - 0.5).floor(), (texel - 0.5).fract_gl());
    let load = |x: usize, y: usize| {
        floats(map.texels[(first.y as usize + y) * map.size[0] as usize + first.x as usize + x])
    };
    load(0, 0).lerp(load(1, 0), share.x).lerp(load(0, 1).lerp(load(1, 1), share.x), share.y)
}

fn floats([low, high]: Halves) -> Vec4 {
    let float = |bits: u32| {
        let size = if bits == 0 { 0 } else { ((bits & 0x7fff) << 13) + (112 << 23) };
        f32::from_bits(size | ((bits & 0x8000) << 16))
    };
    [low & 0xffff, low >> 16, high & 0xffff, high >> 16].map(float).into()
}
