//! What an entry point reaches of its module, and a digest of that alone.
//!
//! naga numbers a module's types, constants, variables and functions in the order that it meets
//! them, so an edit elsewhere in the file renumbers them. Here each is spelt out where it is first
//! reached, and then known by that order. Names and spans are left out.

use std::collections::HashMap;
use std::fmt::{self, Write as _};

use naga::{
    ArraySize, Block, Expression, Function, GlobalVariable, Handle, Module, Override, Statement,
    Type, TypeInner,
};
use xxhash_rust::xxh3::Xxh3;

use crate::shader::Stage;

pub(crate) struct Reach {
    /// Covers the values that the pipeline gives to overrides too.
    pub digest: u128,
    /// In the order that they are first reached.
    pub globals: Vec<Handle<GlobalVariable>>,
}

impl Reach {
    pub fn of(stage: &Stage) -> Self {
        let mut walk = Walk {
            module: &stage.module.ir,
            constants: &stage.constants,
            digest: Digest::default(),
            seen: HashMap::new(),
            globals: Vec::new(),
        };
        for entry in stage.module.ir.entry_points.iter().filter(|it| it.name == stage.entry_point) {
            walk.digest.add(&(entry.stage, entry.early_depth_test, entry.workgroup_size));
            for &size in entry.workgroup_size_overrides.iter().flatten().flatten() {
                walk.initialiser(size);
            }
            walk.function(&entry.function);
        }
        Self { digest: walk.digest.finish(), globals: walk.globals }
    }
}

/// A hash of values as `Debug` spells them, which is the same on every machine.
#[derive(Default)]
pub(crate) struct Digest(Xxh3);

impl Digest {
    pub fn add(&mut self, value: &dyn fmt::Debug) {
        writeln!(self, "{value:?}").expect("a hash takes any text");
    }

    pub fn add_bytes(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    pub fn finish(&self) -> u128 {
        self.0.digest128()
    }
}

impl fmt::Write for Digest {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.add_bytes(text.as_bytes());
        Ok(())
    }
}

/// The key by which a pipeline sets an override.
pub(crate) fn override_key(declared: &Override) -> Option<String> {
    declared.id.map(|id| id.to_string()).or_else(|| declared.name.clone())
}

struct Walk<'a> {
    module: &'a Module,
    constants: &'a [(&'a str, f64)],
    digest: Digest,
    /// The order in which each was reached.
    seen: HashMap<Item, usize>,
    globals: Vec<Handle<GlobalVariable>>,
}

/// Something that the whole module shares.
#[derive(PartialEq, Eq, Hash)]
enum Item {
    Type(Handle<Type>),
    Override(Handle<Override>),
    Global(Handle<GlobalVariable>),
    Function(Handle<Function>),
    Initialiser(usize),
}

impl Walk<'_> {
    /// Mentions `item`, and says whether it has yet to be spelt out.
    fn is_new(&mut self, item: Item) -> bool {
        let next = self.seen.len();
        let order = *self.seen.entry(item).or_insert(next);
        self.digest.add(&order);
        order == next
    }

    /// A function's own expressions and variables are numbered from zero, whatever surrounds it.
    fn function(&mut self, function: &Function) {
        let arguments = function.arguments.iter().map(|it| (it.ty, &it.binding));
        self.digest.add(&function.arguments.len());
        for (ty, binding) in arguments.chain(function.result.iter().map(|it| (it.ty, &it.binding)))
        {
            self.ty(ty);
            self.digest.add(binding);
        }
        for (_, local) in function.local_variables.iter() {
            self.ty(local.ty);
            self.digest.add(&local.init);
        }
        for (_, expression) in function.expressions.iter() {
            let rest = self.expression(expression);
            self.digest.add(&rest);
        }
        self.block(&function.body);
    }

    /// Follows what `expression` takes from the module, and spells the rest.
    fn expression(&mut self, expression: &Expression) -> String {
        match *expression {
            Expression::Constant(constant) => {
                self.initialiser(self.module.constants[constant].init)
            }
            Expression::Override(handle) => self.overridable(handle),
            Expression::GlobalVariable(handle) => self.global(handle),
            Expression::Compose { ty, ref components } => {
                self.ty(ty);
                return format!("{components:?}");
            }
            Expression::ZeroValue(ty)
            | Expression::AtomicResult { ty, .. }
            | Expression::WorkGroupUniformLoadResult { ty }
            | Expression::SubgroupOperationResult { ty } => self.ty(ty),
            // Its statement names the function.
            Expression::CallResult(_) => {}
            _ => return format!("{expression:?}"),
        }
        String::new()
    }

    /// An expression outside any function. Its operands, which naga spells as `[12]`, are too.
    fn initialiser(&mut self, handle: Handle<Expression>) {
        if !self.is_new(Item::Initialiser(handle.index())) {
            return;
        }
        let arena = &self.module.global_expressions;
        if let Expression::Compose { ty, ref components } = arena[handle] {
            self.ty(ty);
            return components.iter().for_each(|&component| self.initialiser(component));
        }
        for piece in self.expression(&arena[handle]).split(['[', ']']) {
            match piece.parse().ok().and_then(|index| arena.iter().nth(index)) {
                Some((operand, _)) => self.initialiser(operand),
                None => self.digest.add(&piece),
            }
        }
    }

    fn overridable(&mut self, handle: Handle<Override>) {
        if self.is_new(Item::Override(handle)) {
            let declared = &self.module.overrides[handle];
            let key = override_key(declared);
            let given = self.constants.iter().find(|(name, _)| Some(*name) == key.as_deref());
            self.digest.add(&given.map(|(_, value)| value));
            self.ty(declared.ty);
            declared.init.into_iter().for_each(|default| self.initialiser(default));
        }
    }

    fn global(&mut self, handle: Handle<GlobalVariable>) {
        if self.is_new(Item::Global(handle)) {
            let global = &self.module.global_variables[handle];
            self.globals.push(handle);
            self.digest.add(&(global.space, global.binding));
            self.ty(global.ty);
            global.init.into_iter().for_each(|value| self.initialiser(value));
        }
    }

    fn ty(&mut self, handle: Handle<Type>) {
        if !self.is_new(Item::Type(handle)) {
            return;
        }
        match self.module.types[handle].inner {
            TypeInner::Pointer { base, space } => {
                self.digest.add(&space);
                self.ty(base);
            }
            TypeInner::Array { base, size, .. } | TypeInner::BindingArray { base, size } => {
                match size {
                    ArraySize::Pending(length) => self.overridable(length),
                    _ => self.digest.add(&size),
                }
                self.ty(base);
            }
            TypeInner::Struct { ref members, span } => {
                self.digest.add(&(members.len(), span));
                for member in members {
                    self.digest.add(&(member.offset, &member.binding));
                    self.ty(member.ty);
                }
            }
            ref plain => self.digest.add(plain),
        }
    }

    fn block(&mut self, block: &Block) {
        self.digest.add(&block.len());
        for statement in block {
            match statement {
                Statement::Block(inner) => self.block(inner),
                Statement::If { condition, accept, reject } => {
                    self.digest.add(&("if", condition));
                    self.block(accept);
                    self.block(reject);
                }
                Statement::Switch { selector, cases } => {
                    self.digest.add(&("switch", selector, cases.len()));
                    for case in cases {
                        self.digest.add(&(case.value, case.fall_through));
                        self.block(&case.body);
                    }
                }
                Statement::Loop { body, continuing, break_if } => {
                    self.digest.add(&("loop", break_if));
                    self.block(body);
                    self.block(continuing);
                }
                Statement::Call { function, arguments, result } => {
                    self.digest.add(&("call", arguments, result));
                    if self.is_new(Item::Function(*function)) {
                        self.function(&self.module.functions[*function]);
                    }
                }
                plain => self.digest.add(plain),
            }
        }
    }
}
