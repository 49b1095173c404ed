//! The reference renderer: the pass list, run on the CPU.

use std::sync::OnceLock;

use twinpass_frame::passes::{self, Attachment, BUFFER_WIDTH, Depth, Formats, PASSES, Pass};
use twinpass_frame::{Format, Frame};
use twinpass_maths::lanes::Simd;
use twinpass_raster::{
    Compute, Dispatch, Draw, Image, Program, Rasterizer, Rules, Target, Targets,
};

use crate::{Consumer, Inputs};

/// Draws frames with the Rust twins, and holds the attachments of the last one.
pub struct Reference {
    rasterizer: Rasterizer,
    formats: Formats,
    /// For each attachment of the pass list, in order, what was last written to it.
    held: Vec<Option<Held>>,
}

enum Held {
    Image(Image),
    /// The elements in order, as shaders read them; and as a picture, once that is asked for.
    Buffer(Vec<[f32; 4]>, OnceLock<Image>),
}

impl Reference {
    /// A renderer that uses `simd`, and rasterizes and stores as `rules` say.
    pub fn new(simd: Simd, rules: Rules, formats: Formats) -> Self {
        let held = passes::attachments().map(|_| None).collect();
        Self { rasterizer: Rasterizer::new(simd, rules), formats, held }
    }

    /// Runs every pass that isn't idle.
    pub fn render(&mut self, frame: &Frame) {
        PASSES.iter().for_each(|pass| self.run(pass, frame));
    }

    /// Runs one pass on the attachments as they stand, or does nothing if it is idle in `frame`.
    /// An attachment that it reads is zeros unless one of that size has been written.
    pub fn run(&mut self, pass: &Pass, frame: &Frame) {
        if !frame.runs(pass) {
            return;
        }
        let drawn_into = || pass.depth.attachment().into_iter().chain(pass.colours.iter().copied());
        frame.inputs(pass).chain(drawn_into()).for_each(|it| self.make_room(it, frame));

        let mut outputs: Vec<_> =
            drawn_into().filter_map(|it| self.held[place(it)].take()).collect();
        let inputs = inputs(&self.held, pass, frame);
        let work =
            Work { rasterizer: &mut self.rasterizer, depth: pass.depth, outputs: &mut outputs };
        crate::submit(pass, frame, &inputs, work);
        drawn_into().zip(outputs).for_each(|(it, output)| self.held[place(it)] = Some(output));
    }

    /// What `pass` would read in `frame`, as the attachments stand.
    pub fn inputs(&self, pass: &Pass, frame: &Frame) -> Inputs<'_> {
        inputs(&self.held, pass, frame)
    }

    /// An attachment as it stands. A buffer is a picture [`BUFFER_WIDTH`] across.
    ///
    /// # Panics
    /// If nothing has written it yet.
    pub fn image(&self, attachment: Attachment) -> &Image {
        match &self.held[place(attachment)] {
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
        self.held[place(attachment)] = Some(if attachment.is_buffer() {
            Held::Buffer(bytemuck::cast_slice(&image.to_rows()).to_vec(), image.into())
        } else {
            Held::Image(image)
        });
    }

    /// Makes an attachment anew, unless it already has the size and the format that `frame` needs.
    fn make_room(&mut self, attachment: Attachment, frame: &Frame) {
        let (format, size) = (frame.format_of(attachment, self.formats), frame.size_of(attachment));
        let held = &mut self.held[place(attachment)];
        held.take_if(|it| !it.is(format, size));
        held.get_or_insert_with(|| match attachment.is_buffer() {
            true => Held::Buffer(vec![[0.0; 4]; texels(size)], OnceLock::new()),
            false => Held::Image(Image::new(format, size)),
        });
    }
}

impl Held {
    fn is(&self, format: Format, size: [u32; 2]) -> bool {
        match self {
            Self::Image(image) => (image.format(), image.size()) == (format, size),
            Self::Buffer(elements, _) => elements.len() == texels(size),
        }
    }
}

fn texels([width, height]: [u32; 2]) -> usize {
    width as usize * height as usize
}

fn place(wanted: Attachment) -> usize {
    passes::attachments().position(|it| it == wanted).expect("it is in the pass list")
}

fn inputs<'a>(held: &'a [Option<Held>], pass: &Pass, frame: &Frame) -> Inputs<'a> {
    let mut inputs = Inputs::default();
    for attachment in frame.inputs(pass) {
        match &held[place(attachment)] {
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
