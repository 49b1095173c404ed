//! The ways that one frame is run.

use twinpass_frame::Frame;
use twinpass_frame::passes::{self, Attachment, FINAL, Formats, PASSES, Pass};
use twinpass_gpu::{Hook, Options, Renderer, Shaders, Shipped, texture_format};
use twinpass_passes::Reference;
use twinpass_picture::Picture;
use twinpass_raster::Rules;

use super::capture::Capture;
use super::pinning::Pinning;
use super::{Simd, named};
use crate::Error;
use crate::driver::{Driver, HOW_TO_GET_LAVAPIPE};
use crate::texels::picture_of_buffer;

/// One way to run a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Leg {
    /// Each pass written in Rust, on our rasterizer.
    Reference,
    /// The wgpu renderer and its WGSL, on the built-in adapter.
    Builtin,
    /// The wgpu renderer on a driver, with its arithmetic pinned.
    Pinned,
    /// The wgpu renderer on a driver, with its shaders untouched.
    Shipped,
}

named!(Leg, "leg");

impl Leg {
    /// Every leg, in the order that they run.
    pub const ALL: &[Self] = &[Self::Reference, Self::Builtin, Self::Pinned, Self::Shipped];

    /// Its name on the command line and in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Reference => "reference",
            Self::Builtin => "builtin",
            Self::Pinned => "pinned",
            Self::Shipped => "shipped",
        }
    }

    fn hook(self) -> Box<dyn Hook> {
        if self == Self::Pinned { Box::new(Pinning) } else { Box::new(Shipped) }
    }
}

/// Each leg's renderer. They last from scene to scene, since pipelines are slow to make.
pub(super) struct Legs {
    reference: Reference,
    builtin: Driver,
    driver: Option<Driver>,
    shaders: Shaders,
    renderers: Vec<(Leg, Renderer)>,
}

impl Legs {
    pub fn new(simd: Simd, driver: Option<Driver>, shaders: Shaders) -> Result<Self, Error> {
        // A mistake in a shader is reported before any scene is drawn.
        for pass in PASSES {
            shaders.compile(pass, &Shipped).map_err(Error::input)?;
        }
        let reference = Reference::new(simd, Rules::default(), Formats::Listed);
        Ok(Self {
            reference,
            builtin: Driver::builtin(simd)?,
            driver,
            shaders,
            renderers: Vec::new(),
        })
    }

    pub fn driver(&self) -> Option<&Driver> {
        self.driver.as_ref()
    }

    pub fn shaders(&self) -> &Shaders {
        &self.shaders
    }

    pub fn can_run(&self, leg: Leg) -> bool {
        matches!(leg, Leg::Reference | Leg::Builtin) || self.driver.is_some()
    }

    /// The driver and the renderer of a leg other than the reference.
    pub fn renderer(&mut self, leg: Leg) -> Result<(&Driver, &mut Renderer), Error> {
        let missing =
            || Error::Usage(format!("the {leg} leg needs a driver. {HOW_TO_GET_LAVAPIPE}"));
        let driver = if leg == Leg::Builtin {
            &self.builtin
        } else {
            self.driver.as_ref().ok_or_else(missing)?
        };
        let place = self.renderers.iter().position(|(made, _)| *made == leg);
        if place.is_none() {
            let options =
                Options { shaders: self.shaders.clone(), hook: leg.hook(), ..Options::default() };
            let renderer =
                Renderer::new(&driver.device, &driver.queue, options).map_err(Error::input)?;
            self.renderers.push((leg, renderer));
        }
        let place = place.unwrap_or(self.renderers.len() - 1);
        Ok((driver, &mut self.renderers[place].1))
    }

    pub fn capture_all(&mut self, leg: Leg, frame: &Frame) -> Result<Capture, Error> {
        self.capture(leg, frame, &Vec::from_iter(passes::attachments()))
    }

    /// Those of the `wanted` attachments that `frame` has, from the passes that they depend on.
    pub fn capture(
        &mut self,
        leg: Leg,
        frame: &Frame,
        wanted: &[Attachment],
    ) -> Result<Capture, Error> {
        self.run(leg, frame, &passes_for(frame, wanted), wanted)
    }

    /// The same from these `passes` alone, which read what the leg last drew.
    pub fn run(
        &mut self,
        leg: Leg,
        frame: &Frame,
        passes: &[&Pass],
        wanted: &[Attachment],
    ) -> Result<Capture, Error> {
        let wanted = frame.attachments().filter(|it| wanted.contains(it));
        if leg == Leg::Reference {
            passes.iter().for_each(|pass| self.reference.run(pass, frame));
            return Ok(wanted.map(|it| (it, Picture::from(self.reference.image(it)))).collect());
        }
        let (driver, renderer) = self.renderer(leg)?;
        let target = driver.target(texture_format(FINAL.format), frame.size);
        renderer.prepare(frame).map_err(Error::input)?;
        let mut encoder = driver.device.create_command_encoder(&Default::default());
        passes.iter().for_each(|pass| renderer.encode(pass, &mut encoder, &target));
        driver.queue.submit([encoder.finish()]);
        driver.finish()?;
        let read = |it| {
            let format = frame.format_of(it, renderer.formats());
            let picture = match renderer.buffer(it) {
                Some(buffer) => driver.read_bytes(buffer).map(|it| picture_of_buffer(&it, format)),
                None => driver.read(renderer.attachment(it).unwrap_or(target.texture())),
            };
            Ok((it, picture?))
        };
        wanted.map(read).collect()
    }
}

/// The passes of `frame` that write `wanted`, or anything that those read, in order.
fn passes_for(frame: &Frame, wanted: &[Attachment]) -> Vec<&'static Pass> {
    let (mut needed, mut passes) = (wanted.to_vec(), Vec::new());
    for pass in PASSES.iter().rev().filter(|pass| frame.runs(pass)) {
        if pass.outputs().any(|it| needed.contains(&it)) {
            needed.extend(frame.inputs(pass).chain(pass.depth.attachment()));
            passes.insert(0, pass);
        }
    }
    passes
}
