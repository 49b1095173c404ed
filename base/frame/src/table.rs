//! Numbers that a pass looks up and interpolates by itself.

use std::fmt;

/// What a shader sees as the buffer `table`. It is immutable once shared, so that an `Arc`
/// identifies one.
#[derive(Clone, Default, PartialEq)]
pub struct Table(pub Vec<[f32; 4]>);

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Table({} entries)", self.0.len())
    }
}
