//! Which functions a pass can call in one frame. A mutant in any other can't change what it draws.

use std::collections::{BTreeSet, HashSet};

use naga::{BinaryOperator, Block, Expression, Function, Handle, Literal, Module, Statement};
use twinpass_frame::Frame;
use twinpass_frame::passes::{Geometry, Pass};

use super::Mutant;

/// What one pass's pipelines can run.
pub(super) struct Reach {
    pub pass: &'static Pass,
    functions: HashSet<String>,
    pub has_loop: bool,
}

/// What is known of a pipeline. The default is nothing.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Variant {
    deform: Option<u32>,
    computed: Option<bool>,
    masked: Option<bool>,
}

impl Reach {
    /// Of the pipelines that `frame` needs.
    pub fn in_frame(pass: &'static Pass, module: &Module, frame: &Frame) -> Self {
        let variants: BTreeSet<_> = match pass.geometry {
            _ if !frame.runs(pass) => BTreeSet::new(),
            Geometry::Skins => (frame.skins.iter())
                .map(|it| Variant { deform: Some(it.deform.number()), ..Variant::default() })
                .collect(),
            Geometry::Casters | Geometry::Meshes | Geometry::Blended => {
                let draws = frame.draws(pass).into_iter().flat_map(|(_, draws)| draws);
                draws
                    .map(|it| Variant {
                        deform: Some(it.deform.number()),
                        computed: Some(it.material.is_computed() && !pass.colours.is_empty()),
                        masked: Some(it.material.alpha_cutoff.is_some()),
                    })
                    .collect()
            }
            Geometry::Patches | Geometry::Lights | Geometry::Panes | Geometry::Screen => {
                [Variant::default()].into()
            }
        };
        Self::of(pass, module, variants)
    }

    /// Of any pipeline.
    pub fn anywhere(pass: &'static Pass, module: &Module) -> Self {
        Self::of(pass, module, [Variant::default()].into())
    }

    pub fn holds(&self, mutant: &Mutant) -> bool {
        let is_called = |name| self.functions.contains(name);
        mutant.is_in(self.pass)
            && mutant.function.as_ref().map_or(!self.functions.is_empty(), is_called)
    }

    fn of(pass: &'static Pass, module: &Module, variants: BTreeSet<Variant>) -> Self {
        let mut reach = Self { pass, functions: HashSet::new(), has_loop: false };
        for variant in variants {
            let mut walk = Walk { module, variant, functions: HashSet::new(), has_loop: false };
            for entry in &module.entry_points {
                if variant.masked != Some(false) || !entry.name.starts_with("masked_") {
                    walk.function(&entry.function);
                }
            }
            reach.functions.extend(walk.functions);
            reach.has_loop |= walk.has_loop;
        }
        reach
    }
}

/// Follows calls, but not into a branch that an override rules out.
struct Walk<'a> {
    module: &'a Module,
    variant: Variant,
    functions: HashSet<String>,
    has_loop: bool,
}

impl Walk<'_> {
    fn function(&mut self, function: &Function) {
        if self.functions.insert(function.name.clone().unwrap_or_default()) {
            self.block(function, &function.body);
        }
    }

    fn block(&mut self, within: &Function, block: &Block) {
        for statement in block {
            match statement {
                Statement::Block(block) => self.block(within, block),
                Statement::If { condition, accept, reject } => {
                    let known = self.value(within, *condition);
                    for (branch, ruled_out_by) in [(accept, 0), (reject, 1)] {
                        if known != Some(ruled_out_by) {
                            self.block(within, branch);
                        }
                    }
                }
                Statement::Switch { cases, .. } => {
                    cases.iter().for_each(|case| self.block(within, &case.body));
                }
                Statement::Loop { body, continuing, .. } => {
                    self.has_loop = true;
                    self.block(within, body);
                    self.block(within, continuing);
                }
                Statement::Call { function, .. } => {
                    self.function(&self.module.functions[*function])
                }
                _ => {}
            }
        }
    }

    /// The value of an expression, if the variant settles it. True is 1.
    fn value(&self, within: &Function, expression: Handle<Expression>) -> Option<u32> {
        let number = |expression: &Expression| match *expression {
            Expression::Literal(Literal::U32(value)) => Some(value),
            _ => None,
        };
        match within.expressions[expression] {
            Expression::Override(it) => match self.module.overrides[it].name.as_deref()? {
                "DEFORM" => self.variant.deform,
                "COMPUTED" => self.variant.computed.map(u32::from),
                _ => None,
            },
            Expression::Constant(it) => {
                number(&self.module.global_expressions[self.module.constants[it].init])
            }
            Expression::Binary { op: BinaryOperator::Equal, left, right } => {
                Some((self.value(within, left)? == self.value(within, right)?).into())
            }
            ref other => number(other),
        }
    }
}
