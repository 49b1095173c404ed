//! How near the two adapters must come: the same bits, but for the exceptions named here.

use std::collections::BTreeMap;
use std::fmt;

use twinpass_maths::sampling::srgb_to_linear;
use wgpu::TextureFormat::{self, *};

use super::case::Case;
use super::reader::Picture;
use super::render::Rendering;

/// A reason for a picture to differ, in the order that they are looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exception {
    /// Lavapipe rounds a colour to the target's steps and then blends it. Layers add their errors.
    NormalisedBlend,
    /// It encodes sRGB by an approximation, and rounds to rgb10a2 twice. A resolve does so again.
    InexactStore,
    /// It holds `Depth24Plus` as an integer.
    IntegerDepth,
}

impl Exception {
    fn of(case: &Case, picture: &Picture) -> Option<Self> {
        let colour = picture.location.and_then(|location| case.colours[location].as_ref());
        let blends = colour.is_some_and(|it| it.state.blend.is_some());
        match picture.format {
            format if blends && steps(format).is_some() => Some(Self::NormalisedBlend),
            Rgba8UnormSrgb | Bgra8UnormSrgb | Rgb10a2Unorm => Some(Self::InexactStore),
            Depth24Plus => Some(Self::IntegerDepth),
            _ => None,
        }
    }

    /// In steps of the format.
    fn bound(self, resolved: bool) -> f32 {
        match self {
            Self::NormalisedBlend => 4.0,
            Self::InexactStore => 1.0 + f32::from(resolved),
            Self::IntegerDepth => 1.0,
        }
    }
}

/// What has been compared so far.
#[derive(Default)]
pub struct Tally {
    pub samples_drawn: u64,
    exact_pictures: usize,
    /// How many pictures each exception applied to, and their greatest distance.
    bounded: BTreeMap<Exception, (usize, f32)>,
}

impl Tally {
    pub fn judge(
        &mut self,
        case: &Case,
        ours: &Rendering,
        theirs: &Rendering,
    ) -> Result<(), String> {
        self.samples_drawn += ours.passed.iter().sum::<u64>();
        for (ours, theirs) in ours.pictures.iter().zip(&theirs.pictures) {
            self.judge_picture(case, ours, theirs)?;
        }
        if ours.passed != theirs.passed {
            return Err(format!("the queries give {:?}, not {:?}", ours.passed, theirs.passed));
        }
        Ok(())
    }

    fn judge_picture(
        &mut self,
        case: &Case,
        ours: &Picture,
        theirs: &Picture,
    ) -> Result<(), String> {
        let Picture { format, samples, location, .. } = *ours;
        let exception = Exception::of(case, ours);
        let bound = exception.map_or(0.0, |it| it.bound(samples < case.multisample.count));
        let mut greatest = 0f32;
        for (place, (ours, theirs)) in (0..).zip(ours.texels.iter().zip(&theirs.texels)) {
            for channel in 0..format.components().into() {
                let distance = distance(format, channel, [ours[channel], theirs[channel]]);
                greatest = greatest.max(distance);
                if distance > bound {
                    let (pixel, width) = (place / samples, case.size[0]);
                    return Err(format!(
                        "{format:?} at {location:?}, pixel ({}, {}), sample {} of {samples}: \
                         {ours:08x?} is {distance} steps from {theirs:08x?}",
                        pixel % width,
                        pixel / width,
                        place % samples,
                    ));
                }
            }
        }
        match exception {
            None => self.exact_pictures += 1,
            Some(exception) => {
                let (count, most) = self.bounded.entry(exception).or_default();
                (*count, *most) = (*count + 1, most.max(greatest));
            }
        }
        Ok(())
    }
}

/// How many steps lead from 0 to 1 in a normalised format's first channel.
pub fn steps(format: TextureFormat) -> Option<f32> {
    Some(match format.remove_srgb_suffix() {
        R8Unorm | Rg8Unorm | Rgba8Unorm | Bgra8Unorm => 255.0,
        R8Snorm | Rg8Snorm | Rgba8Snorm => 127.0,
        R16Unorm | Rg16Unorm | Rgba16Unorm | Depth16Unorm => 65535.0,
        R16Snorm | Rg16Snorm | Rgba16Snorm => 32767.0,
        Rgb10a2Unorm => 1023.0,
        Depth24Plus => 16_777_215.0,
        _ => return None,
    })
}

/// Between two loaded values. Unless the format is normalised, it is 1 if any bit differs.
fn distance(format: TextureFormat, channel: usize, bits: [u32; 2]) -> f32 {
    let values = bits.map(f32::from_bits);
    let apart = |[a, b]: [f32; 2], steps: f32| ((a * steps).round() - (b * steps).round()).abs();
    match steps(format) {
        None => f32::from(bits[0] != bits[1]),
        Some(_) if format == Rgb10a2Unorm && channel == 3 => apart(values, 3.0),
        // Blending is linear, and near black one linear step is thirteen of sRGB's.
        Some(steps) if format.is_srgb() && channel < 3 => {
            apart(values, steps).min(apart(values.map(srgb_to_linear), steps).max(2.0))
        }
        Some(steps) => apart(values, steps),
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} samples drawn, {} pictures exact", self.samples_drawn, self.exact_pictures)?;
        self.bounded.iter().try_for_each(|(exception, (count, most))| {
            write!(f, ", {count} within {most} for {exception:?}")
        })
    }
}
