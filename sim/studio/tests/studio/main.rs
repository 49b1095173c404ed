//! Making ships: dividing a painted model into parts, and the files that hold the result.
//! And baking light.

mod dividing;
mod dividing_copies;
mod dividing_shapes;
mod light;
mod ship_files;
mod ship_hulls;
mod ship_making;
mod ship_toy;
