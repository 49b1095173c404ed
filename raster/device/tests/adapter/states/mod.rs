//! Seeded pipeline states, drawn on the built-in adapter and on lavapipe.
//!
//! `TWINPASS_CASES` says how many, and `TWINPASS_SEED` which is the first.

mod case;
mod geometry;
mod judge;
mod quirks;
mod reader;
mod render;
mod shader;

use twinpass_device::{Options, Simd};

use self::case::Case;
use self::reader::Reader;
use crate::support::Gpu;
use crate::texels::Random;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().expect(name))
}

#[test]
fn generated_states_agree_with_lavapipe() {
    let Some(lavapipe) = Gpu::lavapipe() else { return };
    let driver = lavapipe.adapter.get_info().driver_info;
    let version = driver.split([' ', '.']).find_map(|part| part.parse().ok()).expect(&driver);
    let builtin = Gpu::builtin();
    let readers = [&builtin, lavapipe].map(Reader::new);
    let (first, count) = (setting("TWINPASS_SEED", 0), setting("TWINPASS_CASES", 40));
    let mut tally = judge::Tally::default();
    let failures = (first..first + count).filter_map(|seed| {
        let mut case = Case::new(seed, &lavapipe.adapter);
        quirks::avoid(&mut case, version);
        let [ours, theirs] = readers.each_ref().map(|reader| render::render(reader, &case));
        let verdict = tally.judge(&case, &ours, &theirs);
        verdict.err().map(|error| format!("TWINPASS_SEED={seed}: {error}\n  {case:?}"))
    });
    let failures: Vec<_> = failures.collect();
    eprintln!("{count} states: {tally}");
    assert!(count < 10 || tally.samples_drawn > 0, "nothing was drawn");
    assert!(
        failures.is_empty(),
        "{} states differ, the first being\n{}",
        failures.len(),
        failures[0]
    );
}

/// This needs no driver. It also shows that the judge sees one wrong bit.
#[test]
fn generated_states_draw_the_same_without_vectors() {
    let gpus = [Simd::best(), Simd::Scalar].map(|simd| Gpu::with(Options::new().simd(simd)));
    let readers = gpus.each_ref().map(Reader::new);
    for seed in 0..40 {
        let case = Case::new(seed, &gpus[0].adapter);
        let [fast, mut plain] = readers.each_ref().map(|reader| render::render(reader, &case));
        assert!(fast == plain, "seed {seed}: {case:?}");

        if let Some(picture) =
            plain.pictures.iter_mut().find(|it| judge::steps(it.format).is_none())
        {
            picture.texels[0][0] ^= 1;
            assert!(judge::Tally::default().judge(&case, &fast, &plain).is_err(), "seed {seed}");
        }
    }
}

impl Random {
    fn below(&mut self, end: u32) -> u32 {
        self.word() % end
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.below(count) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }
}
