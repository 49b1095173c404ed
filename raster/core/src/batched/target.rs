//! Render targets in reading order, and the tile of them that a thread works on.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use twinpass_maths::format::Format;
use twinpass_maths::lanes::Packed;
use twinpass_maths::vector::Vec4;

use crate::image::{self, PLANE_WORDS, TILE};
use crate::{MAX_COLOURS, MAX_SIZE, Rect, Rules, convert, outlined};

/// Everything that a pass draws into.
#[derive(Debug)]
pub struct Targets<'a> {
    /// The width and height of each.
    pub size: [u32; 2],
    /// How many samples a pixel has: 1 or 4.
    pub samples: u32,
    /// `Depth32Float` or `Depth16Unorm`.
    pub depth: Option<Target<'a>>,
    /// `Stencil8`.
    pub stencil: Option<Target<'a>>,
    /// By location.
    pub colours: Vec<Option<Target<'a>>>,
}

/// One picture for each sample in turn, each in reading order with [`Format::words`] to a texel.
#[derive(Debug)]
pub struct Target<'a> {
    /// What the texels mean.
    pub format: Format,
    /// The pictures.
    pub texels: Texels<'a>,
    /// The texel to fill them with first, or `None` to draw over what they hold.
    pub clear: Option<[u32; 4]>,
    /// One picture of the same format, which receives the mean of the samples.
    pub resolve: Option<&'a mut [u32]>,
}

/// A target's memory, and what the pass leaves in it.
#[derive(Debug)]
pub enum Texels<'a> {
    /// What was drawn.
    Stored(&'a mut [u32]),
    /// Anything.
    Discarded(&'a mut [u32]),
    /// What was there. The pass must neither clear it nor write to it.
    ReadOnly(&'a [u32]),
}

impl Targets<'_> {
    pub(super) fn validate(&self) {
        let (size, samples) = (self.size, self.samples as usize);
        assert!(size.iter().all(|side| (1..=MAX_SIZE).contains(side)), "{size:?} is out of range");
        assert!([1, 4].contains(&samples), "a pixel has 1 sample or 4, not {samples}");
        assert!(self.colours.len() <= MAX_COLOURS, "too many colour targets");
        for Target { format, texels, resolve, .. } in self.all().flatten() {
            let words = size[0] as usize * size[1] as usize * format.words();
            let held = match texels {
                Texels::Stored(held) | Texels::Discarded(held) => held.len(),
                Texels::ReadOnly(held) => held.len(),
            };
            assert_eq!(held, words * samples, "a target has the wrong size");
            let is_right = resolve.as_ref().is_none_or(|it| it.len() == words);
            assert!(is_right, "a resolve target has the wrong size");
        }
    }

    /// Whether a tile in which nothing is drawn must still be visited in such a wave.
    pub(super) fn change_everywhere(&self, first: bool, last: bool) -> bool {
        self.all().flatten().any(|it| first && it.clear.is_some() || last && it.resolve.is_some())
    }

    /// Each tile's part of them, in reading order.
    pub(super) fn split(&mut self) -> impl Iterator<Item = Window<'_>> + Send {
        let (size, [across, down]) = (self.size, image::tiles(self.size));
        let targets = [&mut self.depth, &mut self.stencil].into_iter().chain(&mut self.colours);
        let mut rests: Vec<_> =
            targets.map(|it| it.as_mut().map(|it| Part::whole(it, size))).collect();
        (0..across * down).map(move |tile| {
            let origin = [(tile % across) as u32 * TILE[0], (tile / across) as u32 * TILE[1]];
            let Rect { start, end } = image::whole_tile(origin).within(size);
            let (rows, width) = (start[1] as usize..end[1] as usize, (end[0] - start[0]) as usize);
            let parts = (rests.iter_mut())
                .map(|rest| Some(rest.as_mut()?.split_off(rows.clone(), size[1] as usize, width)));
            Window { origin, height: rows.len(), parts: parts.collect() }
        })
    }

    pub(super) fn erase(&mut self) {
        let targets = [&mut self.depth, &mut self.stencil].into_iter().chain(&mut self.colours);
        for Target { texels, resolve, .. } in targets.flatten() {
            if let Texels::Stored(words) | Texels::Discarded(words) = texels {
                words.fill(0);
            }
            resolve.iter_mut().for_each(|words| words.fill(0));
        }
    }

    /// Depth, stencil, and then the colours.
    fn all(&self) -> impl Iterator<Item = Option<&Target<'_>>> {
        [&self.depth, &self.stencil].into_iter().chain(&self.colours).map(Option::as_ref)
    }
}

/// What one tile covers of each target. No other thread has those words.
pub(super) struct Window<'a> {
    origin: [u32; 2],
    height: usize,
    parts: Vec<Option<Part<'a>>>,
}

/// Some of each of one target's rows, sample by sample.
struct Part<'a> {
    format: Format,
    clear: Option<[u32; 4]>,
    /// Whether the last of the pass's work is stored.
    kept: bool,
    /// One of these two is empty, and so is `resolve` if there is none.
    writable: Vec<&'a mut [u32]>,
    read_only: Vec<&'a [u32]>,
    resolve: Vec<&'a mut [u32]>,
}

impl<'a> Part<'a> {
    fn whole(target: &'a mut Target, [width, _]: [u32; 2]) -> Self {
        let Target { format, clear, ref mut texels, ref mut resolve } = *target;
        let (row, kept) = (width as usize * format.words(), matches!(texels, Texels::Stored(_)));
        let (writable, read_only) = match texels {
            Texels::Stored(words) | Texels::Discarded(words) => {
                (words.chunks_mut(row).collect(), vec![])
            }
            Texels::ReadOnly(words) => (vec![], words.chunks(row).collect()),
        };
        let resolve = resolve.iter_mut().flat_map(|words| words.chunks_mut(row)).collect();
        Self { format, clear, kept, writable, read_only, resolve }
    }

    /// The first `width` texels that are left of these `rows`, in each picture of this `height`.
    fn split_off(&mut self, rows: Range<usize>, height: usize, width: usize) -> Self {
        fn cut<T>(
            all: &mut [T],
            (rows, height): (&Range<usize>, usize),
            cut: impl Fn(&mut T) -> Option<T>,
        ) -> Vec<T> {
            let mut parts = Vec::with_capacity(all.len() / height * rows.len());
            for picture in all.chunks_mut(height) {
                parts.extend(picture[rows.clone()].iter_mut().filter_map(&cut));
            }
            parts
        }
        let (band, words) = ((&rows, height), width * self.format.words());
        Self {
            writable: cut(&mut self.writable, band, |row| row.split_off_mut(..words)),
            read_only: cut(&mut self.read_only, band, |row| row.split_off(..words)),
            resolve: cut(&mut self.resolve, band, |row| row.split_off_mut(..words)),
            ..*self
        }
    }
}

impl Window<'_> {
    /// Fills `tile` as a pass's `first` wave or a later one finds it.
    pub fn load<F: Packed>(&self, tile: &mut Tile, first: bool) {
        tile.origin = self.origin;
        for (part, surface) in self.parts.iter().zip(tile.surfaces()) {
            let Some(Part { format, clear, writable, read_only, .. }) = part else { continue };
            let mut rows = writable.iter().map(|row| &**row).chain(read_only.iter().copied());
            for sample in 0..(writable.len() + read_only.len()) / self.height {
                let (planes, rows) = (surface.sample(sample), rows.by_ref().take(self.height));
                match clear.filter(|_| first) {
                    Some(texel) => outlined!(F, image::fill(planes, texel)),
                    None => image::scatter_rows(*format, rows, planes),
                }
            }
        }
    }

    /// Copies `tile` back, and resolves it after a pass's `last` wave.
    pub fn store<F: Packed>(self, rules: Rules, tile: &mut Tile, last: bool) {
        for (part, surface) in self.parts.into_iter().zip(tile.surfaces()) {
            let Some(Part { format, kept, mut writable, read_only, resolve, .. }) = part else {
                continue;
            };
            let samples = (writable.len() + read_only.len()) / self.height;
            if kept || !last {
                for (sample, rows) in writable.chunks_mut(self.height).enumerate() {
                    image::gather_rows(
                        format,
                        rows.iter_mut().map(|row| &mut **row),
                        surface.sample(sample),
                    );
                }
            }
            if last && !resolve.is_empty() {
                surface.resolve::<F>(format, rules, samples);
                image::gather_rows(format, resolve.into_iter(), surface.sample(0));
            }
        }
    }
}

/// One tile of every target, laid out as an [`Image`](crate::Image)'s is.
#[derive(Default)]
pub(super) struct Tile {
    /// Its first pixel.
    pub origin: [u32; 2],
    pub depth: Surface,
    pub stencil: Surface,
    pub colours: [Surface; MAX_COLOURS],
}

impl Tile {
    pub fn make_room(&mut self, targets: &Targets) {
        for (index, surface) in self.surfaces().enumerate() {
            surface.format = targets.all().nth(index).flatten().map(|it| it.format);
            surface.words = surface.format.map_or(0, Format::words);
            let planes = surface.planes.len().max(surface.words * targets.samples as usize);
            surface.planes.resize(planes, Plane::zeroed());
        }
    }

    fn surfaces(&mut self) -> impl Iterator<Item = &mut Surface> {
        [&mut self.depth, &mut self.stencil].into_iter().chain(&mut self.colours)
    }
}

/// One tile of one target.
#[derive(Default)]
pub(super) struct Surface {
    /// `None` if the pass has no such target.
    pub format: Option<Format>,
    words: usize,
    planes: Vec<Plane>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Plane([u32; PLANE_WORDS]);

impl Surface {
    /// A sample's planes, one for each word of a texel.
    #[inline(always)]
    pub fn sample(&mut self, sample: usize) -> &mut [u32] {
        bytemuck::cast_slice_mut(&mut self.planes[sample * self.words..][..self.words])
    }

    /// Leaves the mean of the samples, summed in order, in place of the first.
    fn resolve<F: Packed>(&mut self, format: Format, rules: Rules, samples: usize) {
        outlined!(F, {
            for start in (0..PLANE_WORDS).step_by(F::LANES) {
                let (offsets, mut sum) =
                    ([0, 4, 8, 12].map(|it| it + start as u32), Vec4::splat([0.0; 4]));
                for sample in 0..samples {
                    let texels = image::load_texels::<F>(self.sample(sample), &offsets);
                    sum = sum + convert::decode::<F>(format, texels);
                }
                let mean = (sum * F::splat(1.0 / samples as f32)).to_array();
                for (index, plane) in self.sample(0).chunks_exact_mut(PLANE_WORDS).enumerate() {
                    F::store(
                        convert::encode_word(format, rules, &mean, index),
                        &mut plane[start..],
                    );
                }
            }
        });
    }
}
