//! An adapter, a driver's or the built-in one: finding one, and catching its errors.

mod probe;
mod read;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub(crate) use probe::Profile;
pub use read::Part;
use twinpass_device::Diagnostics;
use wgpu::DeviceType;

use crate::Error;

/// What to tell someone who has no driver.
pub(crate) const HOW_TO_GET_LAVAPIPE: &str = "To get lavapipe, which needs no GPU: `apt install \
    mesa-vulkan-drivers` on Debian or Ubuntu, `dnf install mesa-vulkan-drivers` on Fedora, or \
    `mesa-lavapipe` from conda-forge.";

pub(crate) struct Driver {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub name: String,
    /// Whether its rules are the default ones, so that a pinned renderer must match bit for bit.
    pub is_lavapipe: bool,
    /// The first thing that went wrong since the last [`finish`](Self::finish).
    complaint: Arc<Mutex<Option<String>>>,
    /// What the built-in adapter has to say.
    diagnostics: Diagnostics,
    profile: OnceLock<Profile>,
}

/// Every adapter, the best first.
pub(crate) fn adapters() -> Vec<wgpu::Adapter> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: wgpu::Backends::PRIMARY,
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::PRIMARY));
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 4 - u8::from(is_lavapipe(&adapter.get_info())),
    });
    adapters
}

fn is_lavapipe(info: &wgpu::AdapterInfo) -> bool {
    info.name.starts_with("llvmpipe")
}

/// An adapter's name and version. lavapipe calls itself llvmpipe, and answers to both.
pub(crate) fn name(adapter: &wgpu::Adapter) -> String {
    name_from(&adapter.get_info())
}

fn name_from(info: &wgpu::AdapterInfo) -> String {
    let version = info.driver_info.split(" (").next().unwrap_or_default();
    let prefix = if is_lavapipe(info) { "lavapipe: " } else { "" };
    format!("{prefix}{}, {version}", info.name).trim_end_matches([',', ' ']).into()
}

/// The best adapter whose name holds `part`, in any letter case.
pub(crate) fn named(part: &str) -> Result<wgpu::Adapter, Error> {
    let adapters = adapters();
    let matches = |it: &&wgpu::Adapter| name(it).to_lowercase().contains(&part.to_lowercase());
    adapters.iter().find(matches).cloned().ok_or_else(|| {
        let names: Vec<_> = adapters.iter().map(name).collect();
        let present = match names[..] {
            [] => format!("there is none at all. {HOW_TO_GET_LAVAPIPE}"),
            _ => format!("there is {}", names.join("; ")),
        };
        Error::Usage(format!("no adapter has `{part}` in its name: {present}"))
    })
}

/// Asks for all of an adapter's limits, and those of `features` that it has.
pub(crate) fn descriptor(
    adapter: &wgpu::Adapter,
    features: wgpu::Features,
) -> wgpu::DeviceDescriptor<'static> {
    wgpu::DeviceDescriptor {
        required_features: adapter.features() & features,
        required_limits: adapter.limits(),
        memory_hints: wgpu::MemoryHints::MemoryUsage,
        ..Default::default()
    }
}

pub(crate) fn request(
    adapter: &wgpu::Adapter,
    descriptor: &wgpu::DeviceDescriptor,
) -> Result<(wgpu::Device, wgpu::Queue), Error> {
    pollster::block_on(adapter.request_device(descriptor))
        .map_err(|error| Error::Driver { adapter: name(adapter), message: error.to_string() })
}

/// The harness's own devices, which keep their errors for [`finish`](Self::finish).
#[cfg(feature = "renderer")]
impl Driver {
    /// The best adapter whose name holds `part`, in any letter case.
    pub fn named(part: &str) -> Result<Self, Error> {
        Self::open(&named(part)?)
    }

    /// The best adapter, if there is any.
    pub fn best() -> Result<Option<Self>, Error> {
        adapters().first().map(Self::open).transpose()
    }

    /// The built-in adapter.
    pub fn builtin(simd: twinpass_device::Simd) -> Result<Self, Error> {
        let diagnostics = Diagnostics::new();
        let instance =
            twinpass_device::Options::new().simd(simd).report_to(&diagnostics).instance();
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()));
        Ok(Self { diagnostics, ..Self::open(&adapter.expect("its instance has one adapter"))? })
    }

    pub fn open(adapter: &wgpu::Adapter) -> Result<Self, Error> {
        let features = wgpu::Features::RG11B10UFLOAT_RENDERABLE
            | wgpu::Features::SHADER_F64
            | wgpu::Features::TIMESTAMP_QUERY
            | wgpu::Features::TIMESTAMP_QUERY_INSIDE_ENCODERS;
        Self::open_with(adapter, &descriptor(adapter, features))
    }

    fn open_with(
        adapter: &wgpu::Adapter,
        descriptor: &wgpu::DeviceDescriptor,
    ) -> Result<Self, Error> {
        let (device, queue) = request(adapter, descriptor)?;
        let driver = Self::adopt(device, queue);
        let Self { device, complaint, .. } = &driver;
        let (errors, losses) = (complaint.clone(), complaint.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            errors.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error.to_string());
        }));
        // A loss may be told after the errors that it causes, so it takes their place.
        device.set_device_lost_callback(move |_, message| {
            let loss =
                format!("the device was lost: {message}").trim_end_matches([':', ' ']).into();
            *losses.lock().unwrap_or_else(PoisonError::into_inner) = Some(loss);
        });
        Ok(driver)
    }
}

impl Driver {
    /// A device whose errors go wherever they went before.
    pub fn adopt(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let info = device.adapter_info();
        Self {
            device,
            queue,
            name: name_from(&info),
            is_lavapipe: is_lavapipe(&info),
            complaint: Arc::default(),
            diagnostics: Diagnostics::new(),
            profile: OnceLock::new(),
        }
    }

    /// Does `work`, and returns the first error that wgpu raises on this thread meanwhile.
    pub fn guarded<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let mut scopes = Vec::from(
            [Internal, Validation, OutOfMemory].map(|it| self.device.push_error_scope(it)),
        );
        // wgpu wants them closed from the last, even by a panic.
        scopes.reverse();
        let result = work();
        let raised: Vec<_> =
            scopes.into_iter().filter_map(|it| pollster::block_on(it.pop())).collect();
        raised.first().map_or(result, |error| Err(self.error(error.to_string().trim())))
    }

    /// Waits for all submitted work.
    pub fn finish(&self) -> Result<(), Error> {
        let waited = self.device.poll(wgpu::PollType::wait_indefinitely());
        let complaint = self.complaint.lock().unwrap_or_else(PoisonError::into_inner).take();
        let diagnostic = self.diagnostics.take().first().map(ToString::to_string);
        match diagnostic.or(complaint).or(waited.err().map(|error| error.to_string())) {
            Some(message) => Err(self.error(message.trim())),
            None => Ok(()),
        }
    }

    fn error(&self, message: impl ToString) -> Error {
        Error::Driver { adapter: self.name.clone(), message: message.to_string() }
    }

    /// How it snaps, interpolates and stores. The probe runs once.
    pub fn profile(&self) -> Result<Profile, Error> {
        match self.profile.get() {
            Some(&profile) => Ok(profile),
            None => self
                .guarded(|| probe::profile(self))
                .map(|profile| *self.profile.get_or_init(|| profile)),
        }
    }

    /// A texture that can be drawn into and read back.
    pub fn target(
        &self,
        format: wgpu::TextureFormat,
        [width, height]: [u32; 2],
    ) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("target"),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }
}

#[cfg(all(test, feature = "renderer"))]
mod tests;
