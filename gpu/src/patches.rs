//! The terrain pass of one frame: one dispatch, with a row of workgroups for each patch.

use twinpass_frame::Deform;
use twinpass_frame::uniforms::{PATCH_VERTICES, REGISTERS};

use crate::Error;
use crate::dispatches::Paddings;
use crate::interface::{Binding, WORKGROUP};
use crate::pipelines::Pipelines;
use crate::renderer::Preparation;

pub(crate) struct Patches {
    label: &'static str,
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
    paddings: Paddings,
    count: u32,
}

impl Patches {
    pub fn prepare(from: &Preparation, pipelines: &mut Pipelines) -> Result<Self, Error> {
        let &Preparation { context, attachments, frame, .. } = from;
        let terrain = frame.effects.terrain.as_ref().expect("the pass runs only with patches");
        let is_sound = terrain.layers.iter().all(|it| it.gate.max(it.into) < REGISTERS);
        Error::require(is_sound && !terrain.layers.is_empty(), || {
            "its noise graph is empty, or names a register that isn't there".into()
        })?;
        let (count, limit) =
            (terrain.patches.len(), context.limits.max_compute_workgroups_per_dimension);
        Error::check("the number of patches", count as u64, limit.into())?;
        let globe = context.uniforms("a globe's size", &[terrain.globe])?;
        let layers = context.storage("the size in bytes of the noise graph", &terrain.layers)?;
        let patches =
            context.storage("the size in bytes of the list of patches", &terrain.patches)?;
        let group = pipelines.group_layout.bind(&context.device, |binding| match binding {
            Binding::Output(it) => attachments.resource(it),
            Binding::Layers => layers.as_entire_binding(),
            Binding::Patches => patches.as_entire_binding(),
            _ => globe.resource(),
        });
        Ok(Self {
            label: pipelines.pass.name,
            pipeline: pipelines.compute(context, &Deform::Terrain),
            group,
            paddings: Paddings::new(from, pipelines.pass),
            count: count as u32,
        })
    }

    pub fn encode(&self, encoder: &mut wgpu::CommandEncoder) {
        self.paddings.clear(encoder);
        let descriptor =
            wgpu::ComputePassDescriptor { label: Some(self.label), timestamp_writes: None };
        let mut recorder = encoder.begin_compute_pass(&descriptor);
        recorder.set_pipeline(&self.pipeline);
        recorder.set_bind_group(0, &self.group, &[]);
        recorder.dispatch_workgroups(PATCH_VERTICES.div_ceil(WORKGROUP), self.count, 1);
    }
}
