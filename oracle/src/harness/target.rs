//! What there is to verify: a built-in scene, a body of the galaxy, or a scene, ship, model or bake file.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use twinpass_demos::{Build, DEMOS, Demo};
use twinpass_galaxy::Galaxy;
use twinpass_picture::files;
use twinpass_scene::{ImportError, Imported, Scene};
use twinpass_script::{Budgets, Recipe, Script};
use twinpass_studio::light::{self, Baking, LightError};
use twinpass_studio::ship;
use twinpass_world::Scenario;

use super::goldens::Store;
use super::settings::{self, GOLDEN_SIZE};
use super::{Settings, laws};
use crate::Error;

/// How many ships of a ship file's type fight when it is simulated.
const SKIRMISH_SHIPS: usize = 8;

/// A scene, loaded.
#[derive(Clone, Debug)]
pub struct Target {
    pub(super) name: String,
    scenario: Arc<Scenario>,
    pub(super) is_built_in: bool,
    /// Whether its pictures come from playing its scenario. If not, they are of its stage alone.
    pub(super) is_played: bool,
    pub(super) terms: Terms,
    pub(super) warnings: Vec<String>,
    /// The light of a scene file that keeps none on disk, once it has been drawn.
    baking: OnceLock<Result<Arc<Baking>, LightError>>,
}

/// How a scene file asks to be verified. Any other target has the default.
#[derive(Clone, Debug, Default)]
pub(super) struct Terms {
    size: Option<[u32; 2]>,
    /// The file's path without its extension, which is how its golden's files begin.
    golden_stem: Option<PathBuf>,
    needs_golden: bool,
    /// The checks to run, if not all.
    checks: Option<Vec<String>>,
    /// Those that must find something to examine.
    pub required_checks: Vec<String>,
    pub budgets: Budgets,
    /// How its light is baked, if it is.
    pub light: Option<Recipe>,
}

impl Target {
    /// The name of each built-in scene, and what it shows.
    pub fn built_in() -> impl Iterator<Item = (&'static str, &'static str)> {
        DEMOS.iter().map(|demo| (demo.name, demo.about))
    }

    /// Generates the built-in scene of this name or the body with this id, or else reads the scene,
    /// ship, glTF, GLB or bake file there.
    ///
    /// # Errors
    /// If it is neither, or the file is not valid.
    pub fn open(name_or_path: impl AsRef<OsStr>) -> Result<Self, Error> {
        Self::open_with(Path::new(&name_or_path), twinpass_scene::import)
    }

    /// The same, with a model file read by `import`.
    pub(super) fn open_with(
        path: &Path,
        import: fn(&Path) -> Result<Imported, ImportError>,
    ) -> Result<Self, Error> {
        let name = path.to_string_lossy().into_owned();
        let looks_like_a_file =
            path.extension().is_some() || path.components().count() > 1 || path.exists();
        if let Some(id) = name.parse().ok().filter(|_| !path.exists()) {
            let body = Galaxy::default().body(id).map_err(Error::input)?;
            return Ok(Self { is_played: true, ..Self::new(name, twinpass_demos::visit(&body)) });
        }
        match super::find_by_name("file or built-in scene", &name, DEMOS, |demo| demo.name) {
            Ok(demo) => Ok(Self::demo(&demo)),
            Err(message) if !looks_like_a_file => Err(Error::Usage(message)),
            Err(_) if twinpass_studio::is_bake(path) => {
                Ok(Self::still(name, twinpass_studio::open(path).map_err(Error::input)?))
            }
            Err(_) if light::is_light(path) => {
                Err(Error::file(path, "this is baked light; give its scene, and this as --light"))
            }
            Err(_) if ship::is_ship(path) => Self::ship(name, path),
            Err(_) if twinpass_script::is_script(path) => Self::script(name, path),
            Err(_) => {
                let imported = import(path).map_err(Error::input)?;
                Ok(Self { warnings: imported.warnings, ..Self::still(name, imported.scene) })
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

    /// What a match of it is made from. In that of a still scene, nothing happens.
    pub(super) fn scenario(&self) -> &Arc<Scenario> {
        &self.scenario
    }

    /// What it shows that isn't simulated: all of a still scene.
    pub(super) fn stage(&self) -> &Scene {
        &self.scenario.stage
    }

    /// Itself under the baked light that `settings` or its own file ask for. Only drawing needs that,
    /// so a scene whose light is missing or stale can still be baked, audited and simulated.
    pub(super) fn lit(&self, settings: &Settings) -> Result<Cow<'_, Self>, Error> {
        let recipe = self.terms.light.as_ref();
        let file = settings.light.as_ref().or_else(|| recipe?.file.as_ref());
        let mend = |cause: &dyn std::fmt::Display| {
            let (program, target) = (settings::program(), settings::target_word(&self.name));
            let out = settings.light.iter().map(|it| settings::target_word(&it.to_string_lossy()));
            let out: String = out.map(|it| format!(" --out {it}")).collect();
            format!("{cause}; run `{program} bake-light {target}{out}`")
        };
        let baking = match (file, recipe) {
            (None, None) => return Ok(Cow::Borrowed(self)),
            (Some(file), _) if file.try_exists().is_ok_and(|is_there| !is_there) => {
                return Err(Error::file(file, mend(&"there is no such file")));
            }
            (Some(file), _) => Arc::new(light::read(file).map_err(Error::input)?),
            (None, Some(recipe)) => {
                let bake = || light::bake(self.stage(), &recipe.options).map(Arc::new);
                self.baking.get_or_init(bake).clone().map_err(|it| self.refusal(it))?
            }
        };
        let mut lit = self.clone();
        let applied = baking.apply(&mut Arc::make_mut(&mut lit.scenario).stage);
        applied.map_err(|stale| {
            Error::file(file.unwrap_or(&self.name.clone().into()), mend(&stale))
        })?;
        Ok(Cow::Owned(lit))
    }

    /// Whether any of its pictures depends on the simulation's rules.
    pub(super) fn is_simulated(&self) -> bool {
        self.is_played && !self.scenario.is_idle()
    }

    /// The size of its pictures under `settings`.
    pub(super) fn size(&self, settings: &Settings) -> [u32; 2] {
        settings.size.unwrap_or(self.own_size())
    }

    /// Where its golden is kept, or would be.
    pub(super) fn store(&self, settings: &Settings) -> Store {
        match &self.terms.golden_stem {
            Some(stem) => Store::beside_a_file(stem, self.own_size()),
            None => Store::built_in(settings, &self.folder()),
        }
    }

    /// Whether it is held to a golden under `settings`. A model, ship or bake file never is.
    ///
    /// # Errors
    /// Why not, for a kind of target that can be.
    pub(super) fn has_golden(&self, settings: &Settings) -> Result<bool, String> {
        if !self.is_built_in {
            if self.terms.golden_stem.is_none() {
                return Ok(false);
            }
            if !self.terms.needs_golden && !self.store(settings).exists() {
                return Err("a scene file has none until it says `golden = true`".into());
            }
        }
        self.why_no_golden(settings).map_or(Ok(true), Err)
    }

    /// Why what `settings` draw is not what a golden records, if it isn't.
    pub(super) fn why_no_golden(&self, settings: &Settings) -> Option<String> {
        if settings.light.is_some() {
            return Some("goldens are kept with the scene's own light only".into());
        }
        if !settings.look.is_unchanged() {
            return Some("goldens are kept with the scene's own effects and shading only".into());
        }
        let [width, height] = self.own_size();
        if self.size(settings) != [width, height] {
            return Some(format!("goldens are kept at {width}x{height} only"));
        }
        let (ticks, is_another_tick) = if self.is_played {
            ("the scene's own captures", settings.chosen_tick().is_some())
        } else {
            ("tick 0", settings.tick != 0 && self.stage().moves())
        };
        (settings.clip.is_some() || is_another_tick)
            .then(|| format!("goldens are kept at {ticks} only, with the scene's own clips"))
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

    /// Refuses what was asked of it.
    pub(super) fn refusal(&self, cause: impl std::fmt::Display) -> Error {
        Error::Usage(format!("{}: {cause}", self.name))
    }

    fn own_size(&self) -> [u32; 2] {
        self.terms.size.unwrap_or(GOLDEN_SIZE)
    }

    fn new(name: String, scenario: Scenario) -> Self {
        let (scenario, terms, warnings) = (Arc::new(scenario), Terms::default(), Vec::new());
        Self {
            name,
            scenario,
            is_built_in: false,
            is_played: false,
            terms,
            warnings,
            baking: OnceLock::new(),
        }
    }

    fn still(name: String, stage: Scene) -> Self {
        Self::new(name, Scenario { stage, ..Scenario::default() })
    }

    fn demo(demo: &Demo) -> Self {
        let is_played = matches!(demo.build, Build::Played(_));
        Self { is_built_in: true, is_played, ..Self::new(demo.name.into(), demo.scenario()) }
    }

    /// It is drawn by itself, and simulated against its own kind.
    fn ship(name: String, path: &Path) -> Result<Self, Error> {
        let ship = Arc::new(ship::read(path).map_err(Error::input)?);
        let stage = ship::stage(&ship);
        Ok(Self::new(name, Scenario { stage, ..Scenario::skirmish(&[ship], SKIRMISH_SHIPS, 0) }))
    }

    fn script(name: String, path: &Path) -> Result<Self, Error> {
        let Script { scenario, size, golden, checks, required_checks, budgets, light, warnings } =
            twinpass_script::read(path, &laws::names()).map_err(Error::input)?;
        let golden_stem = Some(path.with_extension(""));
        let terms = Terms {
            size,
            golden_stem,
            needs_golden: golden,
            checks,
            required_checks,
            budgets,
            light,
        };
        Ok(Self { is_played: true, terms, warnings, ..Self::new(name, scenario) })
    }
}

impl Terms {
    /// Whether the check of this name is to run.
    pub fn runs(&self, check: &str) -> bool {
        self.checks.as_ref().is_none_or(|chosen| chosen.iter().any(|it| it == check))
    }
}
