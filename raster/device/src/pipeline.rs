//! Compiled pipelines, each with the labels and the source that its diagnostics quote.

use std::sync::Arc;

use twinpass_wgsl::exec::{self, Program};

use crate::command;
use crate::draw::{self, RenderState};
use crate::shader::{Code, Source, Stage};
use crate::{Check, Line, Options};

pub(crate) struct RenderPipeline {
    pub label: String,
    pub compiled: draw::Pipeline,
    pub vertex: Code,
    pub fragment: Option<Code>,
    pub state: RenderState,
    pub vertex_source: Option<Arc<Source>>,
    pub fragment_source: Option<Arc<Source>>,
    /// Present if [`Check::NotInvariant`] is on and fails.
    pub not_invariant: Option<NotInvariant>,
}

/// A position that should be `@invariant`.
pub(crate) struct NotInvariant(pub Option<Line>);

pub(crate) struct ComputePipeline {
    pub label: String,
    pub program: Program,
    pub code: Code,
    pub source: Option<Arc<Source>>,
    /// Whether wgpu made it, to validate indirect arguments. Such a pipeline's dispatches aren't
    /// the user's to count or to mend.
    pub is_wgpus: bool,
}

/// Why a pipeline can't be made.
pub(crate) struct Refusal {
    pub stage: exec::Stage,
    pub reason: String,
}

impl RenderPipeline {
    pub fn new(
        label: &str,
        vertex: &Stage,
        fragment: Option<&Stage>,
        state: RenderState,
        options: &Options,
    ) -> Result<Self, Refusal> {
        let refuse = |draw::Refusal { stage, error }| {
            let refused = fragment.filter(|_| stage == exec::Stage::Fragment).unwrap_or(vertex);
            Refusal { stage, reason: refused.explain(&error) }
        };
        let compiled =
            draw::Pipeline::new(vertex, fragment, &state, &options.executor()).map_err(refuse)?;
        let not_invariant = options.checks_for(Check::NotInvariant) && compiled.lacks_invariance();
        Ok(Self {
            label: label.to_owned(),
            compiled,
            vertex: Code::new(vertex),
            fragment: fragment.map(Code::new),
            state,
            vertex_source: vertex.module.source.clone(),
            fragment_source: fragment.and_then(|stage| stage.module.source.clone()),
            not_invariant: not_invariant.then(|| NotInvariant(vertex.position_line())),
        })
    }
}

impl ComputePipeline {
    pub fn new(label: &str, shader: &Stage, options: &Options) -> Result<Self, Refusal> {
        let (stage, is_wgpus) = (exec::Stage::Compute, command::is_wgpus(label));
        let options = if is_wgpus { exec::Options::default() } else { options.executor() };
        let program = (shader.compile(stage, &options))
            .map_err(|error| Refusal { stage, reason: shader.explain(&error) })?;
        Ok(Self {
            label: label.to_owned(),
            program,
            code: Code::new(shader),
            source: shader.module.source.clone(),
            is_wgpus,
        })
    }
}
