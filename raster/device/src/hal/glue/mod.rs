//! wgpu-hal's object model, in terms of the crate's own types.
//!
//! The traits' functions are unsafe because a driver trusts its caller. Nothing here does: at worst
//! a broken promise panics.

mod adapter;
mod device;
mod encoder;

use std::any::{Any, type_name};
use std::fmt;
use std::ops::Deref;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex};

pub(super) use adapter::Adapter;

use super::{Buffer, VertexBinding, hal, import, plain, rwh, slice, wgt};
use crate::bindings::Group;
use crate::buffer::QuerySet;
use crate::command::Command;
use crate::pipeline::{ComputePipeline, RenderPipeline};
use crate::queue::Queue;
use crate::recorder::Recorder;
use crate::texel::{Sampler, Texture, View};
use crate::{Options, shader};

/// The same in debug and release builds. `DEBUG` makes wgpu pass on each shader's source.
pub(super) const FLAGS: wgt::InstanceFlags =
    wgt::InstanceFlags::DEBUG.union(wgt::InstanceFlags::VALIDATION_INDIRECT_CALL);

#[derive(Clone, Debug)]
pub(super) struct Api;

impl hal::Api for Api {
    /// wgpu has no name for a backend of someone else's, and this one stands for no driver.
    const VARIANT: wgt::Backend = wgt::Backend::Noop;

    type Instance = Adapter;
    type Adapter = Adapter;
    type Device = Object<Options>;
    type Queue = Object<Mutex<Queue>>;
    type CommandEncoder = Object<Recorder>;
    type CommandBuffer = Object<Vec<Command>>;
    type Fence = Object<AtomicU64>;

    type Buffer = Buffer;
    type Texture = Object<Texture>;
    type TextureView = Object<Arc<View>>;
    type Sampler = Object<Sampler>;
    type QuerySet = Object<QuerySet>;
    type BindGroupLayout = Object<Vec<wgt::BindGroupLayoutEntry>>;
    type BindGroup = Object<Group>;
    type ShaderModule = Object<Arc<shader::Module>>;
    type RenderPipeline = Object<Arc<RenderPipeline>>;
    type ComputePipeline = Object<Arc<ComputePipeline>>;

    type PipelineLayout = Nothing;
    type PipelineCache = Nothing;
    type Surface = Nothing;
    type SurfaceTexture = Object<Texture>;
    type AccelerationStructure = Nothing;
    type RayTracingPipeline = Nothing;
}

/// One of our values as an object of wgpu-hal's.
pub(super) struct Object<T>(T);

/// An object that needs no state, or belongs to a feature that isn't offered.
type Nothing = Object<()>;

type Made<T> = Result<T, hal::DeviceError>;

impl<T> Deref for Object<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> fmt::Debug for Object<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(type_name::<T>())
    }
}

macro_rules! resource {
    ($($header:tt)*) => {
        $($header)* {
            fn as_any(&self) -> &dyn Any {
                self
            }

            fn as_any_mut(&mut self) -> &mut dyn Any {
                self
            }
        }
    };
}

resource!(impl<T: Send + Sync + 'static> hal::DynResource for Object<T>);
resource!(impl hal::DynResource for Buffer);

impl hal::DynBuffer for Buffer {}

macro_rules! markers {
    ($($marker:ident)*) => {
        $(impl<T: Send + Sync + 'static> hal::$marker for Object<T> {})*
    };
}

markers! {
    DynAccelerationStructure DynBindGroup DynBindGroupLayout DynCommandBuffer DynFence
    DynPipelineCache DynPipelineLayout DynQuerySet DynRayTracingPipeline DynRenderPipeline
    DynSampler DynShaderModule DynSurfaceTexture DynTexture DynTextureView
}

by_version! {
    30 => {
        markers! { DynComputePipeline }
    }
    31 => {
        impl hal::ComputePipeline for Object<Arc<ComputePipeline>> {
            fn get_subgroup_size(&self) -> Option<u32> {
                None
            }
        }
    }
}

impl<T: Send + Sync + 'static> std::borrow::Borrow<dyn hal::DynTexture> for Object<T> {
    fn borrow(&self) -> &dyn hal::DynTexture {
        self
    }
}

/// Implements functions that have no work to do here: barriers, markers, and freeing what `Drop`
/// frees.
macro_rules! nothing_to_do {
    ($(fn $name:ident($receiver:ty $(, $parameter:ty)*);)*) => {
        $(unsafe fn $name(self: $receiver $(, _: $parameter)*) {})*
    };
}

/// Implements functions that wgpu calls only for a feature that the adapter doesn't offer.
macro_rules! not_offered {
    ($(fn $name:ident($receiver:ty $(, $parameter:ty)*) $(-> $result:ty)?;)*) => {
        $(unsafe fn $name(self: $receiver $(, _: $parameter)*) $(-> $result)? {
            super::refuse(stringify!($name))
        })*
    };
}

use {not_offered, nothing_to_do};

fn refuse(function: &str) -> ! {
    panic!("the built-in adapter doesn't offer the feature that `{function}` belongs to")
}
