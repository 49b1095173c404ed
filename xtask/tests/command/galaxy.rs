//! `galaxy`, and a body's id as a target.

use rstest::rstest;

use crate::Sandbox;

const EARTHLIKE: &str = "0x2acb802000000404";

#[test]
fn it_prints_a_system_and_its_neighbours_and_draws_a_map() {
    let sandbox = Sandbox::new();
    let line = format!(
        "galaxy {EARTHLIKE} --within 12 --map near.png --span 40 --size 96x64 --json out.json"
    );
    sandbox.run(&line).expect(
        0,
        &["system 0x2acb802000000400", "> 0x2acb802000000404", "tectonics: plates", "neighbours:"],
    );
    let json = sandbox.json("out.json");
    assert_eq!((&json["generator"], &json["body"]), (&1.into(), &EARTHLIKE.into()));
    assert_eq!(json["system"]["bodies"][4]["planet"]["class"], "temperate");
    let distances = Vec::from_iter(
        json["neighbours"].as_array().unwrap().iter().map(|it| it["distance_ly"].as_f64().unwrap()),
    );
    assert!(distances.len() > 5 && distances.is_sorted() && distances[distances.len() - 1] <= 12.0);

    // Its own map is a picture of a galaxy, which has a star where the ring was and few elsewhere.
    sandbox.run("galaxy --image near.png --near 13750,0,0").expect(0, &["system 0x"]);
}

#[test]
fn a_real_star_is_found_by_name_and_rows_left_out_are_counted() {
    let sandbox = Sandbox::new();
    let table = "proper,hip,ra,dec,dist,mag,spect\nÉtoile,32349,6.7525,-16.716,2.637,-1.44,A1V\n,1,0,1,100000,9,F5\n";
    let utf16 = "\u{feff}".encode_utf16().chain(table.encode_utf16()).flat_map(u16::to_le_bytes);
    std::fs::write(sandbox.path("stars.csv"), Vec::from_iter(utf16)).unwrap();
    let found = ["Étoile 0x", "A1V main sequence", "warning: stars.csv: line 3 has no distance"];
    sandbox.run("galaxy étoile --catalogue stars.csv").expect(0, &found);
    sandbox
        .run("galaxy vega --catalogue stars.csv")
        .expect(2, &["stars.csv: it has no star `vega`"]);
}

#[rstest]
#[case("galaxy sirius", "a name needs --catalogue")]
#[case("galaxy 0x0", "a sector that has 0")]
#[case("verify 0x2acb8020000005ff", "the last of its system is 0x2acb8020000004")]
#[case("galaxy --near 1e9,0,0", "is beyond the galaxy")]
#[case("galaxy --near nan,0,0", "is beyond the galaxy")]
#[case("galaxy --near 80000,0,80000", "there is no star within 1000 light years")]
#[case("galaxy --within 5000", "--within is from 0 to 1000")]
#[case("galaxy --within 400", "over 100000 systems")]
#[case("galaxy --map map.gif", "map.gif: a map's name must end in .png")]
#[case("galaxy --map map.png --span 0", "a map spans from 1 to 500000")]
#[case("galaxy --catalogue absent.csv", "absent.csv: the file is missing")]
#[case("galaxy --image absent.png", "absent.png: the file is missing")]
fn a_mistake_is_named(#[case] line: &str, #[case] cause: &str) {
    Sandbox::new().run(line).expect(2, &[cause]);
}

#[rstest]
#[case::star("0x2acb802000000400")]
#[case::ringed_giant("0x0aca4067ffc00209")]
#[case::airless("0x0aca4067ffc00001")]
fn any_body_can_be_verified(#[case] id: &str) {
    Sandbox::new()
        .run(&format!("verify {id} --size 64x36 --view 1"))
        .expect(0, &["holes 0,", "planet-precision 0"]);
}
