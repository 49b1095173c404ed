//! Baking light, against answers that are known in advance.

mod files;
mod radiance;
mod shadows;
mod support;
mod unwrapping;
