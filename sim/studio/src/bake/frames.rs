//! Samples a rig's clips into frames.

use glam::DAffine3;
use rayon::prelude::*;
use twinpass_frame::{Bake, Bone, Mesh, Slot};
use twinpass_scene::Bounds;
use twinpass_scene::animation::{Clip, Posture, Property, Rig, bone};
use twinpass_scene::crowd::{BakedClip, Character, Origin, Reel, pack_vertex, unpack_vertex};
use xxhash_rust::xxh3::xxh3_128;

use super::merge::{Point, blended};
use super::pivots::Pivots;
use super::{Defect, Options, in_order};
use crate::limits;

/// The error of a half float, as a share of its size; and the least that isn't stored as zero.
const HALF_ERROR: f64 = 1.0 / 2048.0;
const LEAST_HALF: f64 = 1.0 / 16384.0;
/// An error of this share of a model's size can be seen.
const VISIBLE_SHARE: f64 = 0.005;

/// The frames that `rig` is baked at.
pub fn reel(rig: &Rig, options: &Options) -> Result<Reel, Defect> {
    if rig.clips.is_empty() {
        return Err(Defect::Still);
    }
    let frames = |clip: &Clip| match clip.duration_s() {
        0.0 => 1.0,
        duration_s => (duration_s * options.frames_per_second).round().max(1.0) + 1.0,
    };
    let all_frames = rig.clips.iter().map(frames).sum::<f64>() as u64;
    limits::FRAMES.check(all_frames)?;
    let channels = rig.clips.iter().map(|clip| clip.channels.len()).max().unwrap_or(0);
    let joints: usize = rig.skeletons.iter().map(|skeleton| skeleton.joints.len()).sum();
    limits::PLACINGS.check(all_frames * (rig.nodes.len() + joints + channels) as u64)?;
    let baked = |clip: &Clip| BakedClip {
        name: clip.name.clone(),
        duration_s: clip.duration_s(),
        frames: frames(clip) as u32,
    };
    Ok(Reel { clips: rig.clips.iter().map(baked).collect(), interpolated: options.interpolated })
}

/// The postures of at most `count` frames, spread through all clips.
pub fn sampled(rig: &Rig, reel: &Reel, count: usize) -> impl Iterator<Item = Posture> {
    reel.times_s().step_by(reel.frames().div_ceil(count)).map(|frame| posture(rig, frame))
}

/// These vertices, morphed and skinned.
pub fn points(rig: &Rig, posture: &Posture, origins: &[Origin]) -> impl Iterator<Item = Point> {
    let skeletons: Vec<Vec<DAffine3>> = (rig.skeletons.iter())
        .map(|it| it.joints.iter().map(|joint| posture.figure_from_mesh(joint)).collect())
        .collect();
    origins.iter().map(move |origin| {
        let (part, vertex) = (&rig.parts[origin.part as usize], origin.vertex as usize);
        let figure_from_part = match part.skeleton.zip(part.shape.rigging()) {
            Some((it, rigging)) => blended(&skeletons[it], &rigging.influences[vertex]),
            None => posture.figure_from_node[part.node],
        };
        Point::morphed(part, vertex, &posture.morph_weights[part.node]).moved(figure_from_part)
    })
}

/// Whether a clip changes the weight of a morph target.
pub fn morphs(rig: &Rig) -> bool {
    let mut channels = rig.clips.iter().flat_map(|clip| &clip.channels);
    channels.any(|channel| channel.property == Property::MorphWeights)
}

/// A hash of the pivots' tree, and of their bones at rest and in every frame.
pub fn fingerprint(rig: &Rig, reel: &Reel, pivots: &Pivots) -> u128 {
    let hash = |posture: Posture| {
        let bones = Vec::from_iter(pivots.bones(&posture).into_iter().map(bone));
        xxh3_128(bytemuck::cast_slice(&bones))
    };
    let times_s = Vec::from_iter(reel.times_s());
    let mut hashes: Vec<_> = times_s.into_par_iter().map(|it| hash(posture(rig, it))).collect();
    hashes.push(hash(rig.posture([])));
    hashes.extend(pivots.parents.iter().map(|&parent| parent as u128));
    xxh3_128(bytemuck::cast_slice(&hashes))
}

/// The `kept` pivots' bones, in every frame.
pub fn of_bones(rig: &Rig, reel: &Reel, pivots: &Pivots, kept: &[usize]) -> Result<Bake, Defect> {
    let bones = records(rig, reel, kept.len(), |_, posture, frame: &mut [Bone]| {
        for (record, &pivot) in frame.iter_mut().zip(kept) {
            *record = bone(pivots.bone(pivot, posture));
        }
        within_reach(frame.as_flattened().as_flattened())
    });
    bones.map(Bake::Bones)
}

/// The [`points`] of these vertices, in every frame.
pub fn of_vertices(rig: &Rig, reel: &Reel, origins: &[Origin]) -> Result<Bake, Defect> {
    let vertices = records(rig, reel, origins.len(), |clip, posture, frame: &mut [[u32; 3]]| {
        for (record, Point { position, normal, .. }) in
            frame.iter_mut().zip(points(rig, posture, origins))
        {
            *record = pack_vertex([position, normal]);
            if !unpack_vertex(*record)[0].is_finite() {
                return Err(Defect::BeyondHalves(clip.name.clone()));
            }
        }
        Ok(())
    });
    vertices.map(Bake::Vertices)
}

/// A warning for each thing that a per-vertex bake has visibly lost.
pub fn vertex_losses(character: &Character, at_rest: &Mesh) -> impl Iterator<Item = String> {
    let clips = (0..character.reel.clips.len()).map(|clip| character.bounds(clip));
    let Bounds { low, high } = clips.fold(Bounds::EMPTY, Bounds::union);
    let error = (low.abs().max(high.abs()).max_element() * HALF_ERROR).max(LEAST_HALF);
    let size = 2.0 * Bounds::of_positions(&at_rest.positions).half_size().max_element();
    let coarse = (error > size * VISIBLE_SHARE).then(|| {
        format!(
            "half floats put its vertices up to {error:.2e} out, on a size of {size:.2e}; \
             keep it near the origin and over 0.02 across, or bake its bones"
        )
    });
    let tangents = character.material.map(Slot::Normal).map(|_| {
        "a per-vertex bake holds no tangents, so its normal map doesn't turn with it".to_owned()
    });
    coarse.into_iter().chain(tangents)
}

/// Refuses coordinates that the passes can't work with.
pub fn within_reach(numbers: &[f32]) -> Result<(), Defect> {
    numbers.iter().all(|it| it.abs() <= limits::REACH).then_some(()).ok_or(Defect::OutOfReach)
}

/// The posture at one of [`Reel::times_s`].
fn posture(rig: &Rig, (clip, time_s): (usize, f64)) -> Posture {
    rig.posture([(&rig.clips[clip], time_s)])
}

/// Every frame's records, each frame filled in by `fill`.
fn records<T: Clone + Default + Send>(
    rig: &Rig,
    reel: &Reel,
    per_frame: usize,
    fill: impl Fn(&Clip, &Posture, &mut [T]) -> Result<(), Defect> + Sync,
) -> Result<Vec<T>, Defect> {
    let mut records = vec![T::default(); reel.frames() * per_frame];
    let frames = records.par_chunks_mut(per_frame).zip(Vec::from_iter(reel.times_s()));
    in_order(frames.map(|(frame, at)| fill(&rig.clips[at.0], &posture(rig, at), frame)))?;
    Ok(records)
}
