//! A frozen pass, run again here and on a driver, shipped and pinned.

use rstest::rstest;
use twinpass::{Gpu, Part, Pinned};
use twinpass_device::tape::{Issued, Output, Pass, Place, Reissue};
use wgpu::TextureFormat;

use super::frame::WGSL;
use super::{Frame, frozen};
use crate::support::{self, Draw};

const PINNED: Reissue = Reissue { pinned: true, edit: None };

/// The bytes of all that `pass` writes on `gpu`, as `bytes` gives those that were captured.
fn reissue(pass: &Pass, gpu: &Gpu, how: &Reissue) -> Result<Vec<u8>, String> {
    let read = |issued: Issued| match issued {
        Issued::Buffer { buffer, bytes } => {
            gpu.read_buffer(&buffer, TextureFormat::R32Uint).unwrap().bytes()[bytes].to_vec()
        }
        Issued::Texture { texture, stencil, level, .. } => {
            let part = Part::of(&texture).mip(level);
            gpu.read(if stencil { part.stencil() } else { part }).unwrap().bytes()
        }
    };
    Ok(pass.reissue(gpu.device(), gpu.queue(), how)?.into_iter().flat_map(read).collect())
}

fn bytes(outputs: &[Output]) -> Vec<u8> {
    let texels = outputs.iter().flat_map(|output| {
        let width = output.format.bytes().min(4);
        output.words().iter().flat_map(move |word| word.to_le_bytes().into_iter().take(width))
    });
    texels.collect()
}

#[test]
fn a_pass_can_be_rerun_any_number_of_times() {
    for pass in frozen(&Frame::default()).iter().rev() {
        for _ in 0..2 {
            assert!(bytes(&pass.rerun().unwrap()) == bytes(&pass.outputs), "{}", pass.name);
        }
    }
}

#[rstest]
fn the_builtin_adapter_gives_the_captured_bits(#[values(false, true)] pinned: bool) {
    let gpu = Gpu::builtin();
    for pass in frozen(&Frame::default()) {
        let again = reissue(&pass, &gpu, &Reissue { pinned, edit: None }).unwrap();
        assert!(again == bytes(&pass.outputs), "{}", pass.name);
    }
}

/// lavapipe blends 8-bit targets in fixed point, which no shader reaches, so nothing is blended.
#[test]
fn lavapipe_gives_the_captured_bits_when_pinned() {
    let Some(gpu) = support::driver().filter(|gpu| gpu.name().contains("lavapipe")) else {
        return eprintln!("skipped: there is no lavapipe");
    };
    for pass in frozen(&Frame { blend: None, ..Frame::default() }) {
        let (again, captured) = (reissue(&pass, &gpu, &PINNED).unwrap(), bytes(&pass.outputs));
        let differing: Vec<_> =
            again.iter().zip(&captured).enumerate().filter(|(_, (a, b))| a != b).collect();
        assert_eq!(differing, [], "{}", pass.name);
    }
}

/// With depth of zero nothing is drawn, so the samples that come back are those that were sent.
#[test]
fn a_driver_starts_from_the_given_samples() {
    let shade = &frozen(&Frame::default())[4];
    let near = [f32::MIN_POSITIVE.to_bits() + 12345; 32 * 24];
    let hidden =
        shade.starting_with(&[0, 1, 2, 3].map(|sample| (Place::Depth { sample }, &near[..])));
    let expected = hidden.rerun().unwrap();
    assert_ne!(expected[0].words(), shade.outputs[0].words());
    assert_eq!(expected[8].words(), near);
    for gpu in support::gpus() {
        let (again, samples) =
            (reissue(&hidden, &gpu, &Reissue::default()).unwrap(), 4 * 32 * 24 * 4);
        assert!(again[..samples] == bytes(&expected[..4]), "colour on {}", gpu.name());
        assert!(again[again.len() - samples..] == bytes(&expected[5..]), "depth on {}", gpu.name());
    }
}

#[test]
fn an_edit_reaches_the_shaders() {
    let edit = |module: &mut naga::Module| {
        *module = naga::front::wgsl::parse_str(&WGSL.replace("at / 2", "at / 3")).unwrap();
    };
    let shade = &frozen(&Frame::default())[4];
    let again = reissue(shade, &Gpu::builtin(), &Reissue { pinned: false, edit: Some(&edit) });
    assert!(again.unwrap() != bytes(&shade.outputs));
}

fn unpinnable() -> String {
    WGSL.replace("f32 = 1.0;", "f32 = 1.0; override lift = sin(gain);").replace("* gain", "* lift")
}

#[test]
fn what_cannot_be_pinned_is_named_and_stops_no_other_pass() {
    let (gpu, passes) = (Gpu::builtin(), frozen(&Frame { wgsl: unpinnable(), ..Frame::default() }));
    let error = reissue(&passes[4], &gpu, &PINNED).unwrap_err();
    assert!(
        error.contains("cannot pin inexact maths") && error.contains("frame.wgsl:5"),
        "{error}"
    );
    assert!(reissue(&passes[3], &gpu, &PINNED).is_ok());

    let passes = frozen(&Frame { anisotropy: 4, ..Frame::default() });
    let error = reissue(&passes[4], &gpu, &PINNED).unwrap_err();
    assert!(error.contains("anisotropic") && error.contains("`smooth_sampler`"), "{error}");
}

#[test]
fn a_replay_names_the_pass_that_it_refuses() {
    let gpu = Gpu::builtin();
    let frame = gpu.capture(|| drop(Frame { anisotropy: 4, ..Frame::default() }.draw(&gpu)));
    let error = frame.replay(&gpu).pinned().run().err().unwrap().to_string();
    assert!(error.contains("the pass `shade` can't be replayed: cannot pin aniso"), "{error}");

    let adapter = pollster::block_on(twinpass::instance().request_adapter(&Default::default()));
    let (device, queue) =
        pollster::block_on(adapter.unwrap().request_device(&Default::default())).unwrap();
    let error = frame.replay(&Gpu::new(device, queue)).run().err().unwrap().to_string();
    assert!(error.contains("`shade`") && error.contains("`blocks` is Bc1RgbaUnorm"), "{error}");
}

#[rstest]
#[case::syntax("fn broken(", "expected")]
#[case::invalid("fn wrong() -> f32 { return 1u; }", "return 1u")]
#[case::unpinnable(&unpinnable(), "line 5: override gain")]
fn pin_quotes_what_it_refuses(#[case] wgsl: &str, #[case] expected: &str) {
    let error = twinpass::pin(wgsl).unwrap_err().to_string();
    assert!(error.contains(expected), "{error}");
}

#[test]
fn a_users_pinned_shader_computes_what_the_builtin_adapter_does() {
    let wgsl = "
        @group(0) @binding(0) var paint: texture_2d<f32>;
        @group(0) @binding(1) var soft: sampler;
        @vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
            return vec4(vec2f(vec2(i & 1, i >> 1)) * 4 - 1, 0.5, 1);
        }
        @fragment fn shade(@builtin(position) at: vec4f) -> @location(0) vec4f {
            return sin(textureSample(paint, soft, at.xy / 17) * at.x);
        }";
    let sampler =
        wgpu::SamplerDescriptor { mag_filter: wgpu::FilterMode::Linear, ..Default::default() };
    let paint = |gpu: &Gpu, format| {
        let descriptor = support::descriptor(format, [2; 2], wgpu::TextureUsages::TEXTURE_BINDING);
        let (order, texels) = (Default::default(), b"sixteen texels..");
        wgpu::util::DeviceExt::create_texture_with_data(
            gpu.device(),
            gpu.queue(),
            &descriptor,
            order,
            texels,
        )
        .create_view(&Default::default())
    };

    let gpu = Gpu::builtin();
    let target = support::texture(&gpu, "", TextureFormat::Rgba32Float, [16; 2]);
    let (view, soft) =
        (paint(&gpu, TextureFormat::Rgba8UnormSrgb), gpu.device().create_sampler(&sampler));
    let resources =
        &[wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&soft)];
    Draw { wgsl, vertices: 3, colour: Some(&target), resources, ..Default::default() }.submit(&gpu);
    let expected = gpu.read(&target).unwrap();

    let pinned = twinpass::pin(wgsl).unwrap().srgb_texture(0, 0);
    for gpu in support::gpus().filter(|gpu| gpu.is_builtin() || gpu.name().contains("lavapipe")) {
        let (device, view) = (gpu.device(), paint(&gpu, TextureFormat::Rgba8Unorm));
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: pinned.source(),
        });
        let pipeline = Pinned::render_pipeline(
            device,
            &wgpu::RenderPipelineDescriptor {
                label: None,
                layout: None,
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some("shade"),
                    compilation_options: Default::default(),
                    targets: &[Some(TextureFormat::Rgba32Float.into())],
                }),
                primitive: wgpu::PrimitiveState {
                    cull_mode: Some(wgpu::Face::Back),
                    ..Default::default()
                },
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            },
        );
        let soft = Pinned::sampler(device, &sampler).unwrap();
        let resources = [wgpu::BindingResource::TextureView(&view), soft.as_entire_binding()];
        let target = support::texture(&gpu, "", TextureFormat::Rgba32Float, [16; 2]);
        let draw = Draw {
            vertices: 3,
            colour: Some(&target),
            resources: &resources,
            ..Default::default()
        };
        draw.submit_with(&gpu, &pipeline);
        assert_eq!(gpu.read(&target).unwrap(), expected, "{}", gpu.name());
    }

    let clamping = wgpu::SamplerDescriptor { lod_min_clamp: 1.0, ..sampler };
    let error = Pinned::sampler(gpu.device(), &clamping).unwrap_err().to_string();
    assert!(error.contains("cannot pin a sampler that clamps"), "{error}");
}
