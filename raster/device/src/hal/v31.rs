//! wgpu 31, whose plain types and IR are brought over to those of wgpu 30.

use std::fmt;
use std::sync::Arc;

use naga31::back::wgsl::{WriterFlags, write_string};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wgpu31::{hal, rwh, wgc, wgt};

use crate::Options;
use crate::buffer::Slice;

/// Keeps the tokens meant for this version.
macro_rules! by_version {
    (30 => { $($other:tt)* } 31 => { $($ours:tt)* }) => { $($ours)* };
}

#[expect(clippy::duplicate_mod, reason = "one source serves both versions")]
#[path = "glue/mod.rs"]
mod glue;

pub(crate) fn instance(options: Options) -> wgpu31::Instance {
    let adapter = glue::Adapter::new(options);
    let mut instance =
        wgc::instance::Instance::from_hal_instance::<glue::Api>("wgpu".into(), adapter);
    Arc::get_mut(&mut instance).expect("a new instance isn't shared").flags = glue::FLAGS;
    wgpu31::Instance::from_core(instance)
}

/// One of wgpu's plain descriptors or enums, as the rest of the crate takes it. Fields and variants
/// are matched by name.
fn plain<T: Serialize + fmt::Debug, U: DeserializeOwned>(value: &T) -> U {
    serde_json::to_value(value)
        .and_then(serde_json::from_value)
        .unwrap_or_else(|error| panic!("the built-in adapter can't take {value:?}: {error}"))
}

/// A module's IR, and whether its spans point into its source.
///
/// The two IRs differ, so the way between them is WGSL. The author's own text gives the very module
/// that wgpu 30 would, but wgpu 31 passes on the values of overrides only inside its IR. That is
/// written out instead where the text has overrides, is missing, or needs the newer parser.
fn import(shader: hal::NagaShader) -> Result<(naga::Module, bool), String> {
    let source = shader.debug_source.as_ref();
    let original = source.and_then(|source| parse(&source.source_code).ok());
    if let Some(module) = original.filter(|module| module.overrides.is_empty()) {
        return Ok((module, true));
    }
    let text = write_string(&shader.module, &shader.info, WriterFlags::EXPLICIT_TYPES)
        .map_err(|error| error.to_string())?;
    let mut module = parse(&text)?;
    // The writer renames some entry points, and keeps their order.
    for (entry, original) in module.entry_points.iter_mut().zip(&shader.module.entry_points) {
        entry.name.clone_from(&original.name);
    }
    Ok((module, false))
}

fn parse(text: &str) -> Result<naga::Module, String> {
    let module = naga::front::wgsl::parse_str(text).map_err(|error| error.emit_to_string(text))?;
    let mut validator =
        naga::valid::Validator::new(Default::default(), naga::valid::Capabilities::all());
    validator.validate(&module).map_err(|error| error.emit_to_string(text))?;
    Ok(module)
}

type VertexBinding<'a> = hal::BufferBinding<'a, glue::Buffer, wgt::BufferAddress>;

fn slice<S: Copy + Into<u64>>(binding: &hal::BufferBinding<'_, glue::Buffer, S>) -> Slice {
    binding.buffer().0.slice(binding.offset, Some(binding.size.into()))
}

impl fmt::Debug for glue::Buffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Buffer")
    }
}

impl<T> hal::ComputePipeline for glue::Object<T> {
    fn get_subgroup_size(&self) -> Option<u32> {
        None
    }
}
