use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, Vec3, Vec4, dvec3};
use twinpass_frame::uniforms::Morph;
use twinpass_frame::{Attributes, Mesh, Rigging};

use super::Interpolation::{Cubic, Linear, Step};
use super::*;
use crate::light::Light;
use crate::{Bounds, Detail, Moment};

fn slide(node: usize, how: Interpolation, times_s: &[f64], xs: &[f64]) -> Channel {
    Channel::translation(node, how, times_s, &Vec::from_iter(xs.iter().map(|&x| DVec3::X * x)))
}

fn clip(name: &str, channels: impl Into<Vec<Channel>>) -> Clip {
    Clip { name: name.into(), channels: channels.into() }
}

fn at(tick: u64, clip: Option<&str>) -> Moment {
    Moment { tick, clip: clip.map(String::from) }
}

/// One part, bound to a chain of two joints 1 m apart, on a third node of its own.
fn limb(positions: Vec<[f32; 3]>, rigging: Rigging) -> Rig {
    let attributes = vec![Attributes::default(); positions.len()];
    let mesh = Mesh { positions, attributes, indices: vec![0, 0, 0] };
    let shape = Arc::new(Shape::new(Arc::new(mesh), Some(rigging)));
    let nodes = [(None, DVec3::ZERO), (Some(0), DVec3::Y), (None, DVec3::splat(99.0))];
    let rig = Rig {
        nodes: nodes.map(|(parent, translation)| Node::new(parent, translation)).into(),
        parts: vec![Part { node: 2, skeleton: Some(0), shape, material: Arc::default() }],
        ..Rig::default()
    };
    Rig { skeletons: vec![rig.skeleton_at_rest([0, 1])], ..rig }
}

fn fingertip() -> Rig {
    let influences = vec![influence([(1, 1.0)])];
    limb(vec![[0.0, 2.0, 0.0]], Rigging { influences, morphs: Vec::new() })
}

/// A vertex as the skinning pass leaves it.
fn skinned(part: &PosedPart, vertex: usize) -> DVec3 {
    let (mesh, rigging) = (&part.detail.levels[0].mesh, part.detail.levels[0].deform.rigging());
    let (rigging, mut position) =
        (rigging.unwrap(), Vec3::from(mesh.positions[vertex]).extend(1.0));
    for (target, &weight) in rigging.morphs.chunks(mesh.positions.len()).zip(&part.morph_weights) {
        position += Vec4::from(target[vertex].position) * weight;
    }
    let shares =
        rigging.influences[vertex].joints.into_iter().zip(rigging.influences[vertex].weights);
    let by =
        |joint: u32| Vec3::from(part.bones[joint as usize].map(|it| Vec4::from(it).dot(position)));
    shares.map(|(joint, weight)| by(joint) * weight).sum::<Vec3>().as_dvec3()
}

#[test]
fn steps_hold_and_lines_run_evenly_and_both_stop_at_their_ends() {
    let check = |how, expected: [f64; 6]| {
        let channel = slide(0, how, &[1.0, 3.0, 4.0], &[10.0, 20.0, 0.0]);
        assert_eq!([0.0, 1.5, 3.0, 3.75, 4.0, 9.0].map(|it| channel.sample(it)[0]), expected);
    };
    check(Step, [10.0, 10.0, 20.0, 20.0, 0.0, 0.0]);
    check(Linear, [10.0, 12.5, 20.0, 5.0, 0.0, 0.0]);
}

#[test]
fn a_spline_through_a_cubic_is_that_cubic() {
    let (value, slope) = (|t: f64| t * t * t - 2.0 * t, |t: f64| 3.0 * t * t - 2.0);
    let times_s = [0.5, 3.0, 3.25];
    let mut keys = times_s.map(|t| [slope(t), value(t), slope(t)]);
    // Nothing comes into the first key or goes out of the last.
    (keys[0][0], keys[2][2]) = (1e9, 1e9);
    let channel = slide(0, Cubic, &times_s, keys.as_flattened());
    for t in [0.5, 0.9, 2.2, 3.0, 3.1, 3.25] {
        assert!((channel.sample(t)[0] - value(t)).abs() < 1e-12, "at {t}");
    }
}

#[test]
fn a_rotation_goes_at_an_even_speed_the_short_way() {
    let turn = |angle_deg: f64| DQuat::from_rotation_z(angle_deg.to_radians());
    for (to_deg, expected_deg) in [(160.0, 40.0), (200.0, -40.0), (4e-7, 1e-7), (0.0, 0.0)] {
        let channel = Channel::rotation(0, Linear, &[0.0, 4.0], &[turn(0.0), turn(to_deg) * 3.0]);
        let rotation = DQuat::from_slice(&channel.sample(1.0));
        assert!(rotation.abs_diff_eq(turn(expected_deg), 1e-15), "{rotation} towards {to_deg}°");
    }
}

#[test]
fn a_figure_plays_the_clips_that_do_not_clash_or_the_one_that_is_named() {
    let ramp = |node, end_s: f64, x| slide(node, Linear, &[0.0, end_s], &[0.0, x]);
    let clips = vec![
        clip("Walk", [ramp(0, 2.0, 2.0)]),
        clip("Run", [ramp(0, 2.0, 20.0), ramp(1, 2.0, 20.0)]),
        clip("Wave", [ramp(1, 1.0, -1.0)]),
    ];
    let rig = Rig { nodes: vec![Node::new(None, DVec3::X * 7.0); 2], clips, ..Rig::default() };
    let figure = Figure::new(Arc::new(rig), DAffine3::IDENTITY);
    let xs = |moment| [0, 1].map(|it| figure.posture(&moment).figure_from_node[it].translation.x);
    assert_eq!(xs(at(90, None)), [1.5, -0.5]);
    assert_eq!(xs(at(150, None)), [0.5, -0.5]);
    assert_eq!(xs(at(90, Some("rUN"))), [15.0, 15.0]);
    assert_eq!(xs(at(90, Some("Wave"))), [7.0, -0.5]);
    assert_eq!(xs(at(90, Some("Swim"))), [1.5, -0.5]);
}

#[test]
fn skins_props_and_lights_follow_their_joint() {
    let mut rig = fingertip();
    rig.nodes[1].rotation = DQuat::from_rotation_z(FRAC_PI_2);
    rig.nodes.push(Node::new(Some(1), DVec3::Y));
    let shape = Arc::new(Shape::new(rig.parts[0].shape.mesh().clone(), None));
    rig.parts.push(Part { node: 3, skeleton: None, shape, material: Arc::default() });
    rig.lights.push((3, Light { forward: DVec3::Y, ..Light::default() }));
    let Pose { parts, lights } = rig.pose(&rig.posture([]));
    let tip = parts[0].figure_from_model.transform_point3(skinned(&parts[0], 0));
    for place in [tip, parts[1].figure_from_model.translation, lights[0].position] {
        assert!(place.abs_diff_eq(dvec3(-1.0, 1.0, 0.0), 1e-12), "{place}");
    }
    assert!(lights[0].forward.abs_diff_eq(DVec3::NEG_X, 1e-12));
}

#[test]
fn a_figure_far_from_its_root_keeps_its_precision_and_its_mirror() {
    let mut rig = fingertip();
    (rig.nodes[0].translation, rig.nodes[0].scale) = (DVec3::X * 1e9, dvec3(1.0, -1.0, 1.0));
    rig.nodes[1].translation.x = 0.001;
    let part = &rig.pose(&rig.posture([])).parts[0];
    let tip = part.figure_from_model.transform_point3(skinned(part, 0));
    assert!(tip.abs_diff_eq(dvec3(1e9 + 0.001, -2.0, 0.0), 1e-6), "{tip}");
    assert!(part.figure_from_model.matrix3.determinant() < 0.0);
}

#[test]
fn the_eight_greatest_weights_are_kept_and_sum_to_one() {
    let kept = influence((0..10).map(|joint| (joint, f64::from(joint))).chain([(2, 20.0)]));
    assert_eq!(kept.joints, [2, 9, 8, 7, 6, 5, 4, 3]);
    assert_eq!(kept.weights, [22.0, 9.0, 8.0, 7.0, 6.0, 5.0, 4.0, 3.0].map(|it| it / 64.0));
    assert_eq!(influence([(5, 0.0), (6, -1.0)]), influence([(0, 3.0), (1, 1e-30)]));
}

#[test]
fn posed_bounds_hold_every_vertex_and_little_more() {
    let mut count = 0u64;
    let mut random = || {
        count += 1;
        xxhash_rust::xxh3::xxh3_64(&count.to_le_bytes()) as f64 / u64::MAX as f64 * 2.0 - 1.0
    };
    for _ in 0..200 {
        let mut vector = || dvec3(random(), random(), random());
        let positions = Vec::from_iter((0..40).map(|_| (vector() + DVec3::Y).as_vec3().to_array()));
        let shares =
            |it: &[f32; 3]| influence([(0, 1.2 - f64::from(it[1])), (1, f64::from(it[1]) - 0.8)]);
        let morph = |change: DVec3| Morph {
            position: (change / 10.0).as_vec3().extend(0.0).into(),
            ..bytemuck::Zeroable::zeroed()
        };
        let morphs = (0..80).map(|_| morph(vector() + 1.0)).collect();
        let rigging = Rigging { influences: positions.iter().map(shares).collect(), morphs };
        let mut rig = limb(positions, rigging);
        for node in &mut rig.nodes {
            (node.rotation, node.translation) = (DQuat::from_scaled_axis(vector() * 3.0), vector());
            (node.scale, node.morph_weights) = (vector() + 1.5, vector().to_array()[..2].into());
        }
        let part = &rig.pose(&rig.posture([])).parts[0];
        let tight = Bounds::of((0..40).map(|vertex| skinned(part, vertex)));
        assert_eq!(part.bounds.union(tight), part.bounds);
        assert!(part.bounds.half_size().length() < 2.5 * tight.half_size().length());
    }
}

/// The levels of a closed bar, 2 m long, whose outer half turns to `bend_rad`, all under `scale`.
fn levels_of_a_bar(bend_rad: f64, scale: f64) -> Arc<Detail> {
    let ring = |row: u32| {
        let width = if row.is_multiple_of(100) { 0.0 } else { 0.1 };
        [[0.0; 2], [width, 0.0], [0.0, width]].map(|[x, z]| [x, row as f32 / 50.0, z])
    };
    let positions = Vec::from_iter((0..=100).flat_map(ring));
    let quad = |(a, b): (u32, u32)| [a, b, a + 3, a + 3, b, b + 3];
    let indices = (0..300).map(|it| (it, it / 3 * 3 + (it + 1) % 3)).flat_map(quad).collect();
    let influences =
        positions.iter().map(|it| influence([(u32::from(it[1] > 1.0), 1.0)])).collect();
    let mesh =
        Mesh { attributes: vec![Attributes::default(); positions.len()], positions, indices };
    let rigging = Rigging { influences, morphs: Vec::new() };

    let mut rig = fingertip();
    rig.parts[0].shape = Arc::new(Shape::new(Arc::new(mesh), Some(rigging)));
    rig.nodes[0].scale = DVec3::splat(scale);
    let keys = [DQuat::IDENTITY, DQuat::from_rotation_x(bend_rad)];
    rig.clips.push(clip("Fold", [Channel::rotation(1, Linear, &[0.0, 1.0], &keys)]));
    rig.add_detail();
    rig.parts[0].shape.detail().clone()
}

#[test]
fn the_error_of_a_level_covers_the_bend_that_it_cuts_short() {
    let lightest = |detail: &Detail| detail.levels[detail.levels.len() - 1].clone();
    let straight = levels_of_a_bar(0.0, 1.0);
    assert!(straight.levels.len() > 1 && lightest(&straight).error < 1e-6);

    // Folded square, the elbow is this far from a line between the nearest rings that are kept.
    let bent = lightest(&levels_of_a_bar(FRAC_PI_2, 1.0));
    let nearest = |side: f32| {
        let gaps = bent.mesh.positions.iter().map(|it| (it[1] - 1.0) * side);
        gaps.filter(|&gap| gap >= 0.0).fold(1.0, f32::min)
    };
    let height = nearest(1.0) * nearest(-1.0) / libm::hypotf(nearest(1.0), nearest(-1.0));
    assert!(height > 0.1 && (height..2.0).contains(&bent.error), "{} for {height}", bent.error);

    let gain = lightest(&levels_of_a_bar(FRAC_PI_2, 50.0)).error / bent.error;
    assert!((gain - 50.0).abs() < 0.01, "a scale of 50 multiplies the error by {gain}");
}
