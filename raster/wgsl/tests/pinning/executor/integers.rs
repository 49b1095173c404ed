//! Each operator and built-in on integers and Booleans, against the specification's wording.

use std::array::from_fn;

use super::run_everywhere;
use crate::driver::Random;

/// Declares a test for each pair of a WGSL expression and its Rust twin. Both have four unsigned
/// operands, and the first three again as signed ones.
macro_rules! cases {
    (|$a:ident, $b:ident, $c:ident, $d:ident, $x:ident, $y:ident, $z:ident|
     $($name:ident: $wgsl:literal => $rust:expr;)*) => {$(
        #[test]
        #[allow(unused_variables, reason = "few expressions take every operand")]
        fn $name() {
            check($wgsl, |[$a, $b, $c, $d]| {
                let [$x, $y, $z] = [$a, $b, $c].map(u32::cast_signed);
                i64::from($rust) as u32
            });
        }
    )*};
}

cases! { |a, b, c, d, x, y, z|
    wrapping: "a * b + c - d" => a.wrapping_mul(b).wrapping_add(c).wrapping_sub(d);
    negation: "-x ^ ~y" => x.wrapping_neg() ^ !y;
    bitwise: "(a & b) | (c ^ d)" => a & b | c ^ d;
    unsigned_quotient: "a / b" => a / b.max(1);
    unsigned_remainder: "a % b" => a % b.max(1);
    signed_quotient: "x / y" => if y == 0 { x } else { x.wrapping_div(y) };
    signed_remainder: "x % y" => if y == 0 { 0 } else { x.wrapping_rem(y) };
    by_constants: "(a % 16) ^ (b / 8) ^ u32(x / 4) ^ u32(y % 4)"
        => (a % 16) ^ (b / 8) ^ (x / 4) as u32 ^ (y % 4) as u32;
    shift_left: "a << b" => a << (b % 32);
    shift_right: "(a >> b) ^ u32(x >> c)" => a >> (b % 32) ^ (x >> (c % 32)) as u32;
    unsigned_order: "dot(vec4u(vec4((a < b), a <= b, (a > b), a >= b)), vec4u(1, 2, 4, 8))"
        => flags([a < b, a <= b, a > b, a >= b]);
    signed_order: "dot(vec4u(vec4((x < y), x <= y, (x > y), x >= y)), vec4u(1, 2, 4, 8))"
        => flags([x < y, x <= y, x > y, x >= y]);
    logic: "((a == b) || (c != d && !bool(a))) != ((x < 0) == (((y < 0) & (z < 0)) | (d == 1)))"
        => (a == b || c != d && a == 0) != ((x < 0) == (y < 0 && z < 0 || d == 1));
    all_and_any: "u32(all(vec2(x, y) < vec2(z))) + 2 * u32(any(vec3(a, b, c) == vec3(d)))"
        => flags([x < z && y < z, [a, b, c].contains(&d)]);
    select: "select(vec2(a, b), vec2(c, d), vec2(x < 0, y < 0)).y" => if y < 0 { d } else { b };
    abs: "abs(x) ^ i32(abs(b))" => x.wrapping_abs() ^ y;
    sign: "sign(x)" => x.signum();
    min: "min(a, b) ^ u32(min(y, z))" => a.min(b) ^ y.min(z) as u32;
    max: "max(a, b) ^ u32(max(y, z))" => a.max(b) ^ y.max(z) as u32;
    clamp: "clamp(a, b, d) ^ u32(clamp(x, y, z))" => a.max(b).min(d) ^ x.max(y).min(z) as u32;
    dot: "dot(vec2(x, y), vec2(z, 3))" => x.wrapping_mul(z).wrapping_add(y.wrapping_mul(3));
    count_leading_zeros: "countLeadingZeros(a)" => a.leading_zeros();
    count_trailing_zeros: "countTrailingZeros(x)" => x.trailing_zeros();
    count_one_bits: "countOneBits(a)" => a.count_ones();
    reverse_bits: "reverseBits(a)" => a.reverse_bits();
    first_trailing_bit: "firstTrailingBit(a)" => (0..32).find(|&i| bit(a, i)).unwrap_or(!0);
    first_leading_bit: "firstLeadingBit(a)" => (0..32).rfind(|&i| bit(a, i)).unwrap_or(!0);
    first_leading_signed_bit: "firstLeadingBit(x)"
        => (0..32).rfind(|&i| bit(a, i) != (x < 0)).unwrap_or(!0);
    extract_bits: "extractBits(a, b, c)"
        => flags::<32>(from_fn(|i| field(b, c).nth(i).is_some_and(|i| bit(a, i))));
    extract_signed_bits: "extractBits(x, b, c)"
        => flags::<32>(from_fn(|i| field(b, c).take(i + 1).next_back().is_some_and(|i| bit(a, i))));
    insert_bits: "insertBits(a, d, b, c)"
        => field(b, c).fold(a, |word, i| word & !(1 << i) | u32::from(bit(d, i - b)) << i);
    dot4_u8_packed: "dot4U8Packed(a, b)"
        => (0..4).map(|i| u32::from(byte(a, i)) * u32::from(byte(b, i))).sum::<u32>();
    dot4_i8_packed: "dot4I8Packed(a, b)"
        => (0..4).map(|i| i32::from(byte(a, i) as i8) * i32::from(byte(b, i) as i8)).sum::<i32>();
    pack4x_u8: "pack4xU8(vec4(a, b, c, d))" => u32::from_le_bytes([a, b, c, d].map(|x| x as u8));
    pack4x_i8: "pack4xI8(vec4(x, y, z, -1))" => u32::from_le_bytes([x, y, z, -1].map(|x| x as u8));
    pack4x_u8_clamp: "pack4xU8Clamp(vec4(a, b, c, d))"
        => u32::from_le_bytes([a, b, c, d].map(|x| x.min(255) as u8));
    pack4x_i8_clamp: "pack4xI8Clamp(vec4(x, y, z, x))"
        => u32::from_le_bytes([x, y, z, x].map(|x| x.clamp(-128, 127) as u8));
    unpack4x_u8: "unpack4xU8(a)[b % 4]" => byte(a, b % 4);
    unpack4x_i8: "unpack4xI8(a)[b % 4]" => byte(a, b % 4) as i8;
    float_to_signed: "i32(bitcast<f32>(a))" => (f32::from_bits(a) as i32).min(i32::MAX - 127);
    float_to_unsigned: "u32(bitcast<f32>(a))" => (f32::from_bits(a) as u32).min(u32::MAX - 255);
    moved_floats_keep_their_bits: "bitcast<u32>(select(bitcast<f32>(a), bitcast<f32>(b), x < y))"
        => if x < y { b } else { a };
    a_nan_is_made_alike_before_it_is_moved:
        "bitcast<u32>(select(-sqrt(-1 - f32(a)), bitcast<f32>(b >> 2), x < y)) & 0x7fffffff"
        => if x < y { b >> 2 } else { 0x7fc0_0000 };
    a_payload_does_not_pass_through_arithmetic:
        "bitcast<u32>(abs(bitcast<f32>(a | 0x7f800001) * 2))" => 0x7fc0_0000_u32;
    computed_nans_are_alike: "bitcast<u32>(bitcast<f32>(a) - bitcast<f32>(b))"
        => Some(f32::from_bits(a) - f32::from_bits(b))
            .filter(|x| !x.is_nan())
            .map_or(0x7fc0_0000, f32::to_bits);
}

/// Runs `expression` on operands that vary, and on uniform ones, which the prologue works on.
#[track_caller]
fn check(expression: &str, twin: impl Fn([u32; 4]) -> u32) {
    const EDGES: [u32; 9] = [0, 1, 7, 31, 32, 33, 1 << 31, !0 >> 1, !0];
    let mut random = Random(2);
    let mut operand = || match random.word() % 3 {
        0 => EDGES[random.word() as usize % EDGES.len()],
        1 => random.word() >> (random.word() % 32),
        _ => random.word(),
    };
    let inputs: Vec<[u32; 4]> = (0..4096).map(|_| from_fn(|_| operand())).collect();
    let uniform: String =
        (0..64).map(|i| format!("results[4096 + {i}] = answer(inputs[{i}]);")).collect();
    let source = format!(
        "@group(0) @binding(0) var<storage> inputs: array<vec4u>;
        @group(0) @binding(1) var<storage, read_write> results: array<u32>;
        fn answer(input: vec4u) -> u32 {{
            let a = input.x; let b = input.y; let c = input.z; let d = input.w;
            let x = i32(a); let y = i32(b); let z = i32(c);
            return u32({expression});
        }}
        @compute @workgroup_size(256) fn compute(@builtin(global_invocation_id) id: vec3u) {{
            results[id.x] = answer(inputs[id.x]);
            if id.x == 0 {{ {uniform} }}
        }}"
    );
    let mut buffers = [inputs.concat(), vec![0; 4096 + 64]];
    run_everywhere(&source, &mut buffers, [16, 1, 1]);
    for (&input, &found) in inputs.iter().cycle().zip(&buffers[1]) {
        assert_eq!(found, twin(input), "{expression} of {input:x?}");
    }
}

fn bit(word: u32, index: u32) -> bool {
    word >> index & 1 == 1
}

fn byte(word: u32, index: u32) -> u8 {
    word.to_le_bytes()[index as usize]
}

/// The bits of a field that lie within a word.
fn field(offset: u32, count: u32) -> std::ops::Range<u32> {
    offset.min(32)..offset.saturating_add(count).min(32)
}

fn flags<const N: usize>(bits: [bool; N]) -> u32 {
    bits.into_iter().rfold(0, |word, bit| word << 1 | u32::from(bit))
}
