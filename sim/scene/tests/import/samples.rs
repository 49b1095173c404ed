//! Real exporters' files, from `models/` in the folder that `TWINPASS_SAMPLES` names.

use std::fs;
use std::path::{Path, PathBuf};

use glam::{Vec3, Vec4};
use twinpass_frame::Mesh;
use twinpass_scene::{Moment, Planner, Scene};

use crate::framing::least_fill_at;
use crate::model::*;

fn models() -> Option<PathBuf> {
    let samples = std::env::var_os("TWINPASS_SAMPLES");
    if samples.is_none() {
        eprintln!("skipped: TWINPASS_SAMPLES isn't set");
    }
    Some(Path::new(&samples?).join("models"))
}

fn models_under(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| models_under(&entry.unwrap().path())).collect(),
        _ if path.extension().is_some_and(|it| it == "gltf" || it == "glb") => vec![path.into()],
        _ => Vec::new(),
    }
}

#[test]
fn every_model_imports_and_fills_the_picture() {
    let Some(models) = models() else { return };
    let paths = models_under(&models);
    assert!(!paths.is_empty());
    for path in paths {
        let scene = imported(&path).scene;
        let clips = scene.clips().into_iter().map(|clip| Some(clip.into())).chain([None]);
        let moments =
            clips.flat_map(|clip| [0, 19, 47].map(|tick| Moment { tick, clip: clip.clone() }));
        let fill = moments.map(|moment| least_fill_at(&scene, &moment)).fold(0.0, f32::max);
        // A figure leaves room for wherever it goes.
        let least = if scene.figures.is_empty() { 0.9 } else { 0.4 };
        assert!(fill > least, "{} fills {fill}", path.display());
    }
}

#[test]
fn the_triangles_are_all_there() {
    let Some(models) = models() else { return };
    for (name, triangles) in [
        ("FlightHelmet/FlightHelmet.gltf", 94_722),
        ("Fox/glTF-Binary/Fox.glb", 576),
        ("KayKitKnight/Knight.glb", 6952),
        ("MeshPrimitiveModes/glTF/MeshPrimitiveModes.gltf", 16 + 8 * (7 + 6 + 7 + 6)),
        ("NegativeScaleTest/glTF-Binary/NegativeScaleTest.glb", 7724),
    ] {
        let scene = imported(&models.join(name)).scene;
        let planner = Planner::new(&scene);
        let shapes = planner.instant(&Moment::default()).shapes;
        let indices: usize = shapes.iter().map(|it| it.detail.levels[0].mesh.indices.len()).sum();
        assert_eq!(indices / 3, triangles, "{name}");
    }
}

#[test]
fn the_box_is_the_same_however_it_is_stored() {
    let Some(models) = models() else { return };
    for name in [
        "Box/glTF/Box.gltf",
        "Box/glTF-Binary/Box.glb",
        "Box/glTF-Embedded/Box.gltf",
        "BoxInterleaved/glTF-Binary/BoxInterleaved.glb",
        "BoxMeshopt/BoxMeshopt.glb",
    ] {
        let Scene { objects, .. } = imported(&models.join(name)).scene;
        let (mesh, world_from_model) =
            (&objects[0].mesh, objects[0].world_from_model.as_affine3a());
        assert_eq!((mesh.positions.len(), mesh.indices.len()), (24, 36), "{name}");
        for (&position, attributes) in mesh.positions.iter().zip(&mesh.attributes) {
            let corner = world_from_model.transform_point3(position.into());
            let normal = world_from_model.transform_vector3(attributes.normal.into()).normalize();
            assert!(corner.abs().abs_diff_eq(Vec3::splat(0.5), 1e-3), "{name}: {corner}");
            assert!((corner.dot(normal) - 0.5).abs() < 1e-2, "{name}: {normal}");
        }
    }
}

#[test]
fn made_tangents_match_those_that_blender_exported() {
    let Some(models) = models() else { return };
    let path = models.join("NormalTangentMirrorTest/glTF-Binary/NormalTangentMirrorTest.glb");
    let mut file = fs::read(&path).unwrap();
    let name = file.windows(7).position(|bytes| bytes == b"TANGENT").unwrap();
    file[name] = b'_';
    let tangents = |path: &Path| {
        let Mesh { attributes, indices, .. } = &*imported(path).scene.objects[0].mesh.clone();
        indices.iter().map(|&at| Vec4::from(attributes[at as usize].tangent)).collect::<Vec<_>>()
    };
    let made = tangents(&folder(&[("model", &file)]).path().join("model"));
    for (made, given) in made.into_iter().zip(tangents(&path)) {
        assert!(made.abs_diff_eq(given, 0.01), "{made} isn't {given}");
    }
}
