//! The structs in uniform and storage buffers. Shaders get their declarations generated from these.

/// Declares structs, with each field's type in both languages.
macro_rules! uniforms {
    ($(
        $(#[$doc:meta])* $name:ident {
            $($(#[$field_doc:meta])* $field:ident: $rust:ty = $wgsl:literal,)*
        }
    )*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C)]
        pub struct $name { $($(#[$field_doc])* pub $field: $rust,)* }

        impl $name {
            pub(super) const LAYOUT: super::Layout = super::Layout {
                name: stringify!($name),
                size: size_of::<Self>(),
                fields: &[$((stringify!($field), $wgsl, std::mem::offset_of!(Self, $field))),*],
            };
        }
    )*};
}

mod baked;
mod display;
mod eye;
mod light;
mod object;
mod occlusion;
mod optics;
mod paint;
mod shadows;
mod terrain;
mod view;

pub use baked::*;
pub use display::{Display, Lattice};
pub use eye::*;
pub use light::*;
pub use object::{Influence, Job, Morph, Object};
pub use occlusion::*;
pub use optics::*;
pub use paint::*;
pub use shadows::*;
pub use terrain::*;
pub use view::View;

/// A struct, as a shader must declare it.
#[derive(Debug)]
pub struct Layout {
    /// The struct's name, in both languages.
    pub name: &'static str,
    /// Its size in bytes.
    pub size: usize,
    /// Each field's name, WGSL type and offset in bytes.
    pub fields: &'static [(&'static str, &'static str, usize)],
}

pub(crate) const CONSTANTS: &[&[(&str, f32)]] = &[
    baked::NAMED,
    light::NAMED,
    eye::NAMED,
    occlusion::NAMED,
    optics::NAMED,
    paint::NAMED,
    shadows::NAMED,
    terrain::NAMED,
];

/// Every struct.
pub const LAYOUTS: &[Layout] = &[
    View::LAYOUT,
    Shadows::LAYOUT,
    Lookup::LAYOUT,
    Baked::LAYOUT,
    Object::LAYOUT,
    Influence::LAYOUT,
    Morph::LAYOUT,
    Job::LAYOUT,
    Paint::LAYOUT,
    Light::LAYOUT,
    Optics::LAYOUT,
    Obscurance::LAYOUT,
    Eye::LAYOUT,
    Display::LAYOUT,
    Lattice::LAYOUT,
    Globe::LAYOUT,
    Patch::LAYOUT,
    Layer::LAYOUT,
    Planet::LAYOUT,
];
