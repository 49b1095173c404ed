//! What the environment lets a run write.

/// What to do with a result that differs from its golden: insta's own choice, by its own variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Update {
    /// Write nothing.
    No,
    /// Leave it beside the golden.
    Propose,
    /// Replace the golden.
    Accept,
}

impl Update {
    /// By `INSTA_UPDATE`, or failing that, by `CI`.
    pub fn from_environment() -> Self {
        match std::env::var("INSTA_UPDATE").as_deref() {
            Ok("always" | "1" | "force") => Self::Accept,
            Ok("new") => Self::Propose,
            Ok("no") => Self::No,
            _ if is_ci() => Self::No,
            _ => Self::Propose,
        }
    }
}

/// Whether `CI` is set, to anything but nothing, `0` or `false`.
pub fn is_ci() -> bool {
    std::env::var("CI").is_ok_and(|value| !["", "0", "false"].contains(&&*value))
}
