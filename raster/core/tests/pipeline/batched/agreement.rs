//! It draws what a `Program` draws, on any instruction set, with or without its early tests.

use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use twinpass_maths::format::Format;
use twinpass_maths::lanes::Simd;
use twinpass_raster::batched::{Multisample, Topology};
use twinpass_raster::{Compare, Image, State, Stencil, StencilFace, StencilOperation, samples};

use super::scene::{Part, Scene};
use crate::agreement::pass;
use crate::samples::multisampled;
use crate::support::{assert_same, pixels, seeded};

fn stencil() -> impl Strategy<Value = Stencil> {
    use {Compare::*, StencilOperation::*};
    let face = || {
        let operation = || {
            select(
                &[
                    Keep,
                    Keep,
                    Zero,
                    Replace,
                    Invert,
                    IncrementClamp,
                    DecrementClamp,
                    IncrementWrap,
                    DecrementWrap,
                ][..],
            )
        };
        let compare =
            select(&[Never, Less, Equal, Greater, NotEqual, GreaterEqual, Always, Always][..]);
        (compare, [operation(), operation(), operation()]).prop_map(
            |(compare, [fail, depth_fail, pass])| StencilFace { compare, fail, depth_fail, pass },
        )
    };
    (face(), face(), 0u8..4, any::<u8>(), select(&[0, 0x5a, 0xff][..])).prop_map(
        |(front, back, reference, read_mask, write_mask)| Stencil {
            front,
            back,
            reference,
            read_mask,
            write_mask,
        },
    )
}

/// What a part may do that a `Program` can't.
#[derive(Clone, Debug)]
struct Extras {
    topology: Topology,
    instances: u32,
    stencil: Option<Stencil>,
    mask: Option<u32>,
    /// Linear, centroid and sample.
    varyings: [u64; 3],
    switches: [bool; 8],
}

fn extras() -> impl Strategy<Value = Extras> {
    use Topology::*;
    let topology =
        select(&[PointList, LineList, LineStrip, TriangleList, TriangleList, TriangleStrip][..]);
    let switches = prop::array::uniform8(prop::bool::weighted(0.2));
    (
        topology,
        1u32..3,
        option::of(stencil()),
        option::weighted(0.2, 0u32..16),
        prop::array::uniform3(0u64..16),
        switches,
    )
        .prop_map(|(topology, instances, stencil, mask, varyings, switches)| Extras {
            topology,
            instances,
            stencil,
            mask,
            varyings,
            switches,
        })
}

impl Extras {
    fn apply(&self, Part { mesh, draw, spacing, .. }: &mut Part) {
        let [restarts, unclipped, alpha_to_coverage, counted, vertex, depth, mask, per_sample] =
            self.switches;
        if restarts {
            mesh.indices.iter_mut().skip(4).step_by(6).for_each(|index| *index = u32::MAX);
        }
        (draw.primitives.topology, draw.primitives.instances, *spacing) =
            (self.topology, self.instances, 0.07);
        (draw.clip_depth, draw.counted, draw.stencil) =
            (!unclipped, counted, self.stencil.unwrap_or_default());
        draw.multisample = Multisample { mask: self.mask.unwrap_or(u32::MAX), alpha_to_coverage };
        let (interface, [linear, centroid, sample]) = (&mut draw.interface, self.varyings);
        (interface.vertex_effects, interface.writes_depth) = (vertex, depth);
        (interface.writes_sample_mask, interface.per_sample) = (mask, per_sample);
        (interface.varyings.linear, interface.varyings.centroid) = (linear, centroid);
        interface.varyings.sample = if per_sample { sample } else { 0 };
    }
}

fn scene() -> impl Strategy<Value = Scene> {
    (pass(), prop::array::uniform3(extras()), any::<[bool; 3]>()).prop_map(
        |(pass, extras, [multisampled, unorm, sparse])| {
            let mut scene = Scene::from(pass);
            scene.size = scene.size.map(|side| side.min(140));
            scene.samples = if multisampled { 4 } else { 1 };
            if let Some((format, clear)) = scene.depth.as_mut().filter(|_| unorm) {
                (*format, *clear) =
                    (Format::Depth16Unorm, (f32::from_bits(*clear) * 65535.0) as u32);
            }
            if sparse {
                scene.colours.resize(3, None);
                scene.colours.push(Some(Format::Rg16Float));
            }
            extras.iter().zip(&mut scene.parts).for_each(|(extras, part)| extras.apply(part));
            scene
        },
    )
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn batches_equal_a_program(pass in pass()) {
        let picture = Scene::from(pass.clone()).run(Simd::best(), 2).unwrap();
        let expected = pass.run(Simd::best());
        let rows = picture.colours.iter().chain([&picture.depth]).zip(&expected);
        let actual: Vec<_> = rows.map(|(rows, it)| Image::from_rows(it.format(), pass.size, rows)).collect();
        assert_same(&expected, &actual, "the batched pipeline");
    }

    #[test]
    fn so_do_their_samples(mut pass in pass()) {
        // Batches also hold samples to the viewport's whole pixels.
        let viewport = State::new(pass.size).viewport;
        pass.meshes.iter_mut().for_each(|mesh| mesh.state.viewport = viewport);
        let picture = Scene { samples: 4, ..pass.clone().into() }.run(Simd::best(), 2).unwrap();
        let ([width, height], expected) = (pass.size, multisampled(pass).run(Simd::best()));
        let magnified = |(planes, like): (&Vec<u32>, &Image)| {
            let texels = Vec::from_iter(planes.chunks(like.format().words()));
            let rows = pixels(like.size()).map(samples::held_by).flat_map(|([x, y], sample)| {
                texels[((sample as u32 * height + y) * width + x) as usize]
            });
            Image::from_rows(like.format(), like.size(), &Vec::from_iter(rows.copied()))
        };
        let planes = picture.colours.iter().chain([&picture.depth]).zip(&expected);
        assert_same(&expected, &Vec::from_iter(planes.map(magnified)), "the batched pipeline");
    }

    #[test]
    fn simd_equals_scalar(scene in scene()) {
        scene.check();
    }

    /// A fragment shader with side effects is tested late, whatever else it does.
    #[test]
    fn early_tests_change_nothing(mut scene in scene()) {
        let mut early = scene.run(Simd::best(), 2).unwrap();
        scene.parts.iter_mut().for_each(|part| part.draw.interface.fragment_effects = true);
        let late = scene.run(Simd::best(), 2).unwrap();
        early.log.clone_from(&late.log);
        prop_assert!(early == late);
    }

    #[test]
    fn no_vertex_can_upset_it(
        mut scene in scene(),
        damage in prop::collection::vec(
            (any::<prop::sample::Index>(), 0usize..4, select(&[f32::NAN, f32::INFINITY, f32::MAX, -1e30, 1e-40, 0.0][..])),
            20,
        ),
    ) {
        scene.colours.fill(Some(Format::Rgba32Float));
        for part in scene.parts.iter_mut().filter(|part| !part.mesh.vertices.is_empty()) {
            for (place, coordinate, value) in &damage {
                place.get_mut(&mut part.mesh.vertices)[*coordinate] = *value;
            }
        }
        scene.check();
    }
}
