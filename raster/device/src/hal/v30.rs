//! wgpu 30, whose plain types and IR are the ones that the rest of the crate uses.

use std::cell::Cell;
use std::fmt;

use wgpu::{hal, rwh, wgc, wgt};

use crate::Options;
use crate::buffer::{Buffer, Slice};

/// Keeps the tokens meant for this version.
macro_rules! by_version {
    (30 => { $($ours:tt)* } 31 => { $($other:tt)* }) => { $($ours)* };
}

#[path = "glue/mod.rs"]
mod glue;

pub(crate) fn instance(options: Options) -> wgpu::Instance {
    // This is `wgpu::Instance::from_hal` in two steps, so that the flags can be set between them.
    let adapter = glue::Adapter::new(options);
    // SAFETY: the instance holds no handle of a driver's, so it is valid however it was made.
    let mut global =
        unsafe { wgc::global::Global::from_hal_instance::<glue::Api>("wgpu", adapter) };
    let mut instance = std::mem::take(&mut global.instance);
    instance.flags = glue::FLAGS;
    // SAFETY: as above.
    unsafe { wgpu::Instance::from_core(instance) }
}

/// One of wgpu's plain descriptors or enums, as the rest of the crate takes it.
fn plain<T: Clone>(value: &T) -> T {
    value.clone()
}

/// A module's IR, and whether its spans point into its source.
fn import(shader: hal::NagaShader) -> Result<(naga::Module, bool), String> {
    Ok((shader.module.into_owned(), true))
}

type VertexBinding<'a> = hal::BufferBinding<'a, glue::Buffer>;

thread_local! {
    static LAST_FORMATTED: Cell<Option<Buffer>> = const { Cell::new(None) };
}

/// wgpu-hal 30 hides a binding's buffer from backends outside its crate, and 31 adds a getter. The
/// binding's derived `Debug` does pass the buffer to ours, which is a way to it that rests on no
/// guess about the struct's layout.
fn slice(binding: &hal::BufferBinding<'_, glue::Buffer>) -> Slice {
    drop(format!("{binding:?}"));
    let buffer = LAST_FORMATTED.take().expect("a binding formats its buffer");
    buffer.slice(binding.offset, binding.size.map(u64::from))
}

impl fmt::Debug for glue::Buffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        LAST_FORMATTED.set(Some(self.0.clone()));
        f.write_str("Buffer")
    }
}
