//! What there is to verify: a built-in scene, a model file or a bake file.

use std::ffi::OsStr;
use std::path::Path;

use twinpass_demos::{DEMOS, Demo};
use twinpass_scene::{Moment, Scene, Shot};

use super::Settings;
use super::settings::GOLDEN_SIZE;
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

    /// Generates the built-in scene of this name, or else reads the glTF, GLB or bake file there.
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
            Err(_) if twinpass_studio::is_bake(path) => {
                let scene = twinpass_studio::open(path).map_err(Error::input)?;
                Ok(Self { name, scene, is_built_in: false, warnings: Vec::new() })
            }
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

    /// The number and the shot of each view that `settings` ask for: at least one.
    pub(super) fn shots(&self, settings: &Settings) -> Result<Vec<(usize, Shot)>, Error> {
        let refuse = |cause| Error::Usage(format!("{}: {cause}", self.name));
        if let Some(clip) = &settings.clip {
            let clips = self.scene.clips();
            if !clips.iter().any(|it| it.to_lowercase() == clip.to_lowercase()) {
                return Err(refuse(match clips[..] {
                    [] => format!("there is no clip `{clip}`, or any other"),
                    _ => super::no_such("clip", clip, &clips),
                }));
            }
        }
        let moment = Moment { tick: settings.tick, clip: settings.clip.clone() };
        let shot = |cameras| Shot { moment: moment.clone(), ..Shot::new(cameras, settings.size()) };
        let mut shots: Vec<_> = self.scene.views().map(shot).enumerate().collect();
        match settings.view {
            None => Ok(shots),
            Some(view) if view < shots.len() => Ok(vec![shots.swap_remove(view)]),
            Some(view) => {
                Err(refuse(format!("there is no view {view}; the last is {}", shots.len() - 1)))
            }
        }
    }

    /// Why a built-in scene's golden can't be compared under `settings`, if it can't.
    pub(super) fn why_no_golden(&self, settings: &Settings) -> Option<String> {
        let [width, height] = GOLDEN_SIZE;
        if settings.size() != GOLDEN_SIZE {
            return Some(format!("goldens are kept at {width}x{height} only"));
        }
        (settings.clip.is_some() || settings.tick != 0 && self.scene.moves())
            .then(|| "goldens are kept at tick 0 only, with the scene's own clips".into())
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
