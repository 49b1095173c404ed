//! The importer, from outside: files are written to a folder and read back as scenes.

mod animation;
mod files;
mod framing;
mod geometry;
mod lights;
mod looks;
mod materials;
mod model;
mod mutation;
mod placement;
mod refusals;
mod samples;
mod warnings;
mod wires;
