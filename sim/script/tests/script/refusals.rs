//! Bad files: each is refused with its name, its line and the mend.

use rstest::rstest;

use crate::support::{Folder, VERSION_1};

/// `VERSION_1`, with `right` replaced by `wrong`, is refused at that line with these words.
#[rstest]
#[case("seed = 5", "sede = 5", "the nearest valid one is `seed`")]
#[case("metal = 1", "metallic = 1", "the nearest valid one is `metal`")]
#[case("colour = [0.5,", "color = [0.5,", "the nearest valid one is `colour`")]
#[case("spacing_m = 5", "spacing = 5", "the nearest valid one is `spacing_m`")]
#[case("{ tick = 0 }", "{ tik = 0 }", "the nearest valid one is `tick`")]
#[case("[[crowds]]", "[[crowd]]", "the nearest valid one is `crowds`")]
#[case("\"cylinder\"", "\"cilinder\"", "the nearest valid one is `cylinder`")]
#[case("\"checker\"", "\"chequer\"", "the nearest valid one is `checker`")]
#[case(
    "of = \"slab\"",
    "of = \"slap\"",
    "unknown shape or model `slap`; the nearest valid one is `slab`"
)]
#[case("material = \"tiles\"\n", "material = \"tile\"\n", "the nearest valid one is `tiles`")]
#[case("clip = \"Run\"", "clip = \"Rum\"", "the nearest valid one is `Run`")]
#[case("character = \"lift\"", "character = \"left\"", "the nearest valid one is `lift`")]
#[case("follows = \"red\"", "follows = \"read\"", "the nearest valid one is `red`")]
#[case("\"wing\"", "\"wnig\"", "the nearest valid one is `wing`")]
#[case("\"holes\"", "\"hole\"", "the nearest valid one is `holes`")]
#[case("\"dart.ship.toml\"", "\"snipper\"", "the nearest valid one is `sniper`")]
#[case("{ ticks = [0, 30] }", "[[0, 30]]", "expected one table")]
#[case("version = 1", "version = 2", "upgrade Twinpass")]
#[case("\"lift.gltf\"", "\"gone.gltf\"", "gone.gltf: the file is missing")]
#[case("\"dart.ship.toml\"", "\"scene.toml\"", "scene.toml: ")]
#[case("size = [64, 48]", "size = [64, 0]", "from 1 to 8192, not 0")]
#[case("roughness = 0.25", "roughness = 25", "from 0 to 1, not 25")]
#[case("[0.5, 0.25, 0]", "[255, 128, 0]", "#rrggbb")]
#[case("\"#ff0000\"", "\"red\"", "#rrggbb")]
#[case("[4, 1, 4]", "[4, 0, 4]", "a length must be from 0.001")]
#[case("[4, 1, 4]", "[4, 1,5, 4]", "has 4 values")]
#[case("[0, 3, 0]", "[0, 3]", "a position is [x, y, z]")]
#[case("[0, 3, 0]", "[0, nan, 0]", "finite")]
#[case("[0, 3, 0]", "[0, 3e9, 0]", "a coordinate must be")]
#[case("[0, 1, 1]", "[0, 0, 0]", "can't be zero")]
#[case("radius_m = 0.1", "size_m = 0.1", "it takes `radius_m` and `height_m`")]
#[case("[0, 0, 1]] }", "[1, 1, 0]] }", "no volume")]
#[case("baked = {", "slab = {", "is defined on line 26 too")]
#[case("grid = [2, 1, 1]", "grid = [2, 1, 1], scatter = 2", "either `grid` or `scatter`")]
#[case("clearing_m = 5", "clearing_m = 15", "leaves no room")]
#[case("clip = \"Run\"", "material = \"tiles\"", "only a shape takes `material`")]
#[case("of = \"baked\"", "of = \"post\"", "a shape can't walk")]
#[case("of = \"post\"", "of = \"lift\"", "a model with no animation")]
#[case("towards = [0, 100, 0]", "towards = [0, 100, 50]", "own position")]
#[case("towards = [0, 100, 0]", "name = \"red\"", "another ship is called `red`")]
#[case("towards = [0, 100, 0]", "pilot = \"patrol\"", "needs `waypoints`")]
#[case("throttle = 1", "throttle = 100", "from 0 to 1, not 100")]
#[case("tick = 60", "tick = 0", "ticks must rise")]
#[case("[20, 5, 0]", "[0, 9, 0]", "straight up or down")]
#[case("[20, 5, 0]", "[0, 1, 0]", "`position` is its `target`")]
#[case("skip = [\"light-sum\"]", "skip = [\"holes\"]", "both asked for and skipped")]
fn a_slip_is_refused_at_its_line(#[case] right: &str, #[case] wrong: &str, #[case] words: &str) {
    let line = VERSION_1.split_once(right).unwrap().0.split('\n').count();
    assert_refused(&VERSION_1.replacen(right, wrong, 1), line, words);
}

/// The same for what is wrong with a whole table, which is blamed on its heading.
#[rstest]
#[case("[2, 1, 1]", "[250000, 250000, 250000]", "drawn primitives, over the limit of 250000")]
#[case("[[0, 0, 0], [3, 0, 0]]", "{ scatter = 250000, size_m = [1, 1, 1] }", "over the limit")]
#[case("[5, 3, 0]", "{ grid = [64, 1, 64], spacing_m = 1 }", "4097 lights")]
#[case("[0, 100, 50]", "{ grid = [32, 1, 32], spacing_m = 9 }", "1025 ships")]
#[case("count = 4", "count = 65537", "over the limit of 65536")]
#[case("[10, 20]", "[20, 10]", "inner angle first")]
#[case("direction = [0, -1, 0]", "cone_deg = [1, 2]", "needs a `target` or a `direction`")]
#[case("count = 4", "", "`count` is missing")]
fn a_table_is_refused_at_its_heading(
    #[case] right: &str,
    #[case] wrong: &str,
    #[case] words: &str,
) {
    let before = VERSION_1.split_once(right).unwrap().0;
    let line = before.rsplit_once("\n[[").unwrap().0.split('\n').count() + 1;
    assert_refused(&VERSION_1.replacen(right, wrong, 1), line, words);
}

#[track_caller]
fn assert_refused(text: &str, line: usize, words: &str) {
    let message = Folder::new().read_whole(text).map(drop).unwrap_err().to_string();
    let place = format!("scene.toml: line {line}: ");
    assert!(message.contains(&place) && message.contains(words), "{message}");
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused_by_name() {
    let (folder, whole) = (Folder::new(), VERSION_1.trim_end());
    for length in 0..whole.len() {
        let refusal = folder.read_whole(&whole[..length]).map(drop).unwrap_err();
        assert!(refusal.path.ends_with("scene.toml"), "{refusal}");
    }
}

/// Each number in turn takes each extreme. The file is then refused at a line, or else it plays.
#[test]
fn no_number_causes_a_panic_or_a_refusal_with_no_line() {
    let folder = Folder::new();
    let is_digit = |it: char| it.is_ascii_digit() || it == '.';
    let starts = VERSION_1.match_indices([' ', '[']).map(|(at, _)| at + 1);
    let starts = starts.filter(|&at| VERSION_1[at..].starts_with(is_digit));
    for (before, rest) in starts.map(|at| VERSION_1.split_at(at)) {
        for number in ["0", "-1", "1e-30", "1e4", "1e6", "9223372036854775807"] {
            let text = format!("{before}{number}{}", rest.trim_start_matches(is_digit));
            match folder.read_whole(&text) {
                Err(refusal) => assert!(refusal.line.is_some(), "{refusal}"),
                Ok(script) => {
                    let mut world = twinpass_world::World::new(&script.scenario.into()).unwrap();
                    world.play();
                    assert_eq!(world.broken_invariant(), None, "{text}");
                }
            }
        }
    }
}

#[test]
fn a_file_saved_on_windows_is_the_same_scene() {
    let folder = Folder::new();
    let read = |text: &str| format!("{:?}", folder.read_whole(text).unwrap());
    let saved = VERSION_1.replace('\n', "\r\n").replace("\"lift.gltf\"", r"'.\Lift.gltf'");
    assert_eq!(read(&format!("\u{feff}{saved}")), read(VERSION_1));
}
