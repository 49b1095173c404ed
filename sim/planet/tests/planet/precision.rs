//! What double-floats keep of a whole noise graph, and plain floats don't.

use glam::DVec3;
use rstest::rstest;
use twinpass_frame::uniforms::PATCH_VERTICES;
use twinpass_galaxy::terrain::{PatchId, point, vertex};
use twinpass_galaxy::{Class, Galaxy, Nature, Terrain};
use twinpass_maths::lanes::Bits;
use twinpass_maths::precise::Single;
use twinpass_planet::Planet;

use crate::EARTHLIKE_ID;

#[rstest]
fn double_floats_keep_a_millimetre_where_plain_ones_lose_metres(
    #[values(6.371e6, 3e7)] radius_m: f64,
) {
    let mut body = Galaxy::default().body(EARTHLIKE_ID).unwrap();
    let Nature::Planet(facts) = &mut body.nature else { panic!("it is a planet") };
    (facts.radius_m, facts.class, facts.climate.sea_share) = (radius_m, Class::Desert, 0.0);
    facts.terrain = Some(Terrain::with_everything(5000.0));
    let landscape = Planet::new(0, &body).placed.landscape;

    let (mut double_m, mut single_m) = (0.0_f64, 0.0_f64);
    for face in PatchId::roots() {
        let up = face.direction([0.83, 0.29].into());
        let globe = landscape.globe(DVec3::ZERO, f64::INFINITY);
        for id in (0..=landscape.last_level).map(|level| PatchId::under(up, level)) {
            let patch = id.patch();
            let both = landscape.exact_vertices(&globe, &patch).zip(landscape.vertices(id));
            for (number, (exact, double)) in (0..PATCH_VERTICES).zip(both) {
                let single =
                    vertex::<Single<f32>>(&globe, &landscape.layers, point(&patch, Bits(number)));
                double_m = double_m.max(double.distance(exact));
                single_m = single_m
                    .max(DVec3::from(single.position.map(|it| it.0.into())).distance(exact));
            }
        }
    }
    println!(
        "radius {radius_m} m: double-floats are within {double_m:.2e} m, and plain ones {single_m:.2e} m"
    );
    assert!(double_m < 1e-3 && single_m > 0.5, "{double_m} and {single_m}");
}
