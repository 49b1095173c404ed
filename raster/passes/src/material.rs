//! What the two geometry passes must agree on: where a vertex lands, and what a mask cuts away.

use std::sync::Arc;

use twinpass_frame::passes::{Depth, Pass};
use twinpass_frame::uniforms::{Object, Paint, View};
use twinpass_frame::{Frame, Map, Mesh, Sampler, Slot};
use twinpass_maths::lanes::each;
use twinpass_maths::vector::{Vec3, Vec4, transform4, vec2, vec3};
use twinpass_raster::{Compare, Cull, Draw, Lane, State, Texture, Winding};

/// Everything that one draw's shaders read.
pub(crate) struct Bindings<'a> {
    view: &'a View,
    pub object: &'a Object,
    pub paint: Paint,
    /// Whether the draw takes the shaders' `masked_` entry points.
    pub masked: bool,
    /// Whether occlusion is packed into the metal-roughness map, so that one sample gives both.
    pub packs_occlusion: bool,
    mesh: &'a Mesh,
    maps: [Option<(Texture<'a>, Sampler)>; Slot::ALL.len()],
}

/// [`twinpass_frame::Attributes`] in lanes.
pub(crate) struct Attributes<F> {
    pub normal: Vec3<F>,
    pub tangent: Vec4<F>,
    pub uv: Vec4<F>,
    pub colour: Vec4<F>,
}

impl<F: Copy> Attributes<F> {
    pub const FLOATS: usize = 15;

    #[inline(always)]
    pub fn read(floats: &[F]) -> Self {
        let normal = vec3(floats[0], floats[1], floats[2]);
        Self { normal, tangent: read(floats, 3), uv: read(floats, 7), colour: read(floats, 11) }
    }

    #[inline(always)]
    pub fn write(self, floats: &mut [F]) {
        floats[..3].copy_from_slice(&self.normal.to_array());
        let rest = [self.tangent.to_array(), self.uv.to_array(), self.colour.to_array()];
        floats[3..].copy_from_slice(rest.as_flattened());
    }
}

/// The four floats from `start` on.
#[inline(always)]
pub(crate) fn read<F: Copy>(floats: &[F], start: usize) -> Vec4<F> {
    each::<F, 4>(|part| floats[start + part]).into()
}

impl Bindings<'_> {
    #[inline(always)]
    pub fn attributes<F: Lane>(&self, vertex: F::Vertex) -> Attributes<F> {
        Attributes::read(&F::fetch::<15>(bytemuck::cast_slice(&self.mesh.attributes), vertex))
    }

    #[inline(always)]
    pub fn clip_position<F: Lane>(&self, vertex: F::Vertex) -> Vec4<F> {
        let position = Vec3::from(F::fetch(&self.mesh.positions, vertex));
        let world = transform4(&self.object.world_from_model, position.extend(F::splat(1.0)));
        transform4(&self.view.clip_from_world, world)
    }

    #[inline(always)]
    pub fn has_map(&self, slot: Slot) -> bool {
        self.maps[slot as usize].is_some()
    }

    /// The slot's texel, or white if it has no map. `uv` holds both sets of coordinates.
    #[inline(always)]
    pub fn sample_map<F: Lane>(&self, slot: Slot, uv: Vec4<F>) -> Vec4<F> {
        let Some((picture, filtering)) = &self.maps[slot as usize] else {
            return Vec4::splat([1.0; 4]);
        };
        let across = self.paint.uv_rows[2 * slot as usize];
        let down = self.paint.uv_rows[2 * slot as usize + 1];
        let one = F::splat(1.0);
        let chosen = if across[3] == 0.0 { vec3(uv.x, uv.y, one) } else { vec3(uv.z, uv.w, one) };
        let (across, down) = (Vec4::splat(across).xyz(), Vec4::splat(down).xyz());
        F::sample(picture, *filtering, vec2(across.dot(chosen), down.dot(chosen)))
    }

    /// Linear colour, then coverage.
    #[inline(always)]
    pub fn base_colour<F: Lane>(&self, uv: Vec4<F>, colour: Vec4<F>) -> Vec4<F> {
        let texel = self.sample_map(Slot::BaseColour, uv);
        Vec4::splat(self.paint.base_colour) * colour * texel
    }

    #[inline(always)]
    pub fn is_cut_away<F: Lane>(&self, coverage: F) -> F::Mask {
        coverage.lt(F::splat(self.paint.alpha_cutoff))
    }
}

/// One draw for each of the frame's, with `program` made from its bindings.
pub(crate) fn draws<'a, P>(
    pass: &Pass,
    frame: &'a Frame,
    program: fn(Bindings<'a>) -> P,
) -> Vec<Draw<'a, P>> {
    let draw = |draw: &'a twinpass_frame::Draw| {
        let material = &*draw.material;
        let maps = Slot::ALL.map(|slot| {
            let map = material.map(slot)?;
            Some((
                Texture::new(slot.format(), map.texture.size, 1, &map.texture.texels),
                map.sampler,
            ))
        });
        Draw {
            program: program(Bindings {
                view: &frame.view,
                object: &draw.object,
                paint: material.into(),
                masked: material.alpha_cutoff.is_some(),
                packs_occlusion: is_same(
                    material.map(Slot::Occlusion),
                    material.map(Slot::MetalRoughness),
                ),
                mesh: &draw.mesh,
                maps,
            }),
            indices: &draw.mesh.indices,
            state: state(pass, frame, draw),
        }
    };
    frame.draws.iter().map(draw).collect()
}

fn is_same(a: Option<&Map>, b: Option<&Map>) -> bool {
    let key = |map: &Map| (Arc::as_ptr(&map.texture), map.sampler, map.uv_set, map.transform);
    a.map(key) == b.map(key)
}

fn state(pass: &Pass, frame: &Frame, draw: &twinpass_frame::Draw) -> State {
    let mut state = State::new(frame.size);
    state.front = if draw.mirrored { Winding::Clockwise } else { Winding::CounterClockwise };
    state.cull = if draw.material.double_sided { Cull::None } else { Cull::Back };
    (state.depth.compare, state.depth.write) = match pass.depth {
        Depth::None => (Compare::Always, false),
        Depth::Write(_) => (Compare::Greater, true),
        Depth::Equal(_) => (Compare::Equal, false),
    };
    state
}
