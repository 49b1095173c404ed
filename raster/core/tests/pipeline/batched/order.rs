//! Blends, side effects and faults come in one order, on any number of threads.

use rstest::rstest;
use twinpass_maths::lanes::Simd;
use twinpass_raster::batched::Place;
use twinpass_raster::batched::Topology::{TriangleList, TriangleStrip};
use twinpass_raster::{Blend, BlendFactor, BlendOperation, Compare, Rect};

use super::scene::Scene;
use crate::support::{pixels, wall};

/// More pieces than are binned at once: a later wave must load what an earlier one drew.
#[rstest]
#[case(5000, 1)]
#[case(1, 5000)]
fn every_draw_and_instance_is_blended(#[case] draws: usize, #[case] instances: u32) {
    let mut scene = Scene::new([2, 2], TriangleList, wall(0.5, [1.0; 4]));
    let add = Blend {
        source: BlendFactor::One,
        destination: BlendFactor::One,
        operation: BlendOperation::Add,
    };
    (scene.samples, scene.state().colours[0].blend) = (4, Some([add; 2]));
    scene.draw().primitives.instances = instances;
    scene.parts = vec![scene.parts[0].clone(); draws];
    assert_eq!(scene.check().resolved, [5000f32.to_bits(); 16]);
}

#[test]
fn a_hidden_fragment_has_its_side_effects_once() {
    let mut scene = Scene::new([150, 70], TriangleList, wall(0.5, [1.0; 4]));
    (scene.state().depth.compare, scene.draw().interface.fragment_effects) = (Compare::Never, true);
    let mut log = scene.check().log;
    log.sort_by_key(|place| if let Place::Pixel([x, y]) = *place { [y, x] } else { [0; 2] });
    assert_eq!(log, pixels(scene.size).map(Place::Pixel).collect::<Vec<_>>());
}

#[test]
fn a_vertex_has_its_side_effects_once() {
    let mut scene = Scene::new([1, 1], TriangleStrip, wall(0.5, [1.0; 4]));
    scene.parts[0].mesh.indices = [7, 2, 1, 0, u32::MAX].repeat(2000);
    (scene.draw().primitives.instances, scene.draw().interface.vertex_effects) = (2, true);
    let expected =
        [0, 1].map(|instance| [0, 1, 2, 7].map(|index| Place::Vertex { index, instance }));
    let picture = scene.check();
    assert_eq!((&picture.log[..], picture.texels(0)[0]), (expected.as_flattened(), [1.0; 4]));
}

/// The last draw fails everywhere, and the one before only in the later tiles.
#[rstest]
#[case::a_fragment(2, Place::Pixel([200, 100]))]
#[case::a_vertex(0xbad_0bad, Place::Vertex { index: 0xbad_0bad, instance: 0 })]
fn the_first_fault_stops_the_pass(#[case] last_index: u32, #[case] expected: Place) {
    let mut scene = Scene::new([400, 200], TriangleList, wall(0.5, [1.0; 4]));
    scene.parts = vec![scene.parts[0].clone(); 3];
    scene.parts[1..].iter_mut().for_each(|part| part.fails_from = 0.0);
    scene.parts[1].mesh.state.scissor = Rect { start: [200, 100], end: [400, 101] };
    scene.parts[1].mesh.indices.extend([0, 1, last_index]);
    for (simd, threads) in Simd::available().zip([2, 1, 7, 3]) {
        let stopped = scene.run(simd, threads).unwrap_err();
        assert_eq!((stopped.draw, stopped.fault.place), (1, expected), "{simd}");
    }
}
