//! wgpu 30, whose plain types and IR are the ones that the rest of the crate uses.

use std::cell::Cell;
use std::fmt;
use std::sync::Arc;

use wgpu::{hal, rwh, wgc, wgt};

use crate::Options;
use crate::buffer::{self, Slice};
use crate::shader::{Module, Source};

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

fn import(shader: hal::NagaShader, source: Option<Arc<Source>>) -> Result<Module, String> {
    Ok(Module { ir: shader.module.into_owned(), source, overrides: Vec::new() })
}

type VertexBinding<'a> = hal::BufferBinding<'a, Buffer>;

/// A buffer, and where a binding with no stated size ends.
#[derive(Clone)]
struct Buffer(buffer::Buffer, u64);

impl Buffer {
    /// wgpu 30 adds a word to every vertex buffer. `arrayLength` must not count it.
    fn new(descriptor: &hal::BufferDescriptor) -> Option<Self> {
        let padded = descriptor.usage.contains(wgt::BufferUses::VERTEX);
        let padding = if padded { wgt::COPY_BUFFER_ALIGNMENT } else { 0 };
        let buffer = buffer::Buffer::new(descriptor.label.unwrap_or_default(), descriptor.size)?;
        Some(Self(buffer, descriptor.size - padding))
    }
}

thread_local! {
    static LAST_FORMATTED: Cell<Option<Buffer>> = const { Cell::new(None) };
}

/// wgpu-hal 30 hides a binding's buffer from backends outside its crate, and 31 adds a getter. The
/// binding's derived `Debug` does pass the buffer to ours, which is a way to it that rests on no
/// guess about the struct's layout.
fn slice(binding: &hal::BufferBinding<'_, Buffer>) -> Slice {
    drop(format!("{binding:?}"));
    let Buffer(buffer, end) = LAST_FORMATTED.take().expect("a binding formats its buffer");
    buffer.slice(binding.offset, binding.size.map_or(end.saturating_sub(binding.offset), u64::from))
}

impl fmt::Debug for Buffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        LAST_FORMATTED.set(Some(self.clone()));
        f.write_str("Buffer")
    }
}
