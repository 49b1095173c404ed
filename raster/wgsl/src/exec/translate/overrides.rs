//! Constants and overrides, which are evaluated with the same arithmetic as everything else.

use naga::{Handle, Override, Span};

use super::{Result, Source, Translator};
use crate::exec::graph::Value;
use crate::exec::{CompileError, Kind};

impl Translator<'_> {
    /// Evaluates one of the module's own expressions.
    pub(super) fn constant(&mut self, source: Source) -> Result<Vec<Value>> {
        let Some(constants) = self.constants.take() else { return self.data(source) };
        let caller = std::mem::replace(&mut self.frame, constants);
        let scalars = self.data(source);
        self.constants = Some(std::mem::replace(&mut self.frame, caller));
        scalars
    }

    pub(super) fn check_override_names(&self) -> Result {
        let is_declared = |key| self.module.overrides.iter().any(|(_, known)| goes_by(known, key));
        match self.overrides.iter().find(|(key, _)| !is_declared(key)) {
            Some(&(key, _)) => Err(CompileError::UnknownOverride(key.into())),
            None => Ok(()),
        }
    }

    /// The value given for an override, converted as WebGPU says, or else its default.
    pub(super) fn override_value(&mut self, handle: Handle<Override>) -> Result<Value> {
        let declared = &self.module.overrides[handle];
        let span = self.module.overrides.get_span(handle);
        let name = || declared.name.clone().unwrap_or_default();
        let lacks = |needs| CompileError::Override { name: name(), needs, span };
        let Some(&(_, given)) = self.overrides.iter().rfind(|(key, _)| goes_by(declared, key))
        else {
            return Ok(self.constant(declared.init.ok_or_else(|| lacks("a value"))?)?[0]);
        };
        let whole = given.is_finite().then_some(given as i64);
        let bits = match self.kind(&self.module.types[declared.ty].inner)? {
            Kind::Bool if given == 0.0 || given.is_nan() => return Ok(Value::FALSE),
            Kind::Bool => return Ok(Value::TRUE),
            Kind::Float => Some(given as f32).filter(|x| x.is_finite()).map(f32::to_bits),
            Kind::Sint => whole.and_then(|x| i32::try_from(x).ok()).map(i32::cast_unsigned),
            Kind::Uint => whole.and_then(|x| u32::try_from(x).ok()),
        };
        Ok(self.graph.constant(bits.ok_or_else(|| lacks("a value that its type can hold"))?))
    }

    /// A size that an override has set.
    pub(super) fn positive(&self, size: Value, name: &str, span: Span) -> Result<u32> {
        let size = self.graph.as_constant(size).filter(|size| size.cast_signed() > 0);
        size.ok_or_else(|| CompileError::Override {
            name: name.into(),
            needs: "to be positive",
            span,
        })
    }
}

fn goes_by(declared: &Override, key: &str) -> bool {
    match declared.id {
        Some(id) => key.parse() == Ok(id),
        None => declared.name.as_deref() == Some(key),
    }
}
