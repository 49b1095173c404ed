//! Follows single vertices through a bake, as the vertex stage moves them.

use glam::{DAffine3, DVec3, Vec3};
use twinpass_frame::Bake;

use super::{Character, Member, followed, unpack_vertex, widened};
use crate::Moment;

/// The most moments at which a stride is measured.
const STRIDE_SAMPLES: u32 = 48;
/// A foot is on the ground within this share of the character's height.
const CONTACT: f64 = 0.02;

impl Character {
    /// The number of the full mesh's vertex that is nearest to `point`, at rest.
    pub fn nearest_vertex(&self, point: DVec3) -> usize {
        let distance = |&vertex: &usize| self.at_rest(vertex).distance_squared(point);
        (0..self.vertices()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
    }

    /// How many vertices the full mesh has.
    pub fn vertices(&self) -> usize {
        self.detail.levels[0].mesh.positions.len()
    }

    /// How far one of them has moved from rest, this far into a clip.
    pub fn displacement(&self, vertex: usize, clip: usize, time_s: f64) -> DVec3 {
        self.posed(vertex, clip, time_s) - self.at_rest(vertex)
    }

    /// The speed along +Z at which a clip's feet don't slip: the median speed backwards of the
    /// lowest vertex, while that is on the ground. Zero for a clip that stands.
    pub fn stride_speed_m_s(&self, clip: usize) -> f64 {
        let baked = &self.reel.clips[clip];
        let contact_m = self.bounds(clip).half_size().y * 2.0 * CONTACT;
        let samples = (baked.frames - 1).min(STRIDE_SAMPLES);
        let step_s = baked.duration_s / f64::from(samples);
        let lowest = |sample: u32| {
            let at = |vertex, steps| self.posed(vertex, clip, (f64::from(sample) + steps) * step_s);
            let heights = (0..self.vertices()).map(|vertex| (at(vertex, 0.5).y, vertex));
            let (height_m, vertex) = heights.min_by(|a, b| a.0.total_cmp(&b.0))?;
            Some((height_m, (at(vertex, 0.0).z - at(vertex, 1.0).z) / step_s))
        };
        let mut feet = Vec::from_iter((0..samples).filter_map(lowest));
        let ground_m = feet.iter().map(|it| it.0).fold(f64::INFINITY, f64::min);
        feet.retain(|&(height_m, _)| height_m <= ground_m + contact_m);
        feet.sort_by(|a, b| a.1.total_cmp(&b.1));
        let median = feet.get(feet.len() / 2).map(|it| it.1);
        median.filter(|speed_m_s| speed_m_s * baked.duration_s > contact_m).unwrap_or(0.0)
    }

    fn at_rest(&self, vertex: usize) -> DVec3 {
        Vec3::from(self.detail.levels[0].mesh.positions[vertex]).as_dvec3()
    }

    fn posed(&self, vertex: usize, clip: usize, start_s: f64) -> DVec3 {
        let member = Member { world_from_model: DAffine3::IDENTITY, clip, start_s, rate: 0.0 };
        let pose = self.pose(&member, &Moment::default(), 0);
        let (rest, deform) = (self.at_rest(vertex), &self.detail.levels[0].deform);
        let in_frame = |first: usize| match (deform.bake().map(|it| &**it), deform.rigging()) {
            (Some(Bake::Bones(bones)), Some(rigging)) => {
                let moved = |bone: usize| widened(&bones[first + bone]).transform_point3(rest);
                followed(&rigging.influences[vertex])
                    .map(|(bone, weight)| moved(bone) * weight)
                    .sum()
            }
            (Some(Bake::Vertices(vertices)), _) => unpack_vertex(vertices[first + vertex])[0],
            _ => rest,
        };
        let [before, after]: [DVec3; 2] = pose.first.map(|first| in_frame(first as usize));
        before.lerp(after, pose.blend.into())
    }
}
