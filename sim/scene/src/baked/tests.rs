//! Planning with baked light.
