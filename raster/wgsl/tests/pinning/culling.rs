//! Culling by discard.

use rstest::rstest;
use twinpass_wgsl::{CULL_CONSTANT, CULL_ENTRY_POINT, Cull};
use wgpu::TextureFormat::{self, Depth32Float, Rgba32Uint};

use crate::driver::{Draw, Driver, SIDE, pinned};

/// Two triangles that share the target's diagonal: the lower left one faces the camera.
const SOURCE: &str = "
    @vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
        let corners = array(vec2f(-1, 1), vec2f(1, -1), vec2f(select(1.0, -1.0, index < 3)));
        return vec4(corners[array(0, 2, 1)[index % 3]], 0.5, 1.0);
    }
    struct Input { @builtin(front_facing) front: bool }
    @fragment fn blind() -> @location(0) vec4u { return vec4(1); }
    @fragment fn by_argument(@builtin(front_facing) front: bool) -> @location(0) vec4u {
        return vec4(1 + u32(front));
    }
    @fragment fn by_member(input: Input) -> @location(0) vec4u {
        return vec4(1 + u32(input.front));
    }";

#[rstest]
#[case("blind", Rgba32Uint, [1, 1])]
#[case("by_argument", Rgba32Uint, [2, 1])]
#[case("by_member", Rgba32Uint, [2, 1])]
#[case(CULL_ENTRY_POINT, Depth32Float, [0.5f32.to_bits(); 2])]
fn each_entry_point_discards_the_chosen_side(
    #[case] fragment: &str,
    #[case] target: TextureFormat,
    #[case] sides: [u32; 2],
) {
    let [front, back] = sides;
    let module = pinned(SOURCE, &[]);
    let Some(driver) = Driver::get() else { return };
    let corners = |constants: &[(&str, f64)]| {
        let draw = Draw { fragment, constants, vertices: 6, target, ..Draw::default() };
        let pixels = driver.draw(module.clone(), &[], &draw);
        [SIDE * (SIDE - 1), SIDE - 1].map(|corner| pixels[corner as usize][0])
    };
    let with = |cull: Cull| corners(&[(CULL_CONSTANT, f64::from(cull as u32))]);
    assert_eq!(corners(&[]), [front, back]);
    assert_eq!(
        [Cull::None, Cull::Front, Cull::Back].map(with),
        [[front, back], [0, back], [front, 0]]
    );
}
