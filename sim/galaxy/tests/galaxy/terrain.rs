//! The cube's quadtrees, and the landforms that a graph is built from.

use bytemuck::Zeroable;
use glam::{DVec2, DVec3};
use proptest::prelude::*;
use twinpass_frame::uniforms::{
    CRATER_SOURCE, LATITUDE_SOURCE, Layer, PATCH_SIDE, PATCH_VERTICES, RIDGE_SHAPE, STEP_SHAPE,
};
use twinpass_galaxy::terrain::{Edge, Landscape, PatchId, point};
use twinpass_maths::lanes::Bits;

use crate::seeded;

fn landscape(layer: Layer) -> Landscape {
    let layer = Layer { gate_bias: 1.0, height_m: 1.0, ..layer };
    Landscape { radius_m: 1000.0, floor_m: -9.0, layers: [layer].into(), last_level: 4 }
}

/// Half of them lie on an edge or a corner of the cube.
fn patches() -> impl Strategy<Value = PatchId> {
    let part = || prop_oneof![-1.0..1.0, Just(1.0), Just(-1.0)];
    ([part(), part(), part()], 0..=PatchId::LAST_LEVEL)
        .prop_map(|(way, level)| PatchId::under(way.into(), level))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn neighbours_share_a_whole_edge_of_points(id in patches()) {
        let points = |id: PatchId| (0..PATCH_VERTICES).map(move |it| point(&id.patch(), Bits(it)).map(|it| it.0));
        let own = std::collections::BTreeSet::from_iter(points(id));
        for other in Edge::ALL.map(|edge| id.neighbour(edge)) {
            prop_assert_eq!(points(other).filter(|it| own.contains(it)).count(), PATCH_SIDE as usize);
            prop_assert!(Edge::ALL.iter().any(|&edge| other.neighbour(edge) == id));
        }
    }

    #[test]
    fn a_place_is_found_in_the_triangle_that_holds_it(id in patches(), place in [0.01..0.99, 0.01..0.99]) {
        let (place, up) = (DVec2::from(place), id.direction(place.into()));
        prop_assert_eq!(PatchId::under(up, id.level()), id);
        prop_assert!(id.place_of(up).distance(place) < 1e-7);
        let [a, b, c] = Landscape::triangle_at(place).map(|it| DVec2::new((it % PATCH_SIDE).into(), (it / PATCH_SIDE).into()) / 32.0);
        prop_assert!([[a, b], [b, c], [c, a]].iter().all(|[from, to]| (to - from).perp_dot(place - from) <= 0.0));
    }
}

#[test]
fn with_no_relief_a_patch_lies_on_the_sphere() {
    let flat = Landscape {
        radius_m: 3e7,
        ..landscape(Layer { source: LATITUDE_SOURCE, shape: RIDGE_SHAPE, ..Layer::zeroed() })
    };
    for id in PatchId::roots() {
        for (number, vertex) in (0..).zip(flat.vertices(id)) {
            let up = id.direction(
                DVec2::new((number % PATCH_SIDE).into(), (number / PATCH_SIDE).into()) / 32.0,
            );
            assert!(vertex.distance(up * (3e7 + 1.0)) < 2e-6, "{vertex}");
        }
    }
}

#[test]
fn shapes_follow_their_formulas() {
    let at = |shape, sine: f64| {
        let layer = Layer { source: LATITUDE_SOURCE, shape, sharpness: 2.0, ..Layer::zeroed() };
        landscape(layer).height_m(DVec3::new((1.0 - sine * sine).sqrt(), sine, 0.0))
    };
    assert_eq!([-0.75, -0.25, 0.0, 0.125].map(|it| at(RIDGE_SHAPE, it)), [0.0, 0.25, 1.0, 0.5625]);
    assert_eq!([-0.5, 0.0, 0.125, 0.25].map(|it| at(STEP_SHAPE, it)), [0.0, 0.5, 0.84375, 1.0]);
}

#[test]
fn noise_and_craters_have_no_step_at_a_cells_border_and_keep_their_ranges() {
    for (source, [least, most], steepest) in
        [(0, [-1.5, 1.5], 4.0), (CRATER_SOURCE, [-0.8, 0.21], 12.0)]
    {
        let ground =
            landscape(Layer { source, frequency: 300.0, offset: 0.3, seed: 5, ..Layer::zeroed() });
        let heights = Vec::from_iter(
            (0..200_000)
                .map(|step| ground.height_m(DVec3::new(1.0, 0.37, 0.61) * f64::from(step) * 1e-5)),
        );
        assert!(heights.windows(2).all(|it| (it[1] - it[0]).abs() < steepest * 300.0 * 1.3e-5));
        let [low, high] = [f64::min, f64::max].map(|pick| heights.iter().copied().fold(0.0, pick));
        assert!(
            (least..0.4 * least).contains(&low) && (0.4 * most..most).contains(&high),
            "{low} to {high}"
        );
    }
}
