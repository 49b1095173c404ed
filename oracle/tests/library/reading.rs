//! Reading back: what was written comes back, by whichever way the usages allow.

use rstest::rstest;
use twinpass::{Gpu, Part, Texels};
use wgpu::util::{DeviceExt, TextureDataOrder};
use wgpu::{BufferUsages, TextureDimension, TextureFormat, TextureUsages};

use crate::support::{self, Draw, descriptor, gpus};

/// Every uncompressed format that can be uploaded.
#[rustfmt::skip]
const FORMATS: [TextureFormat; 45] = {
    use TextureFormat::*;
    [
        R8Unorm, R8Snorm, R8Uint, R8Sint, Rg8Unorm, Rg8Snorm, Rg8Uint, Rg8Sint,
        Rgba8Unorm, Rgba8UnormSrgb, Rgba8Snorm, Rgba8Uint, Rgba8Sint, Bgra8Unorm, Bgra8UnormSrgb,
        R16Unorm, R16Snorm, R16Uint, R16Sint, R16Float, Rg16Unorm, Rg16Snorm, Rg16Uint, Rg16Sint,
        Rg16Float, Rgba16Unorm, Rgba16Snorm, Rgba16Uint, Rgba16Sint, Rgba16Float,
        R32Uint, R32Sint, R32Float, Rg32Uint, Rg32Sint, Rg32Float, Rgba32Uint, Rgba32Sint,
        Rgba32Float, Rgb10a2Unorm, Rgb10a2Uint, Rg11b10Ufloat, Rgb9e5Ufloat, Stencil8, Depth16Unorm,
    ]
};

fn noise(length: usize) -> Vec<u8> {
    (0..length).map(|index| xxhash_rust::xxh3::xxh3_64(&index.to_le_bytes()) as u8).collect()
}

fn upload(gpu: &Gpu, descriptor: &wgpu::TextureDescriptor, bytes: &[u8]) -> wgpu::Texture {
    let order = TextureDataOrder::MipMajor;
    gpu.device().create_texture_with_data(gpu.queue(), descriptor, order, bytes)
}

fn values(texels: &Texels) -> Vec<f64> {
    let [width, height] = texels.size();
    (0..width * height).flat_map(|at| texels.values([at % width, at / width])).collect()
}

#[test]
fn every_format_comes_back_by_a_copy_and_by_a_shader() {
    for gpu in gpus() {
        for stored in FORMATS {
            if !gpu.device().features().contains(stored.required_features()) {
                continue;
            }
            let bytes = noise(37 * 21 * stored.block_copy_size(None).unwrap() as usize);
            let read =
                |usage| gpu.read(&upload(&gpu, &descriptor(stored, [37, 21], usage), &bytes));
            let copied = read(TextureUsages::COPY_SRC).unwrap();
            assert_eq!((copied.format(), copied.size()), (stored, [37, 21]));
            assert!(copied.bytes() == bytes, "{stored:?} on {gpu:?}");

            // Two patterns of bits may stand for one value, so it is the values that must agree.
            let loaded = read(TextureUsages::TEXTURE_BINDING).unwrap();
            for (copied, loaded) in values(&copied).into_iter().zip(values(&loaded)) {
                let agree = copied == loaded || copied.is_nan() && loaded.is_nan();
                assert!(agree, "{stored:?} on {gpu:?}: {copied} became {loaded}");
            }
        }
    }
}

#[rstest]
fn mips_layers_and_slices_can_be_chosen(
    #[values(TextureDimension::D2, TextureDimension::D3)] dimension: TextureDimension,
    #[values(
        TextureUsages::COPY_SRC,
        TextureUsages::TEXTURE_BINDING,
        TextureUsages::STORAGE_BINDING
    )]
    usage: TextureUsages,
) {
    let mut descriptor = descriptor(TextureFormat::R32Uint, [10, 6], usage);
    (descriptor.dimension, descriptor.mip_level_count) = (dimension, 2);
    descriptor.size.depth_or_array_layers = 4;
    let layers = if dimension == TextureDimension::D3 { 2 } else { 4 };
    let bytes = noise(960 + 60 * layers);
    for gpu in gpus() {
        let texture = upload(&gpu, &descriptor, &bytes);
        let whole = gpu.read(&texture).unwrap();
        assert_eq!((whole.size(), whole.layers(), &*whole.bytes()), ([10, 24], 4, &bytes[..960]));
        let level = gpu.read(Part::of(&texture).mip(1)).unwrap();
        assert_eq!((level.layers() as usize, &*level.bytes()), (layers, &bytes[960..]));
        let one = gpu.read(Part::of(&texture).mip(1).layer(1)).unwrap();
        assert_eq!((one.size(), &*one.bytes()), ([5, 3], &bytes[1020..1080]));
        assert_eq!(one, level.layer(1));
    }
}

#[test]
fn a_texture_of_one_dimension_is_a_row() {
    let mut descriptor = descriptor(TextureFormat::Rg8Uint, [9, 1], TextureUsages::TEXTURE_BINDING);
    descriptor.dimension = TextureDimension::D1;
    for gpu in gpus() {
        assert_eq!(gpu.read(&upload(&gpu, &descriptor, &noise(18))).unwrap().bytes(), noise(18));
    }
}

/// Covers the left of a picture 8 across, up to just past the middle of column 4, at a depth of a quarter.
const LEFT_SIDE: &str = "
    @vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
        return vec4(array(vec2(0.140625, -9.0), vec2(0.140625, 9.0), vec2(-9.0, 0.0))[index], 0.25, 1.0);
    }
    @fragment fn fragment() -> @location(0) vec4f { return vec4(2.5, -1.0, 0.0, 1.0); }";

#[rstest]
fn depth_and_stencil_come_back_with_each_sample(
    #[values(
        TextureFormat::Depth16Unorm,
        TextureFormat::Depth24Plus,
        TextureFormat::Depth24PlusStencil8,
        TextureFormat::Depth32Float
    )]
    format: TextureFormat,
    #[values((1, TextureUsages::COPY_SRC), (4, TextureUsages::COPY_SRC), (4, TextureUsages::TEXTURE_BINDING))]
    way: (u32, TextureUsages),
) {
    let (sample_count, usage) = way;
    for gpu in gpus() {
        let [colour, depth] = [TextureFormat::Rgba16Float, format].map(|format| {
            let descriptor = descriptor(format, [8, 2], usage | TextureUsages::RENDER_ATTACHMENT);
            gpu.device().create_texture(&wgpu::TextureDescriptor { sample_count, ..descriptor })
        });
        let draw = Draw { wgsl: LEFT_SIDE, vertices: 3, ..Draw::default() };
        Draw { colour: Some(&colour), depth: Some(&depth), ..draw }.submit(&gpu);

        let check = |part: Part, drawn: f64, cleared: f64| {
            let texels = gpu.read(part).unwrap();
            assert_eq!(texels.layers(), sample_count);
            // The standard samples lie 3, 7, 1 and 5 eighths across, and the edge 4.5.
            for (sample, covered) in (0..sample_count).zip([true, false, true, false]) {
                let row = [3, 4, 5].map(|x| texels.layer(sample).values([x, 1])[0]);
                let expected = [drawn, if covered { drawn } else { cleared }, cleared];
                let close = row.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1.0 / 65_535.0);
                assert!(close, "sample {sample} on {gpu:?} is {row:?}, not {expected:?}");
            }
        };
        check(Part::of(&colour), 2.5, 0.0);
        check(Part::of(&depth), 0.25, 1.0);
        if format.has_stencil_aspect() {
            check(Part::of(&depth).stencil(), 7.0, 3.0);
        }
    }
}

#[rstest]
fn compressed_texels_are_decoded(
    #[values(TextureUsages::COPY_SRC, TextureUsages::TEXTURE_BINDING)] usage: TextureUsages,
) {
    // Red and blue are the ends, and each row's indices are 0, 1, 1, 0.
    let block = [0x00, 0xf8, 0x1f, 0x00, 0x14, 0x14, 0x14, 0x14];
    let mut descriptor = descriptor(TextureFormat::Bc1RgbaUnormSrgb, [4, 4], usage);
    descriptor.mip_level_count = 2;
    let has_them =
        |gpu: &Gpu| gpu.device().features().contains(wgpu::Features::TEXTURE_COMPRESSION_BC);
    for gpu in gpus().filter(has_them) {
        let texture = upload(&gpu, &descriptor, &block.repeat(2));
        let texels = gpu.read(Part::of(&texture).mip(1)).unwrap();
        assert_eq!((texels.format(), texels.size()), (TextureFormat::Rgba8UnormSrgb, [2, 2]));
        assert_eq!(texels.bytes(), [255, 0, 0, 255, 0, 0, 255, 255].repeat(2));
    }
}

#[rstest]
fn a_buffer_comes_back_whole(
    #[values(
        BufferUsages::COPY_SRC,
        BufferUsages::MAP_READ,
        BufferUsages::STORAGE,
        BufferUsages::UNIFORM
    )]
    usage: BufferUsages,
    #[values((12, [3, 1]), (16_684, [1024, 5]))] shape: (usize, [u32; 2]),
) {
    let contents = &noise(shape.0);
    for gpu in gpus() {
        let descriptor = wgpu::util::BufferInitDescriptor { label: None, contents, usage };
        let buffer = gpu.device().create_buffer_init(&descriptor);
        let texels = gpu.read_buffer(&buffer, TextureFormat::R32Uint).unwrap();
        assert_eq!(texels.size(), shape.1);
        assert!(texels.bytes() == *contents, "{gpu:?}");
    }
}

#[test]
fn what_cannot_be_read_says_why() {
    let gpu = Gpu::builtin();
    let descriptor =
        descriptor(TextureFormat::Rgba8Unorm, [4, 4], TextureUsages::RENDER_ATTACHMENT);
    let target = gpu.device().create_texture(&descriptor);
    let destroyed = support::texture(&gpu, "gone", TextureFormat::R8Unorm, [4, 4]);
    destroyed.destroy();
    let (contents, usage) = (&[0; 12], BufferUsages::INDEX);
    let buffer = gpu.device().create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents,
        usage,
    });
    for (result, phrase) in [
        (
            gpu.read(&target),
            "only usage is RENDER_ATTACHMENT can't be read: add TextureUsages::COPY_SRC",
        ),
        (gpu.read(Part::of(&target).mip(1)), "has no mip level 1: its last is 0"),
        (gpu.read(Part::of(&target).layer(u32::MAX)), "has no layer 4294967295"),
        (gpu.read(Part::of(&target).stencil()), "4x4 Rgba8Unorm texture has no stencil"),
        (gpu.read(&destroyed), "'gone' label has been destroyed"),
        (gpu.read_buffer(&buffer, TextureFormat::R32Uint), "add BufferUsages::COPY_SRC"),
        (gpu.read_buffer(&buffer, TextureFormat::Rg32Uint), "12 bytes can't be read as Rg32Uint"),
        (gpu.read_buffer(&buffer, TextureFormat::Depth24Plus), "has no plain layout"),
        (Texels::from_bytes(TextureFormat::R16Uint, [2, 2], &[0; 7]), "take 8 bytes, not 7"),
        (Texels::from_bytes(TextureFormat::R16Uint, [0, 2], &[]), "has no texels"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(phrase), "{message}");
    }
    let message = Gpu::driver("no such thing").unwrap_err().to_string();
    assert!(message.contains("no adapter has `no such thing` in its name"), "{message}");
}

#[test]
fn a_device_of_ones_own_is_known_for_what_it_is() {
    for gpu in gpus() {
        let adopted = Gpu::new(gpu.device().clone(), gpu.queue().clone());
        assert_eq!(adopted.is_builtin(), adopted.name().starts_with("Twinpass"));
    }
}

#[rstest]
#[case(TextureFormat::Bgra8Unorm, "a.PNG", true)]
#[case(TextureFormat::Depth32Float, "new folder/a.exr", true)]
#[case(TextureFormat::Depth32Float, "a.png", false)]
fn texels_are_saved(#[case] format: TextureFormat, #[case] name: &str, #[case] exactly: bool) {
    let (folder, texels) =
        (support::Project::new(), Texels::from_bytes(format, [3, 2], &noise(24)).unwrap());
    texels.save(folder.root().join(name)).unwrap();
    let saved =
        twinpass_picture::lossless::decode(&std::fs::read(folder.root().join(name)).unwrap())
            .unwrap();
    assert_eq!((saved.size, saved.bytes() == noise(24)), ([3, 2], exactly));
    let message = texels.save(folder.root().join("a.jpg")).unwrap_err().to_string();
    assert!(message.contains("a.jpg: its name must end in .png or .exr"), "{message}");
}
