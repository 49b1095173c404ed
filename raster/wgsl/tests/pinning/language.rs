//! The rest of WGSL survives the rewrite: control flow, memory, constants and interfaces.

use twinpass_maths::lanes::Real;
use twinpass_maths::portable::{exp2, log2, pow};
use twinpass_maths::vector::{Vec3, Vec4, transform3, transform4, vec4};
use wgpu::TextureFormat;

use crate::driver::{Draw, Driver, FULL_SCREEN, PIXELS, Random, SIDE, difference, pinned};
use crate::stages::check;

#[test]
fn double_float_sums_keep_their_error_terms() {
    let wgsl = "
        fn evaluate(a: vec4f, b: vec4f, c: vec4f, d: vec4f) -> vec4f {
            let sum = a + b;
            let late = sum - a;
            return (a - (sum - late)) + (b - late);
        }";
    check(wgsl, |[a, b, ..]| (a - ((a + b) - ((a + b) - a))) + (b - ((a + b) - a)));
}

#[test]
fn loops_branches_and_pointers() {
    let wgsl = "
        var<private> scale = 0.3;
        fn add(sum: ptr<function, vec4f>, term: vec4f) { *sum += term * scale; }
        fn evaluate(a: vec4f, b: vec4f, c: vec4f, d: vec4f) -> vec4f {
            var sum = vec4(0.1);
            var terms = array(a, b, c);
            for (var index = 0; index < 3; index++) {
                var factor = 0.7;
                if d[index] < 0.0 { factor *= 0.7; } else if d[index] > 1.0 { continue; }
                switch index {
                    case 0, 2: { add(&sum, terms[index] * factor); }
                    default: { sum /= 0.7; }
                }
            }
            var count = 0.0;
            loop {
                let next = count + 0.7;
                continuing { count = next; break if count > 3.0 || next * 2.0 > d.w; }
            }
            return sum * count;
        }";
    check(wgsl, |[a, b, c, d]| {
        let mut sum = Vec4::all(0.1);
        for (index, (term, choice)) in [a, b, c].into_iter().zip(d.to_array()).enumerate() {
            let factor = if choice < 0.0 { 0.7 * 0.7 } else { 0.7 };
            if choice > 1.0 {
                continue;
            }
            sum = if index == 1 { sum / 0.7 } else { sum + term * factor * 0.3 };
        }
        let mut counts = std::iter::successors(Some(0.7), |count| Some(count + 0.7));
        sum * counts.find(|&count| count > 3.0 || count * 2.0 > d.w).unwrap()
    });
}

/// naga shares one expression among the uses of a constant, whichever block they are in.
#[test]
fn constants_are_usable_in_every_block() {
    let wgsl = "
        struct Light { colour: vec4f, power: f32 }
        const LIGHTS = array(Light(vec4(0.1, 0.2, 0.3, 0.4), 0.7), Light(vec4(0.9), 1.3));
        fn evaluate(a: vec4f, b: vec4f, c: vec4f, d: vec4f) -> vec4f {
            const TINT = vec4f(0.3, 0.7, vec2(1.1));
            let named = 0.6;
            var unset: vec4f;
            if a.x < 0.0 { return b * TINT.y * TINT + vec4(named, c.xyz); }
            let light = LIGHTS[u32(a.y < 0.0)];
            if a.z < 0.0 { return TINT; }
            return c * TINT * light.colour * light.power + vec4(named) + unset + vec4f();
        }";
    check(wgsl, |[a, b, c, _]| {
        let tint = vec4(0.3, 0.7, 1.1, 1.1);
        let (colour, power) =
            if a.y < 0.0 { (Vec4::all(0.9), 1.3) } else { (vec4(0.1, 0.2, 0.3, 0.4), 0.7) };
        match (a.x < 0.0, a.z < 0.0) {
            (true, _) => b * 0.7 * tint + vec4(0.6, c.x, c.y, c.z),
            (_, true) => tint,
            _ => c * tint * colour * power + 0.6,
        }
    });
}

#[test]
fn maths_on_overrides_is_pinned() {
    let wgsl = "
        override gamma = 2.2;
        override doubled = gamma * 2.0;
        fn evaluate(a: vec4f, b: vec4f, c: vec4f, d: vec4f) -> vec4f {
            var early = exp2(gamma);
            return vec4(early, log2(doubled), pow(a.x, 1.0 / gamma), gamma);
        }";
    check(wgsl, |[a, ..]| vec4(exp2(2.2), log2(4.4), pow(a.x, 1.0 / 2.2), 2.2));
}

#[test]
fn integer_built_ins_are_left_alone() {
    let wgsl = "
        fn evaluate(a: vec4f, b: vec4f, c: vec4f, d: vec4f) -> vec4f {
            let n = bitcast<vec4i>(a) % 100;
            return vec4f(vec4(dot(n, n), clamp(n.x, -9, 9), abs(-n.y), select(n.z, n.w, b.x < 0)));
        }";
    check(wgsl, |[a, b, ..]| {
        let n = a.map(|x| x.to_bits() as i32 % 100);
        let dot = n.to_array().iter().map(|n| n * n).sum();
        vec4(dot, n.x.clamp(-9, 9), n.y.abs(), if b.x < 0.0 { n.w } else { n.z }).map(|n| n as f32)
    });
}

#[test]
fn uniform_structs_and_varyings() {
    let wgsl = "
        struct Object { world: mat4x4f, normal: mat3x3f }
        struct Scene { objects: array<Object, 2>, point: vec3f, chosen: u32 }
        struct Input { @builtin(instance_index) instance: u32, @builtin(vertex_index) index: u32 }
        struct Varyings {
            @builtin(position) @invariant clip: vec4f,
            @location(0) @interpolate(flat) object: u32,
            @location(1) @interpolate(flat) point: vec4f,
        }
        @group(0) @binding(0) var<uniform> scene: Scene;
        @vertex fn vertex(input: Input) -> Varyings {
            let corner = vec2f(vec2(input.index & 1u, input.index >> 1u)) * 4.0 - 1.0;
            let object = scene.chosen + input.instance;
            let point = scene.objects[object].world * vec4(scene.point, 1.0);
            return Varyings(vec4(corner, 0.5, 1.0), object, point);
        }
        @fragment
        fn fragment(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4u {
            let normal = scene.objects[in.object].normal * (in.point.xyz * in.clip.x);
            return bitcast<vec4u>(vec4(select(-normal, normal, front), in.point.w));
        }";
    let module = pinned(wgsl, &[]);
    let Some(driver) = Driver::get() else { return };
    let mut random = Random(2);
    let mut scene = [[(); 4]; 15].map(|row| row.map(|()| random.signed()));
    scene[14][3] = f32::from_bits(1);

    let [.., a, b, c, d, x, y, z, point] = scene;
    let point = transform4(&[a, b, c, d], Vec4::from(point).xyz().extend(1.0));
    let normal = |column: f32| -> Vec3<f32> { transform3(&[x, y, z], point.xyz() * column) };
    let columns = (0..SIDE).cycle().take(PIXELS).map(|column| column as f32 + 0.5);
    let expected: Vec<_> = columns.map(|x| normal(x).extend(point.w).to_array()).collect();
    let found = driver.draw(module, &[driver.buffer(&scene)], &Draw::default());
    assert_eq!(difference(&found, &expected), None);
}

/// Also shows that naming a texture as sRGB does nothing unless it holds colours.
#[test]
fn depth_and_integer_textures_are_loaded_as_they_are() {
    let wgsl = "
        @group(0) @binding(0) var depths: texture_depth_2d;
        @group(0) @binding(1) var counts: texture_2d<u32>;
        @group(0) @binding(2) var filtering: sampler;
        @fragment fn fragment(@builtin(position) place: vec4f) -> @location(0) vec4u {
            let pixel = vec2u(place.xy);
            let nearest = textureSampleLevel(depths, filtering, place.xy / 64.0, 0);
            let count = f32(textureLoad(counts, pixel, 0).x);
            let width = f32(textureDimensions(counts).x);
            return bitcast<vec4u>(vec4(textureLoad(depths, pixel, 0), nearest, count, width));
        }";
    let module = pinned(&[wgsl, FULL_SCREEN].concat(), &[0, 1]);
    let Some(driver) = Driver::get() else { return };
    let mut random = Random(3);
    let counts: Vec<_> = (0..PIXELS).map(|_| random.word()).collect();
    let depths: Vec<u16> =
        counts.iter().map(|count| if count & 256 == 0 { 0 } else { !0 }).collect();
    let resources = [
        driver.texture(TextureFormat::Depth16Unorm, [SIDE, SIDE, 1], 1, &depths),
        driver.texture(TextureFormat::R32Uint, [SIDE, SIDE, 1], 1, &counts),
        driver.buffer(&[0u32; 4]),
    ];
    let pixel = |(&depth, &count): (&u16, &u32)| {
        let depth = f32::from(depth).saturate();
        [depth, depth, count as f32, SIDE as f32]
    };
    let expected: Vec<_> = depths.iter().zip(&counts).map(pixel).collect();
    assert_eq!(difference(&driver.draw(module, &resources, &Draw::default()), &expected), None);
}

#[test]
fn workgroup_memory_and_atomics() {
    let wgsl = "
        @group(0) @binding(0) var<storage, read_write> results: array<vec4f>;
        var<workgroup> seed: f32;
        var<workgroup> count: atomic<u32>;
        @compute @workgroup_size(64)
        fn compute(@builtin(global_invocation_id) id: vec3u,
                   @builtin(num_workgroups) groups: vec3u) {
            if atomicAdd(&count, 1u) == 0u { seed = f32(groups.x) * 0.1; }
            let agreed = workgroupUniformLoad(&seed);
            let total = f32(atomicLoad(&count) + arrayLength(&results));
            results[id.x] = vec4(agreed, total, log2(f32(id.x) + agreed), 0.0);
        }";
    let module = pinned(wgsl, &[]);
    let Some(driver) = Driver::get() else { return };
    let seed = SIDE as f32 * 0.1;
    let result = |index| [seed, (64 + PIXELS) as f32, log2(index as f32 + seed), 0.0];
    let found = driver.compute(module, &[driver.buffer(&[[0u32; 4]; PIXELS])]);
    assert_eq!(difference(&found, &(0..PIXELS).map(result).collect::<Vec<_>>()), None);
}

/// These need features that a device may lack, so the test only validates.
#[test]
fn statements_that_only_move_values_are_kept() {
    let wgsl = "
        @group(0) @binding(0) var output: texture_storage_2d_array<rgba32float, write>;
        @group(0) @binding(1) var samples: texture_multisampled_2d<f32>;
        @group(0) @binding(2) var<storage, read_write> lock: atomic<u32>;
        @compute @workgroup_size(1) fn compute(@builtin(subgroup_invocation_id) lane: u32) {
            let colour = textureLoad(samples, vec2(lane), lane + 1) * 0.5;
            let votes = subgroupAdd(subgroupBallot(colour.x > 0.5).x);
            if atomicCompareExchangeWeak(&lock, votes + 1, lane).exchanged {
                textureStore(output, vec2(lane), votes, subgroupShuffleXor(colour, lane % 2));
            }
            storageBarrier();
        }";
    let listing = format!("{:?}", pinned(wgsl, &[1]).entry_points);
    for kind in ["ImageStore", "SubgroupBallot", "SubgroupGather", "Exchange", "ControlBarrier"] {
        assert!(listing.contains(kind), "{kind} is gone");
    }
}
