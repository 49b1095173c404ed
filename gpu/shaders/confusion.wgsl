// The thin lens's circle of confusion. Its radius is in texels of half the frame's size.

// The radius, which is linear in reversed depth. It is negative before the plane of focus, so the
// lesser of two is the nearer.
fn circle(depth: f32) -> f32 {
    let radius = (view.optics.focus_depth - depth) * view.optics.radius_per_depth;
    return clamp(radius, -view.optics.largest_radius, view.optics.largest_radius);
}

// How much of a point is taken from the half-sized picture: none while its circle lies within a
// pixel, and all once that is as wide as halving and doubling make it anyway.
fn blurriness(radius: f32) -> f32 {
    return saturate((abs(radius) - SHARP_RADIUS) * 2.0);
}
