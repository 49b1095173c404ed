//! The Rust twin of each pass, and the [`Reference`] renderer that runs them.
//!
//! Each twin here has a WGSL file of the same stem in `gpu/shaders`, with the same functions doing
//! the same operations in the same order. Neither is generated from the other.

#![forbid(unsafe_code)]

mod atmosphere;
mod baked;
mod bokeh;
mod bones;
mod brdf;
mod burns;
mod cascades;
mod composite;
mod confusion;
mod coverage;
mod cutout;
mod daylight;
mod defocus;
mod deform;
mod dilate;
mod direction;
mod exposure;
mod focus;
mod forward;
mod fxaa;
mod gbuffer;
mod glare;
mod grade;
mod histogram;
mod inputs;
mod layer;
mod lighting;
mod lightmap;
mod lights;
mod likeness;
mod material;
mod meshes;
mod meter;
mod motion;
mod multisample;
mod obscurance;
mod opaque;
mod openness;
mod pattern;
mod prepass;
mod punctual;
mod pyramid;
mod reach;
mod reference;
mod relight;
mod resolve;
mod screen;
mod shading;
mod shadow;
mod shrink;
mod skinning;
mod sky;
mod soften;
mod soil;
mod spread;
mod storage;
mod sunlight;
mod surface;
mod taps;
mod tent;
mod terrain;
mod tonemap;
mod travel;
mod velocity;
mod vicinity;
mod waves;

pub use inputs::Inputs;
pub use reference::Reference;
pub use relight::{Relight, Stored};
pub use storage::attachment_bytes;
use twinpass_frame::Frame;
use twinpass_frame::passes::Pass;
use twinpass_maths::vector::{Vec4, vec4};
use twinpass_raster::{Compute, Dispatch, Draw, Program};

/// Whatever takes a pass's work: the rasterizer, or a judge that runs it on intervals.
pub trait Consumer<'a>: Sized {
    /// What it makes of it.
    type Output;

    /// Takes a drawing pass's draws, in order.
    fn consume<P: Program + 'a>(self, draws: Vec<Draw<'a, P>>) -> Self::Output;

    /// Takes a full-screen pass's draws, each of which covers all of its scissor rectangle.
    fn sweep<P: Program + 'a>(self, draws: Vec<Draw<'a, P>>) -> Self::Output {
        self.consume(draws)
    }

    /// Takes a compute pass's dispatches, in the order of their elements.
    fn compute<C: Compute + 'a>(self, dispatches: Vec<Dispatch<C>>) -> Self::Output;
}

/// Hands `consumer` what `pass` makes of `frame`, given those of [`Pass::inputs`] that exist.
///
/// # Panics
/// If `pass` isn't in the pass list, or an input that it can't do without is missing.
pub fn submit<'a, C: Consumer<'a>>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
    consumer: C,
) -> C::Output {
    match pass.stem {
        "skinning" => consumer.compute(skinning::dispatches(frame)),
        "terrain" => consumer.compute(terrain::dispatches(frame)),
        "shadow" => consumer.consume(shadow::draws(pass, frame, inputs)),
        "prepass" => consumer.consume(prepass::draws(pass, frame, inputs)),
        "gbuffer" => consumer.consume(gbuffer::draws(pass, frame, inputs)),
        "velocity" => consumer.consume(velocity::draws(pass, frame, inputs)),
        "obscurance" => consumer.sweep(obscurance::draws(pass, frame, inputs)),
        "dilate" => consumer.sweep(dilate::draws(pass, frame, inputs)),
        "soften" => consumer.sweep(soften::draws(pass, frame, inputs)),
        "lightmap" => consumer.consume(lightmap::draws(pass, frame, inputs)),
        "sunlight" => consumer.sweep(sunlight::draws(pass, frame, inputs)),
        "lights" => consumer.sweep(lights::draws(pass, frame, inputs)),
        "lighting" => consumer.sweep(lighting::draws(pass, frame, inputs)),
        "opaque" => consumer.consume(shading::draws::<opaque::Opaque>(pass, frame, inputs)),
        "coverage" => consumer.consume(coverage::draws(pass, frame, inputs)),
        "multisample" => {
            consumer.consume(shading::draws::<multisample::Multisample>(pass, frame, inputs))
        }
        "resolve" => consumer.sweep(resolve::draws(pass, frame, inputs)),
        "atmosphere" => consumer.sweep(atmosphere::draws(pass, frame, inputs)),
        "forward" => consumer.consume(shading::draws::<forward::Forward>(pass, frame, inputs)),
        "reach" => consumer.sweep(reach::draws(pass, frame, inputs)),
        "vicinity" => consumer.sweep(vicinity::draws(pass, frame, inputs)),
        "focus" => consumer.sweep(focus::draws(pass, frame, inputs)),
        "bokeh" => consumer.sweep(bokeh::draws(pass, frame, inputs)),
        "defocus" => consumer.sweep(defocus::draws(pass, frame, inputs)),
        "motion" => consumer.sweep(motion::draws(pass, frame, inputs)),
        "meter" => consumer.sweep(meter::draws(pass, frame, inputs)),
        "histogram" => consumer.sweep(histogram::draws(pass, frame, inputs)),
        "exposure" => consumer.sweep(exposure::draws(pass, frame, inputs)),
        "composite" => consumer.sweep(composite::draws(pass, frame, inputs)),
        "shrink" => consumer.sweep(shrink::draws(pass, frame, inputs)),
        "spread" => consumer.sweep(spread::draws(pass, frame, inputs)),
        "glare" => consumer.sweep(glare::draws(pass, frame, inputs)),
        "fxaa" => consumer.sweep(fxaa::draws(pass, frame, inputs)),
        "tonemap" => consumer.sweep(tonemap::draws(pass, frame, inputs)),
        name => panic!("the pass `{name}` has no twin"),
    }
}

/// The four floats from `start` on.
#[inline(always)]
fn read<F: Copy>(floats: &[F], start: usize) -> Vec4<F> {
    vec4(floats[start], floats[start + 1], floats[start + 2], floats[start + 3])
}

/// Applies an expression to each component of a vector, as WGSL's built-ins do. A bare closure
/// would not inherit its kernel's instruction set.
macro_rules! componentwise {
    ($vector:expr, |$part:ident| $body:expr) => {
        $vector.map(
            #[inline(always)]
            |$part: F| $body,
        )
    };
}
use componentwise;
