//! Forward shading of opaque and masked surfaces, for the samples at which each is nearest. It is
//! done once, at the pixel's centre, which may lie outside the triangle.

use twinpass_frame::constants::OPAQUE;
use twinpass_maths::lanes::Mask;
use twinpass_maths::vector::{Vec3, Vec4};
use twinpass_raster::{Fragment, Lane};

use crate::cutout::kept_samples;
use crate::shading::{FragmentStage, Shader};
use crate::sky::xyz;

pub(crate) struct Multisample;

impl FragmentStage for Multisample {
    #[inline(always)]
    fn fragment<F: Lane>(
        shader: &Shader,
        fragment: &Fragment<F>,
        colours: &mut [Vec4<F>],
    ) -> F::Mask {
        let (view, inverse_w) = (shader.bindings.view, fragment.position.w);
        // Drivers differ on where in the pixel they take `position.z`.
        let light = shader.radiance(fragment, inverse_w * view.near_m).xyz();
        // A centre beyond the horizon of the triangle's plane sees no point of it.
        let light = Vec3::select(inverse_w.gt(F::splat(0.0)), light, xyz(view.horizon_colour));
        colours[0] = light.extend(F::splat(OPAQUE));
        Mask::splat(true)
    }

    #[inline(always)]
    fn samples<F: Lane>(shader: &Shader, fragment: &Fragment<F>) -> [F::Mask; 4] {
        let varyings = shader.read_varyings(fragment);
        kept_samples(&shader.bindings.material, varyings.uv, varyings.colour.w)
    }
}
