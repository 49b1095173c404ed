// Anti-aliasing by Lottes's FXAA: finds the edge through a pixel, walks to its ends, and blends the
// pixel with its neighbour across it by the area that a straight line between them would cover.
//
// Lumas are integers, so every driver makes the same choices.

// In 2,550ths of white. The product is a whole number to within its rounding.
fn luma(at: vec2i) -> i32 {
    return i32(dot(tap(tonemap_colour, 0u, at).rgb, vec3(765.0, 1530.0, 255.0)) + 0.5);
}

// A pixel, and its neighbour on the other side of an edge.
struct Edge {
    at: vec2i,
    across: vec2i,
    own: i32,
    other: i32,
}

struct End {
    // To the first pair of pixels that is unlike the edge's own.
    pixels: i32,
    // Whether the neighbour's colour has crossed to the pixel's side there.
    crosses: bool,
}

fn end(edge: Edge, along: vec2i) -> End {
    var pixels = 0;
    var change: i32;
    for (var taken = 0u; taken < view.display.edge_steps; taken++) {
        pixels += 1 << (taken / 3u);
        let at = edge.at + along * pixels;
        change = luma(at) + luma(at + edge.across) - (edge.own + edge.other);
        if abs(change) * 2 >= abs(edge.other - edge.own) {
            break;
        }
    }
    return End(pixels, change * (edge.other - edge.own) > 0);
}

// How much of the pixel lies beyond the line, which crosses each end of the edge halfway.
fn coverage(edge: Edge) -> f32 {
    let ahead = end(edge, edge.across.yx);
    let behind = end(edge, -edge.across.yx);
    let crosses = select(behind.crosses, ahead.crosses, ahead.pixels < behind.pixels);
    let lead = select(0, abs(ahead.pixels - behind.pixels), crosses);
    return f32(lead) / f32((ahead.pixels + behind.pixels - 1) * 2);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> Targets {
    let at = vec2i(position.xy);
    let colour = textureLoad(tonemap_colour, at, 0).rgb;
    let own = luma(at);
    let north = luma(at + vec2(0, -1));
    let south = luma(at + vec2(0, 1));
    let west = luma(at + vec2(-1, 0));
    let east = luma(at + vec2(1, 0));
    let brightest = max(max(max(north, south), max(west, east)), own);
    let range = brightest - min(min(min(north, south), min(west, east)), own);
    // A step under an eighth of its brighter side, or under eight greys, shows no stairs.
    if range < max(brightest >> 3u, 80) {
        return Targets(vec4(colour, OPAQUE));
    }

    let north_west = luma(at + vec2(-1, -1));
    let north_east = luma(at + vec2(1, -1));
    let south_west = luma(at + vec2(-1, 1));
    let south_east = luma(at + vec2(1, 1));
    let down = bend(north_west, west, south_west) + bend(north, own, south) * 2 + bend(north_east, east, south_east);
    let over = bend(north_west, north, north_east) + bend(west, own, east) * 2 + bend(south_west, south, south_east);
    let is_level = down >= over;
    let before = select(west, north, is_level);
    let after = select(east, south, is_level);
    let is_before = abs(before - own) >= abs(after - own);
    let side = select(1, -1, is_before);
    let across = select(vec2(side, 0), vec2(0, side), is_level);
    let edge = Edge(at, across, own, select(after, before, is_before));

    // A detail of one pixel has no ends to find, so it is blended by how far it stands out.
    let around = (north + south + west + east) * 2 + north_west + north_east + south_west + south_east;
    let lone = smoothstep(0.0, 1.0, f32(abs(around - own * 12)) / f32(range * 12));
    let weight = max(coverage(edge), lone * lone * view.display.subpixel);
    let beyond = tap(tonemap_colour, 0u, at + across).rgb;
    return Targets(vec4(colour + (beyond - colour) * weight, OPAQUE));
}

// The size of the second difference.
fn bend(before: i32, middle: i32, after: i32) -> i32 {
    return abs(before + after - middle * 2);
}
