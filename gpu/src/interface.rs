//! What a pass's shaders can see, declared once. Both the WGSL declarations and wgpu's layouts are
//! made from these lists, so a shader file holds no binding number and no struct of Rust's.

use std::fmt::Write;
use std::mem::offset_of;

use twinpass_frame::passes::{Attachment, Geometry, Pass};
use twinpass_frame::uniforms::LAYOUTS;
use twinpass_frame::{Attributes, Format, Slot, constants};
use twinpass_maths::format::Encoding;

use crate::Hook;

/// One entry of a bind group. Its number is its place in the list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Binding {
    View,
    /// At a dynamic offset, one for each draw.
    Object,
    Input(Attachment),
    Paint,
    Texture(Slot),
    Sampler(Slot),
}

/// Group 0: what holds for the whole pass.
pub(crate) fn pass_group(pass: &Pass) -> Vec<Binding> {
    let object = (pass.geometry == Geometry::Meshes).then_some(Binding::Object);
    let inputs = pass.inputs.iter().copied().map(Binding::Input);
    [Binding::View].into_iter().chain(object).chain(inputs).collect()
}

/// Group 1, in a pass that draws meshes: one material.
pub(crate) fn material_group() -> Vec<Binding> {
    let maps =
        Slot::ALL.into_iter().flat_map(|slot| [Binding::Texture(slot), Binding::Sampler(slot)]);
    [Binding::Paint].into_iter().chain(maps).collect()
}

fn bindings(pass: &Pass) -> impl Iterator<Item = (naga::ResourceBinding, Binding)> {
    let material = (pass.geometry == Geometry::Meshes).then(material_group);
    (0..).zip([pass_group(pass)].into_iter().chain(material)).flat_map(|(group, entries)| {
        (0..).zip(entries).map(move |(binding, it)| (naga::ResourceBinding { group, binding }, it))
    })
}

pub(crate) fn srgb_textures(pass: &Pass) -> Vec<naga::ResourceBinding> {
    let is_srgb =
        |it| matches!(it, Binding::Texture(slot) if slot.format() == Format::Rgba8UnormSrgb);
    bindings(pass).filter_map(|(place, it)| is_srgb(it).then_some(place)).collect()
}

pub(crate) fn layout(
    device: &wgpu::Device,
    hook: &dyn Hook,
    group: &[Binding],
) -> wgpu::BindGroupLayout {
    let entry = |(binding, it): (u32, &Binding)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: match it {
            Binding::View | Binding::Object | Binding::Paint => wgpu::ShaderStages::VERTEX_FRAGMENT,
            _ => wgpu::ShaderStages::FRAGMENT,
        },
        ty: it.binding_type(hook),
        count: None,
    };
    let entries: Vec<_> = (0..).zip(group).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    })
}

pub(crate) fn bind_group<'a>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl Iterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> = (0..)
        .zip(resources)
        .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
        .collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

impl Binding {
    fn binding_type(self, hook: &dyn Hook) -> wgpu::BindingType {
        let texture = |sample_type| wgpu::BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        match self {
            Self::View | Self::Object | Self::Paint => wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Uniform,
                has_dynamic_offset: self == Self::Object,
                min_binding_size: None,
            },
            Self::Input(input) => texture(match input.format {
                Format::Depth32Float => wgpu::TextureSampleType::Depth,
                format if scalar(format) == "u32" => wgpu::TextureSampleType::Uint,
                _ => wgpu::TextureSampleType::Float { filterable: false },
            }),
            Self::Texture(_) => texture(wgpu::TextureSampleType::Float { filterable: true }),
            Self::Sampler(_) => hook.sampler_type(),
        }
    }

    fn declaration(self) -> String {
        match self {
            Self::View => "var<uniform> view: View".into(),
            Self::Object => "var<uniform> object: Object".into(),
            Self::Paint => "var<uniform> paint: Paint".into(),
            Self::Input(Attachment { pass, name, format: Format::Depth32Float }) => {
                format!("var {pass}_{name}: texture_depth_2d")
            }
            Self::Input(Attachment { pass, name, format }) => {
                format!("var {pass}_{name}: texture_2d<{}>", scalar(format))
            }
            Self::Texture(slot) => format!("var {}_texture: texture_2d<f32>", slot.name()),
            Self::Sampler(slot) => format!("var {}_sampler: sampler", slot.name()),
        }
    }
}

fn scalar(format: Format) -> &'static str {
    if format.channels()[0].encoding == Encoding::Uint { "u32" } else { "f32" }
}

/// A vertex buffer, as a struct of the shader's inputs.
pub(crate) struct Stream {
    name: &'static str,
    stride: usize,
    fields: &'static [&'static str],
    attributes: &'static [wgpu::VertexAttribute],
}

const fn attribute(shader_location: u32, floats: u32, offset: usize) -> wgpu::VertexAttribute {
    let format =
        if floats == 3 { wgpu::VertexFormat::Float32x3 } else { wgpu::VertexFormat::Float32x4 };
    wgpu::VertexAttribute { format, offset: offset as u64, shader_location }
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
}

/// The WGSL declarations that a pass's files may use.
pub(crate) fn prelude(pass: &Pass) -> String {
    let mut lines = Vec::new();
    lines.extend(
        constants::ALL.iter().map(|(name, value)| format!("const {name}: f32 = {value:?};")),
    );
    let slots = Slot::ALL.map(|it| (it.name().to_uppercase(), it as u32));
    lines.extend(slots.map(|(name, index)| format!("const {name}_SLOT: u32 = {index};")));
    for layout in LAYOUTS {
        lines.push(structure(
            layout.name,
            layout.fields.iter().map(|(name, ty, _)| format!("{name}: {ty}")),
        ));
    }
    for Stream { name, fields, attributes, .. } in [CORNER, POSITION, ATTRIBUTES] {
        let fields = fields.iter().zip(attributes).map(|(field, it)| {
            format!("@location({}) {field}: vec{}f", it.shader_location, it.format.size() / 4)
        });
        lines.push(structure(name, fields));
    }
    if !pass.colours.is_empty() {
        let fields =
            pass.colours.iter().enumerate().map(|(location, &Attachment { name, format, .. })| {
                // Three channels take four values, since a format with alpha may stand in.
                let ty = match format.channels().len() {
                    1 => scalar(format).to_owned(),
                    count => format!("vec{}<{}>", count.next_multiple_of(2), scalar(format)),
                };
                format!("@location({location}) {name}: {ty}")
            });
        lines.push(structure("Targets", fields));
    }
    lines.extend(bindings(pass).map(|(naga::ResourceBinding { group, binding }, it)| {
        format!("@group({group}) @binding({binding}) {};", it.declaration())
    }));
    lines.join("\n")
}

fn structure(name: &str, fields: impl Iterator<Item = String>) -> String {
    fields.fold(format!("struct {name} {{"), |mut text, field| {
        _ = write!(text, " {field},");
        text
    }) + " }"
}

#[cfg(test)]
mod tests {
    use twinpass_frame::passes::PASSES;

    use super::*;

    fn reflect(pass: &Pass) -> naga::Module {
        naga::front::wgsl::parse_str(&prelude(pass)).expect("the prelude is WGSL")
    }

    #[test]
    fn naga_lays_out_each_uniform_as_rust_does() {
        let module = reflect(&PASSES[0]);
        for layout in LAYOUTS {
            let named = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(layout.name));
            let Some(naga::TypeInner::Struct { members, span }) = named.map(|(_, ty)| &ty.inner)
            else {
                panic!("{} is not declared", layout.name);
            };
            let offsets: Vec<_> = members.iter().map(|member| member.offset as usize).collect();
            let expected: Vec<_> = layout.fields.iter().map(|&(_, _, offset)| offset).collect();
            assert_eq!((offsets, *span as usize), (expected, layout.size), "{}", layout.name);
        }
    }

    #[test]
    fn naga_reads_each_constant_back_to_the_same_bits() {
        let module = reflect(&PASSES[0]);
        for &(name, value) in constants::ALL {
            let named = module.constants.iter().find(|(_, it)| it.name.as_deref() == Some(name));
            let literal = named.map(|(_, it)| &module.global_expressions[it.init]);
            assert_eq!(
                literal,
                Some(&naga::Expression::Literal(naga::Literal::F32(value))),
                "{name}"
            );
        }
    }

    #[test]
    fn naga_finds_each_binding_where_the_layouts_put_it() {
        for pass in PASSES {
            let module = reflect(pass);
            let mut found: Vec<_> = module.global_variables.iter().map(|(_, it)| it).collect();
            found.sort_by_key(|variable| variable.binding);
            assert_eq!(found.len(), bindings(pass).count());
            for (variable, (place, binding)) in found.into_iter().zip(bindings(pass)) {
                let name = format!(" {}:", variable.name.as_deref().unwrap_or_default());
                assert_eq!(variable.binding, Some(place));
                assert!(binding.declaration().contains(&name), "{binding:?} is not{name}");
            }
        }
    }
}
