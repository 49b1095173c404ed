//! The forward pass: blended surfaces, lit as opaque ones are, and premultiplied by their coverage.

use twinpass_maths::lanes::Mask;
use twinpass_maths::vector::Vec4;
use twinpass_raster::{Fragment, Lane};

use crate::shading::{FragmentStage, Shader};

pub(crate) struct Forward;

impl FragmentStage for Forward {
    #[inline(always)]
    fn fragment<F: Lane>(
        shader: &Shader,
        fragment: &Fragment<F>,
        colours: &mut [Vec4<F>],
    ) -> F::Mask {
        let (material, light) =
            (&shader.bindings.material, shader.radiance(fragment, fragment.position.z));
        let coverage = light.w.saturate();
        colours[0] = (light.xyz() * coverage).extend(coverage);
        if material.masked { !material.is_cut_away(light.w) } else { Mask::splat(true) }
    }
}
