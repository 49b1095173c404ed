//! The room that a model takes up, through every clip.

use glam::{DAffine3, DVec3};
use rayon::prelude::*;

use super::surface::wide;
use crate::animation::{Clip, Figure, Posture, Rig};
use crate::{Bounds, Scene};

/// A clip is looked at this often, as well as at each key, if it is no longer than `MOST_STEPS`.
const STEP_S: f64 = 1.0 / 30.0;
const MOST_STEPS: f64 = 300.0;
/// Postures are passed over, evenly, to keep their nodes, channels and boxes within this in all.
const MOST_WORK: usize = 2_000_000;

/// A scene's objects, and boxes round its figures in many postures.
pub struct Sweep<'a> {
    scene: &'a Scene,
    /// Each with its place in the world.
    boxes: Vec<(Bounds, DAffine3)>,
}

impl<'a> Sweep<'a> {
    pub fn of(scene: &'a Scene) -> Self {
        Self { scene, boxes: scene.figures.iter().flat_map(boxes).collect() }
    }

    /// A point of the model. Measuring from it keeps sums small, however far off the model is.
    pub fn anchor(&self) -> DVec3 {
        let objects = self.scene.objects.iter();
        let vertices = objects.map(|it| (wide(&it.mesh.positions[0]), it.world_from_model));
        let mut points = vertices.chain(self.boxes.iter().map(|&(it, place)| (it.centre(), place)));
        points.next().map_or(DVec3::ZERO, |(point, place)| place.transform_point3(point))
    }

    /// The box round all of it, relative to the anchor.
    pub fn bounds(&self) -> Bounds {
        let [high, low] = [1.0, -1.0].map(|it| self.support(DVec3::AXES.map(|axis| axis * it)));
        Bounds { low: -DVec3::from(low), high: high.into() }
    }

    /// For each direction, the greatest dot product with the way from the anchor to the model.
    pub fn support<const N: usize>(&self, directions: [DVec3; N]) -> [f64; N] {
        let (anchor, mut farthest) = (self.anchor(), [0.0f64; N]);
        let seen_from = |place: DAffine3| {
            directions
                .map(|it| (place.matrix3.transpose() * it, it.dot(place.translation - anchor)))
        };
        for object in &self.scene.objects {
            let directions = seen_from(object.world_from_model);
            for position in object.mesh.positions.iter().map(|position| wide(position)) {
                for (most, (direction, offset)) in farthest.iter_mut().zip(directions) {
                    *most = most.max(direction.dot(position) + offset);
                }
            }
        }
        for &(Bounds { low, high }, place) in &self.boxes {
            for (most, (direction, offset)) in farthest.iter_mut().zip(seen_from(place)) {
                *most = most.max((direction * low).max(direction * high).element_sum() + offset);
            }
        }
        farthest
    }
}

/// Boxes round each joint's vertices, as the figure plays its own clips and then each by itself.
fn boxes(figure: &Figure) -> Vec<(Bounds, DAffine3)> {
    let rig = &*figure.rig;
    let own: Vec<_> = figure.plays.iter().map(|&clip| &rig.clips[clip]).collect();
    let all: Vec<_> = rig.clips.iter().collect();
    let groups: Vec<_> = [&own[..]].into_iter().chain(all.chunks(1)).collect();

    let channels: usize = own.iter().map(|clip| clip.channels.len()).sum();
    let joints = |skeleton: usize| rig.skeletons[skeleton].joints.len();
    let per_part =
        rig.parts.iter().map(|it| it.skeleton.map_or(1, joints) + it.shape.morph_targets());
    let work = rig.nodes.len() + channels + per_part.sum::<usize>();
    let moments: Vec<_> = groups
        .iter()
        .flat_map(|&it| times_s(it).into_iter().map(move |time_s| (it, time_s)))
        .collect();
    let stride = moments.len().saturating_mul(work).div_ceil(MOST_WORK).max(1);

    let posed = moments.par_iter().step_by(stride).flat_map_iter(|&(clips, time_s)| {
        // A clip's very end is looked at, though a loop only comes ever nearer to it.
        let at_s =
            |clip: &Clip| if time_s > clip.duration_s() { clip.looped_s(time_s) } else { time_s };
        followers(rig, &rig.posture(clips.iter().map(|&clip| (clip, at_s(clip)))))
    });
    posed.map(|(bounds, place)| (bounds, figure.world_from_model * place)).collect()
}

/// When to look at clips that play together.
fn times_s(clips: &[&Clip]) -> Vec<f64> {
    let duration_s = clips.iter().map(|clip| clip.duration_s()).fold(0.0, f64::max);
    let steps = (duration_s / STEP_S).ceil().clamp(1.0, MOST_STEPS);
    let even = (0..=steps as u32).map(|step| duration_s * f64::from(step) / steps);
    let keys = clips.iter().flat_map(|clip| &clip.channels).flat_map(|channel| &channel.times_s);
    let mut times_s: Vec<_> = even.chain(keys.copied()).collect();
    times_s.sort_by(f64::total_cmp);
    times_s.dedup_by(|later, earlier| *later - *earlier < STEP_S / 100.0);
    times_s
}

fn followers(rig: &Rig, posture: &Posture) -> Vec<(Bounds, DAffine3)> {
    let of_part = |part| {
        let (figure_from_model, bones) = rig.stance(part, posture);
        let boxes = part.shape.followers(&posture.morph_weights[part.node]);
        boxes.map(move |(joint, bounds)| (bounds, figure_from_model * bones[joint]))
    };
    rig.parts.iter().flat_map(of_part).collect()
}
