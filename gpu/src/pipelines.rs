//! Each pass's pipelines, made from its entry in the pass list as draws first need them.
//!
//! A pass's entry points are `vertex` and `fragment`. A masked material takes `masked_vertex` and
//! `masked_fragment` where the pass has them, and a pass that writes only depth needs no fragment.

use std::collections::HashMap;

use twinpass_frame::Draw;
use twinpass_frame::passes::{Depth, Geometry, Pass};

use crate::interface::{self, ATTRIBUTES, CORNER, POSITION};
use crate::{Error, Hook, Shaders, hook, texture_format};

/// What a draw asks of its pipeline. The default suits a full-screen pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    masked: bool,
    one_sided: bool,
    mirrored: bool,
}

impl From<&Draw> for Variant {
    fn from(Draw { material, mirrored, .. }: &Draw) -> Self {
        Self {
            masked: material.alpha_cutoff.is_some(),
            one_sided: !material.double_sided,
            mirrored: *mirrored,
        }
    }
}

pub(crate) struct Pipelines {
    pub pass: &'static Pass,
    pub group_layout: wgpu::BindGroupLayout,
    layout: wgpu::PipelineLayout,
    module: wgpu::ShaderModule,
    entry_points: Vec<String>,
    targets: Vec<Option<wgpu::ColorTargetState>>,
    variants: HashMap<Variant, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(
        device: &wgpu::Device,
        (shaders, hook): (&Shaders, &dyn Hook),
        pass: &'static Pass,
        material_layout: &wgpu::BindGroupLayout,
        colours: impl Iterator<Item = wgpu::TextureFormat>,
    ) -> Result<Self, Error> {
        let module = shaders.compile(pass, hook)?;
        let entry_points: Vec<_> = module.entry_points.iter().map(|it| it.name.clone()).collect();
        let needed = ["vertex"].into_iter().chain((!pass.colours.is_empty()).then_some("fragment"));
        for name in needed {
            if !entry_points.iter().any(|it| it == name) {
                let place = shaders.path(pass.name).display().to_string();
                return Err(Error::Shader {
                    place,
                    message: format!("it has no entry point `{name}`"),
                });
            }
        }
        let group_layout = interface::layout(device, hook, &interface::pass_group(pass));
        let groups = [Some(&group_layout), Some(material_layout)];
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(pass.name),
            bind_group_layouts: &groups[..if pass.geometry == Geometry::Meshes { 2 } else { 1 }],
            immediate_size: 0,
        });
        Ok(Self {
            pass,
            group_layout,
            layout,
            module: hook::create_module(device, pass.name, module),
            entry_points,
            targets: colours.map(|format| Some(format.into())).collect(),
            variants: HashMap::new(),
        })
    }

    pub fn prepare(&mut self, device: &wgpu::Device, hook: &dyn Hook, variant: Variant) {
        if !self.variants.contains_key(&variant) {
            self.variants.insert(variant, self.create(device, hook, variant));
        }
    }

    /// A variant that has been prepared.
    pub fn get(&self, variant: Variant) -> &wgpu::RenderPipeline {
        &self.variants[&variant]
    }

    fn entry_point(&self, stage: &str, masked: bool) -> Option<&str> {
        let find = |name: &str| self.entry_points.iter().find(|it| *it == name).map(String::as_str);
        find(&format!("masked_{stage}")).filter(|_| masked).or_else(|| find(stage))
    }

    fn create(
        &self,
        device: &wgpu::Device,
        hook: &dyn Hook,
        variant: Variant,
    ) -> wgpu::RenderPipeline {
        let fragment = self.entry_point("fragment", variant.masked);
        let buffers = match (self.pass.geometry, fragment) {
            (Geometry::Screen, _) => vec![Some(CORNER.layout())],
            (Geometry::Meshes, None) => vec![Some(POSITION.layout())],
            (Geometry::Meshes, Some(_)) => vec![Some(POSITION.layout()), Some(ATTRIBUTES.layout())],
        };
        let writes_depth = matches!(self.pass.depth, Depth::Write(_));
        let compare = if writes_depth {
            wgpu::CompareFunction::Greater
        } else {
            wgpu::CompareFunction::Equal
        };
        let descriptor = wgpu::RenderPipelineDescriptor {
            label: Some(self.pass.name),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: self.entry_point("vertex", variant.masked),
                compilation_options: Default::default(),
                buffers: &buffers,
            },
            primitive: wgpu::PrimitiveState {
                front_face: if variant.mirrored {
                    wgpu::FrontFace::Cw
                } else {
                    wgpu::FrontFace::Ccw
                },
                cull_mode: variant.one_sided.then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: self.pass.depth.attachment().map(|depth| wgpu::DepthStencilState {
                format: texture_format(depth.format),
                depth_write_enabled: Some(writes_depth),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            fragment: fragment.map(|name| wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(name),
                compilation_options: Default::default(),
                targets: &self.targets,
            }),
            multiview_mask: None,
            cache: None,
        };
        hook.pipeline(device, descriptor)
    }
}
