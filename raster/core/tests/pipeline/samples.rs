//! A `Program` with four samples to a pixel.

use proptest::prelude::*;
use twinpass_raster::samples;

use crate::agreement::pass;
use crate::support::{Pass, at, floats, pixels, seeded, wall};

/// The same picture, in targets of twice the size.
pub fn multisampled(mut pass: Pass) -> Pass {
    pass.meshes.iter_mut().for_each(|mesh| mesh.state.multisampled = true);
    Pass { size: pass.size.map(|side| 2 * side), ..pass }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn simd_equals_scalar(mut pass in pass()) {
        let vertices = pass.meshes.iter_mut().flat_map(|mesh| &mut mesh.vertices);
        vertices.step_by(2).for_each(|vertex| vertex[8] = -2000.0);
        multisampled(pass).check();
    }
}

/// The strip lies across the border of two tiles of samples, and covers no pixel's centre.
#[test]
fn a_sliver_covers_its_samples_and_is_shaded_at_their_pixels_centre() {
    let size = [128, 64];
    let corner = |x: f32, y: f32| at(size, [x, y], x / 128.0, 1.0);
    let [a, b, c, d] = [[63.75, 0.0], [63.75, 64.0], [64.25, 64.0], [64.25, 0.0]];
    let strip = [a, b, c, a, c, d].map(|[x, y]| corner(x, y));
    let mut pass = Pass::new(size, strip);
    pass.state().depth.write = true;
    let images = multisampled(pass).check();
    for texel in pixels([256, 128]) {
        let ([column, row], sample) = samples::held_by(texel);
        let (position, depth) = (floats(&images[2], texel), floats(&images[3], texel)[0]);
        let expected = match (column, sample) {
            (63, 1) => [63.5, row as f32 + 0.5, 63.5 / 128.0, 63.875 / 128.0],
            (64, 2) => [64.5, row as f32 + 0.5, 64.5 / 128.0, 64.125 / 128.0],
            _ => [0.0; 4],
        };
        assert_eq!([position[0], position[1], position[2], depth], expected, "at {texel:?}");
    }
}

#[test]
fn a_sample_that_the_shader_drops_keeps_its_colour_and_its_depth() {
    let mut pass = Pass::new([3, 3], wall(0.5, [1.0, 0.0, 1.0, 1.0]));
    pass.meshes[0].vertices[0][8] = -2000.0;
    (pass.meshes[0].cut_below, pass.state().depth.write) = (Some(0.0), true);
    let images = multisampled(pass).check();
    let written = [0, 1, 2, 3].map(|sample| {
        [0, 3].map(|target| floats(&images[target], samples::texel([2, 2], sample))[0])
    });
    assert_eq!(written, [[0.0; 2], [1.0, 0.5], [1.0, 0.5], [1.0, 0.5]]);
}
