//! Verifies Twinpass's own renderer: the library behind the `twinpass` command.
//!
//! ```
//! use twinpass::harness::{Adapter, Harness, Settings, Target};
//!
//! let mut settings = Settings::default();
//! settings.adapter = Adapter::None;
//! let report = Harness::new(settings)?.verify(&Target::open("cube")?)?;
//! assert!(report.ok, "{report}");
//! # Ok::<(), twinpass::Error>(())
//! ```

mod animate;
mod audit;
mod bake;
mod bake_light;
mod bench;
mod budgets;
mod cache;
mod capture;
mod compare;
mod doctor;
mod exhibits;
mod explain;
mod faults;
mod findings;
mod galaxy;
mod goldens;
mod laws;
mod legs;
mod look;
mod memory;
pub mod mutants;
mod pinning;
mod render;
mod report;
mod samples;
mod savings;
mod settings;
mod ship;
mod simulate;
mod takes;
mod target;
mod verify;

pub use audit::{AssetUse, Audit, AuditOptions, audit};
pub use bake::{BakeOptions, Baked, bake};
pub use bake_light::{LightBaked, LightOptions, bake_light};
pub use bench::{
    Case, Contrast, FlightOptions, Flythrough, Measurement, PassTiming, Timing, Workload,
    WorkloadTiming,
};
pub use doctor::{Diagnosis, diagnose};
pub use explain::{PixelReport, Reading, Readings, Standing};
pub use faults::Fault;
pub use galaxy::{Survey, SurveyOptions, survey};
pub use goldens::Golden;
pub use legs::Leg;
pub use look::{Effect, Look, Preset, Quality, Shading};
pub use memory::{Footprint, MemoryReport, PlacedPlane, plan_memory};
pub use report::{Check, Comparison, Explained, Mismatch, Report, Skipped, View};
pub use savings::Saving;
pub use settings::{Adapter, Settings};
pub use ship::{MadeShip, ShipOptions, make_ship};
pub use simulate::{
    Difference, Divergence, Replayed, SimOptions, Simulated, SoakFailure, SoakOptions, Soaked,
    Tally, replay, simulate, soak,
};
pub use target::Target;
use twinpass_gpu::Shaders;
pub use twinpass_maths::lanes::Simd;

use crate::Error;
use crate::driver::{self, Driver};

/// Renders targets on each leg, and compares the results.
pub struct Harness {
    settings: Settings,
    legs: legs::Legs,
}

impl Harness {
    /// Opens the adapter and reads the shaders.
    ///
    /// # Errors
    /// If a setting is out of range, the adapter isn't there, or a shader is not valid.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        settings.validate()?;
        let mut shaders = match &settings.shaders {
            Some(folder) => Shaders::read(folder).map_err(Error::input)?,
            None => Shaders::default(),
        };
        if let Some(fault) = settings.fault {
            fault.edit_shaders(&mut shaders)?;
        }
        let driver = match &settings.adapter {
            Adapter::Best => Driver::best()?,
            Adapter::Named(part) => Some(Driver::named(part)?),
            Adapter::None => None,
        };
        if let Some(fault) = settings.fault.filter(|fault| fault.needs_driver() && driver.is_none())
        {
            let advice = driver::HOW_TO_GET_LAVAPIPE;
            return Err(Error::Usage(format!(
                "the fault `{fault}` needs a driver to run on. {advice}"
            )));
        }
        Ok(Self { legs: legs::Legs::new(settings.simd, driver, shaders)?, settings })
    }

    /// The name of the adapter that the pinned and shipped legs run on, if there is one.
    pub fn adapter(&self) -> Option<&str> {
        self.legs.driver().map(|driver| &*driver.name)
    }
}

/// The name of each adapter on this machine, the best first.
pub fn adapters() -> Vec<String> {
    driver::adapters().iter().map(driver::name).collect()
}

/// Writes a file whole or not at all, as the harness writes its own.
///
/// # Errors
/// If it can't be written. What was there is then unchanged.
pub fn write_atomically(path: &std::path::Path, bytes: &[u8]) -> Result<(), Error> {
    Ok(twinpass_picture::files::write(path, bytes)?)
}

/// Finds the item called `name`, in any letter case, or says what else there is.
fn find_by_name<T: Copy>(
    kind: &str,
    name: &str,
    all: &[T],
    name_of: fn(T) -> &'static str,
) -> Result<T, String> {
    let found = all.iter().copied().find(|&it| name_of(it).eq_ignore_ascii_case(name));
    found.ok_or_else(|| no_such(kind, name, &Vec::from_iter(all.iter().copied().map(name_of))))
}

/// Says that `name` is none of `names`, and gives the nearest or else them all.
fn no_such(kind: &str, name: &str, names: &[&str]) -> String {
    let distance =
        |other: &&str| strsim::damerau_levenshtein(&name.to_lowercase(), &other.to_lowercase());
    match names.iter().copied().min_by_key(distance).filter(|nearest| distance(nearest) <= 2) {
        Some(nearest) => format!("there is no {kind} `{name}`; did you mean `{nearest}`?"),
        None => format!("there is no {kind} `{name}`; there are {}", names.join(", ")),
    }
}

/// Gives an enum with `ALL` and `name` its text forms.
macro_rules! named {
    ($type:ty, $kind:literal) => {
        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = crate::Error;

            fn from_str(name: &str) -> Result<Self, crate::Error> {
                super::find_by_name($kind, name, Self::ALL, Self::name).map_err(crate::Error::Usage)
            }
        }

        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.name())
            }
        }
    };
}
use named;
