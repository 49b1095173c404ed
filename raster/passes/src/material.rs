//! What the passes that draw meshes must agree on: a material's maps, and what its mask cuts away.

use std::sync::Arc;

use twinpass_frame::uniforms::{Paint, View};
use twinpass_frame::{Format, Map, Material, Sampler, Slot};
use twinpass_maths::vector::{Vec2, Vec4, vec2, vec3};
use twinpass_raster::{Lane, Texture};

use crate::soil::Tiles;

/// What a fragment shader reads of a material.
pub(crate) struct Painter<'a> {
    pub paint: Paint,
    /// Whether the draw takes the shaders' `masked_` entry points.
    pub masked: bool,
    /// Whether it has a pattern or burns.
    pub computed: bool,
    /// Whether it is a patch's.
    pub is_ground: bool,
    pub tiles: Option<Tiles<'a>>,
    /// Whether occlusion is packed into the metal-roughness map, so that one sample gives both.
    pub packs_occlusion: bool,
    maps: [Option<(Texture<'a>, Sampler)>; Slot::ALL.len()],
}

/// Both sets of texture coordinates.
#[derive(Clone, Copy)]
pub(crate) struct Uv<'a, F> {
    pub here: Vec4<F>,
    /// [`Fragment::beside`](twinpass_raster::Fragment::beside).
    pub beside: Option<&'a [Vec4<F>; 2]>,
}

impl<'a> Painter<'a> {
    pub fn new(material: &'a Material, view: &View) -> Self {
        let maps = Slot::ALL.map(|slot| {
            let Map { texture, sampler, .. } = material.map(slot)?;
            Some((Texture::new(slot.format(), texture.size, 1, &texture.texels), *sampler))
        });
        let key = |slot| {
            let map = material.map(slot)?;
            Some((Arc::as_ptr(&map.texture), map.sampler, map.uv_set, map.transform))
        };
        let tiles = material.soil.as_ref().and_then(|soil| soil.tiles.as_ref()).map(|it| Tiles {
            atlas: Texture::new(Format::Rgba8Unorm, it.size, 1, &it.texels),
            origin: view.planet.origin_tiles,
        });
        Self {
            is_ground: material.soil.is_some(),
            tiles,
            paint: material.into(),
            masked: material.alpha_cutoff.is_some(),
            computed: material.is_computed(),
            packs_occlusion: key(Slot::Occlusion) == key(Slot::MetalRoughness),
            maps,
        }
    }

    #[inline(always)]
    pub fn has_map(&self, slot: Slot) -> bool {
        self.maps[slot as usize].is_some()
    }

    /// The slot's texel, or white if it has no map.
    #[inline(always)]
    pub fn sample_map<F: Lane>(&self, slot: Slot, uv: Uv<F>) -> Vec4<F> {
        let Some((picture, filtering)) = &self.maps[slot as usize] else {
            return Vec4::splat([1.0; 4]);
        };
        let at = self.map_uv(slot, uv.here);
        let Some(&[across, down]) = uv.beside else { return F::sample(picture, *filtering, at) };
        F::sample_alone(
            picture,
            *filtering,
            at,
            [self.map_uv(slot, across), self.map_uv(slot, down)],
        )
    }

    /// Where the slot's map is read.
    #[inline(always)]
    fn map_uv<F: Lane>(&self, slot: Slot, uv: Vec4<F>) -> Vec2<F> {
        let across = self.paint.uv_rows[2 * slot as usize];
        let down = self.paint.uv_rows[2 * slot as usize + 1];
        let one = F::splat(1.0);
        let chosen = if across[3] == 0.0 { vec3(uv.x, uv.y, one) } else { vec3(uv.z, uv.w, one) };
        vec2(Vec4::splat(across).xyz().dot(chosen), Vec4::splat(down).xyz().dot(chosen))
    }

    /// Linear colour, then coverage.
    #[inline(always)]
    pub fn base_colour<F: Lane>(&self, uv: Uv<F>, colour: Vec4<F>) -> Vec4<F> {
        let texel = self.sample_map(Slot::BaseColour, uv);
        Vec4::splat(self.paint.base_colour) * colour * texel
    }

    /// The last part of [`base_colour`](Self::base_colour), for a pass that needs no more.
    #[inline(always)]
    pub fn coverage<F: Lane>(&self, uv: Vec4<F>, alpha: F) -> F {
        let texel = match &self.maps[Slot::BaseColour as usize] {
            Some((picture, filtering)) => {
                F::sample_alpha(picture, *filtering, self.map_uv(Slot::BaseColour, uv))
            }
            None => F::splat(1.0),
        };
        F::splat(self.paint.base_colour[3]) * alpha * texel
    }

    #[inline(always)]
    pub fn is_cut_away<F: Lane>(&self, coverage: F) -> F::Mask {
        coverage.lt(F::splat(self.paint.alpha_cutoff))
    }
}
