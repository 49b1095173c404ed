//! Replaying an ordinary renderer's frame, with and without planted faults.

mod history;
mod rules;
mod scene;

use std::sync::LazyLock;

use rstest::rstest;
use twinpass::{Bound, Capture, Gpu, Replay};

use crate::support::{Project, driver, gpus};

static FRAME: LazyLock<Capture> = LazyLock::new(|| frame(0.4));

fn frame(angle: f32) -> Capture {
    let gpu = Gpu::builtin();
    gpu.capture(|| scene::draw(&gpu, angle))
}

/// With the bounds that docs/drivers.md gives.
fn shipped<'a>(frame: &'a Capture, gpu: &Gpu) -> Replay<'a> {
    (frame.replay(gpu))
        .bound_all(Bound::ulp(4))
        .bound("place", Bound::absolute(1e-3))
        .bound("lighting", Bound::ulp(4).or_absolute(0.02))
        .bound("tone map", Bound::ulp(1))
        .bound("smooth", Bound::ulp(1))
        .bound_output("smooth", "tests", Bound::ulp(4))
}

/// `TWINPASS_CASES` sets how many views there are.
#[test]
fn an_ordinary_renderer_passes_with_small_bounds() {
    let Some(driver) = driver() else { return };
    let views = std::env::var("TWINPASS_CASES").map_or(2, |it| it.parse().unwrap());
    let failed = (0..views).filter(|&view| {
        let replayed = shipped(&frame(0.4 + view as f32), &driver).run().unwrap();
        println!("view {view}: {replayed}");
        assert!(replayed.counts().differing() > 0, "no driver has our arithmetic");
        !replayed.passed()
    });
    assert_eq!(failed.collect::<Vec<_>>(), [0; 0]);
}

#[test]
fn pinned_it_is_exact_on_lavapipe() {
    let Some(driver) = driver() else { return };
    let replayed =
        shipped(&FRAME, &driver).bound("lighting", Bound::ulp(4)).pinned().run().unwrap();
    println!("{replayed}");
    assert!(replayed.passed());
    if driver.name().starts_with("lavapipe") {
        // Its multisampled lines are among the departures that docs/rasterizer.md lists.
        let differing = replayed.outputs().iter().filter(|it| it.counts.differing() > 0);
        assert!(differing.into_iter().all(|it| it.pass == "smooth"));
    }
}

#[test]
fn the_built_in_adapter_needs_no_bound() {
    let replayed = FRAME.replay(&Gpu::builtin()).run().unwrap();
    assert_eq!(replayed.counts().differing(), 0, "{replayed}");
    let mut passes: Vec<_> = replayed.outputs().iter().map(|it| it.pass.as_str()).collect();
    passes.dedup();
    assert_eq!(passes, ["place", "shadow", "prepass", "lighting", "glass", "tone map", "smooth"]);
}

/// Changes a number wherever a shader has it.
fn replace(module: &mut naga::Module, from: f32, to: f32) {
    let entry_points = module.entry_points.iter_mut().map(|it| &mut it.function);
    for function in module.functions.iter_mut().map(|(_, it)| it).chain(entry_points) {
        for (_, expression) in function.expressions.iter_mut() {
            if *expression == naga::Expression::Literal(naga::Literal::F32(from)) {
                *expression = naga::Expression::Literal(naga::Literal::F32(to));
            }
        }
    }
}

#[rstest]
#[case::the_ring_is_wider(1.3, 1.31, "place")]
#[case::the_sun_is_deeper(8.0, 8.01, "shadow")]
#[case::the_view_is_a_third_of_a_pixel_wider(1.5, 1.51, "prepass")]
#[case::the_sun_is_brighter(1.75, 1.8, "lighting")]
#[case::the_glass_is_thicker(0.1875, 0.2, "glass")]
#[case::the_gamma_is_lower(0.4545, 0.47, "tone map")]
#[case::the_samples_are_paler(0.4375, 0.42, "smooth")]
fn a_fault_in_a_shader_is_blamed_on_its_pass(
    #[case] from: f32,
    #[case] to: f32,
    #[case] pass: &str,
) {
    let (gpu, fault) = (gpus().last().unwrap(), |module: &mut _| replace(module, from, to));
    let replayed = shipped(&FRAME, &gpu).with_shader_fault(&fault).run().unwrap();
    assert_eq!(replayed.first_failure().map(|it| it.pass.as_str()), Some(pass), "{replayed}");
}

/// Every texel is wrong, so those on edges and ties must fail with the rest.
#[rstest]
#[case::ids("lighting", "id", |word| word + 100)]
#[case::depths("prepass", "depth", |word| word + 0x0100_0000)]
#[case::blends("glass", "hdr", |word| word ^ 0x8000_8000 | 0x3c00)]
#[case::samples("smooth", "samples sample 2", |word| word ^ 0x8000_0000)]
#[case::means("smooth", "resolved", |word| word ^ 0x80)]
fn garbage_is_explained_nowhere(
    #[case] pass: &str,
    #[case] output: &str,
    #[case] spoil: fn(u32) -> u32,
) {
    let fault = |of: &str, name: &str, words: &mut [u32]| {
        if (of, name) == (pass, output) {
            words.iter_mut().for_each(|word| *word = spoil(*word));
        }
    };
    let replayed =
        shipped(&FRAME, &gpus().last().unwrap()).with_output_fault(&fault).run().unwrap();
    let failed = replayed.first_failure().unwrap();
    assert_eq!((failed.pass.as_str(), failed.output.as_str()), (pass, output), "{replayed}");
    assert_eq!(failed.counts.unexplained, u64::from(scene::SIZE[0] * scene::SIZE[1]), "{replayed}");
}

#[test]
fn a_pass_that_tests_equal_and_draws_nothing_is_no_tie() {
    let erase = |pass: &str, _: &str, words: &mut [u32]| {
        if pass == "lighting" {
            words.fill(0);
        }
    };
    let ids = FRAME.output("lighting", "id").unwrap().bytes().to_vec();
    let drawn = ids.chunks(4).filter(|id| *id != [0; 4]).count() as u64;
    let replayed =
        shipped(&FRAME, &gpus().last().unwrap()).with_output_fault(&erase).run().unwrap();
    let counts = replayed.first_failure().unwrap().counts;
    assert!(counts.unexplained > drawn * 9 / 10, "{drawn} were drawn: {replayed}");
}

#[test]
fn a_bound_must_name_what_is_there() {
    let gpu = Gpu::builtin();
    let error = |replay: Replay| replay.run().unwrap_err().to_string();
    let unknown = error(FRAME.replay(&gpu).bound("lightning", Bound::ulp(1)));
    assert!(unknown.contains("lightning") && unknown.contains("lighting"), "{unknown}");
    let unknown = error(FRAME.replay(&gpu).bound_output("lighting", "ids", Bound::ulp(1)));
    assert!(unknown.contains("ids") && unknown.contains("hdr"), "{unknown}");
    assert!(error(FRAME.replay(&gpu).bound_all(Bound::absolute(f64::NAN))).contains("not finite"));
}

#[test]
fn a_failure_names_its_texel_and_shows_in_the_report() {
    let project = Project::new();
    project.run("replay::one_texel_is_wrong", &[]).fails_with(&[
        "`colour` of the pass `tone map` has 1 unexplained texel on Twinpass",
        "first at (5, 2): expected",
        "2 steps apart",
    ]);
    let run = twinpass_store::extract(&std::fs::read(project.report()).unwrap()).unwrap();
    let entry = &run.entries[0];
    let first = &entry.attachments[entry.failure.as_ref().unwrap().first.unwrap()];
    assert_eq!((first.pass.as_str(), first.first), ("tone map", Some([5, 2])));
    assert!(first.expected.is_some() && first.actual.is_some() && first.verdicts.is_some());
}

#[test]
#[ignore = "fails, for the test above"]
fn one_texel_is_wrong() {
    let fault = |pass: &str, _: &str, words: &mut [u32]| {
        if pass == "tone map" {
            words[2 * scene::SIZE[0] as usize + 5] += 2;
        }
    };
    shipped(&FRAME, &Gpu::builtin()).with_output_fault(&fault).run().unwrap().assert();
}
