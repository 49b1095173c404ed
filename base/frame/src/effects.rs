//! The optional parts of a frame. The numbers that their shaders read are in each pane's view.

/// Which of the optional passes run, with the assets that they read. The default is none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Effects {
    /// Motion blur, with the velocity that it reads.
    pub motion_blur: bool,
    /// Depth of field.
    pub depth_of_field: bool,
    /// Screen-space ambient occlusion.
    pub occlusion: bool,
    /// Adaptive exposure.
    pub exposure: bool,
    /// The baked light.
    pub baked: Option<std::sync::Arc<crate::BakedMaps>>,
}
