//! Gives a traced shader the inputs that one vertex or one fragment had.

use twinpass_maths::lanes::Simd;
use twinpass_raster::batched::Vertices;
use twinpass_wgsl::exec::{BuiltIn, Interface, LANES, Machine, Role};

use super::RenderState;
use super::fetch::{Attribute, fetch};
use crate::buffer::Slice;
use crate::history::Fragment;
use crate::lease::Lease;

/// Gives every lane the vertex with this `vertex_index` and `instance_index`.
pub fn feed_vertex(
    (machine, interface): (&mut Machine, &Interface),
    (state, buffers, lease): (&RenderState, &[Option<Slice>], &Lease),
    [index, instance]: [u32; 2],
) {
    for (built_in, value) in [(BuiltIn::VertexIndex, index), (BuiltIn::InstanceIndex, instance)] {
        if let Some(slot) = interface.input(built_in).and_then(|input| input.slots[0]) {
            machine.input(slot).fill(value);
        }
    }
    let attributes = Attribute::all(&state.vertex_buffers, &interface.inputs);
    let streams: Vec<_> = attributes.iter().map(|it| it.stream(buffers, lease)).collect();
    let vertices = Vertices { index: [index; LANES], instance: [instance; LANES], live: 1 };
    fetch(Simd::Scalar, &streams, &vertices, machine);
}

/// Gives the first four lanes the quad of `fragment`, which has every varying that is read.
pub fn feed_quad((machine, interface): (&mut Machine, &Interface), fragment: &Fragment) {
    let Fragment { primitive, inputs, .. } = fragment;
    for input in &interface.inputs {
        for (component, slot) in input.slots.iter().enumerate() {
            let Some(slot) = *slot else { continue };
            let quad = match input.role {
                Role::Location { location, .. } => {
                    let wanted = [location as usize, component];
                    let place = primitive.call.varyings.iter().position(|&it| it == wanted);
                    inputs.varyings[place.expect("it was rasterized for this program")]
                }
                Role::BuiltIn(BuiltIn::FrontFacing) => [primitive.front_facing.into(); 4],
                Role::BuiltIn(BuiltIn::SampleIndex) => [inputs.sample_index; 4],
                Role::BuiltIn(BuiltIn::SampleMask) => inputs.sample_mask,
                Role::BuiltIn(_) => inputs.position[component].map(f32::to_bits),
            };
            machine.input(slot)[..4].copy_from_slice(&quad);
        }
    }
}
