//! Opens the models, and cuts the painted one into its parts.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};
use twinpass_frame::Mesh;
use twinpass_scene::{Bounds, Object, Piece, Pieces, append, excerpt, import_pieces};

use super::MakeError;
use crate::divide::Soup;
use crate::document::printable;
use crate::limits;
use crate::ship::model::{names, points, triangles};

/// The shown nodes of a model file.
pub struct Source {
    pub path: PathBuf,
    pub warnings: Vec<String>,
    pieces: Vec<Piece>,
}

/// One part, in the ship's space.
pub struct Section {
    pub name: String,
    /// The part whose node is above its own in the model, if there is one. It comes earlier.
    pub parent: Option<usize>,
    /// One for each of its materials.
    pub objects: Vec<Object>,
}

impl Source {
    pub fn open(path: &Path) -> Result<Self, MakeError> {
        let Pieces { pieces, warnings } = import_pieces(path)?;
        let pieces = retain(pieces, |piece| piece.is_shown, |piece| &mut piece.parent);
        let warnings = warnings.iter().map(|it| format!("{}: {it}", path.display())).collect();
        let source = Self { path: path.into(), warnings, pieces };
        let vertices: usize = source.objects().map(|object| object.mesh.positions.len()).sum();
        (limits::TRIANGLES.check(triangles(source.objects())))
            .and(limits::VERTICES.check(vertices))
            .map_err(|over| source.unfit(over))?;
        if source.pieces.is_empty() {
            return Err(source.unfit("it has no triangles to make a ship of"));
        }
        Ok(source)
    }

    /// Some generators give one node, with a primitive for each part.
    pub fn with_several_pieces(mut self) -> Self {
        if let [only] = self.pieces.as_slice() {
            let alone =
                |it: &Object| Piece { name: only.name.clone(), objects: vec![it.clone()], ..*only };
            self.pieces = only.objects.iter().map(alone).collect();
        }
        self
    }

    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.pieces.iter().flat_map(|piece| &piece.objects)
    }

    /// Its objects, with their places and then `space_from_model` worked into their meshes.
    pub fn placed(&self, space_from_model: DAffine3) -> Vec<Object> {
        let placed = |object: &Object| {
            let mut mesh = Mesh::default();
            append(&mut mesh, &object.mesh, space_from_model * object.world_from_model);
            Object::new(mesh.into(), object.material.clone(), DAffine3::IDENTITY)
        };
        self.objects().map(placed).collect()
    }

    /// Its triangles, centred and at about unit size, where an `f32` holds them best.
    pub fn soup(&self) -> Soup {
        let bounds = Bounds::of(points(self.objects()));
        let scale = DVec3::splat(bounds.half_size().max_element().max(1e-100).recip());
        soup(
            &self
                .placed(DAffine3::from_scale(scale) * DAffine3::from_translation(-bounds.centre())),
        )
    }

    /// For each triangle, the number of its piece.
    pub fn labels(&self) -> Vec<u32> {
        let of_piece = |(number, piece): (u32, &Piece)| vec![number; triangles(&piece.objects)];
        (0..).zip(&self.pieces).flat_map(of_piece).collect()
    }

    /// A section with no objects for each piece.
    pub fn layout(&self) -> Result<Vec<Section>, MakeError> {
        limits::PARTS.check(self.pieces.len()).map_err(|over| self.unfit(over))?;
        let mut pieces = self.pieces.clone();
        pieces.iter_mut().for_each(|it| it.name = it.name.as_deref().map(str::trim).map(printable));
        let section = |(name, piece): (_, &Piece)| Section {
            name,
            parent: piece.parent,
            objects: Vec::new(),
        };
        Ok(names(&pieces).into_iter().zip(&pieces).map(section).collect())
    }

    pub fn unfit(&self, problem: impl Display) -> MakeError {
        MakeError::Unfit { path: self.path.clone(), problem: problem.to_string() }
    }
}

impl Section {
    pub fn bounds(&self) -> Bounds {
        Bounds::of(points(&self.objects))
    }

    fn add(&mut self, object: Object) {
        match self.objects.iter_mut().find(|it| Arc::ptr_eq(&it.material, &object.material)) {
            Some(alike) => append(Arc::make_mut(&mut alike.mesh), &object.mesh, DAffine3::IDENTITY),
            None => self.objects.push(object),
        }
    }
}

/// The triangles of [placed](Source::placed) objects, in order.
pub fn soup(objects: &[Object]) -> Soup {
    let mut soup = Soup { positions: Vec::new(), triangles: Vec::new() };
    for Object { mesh, .. } in objects {
        let first = soup.positions.len() as u32;
        soup.positions.extend(mesh.positions.iter().copied().map(Vec3::from));
        soup.triangles.extend(mesh.indices.as_chunks().0.iter().map(|it| it.map(|at| first + at)));
    }
    soup
}

/// Gives each triangle of `objects` to the section that its label names, and drops any that get none.
pub fn sections(
    objects: &[Object],
    labels: &[u32],
    mut sections: Vec<Section>,
    warnings: &mut Vec<String>,
) -> Vec<Section> {
    let mut labels = labels.iter();
    for object in objects {
        let mut shares = vec![Vec::new(); sections.len()];
        for (corners, &label) in object.mesh.indices.chunks(3).zip(&mut labels) {
            shares[label as usize].extend(corners);
        }
        for (section, indices) in sections.iter_mut().zip(shares).filter(|it| !it.1.is_empty()) {
            section.add(Object { mesh: excerpt(&object.mesh, indices).into(), ..object.clone() });
        }
    }
    for Section { name, .. } in sections.iter().filter(|it| it.objects.is_empty()) {
        warnings.push(format!("no painted triangle lies on the part `{name}`, so it is left out"));
    }
    retain(sections, |section| !section.objects.is_empty(), |section| &mut section.parent)
}

/// The `wanted` ones of a tree that has parents first. An orphan goes to its nearest ancestor.
fn retain<T>(
    tree: Vec<T>,
    wanted: fn(&T) -> bool,
    parent: fn(&mut T) -> &mut Option<usize>,
) -> Vec<T> {
    let (mut kept, mut heirs) = (Vec::new(), Vec::<Option<usize>>::new());
    for mut item in tree {
        let above = parent(&mut item).and_then(|it| heirs[it]);
        *parent(&mut item) = above;
        heirs.push(if wanted(&item) { Some(kept.len()) } else { above });
        kept.extend(Some(item).filter(wanted));
    }
    kept
}
