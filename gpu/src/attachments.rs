//! The textures and buffers that the passes write, kept from frame to frame while they fit.
//!
//! wgpu can't place two textures in one allocation. So memory is reused by handing a whole texture
//! to a later attachment of its format, which draws into the top left corner if it is smaller.

use std::collections::HashMap;

use twinpass_frame::passes::{self, Attachment, Formats, Geometry, Pass};
use twinpass_frame::{Format, Frame};
use twinpass_memory::{Lifetime, Lifetimes};
use wgpu::{BufferUsages, TextureUsages};

use crate::context::Context;
use crate::{Error, texture_format};

/// A texture hosts nothing that is more than this many times smaller: a pass clears all of it,
/// and so small a guest would save next to nothing.
const MOST_OVERSIZE: u64 = 16;

/// Every attachment of a frame but the one that is shown, which is the caller's target.
pub(crate) struct Attachments {
    pub formats: Formats,
    target_format: wgpu::TextureFormat,
    /// What has been allocated, by the attachment whose shape it has.
    made: HashMap<Attachment, (Shape, Memory)>,
    /// For each attachment, which of those it lies in.
    hosts: HashMap<Attachment, Attachment>,
    /// A single texel of each kind, to bind for an input that a frame doesn't read.
    blanks: HashMap<Shape, Memory>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Shape {
    /// With each pixel's samples side by side, as [`Frame::size_of`] counts them.
    size: [u32; 2],
    format: Format,
    samples: u32,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Buffer,
    Texture,
    StorageTexture,
}

/// Where an attachment's texels lie.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Memory {
    /// In the top left corner of this, which may be larger.
    Texture(wgpu::TextureView),
    /// In this, which is a compute pass's.
    Buffer(wgpu::Buffer),
}

/// How many bytes of textures and buffers a renderer with these `formats` allocates for the
/// attachments of `frame`, before a driver's padding. The caller's target is not among them.
pub fn attachment_bytes(frame: &Frame, formats: Formats, lifetimes: &Lifetimes) -> u64 {
    allocations(frame, formats, lifetimes).iter().map(|(shape, _)| shape.bytes()).sum()
}

/// What must be allocated, each with the attachments that take turns in it.
fn allocations(
    frame: &Frame,
    formats: Formats,
    lifetimes: &Lifetimes,
) -> Vec<(Shape, Vec<Lifetime>)> {
    let (shown, shape) = (frame.shown(), |it| Shape::of(it, frame, formats));
    let can_host = |host, guest: &Lifetime| {
        let (room, wanted) = (shape(host), shape(guest.attachment));
        let fits = room == wanted || can_take_a_corner(guest) && room.has_a_corner_for(wanted);
        fits && ![host, guest.attachment].contains(&shown)
    };
    let groups = lifetimes.share(|it| shape(it).bytes(), can_host).into_iter();
    let groups = groups.filter(|group| group[0].attachment != shown);
    groups.map(|group| (shape(group[0].attachment), group)).collect()
}

/// All that one pass draws into must be of one size, and what a caller reads must be of its own.
fn can_take_a_corner(guest: &Lifetime) -> bool {
    let Pass { colours, depth, .. } = guest.attachment.writer();
    colours.len() == 1 && depth.attachment().is_none() && !guest.is_kept()
}

impl Attachments {
    pub fn new(device: &wgpu::Device, target_format: wgpu::TextureFormat) -> Self {
        let packed = device.features().contains(wgpu::Features::RG11B10UFLOAT_RENDERABLE);
        let formats = if packed { Formats::Listed } else { Formats::WithoutRg11b10 };
        let mut blanks = HashMap::new();
        for shape in passes::attachments().map(|it| Shape::blank(it, formats)) {
            blanks.entry(shape).or_insert_with(|| shape.create(device, "blank"));
        }
        Self { formats, target_format, made: HashMap::new(), hosts: HashMap::new(), blanks }
    }

    /// Gives each attachment of `frame` memory that is its own for its lifetime.
    pub fn fit(
        &mut self,
        context: &Context,
        frame: &Frame,
        lifetimes: &Lifetimes,
    ) -> Result<(), Error> {
        for attachment in frame.attachments() {
            Shape::of(attachment, frame, self.formats).check(context, attachment)?;
        }
        let wanted = allocations(frame, self.formats, lifetimes);
        // The old go before the new come.
        self.made.retain(|&host, (shape, _)| {
            wanted.iter().any(|(it, group)| (*it, group[0].attachment) == (*shape, host))
        });
        self.hosts.clear();
        for (shape, group) in wanted {
            let host = group[0].attachment;
            let create = || (shape, shape.create(&context.device, &host.to_string()));
            self.made.entry(host).or_insert_with(create);
            self.hosts.extend(group.iter().map(|guest| (guest.attachment, host)));
        }
        Ok(())
    }

    /// The format of a fitted attachment, or of the caller's target.
    pub fn format(&self, attachment: Attachment) -> wgpu::TextureFormat {
        self.view(attachment).map_or(self.target_format, |view| view.texture().format())
    }

    pub fn memory(&self, attachment: Attachment) -> Option<&Memory> {
        Some(&self.made[self.hosts.get(&attachment)?].1)
    }

    pub fn view(&self, attachment: Attachment) -> Option<&wgpu::TextureView> {
        match self.memory(attachment)? {
            Memory::Texture(view) => Some(view),
            Memory::Buffer(_) => None,
        }
    }

    pub fn buffer(&self, attachment: Attachment) -> Option<&wgpu::Buffer> {
        match self.memory(attachment)? {
            Memory::Texture(_) => None,
            Memory::Buffer(buffer) => Some(buffer),
        }
    }

    /// What to bind for an attachment: a blank if its pass is idle.
    pub fn resource(&self, attachment: Attachment) -> wgpu::BindingResource<'_> {
        self.memory(attachment).unwrap_or_else(|| self.blank(attachment)).resource()
    }

    /// What `pass` binds for an input. One that it doesn't read in this frame is a blank too, since
    /// its memory may by now be the very thing that the pass draws into.
    pub fn input(
        &self,
        frame: &Frame,
        pass: &Pass,
        input: Attachment,
    ) -> wgpu::BindingResource<'_> {
        match frame.inputs(pass).any(|it| it == input) {
            true => self.resource(input),
            false => self.blank(input).resource(),
        }
    }

    fn blank(&self, attachment: Attachment) -> &Memory {
        &self.blanks[&Shape::blank(attachment, self.formats)]
    }
}

impl Memory {
    fn resource(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Texture(view) => wgpu::BindingResource::TextureView(view),
            Self::Buffer(buffer) => buffer.as_entire_binding(),
        }
    }
}

impl Shape {
    fn of(attachment: Attachment, frame: &Frame, formats: Formats) -> Self {
        let (size, format) = (frame.size_of(attachment), frame.format_of(attachment, formats));
        Self { size, format, ..Self::blank(attachment, formats) }
    }

    fn blank(attachment: Attachment, formats: Formats) -> Self {
        let kind = match attachment {
            it if it.is_buffer() => Kind::Buffer,
            it if it.is_storage_texture() => Kind::StorageTexture,
            _ => Kind::Texture,
        };
        let samples = attachment.writer().samples();
        Self { size: [samples.isqrt(); 2], format: formats.of(attachment), samples, kind }
    }

    /// The width and height of its texture.
    fn pixels(self) -> [u32; 2] {
        self.size.map(|side| side / self.samples.isqrt())
    }

    fn bytes(self) -> u64 {
        let texels = u64::from(self.size[0]) * u64::from(self.size[1]);
        texels.saturating_mul(self.format.bytes() as u64)
    }

    fn has_a_corner_for(self, guest: Self) -> bool {
        guest.kind == Kind::Texture
            && self == Self { size: self.size, ..guest }
            && (0..2).all(|axis| guest.size[axis] <= self.size[axis])
            && self.bytes() <= guest.bytes().saturating_mul(MOST_OVERSIZE)
    }

    fn check(self, context: &Context, attachment: Attachment) -> Result<(), Error> {
        let ([width, height], geometry) = (self.pixels(), attachment.writer().geometry);
        Error::require(width > 0 && height > 0, || format!("{attachment} is {width}x{height}"))?;
        let what = match geometry {
            Geometry::Skins | Geometry::Patches => {
                let what = "the size in bytes of a buffer of vertices";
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

    fn create(self, device: &wgpu::Device, name: &str) -> Memory {
        let (label, [width, height]) = (Some(name), self.pixels());
        if self.kind == Kind::Buffer {
            return Memory::Buffer(device.create_buffer(&wgpu::BufferDescriptor {
                label,
                size: self.bytes(),
                usage: BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST,
                mapped_at_creation: false,
            }));
        }
        let mut usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        usage.set(TextureUsages::COPY_SRC, self.samples == 1);
        usage.set(TextureUsages::STORAGE_BINDING, self.kind == Kind::StorageTexture);
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: self.samples,
            dimension: wgpu::TextureDimension::D2,
            format: texture_format(self.format),
            usage,
            view_formats: &[],
        });
        Memory::Texture(texture.create_view(&Default::default()))
    }
}
