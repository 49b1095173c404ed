// What stands in for `double.wgsl` on a device that has `f64`. A driver may regroup and fuse these
// as it likes, since they have bits to spare.

alias Real = f64;

var<private> zero: u32;

fn real(value: f32) -> Real {
    return f64(value);
}

fn joined(high: f32, low: f32) -> Real {
    return f64(high) + f64(low);
}

// The inverse of `joined`. The driver must not take the high half for the value itself.
fn parted(value: Real) -> vec2f {
    let high = bitcast<f32>(bitcast<u32>(f32(value)) | zero);
    return vec2(high, f32(value - f64(high)));
}

fn from_whole(whole: i32) -> Real {
    return f64(whole);
}

fn add(a: Real, b: Real) -> Real {
    return a + b;
}

fn mul(a: Real, b: Real) -> Real {
    return a * b;
}

fn scaled(value: Real, power: f32) -> Real {
    return value * f64(power);
}

fn parts(value: Real) -> Parts {
    let whole = floor(value);
    return Parts(i32(whole), value - whole);
}

fn is_positive(value: Real) -> bool {
    return value > 0.0lf;
}
