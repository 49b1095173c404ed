//! The importer, from outside: files are written to a folder and read back as scenes.

mod files;
mod framing;
mod geometry;
mod materials;
mod model;
mod mutation;
mod placement;
mod refusals;
mod samples;
mod warnings;
