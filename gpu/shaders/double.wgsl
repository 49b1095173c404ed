// Double-floats: a `Real` is the unevaluated sum of two floats, and keeps about 46 bits.
//
// A driver may take `(a + b) - a` for `b`, and then every low half here would be zero. So each result
// goes through an integer operation that the driver can't see through, and is left to stand as it
// was rounded. No step divides, so any driver that rounds to nearest gives the same bits.

alias Real = vec2f;

// The twelve low bits of a significand or an integer. The product of two such halves is exact.
const LOW_BITS = 0xfff;

// Zero, once the entry point has set it from something that is known only at run time.
var<private> zero: u32;

fn kept(value: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(value) | zero);
}

// A sum, with all that rounding it loses.
fn two_sum(a: f32, b: f32) -> Real {
    let high = kept(a + b);
    let of_b = kept(high - a);
    return Real(high, kept(kept(a - kept(high - of_b)) + kept(b - of_b)));
}

// The same, if `large` has the greater exponent or is zero.
fn ordered_sum(large: f32, small: f32) -> Real {
    let high = kept(large + small);
    return Real(high, kept(small - kept(high - large)));
}

fn halves(value: f32) -> vec2f {
    let high = bitcast<f32>(bitcast<i32>(value) & ~LOW_BITS);
    return vec2(high, kept(value - high));
}

fn real(value: f32) -> Real {
    return Real(value, 0.0);
}

fn joined(high: f32, low: f32) -> Real {
    return Real(high, low);
}

// The inverse of `joined`.
fn parted(value: Real) -> vec2f {
    return value;
}

fn from_whole(whole: i32) -> Real {
    return ordered_sum(f32(whole & ~LOW_BITS), f32(whole & LOW_BITS));
}

fn add(a: Real, b: Real) -> Real {
    let sum = two_sum(a.x, b.x);
    return ordered_sum(sum.x, kept(sum.y + kept(a.y + b.y)));
}

fn mul(x: Real, y: Real) -> Real {
    let high = kept(x.x * y.x);
    let a = halves(x.x);
    let b = halves(y.x);
    // These four products are exact, so it does no harm if they are fused.
    let lost = kept(kept(kept(kept(a.x * b.x - high) + a.x * b.y) + a.y * b.x) + a.y * b.y);
    return ordered_sum(high, kept(lost + kept(kept(x.x * y.y) + kept(x.y * y.x))));
}

// The product with a power of two, which is exact.
fn scaled(value: Real, power: f32) -> Real {
    return value * power;
}

fn parts(value: Real) -> Parts {
    // Above 2²⁴, the low half has a whole part of its own.
    let most = floor(value.x);
    let rest = add(value, -real(most));
    let more = floor(rest.x);
    return Parts(i32(most) + i32(more), add(rest, -real(more)));
}

fn is_positive(value: Real) -> bool {
    return value.x > 0.0;
}
