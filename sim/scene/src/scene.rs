//! What a scene holds. World space is right-handed with +Y up, in metres and in `f64`.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use twinpass_frame::{Material, Mesh, Slides};

use crate::animation::Figure;
use crate::baked::BakedLight;
use crate::crowd::Crowd;
use crate::ground::Ground;
use crate::light::Light;
use crate::post::Post;
use crate::{Detail, Shadows};

/// Objects under a sky, and the cameras that they are verified from.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// What stays in its place. An object's id in the G-buffer is its index plus one.
    pub objects: Vec<Object>,
    /// Animated models. Their parts take the ids after the objects'.
    pub figures: Vec<Figure>,
    /// Baked characters. Their members take the ids after those.
    pub crowds: Vec<Crowd>,
    /// A planet. Its tiles take the last ids.
    pub ground: Option<Arc<Ground>>,
    /// One for each view.
    pub cameras: Vec<Camera>,
    /// Further views, each a split screen of up to four cameras.
    pub splits: Vec<Vec<Camera>>,
    /// The sun and the sky.
    pub daylight: Daylight,
    /// How the sun casts shadows, if it does.
    pub shadows: Option<Shadows>,
    /// Bounce light and static shadows, if they have been baked.
    pub baked: Option<Arc<BakedLight>>,
    /// Lights besides the sun and those that figures carry.
    pub lights: Vec<Light>,
    /// What lights project.
    pub slides: Option<Arc<Slides>>,
    /// The effects that follow lighting.
    pub post: Post,
    /// How opaque and masked surfaces are lit.
    pub shading: twinpass_frame::Shading,
    /// What bends pliant objects.
    pub wind: Wind,
    /// What was somewhere else a tick ago, for motion blur.
    pub past: crate::Past,
    /// The point that cascades snap to and gusts start from. It moves with the scene.
    pub anchor: DVec3,
    /// What its files call its assets.
    pub names: Arc<crate::Names>,
}

impl Scene {
    /// The cameras of each view.
    pub fn views(&self) -> impl Iterator<Item = &[Camera]> {
        self.cameras.chunks(1).chain(self.splits.iter().map(Vec::as_slice))
    }

    /// Whether `shape` is drawn into the cascades: it casts a shadow, and that isn't baked.
    pub fn casts_into_cascades(&self, shape: &crate::Shape) -> bool {
        shape.tile().is_none_or(|tile| tile.casts)
            && !shape.material.blended
            && !self.baked.as_ref().is_some_and(|it| it.is_static(shape.id))
    }

    /// Whether its frames depend on the tick.
    pub fn moves(&self) -> bool {
        self.objects.iter().any(|object| object.pliancy != 0.0)
            || self.figures.iter().any(Figure::moves)
            || !self.crowds.is_empty()
            || self.lights.iter().any(Light::moves)
    }

    /// The names of its figures' and crowds' clips, each once.
    pub fn clips(&self) -> Vec<&str> {
        let of_figures = self.figures.iter().flat_map(Figure::clip_names);
        let of_crowds = self.crowds.iter().flat_map(|crowd| crowd.character.clip_names());
        let mut seen = BTreeSet::new();
        of_figures.chain(of_crowds).filter(|&name| seen.insert(name)).collect()
    }
}

/// One mesh, placed and painted.
#[derive(Clone, Debug)]
pub struct Object {
    /// The triangles.
    pub mesh: Arc<Mesh>,
    /// The paint.
    pub material: Arc<Material>,
    /// The place. A negative determinant mirrors the mesh, and its front faces stay in front.
    pub world_from_model: DAffine3,
    /// A promise that the shape can't be seen through from any side, as a convex one can't and
    /// a torus can. The `holes` check holds it to that.
    pub solid: bool,
    /// The mesh again, with its lighter levels: see [`Scene::add_detail`].
    pub detail: Option<Arc<Detail>>,
    /// How far a wind of 1 m/s moves a vertex at a height of 1, in model space. A vertex moves by
    /// the square of its height, as a stem bends. Zero for anything but a plant.
    pub pliancy: f32,
}

impl Object {
    /// A rigid object that makes no promise to be [`solid`](Self::solid).
    pub fn new(mesh: Arc<Mesh>, material: Arc<Material>, world_from_model: DAffine3) -> Self {
        Self { mesh, material, world_from_model, solid: false, detail: None, pliancy: 0.0 }
    }
}

/// A perspective camera with no far plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where it stands.
    pub position: DVec3,
    /// Where it looks, of unit length and not straight up or down. It doesn't roll.
    pub forward: DVec3,
    /// The angle across the picture's shorter side.
    pub field_of_view_rad: f64,
    /// The distance to the near plane.
    pub near_m: f64,
}

impl Camera {
    /// A camera at `position` that looks at `target`, with its near plane a hundredth of the way.
    pub fn looking_at(position: DVec3, target: DVec3, field_of_view_deg: f64) -> Self {
        Self {
            position,
            forward: (target - position).normalize(),
            field_of_view_rad: field_of_view_deg.to_radians(),
            near_m: position.distance(target) / 100.0,
        }
    }
}

/// A sun, and a sky that fades from its horizon to its zenith and to the ground. All linear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Daylight {
    /// Towards the sun, of any length.
    pub sun_direction: DVec3,
    /// The irradiance on a surface that faces the sun.
    pub sun_colour: [f32; 3],
    /// The sky's radiance straight up.
    pub zenith_colour: [f32; 3],
    /// The sky's radiance at the horizon.
    pub horizon_colour: [f32; 3],
    /// The radiance from straight down.
    pub ground_colour: [f32; 3],
    /// Scales radiance before the tone map.
    pub exposure: f32,
}

impl Default for Daylight {
    /// A clear afternoon.
    fn default() -> Self {
        Self {
            sun_direction: DVec3::new(-0.45, 0.7, 0.55),
            sun_colour: [3.4, 3.15, 2.8],
            zenith_colour: [0.16, 0.3, 0.62],
            horizon_colour: [0.62, 0.68, 0.76],
            ground_colour: [0.13, 0.12, 0.11],
            exposure: 0.7,
        }
    }
}

/// A wind whose gusts travel with it. The default is a calm.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wind {
    /// Its mean velocity. A gust blows at up to twice this.
    pub velocity_m_s: DVec3,
}
