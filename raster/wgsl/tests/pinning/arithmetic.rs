//! Each float operator and built-in, pinned, against its definition in `twinpass_maths`.

use std::array::from_fn;
use std::hint::black_box;

use twinpass_maths::lanes::{Bits, Exact, Real};
use twinpass_maths::portable::*;
use twinpass_maths::vector::{Vec2, Vec4, transform3, transform4, vec2, vec4};

use crate::driver::{Driver, parse};
use crate::stages::{Operand, STAGES, check, returning};

/// Declares a test for each pair of a WGSL expression and its Rust twin. The `unpinned` ones also
/// show that the driver, left alone, gets other bits.
macro_rules! twins {
    (|$a:ident, $b:ident, $c:ident, $d:ident|
     $($name:ident $($unpinned:ident)?: $wgsl:literal => $rust:expr;)*) => {$(
        #[test]
        fn $name() {
            #[allow(unused_variables, reason = "few expressions take every operand")]
            let twin = |[$a, $b, $c, $d]: [Operand; 4]| -> Operand { $rust };
            check(&returning($wgsl), twin);
            $($unpinned($wgsl, twin);)?
        }
    )*};
}

twins! { |a, b, c, d|
    operators: "(a + b) * c - d / -a" => (a + b) * c - d / -a;
    scalars_with_vectors: "a.x / b + (c - d.y)" => Vec4::all(a.x) / b + (c - d.y);
    remainders: "a % b" => zip([a, b], |[x, y]| remainder(x, y));

    common_factor unpinned_differs: "a * b + a * c" => a * b + a * c;
    cancellation unpinned_differs: "(a + b) - a" => (a + b) - a;
    merged_constants unpinned_differs: "a * 0.1 * 0.7 + 0.3 + 0.9" => a * 0.1 * 0.7 + 0.3 + 0.9;
    division_by_constants: "vec4(a.x / 3.0, a.y / 0.1, a.z / 0.0, a.w / -0.0)"
        => a / vec4(3.0, 0.1, 0.0, -0.0);
    identities: "vec4(a.x * 0.0, a.y + 0.0, 0.0 - a.z, 1.0 / (1.0 / a.w))"
        => vec4(a.x * 0.0, a.y + 0.0, 0.0 - a.z, 1.0 / (1.0 / a.w));
    with_itself: "vec4(a.x - a.x, a.y / a.y, f32(a.z == a.z), f32(a.w != a.w))"
        => vec4(a.x + -a.x, a.y / black_box(a.y), f32::from(!a.z.is_nan()), a.w.is_nan().into());
    comparisons: "vec4f(a < b) + 2 * vec4f(a <= b) + 4 * vec4f(!(a > b)) + 8 * vec4f(!(a >= b))"
        => zip([a, b], |[x, y]| {
            let [lt, le, gt, ge] = [x < y, x <= y, x > y, x >= y].map(f32::from);
            lt + 2.0 * le + 4.0 * (1.0 - gt) + 8.0 * (1.0 - ge)
        });
    selects: "select(select(b, a, a < b), c, d.x > 0.0)"
        => if d.x > 0.0 { c } else { zip([a, b], |[x, y]| Real::min(x, y)) };

    extremes: "vec4(min(a.x, b.x), max(a.y, b.y), clamp(a.z, b.z, c.z), saturate(a.w))"
        => vec4(
            Real::min(a.x, b.x),
            Real::max(a.y, b.y),
            Real::clamp(a.z, b.z, c.z),
            a.w.saturate(),
        );
    rounding: "vec4(floor(a.x), ceil(a.y), round(a.z), trunc(a.w))"
        => vec4(a.x.floor(), ceil(a.y), Exact::round(a.z), trunc(a.w));
    signs: "vec4(abs(a.x), sign(a.y), step(a.z, b.z), fract(a.w))"
        => vec4(a.x.abs(), sign(a.y), step(a.z, b.z), fract(a.w));
    roots: "vec4(sqrt(a.x), inverseSqrt(a.y), b.z / sqrt(a.z), sqrt(a.w) * sqrt(a.w))"
        => vec4(a.x.sqrt(), inverse_sqrt(a.y), b.z / a.z.sqrt(), a.w.sqrt() * a.w.sqrt());
    fma_is_not_fused: "fma(a, b, c)" => a * b + c;
    blends: "mix(mix(a, b, c), d, c.x)" => zip([a, b, c], |[x, y, t]| mix(x, y, t)).mix(d, c.x);
    smooth_steps: "smoothstep(a, b, c)"
        => zip([a, b, c], |[low, high, x]| smoothstep(low, high, x));

    binary_powers unpinned_differs: "vec4(exp2(a.x), log2(a.y), pow(a.z, b.z), pow(a.w, 2.0))"
        => vec4(exp2(a.x), log2(a.y), pow(a.z, b.z), pow(a.w, 2.0));
    natural_powers: "vec4(exp(a.x), log(a.y), radians(a.z), degrees(a.w))"
        => vec4(exp(a.x), log(a.y), radians(a.z), degrees(a.w));
    circular unpinned_differs: "vec4(sin(a.x), cos(a.y), tan(a.z), atan2(a.w, b.w))"
        => vec4(sin(a.x), cos(a.y), tan(a.z), atan2(a.w, b.w));
    inverse_circular: "vec4(asin(a.x), acos(a.y), atan(a.zw))"
        => vec4(asin(a.x), acos(a.y), atan(a.z), atan(a.w));
    hyperbolic: "vec4(sinh(a.x), cosh(a.y), tanh(a.zw))"
        => vec4(sinh(a.x), cosh(a.y), tanh(a.z), tanh(a.w));
    inverse_hyperbolic: "vec4(asinh(a.x), acosh(a.y), atanh(a.zw))"
        => vec4(asinh(a.x), acosh(a.y), atanh(a.z), atanh(a.w));

    dot_products: "vec4(dot(a.xy, b.xy), dot(a.xyz, b.xyz), dot(a, b), dot(c, c))"
        => vec4(xy(a).dot(xy(b)), a.xyz().dot(b.xyz()), a.dot(b), c.dot(c));
    lengths: "vec4(length(a.x), length(a), distance(a.x, b.x), distance(a.xyz, b.xyz))"
        => vec4(a.x.abs(), a.length(), (a.x - b.x).abs(), a.xyz().distance(b.xyz()));
    normals: "vec4(normalize(cross(a.xyz, b.xyz)), normalize(c.xy).y)"
        => a.xyz().cross(b.xyz()).normalize().extend(xy(c).normalize().y);
    reflection: "reflect(faceForward(a, b, c), d)" => a.face_forward(b, c).reflect(d);
    refraction: "refract(a, b, c.x)" => a.refract(b, c.x);

    matrix_by_vector: "mat4x4(a, b, c, d) * a.wzyx"
        => transform4(&columns([a, b, c, d]), vec4(a.w, a.z, a.y, a.x));
    small_matrix_by_vector: "vec4(mat3x3(a.xyz, b.xyz, c.xyz) * d.xyz, 1)"
        => transform3(&columns([a, b, c]), d.xyz()).extend(1.0);
    vector_by_matrix: "vec4(d * mat3x4(a, b, c), 1)" => vec4(d.dot(a), d.dot(b), d.dot(c), 1.0);
    matrix_by_matrix: "(mat2x4(a, b) * mat3x2(c.xy, c.zw, d.xy))[1]" => a * c.z + b * c.w;
    transposed: "transpose(mat4x2(a.xy, a.zw, b.xy, b.zw)) * c.xy"
        => vec4(a.x, a.z, b.x, b.z) * c.x + vec4(a.y, a.w, b.y, b.w) * c.y;
    matrix_sums: "(d.x * mat2x4(a, b) + mat2x4(b, c) * d.y - mat2x4(c, d))[1]"
        => b * d.x + c * d.y - d;
    determinants: "vec4(determinant(mat2x2(a.xy, b.xy)), determinant(mat3x3(a.xyz, b.xyz, c.xyz)),
                        determinant(mat4x4(a, b, c, d)), 0)"
        => vec4(
            determinant2([xy(a), xy(b)]),
            determinant3([a, b, c].map(Vec4::xyz)),
            determinant4([a, b, c, d]),
            0.0,
        );

    to_signed: "vec4f(vec4i(a * b))" => (a * b).map(|x| Exact::from_int(to_i32(x)));
    to_unsigned: "vec4f(vec4u(a * b))" => (a * b).map(|x| from_u32(to_u32(x)));
    from_integers: "vec4f(bitcast<vec4u>(a)) + vec4f(bitcast<vec4i>(b)) * vec4f(vec4<bool>(c))"
        => zip([a, b, c], |[x, y, z]| {
            x.to_bits() as f32 + y.to_bits() as i32 as f32 * f32::from(z != 0.0)
        });
    whole_parts: "vec4(modf(a.xy).fract, modf(a.zw).whole)"
        => vec4(modf(a.x).0, modf(a.y).0, modf(a.z).1, modf(a.w).1);
    exponents: "vec4(frexp(a.x).fract, vec2f(frexp(a.yz).exp), ldexp(a.w, frexp(b.w).exp * 4))"
        => {
            let exponent = |x: f32| frexp(x).1.0 as i32 as f32;
            vec4(frexp(a.x).0, exponent(a.y), exponent(a.z), ldexp(a.w, frexp(b.w).1 * 4))
        };
    halves: "vec4(quantizeToF16(a.xy), unpack2x16float(pack2x16float(a.zw)))"
        => a.map(|x| from_f16(to_f16(x)));
    packing: "vec4f(vec4(pack4x8unorm(a), pack4x8snorm(b),
                         pack2x16unorm(c.xy), pack2x16snorm(d.xy)) % 9973)"
        => {
            let bytes = |x: Vec4<Bits>| x.x | x.y << 8 | x.z << 16 | x.w << 24;
            let words = vec4(
                bytes(a.map(|x| to_unorm(x, 8))),
                bytes(b.map(|x| to_snorm(x, 8))),
                to_unorm(c.x, 16) | to_unorm(c.y, 16) << 16,
                to_snorm(d.x, 16) | to_snorm(d.y, 16) << 16,
            );
            words.map(|word| (word.0 % 9973) as f32)
        };
    unpacking_bytes: "unpack4x8unorm(bitcast<u32>(a.x)) + unpack4x8snorm(bitcast<u32>(b.x))"
        => {
            let bytes = |x: f32| Vec4::from(x.to_le_bytes()).map(|byte| Bits(byte.into()));
            bytes(a.x).map(|byte| from_unorm::<f32>(byte, 8))
                + bytes(b.x).map(|byte| from_snorm(byte, 8))
        };
    unpacking_shorts: "vec4(unpack2x16unorm(bitcast<u32>(a.x)), unpack2x16snorm(bitcast<u32>(a.x)))"
        => {
            let (low, high) = (Exact::to_bits(a.x) & 0xffff, Exact::to_bits(a.x) >> 16);
            let (unorm, snorm) = (|short| from_unorm(short, 16), |short| from_snorm(short, 16));
            vec4(unorm(low), unorm(high), snorm(low), snorm(high))
        };
}

fn unpinned_differs(expression: &str, twin: impl Fn([Operand; 4]) -> Operand) {
    let Some(driver) = Driver::get() else { return };
    for stage in STAGES {
        let module = parse(&stage.source(&returning(expression)));
        assert!(stage.compare(driver, module, &twin).is_some(), "{stage:?} needs no pinning");
    }
}

/// Applies `function` to the operands' first components, then to their second, and so on.
fn zip<const N: usize>(operands: [Operand; N], function: impl Fn([f32; N]) -> f32) -> Operand {
    from_fn(|index| function(columns(operands).map(|operand| operand[index]))).into()
}

fn columns<const N: usize>(operands: [Operand; N]) -> [[f32; 4]; N] {
    operands.map(Vec4::to_array)
}

fn xy(operand: Operand) -> Vec2<f32> {
    vec2(operand.x, operand.y)
}
