//! The optional parts of a frame. The numbers that their shaders read are in each pane's view.

/// Which of the optional passes run, with the assets that they read. The default is none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Effects {
    /// How opaque and masked surfaces are lit.
    pub shading: crate::Shading,
    /// Motion blur, with the velocity that it reads.
    pub motion_blur: bool,
    /// Depth of field.
    pub depth_of_field: bool,
    /// Screen-space ambient occlusion.
    pub occlusion: bool,
    /// Adaptive exposure.
    pub exposure: bool,
    /// How many levels the bloom pyramid has: none, or two and more.
    pub bloom_levels: u32,
    /// The dirt on the lens.
    pub dirt: Option<std::sync::Arc<crate::Table>>,
    /// The entries of the grade's lattices.
    pub lut: Option<std::sync::Arc<crate::Table>>,
    /// Anti-aliasing of the finished picture.
    pub fxaa: bool,
    /// A planet's ground. Its air is drawn too.
    pub terrain: Option<crate::Terrain>,
    /// The baked light.
    pub baked: Option<std::sync::Arc<crate::BakedMaps>>,
}
