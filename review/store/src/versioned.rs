//! Reading JSON that says which version of its format it is.

use serde::Deserialize;
use serde::de::DeserializeOwned;

/// Refuses a newer version before it reads the rest, which may have another shape.
pub(crate) fn parse<T: DeserializeOwned>(json: &[u8], known: u32) -> Result<T, String> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }

    let damaged = |cause: serde_json::Error| format!("it is damaged: {cause}");
    match serde_json::from_slice(json).map_err(damaged)? {
        Versioned { version } if version > known => Err(format!(
            "it is of version {version}, and this Twinpass knows {known}: upgrade Twinpass"
        )),
        _ => serde_json::from_slice(json).map_err(damaged),
    }
}
