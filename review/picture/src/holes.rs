//! Holes in a picture of which nothing is known but its texels.

use std::collections::{BTreeMap, BTreeSet};

use twinpass_maths::format::Encoding;

use crate::checks::Visibility;
use crate::{Format, Picture, Texel};

/// What stands for "nothing was drawn here".
#[derive(Clone, Debug, PartialEq)]
pub enum Background {
    /// An alpha of zero, whatever the colour.
    Transparent,
    /// These values in the first channels. A channel of 8 bits or 16 runs from 0 to 1.
    Values(Vec<f64>),
}

impl Background {
    /// Transparency, if a colour picture has any. In one channel, the likelier of the usual clear
    /// values, if there is one. Otherwise, the commonest value round the border.
    pub fn guess(picture: &Picture) -> Self {
        let has = |it: &Self| picture.texels().any(|texel| it.is(texel));
        if has(&Self::Transparent) {
            return Self::Transparent;
        }
        let [width, height] = picture.size;
        let is_on_border = |&index: &usize| {
            let [x, y] = picture.pixel(index);
            x == 0 || y == 0 || x == width - 1 || y == height - 1
        };
        let border: Vec<_> =
            (0..picture.len()).filter(is_on_border).map(|index| picture.texel(index)).collect();
        let clears: &[f64] = match picture.format.channels() {
            [_] if picture.format.is_integer() => &[0.0, u32::MAX as f64],
            [_] => &[0.0, 1.0, f64::INFINITY],
            _ => &[],
        };
        let clears = clears.iter().rev().map(|&it| Self::Values(vec![it])).filter(has);
        let share = |it: &Self| border.iter().filter(|&&texel| it.is(texel)).count();
        clears.max_by_key(share).unwrap_or_else(|| {
            let mut counts = BTreeMap::<_, usize>::new();
            border.iter().for_each(|texel| *counts.entry(texel.words).or_default() += 1);
            let commonest = counts.into_iter().rev().max_by_key(|&(_, count)| count);
            let words = commonest.expect("a picture has a border").0;
            Self::Values(Texel { format: picture.format, words }.values().collect())
        })
    }

    /// Whether this texel is background.
    pub fn is(&self, texel: Texel) -> bool {
        let is_near = |(channel, &wanted): (_, &f64)| {
            let value = texel.value(channel);
            let reach = match channel.encoding {
                Encoding::Float => return value as f32 == wanted as f32,
                Encoding::SmallFloat(mantissa) => wanted.abs() / f64::from(2 << mantissa),
                encoding if encoding.range().is_some() => 0.5 / f64::from(channel.mask()),
                _ => 0.0,
            };
            value == wanted || reach.is_finite() && (value - wanted).abs() <= reach
        };
        match self {
            Self::Transparent => texel.values().nth(3) == Some(0.0),
            Self::Values(values) => texel.format.channels().iter().zip(values).all(is_near),
        }
    }
}

/// Each piece of background that what was drawn surrounds, as its places in reading order.
pub fn find(picture: &Picture, background: &Background) -> Vec<Vec<usize>> {
    let words = picture.texels().map(|texel| u32::from(!background.is(texel))).collect();
    let ids = &Picture { format: Format::R32Uint, size: picture.size, words };
    let enclosed = Visibility { depth: ids, ids }.enclosed_background(|_| true);

    // None lies on the border, so each has four neighbours.
    let (mut rest, mut holes) = (BTreeSet::from_iter(enclosed), Vec::new());
    let width = picture.size[0] as usize;
    while let Some(first) = rest.pop_first() {
        let (mut hole, mut visited) = (vec![first], 0);
        while let Some(&index) = hole.get(visited) {
            let neighbours = [index - width, index - 1, index + 1, index + width];
            hole.extend(neighbours.into_iter().filter(|neighbour| rest.remove(neighbour)));
            visited += 1;
        }
        hole.sort_unstable();
        holes.push(hole);
    }
    holes
}
