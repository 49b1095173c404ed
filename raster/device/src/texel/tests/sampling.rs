//! The texture unit against the model, against the reference sampler, and against itself.

use std::array::from_fn;

use rstest::rstest;
use twinpass_maths::format::Format;
use twinpass_maths::lanes::{Bits, Packed, Quad, Simd};
use twinpass_maths::vector::vec2;
use twinpass_wgsl::exec::{Lanes, Lod, Sample, Texture as _};

use super::model::{Level, Model, Point, moved};
use super::{Random, TIGHT, corner, texture, view};
use crate::texel::{Bound, Sampler};
use crate::wgt::TextureViewDimension::{self, CubeArray, D2Array, D3};
use crate::wgt::{self, AddressMode, FilterMode, MipmapFilterMode, TextureFormat};

const ZEROS: &Lanes = &[0; 64];

fn random_sampler(random: &mut Random) -> wgt::SamplerDescriptor<()> {
    let modes = [AddressMode::Repeat, AddressMode::MirrorRepeat, AddressMode::ClampToEdge];
    let filters = [FilterMode::Nearest, FilterMode::Linear];
    wgt::SamplerDescriptor {
        address_mode_u: random.pick(&modes),
        address_mode_v: random.pick(&modes),
        address_mode_w: random.pick(&modes),
        mag_filter: random.pick(&filters),
        min_filter: random.pick(&filters),
        mipmap_filter: random.pick(&[MipmapFilterMode::Nearest, MipmapFilterMode::Linear]),
        compare: Some(wgt::CompareFunction::Less),
        ..Default::default()
    }
}

fn floats(random: &mut Random, reach: f32) -> Lanes {
    from_fn(|_| random.within(reach).to_bits())
}

fn plain<'a>(sampler: &'a Sampler, coordinates: [&'a Lanes; 3]) -> Sample<'a> {
    let (lod, offset) = (Lod::Implicit, [0; 3]);
    let (reference, gather, clamp_to_edge) = (None, None, false);
    Sample { sampler, coordinates, layer: ZEROS, lod, offset, reference, gather, clamp_to_edge }
}

/// The result, once every instruction set has agreed on it.
fn sample(bound: &Bound, sample: &Sample) -> [Lanes; 4] {
    let mut results = Simd::available().map(|simd| {
        let mut result = [[0; 64]; 4];
        bound.sample(simd, sample, u64::MAX, &mut result);
        result
    });
    let first = results.next().unwrap();
    assert!(results.all(|other| other == first), "instruction sets disagree");
    first
}

/// A view that leaves out the first level and `skipped` layers, and its levels for the model.
fn noise(dimension: TextureViewDimension, size: [u32; 3], skipped: u32) -> (Bound, Vec<Level>) {
    let (mut random, count) = (Random(1), size[0].ilog2() + 1);
    let texture = texture(TextureFormat::R32Float, dimension == D3, size, count);
    let levels = (1..count).map(|level| {
        let size = texture.descriptor.level_size(level);
        let texels = Vec::from_iter((0..size.iter().product()).map(|_| random.within(1.0)));
        texture.upload(corner(level, [0; 3]), size, bytemuck::cast_slice(&texels), TIGHT);
        (size, texels)
    });
    let levels = levels.collect();
    (view(&texture, dimension, 1, skipped).bind(false), levels)
}

#[rstest]
#[case(D2Array, [26, 10, 4], 1)]
#[case(CubeArray, [20, 20, 13], 1)]
#[case(D3, [22, 7, 12], 0)]
fn sampling_follows_the_model(
    #[case] dimension: TextureViewDimension,
    #[case] size: [u32; 3],
    #[case] skipped: u32,
) {
    let (bound, levels) = noise(dimension, size, skipped);
    let (axes, faces) =
        (if dimension == D2Array { 2 } else { 3 }, if dimension == CubeArray { 6 } else { 1 });
    for seed in 0..400 {
        let random = &mut Random(seed);
        let mut sampler = random_sampler(random);
        (sampler.lod_min_clamp, sampler.lod_max_clamp) =
            random.pick(&[(0.0, 32.0), (0.7, 2.2), (0.0, 0.0)]);
        if random.pick(&[true, false, false]) {
            (sampler.mag_filter, sampler.min_filter) = (FilterMode::Linear, FilterMode::Linear);
            sampler.mipmap_filter = MipmapFilterMode::Linear;
            sampler.anisotropy_clamp = random.pick(&[2, 16]);
        }
        let mut vector = |reach| -> [Lanes; 3] {
            from_fn(|axis| if axis < axes { floats(random, reach) } else { *ZEROS })
        };
        let (at, dx, dy) = (vector(2.0), vector(0.5), vector(0.125));
        let (operand, reference) = (floats(random, 4.0), floats(random, 1.0));
        let layer: Lanes = from_fn(|_| (random.word() % 5).wrapping_sub(1));
        let shifts = dimension != CubeArray && random.pick(&[true, false]);
        let gradient = Lod::Gradient { x: dx.each_ref(), y: dy.each_ref() };
        let unit = Sampler::new(&sampler);
        let request = Sample {
            layer: &layer,
            lod: random.pick(&[
                Lod::Implicit,
                Lod::Bias(&operand),
                Lod::Zero,
                Lod::Level(&operand),
                gradient,
            ]),
            offset: from_fn(
                |axis| if shifts && axis < axes { random.word() as i32 >> 28 } else { 0 },
            ),
            reference: random.pick(&[None, None, Some(&reference)]),
            gather: random.pick(&[None, None, None, Some(0)]).filter(|_| dimension != D3),
            ..plain(&unit, at.each_ref())
        };
        for (lane, result) in (0..64).zip(transposed(sample(&bound, &request))) {
            let element = (layer[lane] as i32).clamp(0, bound.extent().layers as i32 - 1);
            let model = Model {
                dimension,
                levels: &levels,
                sampler: &sampler,
                layer: i64::from(element * faces) + i64::from(skipped),
                offset: request.offset,
                reference: request.reference.map(|lanes| f32::from_bits(lanes[lane])),
            };
            for (exact, ours) in expected(&model, &request, lane).into_iter().zip(result) {
                let error = (exact - f64::from(ours)).abs();
                assert!(error < 2e-5, "seed {seed}, lane {lane}: {ours} for {exact}");
            }
        }
    }
}

fn transposed(result: [Lanes; 4]) -> [[f32; 4]; 64] {
    from_fn(|lane| result.map(|lanes| f32::from_bits(lanes[lane])))
}

fn expected(model: &Model, request: &Sample, lane: usize) -> Vec<f64> {
    let float = |lanes: &Lanes, lane: usize| f64::from(f32::from_bits(lanes[lane]));
    let point = |vector: [&Lanes; 3], lane| -> Point { vector.map(|lanes| float(lanes, lane)) };
    let place = |lane| point(request.coordinates, lane);
    let steps = [1, 2].map(|step| moved(place(lane | step), place(lane & !step), -1.0));
    let at = place(lane);
    vec![match request.lod {
        _ if request.gather.is_some() => return model.gather(at).into(),
        Lod::Zero => model.sample_level(at, 0.0),
        Lod::Level(level) => model.sample_level(at, float(level, lane)),
        Lod::Implicit => model.sample_gradient(at, steps, 0.0),
        Lod::Bias(bias) => model.sample_gradient(at, steps, float(bias, lane)),
        Lod::Gradient { x, y } => model.sample_gradient(at, [point(x, lane), point(y, lane)], 0.0),
    }]
}

#[rstest]
#[case(TextureFormat::Rgba8UnormSrgb, Format::Rgba8UnormSrgb)]
#[case(TextureFormat::Rg16Unorm, Format::Rg16Unorm)]
fn plain_sampling_has_the_reference_samplers_bits(
    #[case] name: TextureFormat,
    #[case] format: Format,
) {
    let (random, texture) = (&mut Random(2), texture(name, false, [21, 12, 1], 5));
    let mut words = Vec::new();
    for level in 0..5 {
        let size = texture.descriptor.level_size(level);
        let texels = Vec::from_iter((0..size[0] * size[1]).map(|_| random.word()));
        texture.upload(corner(level, [0; 3]), size, bytemuck::cast_slice(&texels), TIGHT);
        words.extend(texels);
    }
    let reference = twinpass_raster::Texture::new(format, [21, 12], 1, &words);
    let bound = view(&texture, D2Array, 0, 0).bind(false);
    let edges = [0.0, 1.0, -1.0, -1e-9, -0.25, 1e30, f32::NEG_INFINITY, f32::NAN];
    for _ in 0..300 {
        let sampler = Sampler::new(&random_sampler(random));
        let [u, v]: [Lanes; 2] = from_fn(|_| {
            let (centre, reach) = (random.within(3.1), random.pick(&[0.01, 0.1, 1.1]));
            let near =
                |lane| if lane < 8 { random.pick(&edges) } else { centre + random.within(reach) };
            from_fn(near).map(f32::to_bits)
        });
        let result = transposed(sample(&bound, &plain(&sampler, [&u, &v, ZEROS])));
        for first in (0..64).step_by(4) {
            let [u, v] =
                [u, v].map(|lanes| Quad(from_fn(|lane| f32::from_bits(lanes[first + lane]))));
            let colour = reference.sample(sampler.plain(), vec2(u, v), Quad([Bits(0); 4]), None);
            let texels: [_; Quad::LANES] = from_fn(|lane| colour.to_array().map(|it| it.0[lane]));
            assert_eq!(result[first..][..4], texels, "{sampler:?} at {u:?}, {v:?}");
        }
    }
}

#[rstest]
#[case(D2Array, [26, 10, 1])]
#[case(CubeArray, [20, 20, 6])]
#[case(D3, [22, 7, 12])]
fn wild_operands_give_a_colour_from_the_texture(
    #[case] dimension: TextureViewDimension,
    #[case] size: [u32; 3],
) {
    let (random, (bound, _)) = (&mut Random(3), noise(dimension, size, 0));
    let wild = [0.0, -0.0, 0.3, 1e-40, -3e38, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];
    for _ in 0..200 {
        let anisotropy_clamp = random.pick(&[1, 16]);
        let sampler =
            Sampler::new(&wgt::SamplerDescriptor { anisotropy_clamp, ..random_sampler(random) });
        let [x, y, z, bias]: [Lanes; 4] = from_fn(|_| from_fn(|_| random.pick(&wild).to_bits()));
        let (lod, offset) = (Lod::Bias(&bias), [random.pick(&[0, -8]), 0, 0]);
        let request = Sample { layer: &x, lod, offset, ..plain(&sampler, [&x, &y, &z]) };
        assert!(
            transposed(sample(&bound, &request))
                .iter()
                .all(|it| it[0].abs() <= 1.0 && it[3] == 1.0)
        );
    }
}

#[test]
fn an_unfiltered_texel_is_untouched() {
    let texture = texture(TextureFormat::Rg32Float, false, [1; 3], 1);
    let texel = [f32::INFINITY, -0.0].map(f32::to_bits);
    texture.upload(corner(0, [0; 3]), [1; 3], bytemuck::cast_slice(&texel), TIGHT);
    let sampler = Sampler::new(&wgt::SamplerDescriptor::default());
    let result = sample(&view(&texture, D2Array, 0, 0).bind(false), &plain(&sampler, [ZEROS; 3]));
    assert_eq!([result[0][0], result[1][0]], texel);
}
