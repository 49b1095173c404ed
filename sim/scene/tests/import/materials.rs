//! Factors, maps, samplers and pictures.

use std::f32::consts::FRAC_PI_2;
use std::io::Cursor;

use image::{DynamicImage, ImageBuffer, ImageFormat};
use serde_json::{Value, json};
use twinpass_frame::{Filter, Map, Material, Sampler, Slot, Wrap};

use crate::model::*;

const BASE_COLOUR: &str = "/materials/0/pbrMetallicRoughness/baseColorTexture";

fn base_map(model: &Model) -> Map {
    model.paint().map(Slot::BaseColour).unwrap().clone()
}

#[test]
fn no_material_means_the_default_one() {
    assert_eq!(*Model::triangle().paint(), Material::default());
}

#[test]
fn factors_are_read() {
    let check = |given: Value, expected: Material| {
        assert_eq!(*Model::triangle().material(given).paint(), expected);
    };
    let plain = Material::default;
    check(json!({}), plain());
    let base_colour = [0.5, 0.25, 0.0, 0.75];
    let surface =
        json!({"baseColorFactor": base_colour, "metallicFactor": 0, "roughnessFactor": 0.5});
    check(
        json!({"pbrMetallicRoughness": surface}),
        Material { base_colour, metal: 0.0, roughness: 0.5, ..plain() },
    );
    check(json!({"alphaCutoff": 0.25}), plain());
    check(json!({"alphaMode": "MASK"}), Material { alpha_cutoff: Some(0.5), ..plain() });
    check(
        json!({"alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true}),
        Material { alpha_cutoff: Some(0.25), double_sided: true, ..plain() },
    );
    check(
        json!({"alphaMode": "BLEND", "alphaCutoff": 0.25}),
        Material { blended: true, ..plain() },
    );
    check(
        json!({"extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}}),
        Material { base_colour: [1.0, 1.0, 1.0, 0.25], blended: true, ..plain() },
    );
    check(json!({"extensions": {"KHR_materials_transmission": {}}}), plain());
    check(json!({"extensions": {"KHR_materials_unlit": {}}}), Material { unlit: true, ..plain() });
    let strength = json!({"KHR_materials_emissive_strength": {"emissiveStrength": 8}});
    check(
        json!({"emissiveFactor": [1, 0.5, 0], "extensions": strength}),
        Material { emission: [8.0, 4.0, 0.0], ..plain() },
    );
}

#[test]
fn each_texture_reaches_its_slot() {
    let image = |width| json!({"uri": data_uri(&picture(ImageFormat::Png, [width, 1], [0; 3]))});
    let paint = Model::triangle()
        .set("/images", [1, 2, 3, 4, 5].map(image))
        .set("/textures", [0, 1, 2, 3, 4].map(|source| json!({"source": source})))
        .material(json!({
            "pbrMetallicRoughness": {
                "baseColorTexture": {"index": 0},
                "metallicRoughnessTexture": {"index": 1},
            },
            "normalTexture": {"index": 2, "scale": -2},
            "occlusionTexture": {"index": 3, "strength": 0.5},
            "emissiveTexture": {"index": 4},
        }))
        .paint();
    assert_eq!(Slot::ALL.map(|slot| paint.map(slot).unwrap().texture.size[0]), [1, 2, 3, 4, 5]);
    assert_eq!((paint.normal_scale, paint.occlusion_strength), (-2.0, 0.5));
}

#[test]
fn a_map_reads_the_coordinates_that_it_names() {
    let model = Model::textured(&png()).attribute("TEXCOORD_1", F32, &[[0.25f32; 2]; 3]).attribute(
        "TEXCOORD_2",
        F32,
        &[[0.5f32; 2]; 3],
    );
    let check = |info: Value, expected: [f32; 2]| {
        let model = model.clone().set(BASE_COLOUR, info);
        assert_eq!(model.mesh().attributes[0].uv[base_map(&model).uv_set], expected);
    };
    check(json!({"index": 0}), UVS[0]);
    check(json!({"index": 0, "texCoord": 1}), [0.25; 2]);
    check(json!({"index": 0, "texCoord": 2}), [0.5; 2]);
    check(json!({"index": 0, "extensions": {"KHR_texture_transform": {"texCoord": 1}}}), [0.25; 2]);
}

#[test]
fn a_texture_transform_scales_then_turns_then_offsets() {
    let model = Model::textured(&png()).set(
        &format!("{BASE_COLOUR}/extensions/KHR_texture_transform"),
        json!({"scale": [2, 3], "rotation": FRAC_PI_2, "offset": [0.25, 0.5]}),
    );
    assert_near(base_map(&model).transform.as_flattened(), &[0.0, 3.0, 0.25, -2.0, 0.0, 0.5]);
}

#[test]
fn samplers_are_read() {
    use Filter::{Linear, Nearest};
    let check = |given: Value, expected: Sampler| {
        let model = Model::textured(&png()).set("/samplers", [given]).set("/textures/0/sampler", 0);
        assert_eq!(base_map(&model).sampler, expected);
    };
    let plain = Sampler::default();
    check(json!({}), plain);
    check(
        json!({"wrapS": 33071, "wrapT": 33648}),
        Sampler { wrap: [Wrap::Clamp, Wrap::Mirror], ..plain },
    );
    check(json!({"magFilter": 9728}), Sampler { magnify: Nearest, ..plain });
    check(json!({"minFilter": 9729}), Sampler { minify: Linear, mips: None, ..plain });
    check(json!({"minFilter": 9985}), Sampler { minify: Linear, mips: Some(Nearest), ..plain });
    check(json!({"minFilter": 9986}), Sampler { minify: Nearest, mips: Some(Linear), ..plain });
}

#[test]
fn pictures_of_every_kind_become_rgba8() {
    let check = |file: Vec<u8>, expected: [u8; 4], tolerance: u8| {
        let texel = base_map(&Model::textured(&file)).texture.texels[0].to_le_bytes();
        assert!(
            texel.iter().zip(expected).all(|(it, to)| it.abs_diff(to) <= tolerance),
            "{texel:?}"
        );
    };
    let saved = |image: DynamicImage| {
        let mut file = Cursor::new(Vec::new());
        image.write_to(&mut file, ImageFormat::Png).unwrap();
        file.into_inner()
    };
    check(png(), [200, 100, 50, 255], 0);
    check(jpeg(), [200, 100, 50, 255], 2);
    let grey = ImageBuffer::from_pixel(1, 1, [9, 77].into());
    check(saved(DynamicImage::ImageLumaA8(grey)), [9, 9, 9, 77], 0);
    let deep = ImageBuffer::from_pixel(1, 1, [0, 257, 0x8080, 0xffff].into());
    check(saved(DynamicImage::ImageRgba16(deep)), [0, 1, 128, 255], 0);
    check(picture(ImageFormat::Png, [8192, 1], [1, 2, 3]), [1, 2, 3, 255], 0);
}
