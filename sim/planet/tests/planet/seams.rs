//! Neighbouring patches meet: in their vertices, and in their maps.

use std::collections::HashMap;

use glam::{DVec3, dvec3};
use rstest::rstest;
use twinpass_frame::Slot;
use twinpass_frame::uniforms::{PATCH_SIDE, PATCH_VERTICES};
use twinpass_galaxy::terrain::{self, Edge};
use twinpass_maths::lanes::Bits;
use twinpass_maths::precise::Double;
use twinpass_planet::{Limits, Stream};
use twinpass_scene::Scene;
use twinpass_scene::ground::Ground;

use crate::{EARTHLIKE, viewer};

fn ground(position: DVec3) -> Ground {
    let (mut stream, mut scene) =
        (Stream::new(EARTHLIKE.clone(), Limits::default()), Scene::default());
    stream.update(&viewer(position));
    stream.show(&mut scene);
    Ground::clone(&scene.ground.unwrap())
}

/// Each edge on a patch's border is run the other way by one other triangle, between the very same bits.
#[rstest]
#[case::at_a_corner_of_the_cube(dvec3(1.0, 1.0, -1.0), 2.0)]
#[case::over_an_edge(dvec3(-1.0, 0.3, 1.0), 3e3)]
#[case::where_relief_fades(dvec3(0.2, -1.0, 0.5), 4e6)]
#[case::from_afar(dvec3(0.2, 0.1, 1.0), 4e7)]
fn the_ground_is_closed(#[case] way: DVec3, #[case] altitude_m: f64) {
    let (placed, up) = (&EARTHLIKE.placed, way.normalize());
    let ground =
        ground(placed.to_world(
            up * (placed.landscape.radius_m + placed.landscape.height_m(up) + altitude_m),
        ));
    let (globe, mut edges) = (ground.globe(), HashMap::<_, i32>::new());
    for tile in &ground.tiles {
        let is_outer = |it: u32| {
            [it % PATCH_SIDE, it / PATCH_SIDE].iter().any(|it| it % (PATCH_SIDE - 1) == 0)
        };
        let bits = Vec::from_iter((0..PATCH_VERTICES).map(|number| {
            let vertex = || {
                terrain::vertex::<Double<f32>>(
                    &globe,
                    &placed.landscape.layers,
                    terrain::point(&tile.id.patch(), Bits(number)),
                )
            };
            is_outer(number).then(|| vertex().position.map(|it| it.high.to_bits()))
        }));
        for &[a, b, c] in tile.mesh.indices.as_chunks().0 {
            for (from, to) in [[a, b], [b, c], [c, a]]
                .into_iter()
                .filter_map(|[from, to]| bits[from as usize].zip(bits[to as usize]))
            {
                *edges.entry((from.min(to), from.max(to))).or_default() +=
                    if from < to { 1 } else { -1 };
            }
        }
    }
    assert_eq!(
        edges.values().filter(|&&it| it != 0).count(),
        0,
        "of {} patches",
        ground.tiles.len()
    );
}

/// Shadows and the light under ice come from beyond a border, so a patch that kept to itself would differ there.
#[test]
fn patches_of_one_level_agree_on_the_shadows_and_the_light_along_their_border() {
    let ground = ground(dvec3(0.0, 9e3, 0.0));
    let (mut compared, mut shaded, mut glowing) = (0, 0, 0);
    for left in &ground.tiles {
        let is_next = |it: &&twinpass_scene::ground::Tile| {
            it.id == left.id.neighbour(Edge::Right) && it.id.neighbour(Edge::Left) == left.id
        };
        // Two that are as wide leave out the same layers.
        let Some(right) = ground
            .tiles
            .iter()
            .find(is_next)
            .filter(|it| (it.id.width() / left.id.width() - 1.0).abs() < 0.003)
        else {
            continue;
        };
        for (slot, channel, count) in
            [(Slot::Occlusion, 1, &mut shaded), (Slot::Emission, 2, &mut glowing)]
        {
            let (Some(ours), Some(theirs)) = (left.material.map(slot), right.material.map(slot))
            else {
                continue;
            };
            // One that is out of view has no maps of its own.
            if ours.transform != theirs.transform {
                continue;
            }
            let side = ours.texture.size[0] as usize;
            for row in 0..side {
                let [a, b] =
                    [ours.texture.texels[row * side + side - 1], theirs.texture.texels[row * side]]
                        .map(|it| it.to_le_bytes()[channel]);
                assert!(a.abs_diff(b) <= 2, "{a} and {b} in {slot:?} of {:?}", left.id);
                *count += usize::from((20..235).contains(&a));
                compared += 1;
            }
        }
    }
    assert!(compared > 500 && shaded > 10 && glowing > 10, "{compared} {shaded} {glowing}");
}
