//! The pipelines and bind groups of a reissued pass.
//!
//! Layouts are not recorded. Each is worked out from what the shaders declare and what is bound,
//! which also gives pinning its own.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::num::NonZeroU64;

use naga::compact::{KeepUnused, compact};
use naga::{AddressSpace, ImageClass, ScalarKind, StorageAccess, TypeInner};
use twinpass_wgsl::PinOptions;
use wgpu::{BindingType, ShaderStages, TextureSampleType};

use super::Reissue;
use super::resources::{self, Resources};
use crate::bindings::Entry;
use crate::pinned;
use crate::reach::override_key;
use crate::shader::Code;
use crate::tape::work::{Call, Use};
use crate::texel::View;

/// Makes each pipeline, of type `P`, once for each shape of bindings that it is used with.
pub(super) struct Programs<'a, P> {
    resources: &'a Resources<'a>,
    how: &'a Reissue<'a>,
    made: HashMap<(usize, Shape), (P, Vec<wgpu::BindGroupLayout>)>,
}

/// A shader module for one entry point, and the overrides that it takes.
pub(super) struct Stage<'a> {
    pub module: wgpu::ShaderModule,
    pub entry_point: &'a str,
    constants: Vec<(&'a str, f64)>,
}

/// All that a pipeline depends on in a call's bindings.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Shape {
    /// By group and binding number.
    entries: BTreeMap<[u32; 2], wgpu::BindGroupLayoutEntry>,
    srgb_textures: Vec<naga::ResourceBinding>,
    depth16_textures: Vec<naga::ResourceBinding>,
}

/// What a bind group's entry borrows.
enum Bound<'a> {
    Slice(wgpu::BufferBinding<'a>),
    Buffer(wgpu::Buffer),
    View(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

impl<'a, P: Clone> Programs<'a, P> {
    pub fn new(resources: &'a Resources, how: &'a Reissue) -> Self {
        Self { resources, how, made: HashMap::new() }
    }

    /// The pipeline for `call`, which `link` makes if need be, and its bind groups in order.
    pub fn prepare(
        &mut self,
        call: Call,
        link: &dyn Fn(&wgpu::PipelineLayout, &[Stage]) -> P,
    ) -> Result<(P, Vec<wgpu::BindGroup>), String> {
        let key = (call.pipeline(), self.shape(call));
        if !self.made.contains_key(&key) {
            let stages = call.codes().map(|code| self.stage(code, &key.1));
            let stages = stages.collect::<Result<Vec<_>, _>>()?;
            let (layout, groups) = key.1.layouts(self.resources.device, call.immediates().len());
            self.made.insert(key.clone(), (link(&layout, &stages), groups));
        }
        let (pipeline, layouts) = &self.made[&key];
        let groups = (0..).zip(layouts).map(|(group, layout)| self.group(call, group, layout));
        Ok((pipeline.clone(), groups.collect::<Result<_, _>>()?))
    }

    fn shape(&self, call: Call) -> Shape {
        let mut shape = Shape::default();
        for used @ Use { at: [group, binding], .. } in call.uses() {
            let (visibility, ty) = (ShaderStages::NONE, self.binding_type(used));
            let entry = wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            shape.entries.entry(used.at).or_insert(entry).visibility |= visibility_of(used.code);
            if let Entry::Texture { view, .. } = used.entry
                && self.how.pinned
            {
                let (format, at) =
                    (view.descriptor.format, naga::ResourceBinding { group, binding });
                shape.srgb_textures.extend(format.is_srgb().then_some(at));
                shape
                    .depth16_textures
                    .extend((format == wgpu::TextureFormat::Depth16Unorm).then_some(at));
            }
        }
        shape
    }

    fn binding_type(&self, used: Use) -> BindingType {
        use wgpu::{BufferBindingType, SamplerBindingType};
        match (used.entry, used.ty()) {
            (Entry::Texture { view, .. }, &TypeInner::Image { class, .. }) => {
                self.texture_type(view, class)
            }
            (Entry::Sampler(_), _) if self.how.pinned => pinned::SAMPLER_TYPE,
            (Entry::Sampler(sampler), ty) => BindingType::Sampler(match ty {
                TypeInner::Sampler { comparison: true } => SamplerBindingType::Comparison,
                _ if sampler.filters() => SamplerBindingType::Filtering,
                _ => SamplerBindingType::NonFiltering,
            }),
            _ => BindingType::Buffer {
                ty: match used.global.space {
                    AddressSpace::Uniform => BufferBindingType::Uniform,
                    _ => BufferBindingType::Storage { read_only: !used.is_written() },
                },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
        }
    }

    fn texture_type(&self, view: &View, class: ImageClass) -> BindingType {
        use wgpu::StorageTextureAccess::{ReadOnly, ReadWrite, WriteOnly};
        let (format, view_dimension) =
            (self.resources.bound_format(view), self.resources.bound_dimension(view));
        let multisampled = view.samples() > 1;
        let sample_type = match class {
            ImageClass::Storage { access, .. } => {
                let access = match access {
                    StorageAccess::LOAD => ReadOnly,
                    StorageAccess::STORE => WriteOnly,
                    _ => ReadWrite,
                };
                return BindingType::StorageTexture { access, format, view_dimension };
            }
            ImageClass::Depth { .. } => TextureSampleType::Depth,
            ImageClass::Sampled { kind: ScalarKind::Uint, .. } => TextureSampleType::Uint,
            ImageClass::Sampled { kind: ScalarKind::Sint, .. } => TextureSampleType::Sint,
            _ => {
                let best = format.sample_type(None, Some(self.resources.device.features()));
                let filterable = best == Some(TextureSampleType::Float { filterable: true });
                TextureSampleType::Float { filterable: filterable && !multisampled }
            }
        };
        BindingType::Texture { sample_type, view_dimension, multisampled }
    }

    /// The rest of the module is cut away, since it may hold what can't be pinned.
    fn stage<'c>(&self, code: &'c Code, shape: &Shape) -> Result<Stage<'c>, String> {
        let (mut ir, source) = (code.module.ir.clone(), code.module.source.as_ref());
        self.how.edit.inspect(|edit| edit(&mut ir));
        ir.entry_points.retain(|entry| entry.name == code.entry_point);
        compact(&mut ir, KeepUnused::No);
        let keys: Vec<_> = ir.overrides.iter().filter_map(|(_, it)| override_key(it)).collect();
        let mut constants = code.stage().constants;
        constants.retain(|(name, _)| keys.iter().any(|key| key == name));
        if self.how.pinned {
            let options = PinOptions { srgb_textures: shape.srgb_textures.clone() };
            let pinned = twinpass_wgsl::pin_with_depth16(&ir, &options, &shape.depth16_textures);
            ir = pinned.map_err(|error| {
                match source.zip(error.span()).and_then(|(source, span)| source.line(span)) {
                    Some(line) => format!("{error}\n  {line}"),
                    None => format!("{error}\n  in the entry point `{}`", code.entry_point),
                }
            })?;
        }
        let module = self.resources.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: source.map(|source| source.label.as_str()),
            source: wgpu::ShaderSource::Naga(Cow::Owned(ir)),
        });
        Ok(Stage { module, entry_point: &code.entry_point, constants })
    }

    fn group(
        &self,
        call: Call,
        group: u32,
        layout: &wgpu::BindGroupLayout,
    ) -> Result<wgpu::BindGroup, String> {
        let uses = call.uses().filter(|used| used.at[0] == group);
        let uses: BTreeMap<_, _> = uses.map(|used| (used.at[1], used)).collect();
        let bound = uses.values().map(|&used| self.bind(call, used));
        let bound = bound.collect::<Result<Vec<_>, _>>()?;
        let entries = uses.keys().zip(&bound).map(|(&binding, bound)| wgpu::BindGroupEntry {
            binding,
            resource: match bound {
                Bound::Slice(slice) => wgpu::BindingResource::Buffer(slice.clone()),
                Bound::Buffer(buffer) => buffer.as_entire_binding(),
                Bound::View(view) => wgpu::BindingResource::TextureView(view),
                Bound::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
            },
        });
        let entries = &entries.collect::<Vec<_>>();
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries };
        Ok(self.resources.device.create_bind_group(&descriptor))
    }

    fn bind(&self, call: Call, used: Use) -> Result<Bound<'a>, String> {
        let device = self.resources.device;
        Ok(match used.entry {
            Entry::Buffer { slice, .. } => Bound::Slice(wgpu::BufferBinding {
                buffer: self.resources.buffer(slice),
                offset: slice.bytes.start as u64,
                size: NonZeroU64::new(slice.bytes.len() as u64),
            }),
            Entry::Texture { view, .. } => {
                Bound::View(self.resources.view(view, resources::usage(used.ty())))
            }
            Entry::Sampler(sampler) if self.how.pinned => {
                let levels = call.uses().filter_map(|other| match other.entry {
                    Entry::Texture { view, .. } => Some(view.levels()),
                    _ => None,
                });
                let words = sampler.pinned(levels.max().unwrap_or(1)).map_err(|what| {
                    format!("cannot pin {what}\n  in the sampler `{}`", used.variable())
                })?;
                Bound::Buffer(pinned::uniform(device, words))
            }
            Entry::Sampler(sampler) => {
                let compares = *used.ty() == TypeInner::Sampler { comparison: true };
                Bound::Sampler(device.create_sampler(&sampler.descriptor(compares)))
            }
        })
    }
}

impl Stage<'_> {
    pub fn options(&self) -> wgpu::PipelineCompilationOptions<'_> {
        wgpu::PipelineCompilationOptions { constants: &self.constants, ..Default::default() }
    }
}

impl Shape {
    /// The pipeline's, and one for each group up to the last that is used.
    fn layouts(
        &self,
        device: &wgpu::Device,
        immediate_bytes: usize,
    ) -> (wgpu::PipelineLayout, Vec<wgpu::BindGroupLayout>) {
        let count = self.entries.last_key_value().map_or(0, |([group, _], _)| group + 1);
        let groups = (0..count).map(|group| {
            let entries = self.entries.range([group, 0]..[group + 1, 0]);
            let entries = &entries.map(|(_, entry)| *entry).collect::<Vec<_>>();
            device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
        });
        let groups: Vec<_> = groups.collect();
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &groups.iter().map(Some).collect::<Vec<_>>(),
            immediate_size: immediate_bytes as u32,
        });
        (layout, groups)
    }
}

fn visibility_of(code: &Code) -> ShaderStages {
    let entry = code.module.ir.entry_points.iter().find(|entry| entry.name == code.entry_point);
    match entry.map(|entry| entry.stage) {
        Some(naga::ShaderStage::Vertex) => ShaderStages::VERTEX,
        Some(naga::ShaderStage::Fragment) => ShaderStages::FRAGMENT,
        _ => ShaderStages::COMPUTE,
    }
}
