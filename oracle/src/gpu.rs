//! A device and its queue, on the built-in adapter or a driver, from which anything can be read.

use std::fmt;
use std::sync::Arc;

use crate::driver::{self, Driver};
use crate::texels::{self, Origin};
use crate::{Error, Part, Recorder, Texels};

/// A device and its queue. Clones share them.
///
/// Those that Twinpass opens have their adapter's own limits, and each feature of the built-in
/// adapter that theirs has too. A validation error panics, as it does on any wgpu device.
///
/// ```
/// # use wgpu::util::DeviceExt;
/// let gpu = twinpass::Gpu::builtin();
/// let buffer = gpu.device().create_buffer_init(&wgpu::util::BufferInitDescriptor {
///     label: None,
///     contents: &1.5f32.to_le_bytes(),
///     usage: wgpu::BufferUsages::STORAGE,
/// });
/// assert_eq!(gpu.read_buffer(&buffer, wgpu::TextureFormat::R32Float)?.values([0, 0]), [1.5]);
/// # Ok::<(), twinpass::Error>(())
/// ```
#[derive(Clone)]
pub struct Gpu {
    pub(crate) driver: Arc<Driver>,
    /// Present if it can be captured.
    pub(crate) recorder: Option<Recorder>,
}

impl Gpu {
    /// The built-in adapter, which needs no driver and draws the same bits everywhere.
    pub fn builtin() -> Self {
        let recorder = Recorder::new();
        let gpu = Self::open(&builtin_adapter(&recorder.instance()));
        Self { recorder: Some(recorder), ..gpu.expect("it has what it offers") }
    }

    /// The best driver whose name holds `part`, in any letter case: `lavapipe`, say, or `nvidia`.
    pub fn driver(part: &str) -> Result<Self, Error> {
        Self::open(&driver::named(part)?)
    }

    /// The best driver, if there is any: a discrete GPU first, and one on the CPU last.
    pub fn best_driver() -> Result<Option<Self>, Error> {
        driver::adapters().first().map(Self::open).transpose()
    }

    /// The one that `TWINPASS_ADAPTER` names: `builtin`, which is the default, `best`, or part of
    /// a driver's name.
    pub fn from_environment() -> Result<Self, Error> {
        let choice = std::env::var_os("TWINPASS_ADAPTER").unwrap_or_default();
        let chosen = match choice.to_string_lossy().trim().to_lowercase().as_str() {
            "" | "builtin" | "built-in" => Ok(Self::builtin()),
            "best" => Self::driver(""),
            part => Self::driver(part),
        };
        chosen.map_err(|error| Error::Usage(format!("TWINPASS_ADAPTER: {error}")))
    }

    /// A device that you opened yourself, on any adapter. Its error handlers stay as they are.
    pub fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        Self { driver: Arc::new(Driver::adopt(device, queue)), recorder: None }
    }

    fn open(adapter: &wgpu::Adapter) -> Result<Self, Error> {
        // wgpu warns of this one on a discrete GPU, and no portable renderer uses it.
        let offered = builtin_adapter(&crate::instance()).features()
            - wgpu::Features::MAPPABLE_PRIMARY_BUFFERS;
        let (device, queue) = driver::request(adapter, &driver::descriptor(adapter, offered))?;
        Ok(Self::new(device, queue))
    }

    /// The device.
    pub fn device(&self) -> &wgpu::Device {
        &self.driver.device
    }

    /// Its queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.driver.queue
    }

    /// The adapter's name and version.
    pub fn name(&self) -> &str {
        &self.driver.name
    }

    /// Whether it is the built-in adapter, the only one that writes goldens.
    pub fn is_builtin(&self) -> bool {
        let info = self.device().adapter_info();
        info.backend == wgpu::Backend::Noop && info.name == "Twinpass"
    }

    /// A texture's first mip level, or another [`Part`] of it, once all submitted work is done.
    ///
    /// The texture needs one of the usages `COPY_SRC`, `TEXTURE_BINDING` and `STORAGE_BINDING`.
    pub fn read<'a>(&self, part: impl Into<Part<'a>>) -> Result<Texels, Error> {
        let (picture, layers) = self.driver.read_part(part.into())?;
        Ok(Texels::new(picture, self.origin()).stacked(layers))
    }

    /// A buffer, once all submitted work is done, with each element as a texel of this format.
    /// They run 1,024 to a row, and zeros fill the last of several rows.
    ///
    /// The buffer needs one of the usages `COPY_SRC`, `MAP_READ`, `STORAGE` and `UNIFORM`.
    pub fn read_buffer(
        &self,
        buffer: &wgpu::Buffer,
        element: wgpu::TextureFormat,
    ) -> Result<Texels, Error> {
        let format = texels::plain_format(element)?;
        if buffer.size() == 0 || !buffer.size().is_multiple_of(format.bytes() as u64) {
            return Err(Error::Usage(format!(
                "a buffer of {} bytes can't be read as {element:?}, which takes {} for each element",
                buffer.size(),
                format.bytes()
            )));
        }
        Ok(Texels::of_buffer(&self.driver.read_bytes(buffer)?, format, self.origin()))
    }

    pub(crate) fn origin(&self) -> Origin {
        if self.is_builtin() { Origin::Exact } else { Origin::Driver(self.name().into()) }
    }
}

fn builtin_adapter(instance: &wgpu::Instance) -> wgpu::Adapter {
    pollster::block_on(instance.request_adapter(&Default::default())).expect("it has one adapter")
}

impl fmt::Debug for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Gpu").field(&self.name()).finish()
    }
}
