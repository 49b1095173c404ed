//! Builds glTF files in code.

use std::fs;
use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use bytemuck::{Pod, cast_slice};
use image::{ImageFormat, RgbImage};
use serde_json::{Value, json};
use tempfile::TempDir;
use twinpass_frame::{Material, Mesh, Rigging};
use twinpass_scene::{Imported, Moment, Planner, Scene, Shot, import};

pub const I8: u32 = 5120;
pub const U8: u32 = 5121;
pub const I16: u32 = 5122;
pub const U16: u32 = 5123;
pub const U32: u32 = 5125;
pub const F32: u32 = 5126;

pub const PRIMITIVE: &str = "/meshes/0/primitives/0";
pub const LIGHTS: &str = "/extensions/KHR_lights_punctual/lights";
/// Faces +Z.
pub const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
/// Lays a picture on [`TRIANGLE`], upright.
pub const UVS: [[f32; 2]; 3] = [[0.0, 1.0], [1.0, 1.0], [0.0, 0.0]];

/// A document and its one buffer.
#[derive(Clone)]
pub struct Model {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Model {
    /// One node with one primitive, which has no attributes.
    pub fn bare() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scene": 0,
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"name": "Wing", "primitives": [{"attributes": {}}]}],
            "buffers": [{"byteLength": 0}],
        });
        Self { json, binary: Vec::new() }
    }

    pub fn of(positions: &[[f32; 3]]) -> Self {
        Self::bare().attribute("POSITION", F32, positions)
    }

    pub fn triangle() -> Self {
        Self::of(&TRIANGLE)
    }

    /// A triangle whose material has `picture` for its base colour.
    pub fn textured(picture: &[u8]) -> Self {
        let mut model = Self::triangle().attribute("TEXCOORD_0", F32, &UVS);
        let view = model.view(picture);
        model
            .set("/images", json!([{"bufferView": view}]))
            .set("/textures", json!([{"source": 0}]))
            .material(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}))
    }

    /// A triangle bound, by weights in bytes, to the joints of nodes 1 and 2.
    pub fn skinned(weights: [u8; 4]) -> Self {
        let joints = [json!({"translation": [10, 0, 0]}), json!({"translation": [10, 3000, 0]})];
        Self::triangle()
            .attribute("JOINTS_0", U8, &[[0u8, 1, 0, 0]; 3])
            .attribute("WEIGHTS_0", U8, &[weights; 3])
            .set("/accessors/2/normalized", true)
            .set("/nodes", json!([{"mesh": 0, "skin": 0}, joints[0], joints[1]]))
            .set("/skins", json!([{"name": "Rig", "joints": [1, 2]}]))
    }

    /// Sets the value at a JSON pointer, making any objects that are missing on the way.
    pub fn set(mut self, pointer: &str, value: impl Into<Value>) -> Self {
        *pointer.split('/').skip(1).fold(&mut self.json, |parent, key| {
            match key.parse::<usize>() {
                Ok(index) => &mut parent[index],
                Err(_) => &mut parent[key],
            }
        }) = value.into();
        self
    }

    pub fn without(mut self, pointer: &str) -> Self {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        self.json.pointer_mut(parent).unwrap().as_object_mut().unwrap().remove(key).unwrap();
        self
    }

    pub fn primitive(self, key: &str, value: impl Into<Value>) -> Self {
        self.set(&format!("{PRIMITIVE}/{key}"), value)
    }

    pub fn material(self, material: Value) -> Self {
        self.set("/materials", json!([material])).primitive("material", 0)
    }

    pub fn attribute<T: Pod, const N: usize>(
        mut self,
        name: &str,
        kind: u32,
        data: &[[T; N]],
    ) -> Self
    where
        [T; N]: Pod,
    {
        let accessor = self.accessor(kind, &format!("VEC{N}"), data);
        self.primitive(&format!("attributes/{name}"), accessor)
    }

    /// Has the primitive's one morph target change the attribute `name`.
    pub fn target(mut self, name: &str, changes: &[[f32; 3]]) -> Self {
        let accessor = self.accessor(F32, "VEC3", changes);
        let targets = &self.json.pointer(PRIMITIVE).unwrap()["targets"];
        let targets = if targets.is_null() { json!([{}]) } else { targets.clone() };
        self.primitive("targets", targets).primitive(&format!("targets/0/{name}"), accessor)
    }

    /// Adds an animation of one channel.
    pub fn animated<T: Pod, const N: usize>(
        mut self,
        node: usize,
        path: &str,
        interpolation: &str,
        times_s: &[f32],
        kind: u32,
        keys: &[[T; N]],
    ) -> Self
    where
        [T; N]: Pod,
    {
        let input = self.accessor(F32, "SCALAR", times_s);
        let shape = if N == 1 { "SCALAR".into() } else { format!("VEC{N}") };
        let output = self.accessor(kind, &shape, keys);
        let sampler = json!({"input": input, "output": output, "interpolation": interpolation});
        let channel = json!({"sampler": 0, "target": {"node": node, "path": path}});
        self.push("animations", json!({"samplers": [sampler], "channels": [channel]}));
        self
    }

    /// Adds `light` to the scene, on a node of its own 2 m along +Z.
    pub fn lit(mut self, light: Value) -> Self {
        let extensions = json!({"KHR_lights_punctual": {"light": 0}});
        let node = self.push("nodes", json!({"translation": [0, 0, 2], "extensions": extensions}));
        self.set("/scenes/0/nodes", [0, node]).set(LIGHTS, json!([light]))
    }

    pub fn indices<T: Pod>(mut self, kind: u32, data: &[T]) -> Self {
        let accessor = self.accessor(kind, "SCALAR", data);
        self.primitive("indices", accessor)
    }

    pub fn accessor<T: Pod>(&mut self, kind: u32, shape: &str, data: &[T]) -> usize {
        let (view, count) = (self.view(data), data.len());
        let accessor =
            json!({"bufferView": view, "componentType": kind, "type": shape, "count": count});
        self.push("accessors", accessor)
    }

    pub fn view<T: Pod>(&mut self, data: &[T]) -> usize {
        let (offset, length) = (self.binary.len(), size_of_val(data));
        self.binary.extend(cast_slice::<T, u8>(data));
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = self.binary.len().into();
        self.push("bufferViews", json!({"buffer": 0, "byteOffset": offset, "byteLength": length}))
    }

    pub fn push(&mut self, list: &str, element: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([]));
        let list = list.as_array_mut().unwrap();
        list.push(element);
        list.len() - 1
    }

    /// Compresses a view with meshopt. What it held is to be found in `encoded` alone.
    pub fn compressed(mut self, view: usize, mode: &str, stride: usize, encoded: &[u8]) -> Self {
        let length = self.json["bufferViews"][view]["byteLength"].as_u64().unwrap() as usize;
        let stored = self.view(encoded);
        let mut how = self.json["bufferViews"][stored].clone();
        (how["mode"], how["byteStride"]) = (mode.into(), stride.into());
        how["count"] = (length / stride).into();
        let fallback = self.push("buffers", json!({"byteLength": length}));
        let extensions = json!({"EXT_meshopt_compression": how});
        let compressed =
            json!({"buffer": fallback, "byteLength": length, "extensions": extensions});
        self.set(&format!("/bufferViews/{view}"), compressed)
            .set("/extensionsRequired", json!(["EXT_meshopt_compression"]))
    }

    pub fn glb(&self) -> Vec<u8> {
        let word = |number: usize| (number as u32).to_le_bytes();
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let text = [&word(text.len()), &b"JSON"[..], &text].concat();
        let binary = [&word(self.binary.len()), &b"BIN\0"[..], &self.binary].concat();
        [&b"glTF"[..], &word(2), &word(12 + text.len() + binary.len()), &text, &binary].concat()
    }

    /// JSON that refers to its buffer by `uri`.
    pub fn gltf(&self, uri: &str) -> String {
        format!("{:#}", self.clone().set("/buffers/0/uri", uri).json)
    }

    pub fn embedded(&self) -> String {
        self.gltf(&data_uri(&self.binary))
    }

    #[track_caller]
    pub fn import(&self) -> Imported {
        imported(&folder(&[("model", &self.glb())]).path().join("model"))
    }

    /// The mesh of the first object.
    #[track_caller]
    pub fn mesh(&self) -> Arc<Mesh> {
        self.import().scene.objects[0].mesh.clone()
    }

    /// The material of the first object.
    #[track_caller]
    pub fn paint(&self) -> Arc<Material> {
        self.import().scene.objects[0].material.clone()
    }
}

pub fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes))
}

/// A picture of one colour.
pub fn picture(format: ImageFormat, [width, height]: [u32; 2], colour: [u8; 3]) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    RgbImage::from_pixel(width, height, colour.into()).write_to(&mut file, format).unwrap();
    file.into_inner()
}

pub fn png() -> Vec<u8> {
    picture(ImageFormat::Png, [4, 2], [200, 100, 50])
}

pub fn jpeg() -> Vec<u8> {
    picture(ImageFormat::Jpeg, [16, 16], [200, 100, 50])
}

/// A temporary folder that holds `files`.
pub fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

/// The file at `path`, which must import as a sound scene.
#[track_caller]
pub fn imported(path: &Path) -> Imported {
    let imported = import(path).unwrap_or_else(|error| panic!("{error}"));
    assert_sound(&imported.scene);
    imported
}

/// Asserts a prompt refusal, on one line that names the file and holds each of `phrases`.
#[track_caller]
pub fn assert_refused(path: &Path, phrases: &[&str]) {
    let start = Instant::now();
    let message = import(path).expect_err(phrases[0]).to_string();
    assert!(start.elapsed() < Duration::from_secs(1), "{:?} for: {message}", start.elapsed());
    let cause = message.strip_prefix(path.to_str().unwrap()).expect(&message);
    assert!(!cause.contains('\n'), "{message}");
    for phrase in phrases {
        assert!(cause.contains(phrase), "no {phrase:?} in: {message}");
    }
}

/// Asserts all that the passes take on trust.
#[track_caller]
pub fn assert_sound(scene: &Scene) {
    let finite = |numbers: &[f32]| numbers.iter().all(|number| number.is_finite());
    let unit = |vector: &[f32]| glam::Vec3::from_slice(vector).is_normalized();
    let planner = Planner::new(scene);
    let shapes = planner.instant(&Moment::default()).shapes;
    let levels =
        shapes.iter().flat_map(|it| it.detail.levels.iter().map(|level| (level, it.material)));
    for (level, material) in levels {
        let Mesh { positions, attributes, indices } = &*level.mesh;
        assert!(!indices.is_empty() && indices.len() % 3 == 0);
        assert!(indices.iter().all(|&index| (index as usize) < positions.len()));
        assert_eq!(positions.len(), attributes.len());
        assert!(finite(cast_slice(positions)) && finite(cast_slice(attributes)));
        for it in attributes {
            assert!(unit(&it.normal) && unit(&it.tangent) && it.tangent[3].abs() == 1.0, "{it:?}");
        }
        if let Some(Rigging { influences, morphs }) = level.deform.rigging().map(Arc::as_ref) {
            assert!(influences.len() == positions.len() && morphs.len() % positions.len() == 0);
            assert!(finite(cast_slice(morphs)));
            influences.iter().for_each(|it| assert_near(&[it.weights.iter().sum()], &[1.0]));
        }
        let paint = twinpass_frame::uniforms::Paint::from(&**material);
        assert!(finite(cast_slice(&[paint])), "{paint:?}");
        assert!(material.maps.iter().flatten().all(|map| map.uv_set < 2));
    }
    assert_eq!(scene.cameras.len(), 4);
    for (camera, tick) in scene.cameras.iter().zip([0, 7, 31, 1000]) {
        let moment = Moment { tick, clip: None };
        let frame = planner.frame(&Shot { moment, ..Shot::new(&[*camera], [64, 48]) });
        let pane = &frame.panes[0];
        let views = Vec::from_iter(pane.cascades.iter().chain([&pane.sight]).map(|it| it.view));
        assert!(camera.near_m > 0.0 && finite(cast_slice(&views)), "{camera:?}");
        assert!(finite(cast_slice(&frame.objects)));
        assert!(pane.lamps.iter().all(|it| finite(&it.light.position) && finite(&it.light.colour)));
        for skin in &frame.skins {
            assert!(finite(cast_slice(&skin.bones)) && finite(&skin.morph_weights));
            let Rigging { influences, morphs } = &**skin.deform.rigging().unwrap();
            assert!(
                influences
                    .iter()
                    .flat_map(|it| it.joints)
                    .all(|it| (it as usize) < skin.bones.len())
            );
            assert_eq!(morphs.len(), influences.len() * skin.morph_weights.len());
        }
    }
}

/// Each triangle's corners, in order.
pub fn corners(mesh: &Mesh) -> Vec<[f32; 3]> {
    mesh.indices.iter().map(|&index| mesh.positions[index as usize]).collect()
}

#[track_caller]
pub fn assert_near(actual: &[f32], expected: &[f32]) {
    let near = actual.iter().zip(expected).all(|(one, other)| (one - other).abs() < 1e-5);
    assert!(near && actual.len() == expected.len(), "{actual:?} isn't {expected:?}");
}
