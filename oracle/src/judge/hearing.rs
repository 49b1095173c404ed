//! One texel's hearing: each account that the twins give of it, held against both sides.

use std::ops::BitOr;

use twinpass_maths::format::Format;
use twinpass_picture::{Picture, Texel};

use super::candidates::Candidate;
use super::setup::{Setup, Setups};
use super::span::{Colour, Span};
use super::stage::{Outcome, Settles};
use super::{Case, Pair, Rule, Verdict};

pub(super) struct Hearing<'a> {
    pub case: &'a Case<'a>,
    setups: &'a Setups,
    /// The texel's place in reading order.
    pub index: usize,
    /// One bit for each attachment that must be accounted for.
    disputed: u16,
    closest: Option<Misses>,
    /// The first reason why there is more than one account.
    doubt: Option<Rule>,
}

/// One bit for each attachment that an account gets wrong.
#[derive(Clone, Copy, Default)]
pub(super) struct Misses {
    actual: u16,
    expected: u16,
}

impl<'a> Hearing<'a> {
    pub fn new(case: &'a Case<'a>, setups: &'a Setups, index: usize, disputed: u16) -> Self {
        Self { case, setups, index, disputed, closest: None, doubt: None }
    }

    pub fn pixel(&self) -> [u32; 2] {
        self.case.pairs[0].expected.pixel(self.index)
    }

    pub fn format(&self, attachment: usize) -> Format {
        self.case.pairs[attachment].expected.format
    }

    pub fn disputes(&self, attachment: usize) -> bool {
        self.disputed >> attachment & 1 != 0
    }

    /// The reference's depth and the driver's, if the first attachment alone is in dispute.
    pub fn depths_alone(&self) -> Option<[f64; 2]> {
        let Pair { expected, actual } = self.case.pairs[0];
        let depth = |picture: &Picture| f32::from_bits(picture.words[self.index]).into();
        (self.disputed == 1).then(|| [depth(expected), depth(actual)])
    }

    /// Every way that this stage's fragment shader can end on `candidate`, or as many as it takes
    /// to find one that `settles` the texel.
    pub fn shade(&self, number: usize, candidate: &Candidate, settles: Settles) -> Vec<Outcome> {
        let (stage, rules) = (&self.case.stages[number], self.case.profile.rules);
        let setup = self.setups.get(number, candidate, || Setup::new(stage, candidate, rules));
        stage.shade(candidate, &setup, self.pixel(), settles)
    }

    /// How an account fares in which this attachment holds one of `values`.
    pub fn holding(&self, attachment: usize, values: Colour) -> Misses {
        let misses = |texel: Texel| {
            let held = texel.values().zip(values).all(|(value, values)| values.contains(value));
            u16::from(!held) << attachment
        };
        let pair = self.case.pairs[attachment];
        Misses {
            actual: misses(pair.actual.texel(self.index)),
            expected: misses(pair.expected.texel(self.index)),
        }
    }

    /// How one fares that stores values within `colours`, in the attachments from `first` on.
    pub fn storing(&self, first: usize, colours: &[Colour]) -> Misses {
        let misses = (first..).zip(colours).map(|(attachment, &colour)| {
            self.holding(attachment, self.case.profile.store(self.format(attachment), colour))
        });
        misses.fold(Misses::default(), BitOr::bitor)
    }

    /// Hears the account that nothing was written.
    pub fn hear_zeros(&mut self) {
        let misses = (0..self.case.pairs.len()).map(|it| self.holding(it, [Span::point(0); 4]));
        self.hear(misses.fold(Misses::default(), BitOr::bitor));
    }

    pub fn hear(&mut self, account: Misses) {
        let distance = |it: Misses| (it.actual.count_ones(), it.expected != 0);
        if self.closest.is_none_or(|closest| distance(account) < distance(closest)) {
            self.closest = Some(account);
        }
    }

    pub fn doubt(&mut self, reason: Rule) {
        self.doubt.get_or_insert(reason);
    }

    pub fn verdict(self) -> Verdict {
        match self.closest {
            Some(Misses { actual: 0, expected: 0 }) => Verdict::Explained(Rule::Bound),
            Some(Misses { actual: 0, .. }) => Verdict::Explained(self.doubt.unwrap_or(Rule::Bound)),
            Some(Misses { actual, .. }) if actual & self.disputed != 0 => {
                Verdict::Unexplained(actual)
            }
            // An account that suits only the differing attachments is no explanation of them.
            _ => Verdict::Unexplained(self.disputed),
        }
    }
}

impl Misses {
    pub fn is_none(self) -> bool {
        self.actual | self.expected == 0
    }
}

impl BitOr for Misses {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self { actual: self.actual | other.actual, expected: self.expected | other.expected }
    }
}
