//! Where everything was a tick ago, for motion blur.
//!
//! Each opaque instance gets an earlier self: another instance, placed relative to the earlier
//! camera and posed as it was then. An earlier pose of a skin is one more skin.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3};
use twinpass_frame::uniforms::{Object, Optics};
use twinpass_frame::{Area, Deform, Draw, Frame, Skin};

use super::camera::{Lens, columns};
use super::shape::{Motion, Shape};
use super::{Instant, Moment, Planner, Shot, Source};
use crate::animation::Pose;
use crate::crowd::Member;
use crate::{Camera, Scene};

/// What `f64` leaves of a zero in the sky's shift. Squared in `f32`, it would be a denormal.
const NEGLIGIBLE: f64 = 1e-13;

/// What was somewhere else a tick ago. The default is nothing: only clips and the wind move things.
#[derive(Clone, Debug, Default)]
pub struct Past {
    /// The earlier place of some of [`Scene::objects`], by index.
    pub objects: BTreeMap<usize, DAffine3>,
    /// The earlier members of some of [`Scene::crowds`], by index.
    pub crowds: BTreeMap<usize, Vec<Member>>,
    /// The earlier cameras of the first of [`Scene::views`].
    pub views: Vec<Vec<Camera>>,
}

impl Past {
    pub(super) fn positions_mut(&mut self) -> impl Iterator<Item = &mut DVec3> {
        let members = self.crowds.values_mut().flatten().map(|it| &mut it.world_from_model);
        (self.objects.values_mut().chain(members).map(|place| &mut place.translation))
            .chain(self.views.iter_mut().flatten().map(|camera| &mut camera.position))
    }
}

impl Scene {
    /// One of its [`views`](Self::views) at the first tick, moving as its [`Past`] says.
    pub fn shot(&self, view: usize, size: [u32; 2]) -> Option<Shot> {
        let earlier = self.past.views.get(view).map_or(&[][..], Vec::as_slice);
        Some(Shot::new(self.views().nth(view)?, size).after(earlier))
    }
}

impl Planner<'_> {
    /// Adds the earlier self of each camera and each opaque instance of `frame`, if it needs them.
    pub(super) fn recall(&self, frame: &mut Frame, shot: &Shot, instant: &Instant) {
        if !frame.effects.motion_blur {
            return;
        }
        let (poses, skinned) = Default::default();
        let (moment, skins) = (&shot.moment, &mut frame.skins);
        let mut memory = Memory { planner: self, moment, instant, poses, skinned, skins };
        let cameras = shot.panes().into_iter().zip(shot.earlier_cameras());
        for (pane, ((now, area), earlier)) in frame.panes.iter_mut().zip(cameras) {
            let optics = &mut pane.sight.view.optics;
            turn(optics, &now, &earlier, area);
            let first = pane.sight.draws.first().map_or(0, |draw| draw.objects.start);
            optics.earlier_offset = frame.objects.len() as u32 - first;
            let origin = self.anchored(now.position) + earlier.position;
            for draw in &pane.sight.draws {
                for instance in draw.objects.clone() {
                    let object = memory.instance(draw, &frame.objects[instance as usize], origin);
                    frame.objects.push(object);
                }
            }
        }
    }
}

/// Says how the camera has turned and zoomed since it was `earlier`.
fn turn(optics: &mut Optics, now: &Camera, earlier: &Camera, area: Area) {
    let [now, earlier] = [now, earlier].map(|camera| Lens::new(camera, area));
    optics.earlier_clip_from_world = earlier.clip_from_world.as_mat4().to_cols_array_2d();

    let (gain, [across, down]) =
        (now.clip_from_world - earlier.clip_from_world, optics.half_size_px.map(f64::from));
    let [x, y, w] = [0, 1, 3].map(|row| gain.row(row).truncate());
    let shift = DMat3::from_cols(x * across, y * -down, w).transpose() * now.ray_from_pixel;
    let kept = shift.to_cols_array().map(|it| if it.abs() < NEGLIGIBLE { 0.0 } else { it });
    optics.sky_shift_from_pixel = columns(DMat3::from_cols_array(&kept));
}

/// Makes the earlier instances of one frame.
struct Memory<'a> {
    planner: &'a Planner<'a>,
    moment: &'a Moment,
    instant: &'a Instant<'a>,
    /// The earlier pose of each figure that has been asked about.
    poses: BTreeMap<usize, Pose>,
    /// From the first vertex of a skin to that of its earlier self. Panes share it.
    skinned: BTreeMap<u32, u32>,
    skins: &'a mut Vec<Skin>,
}

impl<'a> Memory<'a> {
    /// The earlier self of one of the instances of `draw`, relative to `origin`.
    fn instance(&mut self, draw: &Draw, now: &Object, origin: DVec3) -> Object {
        let shape = self.shape(&self.instant.shapes[now.id as usize - 1]);
        let level = shape.detail.levels.iter().position(|it| Arc::ptr_eq(&it.mesh, &draw.mesh));
        let mut object = shape.instance(level.expect("a draw shows one of its levels"), origin);
        if let (Motion::Posed { bones, morph_weights }, Deform::Skinned(_)) =
            (shape.motion, &draw.deform)
        {
            let skins = &mut *self.skins;
            object.first[0] = *self.skinned.entry(now.first[0]).or_insert_with(|| {
                let is_it = |it: &&Skin| it.id == now.id && it.first_vertex == now.first[0];
                let skin = skins.iter().find(is_it).expect("a skinned instance has a skin");
                if skin.bones == bones && skin.morph_weights == morph_weights {
                    return skin.first_vertex;
                }
                let last = &skins[skins.len() - 1];
                let first_vertex = last.first_vertex + last.mesh.positions.len() as u32;
                let is_earlier = true;
                skins.push(Skin { first_vertex, bones, morph_weights, is_earlier, ..skin.clone() });
                first_vertex
            });
        } else if let Deform::Terrain = draw.deform {
            object.first = now.first;
        }
        object
    }

    /// `now`, placed and posed as it was a tick ago.
    fn shape(&mut self, now: &Shape<'a>) -> Shape<'a> {
        let (planner, moment, scene) = (self.planner, self.moment, self.planner.scene);
        let (anchor_from_model, motion) = match planner.source(now.id).expect("a shape has an id") {
            Source::Object(index) => {
                let moved = scene.past.objects.get(&index);
                let place = moved.map_or(now.anchor_from_model, |&it| planner.placed(it));
                let felt = || scene.wind.felt(place, moment.earlier_seconds()).as_vec3();
                match scene.objects[index].pliancy {
                    0.0 => (place, Motion::Still),
                    pliancy => (place, Motion::Sway((felt() * pliancy).to_array())),
                }
            }
            Source::Part { figure: number, part } => {
                let figure = &scene.figures[number];
                let posed = || figure.rig.pose(&figure.earlier_posture(moment));
                let part = self.poses.entry(number).or_insert_with(posed).parts[part].clone();
                let motion = Motion::Posed { bones: part.bones, morph_weights: part.morph_weights };
                (planner.placed(figure.world_from_model) * part.figure_from_model, motion)
            }
            Source::Tile(_) => (now.anchor_from_model, Motion::Still),
            Source::Member { crowd: number, member } => {
                let (crowd, moved) = (&scene.crowds[number], scene.past.crowds.get(&number));
                let member = *moved.and_then(|it| it.get(member)).unwrap_or(&crowd.members[member]);
                // Its clip is a loop, so it has a past even at the first tick.
                let start_s = member.start_s + member.rate * moment.earlier_seconds();
                let held = Member { start_s, rate: 0.0, ..member };
                let poses =
                    (0..now.detail.levels.len()).map(|it| crowd.character.pose(&held, moment, it));
                (planner.placed(member.world_from_model), Motion::Baked(poses.collect()))
            }
        };
        Shape { anchor_from_model, motion, ..*now }
    }
}
