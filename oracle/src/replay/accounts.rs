//! Every way in which a driver may have come to one sample of a pixel.
//!
//! The fragments are taken in order. Wherever a driver has a choice, each account so far becomes
//! one for each outcome. So an account is a whole story: one surface, or one sequence of blends.

use twinpass_device::history::{Fate, Fragment, History, Values};
use twinpass_raster::Compare;
use twinpass_store::Verdict;

use super::bound::hull;
use super::seams::Seams;
use super::shading::{Branch, Shading};

/// Beyond this many, accounts are merged into ranges, which is looser but as sound.
const MAX_ACCOUNTS: usize = 64;

/// The roundings of a vertex's depth, in last places. Two depths that are this close may tie.
const TIE_ULPS: u32 = 16;

/// What a sample may hold.
#[derive(Clone, Copy)]
pub(super) struct Account {
    /// With our own arithmetic.
    pub nominal: Values,
    /// The least and the greatest, as planes drift. The stencil is in `nominal` alone.
    pub range: [Values; 2],
    /// Its first departure from our own story; or else [`Verdict::Bound`].
    pub rule: Verdict,
    owner: Owner,
    /// The [`Seams`] whose first triangle it drew, and whose second is still to come.
    seams: u64,
}

/// Where a stored depth came from.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    /// The pass began with it.
    Earlier,
    /// The fragment at this place in the history.
    Fragment(usize),
    /// Merged accounts disagree.
    Unknown,
}

/// One sample of a pixel, and what is known of it.
pub(super) struct Inquest<'a> {
    pub history: &'a History,
    /// By fragment.
    pub shadings: &'a [Shading],
    pub sample: usize,
    /// The depth that the driver's own prepass left, if the pass starts with that, and its verdict.
    pub prepass: Option<(u32, Verdict)>,
    /// The depths that our own prepass left in the pixel's quad, in reading order.
    pub our_quad: [u32; 4],
    /// The last places by which depths are declared to stray.
    pub depth_ulps: u32,
}

impl Inquest<'_> {
    pub fn accounts(&self) -> Vec<Account> {
        let mut start = self.history.before[self.sample];
        let (depth, verdict) = self.prepass.unwrap_or((start.depth, Verdict::Same));
        let is_inherited = matches!(verdict, Verdict::Edge | Verdict::Tie | Verdict::Threshold);
        let (rule, owner) = (if is_inherited { verdict } else { Verdict::Bound }, Owner::Earlier);
        start.depth = depth;
        let mut accounts =
            vec![Account { nominal: start, range: [start; 2], rule, owner, seams: 0 }];

        let seams = Seams::new(self.history, self.sample);
        for index in (0..self.shadings.len()).filter(|&index| self.may_reach(index)) {
            let is_bound_to_meet = self.is_bound_to_meet(index, &seams);
            let mut next = Vec::new();
            for account in accounts {
                self.cover(index, &seams, account, &mut |covered, account| match covered {
                    true => self.draw(index, is_bound_to_meet, account, &mut next),
                    false => add(&mut next, account),
                });
            }
            accounts = if next.len() > MAX_ACCOUNTS { self.merged(next) } else { next };
        }
        accounts
    }

    fn fragment(&self, index: usize) -> &Fragment {
        &self.history.fragments[index]
    }

    fn may_reach(&self, index: usize) -> bool {
        self.fragment(index).doubt.possible >> self.sample & 1 != 0
    }

    /// What became of a fragment's sample in our own story.
    fn fate(&self, index: usize) -> Fate {
        let sample = self.fragment(index).samples.iter().find(|it| it.index == self.sample);
        sample.map_or(Fate::Missed, |sample| sample.fate)
    }

    /// Whether it passed the depth test in our own story, or never came to it.
    fn passed_ours(&self, index: usize) -> bool {
        let (history, fragment) = (self.history, self.fragment(index));
        let mut ours = fragment.samples.iter().filter(|it| it.index == self.sample);
        history.formats.depth.is_none()
            || ours.all(|sample| {
                let depths = [history.store_depth(sample.depth), sample.before.depth];
                let [new, stored] = depths.map(|bits| history.load_depth(bits));
                fragment.primitive.call.state.state.depth.compare.test(new, stored)
            })
    }

    /// Goes on with each answer to whether a fragment covers the sample.
    fn cover(
        &self,
        index: usize,
        seams: &Seams,
        account: Account,
        then: &mut dyn FnMut(bool, Account),
    ) {
        let is_certain = self.fragment(index).doubt.certain >> self.sample & 1 != 0;
        for covered in [true, false].into_iter().filter(|&covered| covered || !is_certain) {
            if let Some(seams) = seams.after(index, covered, account.seams) {
                let departs = covered == (self.fate(index) == Fate::Missed);
                then(covered, Account { seams, ..account.by(Verdict::Edge, departs) });
            }
        }
    }

    /// Adds each outcome of a fragment that covers the sample.
    fn draw(
        &self,
        index: usize,
        is_bound_to_meet: bool,
        account: Account,
        next: &mut Vec<Account>,
    ) {
        let (fragment, shading, fate) =
            (self.fragment(index), &self.shadings[index], self.fate(index));
        let is_in = |set: u8| set >> self.sample & 1 != 0;
        if !is_in(fragment.primitive.call.state.multisample.mask as u8) {
            return add(next, account);
        }
        let was_dropped = matches!(fate, Fate::Discarded | Fate::Masked);
        if is_in(shading.may_drop) {
            add(next, account.by(Verdict::Threshold, !was_dropped));
        }
        if !is_in(shading.may_keep) {
            return;
        }

        let account = account.by(Verdict::Threshold, was_dropped);
        let [may_pass, may_fail] = self.test_depth(index, is_bound_to_meet, &account);
        for (passed, _) in [(true, may_pass), (false, may_fail)].into_iter().filter(|it| it.1) {
            let mut account = account.by(Verdict::Tie, passed != self.passed_ours(index));
            let (stencil_passed, stencil) =
                self.history.test_stencil(&fragment.primitive, account.nominal.stencil, passed);
            account.nominal.stencil = stencil;
            if !passed || !stencil_passed {
                add(next, account);
                continue;
            }
            if fragment.primitive.call.state.state.depth.write {
                self.write_depth(index, &mut account);
            }
            for (number, branch) in shading.branches.iter().enumerate() {
                add(next, self.paint(fragment, branch, account.by(Verdict::Threshold, number > 0)));
            }
        }
    }

    /// The least and the greatest depth that a driver may test for a fragment.
    fn depths(&self, index: usize) -> [f32; 2] {
        let [least, greatest] = self.fragment(index).primitive.call.state.state.viewport.depth;
        let [low, high] = self.shadings[index].depths[self.sample];
        let error = TIE_ULPS.saturating_add(self.depth_ulps) as f32 * f32::EPSILON * high;
        let stored = |depth| self.history.load_depth(self.history.store_depth(depth));
        [stored((low - error).max(least)), stored((high + error).min(greatest))]
    }

    /// Whether a fragment may pass the depth test, and whether it may fail.
    fn test_depth(&self, index: usize, is_bound_to_meet: bool, account: &Account) -> [bool; 2] {
        if self.history.formats.depth.is_none() {
            return [true, false];
        }
        let is_equal = match account.owner {
            Owner::Earlier => is_bound_to_meet,
            Owner::Fragment(owner) => self.is_same_surface(owner, index),
            Owner::Unknown => false,
        };
        let [low, high] = self.depths(index);
        let [least, most] = account.range.map(|values| self.history.load_depth(values.depth));
        // Each is a relation that may hold, as a depth that has it to zero.
        let relations = [
            (-1.0, !is_equal && low < most),
            (0.0, is_equal || low <= most && least <= high),
            (1.0, !is_equal && least < high),
        ];
        let compare: Compare = self.fragment(index).primitive.call.state.state.depth.compare;
        [true, false].map(|outcome| {
            relations.iter().any(|&(depth, may)| may && compare.test::<f32>(depth, 0.0) == outcome)
        })
    }

    /// Whether two fragments have one depth on any driver: they are the same triangle drawn twice,
    /// or both lie flat on the screen.
    fn is_same_surface(&self, first: usize, second: usize) -> bool {
        let [a, b] = [first, second].map(|index| self.fragment(index));
        let positions = |it: &Fragment| it.primitive.vertices.each_ref().map(|it| it.position);
        let is_flat = |it: &Fragment| {
            let positions = positions(it);
            positions.iter().all(|position| position[2..] == [positions[0][2], 1.0])
        };
        a.outputs.depths[self.sample] == b.outputs.depths[self.sample]
            && (positions(a) == positions(b) || is_flat(a) && is_flat(b))
    }

    /// Whether a fragment must equal the depth of the driver's prepass: a surface of this pass
    /// equalled ours, and no other can have given the driver's. Otherwise a pass that drew
    /// nothing at all would be excused as a tie.
    fn is_bound_to_meet(&self, index: usize, seams: &Seams) -> bool {
        let Some(theirs) = self.prepass.map(|(bits, _)| self.history.load_depth(bits)) else {
            return false;
        };
        let may_meet = |index: usize| {
            let [low, high] = self.depths(index);
            self.may_reach(index) && (low..=high).contains(&theirs)
        };
        let is_rival = |other: usize| {
            other != index
                && seams.partner(index) != Some(other)
                && may_meet(other)
                && !self.is_same_surface(index, other)
        };
        let all = || 0..self.shadings.len();
        may_meet(index) && all().any(|it| self.gave_our_prepass(it)) && !all().any(is_rival)
    }

    /// Whether a fragment's surface is the one that our own prepass saw. One that cuts through that
    /// surface may equal it here by chance, so it must do so nearby too, unless it tests for Equal.
    fn gave_our_prepass(&self, index: usize) -> bool {
        let (history, fragment) = (self.history, self.fragment(index));
        let meets = |depth: f32, stored: u32| history.store_depth(depth) == stored;
        let at_sample = |it: usize| meets(fragment.outputs.depths[it], history.before[it].depth);
        let at_lane = |it: usize| meets(fragment.inputs.position[2][it], self.our_quad[it]);
        let meets_nearby = match history.before.len() {
            1 => at_lane(fragment.inputs.lane ^ 1) && at_lane(fragment.inputs.lane ^ 2),
            samples => (0..samples).all(at_sample),
        };
        let tests_equal = fragment.primitive.call.state.state.depth.compare == Compare::Equal;
        self.fate(index) != Fate::Missed && at_sample(self.sample) && (tests_equal || meets_nearby)
    }

    fn write_depth(&self, index: usize, account: &mut Account) {
        let own = self.fragment(index).outputs.depths[self.sample];
        account.nominal.depth = self.history.store_depth(own);
        for (end, depth) in account.range.iter_mut().zip(self.shadings[index].depths[self.sample]) {
            end.depth = self.history.store_depth(depth);
        }
        account.owner = Owner::Fragment(index);
    }

    fn paint(&self, fragment: &Fragment, branch: &Branch, mut account: Account) -> Account {
        let call = &fragment.primitive.call;
        for (location, format) in self.history.formats.colours.into_iter().enumerate() {
            let Some(format) = format else { continue };
            let paint = |colour, stored| self.history.paint(call, location, colour, stored);
            let [sources, stored] =
                [branch.range.map(|it| it[location]), account.range.map(|it| it.colours[location])];
            let mut range = [0, 1].map(|end| paint(sources[end], stored[end]));
            if call.state.state.colours[location].blend.is_some() {
                // A blend is linear in each of these, so it is greatest and least at their ends.
                range[1] = range[0];
                for ends in 1..16 {
                    let mix = |[low, high]: [[u32; 4]; 2], ends: usize| {
                        let ([r, g, b, _], [.., a]) =
                            ([low, high][ends & 1], [low, high][ends >> 1]);
                        [r, g, b, a]
                    };
                    let held = self.crossed(location, stored, ends >> 2);
                    range = hull(format, range, [paint(mix(sources, ends & 3), held); 2]);
                }
            }
            let nominal = &mut account.nominal.colours[location];
            *nominal = paint(branch.nominal[location], *nominal);
            for (end, texel) in account.range.iter_mut().zip(range) {
                end.colours[location] = texel;
            }
        }
        account
    }

    /// A stored texel with its colour from one end of a range and its alpha from one, as the two
    /// bits of `ends` choose.
    fn crossed(&self, location: usize, range: [[u32; 4]; 2], ends: usize) -> [u32; 4] {
        let (mut texel, other) = (range[ends & 1], range[ends >> 1]);
        if let Some(alpha) =
            self.history.formats.colours[location].and_then(|it| it.channels().get(3))
        {
            let mask = alpha.mask() << alpha.shift;
            texel[alpha.word] = texel[alpha.word] & !mask | other[alpha.word] & mask;
        }
        texel
    }

    /// One account for each state of the stencil and the seams.
    fn merged(&self, accounts: Vec<Account>) -> Vec<Account> {
        let (formats, mut merged) = (self.history.formats, Vec::<Account>::new());
        for account in accounts {
            let key = |it: &Account| (it.nominal.stencil, it.seams);
            let Some(kept) = merged.iter_mut().find(|it| key(it) == key(&account)) else {
                merged.push(account);
                continue;
            };
            for (location, format) in formats.colours.into_iter().enumerate() {
                let Some(format) = format else { continue };
                let [ours, theirs] =
                    [&*kept, &account].map(|it| it.range.map(|end| end.colours[location]));
                for (end, texel) in kept.range.iter_mut().zip(hull(format, ours, theirs)) {
                    end.colours[location] = texel;
                }
            }
            // Depths aren't negative, so their bits are in order.
            kept.range[0].depth = kept.range[0].depth.min(account.range[0].depth);
            kept.range[1].depth = kept.range[1].depth.max(account.range[1].depth);
            kept.owner = if kept.owner == account.owner { kept.owner } else { Owner::Unknown };
            *kept = kept.by(account.rule, true);
        }
        merged
    }
}

impl Account {
    /// Notes that it `departs` from our own story by this rule, unless it already has.
    fn by(self, rule: Verdict, departs: bool) -> Self {
        if departs && self.rule == Verdict::Bound { Self { rule, ..self } } else { self }
    }

    /// Of two accounts that both hold, the one with the lower rank is the plainer explanation.
    pub fn rank(&self) -> usize {
        let order = [Verdict::Bound, Verdict::Edge, Verdict::Tie, Verdict::Threshold];
        order.iter().position(|&rule| rule == self.rule).unwrap_or(order.len())
    }
}

/// Adds an account, unless one with as plain a rule comes to the same.
fn add(accounts: &mut Vec<Account>, new: Account) {
    let is_same = |old: &&mut Account| {
        (old.seams, old.owner) == (new.seams, new.owner)
            && old.nominal == new.nominal
            && old.range == new.range
    };
    match accounts.iter_mut().find(is_same) {
        Some(old) if new.rank() < old.rank() => *old = new,
        Some(_) => {}
        None => accounts.push(new),
    }
}
