//! A frozen pass's buffers and textures, made again on a device.

use std::collections::HashMap;

use naga::{ImageClass, TypeInner};
use twinpass_maths::format::Format;
use wgpu::{BufferUsages, Features, TextureFormat, TextureUsages};

use super::fill;
use crate::bindings::Entry;
use crate::buffer::Slice;
use crate::pinned;
use crate::tape::{Work, label_or};
use crate::texel::{Aspect, Texture, View, texel_format};

/// Each map is by the identity of what is frozen.
pub(super) struct Resources<'a> {
    pub device: &'a wgpu::Device,
    pinned: bool,
    buffers: HashMap<usize, wgpu::Buffer>,
    textures: HashMap<usize, wgpu::Texture>,
}

/// What a pass does with one texture.
struct Needs<'a> {
    texture: &'a Texture,
    usage: TextureUsages,
    view_formats: Vec<TextureFormat>,
}

impl<'a> Resources<'a> {
    pub fn upload(
        work: &Work,
        device: &'a wgpu::Device,
        queue: &wgpu::Queue,
        pinned: bool,
    ) -> Result<Self, String> {
        let mut made = Self { device, pinned, buffers: HashMap::new(), textures: HashMap::new() };
        for (Slice { buffer, .. }, _) in work.slices() {
            made.buffers.entry(buffer.identity()).or_insert_with(|| {
                let whole = buffer.whole();
                let copy = device.create_buffer(&wgpu::BufferDescriptor {
                    label: Some(&buffer.label),
                    size: whole.bytes.len() as u64,
                    usage: BufferUsages::VERTEX
                        | BufferUsages::INDEX
                        | BufferUsages::UNIFORM
                        | BufferUsages::STORAGE
                        | BufferUsages::COPY_SRC
                        | BufferUsages::COPY_DST,
                    mapped_at_creation: false,
                });
                whole.inspect(|bytes| queue.write_buffer(&copy, 0, bytes));
                copy
            });
        }
        for needs in made.needs(work) {
            let copy = made.create(&needs)?;
            fill::texture(device, queue, needs.texture, &copy);
            made.textures.insert(needs.texture.identity(), copy);
        }
        Ok(made)
    }

    pub fn buffer(&self, slice: &Slice) -> &wgpu::Buffer {
        &self.buffers[&slice.buffer.identity()]
    }

    pub fn slice(&self, slice: &Slice) -> wgpu::BufferSlice<'_> {
        self.buffer(slice).slice(slice.bytes.start as u64..slice.bytes.end as u64)
    }

    pub fn texture(&self, texture: &Texture) -> &wgpu::Texture {
        &self.textures[&texture.identity()]
    }

    /// A frozen attachment is the whole of its texture.
    pub fn attachment(&self, view: &View) -> wgpu::TextureView {
        self.texture(&view.texture).create_view(&Default::default())
    }

    /// A view to bind for this usage.
    pub fn view(&self, view: &View, usage: TextureUsages) -> wgpu::TextureView {
        let (range, format) = (view.descriptor.range, self.bound_format(view));
        self.texture(&view.texture).create_view(&wgpu::TextureViewDescriptor {
            label: None,
            format: (!format.is_depth_stencil_format()).then_some(format),
            dimension: Some(self.bound_dimension(view)),
            usage: Some(usage),
            aspect: range.aspect,
            base_mip_level: range.base_mip_level,
            mip_level_count: range.mip_level_count,
            base_array_layer: range.base_array_layer,
            array_layer_count: range.array_layer_count,
        })
    }

    /// A pinned shader takes the faces of a cube as layers.
    pub fn bound_dimension(&self, view: &View) -> wgpu::TextureViewDimension {
        let dimension = view.descriptor.dimension;
        if self.pinned { pinned::view_dimension(dimension) } else { dimension }
    }

    /// A pinned shader decodes sRGB itself.
    pub fn bound_format(&self, view: &View) -> TextureFormat {
        let format = self.format(view.descriptor.format);
        if self.pinned { format.remove_srgb_suffix() } else { format }
    }

    /// The format that holds the bits that the built-in adapter has for this one.
    pub fn format(&self, format: TextureFormat) -> TextureFormat {
        let has_float_with_stencil =
            self.device.features().contains(Features::DEPTH32FLOAT_STENCIL8);
        match format {
            TextureFormat::Depth24Plus => TextureFormat::Depth32Float,
            TextureFormat::Depth24PlusStencil8 if has_float_with_stencil => {
                TextureFormat::Depth32FloatStencil8
            }
            // Decoders differ in their last bits.
            _ if self.pinned && format.is_compressed() => {
                match texel_format(format, Aspect::Colour) {
                    Some(Format::R32Float) => TextureFormat::R32Float,
                    Some(Format::Rg32Float) => TextureFormat::Rg32Float,
                    Some(Format::Rgba16Float) => TextureFormat::Rgba16Float,
                    Some(Format::Rgba8UnormSrgb) => TextureFormat::Rgba8UnormSrgb,
                    _ => TextureFormat::Rgba8Unorm,
                }
            }
            _ => format,
        }
    }

    fn needs<'w>(&self, work: &'w Work) -> Vec<Needs<'w>> {
        let attached = work.attachments().into_iter().map(|attached| {
            let view = attached.view;
            (view, TextureUsages::RENDER_ATTACHMENT, self.format(view.descriptor.format))
        });
        let bound = work.uses().filter_map(|used| match used.entry {
            Entry::Texture { view, .. } => {
                Some((&**view, usage(used.ty()), self.bound_format(view)))
            }
            _ => None,
        });
        let (mut all, mut order) = (Vec::new(), HashMap::new());
        for (View { texture, .. }, usage, format) in attached.chain(bound) {
            let index = *order.entry(texture.identity()).or_insert(all.len());
            if index == all.len() {
                all.push(Needs { texture, usage, view_formats: Vec::new() });
            }
            let needs = &mut all[index];
            needs.usage |= usage;
            if !format.is_depth_stencil_format() && !needs.view_formats.contains(&format) {
                needs.view_formats.push(format);
            }
        }
        all
    }

    fn create(&self, needs: &Needs) -> Result<wgpu::Texture, String> {
        let (frozen, label) = (needs.texture.descriptor, &needs.texture.label);
        let format = self.format(frozen.format);
        let lacking = format.required_features() - self.device.features();
        if !lacking.is_empty() {
            let name = label_or(label, "with no label");
            return Err(format!("its texture `{name}` is {format:?}, which needs {lacking}"));
        }
        let mut usage = needs.usage | TextureUsages::COPY_SRC | TextureUsages::TEXTURE_BINDING;
        let mut view_formats = needs.view_formats.clone();
        if fill::is_drawn(&frozen) {
            usage |= TextureUsages::RENDER_ATTACHMENT;
            view_formats.push(format.remove_srgb_suffix());
        } else {
            usage |= TextureUsages::COPY_DST;
        }
        view_formats.retain(|&other| other != format);
        Ok(self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: frozen.size,
            mip_level_count: frozen.levels,
            sample_count: frozen.samples,
            dimension: frozen.dimension,
            format,
            usage,
            view_formats: &view_formats,
        }))
    }
}

/// What a texture must allow, to be bound to a variable of this type.
pub(super) fn usage(ty: &TypeInner) -> TextureUsages {
    match ty {
        TypeInner::Image { class: ImageClass::Storage { .. }, .. } => {
            TextureUsages::STORAGE_BINDING
        }
        _ => TextureUsages::TEXTURE_BINDING,
    }
}
