//! `[post]` and `shading`.

use rstest::rstest;
use twinpass_frame::Shading;
use twinpass_scene::post::{Bloom, DepthOfField, Lut, Post, Preset, Quality};

use crate::support::{Folder, read, scenario};

#[test]
fn a_file_that_names_no_effect_has_none() {
    let stage = scenario("").stage;
    assert_eq!((stage.post, stage.shading), (Post::default(), Shading::Deferred));
}

#[test]
fn tables_tune_a_preset_and_add_to_it() {
    let stage = scenario(
        r#"shading = "MSAA"
        [post]
        preset = "multiplayer"
        quality = "high"
        without = ["fxaa", "dirt"]
        bloom.scatter = 0.25
        depth_of_field = { f_number = 2, focus_m = 7 }"#,
    )
    .stage;
    let expected = Post {
        quality: Quality::High,
        fxaa: None,
        bloom: Some(Bloom { scatter: 0.25, dirt: None, ..Bloom::default() }),
        depth_of_field: Some(DepthOfField {
            f_number: 2.0,
            focus_m: Some(7.0),
            ..Default::default()
        }),
        ..Preset::Multiplayer.into()
    };
    assert_eq!((stage.post, stage.shading), (expected, Shading::Msaa));
}

#[test]
fn a_table_of_colours_is_found_beside_the_file() {
    let folder = Folder::new();
    let path = folder.write("négatif 1.cube", "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n");
    let script = folder.read_whole("version = 1\npost.lut = 'négatif 1.cube'\n[end]\n").unwrap();
    assert_eq!(script.scenario.stage.post.grading, Some(Lut::read(&path).unwrap()));
}

#[rstest]
#[case("post.preset = 'campain'", "campaign")]
#[case("post.without = ['blom']", "bloom")]
#[case("post.bloom.scater = 0.1", "scatter")]
#[case("post.motion_blur = { shutter_deg = 400 }", "shutter_deg")]
#[case("post.fxaa = { subpixel = nan }", "nan isn't a finite")]
#[case("post.lut = 'absent.cube'", "absent.cube")]
#[case("shading = 'foward'", "forward")]
fn a_mistake_is_refused_at_its_line(#[case] body: &str, #[case] named: &str) {
    let refusal = read(body).unwrap_err().to_string();
    assert!(refusal.contains("scene.toml: line 2: ") && refusal.contains(named), "{refusal}");
}
