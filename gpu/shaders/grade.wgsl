// Colour grading: a curve for each channel, then a cube. The table holds what each point of a
// lattice adds to its own input, so an identity is zeros, and changes no bit.

struct Place {
    // The colour, within the lattice's domain.
    held: vec3f,
    // The cell that holds it, and how far into that it lies.
    cell: vec3u,
    part: vec3f,
}

fn placed(lattice: Lattice, colour: vec3f) -> Place {
    let held = clamp(colour, lattice.low, lattice.high);
    let place = (held - lattice.low) * lattice.density;
    let cell = floor(min(place, vec3(lattice.last_cell)));
    return Place(held, vec3u(cell), place - cell);
}

fn shaped(colour: vec3f) -> vec3f {
    let place = placed(view.display.shaper, colour);
    let cell = place.cell;
    let before = vec3(table[cell.r].r, table[cell.g].g, table[cell.b].b);
    let after = vec3(table[cell.r + 1u].r, table[cell.g + 1u].g, table[cell.b + 1u].b);
    return place.held + mix(before, after, place.part);
}

// Tetrahedral interpolation: the walk along a cell's edges that takes the greatest part first.
// It reads four points where trilinear reads eight, and a grey depends only on greys.
fn cubed(colour: vec3f) -> vec3f {
    let size = view.display.cube.size;
    let strides = vec3(1u, size, size * size);
    let place = placed(view.display.cube, colour);
    let part = place.part;

    let more = max(part.g, part.b);
    let less = min(part.g, part.b);
    let green_leads = part.g > part.b;
    let lead = select(select(strides.b, strides.g, green_leads), strides.r, part.r > more);
    let lag = select(select(strides.g, strides.b, green_leads), strides.r, part.r < less);
    let most = max(part.r, more);
    let middle = clamp(part.r, less, more);
    let least = min(part.r, less);

    let first = view.display.cube.first + dot(place.cell, strides);
    let last = first + strides.r + strides.g + strides.b;
    let near = table[first].rgb * (1.0 - most) + table[first + lead].rgb * (most - middle);
    let far = table[last - lag].rgb * (middle - least) + table[last].rgb * least;
    return place.held + (near + far);
}

fn graded(colour: vec3f) -> vec3f {
    var result = colour;
    if view.display.shaper.size != 0u {
        result = shaped(result);
    }
    if view.display.cube.size != 0u {
        result = cubed(result);
    }
    return saturate(result);
}
