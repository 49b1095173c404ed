//! Gives a verdict on each texel that a driver left after one pass.

use twinpass_device::Diagnostic;
use twinpass_device::history::{History, Inquiry};
use twinpass_device::tape::{self, Place};
use twinpass_maths::lanes::{Bits, Quad};
use twinpass_maths::vector::Vec4;
use twinpass_picture::{Picture, Texel};
use twinpass_raster::convert;
use twinpass_store::Verdict;

use super::Bound;
use super::accounts::{Account, Inquest};
use super::allowance::Allowance;
use super::shading::Shading;

/// The most pixels whose primitives are held at once.
const SLAB_PIXELS: usize = 1 << 18;

/// One output of a pass, on both sides.
pub(super) struct Exhibit {
    pub place: Place,
    pub bound: Bound,
    /// From the built-in adapter, under the driver's rules.
    pub expected: Picture,
    pub actual: Picture,
    /// By texel.
    pub verdicts: Vec<Verdict>,
}

/// One pass on a driver.
pub(super) struct Trial<'a> {
    /// What gave the expected pictures.
    pub pass: &'a tape::Pass,
    pub allowance: Allowance,
    /// By sample, the earlier depth with which the pass starts, if it does.
    pub prepass: Vec<&'a Exhibit>,
}

impl Trial<'_> {
    /// Explains what it can of the texels that are out of their bounds.
    pub fn judge(&self, exhibits: &mut [Exhibit]) -> Result<(), Box<Diagnostic>> {
        let Some(size) = self.pass.size() else { return Ok(()) };
        // Most texels need no more than a drift, which takes far fewer runs of the shader.
        for thorough in [false, true] {
            self.explain(exhibits, size, &Allowance { thorough, ..self.allowance })?;
        }
        (0..exhibits.len()).for_each(|at| self.judge_resolve(exhibits, at));
        Ok(())
    }

    fn explain(
        &self,
        exhibits: &mut [Exhibit],
        [width, height]: [u32; 2],
        allowance: &Allowance,
    ) -> Result<(), Box<Diagnostic>> {
        let is_open = |&pixel: &[u32; 2]| {
            exhibits.iter().any(|it| it.sample().is_some() && it.is_open(index(pixel, width)))
        };
        let every = (0..height).flat_map(|y| (0..width).map(move |x| [x, y]));
        let open: Vec<_> = every.filter(is_open).collect();

        let inquiry = Inquiry { rules: allowance.rules, leeway: Some(allowance) };
        for pixels in open.chunks(SLAB_PIXELS) {
            let hear = |history| self.hear(exhibits, &history, width, allowance.thorough);
            for (&pixel, found) in pixels.iter().zip(self.pass.histories(pixels, inquiry, hear)?) {
                for (at, rule) in found {
                    exhibits[at].verdicts[index(pixel, width)] = rule;
                }
            }
        }
        Ok(())
    }

    /// The exhibits whose open texel at this pixel is explained, each with the rule.
    ///
    /// One account must hold every attachment of a sample. If none does in the last round, the
    /// blame goes to those that the nearest account misses.
    fn hear(
        &self,
        exhibits: &[Exhibit],
        history: &History,
        width: u32,
        is_last: bool,
    ) -> Vec<(usize, Verdict)> {
        let texel = index(history.pixel, width);
        let shade = |fragment| Shading::new(history, fragment);
        let shadings: &Vec<_> = &history.fragments.iter().map(shade).collect();
        let all = exhibits.iter().chain(self.prepass.iter().copied());
        let depths = all.filter(|it| matches!(it.place, Place::Depth { .. }));
        let depth_ulps = depths.map(|it| it.bound.steps()).max().unwrap_or(0);

        let our_quad = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[across, down]| {
            let pixel = [history.pixel[0] & !1 | across, history.pixel[1] & !1 | down];
            let ours =
                self.prepass.first().and_then(|it| it.expected.words.get(index(pixel, width)));
            ours.copied().unwrap_or(0)
        });

        let mut explained = Vec::new();
        for sample in 0..history.before.len() {
            let attached = (0..exhibits.len()).filter(|&at| exhibits[at].sample() == Some(sample));
            let (open, settled): (Vec<_>, Vec<_>) =
                attached.partition(|&at| exhibits[at].is_open(texel));
            if open.is_empty() {
                continue;
            }
            let prepass =
                self.prepass.get(sample).map(|it| (it.actual.words[texel], it.verdicts[texel]));
            let accounts =
                Inquest { history, shadings, sample, prepass, our_quad, depth_ulps }.accounts();
            let fits = |at: usize, account: &Account| exhibits[at].fits(texel, history, account);
            let misses = |account| open.iter().filter(|&&at| !fits(at, account)).count();
            let possible = accounts.iter().filter(|it| settled.iter().all(|&at| fits(at, it)));
            let nearest = possible.min_by_key(|it| (misses(it), it.rank()));
            if let Some(nearest) = nearest.filter(|it| is_last || misses(it) == 0) {
                let held = open.iter().filter(|&&at| fits(at, nearest));
                explained.extend(held.map(|&at| (at, nearest.rule)));
            }
        }
        explained
    }

    /// A resolved texel that is the mean of the driver's own samples shares their verdict.
    fn judge_resolve(&self, exhibits: &mut [Exhibit], at: usize) {
        let (earlier, [resolve, ..]) = exhibits.split_at_mut(at) else { return };
        let Place::Resolve { location } = resolve.place else { return };
        let is_source = |it: &&Exhibit| matches!(it.place, Place::Colour { location: of, .. } if of == location);
        let sources: Vec<_> = earlier.iter().filter(is_source).collect();
        for texel in 0..resolve.actual.len() {
            if !resolve.is_open(texel) {
                continue;
            }
            let actual = resolve.actual.texel(texel);
            let words = self.mean(sources.iter().map(|it| it.actual.texel(texel)).collect());
            if resolve.bound.holds(Texel { words, ..actual }, actual) {
                let rules = [Verdict::Unexplained, Verdict::Edge, Verdict::Tie, Verdict::Threshold];
                let is_used = |rule: &Verdict| sources.iter().any(|it| it.verdicts[texel] == *rule);
                resolve.verdicts[texel] = rules.into_iter().find(is_used).unwrap_or(Verdict::Bound);
            }
        }
    }

    fn mean(&self, samples: Vec<Texel>) -> [u32; 4] {
        let value = |it: &Texel| convert::decode::<f32>(it.format, it.words.map(Bits));
        let sum = samples.iter().map(value).fold(Vec4::all(0.0), |sum, value| sum + value);
        let mean = sum.map(|part| Quad([part / samples.len() as f32; 4]));
        convert::encode(samples[0].format, self.allowance.rules, mean).map(|word| word.0[0].0)
    }
}

impl Exhibit {
    /// With each texel's verdict by the bound alone.
    pub fn new(place: Place, bound: Bound, expected: Picture, actual: Picture) -> Self {
        let mut verdicts = vec![Verdict::Same; actual.len()];
        for texel in expected.differences(&actual) {
            let holds = bound.holds(expected.texel(texel), actual.texel(texel));
            verdicts[texel] = if holds { Verdict::Bound } else { Verdict::Unexplained };
        }
        Self { place, bound, expected, actual, verdicts }
    }

    /// Which sample of an attachment it is. A resolve or storage is none.
    fn sample(&self) -> Option<usize> {
        match self.place {
            Place::Colour { sample, .. } | Place::Depth { sample } | Place::Stencil { sample } => {
                Some(sample as usize)
            }
            Place::Resolve { .. } | Place::Texture { .. } | Place::Buffer { .. } => None,
        }
    }

    fn is_open(&self, texel: usize) -> bool {
        self.verdicts[texel] == Verdict::Unexplained
    }

    /// Whether the driver's texel is that of an account. With no bound, nothing may drift.
    fn fits(&self, texel: usize, history: &History, account: &Account) -> bool {
        let words = |values| history.texel(values, self.place).map_or([0; 4], |(_, words)| words);
        let actual = self.actual.texel(texel);
        let may_drift = self.bound != Bound::EXACT && !matches!(self.place, Place::Stencil { .. });
        self.bound.holds(Texel { words: words(&account.nominal), ..actual }, actual)
            || may_drift && self.bound.holds_between(account.range.each_ref().map(words), actual)
    }
}

fn index([x, y]: [u32; 2], width: u32) -> usize {
    y as usize * width as usize + x as usize
}
