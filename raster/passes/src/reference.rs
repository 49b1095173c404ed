//! The reference renderer: the pass list, run on the CPU.

use twinpass_frame::Frame;
use twinpass_frame::passes::{Attachment, BUFFER_WIDTH, Depth, Formats, PASSES, Pass};
use twinpass_maths::lanes::Simd;
use twinpass_memory::Lifetimes;
use twinpass_raster::{
    Compute, Dispatch, Draw, Image, Program, Rasterizer, Rules, Target, Targets,
};

use crate::storage::{Held, Storage};
use crate::{Consumer, Inputs};

/// Draws frames with the Rust twins, and holds the attachments of the last one.
pub struct Reference {
    rasterizer: Rasterizer,
    storage: Storage,
}

impl Reference {
    /// A renderer that uses `simd`, and rasterizes and stores as `rules` say.
    pub fn new(simd: Simd, rules: Rules, formats: Formats) -> Self {
        Self { rasterizer: Rasterizer::new(simd, rules), storage: Storage::new(formats) }
    }

    /// Runs every pass that isn't idle. Each attachment has memory of its own.
    pub fn render(&mut self, frame: &Frame) {
        self.separate_memory();
        PASSES.iter().for_each(|pass| self.run(pass, frame));
    }

    /// The same, but an attachment's memory is reused once its lifetime is over.
    pub fn render_with(&mut self, frame: &Frame, lifetimes: &Lifetimes) {
        self.share_memory(frame, lifetimes);
        PASSES.iter().for_each(|pass| self.run(pass, frame));
    }

    /// Makes ready to [`run`](Self::run) the passes of `frame` in order, in memory that is reused.
    /// An attachment can then be read only during its lifetime.
    ///
    /// # Panics
    /// If the lifetimes are another frame's.
    pub fn share_memory(&mut self, frame: &Frame, lifetimes: &Lifetimes) {
        assert!(lifetimes.suit(frame), "the lifetimes are another frame's");
        self.storage.share(frame, lifetimes);
    }

    /// Undoes [`share_memory`](Self::share_memory), if it was called, and forgets what was drawn since.
    pub fn separate_memory(&mut self) {
        self.storage.separate();
    }

    /// Runs one pass on the attachments as they stand, or does nothing if it is idle in `frame`.
    /// An attachment that it reads is zeros unless one of that size has been written.
    pub fn run(&mut self, pass: &Pass, frame: &Frame) {
        if !frame.runs(pass) {
            return;
        }
        let Self { rasterizer, storage } = self;
        let drawn_into = || pass.depth.attachment().into_iter().chain(pass.colours.iter().copied());
        frame.inputs(pass).chain(drawn_into()).for_each(|it| storage.make_room(it, frame));

        let mut outputs: Vec<_> = drawn_into().filter_map(|it| storage.slot(it).take()).collect();
        let work = Work { rasterizer, depth: pass.depth, outputs: &mut outputs };
        crate::submit(pass, frame, &inputs(storage, pass, frame), work);
        drawn_into().zip(outputs).for_each(|(it, output)| *storage.slot(it) = Some(output));
    }

    /// What `pass` would read in `frame`, as the attachments stand.
    pub fn inputs(&self, pass: &Pass, frame: &Frame) -> Inputs<'_> {
        inputs(&self.storage, pass, frame)
    }

    /// An attachment as it stands. A buffer is a picture [`BUFFER_WIDTH`] across.
    ///
    /// # Panics
    /// If nothing has written it yet.
    pub fn image(&self, attachment: Attachment) -> &Image {
        match self.storage.get(attachment) {
            Some(Held::Image(image)) => image,
            Some(Held::Buffer(elements, picture)) => picture.get_or_init(|| {
                let size = [BUFFER_WIDTH, elements.len() as u32 / BUFFER_WIDTH];
                Image::from_rows(attachment.format, size, bytemuck::cast_slice(elements))
            }),
            None => panic!("nothing has written {attachment}"),
        }
    }

    /// Replaces an attachment, so that later passes read another renderer's.
    pub fn replace(&mut self, attachment: Attachment, image: Image) {
        *self.storage.slot(attachment) = Some(if attachment.is_buffer() {
            Held::Buffer(bytemuck::cast_slice(&image.to_rows()).to_vec(), image.into())
        } else {
            Held::Image(image)
        });
    }

    /// Sets every word of the memory that an attachment lies in.
    pub fn fill(&mut self, attachment: Attachment, word: u32) {
        self.storage.slot(attachment).iter_mut().for_each(|held| held.fill(word));
    }

    /// How much memory its attachments take now.
    pub fn held_bytes(&self) -> u64 {
        self.storage.bytes()
    }
}

fn inputs<'a>(storage: &'a Storage, pass: &Pass, frame: &Frame) -> Inputs<'a> {
    let mut inputs = Inputs::default();
    for attachment in frame.inputs(pass) {
        match storage.get(attachment) {
            Some(Held::Image(image)) => inputs.images.push((attachment, image)),
            Some(Held::Buffer(elements, _)) => inputs.buffers.push((attachment, elements)),
            None => {}
        }
    }
    inputs
}

/// Runs a pass on the rasterizer.
struct Work<'r> {
    rasterizer: &'r mut Rasterizer,
    depth: Depth,
    /// Its depth attachment if it has one, then its colours or its buffers.
    outputs: &'r mut [Held],
}

impl<'r> Work<'r> {
    fn targets(self) -> (&'r mut Rasterizer, Targets<'r>) {
        let mut targets = self.outputs.iter_mut().filter_map(|held| match held {
            Held::Image(image) => Some(Target { image, clear: Some([0; 4]) }),
            Held::Buffer(..) => None,
        });
        let depth = match self.depth {
            Depth::None => None,
            Depth::Write(_) => targets.next(),
            Depth::Equal(_) | Depth::Test(_) => {
                targets.next().map(|it| Target { clear: None, ..it })
            }
        };
        (self.rasterizer, Targets { depth, colours: targets.collect() })
    }
}

impl<'a> Consumer<'a> for Work<'_> {
    type Output = ();

    fn consume<P: Program>(self, draws: Vec<Draw<'a, P>>) {
        let (rasterizer, targets) = self.targets();
        rasterizer.draw(targets, &draws);
    }

    fn sweep<P: Program>(self, draws: Vec<Draw<'a, P>>) {
        let (rasterizer, targets) = self.targets();
        rasterizer.sweep(targets, &draws);
    }

    fn compute<C: Compute>(self, dispatches: Vec<Dispatch<C>>) {
        let mut buffers = self.outputs.iter_mut().filter_map(|held| match held {
            Held::Buffer(elements, picture) => {
                picture.take();
                Some(&mut elements[..])
            }
            Held::Image(_) => None,
        });
        let buffers = std::array::from_fn(|_| buffers.next().expect("it writes three buffers"));
        self.rasterizer.compute(buffers, &dispatches);
    }
}
