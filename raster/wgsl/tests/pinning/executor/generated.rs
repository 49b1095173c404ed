//! Generated programs give the same bits on the executor as they do pinned, on lavapipe.

use std::collections::BTreeSet;
use std::ops::Range;

use super::generator::{WORKGROUP_SIZE, generate};
use super::grammar::{CONTROL, EXPRESSIONS, LOOPS, STATEMENTS};
use super::run_everywhere;
use crate::driver::{Driver, Random, SIDE, pinned};

const INVOCATIONS: usize = (SIDE * WORKGROUP_SIZE) as usize;

/// `TWINPASS_CASES` is a number of programs, or a range of their seeds such as `17..18`.
fn seeds() -> Range<u64> {
    let cases = std::env::var("TWINPASS_CASES").unwrap_or("16".into());
    let (first, end) = cases.split_once("..").unwrap_or(("0", &cases));
    let number = |text: &str| text.parse().expect("TWINPASS_CASES is a number or a range");
    number(first)..number(end)
}

/// Four floats and eight integers for each invocation, many of them small or alike.
fn inputs(random: &mut Random, count: usize) -> Vec<u32> {
    let word = |index: usize| match (index % 12 < 4, random.word() % 4) {
        (true, 0) => ((random.word() % 9) as f32 / 2.0 - 2.0).to_bits(),
        (true, 1) => (random.signed() * 100.0).to_bits(),
        (true, _) => random.signed().to_bits(),
        (false, 0) => random.word(),
        (false, 1) => [0, 1 << 31, !0][random.word() as usize % 3],
        (false, _) => random.word() % 40,
    };
    (0..12 * count).map(word).collect()
}

#[test]
fn programs_agree_with_lavapipe() {
    let driver = Driver::get();
    let mut differing = Vec::new();
    for seed in seeds() {
        let (source, random) = (generate(seed, &mut BTreeSet::new()), &mut Random(seed));
        let initial = [inputs(random, INVOCATIONS), inputs(random, 1), vec![0; 8 * INVOCATIONS]];
        let mut buffers = initial.clone();
        run_everywhere(&source, &mut buffers, [SIDE, 1, 1]);

        let Some(driver) = driver else { continue };
        let expected =
            driver.compute(pinned(&source, &[]), &initial.map(|words| driver.buffer(&words)));
        let pairs = expected.iter().zip(buffers[2].as_chunks().0);
        if let Some((index, pair)) = pairs.enumerate().find(|(_, (theirs, ours))| theirs != ours) {
            eprintln!(
                "{source}\nseed {seed}, result {index}: lavapipe and the executor give {pair:x?}"
            );
            differing.push(seed);
        }
    }
    assert_eq!(differing, [0; 0], "rerun one with TWINPASS_CASES=N..N+1");
}

#[test]
fn two_thousand_programs_use_every_form() {
    let mut used = BTreeSet::new();
    (0..2000).for_each(|seed| drop(generate(seed, &mut used)));
    let forms =
        EXPRESSIONS.iter().chain(STATEMENTS).flat_map(|forms| forms.2).chain(CONTROL).chain(LOOPS);
    assert_eq!(forms.filter(|form| !used.contains(*form)).collect::<Vec<_>>(), [&""; 0]);
}
