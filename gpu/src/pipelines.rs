//! Each pass's pipelines, made from its entry in the pass list as frames first need them.
//!
//! A pass's entry points are `vertex` and `fragment`, or `compute`. A masked material takes
//! `masked_vertex` and `masked_fragment` where the pass has them, and a pass that writes only depth
//! needs no fragment.

use std::borrow::Cow;
use std::collections::HashMap;

use twinpass_frame::passes::{Blend, Depth, Geometry, Pass};
use twinpass_frame::{Deform, Draw, Lamp};

use crate::context::Context;
use crate::interface::{
    ATTRIBUTES, BAKED, COMPUTED, CORNER, DEFORM, Group, Layout, POSITION, PROJECTS,
};
use crate::{Error, Shaders, texture_format};

/// What a draw asks of its pipeline. The default suits a full-screen pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    masked: bool,
    one_sided: bool,
    mirrored: bool,
    /// A [`Deform::number`].
    deform: u32,
    /// Whether any of its lights has a slide.
    projects: bool,
    /// Whether its material has a pattern or burns, in a pass that shows them.
    computed: bool,
    /// Whether its frame has baked light, in a pass that shows it.
    pub baked: bool,
    /// The one target that it writes, if not all.
    only_target: Option<usize>,
}

impl Variant {
    /// For a draw that is shaded by these `lamps`.
    pub fn of_draw(pass: &Pass, draw: &Draw, lamps: &[Lamp]) -> Self {
        let Draw { material, mirrored, deform, .. } = draw;
        let has_sides = pass.geometry != Geometry::Casters;
        Self {
            masked: material.alpha_cutoff.is_some(),
            one_sided: has_sides && !material.double_sided,
            mirrored: has_sides && *mirrored,
            deform: deform.number(),
            projects: lamps.iter().any(has_slide),
            computed: !pass.colours.is_empty() && material.is_computed(),
            baked: false,
            only_target: None,
        }
    }

    /// For the lamp with this number in its pane.
    pub fn of_lamp(pass: &Pass, lamp: &Lamp, number: usize) -> Self {
        let only_target = Some(number % pass.colours.len());
        Self { projects: has_slide(lamp), only_target, ..Self::default() }
    }
}

fn has_slide(lamp: &Lamp) -> bool {
    lamp.light.slide != 0
}

pub(crate) struct Pipelines {
    pub pass: &'static Pass,
    /// Of its [`Group::Pass`].
    pub group_layout: Layout,
    layout: wgpu::PipelineLayout,
    module: wgpu::ShaderModule,
    entry_points: Vec<String>,
    /// The formats of the targets that `variants` draw into.
    formats: Vec<wgpu::TextureFormat>,
    variants: HashMap<Variant, wgpu::RenderPipeline>,
    /// By [`Deform::number`].
    kernels: HashMap<u32, wgpu::ComputePipeline>,
}

impl Pipelines {
    /// Checks the pass's shaders. The driver compiles nothing until a pipeline is asked for.
    pub fn new(context: &Context, shaders: &Shaders, pass: &'static Pass) -> Result<Self, Error> {
        let (device, hook, label) = (&context.device, &*context.hook, Some(pass.name));
        if shaders.needs_f64(pass) && !device.features().contains(wgpu::Features::SHADER_F64) {
            let place = shaders.path(pass.stem).display().to_string();
            return Err(Error::Shader {
                place,
                message: "native f64 needs a device with SHADER_F64".into(),
            });
        }
        let module = shaders.compile(pass, hook)?;
        let entry_points: Vec<_> = module.entry_points.iter().map(|it| it.name.clone()).collect();
        let needed: &[_] = match pass.geometry {
            _ if pass.is_compute() => &["compute"],
            _ if pass.colours.is_empty() => &["vertex"],
            _ => &["vertex", "fragment"],
        };
        if let Some(name) = needed.iter().find(|&name| !entry_points.iter().any(|it| it == name)) {
            let place = shaders.path(pass.stem).display().to_string();
            return Err(Error::Shader {
                place,
                message: format!("it has no entry point `{name}`"),
            });
        }
        // wgpu takes layouts with equal entries for the same one.
        let groups: Vec<_> =
            Group::of(pass).into_iter().map(|group| Layout::new(device, hook, group)).collect();
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &groups.iter().map(|it| Some(&it.raw)).collect::<Vec<_>>(),
            immediate_size: 0,
        });
        let source = wgpu::ShaderSource::Naga(Cow::Owned(module));
        Ok(Self {
            pass,
            group_layout: groups[0].clone(),
            layout,
            module: device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
            entry_points,
            formats: Vec::new(),
            variants: HashMap::new(),
            kernels: HashMap::new(),
        })
    }

    /// Sets the formats of the targets, for every pipeline that is asked for from now on.
    pub fn draw_into(&mut self, formats: Vec<wgpu::TextureFormat>) {
        if formats != self.formats {
            self.formats = formats;
            self.variants.clear();
        }
    }

    pub fn render(&mut self, context: &Context, variant: Variant) -> wgpu::RenderPipeline {
        if !self.variants.contains_key(&variant) {
            self.variants.insert(variant, self.create(context, variant));
        }
        self.variants[&variant].clone()
    }

    pub fn compute(&mut self, context: &Context, deform: &Deform) -> wgpu::ComputePipeline {
        let create = || {
            let constants = &[(DEFORM, deform.number().into())];
            let descriptor = wgpu::ComputePipelineDescriptor {
                label: Some(self.pass.name),
                layout: Some(&self.layout),
                module: &self.module,
                entry_point: Some("compute"),
                compilation_options: options(constants),
                cache: context.pipeline_cache.as_ref(),
            };
            context.hook.compute_pipeline(&context.device, descriptor)
        };
        self.kernels.entry(deform.number()).or_insert_with(create).clone()
    }

    fn entry_point(&self, stage: &str, masked: bool) -> Option<&str> {
        let find = |name: &str| self.entry_points.iter().find(|it| *it == name).map(String::as_str);
        find(&format!("masked_{stage}")).filter(|_| masked).or_else(|| find(stage))
    }

    fn create(&self, context: &Context, variant: Variant) -> wgpu::RenderPipeline {
        let fragment = self.entry_point("fragment", variant.masked);
        let streams: &[_] = match self.pass.geometry {
            Geometry::Lights | Geometry::Panes | Geometry::Screen => &[CORNER],
            _ if fragment.is_none() => &[POSITION],
            _ => &[POSITION, ATTRIBUTES],
        };
        let constants = &[
            (DEFORM, variant.deform.into()),
            (PROJECTS, variant.projects.into()),
            (COMPUTED, variant.computed.into()),
            (BAKED, variant.baked.into()),
        ];
        let targets = self.targets(variant);
        let descriptor = wgpu::RenderPipelineDescriptor {
            label: Some(self.pass.name),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: self.entry_point("vertex", variant.masked),
                compilation_options: options(constants),
                buffers: &streams.iter().map(|it| Some(it.layout())).collect::<Vec<_>>(),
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
            depth_stencil: depth_state(self.pass.depth),
            multisample: wgpu::MultisampleState {
                count: self.pass.samples(),
                ..Default::default()
            },
            fragment: fragment.map(|name| wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(name),
                compilation_options: options(constants),
                targets: &targets,
            }),
            multiview_mask: None,
            cache: context.pipeline_cache.as_ref(),
        };
        context.hook.pipeline(&context.device, descriptor)
    }

    fn targets(&self, variant: Variant) -> Vec<Option<wgpu::ColorTargetState>> {
        let target = |(location, &format)| {
            let writes = variant.only_target.is_none_or(|only| only == location);
            Some(wgpu::ColorTargetState {
                format,
                blend: blend_state(self.pass.blend).filter(|_| writes),
                write_mask: if writes {
                    wgpu::ColorWrites::ALL
                } else {
                    wgpu::ColorWrites::empty()
                },
            })
        };
        self.formats.iter().enumerate().map(target).collect()
    }
}

fn options<'a>(constants: &'a [(&'a str, f64)]) -> wgpu::PipelineCompilationOptions<'a> {
    wgpu::PipelineCompilationOptions { constants, ..Default::default() }
}

fn depth_state(depth: Depth) -> Option<wgpu::DepthStencilState> {
    let (attachment, compare) = match depth {
        Depth::None => return None,
        Depth::Write(it) => (it, wgpu::CompareFunction::Greater),
        Depth::Equal(it) => (it, wgpu::CompareFunction::Equal),
        Depth::Test(it) => (it, wgpu::CompareFunction::GreaterEqual),
    };
    Some(wgpu::DepthStencilState {
        format: texture_format(attachment.format),
        depth_write_enabled: Some(matches!(depth, Depth::Write(_))),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: Default::default(),
    })
}

fn blend_state(blend: Blend) -> Option<wgpu::BlendState> {
    let dst_factor = match blend {
        Blend::Replace => return None,
        Blend::Add => wgpu::BlendFactor::One,
        Blend::Over => wgpu::BlendFactor::OneMinusSrcAlpha,
    };
    let both = wgpu::BlendComponent { dst_factor, ..wgpu::BlendComponent::REPLACE };
    Some(wgpu::BlendState { color: both, alpha: both })
}
