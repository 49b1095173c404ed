//! Vertex fetch. A vertex format is some channels of a texel format, and is decoded as one.

use twinpass_maths::format::{Encoding, Format};
use twinpass_maths::lanes::{Kernel, Packed, Quad, Simd, Wide, Word};
use twinpass_raster::batched::Vertices;
use twinpass_raster::convert;
use twinpass_wgsl::exec::{self, LANES, Role, Slot, Variable};

use super::VertexBuffer;
use crate::buffer::Slice;
use crate::lease::Lease;
use crate::wgt::{self, VertexFormat};

/// One attribute that a vertex shader reads.
pub(super) struct Attribute {
    buffer: usize,
    per_instance: bool,
    stride_bytes: u64,
    offset_bytes: u64,
    size_bytes: u64,
    format: Format,
    /// Where the shader takes each component.
    slots: Vec<Option<Slot>>,
}

/// One attribute's values in one draw's buffer.
pub(super) struct Stream<'a> {
    attribute: &'a Attribute,
    words: &'a [u32],
    /// The greatest index whose value lies wholly in the buffer, if any does.
    last: Option<u32>,
}

impl Attribute {
    /// Those of the `buffers`' attributes that are read among a shader's `inputs`.
    pub fn all(buffers: &[Option<VertexBuffer>], inputs: &[Variable]) -> Vec<Self> {
        let mut all = Vec::new();
        for (buffer, layout) in buffers.iter().enumerate() {
            let Some(VertexBuffer { stride, step_mode, attributes }) = layout else { continue };
            for &wgt::VertexAttribute { format, offset, shader_location } in attributes {
                let input = inputs.iter().find(|input| {
                    matches!(input.role, Role::Location { location, .. } if location == shader_location)
                });
                all.extend(input.filter(|it| it.slots.iter().any(Option::is_some)).map(|input| {
                    Self {
                        buffer,
                        per_instance: *step_mode == wgt::VertexStepMode::Instance,
                        stride_bytes: *stride,
                        offset_bytes: offset,
                        size_bytes: format.size(),
                        format: texel_format(format),
                        slots: input.slots.clone(),
                    }
                }));
            }
        }
        all
    }

    pub fn stream<'a>(&'a self, buffers: &[Option<Slice>], lease: &'a Lease) -> Stream<'a> {
        let slice = buffers.get(self.buffer).and_then(Option::as_ref);
        let length = slice.map_or(0, |slice| slice.bytes.len() as u64);
        let spare = length.checked_sub(self.offset_bytes + self.size_bytes);
        let last =
            spare.map(|it| it.checked_div(self.stride_bytes).map_or(u32::MAX, |it| it as u32));
        Stream { attribute: self, words: slice.map_or(&[], |slice| lease.words(slice)), last }
    }
}

/// Gives `machine` the attributes of `vertices`. One that lies outside its buffer is read as zeros.
pub(super) fn fetch(
    simd: Simd,
    streams: &[Stream],
    vertices: &Vertices,
    machine: &mut exec::Machine,
) {
    let fetch = Fetch { streams, vertices, machine };
    match simd {
        Simd::Scalar => fetch.run_on::<Quad>(),
        simd => simd.dispatch(fetch).expect("the CPU has the instruction set"),
    }
}

struct Fetch<'a, 'b> {
    streams: &'a [Stream<'a>],
    vertices: &'a Vertices,
    machine: &'a mut exec::Machine<'b>,
}

impl Kernel for Fetch<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Wide>(self) {
        self.run_on::<F>();
    }
}

impl Fetch<'_, '_> {
    #[inline(always)]
    fn run_on<F: Packed>(self) {
        let Self { streams, vertices, machine } = self;
        for stream in streams {
            let attribute = stream.attribute;
            let indices = if attribute.per_instance { &vertices.instance } else { &vertices.index };
            for first in (0..LANES).step_by(F::LANES) {
                let value = attribute.decode::<F>(stream.read::<F>(F::load(&indices[first..])));
                for (slot, words) in attribute.slots.iter().zip(value) {
                    if let Some(slot) = *slot {
                        F::store(words, &mut machine.input(slot)[first..]);
                    }
                }
            }
        }
    }
}

impl Stream<'_> {
    /// The four words from the one in which each value starts.
    #[inline(always)]
    fn read<F: Packed>(&self, index: F::Word) -> [F::Word; 4] {
        let Some(last) = self.last else { return [F::Word::splat(0); 4] };
        let Attribute { stride_bytes, offset_bytes, .. } = *self.attribute;
        // Words compare as signed numbers, and turning the top bit over makes that unsigned.
        let beyond = F::Word::splat(last ^ 1 << 31).lt(index ^ 1 << 31);
        let start = index * (stride_bytes / 4) as u32 + (offset_bytes / 4) as u32;
        F::gather4(
            self.words,
            F::Word::select(beyond, F::Word::splat(self.words.len() as u32), start),
        )
    }
}

impl Attribute {
    /// The components, with (0, 0, 0, 1) for those that the format lacks.
    #[inline(always)]
    fn decode<F: Packed>(&self, mut words: [F::Word; 4]) -> [F::Word; 4] {
        if let Encoding::Float | Encoding::Uint | Encoding::Sint =
            self.format.channels()[0].encoding
        {
            let one = if self.format.is_integer() { 1 } else { 1f32.to_bits() };
            for (component, (word, default)) in (0..).zip(words.iter_mut().zip([0, 0, 0, one])) {
                if 4 * component >= self.size_bytes {
                    *word = F::Word::splat(default);
                }
            }
            return words;
        }
        // Only a value of less than a word can start inside one, and it ends there too.
        words[0] = words[0] >> (self.offset_bytes % 4 * 8) as u32;
        let [x, y, z, w] = convert::decode::<F>(self.format, words).to_array();
        [x.to_bits(), y.to_bits(), z.to_bits(), w.to_bits()]
    }
}

fn texel_format(format: VertexFormat) -> Format {
    use VertexFormat::*;
    match format {
        Uint8 => Format::R8Uint,
        Uint8x2 => Format::Rg8Uint,
        Uint8x4 => Format::Rgba8Uint,
        Sint8 => Format::R8Sint,
        Sint8x2 => Format::Rg8Sint,
        Sint8x4 => Format::Rgba8Sint,
        Unorm8 => Format::R8Unorm,
        Unorm8x2 => Format::Rg8Unorm,
        Unorm8x4 => Format::Rgba8Unorm,
        Unorm8x4Bgra => Format::Bgra8Unorm,
        Snorm8 => Format::R8Snorm,
        Snorm8x2 => Format::Rg8Snorm,
        Snorm8x4 => Format::Rgba8Snorm,
        Uint16 => Format::R16Uint,
        Uint16x2 => Format::Rg16Uint,
        Uint16x4 => Format::Rgba16Uint,
        Sint16 => Format::R16Sint,
        Sint16x2 => Format::Rg16Sint,
        Sint16x4 => Format::Rgba16Sint,
        Unorm16 => Format::R16Unorm,
        Unorm16x2 => Format::Rg16Unorm,
        Unorm16x4 => Format::Rgba16Unorm,
        Snorm16 => Format::R16Snorm,
        Snorm16x2 => Format::Rg16Snorm,
        Snorm16x4 => Format::Rgba16Snorm,
        Float16 => Format::R16Float,
        Float16x2 => Format::Rg16Float,
        Float16x4 => Format::Rgba16Float,
        Unorm10_10_10_2 => Format::Rgb10a2Unorm,
        Float32 | Float32x2 | Float32x3 | Float32x4 => Format::Rgba32Float,
        Uint32 | Uint32x2 | Uint32x3 | Uint32x4 => Format::Rgba32Uint,
        Sint32 | Sint32x2 | Sint32x3 | Sint32x4 => Format::Rgba32Sint,
        Float64 | Float64x2 | Float64x3 | Float64x4 => {
            unreachable!("wgpu refuses {format:?} on an adapter without 64-bit attributes")
        }
    }
}
