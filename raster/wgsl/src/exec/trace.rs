//! What one invocation did, statement by statement.
//!
//! With [`Options::trace`](super::Options::trace), the translator leaves a note at each [`Site`].
//! The program is otherwise the one that always runs, so a trace holds the real run's bits.

use std::collections::VecDeque;
use std::sync::Arc;

use naga::Span;

use super::Kind;

/// How many events are kept from each end of a long trace.
pub const EVENTS_AT_EACH_END: usize = 1000;

/// Where a [`Site::name`] takes a scalar. No name in WGSL has this character.
pub(super) const HOLE: char = '%';

/// The events of one invocation, in order.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// The first of them.
    pub first: Vec<Event>,
    /// How many came next, and weren't kept.
    pub omitted: u64,
    /// The rest.
    pub last: VecDeque<Event>,
}

/// One visit to a place in the shader.
#[derive(Clone, Debug)]
pub struct Event {
    /// The place.
    pub site: Arc<Site>,
    pub(super) words: Vec<u32>,
}

/// A place in the shader, in one chain of calls.
#[derive(Debug, PartialEq)]
pub struct Site {
    /// What happens there.
    pub happening: Happening,
    /// The statement or the expression.
    pub span: Span,
    /// How many calls lie between it and the entry point.
    pub depth: u32,
    /// Has a [`HOLE`] for each index or coordinate.
    pub(super) name: String,
    /// The scalars that fill the holes, and then those of the value.
    pub(super) kinds: Vec<Kind>,
    /// How many scalars each column or element of the value has.
    pub(super) group: usize,
    /// Whether the value has more scalars than these.
    pub(super) is_cut_short: bool,
}

/// What an event is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Happening {
    /// A function is given an argument.
    Argument,
    /// A `let` is given its value.
    Let,
    /// A variable, a buffer or a texel is written.
    Store,
    /// A buffer or a texture is read.
    Read,
    /// A derivative is taken.
    Derivative,
    /// An `if`, a `switch` or a loop chooses its way.
    Branch,
    /// A function is called.
    Call,
    /// A function returns a value.
    Return,
    /// The fragment is discarded.
    Discard,
}

impl Trace {
    pub(super) fn push(&mut self, event: Event) {
        if self.first.len() < EVENTS_AT_EACH_END {
            return self.first.push(event);
        }
        if self.last.len() == EVENTS_AT_EACH_END {
            self.last.pop_front();
            self.omitted += 1;
        }
        self.last.push_back(event);
    }
}

impl Event {
    /// What has the value, such as `lights[2].colour`; or the function that is called.
    pub fn name(&self) -> String {
        let mut scalars = self.scalars().map(text);
        let fill = |part: &str| part.to_owned() + &scalars.next().unwrap_or_default();
        match self.site.name.rsplit_once(HOLE) {
            Some((holed, end)) => holed.split(HOLE).map(fill).collect::<String>() + end,
            None => self.site.name.clone(),
        }
    }

    /// The value as text, in digits that give back its bits. Empty if there is none.
    pub fn value(&self) -> String {
        let scalars: Vec<_> = self.scalars().skip(self.holes()).map(text).collect();
        let list = |parts: &[String]| match parts {
            [] | [_] => parts.concat(),
            _ => format!("({})", parts.join(", ")),
        };
        let mut groups: Vec<_> = scalars.chunks(self.site.group).map(list).collect();
        groups.extend(self.site.is_cut_short.then(|| "…".into()));
        list(&groups)
    }

    /// The value's scalars, a matrix's by columns. An `f64` holds each exactly, and `true` is 1.
    pub fn numbers(&self) -> Vec<f64> {
        let number = |(kind, word): (Kind, u32)| match kind {
            Kind::Float => f32::from_bits(word).into(),
            Kind::Sint => word.cast_signed().into(),
            Kind::Uint | Kind::Bool => f64::from(word),
        };
        self.scalars().skip(self.holes()).map(number).collect()
    }

    fn holes(&self) -> usize {
        self.site.name.matches(HOLE).count()
    }

    fn scalars(&self) -> impl Iterator<Item = (Kind, u32)> {
        self.site.kinds.iter().copied().zip(self.words.iter().copied())
    }
}

fn text((kind, word): (Kind, u32)) -> String {
    match kind {
        Kind::Float => format!("{:?}", f32::from_bits(word)),
        Kind::Sint => word.cast_signed().to_string(),
        Kind::Uint => word.to_string(),
        Kind::Bool => (word != 0).to_string(),
    }
}
