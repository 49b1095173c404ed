//! Which variables a piece of code may assign to, found before it is translated.

use std::collections::BTreeSet;

use naga::{Block, Expression, Function, GlobalVariable, Handle, LocalVariable, Module, Statement};

/// Something that is assigned to as a whole or in part.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Root {
    Local(Handle<LocalVariable>),
    Global(Handle<GlobalVariable>),
    /// What this argument points to.
    Argument(u32),
    /// What the function returns.
    Result,
    /// The lanes that aren't discarded.
    Kept,
}

/// What each function of a module may assign to.
pub struct Writes(Vec<BTreeSet<Root>>);

impl Writes {
    pub fn new(module: &Module) -> Self {
        let mut writes = Self(Vec::new());
        // A function precedes its callers.
        for (_, function) in module.functions.iter() {
            writes.0.push(writes.of(function, [&function.body]));
        }
        writes
    }

    pub fn by(&self, function: Handle<Function>) -> &BTreeSet<Root> {
        &self.0[function.index()]
    }

    /// What `blocks` of `function` may assign to.
    pub fn of<'a>(
        &self,
        function: &Function,
        blocks: impl IntoIterator<Item = &'a Block>,
    ) -> BTreeSet<Root> {
        let mut roots = BTreeSet::new();
        let mut pending: Vec<&Block> = blocks.into_iter().collect();
        while let Some(block) = pending.pop() {
            for statement in block {
                match statement {
                    Statement::Block(block) => pending.push(block),
                    Statement::If { accept, reject, .. } => pending.extend([accept, reject]),
                    Statement::Loop { body, continuing, .. } => pending.extend([body, continuing]),
                    Statement::Switch { cases, .. } => {
                        pending.extend(cases.iter().map(|c| &c.body))
                    }
                    Statement::Store { pointer, .. } => roots.extend(root(function, *pointer)),
                    Statement::Return { .. } => roots.extend([Root::Result]),
                    Statement::Kill => roots.extend([Root::Kept]),
                    Statement::Call { function: callee, arguments, .. } => {
                        roots.extend(self.by(*callee).iter().filter_map(|&inner| match inner {
                            Root::Argument(index) => root(function, arguments[index as usize]),
                            Root::Global(_) | Root::Kept => Some(inner),
                            Root::Local(_) | Root::Result => None,
                        }));
                    }
                    _ => {}
                }
            }
        }
        roots
    }
}

fn root(function: &Function, pointer: Handle<Expression>) -> Option<Root> {
    match function.expressions[pointer] {
        Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => {
            root(function, base)
        }
        Expression::LocalVariable(local) => Some(Root::Local(local)),
        Expression::GlobalVariable(global) => Some(Root::Global(global)),
        Expression::FunctionArgument(index) => Some(Root::Argument(index)),
        _ => None,
    }
}
