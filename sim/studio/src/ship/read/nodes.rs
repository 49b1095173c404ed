//! Hands a model's nodes out to the parts, so that each is drawn once and none is forgotten.

use twinpass_scene::{Object, Piece, import_pieces};

use super::{REACH_M, Result, within};
use crate::document::{Document, printable};
use crate::ship::levels::{Levels, Lighter};
use crate::ship::model::names;
use crate::ship::schema::{Level, Name, Part};

const MAKE_LEVELS: &str = "leave `levels` out, to have them made";

/// The model of one ship file.
pub struct Nodes<'a> {
    document: &'a Document,
    names: Vec<String>,
    pieces: Vec<Piece>,
    /// The line that took each.
    takers: Vec<Option<usize>>,
}

impl<'a> Nodes<'a> {
    pub fn import(model: &Name, document: &'a Document) -> Result<Self> {
        let imported = import_pieces(&document.beside(model.get_ref()));
        let pieces = imported.map_err(|error| document.error_at(model.span(), error))?.pieces;
        Ok(Self { document, names: names(&pieces), takers: vec![None; pieces.len()], pieces })
    }

    /// The objects of `part`, with the levels of detail that it lists.
    pub fn take_part(&mut self, part: &Part) -> Result<Vec<Object>> {
        let nodes = part.nodes.as_deref().unwrap_or(std::slice::from_ref(&part.name));
        let mut objects = self.take(nodes)?;
        if objects.is_empty() {
            let problem = "this part's `nodes` is empty; name one or more of the model's";
            return Err(self.document.error_at(part.name.span(), problem));
        }
        let mut lighter = Vec::<Lighter>::new();
        for level in part.levels.iter().flatten() {
            let least_m = lighter.last().map_or(0.0, |it| it.error_m);
            lighter.push(self.take_level(level, &objects, least_m)?);
        }
        if part.levels.is_some() {
            let shadow_level = part.shadow_level.as_ref().map_or(0, |it| *it.get_ref() as usize);
            if let Some(given) = part.shadow_level.as_ref().filter(|_| shadow_level > lighter.len())
            {
                let problem = format!("`shadow_level` must be from 0 to {}", lighter.len());
                return Err(self.document.error_at(given.span(), problem));
            }
            Levels { lighter, shadow_level }.attach(&mut objects);
        }
        Ok(objects)
    }

    /// A node that no part has would vanish from the ship, as it does when a table is lost.
    pub fn check_all_taken(&self, model: &Name) -> Result<()> {
        let is_left = |&node: &usize| self.pieces[node].is_shown && self.takers[node].is_none();
        let Some(left) = (0..self.pieces.len()).find(is_left) else { return Ok(()) };
        let problem = format!(
            "the model's node `{}` is in no part; add a part for it, or add it to a part's `nodes`",
            printable(&self.names[left])
        );
        Err(self.document.error_at(model.span(), problem))
    }

    fn take_level(&mut self, level: &Level, full: &[Object], least_m: f32) -> Result<Lighter> {
        let objects = self.take(&level.nodes).map_err(|mut error| {
            error.problem += &format!("; or {MAKE_LEVELS}");
            error
        })?;
        let places = |all: &[Object]| Vec::from_iter(all.iter().map(|it| it.world_from_model));
        if places(&objects) != places(full) {
            let problem = format!(
                "a level needs a primitive for each of its part's, in the same place; {MAKE_LEVELS}"
            );
            return Err(self.document.error_at(level.error_m.span(), problem));
        }
        let error_m = within(&level.error_m, "error_m", least_m..=REACH_M, self.document)?;
        Ok(Lighter { objects, error_m })
    }

    fn take(&mut self, nodes: &[Name]) -> Result<Vec<Object>> {
        let mut objects = Vec::new();
        for name in nodes {
            let node = self.document.choose(name, "node of the model", &self.names)?;
            if let Some(line) = self.takers[node].replace(self.document.line(name.span())) {
                let shown = printable(name.get_ref());
                let problem = format!("the node `{shown}` is taken already, on line {line}");
                return Err(self.document.error_at(name.span(), problem));
            }
            objects.append(&mut self.pieces[node].objects);
        }
        Ok(objects)
    }
}
