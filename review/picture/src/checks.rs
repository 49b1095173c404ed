//! Checks that need no reference: each counts the pixels that break a law of any right frame.

use std::collections::BTreeMap;

use twinpass_maths::format::Encoding;

use crate::Picture;

/// Reversed-Z depth, and an object id that is zero where nothing was drawn.
#[derive(Clone, Copy)]
pub struct Visibility<'a> {
    /// `Depth32Float`.
    pub depth: &'a Picture,
    /// `R32Uint`.
    pub ids: &'a Picture,
}

impl Visibility<'_> {
    /// The pixels that the prepass covered and the G-buffer pass didn't.
    pub fn prepass_disagreements(self) -> Vec<usize> {
        (0..self.ids.len())
            .filter(|&it| self.depth_at(it) > 0.0 && self.ids.words[it] == 0)
            .collect()
    }

    /// The pixels that one of the `solid` objects surrounds, and that show what is behind it.
    pub fn holes(self, solid: impl Fn(u32) -> bool) -> Vec<usize> {
        let mut shapes = BTreeMap::<u32, (Window, f32)>::new();
        for (index, &id) in
            self.ids.words.iter().enumerate().filter(|&(_, &id)| id != 0 && solid(id))
        {
            let (pixel, depth) = (self.ids.pixel(index), self.depth_at(index));
            let (window, farthest) = shapes.entry(id).or_insert(([pixel; 2], depth));
            *window = [
                [window[0][0].min(pixel[0]), window[0][1]],
                [window[1][0].max(pixel[0]), pixel[1]],
            ];
            *farthest = farthest.min(depth);
        }
        let mut holes = Vec::new();
        for (id, (window, farthest)) in shapes {
            let behind =
                |&index: &usize| self.ids.words[index] == 0 || self.depth_at(index) < farthest;
            holes.extend(self.enclosed(window, |other| other == id).into_iter().filter(behind));
        }
        holes.sort_unstable();
        holes.dedup();
        holes
    }

    /// The background that the `chosen` objects, taken as one shape, surround.
    pub fn enclosed_background(self, chosen: impl Fn(u32) -> bool) -> Vec<usize> {
        let mut pixels =
            self.enclosed([[0; 2], self.ids.size.map(|side| side - 1)], |id| id != 0 && chosen(id));
        pixels.retain(|&index| self.ids.words[index] == 0);
        pixels
    }

    /// The pixels of `window` that aren't the shape, and from which no walk by rows and columns
    /// reaches the window's border without crossing it.
    fn enclosed(
        self,
        [[left, top], [right, bottom]]: Window,
        is_shape: impl Fn(u32) -> bool,
    ) -> Vec<usize> {
        let (width, height) = ((right - left + 1) as usize, (bottom - top + 1) as usize);
        let index =
            |x: usize, y: usize| (top as usize + y) * self.ids.size[0] as usize + left as usize + x;
        let cells = || (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let mut unreached: Vec<_> =
            cells().map(|(x, y)| !is_shape(self.ids.words[index(x, y)])).collect();

        let on_border =
            |&(x, y): &(usize, usize)| x == 0 || y == 0 || x == width - 1 || y == height - 1;
        let mut frontier: std::collections::VecDeque<_> = cells().filter(on_border).collect();
        while let Some((x, y)) = frontier.pop_front() {
            if x < width && y < height && std::mem::take(&mut unreached[y * width + x]) {
                frontier.extend([
                    (x.wrapping_sub(1), y),
                    (x + 1, y),
                    (x, y.wrapping_sub(1)),
                    (x, y + 1),
                ]);
            }
        }
        cells()
            .zip(unreached)
            .filter(|&(_, unreached)| unreached)
            .map(|((x, y), _)| index(x, y))
            .collect()
    }

    fn depth_at(self, index: usize) -> f32 {
        f32::from_bits(self.depth.words[index])
    }
}

/// The first and the last pixel of a rectangle.
type Window = [[u32; 2]; 2];

/// The texels that hold a NaN or an infinity.
pub fn not_finite(picture: &Picture) -> Vec<usize> {
    let mut exponents = Vec::new();
    for channel in picture.format.channels() {
        match channel.encoding {
            Encoding::Float => exponents.push((channel.word, 0xff << 23)),
            Encoding::SmallFloat(mantissa) => {
                exponents.push((channel.word, 31 << mantissa << channel.shift))
            }
            _ => {}
        }
    }
    let (words, mut places) = (picture.format.words(), Vec::new());
    for (word, exponent) in exponents {
        // Looking at every word first is done in vectors, and nearly always finds nothing.
        let is_full = |bits: &u32| bits & exponent == exponent;
        if picture.words.iter().fold(false, |any, it| any | is_full(it)) {
            places
                .extend((0..picture.len()).filter(|at| is_full(&picture.words[at * words + word])));
        }
    }
    places.sort_unstable();
    places.dedup();
    places
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use twinpass_maths::format::Format;

    use super::*;

    /// `#` is the solid, `n` a nearer object, `f` a farther one, `?` depth with no id.
    fn draw(rows: &str) -> [Picture; 2] {
        let size = [rows.find('/').unwrap() as u32, rows.split('/').count() as u32];
        let cells = rows.chars().filter(|&it| it != '/').map(|cell| match cell {
            '#' => (0.5f32, 1),
            'n' => (0.9, 2),
            'f' => (0.1, 3),
            '?' => (0.5, 0),
            _ => (0.0, 0),
        });
        let (depths, ids) = cells.map(|(depth, id)| (depth.to_bits(), id)).unzip();
        [
            Picture { format: Format::Depth32Float, size, words: depths },
            Picture { format: Format::R32Uint, size, words: ids },
        ]
    }

    #[rstest]
    #[case::whole(".#./###/.#.", &[])]
    #[case::pinhole(".#./#.#/.#.", &[4])]
    #[case::notch(".#./#../.#.", &[])]
    #[case::crack("####/#..#/####", &[5, 6])]
    #[case::something_behind("###/#f#/###", &[4])]
    #[case::something_in_front("###/#n#/###", &[])]
    #[case::lost_by_the_gbuffer("###/#?#/###", &[4])]
    #[case::in_another_object("nnn/n.n/nnn", &[])]
    fn holes_are_what_a_solid_surrounds(#[case] rows: &str, #[case] expected: &[usize]) {
        let [depth, ids] = &draw(rows);
        assert_eq!(Visibility { depth, ids }.holes(|id| id == 1), expected);
    }

    #[test]
    fn open_shapes_enclose_together() {
        let [depth, ids] = &draw("nnf./n.f./nnf?");
        let visibility = Visibility { depth, ids };
        assert_eq!(visibility.enclosed_background(|id| id != 1), [5]);
        assert_eq!(visibility.prepass_disagreements(), [11]);
    }

    #[rstest]
    #[case(Format::Depth32Float, [f32::MAX.to_bits(), f32::NAN.to_bits()])]
    #[case(Format::Rg16Float, [0xfbff_7bff, 0xfc00_0000])]
    #[case(Format::Rg11b10Ufloat, [0xf7fd_ffbf, 0xf800_0000])]
    fn the_largest_number_is_finite_and_the_next_is_not(
        #[case] format: Format,
        #[case] words: [u32; 2],
    ) {
        assert_eq!(not_finite(&Picture { format, size: [2, 1], words: words.into() }), [1]);
    }
}
