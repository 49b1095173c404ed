// How far a tap is taken for the filter's own surface, by the ratio of their depths: wholly within
// 5%, and not at all beyond 10%.
fn likeness(ratio: f32) -> f32 {
    return saturate(2.0 - abs(ratio - 1.0) * 20.0);
}
