//! Random expressions, dense in the repeats and constants that a driver's rewrite rules look for.

use rstest::rstest;
use twinpass_maths::lanes::{Exact, Real};
use twinpass_maths::portable::{fract, inverse_sqrt, mix, sign};
use twinpass_maths::vector::Vec4;

use crate::driver::Random;
use crate::stages::{check, returning};

const CONSTANTS: [f32; 6] = [0.0, 1.0, -1.0, 2.0, 0.5, 0.1];

/// WGSL with `X` and `Y` for the operands, and its twin.
type Operation = (&'static str, fn(f32, f32) -> f32);

const OPERATIONS: [Operation; 20] = [
    ("(X + Y)", |x, y| x + y),
    ("(Y + X)", |x, y| y + x),
    ("(X - Y)", |x, y| x - y),
    ("(Y - X)", |x, y| y - x),
    ("(X * Y)", |x, y| x * y),
    ("(Y * -X)", |x, y| y * -x),
    ("(X / Y)", |x, y| x / y),
    ("(Y / X)", |x, y| y / x),
    ("min(X, Y)", Real::min),
    ("max(Y, X)", |x, y| Real::max(y, x)),
    ("select(Y, X, X >= Y)", |x, y| if x >= y { x } else { y }),
    ("f32(X != Y)", |x, y| f32::from(x != y)),
    ("mix(Y, X, X)", |x, y| mix(y, x, x)),
    ("abs(X)", |x, _| x.abs()),
    ("saturate(X)", |x, _| x.saturate()),
    ("sqrt(X)", |x, _| x.sqrt()),
    ("inverseSqrt(X)", |x, _| inverse_sqrt(x)),
    ("fract(X)", |x, _| fract(x)),
    ("round(X)", |x, _| Exact::round(x)),
    ("sign(X)", |x, _| sign(x)),
];

#[rstest]
fn no_rewrite_rule_applies(#[values(1, 2, 3, 4, 5, 6, 7, 8)] seed: u64) {
    let mut random = Random(seed);
    for _ in 0..3 {
        let trees = [(); 4].map(|()| Tree::grow(&mut random, 3));
        let wgsl = format!("vec4({})", trees.each_ref().map(Tree::wgsl).join(", "));
        check(&returning(&wgsl), |[a, ..]| trees.each_ref().map(|tree| tree.value(a)).into());
    }
}

#[derive(Clone)]
enum Tree {
    Constant(f32),
    /// A component of the operand `a`.
    Input(usize),
    /// The first operand is never constant, since naga would fold what is.
    Apply(Operation, Box<[Tree; 2]>),
}

impl Tree {
    fn grow(random: &mut Random, depth: u32) -> Self {
        if depth == 0 {
            return Self::Input(random.word() as usize % 2);
        }
        let first = Self::grow(random, depth - 1);
        let second = match (random.word() % 4, &first) {
            (0, _) => Self::Constant(CONSTANTS[random.word() as usize % CONSTANTS.len()]),
            (1, Self::Apply(_, operands)) => operands[random.word() as usize % 2].clone(),
            _ => Self::grow(random, depth - 1),
        };
        Self::Apply(OPERATIONS[random.word() as usize % OPERATIONS.len()], [first, second].into())
    }

    fn wgsl(&self) -> String {
        match self {
            Self::Constant(value) => format!("f32({value:?})"),
            Self::Input(index) => format!("a[{index}]"),
            Self::Apply((wgsl, _), operands) => {
                wgsl.replace('X', &operands[0].wgsl()).replace('Y', &operands[1].wgsl())
            }
        }
    }

    fn value(&self, input: Vec4<f32>) -> f32 {
        match self {
            Self::Constant(value) => *value,
            Self::Input(index) => input.to_array()[*index],
            Self::Apply((_, twin), operands) => {
                twin(operands[0].value(input), operands[1].value(input))
            }
        }
    }
}
