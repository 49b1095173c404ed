//! Reading a buffer, by whichever of its usages allows it.

use std::num::NonZeroU64;

use wgpu::BufferUsages;

use super::{BAND_BYTES, Driver, LABEL};
use crate::Error;

/// The most of a buffer that one dispatch loads: 65,535 workgroups can cover it.
const STORAGE_WINDOW_BYTES: u64 = 8 << 20;
/// The least that any adapter allows a uniform binding.
const UNIFORM_WINDOW_BYTES: u64 = 16 << 10;
/// Any adapter lets a binding start at a multiple of this.
const OFFSET_BYTES: u64 = 256;

impl Driver {
    /// Every byte of `buffer`.
    pub fn read_bytes(&self, buffer: &wgpu::Buffer) -> Result<Vec<u8>, Error> {
        let (usage, size) = (buffer.usage(), buffer.size());
        self.guarded(|| {
            if !size.is_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT) {
                Err(Error::Usage(format!(
                    "a buffer of {size} bytes can't be read: wgpu needs a multiple of 4"
                )))
            } else if usage.contains(BufferUsages::COPY_SRC) {
                self.copy_bytes(buffer)
            } else if usage.contains(BufferUsages::MAP_READ) {
                // A write to the queue waits for a submission.
                self.queue.submit([]);
                let mut bytes = Vec::new();
                self.map(buffer, &mut |mapped| bytes.extend(mapped)).map(|()| bytes)
            } else if usage.intersects(BufferUsages::STORAGE | BufferUsages::UNIFORM) {
                self.load_bytes(buffer)
            } else {
                Err(Error::Usage(format!(
                    "a buffer whose only usage is {} can't be read: add BufferUsages::COPY_SRC",
                    usage.iter_names().map(|(name, _)| name).collect::<Vec<_>>().join(" | ")
                )))
            }
        })
    }

    fn copy_bytes(&self, buffer: &wgpu::Buffer) -> Result<Vec<u8>, Error> {
        let staging = self.staging(buffer.size().min(BAND_BYTES.into()));
        let mut bytes = Vec::with_capacity(buffer.size() as usize);
        for start in (0..buffer.size()).step_by(BAND_BYTES as usize) {
            let size = staging.size().min(buffer.size() - start);
            let mut encoder = self.device.create_command_encoder(&Default::default());
            encoder.copy_buffer_to_buffer(buffer, start, &staging, 0, size);
            self.queue.submit([encoder.finish()]);
            self.map(&staging, &mut |mapped| bytes.extend(&mapped[..size as usize]))?;
        }
        Ok(bytes)
    }

    fn load_bytes(&self, buffer: &wgpu::Buffer) -> Result<Vec<u8>, Error> {
        let is_storage = buffer.usage().contains(BufferUsages::STORAGE);
        let mut bytes = Vec::with_capacity(buffer.size() as usize);
        while (bytes.len() as u64) < buffer.size() {
            let (offset, left) = (bytes.len() as u64, buffer.size() - bytes.len() as u64);
            let size = match left {
                _ if is_storage => left.min(STORAGE_WINDOW_BYTES),
                // What is left over must start where a binding may.
                _ if left > OFFSET_BYTES && !left.is_multiple_of(16) => {
                    (left - left % OFFSET_BYTES).min(UNIFORM_WINDOW_BYTES)
                }
                _ => left.min(UNIFORM_WINDOW_BYTES),
            };
            let words = size as u32 / 4;
            let source = if is_storage { storage_shader() } else { uniform_shader(words) };
            let loaded = self.scratch(size, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
            let binding = wgpu::BufferBinding { buffer, offset, size: NonZeroU64::new(size) };
            let resources = [wgpu::BindingResource::Buffer(binding), loaded.as_entire_binding()];
            self.dispatch(&source, &resources, words.div_ceil(64));
            bytes.extend(self.copy_bytes(&loaded)?);
        }
        Ok(bytes)
    }

    fn dispatch(&self, source: &str, resources: &[wgpu::BindingResource], workgroups: u32) {
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: LABEL,
            layout: None,
            module: &self.module(source),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: LABEL,
            timestamp_writes: None,
        });
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &self.bind(&pipeline.get_bind_group_layout(0), resources), &[]);
        pass.dispatch_workgroups(workgroups, 1, 1);
        drop(pass);
        self.queue.submit([encoder.finish()]);
    }
}

fn storage_shader() -> String {
    shader("var<storage> source: array<u32>;", "loaded[id.x] = source[id.x];")
}

/// A uniform array's elements take 16 bytes, so any other length is read as a struct of words.
fn uniform_shader(words: u32) -> String {
    if words.is_multiple_of(4) {
        let declaration = format!("var<uniform> source: array<vec4u, {}>;", words / 4);
        return shader(&declaration, "loaded[id.x] = source[id.x / 4][id.x % 4];");
    }
    let fields: String = (0..words).map(|at| format!("word_{at}: u32,")).collect();
    let loads: String = (0..words).map(|at| format!("source.word_{at},")).collect();
    shader(
        &format!("var<uniform> source: Words; struct Words {{ {fields} }}"),
        &format!("var words = array({loads}); loaded[id.x] = words[id.x];"),
    )
}

fn shader(declaration: &str, body: &str) -> String {
    format!(
        "@group(0) @binding(0) {declaration}
        @group(0) @binding(1) var<storage, read_write> loaded: array<u32>;

        @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {{
            if id.x < arrayLength(&loaded) {{ {body} }}
        }}"
    )
}
