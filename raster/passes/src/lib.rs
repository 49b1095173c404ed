//! The Rust twin of each pass, and the [`Reference`] renderer that runs them.
//!
//! Each file here has a WGSL file of the same stem in `gpu/shaders`, with the same functions doing
//! the same operations in the same order. Neither is generated from the other.

#![forbid(unsafe_code)]

mod brdf;
mod direction;
mod gbuffer;
mod lighting;
mod material;
mod prepass;
mod reference;
mod screen;
mod sky;
mod tonemap;

pub use reference::Reference;
use twinpass_frame::Frame;
use twinpass_frame::passes::Pass;
use twinpass_raster::{Draw, Image, Program};

/// Whatever takes a pass's draws: the rasterizer, or a judge that runs them on intervals.
pub trait Consumer<'a> {
    /// What it makes of them.
    type Output;

    /// Takes the draws, in order.
    fn consume<P: Program + 'a>(self, draws: Vec<Draw<'a, P>>) -> Self::Output;
}

/// Hands `consumer` what `pass` draws of `frame`, given an image for each of [`Pass::inputs`].
///
/// # Panics
/// If `pass` isn't in the pass list, or the inputs aren't its own.
pub fn submit<'a, C: Consumer<'a>>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &[&'a Image],
    consumer: C,
) -> C::Output {
    let view = &frame.view;
    match (pass.name, inputs) {
        ("prepass", []) => consumer.consume(material::draws(pass, frame, prepass::Prepass)),
        ("gbuffer", []) => consumer.consume(material::draws(pass, frame, gbuffer::GBuffer)),
        ("lighting", &[depth, base_colour, normal, material, emission]) => {
            let shader =
                lighting::Lighting { view, depth, base_colour, normal, material, emission };
            consumer.consume(screen::draws(frame, shader))
        }
        ("tonemap", &[hdr]) => {
            consumer.consume(screen::draws(frame, tonemap::Tonemap { view, hdr }))
        }
        (name, _) => panic!("no twin of a pass `{name}` takes {} inputs", inputs.len()),
    }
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
