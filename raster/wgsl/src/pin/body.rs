//! A function under construction, which keeps track of naga's `Emit` statements.

use std::mem;

use naga::{
    BinaryOperator, Binding, Block, Expression, Function, FunctionArgument, Handle, Literal,
    ScalarKind, Span, Statement, Type,
};

/// An expression of the function under construction.
pub(super) type Node = Handle<Expression>;

/// Expressions are evaluated in the order in which they are appended.
#[derive(Default)]
pub(super) struct Body {
    /// Its `body` is the innermost open block.
    pub function: Function,
    /// The source that whatever is appended next is blamed on.
    pub span: Span,
    /// How many expressions need no further `Emit`.
    emitted: usize,
}

impl Body {
    pub fn append(&mut self, expression: Expression) -> Node {
        let never_emitted = expression.needs_pre_emit()
            || matches!(
                expression,
                Expression::CallResult(_)
                    | Expression::AtomicResult { .. }
                    | Expression::WorkGroupUniformLoadResult { .. }
                    | Expression::SubgroupBallotResult
                    | Expression::SubgroupOperationResult { .. }
            );
        if never_emitted {
            self.emit();
            self.emitted += 1;
        }
        self.function.expressions.append(expression, self.span)
    }

    pub fn push(&mut self, statement: Statement) {
        self.emit();
        self.function.body.push(statement, self.span);
    }

    /// Makes `block` the open one, and returns the one that was.
    pub fn swap_block(&mut self, block: Block) -> Block {
        self.emit();
        mem::replace(&mut self.function.body, block)
    }

    pub fn finish(mut self) -> Function {
        self.emit();
        self.function
    }

    /// Declares one more argument.
    pub fn argument(&mut self, ty: Handle<Type>, binding: Option<Binding>) -> Node {
        let index = self.function.arguments.len() as u32;
        self.function.arguments.push(FunctionArgument { name: None, ty, binding });
        self.append(Expression::FunctionArgument(index))
    }

    pub fn call(&mut self, function: Handle<Function>, arguments: Vec<Node>) -> Node {
        let result = self.append(Expression::CallResult(function));
        self.push(Statement::Call { function, arguments, result: Some(result) });
        result
    }

    pub fn word(&mut self, value: u32) -> Node {
        self.append(Expression::Literal(Literal::U32(value)))
    }

    pub fn binary(&mut self, op: BinaryOperator, left: Node, right: Node) -> Node {
        self.append(Expression::Binary { op, left, right })
    }

    pub fn bitcast(&mut self, expr: Node, kind: ScalarKind) -> Node {
        self.append(Expression::As { expr, kind, convert: None })
    }

    pub fn component(&mut self, base: Node, index: usize) -> Node {
        self.append(Expression::AccessIndex { base, index: index as u32 })
    }

    fn emit(&mut self) {
        let expressions = &self.function.expressions;
        if self.emitted < expressions.len() {
            let range = expressions.range_from(self.emitted);
            self.emitted = expressions.len();
            self.function.body.push(Statement::Emit(range), self.span);
        }
    }
}
