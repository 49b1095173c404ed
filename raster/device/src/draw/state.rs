//! Fixed-function state, from wgpu's terms to the rasterizer's.

use twinpass_raster::batched::{Draw, Indices, Interface, Multisample, Primitives, Topology};
use twinpass_raster::{
    Blend, BlendFactor, BlendOperation, ColourState, Compare, Cull, DepthBias, DepthState, Rect,
    State, Stencil, StencilFace, StencilOperation, Viewport, Winding,
};

use crate::texel::compare;
use crate::wgt;

/// Everything about a render pipeline but its shaders.
#[derive(Clone, Debug)]
pub struct RenderState {
    /// By slot.
    pub vertex_buffers: Vec<Option<VertexBuffer>>,
    pub primitive: wgt::PrimitiveState,
    pub depth_stencil: Option<wgt::DepthStencilState>,
    pub multisample: wgt::MultisampleState,
    /// By location.
    pub colours: Vec<Option<wgt::ColorTargetState>>,
}

/// The layout of one vertex buffer.
#[derive(Clone, Debug)]
pub struct VertexBuffer {
    /// In bytes.
    pub stride: u64,
    pub step_mode: wgt::VertexStepMode,
    pub attributes: Vec<wgt::VertexAttribute>,
}

/// The state that a pass sets between its draws.
#[derive(Clone, Copy, Debug)]
pub struct Dynamic {
    pub viewport: Viewport,
    pub scissor: Rect,
    pub blend_constant: [f32; 4],
    pub stencil_reference: u32,
}

impl Dynamic {
    /// What a pass of this size starts with.
    pub fn new(size: [u32; 2]) -> Self {
        let State { viewport, scissor, .. } = State::new(size);
        Self { viewport, scissor, blend_constant: [0.0; 4], stencil_reference: 0 }
    }

    pub(super) fn apply(&self, draw: &mut Draw) {
        (draw.state.viewport, draw.state.scissor) = (self.viewport, self.scissor);
        draw.state.colours.iter_mut().for_each(|colour| colour.constant = self.blend_constant);
        draw.stencil.reference = self.stencil_reference as u8;
    }
}

impl RenderState {
    /// A draw of nothing, in this state. A target is left alone unless its location `is_output`.
    pub(super) fn template(
        &self,
        interface: Interface,
        is_output: impl Fn(usize) -> bool,
    ) -> Draw<'static> {
        let (primitive, multisample) = (self.primitive, self.multisample);
        let mut state = State::new([0; 2]);
        state.front = match primitive.front_face {
            wgt::FrontFace::Ccw => Winding::CounterClockwise,
            wgt::FrontFace::Cw => Winding::Clockwise,
        };
        state.cull = match primitive.cull_mode {
            None => Cull::None,
            Some(wgt::Face::Front) => Cull::Front,
            Some(wgt::Face::Back) => Cull::Back,
        };
        state.depth = self.depth_stencil.as_ref().map_or(state.depth, depth);
        for (location, state) in state.colours.iter_mut().enumerate() {
            match self.colours.get(location) {
                Some(Some(target)) if is_output(location) => *state = colour(target),
                _ => state.write = [false; 4],
            }
        }
        Draw {
            primitives: Primitives {
                topology: topology(primitive.topology),
                indices: Indices::Count(0),
                base_vertex: 0,
                first_instance: 0,
                instances: 0,
            },
            interface,
            state,
            clip_depth: !primitive.unclipped_depth,
            stencil: self.depth_stencil.as_ref().map(|it| stencil(&it.stencil)).unwrap_or_default(),
            multisample: Multisample {
                mask: multisample.mask as u32,
                alpha_to_coverage: multisample.alpha_to_coverage_enabled && is_output(0),
            },
            counted: false,
        }
    }
}

fn topology(topology: wgt::PrimitiveTopology) -> Topology {
    match topology {
        wgt::PrimitiveTopology::PointList => Topology::PointList,
        wgt::PrimitiveTopology::LineList => Topology::LineList,
        wgt::PrimitiveTopology::LineStrip => Topology::LineStrip,
        wgt::PrimitiveTopology::TriangleList => Topology::TriangleList,
        wgt::PrimitiveTopology::TriangleStrip => Topology::TriangleStrip,
    }
}

fn depth(state: &wgt::DepthStencilState) -> DepthState {
    let wgt::DepthBiasState { constant, slope_scale: slope, clamp } = state.bias;
    DepthState {
        compare: state.depth_compare.map_or(Compare::Always, compare),
        write: state.depth_write_enabled == Some(true),
        bias: DepthBias { constant, slope, clamp },
    }
}

fn stencil(state: &wgt::StencilState) -> Stencil {
    // With both masks empty, wgpu turns the test off on a driver, even if it could never pass.
    if !state.is_enabled() {
        return Stencil::default();
    }
    let operation = |operation| match operation {
        wgt::StencilOperation::Keep => StencilOperation::Keep,
        wgt::StencilOperation::Zero => StencilOperation::Zero,
        wgt::StencilOperation::Replace => StencilOperation::Replace,
        wgt::StencilOperation::Invert => StencilOperation::Invert,
        wgt::StencilOperation::IncrementClamp => StencilOperation::IncrementClamp,
        wgt::StencilOperation::DecrementClamp => StencilOperation::DecrementClamp,
        wgt::StencilOperation::IncrementWrap => StencilOperation::IncrementWrap,
        wgt::StencilOperation::DecrementWrap => StencilOperation::DecrementWrap,
    };
    let [front, back] = [state.front, state.back].map(|face| StencilFace {
        compare: compare(face.compare),
        fail: operation(face.fail_op),
        depth_fail: operation(face.depth_fail_op),
        pass: operation(face.pass_op),
    });
    let [read_mask, write_mask] = [state.read_mask, state.write_mask].map(|mask| mask as u8);
    Stencil { front, back, reference: 0, read_mask, write_mask }
}

fn colour(target: &wgt::ColorTargetState) -> ColourState {
    let equation = |component: wgt::BlendComponent| Blend {
        source: factor(component.src_factor),
        destination: factor(component.dst_factor),
        operation: match component.operation {
            wgt::BlendOperation::Add => BlendOperation::Add,
            wgt::BlendOperation::Subtract => BlendOperation::Subtract,
            wgt::BlendOperation::ReverseSubtract => BlendOperation::ReverseSubtract,
            wgt::BlendOperation::Min => BlendOperation::Min,
            wgt::BlendOperation::Max => BlendOperation::Max,
        },
    };
    ColourState {
        blend: target.blend.map(|blend| [blend.color, blend.alpha].map(equation)),
        constant: [0.0; 4],
        write: [0, 1, 2, 3].map(|channel| target.write_mask.bits() >> channel & 1 != 0),
    }
}

fn factor(factor: wgt::BlendFactor) -> BlendFactor {
    use wgt::BlendFactor as Factor;
    match factor {
        Factor::Zero => BlendFactor::Zero,
        Factor::One => BlendFactor::One,
        Factor::Src => BlendFactor::Source,
        Factor::OneMinusSrc => BlendFactor::OneMinusSource,
        Factor::SrcAlpha => BlendFactor::SourceAlpha,
        Factor::OneMinusSrcAlpha => BlendFactor::OneMinusSourceAlpha,
        Factor::Dst => BlendFactor::Destination,
        Factor::OneMinusDst => BlendFactor::OneMinusDestination,
        Factor::DstAlpha => BlendFactor::DestinationAlpha,
        Factor::OneMinusDstAlpha => BlendFactor::OneMinusDestinationAlpha,
        Factor::SrcAlphaSaturated => BlendFactor::SourceAlphaSaturated,
        Factor::Constant => BlendFactor::Constant,
        Factor::OneMinusConstant => BlendFactor::OneMinusConstant,
        Factor::Src1 | Factor::OneMinusSrc1 | Factor::Src1Alpha | Factor::OneMinusSrc1Alpha => {
            unreachable!("wgpu refuses {factor:?} on an adapter without dual-source blending")
        }
    }
}
