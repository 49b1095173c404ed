//! Evaluates expressions. Those that only move scalars about leave nothing in the graph.

use naga::{Expression, Literal, MathFunction, TypeInner};

use super::layout::Layout;
use super::pointer::Pointer;
use super::{Result, Source, Term, Translator};
use crate::exec::graph::Value;
use crate::exec::{Feature, Kind};

impl Translator<'_> {
    /// Evaluates `source` now, even if an earlier iteration has.
    pub(super) fn emit(&mut self, source: Source) -> Result<Term> {
        let span = self.frame.expressions.get_span(source);
        let term = self.at(span, |this| this.evaluate(source))?;
        self.frame.terms[source.index()] = Some(term.clone());
        Ok(term)
    }

    pub(super) fn term(&mut self, source: Source) -> Result<Term> {
        self.frame.terms[source.index()].clone().map_or_else(|| self.emit(source), Ok)
    }

    pub(super) fn data(&mut self, source: Source) -> Result<Vec<Value>> {
        let Term::Data(scalars) = self.term(source)? else {
            return self.unsupported(Feature::Operation);
        };
        Ok(scalars)
    }

    pub(super) fn scalar(&mut self, source: Source) -> Result<Value> {
        Ok(self.data(source)?[0])
    }

    /// A pointer, and the type that it points to.
    pub(super) fn pointer(&mut self, source: Source) -> Result<(Pointer, TypeInner)> {
        match (self.term(source)?, self.inner(source).pointer_base_type()) {
            (Term::Pointer(pointer), Some(base)) => {
                Ok((pointer, base.inner_with(&self.module.types).clone()))
            }
            _ => self.unsupported(Feature::Operation),
        }
    }

    pub(super) fn load(&mut self, pointer: Source) -> Result<Vec<Value>> {
        let (pointer, inner) = self.pointer(pointer)?;
        self.read(&pointer, &inner)
    }

    fn evaluate(&mut self, source: Source) -> Result<Term> {
        let inner = self.inner(source);
        if inner.scalar().is_some() {
            self.kind(inner)?;
        }
        let expression = &self.frame.expressions[source];
        Ok(Term::Data(match *expression {
            Expression::FunctionArgument(index) => {
                return Ok(self.frame.arguments[index as usize].clone());
            }
            Expression::LocalVariable(local) => {
                return Ok(Term::Pointer(self.frame.locals[local.index()].clone()));
            }
            Expression::GlobalVariable(global) => return self.global(global),
            Expression::Access { base, index } => {
                let (kind, index) = (self.kind(self.inner(index))?, self.scalar(index)?);
                return self.access(base, index, kind, inner);
            }
            Expression::AccessIndex { base, index } => {
                let index = self.graph.constant(index);
                return self.access(base, index, Kind::Uint, inner);
            }

            Expression::Literal(literal) => vec![self.literal(literal)?],
            Expression::Constant(constant) => {
                self.constant(self.module.constants[constant].init)?
            }
            Expression::Override(handle) => vec![self.override_value(handle)?],
            Expression::ZeroValue(_) => self.zero(inner)?,
            Expression::Compose { ref components, .. } => {
                components.iter().map(|&part| self.data(part)).collect::<Result<Vec<_>>>()?.concat()
            }
            Expression::Splat { size, value } => vec![self.scalar(value)?; size as usize],
            Expression::Swizzle { size, vector, pattern } => {
                let vector = self.data(vector)?;
                pattern[..size as usize].iter().map(|&part| vector[part as usize]).collect()
            }
            Expression::Math { fun: MathFunction::Transpose, arg, .. } => {
                let matrix = self.data(arg)?;
                let rows =
                    self.elements(self.inner(arg), Layout::Packed)?.map_or(1, |of| of.stride);
                let row = |row| matrix[row..].iter().copied().step_by(rows as usize);
                (0..rows as usize).flat_map(row).collect()
            }
            Expression::Load { pointer } => self.load(pointer)?,
            Expression::ArrayLength(array) => {
                let (pointer, inner) = self.pointer(array)?;
                let elements = self.elements(&inner, pointer.layout())?;
                elements.iter().map(|elements| self.count(&pointer, elements)).collect()
            }

            Expression::ImageSample { .. } => self.sample(source)?,
            Expression::ImageLoad { image, coordinate, array_index, sample, level } => {
                self.load_texel(image, coordinate, [array_index, level, sample], inner)?
            }
            Expression::ImageQuery { image, query } => self.query(image, query, inner)?,
            _ => self.arithmetic(source)?,
        }))
    }

    fn literal(&mut self, literal: Literal) -> Result<Value> {
        Ok(match literal {
            Literal::F32(x) => self.graph.constant(x.to_bits()),
            Literal::I32(x) => self.graph.constant(x.cast_unsigned()),
            Literal::U32(x) => self.graph.constant(x),
            Literal::Bool(true) => Value::TRUE,
            Literal::Bool(false) => Value::FALSE,
            _ => return self.unsupported(Feature::Width { bits: literal.width() * 8 }),
        })
    }

    /// A part of a value, whose type is `part`, or of what a pointer points to.
    fn access(&mut self, base: Source, index: Value, kind: Kind, part: &TypeInner) -> Result<Term> {
        let Term::Data(scalars) = self.term(base)? else {
            let (mut pointer, whole) = self.pointer(base)?;
            self.descend(&mut pointer, &whole, index, kind)?;
            return Ok(Term::Pointer(pointer));
        };
        let mut pointer = Pointer::to_cells(0..scalars.len());
        self.descend(&mut pointer, self.inner(base), index, kind)?;
        let leaves = self.leaves(part, Layout::Packed)?;
        Ok(Term::Data(self.pick(&scalars, &pointer, &leaves)))
    }

    fn descend(&mut self, to: &mut Pointer, whole: &TypeInner, index: Value, kind: Kind) -> Result {
        match self.elements(whole, to.layout())? {
            Some(elements) => self.index(to, &elements, index, kind),
            None => {
                let member = self.graph.as_constant(index).expect("a member is chosen by name");
                to.offset += self.member(whole, member as usize, to.layout())?;
            }
        }
        Ok(())
    }
}
