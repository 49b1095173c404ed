//! An exact, tiled software rasterizer.
