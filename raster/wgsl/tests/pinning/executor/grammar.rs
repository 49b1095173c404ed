//! The forms that generated programs are made of.
//!
//! | In a form | Stands for |
//! |---|---|
//! | `$F`, `$I`, `$U`, `$B` | an expression of `f32`, `i32`, `u32` or `bool`, as wide as the result |
//! | `$f`, `$i`, `$u`, `$b` | a scalar one; with a digit after it, a vector that wide |
//! | `$T`, `$t` | one of the result's own kind, as wide as it or scalar |
//! | `@F`, `@T`, … | the name of such a type |
//! | `#` | the result's width |
//! | `$P` | a place of the result's type that can be assigned to |
//! | `$S` | some statements |
//! | `$N` | a name that is new to this form |
//! | `$X` | a `break`, a `continue` or a `return`, whichever are allowed there |
//!
//! A float's form is wrapped in `tame`, which replaces whatever is near overflow or underflow:
//! drivers differ in denormals and in the bits of a NaN.

/// Forms, with the kinds and the widths that they can have.
pub struct Forms(pub &'static str, pub &'static [u32], pub &'static [&'static str]);

const ANY: &[u32] = &[1, 2, 3, 4];
const VECTORS: &[u32] = &[2, 3, 4];

#[rustfmt::skip]
pub const EXPRESSIONS: &[Forms] = &[
    Forms("fiub", ANY, &["select($T, $T, $B)", "select($T, $T, $b)", "array($T, $T, $T)[$u % 3]"]),
    Forms("fiub", &[1], &["$t3[$u % 3]", "$t4.z", "$t2[1]"]),
    Forms("fiub", VECTORS, &["@T($t)"]),
    Forms("fiub", &[2], &["$t4.wy", "vec2($t, $t)"]),
    Forms("fiub", &[3], &["$t2.yxy", "vec3($t2, $t)"]),
    Forms("fiub", &[4], &["$t3.zzxy", "vec4($t, $t2, $t)"]),
    Forms("fiu", ANY, &[
        "($T + $T)", "($T - $T)", "($T * $T)", "($T / $T)", "($T % $T)", "($t * $T)", "($T - $t)",
        "($T * $T + $T)", "($T - $T * $T)", "($T * $T - $T)", "($T * 1 + 0)", "($T / 4 + $T % 8)",
        "abs($T)", "min($T, $T)", "max($T, $T)", "clamp($T, $T, $T)",
        "@T($F)", "@T($I)", "@T($U)", "@T($B)",
    ]),
    Forms("fiu", &[1], &["dot($t2, $t2)", "dot($t4, $t4)"]),
    Forms("fi", ANY, &["(-$T)", "sign($T)"]),
    Forms("iu", ANY, &[
        "(~$T)", "($T & $T)", "($T | $T)", "($T ^ $T)", "($T << $U)", "($T >> $U)",
        "countOneBits($T)", "countLeadingZeros($T)", "countTrailingZeros($T)", "reverseBits($T)",
        "firstLeadingBit($T)", "firstTrailingBit($T)", "extractBits($T, $u % 40, $u % 40)",
        "insertBits($T, $T, $u % 40, $u % 40)", "bitcast<@T>($F)", "bitcast<@T>($I)",
    ]),
    Forms("i", ANY, &["frexp($F).exp"]),
    Forms("i", &[1], &["dot4I8Packed($u, $u)"]),
    Forms("i", &[4], &["unpack4xI8($u)"]),
    Forms("u", &[4], &["unpack4xU8($u)"]),
    Forms("u", &[1], &[
        "dot4U8Packed($u, $u)", "pack4xI8($i4)", "pack4xU8($u4)", "pack4xI8Clamp($i4)",
        "pack4xU8Clamp($u4)", "pack4x8unorm($f4)", "pack4x8snorm($f4)", "pack2x16unorm($f2)",
        "pack2x16snorm($f2)", "pack2x16float($f2)", "arrayLength(&inputs)", "TABLE[$u % 6]",
        "pool[id][$u % 3]", "large[$u % 36]",
    ]),
    Forms("b", ANY, &[
        "(!$B)", "($B & $B)", "($B | $B)", "($B == $B)", "($B != $B)", "@B($F)", "@B($I)",
        "($F < $F)", "($F <= $F)", "($F > $F)", "($F >= $F)", "($F == $F)", "($F != $F)",
        "($I < $I)", "($I >= $I)", "($I != $I)", "($U <= $U)", "($U > $U)", "($U % 3 == $U % 3)",
    ]),
    Forms("b", &[1], &["($b && $b)", "($b || $b)", "all($b2)", "any($b3)"]),
    Forms("f", ANY, &[
        "floor($F)", "ceil($F)", "round($F)", "trunc($F)", "fract($F)", "saturate($F)", "sqrt($F)",
        "inverseSqrt($F)", "exp($F)", "exp2($F)", "log($F)", "log2($F)", "pow(abs($F), $F)",
        "sin($F)", "cos($F)", "tan($F)", "asin($F)", "acos($F)", "atan($F)", "atan2($F, $F)",
        "sinh($F)", "cosh($F)", "tanh($F)", "asinh($F)", "acosh($F)", "atanh($F)", "degrees($F)",
        "radians($F)", "step($F, $F)", "smoothstep($F, $F, $F)", "mix($F, $F, $F)",
        "mix($F, $F, $f)", "fma($F, $F, $F)", "quantizeToF16($F)", "ldexp($F, $I % 9)",
        "modf($F).fract", "modf($F).whole", "frexp($F).fract", "bitcast<@F>($U)",
    ]),
    Forms("f", &[1], &[
        "length($f3)", "distance($f2, $f2)", "determinant(mat2x2($f2, $f2))",
        "determinant(mat3x3($f3, $f3, $f3))", "record.matrix[$u % 2][$u % 3]",
    ]),
    Forms("f", VECTORS, &[
        "normalize($F)", "reflect($F, $F)", "refract($F, $F, $f)", "faceForward($F, $F, $F)",
        "(mat2x#($F, $F) * $f2)", "($f2 * transpose(mat2x#($F, $F)))",
        "(mat2x#($F, $F) * $f - mat2x#($F, $F))[$u % 2]", "(mat2x#($F, $F) * mat2x2($f2, $f2))[1]",
    ]),
    Forms("f", &[2], &["unpack2x16unorm($u)", "unpack2x16snorm($u)", "unpack2x16float($u)"]),
    Forms("f", &[3], &["cross($f3, $f3)", "(record.matrix * $f2)"]),
    Forms("f", &[4], &["unpack4x8unorm($u)", "unpack4x8snorm($u)"]),
];

#[rustfmt::skip]
pub const STATEMENTS: &[Forms] = &[
    Forms("fiub", ANY, &[
        "$P = $T;", "{ let $N = $T; $S $P = $N; }", "{ var $N: @T; if $b { $N = $T; } $P = $N; }",
        "{ let $N = &$P; $S *$N = $T; }", "_ = $T;",
    ]),
    Forms("iu", ANY, &["$P += $T;", "$P ^= $T;", "$P *= $T;"]),
    Forms("iu", &[1], &["$P++;", "$P--;", "record.@t4[$u % 4] = $t;"]),
    Forms("f", &[1], &[
        "record.matrix[$u % 2][$u % 3] = $f;", "records[$u % 2] = record;",
        "record = records[$u % 2];", "large[$u % 36] = $u;", "pool[id][$u % 3] += $u;",
        "atomicAdd(&total, $u);", "results[2 * global + 1][$u % 4] ^= $u;",
    ]),
];

#[rustfmt::skip]
pub const CONTROL: &[&str] = &[
    "if $b { $S }",
    "if $b { $S } else { $S }",
    "if $b { $S $X } else if $b { $S }",
    "if $b { $X }",
    "switch $u % 5 { case 0, 3: { $S } default: { $S } case 1: { $S $X } }",
    "switch $i % 3 { case -1, default: { if $b { break; } $S } case 2: { $S } }",
];

/// Their statements may leave by `break` and `continue`.
#[rustfmt::skip]
pub const LOOPS: &[&str] = &[
    "for (var $N = 0u; $N < 2; $N++) { $S record.u1 += $N; }",
    "for (var $N = $u % 4; $N < 4; $N++) { $S record.u1 += $N; }",
    "{ var $N = 0; while $N < 3 && $b { $N++; $S } }",
    "{ var $N = 0; loop { $S continuing { $N++; record.i1 ^= $N; break if $N > 2 || $b; } } }",
];
