//! The textures and buffers that the passes write, kept from frame to frame while they fit.

use std::collections::HashMap;

use twinpass_frame::passes::{self, Attachment, Formats, Geometry};
use twinpass_frame::{Format, Frame};
use wgpu::{BufferUsages, TextureUsages};

use crate::context::Context;
use crate::{Error, texture_format};

/// Every attachment but the one that is shown, which is the caller's target. An idle pass's is a single texel,
/// so that the passes that may read it have something to bind.
pub(crate) struct Attachments {
    pub formats: Formats,
    target_format: wgpu::TextureFormat,
    made: HashMap<Attachment, (Shape, Memory)>,
}

#[derive(Clone, Copy, PartialEq)]
struct Shape {
    size: [u32; 2],
    format: Format,
}

enum Memory {
    Texture(wgpu::TextureView),
    Buffer(wgpu::Buffer),
}

impl Attachments {
    pub fn new(device: &wgpu::Device, target_format: wgpu::TextureFormat) -> Self {
        let packed = device.features().contains(wgpu::Features::RG11B10UFLOAT_RENDERABLE);
        let formats = if packed { Formats::Listed } else { Formats::WithoutRg11b10 };
        Self { formats, target_format, made: HashMap::new() }
    }

    /// Gives each attachment the size and format that `frame` asks of it.
    pub fn fit(&mut self, context: &Context, frame: &Frame) -> Result<(), Error> {
        let mut shapes = Vec::new();
        let shown = frame.shown();
        for attachment in passes::attachments().filter(|&it| it != shown) {
            let shape = if frame.runs(attachment.writer()) {
                let format = frame.format_of(attachment, self.formats);
                Shape { size: frame.size_of(attachment), format }
            } else {
                Shape { size: [1, 1], format: self.formats.of(attachment) }
            };
            shape.check(context, attachment)?;
            shapes.push((attachment, shape));
        }
        // The old go before the new come.
        self.made.retain(|&attachment, &mut (shape, _)| shapes.contains(&(attachment, shape)));
        for (attachment, shape) in shapes {
            let create = || (shape, shape.create(&context.device, attachment));
            self.made.entry(attachment).or_insert_with(create);
        }
        Ok(())
    }

    /// The format of a fitted attachment, or of the caller's target.
    pub fn format(&self, attachment: Attachment) -> wgpu::TextureFormat {
        self.made.get(&attachment).map_or(self.target_format, |(it, _)| texture_format(it.format))
    }

    pub fn view(&self, attachment: Attachment) -> Option<&wgpu::TextureView> {
        match &self.made.get(&attachment)?.1 {
            Memory::Texture(view) => Some(view),
            Memory::Buffer(_) => None,
        }
    }

    pub fn buffer(&self, attachment: Attachment) -> Option<&wgpu::Buffer> {
        match &self.made.get(&attachment)?.1 {
            Memory::Texture(_) => None,
            Memory::Buffer(buffer) => Some(buffer),
        }
    }

    pub fn resource(&self, attachment: Attachment) -> wgpu::BindingResource<'_> {
        match &self.made[&attachment].1 {
            Memory::Texture(view) => wgpu::BindingResource::TextureView(view),
            Memory::Buffer(buffer) => buffer.as_entire_binding(),
        }
    }
}

impl Shape {
    fn bytes(self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1]) * self.format.bytes() as u64
    }

    fn check(self, context: &Context, attachment: Attachment) -> Result<(), Error> {
        let ([width, height], geometry) = (self.size, attachment.writer().geometry);
        Error::require(width > 0 && height > 0, || format!("{attachment} is {width}x{height}"))?;
        let what = match geometry {
            Geometry::Skins => {
                let what = "the size in bytes of a buffer of skinned vertices";
                return context.check_storage(what, self.bytes());
            }
            Geometry::Casters => "the shadow map's longer side",
            _ => "the frame's longer side",
        };
        let limit = context.limits.max_texture_dimension_2d;
        Error::check(what, width.max(height).into(), limit.into())?;

        let format = texture_format(self.format);
        let features = format.guaranteed_format_features(context.device.features());
        let blends = features.allowed_usages.contains(TextureUsages::RENDER_ATTACHMENT)
            && features.flags.contains(wgpu::TextureFormatFeatureFlags::BLENDABLE)
            && format.has_color_aspect();
        if geometry != Geometry::Lights || blends {
            Ok(())
        } else {
            Err(Error::LightFormat(format))
        }
    }

    fn create(self, device: &wgpu::Device, attachment: Attachment) -> Memory {
        let (name, [width, height]) = (attachment.to_string(), self.size);
        let label = Some(&*name);
        if attachment.is_buffer() {
            return Memory::Buffer(device.create_buffer(&wgpu::BufferDescriptor {
                label,
                size: self.bytes(),
                usage: BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST,
                mapped_at_creation: false,
            }));
        }
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: texture_format(self.format),
            usage: TextureUsages::RENDER_ATTACHMENT
                | TextureUsages::TEXTURE_BINDING
                | TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        Memory::Texture(texture.create_view(&Default::default()))
    }
}
