//! Each planted fault is caught, and by what ought to catch it.

use std::collections::{BTreeMap, BTreeSet};

use rstest::rstest;
use twinpass::harness::{Adapter, Fault, Report};

use crate::{Fixture, has_adapter};

/// The failed checks, and the first pass that differs.
fn blame(report: &Report) -> BTreeSet<&'static str> {
    let checks = report.checks.iter().filter(|check| !check.ok).map(|check| check.name);
    checks.chain(report.first_failure().map(|comparison| comparison.pass)).collect()
}

/// Every fault must have its line here.
fn expected_blame(fault: Fault) -> &'static [&'static str] {
    match fault {
        Fault::PrepassReordered => &["prepass", "prepass-agreement", "holes"],
        Fault::PrepassNoDiscard => &["prepass", "prepass-agreement"],
        Fault::TJunction => &["prepass", "holes"],
        Fault::MirroredWinding => &["prepass"],
        Fault::F32World => &["origin-invariance"],
        Fault::EdgeGarbage => &["gbuffer"],
        Fault::InstanceDropped => &["instancing-lossless"],
        Fault::CascadeUnsnapped | Fault::CascadeBreathing => &["shadow-stability"],
        Fault::CascadeGap => &["shadow-truth", "shadow-stability"],
        Fault::CascadeUnblended => &["cascade-seams"],
        Fault::CasterCulled => &["shadow-truth", "culling-lossless"],
        Fault::CasterClamped => &["shadow", "shadow-truth"],
        Fault::BiasMetres => &["shadow-truth"],
        Fault::ScissorNear | Fault::ScissorViewport => &["scissor-lossless", "light-sum"],
        Fault::LightsTruncated => &["light-sum"],
        Fault::WeightsUnnormalised | Fault::BindposeMissing => &["skinning-truth"],
        Fault::SkinNodeTransform => &["skinning-truth"],
        Fault::NormalTransposed => &["skinning"],
        Fault::RestPoseBounds => &["culling-lossless"],
        Fault::AliasOverlap => &["aliasing-lossless"],
        Fault::DebrisMissing | Fault::DebrisCoarse | Fault::DebrisAhead => &["part-conservation"],
        Fault::GgxNan => &["lighting", "finite"],
        Fault::NanClamped => &["lighting"],
        Fault::Df64Folded => &["terrain", "planet-precision", "ground-agreement"],
        Fault::PatchUnstitched => &["holes"],
        Fault::GroundSunk => &["ground-agreement"],
        _ => panic!("nothing is expected to catch `{fault}`"),
    }
}

/// Only the golden can say which pass a T-junction changes, since every leg has it. The other
/// faults must be caught with no golden to help.
fn size(fault: Fault) -> Option<[u32; 2]> {
    match fault {
        Fault::TJunction => None,
        // Its check draws 256 lights over the whole picture.
        Fault::LightsTruncated => Some([96, 54]),
        _ => Some([320, 180]),
    }
}

#[rstest]
fn each_fault_is_blamed_rightly(#[values(false, true)] on_a_driver: bool) {
    if on_a_driver && !has_adapter("") {
        return;
    }
    let (mut misses, mut cleans) = (String::new(), BTreeMap::new());
    for &fault in Fault::ALL.iter().filter(|fault| on_a_driver || !fault.needs_driver()) {
        let verify = |planted| {
            let adapter = if on_a_driver { Adapter::Best } else { Adapter::None };
            Fixture::new(|it| (it.adapter, it.size, it.fault) = (adapter, size(fault), planted))
                .verify(fault.scene())
        };
        let clean = cleans.entry((fault.scene(), size(fault))).or_insert_with(|| verify(None));
        let faulty = verify(Some(fault));
        let (blamed, expected) = (blame(&faulty), expected_blame(fault).iter().copied().collect());
        let reruns =
            faulty.rerun.as_ref().is_some_and(|it| it.contains(&format!("--fault {fault}")));
        if !clean.ok || faulty.ok || blamed != expected || !reruns {
            misses += &format!("{fault}: blamed on {blamed:?}, not {expected:?}\n{clean}{faulty}");
        }
    }
    assert!(misses.is_empty(), "{misses}");
}
