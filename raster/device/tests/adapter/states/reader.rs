//! Reads every sample of an attachment. Copies can't: they refuse multisampling and Depth24Plus.

use std::cell::RefCell;
use std::collections::BTreeMap;

use wgpu::{BindingResource, TextureAspect, TextureFormat, TextureSampleType};

use crate::support::Gpu;

pub struct Reader<'a> {
    pub gpu: &'a Gpu,
    /// By their source.
    pipelines: RefCell<BTreeMap<String, wgpu::ComputePipeline>>,
}

/// One aspect of one attachment, as `textureLoad` gives it without sRGB decoding.
#[derive(PartialEq)]
pub struct Picture {
    pub format: TextureFormat,
    pub samples: u32,
    /// A colour's.
    pub location: Option<usize>,
    /// By row, then column, then sample.
    pub texels: Vec<[u32; 4]>,
}

impl<'a> Reader<'a> {
    pub fn new(gpu: &'a Gpu) -> Self {
        Self { gpu, pipelines: RefCell::default() }
    }

    pub fn read(&self, texture: &wgpu::Texture, aspect: TextureAspect) -> Picture {
        let (gpu, samples) = (self.gpu, texture.sample_count());
        let format = texture.format().aspect_specific_format(aspect).unwrap();
        let kind = if samples > 1 { "multisampled_2d" } else { "2d" };
        let (declared, loaded) = match format.sample_type(None, None).unwrap() {
            TextureSampleType::Depth => (format!("depth_{kind}"), "vec4f"),
            TextureSampleType::Float { .. } => (format!("{kind}<f32>"), "vec4f"),
            TextureSampleType::Sint => (format!("{kind}<i32>"), "vec4i"),
            TextureSampleType::Uint => (format!("{kind}<u32>"), "vec4u"),
        };
        let source = format!(
            "@group(0) @binding(0) var picture: texture_{declared};
            @group(0) @binding(1) var<storage, read_write> texels: array<vec4u>;
            @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {{
                let width = textureDimensions(picture).x;
                let pixel = vec2(id.x / {samples}u % width, id.x / {samples}u / width);
                if id.x < arrayLength(&texels) {{
                    texels[id.x] = bitcast<vec4u>({loaded}(textureLoad(picture, pixel, i32(id.x % {samples}u))));
                }}
            }}"
        );
        let mut pipelines = self.pipelines.borrow_mut();
        let pipeline =
            pipelines.entry(source).or_insert_with_key(|it| gpu.compute_pipeline(it, None, &[]));

        let count = texture.width() * texture.height() * samples;
        let descriptor = wgpu::TextureViewDescriptor {
            format: Some(format.remove_srgb_suffix()),
            aspect,
            ..Default::default()
        };
        let (view, buffer) =
            (texture.create_view(&descriptor), gpu.buffer(&vec![[0u32; 4]; count as usize]));
        let resources = [BindingResource::TextureView(&view), buffer.as_entire_binding()];
        let group = gpu.group(&pipeline.get_bind_group_layout(0), &resources);
        gpu.submit(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.dispatch_workgroups(count.div_ceil(64), 1, 1);
        });
        Picture { format, samples, location: None, texels: gpu.read_buffer(&buffer) }
    }
}
