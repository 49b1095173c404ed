//! The pieces of work that can be timed and draw nothing, so have no legs.

use std::fmt;
use std::hint::black_box;
use std::sync::Arc;
use std::time::Duration;

use glam::{DAffine3, DQuat, DVec3};
use serde::Serialize;
use twinpass_picture::files;
use twinpass_scene::Object;
use twinpass_world::{Scenario, TICKS_PER_SECOND, World};

use super::median_ms;
use crate::Error;
use crate::harness::{ShipOptions, Tally, make_ship};

/// The ships of `sim-combat`, and how long they fight.
const COMBAT: (usize, u64) = (64, 60 * TICKS_PER_SECOND);

/// The least count and length of the runs that a figure is the median of. Each run takes seconds,
/// so none is needed to warm up.
const MEASUREMENT: (usize, Duration) = (3, Duration::from_secs(2));

/// A piece of work to time, that is not drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Workload {
    /// A minute of 64 Snipers and gunships in combat, with a state hash at each tick.
    SimCombat,
    /// The whole of `ship`, from files to files, on the Sniper and a remeshed copy in another pose.
    StudioShip,
}

/// How long a workload took. It serialises as an entry of `--json`'s `workloads`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WorkloadTiming {
    /// The workload.
    pub name: Workload,
    /// The median of its runs.
    pub median_ms: f64,
    /// For a simulation, how many times faster than real time that is.
    pub times_real_time: Option<f64>,
    /// What one run did, in words.
    pub work: String,
}

impl Workload {
    /// Every workload.
    pub const ALL: &[Self] = &[Self::SimCombat, Self::StudioShip];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::SimCombat => "sim-combat",
            Self::StudioShip => "studio-ship",
        }
    }

    /// What it times, in one line.
    pub fn about(self) -> &'static str {
        match self {
            Self::SimCombat => "A minute of 64 ships in combat, hashed at each tick",
            Self::StudioShip => "Making a ship from two models of 300,000 triangles",
        }
    }

    /// Times it, without the generating of its input. Threads come from the current rayon pool.
    ///
    /// # Errors
    /// If temporary files can't be written.
    pub fn measure(self) -> Result<WorkloadTiming, Error> {
        match self {
            Self::SimCombat => combat(),
            Self::StudioShip => studio(),
        }
    }
}

fn combat() -> Result<WorkloadTiming, Error> {
    let (ships, ticks) = COMBAT;
    let types = [twinpass_demos::sniper(), twinpass_demos::gunship()];
    let start =
        World::new(&Arc::new(Scenario::skirmish(&types, ships, 0))).map_err(Error::input)?;
    let mut tally = Tally::default();
    let median_ms = median_ms(MEASUREMENT, || {
        let mut world = start.clone();
        tally = Tally::default();
        for _ in 0..ticks {
            world.play();
            tally.count(world.events());
            black_box(world.hash());
        }
        Ok(())
    })?;
    let real_ms = 1e3 * (ticks / TICKS_PER_SECOND) as f64;
    let work = format!("{ships} ships for {ticks} ticks: {tally}");
    let times_real_time = Some(real_ms / median_ms);
    Ok(WorkloadTiming { name: Workload::SimCombat, median_ms, times_real_time, work })
}

fn studio() -> Result<WorkloadTiming, Error> {
    let folder = tempfile::tempdir().map_err(|it| files::unwritable(&std::env::temp_dir(), it))?;
    let [painted, split, out] =
        ["painted.glb", "split.glb", "out"].map(|it| folder.path().join(it));
    let objects = twinpass_demos::sniper().parts.iter().flat_map(|it| it.objects.clone()).collect();
    files::write(&painted, &twinpass_studio::ship::glb(&[("sniper".into(), objects)]))?;

    let turn = DQuat::from_xyzw(0.5, -0.7, 0.1, 0.5).normalize();
    let pose = DAffine3::from_scale_rotation_translation(DVec3::splat(0.07), turn, DVec3::ONE);
    let parts = twinpass_demos::sniper_remeshed().into_iter();
    let parts =
        parts.map(|(name, mesh)| (name, vec![Object::new(mesh.into(), Arc::default(), pose)]));
    files::write(&split, &twinpass_studio::ship::glb(&Vec::from_iter(parts)))?;

    let mut work = String::new();
    let median_ms = median_ms(MEASUREMENT, || {
        let made = make_ship(&painted, Some(&split), &out, &ShipOptions::default())?;
        work = format!("a ship of {} triangles, from files to files", made.triangles);
        Ok(())
    })?;
    Ok(WorkloadTiming { name: Workload::StudioShip, median_ms, times_real_time: None, work })
}

impl fmt::Display for WorkloadTiming {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}\n  {:.1} ms", self.name, self.work, self.median_ms)?;
        self.times_real_time.map_or(Ok(()), |times| write!(f, ", {times:.1}x real time"))
    }
}
