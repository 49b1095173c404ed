//! The room that a model takes up, through every clip.

use glam::{DAffine3, DVec3};

use super::surface::wide;
use crate::animation::{Figure, Posture, Rig};
use crate::{Bounds, Scene};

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

/// Boxes round each joint's vertices, all through the figure's clips.
fn boxes(
    Figure { rig, world_from_model, .. }: &Figure,
) -> impl Iterator<Item = (Bounds, DAffine3)> {
    let joints = |skeleton: usize| rig.skeletons[skeleton].joints.len();
    let work = rig.parts.iter().map(|it| it.skeleton.map_or(1, joints) + it.shape.morph_targets());
    let postures = rig.survey(work.sum(), |posture| followers(rig, posture));
    postures.into_iter().flatten().map(move |(bounds, place)| (bounds, *world_from_model * place))
}

fn followers(rig: &Rig, posture: &Posture) -> Vec<(Bounds, DAffine3)> {
    let of_part = |part| {
        let (figure_from_model, bones) = rig.stance(part, posture);
        let boxes = part.shape.followers(&posture.morph_weights[part.node]);
        boxes.map(move |(joint, bounds)| (bounds, figure_from_model * bones[joint]))
    };
    rig.parts.iter().flat_map(of_part).collect()
}
