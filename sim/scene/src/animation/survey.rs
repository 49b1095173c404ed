//! Postures from all through a rig's clips, for finding the most that it ever does.

use rayon::prelude::*;

use super::{Clip, Posture, Rig};

/// A clip is looked at this often, as well as at each key, if that takes no more than `MOST_STEPS`.
const STEP_S: f64 = 1.0 / 30.0;
const MOST_STEPS: f64 = 300.0;
/// Postures are passed over, evenly, to keep the nodes, channels and whatever else is handled in
/// each within this in all. That takes about a fifth of a second.
const MOST_WORK: usize = 4_000_000;

impl Rig {
    /// `examine`'s findings, as the rig plays the clips that go together and then each by itself.
    /// It handles `work` things in each posture.
    pub(crate) fn survey<T: Send>(
        &self,
        work: usize,
        examine: impl Fn(&Posture) -> T + Sync,
    ) -> Vec<T> {
        let together = Vec::from_iter(self.together().into_iter().map(|clip| &self.clips[clip]));
        let all = Vec::from_iter(&self.clips);
        let groups = [&together[..]].into_iter().chain(all.chunks(1));
        let moments = groups.flat_map(|it| times_s(it).into_iter().map(move |time_s| (it, time_s)));
        let moments = Vec::from_iter(moments);

        let channels: usize = together.iter().map(|clip| clip.channels.len()).sum();
        let work = moments.len().saturating_mul(work + self.nodes.len() + channels);
        let moments = moments.into_par_iter().step_by(work.div_ceil(MOST_WORK).max(1));
        let findings = moments.map(|(clips, time_s)| {
            // A clip's very end is looked at, though a loop only comes ever nearer to it.
            let at_s =
                |it: &Clip| if time_s > it.duration_s() { it.looped_s(time_s) } else { time_s };
            examine(&self.posture(clips.iter().map(|&clip| (clip, at_s(clip)))))
        });
        findings.collect()
    }
}

/// When to look at clips that play together.
fn times_s(clips: &[&Clip]) -> Vec<f64> {
    let duration_s = clips.iter().map(|clip| clip.duration_s()).fold(0.0, f64::max);
    let steps = (duration_s / STEP_S).ceil().clamp(1.0, MOST_STEPS);
    let even = (0..=steps as u32).map(|step| duration_s * f64::from(step) / steps);
    let keys = clips.iter().flat_map(|clip| &clip.channels).flat_map(|channel| &channel.times_s);
    let mut times_s: Vec<_> = even.chain(keys.copied()).collect();
    times_s.sort_by(f64::total_cmp);
    times_s.dedup_by(|later, earlier| *later - *earlier < STEP_S / 100.0);
    times_s
}
