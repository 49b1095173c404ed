//! The pipeline and the attachments of each pass.

use wgpu::{CompareFunction, TextureFormat};

use crate::scene::Vertex;

pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub const HDR: TextureFormat = TextureFormat::Rgba16Float;
pub const IDS: TextureFormat = TextureFormat::R32Uint;
pub const SCREEN: TextureFormat = TextureFormat::Rgba8Unorm;

pub struct Pipelines {
    pub shadow: wgpu::RenderPipeline,
    pub prepass: wgpu::RenderPipeline,
    pub lit: wgpu::RenderPipeline,
    pub tone: wgpu::RenderPipeline,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, wgsl: &str) -> Self {
        let [scene, tone] =
            &[("scene.wgsl", wgsl), ("tone.wgsl", crate::TONE_WGSL)].map(|(label, wgsl)| {
                let (label, source) = (Some(label), wgpu::ShaderSource::Wgsl(wgsl.into()));
                device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source })
            });
        Self {
            shadow: pipeline(device, scene, "shadow", &[], Some(CompareFunction::Less)),
            prepass: pipeline(device, scene, "prepass", &[], Some(CompareFunction::Less)),
            lit: pipeline(device, scene, "lit", &[HDR, IDS], Some(CompareFunction::Equal)),
            tone: pipeline(device, tone, "tone", &[SCREEN], None),
        }
    }
}

/// `name` is its vertex shader. One that tests depth draws the scene's vertices.
fn pipeline(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    name: &str,
    colours: &[TextureFormat],
    depth_compare: Option<CompareFunction>,
) -> wgpu::RenderPipeline {
    let layout = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4],
    };
    let targets = &Vec::from_iter(colours.iter().map(|&format| Some(format.into())));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(name),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(name),
            compilation_options: Default::default(),
            buffers: &Vec::from_iter(depth_compare.map(|_| Some(layout))),
        },
        fragment: (!colours.is_empty()).then(|| wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets,
        }),
        primitive: wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..Default::default() },
        depth_stencil: depth_compare.map(|compare| wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(compare == CompareFunction::Less),
            depth_compare,
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

/// Colours are cleared to zeros.
pub fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
    colours: &[&wgpu::Texture],
    depth: Option<(&wgpu::Texture, wgpu::LoadOp<f32>)>,
) -> wgpu::RenderPass<'a> {
    let colours = Vec::from_iter(colours.iter().copied().map(crate::view));
    let colour = |view| {
        let ops = Default::default();
        Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
    };
    let depth = depth.map(|(texture, load)| (crate::view(texture), load));
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: &Vec::from_iter(colours.iter().map(colour)),
        depth_stencil_attachment: depth.as_ref().map(|(view, load)| {
            let depth_ops = Some(wgpu::Operations { load: *load, store: wgpu::StoreOp::Store });
            wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
        }),
        ..Default::default()
    })
}
