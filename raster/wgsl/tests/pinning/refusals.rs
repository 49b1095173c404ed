//! What cannot be pinned is refused, by name and by place.

use naga::MathFunction;
use rstest::rstest;
use twinpass_wgsl::{CULL_CONSTANT, Construct, PinError, PinOptions, pin};

use crate::driver::{FULL_SCREEN, parse, pinned};

const RESOURCES: &str = "@group(0) @binding(0) var<storage, read_write> total: atomic<f32>;";

#[rstest]
#[case("subgroupAdd(v)", Construct::SubgroupArithmetic)]
#[case("atomicAdd(&total, v.x)", Construct::AtomicArithmetic)]
#[case("f16(v.x)", Construct::FloatWidth { bits: 16 })]
#[case("f64(v.x)", Construct::FloatWidth { bits: 64 })]
#[case("u64(v.x)", Construct::IntegerWidth { bits: 64 })]
fn expressions(#[case] expression: &str, #[case] expected: Construct) {
    let source = format!("enable f16; {RESOURCES} fn f(v: vec4f) {{ let r = {expression}; }}");
    check(&source, expected, expression);
}

#[rstest]
#[case("override a = 1.0; override b = sin(a);", Construct::Initialiser, "sin(a)")]
#[case("override a = 1.0; var<private> b = a % 0.3;", Construct::Initialiser, "a % 0.3")]
#[case("@group(0) @binding(0) var t: texture_external;", Construct::ExternalTexture, "var t")]
#[case(
    "enable wgpu_binding_array; @group(0) @binding(0) var s: binding_array<sampler, 2>;",
    Construct::BindingArray,
    "var s"
)]
#[case(
    "@fragment @early_depth_test(force) fn f() { discard; }",
    Construct::EarlyDepthTest,
    "discard"
)]
fn declarations(#[case] source: &str, #[case] expected: Construct, #[case] culprit: &str) {
    check(source, expected, culprit);
}

/// WGSL cannot spell it, but naga's other front ends can.
#[test]
fn a_built_in_of_another_language() {
    let mut module = parse("fn f(m: mat2x2f) -> mat2x2f { return transpose(m); }");
    for (_, function) in module.functions.iter_mut() {
        for (_, expression) in function.expressions.iter_mut() {
            if let naga::Expression::Math { fun, .. } = expression {
                *fun = MathFunction::Inverse;
            }
        }
    }
    let error = pin(&module, &PinOptions::default()).unwrap_err();
    assert_eq!(error.to_string(), "cannot pin the built-in Inverse, which WGSL doesn't have");
}

#[test]
fn an_invalid_module() {
    let error = pin(&parse("@vertex fn f() {}"), &PinOptions::default()).unwrap_err();
    assert!(matches!(error, PinError::Invalid(_)), "{error}");
}

#[test]
fn pinning_twice() {
    let error = pin(&pinned(FULL_SCREEN, &[]), &PinOptions::default()).unwrap_err();
    assert!(matches!(error, PinError::ReservedName(CULL_CONSTANT)), "{error}");
}

/// The error's span must start within `culprit`, or hold it.
#[track_caller]
fn check(source: &str, expected: Construct, culprit: &str) {
    let error = pin(&parse(source), &PinOptions::default()).unwrap_err();
    assert!(
        matches!(error, PinError::Unsupported { construct, .. } if construct == expected),
        "{error:?}"
    );
    let blamed = &source[error.span().expect("a place in the source")];
    assert!(culprit.contains(blamed) || blamed.contains(culprit), "blamed `{blamed}`");
}
