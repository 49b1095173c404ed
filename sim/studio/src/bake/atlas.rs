//! Lays many materials' maps side by side on one picture.
//!
//! A material's tile covers just the coordinates that its vertices use, with any repeats unrolled,
//! at the density of its finest map. A material with no maps gets a tile of one texel.

use std::ops::Range;
use std::sync::Arc;

use glam::{DMat2, DVec2, UVec2, Vec2, Vec4};
use rayon::prelude::*;
use twinpass_frame::{Attributes, Filter, Map, Material, Sampler, Slot, Texture, Wrap};
use twinpass_scene::mip_mapped;

/// The atlas's longest side, in texels.
const MOST_SIDE: u32 = 4096;
/// The texels round a tile that keep its neighbours out of its first four mip levels.
const GUTTER: u32 = 8;

/// For each channel, what each byte becomes.
pub type Curves = [[u8; 256]; 4];

/// A run of vertices, and the number of its material.
pub type Run = (Range<usize>, usize);

/// One tile for each material.
pub struct Atlas<'a> {
    tiles: Vec<Tile<'a>>,
    size: UVec2,
}

struct Tile<'a> {
    material: &'a Material,
    /// The set of coordinates that its maps are read by, if it has any maps.
    uv_set: Option<usize>,
    /// The least and the greatest of those coordinates.
    span: [DVec2; 2],
    /// Texels to a unit of those.
    density: DVec2,
    /// Where its gutter starts in the atlas.
    corner: UVec2,
}

impl<'a> Atlas<'a> {
    /// An atlas for these slots of the materials, which `runs` of `attributes` wear.
    pub fn new(
        materials: &[&'a Material],
        slots: &[Slot],
        runs: &[Run],
        attributes: &[Attributes],
        warnings: &mut Vec<String>,
    ) -> Self {
        let mut tiles = Vec::from_iter(materials.iter().map(|it| Tile::new(it, slots)));
        for (vertices, material) in runs {
            attributes[vertices.clone()].iter().for_each(|it| tiles[*material].cover(it));
        }
        let is_lost =
            |tile: &Tile, slot| tile.material.map(slot).is_some() && tile.map(slot).is_none();
        if tiles.iter().any(|tile| slots.iter().any(|&slot| is_lost(tile, slot))) {
            let warning = "a material's maps use two sets of coordinates, and the atlas keeps \
                           only those on its first map's";
            warnings.push(warning.into());
        }

        let mut shrunk = false;
        let size = loop {
            if let Some(size) = shelve(&mut tiles) {
                break size;
            }
            let side = |tile: &Tile| tile.texels().max_element();
            let longest = tiles.iter().map(side).fold(0.0, f64::max);
            tiles.iter_mut().filter(|it| side(it) > longest / 2.0).for_each(|it| it.density /= 2.0);
            shrunk = true;
        };
        if shrunk {
            warnings.push(format!("its textures are scaled down to fit an atlas of {MOST_SIDE}²"));
        }
        Self { tiles, size }
    }

    /// Points one set of each vertex's coordinates at its material's tile.
    pub fn chart(&self, runs: &[Run], attributes: &mut [Attributes], uv_set: usize) {
        for (vertices, material) in runs {
            let tile = &self.tiles[*material];
            for Attributes { uv, .. } in &mut attributes[vertices.clone()] {
                let inside = match tile.uv_set {
                    Some(own) => Vec2::from(uv[own]).as_dvec2() * tile.density - tile.first_texel(),
                    None => DVec2::splat(0.5),
                };
                let texel = (tile.corner + tile.gutter()).as_dvec2() + inside;
                uv[uv_set] = (texel / self.size.as_dvec2()).as_vec2().into();
            }
        }
    }

    /// The atlas for one slot, with each material's texels put through its `curves`.
    pub fn map(&self, slot: Slot, uv_set: usize, curves: impl Fn(&Material) -> Curves) -> Map {
        let (width, blank) = (self.size.x as usize, blank(slot));
        let mut pixels = vec![blank; width * self.size.y as usize];
        for tile in &self.tiles {
            let (curves, size) = (curves(tile.material), tile.size());
            let source = tile.map(slot).map(|map| Source::new(map, tile.density));
            let origin = tile.first_texel() - f64::from(tile.gutter()) + 0.5;
            let rows = pixels.par_chunks_mut(width).skip(tile.corner.y as usize);
            rows.take(size.y as usize).enumerate().for_each(|(y, row)| {
                let row = &mut row[tile.corner.x as usize..][..size.x as usize];
                for (x, pixel) in row.iter_mut().enumerate() {
                    let uv = (origin + DVec2::new(x as f64, y as f64)) / tile.density;
                    let texel = source.as_ref().map_or(blank, |source| source.sample(uv));
                    *pixel = std::array::from_fn(|it| curves[it][usize::from(texel[it])]);
                }
            });
        }
        let texture = Arc::new(mip_mapped(self.size.into(), &pixels, slot));
        Map { uv_set, sampler: self.sampler(slot), ..Map::new(texture) }
    }

    /// Smooth, unless no tile's map is: one of flat colours or of pixel art stays sharp.
    fn sampler(&self, slot: Slot) -> Sampler {
        let mut maps = self.tiles.iter().filter_map(|tile| tile.map(slot)).peekable();
        let (wrap, nearest) = ([Wrap::Clamp; 2], Filter::Nearest);
        if maps.peek().is_none() {
            return Sampler { wrap, magnify: nearest, minify: nearest, mips: None };
        }
        let is_sharp = maps.all(|map| map.sampler.magnify == nearest);
        Sampler {
            wrap,
            magnify: if is_sharp { nearest } else { Filter::Linear },
            ..Sampler::default()
        }
    }
}

/// Puts the tiles in rows, tallest first, on the narrowest atlas that is no taller than it is wide.
fn shelve(tiles: &mut [Tile]) -> Option<UVec2> {
    let mut order = Vec::from_iter(tiles.iter_mut());
    order.sort_by_key(|tile| std::cmp::Reverse(tile.size().y));
    let widest = order.iter().map(|tile| tile.size().x).max()?;
    let widths = (0..=MOST_SIDE.ilog2()).map(|power| 1 << power);
    widths.filter(|&width| width >= widest).find_map(|width| {
        let (mut next, mut size) = (UVec2::ZERO, UVec2::ZERO);
        for tile in &mut order {
            if next.x + tile.size().x > width {
                next = UVec2::new(0, size.y);
            }
            tile.corner = next;
            size = size.max(next + tile.size());
            next.x += tile.size().x;
        }
        (size.y <= width).then_some(size)
    })
}

impl<'a> Tile<'a> {
    fn new(material: &'a Material, slots: &[Slot]) -> Self {
        let maps = slots.iter().filter_map(|&slot| material.map(slot));
        let uv_set = maps.clone().next().map(|map| map.uv_set);
        let density = maps.filter(|map| Some(map.uv_set) == uv_set).map(density);
        Self {
            material,
            uv_set,
            span: [DVec2::INFINITY, DVec2::NEG_INFINITY],
            density: density.fold(DVec2::ONE, DVec2::max),
            corner: UVec2::ZERO,
        }
    }

    fn cover(&mut self, attributes: &Attributes) {
        if let Some(set) = self.uv_set {
            let uv = Vec2::from(attributes.uv[set]).as_dvec2();
            self.span = [self.span[0].min(uv), self.span[1].max(uv)];
        }
    }

    fn map(&self, slot: Slot) -> Option<&'a Map> {
        self.material.map(slot).filter(|map| Some(map.uv_set) == self.uv_set)
    }

    /// It starts on a whole texel, so that a map of its own density is copied and not filtered.
    fn first_texel(&self) -> DVec2 {
        (self.span[0] * self.density).floor()
    }

    /// Its width and height without its gutter.
    fn texels(&self) -> DVec2 {
        ((self.span[1] * self.density).ceil() - self.first_texel()).max(DVec2::ONE)
    }

    fn gutter(&self) -> u32 {
        if self.uv_set.is_some() { GUTTER } else { 1 }
    }

    /// Its width and height in the atlas, or else more than any atlas has.
    fn size(&self) -> UVec2 {
        self.texels().min(DVec2::splat(MOST_SIDE.into())).as_uvec2() + 2 * self.gutter()
    }
}

/// What a slot's texel must be to change nothing.
fn blank(slot: Slot) -> [u8; 4] {
    if slot == Slot::Normal { [128, 128, 255, 255] } else { [255; 4] }
}

/// The linear part of a map's transform, and its offset.
fn transform(map: &Map) -> (DMat2, DVec2) {
    let column = |column: usize| DVec2::from(map.transform.map(|row| f64::from(row[column])));
    (DMat2::from_cols(column(0), column(1)), column(2))
}

/// How many of a map's texels a unit of each of the mesh's coordinates crosses.
fn density(map: &Map) -> DVec2 {
    let (size, (axes, _)) = (UVec2::from(map.texture.size).as_dvec2(), transform(map));
    DVec2::new((axes.x_axis * size).length(), (axes.y_axis * size).length())
}

/// The mip level of a map that suits a tile.
struct Source<'a> {
    map: &'a Map,
    size: [u32; 2],
    texels: &'a [u32],
}

impl<'a> Source<'a> {
    fn new(map: &'a Map, tile_density: DVec2) -> Self {
        let excess = (density(map) / tile_density).min_element().max(1.0);
        let level = (excess as u32).ilog2() as usize;
        let mut source = Self { map, size: [0; 2], texels: &map.texture.texels };
        for size in Texture::level_sizes(map.texture.size).take(level + 1) {
            let before = source.size[0] as usize * source.size[1] as usize;
            source = Self { map, size, texels: &source.texels[before..] };
        }
        source
    }

    /// The four nearest texels, blended.
    fn sample(&self, uv: DVec2) -> [u8; 4] {
        let (axes, offset) = transform(self.map);
        let at = (axes * uv + offset) * UVec2::from(self.size).as_dvec2() - 0.5;
        let (corner, blend) = (at.floor(), (at - at.floor()).as_vec2());
        let texel = |right: f64, down: f64| {
            let (x, y) = (self.wrapped(corner.x + right, 0), self.wrapped(corner.y + down, 1));
            Vec4::from(self.texels[y * self.size[0] as usize + x].to_le_bytes().map(f32::from))
        };
        let row = |down| texel(0.0, down).lerp(texel(1.0, down), blend.x);
        row(0.0).lerp(row(1.0), blend.y).to_array().map(|it| (it + 0.5) as u8)
    }

    fn wrapped(&self, texel: f64, axis: usize) -> usize {
        let (texel, size) = (texel as i64, i64::from(self.size[axis]));
        let folded = texel.rem_euclid(2 * size);
        (match self.map.sampler.wrap[axis] {
            Wrap::Repeat => folded % size,
            Wrap::Mirror => folded.min(2 * size - 1 - folded),
            Wrap::Clamp => texel.clamp(0, size - 1),
        }) as usize
    }
}
