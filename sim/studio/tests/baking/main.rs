//! The baker and its file, against answers that are known in closed form.

mod bones;
mod files;
mod materials;
mod motion;
mod rigs;
