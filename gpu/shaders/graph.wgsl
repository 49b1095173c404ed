// A planet's noise graph: each layer shapes a source, gates it by what earlier layers left in the
// registers, and adds it to the height.

struct Triple {
    x: Real,
    y: Real,
    z: Real,
}

struct Parts {
    whole: i32,
    rest: Real,
}

// A place in a layer's lattice.
struct Place {
    // The cell's first corner, times the strides.
    key: vec3u,
    within: Triple,
}

fn sub(a: Real, b: Real) -> Real {
    return add(a, -b);
}

fn positive(value: Real) -> Real {
    return select(Real(), value, is_positive(value));
}

fn magnitude(value: Real) -> Real {
    return select(value, -value, is_positive(-value));
}

fn saturated(value: Real) -> Real {
    return sub(real(1.0), positive(sub(real(1.0), positive(value))));
}

fn affine(value: Real, gain: f32, bias: f32) -> Real {
    return add(mul(value, real(gain)), real(bias));
}

fn square(it: Triple) -> Real {
    return add(add(mul(it.x, it.x), mul(it.y, it.y)), mul(it.z, it.z));
}

fn blend(start: Real, end: Real, share: Real) -> Real {
    return add(start, mul(sub(end, start), share));
}

fn place_in(layer: Layer, up: Triple) -> Place {
    let x = parts(affine(up.x, layer.frequency, layer.offset));
    let y = parts(affine(up.y, layer.frequency, layer.offset));
    let z = parts(affine(up.z, layer.frequency, layer.offset));
    let cell = bitcast<vec3u>(vec3(x.whole, y.whole, z.whole));
    return Place(cell * vec3(STRIDE_X, STRIDE_Y, STRIDE_Z), Triple(x.rest, y.rest, z.rest));
}

// Perlin's quintic, which has no step in its second derivative.
fn ease(t: Real) -> Real {
    return mul(mul(mul(t, t), t), add(mul(affine(t, 6.0, -15.0), t), real(10.0)));
}

// ±½ or ±1, by two bits of a hash.
fn steepness(bits: u32) -> f32 {
    return bitcast<f32>((bits & 0x80800000u) | 0x3f000000u);
}

// The plane through one corner of a cell, at this offset from it.
fn ramp(key: u32, x: Real, y: Real, z: Real) -> Real {
    let bits = scramble(key);
    let level = add(scaled(x, steepness(bits)), scaled(y, steepness(bits << 1u)));
    return add(level, scaled(z, steepness(bits << 2u)));
}

fn noise(seed: u32, place: Place) -> Real {
    let first = place.key;
    let next = first + vec3(STRIDE_X, STRIDE_Y, STRIDE_Z);
    let a = place.within;
    let b = Triple(sub(a.x, real(1.0)), sub(a.y, real(1.0)), sub(a.z, real(1.0)));
    let across = ease(a.x);
    let down = ease(a.y);
    var faces: array<Real, 2>;
    for (var face = 0u; face < 2u; face++) {
        let key = seed ^ select(first.z, next.z, bool(face));
        let z = select(a.z, b.z, bool(face));
        let upper = key ^ first.y;
        let lower = key ^ next.y;
        faces[face] = blend(
            blend(ramp(upper ^ first.x, a.x, a.y, z), ramp(upper ^ next.x, b.x, a.y, z), across),
            blend(ramp(lower ^ first.x, a.x, b.y, z), ramp(lower ^ next.x, b.x, b.y, z), across),
            down,
        );
    }
    return blend(faces[0], faces[1], ease(a.z));
}

// From a crater's centre, which one byte of a hash puts within an eighth of its cell's.
fn off_centre(within: Real, bits: u32) -> Real {
    return sub(within, scaled(from_whole(i32((bits & 0xffu) + 384u)), 1.0 / 1024.0));
}

// Each cell holds one ball, whose skirt stays inside it. The ground cuts it anywhere, so sizes vary.
fn crater(seed: u32, place: Place) -> Real {
    let bits = scramble(seed ^ place.key.x ^ place.key.y ^ place.key.z);
    let at = place.within;
    let offset = Triple(off_centre(at.x, bits), off_centre(at.y, bits >> 8u), off_centre(at.z, bits >> 16u));
    let smallness = from_whole(i32(bits >> 26u));
    // The square of the distance, in the ball's radii.
    let out = mul(square(offset), add(smallness, real(17.0)));
    let skirt = positive(sub(real(2.2), out));
    let rim = mul(mul(skirt, skirt), real(0.14));
    let bowl = sub(out, real(0.8));
    return mul(sub(rim, positive(sub(rim, bowl))), affine(smallness, -0.0085, 1.0));
}

fn source(layer: Layer, up: Triple) -> Real {
    if layer.source == LATITUDE_SOURCE {
        return up.y;
    }
    let place = place_in(layer, up);
    if layer.source == CRATER_SOURCE {
        return crater(layer.seed, place);
    }
    return noise(layer.seed, place);
}

fn shaped(layer: Layer, value: Real) -> Real {
    if layer.shape == RIDGE_SHAPE {
        let crest = positive(affine(magnitude(value), -layer.sharpness, 1.0));
        return mul(crest, crest);
    }
    if layer.shape == STEP_SHAPE {
        let t = saturated(affine(value, layer.sharpness, 0.5));
        return mul(mul(t, t), affine(t, -2.0, 3.0));
    }
    return value;
}

// The height in metres, in a direction from the planet's centre.
fn graph(up: Triple) -> Real {
    var height = Real();
    var registers: array<Real, REGISTERS>;
    for (var number = 0u; number < arrayLength(&layers); number++) {
        let layer = layers[number];
        let gate = saturated(affine(registers[layer.gate], layer.gate_gain, layer.gate_bias));
        var value = Real();
        if is_positive(gate) {
            value = mul(shaped(layer, source(layer, up)), gate);
        }
        height = add(height, mul(value, real(layer.height_m)));
        registers[layer.into] = add(mul(registers[layer.into], real(layer.keep)), mul(value, real(layer.feed)));
    }
    return height;
}
