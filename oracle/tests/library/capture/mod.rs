//! Capturing a frame, its fingerprints, and issuing its passes again.

mod fingerprints;
mod frame;
mod recording;
mod reissuing;
mod sampling;
mod volumes;

use frame::Frame;
use twinpass::Gpu;
use twinpass::builtin::Options;
use twinpass_device::tape::{Pass, Tape};

/// A device with all that the instance's one adapter offers.
fn open(instance: &wgpu::Instance) -> Gpu {
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
        required_features: adapter.features(),
        required_limits: adapter.limits(),
        ..Default::default()
    }))
    .unwrap();
    Gpu::new(device, queue)
}

/// The frame's passes as the adapter froze them, which a `Capture` keeps to itself.
fn frozen(frame: &Frame) -> Vec<Pass> {
    let tape = Tape::default();
    let gpu = open(&tape.attach(Options::new()).instance());
    tape.capture(usize::MAX, &mut || drop(frame.draw(&gpu))).unwrap()
}
