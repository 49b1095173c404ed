//! A folder of small assets for scene files to name.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{DAffine3, Vec3, dvec3};
use tempfile::TempDir;
use twinpass_scene::Object;
use twinpass_scene::convex::Convex;
use twinpass_script::{Error, Script};
use twinpass_studio::{Options, Subject};
use twinpass_world::Scenario;

pub const CHECKS: [&str; 3] = ["holes", "finite", "light-sum"];
pub const VERSION_1: &str = include_str!("../fixtures/version-1.toml");

/// One triangle, from (0, 0, 0) to (0, 1, 0) and (−1, 0, 0), which each clip raises by 1 m in 1 s.
const LIFT: &str = r#"{
    "asset": {"version": "2.0"},
    "buffers": [{"uri": "lift.bin", "byteLength": 44}],
    "bufferViews": [{"buffer": 0, "byteLength": 44}],
    "accessors": [
        {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3},
        {"bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": 2, "byteOffset": 36},
        {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 2}
    ],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "nodes": [{"mesh": 0}],
    "animations": [CLIPS]
}"#;
const CLIP: &str = r#"{
    "name": "NAME",
    "samplers": [{"input": 1, "output": 2}],
    "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]
}"#;

/// Holds `lift.gltf`, `lift.bake`, the still model `dart.glb`, and its `dart.ship.toml`.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        let numbers: [f32; 11] = [0.0, 0.0, 0.0, 0.0, 1.0, 0.0, -1.0, 0.0, 0.0, 0.0, 1.0];
        folder.write("lift.bin", numbers.map(f32::to_le_bytes).concat());
        let clips = ["Jump_Idle", "Idle", "Walk", "Run"].map(|name| CLIP.replace("NAME", name));
        let lift = folder.write("lift.gltf", LIFT.replace("CLIPS", &clips.join(",")));
        let subject = Subject::model("lift".into(), &twinpass_scene::import(&lift).unwrap().scene);
        let baking = twinpass_studio::bake(&[subject], &Options::default()).unwrap();
        folder.write("lift.bake", twinpass_studio::encode(&baking.characters).unwrap());

        let part = |name: &str, x| {
            let mesh = Arc::new(Convex::cuboid(Vec3::splat(2.0)).mesh);
            let place = DAffine3::from_translation(dvec3(x, 0.0, 0.0));
            (name.into(), vec![Object::new(mesh, Arc::default(), place)])
        };
        folder
            .write("dart.glb", twinpass_studio::ship::glb(&[part("body", 0.0), part("wing", 2.0)]));
        folder.write("dart.ship.toml", include_str!("../fixtures/dart.ship.toml"));
        folder
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::write(&path, contents).unwrap();
        path
    }

    /// Reads `text` as the whole of `scene.toml`.
    pub fn read_whole(&self, text: impl AsRef<[u8]>) -> Result<Script, Error> {
        twinpass_script::read(&self.write("scene.toml", text), &CHECKS)
    }
}

/// Reads the file that has `body` from its second line on.
pub fn read(body: &str) -> Result<Script, Error> {
    Folder::new().read_whole(format!("version = 1\n{body}\n[end]\n"))
}

#[track_caller]
pub fn scenario(body: &str) -> Scenario {
    read(body).unwrap_or_else(|refusal| panic!("{refusal}")).scenario
}
