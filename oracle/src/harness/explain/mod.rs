//! Explains one pixel of a target: its history on the builtin leg, and its values on every leg.

mod kernels;
mod readings;

use std::fmt;

pub use readings::{Reading, Readings, Standing};
use serde::Serialize;
use twinpass_device::tape;
use twinpass_frame::Frame;
use twinpass_frame::passes::{BUFFER_WIDTH, Extent, FINAL, Geometry, PASSES, Pass};
use twinpass_frame::uniforms::PATCH_VERTICES;
use twinpass_gpu::{Options, Renderer, texture_format};
use twinpass_scene::{Planner, Source};

use super::capture::Capture;
use super::takes::Take;
use super::{Harness, Leg, Report, Settings, Target};
use crate::driver::{self, Driver};
use crate::explain::{self, Change, Explanation, Inquiry, Listing, Value, plain};
use crate::{Error, Recorder};

/// What happened at one pixel of one view. It serialises as the `--json` of `explain`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PixelReport {
    /// The target's name.
    pub name: String,
    /// The view, from zero.
    pub view: usize,
    /// The tick that it shows.
    pub tick: u64,
    /// What the builtin leg did.
    #[serde(flatten)]
    pub history: Explanation,
    /// What each leg left, in each attachment that was followed.
    pub attachments: Vec<Readings>,
}

impl Harness {
    /// Explains a pixel of one view of `target`, by default the first: through the whole frame, or
    /// in one pass, whatever its size.
    ///
    /// # Errors
    /// If the target can't be run, or has no such pass or pixel.
    pub fn explain(
        &mut self,
        target: &Target,
        pixel: [u32; 2],
        pass: Option<&str>,
    ) -> Result<PixelReport, Error> {
        let passes = Vec::from_iter(PASSES);
        let pass = pass.map(|name| super::find_by_name("pass", name, &passes, |it| it.name));
        let (pass, settings) = (pass.transpose().map_err(Error::Usage)?, &self.settings.clone());
        let mut report = None;
        target.film(&target.cues(settings)?[..1], settings, |take| {
            report = Some(self.explain_take(target, take, pixel, pass)?);
            Ok(())
        })?;
        Ok(report.expect("one take was filmed"))
    }

    fn explain_take(
        &mut self,
        target: &Target,
        take: &Take,
        pixel @ [x, y]: [u32; 2],
        only: Option<&Pass>,
    ) -> Result<PixelReport, Error> {
        let frame = &take.planted.frame(take.shot, Leg::Builtin);
        if let Some(Pass { name, .. }) = only.filter(|pass| !frame.runs(pass)) {
            return Err(target.refusal(format!("the {name} pass is idle in view {}", take.view)));
        }
        let size @ [width, height] = only.map_or(frame.size, |pass| size_of(frame, pass));
        if x >= width || y >= height {
            let place = only.map_or("the picture".into(), |pass| format!("the {} pass", pass.name));
            let cause = format!("there is no pixel {x},{y}: {place} is {width}x{height}");
            return Err(target.refusal(cause));
        }

        // A shadow map may happen to be of the frame's size, but its texels aren't the frame's.
        let is_followed = |pass: &Pass| only.map_or(is_of_the_frame(pass), |only| only == pass);
        let followed: Vec<_> = frame.attachments().filter(|it| is_followed(it.writer())).collect();
        let (attachments, builtin) = self.read_legs(take, &followed, pixel)?;

        let (recorded, mut passes) = (self.record_builtin(frame)?, Vec::new());
        for pass in frame.passes().filter(|&pass| only.is_none_or(|only| only == pass)) {
            let parts = self.legs.shaders().parts(pass);
            // A texel of a multisampled pass is one sample, whose whole pixel is followed.
            let mut inquiry = match only.filter(|it| it.samples() > 1) {
                Some(_) => {
                    Inquiry::new(twinpass_raster::samples::held_by(pixel).0, Some(frame.size))
                }
                None => Inquiry::new(pixel, Some(size)),
            };
            inquiry.listing = Listing::new(parts.iter().map(|(name, text)| (&**name, &**text)));
            let frozen = &recorded.pass(pass.name)?.frozen;
            passes.push(match pass.geometry {
                _ if !is_followed(pass) && pass.samples() == 1 => left_out(frame, pass),
                Geometry::Skins | Geometry::Patches => {
                    vertex(&inquiry, frozen, pass, frame, &builtin, pixel)
                }
                _ if pass.is_compute() => {
                    let found = kernels::follow(&inquiry, frozen, pass, frame, pixel);
                    named(found, pass, frame, take.planted.planner())
                }
                _ => named(inquiry.follow(frozen), pass, frame, take.planted.planner()),
            });
        }
        let history = Inquiry::new(pixel, Some(size)).explanation(passes);
        let (name, tick) = (target.name.clone(), take.shot.moment.tick);
        Ok(PixelReport { name, view: take.view, tick, history, attachments })
    }

    /// Draws `frame` as the builtin leg does, on a device that keeps every pass.
    fn record_builtin(&self, frame: &Frame) -> Result<crate::Capture, Error> {
        let options = twinpass_device::Options::new().simd(self.settings.simd);
        let recorder = Recorder::with_options(options);
        let adapter = pollster::block_on(recorder.instance().request_adapter(&Default::default()));
        let adapter = adapter.expect("its instance has one adapter");
        let descriptor = driver::descriptor(&adapter, wgpu::Features::RG11B10UFLOAT_RENDERABLE);
        let (device, queue) = driver::request(&adapter, &descriptor)?;
        let driver = Driver::adopt(device, queue);

        let options = Options { shaders: self.legs.shaders().clone(), ..Options::default() };
        let mut renderer =
            Renderer::new(&driver.device, &driver.queue, options).map_err(Error::input)?;
        let (target, mut drawn) = (driver.target(texture_format(FINAL.format), frame.size), Ok(()));
        let capture = recorder.try_capture(|| drawn = renderer.render(frame, &target));
        drawn.map_err(Error::input).and(capture)
    }
}

impl Settings {
    /// The command that explains the first wrong pixel in `report`, if one is known.
    pub(super) fn explain_command(&self, report: &Report) -> Option<String> {
        let compared = report.first_failure().and_then(|it| {
            let pass = PASSES.iter().find(|pass| pass.name == it.pass && !is_of_the_frame(pass));
            Some((it.view, it.first.as_ref()?.pixel, pass.map(|pass| pass.name)))
        });
        let (view, [x, y], pass) = compared.or_else(|| {
            let check = report.checks.iter().find(|check| !check.ok)?;
            let pass = match check.name {
                "shadow-stability" => Some("shadow"),
                "planet-precision" | "ground-agreement" => Some("terrain"),
                // Its texel may be a baked vertex, which no pass writes.
                "skinning-truth" => return None,
                // The built-in adapter has no `f64` to follow.
                "native-precision" => return None,
                _ => None,
            };
            let is_known =
                |&[x, y]: &[u32; 2]| pass.is_some() || x < report.size[0] && y < report.size[1];
            Some((check.view, check.first.filter(is_known)?, pass))
        })?;
        let settings = Self { goldens: Self::default().goldens, ..self.clone() };
        let command = settings.command("explain", &report.name, Some(view));
        let pass = pass.map(|name| format!(" --pass {name}")).unwrap_or_default();
        Some(format!("{command} --pixel {x},{y}{pass}"))
    }
}

impl fmt::Display for PixelReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, view, tick, history, attachments } = self;
        writeln!(f, "{}, view {view} at tick {tick}: {history}", plain(name))?;
        readings::tabulate(f, attachments)
    }
}

fn is_of_the_frame(pass: &Pass) -> bool {
    pass.extent == Extent::Level(0)
}

fn size_of(frame: &Frame, pass: &Pass) -> [u32; 2] {
    pass.outputs().next().map_or(frame.size, |attachment| frame.size_of(attachment))
}

fn left_out(frame: &Frame, pass: &Pass) -> explain::Pass {
    let (name, [width, height]) = (pass.name, size_of(frame, pass));
    let note =
        format!("not followed: it has {width}x{height} texels of its own; use --pass {name}");
    explain::Pass { name: name.into(), notes: vec![note], ..Default::default() }
}

/// Gives outputs the pass list's names, and instances the scene's.
fn named(mut found: explain::Pass, pass: &Pass, frame: &Frame, planner: &Planner) -> explain::Pass {
    let changes = found.fragments.iter_mut().flat_map(|fragment| &mut fragment.changes);
    for Change { output, .. } in changes.chain(&mut found.outputs) {
        // Only the caller's target lacks the renderer's label.
        let (label, sample) = output.split_at(output.find(" sample ").unwrap_or(output.len()));
        let attachment = pass.outputs().find(|it| it.to_string() == label).unwrap_or(frame.shown());
        *output = format!("{}{sample}", attachment.name);
    }
    if matches!(pass.geometry, Geometry::Casters | Geometry::Meshes | Geometry::Blended) {
        for fragment in &mut found.fragments {
            let object = frame.objects.get(fragment.instance as usize);
            fragment.object = object.and_then(|object| describe(planner, object.id));
        }
    }
    found
}

fn describe(planner: &Planner, id: u32) -> Option<String> {
    let thing = match planner.source(id)? {
        Source::Object(index) => format!("object {index}"),
        Source::Part { figure, part } => format!("part {part} of figure {figure}"),
        Source::Tile(tile) => {
            format!("a patch of level {}", planner.scene().ground.as_ref()?.tiles[tile].id.level())
        }
        Source::Member { crowd, member } => {
            let character = &planner.scene().crowds[crowd].character.name;
            format!("member {member} of crowd {crowd}, `{character}`")
        }
    };
    Some(format!("{thing}, id {id}"))
}

/// A texel of a pass over vertices is one of them, which one invocation writes.
fn vertex(
    inquiry: &Inquiry,
    frozen: &tape::Pass,
    pass: &Pass,
    frame: &Frame,
    builtin: &Capture,
    [x, y]: [u32; 2],
) -> explain::Pass {
    let element = y * BUFFER_WIDTH + x;
    let mut skins = frame.skins.iter().filter(|it| !it.mesh.positions.is_empty()).enumerate();
    let writer = match pass.geometry {
        Geometry::Patches => (element < frame.vertices(pass))
            .then_some((0, [element % PATCH_VERTICES, element / PATCH_VERTICES, 0])),
        _ => skins.find_map(|(dispatch, skin)| {
            let vertex = element.checked_sub(skin.first_vertex)?;
            ((vertex as usize) < skin.mesh.positions.len()).then_some((dispatch, [vertex, 0, 0]))
        }),
    };
    let invocations = writer.map(|(dispatch, id)| inquiry.invocations(frozen, id, Some(dispatch)));
    let outputs =
        builtin.iter().filter(|(it, _)| it.pass == pass.name).map(|(it, picture)| Change {
            output: it.name.into(),
            before: None,
            source: None,
            after: Value::of(picture.texel(element as usize)),
        });
    let (name, outputs) = (frozen.name.clone(), outputs.collect());
    let mut pass = explain::Pass { name, outputs, ..Default::default() };
    match invocations {
        Some(Ok(invocations)) => pass.invocations = invocations,
        Some(Err(cause)) => pass.notes.push(format!("its WGSL can't be traced: {cause}")),
        None => pass.notes.push("no vertex is here: zeros fill the last row".into()),
    }
    pass
}
