//! Evens out noise by letting light flow along links. What one texel gives, another gains, so the
//! total is kept; and none flows across a difference that is too large to be noise.

use glam::Vec3;
use rayon::prelude::*;

use super::links::Links;
use crate::light::trace::Estimate;

/// A bake of this many paths to a texel or fewer has every round. One of more has fewer, so that
/// it comes ever nearer to the truth.
const NOISY_PATHS: u32 = 32;
const MOST_ROUNDS: u32 = 16;
/// A link carries half as much once its ends differ by this many standard deviations, squared.
const TOLERANCE: f32 = 2.0;

/// The radiance of each surfel. Those that `is_buried` neither give nor take.
pub fn denoise(estimates: &[Estimate], is_buried: &[bool], links: &Links, paths: u32) -> Vec<Vec3> {
    let open = |at: usize| {
        let ends = links.of(at).iter().map(|&(to, weight)| (to as usize, weight));
        ends.filter(move |&(to, _)| !is_buried[at] && !is_buried[to])
    };
    let each = || (0..estimates.len()).into_par_iter();
    // A texel whose few paths all missed a light knows nothing of its own variance.
    let around = |at: usize| {
        let (sum, count) = open(at).fold((estimates[at].variance, 1.0), |(sum, count), (to, _)| {
            (sum + estimates[to].variance, count + 1.0)
        });
        (sum / count, f32::recip(count))
    };
    let noise: Vec<(f32, f32)> = each().map(around).collect();

    let mut radiance = Vec::from_iter(estimates.iter().map(|it| it.radiance));
    for round in 0..(MOST_ROUNDS * NOISY_PATHS).div_ceil(paths).min(MOST_ROUNDS) {
        let tolerance = TOLERANCE / (round + 1) as f32;
        let inflow = |at: usize, (to, weight): (usize, f32)| {
            let difference = radiance[to] - radiance[at];
            let expected = (noise[at].0 + noise[to].0) * tolerance + f32::MIN_POSITIVE;
            let trust = expected / (expected + difference.element_sum() * difference.element_sum());
            difference * (weight * trust * noise[at].1.min(noise[to].1))
        };
        let flowed = |at| radiance[at] + open(at).map(|link| inflow(at, link)).sum::<Vec3>();
        radiance = each().map(flowed).collect();
    }
    radiance
}
