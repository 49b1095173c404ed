//! The optional parts of a frame. The numbers that their shaders read are in each pane's view.

/// Which of the optional passes run, with the assets that they read. The default is none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Effects {
    /// The baked light.
    pub baked: Option<std::sync::Arc<crate::BakedMaps>>,
}
