//! Ship files as people edit, save and damage them.

use glam::vec3;
use rstest::rstest;
use twinpass_scene::ship::{Handling, Ship};
use twinpass_studio::document::DocumentError;
use twinpass_studio::ship;

use crate::ship_toy::{Yard, fixture, lineage};

const FILE: &str = "version-1.ship.toml";
const MODEL: &str = "version-1.ship.glb";

fn text() -> String {
    std::fs::read_to_string(fixture(FILE)).unwrap()
}

fn with_model() -> Yard {
    let yard = Yard::new();
    yard.put(MODEL, std::fs::read(fixture(MODEL)).unwrap());
    yard
}

fn read(text: impl AsRef<[u8]>) -> Result<Ship, DocumentError> {
    ship::read(&with_model().put(FILE, text))
}

#[test]
fn version_1_still_opens() {
    let ship = ship::read(&fixture(FILE)).unwrap();
    assert_eq!(
        lineage(&ship),
        [("body", ""), ("engine", "body"), ("gun", "wing"), ("wing", "body")]
    );
    assert_eq!((ship.engines[0].position, ship.guns[0].reload_ticks), (vec3(0.0, 0.0, -5.0), 10));
    assert_eq!((ship.handling.turn_deg_s, ship.parts[0].health), ([60.0, 35.0, 120.0], 400.0));
    assert_eq!(ship::triangles_by_level(&ship.parts[0]), [288, 86, 36]);
    assert_eq!(ship::stage(&ship).objects.len(), 4);
}

#[test]
fn a_file_cut_anywhere_is_refused_by_name() {
    let (yard, text) = (with_model(), text());
    for length in (0..text.trim_end().len()).rev().step_by(3) {
        let error = ship::read(&yard.put(FILE, &text[..length])).unwrap_err().to_string();
        assert!(error.contains(FILE) && (error.contains("cut short") || length == 0), "{error}");
    }
}

#[test]
fn a_model_that_is_cut_short_is_refused_by_both_names() {
    let (yard, model) = (Yard::new(), std::fs::read(fixture(MODEL)).unwrap());
    yard.put(MODEL, &model[..model.len() - 8]);
    let error = ship::read(&yard.put(FILE, text())).unwrap_err().to_string();
    assert!([FILE, MODEL, "line 5", "truncated"].iter().all(|it| error.contains(it)), "{error}");
}

#[rstest]
#[case("health = 400", "helth = 400", "unknown key `helth`; the nearest valid one is `health`")]
#[case("top_speed_m_s =", "top_speed =", "the nearest valid one is `top_speed_m_s`")]
#[case("[[guns]]", "[[gun]]", "the nearest valid one is `guns`")]
#[case("version = 1", "Version = 1", "the nearest valid one is `version`")]
#[case("version = 1", "version = 2", "version 2 of the ship file format")]
#[case("health = 400", "health = 0", "`health` has 0, and must be from")]
#[case("health = 400", "health = nan", "nan isn't a finite")]
#[case("health = 400", "health = 1e99", "1e99 isn't a finite")]
#[case("health = 400", "health = \"400\"", "expected a number, and found string")]
#[case("name = \"gun\"", "name = “gun”", "use straight quotes")]
#[case("reload_ticks = 10", "reload_ticks = 0", "must be from 1 to")]
#[case("[0, 0, -5]", "[0, 0, -5,0]", "this list has 4 values, and must have 3")]
#[case("part = \"gun\"", "part = \"Gnu\"", "unknown part `Gnu`; the nearest valid one is `gun`")]
#[case("name = \"gun\"", "name = \"wing\"", "is called `wing` too")]
#[case("hangs_on = \"wing\"", "hangs_on = \"gun\"", "`gun` hangs on itself")]
#[case("name = \"gun\"\nhangs_on = \"wing\"", "name = \"gun\"", "neither `body` nor `gun`")]
#[case("name = \"gun\"", "nodes = [\"wing\"]\nname = \"gun\"", "`wing` is taken already")]
#[case("\"body.lod1\"", "\"body.lod9\"", "leave `levels` out")]
#[case("shadow_level = ", "shadow_level = 9 # ", "`shadow_level` must be from 0 to")]
#[case("version-1.ship.glb", "gone.glb", "gone.glb: the file is missing")]
fn a_mistake_is_refused_on_its_line(#[case] old: &str, #[case] new: &str, #[case] phrase: &str) {
    let text = text();
    let line = text[..text.find(old).unwrap()].split('\n').count();
    let error = read(text.replacen(old, new, 1)).unwrap_err();
    assert!(error.line == Some(line) && error.problem.contains(phrase), "line {line}: {error}");
}

/// The least that can be typed, with a child before its parent and two nodes in one part.
const TYPED: &str = r#"
version = 1
model = 'VERSION-1.Ship.glb'
parts = [
    { name = "wing", hangs_on = "hull", nodes = ["wing", "gun"], mass_kg = 300, health = 50 },
    { name = "hull", nodes = ["body", "engine"], mass_kg = 2e3, health = 100 },
]
[end]"#;

#[test]
fn what_is_left_out_is_made() {
    let ship = read(TYPED).unwrap();
    assert_eq!((&*ship.name, ship.handling), ("version-1", Handling::default()));
    let [hull, wing] = &ship.parts[..] else { panic!("{ship:?}") };
    assert_eq!((&*hull.name, wing.parent, wing.objects.len()), ("hull", Some(0), 2));
    let tail_m = hull.hull.iter().map(|corner| corner.z).fold(0.0, f32::min);
    assert!((-5.01..=-5.0).contains(&tail_m) && ship::triangles_by_level(hull).len() > 1);
}

#[rstest]
#[case(", \"gun\"]", "]", "the model's node `gun` is in no part")]
#[case("mass_kg = 300, ", "", "line 5: the key `mass_kg` is missing")]
#[case("50 }", "50, hull = [[0,0,0], [1,0,0], [0,0,1], [1,0,1]] }", "has no volume")]
#[case("50 }", "50, hull = [[0,9,0], [1,9,0], [0,9,1], [1,8,1]] }", "lies clear of its part")]
#[case("[end]", "[end]\nhealth = 1", "line 9: unknown key `health` after `[end]`")]
#[case("[end]", "deep = [[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]\n[end]", "nested over 16 deep")]
fn a_typed_file_is_held_to_its_model(#[case] old: &str, #[case] new: &str, #[case] phrase: &str) {
    let error = read(TYPED.replacen(old, new, 1)).unwrap_err().to_string();
    assert!(error.contains(phrase), "{error}");
}

#[test]
fn any_editors_encoding_is_read_and_is_no_edit() {
    let (yard, windows) = (with_model(), format!("\u{feff}{}", text().replace('\n', "\r\n")));
    let model = yard.put(MODEL, std::fs::read(fixture(MODEL)).unwrap());
    let wide = |unit: fn(u16) -> [u8; 2]| Vec::from_iter(windows.encode_utf16().flat_map(unit));
    for bytes in [windows.clone().into_bytes(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
        let path = yard.put("Fighter.TOML", bytes);
        assert!(ship::is_ship(&path) && ship::is_as_written(&path, &model));
        assert_eq!(ship::read(&path).unwrap().parts.len(), 4);
    }
    assert!(!ship::is_ship(&yard.put("scene.toml", "version = 1\n[[ships]]\n[end]")));
}

#[test]
fn what_is_no_text_is_refused() {
    let problem = |bytes: &[u8]| read(bytes).unwrap_err().problem;
    assert!(problem(b"version = 1\n\xff").contains("isn't UTF-8"));
    assert!(problem(&vec![b'#'; 5 << 20]).contains("the limit for TOML"));
    assert!(ship::read(&fixture("")).unwrap_err().problem.contains("a folder"));
}
