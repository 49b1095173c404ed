//! The deterministic simulation of Twinpass, and its replays.
