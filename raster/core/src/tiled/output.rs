//! The last step for four shaded quads: the late depth test, blending and storing.

use twinpass_maths::format::Format;
use twinpass_maths::lanes::{Wide, each};
use twinpass_maths::vector::Vec4;

use super::setup::Row;
use super::tile::Tile;
use crate::image::{self, PLANE_WORDS};
use crate::{ColourState, MAX_COLOURS, Rules, State, convert, outlined};

/// How one draw's fragments reach one tile.
pub(super) struct Output<'a> {
    rules: Rules,
    state: &'a State,
    routes: [Route; MAX_COLOURS],
    ordered: bool,
}

/// The way to one target. With its state and its format known, the merger sheds its branches.
#[derive(Clone, Copy, PartialEq)]
enum Route {
    Closed,
    Overwrite,
    AddHalves,
    OverHalves,
    Merge,
}

/// Four quads of a tile.
#[derive(Clone, Copy)]
pub(super) struct Pixels<'a> {
    /// One bit for each that is covered and kept.
    pub live: u32,
    pub offsets: &'a [u32; 4],
}

impl<'a> Output<'a> {
    pub fn new(rules: Rules, state: &'a State, late_depth: bool, tile: &Tile) -> Self {
        let routes = each(|location| {
            let (surface, colour) = (tile.colours.get(location), &state.colours[location]);
            match surface.filter(|_| colour.writes()).map(|surface| surface.format) {
                None => Route::Closed,
                Some(_) if !colour.reads_target() => Route::Overwrite,
                Some(Format::Rgba16Float) if *colour == ColourState::ADD => Route::AddHalves,
                Some(Format::Rgba16Float) if *colour == ColourState::OVER => Route::OverHalves,
                Some(_) => Route::Merge,
            }
        });
        let blends = routes.iter().any(|it| !matches!(it, Route::Closed | Route::Overwrite));
        Self { rules, state, routes, ordered: late_depth || blends }
    }

    /// Whether a fragment's effect depends on what the tile holds.
    #[inline(always)]
    pub fn is_ordered(&self) -> bool {
        self.ordered
    }

    /// Stores the `live` lanes one by one, first to last, if it isn't [ordered](Self::is_ordered).
    /// Only the low bits of each offset count.
    #[inline(always)]
    pub fn scatter<F: Wide>(
        &self,
        colours: &[Vec4<F>],
        live: u32,
        offsets: &[u32; 16],
        tile: &mut Tile,
    ) {
        outlined!(F, {
            let places: [usize; 16] = each(|lane| offsets[lane] as usize % PLANE_WORDS);
            let targets = tile.colours.iter_mut().zip(colours).zip(self.routes);
            for ((surface, colour), _) in targets.filter(|(_, route)| *route != Route::Closed) {
                let mut texels = [Row::default(); 4];
                convert::with_common_format!(F, surface.format, |format| {
                    let words = convert::encode(format, self.rules, *colour);
                    for (row, &words) in texels.iter_mut().zip(&words[..format.words()]) {
                        *row = Row::of::<F>(words);
                    }
                });
                for (plane, words) in
                    surface.planes.as_chunks_mut::<PLANE_WORDS>().0.iter_mut().zip(&texels)
                {
                    if live == 0xffff {
                        (0..16).for_each(|lane| plane[places[lane]] = words.0[lane]);
                    } else {
                        let lanes = (0..16).filter(|lane| live >> lane & 1 != 0);
                        lanes.for_each(|lane| plane[places[lane]] = words.0[lane]);
                    }
                }
            }
        });
    }

    /// `depth` is given if it is still to be tested and stored.
    #[inline(always)]
    pub fn write<F: Wide>(
        &self,
        depth: Option<F>,
        colours: &[Vec4<F>],
        pixels: Pixels,
        tile: &mut Tile,
    ) {
        outlined!(F, {
            // Two quads at one place must see each other, so they take turns. Stores alone needn't,
            // since they go first to last.
            let [a, b, c, d] = *pixels.offsets;
            let overlap = || (a == b) | (a == c) | (a == d) | (b == c) | (b == d) | (c == d);
            let (mut turn, step) = if self.ordered && overlap() { (0xf, 4) } else { (0xffff, 16) };
            while turn & 0xffff != 0 {
                let mut pixels = Pixels { live: pixels.live & turn, ..pixels };
                if let (Some(depth), Some(surface)) = (depth, &mut tile.depth) {
                    let stored = F::from_bits(F::load_quads(surface.planes, pixels.offsets));
                    pixels.live &= F::bitmask(self.state.depth.compare.test(depth, stored));
                    F::store_quads(depth.to_bits(), pixels.live, surface.planes, pixels.offsets);
                }
                for (location, (surface, colour)) in
                    tile.colours.iter_mut().zip(colours).enumerate()
                {
                    self.write_colour(location, colour, pixels, surface.format, surface.planes);
                }
                turn <<= step;
            }
        });
    }

    #[inline(always)]
    fn write_colour<F: Wide>(
        &self,
        location: usize,
        colour: &Vec4<F>,
        pixels: Pixels,
        format: Format,
        planes: &mut [u32],
    ) {
        let halves = Format::Rgba16Float;
        match self.routes[location] {
            Route::Closed => {}
            Route::Overwrite => convert::with_common_format!(F, format, |format| {
                pixels.store::<F>(convert::encode(format, self.rules, *colour), format, planes);
            }),
            Route::AddHalves => self.merge(&ColourState::ADD, colour, pixels, halves, planes),
            Route::OverHalves => self.merge(&ColourState::OVER, colour, pixels, halves, planes),
            Route::Merge => {
                let state = &self.state.colours[location];
                outlined!(F, self.merge(state, colour, pixels, format, planes));
            }
        }
    }

    #[inline(always)]
    fn merge<F: Wide>(
        &self,
        state: &ColourState,
        colour: &Vec4<F>,
        pixels: Pixels,
        format: Format,
        planes: &mut [u32],
    ) {
        let stored =
            image::load_texels::<F>(&planes[..format.words() * PLANE_WORDS], pixels.offsets);
        pixels.store::<F>(state.merge(format, self.rules, *colour, stored), format, planes);
    }
}

impl Pixels<'_> {
    #[inline(always)]
    fn store<F: Wide>(self, texels: [F::Word; 4], format: Format, planes: &mut [u32]) {
        for (index, &words) in texels[..format.words()].iter().enumerate() {
            F::store_quads(words, self.live, &mut planes[index * PLANE_WORDS..], self.offsets);
        }
    }
}
