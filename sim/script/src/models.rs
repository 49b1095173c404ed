//! `[models.NAME]`: glTF files and bake files.

use std::sync::Arc;

use glam::DAffine3;
use serde::Deserialize;
use twinpass_scene::crowd::Character;
use twinpass_studio::document::{Document, Spanned};

use crate::Result;
use crate::catalogue::{Look, Thing};
use crate::draft::Draft;
use crate::values::{Point, Rotation, Scale};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    file: Spanned<String>,
    /// Which of a bake file's.
    character: Option<Spanned<String>>,
    scale: Option<Scale>,
    #[serde(default)]
    rotation_deg: Rotation,
    #[serde(default)]
    offset: Point,
    #[serde(default)]
    obstacle: bool,
}

impl Model {
    pub fn load(&self, draft: &mut Draft) -> Result<Thing> {
        let (document, at) = (draft.document, self.file.span());
        draft.tallies.files.add(1, 1, document, at.clone())?;
        let path = document.beside(self.file.get_ref());
        let look = if twinpass_studio::is_bake(&path) {
            let cast = twinpass_studio::read(&path).map_err(|it| document.error_at(at, it))?;
            Look::Baked(self.pick(&cast, document)?)
        } else if let Some(character) = &self.character {
            let problem = "only a bake file has characters to choose from; remove `character`";
            return Err(document.error_at(character.span(), problem));
        } else {
            let imported =
                twinpass_scene::import(&path).map_err(|it| document.error_at(at.clone(), it))?;
            for warning in imported.warnings {
                draft.warn(at.clone(), format_args!("{}: {warning}", path.display()));
            }
            draft.names().include(self.file.get_ref(), &imported.scene.names);
            Look::Model(Box::new(imported.scene))
        };
        let (scale, Rotation(rotation)) = (Scale::or_one(self.scale), self.rotation_deg);
        let stance = DAffine3::from_scale_rotation_translation(scale, rotation, self.offset.0);
        Ok(Thing::new(look, stance, self.obstacle))
    }

    fn pick(&self, cast: &[Arc<Character>], document: &Document) -> Result<Arc<Character>> {
        let names = Vec::from_iter(cast.iter().map(|it| &*it.name));
        match (&self.character, cast) {
            (Some(name), _) => Ok(cast[document.choose(name, "character", names)?].clone()),
            (None, [only]) => Ok(only.clone()),
            (None, _) => {
                let names = names.join(", ").replace(char::is_control, "\u{fffd}");
                let problem = format!("say which `character` of this bake file: {names}");
                Err(document.error_at(self.file.span(), problem))
            }
        }
    }
}
