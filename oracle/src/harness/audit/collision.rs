//! A target's collision geometry, against the lock that holds it.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use glam::DVec3;
use serde::Serialize;
use twinpass_scene::Bounds;
use twinpass_store::{Contents, Files, Golden, Lock, Locked, Update};
use xxhash_rust::xxh3::xxh3_64;

use super::text::{place, size};
use crate::Error;
use crate::harness::settings::program;
use crate::harness::{Settings, Target};

/// Corners are hashed in micrometres, so that how a transform was rounded hardly ever matters.
const STEPS_PER_M: f64 = 1e6;

/// What stops ships, debris and rounds: the obstacles, and each type of ship's hulls.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Collision {
    pub hash: String,
    pub shapes: Vec<Locked>,
    /// The lock's file, or where that would be.
    pub lock: String,
    pub state: State,
    pub changes: Vec<String>,
    pub advice: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum State {
    Locked,
    /// There is no lock, and need be none.
    Unlocked,
    /// There is no lock, though the target has a golden.
    Missing,
    Changed,
    Damaged,
}

impl Collision {
    /// `None` for a target that has neither collision geometry nor a lock.
    pub fn examine(
        target: &Target,
        settings: &Settings,
        warnings: &mut Vec<String>,
    ) -> Result<Option<Self>, Error> {
        // A model has none, and the lock beside it may be that of a scene file of the same name.
        let is_model = !target.is_played && target.scenario().ships.is_empty();
        if is_model && !target.is_built_in {
            return Ok(None);
        }
        let (lock, site) = (Lock::new(shapes(target)), Site::of(target, settings));
        let (state, changes) = match site.read()? {
            Contents::Missing if lock.shapes().is_empty() => {
                site.withdraw();
                return Ok(None);
            }
            Contents::Missing if target.has_golden(&Settings::default()) == Ok(true) => {
                (State::Missing, Vec::new())
            }
            Contents::Missing => (State::Unlocked, Vec::new()),
            Contents::Lock(old) if old.hash() == lock.hash() => (State::Locked, Vec::new()),
            Contents::Lock(old) => (State::Changed, lock.changes_from(&old)),
            Contents::Damaged(damage) => (State::Damaged, vec![damage]),
            _ => {
                let cause = "it is another kind of golden, where a lock belongs: rename its scene";
                return Err(Error::file(site.golden.path(), cause));
            }
        };
        let advice = if state == State::Locked {
            site.withdraw();
            None
        } else {
            // In a folder that can't be written, the verdict still stands.
            let offered = site.offer(&lock.files(site.golden.stem(), target.is_built_in));
            offered.inspect_err(|error| warnings.push(error.to_string())).unwrap_or_default()
        };
        let (hash, shapes) = (lock.hash(), lock.shapes().into());
        let lock = site.golden.path().display().to_string();
        Ok(Some(Self { hash, shapes, lock, state, changes, advice }))
    }

    pub fn holds(&self) -> bool {
        matches!(self.state, State::Locked | State::Unlocked)
    }
}

fn shapes(target: &Target) -> Vec<Locked> {
    let (scenario, names) = (target.scenario(), &target.stage().names.obstacles);
    // The ground of a ship file's match is not the file's.
    let obstacles = if target.is_played { &scenario.obstacles[..] } else { &[] };
    let obstacles = obstacles.iter().enumerate().map(|(number, corners)| {
        let name = names.get(number).map_or("obstacle".into(), |it| format!("obstacle `{it}`"));
        shape(name, 0, corners)
    });

    let mut seen = BTreeSet::new();
    let types = scenario.ships.iter().map(|it| &it.ship).filter(|it| seen.insert(Arc::as_ptr(it)));
    let hulls = types.flat_map(|ship| {
        ship.parts.iter().zip(1..).map(|(part, role)| {
            let corners = Vec::from_iter(part.hull.iter().map(|it| it.as_dvec3()));
            shape(format!("hull `{}` of `{}`", part.name, ship.name), role, &corners)
        })
    });
    // A type that was loaded twice is still one type.
    obstacles.chain(BTreeSet::from_iter(hulls)).collect()
}

/// `role` is 0 for an obstacle, and otherwise the part's place in its ship, from 1.
fn shape(name: String, role: i64, corners: &[DVec3]) -> Locked {
    let steps = |corner: &DVec3| corner.to_array().map(|it| (it * STEPS_PER_M).round() as i64);
    let distinct = BTreeSet::from_iter(corners.iter().map(steps));
    let words = distinct.iter().flatten().chain([&role]);
    let hash = xxh3_64(&Vec::from_iter(words.flat_map(|it| it.to_le_bytes())));
    let bounds = Bounds::of(corners.iter().copied());
    let (size, place) = (size((bounds.half_size() * 2.0).into()), place(bounds.centre().into()));
    let outline = format!("{} corners, {size} m at {place}", distinct.len());
    Locked { name, outline, hash: format!("{hash:016x}") }
}

/// Where a target's lock is kept.
struct Site {
    golden: Golden,
    /// Its file, if the program carries its goldens. It can't then be changed.
    carried: Option<Files>,
}

impl Site {
    fn of(target: &Target, Settings { goldens, carried_goldens, .. }: &Settings) -> Self {
        if !target.is_built_in {
            let path = Path::new(&target.name);
            let name = Lock::file_name(&path.file_stem().unwrap_or_default().to_string_lossy());
            return Self { golden: Golden::at(path.with_file_name(name)), carried: None };
        }
        let name = Lock::file_name(&target.name);
        let files = carried_goldens.iter().filter(|(it, _)| *it == name);
        let files = files.map(|&(name, bytes)| (name.into(), bytes.into()));
        let carried = (!carried_goldens.is_empty()).then(|| files.collect());
        Self { golden: Golden::at(goldens.join(name)), carried }
    }

    fn read(&self) -> Result<Contents, Error> {
        let files = self.carried.clone().map_or_else(|| self.golden.read(), Ok)?;
        files.contents(self.golden.stem()).map_err(|it| Error::file(self.golden.path(), it.cause))
    }

    fn withdraw(&self) {
        if self.carried.is_none() {
            self.golden.withdraw();
        }
    }

    /// Writes what the environment allows, and says what to do next.
    fn offer(&self, files: &Files) -> Result<Option<String>, Error> {
        Ok(match Update::from_environment() {
            _ if self.carried.is_some() => None,
            Update::No => None,
            Update::Propose => {
                self.golden.propose(files)?;
                let name = crate::harness::settings::target_word(self.golden.stem());
                Some(format!("to lock it as it is now: `{} accept {name}`", program()))
            }
            Update::Accept => {
                self.golden.replace(files)?;
                Some("the lock has been written: look at it, then run again".into())
            }
        })
    }
}
