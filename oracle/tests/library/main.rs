//! The library, used as another renderer's tests would use it.

#![cfg(feature = "testing")]

mod capture;
mod checks;
mod explain;
mod goldens;
mod reading;
mod replay;
mod support;
mod twin;
