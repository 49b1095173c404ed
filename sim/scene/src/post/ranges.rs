//! The message for a setting that is out of its range.

use std::ops::RangeInclusive;

pub(super) fn within(name: &str, value: f32, range: RangeInclusive<f32>) -> Result<(), String> {
    match range.contains(&value) {
        true => Ok(()),
        false => Err(format!(
            "`{name}` is {value}, but must be from {} to {}",
            range.start(),
            range.end()
        )),
    }
}
