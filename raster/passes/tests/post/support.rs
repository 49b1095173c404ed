//! Frames of an empty scene, and a reference whose inputs are painted in.

use glam::DVec3;
use twinpass_frame::Frame;
use twinpass_frame::passes::{Attachment, Formats};
use twinpass_maths::lanes::{Bits, Quad, Real, Simd};
use twinpass_maths::vector::Vec4;
use twinpass_passes::Reference;
use twinpass_raster::{Image, Rules, convert};
use twinpass_scene::post::Post;
use twinpass_scene::{Camera, Planner, Scene, Shot};

/// It stands at zero and looks along −Z.
pub const CAMERA: Camera =
    Camera { position: DVec3::ZERO, forward: DVec3::NEG_Z, field_of_view_rad: 0.8, near_m: 0.125 };

/// One frame, and the attachments that have been painted or drawn for it.
pub struct Bench {
    pub frame: Frame,
    reference: Reference,
}

impl Bench {
    /// An empty scene with these effects, through [`CAMERA`].
    pub fn new(post: Post, size: [u32; 2]) -> Self {
        Self::split(post, size, 1)
    }

    /// The same, on a screen of this many panes.
    pub fn split(post: Post, size: [u32; 2], panes: usize) -> Self {
        let scene = Scene { post, ..Scene::default() };
        Self::of(Planner::new(&scene).frame(&Shot::new(&vec![CAMERA; panes], size)))
    }

    pub fn of(frame: Frame) -> Self {
        Self { frame, reference: Reference::new(Simd::best(), Rules::default(), Formats::Listed) }
    }

    /// Fills an attachment with what `colour` gives each pixel, as its format stores that.
    pub fn paint(&mut self, attachment: Attachment, colour: impl Fn([u32; 2]) -> [f32; 4]) {
        let (format, size @ [width, height]) = (attachment.format, self.frame.size_of(attachment));
        let pixels = (0..height).flat_map(|y| (0..width).map(move |x| [x, y]));
        let words = pixels.flat_map(|pixel| {
            let value = Vec4::from(colour(pixel).map(Quad::splat));
            let texel = convert::encode(format, Rules::default(), value);
            texel.map(|word| word.0[0].0).into_iter().take(format.words())
        });
        self.reference.replace(attachment, Image::from_rows(format, size, &Vec::from_iter(words)));
    }

    /// Runs the frame's passes from the one that writes `first` to the one that writes `last`.
    pub fn run(&mut self, first: Attachment, last: Attachment) {
        let numbers = first.writer().number()..=last.writer().number();
        for pass in self.frame.passes().filter(|pass| numbers.contains(&pass.number())) {
            self.reference.run(pass, &self.frame);
        }
    }

    pub fn texel(&self, attachment: Attachment, pixel: [u32; 2]) -> [f32; 4] {
        let image = self.reference.image(attachment);
        convert::decode::<f32>(image.format(), image.texel(pixel).map(Bits)).to_array()
    }

    /// Every texel, in reading order.
    pub fn texels(&self, attachment: Attachment) -> Vec<[f32; 4]> {
        let [width, height] = self.frame.size_of(attachment);
        let pixels = (0..height).flat_map(|y| (0..width).map(move |x| [x, y]));
        pixels.map(|pixel| self.texel(attachment, pixel)).collect()
    }
}
