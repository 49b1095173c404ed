//! The pieces of work that can be timed and draw nothing, so have no legs.

use std::fmt;
use std::hint::black_box;
use std::sync::Arc;
use std::time::Duration;

use glam::{DAffine3, DQuat, DVec3};
use serde::Serialize;
use twinpass_galaxy::{Galaxy, SUN_LY};
use twinpass_picture::files;
use twinpass_planet::{Limits, Stream, Viewer};
use twinpass_scene::{Camera, Object, Scene};
use twinpass_world::{Pilot, Scenario, TICK_S, TICKS_PER_SECOND, World};

use super::{median_ms, peak_mib};
use crate::Error;
use crate::harness::{ShipOptions, Tally, Target, make_ship};

/// The ships of `sim-combat`, and how long they fight.
const COMBAT: (usize, u64) = (64, 60 * TICKS_PER_SECOND);

/// The systems of `galaxy-systems`, and a radius round the Sun that holds more.
const SYSTEMS: (usize, f64) = (20_000, 135.0);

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
    /// Star systems near the Sun, each generated in full from its id alone.
    GalaxySystems,
    /// The streaming of the scene `planet`, along a descent that is ten times as long.
    PlanetDescent,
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
    pub const ALL: &[Self] =
        &[Self::SimCombat, Self::StudioShip, Self::GalaxySystems, Self::PlanetDescent];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::SimCombat => "sim-combat",
            Self::StudioShip => "studio-ship",
            Self::GalaxySystems => "galaxy-systems",
            Self::PlanetDescent => "planet-descent",
        }
    }

    /// What it times, in one line.
    pub fn about(self) -> &'static str {
        match self {
            Self::SimCombat => "A minute of 64 ships in combat, hashed at each tick",
            Self::StudioShip => "Making a ship from two models of 300,000 triangles",
            Self::GalaxySystems => "Generating 20,000 star systems from their ids, on one thread",
            Self::PlanetDescent => {
                "Streaming a planet along a descent ten times as long as the scene's"
            }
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
            Self::GalaxySystems => galaxy(),
            Self::PlanetDescent => descent(),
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

fn galaxy() -> Result<WorkloadTiming, Error> {
    let ((systems, radius_ly), galaxy) = (SYSTEMS, Galaxy::default());
    let sites = galaxy.within(SUN_LY, radius_ly, usize::MAX).unwrap_or_default();
    let (ids, mut bodies) = (Vec::from_iter(sites[..systems].iter().map(|site| site.id)), 0);
    let median_ms = median_ms(MEASUREMENT, || {
        let count = |&id| galaxy.system(id).map(|system| black_box(system).bodies.len());
        bodies = ids.iter().map(count).sum::<Result<usize, _>>().map_err(Error::input)?;
        Ok(())
    })?;
    let rate = 1e3 * systems as f64 / median_ms;
    let work = format!("{systems} systems of {bodies} bodies, {rate:.0} systems a second");
    Ok(WorkloadTiming { name: Workload::GalaxySystems, median_ms, times_real_time: None, work })
}

/// The lander's own path, drawn out to ten times the distance and the ticks, with an update of the
/// stream each second of the scene's time. One run takes long enough.
fn descent() -> Result<WorkloadTiming, Error> {
    let scenario = Target::open("planet")?.scenario().clone();
    let (planet, start) =
        (scenario.planet.clone().expect("it has one"), scenario.ships[0].position);
    let flown = |&left_m: &f64| {
        Some(left_m - Pilot::landing_speed_m_s(left_m) * TICK_S).filter(|&it| it > 0.0)
    };
    let path = Vec::from_iter(std::iter::successors(Some(10.0 * start.length()), flown));
    let (limits, mut loads, mut most_bytes) = (Limits::default(), 0, 0);
    let mut stream = Stream::new(planet, limits);
    let median_ms = median_ms((1, Duration::ZERO), || {
        for &left_m in path.iter().step_by(TICKS_PER_SECOND as usize) {
            let position = start.normalize() * left_m + DVec3::Y * 5.0;
            let camera = Camera::looking_at(position, position - start.normalize(), 50.0);
            loads += stream.update(&Viewer::new(&camera, DVec3::ZERO, [640, 360]));
            stream.show(&mut Scene::default());
            most_bytes = most_bytes.max(stream.filled_bytes());
        }
        Ok(())
    })?;
    let [most, budget] = [most_bytes, limits.budget_bytes].map(|it| it.div_ceil(1 << 20));
    let work = format!(
        "{} ticks and {loads} assets, in at most {most} MiB of a budget of {budget}",
        path.len()
    );
    let work = work
        + &peak_mib().map(|it| format!("; the process peaked at {it} MiB")).unwrap_or_default();
    let times_real_time = Some(1e3 * path.len() as f64 * TICK_S / median_ms);
    Ok(WorkloadTiming { name: Workload::PlanetDescent, median_ms, times_real_time, work })
}

impl fmt::Display for WorkloadTiming {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}\n  {:.1} ms", self.name, self.work, self.median_ms)?;
        self.times_real_time.map_or(Ok(()), |times| write!(f, ", {times:.1}x real time"))
    }
}
