//! What the executor can't run is an error that says what and where.

use rstest::rstest;
use twinpass_maths::lanes::Simd;
use twinpass_wgsl::exec::{CompileError, Feature, Options, Resource, Stage, compile};

use super::{compiled, each_invocation};
use crate::driver::parse;

fn refusal(source: &str, overrides: &[(&str, f64)]) -> CompileError {
    compile(&parse(source), Stage::Compute, "compute", overrides, &Options::default()).unwrap_err()
}

#[rstest]
#[case("enable f16;", "return u32(f16(i));", Feature::Width { bits: 16 })]
#[case("", "return u32(u64(i) >> 1);", Feature::Width { bits: 64 })]
#[case("", "return subgroupAdd(i);", Feature::Subgroups)]
#[case(
    "@group(1) @binding(0) var<storage, read_write> sum: atomic<f32>;",
    "return u32(atomicAdd(&sum, 1.0));",
    Feature::Atomic
)]
#[case(
    "@group(1) @binding(0) var video: texture_external;",
    "return textureDimensions(video).x;",
    Feature::ExternalTexture
)]
fn features(#[case] declarations: &str, #[case] body: &str, #[case] expected: Feature) {
    let source = each_invocation(&format!("{declarations}\nfn answer(i: u32) -> u32 {{ {body} }}"));
    let CompileError::Unsupported { feature, span } = refusal(&source, &[]) else { panic!() };
    assert_eq!(feature, expected);
    assert!(span.is_defined() && span.location(&source).line_number <= 2, "{span:?}");
}

#[rstest]
#[case(&[], "override `size` needs a value")]
#[case(&[("size", 3e9)], "override `size` needs a value that its type can hold")]
#[case(&[("size", f64::NAN)], "override `size` needs a value that its type can hold")]
#[case(&[("size", 0.0)], "override `size` needs to be positive")]
#[case(&[("size", 2e9)], "the shader needs more than 1048576 scalars in one variable")]
#[case(
    &[("sise", 1.0)],
    "the shader has no override `sise`; one that has an @id goes by that number"
)]
fn overrides(#[case] given: &[(&str, f64)], #[case] message: &str) {
    let declarations = "override size: i32; var<workgroup> tile: array<u32, size>;
        fn answer(i: u32) -> u32 { return tile[i]; }";
    assert_eq!(refusal(&each_invocation(declarations), given).to_string(), message);
}

#[test]
fn calls_nest_to_their_limit_and_no_further() {
    let nested = |depth: u32| {
        let call = |at| {
            format!("fn g{at}(i: u32) -> u32 {{ if i > 0 {{ return g{}(i); }} return 0; }}", at + 1)
        };
        let calls = String::from_iter((2..depth).map(call));
        format!(
            "fn answer(i: u32) -> u32 {{ return g2(i); }} {calls} fn g{depth}(i: u32) -> u32 {{ return i; }}"
        )
    };
    super::check(&nested(128), |i| i);
    let message = refusal(&each_invocation(&nested(129)), &[]).to_string();
    assert_eq!(message, "the shader needs more than 128 calls, each within the last");
}

#[test]
fn a_missing_entry_point_or_an_invalid_module() {
    let missing = refusal("@fragment fn compute() {}", &[]);
    assert_eq!(missing.to_string(), "the shader has no Compute entry point called `compute`");
    let invalid = refusal("@compute @workgroup_size(1) fn compute() { discard; }", &[]);
    assert!(matches!(invalid, CompileError::Invalid(_)));
}

#[test]
fn a_resource_of_the_wrong_kind() {
    let source = each_invocation("fn answer(i: u32) -> u32 { return i; }");
    let program = compiled(&source, Stage::Compute, &Options::default());
    let error = program.bind(Simd::best(), &[], |_| Some(Resource::Buffer(&[]))).err().unwrap();
    assert_eq!(error.to_string(), "`results` needs a WritableBuffer at @group(0) @binding(0)");
}
