//! The crowd keeps the counts that it promises.
