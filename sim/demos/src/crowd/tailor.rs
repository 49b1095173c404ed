//! Puts a character's pieces together into a rig, as an artist's file would have them: a skinned
//! mesh for each kind of stuff, and rigid props on nodes of their own.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DQuat, Vec3, Vec3Swizzles};
use twinpass_frame::uniforms::Influence;
use twinpass_frame::{Material, Mesh, Rigging};
use twinpass_scene::animation::{Node, Part, Rig, Shape};

use super::form::Form;
use super::moves::clips;
use super::skeleton::{ARMS, Bind, Build, FIST, JOINTS};
use crate::kit::mesh::joined;
use crate::kit::noise::{noise, ramp};
use crate::kit::{plain, rgb};

/// What a piece is made of, and its colour.
pub type Paint = (Stuff, u32);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stuff {
    Cloth,
    Skin,
    Leather,
    Metal,
    Magic,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hand {
    Left,
    Right,
}

/// A character in the making.
pub struct Tailor {
    build: Build,
    /// By the hand that holds them, if one does.
    pieces: BTreeMap<(Option<Hand>, Stuff), Vec<Piece>>,
}

struct Piece {
    mesh: Mesh,
    influences: Vec<Influence>,
}

impl Tailor {
    pub fn new(build: Build) -> Self {
        Self { build, pieces: BTreeMap::new() }
    }

    /// Adds a piece that was modelled on the slim build; or, for the head, about its middle.
    pub fn wear(&mut self, bind: Bind, paint: Paint, form: Form) -> &mut Self {
        let (build, influences) =
            (self.build, form.points().iter().map(|&it| bind.influence(it)).collect());
        let fit = if bind == Bind::Head { Build::on_head } else { Build::stretched };
        let form = form.warped(|point| fit(build, point));
        // Less of the sky reaches the legs, in a crowd.
        let mesh = painted(&form, paint, |point| 0.62 + 0.38 * ramp(-0.1, 1.3, point.y));
        self.pieces.entry((None, paint.0)).or_default().push(Piece { mesh, influences });
        self
    }

    /// Adds a piece of a prop that was modelled upright, facing +Z, with its grip at the origin.
    pub fn hold(&mut self, hand: Hand, paint: Paint, form: Form) -> &mut Self {
        let piece = Piece { mesh: painted(&form, paint, |_| 1.0), influences: Vec::new() };
        self.pieces.entry((Some(hand), paint.0)).or_default().push(piece);
        self
    }

    pub fn rig(self) -> Rig {
        let mut rig = Rig { nodes: self.build.nodes(), clips: clips(self.build), ..Rig::default() };
        rig.skeletons.push(rig.skeleton_at_rest(0..JOINTS));
        let grip = (self.build.stretched(FIST) - self.build.joint(ARMS[0][2])).as_dvec3();
        let rotation = DQuat::from_rotation_x(std::f64::consts::FRAC_PI_2);
        rig.nodes.extend(ARMS.map(|[.., wrist]| Node { rotation, ..Node::new(Some(wrist), grip) }));
        for ((hand, stuff), pieces) in self.pieces {
            let influences = pieces.iter().flat_map(|piece| &piece.influences).copied().collect();
            let rigging = hand.is_none().then_some(Rigging { influences, morphs: Vec::new() });
            let mesh = Arc::new(joined(pieces.into_iter().map(|piece| piece.mesh)));
            rig.parts.push(Part {
                node: hand.map_or(0, |hand| JOINTS + hand as usize),
                skeleton: hand.is_none().then_some(0),
                shape: Arc::new(Shape::new(mesh, rigging)),
                material: Arc::new(stuff.material()),
            });
        }
        rig
    }
}

impl Stuff {
    fn material(self) -> Material {
        match self {
            Self::Cloth => plain(0xffffff, 0.0, 0.95),
            Self::Skin => plain(0xffffff, 0.0, 0.6),
            Self::Leather => plain(0xffffff, 0.0, 0.7),
            Self::Metal => plain(0xffffff, 0.8, 0.4),
            Self::Magic => Material { emission: [0.5, 2.2, 3.2], ..plain(0xffffff, 0.0, 0.3) },
        }
    }
}

/// A form in its colour, a little mottled, and darker underneath and wherever `openness` says.
fn painted(form: &Form, (_, colour): Paint, openness: impl Fn(Vec3) -> f32) -> Mesh {
    form.mesh(|number, normal| {
        let point = form.points()[number];
        let mottle = 0.9 + 0.14 * noise((point.xy() + point.z) * 11.0);
        rgb(colour) * mottle * openness(point) * (0.86 + 0.14 * normal.y)
    })
}
