//! Leaves a note in the graph wherever a [trace](crate::exec::Trace) should show something.

use std::sync::Arc;

use naga::{AddressSpace, DerivativeAxis, Expression, Function, Statement, TypeInner};

use super::layout::Layout;
use super::{Result, Source, Term, Translator};
use crate::exec::graph::{Action, Value};
use crate::exec::trace::HOLE;
use crate::exec::{Happening, Kind, Site};

/// A longer array is cut short.
const MOST_SCALARS: usize = 64;

/// The name of a value, and the indices or coordinates that fill its holes.
#[derive(Clone, Default)]
struct Name {
    text: String,
    holes: Vec<(Kind, Value)>,
}

impl Name {
    fn new(text: &str) -> Self {
        Self { text: text.into(), holes: Vec::new() }
    }

    fn then(mut self, text: &str) -> Self {
        self.text += text;
        self
    }
}

impl<'a> Translator<'a> {
    /// Notes what `statement` is about to do. What it evaluates is noted as it goes.
    #[cold]
    pub(super) fn note_statement(&mut self, statement: &'a Statement) -> Result {
        match *statement {
            Statement::If { condition, ref reject, .. } => {
                // naga makes an `if` of `&&` and of `||`, which leaves its answer in no variable
                // of the shader's.
                match reject[..] {
                    [Statement::Store { pointer, .. }] if self.path(pointer)?.is_none() => {}
                    _ => self.note_condition(condition)?,
                }
            }
            Statement::Switch { selector, .. } => {
                self.note_source(Happening::Branch, Name::new("selector"), selector)?;
            }
            Statement::Return { value: Some(value) } => {
                self.note_source(Happening::Return, Name::new("result"), value)?;
            }
            Statement::Kill => self.note(Happening::Discard, Name::new("discard"), &[], 1),
            Statement::Store { pointer, value } => {
                if let Some(name) = self.path(pointer)? {
                    self.note_source(Happening::Store, name, value)?;
                }
            }
            Statement::ImageStore { image, coordinate, value, .. } => {
                let name = self.name_texel(image, coordinate)?;
                self.note_source(Happening::Store, name, value)?;
            }
            Statement::Call { function, .. } => {
                let name = self.module.functions[function].name.as_deref().unwrap_or_default();
                self.note(Happening::Call, Name::new(name), &[], 1);
            }
            _ => {}
        }
        Ok(())
    }

    /// Notes the arguments of the function that has just been entered. A struct that is handed
    /// from call to call would fill the trace, so only an entry point's are shown.
    #[cold]
    pub(super) fn note_arguments(&mut self, function: &'a Function) -> Result {
        for (source, expression) in function.expressions.iter() {
            let Expression::FunctionArgument(index) = *expression else { continue };
            let is_struct = matches!(self.inner(source), TypeInner::Struct { .. });
            if self.depth == 0 || !is_struct {
                let name = function.arguments[index as usize].name.as_deref().unwrap_or_default();
                self.at(function.expressions.get_span(source), |this| {
                    this.note_source(Happening::Argument, Name::new(name), source)
                })?;
            }
        }
        Ok(())
    }

    /// Notes an expression that has just been evaluated, if it has a name or came from outside.
    #[cold]
    pub(super) fn note_expression(&mut self, source: Source) -> Result {
        let Some((function, _)) = self.frame.function else { return Ok(()) };
        let own_name = function.named_expressions.get(&source);
        let outside = match function.expressions[source] {
            Expression::ImageSample { image, coordinate, .. }
            | Expression::ImageLoad { image, coordinate, .. } => {
                Some((Happening::Read, self.name_texel(image, coordinate)?))
            }
            _ if own_name.is_some() => None,
            Expression::Load { pointer } if self.is_shared(pointer) => {
                self.path(pointer)?.map(|name| (Happening::Read, name))
            }
            Expression::Derivative { axis, .. } => {
                let name = match axis {
                    DerivativeAxis::X => "dpdx",
                    DerivativeAxis::Y => "dpdy",
                    DerivativeAxis::Width => "fwidth",
                };
                Some((Happening::Derivative, Name::new(name)))
            }
            _ => None,
        };
        let own = own_name.map(|name| (Happening::Let, Name::new(name)));
        self.at(function.expressions.get_span(source), |this| {
            let mut notes = outside.into_iter().chain(own);
            notes.try_for_each(|(happening, name)| this.note_source(happening, name, source))
        })
    }

    #[cold]
    pub(super) fn note_condition(&mut self, condition: Source) -> Result {
        self.note_source(Happening::Branch, Name::new("condition"), condition)
    }

    /// Notes the condition that ends an unrolled loop, which no statement is left to test.
    #[cold]
    pub(super) fn note_end_of_loop(&mut self) {
        self.note(Happening::Branch, Name::new("condition"), &[(Kind::Bool, Value::FALSE)], 1);
    }

    /// Notes the value of `source`, unless it is a pointer, a texture or a sampler.
    fn note_source(&mut self, happening: Happening, name: Name, source: Source) -> Result {
        match self.term(source)? {
            Term::Data(scalars) => self.note_value(happening, name, self.inner(source), &scalars),
            Term::Pointer(_) | Term::Handle(_) => Ok(()),
        }
    }

    /// A struct is noted member by member.
    fn note_value(
        &mut self,
        happening: Happening,
        name: Name,
        inner: &'a TypeInner,
        mut scalars: &[Value],
    ) -> Result {
        if let TypeInner::Struct { members, .. } = inner {
            for member in members {
                let inner = &self.module.types[member.ty].inner;
                let (own, rest) = scalars.split_at(self.size(inner)? as usize);
                let name = name.clone().then(".").then(member.name.as_deref().unwrap_or_default());
                self.note_value(happening, name, inner, own)?;
                scalars = rest;
            }
            return Ok(());
        }
        let kinds = self.leaves(inner, Layout::Packed)?.into_iter().map(|leaf| leaf.kind);
        let value: Vec<_> = kinds.zip(scalars.iter().copied()).collect();
        let group = self.elements(inner, Layout::Packed)?.map_or(1, |elements| elements.stride);
        self.note(happening, name, &value, group as usize);
        Ok(())
    }

    fn note(&mut self, happening: Happening, name: Name, value: &[(Kind, Value)], group: usize) {
        let lanes = self.effective();
        if lanes == Value::FALSE {
            return;
        }
        let shown = name.holes.iter().chain(value.iter().take(MOST_SCALARS));
        let words = shown.clone().map(|&(kind, scalar)| self.encode(scalar, kind));
        let operands: Vec<_> = [lanes].into_iter().chain(words).collect();
        let site = Site {
            happening,
            span: self.span,
            depth: self.depth,
            kinds: shown.map(|&(kind, _)| kind).collect(),
            name: name.text,
            group,
            is_cut_short: value.len() > MOST_SCALARS,
        };
        self.graph.perform(Action::Note(Arc::new(site)), &operands, 0);
    }

    /// What a pointer points to, as WGSL writes it. `None` for a variable that naga made up.
    fn path(&mut self, pointer: Source) -> Result<Option<Name>> {
        let Some((function, _)) = self.frame.function else { return Ok(None) };
        let named = |name: &Option<String>| name.as_deref().map(Name::new);
        Ok(match function.expressions[pointer] {
            Expression::LocalVariable(local) => named(&function.local_variables[local].name),
            Expression::GlobalVariable(global) => named(&self.module.global_variables[global].name),
            Expression::FunctionArgument(index) => named(&function.arguments[index as usize].name),
            Expression::Access { base, index } => {
                let hole = (self.kind(self.inner(index))?, self.scalar(index)?);
                self.path(base)?.map(|mut name| {
                    name.holes.push(hole);
                    name.then(&format!("[{HOLE}]"))
                })
            }
            Expression::AccessIndex { base, index } => {
                let step = match self.pointer(base)?.1 {
                    TypeInner::Struct { members, .. } => {
                        format!(".{}", members[index as usize].name.as_deref().unwrap_or_default())
                    }
                    TypeInner::Vector { .. } => {
                        format!(".{}", ['x', 'y', 'z', 'w'][index as usize])
                    }
                    _ => format!("[{index}]"),
                };
                self.path(base)?.map(|name| name.then(&step))
            }
            _ => None,
        })
    }

    /// Names a texture and the place in it.
    fn name_texel(&mut self, image: Source, coordinate: Source) -> Result<Name> {
        let texture = match self.term(image)? {
            Term::Handle(binding) => self.bindings[binding].name.clone(),
            Term::Data(_) | Term::Pointer(_) => String::new(),
        };
        let kind = self.kind(self.inner(coordinate))?;
        let holes: Vec<_> = self.data(coordinate)?.into_iter().map(|it| (kind, it)).collect();
        let place = vec![HOLE.to_string(); holes.len()].join(", ");
        Ok(Name { text: format!("{texture} at ({place})"), holes })
    }

    /// Whether what `pointer` points to may have been written by something other than this
    /// invocation, so that the trace wouldn't otherwise show it.
    fn is_shared(&self, pointer: Source) -> bool {
        let space = self.inner(pointer).pointer_space();
        !matches!(space, Some(AddressSpace::Function | AddressSpace::Private))
    }
}
