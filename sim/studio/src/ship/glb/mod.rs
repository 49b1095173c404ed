//! Writes objects as a binary glTF file.

mod materials;

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::Pod;
use glam::DAffine3;
use serde_json::{Value, json};
use twinpass_frame::{Attributes, Mesh, Slot};
use twinpass_scene::{Bounds, Object, append};

use self::materials::Materials;

/// glTF takes its codes from OpenGL.
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

/// A GLB file with a node for each name, which holds those objects where they stand. Pictures are
/// stored as PNG. glTF has no place for a material's pattern or burns, so they are left out.
pub fn glb(nodes: &[(String, Vec<Object>)]) -> Vec<u8> {
    with_spares(nodes, &[])
}

/// As [`glb`], with further nodes that the file's scene doesn't show.
pub(super) fn with_spares(
    shown: &[(String, Vec<Object>)],
    spare: &[(String, Vec<Object>)],
) -> Vec<u8> {
    let (mut writer, mut nodes, mut meshes) = (Writer::default(), Vec::new(), Vec::new());
    for (name, objects) in shown.iter().chain(spare) {
        let drawn = objects.iter().filter(|object| !object.mesh.indices.is_empty());
        let primitives = Vec::from_iter(drawn.map(|object| writer.primitive(object)));
        if primitives.is_empty() {
            nodes.push(json!({ "name": name }));
        } else {
            nodes.push(json!({ "name": name, "mesh": meshes.len() }));
            meshes.push(json!({ "name": name, "primitives": primitives }));
        }
    }
    let Writer { mut buffer, accessors, materials, .. } = writer;
    let mut document = json!({
        "asset": { "version": "2.0", "generator": "Twinpass" },
        "scene": 0,
        "scenes": [{ "nodes": Vec::from_iter(0..shown.len()) }],
    });
    let paint = materials.finish(&mut buffer);
    let buffers = (!buffer.bytes.is_empty()).then(|| json!({ "byteLength": buffer.bytes.len() }));
    let lists = [
        ("nodes", nodes),
        ("meshes", meshes),
        ("accessors", accessors),
        ("bufferViews", buffer.views),
        ("buffers", Vec::from_iter(buffers)),
    ];
    // glTF forbids an empty list.
    for (key, list) in lists.into_iter().chain(paint).filter(|(_, list)| !list.is_empty()) {
        document[key] = list.into();
    }
    container(document.to_string().into_bytes(), &buffer.bytes)
}

#[derive(Default)]
struct Writer {
    buffer: Buffer,
    accessors: Vec<Value>,
    materials: Materials,
    /// The primitives that needed no moving, by the address of their mesh and their material's number.
    written: HashMap<(usize, usize), Value>,
}

/// The file's binary chunk.
#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
}

impl Writer {
    fn primitive(&mut self, object: &Object) -> Value {
        let material = self.materials.number(&object.material);
        if object.world_from_model != DAffine3::IDENTITY {
            let mut placed = Mesh::default();
            append(&mut placed, &object.mesh, object.world_from_model);
            return self.write(&placed, object, material);
        }
        let key = (Arc::as_ptr(&object.mesh).addr(), material);
        if !self.written.contains_key(&key) {
            let primitive = self.write(&object.mesh, object, material);
            self.written.insert(key, primitive);
        }
        self.written[&key].clone()
    }

    /// Writes the attributes of `mesh` that `object`'s material reads.
    fn write(&mut self, mesh: &Mesh, object: &Object, material: usize) -> Value {
        let (position, bounds) =
            (self.vectors(&mesh.positions), Bounds::of_positions(&mesh.positions));
        self.accessors[position]["min"] = json!(bounds.low.to_array());
        self.accessors[position]["max"] = json!(bounds.high.to_array());
        let normal = self.attribute(mesh, |it| it.normal);
        let mut attributes = json!({ "POSITION": position, "NORMAL": normal });
        if object.material.map(Slot::Normal).is_some() {
            attributes["TANGENT"] = self.attribute(mesh, |it| it.tangent).into();
        }
        let uv_sets = object.material.maps.iter().flatten().map(|map| map.uv_set + 1).max();
        for set in 0..uv_sets.unwrap_or(0) {
            attributes[format!("TEXCOORD_{set}")] = self.attribute(mesh, |it| it.uv[set]).into();
        }
        if mesh.attributes.iter().any(|it| it.colour != [1.0; 4]) {
            attributes["COLOR_0"] = self.attribute(mesh, |it| it.colour).into();
        }
        let indices = self.accessor(&mesh.indices, "SCALAR", UNSIGNED_INT, ELEMENT_ARRAY_BUFFER);
        json!({ "attributes": attributes, "indices": indices, "material": material })
    }

    fn attribute<const N: usize>(
        &mut self,
        mesh: &Mesh,
        pick: impl Fn(&Attributes) -> [f32; N],
    ) -> usize {
        self.vectors(&Vec::from_iter(mesh.attributes.iter().map(pick)))
    }

    fn vectors<const N: usize>(&mut self, vectors: &[[f32; N]]) -> usize {
        self.accessor(vectors, &format!("VEC{N}"), FLOAT, ARRAY_BUFFER)
    }

    fn accessor(&mut self, items: &[impl Pod], shape: &str, component: u32, target: u32) -> usize {
        let view = self.buffer.view(bytemuck::cast_slice(items));
        self.buffer.views[view]["target"] = target.into();
        self.accessors.push(json!({
            "bufferView": view, "componentType": component, "type": shape, "count": items.len(),
        }));
        self.accessors.len() - 1
    }
}

impl Buffer {
    fn view(&mut self, bytes: &[u8]) -> usize {
        let offset = self.bytes.len();
        self.views.push(json!({ "buffer": 0, "byteOffset": offset, "byteLength": bytes.len() }));
        self.bytes.extend_from_slice(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }
}

fn container(mut json: Vec<u8>, binary: &[u8]) -> Vec<u8> {
    json.resize(json.len().next_multiple_of(4), b' ');
    let mut file = b"glTF\x02\0\0\0\0\0\0\0".to_vec();
    for (kind, chunk) in [(b"JSON", json.as_slice()), (b"BIN\0", binary)] {
        if !chunk.is_empty() {
            file.extend((chunk.len() as u32).to_le_bytes().iter().chain(kind));
            file.extend_from_slice(chunk);
        }
    }
    let length = file.len() as u32;
    file[8..12].copy_from_slice(&length.to_le_bytes());
    file
}
