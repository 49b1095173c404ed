//! Three skinned tentacles behind a row of spheres, under a sun and a lamp that both cast shadows.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::light::CascadeShadowConfigBuilder;
use bevy::mesh::VertexAttributeValues;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;

const JOINTS: u16 = 8;
const BONE_M: f32 = 0.4;

#[derive(Clone, Copy, Resource)]
pub struct Variant {
    shadows: bool,
    bent: bool,
}

impl Variant {
    pub fn named(name: &str) -> Self {
        Self { shadows: name != "no-shadows", bent: name != "rest-pose" }
    }
}

pub fn camera() -> impl Bundle {
    let place = Transform::from_xyz(1.2, 3.0, 6.4).looking_at(Vec3::new(0.0, 0.9, 0.0), Vec3::Y);
    let sky = Camera { clear_color: Color::srgb(0.45, 0.6, 0.8).into(), ..default() };
    (Camera3d::default(), sky, Tonemapping::AcesFitted, place)
}

pub fn spawn(
    mut commands: Commands,
    variant: Res<Variant>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut poses: ResMut<Assets<SkinnedMeshInverseBindposes>>,
) {
    let mut paint = |base_color, metallic, perceptual_roughness| {
        MeshMaterial3d(materials.add(StandardMaterial {
            base_color,
            metallic,
            perceptual_roughness,
            ..default()
        }))
    };
    let floor = Mesh3d(meshes.add(Cylinder::new(4.2, 0.2).mesh().resolution(64)));
    commands.spawn((
        floor,
        paint(Color::srgb(0.75, 0.7, 0.62), 0.0, 0.9),
        Transform::from_xyz(0.0, -0.1, 0.0),
    ));

    let sphere = meshes.add(Sphere::new(0.42));
    for step in [0.0, 1.0, 2.0, 3.0, 4.0] {
        let finish =
            paint(Color::hsl(10.0 + 55.0 * step, 0.8, 0.55), step % 2.0, 0.2 + 0.12 * step);
        commands.spawn((
            Mesh3d(sphere.clone()),
            finish,
            Transform::from_xyz(1.1 * step - 2.2, 0.42, 1.7),
        ));
    }

    let mesh = meshes.add(tentacle());
    let lowered = |joint: u16| Mat4::from_translation(Vec3::NEG_Y * BONE_M * f32::from(joint));
    let inverse_bindposes = poses.add((0..JOINTS).map(lowered).collect::<Vec<_>>());
    for (x, bend) in [(-1.3, 0.3), (0.2, -0.12), (1.5, -0.36)] {
        let mut joints = vec![commands.spawn(Transform::from_xyz(x, 0.0, -0.4)).id()];
        let turn = Quat::from_rotation_z(if variant.bent { bend } else { 0.0 });
        while let Some(&parent) = joints.last().filter(|_| joints.len() < JOINTS.into()) {
            let place = Transform::from_xyz(0.0, BONE_M, 0.0).with_rotation(turn);
            joints.push(commands.spawn((place, ChildOf(parent))).id());
        }
        let skin = SkinnedMesh { inverse_bindposes: inverse_bindposes.clone(), joints };
        commands.spawn((
            Mesh3d(mesh.clone()),
            paint(Color::srgb(0.55, 0.2, 0.75), 0.0, 0.35),
            skin,
        ));
    }

    let shadow_maps_enabled = variant.shadows;
    commands.spawn((
        DirectionalLight { illuminance: 4000.0, shadow_maps_enabled, ..default() },
        CascadeShadowConfigBuilder {
            num_cascades: 2,
            first_cascade_far_bound: 7.0,
            maximum_distance: 16.0,
            ..default()
        }
        .build(),
        Transform::from_xyz(-4.0, 6.0, 3.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    let lamp = PointLight {
        color: Color::srgb(1.0, 0.6, 0.3),
        intensity: 4e5,
        shadow_maps_enabled,
        ..default()
    };
    commands.spawn((lamp, Transform::from_xyz(2.5, 2.5, 3.0)));
}

/// A tapering tube up the Y axis, each ring shared between the two joints nearest to it.
fn tentacle() -> Mesh {
    let height = BONE_M * f32::from(JOINTS - 1);
    let shape = ConicalFrustum { radius_top: 0.03, radius_bottom: 0.34, height };
    let mesh =
        shape.mesh().resolution(24).segments(28).build().translated_by(Vec3::Y * height / 2.0);
    let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION).and_then(|it| it.as_float3());
    let bind = |&[_, y, _]: &[f32; 3]| {
        let lower = ((y / BONE_M) as u16).min(JOINTS - 2);
        let weight = y / BONE_M - f32::from(lower);
        ([lower, lower + 1, 0, 0], [1.0 - weight, weight, 0.0, 0.0])
    };
    let (joints, weights): (Vec<_>, Vec<_>) =
        positions.unwrap_or_default().iter().map(bind).unzip();
    mesh.with_inserted_attribute(
        Mesh::ATTRIBUTE_JOINT_INDEX,
        VertexAttributeValues::Uint16x4(joints),
    )
    .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, weights)
}
