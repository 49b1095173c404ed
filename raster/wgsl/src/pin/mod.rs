//! The pinning rewrite.
//!
//! The shader's own functions keep their control flow, memory and integers, and each float
//! operation in them becomes a call ([`function`], [`expression`], [`texture`]). What they call is
//! a [`library`] of straight-line routines, each written by running the Rust definition on
//! [`symbolic`] lanes. Entry points also gain a prologue ([`entry`]).

mod body;
mod entry;
mod error;
mod expression;
mod function;
mod image;
mod library;
mod lookup;
mod sampler;
mod symbolic;
mod texture;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Module, ResourceBinding};

pub use entry::{CULL_CONSTANT, CULL_ENTRY_POINT, Cull};
pub use error::{Construct, PinError};
use function::Rewriter;
use library::Library;
pub use sampler::sampler_words;
use texture::Formats;

/// Rewrites `module` so that its `f32` arithmetic and its texture filtering are those of
/// [`twinpass_maths`], on any driver that rounds `+ − × ÷ √` correctly.
///
/// The result asks four things of its pipeline:
///
/// - Where a `sampler` was, bind a uniform buffer of its [`sampler_words`].
/// - Bind each cube, and each array of cubes, through a `D2Array` view of its faces.
/// - Bind each of [`PinOptions::srgb_textures`] through a view that is not sRGB.
/// - Turn culling off, and set [`CULL_CONSTANT`] on the fragment stage instead.
///
/// naga's parser has already folded constant expressions, in its own way, so give a constant such
/// as `sin(1.0)` as a literal. A shader that compares with `Depth16Unorm` needs
/// [`pin_with_depth16`].
///
/// # Errors
///
/// If `module` is invalid, or uses a [`Construct`] that cannot be pinned.
pub fn pin(module: &Module, options: &PinOptions) -> Result<Module, PinError> {
    pin_with_depth16(module, options, &[])
}

/// [`pin`], where these textures are `Depth16Unorm`, so that a comparison with one first clamps
/// its reference to [0, 1].
///
/// # Errors
///
/// Those of [`pin`].
pub fn pin_with_depth16(
    module: &Module,
    options: &PinOptions,
    depth16_textures: &[ResourceBinding],
) -> Result<Module, PinError> {
    let formats = &Formats { srgb: &options.srgb_textures, depth16: depth16_textures };
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    let info = validator.validate(module).map_err(Box::new)?;
    expression::check_initialisers(module, &info)?;

    let mut library = Library::new(module);
    texture::replace_bindings(&mut library)?;
    let cull = entry::declare_cull(&mut library, module)?;

    // A function precedes its callers, so each call finds its callee's new handle here.
    let mut callees = Vec::new();
    for (handle, source) in module.functions.iter() {
        let rewriter = Rewriter::new(&mut library, formats, &callees, source, &info[handle]);
        let function = rewriter.finish()?;
        callees.push(library.module.functions.append(function, module.functions.get_span(handle)));
    }
    for (index, source) in module.entry_points.iter().enumerate() {
        let info = info.get_entry_point(index);
        let mut rewriter = Rewriter::new(&mut library, formats, &callees, &source.function, info);
        entry::prologue(rewriter.library, &mut rewriter.body, source, cull)?;
        let function = rewriter.finish()?;
        library.module.entry_points.push(naga::EntryPoint { function, ..source.clone() });
    }
    if let Some(cull) = cull {
        entry::add_cull_entry_point(&mut library, cull);
    }
    Ok(library.module)
}

/// What [`pin`] cannot learn from the shader.
#[derive(Clone, Debug, Default)]
pub struct PinOptions {
    /// The textures whose texels are sRGB-encoded. The pinned shader decodes them itself.
    /// Bindings that the module doesn't declare are ignored.
    pub srgb_textures: Vec<ResourceBinding>,
}
