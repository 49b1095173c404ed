// How far a point has moved across the picture in the last tick.

// For the point at `pixel`. `shift` is what it has gained in homogeneous coordinates about the pane's
// centre. Starting from that difference keeps a still point at exactly zero, and a slow one precise.
fn travel(shift: vec3f, earlier_w: f32, pixel: vec2f) -> vec2f {
    let moved = (shift.xy - (pixel - view.optics.centre_px) * shift.z) / max(earlier_w, TINY);
    return clamp(moved, vec2(-MAX_TRAVEL_PX), vec2(MAX_TRAVEL_PX));
}

// The sky is too far to move, unless the camera turns or zooms.
fn sky_travel(pixel: vec2f) -> vec2f {
    let shift = view.optics.sky_shift_from_pixel * vec3(pixel, 1.0);
    return travel(shift, 1.0 - shift.z, pixel);
}

// The longer, or the first of equals.
fn faster(first: vec2f, second: vec2f) -> vec2f {
    return select(first, second, dot(second, second) > dot(first, first));
}
