//! Every preset, quality and switch, on every leg.

use std::collections::BTreeSet;

use crate::Fixture;

/// A ship flies past a glowing wall and a pane of glass, before a camera that follows it.
const SCENE: &str = r##"
size = [97, 55]
shadows.side = 128
materials.lamp = { colour = "#ffb060", glow = 30 }
materials.glass = { colour = "#80c0ff", opacity = 0.4 }
materials.brick = { colour = "#b4573c", pattern = { motif = "bricks", size_m = 2 } }
shapes.block = { kind = "box", size_m = 4, material = "brick" }
instances = [
    { of = "block", position = { grid = [2, 2, 5], spacing_m = 4.5, centre = [-14, 0, 0] } },
    { of = "block", position = [-8, 3, 2], scale = 0.1, material = "lamp" },
    { of = "block", position = [6, 0, 4], scale = 0.5, material = "glass" },
]
ships = [{ type = "gunship", speed_m_s = 60 }]
cameras = [{ follows = "gunship", position = [16, 4, 5], ticks = [2] }]
[end]
"##;

/// Verifies the scene with these keys, and gives the passes that ran.
fn verify(fixture: &mut Fixture, keys: &str) -> BTreeSet<&'static str> {
    let path = fixture.folder.path().join("scene.toml");
    std::fs::write(&path, format!("version = 1\n{keys}\n{SCENE}")).unwrap();
    let report = fixture.verify(path.to_str().unwrap());
    assert!(report.ok, "{keys}\n{report}");
    report.comparisons.iter().map(|it| it.pass).collect()
}

#[test]
fn each_preset_holds_at_each_quality_and_with_each_effect_off() {
    let mut fixture = Fixture::new(|_| {});
    let mut preset = |preset: &str, rest: &str| {
        verify(&mut fixture, &format!("post = {{ preset = '{preset}', {rest} }}"))
    };
    for quality in ["low", "medium", "high"].map(|it| format!("quality = '{it}'")) {
        let (campaign, multiplayer) =
            (preset("campaign", &quality), preset("multiplayer", &quality));
        assert!(multiplayer.is_subset(&campaign));
        let lens = ["bokeh", "defocus", "focus", "motion", "reach", "velocity", "vicinity"];
        assert!(campaign.difference(&multiplayer).eq(&lens), "{quality}");
    }

    let all = preset("campaign", "without = []");
    let idled: [(_, &[_]); 7] = [
        ("'occlusion'", &["dilate", "obscurance", "soften"]),
        ("'depth-of-field'", &["bokeh", "defocus", "focus"]),
        ("'motion-blur'", &["motion", "velocity"]),
        ("'exposure'", &["exposure", "histogram", "meter"]),
        ("'bloom'", &["glare", "shrink1", "spread2"]),
        ("'fxaa'", &["fxaa"]),
        ("'dirt', 'vignette', 'grading'", &[]),
    ];
    for (effects, passes) in idled {
        let left = preset("campaign", &format!("without = [{effects}]"));
        assert!(passes.iter().all(|it| all.contains(it) && !left.contains(it)), "{effects}");
    }
}
