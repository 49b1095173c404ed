//! Sorts an aircraft's pieces into the parts that can be shot off it.

use std::sync::Arc;

use glam::{DAffine3, Vec3};
use rayon::prelude::*;
use twinpass_frame::{Deform, Material, Mesh};
use twinpass_scene::ship::Part;
use twinpass_scene::{Bounds, Detail, Object};
use twinpass_studio::ship::hull;

use super::airframe::{Kind, Piece, Section};
use crate::kit::mesh::{joined, reflected};

/// An aircraft's sections, each after the one that it hangs on.
pub struct Assembly(pub &'static [Joint]);

/// A section, the one that it hangs on, and the mass in kilograms and the health of one side of it.
pub type Joint = (Section, Option<Section>, f32, f32);

/// Which of a section's parts is meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Middle,
    Left,
    Right,
}

impl Assembly {
    /// Every part, with its hull and its levels of detail. `mesh` is given a piece's number.
    pub fn parts(
        &self,
        pieces: &[Piece],
        mesh: impl Fn(usize) -> Mesh + Sync,
        material: &Arc<Material>,
    ) -> Vec<Part> {
        let part = |((name, mesh), (joint, side)): ((String, Mesh), (Joint, Side))| {
            let (_, parent, mass_kg, health) = joint;
            let hull = hull(mesh.positions.iter().copied().map(Vec3::from));
            let mesh = Arc::new(mesh);
            let detail = Some(Arc::new(Detail::new(mesh.clone(), |_| Deform::Rigid)));
            let object = Object::new(mesh, material.clone(), DAffine3::IDENTITY);
            let parent = parent.map(|parent| self.number(parent, side));
            Part { name, parent, objects: vec![Object { detail, ..object }], hull, mass_kg, health }
        };
        let places = Vec::from_iter(self.places());
        self.meshes(pieces, mesh).into_par_iter().zip(places).map(part).collect()
    }

    /// The name and the triangles of every part.
    pub fn meshes(
        &self,
        pieces: &[Piece],
        mesh: impl Fn(usize) -> Mesh + Sync,
    ) -> Vec<(String, Mesh)> {
        // A flame is no part of a ship: the simulation draws its own, and puts it out.
        let solid = (0..pieces.len()).into_par_iter().filter(|&it| pieces[it].kind != Kind::Flame);
        let made: Vec<_> = solid.map(|number| (&pieces[number], mesh(number))).collect();
        let mut sorted = Vec::from_iter(self.places().map(|_| Vec::new()));
        for (piece, mesh) in made {
            let reflection = piece.paired.then(|| reflected(mesh.clone()));
            for mesh in [mesh].into_iter().chain(reflection) {
                let is_left = Bounds::of_positions(&mesh.positions).centre().x > 0.0;
                let side = if is_left { Side::Left } else { Side::Right };
                sorted[self.number(piece.section, side)].push(mesh);
            }
        }
        let names =
            self.places().map(|((section, ..), side)| side.prefix().to_owned() + name(section));
        names.zip(sorted.into_iter().map(joined)).collect()
    }

    /// The number of the part on that side of `section`, or of its only part.
    pub fn number(&self, section: Section, side: Side) -> usize {
        let is_it = |(joint, its_side): (Joint, Side)| {
            joint.0 == section && [side, Side::Middle].contains(&its_side)
        };
        self.places().position(is_it).expect("every section in use is in its assembly")
    }

    fn places(&self) -> impl Iterator<Item = (Joint, Side)> {
        self.0.iter().flat_map(|&joint| sides(joint.0).iter().map(move |&side| (joint, side)))
    }
}

impl Side {
    /// Both of a pair.
    pub const PAIR: [Self; 2] = [Self::Left, Self::Right];

    /// Where a point of the left side lies on this one.
    pub fn of(self, point: Vec3) -> Vec3 {
        if self == Self::Right { point.with_x(-point.x) } else { point }
    }

    fn prefix(self) -> &'static str {
        match self {
            Self::Middle => "",
            Self::Left => "left-",
            Self::Right => "right-",
        }
    }
}

fn sides(section: Section) -> &'static [Side] {
    match section {
        Section::Fuselage | Section::Turret => &[Side::Middle],
        _ => &Side::PAIR,
    }
}

fn name(section: Section) -> &'static str {
    match section {
        Section::Fuselage => "fuselage",
        Section::Wing => "wing",
        Section::Engine => "engine",
        Section::Fin => "fin",
        Section::Tailplane => "tailplane",
        Section::Canard => "canard",
        Section::Gun => "gun",
        Section::Turret => "turret",
        Section::Missiles => "missiles",
        Section::Rockets => "rockets",
    }
}
