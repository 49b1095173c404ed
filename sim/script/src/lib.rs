//! The scene files of Twinpass.
