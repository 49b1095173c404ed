//! Keeps each pane's exposure on the device from one frame to the next, so that an application
//! never waits to read it back. It is copied into the next frame's view, so no shader knows.

use std::mem::offset_of;

use twinpass_frame::uniforms::{Eye, View};
use wgpu::BufferUsages;

use crate::Error;
use crate::context::{Context, Uniforms};

/// A copy out of a texture puts its rows this far apart.
const ROW_BYTES: u32 = wgpu::COPY_BYTES_PER_ROW_ALIGNMENT;
const SCALE_BYTES: u64 = size_of::<f32>() as u64;

/// What the last frame's exposure pass left.
#[derive(Default)]
pub(crate) struct Carry {
    /// A row for each pane.
    kept: Option<wgpu::Buffer>,
    /// How long after that frame the next one comes, if it is to go on from it.
    elapsed_s: Option<f32>,
}

/// The copies round one frame's exposure pass.
pub(crate) struct Relay {
    kept: wgpu::Buffer,
    goes_on: bool,
}

impl Carry {
    pub fn go_on_after(&mut self, elapsed_s: f32) {
        self.elapsed_s = Some(elapsed_s.max(0.0));
    }

    /// For a frame with no exposure pass, from which the next can't go on.
    pub fn forget(&mut self) {
        *self = Self::default();
    }

    /// Readies a frame's views. With another number of panes than the last, it starts afresh.
    pub fn relay(&mut self, context: &Context, views: &mut [View]) -> Result<Relay, Error> {
        let bytes = views.len() as u64 * u64::from(ROW_BYTES);
        let (kept, elapsed_s) = (self.kept.take(), self.elapsed_s.take());
        let (kept, elapsed_s) = match kept.filter(|it| it.size() == bytes) {
            Some(kept) => (kept, elapsed_s),
            None => {
                // So that it holds exposures even if this frame is never submitted.
                let row = |view: &View| [view.eye.last; (ROW_BYTES as u64 / SCALE_BYTES) as usize];
                let rows = Vec::from_iter(views.iter().flat_map(row));
                let usage = BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
                (context.buffer("the size in bytes of the panes' exposures", usage, &rows)?, None)
            }
        };
        for view in views {
            view.eye.elapsed_s = elapsed_s.unwrap_or(view.eye.elapsed_s);
        }
        Ok(Relay { kept: self.kept.insert(kept).clone(), goes_on: elapsed_s.is_some() })
    }
}

impl Relay {
    /// Before the pass: puts what was kept in each pane's view.
    pub fn hand_over(&self, encoder: &mut wgpu::CommandEncoder, views: &Uniforms) {
        let field = (offset_of!(View, eye) + offset_of!(Eye, last)) as u64;
        let rows = (0..self.kept.size()).step_by(ROW_BYTES as usize).filter(|_| self.goes_on);
        for (pane, row) in rows.enumerate() {
            let place = u64::from(views.offset(pane)) + field;
            encoder.copy_buffer_to_buffer(&self.kept, row, views.buffer(), place, SCALE_BYTES);
        }
    }

    /// After it: keeps what it wrote.
    pub fn keep(&self, encoder: &mut wgpu::CommandEncoder, scales: &wgpu::Texture) {
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(ROW_BYTES), ..Default::default() };
        let kept = wgpu::TexelCopyBufferInfo { buffer: &self.kept, layout };
        encoder.copy_texture_to_buffer(scales.as_image_copy(), kept, scales.size());
    }
}
