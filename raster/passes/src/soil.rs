//! A patch of ground: what its maps say, and from near by the grain of rock and soil.

use twinpass_frame::constants::OPAQUE;
use twinpass_frame::uniforms::{
    DRY_ROUGHNESS, STRIDE_X, STRIDE_Y, STRIDE_Z, TILE_BIAS, TILE_M, TILE_PERIOD, TILE_SIZES,
    TILE_TEXELS, WET_ROUGHNESS,
};
use twinpass_frame::{Slot, Soil};
use twinpass_galaxy::terrain::scramble;
use twinpass_maths::lanes::{Exact, Mask, Word};
use twinpass_maths::portable::mix;
use twinpass_maths::vector::{Vec2, Vec3, Vec4, vec2, vec3};
use twinpass_raster::{Index, Lane, Texture, outlined};

use crate::componentwise;
use crate::direction::unit;
use crate::material::{Painter, Uv};
use crate::pattern::widest;
use crate::surface::{Finish, Varyings};
use crate::waves::wave;

/// The Wang tiles, and where they are counted from.
pub(crate) struct Tiles<'a> {
    pub atlas: Texture<'a>,
    pub origin: [u32; 4],
}

/// What the Wang tiles add at a point.
struct Grain<F> {
    /// How much lighter rock is, and loose ground.
    tones: Vec2<F>,
    slope: Vec3<F>,
}

/// The colour, 0 or 1, of the edge at which a tile starts along one axis.
#[inline(always)]
fn edge<W: Word>(along: W, across: W, stride: u32) -> W {
    scramble(((along & (TILE_PERIOD - 1)) * stride) ^ ((across & (TILE_PERIOD - 1)) * STRIDE_Z))
        >> 31
}

/// The atlas's columns and rows have the edges 00, 01, 11 and 10, so each tile meets the next.
#[inline(always)]
fn tile_number<F: Lane>(along: Index<F>, across: Index<F>, stride: u32) -> F {
    let first = edge(along, across, stride);
    F::from_stored(Exact::from_int(first * 2 + (first ^ edge(along + 1, across, stride))))
}

#[inline(always)]
fn wang<F: Lane>(atlas: &Texture, at: Vec2<F>, origin: [u32; 2]) -> Vec4<F> {
    outlined!(F, {
        let whole = vec2(at.x.whole(), at.y.whole());
        let (column, row) =
            (whole.x.texel_number() + origin[0], whole.y.texel_number() + origin[1]);
        let tile =
            vec2(tile_number::<F>(column, row, STRIDE_X), tile_number::<F>(row, column, STRIDE_Y));
        F::sample_layer(atlas, Soil::SAMPLER, (tile + (at - whole)) * F::splat(0.25), 0)
            - F::splat(0.5)
    })
}

/// Tiles are laid along all three axes, and blended by which the ground faces. They have no mip
/// levels: each size fades out as a pixel grows from one of its texels to three.
#[inline(always)]
fn grain<F: Lane>(tiles: &Tiles, position: Vec3<F>, blur: F, normal: Vec3<F>) -> Grain<F> {
    let zero = F::splat(0.0);
    let facing = componentwise!(normal, |part| (part.abs() - 0.5).max(zero));
    let weights = facing / (facing.x + facing.y + facing.z);
    let (mut tones, mut slope) = (Vec2::all(zero), Vec3::all(zero));
    let (mut per_m, [mut x, mut y, mut z, _]) = (1.0 / TILE_M, tiles.origin);
    for _ in 0..TILE_SIZES {
        let shares = weights * (F::splat(1.5) - blur * per_m * (TILE_TEXELS / 2.0)).saturate();
        let at = componentwise!(position, |part| (part * per_m + TILE_BIAS).max(zero));
        if shares.x.gt(zero).any() {
            let texel = wang(&tiles.atlas, vec2(at.z, at.y), [z, y]) * shares.x;
            (tones, slope) = (tones + vec2(texel.x, texel.y), slope + vec3(zero, texel.w, texel.z));
        }
        if shares.y.gt(zero).any() {
            let texel = wang(&tiles.atlas, vec2(at.x, at.z), [x, z]) * shares.y;
            (tones, slope) = (tones + vec2(texel.x, texel.y), slope + vec3(texel.z, zero, texel.w));
        }
        if shares.z.gt(zero).any() {
            let texel = wang(&tiles.atlas, vec2(at.x, at.y), [x, y]) * shares.z;
            (tones, slope) = (tones + vec2(texel.x, texel.y), slope + vec3(texel.z, texel.w, zero));
        }
        per_m *= 4.0;
        [x, y, z] = [x.wrapping_mul(4), y.wrapping_mul(4), z.wrapping_mul(4)];
    }
    Grain { tones, slope }
}

/// `under` is what the patch's maps give as any material's. Its alpha is 0 on water.
#[inline(always)]
pub(crate) fn grounded<F: Lane>(
    material: &Painter,
    under: Finish<F>,
    varyings: &Varyings<F>,
) -> Finish<F> {
    let survey = material.sample_map(Slot::Occlusion, Uv { here: varyings.uv, beside: None });
    let (dry, up, one) = (under.base.w, unit(varyings.rest_normal), F::splat(1.0));
    let (mut colour, mut normal) = (under.base.xyz(), up.mix(under.normal, dry));
    if let Some(tiles) = &material.tiles {
        let across = componentwise!(varyings.rest_position, |part| part.derivatives()[0].abs());
        let down = componentwise!(varyings.rest_position, |part| part.derivatives()[1].abs());
        let blur = (widest(across) * widest(down)).sqrt();
        let found = grain(tiles, varyings.rest_position, blur, under.normal);
        let steep = one - under.normal.dot(up);
        let rock = ((survey.z + steep + found.tones.x * 0.5) * 4.0 - 1.5).saturate();
        let [lowest, highest] = material.paint.strata;
        let bands = wave(mix(F::splat(lowest), F::splat(highest), survey.w))
            * (one - blur).saturate()
            * 0.15;
        colour = colour * (mix(found.tones.y * 0.7, found.tones.x + bands, rock) * dry + 1.0);
        normal = normal - found.slope * mix(F::splat(0.15), mix(F::splat(0.4), one, rock), dry);
    }
    Finish {
        base: colour.extend(F::splat(OPAQUE)),
        normal: unit(normal),
        metal: F::splat(0.0),
        roughness: mix(F::splat(WET_ROUGHNESS), F::splat(DRY_ROUGHNESS), dry),
        sunlight: survey.y,
        ..under
    }
}
