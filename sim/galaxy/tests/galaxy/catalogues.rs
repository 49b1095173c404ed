//! Real stars. The figures are from the Hipparcos and Gliese catalogues, rounded.

use glam::DVec3;
use rstest::rstest;
use twinpass_galaxy::{Catalogue, Galaxy, Nature, SUN_LY, Stage, Star, System};

use crate::GALAXY;

const HIPPARCOS: &str = "\
HIP,RAICRS,DEICRS,Vmag,Plx,B-V,SpType
32349,101.28854,-16.71314,-1.44,379.21,0.009,A0m...
69673,213.91811,19.18727,-0.05,88.85,1.239,K2IIIp
70890,217.44895,-62.68135,11.01,772.33,1.807,M5Ve
3829,12.28824,5.39520,12.37,226.95,0.554,DG
";

fn galaxy(text: &str) -> Galaxy {
    Galaxy::default().with_catalogue(Catalogue::parse(text).unwrap()).unwrap()
}

fn system(galaxy: &Galaxy, name: &str) -> System {
    galaxy.system(galaxy.find(name).unwrap_or_else(|| panic!("there is no {name}"))).unwrap()
}

fn stars(system: &System) -> Vec<Star> {
    system
        .bodies
        .iter()
        .filter_map(|it| if let Nature::Star(star) = it.nature { Some(star) } else { None })
        .collect()
}

/// Sirius lies at a galactic longitude of 227.23° and a latitude of −8.89°.
fn assert_is_sirius(system: &System) {
    let [(across, along), (up, out)] = [227.23_f64, -8.89].map(|it| libm::sincos(it.to_radians()));
    let expected = DVec3::new(out * along, up, -out * across) * 8.6;
    assert!(
        (system.position_ly - SUN_LY).distance(expected) < 0.03,
        "{}",
        system.position_ly - SUN_LY
    );
    assert!(
        (20.0..32.0).contains(&stars(system)[0].luminosity_suns)
            && (1.8..2.3).contains(&stars(system)[0].mass_suns)
    );
}

#[rstest]
#[case::hipparcos(HIPPARCOS, "hip32349")]
#[case::vizier(
    "#\n#Title: The Main Catalogue\n#Column\tRAhms\t(A11)\n\nHIP;RAhms;DEdms;Vmag;Plx;SpType\n;;;mag;mas;\n------;-----------;-----------;-----;-------;---\n 32349;06 45 09.25;-16 42 47.3;-1.44; 379.21;A0m\n\n",
    "HIP 32349"
)]
#[case::new_reduction(
    "HIP|RArad|DErad|Plx|Hpmag|B-V\n32349|1.767819|-0.291699|379.21|-1.44|0.009\n",
    "HIP 32349"
)]
#[case::its_heading_over_degrees(
    "HIP|RArad|DErad|Plx|Hpmag|B-V\n32349|101.28854|-16.71314|379.21|-1.44|0.009\n",
    "HIP 32349"
)]
#[case::gliese(
    "Name\tComp\tRAB1950\tDEB1950\tSp\tVmag\tB-V\tplx\tMv\nGl 244\tA\t06 42 57\t-16 38.8\tA1 V\t-1.43\t0.00\t380.4\t1.47\n",
    "Gliese 244"
)]
#[case::its_own_file(
    "Name,Comp,RAh,RAm,RAs,DE-,DEd,DEm,Sp,plx,Mv\nGl 244,A,6,42,57,-,16,38.8,A1 V,380.4,1.47\n",
    "GJ 244 A"
)]
#[case::hyg(
    "id,hip,gl,proper,ra,dec,dist,mag,absmag,spect,ci\n32263,32349,Gl 244A,Sirius,6.752481,-16.716116,2.6371,-1.44,1.454,A0m...,0.009\n",
    "sirius"
)]
#[case::spreadsheet(
    "\u{feff}My stars;;;;\r\nName;RA (deg);Dec (deg);Parallax [mas];V mag\r\n\"Sirius; the Dog Star\";101,28854;−16,71314;379,21;-1,44\r\n;;;;\r\n",
    "Sirius; the Dog Star"
)]
#[case::marked("name,ra,dec,parallax,vmag\rSirius,6h45m09.25s,-16°42′47″,379.21,-1.44", "Sirius")]
fn each_export_puts_sirius_in_its_place(#[case] text: &str, #[case] name: &str) {
    assert_is_sirius(&system(&galaxy(text), name));
}

#[test]
fn dwarfs_giants_and_white_dwarfs_are_told_apart() {
    let galaxy = galaxy(HIPPARCOS);
    let [arcturus, proxima, van_maanen] =
        ["HIP 69673", "HIP 70890", "HIP 3829"].map(|it| stars(&system(&galaxy, it)));
    assert_eq!(
        [&arcturus, &proxima, &van_maanen].map(|it| (it.len(), it[0].stage)),
        [(1, Stage::Giant), (1, Stage::MainSequence), (1, Stage::WhiteDwarf)]
    );
    assert!(
        (15.0..30.0).contains(&arcturus[0].radius_suns)
            && (0.09..0.14).contains(&proxima[0].mass_suns)
    );
}

#[test]
fn the_stars_of_a_pair_share_a_system_and_the_sun_needs_no_parallax() {
    let galaxy = galaxy(
        "Name;Comp;RAB1950;DEB1950;Sp;plx;Mv\nSun;;;;G2 V;;4.85\nGl 244;B;06 42 57;-16 38.8;DA2;380.4;11.34\nGl 244;A;06 42 57;-16 38.8;A1 V;380.4;1.47\n",
    );
    let sirius = system(&galaxy, "Gl 244");
    assert_eq!(
        Vec::from_iter(stars(&sirius).iter().map(|it| it.stage)),
        [Stage::MainSequence, Stage::WhiteDwarf]
    );
    assert_eq!(galaxy.find("Gl 244 B"), Some(sirius.bodies[1].id));
    assert_eq!(system(&galaxy, "sun").position_ly, SUN_LY);
}

#[test]
fn real_stars_replace_generated_ones_and_leave_the_rest_in_any_order_of_rows() {
    let (heading, rows) = HIPPARCOS.split_once('\n').unwrap();
    let reversed = Vec::from_iter([heading].into_iter().chain(rows.lines().rev())).join("\n");
    let near = |galaxy: &Galaxy| galaxy.within(SUN_LY, 70.0, usize::MAX).unwrap();
    let (real, plain) = (galaxy(HIPPARCOS), near(&GALAXY));
    assert_eq!(near(&real), near(&galaxy(&reversed)));
    let (new, kept): (Vec<_>, Vec<_>) =
        near(&real).into_iter().partition(|it| real.name(it.id).is_some());
    assert_eq!((new.len(), kept.len() + 4), (4, plain.len()));
    assert!(kept.iter().all(|it| plain.contains(it)));
}

#[test]
fn a_star_where_none_is_generated_is_still_found_and_a_crowd_is_refused() {
    let row = "lone,192.86,27.13,0.33,22\n";
    let galaxy = galaxy(&format!("name,ra,dec,plx,vmag\n{row}"));
    let lone = system(&galaxy, "lone");
    assert_eq!(galaxy.within(lone.position_ly, 1.0, 9).unwrap()[0].id, lone.id);

    let crowd =
        Catalogue::parse(&format!("name,ra,dec,plx,vmag\n{}", "faint,0,0,100,15\n".repeat(9000)))
            .unwrap();
    let refusal = Galaxy::default().with_catalogue(crowd).unwrap_err().to_string();
    assert!(refusal.starts_with("over 8192 stars like `faint`"), "{refusal}");
}

#[test]
fn rows_that_lack_something_are_counted() {
    let catalogue = Catalogue::parse(&format!(
        "{HIPPARCOS}1,1,1,9,-0.4,,\n2,1,1,9,,,\n3,,,9,5,,\n4,1,1,NaN,5,,\n5,1,1,9,0.001,,\n"
    ))
    .unwrap();
    assert_eq!((catalogue.systems(), catalogue.warnings().len()), (4, 3));
    assert_eq!(
        catalogue.warnings()[0],
        "3 rows have no distance or positive parallax, and are left out; the first is line 6"
    );
}

#[rstest]
#[case("", "no line has the headings")]
#[case("HIP,RAICRS,DEICRS,Vmag\n1,2,3,4\n", "line 1: no column has a parallax")]
#[case("HIP,RAICRS,DEICRS,Plx\n1,2,3,4\n", "line 1: no column has a magnitude")]
#[case("ra,dec,plx,vmag\n", "it has no rows")]
#[case(
    "ra,dec,plx,vmag\n1,2,3,4\n1,2,3",
    "line 3: it has 3 cells under 4 headings; is the file cut short?"
)]
#[case("ra,dec,plx,vmag\n1,5,2,5,3,4\n", "line 2: it has 6 cells")]
#[case("ra,dec,plx,vmag\n1,2,inf,4\n", "line 2: `inf` under `plx` isn't a number")]
#[case("ra,dec,plx,vmag\n1 75 0,2,3,4\n", "line 2: `1 75 0` under `ra` isn't an angle")]
#[case(
    "ra,dec,plx,vmag\n1,120,3,4\n",
    "line 2: its right ascension or declination is out of range"
)]
fn a_bad_table_is_refused_with_its_line(#[case] text: &str, #[case] cause: &str) {
    let refusal = Catalogue::parse(text).unwrap_err().to_string();
    assert!(refusal.contains(cause), "{refusal}");
}
