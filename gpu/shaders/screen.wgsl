// The vertex stage of a full-screen pass. It has no varyings: drivers clip such a large triangle
// each in its own way, and only `@builtin(position)` comes out the same.

@vertex
fn vertex(in: Corner) -> @builtin(position) vec4f {
    return in.position;
}
