// Directions that may have no length.

// `normalize`, except that zero stays zero and doesn't become NaN.
fn unit(direction: vec3f) -> vec3f {
    return direction * inverseSqrt(dot(direction, direction) + TINY);
}
