//! A compute pass over the panes of one frame: one dispatch for each, into storage textures.

use twinpass_frame::passes::{EXPOSURE, Pass};
use twinpass_frame::{Area, Deform};

use crate::Error;
use crate::carry::Relay;
use crate::context::Uniforms;
use crate::interface::Binding;
use crate::pipelines::Pipelines;
use crate::renderer::Preparation;

pub(crate) struct Kernels {
    pass: &'static Pass,
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
    views: Uniforms,
    outputs: Vec<wgpu::TextureView>,
    /// How many workgroups each pane has, across and down.
    workgroups: Vec<[u32; 2]>,
    relay: Option<Relay>,
}

impl Kernels {
    /// For a pass whose workgroups have this width and height.
    pub fn prepare(
        from: &mut Preparation,
        pipelines: &mut Pipelines,
        workgroup: [u32; 2],
    ) -> Result<Self, Error> {
        let &mut Preparation { context, attachments, frame, .. } = from;
        let pass = pipelines.pass;
        let mut views = Vec::from_iter(frame.panes.iter().map(|pane| pane.sight.view));
        let relay = (pass == EXPOSURE.writer()).then(|| from.carry.relay(context, &mut views));
        let views = context.uniforms("the size in bytes of the frame's views", &views)?;
        let group = pipelines.group_layout.bind(&context.device, |binding| match binding {
            Binding::Input(it) => attachments.input(frame, pass, it),
            Binding::Output(it) => attachments.resource(it),
            _ => views.resource(),
        });
        let workgroups = (0..frame.panes.len()).map(|pane| {
            let Area { size, .. } = frame.area(pass, pane);
            [0, 1].map(|axis| size[axis].div_ceil(workgroup[axis]))
        });
        Ok(Self {
            pass,
            pipeline: pipelines.compute(context, &Deform::default()),
            group,
            views,
            outputs: pass.outputs().filter_map(|it| attachments.view(it).cloned()).collect(),
            workgroups: workgroups.collect(),
            relay: relay.transpose()?,
        })
    }

    pub fn encode(&self, encoder: &mut wgpu::CommandEncoder) {
        self.outputs.iter().for_each(|output| clear(encoder, output));
        if let Some(relay) = &self.relay {
            relay.hand_over(encoder, &self.views);
        }
        self.dispatch(encoder);
        if let Some(relay) = &self.relay {
            relay.keep(encoder, self.outputs[0].texture());
        }
    }

    fn dispatch(&self, encoder: &mut wgpu::CommandEncoder) {
        let descriptor =
            wgpu::ComputePassDescriptor { label: Some(self.pass.name), timestamp_writes: None };
        let mut recorder = encoder.begin_compute_pass(&descriptor);
        recorder.set_pipeline(&self.pipeline);
        for (pane, &[across, down]) in self.workgroups.iter().enumerate() {
            if across > 0 && down > 0 {
                recorder.set_bind_group(0, &self.group, &[self.views.offset(pane)]);
                recorder.dispatch_workgroups(across, down, 1);
            }
        }
    }
}

/// A texel that no invocation writes must be zero, whatever its memory last held. Only a render
/// pass can clear a texture on a device with no features.
fn clear(encoder: &mut wgpu::CommandEncoder, view: &wgpu::TextureView) {
    let ops = wgpu::Operations::default();
    let target =
        wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("clear"),
        color_attachments: &[Some(target)],
        ..Default::default()
    });
}
