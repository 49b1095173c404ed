//! Damaged files either import as sound scenes or are refused. Nothing panics.
//!
//! `TWINPASS_MUTATIONS` sets how many seeds each test tries.

use std::ops::Range;
use std::panic::catch_unwind;

use serde_json::{Value, json};
use twinpass_scene::import;

use crate::geometry::sparse;
use crate::model::*;

/// Steele, Lea and Flood's SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ bits >> 31) % limit as u64) as usize
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}

/// Between them, these reach every part of the importer.
fn originals() -> Vec<Model> {
    let transform = json!({"offset": [0, 1], "rotation": 1, "scale": [2, 2], "texCoord": 0});
    let normal_map =
        json!({"index": 0, "scale": 1, "extensions": {"KHR_texture_transform": transform}});
    let painted = |picture: &[u8]| {
        Model::textured(picture)
            .attribute("COLOR_0", U8, &[[9u8; 4]; 3])
            .indices(U16, &[0u16, 1, 2, 1, 0, 2])
            .primitive("mode", 5)
            .set("/bufferViews/0/byteStride", 12)
            .set("/samplers", json!([{"wrapS": 10497, "minFilter": 9987}]))
            .set("/textures/0/sampler", 0)
            .set("/materials/0/normalTexture", normal_map.clone())
            .set("/materials/0/emissiveFactor", [1, 1, 1])
    };
    let lit = |model: Model| model.attribute("NORMAL", F32, &[[0.0f32, 0.6, 0.8]; 3]);

    let identity = glam::Mat4::IDENTITY.to_cols_array();
    let mut skinned = lit(Model::skinned([100, 155, 0, 0]))
        .attribute("TANGENT", F32, &[[1.0f32; 4]; 3])
        .set("/nodes/0/children", [1, 2])
        .set("/nodes/0/matrix", identity)
        .set("/nodes/1/rotation", [0, 0, 0, 1])
        .set("/nodes/2/scale", [1, 1, 1]);
    let binds = skinned.accessor(F32, "MAT4", &[identity; 2]);

    let packed = Model::triangle()
        .indices(U16, &[0u16; 3])
        .compressed(0, "ATTRIBUTES", 12, &meshopt::encode_vertex_buffer(&TRIANGLE).unwrap())
        .compressed(1, "TRIANGLES", 2, &meshopt::encode_index_buffer(&[0, 1, 2], 3).unwrap())
        .set("/bufferViews/0/extensions/EXT_meshopt_compression/filter", "NONE");
    let skinned = skinned.set("/skins/0/inverseBindMatrices", binds);
    let spot = json!({"innerConeAngle": 0.1, "outerConeAngle": 1});
    let lively = |model: Model| {
        model
            .target("POSITION", &TRIANGLE)
            .set("/meshes/0/weights", [0.5])
            .animated(0, "weights", "CUBICSPLINE", &[0.0, 1.0], U8, &[[9u8]; 6])
            .lit(json!({"type": "spot", "color": [1, 1, 1], "intensity": 9, "range": 5, "spot": spot}))
            .animated(1, "rotation", "LINEAR", &[0.0, 1.0], F32, &[[0.5f32; 4], [-1.0; 4]])
            .animated(1, "scale", "CUBICSPLINE", &[0.0, 1.0], F32, &[[1.0f32; 3]; 6])
    };
    vec![
        lively(skinned.clone().target("NORMAL", &TRIANGLE).target("TANGENT", &TRIANGLE)),
        lively(painted(&png())),
        lively(Model::triangle().primitive("mode", 2)),
        Model::triangle().primitive("mode", 0).lit(json!({"type": "directional", "intensity": 1})),
        painted(&png()),
        lit(painted(&jpeg())),
        skinned,
        sparse(Model::triangle(), 2),
        packed,
    ]
}

fn seeds() -> Range<u64> {
    0..std::env::var("TWINPASS_MUTATIONS").map_or(3000, |count| count.parse().unwrap())
}

fn check(mutate: impl Fn(Model, &mut Random) -> Vec<u8>) {
    let (originals, folder) = (originals(), folder(&[]));
    let (path, mut accepted) = (folder.path().join("model.glb"), 0);
    for seed in seeds() {
        let mut random = Random(seed);
        std::fs::write(&path, mutate(random.pick(&originals), &mut random)).unwrap();
        let outcome = catch_unwind(|| import(&path).map(|it| assert_sound(&it.scene)).is_ok());
        accepted += u64::from(outcome.unwrap_or_else(|_| panic!("seed {seed} panicked")));
    }
    // Otherwise the damage is too slight, or never gets past the parser.
    let share = accepted as f64 / seeds().end as f64;
    assert!((0.02..0.98).contains(&share), "{share} of the files were accepted");
}

/// The JSON pointer to everything inside `value`.
fn pointers(value: &Value, at: &str) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(all) => {
            all.iter().zip(0..).map(|(it, key)| (format!("{at}/{key}"), it)).collect()
        }
        Value::Object(all) => all.iter().map(|(key, it)| (format!("{at}/{key}"), it)).collect(),
        _ => Vec::new(),
    };
    children.into_iter().flat_map(|(at, it)| pointers(it, &at).into_iter().chain([at])).collect()
}

#[test]
fn changed_json_values() {
    let values = json!([
        0,
        0,
        1,
        1,
        2,
        2,
        3,
        4,
        5,
        6,
        8,
        12,
        255,
        256,
        65536,
        -1,
        0.5,
        1e-300,
        1e-30,
        1e17,
        3e38,
        -3e38,
        1e300,
        u32::MAX,
        u64::MAX,
        I8,
        U8,
        I16,
        U16,
        U32,
        F32,
        null,
        null,
        true,
        [],
        {},
        [0],
        "",
        "SCALAR",
        "VEC2",
        "VEC3",
        "VEC4",
        "MAT2",
        "MAT3",
        "MAT4",
        "ATTRIBUTES",
        "TRIANGLES",
        "INDICES",
        "OCTAHEDRAL",
        "QUATERNION",
        "EXPONENTIAL",
        "COLOR",
        "STEP",
        "weights",
        "translation",
        "point",
    ]);
    check(|mut model, random| {
        for _ in 0..=random.below(3) {
            let pointer = random.pick(&pointers(&model.json, ""));
            *model.json.pointer_mut(&pointer).unwrap() = random.pick(values.as_array().unwrap());
        }
        model.glb()
    });
}

#[test]
fn changed_words_in_the_buffer() {
    let words = [0.0, -0.0, 1.0, -1.0, 1e-45, 1e-20, 1e17, -1e17, f32::MAX, f32::MIN, f32::NAN];
    check(|mut model, random| {
        for _ in 0..=random.below(6) {
            // A picture lies between the vertices and the keys, and has its own test below.
            let (words_in_all, word) =
                (model.binary.len() / 4, random.below(model.binary.len().min(160) / 4));
            let at = 4 * random.pick(&[word, words_in_all - 1 - word]);
            model.binary[at..][..4].copy_from_slice(&random.pick(&words).to_le_bytes());
        }
        model.glb()
    });
}

#[test]
fn changed_bytes_anywhere() {
    check(|model, random| {
        let mut file = model.glb();
        let start = random.pick(&[0, file.len() - model.binary.len()]);
        for _ in 0..=random.below(4) {
            let (at, any) = (start + random.below(file.len() - start), random.below(256) as u8);
            file[at] = random.pick(&[0, 0xff, any, file[at] ^ 1 << (any % 8)]);
        }
        file
    });
}
