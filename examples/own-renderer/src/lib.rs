//! A small wgpu renderer that knows nothing of Twinpass: a shadow map, a depth prepass, a lit pass
//! that also writes ids, and a tone map.

mod passes;
pub mod scene;

use bytemuck::{Pod, Zeroable};
use passes::Pipelines;
use scene::{Scene, Vertex};
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages};

/// The width and height of the picture.
pub const SIZE: [u32; 2] = [320, 180];
/// The shadow map's.
pub const SHADOW_SIZE: [u32; 2] = [512, 512];

/// The shaders of the passes that draw the scene.
pub const SCENE_WGSL: &str = include_str!("shaders/scene.wgsl");
/// Those of the tone map.
pub const TONE_WGSL: &str = include_str!("shaders/tone.wgsl");

/// What the shaders know of a frame.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Camera {
    pub clip_from_world: [[f32; 4]; 4],
    pub shadow_from_world: [[f32; 4]; 4],
    pub eye: [f32; 4],
    pub to_sun: [f32; 4],
}

/// Draws one scene, from any camera.
pub struct Renderer {
    pub shadow: wgpu::Texture,
    pub depth: wgpu::Texture,
    pub hdr: wgpu::Texture,
    /// Each object's number, from 1.
    pub ids: wgpu::Texture,
    pub screen: wgpu::Texture,
    pub camera: wgpu::Buffer,
    device: wgpu::Device,
    queue: wgpu::Queue,
    vertices: wgpu::Buffer,
    objects: Vec<std::ops::Range<u32>>,
    pipelines: Pipelines,
    /// For each pipeline in turn.
    groups: [wgpu::BindGroup; 4],
}

impl Renderer {
    /// `wgsl` is [`SCENE_WGSL`], or an edit of it.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, scene: &Scene, wgsl: &str) -> Self {
        let target = |label, format, size| {
            let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
            device.create_texture(&texture(label, format, size, usage))
        };
        let shadow = target("shadow map", passes::DEPTH, SHADOW_SIZE);
        let hdr = target("hdr", passes::HDR, SIZE);
        let buffer = |label, contents, usage| {
            let label = Some(label);
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label, contents, usage })
        };
        let uniform = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        let camera = buffer("camera", &[0; size_of::<Camera>()], uniform);
        let vertices = bytemuck::cast_slice::<Vertex, _>(&scene.vertices);

        let (side, format) = (scene::PAVING_SIDE, TextureFormat::Rgba8Unorm);
        let paving = wgpu::TextureDescriptor {
            mip_level_count: scene.paving.len() as u32,
            ..texture("paving", format, [side; 2], TextureUsages::TEXTURE_BINDING)
        };
        let texels = scene.paving.concat();
        let paving = device.create_texture_with_data(queue, &paving, Default::default(), &texels);
        let sampler = device.create_sampler(&scene::PAVING_SAMPLER);

        let pipelines = Pipelines::new(device, wgsl);
        let [shadow_view, paving_view, hdr_view] = &[&shadow, &paving, &hdr].map(view);
        let lit = [
            camera.as_entire_binding(),
            BindingResource::TextureView(shadow_view),
            BindingResource::TextureView(paving_view),
            BindingResource::Sampler(&sampler),
        ];
        let groups = [
            bind(device, &pipelines.shadow, &lit[..1]),
            bind(device, &pipelines.prepass, &lit[..1]),
            bind(device, &pipelines.lit, &lit),
            bind(device, &pipelines.tone, &[BindingResource::TextureView(hdr_view)]),
        ];
        Self {
            depth: target("depth", passes::DEPTH, SIZE),
            ids: target("ids", passes::IDS, SIZE),
            screen: target("screen", passes::SCREEN, SIZE),
            device: device.clone(),
            queue: queue.clone(),
            vertices: buffer("vertices", vertices, BufferUsages::VERTEX),
            objects: scene.objects.clone(),
            shadow,
            hdr,
            camera,
            pipelines,
            groups,
        }
    }

    /// Draws a frame into `screen`.
    pub fn draw(&self, camera: &Camera) {
        self.queue.write_buffer(&self.camera, 0, bytemuck::bytes_of(camera));
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let Pipelines { shadow, prepass, lit, tone } = &self.pipelines;
        let (clear, keep) = (wgpu::LoadOp::Clear(1.0), wgpu::LoadOp::Load);
        let scene_passes = [
            ("shadow", shadow, &[][..], (&self.shadow, clear)),
            ("prepass", prepass, &[], (&self.depth, clear)),
            ("lit", lit, &[&self.hdr, &self.ids], (&self.depth, keep)),
        ];
        for ((label, pipeline, colours, depth), group) in scene_passes.into_iter().zip(&self.groups)
        {
            let mut pass = passes::begin(&mut encoder, label, colours, Some(depth));
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, group, &[]);
            pass.set_vertex_buffer(0, self.vertices.slice(..));
            for (id, vertices) in (1..).zip(&self.objects) {
                pass.draw(vertices.clone(), id..id + 1);
            }
        }
        let mut pass = passes::begin(&mut encoder, "tone", &[&self.screen], None);
        pass.set_pipeline(tone);
        pass.set_bind_group(0, &self.groups[3], &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        self.queue.submit([encoder.finish()]);
    }
}

fn texture(
    label: &str,
    format: TextureFormat,
    [width, height]: [u32; 2],
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

fn view(texture: &wgpu::Texture) -> wgpu::TextureView {
    texture.create_view(&Default::default())
}

fn bind(
    device: &wgpu::Device,
    pipeline: &wgpu::RenderPipeline,
    resources: &[BindingResource],
) -> wgpu::BindGroup {
    let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
    let entries: &Vec<_> = &(0..).zip(resources.iter().cloned()).map(entry).collect();
    let layout = &pipeline.get_bind_group_layout(0);
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
}
