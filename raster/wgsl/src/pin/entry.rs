//! What an entry point does first: find a zero for the barriers, and cull.

use std::mem::discriminant;

use naga::{
    BinaryOperator, Binding, Block, BuiltIn, EarlyDepthTest, EntryPoint, Expression, Handle,
    Literal, Module, Override, Scalar, ScalarKind, ShaderStage, Span, Statement, Type, TypeInner,
    VectorSize,
};

use super::body::{Body, Node};
use super::error::{Construct, PinError};
use super::library::Library;

/// The name of a `u32` override that holds a [`Cull`], and defaults to none. Every pinned module
/// with a vertex or fragment entry point has it.
pub const CULL_CONSTANT: &str = "twinpass_cull";

/// A fragment entry point that only culls, for pipelines that had no fragment stage. It is
/// wherever [`CULL_CONSTANT`] is.
pub const CULL_ENTRY_POINT: &str = "twinpass_cull_only";

/// Which triangles a pinned fragment shader discards: the values of [`CULL_CONSTANT`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Cull {
    /// None of them.
    #[default]
    None = 0,
    /// Those that face the camera.
    Front = 1,
    /// Those that face away.
    Back = 2,
}

/// Declares [`CULL_CONSTANT`], if `source` draws.
pub(super) fn declare_cull(
    library: &mut Library,
    source: &Module,
) -> Result<Option<Handle<Override>>, PinError> {
    let entries = || source.entry_points.iter();
    if !entries().any(|entry| matches!(entry.stage, ShaderStage::Vertex | ShaderStage::Fragment)) {
        return Ok(None);
    }
    if source.overrides.iter().any(|(_, other)| other.name.as_deref() == Some(CULL_CONSTANT)) {
        return Err(PinError::ReservedName(CULL_CONSTANT));
    }
    if entries().any(|entry| entry.name == CULL_ENTRY_POINT) {
        return Err(PinError::ReservedName(CULL_ENTRY_POINT));
    }
    let none = Expression::Literal(Literal::U32(Cull::None as u32));
    let cull = Override {
        name: Some(CULL_CONSTANT.into()),
        id: None,
        ty: library.scalar(Scalar::U32),
        init: Some(library.module.global_expressions.append(none, Span::UNDEFINED)),
    };
    Ok(Some(library.module.overrides.append(cull, Span::UNDEFINED)))
}

/// Opens the pinned body of `entry`.
pub(super) fn prologue(
    library: &mut Library,
    body: &mut Body,
    entry: &EntryPoint,
    cull: Option<Handle<Override>>,
) -> Result<(), PinError> {
    // naga records no place for an entry point itself, so its first statement takes the blame.
    let span = entry.function.body.span_iter().map(|(_, &span)| span).find(Span::is_defined);
    let span = span.unwrap_or_default();
    if entry.early_depth_test == Some(EarlyDepthTest::Force) {
        return Err(Construct::EarlyDepthTest.at(span));
    }
    let top_bit_clear = match (entry.stage, cull) {
        (ShaderStage::Vertex, _) => {
            let ty = library.scalar(Scalar::U32);
            built_in(library, body, BuiltIn::VertexIndex, ty)
        }
        (ShaderStage::Fragment, Some(cull)) => {
            discard_culled(library, body, cull);
            let ty = library.vector(VectorSize::Quad, Scalar::F32);
            let position = built_in(library, body, BuiltIn::Position { invariant: false }, ty);
            body.component(position, 0)
        }
        (ShaderStage::Compute, _) => {
            let ty = library.vector(VectorSize::Tri, Scalar::U32);
            let groups = built_in(library, body, BuiltIn::NumWorkGroups, ty);
            body.component(groups, 0)
        }
        (stage, _) => return Err(Construct::Stage(stage).at(span)),
    };
    // A signed shift puts every bit in doubt. After an unsigned one, `odd | zero` is a constant.
    let (signed, shift) = (body.bitcast(top_bit_clear, ScalarKind::Sint), body.word(31));
    let spread = body.binary(BinaryOperator::ShiftRight, signed, shift);
    let value = body.bitcast(spread, ScalarKind::Uint);
    let pointer = body.append(Expression::GlobalVariable(library.zero));
    body.push(Statement::Store { pointer, value });
    Ok(())
}

/// Adds [`CULL_ENTRY_POINT`].
pub(super) fn add_cull_entry_point(library: &mut Library, cull: Handle<Override>) {
    let mut body = Body::default();
    body.function.name = Some(CULL_ENTRY_POINT.into());
    discard_culled(library, &mut body, cull);
    body.push(Statement::Return { value: None });
    library.module.entry_points.push(EntryPoint {
        name: CULL_ENTRY_POINT.into(),
        stage: ShaderStage::Fragment,
        early_depth_test: None,
        workgroup_size: [0; 3],
        workgroup_size_overrides: None,
        function: body.finish(),
        mesh_info: None,
        task_payload: None,
        incoming_ray_payload: None,
    });
}

/// A quad never spans two triangles, so it goes whole or stays whole, and derivatives survive.
fn discard_culled(library: &mut Library, body: &mut Body, cull: Handle<Override>) {
    let ty = library.scalar(Scalar::BOOL);
    let condition = built_in(library, body, BuiltIn::FrontFacing, ty);
    let (accept, reject) = (body.word(Cull::Front as u32), body.word(Cull::Back as u32));
    let cull = body.append(Expression::Override(cull));
    let side = body.append(Expression::Select { condition, accept, reject });
    let condition = body.binary(BinaryOperator::Equal, side, cull);
    let accept = Block::from_vec(vec![Statement::Kill]);
    body.push(Statement::If { condition, accept, reject: Block::new() });
}

/// Reads an input from the argument or member that has it, or else from a new argument.
fn built_in(library: &Library, body: &mut Body, wanted: BuiltIn, ty: Handle<Type>) -> Node {
    // By discriminant, since a position may be invariant or not.
    let is_wanted = |binding: &Option<Binding>| match binding {
        Some(Binding::BuiltIn(found)) => discriminant(found) == discriminant(&wanted),
        _ => false,
    };
    let found =
        body.function.arguments.iter().zip(0..).find_map(|(argument, index)| {
            match &library.module.types[argument.ty].inner {
                TypeInner::Struct { members, .. } => Some((
                    index,
                    Some(members.iter().position(|member| is_wanted(&member.binding))?),
                )),
                _ => is_wanted(&argument.binding).then_some((index, None)),
            }
        });
    let Some((index, member)) = found else {
        return body.argument(ty, Some(Binding::BuiltIn(wanted)));
    };
    let argument = body.append(Expression::FunctionArgument(index));
    member.map_or(argument, |member| body.component(argument, member))
}
