//! Each kind of report, made from runs of plain data.

mod junit;
mod page;
mod runs;
mod shards;
mod summary;
