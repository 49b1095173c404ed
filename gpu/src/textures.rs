//! Uploads the three kinds of texture: a material's maps, the lights' slides, and bakes.

use twinpass_frame::{Bake, Format, Slides, Texture};
use wgpu::util::{DeviceExt, TextureDataOrder};

use crate::context::Context;
use crate::{Error, texture_format};

pub(crate) fn map(
    context: &Context,
    &Texture { size, ref texels }: &Texture,
    format: Format,
) -> Result<wgpu::TextureView, Error> {
    let shape = Shape { size, layers: 1, levels: Texture::level_sizes(size).len(), format };
    shape.check(context, ["a texture's longer side", "a texture's number of layers"])?;
    Ok(context.hook.view(&shape.upload(context, bytemuck::cast_slice(texels))?))
}

pub(crate) fn slides(context: &Context, slides: &Slides) -> Result<wgpu::TextureView, Error> {
    let &Slides { size: size @ [width, height], ref texels } = slides;
    let count = texels.len().checked_div(width as usize * height as usize).unwrap_or(0);
    // A hook's plain view of a single layer is not an array, so a lone slide is stored twice.
    let copies = if count == 1 { 2 } else { 1 };
    let shape = Shape { size, layers: count * copies, levels: 1, format: Format::Rgba8UnormSrgb };
    shape.check(context, ["a slide's longer side", "the number of slides"])?;
    Ok(context.hook.view(&shape.upload(context, bytemuck::cast_slice(&texels.repeat(copies)))?))
}

pub(crate) fn bake(context: &Context, bake: &Bake) -> Result<wgpu::TextureView, Error> {
    let (format, side) = (bake.format(), Bake::SIDE as usize);
    let rows = bake.bytes().len().div_ceil(side * format.bytes()).max(1);
    let size = [Bake::SIDE, rows.min(side) as u32];
    let shape = Shape { size, layers: rows.div_ceil(side), levels: 1, format };
    shape.check(context, ["a bake's width", "a bake's number of layers"])?;
    let mut bytes = vec![0; shape.bytes()];
    bytes[..bake.bytes().len()].copy_from_slice(bake.bytes());
    let dimension = Some(wgpu::TextureViewDimension::D2Array);
    let view = wgpu::TextureViewDescriptor { dimension, ..Default::default() };
    Ok(shape.upload(context, &bytes)?.create_view(&view))
}

pub(crate) struct Shape {
    pub size: [u32; 2],
    pub layers: usize,
    pub levels: usize,
    pub format: Format,
}

impl Shape {
    pub fn check(&self, context: &Context, [side, layers]: [&'static str; 2]) -> Result<(), Error> {
        let (limits, [width, height]) = (&context.limits, self.size);
        Error::check(side, width.max(height).into(), limits.max_texture_dimension_2d.into())?;
        Error::check(layers, self.layers as u64, limits.max_texture_array_layers.into())
    }

    fn bytes(&self) -> usize {
        let levels = Texture::level_sizes(self.size).take(self.levels);
        let texels: usize = levels.map(|[width, height]| width as usize * height as usize).sum();
        texels * self.layers * self.format.bytes()
    }

    pub fn upload(&self, context: &Context, bytes: &[u8]) -> Result<wgpu::Texture, Error> {
        let &Self { size: [width, height], layers, levels, format } = self;
        Error::require(!bytes.is_empty() && bytes.len() == self.bytes(), || {
            let texels = bytes.len() / format.bytes();
            format!("a texture of {width}x{height} can't be made of {texels} texels")
        })?;
        let format = texture_format(format);
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: layers as u32 },
            mip_level_count: levels as u32,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[format.remove_srgb_suffix()],
        };
        let Context { device, queue, .. } = context;
        Ok(device.create_texture_with_data(queue, &descriptor, TextureDataOrder::MipMajor, bytes))
    }
}
