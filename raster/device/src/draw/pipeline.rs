//! A render pipeline: its programs, and which of their registers connect to what.

use twinpass_maths::lanes::Simd;
use twinpass_raster::Compare;
use twinpass_raster::batched::{self, Interface, Varyings};
use twinpass_wgsl::exec::{
    self, BindError, BuiltIn, CompileError, Interpolation, Outputs, Program, Role, Sampling,
    Shader, Slot, Variable,
};

use super::RenderState;
use super::fetch::Attribute;
use crate::bindings::Bindings;
use crate::lease::Lease;
use crate::shader::Stage;

pub struct Pipeline {
    /// Its fixed functions, in a draw of nothing.
    pub(super) template: batched::Draw<'static>,
    /// Gives the position; and then the varyings, if the shader has side effects.
    pub(super) position: VertexProgram,
    pub(super) varyings: Option<VertexProgram>,
    pub(super) fragment: Option<FragmentProgram>,
}

/// A shader that could not be compiled.
pub struct Refusal {
    pub stage: exec::Stage,
    pub error: CompileError,
}

/// A vertex shader, cut down to what some of its outputs need.
pub(super) struct VertexProgram {
    program: Program,
    pub vertex_index: Option<Slot>,
    pub instance_index: Option<Slot>,
    pub attributes: Vec<Attribute>,
    pub outputs: Vec<Slot>,
}

pub(super) struct FragmentProgram {
    program: Program,
    /// The components of built-in inputs that it reads.
    pub built_ins: Vec<(BuiltIn, usize, Slot)>,
    /// Where it takes each varying.
    pub varyings: Vec<Slot>,
    /// The location and the channel of each component of its colours.
    pub colours: Vec<([usize; 2], Slot)>,
    /// The locations of colours with fewer than four components. A blend may still ask for alpha.
    pub lacking_alpha: Vec<usize>,
    pub depth: Option<Slot>,
    pub sample_mask: Option<Slot>,
}

/// A pipeline's programs, each bound to one draw's resources.
pub(super) struct Shaders<'a> {
    pub position: Shader<'a>,
    pub varyings: Option<Shader<'a>>,
    pub fragment: Option<Shader<'a>>,
}

impl Pipeline {
    pub fn new(
        vertex: &Stage,
        fragment: Option<&Stage>,
        state: &RenderState,
        options: &exec::Options,
    ) -> Result<Self, Refusal> {
        let compile = |source: &Stage, stage, outputs| {
            // Only a fragment's trace changes what must be rasterized.
            let trace = options.trace && stage == exec::Stage::Fragment;
            let compiled = source.compile(stage, &exec::Options { outputs, trace, ..*options });
            compiled.map_err(|error| Refusal { stage, error })
        };
        let fragment =
            fragment.map(|it| compile(it, exec::Stage::Fragment, Outputs::All)).transpose()?;
        let mut interface =
            fragment.as_ref().map(|it| summarise(it.interface())).unwrap_or_default();

        let inputs = fragment.iter().flat_map(|program| located(&program.interface().inputs));
        let varyings: Vec<_> = inputs.map(|(place, _)| place).collect();
        let link = |outputs| {
            let program = compile(vertex, exec::Stage::Vertex, outputs)?;
            Ok(VertexProgram::new(program, outputs, &varyings, state))
        };
        let mut position = link(Outputs::Position)?;
        interface.vertex_effects = position.program.interface().has_side_effects;
        if interface.vertex_effects {
            position = link(Outputs::All)?;
        }
        let apart = !interface.vertex_effects && !varyings.is_empty();
        let varyings = apart.then(|| link(Outputs::Varyings)).transpose()?;

        let fragment = fragment.map(FragmentProgram::new);
        let colours = || fragment.iter().flat_map(|program| &program.colours);
        let template =
            state.template(interface, |location| colours().any(|it| it.0[0] == location));
        Ok(Self { template, position, varyings, fragment })
    }

    /// Whether it tests depth for Equal with a position that isn't `@invariant`.
    pub fn lacks_invariance(&self) -> bool {
        self.template.state.depth.compare == Compare::Equal
            && !self.position.program.interface().invariant
    }

    /// The location and the component of each varying that the fragment shader reads.
    pub fn varyings(&self) -> Vec<[usize; 2]> {
        let inputs = self.fragment.iter().flat_map(|it| located(&it.program.interface().inputs));
        inputs.map(|(place, _)| place).collect()
    }

    /// Whether the fragment shader has a sampler, and a texture with several levels.
    pub fn samples_mips(&self, lease: &Lease, bindings: &Bindings) -> bool {
        let used = self.fragment.iter().flat_map(|it| &it.program.interface().bindings);
        let bound: Vec<_> = used.filter_map(|binding| lease.resource(bindings, binding)).collect();
        let has_mips = |it: &exec::Resource| match it {
            exec::Resource::Texture(texture) => texture.extent().levels > 1,
            _ => false,
        };
        bound.iter().any(has_mips)
            && bound.iter().any(|it| matches!(it, exec::Resource::Sampler(_)))
    }

    pub(super) fn bind<'a>(
        &'a self,
        simd: Simd,
        lease: &'a Lease,
        bindings: &'a Bindings,
    ) -> Result<Shaders<'a>, BindError> {
        let bind = |program: &'a Program| {
            program.bind(simd, &bindings.immediates, |binding| lease.resource(bindings, binding))
        };
        Ok(Shaders {
            position: bind(&self.position.program)?,
            varyings: self.varyings.as_ref().map(|it| bind(&it.program)).transpose()?,
            fragment: self.fragment.as_ref().map(|it| bind(&it.program)).transpose()?,
        })
    }
}

impl VertexProgram {
    /// `varyings` gives the location and the component of each that the fragment shader reads.
    fn new(
        program: Program,
        wanted: Outputs,
        varyings: &[[usize; 2]],
        state: &RenderState,
    ) -> Self {
        let interface = program.interface();
        let mut outputs = Vec::new();
        if !matches!(wanted, Outputs::Varyings) {
            outputs.extend(
                interface.output(BuiltIn::Position).iter().flat_map(|it| it.slots.iter().flatten()),
            );
        }
        if !matches!(wanted, Outputs::Position) {
            outputs.extend(varyings.iter().map(|&varying| {
                let output = located(&interface.outputs).find(|&(place, _)| place == varying);
                output.expect("wgpu has matched the stages").1
            }));
        }
        Self {
            vertex_index: scalar(interface.input(BuiltIn::VertexIndex)),
            instance_index: scalar(interface.input(BuiltIn::InstanceIndex)),
            attributes: Attribute::all(&state.vertex_buffers, &interface.inputs),
            outputs,
            program,
        }
    }
}

impl FragmentProgram {
    fn new(program: Program) -> Self {
        let interface = program.interface();
        let built_ins =
            components(&interface.inputs).filter_map(|(role, component, slot)| match role {
                Role::BuiltIn(built_in) => Some((built_in, component, slot)),
                Role::Location { .. } => None,
            });
        let lacking_alpha = interface.outputs.iter().filter_map(|output| match output.role {
            Role::Location { location, .. } if output.slots.len() < 4 => Some(location as usize),
            _ => None,
        });
        Self {
            built_ins: built_ins.collect(),
            lacking_alpha: lacking_alpha.collect(),
            varyings: located(&interface.inputs).map(|(_, slot)| slot).collect(),
            colours: located(&interface.outputs).collect(),
            depth: scalar(interface.output(BuiltIn::FragDepth)),
            sample_mask: scalar(interface.output(BuiltIn::SampleMask)),
            program,
        }
    }
}

/// What the rasterizer must know of a fragment shader.
fn summarise(shader: &exec::Interface) -> Interface {
    let mut varyings = Varyings::default();
    for (role, ..) in components(&shader.inputs) {
        let Role::Location { interpolation, sampling, .. } = role else { continue };
        let bit = |is_member: bool| u64::from(is_member) << varyings.count;
        varyings = Varyings {
            count: varyings.count + 1,
            flat: varyings.flat | bit(interpolation == Interpolation::Flat),
            linear: varyings.linear | bit(interpolation == Interpolation::Linear),
            centroid: varyings.centroid | bit(sampling == Sampling::Centroid),
            sample: varyings.sample | bit(sampling == Sampling::Sample),
        };
    }
    Interface {
        varyings,
        vertex_effects: false,
        fragment_effects: shader.has_side_effects,
        discards: shader.discards,
        writes_depth: shader.output(BuiltIn::FragDepth).is_some(),
        writes_sample_mask: shader.output(BuiltIn::SampleMask).is_some(),
        ignores_depth: (shader.input(BuiltIn::Position))
            .is_none_or(|position| position.slots[2..].iter().all(Option::is_none)),
        // Declaring such an input is enough, even if it is never read.
        per_sample: shader.inputs.iter().any(|input| {
            matches!(
                input.role,
                Role::BuiltIn(BuiltIn::SampleIndex)
                    | Role::Location { sampling: Sampling::Sample, .. }
            )
        }),
    }
}

/// Each component that has a slot, with its variable's role and its own number.
fn components(variables: &[Variable]) -> impl Iterator<Item = (Role, usize, Slot)> {
    variables.iter().flat_map(|variable| {
        let slots = variable.slots.iter().enumerate();
        slots.filter_map(|(component, slot)| Some((variable.role, component, (*slot)?)))
    })
}

/// Those of them that have a location: that and their number, and then their slot.
fn located(variables: &[Variable]) -> impl Iterator<Item = ([usize; 2], Slot)> {
    components(variables).filter_map(|(role, component, slot)| match role {
        Role::Location { location, .. } => Some(([location as usize, component], slot)),
        Role::BuiltIn(_) => None,
    })
}

fn scalar(variable: Option<&Variable>) -> Option<Slot> {
    variable?.slots[0]
}
