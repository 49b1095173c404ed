use twinpass::twin::maths::*;
use twinpass::twin::{Fragment, Interpolation, Output, Texture, Twin, Vertex};
use twinpass::{Capture, Gpu, Texels};
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, TextureFormat, TextureUsages};

use crate::support::{Draw, Project, descriptor, texture};

/// A floor that runs from behind the camera into the distance, so that it is clipped and minified.
const WGSL: &str = "
    @group(0) @binding(0) var tiles: texture_2d<f32>;
    @group(0) @binding(1) var smooth_tiles: sampler;
    struct Varyings {
        @builtin(position) position: vec4f,
        @location(0) uv: vec2f,
        @location(1) @interpolate(linear) across: f32,
        @location(2) @interpolate(flat) first: f32,
    }
    @vertex fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
        let at = array(vec2(-3.0, -0.5), vec2(4.0, 1.5), vec2(0.3, 9.0))[index];
        return Varyings(vec4(at.x, at.y * 0.8 - 1.4, at.y - 0.1, at.y), at * 1.7, at.x, at.y);
    }
    @fragment fn fragment(in: Varyings) -> @location(0) vec4f {
        let colour = textureSample(tiles, smooth_tiles, in.uv);
        let slope = dpdy(in.uv.x * in.uv.y);
        if fract(in.uv.y) > 0.8 { discard; }
        let shade = normalize(colour.rgb + in.first).x + sin(in.across) + pow(colour.g, 2.2);
        return vec4(shade, slope, smoothstep(0.1, 0.9, colour.b), textureLoad(tiles, vec2(1, 2), 1).a);
    }";

struct Floor {
    tiles: Texture,
    gamma: f32,
}

impl Twin<4> for Floor {
    fn vertex(&self, vertex: Vertex) -> (Vec4, [f32; 4]) {
        let [x, y] = [[-3.0, -0.5], [4.0, 1.5], [0.3, 9.0]][vertex.index as usize];
        (vec4(x, y * 0.8 - 1.4, y - 0.1, y), [x * 1.7, y * 1.7, x, y])
    }

    fn fragment(&self, fragment: &Fragment<4>, output: &mut Output) {
        let [_, v, across, first] = fragment.varyings;
        let colour = fragment.sample(&self.tiles, |it| vec2(it.varyings[0], it.varyings[1]));
        let [_, slope] = fragment.derivatives(|it| it.varyings[0] * it.varyings[1]);
        output.discard = fract(v) > 0.8;
        let shade = (colour.xyz() + first).normalize().x + sin(across) + pow(colour.y, self.gamma);
        output.colours[0] =
            vec4(shade, slope, smoothstep(0.1, 0.9, colour.z), self.tiles.load([1, 2], 1).w);
    }

    fn interpolation(&self, varying: usize) -> Interpolation {
        use Interpolation::{Flat, Linear, Perspective};
        [Perspective, Perspective, Linear, Flat][varying]
    }
}

fn draw(gamma: f32) -> (Capture, Floor) {
    let (gpu, format) = (Gpu::builtin(), TextureFormat::Rgba8UnormSrgb);
    let noise = |side: u32| Vec::from_iter((0..4 * side * side).map(|it| (it * it * 7 / 3) as u8));
    let sides = [16, 8, 4, 2];
    let tiles = gpu.device().create_texture_with_data(
        gpu.queue(),
        &wgpu::TextureDescriptor {
            mip_level_count: 4,
            ..descriptor(format, [16; 2], TextureUsages::TEXTURE_BINDING)
        },
        Default::default(),
        &sides.map(noise).concat(),
    );
    let sampler = wgpu::SamplerDescriptor {
        address_mode_u: wgpu::AddressMode::Repeat,
        address_mode_v: wgpu::AddressMode::MirrorRepeat,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        lod_max_clamp: 2.5,
        ..Default::default()
    };
    let draw = Draw {
        label: "floor",
        wgsl: WGSL,
        vertices: 3,
        colour: Some(&texture(&gpu, "light", TextureFormat::Rgba32Float, [64, 48])),
        depth: Some(&texture(&gpu, "depth", TextureFormat::Depth32Float, [64, 48])),
        resources: &[
            BindingResource::TextureView(&tiles.create_view(&Default::default())),
            BindingResource::Sampler(&gpu.device().create_sampler(&sampler)),
        ],
    };
    let levels = sides.map(|side| Texels::from_bytes(format, [side; 2], &noise(side)).unwrap());
    let twin = Floor { tiles: Texture::new(&levels, &sampler).unwrap(), gamma };
    (gpu.capture(|| draw.submit(&gpu)), twin)
}

#[test]
fn a_twin_draws_the_same_bits_as_its_wgsl() {
    let (frame, twin) = draw(2.2);
    let comparison = frame.pass("floor").unwrap().twin(&twin).unwrap();
    assert!(comparison.holds(), "{comparison}");
    let (_, depth) = comparison.outputs().find(|(name, _)| *name == "depth").unwrap();
    let drawn = (0..48).filter(|&y| depth.values([32, y])[0] < 1.0).count();
    assert!((10..48).contains(&drawn), "{drawn} pixels of the middle column were drawn");
}

#[test]
#[ignore = "a project runs it"]
fn one_ulp_off() {
    let (frame, twin) = draw(2.2f32.next_up());
    frame.pass("floor").unwrap().twin(&twin).unwrap().assert();
}

#[test]
fn a_twin_that_differs_names_the_attachment_and_is_reported() {
    let project = Project::new();
    let ran = project.run("twin::one_ulp_off", &[]);
    ran.fails_with(&["the pass `floor` differs from its twin", "light: ", "ULP apart"]);
    assert!(!ran.text.contains("depth: ") && project.report().exists(), "{}", ran.text);
}

#[test]
fn levels_that_are_no_mip_chain_are_refused() {
    let level = Texels::from_bytes(TextureFormat::R8Unorm, [2, 2], &[0; 4]).unwrap();
    let error = Texture::new(&[level.clone(), level], &Default::default()).unwrap_err();
    assert!(error.to_string().contains("1x1 R8Unorm as level 1"), "{error}");
}
