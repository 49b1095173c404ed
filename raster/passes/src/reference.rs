//! The reference renderer: the pass list, run on the CPU.

use twinpass_frame::Frame;
use twinpass_frame::passes::{self, Attachment, Depth, Formats, PASSES, Pass};
use twinpass_maths::lanes::Simd;
use twinpass_raster::{Draw, Image, Program, Rasterizer, Rules, Target, Targets};

use crate::Consumer;

/// Draws frames with the Rust twins, and holds the attachments of the last one.
pub struct Reference {
    rasterizer: Rasterizer,
    formats: Formats,
    images: Vec<(Attachment, Image)>,
}

impl Reference {
    /// A renderer that uses `simd`, and rasterizes and stores as `rules` say.
    pub fn new(simd: Simd, rules: Rules, formats: Formats) -> Self {
        Self { rasterizer: Rasterizer::new(simd, rules), formats, images: Vec::new() }
    }

    /// Runs every pass.
    pub fn render(&mut self, frame: &Frame) {
        PASSES.iter().for_each(|pass| self.run(pass, frame));
    }

    /// Runs one pass on the attachments as they stand.
    pub fn run(&mut self, pass: &Pass, frame: &Frame) {
        if self.images.first().is_none_or(|(_, image)| image.size() != frame.size) {
            self.images.clear();
            let blank = |it| (it, Image::new(self.formats.of(it), frame.size));
            self.images.extend(passes::attachments().map(blank));
        }
        let mut unclaimed: Vec<_> = self.images.iter_mut().collect();
        let mut claim = |wanted: Attachment| {
            let place = unclaimed.iter().position(|(attachment, _)| *attachment == wanted);
            &mut unclaimed.swap_remove(place.expect("a pass uses each attachment once")).1
        };
        let cleared = |image| Target { image, clear: Some([0; 4]) };
        let depth = match pass.depth {
            Depth::None => None,
            Depth::Write(attachment) => Some(cleared(claim(attachment))),
            Depth::Equal(attachment) => Some(Target { image: claim(attachment), clear: None }),
        };
        let colours = pass.colours.iter().map(|&it| cleared(claim(it))).collect();
        let inputs: Vec<_> = pass.inputs.iter().map(|&it| &*claim(it)).collect();
        crate::submit(
            pass,
            frame,
            &inputs,
            Rasterize(&mut self.rasterizer, Targets { depth, colours }),
        );
    }

    /// An attachment as it stands.
    ///
    /// # Panics
    /// If no pass has run yet.
    pub fn image(&self, attachment: Attachment) -> &Image {
        &self.images[self.place(attachment)].1
    }

    /// Replaces an attachment, so that later passes read another renderer's.
    ///
    /// # Panics
    /// If `image` differs from it in size or format.
    pub fn replace(&mut self, attachment: Attachment, image: Image) {
        let place = self.place(attachment);
        let old = &mut self.images[place].1;
        assert_eq!((old.size(), old.format()), (image.size(), image.format()));
        *old = image;
    }

    fn place(&self, wanted: Attachment) -> usize {
        self.images
            .iter()
            .position(|(attachment, _)| *attachment == wanted)
            .expect("a pass has run")
    }
}

struct Rasterize<'r>(&'r mut Rasterizer, Targets<'r>);

impl<'a> Consumer<'a> for Rasterize<'_> {
    type Output = ();

    fn consume<P: Program>(self, draws: Vec<Draw<'a, P>>) {
        self.0.draw(self.1, &draws);
    }
}
