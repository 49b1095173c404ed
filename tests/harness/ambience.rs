//! Ambient occlusion and adaptive exposure: a mistake in their WGSL is blamed on its pass, and the
//! exposure's checks can fail.

use rstest::rstest;
use twinpass::harness::{Adapter, Preset, Report};

use crate::Fixture;
use crate::shaders::{edited, first_pass_against};

fn verify_with_edit(stem: &str, old: &str, new: &str) -> Report {
    let copy = edited(stem, old, new);
    let mut fixture = Fixture::new(|settings| {
        (settings.adapter, settings.size) = (Adapter::None, Some([161, 91]));
        (settings.shaders, settings.view) = (Some(copy.path().into()), Some(0));
        settings.look.preset = Some(Preset::Multiplayer);
    });
    fixture.verify("closed-shapes")
}

#[rstest]
#[case("obscurance", "solid * 0.5", "solid * 0.51", "obscurance")]
#[case("dilate", "vec2(found.x", "vec2(0.99 * found.x", "dilate")]
#[case("soften", "* 0.125", "* 0.1", "soften")]
#[case("openness", "pixel, 0).x", "pixel, 0).x * 0.9", "lighting")]
#[case("meter", "0.7152", "0.7", "meter")]
#[case("histogram", "row <= pane.w", "row < pane.w", "histogram")]
fn the_edited_pass_is_blamed(
    #[case] stem: &str,
    #[case] old: &str,
    #[case] new: &str,
    #[case] pass: &str,
) {
    let report = verify_with_edit(stem, old, new);
    assert_eq!(first_pass_against(&report, "builtin"), Some(pass), "{report}");
}

#[rstest]
#[case::adapts_at_once("log2(view.eye.last) - sought_stops", "0.0", &["truth", "adaptation"])]
#[case::swaps_its_rates("half_lives_s", "half_lives_s.yx", &["truth", "adaptation"])]
#[case::leaves_nothing_out("view.eye.shares", "vec2(0.0, 1.0)", &["truth"])]
#[case::leaves_its_range("range.y", "range.y + 1.0", &["adaptation"])]
fn a_wrong_exposure_breaks_a_check(#[case] old: &str, #[case] new: &str, #[case] checks: &[&str]) {
    let report = verify_with_edit("exposure", old, new);
    let broken =
        report.checks.iter().filter(|it| !it.ok).map(|it| format!("{} {}", it.leg, it.name));
    let expected = checks.iter().map(|it| format!("builtin exposure-{it}"));
    assert_eq!(Vec::from_iter(broken), Vec::from_iter(expected), "{report}");
}
