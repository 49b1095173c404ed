//! The renderer: uploads a frame, then encodes the pass list.

use twinpass_frame::Frame;
use twinpass_frame::passes::{Attachment, FINAL, Formats, Geometry, PASSES, Pass};

use crate::assets::Assets;
use crate::attachments::Attachments;
use crate::context::Context;
use crate::dispatches::Dispatches;
use crate::draws::Draws;
use crate::pipelines::Pipelines;
use crate::{Error, Hook, Shaders, Shipped, texture_format};

/// How to build a [`Renderer`].
pub struct Options {
    /// The format of the views that it will draw into. Not sRGB: the tone map encodes gamma.
    pub target_format: wgpu::TextureFormat,
    /// The WGSL.
    pub shaders: Shaders,
    /// Makes its shaders, pipelines, views and samplers.
    pub hook: Box<dyn Hook>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            target_format: texture_format(FINAL.format),
            shaders: Shaders::default(),
            hook: Box::new(Shipped),
        }
    }
}

/// Draws frames on one device. It needs no feature, and only wgpu's default limits.
pub struct Renderer {
    context: Context,
    pipelines: Vec<Pipelines>,
    assets: Assets,
    attachments: Attachments,
    /// Each pass that runs in the prepared frame.
    prepared: Vec<(&'static Pass, Work)>,
}

/// One pass's shaders, with the pipelines that have been made of them. See [`Renderer::exchange`].
pub struct Compiled(Pipelines);

enum Work {
    Dispatches(Dispatches),
    Draws(Draws),
}

/// What each pass of a frame is prepared from.
pub(crate) struct Preparation<'a> {
    pub frame: &'a Frame,
    pub context: &'a Context,
    pub attachments: &'a Attachments,
    pub assets: &'a mut Assets,
    pub objects: wgpu::Buffer,
}

impl Renderer {
    /// Checks the shaders; each pipeline is compiled when a frame first needs it. With
    /// `RG11B10UFLOAT_RENDERABLE`, the lit image takes half the memory.
    ///
    /// # Errors
    /// If a shader doesn't compile, or the target format is sRGB.
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        options: Options,
    ) -> Result<Self, Error> {
        let Options { target_format, shaders, hook } = options;
        if target_format.is_srgb() {
            return Err(Error::SrgbTarget(target_format));
        }
        let context =
            Context { device: device.clone(), queue: queue.clone(), limits: device.limits(), hook };
        let pipelines = PASSES.iter().map(|pass| Pipelines::new(&context, &shaders, pass));
        Ok(Self {
            pipelines: pipelines.collect::<Result<_, _>>()?,
            assets: Assets::new(&context),
            attachments: Attachments::new(device, target_format),
            prepared: Vec::new(),
            context,
        })
    }

    /// Draws `frame` into `target`, which is of its size, and submits the work.
    ///
    /// # Errors
    /// If the frame is malformed, or beyond the device's limits.
    pub fn render(&mut self, frame: &Frame, target: &wgpu::TextureView) -> Result<(), Error> {
        self.prepare(frame)?;
        let mut encoder = self.context.device.create_command_encoder(&Default::default());
        PASSES.iter().for_each(|pass| self.encode(pass, &mut encoder, target));
        self.context.queue.submit([encoder.finish()]);
        Ok(())
    }

    /// The first half of [`render`](Self::render): uploads `frame`, and makes what it needs.
    ///
    /// # Errors
    /// If the frame is malformed, or beyond the device's limits. No frame is then prepared.
    pub fn prepare(&mut self, frame: &Frame) -> Result<(), Error> {
        let Self { context, pipelines, assets, attachments, prepared } = self;
        prepared.clear();
        assets.sweep();
        Error::require(!frame.panes.is_empty(), || "it has no pane".into())?;
        attachments.fit(context, frame)?;
        let objects =
            context.storage("the size in bytes of the frame's objects", &frame.objects)?;

        let from = &mut Preparation { frame, context, attachments, assets, objects };
        let running = pipelines.iter_mut().filter(|it| frame.runs(it.pass));
        let prepare = |pipelines: &mut Pipelines| {
            let work = match pipelines.pass.geometry {
                Geometry::Skins => Work::Dispatches(Dispatches::prepare(from, pipelines)?),
                _ => Work::Draws(Draws::prepare(from, pipelines)?),
            };
            Ok((pipelines.pass, work))
        };
        *prepared = running.map(prepare).collect::<Result<_, Error>>()?;
        Ok(())
    }

    /// The second half of [`render`](Self::render): records one pass of the prepared frame, or
    /// nothing if that pass is idle.
    ///
    /// # Panics
    /// If no frame has been prepared.
    pub fn encode(
        &self,
        pass: &Pass,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
    ) {
        assert!(!self.prepared.is_empty(), "no frame is prepared");
        match self.work(pass.name) {
            Some(Work::Dispatches(dispatches)) => dispatches.encode(encoder),
            Some(Work::Draws(draws)) => draws.encode(encoder, &self.attachments, target),
            None => {}
        }
    }

    /// Checks other shaders for one pass, to [`exchange`](Self::exchange) with its own.
    ///
    /// # Errors
    /// If they don't compile.
    pub fn compile(&self, pass: &'static Pass, shaders: &Shaders) -> Result<Compiled, Error> {
        Pipelines::new(&self.context, shaders, pass).map(Compiled)
    }

    /// Draws a pass with shaders that it has [`compile`](Self::compile)d, from the next frame that
    /// is prepared, and leaves the old ones in their place. Assets and attachments are kept.
    pub fn exchange(&mut self, Compiled(other): &mut Compiled) {
        if let Some(own) = self.pipelines.iter_mut().find(|it| it.pass == other.pass) {
            std::mem::swap(own, other);
        }
    }

    /// The formats that its attachments have on this device.
    pub fn formats(&self) -> Formats {
        self.attachments.formats
    }

    /// An attachment of the last frame, which can be sampled or copied. `None` for an idle pass's,
    /// for a [`buffer`](Self::buffer), and for the final picture, which went to the caller's target.
    pub fn attachment(&self, attachment: Attachment) -> Option<&wgpu::Texture> {
        self.work(attachment.pass)?;
        self.attachments.view(attachment).map(wgpu::TextureView::texture)
    }

    /// What a compute pass wrote in the last frame, which can be bound as storage or copied. Zeros
    /// fill up its last row of [`BUFFER_WIDTH`](twinpass_frame::passes::BUFFER_WIDTH) elements.
    /// `None` for an idle pass's, and for a texture.
    pub fn buffer(&self, attachment: Attachment) -> Option<&wgpu::Buffer> {
        self.work(attachment.pass)?;
        self.attachments.buffer(attachment)
    }

    fn work(&self, pass: &str) -> Option<&Work> {
        self.prepared.iter().find(|(it, _)| it.name == pass).map(|(_, work)| work)
    }
}
