//! What a pass's shaders can see, declared once. Both the WGSL declarations and wgpu's layouts are
//! made from these lists, so a shader file holds no binding number and no struct of Rust's.

mod prelude;
mod streams;

pub(crate) use prelude::{BAKED, COMPUTED, DEFORM, PROJECTS, WORKGROUP, prelude};
pub(crate) use streams::{ATTRIBUTES, CORNER, POSITION};
use twinpass_frame::passes::{self, Attachment, Geometry, Pass};
use twinpass_frame::{Format, Slot};
use twinpass_maths::format::Encoding;
use wgpu::ShaderStages;

use crate::Hook;
use crate::baked::Part;

/// One entry of a bind group. Its number is its place in the list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Binding {
    /// At a dynamic offset, one for each pane or cascade.
    View,
    /// At a dynamic offset, one for each lamp.
    Light,
    /// At a dynamic offset, one for each skin.
    Job,
    Globe,
    Layers,
    Patches,
    Objects,
    Lights,
    Slides,
    SlideSampler,
    Baked(Part),
    BakedSampler,
    Poses,
    Input(Attachment),
    Source(passes::Source),
    Table,
    /// A buffer or a texture that a compute pass writes.
    Output(Attachment),
    Paint,
    Texture(Slot),
    Sampler(Slot),
    Tiles,
    TileSampler,
    Positions,
    Attributes,
    Influences,
    Morphs,
    Bake,
}

/// A bind group. Its number is its place in [`Group::of`], which lists the steadiest first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Group<'a> {
    /// What holds for a whole pass, but for its dynamic offsets.
    Pass(&'a Pass),
    /// One material.
    Material,
    /// What the vertex stage needs to move one mesh.
    Deform,
    /// One mesh at rest and all that moves it, for the skinning pass.
    Skin,
}

impl<'a> Group<'a> {
    pub fn of(pass: &'a Pass) -> Vec<Self> {
        match pass.geometry {
            Geometry::Skins => vec![Self::Pass(pass), Self::Skin],
            Geometry::Casters | Geometry::Meshes | Geometry::Blended => {
                vec![Self::Pass(pass), Self::Material, Self::Deform]
            }
            Geometry::Patches | Geometry::Lights | Geometry::Panes | Geometry::Screen => {
                vec![Self::Pass(pass)]
            }
        }
    }

    fn bindings(self) -> Vec<Binding> {
        use Binding::*;
        match self {
            Self::Pass(pass) => {
                let own: &[_] = match pass.geometry {
                    Geometry::Skins => &[Job, Poses],
                    Geometry::Patches => &[Globe, Layers, Patches],
                    _ if pass.lights_meshes() => &[View, Objects, Lights, Slides, SlideSampler],
                    Geometry::Casters | Geometry::Meshes | Geometry::Blended => &[View, Objects],
                    Geometry::Lights => &[View, Light, Slides, SlideSampler],
                    Geometry::Panes | Geometry::Screen => &[View],
                };
                let inputs = pass.inputs.iter().copied().map(Input);
                let inputs = inputs.chain(pass.sources.iter().copied().map(Source));
                let inputs = inputs.chain(pass.table.map(|_| Table));
                let baked = [Part::Lightmap, Part::Probes, Part::SunMap].map(Baked).into_iter();
                let inputs =
                    inputs.chain(baked.chain([BakedSampler]).filter(|_| pass.reads_baked_maps()));
                let outputs = pass.outputs().filter(|_| pass.is_compute()).map(Output);
                own.iter().copied().chain(inputs).chain(outputs).collect()
            }
            Self::Material => {
                let maps = Slot::ALL.into_iter().flat_map(|slot| [Texture(slot), Sampler(slot)]);
                [Paint].into_iter().chain(maps).chain([Tiles, TileSampler]).collect()
            }
            Self::Deform => vec![Influences, Bake],
            Self::Skin => vec![Positions, Attributes, Influences, Morphs, Bake],
        }
    }

    fn visibility(self, binding: Binding) -> ShaderStages {
        match (self, binding) {
            (Self::Skin, _) => ShaderStages::COMPUTE,
            (Self::Pass(pass), _) if pass.is_compute() => ShaderStages::COMPUTE,
            (Self::Deform, _) => ShaderStages::VERTEX,
            (_, Binding::Input(input)) if input.is_buffer() => ShaderStages::VERTEX,
            (_, Binding::View | Binding::Objects | Binding::Paint) => ShaderStages::VERTEX_FRAGMENT,
            _ => ShaderStages::FRAGMENT,
        }
    }
}

/// A [`Group`] on a device.
#[derive(Clone)]
pub(crate) struct Layout {
    pub raw: wgpu::BindGroupLayout,
    bindings: Vec<Binding>,
}

impl Layout {
    pub fn new(device: &wgpu::Device, hook: &dyn Hook, group: Group) -> Self {
        let bindings = group.bindings();
        let entry = |(binding, &it): (u32, &Binding)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: group.visibility(it),
            ty: it.binding_type(hook),
            count: None,
        };
        let entries: Vec<_> = (0..).zip(&bindings).map(entry).collect();
        let descriptor = wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries };
        Self { raw: device.create_bind_group_layout(&descriptor), bindings }
    }

    /// Makes a bind group, asking `resource` for each of its bindings.
    pub fn bind<'a>(
        &self,
        device: &wgpu::Device,
        resource: impl Fn(Binding) -> wgpu::BindingResource<'a>,
    ) -> wgpu::BindGroup {
        let entry = |(binding, &it)| wgpu::BindGroupEntry { binding, resource: resource(it) };
        let entries: Vec<_> = (0..).zip(&self.bindings).map(entry).collect();
        let (label, layout) = (None, &self.raw);
        device.create_bind_group(&wgpu::BindGroupDescriptor { label, layout, entries: &entries })
    }
}

fn bindings(pass: &Pass) -> impl Iterator<Item = (naga::ResourceBinding, Binding)> {
    (0..).zip(Group::of(pass)).flat_map(|(group, it)| {
        let place = move |(binding, it)| (naga::ResourceBinding { group, binding }, it);
        (0..).zip(it.bindings()).map(place)
    })
}

pub(crate) fn srgb_textures(pass: &Pass) -> Vec<naga::ResourceBinding> {
    let is_srgb = |binding| match binding {
        Binding::Texture(slot) => slot.format() == Format::Rgba8UnormSrgb,
        _ => binding == Binding::Slides,
    };
    bindings(pass).filter_map(|(place, it)| is_srgb(it).then_some(place)).collect()
}

/// What kind of thing a binding is, with its type in WGSL where that isn't implied.
enum Kind {
    Uniform { structure: &'static str, dynamic: bool },
    Array { element: &'static str, read_only: bool },
    Texture(wgpu::TextureSampleType),
    Layers { filterable: bool },
    Storage(Format),
    Samples,
    Sampler,
}

impl Binding {
    /// Its name in WGSL, and its kind.
    fn describe(self) -> (String, Kind) {
        use wgpu::TextureSampleType::{Depth, Float, Uint};
        let uniform = |structure| Kind::Uniform {
            structure,
            dynamic: !matches!(self, Self::Paint | Self::Globe),
        };
        let array = |element| Kind::Array { element, read_only: !matches!(self, Self::Output(_)) };
        match self {
            Self::View => ("view".into(), uniform("View")),
            Self::Light => ("light".into(), uniform("Light")),
            Self::Job => ("job".into(), uniform("Job")),
            Self::Paint => ("paint".into(), uniform("Paint")),
            Self::Globe => ("globe".into(), uniform("Globe")),
            Self::Layers => ("layers".into(), array("Layer")),
            Self::Patches => ("patches".into(), array("Patch")),
            Self::Tiles => ("tiles".into(), Kind::Texture(Float { filterable: true })),
            Self::TileSampler => ("tile_sampler".into(), Kind::Sampler),
            Self::Objects => ("objects".into(), array("Object")),
            Self::Lights => ("lights".into(), array("Light")),
            Self::Poses => ("poses".into(), array("vec4f")),
            Self::Table => ("table".into(), array("vec4f")),
            Self::Positions => ("positions".into(), array("f32")),
            Self::Attributes => ("attributes".into(), array("f32")),
            Self::Influences => ("influences".into(), array("Influence")),
            Self::Morphs => ("morphs".into(), array("Morph")),
            Self::Bake => ("bake".into(), Kind::Layers { filterable: false }),
            Self::Slides => ("slides".into(), Kind::Layers { filterable: true }),
            Self::Baked(Part::Lightmap) => {
                ("baked_lightmap".into(), Kind::Texture(Float { filterable: true }))
            }
            Self::Baked(Part::Probes) => ("baked_probes".into(), Kind::Layers { filterable: true }),
            Self::Baked(Part::SunMap) => {
                ("baked_sun_map".into(), Kind::Texture(Float { filterable: false }))
            }
            Self::BakedSampler => ("baked_sampler".into(), Kind::Sampler),
            Self::SlideSampler => ("slide_sampler".into(), Kind::Sampler),
            Self::Sampler(slot) => (format!("{}_sampler", slot.name()), Kind::Sampler),
            Self::Texture(slot) => {
                (format!("{}_texture", slot.name()), Kind::Texture(Float { filterable: true }))
            }
            Self::Source(it) => (it.name.into(), Self::Input(it.from[0]).describe().1),
            Self::Input(it) | Self::Output(it) => {
                let kind = match it.format {
                    _ if it.is_buffer() => array("vec4f"),
                    format if self == Self::Output(it) => Kind::Storage(format),
                    _ if it.writer().samples() > 1 => Kind::Samples,
                    Format::Depth32Float => Kind::Texture(Depth),
                    format if is_uint(format) => Kind::Texture(Uint),
                    _ => Kind::Texture(Float { filterable: false }),
                };
                (format!("{}_{}", it.pass, it.name), kind)
            }
        }
    }

    fn binding_type(self, hook: &dyn Hook) -> wgpu::BindingType {
        use wgpu::BufferBindingType::{Storage, Uniform};
        use wgpu::TextureViewDimension::{D2, D2Array};
        let buffer = |ty, has_dynamic_offset| wgpu::BindingType::Buffer {
            ty,
            has_dynamic_offset,
            min_binding_size: None,
        };
        let texture = |sample_type, view_dimension| wgpu::BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled: false,
        };
        match self.describe().1 {
            Kind::Uniform { dynamic, .. } => buffer(Uniform, dynamic),
            Kind::Array { read_only, .. } => buffer(Storage { read_only }, false),
            Kind::Texture(sample_type) => texture(sample_type, D2),
            Kind::Layers { filterable } => {
                texture(wgpu::TextureSampleType::Float { filterable }, D2Array)
            }
            Kind::Storage(format) => wgpu::BindingType::StorageTexture {
                access: wgpu::StorageTextureAccess::WriteOnly,
                format: crate::texture_format(format),
                view_dimension: D2,
            },
            Kind::Samples => wgpu::BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Float { filterable: false },
                view_dimension: D2,
                multisampled: true,
            },
            Kind::Sampler => hook.sampler_type(),
        }
    }
}

fn is_uint(format: Format) -> bool {
    format.channels()[0].encoding == Encoding::Uint
}
