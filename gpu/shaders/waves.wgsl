// Periodic shapes, and noise made of them. Each is continuous, so a small error in a position is a
// small error in a colour. A `blur` is the width of a pixel, in the units of the place beside it.

// How much of a wave of period 1 to give up: all of it, once a pixel spans half a period.
fn lost(blur: f32) -> f32 {
    return saturate(blur * 4.0 - 1.0);
}

// The distance to the nearest whole number.
fn from_whole(at: f32) -> f32 {
    return abs(at - floor(at + 0.5));
}

// The share of a pixel that lines of this `width`, one at each whole number, cover. A line thinner
// than a pixel is drawn a pixel wide and fainter, as in Ben Golus's "pristine grid".
fn lines(at: f32, width: f32, blur: f32) -> f32 {
    let soft = clamp(blur, LEAST_BLUR, 1.0);
    let drawn = max(soft, width);
    let cover = saturate((drawn * 0.5 - from_whole(at)) / soft + 0.5) * (width / drawn);
    return mix(cover, width, lost(soft));
}

// Nearly a cosine of period 1, but a cubic, which every driver computes alike.
fn wave(at: f32) -> f32 {
    let along = from_whole(at) * 2.0;
    return along * along * (along * 4.0 - 6.0) + 1.0;
}

fn waves(at: vec3f) -> vec3f {
    return vec3(wave(at.x), wave(at.y), wave(at.z));
}

// A rotation about the diagonal, which leaves no wave along an axis.
fn turned(at: vec3f) -> vec3f {
    return at * TURN_OWN + at.yzx * TURN_NEXT + at.zxy * TURN_LAST;
}

// Noise with a mean of 0, mostly within ±1: products of waves whose periods have no common multiple.
fn ripple(at: vec3f, blur: f32) -> f32 {
    let slow = turned(at);
    let fast = turned(vec3(-at.z, at.y, at.x)) * GOLDEN_RATIO + 0.25;
    return dot(waves(slow), waves(fast)) * 0.5 * (1.0 - lost(blur * 2.0));
}

// Three sizes of ripple, the largest first. Each bends the next, which hides their lattices.
fn octaves(at: vec3f, blur: f32) -> vec3f {
    let large = ripple(at, blur);
    let middling = ripple(at.zyx * OCTAVE + large * BEND, blur * OCTAVE);
    let small = ripple(at.yxz * OCTAVE * OCTAVE + middling * BEND, blur * OCTAVE * OCTAVE);
    return vec3(large, middling, small);
}

fn blotches(sizes: vec3f) -> f32 {
    return sizes.x * 0.75 + sizes.y * 0.5 + sizes.z * 0.25;
}
