//! What a compiled entry point takes, gives and touches.

/// Everything that the caller of a [`Program`](super::Program) has to know about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Interface {
    /// The stage that it runs in.
    pub stage: Stage,
    /// Its inputs, in the order declared.
    pub inputs: Vec<Variable>,
    /// Its outputs, in the order declared, less those that [`Outputs`](super::Outputs) left out.
    pub outputs: Vec<Variable>,
    /// The resources that it uses.
    pub bindings: Vec<Binding>,
    /// Whether its position output is `@invariant`.
    pub invariant: bool,
    /// Whether it can discard.
    pub discards: bool,
    /// Whether it writes to a buffer or a texture. Its batches must then run one at a time and in
    /// a fixed order, or the result would depend on the threads.
    pub has_side_effects: bool,
    /// Whether it takes derivatives. If not, it needs neither quads nor helper lanes.
    pub needs_quads: bool,
    /// A compute shader's `@workgroup_size`.
    pub workgroup_size: [u32; 3],
}

impl Interface {
    /// The input that is `built_in`, if it is declared.
    pub fn input(&self, built_in: BuiltIn) -> Option<&Variable> {
        self.inputs.iter().find(|input| input.role == Role::BuiltIn(built_in))
    }

    /// The output that is `built_in`, if it is declared: depth or the sample mask, for instance.
    pub fn output(&self, built_in: BuiltIn) -> Option<&Variable> {
        self.outputs.iter().find(|output| output.role == Role::BuiltIn(built_in))
    }
}

/// A programmable stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// `@vertex`.
    Vertex,
    /// `@fragment`.
    Fragment,
    /// `@compute`.
    Compute,
}

/// An input or an output: a scalar or a vector.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    /// What it is connected to.
    pub role: Role,
    /// The type of its components.
    pub kind: Kind,
    /// Where each component is. `None` for a component of an input that is never read, and so
    /// needn't be fetched or interpolated; an output has them all.
    pub slots: Vec<Option<Slot>>,
}

/// Where a [`Machine`](super::Machine) keeps one component of a [`Variable`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot(pub(super) u32);

/// What an input or an output is connected to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A vertex attribute, a varying or a colour target.
    Location {
        /// The number in `@location`.
        location: u32,
        /// How a varying is interpolated.
        interpolation: Interpolation,
        /// Where a varying is interpolated.
        sampling: Sampling,
    },
    /// A `@builtin`.
    BuiltIn(BuiltIn),
}

/// The type of a scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `f32`.
    Float,
    /// `i32`.
    Sint,
    /// `u32`.
    Uint,
    /// `bool`: as an input, zero is false and anything else true.
    Bool,
}

/// How a varying changes across a primitive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// Linearly in clip space.
    Perspective,
    /// Linearly on the screen.
    Linear,
    /// Not at all: it is the first vertex's.
    Flat,
}

/// Where in a pixel a varying is evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sampling {
    /// At the centre.
    Centre,
    /// At a point that the primitive covers.
    Centroid,
    /// At each sample, which is shaded on its own.
    Sample,
}

/// WGSL's built-in values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each has its name in WGSL")]
pub enum BuiltIn {
    VertexIndex,
    InstanceIndex,
    Position,
    FrontFacing,
    FragDepth,
    SampleIndex,
    SampleMask,
    LocalInvocationId,
    LocalInvocationIndex,
    GlobalInvocationId,
    WorkgroupId,
    NumWorkgroups,
}

/// A resource that a program uses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    /// The number in `@group`.
    pub group: u32,
    /// The number in `@binding`.
    pub binding: u32,
    /// The variable's name.
    pub name: String,
    /// What must be bound there.
    pub kind: BindingKind,
}

/// Which [`Resource`](super::Resource) a binding takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingKind {
    /// A buffer of either sort.
    Buffer,
    /// A writable buffer.
    WritableBuffer,
    /// A texture.
    Texture,
    /// A sampler.
    Sampler,
}
