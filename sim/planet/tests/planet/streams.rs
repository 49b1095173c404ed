//! What a stream holds, and in what order it gets it.

use glam::{DVec3, dvec3};
use twinpass_galaxy::terrain::PatchId;
use twinpass_planet::{Limits, Stream};
use twinpass_scene::Scene;

use crate::{EARTHLIKE, viewer};

const LANDED: DVec3 = dvec3(0.0, 3.0, 0.0);

fn stream(budget_mib: u64, loads: usize) -> Stream {
    Stream::new(EARTHLIKE.clone(), Limits { budget_bytes: budget_mib << 20, loads })
}

fn level_underfoot(stream: &Stream) -> u32 {
    let up = EARTHLIKE.placed.to_own(LANDED);
    stream.patches().iter().find(|it| PatchId::under(up, it.level()) == **it).unwrap().level()
}

/// From 10,000 km away, a fixed share nearer at each step.
fn descent(steps: u32) -> impl Iterator<Item = DVec3> {
    (0..=steps).map(move |step| {
        LANDED
            + dvec3(0.0, 0.5, 0.87)
                * (libm::exp10(7.0 * f64::from(steps - step) / f64::from(steps)) - 1.0)
    })
}

#[test]
fn the_budget_holds_through_a_long_descent_and_the_end_is_the_same_by_any_path() {
    let (mut long, mut direct) = (stream(40, usize::MAX), stream(40, usize::MAX));
    let mut loads = 0;
    for position in descent(300) {
        loads += long.update(&viewer(position));
        assert!(long.reserved_bytes() <= 40 << 20);
    }
    assert!(loads > 400, "the budget of some 180 patches was hardly tried by {loads}");
    direct.update(&viewer(LANDED));
    assert_eq!(long.patches(), direct.patches());
}

#[test]
fn what_is_made_fits_the_room_that_was_set_aside() {
    let (mut stream, mut scene) = (stream(192, usize::MAX), Scene::default());
    stream.update(&viewer(LANDED));
    assert_eq!(stream.filled_bytes(), 0);
    stream.show(&mut scene);
    assert!(
        (stream.reserved_bytes() / 2..=stream.reserved_bytes()).contains(&stream.filled_bytes())
    );
    assert_eq!(level_underfoot(&stream), EARTHLIKE.placed.landscape.last_level);
    assert!(scene.objects.len() > 50, "{} trees and boulders", scene.objects.len());
    assert!(
        scene.ground.unwrap().tiles.iter().any(|it| it
            .material
            .soil
            .as_ref()
            .unwrap()
            .tiles
            .is_some())
    );
}

#[test]
fn a_smaller_budget_gives_up_detail_and_never_cover() {
    let patches = [0, 8, 30, 192].map(|budget_mib| {
        let mut stream = stream(budget_mib, usize::MAX);
        stream.update(&viewer(LANDED));
        let area: f64 =
            stream.patches().iter().map(|it| libm::scalbn(1.0, -2 * it.level() as i32)).sum();
        assert_eq!(area, 6.0);
        stream.patches().len()
    });
    assert!(patches[0] == 6 && patches.is_sorted_by(|a, b| a < b), "{patches:?}");
}

#[test]
fn with_few_loads_it_gets_there_in_the_end_and_in_the_same_steps_each_time() {
    let history = || {
        let (mut slow, mut steps) = (stream(192, 8), Vec::new());
        while slow.update(&viewer(LANDED)) > 0 {
            steps.push(slow.patches().to_vec());
        }
        steps
    };
    let (steps, mut at_once) = (history(), stream(192, usize::MAX));
    at_once.update(&viewer(LANDED));
    assert!(steps.len() > 15 && steps.is_sorted_by_key(Vec::len));
    assert_eq!(steps[steps.len() - 1], at_once.patches());
    assert_eq!(steps, history());
}
