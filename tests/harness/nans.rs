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
fn a_mirrors_nan_is_found_on_every_leg_and_bloom_spreads_it() {
    let (report, legs) = planted(Fault::GgxNan);
    let differ = report.comparisons.iter().filter(|it| it.pass == "lighting" && it.unexplained > 0);
    assert_eq!(Vec::from_iter(differ.map(|it| it.against)), legs, "{report}");
    // A driver may store a NaN as zero in `Rg11b10Ufloat`, as SwiftShader does.
    let spread = report.checks.iter().filter(|it| it.name == "finite" && !it.ok);
    let spread = Vec::from_iter(spread.map(|it| (it.leg.name(), it.value > 1000)));
    assert_eq!(spread.first(), Some(&("builtin", true)), "{report}");
    assert!(spread.iter().all(|&(_, is_wide)| is_wide), "{report}");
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
