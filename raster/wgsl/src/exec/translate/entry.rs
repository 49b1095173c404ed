//! Connects an entry point's arguments and result to the pipeline.

use naga::valid::ModuleInfo;
use naga::{
    EntryPoint, Expression, Handle, Module, SampleLevel, ShaderStage, Span, Type, TypeInner,
};

use super::layout::Layout;
use super::writes::Writes;
use super::{Frame, KEPT, Result, Term, Translator};
use crate::exec::graph::{Graph, Value};
use crate::exec::program::MemorySizes;
use crate::exec::{
    BuiltIn, CompileError, Feature, Interface, Interpolation, Kind, Options, Outputs, Role,
    Sampling, Stage,
};

/// Sixteen times what WebGPU promises.
const MOST_INVOCATIONS: u32 = 4096;

pub fn translate(
    module: &Module,
    info: &ModuleInfo,
    (stage, name): (Stage, &str),
    overrides: &[(&str, f64)],
    options: &Options,
) -> Result<Translation> {
    let wanted = match stage {
        Stage::Vertex => ShaderStage::Vertex,
        Stage::Fragment => ShaderStage::Fragment,
        Stage::Compute => ShaderStage::Compute,
    };
    let found = module.entry_points.iter().position(|e| e.stage == wanted && e.name == name);
    let index = found.ok_or_else(|| CompileError::NoEntryPoint { stage, name: name.into() })?;
    let entry = &module.entry_points[index];
    let translator = Translator {
        module,
        info,
        overrides,
        checks: options.checks,
        is_tracing: options.trace,
        writes: Writes::new(module),
        has_derivatives: stage == Stage::Fragment && has_derivatives(module, entry),
        graph: Graph::new(),
        statements: 0,
        bindings: Vec::new(),
        memory: MemorySizes::default(),
        scratch_top: 0,
        globals: vec![None; module.global_variables.len()],
        constants: None,
        frame: Frame::new(&module.global_expressions),
        depth: 0,
        cells: vec![if stage == Stage::Fragment { Value::LIVE } else { Value::TRUE }],
        active: Value::RUNNING,
        guard: Value::RUNNING,
        edges: Vec::new(),
        span: entry.function.body.span_iter().next().map_or(Span::UNDEFINED, |(_, &span)| span),
    };
    translator.entry_point(stage, index, options.outputs)
}

/// An entry point as a graph.
pub struct Translation {
    pub graph: Graph,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
    /// The lanes that aren't discarded.
    pub kept: Value,
    /// Lacks what can't be known until the graph is pruned and has its registers.
    pub interface: Interface,
    pub memory: MemorySizes,
}

/// A [`Variable`](crate::exec::Variable) whose components have no registers yet.
pub struct Port {
    pub role: Role,
    pub kind: Kind,
    pub values: Vec<Value>,
}

type Bound<'a> = (&'a naga::Binding, Handle<Type>);

impl<'a> Translator<'a> {
    fn entry_point(mut self, stage: Stage, index: usize, wanted: Outputs) -> Result<Translation> {
        let (entry, info) = (&self.module.entry_points[index], self.info.get_entry_point(index));
        if entry.early_depth_test.is_some() {
            return self.unsupported(Feature::EarlyDepthTest);
        }
        self.check_override_names()?;
        let workgroup_size = self.workgroup_size(entry)?;
        self.declare_privates(&entry.function, info)?;

        let (mut inputs, mut arguments) = (Vec::new(), Vec::new());
        for argument in &entry.function.arguments {
            let mut scalars = Vec::new();
            for bound in self.members(&argument.binding, argument.ty) {
                let port = self.port(bound, |graph| graph.input())?;
                if port.role == Role::BuiltIn(BuiltIn::NumWorkgroups) {
                    port.values.iter().for_each(|&side| self.graph.lacks_top_bit(side));
                }
                scalars.extend(port.values.iter().map(|&word| self.decode(word, port.kind)));
                inputs.push(port);
            }
            arguments.push(Term::Data(scalars));
        }

        let initially_kept = self.cells[KEPT];
        let mut scalars = self.call(&entry.function, info, arguments)?.into_iter();
        let result = entry.function.result.as_ref();
        let members = result.map_or(vec![], |result| self.members(&result.binding, result.ty));
        let is_invariant = |(binding, _): &Bound| {
            **binding == naga::Binding::BuiltIn(naga::BuiltIn::Position { invariant: true })
        };
        let mut outputs = Vec::new();
        for &bound in &members {
            outputs.push(self.port(bound, |_| scalars.next().expect("the result has its type"))?);
        }
        outputs.retain(|port| match wanted {
            Outputs::All => true,
            Outputs::Position => port.role == Role::BuiltIn(BuiltIn::Position),
            Outputs::Varyings => port.role != Role::BuiltIn(BuiltIn::Position),
        });

        let kept = self.cells[KEPT];
        let interface = Interface {
            stage,
            inputs: Vec::new(),
            outputs: Vec::new(),
            bindings: self.bindings,
            invariant: members.iter().any(is_invariant),
            discards: kept != initially_kept,
            has_side_effects: false,
            needs_quads: false,
            workgroup_size,
        };
        Ok(Translation { graph: self.graph, inputs, outputs, kept, interface, memory: self.memory })
    }

    fn workgroup_size(&mut self, entry: &EntryPoint) -> Result<[u32; 3]> {
        let mut size = entry.workgroup_size.map(|side| side.max(1));
        for (side, source) in size.iter_mut().zip(entry.workgroup_size_overrides.iter().flatten()) {
            if let Some(source) = *source {
                let value = self.constant(source)?[0];
                let span = self.module.global_expressions.get_span(source);
                *side = self.positive(value, "@workgroup_size", span)?;
            }
        }
        let invocations = size.iter().fold(1u64, |count, &side| count.saturating_mul(side.into()));
        self.limited(invocations, MOST_INVOCATIONS, "invocations in a workgroup")?;
        Ok(size)
    }

    /// An argument or a result if it has a binding, and otherwise its members.
    fn members(&self, binding: &'a Option<naga::Binding>, ty: Handle<Type>) -> Vec<Bound<'a>> {
        match &self.module.types[ty].inner {
            TypeInner::Struct { members, .. } => {
                members.iter().flat_map(|member| self.members(&member.binding, member.ty)).collect()
            }
            _ => binding.iter().map(|binding| (binding, ty)).collect(),
        }
    }

    fn port(
        &mut self,
        (binding, ty): Bound,
        mut value: impl FnMut(&mut Graph) -> Value,
    ) -> Result<Port> {
        let role = role(binding).or_else(|feature| self.unsupported(feature))?;
        let leaves = self.leaves(&self.module.types[ty].inner, Layout::Packed)?;
        let values = leaves.iter().map(|_| value(&mut self.graph)).collect();
        Ok(Port { role, kind: leaves[0].kind, values })
    }
}

fn role(binding: &naga::Binding) -> std::result::Result<Role, Feature> {
    match *binding {
        naga::Binding::BuiltIn(built_in) => Ok(Role::BuiltIn(match built_in {
            naga::BuiltIn::VertexIndex => BuiltIn::VertexIndex,
            naga::BuiltIn::InstanceIndex => BuiltIn::InstanceIndex,
            naga::BuiltIn::Position { .. } => BuiltIn::Position,
            naga::BuiltIn::FrontFacing => BuiltIn::FrontFacing,
            naga::BuiltIn::FragDepth => BuiltIn::FragDepth,
            naga::BuiltIn::SampleIndex => BuiltIn::SampleIndex,
            naga::BuiltIn::SampleMask => BuiltIn::SampleMask,
            naga::BuiltIn::LocalInvocationId => BuiltIn::LocalInvocationId,
            naga::BuiltIn::LocalInvocationIndex => BuiltIn::LocalInvocationIndex,
            naga::BuiltIn::GlobalInvocationId => BuiltIn::GlobalInvocationId,
            naga::BuiltIn::WorkGroupId => BuiltIn::WorkgroupId,
            naga::BuiltIn::NumWorkGroups => BuiltIn::NumWorkgroups,
            other => return Err(Feature::BuiltIn(other)),
        })),
        naga::Binding::Location { blend_src: Some(_), .. } => Err(Feature::DualSource),
        naga::Binding::Location { per_primitive: true, .. } => Err(Feature::Interpolation),
        naga::Binding::Location { location, interpolation, sampling, .. } => {
            let interpolation = match interpolation {
                Some(naga::Interpolation::Perspective) => Interpolation::Perspective,
                Some(naga::Interpolation::Linear) => Interpolation::Linear,
                Some(naga::Interpolation::Flat) | None => Interpolation::Flat,
                Some(naga::Interpolation::PerVertex) => return Err(Feature::Interpolation),
            };
            let sampling = match sampling {
                Some(naga::Sampling::Centroid) => Sampling::Centroid,
                Some(naga::Sampling::Sample) => Sampling::Sample,
                _ => Sampling::Centre,
            };
            Ok(Role::Location { location, interpolation, sampling })
        }
    }
}

/// Whether the entry point, or any function that it might call, takes a derivative.
fn has_derivatives(module: &Module, entry: &EntryPoint) -> bool {
    let functions = module.functions.iter().map(|(_, function)| function).chain([&entry.function]);
    functions.flat_map(|function| function.expressions.iter()).any(|(_, expression)| {
        matches!(
            expression,
            Expression::Derivative { .. }
                | Expression::ImageSample { level: SampleLevel::Auto | SampleLevel::Bias(_), .. }
        )
    })
}
