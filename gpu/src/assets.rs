//! Meshes, textures and materials on the device, uploaded once and kept while frames use them.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use twinpass_frame::uniforms::Paint;
use twinpass_frame::{Format, Frame, Material, Mesh, Sampler, Slot, Texture};
use wgpu::util::DeviceExt;

use crate::interface::{self, Binding};
use crate::{Error, Hook, SamplerBinding, texture_format};

#[derive(Clone)]
pub(crate) struct Buffers {
    pub positions: wgpu::Buffer,
    pub attributes: wgpu::Buffer,
    pub indices: wgpu::Buffer,
}

pub(crate) struct Assets {
    pub material_layout: wgpu::BindGroupLayout,
    meshes: Cache<Mesh, Buffers>,
    materials: Cache<Material, wgpu::BindGroup>,
    /// Linear, then sRGB.
    textures: [Cache<Texture, wgpu::TextureView>; 2],
    samplers: HashMap<Sampler, SamplerBinding>,
    /// Fills a slot that has no map, and is never read.
    placeholder: Arc<Texture>,
}

impl Assets {
    pub fn new(device: &wgpu::Device, hook: &dyn Hook) -> Self {
        Self {
            material_layout: interface::layout(device, hook, &interface::material_group()),
            meshes: Cache::default(),
            materials: Cache::default(),
            textures: Default::default(),
            samplers: HashMap::new(),
            placeholder: Arc::new(Texture { size: [1, 1], texels: vec![u32::MAX] }),
        }
    }

    /// The buffers and the material of each draw. Whatever `frame` doesn't use is dropped.
    pub fn upload(
        &mut self,
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        hook: &dyn Hook,
        frame: &Frame,
    ) -> Result<Vec<(Buffers, wgpu::BindGroup)>, Error> {
        let mut uploaded = Vec::with_capacity(frame.draws.len());
        for draw in &frame.draws {
            let buffers = self.meshes.get(&draw.mesh, || upload_mesh(device, &draw.mesh))?;
            let material = &draw.material;
            let mut maps = Vec::new();
            for slot in Slot::ALL {
                let map = material.map(slot);
                let (texture, format) =
                    (map.map_or(&self.placeholder, |it| &it.texture), slot.format());
                let view = self.textures[usize::from(format == Format::Rgba8UnormSrgb)]
                    .get(texture, || {
                        Ok(hook.view(&upload_texture(device, queue, texture, format)?))
                    })?;
                let sampler = map.map(|it| it.sampler).unwrap_or_default();
                let sampler =
                    self.samplers.entry(sampler).or_insert_with(|| hook.sampler(device, sampler));
                maps.push((view, sampler.clone()));
            }
            let group = self.materials.get(material, || {
                let paint =
                    buffer(device, wgpu::BufferUsages::UNIFORM, &[Paint::from(&**material)])?;
                let resources =
                    interface::material_group().into_iter().map(|binding| match binding {
                        Binding::Texture(slot) => {
                            wgpu::BindingResource::TextureView(&maps[slot as usize].0)
                        }
                        Binding::Sampler(slot) => maps[slot as usize].1.resource(),
                        _ => paint.as_entire_binding(),
                    });
                Ok(interface::bind_group(device, &self.material_layout, resources))
            })?;
            uploaded.push((buffers, group));
        }
        self.meshes.end_frame();
        self.materials.end_frame();
        self.textures.iter_mut().for_each(Cache::end_frame);
        Ok(uploaded)
    }
}

pub(crate) fn buffer<T: bytemuck::Pod>(
    device: &wgpu::Device,
    usage: wgpu::BufferUsages,
    items: &[T],
) -> Result<wgpu::Buffer, Error> {
    let contents = bytemuck::cast_slice(items);
    Error::check(
        "a buffer's size in bytes",
        contents.len() as u64,
        device.limits().max_buffer_size,
    )?;
    Ok(device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents,
        usage,
    }))
}

fn upload_mesh(device: &wgpu::Device, mesh: &Mesh) -> Result<Buffers, Error> {
    Ok(Buffers {
        positions: buffer(device, wgpu::BufferUsages::VERTEX, &mesh.positions)?,
        attributes: buffer(device, wgpu::BufferUsages::VERTEX, &mesh.attributes)?,
        indices: buffer(device, wgpu::BufferUsages::INDEX, &mesh.indices)?,
    })
}

fn upload_texture(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    &Texture { size: [width, height], ref texels }: &Texture,
    format: Format,
) -> Result<wgpu::Texture, Error> {
    let limit = device.limits().max_texture_dimension_2d;
    Error::check("a texture's longer side", width.max(height).into(), limit.into())?;
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: Texture::level_sizes([width, height]).len() as u32,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: texture_format(format),
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[wgpu::TextureFormat::Rgba8Unorm],
    };
    let order = wgpu::util::TextureDataOrder::MipMajor;
    Ok(device.create_texture_with_data(queue, &descriptor, order, bytemuck::cast_slice(texels)))
}

/// What was made from each shared asset. A weak hold on the asset keeps its address from being reused.
struct Cache<A, T>(HashMap<usize, Entry<A, T>>);

struct Entry<A, T> {
    _asset: Weak<A>,
    made: T,
    used: bool,
}

impl<A, T> Default for Cache<A, T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<A, T: Clone> Cache<A, T> {
    fn get(&mut self, asset: &Arc<A>, make: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let address = Arc::as_ptr(asset).addr();
        if let Some(entry) = self.0.get_mut(&address) {
            entry.used = true;
            return Ok(entry.made.clone());
        }
        let made = make()?;
        self.0.insert(
            address,
            Entry { _asset: Arc::downgrade(asset), made: made.clone(), used: true },
        );
        Ok(made)
    }

    fn end_frame(&mut self) {
        self.0.retain(|_, entry| std::mem::take(&mut entry.used));
    }
}
