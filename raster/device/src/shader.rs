//! Shader modules, and the way back from a span of their IR to a line of their WGSL.

use std::sync::{Arc, OnceLock};

use naga::Span;
use twinpass_wgsl::exec::{self, CompileError, Program};

use crate::reach::Reach;
use crate::{Check, Diagnostic, Line, Options, Problem};

/// A validated module.
pub(crate) struct Module {
    pub ir: naga::Module,
    /// Absent if wgpu was given something other than WGSL.
    pub source: Option<Arc<Source>>,
    /// Values that came with the module, and not with a pipeline.
    pub overrides: Vec<(String, f64)>,
}

/// The text that a module's spans point into.
pub(crate) struct Source {
    pub label: String,
    pub text: String,
}

impl Module {
    /// What the checks find by reading the module.
    pub fn check(&self, options: &Options) -> Vec<Diagnostic> {
        let Some(source) = self.source.as_ref().filter(|_| options.checks_for(Check::HostFolded))
        else {
            return Vec::new();
        };
        let diagnostic = |folded: exec::HostFolded| Diagnostic {
            problem: Problem::HostFolded { function: folded.function },
            call: None,
            place: None,
            line: source.line(folded.span),
        };
        exec::host_folded(&source.text, &self.ir).into_iter().map(diagnostic).collect()
    }
}

impl Source {
    /// The line on which `span` starts.
    pub fn line(&self, span: Span) -> Option<Line> {
        self.line_at(span.to_range()?.start)
    }

    fn line_at(&self, offset: usize) -> Option<Line> {
        let index = self.text.get(..offset)?.matches('\n').count();
        let text = self.text.lines().nth(index)?.trim().to_owned();
        Some(Line { module: self.label.clone(), number: index as u32 + 1, text })
    }
}

/// An entry point with its override constants.
pub(crate) struct Stage<'a> {
    pub module: &'a Arc<Module>,
    pub entry_point: &'a str,
    pub constants: Vec<(&'a str, f64)>,
}

/// A [`Stage`] that its pipeline keeps, so that a captured pass can be compiled again.
pub(crate) struct Code {
    pub module: Arc<Module>,
    pub entry_point: String,
    pub constants: Vec<(String, f64)>,
    reach: OnceLock<Reach>,
}

impl Code {
    pub fn new(stage: &Stage) -> Self {
        Self {
            module: Arc::clone(stage.module),
            entry_point: stage.entry_point.to_owned(),
            constants: stage.constants.iter().map(|&(name, value)| (name.into(), value)).collect(),
            reach: OnceLock::new(),
        }
    }

    pub fn stage(&self) -> Stage<'_> {
        let constants = self.constants.iter().map(|(name, value)| (name.as_str(), *value));
        let (module, entry_point) = (&self.module, &self.entry_point);
        Stage { module, entry_point, constants: constants.collect() }
    }

    /// Worked out when a capture first asks.
    pub fn reach(&self) -> &Reach {
        self.reach.get_or_init(|| Reach::of(&self.stage()))
    }

    /// The variables that the entry point reaches.
    pub fn globals(&self) -> impl Iterator<Item = &naga::GlobalVariable> {
        self.reach().globals.iter().map(|&global| &self.module.ir.global_variables[global])
    }
}

impl Stage<'_> {
    pub fn compile(
        &self,
        stage: exec::Stage,
        options: &exec::Options,
    ) -> Result<Program, CompileError> {
        exec::compile(&self.module.ir, stage, self.entry_point, &self.constants, options)
    }

    /// Says why the entry point was refused, and on which line.
    pub fn explain(&self, error: &CompileError) -> String {
        match self.module.source.as_ref().and_then(|source| source.line(error.span())) {
            Some(line) => format!("{error}\n  {line}"),
            None => format!("{error}\n  in the entry point `{}`", self.entry_point),
        }
    }

    /// The line that declares a vertex shader's position. naga keeps no span for an attribute, so
    /// this searches from the start of the result's struct, or else of the function.
    pub fn position_line(&self) -> Option<Line> {
        let Module { ir, source, .. } = &**self.module;
        let source = source.as_ref()?;
        let entry = ir.entry_points.iter().find(|entry| entry.name == self.entry_point)?;
        let result = entry.function.result.as_ref()?;
        let start = match result.binding {
            None => ir.types.get_span(result.ty).to_range()?.start,
            Some(_) => source.text.find(&format!("fn {}(", self.entry_point))?,
        };
        source.line_at(start + source.text[start..].find("builtin(position)").unwrap_or(0))
    }
}
