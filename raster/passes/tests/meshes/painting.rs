//! Patterns and burns, on a square metre that is 32 pixels across.

use rstest::rstest;
use twinpass_frame::passes::{BASE_COLOUR, EMISSION, MATERIAL};
use twinpass_frame::{Burns, Deform, Draw, Material, Motif, Pattern};

use crate::support::{SIDE, draw, frame, object, render, sheet};

/// One pixel of the square.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Texel {
    /// Of its centre, in model space.
    at: [f64; 2],
    red: f64,
    roughness: f64,
    glows: bool,
}

/// The square's pixels, with the square moved this many of them to the right.
fn texels(material: Material, moved: u32) -> Vec<Texel> {
    let mut instance = object(1);
    instance.world_from_model[3][0] = moved as f32 / 32.0;
    let square = Draw { material: material.into(), ..draw(sheet(1).into(), Deform::Rigid, 0..1) };
    let frame = frame(vec![instance], vec![square], Vec::new());
    let [base, finish, emission] = render(&frame, [BASE_COLOUR, MATERIAL, EMISSION]);
    let texel = |[x, y]: [u32; 2]| {
        let at = ((y + 16) * SIDE + x + 16 + moved) as usize;
        let byte = |word: u32, byte: usize| f64::from(word.to_le_bytes()[byte]) / 255.0;
        Texel {
            at: [(f64::from(x) - 15.5) / 32.0, (15.5 - f64::from(y)) / 32.0],
            red: byte(base[at], 0) * byte(base[at], 0),
            roughness: byte(finish[at], 1),
            glows: emission[at * emission.len() / base.len()] != 0,
        }
    };
    (0..32 * 32).map(|number| texel([number % 32, number / 32])).collect()
}

/// Smooth and black, with a rough and white pattern. Its roughness is then the pattern's cover.
fn patterned(motif: Motif, size_m: f32) -> Material {
    let pattern = Some(Pattern { motif, size_m, colour: [1.0; 3], roughness: 1.0 });
    Material { base_colour: [0.0, 0.0, 0.0, 1.0], roughness: 0.0, pattern, ..Material::default() }
}

fn mean(texels: &[Texel], part: fn(&Texel) -> f64) -> f64 {
    texels.iter().map(part).sum::<f64>() / texels.len() as f64
}

/// Whether a point, in squares, has the second paint.
fn is_covered(motif: Motif, [x, y]: [f64; 2]) -> bool {
    let in_joint = |at: f64, width: f64| (at - at.round()).abs() < width / 2.0;
    match motif {
        Motif::Checker => (x.floor() + y.floor()) % 2.0 != 0.0,
        Motif::Grid => in_joint(x, 0.05) || in_joint(y, 0.05),
        _ => in_joint(x + 0.5 * ((2.0 * y).floor() + 1.0), 0.05) || in_joint(2.0 * y, 0.1),
    }
}

/// The truth is 256 samples in each pixel.
#[rstest]
fn a_flat_motif_is_box_filtered(
    #[values(Motif::Checker, Motif::Grid, Motif::Bricks)] motif: Motif,
) {
    let size_m = if motif == Motif::Checker { 0.23 } else { 0.83 };
    for Texel { at: [x, y], red, roughness, .. } in texels(patterned(motif, size_m as f32), 0) {
        let offset = |step: u32| (f64::from(step) - 7.5) / 16.0 / 32.0;
        let samples = (0..256).map(|it| [x + offset(it % 16), y + offset(it / 16)]);
        let covered = samples.filter(|it| is_covered(motif, it.map(|part| part / size_m)));
        let truth = covered.count() as f64 / 256.0;
        assert!((roughness - truth).abs() < 0.07, "{roughness}, not {truth}, at {x}, {y}");
        assert!((red - roughness).abs() < 0.01);
    }
}

#[rstest]
#[case(Motif::Checker, 0.5)]
#[case(Motif::Stripes, 0.5)]
#[case(Motif::Grid, 1.0 - 0.95 * 0.95)]
#[case(Motif::Bricks, 1.0 - 0.95 * 0.9)]
#[case(Motif::Noise, 0.5)]
#[case(Motif::Strata, 0.5)]
fn a_motif_keeps_its_mean_as_it_shrinks_and_is_even_once_finer_than_a_pixel(
    #[case] motif: Motif,
    #[case] expected: f64,
) {
    let near = texels(patterned(motif, 0.25), 0);
    assert!(near.iter().any(|it| (it.roughness - expected).abs() > 0.2));
    assert!((mean(&near, |it| it.roughness) - expected).abs() < 0.08);
    assert_eq!(texels(patterned(motif, 0.25), 6), near, "it moves with its object");
    for far in texels(patterned(motif, 0.003), 0) {
        assert!((far.roughness - expected).abs() < 0.003, "{far:?}");
    }
}

#[rstest]
fn a_scorch_stays_within_its_radius_and_glows_only_at_heart(#[values(0, 3)] slot: usize) {
    let clean = Material { roughness: 0.2, ..Material::default() };
    let scorched = |embers| {
        let mut burns = Burns { embers, ..Burns::default() };
        burns.scorches[slot] = [0.1, 0.0, 0.5, 0.4];
        texels(Material { burns, ..clean.clone() }, 0)
    };
    let (hot, cold) = (scorched(1.0), scorched(0.0));
    for ((hot, cold), clean) in hot.iter().zip(&cold).zip(texels(clean.clone(), 0)) {
        let share = libm::hypot(hot.at[0] - 0.1, hot.at[1]) / 0.4;
        assert_eq!(Texel { glows: false, ..*hot }, *cold);
        assert!(share < 1.0 || *hot == clean, "{hot:?}");
        assert!(share > 0.25 || hot.red < 0.02 && hot.roughness == 1.0, "{hot:?}");
        assert!(share < 0.75 || !hot.glows, "{hot:?}");
    }
    assert!(hot.iter().any(|it| it.glows));
}

#[test]
fn more_soot_is_darker() {
    let reds = [0.0, 0.2, 0.5, 1.0].map(|soot| {
        let burns = Burns { soot, ..Burns::default() };
        mean(&texels(Material { burns, ..Material::default() }, 0), |it| it.red)
    });
    assert!(reds[0] == 1.0 && reds.is_sorted_by(|a, b| a > b) && reds[3] < 0.3, "{reds:?}");
}
