//! What there is to verify: a built-in scene, or a model file.

use std::ffi::OsStr;
use std::ops::Range;
use std::path::Path;

use twinpass_demos::{DEMOS, Demo};
use twinpass_scene::Scene;

use crate::{Error, files};

/// A scene, loaded.
#[derive(Debug)]
pub struct Target {
    pub(super) name: String,
    pub(super) scene: Scene,
    /// Only a built-in scene has goldens.
    pub(super) is_built_in: bool,
    pub(super) warnings: Vec<String>,
}

impl Target {
    /// The name of each built-in scene, and what it shows.
    pub fn built_in() -> impl Iterator<Item = (&'static str, &'static str)> {
        DEMOS.iter().map(|demo| (demo.name, demo.about))
    }

    /// Generates the built-in scene of this name, or else reads the glTF or GLB file at this path.
    ///
    /// # Errors
    /// If it is neither, or the file is not valid.
    pub fn open(name_or_path: impl AsRef<OsStr>) -> Result<Self, Error> {
        let path = Path::new(&name_or_path);
        let name = path.to_string_lossy().into_owned();
        let looks_like_a_file =
            path.extension().is_some() || path.components().count() > 1 || path.exists();
        match super::find_by_name("file or built-in scene", &name, DEMOS, |demo| demo.name) {
            Ok(Demo { name, build, .. }) => Ok(Self {
                name: name.into(),
                scene: build(),
                is_built_in: true,
                warnings: Vec::new(),
            }),
            Err(message) if !looks_like_a_file => Err(Error::Usage(message)),
            Err(_) => {
                let imported = twinpass_scene::import(path).map_err(Error::input)?;
                Ok(Self {
                    name,
                    scene: imported.scene,
                    is_built_in: false,
                    warnings: imported.warnings,
                })
            }
        }
    }

    /// The built-in scene's name, or the file's path as it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// One line for each thing in the file that is not drawn as it says.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The numbers of its views: all, or only `chosen`.
    pub(super) fn views(&self, chosen: Option<usize>) -> Result<Range<usize>, Error> {
        let count = self.scene.cameras.len();
        match chosen {
            None => Ok(0..count),
            Some(view) if view < count => Ok(view..view + 1),
            Some(view) => Err(Error::Usage(format!(
                "{}: there is no view {view}; the last is {}",
                self.name,
                count - 1
            ))),
        }
    }

    /// A folder name of its own, though two files may share their last component.
    pub(super) fn folder(&self) -> String {
        if self.is_built_in {
            return self.name.clone();
        }
        let stem = Path::new(&self.name).file_stem().unwrap_or_default().to_string_lossy();
        format!(
            "{}-{:08x}",
            files::component(&stem),
            xxhash_rust::xxh3::xxh3_64(self.name.as_bytes()) as u32
        )
    }
}
