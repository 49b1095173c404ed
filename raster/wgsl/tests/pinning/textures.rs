//! Pinned sampling and decoding against `twinpass_maths::sampling`.

use rstest::rstest;
use twinpass_maths::lanes::{Bits, Real};
use twinpass_maths::sampling::{self, Filter, Sampler, Texels, Wrap};
use twinpass_maths::vector::{Vec2, Vec4, vec2};
use wgpu::TextureFormat;

use crate::driver::{Draw, Driver, FULL_SCREEN, PIXELS, Random, SIDE, difference, pinned};

/// Odd sides, so that levels round down, and unequal ones, so that one reaches 1 first.
const SIZE: [u32; 2] = [37, 11];
const LEVELS: u32 = 6;

const TRILINEAR: Sampler = Sampler {
    wrap: [Wrap::Repeat; 2],
    magnify: Filter::Linear,
    minify: Filter::Linear,
    mips: Some(Filter::Linear),
};

#[rstest]
#[case::trilinear(TRILINEAR)]
#[case::mirror_and_clamp(Sampler { wrap: [Wrap::Mirror, Wrap::Clamp], ..TRILINEAR })]
#[case::clamp_and_mirror(Sampler { wrap: [Wrap::Clamp, Wrap::Mirror], ..TRILINEAR })]
#[case::magnify_nearest(Sampler { magnify: Filter::Nearest, ..TRILINEAR })]
#[case::minify_nearest(Sampler { minify: Filter::Nearest, ..TRILINEAR })]
#[case::nearest_level(Sampler { mips: Some(Filter::Nearest), ..TRILINEAR })]
#[case::first_level(Sampler { mips: None, ..TRILINEAR })]
fn the_sampler_is_read_from_a_uniform(#[case] sampler: Sampler) {
    let case = Case { sampler, ..Case::new("return textureSample(image, filtering, uv);") };
    case.check(|at| at.sample(at.level()));
}

#[test]
fn srgb_texels_are_decoded_before_filtering() {
    let case = Case { srgb: true, ..Case::new("return textureSample(image, filtering, uv);") };
    case.check(|at| at.sample(at.level()));
}

#[rstest]
fn textures_and_samplers_pass_through_functions(#[values(false, true)] srgb: bool) {
    let case = Case { srgb, ..Case::new("return outer(uv, filtering, image);") };
    case.check(|at| at.sample(at.level()));
}

#[rstest]
fn loads_are_decoded(#[values(false, true)] srgb: bool) {
    let body = "return textureLoad(image, pixel % vec2(18, 5), 1);";
    Case { srgb, ..Case::new(body) }
        .check(|at| at.layer.load(Bits(at.pixel.x % 18), Bits(at.pixel.y % 5), Bits(1)));
}

#[test]
fn neighbours_load_from_different_levels() {
    Case::new("return textureLoad(image, vec2(0), (pixel.x + pixel.y) % 6);")
        .check(|at| at.layer.load(Bits(0), Bits(0), Bits((at.pixel.x + at.pixel.y) % 6)));
}

#[test]
fn explicit_levels() {
    Case::new("return textureSampleLevel(image, filtering, uv, noise.x * 7.0);")
        .check(|at| at.sample(at.noise.x * 7.0));
}

#[test]
fn sampling_under_divergent_control_flow() {
    let body = "
        if noise.y < 0.0 { return vec4(0.0); }
        return textureSampleLevel(image, filtering, uv, noise.x * 7.0);";
    Case::new(body)
        .check(|at| if at.noise.y < 0.0 { Vec4::all(0.0) } else { at.sample(at.noise.x * 7.0) });
}

#[test]
fn sampling_beside_discarded_pixels() {
    let body = "
        let colour = textureSample(image, filtering, uv);
        if noise.y < 0.0 { discard; }
        return colour + textureSample(image, filtering, uv);";
    Case::new(body)
        .check(|at| if at.noise.y < 0.0 { Vec4::all(0.0) } else { at.sample(at.level()) * 2.0 });
}

#[test]
fn biased_levels() {
    Case::new("return textureSampleBias(image, filtering, uv, noise.x * 2.0);")
        .check(|at| at.sample(at.level() + at.noise.x * 2.0));
}

#[test]
fn explicit_gradients() {
    Case::new("return textureSampleGrad(image, filtering, uv, noise * 0.2, noise.yx * 0.1);")
        .check(|at| {
            let (dx, dy) = (at.noise * 0.2, vec2(at.noise.y, at.noise.x) * 0.1);
            at.sample(sampling::level_of_detail(at.layer, dx, dy))
        });
}

#[test]
fn array_layers_are_clamped() {
    let body = "return textureSample(image, filtering, uv, pixel.x % 5 - 1);";
    Case { layers: 3, ..Case::new(body) }.check(|at| {
        let layer = &at.layers[(at.pixel.x as usize % 5).clamp(1, 3) - 1];
        At { layer, ..*at }.sample(at.level())
    });
}

#[test]
fn derivatives_are_fine() {
    Case::new("return vec4(dpdxCoarse(uv.x), dpdy(uv.y), fwidthCoarse(uv));").check(|at| {
        let width = at.dx.map(Real::abs) + at.dy.map(Real::abs);
        [at.dx.x, at.dy.y, width.x, width.y].into()
    });
}

/// The `library` tests of `twinpass` hold the results to the built-in adapter's.
#[rstest]
#[case("1d<f32>", "textureSample(t, s, v.x)")]
#[case("2d<f32>", "textureSampleBaseClampToEdge(t, s, v.xy)")]
#[case("2d<i32>", "textureGather(3, t, s, v.xy, vec2(-8, 7))")]
#[case("2d_array<f32>", "textureSampleBias(t, s, v.xy, 1u, v.z, vec2i())")]
#[case("3d<f32>", "textureSampleGrad(t, s, v.xyz, v.yzw, v.zwx, vec3(1, 2, 3))")]
#[case("cube<u32>", "textureGather(1, t, s, v.xyz)")]
#[case("cube_array<f32>", "textureSample(t, s, v.xyz, textureNumLayers(t))")]
#[case("depth_2d", "textureSampleLevel(t, s, v.xy, 1u, vec2(1))")]
#[case("depth_2d_array", "textureGatherCompare(t, c, v.xy, 1, v.z, vec2(1))")]
#[case("depth_cube", "textureSample(t, s, v.xyz) + textureLoad(other, vec2(0), 0)")]
#[case("depth_cube_array", "textureSampleCompareLevel(t, c, v.xyz, 1, v.w)")]
fn no_sample_or_cube_is_left_to_the_driver(#[case] texture: &str, #[case] sample: &str) {
    let source = format!(
        "@group(0) @binding(0) var image: texture_{texture};
        @group(0) @binding(1) var other: texture_depth_2d;
        @group(0) @binding(2) var s: sampler;
        @group(0) @binding(3) var c: sampler_comparison;
        fn inner(t: texture_{texture}, v: vec4f) {{ let result = {sample}; }}
        fn outer(v: vec4f) {{ inner(image, v); }}"
    );
    let module = pinned(&source, &[0]);
    let code = format!("{:?}", module.functions);
    assert!(code.contains("ImageLoad") && !code.contains("ImageSample"));
    let (_, image) = module.global_variables.iter().next().unwrap();
    assert!(!format!("{:?}", module.types[image.ty]).contains("Cube"));
}

/// A fragment shader that reads a random texture at random coordinates.
struct Case {
    /// May use `image`, `filtering`, `pixel`, `uv` and `noise`.
    body: &'static str,
    sampler: Sampler,
    srgb: bool,
    layers: u32,
}

/// What the shader knows at one pixel.
#[derive(Clone, Copy)]
struct At<'a> {
    layers: &'a [Layer],
    layer: &'a Layer,
    sampler: Sampler,
    pixel: Vec2<u32>,
    uv: Vec2<f32>,
    dx: Vec2<f32>,
    dy: Vec2<f32>,
    noise: Vec2<f32>,
}

struct Layer {
    levels: Vec<Vec<u32>>,
    srgb: bool,
}

impl Case {
    fn new(body: &'static str) -> Self {
        Self { body, sampler: TRILINEAR, srgb: false, layers: 1 }
    }

    fn source(&self) -> String {
        let (body, array) = (self.body, if self.layers > 1 { "_array" } else { "" });
        format!(
            "@group(0) @binding(0) var image: texture_2d{array}<f32>;
            @group(0) @binding(1) var filtering: sampler;
            @group(0) @binding(2) var inputs: texture_2d<u32>;
            fn inner(t: texture_2d<f32>, s: sampler, uv: vec2f) -> vec4f {{
                return textureSample(t, s, uv);
            }}
            fn outer(uv: vec2f, s: sampler, t: texture_2d<f32>) -> vec4f {{
                return inner(t, s, uv);
            }}
            fn shade(pixel: vec2i, uv: vec2f, noise: vec2f) -> vec4f {{ {body} }}
            @fragment fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4u {{
                _ = image;
                _ = filtering;
                let input = bitcast<vec4f>(textureLoad(inputs, vec2i(position.xy), 0));
                return bitcast<vec4u>(shade(vec2i(position.xy), input.xy, input.zw));
            }}
            {FULL_SCREEN}"
        )
    }

    #[track_caller]
    fn check(&self, twin: impl Fn(&At) -> Vec4<f32>) {
        let module = pinned(&self.source(), if self.srgb { &[0] } else { &[] });
        let Some(driver) = Driver::get() else { return };
        let random = &mut Random(7);
        let layers: Vec<_> = (0..self.layers).map(|_| Layer::new(random, self.srgb)).collect();
        let texels: Vec<_> = layers.iter().flat_map(|layer| layer.levels.concat()).collect();
        let inputs = inputs(random);
        let resources = [
            driver.texture(
                TextureFormat::Rgba8Unorm,
                [SIZE[0], SIZE[1], self.layers],
                LEVELS,
                &texels,
            ),
            driver.buffer(&[self.sampler.to_bits(), 0, 0, 0]),
            driver.texture(TextureFormat::Rgba32Uint, [SIDE, SIDE, 1], 1, &inputs),
        ];

        let uv = |index: u32| vec2(inputs[index as usize][0], inputs[index as usize][1]);
        let expected = inputs.iter().zip(0..).map(|(&[.., z, w], index)| {
            let at = At {
                layers: &layers,
                layer: &layers[0],
                sampler: self.sampler,
                pixel: vec2(index % SIDE, index / SIDE),
                uv: uv(index),
                dx: uv(index | 1) - uv(index & !1),
                dy: uv(index | SIDE) - uv(index & !SIDE),
                noise: vec2(z, w),
            };
            twin(&at).to_array()
        });
        let found = driver.draw(module, &resources, &Draw::default());
        assert_eq!(difference(&found, &expected.collect::<Vec<_>>()), None);
    }
}

/// Coordinates and noise. Each quad is scattered by its own amount, so that the level of detail
/// runs over the whole chain and differs within a quad.
fn inputs(random: &mut Random) -> Vec<[f32; 4]> {
    let quads: Vec<[f32; 3]> = (0..PIXELS).map(|_| [(); 3].map(|()| random.signed())).collect();
    let input = |index: usize| {
        let [u, v, scale] = quads[index & !1 & !(SIDE as usize)];
        let [du, dv, z, w] = [(); 4].map(|()| random.signed());
        let scatter = Real::exp2(scale * 5.0 - 4.0);
        [u * 3.0 + du * scatter, v * 3.0 + dv * scatter, z, w]
    };
    (0..PIXELS).map(input).collect()
}

impl At<'_> {
    fn level(&self) -> f32 {
        sampling::level_of_detail(self.layer, self.dx, self.dy)
    }

    fn sample(&self, level: f32) -> Vec4<f32> {
        sampling::sample(self.layer, Bits(self.sampler.to_bits()), self.uv, level)
    }
}

impl Layer {
    fn new(random: &mut Random, srgb: bool) -> Self {
        let level = |level: u32| {
            let [width, height] = SIZE.map(|side| (side >> level).max(1));
            (0..width * height).map(|_| random.word()).collect()
        };
        Self { levels: (0..LEVELS).map(level).collect(), srgb }
    }
}

impl Texels<f32> for Layer {
    fn size(&self) -> Vec2<Bits> {
        SIZE.map(Bits).into()
    }

    fn levels(&self) -> Bits {
        Bits(LEVELS)
    }

    fn load(&self, Bits(x): Bits, Bits(y): Bits, Bits(level): Bits) -> Vec4<f32> {
        let texel = self.levels[level as usize][(y * (SIZE[0] >> level).max(1) + x) as usize];
        let texel = Vec4::from(texel.to_le_bytes()).map(|byte| sampling::unorm8(Bits(byte.into())));
        if self.srgb { texel.xyz().map(sampling::srgb_to_linear).extend(texel.w) } else { texel }
    }
}
