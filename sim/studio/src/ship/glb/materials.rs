//! Writes materials as the importer reads them.

use std::collections::BTreeSet;
use std::sync::Arc;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use rayon::prelude::*;
use serde_json::{Value, json};
use twinpass_frame::{Filter, Map, Material, Sampler, Slot, Texture, Wrap};

use super::Buffer;

/// The materials that have been used so far, and what they use.
#[derive(Default)]
pub struct Materials {
    sources: Vec<Arc<Material>>,
    written: Vec<Value>,
    pictures: Vec<Arc<Texture>>,
    samplers: Vec<Value>,
    textures: Vec<Value>,
    extensions: BTreeSet<&'static str>,
}

impl Materials {
    pub fn number(&mut self, material: &Arc<Material>) -> usize {
        let number = place(&mut self.sources, material.clone(), Arc::ptr_eq);
        if number == self.written.len() {
            let written = self.material(material);
            self.written.push(written);
        }
        number
    }

    /// Adds the pictures to `buffer`, and gives the document's lists by name.
    pub fn finish(self, buffer: &mut Buffer) -> [(&'static str, Vec<Value>); 5] {
        let encoded: Vec<_> = self.pictures.par_iter().map(|picture| png(picture)).collect();
        let image =
            |png: &Vec<u8>| json!({ "bufferView": buffer.view(png), "mimeType": "image/png" });
        [
            ("materials", self.written),
            ("textures", self.textures),
            ("samplers", self.samplers),
            ("images", encoded.iter().map(image).collect()),
            ("extensionsUsed", self.extensions.into_iter().map(Value::from).collect()),
        ]
    }

    fn material(&mut self, material: &Material) -> Value {
        const SURFACE: &str = "pbrMetallicRoughness";
        // A power of two, so that the importer's product is the emission to the bit.
        let brightest = material.emission.into_iter().fold(0.0, f32::max);
        let exponent = if brightest > 1.0 { libm::frexpf(brightest).1 } else { 0 };
        let strength = libm::ldexp(1.0, exponent);
        let mut written = json!({
            SURFACE: {
                "baseColorFactor": material.base_colour,
                "metallicFactor": material.metal,
                "roughnessFactor": material.roughness,
            },
            "emissiveFactor": material.emission.map(|it| f64::from(it) / strength),
            "doubleSided": material.double_sided,
        });
        if material.blended {
            written["alphaMode"] = "BLEND".into();
        } else if let Some(cutoff) = material.alpha_cutoff {
            (written["alphaMode"], written["alphaCutoff"]) = ("MASK".into(), cutoff.into());
        }
        if strength > 1.0 {
            let body = json!({ "emissiveStrength": strength });
            self.extend(&mut written, "KHR_materials_emissive_strength", body);
        }
        if material.unlit {
            self.extend(&mut written, "KHR_materials_unlit", json!({}));
        }
        for slot in Slot::ALL {
            let Some(map) = material.map(slot) else { continue };
            let mut info = self.texture_info(map);
            match slot {
                Slot::BaseColour => written[SURFACE]["baseColorTexture"] = info,
                Slot::MetalRoughness => written[SURFACE]["metallicRoughnessTexture"] = info,
                Slot::Emission => written["emissiveTexture"] = info,
                Slot::Normal => {
                    info["scale"] = material.normal_scale.into();
                    written["normalTexture"] = info;
                }
                Slot::Occlusion => {
                    info["strength"] = material.occlusion_strength.into();
                    written["occlusionTexture"] = info;
                }
            }
        }
        written
    }

    fn texture_info(&mut self, map: &Map) -> Value {
        let source = place(&mut self.pictures, map.texture.clone(), Arc::ptr_eq);
        let sampler = place(&mut self.samplers, sampler(map.sampler), Value::eq);
        let texture = json!({ "source": source, "sampler": sampler });
        let index = place(&mut self.textures, texture, Value::eq);
        let mut info = json!({ "index": index, "texCoord": map.uv_set });
        if map.transform != Map::new(map.texture.clone()).transform {
            self.extend(&mut info, "KHR_texture_transform", transform(map.transform));
        }
        info
    }

    fn extend(&mut self, holder: &mut Value, extension: &'static str, body: Value) {
        holder["extensions"][extension] = body;
        self.extensions.insert(extension);
    }
}

/// The place of `item` in `list`, where it is put if it is new.
fn place<T>(list: &mut Vec<T>, item: T, is_same: fn(&T, &T) -> bool) -> usize {
    list.iter().position(|it| is_same(it, &item)).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

/// The scale, rotation and offset that make these rows. glTF has no shear.
fn transform(rows: [[f32; 3]; 2]) -> Value {
    let [[a, b, right], [c, d, down]] = rows.map(|row| row.map(f64::from));
    let rotation_rad = if a == 0.0 && c == 0.0 { libm::atan2(b, d) } else { libm::atan2(-c, a) };
    let (sine, cosine) = libm::sincos(rotation_rad);
    let scale = [cosine * a - sine * c, sine * b + cosine * d];
    json!({ "offset": [right, down], "rotation": rotation_rad, "scale": scale })
}

fn sampler(Sampler { wrap, magnify, minify, mips }: Sampler) -> Value {
    let [wrap_s, wrap_t] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => 10497,
        Wrap::Clamp => 33071,
        Wrap::Mirror => 33648,
    });
    // Each of OpenGL's codes for a nearest filter is followed by that for a linear one.
    let step = |filter| u32::from(filter == Filter::Linear);
    let minify = mips.map_or(9728, |mips| 9984 + 2 * step(mips)) + step(minify);
    json!({ "wrapS": wrap_s, "wrapT": wrap_t, "magFilter": 9728 + step(magnify), "minFilter": minify })
}

/// The first level of `picture`, with no loss.
fn png(picture: &Texture) -> Vec<u8> {
    let (mut bytes, [width, height]) = (Vec::new(), picture.size);
    let pixels = bytemuck::cast_slice(&picture.texels[..width as usize * height as usize]);
    PngEncoder::new_with_quality(&mut bytes, CompressionType::Fast, FilterType::Adaptive)
        .write_image(pixels, width, height, ExtendedColorType::Rgba8)
        .expect("the size is that of the pixels");
    bytes
}
