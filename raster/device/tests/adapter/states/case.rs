//! A pipeline, its attachments and two draws, all from one seed.

use std::array::from_fn;

use wgpu::{TextureFormat, TextureFormatFeatureFlags as Flags};

use super::geometry::Geometry;
use super::shader::Shader;
use crate::texels::{FORMATS, Random};

#[derive(Debug)]
pub struct Case {
    pub size: [u32; 2],
    pub primitive: wgpu::PrimitiveState,
    pub multisample: wgpu::MultisampleState,
    pub depth_stencil: Option<wgpu::DepthStencilState>,
    pub clear_depth: f32,
    pub clear_stencil: u32,
    pub colours: Vec<Option<Colour>>,
    pub shader: Shader,
    pub geometry: Geometry,
    pub draws: [Dynamic; 2],
    /// Whether the second draw has a pass of its own, which loads what the first stored.
    pub two_passes: bool,
}

#[derive(Debug)]
pub struct Colour {
    pub state: wgpu::ColorTargetState,
    pub clear: wgpu::Color,
    pub resolved: bool,
}

#[derive(Debug)]
pub struct Dynamic {
    /// Left, top, width and height, and then the range of depth.
    pub viewport: [f32; 6],
    pub scissor: [u32; 4],
    pub blend_constant: wgpu::Color,
    pub stencil_reference: u32,
}

impl Case {
    /// Uses only what `driver` can do.
    pub fn new(seed: u64, driver: &wgpu::Adapter) -> Self {
        let random = &mut Random(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let (size, samples) =
            ([1 + random.below(150), 1 + random.below(80)], random.pick(&[1, 1, 4]));
        let offered = |format: &TextureFormat| {
            let features = driver.get_texture_format_features(*format);
            driver.features().contains(format.required_features())
                && features.allowed_usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT)
                && features.flags.sample_count_supported(samples)
                && *format != TextureFormat::Rgb9e5Ufloat
        };
        let (depths, colours): (Vec<_>, Vec<_>) =
            FORMATS.into_iter().filter(offered).partition(TextureFormat::is_depth_stencil_format);

        let colours: Vec<_> = (0..random.pick(&[0, 1, 1, 1, 2, 2, 3]))
            .map(|location| {
                let format = random.pick(&colours);
                let flags = driver.get_texture_format_features(format).flags;
                (location != 1 || random.one_in(2)).then(|| colour(random, format, flags, samples))
            })
            .collect();
        // Lavapipe gives a lone 8-bit target a guard band, unless there is depth too.
        let needs_depth = colours
            .iter()
            .flatten()
            .all(|it| it.state.format.target_component_alignment() == Some(1));
        let primitive = primitive(random);
        let depth_stencil = (needs_depth || !random.one_in(3)).then(|| {
            let format = random.pick(&depths);
            depth_stencil(random, format, primitive.topology.is_triangles())
        });
        let has_alpha = colours
            .first()
            .and_then(Option::as_ref)
            .is_some_and(|it| it.state.format.components() == 4 && !is_integer(it.state.format));
        let multisample = wgpu::MultisampleState {
            count: samples,
            mask: if random.one_in(5) { random.word().into() } else { !0 },
            alpha_to_coverage_enabled: samples > 1 && has_alpha && random.one_in(3),
        };
        let has_depth = depth_stencil.as_ref().is_some_and(|it| it.format.has_depth_aspect());
        Self {
            shader: Shader::new(random, has_depth),
            geometry: Geometry::new(random, &primitive),
            draws: from_fn(|_| dynamic(random, size)),
            two_passes: random.one_in(3),
            clear_depth: random.between(0.2, 0.8),
            clear_stencil: random.pick(&[0, 1, 2, 128, 254, 255]),
            size,
            primitive,
            multisample,
            depth_stencil,
            colours,
        }
    }
}

pub fn is_integer(format: TextureFormat) -> bool {
    use wgpu::TextureSampleType::{Sint, Uint};
    matches!(format.sample_type(None, None), Some(Sint | Uint))
}

fn primitive(random: &mut Random) -> wgpu::PrimitiveState {
    use wgpu::PrimitiveTopology::*;
    let topology = random.pick(&[
        PointList,
        LineList,
        LineStrip,
        TriangleList,
        TriangleList,
        TriangleList,
        TriangleStrip,
    ]);
    let index_format = random.pick(&[wgpu::IndexFormat::Uint16, wgpu::IndexFormat::Uint32]);
    wgpu::PrimitiveState {
        topology,
        strip_index_format: topology.is_strip().then_some(index_format),
        front_face: random.pick(&[wgpu::FrontFace::Ccw, wgpu::FrontFace::Cw]),
        cull_mode: random.pick(&[None, None, Some(wgpu::Face::Front), Some(wgpu::Face::Back)]),
        unclipped_depth: random.one_in(5),
        ..Default::default()
    }
}

fn colour(random: &mut Random, format: TextureFormat, flags: Flags, samples: u32) -> Colour {
    let blend = (flags.contains(Flags::BLENDABLE) && !is_integer(format) && random.one_in(2))
        .then(|| wgpu::BlendState { color: equation(random), alpha: equation(random) });
    let write_mask =
        wgpu::ColorWrites::from_bits_truncate(if random.one_in(4) { random.word() } else { !0 });
    let [r, g, b, a] = from_fn(|_| match is_integer(format) {
        true => random.below(4).into(),
        false => random.between(0.0, 1.0).into(),
    });
    Colour {
        state: wgpu::ColorTargetState { format, blend, write_mask },
        clear: wgpu::Color { r, g, b, a },
        resolved: samples > 1 && flags.contains(Flags::MULTISAMPLE_RESOLVE) && !is_integer(format),
    }
}

fn equation(random: &mut Random) -> wgpu::BlendComponent {
    use wgpu::{BlendFactor::*, BlendOperation::*};
    let operation = random.pick(&[Add, Add, Add, Subtract, ReverseSubtract, Min, Max]);
    let factors = [
        Zero,
        One,
        Src,
        OneMinusSrc,
        SrcAlpha,
        OneMinusSrcAlpha,
        Dst,
        OneMinusDst,
        DstAlpha,
        OneMinusDstAlpha,
        SrcAlphaSaturated,
        Constant,
        OneMinusConstant,
    ];
    let [src_factor, dst_factor] =
        from_fn(|_| if matches!(operation, Min | Max) { One } else { random.pick(&factors) });
    wgpu::BlendComponent { src_factor, dst_factor, operation }
}

fn compare(random: &mut Random) -> wgpu::CompareFunction {
    use wgpu::CompareFunction::*;
    random.pick(&[
        Never,
        Less,
        Less,
        Equal,
        LessEqual,
        Greater,
        Greater,
        NotEqual,
        GreaterEqual,
        Always,
        Always,
        Always,
    ])
}

fn depth_stencil(
    random: &mut Random,
    format: TextureFormat,
    triangles: bool,
) -> wgpu::DepthStencilState {
    use wgpu::StencilOperation::*;
    let mut state = wgpu::DepthStencilState {
        format,
        depth_write_enabled: format.has_depth_aspect().then(|| !random.one_in(4)),
        depth_compare: format.has_depth_aspect().then(|| compare(random)),
        stencil: Default::default(),
        bias: Default::default(),
    };
    if format.has_depth_aspect() && triangles && random.one_in(3) {
        state.bias = wgpu::DepthBiasState {
            constant: random.below(2000) as i32 - 1000,
            slope_scale: random.pick(&[0.0, 1.0, 1.0]) * random.between(-2.0, 2.0),
            clamp: random.pick(&[0.0, 0.0, 0.01, -0.01]),
        };
    }
    if format.has_stencil_aspect() && !random.one_in(5) {
        let operations = [
            Keep,
            Zero,
            Replace,
            Invert,
            IncrementClamp,
            DecrementClamp,
            IncrementWrap,
            DecrementWrap,
        ];
        let [front, back] = from_fn(|_| {
            let [fail_op, depth_fail_op, pass_op] = from_fn(|_| random.pick(&operations));
            wgpu::StencilFaceState { compare: compare(random), fail_op, depth_fail_op, pass_op }
        });
        let [read_mask, write_mask] = from_fn(|_| random.pick(&[0xff, 0xff, 0xff, 0x0f, 0xa6, 0]));
        state.stencil = wgpu::StencilState { front, back, read_mask, write_mask };
    }
    state
}

fn dynamic(random: &mut Random, [width, height]: [u32; 2]) -> Dynamic {
    let mut viewport = [0.0, 0.0, width as f32, height as f32, 0.0, 1.0];
    if random.one_in(3) {
        let ranges =
            [[-20.0, 20.0], [-10.0, 10.0], [30.0, 170.0], [20.0, 90.0], [0.0, 0.4], [0.6, 1.0]];
        viewport = ranges.map(|[low, high]| random.between(low, high));
    }
    let mut scissor = [0, 0, width, height];
    if random.one_in(4) {
        let [left, top] = [width, height].map(|side| random.below(side.div_ceil(2)));
        scissor = [left, top, 1 + random.below(width - left), 1 + random.below(height - top)];
    }
    let [r, g, b, a] = from_fn(|_| random.between(0.0, 1.0).into());
    let stencil_reference = random.pick(&[0, 1, 2, 77, 255]);
    Dynamic { viewport, scissor, blend_constant: wgpu::Color { r, g, b, a }, stencil_reference }
}
