//! The vertex buffers.

use std::mem::offset_of;

use twinpass_frame::Attributes;

/// A vertex buffer, as a struct of the shader's inputs.
pub(crate) struct Stream {
    pub(super) name: &'static str,
    stride: usize,
    fields: &'static [&'static str],
    attributes: &'static [wgpu::VertexAttribute],
}

pub(crate) const CORNER: Stream =
    Stream { name: "Corner", stride: 16, fields: &["position"], attributes: &[attribute(0, 4, 0)] };

pub(crate) const POSITION: Stream = Stream {
    name: "Position",
    stride: 12,
    fields: &["position"],
    attributes: &[attribute(0, 3, 0)],
};

pub(crate) const ATTRIBUTES: Stream = Stream {
    name: "Attributes",
    stride: size_of::<Attributes>(),
    fields: &["normal", "tangent", "uv", "colour"],
    attributes: &[
        attribute(1, 3, offset_of!(Attributes, normal)),
        attribute(2, 4, offset_of!(Attributes, tangent)),
        attribute(3, 4, offset_of!(Attributes, uv)),
        attribute(4, 4, offset_of!(Attributes, colour)),
    ],
};

impl Stream {
    pub fn layout(&self) -> wgpu::VertexBufferLayout<'static> {
        let (array_stride, step_mode) = (self.stride as u64, wgpu::VertexStepMode::Vertex);
        wgpu::VertexBufferLayout { array_stride, step_mode, attributes: self.attributes }
    }

    /// Its struct's members, in WGSL.
    pub(super) fn members(&self) -> impl Iterator<Item = String> {
        self.fields.iter().zip(self.attributes).map(|(field, it)| {
            format!("@location({}) {field}: vec{}f", it.shader_location, it.format.size() / 4)
        })
    }
}

const fn attribute(shader_location: u32, floats: u32, offset: usize) -> wgpu::VertexAttribute {
    let format =
        if floats == 3 { wgpu::VertexFormat::Float32x3 } else { wgpu::VertexFormat::Float32x4 };
    wgpu::VertexAttribute { format, offset: offset as u64, shader_location }
}
