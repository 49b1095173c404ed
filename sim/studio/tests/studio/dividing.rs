//! Aligning a split copy, labelling by it, cleaning the borders, and refusing what doesn't match.

use std::collections::BTreeMap;
use std::path::Path;

use glam::{DAffine3, DVec3, Vec3, vec3};
use rstest::rstest;
use twinpass_studio::divide::{Division, Mismatch, Side, Soup, divide};

use crate::dividing_copies::{Dice, Parted};
use crate::dividing_shapes::{glider, hull};

/// How far a vertex of a split copy is moved along each axis, as a share of the length.
const NOISE: f64 = 0.001;

fn divided(painted: &Parted, split: &Parted) -> Result<Division, Mismatch> {
    divide(&painted.soup, &split.soup, &split.parts)
}

/// Each body fits itself in many poses. Only its bumps, of under 0.5% of the area, tell which is
/// right, and its parts are its sides, so a wrong pose gets them wrong.
#[rstest]
#[case::slab(Parted::block, [2.0, 0.5, 5.0], &[[1.0, 0.55, 3.0]])]
#[case::cube(Parted::block, [3.0; 3], &[[1.0, 3.05, 2.0]])]
#[case::saucer(Parted::ball, [5.0, 1.5, 5.0], &[[0.0, 1.25, 3.0]])]
#[case::globe(Parted::ball, [4.0; 3], &[[0.0, 4.05, 0.0], [4.3, 0.0, 0.0]])]
fn a_small_feature_settles_a_symmetry(
    #[case] shape: fn(Parted, u32, [f32; 3], [f32; 3], u32) -> Parted,
    #[case] half_size: [f32; 3],
    #[case] bumps: &[[f32; 3]],
) {
    let model = |steps| {
        let body = shape(Parted::default(), 0, [0.0; 3], half_size, steps);
        let sides = body.recut(|_, it| Some(u32::from(it.x > 0.0) + 2 * u32::from(it.y > 0.0)));
        bumps.iter().fold(sides, |model, &centre| model.ball(4, centre, [0.16; 3], steps / 4))
    };
    model(24).divided_by(&model(34), NOISE, 0).unwrap().assert_good("bumpy");
}

#[test]
fn a_mirrored_copy_is_not_mirrored_back() {
    let one_winged = glider(12).recut(|part, _| (part != 2).then_some(part));
    let lopsided = one_winged.ball(4, [0.0, 2.0, 2.0], [0.2, 2.0, 1.5], 12);
    let mirrored = lopsided.moved(DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0)));
    assert!(divided(&lopsided, &mirrored).unwrap_err().to_string().contains("don't match"));
}

#[test]
fn the_median_is_the_distance_between_the_surfaces() {
    // Along the normal, a point of a noisy face is a mix of three uniform draws, with weights that
    // are uniform over the triangle. The median size of that is 0.31 of the draws' reach.
    let model = |steps| Parted::default().block(0, [0.0; 3], [3.0, 2.0, 5.0], steps);
    let median_share = model(1).divided_by(&model(20), 0.004, 0).unwrap().division.median_share;
    assert!((median_share / 0.004 - 0.31).abs() < 0.02, "{median_share}");
}

#[test]
fn parts_that_the_generator_closed_are_no_mismatch() {
    let block = Parted::default().block(0, [0.0; 3], [2.0, 1.5, 5.0], 20);
    let painted = block.ball(3, [1.0, 1.5, 3.0], [0.5; 3], 8);
    let slice = |it: Vec3| u32::from(it.z > -3.0) + u32::from(it.z > -1.0);
    let painted = painted.recut(|part, it| Some(part.max(slice(it))));
    let split = Parted::default()
        .block(0, [0.0, 0.0, -4.0], [2.0, 1.5, 1.0], 9)
        .block(1, [0.0, 0.0, -2.0], [2.0, 1.5, 1.0], 9)
        .block(2, [0.0, 0.0, 2.0], [2.0, 1.5, 3.0], 9)
        .ball(3, [1.0, 1.5, 3.0], [0.5; 3], 11);
    painted.divided_by(&split, NOISE, 1).unwrap().assert_good("closed");
}

#[rstest]
#[case::as_made(false)]
#[case::inside_out(true)]
fn faces_that_touch_are_told_apart_by_their_facing(#[case] is_inside_out: bool) {
    let stack = |steps| {
        let lower = Parted::default().block(0, [0.0; 3], [2.0, 0.5, 5.0], steps);
        lower.block(1, [0.5, 1.0, 1.0], [1.0, 0.5, 3.0], steps)
    };
    let mut split = stack(7);
    if is_inside_out {
        split.soup.triangles.iter_mut().for_each(|it| it.reverse());
    }
    let score = stack(1).divided_by(&split, NOISE, 2).unwrap();
    assert_eq!(score.division.parts, stack(1).parts);
}

#[test]
fn specks_in_the_split_copy_leave_no_islands() {
    let (painted, mut split, mut dice) = (hull(40), hull(30), Dice(3));
    let is_clear_of_the_border = |[a, ..]: [Vec3; 3]| a.z.abs() > 1.0;
    let clear = Vec::from_iter(split.triangles().map(|(_, it)| is_clear_of_the_border(it)));
    for (part, is_clear) in split.parts.iter_mut().zip(clear) {
        *part ^= u32::from(is_clear && dice.bits().is_multiple_of(25));
    }
    assert_eq!(painted.divided_by(&split, NOISE, 3).unwrap().division.parts, painted.parts);
}

#[test]
fn a_skin_that_lies_within_the_noise_of_another_part_is_not_mottled() {
    // A plate lies on a block, 0.03% of the length above it, and sticks out beyond its end.
    let model = |steps| {
        let block = Parted::default().block(0, [0.0; 3], [2.0, 0.5, 4.0], steps);
        block.block(1, [0.5, 0.203, 4.0], [1.0, 0.3, 2.0], steps)
    };
    let score = model(30).divided_by(&model(23), NOISE, 4).unwrap();
    assert_eq!(score.division.parts, model(30).parts);
}

#[test]
fn a_part_just_under_the_skin_does_not_show_through() {
    let model = |steps| {
        let block = Parted::default().block(0, [0.0; 3], [2.0, 1.0, 5.0], steps);
        block.ball(1, [1.0, 1.0, 3.0], [0.5; 3], 8)
    };
    let split = model(20).block(2, [0.0, 0.492, 0.0], [1.0, 0.5, 2.0], 12);
    assert_eq!(model(40).divided_by(&split, NOISE, 7).unwrap().division.parts, model(40).parts);
}

#[test]
fn a_border_where_parts_overlap_has_no_teeth() {
    // Both halves of the copy reach past the middle, so there only noise chooses between them.
    let half = |part: u32, steps, sign: f32| {
        hull(steps).recut(|_, it| (it.z * sign > -0.8).then_some(part))
    };
    let (painted, mut split) = (hull(40), half(0, 30, -1.0));
    half(1, 34, 1.0).triangles().for_each(|(part, corners)| split.add(part, corners));
    let parts = painted.divided_by(&split, NOISE, 8).unwrap().division.parts;

    let mut sides = BTreeMap::<_, Vec<usize>>::new();
    for (triangle, (_, [a, b, c])) in painted.triangles().enumerate() {
        for middle in [a + b, b + c, c + a] {
            sides
                .entry(middle.to_array().map(|it| (it * 1e3).round() as i32))
                .or_default()
                .push(triangle);
        }
    }
    let mut foreign = vec![0; parts.len()];
    for pair in sides.values().filter(|it| parts[it[0]] != parts[it[1]]) {
        pair.iter().for_each(|&triangle| foreign[triangle] += 1);
    }
    assert_eq!(foreign.iter().max(), Some(&1), "no triangle has two sides on the border");
}

#[test]
fn a_part_keeps_all_its_shells_and_all_its_true_patches() {
    // Part 2 is both tips of the hull, and a row of rivets.
    let model = |steps| {
        let tipped = hull(steps).recut(|part, it| Some(if it.z.abs() > 4.0 { 2 } else { part }));
        (0..5).fold(tipped, |model, it| model.ball(2, [0.0, 1.3, it as f32 - 2.0], [0.04; 3], 2))
    };
    let (painted, split) = (model(32), model(44));
    let parts = painted.divided_by(&split, NOISE, 5).unwrap().division.parts;
    for ((part, [corner, ..]), found) in painted.triangles().zip(parts) {
        assert!(found == part || (corner.z.abs() - 4.0).abs() < 0.5, "at {corner}");
    }
}

#[test]
fn the_thread_count_changes_nothing() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| glider(16).divided_by(&glider(21), NOISE, 6)).unwrap()
    };
    let alone = on(1);
    alone.assert_good("glider");
    assert_eq!(alone.division, on(5).division);
}

#[test]
fn another_ship_is_refused_with_the_figure() {
    let brick = Parted::default().block(0, [0.0; 3], [2.0, 2.0, 3.0], 4);
    let refusal = divided(&glider(10), &brick).unwrap_err();
    let Mismatch::Apart { share, .. } = refusal else { panic!("{refusal}") };
    assert!(refusal.to_string().contains(&format!("{:.2}% of the length", share * 100.0)));
}

#[test]
fn a_missing_wing_is_refused_whichever_model_lacks_it() {
    let (whole, maimed) = (glider(10), glider(13).recut(|part, _| (part != 1).then_some(part)));
    for (painted, split, has_it) in
        [(&whole, &maimed, Side::Painted), (&maimed, &whole, Side::Split)]
    {
        let refusal = divided(painted, split).unwrap_err();
        assert!(matches!(refusal, Mismatch::Unmatched { side, .. } if side == has_it), "{refusal}");
    }
}

#[test]
fn a_model_with_no_sound_surface_is_refused() {
    let good = glider(2);
    let refusal = |positions: &[Vec3], triangles: &[[u32; 3]]| {
        let bad = Soup { positions: positions.into(), triangles: triangles.into() };
        divide(&bad, &good.soup, &good.parts).unwrap_err()
    };
    let (bare, corner) =
        (Mismatch::Bare(Side::Painted), Mismatch::Corner { side: Side::Painted, triangle: 0 });
    assert_eq!(refusal(&[], &[]), bare);
    assert_eq!(refusal(&[Vec3::ZERO, Vec3::X, Vec3::NEG_X], &[[0, 1, 2]]), bare);
    assert_eq!(refusal(&Vec3::AXES, &[[0, 1, 3]]), corner);
    assert_eq!(refusal(&[Vec3::X, Vec3::Y, Vec3::NAN], &[[0, 1, 2]]), corner);
    assert_eq!(refusal(&[Vec3::X, Vec3::Y, Vec3::INFINITY], &[[0, 1, 2]]), corner);
    let counts = Mismatch::PartCount { parts: 1, triangles: good.parts.len() };
    assert_eq!(divide(&good.soup, &good.soup, &[0]), Err(counts));
}

#[rstest]
#[case::tiny(1e-30)]
#[case::huge(1e30)]
fn one_triangle_among_degenerate_ones_is_enough(#[case] size: f32) {
    let mut model = Parted::default();
    model.add(7, [Vec3::splat(f32::MAX); 3]);
    model.add(7, [Vec3::ZERO, Vec3::ZERO, Vec3::X * size]);
    model.add(u32::MAX, [Vec3::ZERO, Vec3::X * size, vec3(0.2, 3.0, 0.0) * size]);
    let division = divided(&model, &model).unwrap();
    assert!(division.parts[2] == u32::MAX && division.median_share < 1e-5, "{division:?}");
}

/// Each of a sample's primitives is a part. The copy has other triangles, as well as noise.
#[rstest]
#[case::truck("KenneyTruck/vehicle-truck-green.glb", 4)]
#[case::helmet("FlightHelmet/FlightHelmet.gltf", 2)]
fn a_sample_model_is_divided_from_any_pose(#[case] path: &str, #[case] seeds: u64) {
    let Some(samples) = std::env::var_os("TWINPASS_SAMPLES") else {
        return eprintln!("skipped: TWINPASS_SAMPLES isn't set");
    };
    let imported = twinpass_scene::import(&Path::new(&samples).join("models").join(path)).unwrap();
    let mut painted = Parted::default();
    (0..).zip(&imported.scene.objects).for_each(|(part, it)| painted.add_object(part, it));
    let split = painted.halved(0.02);
    for seed in 0..seeds {
        painted.divided_by(&split, NOISE, seed).unwrap().assert_good(&format!("seed {seed}"));
    }
}
