//! An instanced draw gives the bits of one draw for each instance, on every path.

use proptest::prelude::*;
use rstest::rstest;
use twinpass_maths::format::Format;
use twinpass_maths::lanes::Simd;
use twinpass_raster::ColourState;

use crate::agreement::pass;
use crate::support::{Instance, Mesh, Pass, assert_same, at, floats, seeded, wall};

/// The same picture with no instancing: each instance's vertices moved here, in a draw of its own.
fn one_draw_each(pass: &Pass) -> Pass {
    let expand = |mesh: &Mesh| {
        let (all, drawn) = mesh.instances.clone().expect("the mesh is instanced");
        Vec::from_iter(drawn.map(|instance| {
            let mut copy = Mesh {
                instances: None,
                vertices: mesh.vertices.clone(),
                indices: mesh.indices.clone(),
                ..*mesh
            };
            for vertex in &mut copy.vertices {
                for (part, shift) in [0, 1, 2, 3, 8].into_iter().zip(all[instance as usize]) {
                    vertex[part] += shift;
                }
            }
            copy
        }))
    };
    Pass { meshes: pass.meshes.iter().flat_map(expand).collect(), ..pass.clone() }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn instanced_equals_one_draw_each(
        mut pass in pass(),
        instances in prop::collection::vec(prop::array::uniform5(-0.5f32..0.5), 6),
        (start, end) in (0u32..3, 2u32..7),
    ) {
        for mesh in &mut pass.meshes {
            mesh.instances = Some((instances.clone(), start..end));
        }
        assert_same(&one_draw_each(&pass).run(Simd::best()), &pass.check(), "instancing");
    }
}

/// Overlapping instances, some clipped, from many to a chunk down to several chunks for each.
#[rstest]
fn instances_keep_their_order_across_chunks(
    #[values((1, 3000), (11, 700), (2043, 5), (4100, 3))] counts: (u32, u32),
) {
    let ((triangles, instances), size) = (counts, [200, 100]);
    let triangle = |index: u32| {
        let [x, y] = [index * 37 % 95, index * 53 % 46].map(|it| it as f32);
        [[x, y], [x, y + 4.3], [x + 5.1, y]].map(|place| at(size, place, 0.5, 1.0))
    };
    let instance = |number: u32| -> Instance {
        let [x, y] = [number * 29 % 101, number * 17 % 103].map(|it| it as f32 / 50.0);
        [x - 0.02, -y, 0.0, 0.0, number as f32]
    };
    let mut pass = Pass::new(size, (0..triangles).flat_map(triangle));
    pass.meshes[0].instances = Some(((0..instances).map(instance).collect(), 0..instances));
    assert_same(&one_draw_each(&pass).run(Simd::best()), &pass.check(), "instancing");
}

#[test]
fn half_floats_add_and_cover_and_a_masked_target_is_left_alone() {
    let mut pass = Pass::new([9, 7], wall(0.5, [0.25, 0.5, 1.0, 0.5]));
    pass.meshes[0].instances = Some((vec![[0.0; 5]; 3], 0..3));
    pass.colours = vec![Format::Rgba16Float, Format::Rgba32Float];
    pass.state().colours[1].write = [false; 4];
    let (three, seven_quarters) = (3.0, 1.0 + 0.5 + 0.25);
    for (state, times) in [(ColourState::ADD, three), (ColourState::OVER, seven_quarters)] {
        pass.state().colours[0] = state;
        let images = pass.check();
        let halves: [u16; 8] = bytemuck::cast(images[0].texel([8, 6]));
        let colour = [0, 1, 2, 3].map(|part| half::f16::from_bits(halves[part]).to_f32());
        assert_eq!(colour, [0.25, 0.5, 1.0, 0.5].map(|part| part * times));
        assert_eq!(floats(&images[1], [8, 6]), [0.0; 4]);
    }
}
