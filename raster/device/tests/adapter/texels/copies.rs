//! Copies of random boxes, in every format.

use wgpu::{Extent3d, Origin3d, TextureAspect, TextureDimension, TextureUsages};

use super::{Pair, Random, describe, integers};
use crate::support::Gpu;

const LEVELS: u32 = 3;

#[test]
fn copies_move_the_same_bytes() {
    Pair::check(|pair| {
        for (seed, format) in (0..).zip(pair.formats(TextureUsages::COPY_DST)) {
            // Of the depth aspects, only this one can be both written and read.
            let aspect = match format {
                wgpu::TextureFormat::Depth16Unorm => TextureAspect::DepthOnly,
                _ if format.has_stencil_aspect() => TextureAspect::StencilOnly,
                _ if format.has_depth_aspect() => continue,
                _ => TextureAspect::All,
            };
            let sliced = wgpu::Features::TEXTURE_COMPRESSION_BC_SLICED_3D;
            let has_volumes = aspect == TextureAspect::All
                && (!format.is_compressed() || pair.theirs.device.features().contains(sliced));
            for &dimension in
                &[TextureDimension::D2, TextureDimension::D3][..1 + usize::from(has_volumes)]
            {
                let descriptor =
                    wgpu::TextureDescriptor { dimension, ..describe(format, [20, 12, 5], LEVELS) };
                let name = format!("{format:?} in {dimension:?}");
                pair.agree(&name, 0.0, |gpu| shuffle(gpu, &descriptor, aspect, &mut Random(seed)));
            }
        }
    });
}

/// Writes to two textures and copies between them, then reads both.
fn shuffle(
    gpu: &Gpu,
    descriptor: &wgpu::TextureDescriptor,
    aspect: TextureAspect,
    random: &mut Random,
) -> Vec<f64> {
    let textures = [0, 1].map(|_| gpu.device.create_texture(descriptor));
    let (format, words) = (descriptor.format, random.words(16_384));
    let buffer = gpu.buffer(&words);
    for step in 0..12 {
        let levels = [0, 1].map(|_| random.word() % LEVELS);
        let levels = if format.is_depth_stencil_format() { [levels[0]; 2] } else { levels };
        let (origins, size) = boxes(descriptor, levels, random);
        let [to, from] = [0, 1].map(|end| wgpu::TexelCopyTextureInfo {
            texture: &textures[(step + end) % 2],
            mip_level: levels[end],
            origin: origins[end],
            aspect,
        });
        let offset = u64::from(random.word() % 64 * 16);
        let layout = wgpu::TexelCopyBufferLayout {
            offset,
            bytes_per_row: Some(512),
            rows_per_image: Some(13),
        };
        match step % 3 {
            0 => gpu.queue.write_texture(to, bytemuck::cast_slice(&words), layout, size),
            1 => gpu.submit(|encoder| {
                let source = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
                encoder.copy_buffer_to_texture(source, to, size);
            }),
            _ => gpu.submit(|encoder| {
                let [from, to] = [from, to]
                    .map(|end| wgpu::TexelCopyTextureInfo { aspect: TextureAspect::All, ..end });
                encoder.copy_texture_to_texture(from, to, size);
            }),
        }
    }
    let read = |texture| (0..LEVELS).flat_map(move |it| gpu.read_aspect::<u8>(texture, aspect, it));
    integers(textures.iter().flat_map(read).collect())
}

/// A box of whole blocks, and a place for it in each of two levels.
fn boxes(
    descriptor: &wgpu::TextureDescriptor,
    levels: [u32; 2],
    random: &mut Random,
) -> ([Origin3d; 2], Extent3d) {
    let (format, side) = (descriptor.format, descriptor.format.block_dimensions().0);
    let rooms = levels.map(|level| {
        let size = descriptor.mip_level_size(level).unwrap().physical_size(format);
        [size.width / side, size.height / side, size.depth_or_array_layers]
    });
    let size = [0, 1, 2].map(|axis| {
        let most = rooms[0][axis].min(rooms[1][axis]);
        let must_be_whole = axis < 2 && format.is_depth_stencil_format();
        if must_be_whole { most } else { 1 + random.word() % most }
    });
    let origins = rooms.map(|room| {
        let [x, y, z] = [0, 1, 2].map(|axis| random.word() % (room[axis] - size[axis] + 1));
        Origin3d { x: x * side, y: y * side, z }
    });
    let [width, height] = [size[0] * side, size[1] * side];
    (origins, Extent3d { width, height, depth_or_array_layers: size[2] })
}
