//! Each diagnostic names its invocation and its piece of WGSL.

use twinpass_wgsl::exec::{
    Checks, Diagnostic, ITERATION_LIMIT, Invocation, Options, Problem, Stage, host_folded,
};

use super::{buffers, compiled, dispatch_everywhere, each_invocation};
use crate::driver::parse;

/// The problems that `fn answer(i)` with this `body` has: each with its invocation and its text.
fn problems(body: &str, iteration_limit: u32) -> Vec<(Problem, u32, String)> {
    let source = each_invocation(&format!("fn answer(i: u32) -> u32 {{ {body} }}"));
    let run = |checks| {
        let options = Options { checks, iteration_limit, ..Options::default() };
        let (program, mut buffers) = (compiled(&source, Stage::Compute, &options), buffers());
        (dispatch_everywhere(&program, &mut buffers, [2, 1, 1]), buffers)
    };
    let (unchecked, expected) = run(Checks::default());
    let (checked, found) = run(Checks { finite: true, bounds: true });
    assert_eq!(found, expected, "checks change no result");
    assert_eq!(unchecked, checked.clone().map(|_| vec![]), "only the loop limit is always on");
    let describe = |Diagnostic { problem, at, span }: Diagnostic<Invocation>| {
        (problem, at.global[0], source.as_str()[span].to_string())
    };
    checked.unwrap_or_else(|failure| vec![failure]).into_iter().map(describe).collect()
}

#[test]
fn the_first_operation_that_leaves_the_finite_numbers() {
    let body = "let x = 1.0 / (f32(i) - 70.0); return u32(x * 2.0 + sqrt(80.0 - f32(i)));";
    let infinity = Problem::NotFinite { value: f32::INFINITY };
    assert_eq!(problems(body, 9), [(infinity, 70, "1.0 / (f32(i) - 70.0)".into())]);

    let [(Problem::NotFinite { value }, 3, text)] =
        &problems("return u32(normalize(vec2(f32(i) - 3.0)).x);", 9)[..]
    else {
        panic!("one NaN is made")
    };
    assert!(value.is_nan() && text.starts_with("normalize"), "{value} from {text}");
}

#[test]
fn lanes_that_dont_run_and_infinities_that_are_given_are_not_reported() {
    assert_eq!(
        problems("if i > 0 && i < 16 { return numbers[i] + u32(1 / f32(i)); } return 0;", 9),
        []
    );
    assert_eq!(problems("return u32(bitcast<f32>(0x7f800000 + i) * 2.0);", 9), []);
}

#[test]
fn indices_out_of_range() {
    let problem = |index, length| Problem::OutOfRange { index, length };
    assert_eq!(problems("return numbers[i];", 9), [(problem(16, 16), 16, "numbers[i]".into())]);
    let body = "var v = vec3(i); v[1 - i32(i)] = 2; return v.x;";
    assert_eq!(problems(body, 9), [(problem(-1, 3), 2, "v[1 - i32(i)]".into())]);
}

#[test]
fn the_endless_loop_is_blamed_and_not_those_within_or_around_it() {
    let endless = "while n != i { n += 2; for (var k = 0u; k < i; k++) { n ^= 0; } }";
    let body = format!(
        "var n = 0u; for (var j = 0u; j < i; j++) {{ if j == 40 {{ {endless} }} }} return n;"
    );
    let [(problem, at, text)] = &problems(&body, 100_000)[..] else {
        panic!("one loop is endless")
    };
    assert_eq!((*problem, *at), (Problem::IterationLimit { limit: 100_000 }, 41));
    assert!(text.starts_with("while"), "{text}");
}

#[test]
fn the_limit_is_on_by_default_and_spares_a_loop_that_just_reaches_it() {
    let body = "var n = 0u; while n < i { n++; } return n;";
    assert_eq!(problems(body, 99), []);
    assert_eq!(problems(body, 98)[0].1, 99);
    assert_eq!(Options::default().iteration_limit, ITERATION_LIMIT);
    assert_eq!(problems("loop { if i > 500 { break; } } return 0;", 1000).len(), 1);
}

#[test]
fn constants_that_the_host_folded_are_flagged_by_line() {
    let source = "const A = sin(1.0); // cos(1.0)
        /* tan(1.0) /* nested */ exp(1.0) */
        override scale = 2.0;
        override scaled = log2(scale);
        fn log(x: f32) -> f32 { return x; }
        fn f(x: f32) -> f32 {
            let exp = sqrt(2.0) + log(2.0);
            return pow(x, exp2 (A)) + cos(x) * exp;
        }";
    let found = host_folded(source, &parse(source));
    let lines: Vec<_> = found.iter().map(|call| (call.line, &source[call.span])).collect();
    assert_eq!(lines, [(1, "sin"), (8, "exp2")]);
    assert!(found[1].to_string().starts_with("line 8: `exp2` of a constant"));
}
