//! The renderer: uploads a frame, then encodes the pass list.

use std::num::NonZero;
use std::ops::Range;

use twinpass_frame::Frame;
use twinpass_frame::passes::{Attachment, FINAL, Formats, Geometry, PASSES, Pass};
use twinpass_memory::Lifetimes;

use crate::assets::Assets;
use crate::attachments::{Attachments, Memory};
use crate::carry::Carry;
use crate::context::Context;
use crate::dispatches::Dispatches;
use crate::draws::Draws;
use crate::kernels::Kernels;
use crate::patches::Patches;
use crate::pipelines::Pipelines;
use crate::{Error, Hook, Shaders, Shipped, texture_format, threads};

/// Beginning a pass, with its barriers, takes about as long to record as this many draw calls.
const CALLS_TO_A_PASS: usize = 16;
/// Fewer calls than this are recorded sooner than a thread is started.
const LEAST_CALLS_TO_A_THREAD: usize = 128;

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
    shaders: Shaders,
    /// For each pass of the list, once its shaders have been compiled.
    pipelines: Vec<Option<Pipelines>>,
    assets: Assets,
    attachments: Attachments,
    carry: Carry,
    threads: usize,
    /// Each pass that runs in the prepared frame.
    prepared: Vec<Prepared>,
    /// The attachments that outlast it.
    kept: Vec<Attachment>,
}

/// One pass's shaders, with the pipelines that have been made of them. See [`Renderer::exchange`].
pub struct Compiled {
    pass: &'static Pass,
    pipelines: Option<Pipelines>,
}

struct Prepared {
    pass: &'static Pass,
    work: Work,
    /// What recording it costs, in draw calls.
    calls: usize,
}

enum Work {
    Dispatches(Dispatches),
    Draws(Draws),
    Kernels(Kernels),
    Patches(Patches),
}

/// What each pass of a frame is prepared from.
pub(crate) struct Preparation<'a> {
    pub frame: &'a Frame,
    pub context: &'a Context,
    pub attachments: &'a Attachments,
    pub assets: &'a mut Assets,
    pub carry: &'a mut Carry,
    pub objects: wgpu::Buffer,
}

impl Renderer {
    /// Checks the shaders, unless they are the built-in ones. A pass is compiled when a frame first
    /// runs it, and so is each pipeline; all are then kept. With `RG11B10UFLOAT_RENDERABLE`, the
    /// lit image takes half the memory.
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
        let (queue, limits) = (queue.clone(), device.limits());
        let context = Context { device: device.clone(), queue, limits, hook, pipeline_cache: None };
        // Every frame is tone mapped, and so a hook that can't work is refused at once.
        let is_edited = shaders != Shaders::default();
        let checked = |pass: &'static Pass| {
            let is_due = is_edited || pass == FINAL.writer();
            is_due.then(|| Pipelines::new(&context, &shaders, pass)).transpose()
        };
        Ok(Self {
            pipelines: PASSES.iter().map(checked).collect::<Result<_, _>>()?,
            assets: Assets::new(&context),
            attachments: Attachments::new(device, target_format),
            carry: Carry::default(),
            threads: std::thread::available_parallelism().map_or(1, NonZero::get),
            prepared: Vec::new(),
            kept: Vec::new(),
            context,
            shaders,
        })
    }

    /// Makes every later pipeline through `cache`, whose data an application may keep on disk so
    /// that the driver needn't compile them again at its next start.
    pub fn set_pipeline_cache(&mut self, cache: wgpu::PipelineCache) {
        self.context.pipeline_cache = Some(cache);
    }

    /// Sets the most threads that a frame is recorded on; at first, one for each core. wgpu's error
    /// scopes see only their own thread, so choose 1 to catch every error in one.
    pub fn set_threads(&mut self, threads: usize) {
        self.threads = threads;
    }

    /// Has the next frame's adaptive exposure go on from what the last one left on the device,
    /// `elapsed_s` earlier, with nothing read back. Call it before each frame but the first after a
    /// cut. A frame with another number of panes than the last starts afresh.
    pub fn carry_exposure(&mut self, elapsed_s: f32) {
        self.carry.go_on_after(elapsed_s);
    }

    /// Draws `frame` into `target`, which is of its size, and submits the work. Every attachment
    /// has memory of its own, and can be read afterwards.
    ///
    /// # Errors
    /// If the frame is malformed, or beyond the device's limits.
    pub fn render(&mut self, frame: &Frame, target: &wgpu::TextureView) -> Result<(), Error> {
        self.render_with(frame, &Lifetimes::whole(frame), target)
    }

    /// The same, but an attachment's memory is reused once its lifetime is over.
    ///
    /// # Errors
    /// If the frame is malformed or beyond the device's limits, or the lifetimes are another's.
    pub fn render_with(
        &mut self,
        frame: &Frame,
        lifetimes: &Lifetimes,
        target: &wgpu::TextureView,
    ) -> Result<(), Error> {
        self.prepare_with(frame, lifetimes)?;
        self.context.queue.submit(self.record(PASSES, target));
        Ok(())
    }

    /// The first half of [`render`](Self::render): uploads `frame`, and makes what it needs.
    ///
    /// # Errors
    /// If the frame is malformed, or beyond the device's limits. No frame is then prepared.
    pub fn prepare(&mut self, frame: &Frame) -> Result<(), Error> {
        self.prepare_with(frame, &Lifetimes::whole(frame))
    }

    /// The first half of [`render_with`](Self::render_with). The passes must then run in order.
    ///
    /// # Errors
    /// As for that. No frame is then prepared.
    pub fn prepare_with(&mut self, frame: &Frame, lifetimes: &Lifetimes) -> Result<(), Error> {
        let Self {
            context, shaders, pipelines, assets, attachments, carry, prepared, kept, ..
        } = self;
        prepared.clear();
        assets.sweep();
        Error::require(!frame.panes.is_empty(), || "it has no pane".into())?;
        Error::require(lifetimes.suit(frame), || "the lifetimes are another frame's".into())?;
        attachments.fit(context, frame, lifetimes)?;
        *kept = lifetimes.iter().filter(|it| it.is_kept()).map(|it| it.attachment).collect();
        let objects =
            context.storage("the size in bytes of the frame's objects", &frame.objects)?;
        if !frame.effects.exposure {
            carry.forget();
        }

        let from = &mut Preparation { frame, context, attachments, assets, carry, objects };
        let prepare = |pass: &'static Pass| {
            let pipelines = match &mut pipelines[pass.number()] {
                Some(compiled) => compiled,
                none => none.insert(Pipelines::new(from.context, shaders, pass)?),
            };
            let work = match (pass.geometry, pass.workgroup) {
                (_, Some(size)) => Work::Kernels(Kernels::prepare(from, pipelines, size)?),
                (Geometry::Skins, _) => Work::Dispatches(Dispatches::prepare(from, pipelines)?),
                (Geometry::Patches, _) => Work::Patches(Patches::prepare(from, pipelines)?),
                _ => Work::Draws(Draws::prepare(from, pipelines)?),
            };
            Ok(Prepared { pass, work, calls: CALLS_TO_A_PASS + calls(frame, pass) })
        };
        *prepared = frame.passes().map(prepare).collect::<Result<_, Error>>()?;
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
        match self.find(pass.name).map(|it| &it.work) {
            Some(Work::Dispatches(dispatches)) => dispatches.encode(encoder),
            Some(Work::Draws(draws)) => draws.encode(encoder, &self.attachments, target),
            Some(Work::Kernels(kernels)) => kernels.encode(encoder),
            Some(Work::Patches(patches)) => patches.encode(encoder),
            None => {}
        }
    }

    /// [`encode`](Self::encode) for many passes at once, on as many threads as their work is worth.
    /// Gives a command buffer from each thread, to be submitted in this order.
    ///
    /// # Panics
    /// If no frame has been prepared.
    pub fn record<'a>(
        &self,
        passes: impl IntoIterator<Item = &'a Pass>,
        target: &wgpu::TextureView,
    ) -> Vec<wgpu::CommandBuffer> {
        let passes = Vec::from_iter(passes);
        let cost = |pass: &&Pass| self.find(pass.name).map_or(0, |it| it.calls);
        let costs = Vec::from_iter(passes.iter().map(cost));
        let record = |run: Range<usize>| {
            let mut encoder = self.context.device.create_command_encoder(&Default::default());
            passes[run].iter().for_each(|pass| self.encode(pass, &mut encoder, target));
            encoder.finish()
        };
        threads::map(&threads::runs(&costs, self.threads, LEAST_CALLS_TO_A_THREAD), record)
    }

    /// Checks other shaders for one pass, to [`exchange`](Self::exchange) with its own.
    ///
    /// # Errors
    /// If they don't compile.
    pub fn compile(&self, pass: &'static Pass, shaders: &Shaders) -> Result<Compiled, Error> {
        Ok(Compiled { pass, pipelines: Some(Pipelines::new(&self.context, shaders, pass)?) })
    }

    /// Draws a pass with shaders that it has [`compile`](Self::compile)d, from the next frame that
    /// is prepared, and leaves the old ones in their place. Assets and attachments are kept.
    pub fn exchange(&mut self, Compiled { pass, pipelines }: &mut Compiled) {
        if let Some(own) = self.pipelines.get_mut(pass.number()) {
            std::mem::swap(own, pipelines);
        }
    }

    /// The formats that its attachments have on this device.
    pub fn formats(&self) -> Formats {
        self.attachments.formats
    }

    /// An attachment of the last frame, which can be sampled or copied. `None` for an idle pass's,
    /// for a [`buffer`](Self::buffer), for the final picture, which went to the caller's target,
    /// and for one that the frame's lifetimes didn't keep.
    pub fn attachment(&self, attachment: Attachment) -> Option<&wgpu::Texture> {
        self.attachments.view(self.if_kept(attachment)?).map(wgpu::TextureView::texture)
    }

    /// What a compute pass wrote in the last frame, which can be bound as storage or copied. Zeros
    /// fill up its last row of [`BUFFER_WIDTH`](twinpass_frame::passes::BUFFER_WIDTH) elements.
    /// `None` for an idle pass's, for a texture, and for one that wasn't kept.
    pub fn buffer(&self, attachment: Attachment) -> Option<&wgpu::Buffer> {
        self.attachments.buffer(self.if_kept(attachment)?)
    }

    /// Where an attachment of the prepared frame lies during its lifetime, for work that is put
    /// between its passes. `None` for an idle pass's, and for the final picture.
    pub fn memory(&self, attachment: Attachment) -> Option<&Memory> {
        self.find(attachment.pass)?;
        self.attachments.memory(attachment)
    }

    fn if_kept(&self, attachment: Attachment) -> Option<Attachment> {
        self.find(attachment.pass)?;
        self.kept.contains(&attachment).then_some(attachment)
    }

    fn find(&self, pass: &str) -> Option<&Prepared> {
        self.prepared.iter().find(|it| it.pass.name == pass)
    }
}

/// How many draws or dispatches `pass` has, beyond the one that each pane may.
fn calls(frame: &Frame, pass: &Pass) -> usize {
    match pass.geometry {
        Geometry::Skins => frame.skins.len(),
        Geometry::Lights => frame.panes.iter().map(|pane| pane.lamps.len()).sum(),
        _ => frame.draws(pass).iter().map(|(_, draws)| draws.len()).sum(),
    }
}
