//! Keys through time, and what lies between them, as in appendix C of glTF 2.0.

use glam::{DQuat, DVec3, DVec4};

/// One named movement. It loops.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clip {
    /// What `--clip` calls it.
    pub name: String,
    /// If two set the same property of the same node, the later holds.
    pub channels: Vec<Channel>,
}

/// One property of one node, through time.
#[derive(Clone, Debug, PartialEq)]
pub struct Channel {
    /// An index into [`Rig::nodes`](super::Rig::nodes).
    pub node: usize,
    /// What it sets.
    pub property: Property,
    /// How it gets from key to key.
    pub interpolation: Interpolation,
    /// When each key is. There is at least one, and none is earlier than the one before.
    pub times_s: Vec<f64>,
    /// Each key's numbers, end to end. A cubic key is its slope coming in, its value, and its slope
    /// going out, the slopes being per second.
    pub values: Vec<f64>,
}

/// What a [`Channel`] can set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Property {
    /// Three numbers.
    Translation,
    /// A quaternion: x, y, z, w.
    Rotation,
    /// Three numbers.
    Scale,
    /// One number for each morph target.
    MorphWeights,
}

/// How a [`Channel`] gets from key to key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// It holds each key until the next.
    Step,
    /// At an even speed. A rotation goes the short way round.
    Linear,
    /// Along a Hermite spline.
    Cubic,
}

impl Clip {
    /// Whether this is its name, in any letter case.
    pub fn is_called(&self, name: &str) -> bool {
        self.name.to_lowercase() == name.to_lowercase()
    }

    /// The time of its last key.
    pub fn duration_s(&self) -> f64 {
        let ends = self.channels.iter().filter_map(|channel| channel.times_s.last());
        ends.copied().fold(0.0, f64::max)
    }

    /// How far into the clip it is, once it has looped for `elapsed_s`.
    pub fn looped_s(&self, elapsed_s: f64) -> f64 {
        let duration_s = self.duration_s();
        if duration_s > 0.0 { elapsed_s.rem_euclid(duration_s) } else { 0.0 }
    }
}

impl Channel {
    /// Moves a node.
    pub fn translation(node: usize, how: Interpolation, times_s: &[f64], keys: &[DVec3]) -> Self {
        Self::new(node, Property::Translation, how, times_s, keys.iter().map(DVec3::to_array))
    }

    /// Turns a node.
    pub fn rotation(node: usize, how: Interpolation, times_s: &[f64], keys: &[DQuat]) -> Self {
        Self::new(node, Property::Rotation, how, times_s, keys.iter().map(|key| key.to_array()))
    }

    /// Scales a node.
    pub fn scale(node: usize, how: Interpolation, times_s: &[f64], keys: &[DVec3]) -> Self {
        Self::new(node, Property::Scale, how, times_s, keys.iter().map(DVec3::to_array))
    }

    /// Sets `property` from keys of `N` numbers each.
    pub fn new<const N: usize>(
        node: usize,
        property: Property,
        interpolation: Interpolation,
        times_s: &[f64],
        keys: impl IntoIterator<Item = [f64; N]>,
    ) -> Self {
        let (times_s, values) = (times_s.to_vec(), keys.into_iter().flatten().collect());
        Self { node, property, interpolation, times_s, values }
    }

    /// The property's numbers at `time_s`. Before the first key and after the last, they hold.
    pub fn sample(&self, time_s: f64) -> Vec<f64> {
        let next = self.times_s.partition_point(|&key_s| key_s <= time_s);
        let last = next.saturating_sub(1);
        let value = if next == 0 || next == self.times_s.len() {
            self.key(last)[1].to_vec()
        } else {
            self.between(last, time_s)
        };
        match self.property {
            // Quantised keys and splines both stray from unit length.
            Property::Rotation => rotation(&value).to_array().to_vec(),
            _ => value,
        }
    }

    /// The numbers at a time between key `last` and the one after it.
    fn between(&self, last: usize, time_s: f64) -> Vec<f64> {
        let span_s = self.times_s[last + 1] - self.times_s[last];
        let t = (time_s - self.times_s[last]) / span_s;
        let ([_, from, leaving], [arriving, to, _]) = (self.key(last), self.key(last + 1));
        match (self.interpolation, self.property) {
            (Interpolation::Step, _) => from.to_vec(),
            (Interpolation::Linear, Property::Rotation) => {
                slerp(rotation(from), rotation(to), t).to_array().to_vec()
            }
            (Interpolation::Linear, _) => weighted_sum([(1.0 - t, from), (t, to)]),
            (Interpolation::Cubic, _) => {
                let eased = t * t * (3.0 - 2.0 * t);
                weighted_sum([
                    (1.0 - eased, from),
                    (span_s * t * (1.0 - t) * (1.0 - t), leaving),
                    (eased, to),
                    (span_s * t * t * (t - 1.0), arriving),
                ])
            }
        }
    }

    /// A key's slope coming in, its value, and its slope going out. Only a cubic key has slopes.
    fn key(&self, index: usize) -> [&[f64]; 3] {
        let size = self.values.len() / self.times_s.len();
        let key = &self.values[index * size..][..size];
        match self.interpolation {
            Interpolation::Cubic => [0, 1, 2].map(|part| &key[part * size / 3..][..size / 3]),
            Interpolation::Step | Interpolation::Linear => [&[], key, &[]],
        }
    }
}

fn weighted_sum<const N: usize>(terms: [(f64, &[f64]); N]) -> Vec<f64> {
    let sum = |at: usize| terms.iter().map(|(weight, numbers)| weight * numbers[at]).sum();
    (0..terms[0].1.len()).map(sum).collect()
}

/// The unit quaternion along these four numbers; no rotation, if a spline passes through zero.
fn rotation(numbers: &[f64]) -> DVec4 {
    DVec4::from_slice(numbers).normalize_or(DVec4::W)
}

/// Along the great circle from `from` to whichever of `to` and `−to` is nearer; not of unit length.
fn slerp(from: DVec4, to: DVec4, t: f64) -> DVec4 {
    let to = if from.dot(to) < 0.0 { -to } else { to };
    // Unlike the arc cosine of the dot product, this keeps its precision at small angles.
    let angle = 2.0 * libm::atan2((from - to).length(), (from + to).length());
    if angle < f64::EPSILON {
        return from;
    }
    from * libm::sin((1.0 - t) * angle) + to * libm::sin(t * angle)
}
