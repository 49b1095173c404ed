//! The ways that one frame is run.

mod reuse;

use twinpass_frame::Frame;
use twinpass_frame::passes::{self, Attachment, FINAL, Formats, PASSES, Pass};
use twinpass_gpu::{Hook, Memory, Options, Renderer, Shaders, Shipped, texture_format};
use twinpass_passes::Reference;
use twinpass_picture::Picture;
use twinpass_raster::Rules;

use super::capture::Capture;
use super::pinning::Pinning;
use super::samples::interleaved;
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
        if shaders != Shaders::default() {
            for pass in PASSES {
                shaders.compile(pass, &Shipped).map_err(Error::input)?;
            }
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
            let mut renderer =
                Renderer::new(&driver.device, &driver.queue, options).map_err(Error::input)?;
            renderer.set_threads(rayon::current_num_threads());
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

    /// What the shipped leg's terrain pass makes with native `f64`, if its driver has that.
    pub fn capture_native_terrain(&mut self, frame: &Frame) -> Result<Option<Capture>, Error> {
        let (shaders, pass) =
            (self.shaders.clone().with_native_f64(), passes::TERRAIN_POSITION.writer());
        let (driver, renderer) = self.renderer(Leg::Shipped)?;
        if !driver.device.features().contains(wgpu::Features::SHADER_F64) {
            return Ok(None);
        }
        let mut other = renderer.compile(pass, &shaders).map_err(Error::input)?;
        renderer.exchange(&mut other);
        let capture = self.capture(Leg::Shipped, frame, pass.colours);
        self.renderer(Leg::Shipped)?.1.exchange(&mut other);
        capture.map(Some)
    }

    /// The same as [`capture`](Self::capture) from these `passes` alone, which read what the leg last drew.
    pub fn run(
        &mut self,
        leg: Leg,
        frame: &Frame,
        passes: &[&Pass],
        wanted: &[Attachment],
    ) -> Result<Capture, Error> {
        let wanted = frame.attachments().filter(|it| wanted.contains(it));
        if leg == Leg::Reference {
            self.reference.separate_memory();
            passes.iter().for_each(|pass| self.reference.run(pass, frame));
            return Ok(wanted.map(|it| (it, Picture::from(self.reference.image(it)))).collect());
        }
        let (driver, renderer) = self.renderer(leg)?;
        let target = driver.target(texture_format(FINAL.format), frame.size);
        renderer.prepare(frame).map_err(Error::input)?;
        driver.queue.submit(renderer.record(passes.iter().copied(), &target));
        driver.finish()?;
        wanted.map(|it| Ok((it, read(driver, renderer, frame, it, &target)?))).collect()
    }
}

/// What the memory of an attachment holds now, or `target` if it is the one that is shown.
fn read(
    driver: &Driver,
    renderer: &Renderer,
    frame: &Frame,
    attachment: Attachment,
    target: &wgpu::TextureView,
) -> Result<Picture, Error> {
    Ok(match renderer.memory(attachment) {
        Some(Memory::Buffer(buffer)) => {
            let format = frame.format_of(attachment, renderer.formats());
            picture_of_buffer(&driver.read_bytes(buffer)?, format)
        }
        Some(Memory::Texture(view)) => {
            corner(interleaved(attachment, driver.read(view.texture())?), frame.size_of(attachment))
        }
        None => driver.read(target.texture())?,
    })
}

/// The top left of a picture that may be larger than `size`.
fn corner(picture: Picture, size: [u32; 2]) -> Picture {
    if picture.size == size {
        return picture;
    }
    let Picture { format, size: [stride, _], words } = picture;
    let [stride, width] = [stride, size[0]].map(|texels| texels as usize * format.words());
    let rows = words.chunks(stride).take(size[1] as usize);
    Picture { format, size, words: rows.flat_map(|row| &row[..width]).copied().collect() }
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
