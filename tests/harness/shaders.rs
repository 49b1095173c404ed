//! One edited constant in any shader is caught, and blamed on a pass that uses that shader.

use std::path::Path;

use rstest::rstest;
use tempfile::TempDir;
use twinpass::harness::{Adapter, Report};

use crate::{Fixture, has_adapter};

/// A copy of the shaders, with one edit.
pub fn edited(stem: &str, old: &str, new: &str) -> TempDir {
    let copy = TempDir::new().unwrap();
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("gpu/shaders").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let mut source = std::fs::read_to_string(&path).unwrap();
        if path.file_stem().unwrap() == stem {
            assert!(source.contains(old), "{stem} has no `{old}`");
            source = source.replacen(old, new, 1);
        }
        // As an editor on Windows would save it.
        let saved = format!("\u{feff}{}", source.replace("\r\n", "\n").replace('\n', "\r\n"));
        std::fs::write(copy.path().join(path.file_name().unwrap()), saved).unwrap();
    }
    copy
}

/// Runs on the built-in adapter, and on lavapipe if it is there. Gives the legs that ran.
fn verify_with_edit(stem: &str, old: &str, new: &str) -> (Report, &'static [&'static str]) {
    let (adapter, legs): (_, &[_]) = if has_adapter("lavapipe") {
        (Adapter::Named("lavapipe".into()), &["builtin", "pinned", "shipped"])
    } else {
        (Adapter::None, &["builtin"])
    };
    let copy = edited(stem, old, new);
    let mut fixture = Fixture::new(|settings| {
        settings.adapter = adapter;
        (settings.shaders, settings.view) = (Some(copy.path().into()), Some(0));
    });
    (fixture.verify("materials"), legs)
}

pub fn first_pass_against(report: &Report, leg: &str) -> Option<&'static str> {
    report.comparisons.iter().find(|it| it.against == leg && it.unexplained > 0).map(|it| it.pass)
}

#[rstest]
#[case("deform", "vec4(position, 1.0)", "vec4(position, 1.001)", "prepass")]
#[case("prepass", ").a)", ").a * 1.5)", "prepass")]
#[case("direction", "TINY", "0.01", "gbuffer")]
#[case("surface", "* 2.0 - 1.0", "* 2.0 - 1.1", "gbuffer")]
#[case("screen", "in.position", "in.position + vec4(0.01, 0.0, 0.0, 0.0)", "lighting")]
#[case("brdf", "0.25", "0.251", "lighting")]
#[case("material", "paint.base_colour * colour", "paint.base_colour * 0.9 * colour", "prepass")]
#[case("gbuffer", "saturate(base.rgb)", "saturate(base.rgb * 0.9)", "gbuffer")]
#[case("sky", "0.307", "0.308", "lighting")]
#[case("lighting", "vec3(position.xy, 1.0)", "vec3(position.xy, 1.001)", "lighting")]
#[case("tonemap", "2.51", "2.52", "tonemap")]
fn each_leg_blames_the_edited_pass(
    #[case] stem: &str,
    #[case] old: &str,
    #[case] new: &str,
    #[case] pass: &str,
) {
    let (report, legs) = verify_with_edit(stem, old, new);
    assert_eq!((report.ok, first_pass_against(&report, "golden")), (false, None), "{report}");
    assert!(legs.iter().all(|leg| first_pass_against(&report, leg) == Some(pass)), "{report}");
}

/// These are passes that `materials` leaves idle, or code that it doesn't reach.
#[rstest]
#[case("puppet", "skinning", "position.xyz * weight", "position.xyz * weight * 1.001", "skinning")]
#[case("puppet", "bones", "vec4(rest.position, 1.0)", "vec4(rest.position, 1.001)", "skinning")]
#[case("puppet", "shadow", ").a)", ").a * 1.5)", "shadow")]
#[case("troupe", "bones", "after.x, frames.blend", "after.x, frames.blend * 0.99", "shadow")]
#[case("pole", "tent", "place - 1.5", "place - 1.49", "sunlight")]
#[case("pole", "sunlight", "view.near_m / depth", "view.near_m / depth * 1.001", "sunlight")]
#[case("lamp-room", "punctual", "1.0 - spent", "1.001 - spent", "lights")]
#[case("lamp-room", "lights", "base.rgb * base.rgb", "base.rgb * base.rgb * 1.001", "lights")]
#[case("lamp-room", "daylight", "1.0 - surface", "0.9 - surface", "lighting")]
#[case("lamp-room", "forward", "here.base.a);", "here.base.a * 1.001);", "forward")]
#[case("patterns", "waves", "+ 0.25", "+ 0.251", "gbuffer")]
#[case("patterns", "pattern", "at.x + 0.5", "at.x + 0.51", "gbuffer")]
#[case("patterns", "burns", "heat * 6.0", "heat * 6.1", "gbuffer")]
fn the_builtin_leg_blames_the_edited_pass(
    #[case] scene: &str,
    #[case] stem: &str,
    #[case] old: &str,
    #[case] new: &str,
    #[case] pass: &str,
) {
    let copy = edited(stem, old, new);
    let mut fixture = Fixture::new(|settings| {
        (settings.adapter, settings.size) = (Adapter::None, Some([320, 180]));
        (settings.shaders, settings.view) = (Some(copy.path().into()), Some(0));
    });
    let report = fixture.verify(scene);
    assert_eq!(first_pass_against(&report, "builtin"), Some(pass), "{report}");
}

#[test]
fn one_wrong_pixel_is_found_and_pictured() {
    let wrong = "shown + select(0.0, 2.0 / 255.0, all(position.xy == vec2(321.5, 123.5)))";
    let (report, legs) = verify_with_edit("tonemap", "vec4(shown,", &format!("vec4({wrong},"));
    let failures: Vec<_> = report.comparisons.iter().filter(|it| it.unexplained > 0).collect();
    assert_eq!(Vec::from_iter(failures.iter().map(|it| it.against)), legs);
    for failure in failures {
        assert_eq!((failure.pass, failure.unexplained), ("tonemap", 1));
        assert_eq!(
            (failure.first.as_ref().unwrap().pixel, failure.pictures.len()),
            ([321, 123], 3)
        );
    }
}

#[test]
fn a_nan_fails_the_finite_check() {
    let (report, _) = verify_with_edit("brdf", "n_dot_h * n_dot_h * (", "sqrt(-1.0 - n_dot_h) * (");
    assert!(report.checks.iter().any(|check| check.name == "finite" && !check.ok), "{report}");
}

#[test]
fn a_wrong_native_sum_fails_only_its_own_check() {
    if !has_adapter("lavapipe") {
        return;
    }
    // A round trip through `f32` wouldn't do: lavapipe gives the right answer with one.
    let copy = edited("native", "return a + b;", "return a + b * 1.000001lf;");
    let mut fixture = Fixture::new(|settings| {
        settings.adapter = Adapter::Named("lavapipe".into());
        (settings.shaders, settings.size) = (Some(copy.path().into()), Some([96, 54]));
    });
    let report = fixture.verify("earth-patch");
    let failed = report.checks.iter().filter(|check| !check.ok).map(|check| check.name);
    assert_eq!(Vec::from_iter(failed), ["native-precision"], "{report}");
}
