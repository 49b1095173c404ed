//! The histories on which the judge rests, against what the rasterizer draws.

use rstest::rstest;
use twinpass::Gpu;
use twinpass_device::history::{Fate, History, Inquiry};
use twinpass_device::tape::{Pass, Place, Tape};
use twinpass_raster::{Planes, Rounding, Rules};
use wgpu::TextureFormat;

use crate::support::{Draw, texture};

fn record(draw: impl Fn(&Gpu)) -> Vec<Pass> {
    let tape = Tape::default();
    let instance = tape.attach(Default::default()).instance();
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let required_features = wgpu::Features::DEPTH32FLOAT_STENCIL8;
    let descriptor = wgpu::DeviceDescriptor { required_features, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    let gpu = Gpu::new(device, queue);
    tape.capture(usize::MAX, &mut || draw(&gpu)).unwrap()
}

/// Every pixel's history must end in the bits that the pass draws. Gives the fates that it met.
fn follow_all(pass: &Pass, rules: Rules) -> Vec<Fate> {
    let Some([width, height]) = pass.size() else { return Vec::new() };
    let drawn = if rules == Rules::default() {
        pass.outputs.clone()
    } else {
        pass.outputs_under(rules).unwrap()
    };
    let pixels: Vec<_> = (0..width * height).map(|it| [it % width, it / width]).collect();
    let check = |history: History| {
        let index = (history.pixel[1] * width + history.pixel[0]) as usize;
        for output in &drawn {
            let (Place::Colour { sample, .. }
            | Place::Depth { sample }
            | Place::Stencil { sample }) = output.place
            else {
                continue;
            };
            let (format, texel) =
                history.texel(&history.after[sample as usize], output.place).unwrap();
            let words = &output.words()[index * format.words()..][..format.words()];
            assert_eq!(
                &texel[..words.len()],
                words,
                "{output:?} of {} at {:?}",
                pass.name,
                history.pixel
            );
        }
        history.fragments.iter().map(|it| it.fate).collect::<Vec<_>>()
    };
    pass.histories(&pixels, Inquiry { rules, leeway: None }, check).unwrap().concat()
}

const COARSE: Rules = Rules {
    subpixel_bits: 4,
    planes: Planes::Snapped,
    half: Rounding::Nearest,
    packed_float: Rounding::Nearest,
};

#[rstest]
fn each_ends_in_the_bits_that_were_drawn(#[values(Rules::default(), COARSE)] rules: Rules) {
    use Fate::*;
    let passes = record(|gpu| super::scene::draw(gpu, 0.4));
    let fates: Vec<_> = passes.iter().flat_map(|pass| follow_all(pass, rules)).collect();
    for fate in [Culled, Scissored, Discarded, FailedStencil, FailedDepth, Written, Blended] {
        assert!(fates.contains(&fate), "no fragment was {fate:?}");
    }
}

#[rstest]
fn so_it_does_with_each_way_of_sampling(
    #[values("perspective", "linear", "perspective, centroid", "linear, sample")] way: &str,
) {
    let wgsl = &format!(
        "struct Out {{ @builtin(position) at: vec4f, @location(0) @interpolate({way}) uv: vec2f }}
        @vertex fn vertex(@builtin(vertex_index) index: u32) -> Out {{
            let spot = fract(f32(index * index) * vec4f(0.618, 0.414, 0.732, 0.236));
            return Out(vec4f(spot.xy * 3 - 1.5, spot.z * 1.2 - 0.1, 0.7 + spot.w), spot.zw);
        }}
        struct Given {{ @location(0) colour: vec4f, @builtin(frag_depth) depth: f32, @builtin(sample_mask) mask: u32 }}
        @fragment fn fragment(in: Out, @builtin(sample_mask) mask: u32, @builtin(front_facing) front: bool) -> Given {{
            let colour = vec4f(in.uv.x * in.at.w, dpdx(in.uv.y), in.at.x + in.at.z, f32(mask) + f32(front) / 2);
            return Given(colour, in.uv.x, 15 - u32(in.at.y) % 3);
        }}"
    );
    let passes = record(|gpu| {
        let [colour, depth] =
            &[TextureFormat::Rgba16Float, TextureFormat::Depth16Unorm].map(|format| {
                let plain = crate::support::descriptor(
                    format,
                    [23, 17],
                    wgpu::TextureUsages::RENDER_ATTACHMENT,
                );
                gpu.device().create_texture(&wgpu::TextureDescriptor { sample_count: 4, ..plain })
            });
        Draw { wgsl, vertices: 60, colour: Some(colour), depth: Some(depth), ..Draw::default() }
            .submit(gpu);
    });
    let fates = follow_all(&passes[0], Rules::default());
    assert!([Fate::Clipped, Fate::Masked, Fate::Written].iter().all(|it| fates.contains(it)));
}

#[test]
fn it_says_what_became_of_each_triangle() {
    let wgsl = "
        @vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
            let corner = array(vec2f(-1, -1), vec2f(1, -1), vec2f(-1, 1))[index % 3];
            return vec4f(corner, array(0.75, -0.5, 0.125, 0.5, 0.875)[index / 3], 1);
        }
        @fragment fn fragment(@builtin(position) at: vec4f) -> @location(0) f32 {
            if at.z < 0.25 { discard; }
            return 2 * at.z;
        }";
    let passes = record(|gpu| {
        let colour = &texture(gpu, "colour", TextureFormat::R32Float, [4; 2]);
        let depth = &texture(gpu, "depth", TextureFormat::Depth32Float, [4; 2]);
        Draw { wgsl, vertices: 15, colour: Some(colour), depth: Some(depth), ..Draw::default() }
            .submit(gpu);
    });
    let history = passes[0].history([0, 3]).unwrap().unwrap();
    let story = history.fragments.iter().map(|it| {
        let primitive = (it.primitive.number, it.primitive.vertices[1].index);
        (primitive, it.fate, it.samples.first().and_then(|it| it.overwritten_by))
    });
    let expected = [
        ((0, 1), Fate::Written, Some(3)),
        ((1, 4), Fate::Clipped, None),
        ((2, 7), Fate::Discarded, None),
        ((3, 10), Fate::Written, None),
        ((4, 13), Fate::FailedDepth, None),
    ];
    assert_eq!(story.collect::<Vec<_>>(), expected);
    assert_eq!(history.after[0].colours[0][0], 1f32.to_bits());
    assert!(passes[0].history([3, 0]).unwrap().unwrap().fragments.is_empty());
    assert!(passes[0].history([4, 0]).unwrap().is_none());
}
