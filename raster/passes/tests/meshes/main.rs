//! The passes that pose and draw meshes, on frames made by hand, against answers known in advance.

mod drawing;
mod painting;
mod skinning;
mod support;
