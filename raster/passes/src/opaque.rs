//! Forward shading of the nearest opaque or masked surface, with one sample.

use twinpass_frame::constants::OPAQUE;
use twinpass_maths::lanes::Mask;
use twinpass_maths::vector::Vec4;
use twinpass_raster::{Fragment, Lane};

use crate::shading::{FragmentStage, Shader};

pub(crate) struct Opaque;

impl FragmentStage for Opaque {
    #[inline(always)]
    fn fragment<F: Lane>(
        shader: &Shader,
        fragment: &Fragment<F>,
        colours: &mut [Vec4<F>],
    ) -> F::Mask {
        let (material, light) =
            (&shader.bindings.material, shader.radiance(fragment, fragment.position.z));
        colours[0] = light.xyz().extend(F::splat(OPAQUE));
        if material.masked { !material.is_cut_away(light.w) } else { Mask::splat(true) }
    }
}
