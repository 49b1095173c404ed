//! Turns an entry point's naga IR into a [`Graph`].
//!
//! This is an abstract interpreter. Every call is inlined and every value is taken apart into
//! scalars. A variable is a row of *cells*, each naming the value that it holds at this point of
//! the shader, so that loading and storing cost nothing until paths meet ([`flow`]).

mod arithmetic;
mod entry;
mod expression;
mod flow;
mod integer;
mod layout;
mod loops;
mod notes;
mod overrides;
mod pointer;
mod statement;
mod texture;
mod variable;
mod writes;

use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{Arena, Expression, Function, Handle, Module, Span, TypeInner};

pub use entry::{Port, Translation, translate};
use flow::Edge;
use pointer::Pointer;
use writes::Writes;

use super::graph::{Graph, Op, Value};
use super::program::MemorySizes;
use super::{Binding, Checks, CompileError, Feature};

type Result<T = ()> = std::result::Result<T, CompileError>;
type Source = Handle<Expression>;

/// The cell that holds the lanes which are neither helpers nor discarded.
const KEPT: usize = 0;

struct Translator<'a> {
    module: &'a Module,
    info: &'a ModuleInfo,
    overrides: &'a [(&'a str, f64)],
    checks: Checks,
    /// Whether to leave [`notes`].
    is_tracing: bool,
    writes: Writes,
    /// Whether a lane may see its neighbours' values, which must then be definite even when they
    /// took another branch.
    has_derivatives: bool,

    graph: Graph,
    /// How many have been translated, with a function's counted at each call.
    statements: u64,
    bindings: Vec<Binding>,
    memory: MemorySizes,
    /// How much scratch memory the functions that are now running have taken.
    scratch_top: u32,
    globals: Vec<Option<Term>>,
    /// The module's own expressions, unless they are what `frame` is evaluating.
    constants: Option<Frame<'a>>,

    frame: Frame<'a>,
    /// How many calls lie between `frame` and the entry point.
    depth: u32,
    cells: Vec<Value>,
    /// The lanes that reach this point.
    active: Value,
    /// The lanes for which the innermost region of the graph runs.
    guard: Value,
    /// Paths that have left for a point that is still to come.
    edges: Vec<Edge>,
    span: Span,
}

/// One inlined call.
struct Frame<'a> {
    /// `None` at module scope.
    function: Option<(&'a Function, &'a FunctionInfo)>,
    expressions: &'a Arena<Expression>,
    terms: Vec<Option<Term>>,
    arguments: Vec<Term>,
    locals: Vec<Pointer>,
    /// The cells for what it returns.
    result: std::ops::Range<usize>,
}

/// What an expression has come to.
#[derive(Clone)]
enum Term {
    /// Its scalars: members, elements, columns and components in order.
    Data(Vec<Value>),
    Pointer(Pointer),
    /// A texture or a sampler, by its place among the bindings.
    Handle(usize),
}

impl<'a> Frame<'a> {
    fn new(expressions: &'a Arena<Expression>) -> Self {
        let terms = vec![None; expressions.len()];
        Self { function: None, expressions, terms, arguments: vec![], locals: vec![], result: 0..0 }
    }
}

impl<'a> Translator<'a> {
    /// The type of an expression of the current frame.
    fn inner(&self, source: Source) -> &'a TypeInner {
        let resolution = match self.frame.function {
            Some((_, info)) => &info[source].ty,
            None => &self.info[source],
        };
        resolution.inner_with(&self.module.types)
    }

    /// The lanes whose writes and diagnostics count.
    fn effective(&mut self) -> Value {
        self.graph.and(self.active, self.cells[KEPT])
    }

    /// The lanes that a read must give something definite.
    fn reading(&mut self) -> Value {
        if self.has_derivatives && self.active != Value::RUNNING {
            return self.graph.op(Op::Quads, &[self.active]);
        }
        self.active
    }

    fn unsupported<T>(&self, feature: Feature) -> Result<T> {
        Err(CompileError::Unsupported { feature, span: self.span })
    }

    /// `count`, if it is within `limit`.
    fn limited(&self, count: u64, limit: u32, what: &'static str) -> Result<u32> {
        let within = u32::try_from(count).ok().filter(|&count| count <= limit);
        within.ok_or(CompileError::TooLarge { what, limit, span: self.span })
    }

    /// Does `work` with errors and diagnostics pointing at `span`.
    fn at<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = self.span;
        self.span = if span.is_defined() { span } else { outer };
        let result = work(self);
        self.span = outer;
        result
    }
}
