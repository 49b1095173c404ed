//! A mesh's surface, as the G-buffer pass and the forward pass both see it: the varyings, the mapped
//! normal and the rest of the material.

use std::mem::offset_of;

use twinpass_frame::constants::MAX_RADIANCE;
use twinpass_frame::uniforms::{Object, UNCHARTED};
use twinpass_frame::{Attributes, Slot};
use twinpass_maths::lanes::{Exact, Real};
use twinpass_maths::portable::mix;
use twinpass_maths::vector::{Vec2, Vec3, Vec4, vec2, vec3};
use twinpass_raster::{Field, Fragment, Lane, Needs, Vertex, outlined};

use crate::bones::Point;
use crate::burns::burnt;
use crate::deform::Mover;
use crate::direction::unit;
use crate::material::{Painter, Uv};
use crate::meshes::Bindings;
use crate::pattern::{patterned, spot_at};
use crate::soil::grounded;
use crate::{componentwise, read};

/// A vertex's attributes, in world space.
pub(crate) struct Varyings<F> {
    pub normal: Vec3<F>,
    pub colour: Vec4<F>,
    pub uv: Vec4<F>,
    pub tangent: Vec4<F>,
    /// These two are in model space, before the mesh is moved, so that paint moves with it.
    /// A patch has its place from the globe's origin and the way up, on the world's axes.
    pub rest_position: Vec3<F>,
    pub rest_normal: Vec3<F>,
}

/// A material at one point.
pub(crate) struct Finish<F> {
    /// Linear colour, then coverage.
    pub base: Vec4<F>,
    /// Of unit length, on the side that is seen.
    pub normal: Vec3<F>,
    pub metal: F,
    /// Perceptual.
    pub roughness: F,
    pub occlusion: F,
    pub emission: Vec3<F>,
    /// The share of the sun that its own map lets through.
    pub sunlight: F,
}

#[inline(always)]
pub(crate) fn varyings<F: Lane>(bindings: &Bindings, vertex: Vertex<F>) -> Varyings<F> {
    outlined!(F, {
        let floats =
            Field::<15>::whole(&bindings.mesh.attributes).gather::<F::Stored>(vertex.index);
        let floats = F::floats(floats);
        let rest = Point {
            position: Vec3::splat([0.0; 3]),
            normal: read(&floats, offset_of!(Attributes, normal) / 4).xyz(),
            tangent: read(&floats, offset_of!(Attributes, tangent) / 4),
        };
        let Point { position, normal, mut tangent } = bindings.deformed(rest, vertex);
        // Only a normal map reads the tangent.
        if bindings.material.has_map(Slot::Normal) {
            let [handedness] = F::floats(bindings.object(vertex, offset_of!(Object, handedness)));
            let along = bindings.world_from_model(vertex, tangent.xyz().extend(F::splat(0.0)));
            tangent = unit(along.xyz()).extend(tangent.w * handedness);
        }
        let (mut rest_position, mut rest_normal) = (rest.position, rest.normal);
        if let Mover::Terrain([_, ups]) = bindings.mover {
            rest_position = bindings.world_from_model(vertex, position.extend(F::splat(0.0))).xyz();
            rest_normal = bindings.world_from_normal(vertex, bindings.of_patch(ups, vertex));
        } else if bindings.material.computed {
            rest_position = F::fetch(&bindings.mesh.positions, vertex.index).into();
        }
        Varyings {
            normal: unit(bindings.world_from_normal(vertex, normal)),
            colour: read(&floats, offset_of!(Attributes, colour) / 4),
            uv: read(&floats, offset_of!(Attributes, uv) / 4),
            tangent,
            rest_position,
            rest_normal,
        }
    })
}

/// Where a vertex lies in the lightmap, if its instance has a place there. Only the passes that read
/// it add it to their varyings.
#[inline(always)]
pub(crate) fn chart<F: Lane>(bindings: &Bindings, vertex: Vertex<F>) -> Vec2<F> {
    let uncharted = Vec2::splat([UNCHARTED; 2]);
    if !matches!(bindings.mover, Mover::Rigid) {
        return uncharted;
    }
    let [origin, size] = bindings.object(vertex, offset_of!(Object, first));
    let [origin, size] = vec2(origin, size)
        .map(
            #[inline(always)]
            |word| {
                let [low, high] =
                    [F::Stored::from_int(word & 0xffff), F::Stored::from_int(word >> 16)];
                vec2(F::from_stored(low), F::from_stored(high))
            },
        )
        .to_array();
    let field = Field::<4>::new(&bindings.mesh.attributes, offset_of!(Attributes, uv));
    let [_, _, u, v] = F::floats(field.gather::<F::Stored>(vertex.index));
    let [across, down, ..] = bindings.view.baked.texels;
    let place = (origin + vec2(u, v) * size) * Vec2::splat([across, down]);
    Vec2::select(size.x.eq(F::splat(0.0)), uncharted, place)
}

#[inline(always)]
pub(crate) fn finish<F: Lane>(
    material: &Painter,
    varyings: &Varyings<F>,
    fragment: &Fragment<F>,
) -> Finish<F> {
    let (paint, mut here) = (&material.paint, mapped(material, varyings, fragment));
    if material.is_ground {
        here = outlined!(F, grounded(material, here, varyings));
    }
    if material.computed {
        let spot = spot_at(varyings.rest_position, varyings.rest_normal);
        if paint.motif != 0 {
            here = patterned(paint, here, &spot);
        }
        if paint.scorch_count != 0 || paint.soot > 0.0 {
            here = outlined!(F, burnt(paint, here, &spot));
        }
    }
    here
}

/// What the material's factors and maps give.
#[inline(always)]
pub(crate) fn mapped<F: Lane>(
    material: &Painter,
    varyings: &Varyings<F>,
    &Fragment { front_facing, beside, .. }: &Fragment<F>,
) -> Finish<F> {
    let (paint, zero) = (&material.paint, F::splat(0.0));
    let uv = Uv { here: varyings.uv, beside };
    let polish = material.sample_map(Slot::MetalRoughness, uv);
    let shade =
        if material.packs_occlusion { polish } else { material.sample_map(Slot::Occlusion, uv) };
    let glow = material.sample_map(Slot::Emission, uv);
    let mut normal = unit(varyings.normal);
    let mut roughness = polish.y * paint.roughness;
    if material.has_map(Slot::Normal) {
        let texel = material.sample_map(Slot::Normal, uv).xyz();
        let tilt = componentwise!(texel, |part| part * 2.0 - 1.0);
        normal = mapped_normal(normal, varyings.tangent, tilt, paint.normal_scale);
        if paint.toksvig != 0 {
            roughness = toksvig(roughness, tilt, paint.normal_scale);
        }
    }
    let emission = Vec3::splat(paint.emission) * glow.xyz();
    Finish {
        base: material.base_colour(uv, varyings.colour),
        normal: Vec3::select(front_facing, normal, -normal),
        metal: polish.z * paint.metal,
        roughness,
        occlusion: mix(F::splat(1.0), shade.x, F::splat(paint.occlusion_strength)),
        emission: componentwise!(emission, |part| part.clamp(zero, F::splat(MAX_RADIANCE))),
        sunlight: F::splat(1.0),
    }
}

#[inline(always)]
fn mapped_normal<F: Real>(normal: Vec3<F>, tangent: Vec4<F>, tilt: Vec3<F>, scale: f32) -> Vec3<F> {
    let along = unit(tangent.xyz());
    let across = normal.cross(along) * tangent.w;
    unit((along * tilt.x + across * tilt.y) * F::splat(scale) + normal * tilt.z)
}

/// Toksvig's filter: unit normals whose mean has length `l` vary by `(1 − l)/l`, and twice that adds
/// to GGX's α². Rounding to bytes can shorten a unit normal by √3/255, which doesn't count.
#[inline(always)]
fn toksvig<F: Real>(roughness: F, tilt: Vec3<F>, scale: f32) -> F {
    let one = F::splat(1.0);
    let kept = (tilt.length() + 0.0068).min(one);
    let variance = (one - kept) / kept * scale * scale;
    let alpha = roughness * roughness;
    (alpha * alpha + variance * 2.0).min(one).sqrt().sqrt()
}

impl<F: Real> Varyings<F> {
    /// How many scalars there are.
    pub const FLOATS: usize = 21;

    /// How many of them, from the first, a material reads. The rest need no interpolating.
    #[inline(always)]
    pub fn floats(material: &Painter) -> usize {
        match material.paint.maps {
            _ if material.computed || material.is_ground => Self::FLOATS,
            0 => 7,
            _ if material.has_map(Slot::Normal) => 15,
            _ => 11,
        }
    }

    /// What [`finish`] needs of a quad. Patterns and ground take derivatives of their own.
    #[inline(always)]
    pub fn needs(material: &Painter) -> Needs {
        match material.paint.maps {
            _ if material.computed || material.is_ground => Needs::Quad,
            0 => Needs::Nothing,
            _ => Needs::Varyings(7),
        }
    }

    /// Those that `floats` has no room for are zeros.
    #[inline(always)]
    pub fn read(floats: &[F]) -> Self {
        let nothing = Vec4::splat([0.0; 4]);
        let [rest_position, rest_normal] = match floats.get(15..) {
            Some(&[x, y, z, u, v, w]) => [vec3(x, y, z), vec3(u, v, w)],
            _ => [nothing.xyz(); 2],
        };
        Self {
            normal: read(floats, 0).xyz(),
            colour: read(floats, 3),
            uv: if floats.len() >= 11 { read(floats, 7) } else { nothing },
            tangent: if floats.len() >= 15 { read(floats, 11) } else { nothing },
            rest_position,
            rest_normal,
        }
    }

    /// Writes as many as `floats` has room for.
    #[inline(always)]
    pub fn write(self, floats: &mut [F]) {
        let (normal, rest) = floats.split_at_mut(3);
        normal.copy_from_slice(&self.normal.to_array());
        for (four, vector) in rest.chunks_exact_mut(4).zip([self.colour, self.uv, self.tangent]) {
            four.copy_from_slice(&vector.to_array());
        }
        if let Some(six) = floats.get_mut(15..Self::FLOATS) {
            six[..3].copy_from_slice(&self.rest_position.to_array());
            six[3..].copy_from_slice(&self.rest_normal.to_array());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two unit normals `angle` either side of straight up have a mean of length `cos(angle)`.
    #[test]
    fn toksvig_adds_twice_the_variance_to_alpha_squared() {
        for (roughness, angle, scale) in [(0.1, 0.3, 1.0), (0.5, 0.5, 1.0), (0.3, 0.4, 0.5)] {
            let mean = libm::cos(angle);
            let variance = (1.0 / (mean + 0.0068) - 1.0) * scale * scale;
            let expected = libm::pow(libm::pow(roughness, 4.0) + 2.0 * variance, 0.25);
            let actual = toksvig(roughness as f32, vec3(0.0, 0.0, mean as f32), scale as f32);
            assert!((f64::from(actual) - expected).abs() < 1e-5, "{actual}, not {expected}");
        }
    }

    #[test]
    fn toksvig_leaves_a_rounded_unit_normal_alone_and_stops_at_one() {
        for step in 0..1000 {
            let (turn, tilt) = (f64::from(step) * 2.4, f64::from(step) * 0.0015);
            let [across, up] = [libm::cos(turn), libm::sin(turn)].map(|it| it * libm::sin(tilt));
            let rounded = [across, up, libm::cos(tilt)]
                .map(|part| (((part + 1.0) * 127.5).round() / 127.5 - 1.0) as f32);
            assert_eq!(toksvig(0.25, rounded.into(), 1.0), 0.25);
        }
        assert_eq!(toksvig(0.25, Vec3::all(0.0), 1.0), 1.0);
    }
}
