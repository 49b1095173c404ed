//! The materials, shapes and models that a file defines, found by name.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};
use twinpass_frame::{Material, Mesh};
use twinpass_scene::crowd::Character;
use twinpass_scene::{Bounds, Moment, Object, Scene};
use twinpass_studio::document::{Document, Spanned, printable};

use crate::Result;
use crate::draft::{Draft, Named};
use crate::materials::Paint;
use crate::models::Model;
use crate::shapes::Shape;

pub struct Catalogue {
    pub materials: Shelf<Arc<Material>>,
    /// Shapes and models share one set of names.
    pub things: Shelf<Thing>,
}

/// Definitions of one kind, and whether each has been asked for.
pub struct Shelf<T> {
    what: &'static str,
    items: BTreeMap<Spanned<String>, (T, bool)>,
}

/// A shape or a model.
pub struct Thing {
    pub look: Look,
    /// Corrects a model's units, facing and origin.
    pub stance: DAffine3,
    /// Whether its instances are obstacles, unless they say otherwise.
    pub obstacle: bool,
    /// Round it at the first tick, before its stance.
    pub bounds: Bounds,
    /// Made when the first crowd asks for it.
    pub baked: Option<Arc<Character>>,
}

pub enum Look {
    Shape { object: Object, corners: Vec<Vec3> },
    Model(Box<Scene>),
    Baked(Arc<Character>),
}

impl Catalogue {
    pub fn load(
        materials: &Named<Paint>,
        shapes: &Named<Shape>,
        models: &Named<Model>,
        draft: &mut Draft,
    ) -> Result<Self> {
        let (document, shelf) = (draft.document, Shelf::new("shape or model"));
        let mut catalogue = Self { materials: Shelf::new("material"), things: shelf };
        for (name, paint) in materials {
            let material = Arc::new(paint.material());
            draft.names().give(&material, &printable(name.get_ref()));
            catalogue.materials.put(name, material, document)?;
        }
        let plain = Arc::new(Paint::default().material());
        draft.names().give(&plain, "default material");
        for (name, shape) in shapes {
            draft.tallies.shapes.add(1, 1, document, name.span())?;
            let convex = shape.convex(name.span(), document)?;
            let material = match &shape.material {
                Some(name) => catalogue.materials.get(name, document)?.clone(),
                None => plain.clone(),
            };
            let object = painted(Arc::new(convex.mesh), material);
            draft.names().give(&object.mesh, &printable(name.get_ref()));
            let look = Look::Shape { object, corners: convex.corners };
            let thing = Thing::new(look, DAffine3::IDENTITY, shape.obstacle);
            catalogue.things.put(name, thing, document)?;
        }
        for (name, model) in models {
            catalogue.things.put(name, model.load(draft)?, document)?;
        }
        Ok(catalogue)
    }

    pub fn warn_of_unused(&self, draft: &mut Draft) {
        let mut unused = Vec::from_iter(self.materials.unused().chain(self.things.unused()));
        unused.sort_by_key(|name| name.span().start);
        // Finding a line reads the file up to it, and nobody reads more warnings than these.
        for name in unused.into_iter().take(100) {
            draft.warn(name.span(), format_args!("nothing uses `{}`", printable(name.get_ref())));
        }
    }
}

/// A convex mesh at the origin. It is solid unless its paint can be seen through.
pub fn painted(mesh: Arc<Mesh>, material: Arc<Material>) -> Object {
    Object { solid: !material.blended, ..Object::new(mesh, material, DAffine3::IDENTITY) }
}

impl<T> Shelf<T> {
    fn new(what: &'static str) -> Self {
        Self { what, items: BTreeMap::new() }
    }

    fn put(&mut self, name: &Spanned<String>, item: T, document: &Document) -> Result<()> {
        if let Some((first, _)) = self.items.get_key_value(name) {
            let (shown, line) = (printable(name.get_ref()), document.line(first.span()));
            let problem = format!("`{shown}` is defined on line {line} too; rename one of them");
            return Err(document.error_at(name.span(), problem));
        }
        self.items.insert(name.clone(), (item, false));
        Ok(())
    }

    pub fn get(&mut self, name: &Spanned<String>, document: &Document) -> Result<&mut T> {
        if !self.items.contains_key(name) {
            document.choose(name, self.what, self.items.keys().map(Spanned::get_ref))?;
        }
        let (item, is_used) = self.items.get_mut(name).expect("an unknown name has been refused");
        *is_used = true;
        Ok(item)
    }

    fn unused(&self) -> impl Iterator<Item = &Spanned<String>> {
        self.items.iter().filter(|(_, (_, is_used))| !is_used).map(|(name, _)| name)
    }
}

impl Thing {
    pub fn new(look: Look, stance: DAffine3, obstacle: bool) -> Self {
        let bounds = Bounds::of(look.points());
        Self { look, stance, obstacle, bounds, baked: None }
    }
}

impl Look {
    /// Points whose convex hull holds it at the first tick.
    pub fn points(&self) -> Vec<DVec3> {
        match self {
            Self::Shape { corners, .. } => corners.iter().map(|it| it.as_dvec3()).collect(),
            Self::Baked(character) => character.bounds(0).corners().into(),
            Self::Model(model) => {
                let still = model.objects.iter().flat_map(|object| {
                    let positions = object.mesh.positions.iter().map(|&it| Vec3::from(it));
                    positions.map(|it| object.world_from_model.transform_point3(it.as_dvec3()))
                });
                let parts = model.figures.iter().flat_map(|it| it.pose(&Moment::default()).parts);
                let moving = parts.flat_map(|part| {
                    part.bounds.corners().map(|it| part.figure_from_model.transform_point3(it))
                });
                still.chain(moving).collect()
            }
        }
    }

    /// What of it never moves.
    pub fn objects(&self) -> &[Object] {
        match self {
            Self::Shape { object, .. } => std::slice::from_ref(object),
            Self::Model(model) => &model.objects,
            Self::Baked(_) => &[],
        }
    }
}
