//! The plan of one view's transient memory, beside what each renderer really allocates.

use std::fmt;
use std::path::Path;

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use serde::Serialize;
use twinpass_frame::Frame;
use twinpass_frame::passes::{Formats, PASSES};
use twinpass_memory::{Lifetimes, PAGE_BYTES, Pages, Placement, Plan, Plane, Timeline};
use twinpass_picture::files;

use super::{Leg, Settings, Target};
use crate::Error;

/// Where a frame's targets would lie in a fast pool and main memory, and what reuse saves.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MemoryReport {
    /// The target's name.
    pub name: String,
    /// The picture's width and height.
    pub size: [u32; 2],
    /// The size of a page.
    pub page_bytes: u64,
    /// The size of the fast pool, in whole pages.
    pub pool_bytes: u64,
    /// How much of it the plan uses.
    pub pool_used_bytes: u64,
    /// How much main memory it uses.
    pub main_bytes: u64,
    /// How much one frame reads and writes of its targets, by the model.
    pub traffic_bytes: u64,
    /// How much of that stays in the pool.
    pub pool_traffic_bytes: u64,
    /// The plan's pages, in both memories.
    pub plan: Footprint,
    /// The wgpu renderer's textures and buffers, without the caller's target.
    pub wgpu: Footprint,
    /// The reference's images and buffers.
    pub reference: Footprint,
    /// The passes that run, in order.
    pub passes: Vec<&'static str>,
    /// Each part of each target, in the order that they are written.
    pub planes: Vec<PlacedPlane>,
    #[serde(skip)]
    timeline: Timeline,
}

/// How much memory a frame's targets take.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Footprint {
    /// If each has its own.
    pub without_reuse_bytes: u64,
    /// If they take turns.
    pub with_reuse_bytes: u64,
}

/// One target, or one cascade or sample of it, and its pages.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PlacedPlane {
    /// Such as `gbuffer.normal`, or `shadow.depth cascade 1`.
    pub name: String,
    /// Its size.
    pub bytes: u64,
    /// How much one frame reads and writes of it.
    pub traffic_bytes: u64,
    /// The pass that writes it.
    pub first_pass: &'static str,
    /// The last that needs it. None, if it outlasts the frame.
    pub last_pass: Option<&'static str>,
    /// The pool's pages that hold its start: for each run, the first and one past the last.
    pub pool_pages: Vec<[u64; 2]>,
    /// Main memory's pages that hold the rest.
    pub main_pages: Vec<[u64; 2]>,
}

/// Plans one view of `target`, by default the first, with a fast pool of `pool_bytes` rounded down
/// to whole pages. Nothing is drawn.
///
/// # Errors
/// If a setting is out of range, or the target lacks that view.
pub fn plan_memory(
    target: &Target,
    settings: &Settings,
    pool_bytes: u64,
) -> Result<MemoryReport, Error> {
    settings.validate()?;
    let mut report = None;
    target.film(&target.cues(settings)?[..1], settings, |take| {
        let frame = take.planted.frame(take.shot, Leg::Reference);
        let lifetimes = take.planted.lifetimes(&frame);
        report = Some(MemoryReport::new(target.name(), &frame, &lifetimes, pool_bytes));
        Ok(())
    })?;
    Ok(report.expect("there was one cue"))
}

impl MemoryReport {
    /// The size of the fast pool unless another is asked for.
    pub const DEFAULT_POOL_BYTES: u64 = 32 << 20;

    fn new(name: &str, frame: &Frame, lifetimes: &Lifetimes, pool_bytes: u64) -> Self {
        let (formats, [width, height]) = (Formats::Listed, frame.size);
        let plan = Plan::new(&Plane::all(frame, formats, lifetimes), pool_bytes / PAGE_BYTES);
        let footprint = |bytes: fn(&Frame, Formats, &Lifetimes) -> u64| Footprint {
            without_reuse_bytes: bytes(frame, formats, &Lifetimes::whole(frame)),
            with_reuse_bytes: bytes(frame, formats, lifetimes),
        };
        let [pool_used_bytes, main_bytes, unshared_bytes] =
            [plan.used_pool_pages(), plan.main_pages(), plan.unshared_pages()]
                .map(|pages| pages * PAGE_BYTES);
        let passes = Vec::from_iter(frame.passes());
        let title = format!("transient memory at {width}x{height}: {name}");
        Self {
            name: name.into(),
            size: frame.size,
            page_bytes: PAGE_BYTES,
            pool_bytes: plan.pool_pages * PAGE_BYTES,
            pool_used_bytes,
            main_bytes,
            traffic_bytes: plan.traffic_bytes(),
            pool_traffic_bytes: plan.saved_bytes(),
            plan: Footprint {
                without_reuse_bytes: unshared_bytes,
                with_reuse_bytes: pool_used_bytes + main_bytes,
            },
            wgpu: footprint(twinpass_gpu::attachment_bytes),
            reference: footprint(twinpass_passes::attachment_bytes),
            passes: passes.iter().map(|pass| pass.name).collect(),
            planes: plan.placements.iter().map(PlacedPlane::new).collect(),
            timeline: Timeline::new(&title, &plan, &passes),
        }
    }

    /// Writes the plan as a labelled picture: PNG or SVG, as the file's name says.
    ///
    /// # Errors
    /// If its name says neither, or it can't be written.
    pub fn write_timeline(&self, path: &Path) -> Result<(), Error> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let bytes = if extension == "svg" {
            self.timeline.svg().into_bytes()
        } else if extension == "png" {
            let (([width, height], pixels), mut bytes) = (self.timeline.pixels(), Vec::new());
            PngEncoder::new(&mut bytes)
                .write_image(pixels.as_flattened(), width, height, ExtendedColorType::Rgb8)
                .map_err(|cause| Error::file(path, cause.to_string()))?;
            bytes
        } else {
            return Err(Error::file(path, "a timeline's name must end in .png or .svg"));
        };
        Ok(files::write(path, &bytes)?)
    }
}

impl Footprint {
    /// How much less reuse takes.
    pub fn percent_saved(self) -> f64 {
        100.0 - percent(self.with_reuse_bytes, self.without_reuse_bytes)
    }
}

impl PlacedPlane {
    fn new(Placement { plane, pool, main, .. }: &Placement) -> Self {
        let runs = |pages: &Pages| pages.0.iter().map(|run| [run.start, run.end]).collect();
        Self {
            name: plane.to_string(),
            bytes: plane.bytes,
            traffic_bytes: plane.traffic_bytes,
            first_pass: plane.lifetime.attachment.pass,
            last_pass: PASSES.get(plane.lifetime.last).map(|pass| pass.name),
            pool_pages: runs(pool),
            main_pages: runs(main),
        }
    }
}

impl fmt::Display for MemoryReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, size: [width, height], passes, planes, .. } = self;
        writeln!(f, "{name}: {} passes at {width}x{height}", passes.len())?;
        let wide = planes.iter().map(|plane| plane.name.len()).max().unwrap_or(0);
        writeln!(f, "  {:wide$}  lives until       MiB  moved MiB  pool pages  main pages", "")?;
        for PlacedPlane { name, bytes, traffic_bytes, last_pass, pool_pages, main_pages, .. } in
            planes
        {
            let count =
                |runs: &[[u64; 2]]| runs.iter().map(|[start, end]| end - start).sum::<u64>();
            let (size, moved, until) =
                (mib(*bytes), mib(*traffic_bytes), last_pass.unwrap_or("the end"));
            let (pool, main) = (count(pool_pages), count(main_pages));
            writeln!(f, "  {name:wide$}  {until:12} {size:8.2} {moved:10.2} {pool:11} {main:11}")?;
        }
        let [pool, used, main, traffic] =
            [self.pool_bytes, self.pool_used_bytes, self.main_bytes, self.traffic_bytes].map(mib);
        let share = percent(self.pool_traffic_bytes, self.traffic_bytes);
        writeln!(f, "pool: {used:.1} of {pool:.1} MiB, for {share:.1}% of {traffic:.1} MiB moved")?;
        writeln!(f, "main memory: {main:.1} MiB")?;
        for (name, it) in [("plan", self.plan), ("wgpu", self.wgpu), ("reference", self.reference)]
        {
            let [with, without] = [it.with_reuse_bytes, it.without_reuse_bytes].map(mib);
            let saved = it.percent_saved();
            writeln!(
                f,
                "{name}: {with:.1} MiB with reuse and {without:.1} without, {saved:.1}% less"
            )?;
        }
        Ok(())
    }
}

fn mib(bytes: u64) -> f64 {
    bytes as f64 / f64::from(1 << 20)
}

fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole as f64
}
