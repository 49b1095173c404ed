//! How many stars there are, where, and of what masses.

use glam::{DVec2, DVec3, dvec3};
use rstest::rstest;
use twinpass_galaxy::{Chart, Galaxy, LAYERS, Population, SUN_LY, Sector, SectorId, Site};

use crate::GALAXY;

fn root(galaxy: &Galaxy, place_ly: DVec3) -> Sector<'_> {
    galaxy.sector(SectorId::holding(LAYERS - 1, place_ly).unwrap())
}

/// All that a sector and those beneath it hold.
fn sites(sector: &Sector) -> Vec<Site> {
    let mut found = Vec::from_iter((0..sector.systems()).map(|it| sector.site(it).unwrap()));
    if sector.beneath() > 0 {
        let before = found.len();
        (0..8).for_each(|octant| found.extend(sites(&sector.child(octant))));
        assert_eq!((found.len() - before) as u64, sector.beneath(), "a system was lost or gained");
    }
    found
}

/// Kroupa's function from 0.08 to 120 suns, integrated afresh: the share that is lighter.
fn kroupa(suns: f64) -> f64 {
    let below = |suns: f64| {
        let low = (libm::pow(0.08, -0.3) - libm::pow(suns.min(0.5), -0.3)) / 0.3;
        low + 0.5 * (libm::pow(0.5, -1.3) - libm::pow(suns.max(0.5), -1.3)) / 1.3
    };
    below(suns) / below(120.0)
}

#[test]
fn primary_stars_follow_kroupas_function_and_lie_in_their_sectors() {
    let sites = sites(&root(&GALAXY, dvec3(-44_000.0, 4000.0, 0.0)));
    for site in &sites {
        assert_eq!(
            SectorId::holding(site.id.sector().layer(), site.position_ly),
            Some(site.id.sector())
        );
    }
    let mut masses = Vec::from_iter(sites.iter().map(|it| it.star.birth_suns));
    masses.sort_by(f64::total_cmp);
    assert!(masses.len() > 10_000, "{}", masses.len());
    // Kolmogorov's test at 1%, of all of them and of the heavy tail by itself.
    for least_suns in [0.08, 2.0] {
        let (tail, lighter) =
            (&masses[masses.partition_point(|&it| it < least_suns)..], kroupa(least_suns));
        let count = tail.len() as f64;
        let gap = |(rank, &suns): (usize, &f64)| {
            ((kroupa(suns) - lighter) / (1.0 - lighter) - rank as f64 / count).abs()
        };
        let greatest = tail.iter().enumerate().map(gap).fold(0.0, f64::max);
        assert!(greatest < 1.63 / count.sqrt(), "{greatest} over {count} stars");
    }
}

#[test]
fn it_has_about_the_milky_ways_numbers() {
    let mut total = 0;
    GALAXY.visit([-SectorId::REACH_LY, SectorId::REACH_LY], &mut |root| {
        total += root.systems() + root.beneath();
        false
    });
    assert!((5e10..2e11).contains(&(total as f64)), "{total}");
    // There are 339 systems within ten parsecs of the Sun.
    let near = GALAXY.within(SUN_LY, 32.6, usize::MAX).unwrap().len();
    assert!((270..550).contains(&near), "{near}");
    assert_eq!(GALAXY.within(SUN_LY, 32.6, near - 1), None);
}

#[test]
fn the_young_keep_to_four_arms_and_the_plane_and_the_bulge_is_old() {
    let at = |turn: u32| GALAXY.columns(DVec2::from_angle(f64::from(turn).to_radians()) * 25_000.0);
    // An arm is made of clumps, which are a few degrees wide.
    let young = |turn: u32| (turn..turn + 15).map(|it| at(it)[0]).sum::<f64>();
    let mean = (0..360).map(young).sum::<f64>() / 360.0;
    let crossings =
        (0..360).filter(|&turn| young(turn) < mean / 3.0 && young(turn + 1) >= mean / 3.0);
    assert_eq!(crossings.count(), 4);

    let share = |place_ly, radius_ly, population| {
        let sites = GALAXY.within(place_ly, radius_ly, usize::MAX).unwrap();
        sites.iter().filter(|it| it.population == population).count() as f64 / sites.len() as f64
    };
    assert!(
        share(SUN_LY, 50.0, Population::Arms)
            > 20.0 * share(SUN_LY.with_y(1500.0), 80.0, Population::Arms)
    );
    assert!(share(SUN_LY.with_y(8000.0), 250.0, Population::ThickDisc) > 0.8);
    assert!(share(DVec3::splat(100.0), 8.0, Population::Bulge) > 0.6);
}

#[rstest]
fn the_densest_sectors_fit_their_ids(#[values(false, true)] is_white: bool) {
    let galaxy = Galaxy::new(0, is_white.then(|| Chart::new([1, 1], &[[200, 255, 255, 255]])));
    for id in (0..LAYERS).map(|layer| SectorId::holding(layer, DVec3::ONE).unwrap()) {
        assert!((1..id.capacity() / 4).contains(&galaxy.sector(id).systems()), "{id:?}");
    }
}

#[test]
fn a_chart_puts_stars_where_it_is_bright_and_the_young_where_it_is_blue() {
    // Its quarters are black, blue, transparent and a dim red.
    let quarters = [[0, 0, 0, 255], [128, 128, 255, 255], [255, 255, 255, 0], [128, 64, 64, 255]];
    let pixels =
        Vec::from_iter((0..400 * 200).map(|at| quarters[at / 40_000 * 2 + at % 400 / 200]));
    let galaxy = Galaxy::new(0, Some(Chart::new([400, 200], &pixels)));
    let at = |x: f64, z: f64| galaxy.columns(DVec2::new(x, z) * 20_000.0);
    assert_eq!([at(-1.0, -1.0), at(-1.0, 1.0), at(1.0, 1.6)], [[0.0; 4]; 3]);
    let [blue, red] = [at(1.0, -1.0), at(1.0, 1.0)];
    assert!((blue.iter().sum::<f64>() / red.iter().sum::<f64>() - 4.0).abs() < 0.1);
    assert!(blue[0] > 0.0 && red[0] == 0.0);
    assert_eq!(root(&galaxy, dvec3(-20_000.0, 0.0, -20_000.0)).beneath(), 0);
    assert!(root(&galaxy, dvec3(20_000.0, 0.0, -20_000.0)).beneath() > 1_000_000);
}
