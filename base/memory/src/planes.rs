//! The parts into which a target is cut, and how many bytes a frame moves through each.
//!
//! The count is a model's. A pass moves each texel that it touches once, since a cache catches a
//! filter's neighbouring taps; twice if it blends or writes depth, which reads first.

use std::fmt;

use twinpass_frame::Frame;
use twinpass_frame::passes::{Attachment, Blend, Depth, Extent, Formats, Geometry, Pass};

use crate::{Lifetime, Lifetimes};

/// Hardware stores one value for the samples of a pixel that agree, so the later planes are touched
/// only along edges: at one pixel in this many, the model says.
const PIXELS_TO_AN_EDGE: u64 = 8;

/// A part of a target that has pages, and traffic, of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plane {
    /// Its target's.
    pub lifetime: Lifetime,
    /// Which part it is.
    pub part: Part,
    /// Its size.
    pub bytes: u64,
    /// How much one frame reads and writes of it.
    pub traffic_bytes: u64,
}

/// Which part of its target a plane is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// All of it.
    Whole,
    /// This cascade of each pane.
    Cascade(u32),
    /// This sample of each pixel.
    Sample(u32),
}

impl Plane {
    /// The planes of every attachment, in the order that they are written.
    pub fn all(frame: &Frame, formats: Formats, lifetimes: &Lifetimes) -> Vec<Self> {
        let mut planes = Vec::new();
        for &lifetime in lifetimes.iter() {
            let attachment = lifetime.attachment;
            let parts = parts(frame, attachment);
            let texels: u64 = frame.size_of(attachment).map(u64::from).iter().product();
            let whole_bytes = texels * frame.format_of(attachment, formats).bytes() as u64;
            let bytes = whole_bytes.div_ceil(parts.len() as u64);
            planes.extend(parts.into_iter().map(|part| {
                let moved = |pass| traffic_bytes(frame, pass, attachment, part, bytes);
                Self { lifetime, part, bytes, traffic_bytes: frame.passes().map(moved).sum() }
            }));
        }
        planes
    }
}

impl fmt::Display for Plane {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let attachment = self.lifetime.attachment;
        match self.part {
            Part::Whole => write!(f, "{attachment}"),
            Part::Cascade(number) => write!(f, "{attachment} cascade {number}"),
            Part::Sample(number) => write!(f, "{attachment} sample {number}"),
        }
    }
}

fn parts(frame: &Frame, attachment: Attachment) -> Vec<Part> {
    let cascades = frame.panes.iter().map(|pane| pane.cascades.len() as u32).max().unwrap_or(0);
    match (attachment.writer().extent, attachment.writer().samples()) {
        (Extent::Atlas, _) if cascades > 1 => (0..cascades).map(Part::Cascade).collect(),
        (_, samples @ 2..) => (0..samples).map(Part::Sample).collect(),
        _ => vec![Part::Whole],
    }
}

/// What `pass` moves of one part of `attachment`, whose size is `bytes`.
fn traffic_bytes(
    frame: &Frame,
    pass: &Pass,
    attachment: Attachment,
    part: Part,
    bytes: u64,
) -> u64 {
    let bytes = if matches!(part, Part::Sample(1..)) { bytes / PIXELS_TO_AN_EDGE } else { bytes };
    let shaded = match pass.geometry {
        Geometry::Lights => under_scissors(frame, bytes),
        _ => bytes,
    };
    let drawn = match pass.depth {
        Depth::Write(it) if it == attachment && is_only_cleared(frame, part) => bytes,
        Depth::Write(it) if it == attachment => 2 * bytes,
        Depth::Equal(it) | Depth::Test(it) if it == attachment => bytes,
        _ if !pass.colours.contains(&attachment) => 0,
        _ if pass.blend == Blend::Replace => bytes,
        // It is cleared, and then each draw blends into one of the pass's targets.
        _ => bytes + 2 * shaded / pass.colours.len() as u64,
    };
    drawn + if frame.inputs(pass).any(|it| it == attachment) { shaded } else { 0 }
}

/// How much of a picture of `bytes` the lights cover, counting a pixel once for each.
fn under_scissors(frame: &Frame, bytes: u64) -> u64 {
    let lamps = frame.panes.iter().flat_map(|pane| &pane.lamps);
    let covered: u128 = lamps.map(|lamp| u128::from(lamp.scissor.pixels())).sum();
    let pixels: u128 = frame.size.map(u128::from).iter().product();
    (u128::from(bytes) * covered).checked_div(pixels).unwrap_or(0) as u64
}

fn is_only_cleared(frame: &Frame, part: Part) -> bool {
    let Part::Cascade(number) = part else { return false };
    let mut cascades = frame.panes.iter().filter_map(|pane| pane.cascades.get(number as usize));
    cascades.all(|cascade| cascade.draws.is_empty())
}
