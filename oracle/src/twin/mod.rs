//! A render pass's shaders, written again in Rust and run on Twinpass's rasterizer.
//!
//! A golden says that a pass has not changed. A twin says that it does what you meant: two
//! programs that share no code give the same bits. It takes the draws, the attachments and the
//! fixed functions from a captured [`Pass`], and everything else from you.
//!
//! ```no_run
//! use twinpass::twin::{Fragment, Output, Twin, Vertex, maths::*};
//!
//! struct Gradient(Vec<[f32; 2]>);
//!
//! impl Twin<1> for Gradient {
//!     fn vertex(&self, vertex: Vertex) -> (Vec4, [f32; 1]) {
//!         let [x, y] = self.0[vertex.index as usize];
//!         (vec4(x, y, 0.0, 1.0), [x * 0.5 + 0.5])
//!     }
//!
//!     fn fragment(&self, fragment: &Fragment<1>, output: &mut Output) {
//!         let [across] = fragment.varyings;
//!         output.colours[0] = vec4(pow(across, 2.2), 0.0, 0.0, 1.0);
//!     }
//! }
//!
//! # fn test(frame: twinpass::Capture, corners: Vec<[f32; 2]>) -> Result<(), twinpass::Error> {
//! frame.pass("gradient")?.twin(&Gradient(corners))?.assert();
//! # Ok(())
//! # }
//! ```

mod comparison;
mod machine;
pub mod maths;
mod texture;

pub use comparison::Comparison;
use maths::{Vec2, Vec4, vec2};
pub use texture::Texture;
use twinpass_raster::batched::{Fragments, Varyings};
use twinpass_raster::{MAX_COLOURS, MAX_VARYINGS};

use crate::Error;
use crate::capture::Pass;

/// The shaders of every draw of one pass, with `N` scalars passing between them: at most 64.
///
/// Each method may run any number of times for the same input, on any thread.
pub trait Twin<const N: usize>: Sync {
    /// The position in clip space, and the varyings.
    fn vertex(&self, vertex: Vertex) -> (Vec4, [f32; N]);

    /// Sets what the fragment shader returns. A pass that only writes depth needs none.
    fn fragment(&self, _fragment: &Fragment<N>, _output: &mut Output) {}

    /// How the varying at this place is interpolated.
    fn interpolation(&self, _varying: usize) -> Interpolation {
        Interpolation::Perspective
    }
}

/// Which vertex to shade.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Vertex {
    /// Which of the pass's draws it is in, from zero. Empty draws don't count.
    pub draw: usize,
    /// WGSL's `vertex_index`.
    pub index: u32,
    /// WGSL's `instance_index`.
    pub instance: u32,
}

/// WGSL's `@interpolate`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interpolation {
    /// `perspective`, at the centre of the pixel.
    Perspective,
    /// `perspective, centroid`.
    Centroid,
    /// `perspective, sample`.
    Sample,
    /// `linear`, at the centre of the pixel.
    Linear,
    /// `flat`. Its bits are kept, so `f32::from_bits` can carry an integer.
    Flat,
}

/// The inputs of a fragment shader.
#[derive(Clone, Copy)]
pub struct Fragment<'a, const N: usize> {
    /// Which of the pass's draws it is in.
    pub draw: usize,
    /// WGSL's `position`.
    pub position: Vec4,
    /// WGSL's `front_facing`.
    pub front_facing: bool,
    /// WGSL's `sample_index`.
    pub sample_index: u32,
    /// The varyings, interpolated.
    pub varyings: [f32; N],
    batch: &'a Fragments,
    lane: usize,
}

/// The outputs of a fragment shader.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Output {
    /// By location; (0, 0, 0, 1) at first. An integer target takes the bits, as `f32::from_bits`
    /// leaves them.
    pub colours: [Vec4; MAX_COLOURS],
    /// WGSL's `discard`.
    pub discard: bool,
    /// WGSL's `frag_depth`, if the pass's own shader returns one.
    pub depth: f32,
    /// WGSL's `sample_mask`, if the pass's own shader returns one.
    pub sample_mask: u32,
}

impl<const N: usize> Fragment<'_, N> {
    /// WGSL's `dpdx` and `dpdy` of `value`, which is worked out for the neighbours too.
    pub fn derivatives(&self, value: impl Fn(&Self) -> f32) -> [f32; 2] {
        [1, 2].map(|step| {
            let at = |lane| value(&Self::new(self.draw, self.batch, lane));
            at(self.lane | step) - at(self.lane & !step)
        })
    }

    /// WGSL's `textureSample`, at the coordinates that `uv` gives a fragment.
    pub fn sample(&self, texture: &Texture, uv: impl Fn(&Self) -> Vec2) -> Vec4 {
        let (u, v) = (self.derivatives(|it| uv(it).x), self.derivatives(|it| uv(it).y));
        texture.sample_grad(uv(self), vec2(u[0], v[0]), vec2(u[1], v[1]))
    }
}

impl Pass {
    /// Draws this pass again with `twin` in place of its WGSL, and compares every bit of every
    /// attachment. What a shader writes to storage is left out.
    ///
    /// # Errors
    ///
    /// If it is a compute pass, or writes no attachment.
    pub fn twin<const N: usize>(&self, twin: &impl Twin<N>) -> Result<Comparison, Error> {
        const { assert!(N <= MAX_VARYINGS, "a twin has at most 64 varyings") };
        let those = |kind| {
            (0..N).filter(|&it| twin.interpolation(it) == kind).map(|it| 1 << it).sum::<u64>()
        };
        let varyings = Varyings {
            count: N,
            flat: those(Interpolation::Flat),
            linear: those(Interpolation::Linear),
            centroid: those(Interpolation::Centroid),
            sample: those(Interpolation::Sample),
        };
        let drawn = self.frozen.reshade(varyings, |draws| machine::Machine::<N> { twin, draws });
        match drawn.map_err(|problem| Error::Usage(problem.to_string()))? {
            Some(outputs) if !outputs.is_empty() => Ok(Comparison::new(self, &outputs)),
            _ => Err(Error::Usage(format!(
                "the pass `{}` writes no attachment: compare its outputs with `Texels::from_bytes`",
                self.name()
            ))),
        }
    }
}
