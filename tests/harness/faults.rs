//! Each planted fault is caught, and by what ought to catch it.

use std::collections::BTreeSet;

use rstest::rstest;
use twinpass::harness::{Adapter, Fault, Report};

use crate::{Fixture, has_adapter};

/// The failed checks, and the first pass that differs.
fn blame(report: &Report) -> BTreeSet<&'static str> {
    let checks = report.checks.iter().filter(|check| !check.ok).map(|check| check.name);
    checks.chain(report.first_failure().map(|comparison| comparison.pass)).collect()
}

#[rstest]
#[case(Fault::PrepassReordered, &["prepass", "prepass-agreement", "holes"])]
#[case(Fault::PrepassNoDiscard, &["prepass", "prepass-agreement"])]
#[case(Fault::TJunction, &["prepass", "holes"])]
#[case(Fault::MirroredWinding, &["prepass"])]
#[case(Fault::F32World, &["origin-invariance"])]
#[case(Fault::EdgeGarbage, &["gbuffer"])]
fn a_fault_is_blamed_rightly(
    #[case] fault: Fault,
    #[case] expected: &[&str],
    #[values(false, true)] on_a_driver: bool,
) {
    if on_a_driver && !has_adapter("") || !on_a_driver && fault.needs_driver() {
        return;
    }
    let verify = |fault| {
        let mut fixture = Fixture::new(|settings| {
            settings.adapter = if on_a_driver { Adapter::Best } else { Adapter::None };
            settings.fault = fault;
        });
        move |scene| fixture.verify(scene)
    };
    let clean = verify(None)(fault.scene());
    assert!(clean.ok, "{clean}");
    let faulty = verify(Some(fault))(fault.scene());
    assert!(!faulty.ok);
    assert_eq!(
        Vec::from_iter(blame(&faulty)),
        Vec::from_iter(BTreeSet::from_iter(expected.iter().copied())),
        "{faulty}"
    );
    assert!(faulty.rerun.unwrap().contains(&format!("--fault {fault}")));
}
