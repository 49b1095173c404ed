//! A compute pass of one frame: one dispatch for each skin.

use twinpass_frame::Skin;
use twinpass_frame::passes::Pass;
use twinpass_frame::uniforms::Job;

use crate::Error;
use crate::interface::{Binding, WORKGROUP};
use crate::pipelines::Pipelines;
use crate::renderer::Preparation;

pub(crate) struct Dispatches {
    label: &'static str,
    group: wgpu::BindGroup,
    paddings: Paddings,
    calls: Vec<Call>,
}

struct Call {
    pipeline: wgpu::ComputePipeline,
    job_offset: wgpu::DynamicOffset,
    skin: wgpu::BindGroup,
    workgroups: [u32; 2],
}

impl Dispatches {
    pub fn prepare(from: &mut Preparation, pipelines: &mut Pipelines) -> Result<Self, Error> {
        let &mut Preparation { context, attachments, frame, .. } = from;
        let (jobs, poses) = jobs(&frame.skins)?;
        let poses = context.storage("the size in bytes of the skins' poses", &poses)?;
        let uniforms = context.uniforms("the size in bytes of the list of skins", &jobs)?;

        let mut calls = Vec::new();
        for (index, (skin, job)) in frame.skins.iter().zip(jobs).enumerate() {
            let workgroups = job.vertices.div_ceil(WORKGROUP);
            let limit = context.limits.max_compute_workgroups_per_dimension;
            Error::check(
                "a skin's number of workgroups",
                workgroups.into(),
                u64::from(limit).pow(2),
            )?;
            if workgroups > 0 {
                // Always a square, so that a skin too long for one row takes no path of its own.
                let across = (workgroups - 1).isqrt() + 1;
                calls.push(Call {
                    skin: from.assets.skin(context, skin)?,
                    pipeline: pipelines.compute(context, &skin.deform),
                    job_offset: uniforms.offset(index),
                    workgroups: [across, workgroups.div_ceil(across)],
                });
            }
        }
        let group = pipelines.group_layout.bind(&context.device, |binding| match binding {
            Binding::Input(it) | Binding::Output(it) => attachments.resource(it),
            Binding::Poses => poses.as_entire_binding(),
            _ => uniforms.resource(),
        });
        let paddings = Paddings::new(from, pipelines.pass);
        Ok(Self { label: pipelines.pass.name, group, paddings, calls })
    }

    pub fn encode(&self, encoder: &mut wgpu::CommandEncoder) {
        self.paddings.clear(encoder);
        let descriptor =
            wgpu::ComputePassDescriptor { label: Some(self.label), timestamp_writes: None };
        let mut recorder = encoder.begin_compute_pass(&descriptor);
        for Call { pipeline, job_offset, skin, workgroups: [x, y] } in &self.calls {
            recorder.set_pipeline(pipeline);
            recorder.set_bind_group(0, &self.group, &[*job_offset]);
            recorder.set_bind_group(1, skin, &[]);
            recorder.dispatch_workgroups(*x, *y, 1);
        }
    }
}

/// Each buffer that a pass writes, and the byte at which its padding starts.
pub(crate) struct Paddings(Vec<(wgpu::Buffer, u64)>);

impl Paddings {
    pub fn new(Preparation { frame, attachments, .. }: &Preparation, pass: &Pass) -> Self {
        let paddings = pass.outputs().filter_map(|output| {
            let written = u64::from(frame.vertices(pass)) * output.format.bytes() as u64;
            Some((attachments.buffer(output)?.clone(), written))
        });
        Self(paddings.collect())
    }

    /// An earlier frame may have had more vertices in the same last row.
    pub fn clear(&self, encoder: &mut wgpu::CommandEncoder) {
        for (buffer, start) in self.0.iter().filter(|(it, start)| *start < it.size()) {
            encoder.clear_buffer(buffer, *start, None);
        }
    }
}

/// Each skin's job, and the rows of all their poses.
fn jobs(skins: &[Skin]) -> Result<(Vec<Job>, Vec<[f32; 4]>), Error> {
    let (mut jobs, mut poses, mut end) = (Vec::new(), Vec::new(), 0);
    for (index, skin) in skins.iter().enumerate() {
        let &Skin { first_vertex, first, blend, .. } = skin;
        Error::require(u64::from(first_vertex) == end, || {
            format!("skin {index} starts at vertex {first_vertex}, but the last ends at {end}")
        })?;
        let first_row = poses.len() as u32;
        poses.extend(skin.bones.as_flattened());
        let first_weight = poses.len() as u32;
        poses.extend(skin.morph_weights.iter().map(|&weight| [weight, 0.0, 0.0, 0.0]));
        let (vertices, targets) =
            (skin.mesh.positions.len() as u32, skin.morph_weights.len() as u32);
        jobs.push(Job { vertices, first_vertex, first_row, first_weight, first, blend, targets });
        end += u64::from(vertices);
    }
    Ok((jobs, poses))
}
