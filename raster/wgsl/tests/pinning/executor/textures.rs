//! Each texture function becomes one call on the `Texture`, with its operands in their places.

use std::sync::Mutex;

use rstest::rstest;
use twinpass_maths::lanes::Simd;
use twinpass_wgsl::exec::{
    BindingKind, Checks, Extent, LANES, Lanes, Lod, Machine, Options, Problem, Resource, Sample,
    Stage, Texel, Texture,
};

use super::compiled;

/// The one lane that is live. The last of its quad is a helper if there are any.
const LANE: usize = 42;

/// Writes down what it is asked, and answers (1, 2, 3, 4).
#[derive(Default)]
struct Recorder(Mutex<Vec<String>>);

impl Recorder {
    fn note(&self, call: String, mask: u64) {
        let lanes = mask >> (LANE & !3);
        self.0.lock().unwrap().push(format!("{call} for {lanes:04b}"));
    }
}

fn float(lanes: &Lanes) -> f32 {
    f32::from_bits(lanes[LANE])
}

fn place(&Texel { coordinates: [x, y, z], layer, level, sample, .. }: &Texel) -> [i32; 6] {
    [x, y, z, layer, level, sample].map(|lanes| lanes[LANE].cast_signed())
}

const ANSWER: [Lanes; 4] = [[1; LANES], [2; LANES], [3; LANES], [4; LANES]];

impl Texture for Recorder {
    fn extent(&self) -> Extent {
        Extent { size: [40, 12, 2], levels: 5, layers: 6, samples: 4 }
    }

    fn load(&self, _: Simd, texel: &Texel, mask: u64, result: &mut [Lanes; 4]) {
        self.note(format!("load {:?}", place(texel)), mask);
        *result = ANSWER;
    }

    fn store(&self, _: Simd, texel: &Texel, mask: u64, value: [&Lanes; 4]) {
        self.note(format!("store {:?} {:?}", place(texel), value.map(float)), mask);
    }

    fn sample(&self, _: Simd, sample: &Sample, mask: u64, result: &mut [Lanes; 4]) {
        assert_eq!(sample.sampler.downcast_ref(), Some(&"the sampler"));
        let lod = match sample.lod {
            Lod::Implicit => "implicit".into(),
            Lod::Zero => "level 0".into(),
            Lod::Bias(bias) => format!("bias {}", float(bias)),
            Lod::Level(level) => format!("level {}", float(level)),
            Lod::Gradient { x, y } => format!("{:?}", [x, y].map(|axis| axis.map(float))),
        };
        let parts = [
            Some(format!("{:?} {lod}", sample.coordinates.map(float))),
            (sample.layer[LANE] != 0).then(|| format!("layer {}", sample.layer[LANE] as i32)),
            (sample.offset != [0; 3]).then(|| format!("offset {:?}", sample.offset)),
            sample.reference.map(|reference| format!("against {}", float(reference))),
            sample.gather.map(|channel| format!("gather {channel}")),
            sample.clamp_to_edge.then(|| "clamped".into()),
        ];
        self.note(parts.into_iter().flatten().collect::<Vec<_>>().join(" "), mask);
        *result = ANSWER;
    }
}

/// Runs `body`, in which `t` is a texture of type `ty` and `x` is 7. Gives the calls, what `body`
/// returns, and the problems.
fn run(ty: &str, body: &str) -> (String, [u32; 4], Vec<Problem>) {
    let source = format!(
        "@group(0) @binding(0) var bound: texture_{ty};
        @group(0) @binding(1) var s: sampler;
        @group(0) @binding(2) var c: sampler_comparison;
        fn answer(t: texture_{ty}, x: f32, i: i32) -> vec4u {{ {body} }}
        @fragment fn fragment(@location(0) x: f32) -> @location(0) vec4u {{
            return answer(bound, x, i32(x));
        }}"
    );
    let options = Options { checks: Checks { bounds: true, finite: false }, ..Options::default() };
    let (program, texture) = (compiled(&source, Stage::Fragment, &options), Recorder::default());
    let shader = program.bind(Simd::best(), &[], |binding| match binding.kind {
        BindingKind::Texture => Some(Resource::Texture(&texture)),
        _ => Some(Resource::Sampler(&"the sampler")),
    });
    let (shader, interface) = (shader.unwrap(), program.interface());
    let mut machine = Machine::new(&shader);
    if let Some(x) = interface.inputs[0].slots[0] {
        machine.input(x).fill(7f32.to_bits());
    }
    machine.run(1 << LANE, 0).unwrap();
    let result =
        std::array::from_fn(|i| machine.output(interface.outputs[0].slots[i].unwrap())[LANE]);
    let problems = machine.diagnostics().iter().map(|found| found.problem).collect();
    (texture.0.lock().unwrap().join("; "), result, problems)
}

#[rstest]
#[case("1d<f32>", "Sample(t, s, x)", "[7.0, 0.0, 0.0] implicit for 0100")]
#[case(
    "2d_array<f32>",
    "Sample(t, s, vec2(x, 1), -i, vec2(-8, 7))",
    "[7.0, 1.0, 0.0] implicit layer -7 offset [-8, 7, 0] for 0100"
)]
#[case("cube<f32>", "SampleBias(t, s, vec3(x, 1, 2), -x)", "[7.0, 1.0, 2.0] bias -7 for 0100")]
#[case(
    "cube_array<f32>",
    "SampleLevel(t, s, vec3(x), u32(-i), 1.5)",
    "[7.0, 7.0, 7.0] level 1.5 layer 2147483647 for 0100"
)]
#[case("depth_2d", "SampleLevel(t, s, vec2(x), i)", "[7.0, 7.0, 0.0] level 7 for 0100")]
#[case(
    "3d<f32>",
    "SampleGrad(t, s, vec3(x), vec3(1, 2, 3), vec3(4, 5, x))",
    "[7.0, 7.0, 7.0] [[1.0, 2.0, 3.0], [4.0, 5.0, 7.0]] for 0100"
)]
#[case(
    "depth_2d",
    "SampleCompare(t, c, vec2(x), 0.5)",
    "[7.0, 7.0, 0.0] implicit against 0.5 for 0100"
)]
#[case(
    "depth_2d",
    "SampleCompareLevel(t, c, vec2(1), x)",
    "[1.0, 1.0, 0.0] level 0 against 7 for 0100"
)]
#[case(
    "2d<f32>",
    "SampleBaseClampToEdge(t, s, vec2(x))",
    "[7.0, 7.0, 0.0] level 0 clamped for 0100"
)]
#[case("2d<u32>", "Gather(2, t, s, vec2(x))", "[7.0, 7.0, 0.0] level 0 gather 2 for 0100")]
#[case(
    "depth_2d",
    "GatherCompare(t, c, vec2(x), 0.5)",
    "[7.0, 7.0, 0.0] level 0 against 0.5 gather 0 for 0100"
)]
#[case("2d_array<i32>", "Load(t, vec2(i, 2), 3, 1)", "load [7, 2, 0, 3, 1, 0] for 0100")]
#[case("multisampled_2d<f32>", "Load(t, vec2(i), 3)", "load [7, 7, 0, 0, 0, 3] for 0100")]
#[case(
    "storage_3d<r32uint, read_write>",
    "Load(t, vec3(i, 2, 1))",
    "load [7, 2, 1, 0, 0, 0] for 0100"
)]
fn reads(#[case] ty: &str, #[case] call: &str, #[case] expected: &str) {
    let is_scalar = ty.starts_with("depth") && !call.starts_with("Gather");
    let channels = if is_scalar { [1; 4] } else { [1, 2, 3, 4] };
    let body = format!("return bitcast<vec4u>(vec4(texture{call}));");
    assert_eq!(run(ty, &body), (expected.into(), channels, vec![]));
}

#[rstest]
#[case::a_derivative("dpdx(first)", "for 1111")]
#[case::another_sample("textureSample(t, s, first.xy)", "for 1111")]
#[case::neither("first + dpdx(x)", "for 0100")]
fn helpers_sample_only_what_a_derivative_needs(#[case] result: &str, #[case] lanes: &str) {
    let body =
        format!("let first = textureSample(t, s, vec2(x)); return bitcast<vec4u>({result});");
    let (calls, ..) = run("2d<f32>", &body);
    assert!(calls.starts_with(&format!("[7.0, 7.0, 0.0] implicit {lanes}")), "{calls}");
}

#[test]
fn stores() {
    let body = "textureStore(bound, vec2(i, 2), 3, vec4(x, 1, 2, 3)); return vec4u();";
    let (call, ..) = run("storage_2d_array<r32float, read_write>", body);
    assert_eq!(call, "store [7, 2, 0, 3, 0, 0] [7.0, 1.0, 2.0, 3.0] for 0100");
}

#[rstest]
#[case("3d<f32>", "textureDimensions(t), textureNumLevels(t)", [40, 12, 2, 5])]
#[case("3d<f32>", "textureDimensions(t, i - 5), textureDimensions(t, -i).x", [10, 3, 1, 1])]
#[case("2d_array<f32>", "textureNumLayers(t)", [6; 4])]
#[case("depth_multisampled_2d", "textureNumSamples(t)", [4; 4])]
fn queries(#[case] ty: &str, #[case] components: &str, #[case] expected: [u32; 4]) {
    assert_eq!(run(ty, &format!("return vec4({components});")), (String::new(), expected, vec![]));
}

#[rstest]
#[case("vec2(1, i), 1", 7, 6)]
#[case("vec2(-i, 0), 0", -7, 40)]
#[case("vec2(i), i", 7, 5)]
fn a_load_out_of_range_is_reported(#[case] at: &str, #[case] index: i64, #[case] length: u32) {
    let (.., problems) = run("2d<u32>", &format!("return textureLoad(t, {at});"));
    assert_eq!(problems, [Problem::OutOfRange { index, length }]);
}
