//! The `doctor` command.

use std::io::Write;

use serde_json::{Value, json};
use twinpass::Error;
use twinpass::harness::{self, Settings};

use crate::terminal::harmless;

pub fn run(settings: &Settings) -> Result<Value, Error> {
    let diagnosis = harness::diagnose(settings)?;
    say!("{}", harmless(diagnosis.to_string().trim_end()));
    Ok(json!(diagnosis))
}
