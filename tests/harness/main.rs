//! The harness from outside: it passes what is right, and fails what is wrong for the right reason.

mod ambience;
mod determinism;
mod faults;
mod memory;
mod nans;
mod presets;
mod samples;
mod shaders;
mod simulation;
mod studio;

use tempfile::TempDir;
use twinpass::harness::{self, Harness, Report, Settings, Target};

/// A harness that leaves nothing behind.
struct Fixture {
    harness: Harness,
    folder: TempDir,
}

impl Fixture {
    fn new(configure: impl FnOnce(&mut Settings)) -> Self {
        let (mut settings, folder) = (Settings::default(), TempDir::new().unwrap());
        settings.work = folder.path().into();
        configure(&mut settings);
        Self { harness: Harness::new(settings).unwrap(), folder }
    }

    fn verify(&mut self, target: &str) -> Report {
        self.harness.verify(&Target::open(target).unwrap()).unwrap()
    }
}

/// Whether some adapter has `part` in its name. If not, says that the test is skipped.
fn has_adapter(part: &str) -> bool {
    let found = harness::adapters().iter().any(|name| name.contains(part));
    if !found {
        eprintln!("skipped: this test needs a driver {part}");
    }
    found
}
