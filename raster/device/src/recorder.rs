//! Turns an encoder's stream of state changes into [`Command`]s that stand alone.
//!
//! wgpu has validated the stream, so a call out of place is a fault of wgpu's, and panics.

use std::mem;
use std::sync::Arc;

use crate::bindings::Bindings;
use crate::buffer::{Query, Slice};
use crate::command::{
    Arguments, Attachments, Command, ComputePass, Dispatch, Draw, DrawArguments,
    MAX_VERTEX_BUFFERS, RenderPass,
};
use crate::draw::Dynamic;
use crate::pipeline::{ComputePipeline, RenderPipeline};
use crate::wgt;

/// Draws share their state until something changes it.
#[derive(Default)]
pub(crate) struct Recorder {
    commands: Vec<Command>,
    bindings: Arc<Bindings>,
    render: Option<Rendering>,
    compute: Option<Computing>,
    /// Written once the open pass has run.
    closing_timestamp: Option<Query>,
}

/// An open render pass.
pub(crate) struct Rendering {
    pass: RenderPass,
    vertex_buffers: Arc<[Option<Slice>; MAX_VERTEX_BUFFERS]>,
    /// The first draw of the open occlusion query.
    query_start: usize,
    pub pipeline: Option<Arc<RenderPipeline>>,
    pub indices: Option<(Slice, wgt::IndexFormat)>,
    pub dynamic: Dynamic,
}

/// An open compute pass.
pub(crate) struct Computing {
    pass: ComputePass,
    pub pipeline: Option<Arc<ComputePipeline>>,
}

impl Recorder {
    /// Gives what was recorded, and starts afresh.
    pub fn finish(&mut self) -> Vec<Command> {
        mem::take(self).commands
    }

    /// Inside a pass this goes before the whole pass, which suits timestamps: only their order
    /// decides their values.
    pub fn push(&mut self, command: Command) {
        self.commands.push(command);
    }

    pub fn bindings(&mut self) -> &mut Bindings {
        Arc::make_mut(&mut self.bindings)
    }

    /// Writes timestamps at either end of the pass that is about to begin.
    pub fn time_pass(&mut self, [opening, closing]: [Option<Query>; 2]) {
        self.commands.extend(opening.map(Command::Timestamp));
        self.closing_timestamp = closing;
    }

    pub fn begin_render_pass(&mut self, label: &str, attachments: Attachments) {
        let (draws, occlusion) = Default::default();
        self.render = Some(Rendering {
            dynamic: Dynamic::new(attachments.size),
            pass: RenderPass { label: label.to_owned(), attachments, draws, occlusion },
            vertex_buffers: Arc::default(),
            query_start: 0,
            pipeline: None,
            indices: None,
        });
    }

    pub fn begin_compute_pass(&mut self, label: &str) {
        let pass = ComputePass { label: label.to_owned(), dispatches: Vec::new() };
        self.compute = Some(Computing { pass, pipeline: None });
    }

    pub fn end_pass(&mut self) {
        self.commands.extend(self.render.take().map(|open| Command::Render(open.pass)));
        self.commands.extend(self.compute.take().map(|open| Command::Compute(open.pass)));
        self.commands.extend(self.closing_timestamp.take().map(Command::Timestamp));
        self.bindings = Arc::default();
    }

    pub fn rendering(&mut self) -> &mut Rendering {
        self.render.as_mut().expect("wgpu begins a render pass first")
    }

    pub fn computing(&mut self) -> &mut Computing {
        self.compute.as_mut().expect("wgpu begins a compute pass first")
    }

    pub fn draw(&mut self, indexed: bool, arguments: Arguments<DrawArguments>) {
        let bindings = self.bindings.clone();
        let open = self.rendering();
        open.pass.draws.push(Draw {
            pipeline: open.pipeline.clone().expect("wgpu sets a pipeline first"),
            bindings,
            vertex_buffers: open.vertex_buffers.clone(),
            indices: open.indices.clone().filter(|_| indexed),
            dynamic: open.dynamic,
            arguments,
        });
    }

    pub fn dispatch(&mut self, workgroups: Arguments<[u32; 3]>) {
        let bindings = self.bindings.clone();
        let open = self.computing();
        let pipeline = open.pipeline.clone().expect("wgpu sets a pipeline first");
        open.pass.dispatches.push(Dispatch { pipeline, bindings, workgroups });
    }
}

impl Rendering {
    pub fn set_vertex_buffer(&mut self, slot: u32, slice: Slice) {
        Arc::make_mut(&mut self.vertex_buffers)[slot as usize] = Some(slice);
    }

    pub fn begin_query(&mut self) {
        self.query_start = self.pass.draws.len();
    }

    pub fn end_query(&mut self, query: Query) {
        self.pass.occlusion.push((query, self.query_start..self.pass.draws.len()));
    }
}
