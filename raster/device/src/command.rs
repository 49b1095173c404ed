//! What a command buffer holds. Each draw and dispatch carries all the state that it needs.

use std::ops::Range;
use std::sync::Arc;

use crate::bindings::Bindings;
use crate::buffer::{Query, Slice};
use crate::draw::Dynamic;
use crate::pipeline::{ComputePipeline, RenderPipeline};
use crate::texel::{Corner, Texture, View};
use crate::wgt;

/// How many vertex buffers can be bound at once.
pub(crate) const MAX_VERTEX_BUFFERS: usize = 16;

/// Whether wgpu made the pass or the pipeline with this label, for ends of its own.
pub(crate) fn is_wgpus(label: &str) -> bool {
    label.starts_with("(wgpu internal)")
}

pub(crate) enum Command {
    Clear(Slice),
    CopyBuffer { from: Slice, to: Slice },
    Upload(Transfer),
    Download(Transfer),
    CopyTexture { from: (Texture, Corner), to: (Texture, Corner), size: [u32; 3] },
    ResetQuery(Query),
    Timestamp(Query),
    ResolveQuery { from: Query, to: Slice },
    Render(RenderPass),
    Compute(ComputePass),
}

/// A copy between a buffer and a texture, in either direction.
pub(crate) struct Transfer {
    /// The whole buffer, which `layout` describes.
    pub buffer: Slice,
    pub layout: wgt::TexelCopyBufferLayout,
    pub texture: Texture,
    pub corner: Corner,
    pub size: [u32; 3],
}

#[derive(Clone)]
pub(crate) struct RenderPass {
    pub label: String,
    pub attachments: Attachments,
    pub draws: Vec<Draw>,
    /// Each occlusion query with the draws that it counts.
    pub occlusion: Vec<(Query, Range<usize>)>,
}

#[derive(Clone)]
pub(crate) struct Attachments {
    pub size: [u32; 2],
    pub samples: u32,
    pub colours: Vec<Option<Colour>>,
    pub depth_stencil: Option<DepthStencil>,
}

#[derive(Clone)]
pub(crate) struct Colour {
    pub view: Arc<View>,
    pub depth_slice: Option<u32>,
    pub resolve: Option<Arc<View>>,
    pub operations: Operations<wgt::Color>,
}

#[derive(Clone)]
pub(crate) struct DepthStencil {
    pub view: Arc<View>,
    pub depth: Operations<f32>,
    pub stencil: Operations<u32>,
}

/// What happens to an attachment at either end of a pass.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Operations<T> {
    /// `None` loads.
    pub clear: Option<T>,
    pub store: bool,
}

#[derive(Clone)]
pub(crate) struct Draw {
    pub pipeline: Arc<RenderPipeline>,
    pub bindings: Arc<Bindings>,
    pub vertex_buffers: Arc<[Option<Slice>; MAX_VERTEX_BUFFERS]>,
    /// Present if the draw is indexed.
    pub indices: Option<(Slice, wgt::IndexFormat)>,
    pub dynamic: Dynamic,
    pub arguments: Arguments<DrawArguments>,
}

/// Numbers that are either recorded, or read from a buffer when the command runs.
#[derive(Clone)]
pub(crate) enum Arguments<T> {
    Direct(T),
    Indirect(Slice),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct DrawArguments {
    /// The first vertex, or the first index of an indexed draw.
    pub first: u32,
    pub count: u32,
    pub base_vertex: i32,
    pub first_instance: u32,
    pub instances: u32,
}

impl DrawArguments {
    /// How many words one indirect draw takes.
    pub fn words(indexed: bool) -> usize {
        4 + usize::from(indexed)
    }
}

impl Draw {
    /// The arguments as they now stand: several sets for a multi-draw.
    pub fn read_arguments(&self) -> Vec<DrawArguments> {
        let indexed = self.indices.is_some();
        let parse = |words: &[u32]| DrawArguments {
            count: words[0],
            instances: words[1],
            first: words[2],
            base_vertex: if indexed { words[3].cast_signed() } else { 0 },
            first_instance: words[words.len() - 1],
        };
        match &self.arguments {
            Arguments::Direct(arguments) => vec![*arguments],
            Arguments::Indirect(slice) => {
                slice.words().chunks_exact(DrawArguments::words(indexed)).map(parse).collect()
            }
        }
    }
}

#[derive(Clone)]
pub(crate) struct ComputePass {
    pub label: String,
    pub dispatches: Vec<Dispatch>,
}

#[derive(Clone)]
pub(crate) struct Dispatch {
    pub pipeline: Arc<ComputePipeline>,
    pub bindings: Arc<Bindings>,
    pub workgroups: Arguments<[u32; 3]>,
}

impl Dispatch {
    pub fn read_workgroups(&self) -> [u32; 3] {
        match &self.workgroups {
            Arguments::Direct(workgroups) => *workgroups,
            Arguments::Indirect(slice) => {
                // WebGPU drops one that is past the limit, and wgpu does so only if it is asked to.
                let most = wgt::Limits::default().max_compute_workgroups_per_dimension;
                let sides: [u32; 3] = slice.inspect(bytemuck::pod_read_unaligned);
                if sides.iter().all(|&side| side <= most) { sides } else { [0; 3] }
            }
        }
    }
}
