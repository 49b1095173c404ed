//! Running a frame in memory that its attachments take turns in.

use std::collections::HashMap;

use twinpass_frame::Frame;
use twinpass_frame::passes::{Attachment, FINAL, Pass};
use twinpass_gpu::{Memory, Renderer, texture_format};
use twinpass_memory::Lifetimes;
use twinpass_passes::Reference;
use twinpass_picture::Picture;

use super::{Leg, Legs, read};
use crate::Error;
use crate::driver::Driver;
use crate::harness::capture::Capture;

/// What freed memory is filled with: the greatest half float twice, or a float of 2.6e36. It is
/// finite, since a `min` or a comparison would let a NaN go unseen.
const POISON_WORD: u32 = 0x7bff_7bff;
/// The same for a texture, which can only be cleared to a colour or a depth. Eight bits would
/// clamp the rest to 0 or 1, which are common, so red lies between.
const POISON_COLOUR: wgpu::Color = wgpu::Color { r: 0.625, g: 6e4, b: 6e4, a: 6e4 };
const POISON_DEPTH: f32 = 0.625;

impl Legs {
    /// Draws `frame` in one go, as an application would, and gives what `lifetimes` keep.
    pub fn capture_kept(
        &mut self,
        leg: Leg,
        frame: &Frame,
        lifetimes: &Lifetimes,
    ) -> Result<Capture, Error> {
        let kept = lifetimes.iter().filter(|it| it.is_kept()).map(|it| it.attachment);
        if leg == Leg::Reference {
            self.reference.render_with(frame, lifetimes);
            return Ok(kept.map(|it| (it, Picture::from(self.reference.image(it)))).collect());
        }
        let (driver, renderer) = self.renderer(leg)?;
        let target = driver.target(texture_format(FINAL.format), frame.size);
        renderer.render_with(frame, lifetimes, &target).map_err(Error::input)?;
        driver.finish()?;
        kept.map(|it| Ok((it, read(driver, renderer, frame, it, &target)?))).collect()
    }

    /// Draws `frame` a pass at a time. Each attachment is read as its lifetime ends, and its memory
    /// is then poisoned.
    pub fn capture_poisoned(
        &mut self,
        leg: Leg,
        frame: &Frame,
        lifetimes: &Lifetimes,
    ) -> Result<Capture, Error> {
        if leg == Leg::Reference {
            self.reference.share_memory(frame, lifetimes);
            return in_turn(&mut self.reference, frame, lifetimes);
        }
        let (driver, renderer) = self.renderer(leg)?;
        renderer.prepare_with(frame, lifetimes).map_err(Error::input)?;
        let target = driver.target(texture_format(FINAL.format), frame.size);
        in_turn(&mut OnDevice { driver, renderer, target }, frame, lifetimes)
    }
}

/// A renderer that can be stopped between passes.
trait Stepped {
    fn step(&mut self, pass: &Pass, frame: &Frame);
    fn read(&self, attachment: Attachment, frame: &Frame) -> Result<Picture, Error>;
    fn poison(&mut self, attachment: Attachment);
}

fn in_turn(
    renderer: &mut dyn Stepped,
    frame: &Frame,
    lifetimes: &Lifetimes,
) -> Result<Capture, Error> {
    let mut pictures = HashMap::new();
    for pass in frame.passes() {
        renderer.step(pass, frame);
        for dead in lifetimes.ending_with(pass) {
            pictures.insert(dead, renderer.read(dead, frame)?);
            renderer.poison(dead);
        }
    }
    let picture = |it| Ok((it, pictures.remove(&it).map_or_else(|| renderer.read(it, frame), Ok)?));
    frame.attachments().map(picture).collect()
}

impl Stepped for Reference {
    fn step(&mut self, pass: &Pass, frame: &Frame) {
        self.run(pass, frame);
    }

    fn read(&self, attachment: Attachment, _: &Frame) -> Result<Picture, Error> {
        Ok(self.image(attachment).into())
    }

    fn poison(&mut self, attachment: Attachment) {
        self.fill(attachment, POISON_WORD);
    }
}

struct OnDevice<'a> {
    driver: &'a Driver,
    renderer: &'a Renderer,
    target: wgpu::TextureView,
}

impl Stepped for OnDevice<'_> {
    fn step(&mut self, pass: &Pass, _: &Frame) {
        self.driver.queue.submit(self.renderer.record([pass], &self.target));
    }

    fn read(&self, attachment: Attachment, frame: &Frame) -> Result<Picture, Error> {
        self.driver.finish()?;
        read(self.driver, self.renderer, frame, attachment, &self.target)
    }

    fn poison(&mut self, attachment: Attachment) {
        let Driver { device, queue, .. } = self.driver;
        match self.renderer.memory(attachment) {
            Some(Memory::Texture(view)) => _ = queue.submit([spoil(device, view)]),
            Some(Memory::Buffer(buffer)) => {
                let words = vec![POISON_WORD; buffer.size() as usize / size_of::<u32>()];
                queue.write_buffer(buffer, 0, bytemuck::cast_slice(&words));
            }
            None => {}
        }
    }
}

/// A pass that clears `view` to poison.
fn spoil(device: &wgpu::Device, view: &wgpu::TextureView) -> wgpu::CommandBuffer {
    fn clear<T>(value: T) -> wgpu::Operations<T> {
        wgpu::Operations { load: wgpu::LoadOp::Clear(value), store: wgpu::StoreOp::Store }
    }
    let is_depth = view.texture().format().has_depth_aspect();
    let colour = (!is_depth).then_some(wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: clear(POISON_COLOUR),
    });
    let depth = is_depth.then_some(wgpu::RenderPassDepthStencilAttachment {
        view,
        depth_ops: Some(clear(POISON_DEPTH)),
        stencil_ops: None,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("poison"),
        color_attachments: &[colour],
        depth_stencil_attachment: depth,
        ..Default::default()
    });
    encoder.finish()
}
