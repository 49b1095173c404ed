//! wgpu 31, whose plain types and IR are brought over to those of wgpu 30.

use std::fmt;
use std::sync::Arc;

use naga31::back::wgsl::{WriterFlags, write_string};
use naga31::{Expression, Literal};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wgpu31::{hal, rwh, wgc, wgt};

use crate::Options;
use crate::buffer::{self, Slice};
use crate::shader::{Module, Source};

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

/// The two IRs differ, so the way between them is WGSL. The author's own text gives the very module
/// that wgpu 30 would. Where that is missing, or needs the newer parser, the IR is written out.
fn import(shader: hal::NagaShader, source: Option<Arc<Source>>) -> Result<Module, String> {
    if let Some(ir) = source.as_ref().and_then(|source| parse(&source.text).ok()) {
        let overrides = override_values(&ir, &shader.module);
        return Ok(Module { ir, source, overrides });
    }
    let text = write_string(&shader.module, &shader.info, WriterFlags::EXPLICIT_TYPES)
        .map_err(|error| error.to_string())?;
    let mut ir = parse(&text)?;
    // The writer renames some entry points, and keeps their order.
    for (entry, original) in ir.entry_points.iter_mut().zip(&shader.module.entry_points) {
        entry.name.clone_from(&original.name);
    }
    Ok(Module { ir, source: None, overrides: Vec::new() })
}

/// wgpu 31 makes a module for each stage of each pipeline, in which every override that is used has
/// become a constant of the same name.
fn override_values(original: &naga::Module, applied: &naga31::Module) -> Vec<(String, f64)> {
    let values = original.overrides.iter().filter_map(|(_, declared)| {
        let name = declared.name.as_ref()?;
        let (_, constant) = applied.constants.iter().find(|(_, it)| it.name == declared.name)?;
        let key = declared.id.map_or_else(|| name.clone(), |id| id.to_string());
        Some((key, scalar(applied, constant.init)?))
    });
    values.collect()
}

fn scalar(module: &naga31::Module, expression: naga31::Handle<Expression>) -> Option<f64> {
    match module.global_expressions[expression] {
        Expression::Literal(Literal::Bool(value)) => Some(value.into()),
        Expression::Literal(Literal::F32(value)) => Some(value.into()),
        Expression::Literal(Literal::I32(value)) => Some(value.into()),
        Expression::Literal(Literal::U32(value)) => Some(value.into()),
        Expression::Constant(constant) => scalar(module, module.constants[constant].init),
        // Anything else is a default, which the executor works out for itself.
        _ => None,
    }
}

fn parse(text: &str) -> Result<naga::Module, String> {
    let module = naga::front::wgsl::parse_str(text).map_err(|error| error.emit_to_string(text))?;
    let mut validator =
        naga::valid::Validator::new(Default::default(), naga::valid::Capabilities::all());
    validator.validate(&module).map_err(|error| error.emit_to_string(text))?;
    Ok(module)
}

type VertexBinding<'a> = hal::BufferBinding<'a, Buffer, wgt::BufferAddress>;

struct Buffer(buffer::Buffer);

impl Buffer {
    fn new(descriptor: &hal::BufferDescriptor) -> Option<Self> {
        buffer::Buffer::new(descriptor.label.unwrap_or_default(), descriptor.size).map(Self)
    }
}

fn slice<S: Copy + Into<u64>>(binding: &hal::BufferBinding<'_, Buffer, S>) -> Slice {
    binding.buffer().0.slice(binding.offset, binding.size.into())
}

impl fmt::Debug for Buffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Buffer")
    }
}
