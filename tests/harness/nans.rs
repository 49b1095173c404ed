//! A NaN is found whether bloom spreads it or `min` hides it.

use twinpass::harness::{Adapter, Fault, Report};

use crate::{Fixture, has_adapter};

/// The report on a fault's own scene, and the legs that the fault is planted on.
fn planted(fault: Fault) -> (Report, &'static [&'static str]) {
    let (adapter, legs): (_, &[_]) = match has_adapter("") {
        true => (Adapter::Best, &["builtin", "pinned", "shipped"]),
        false => (Adapter::None, &["builtin"]),
    };
    let size = Some([320, 180]);
    let mut fixture =
        Fixture::new(|it| (it.adapter, it.size, it.fault) = (adapter, size, Some(fault)));
    (fixture.verify(fault.scene()), legs)
}

#[test]
fn bloom_spreads_a_nan_far_past_its_pixels_on_every_leg() {
    let (report, legs) = planted(Fault::GgxNan);
    let failed = report.checks.iter().filter(|it| it.name == "finite" && !it.ok);
    assert_eq!(Vec::from_iter(failed.clone().map(|it| it.leg.name())), legs, "{report}");
    assert!(failed.into_iter().all(|it| it.value > 1000), "{report}");
}

#[test]
fn one_clamped_nan_is_finite_and_is_found_on_every_leg() {
    let (report, legs) = planted(Fault::NanClamped);
    let failed = report.comparisons.iter().filter(|it| it.pass == "lighting" && it.unexplained > 0);
    let found = failed.map(|it| (it.against, it.unexplained, it.first.as_ref().unwrap().pixel));
    let expected = legs.iter().map(|&leg| (leg, 1, [160, 90]));
    assert_eq!(Vec::from_iter(found), Vec::from_iter(expected), "{report}");
    assert!(report.checks.iter().all(|it| it.ok), "{report}");
}
