//! Forward shading of opaque and masked surfaces, for the samples at which each is nearest. It is
//! done once, at the pixel's centre, which may lie outside the triangle.

use twinpass_frame::Frame;
use twinpass_frame::constants::OPAQUE;
use twinpass_frame::passes::Pass;
use twinpass_maths::lanes::Mask;
use twinpass_maths::vector::{Vec3, Vec4};
use twinpass_raster::{Draw, Fragment, Interface, Lane, Program, Vertex};

use crate::Inputs;
use crate::cutout::kept_samples;
use crate::shading::{self, Shader};
use crate::sky::xyz;

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Multisample<'a>>> {
    shading::draws(pass, frame, inputs, Multisample)
}

pub(crate) struct Multisample<'a>(Shader<'a>);

impl Program for Multisample<'_> {
    #[inline(always)]
    fn interface(&self) -> Interface {
        self.0.interface()
    }

    #[inline(always)]
    fn position<F: Lane>(&self, vertex: Vertex<F>) -> Vec4<F> {
        self.0.bindings.clip_position(vertex)
    }

    #[inline(always)]
    fn varyings<F: Lane>(&self, vertex: Vertex<F>, out: &mut [F]) {
        self.0.write_varyings(vertex, out);
    }

    #[inline(always)]
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>, colours: &mut [Vec4<F>]) -> F::Mask {
        let (view, inverse_w) = (self.0.bindings.view, fragment.position.w);
        // Drivers differ on where in the pixel they take `position.z`.
        let light = self.0.radiance(fragment, inverse_w * view.near_m).xyz();
        // A centre beyond the horizon of the triangle's plane sees no point of it.
        let light = Vec3::select(inverse_w.gt(F::splat(0.0)), light, xyz(view.horizon_colour));
        colours[0] = light.extend(F::splat(OPAQUE));
        Mask::splat(true)
    }

    #[inline(always)]
    fn samples<F: Lane>(&self, fragment: &Fragment<F>) -> [F::Mask; 4] {
        let varyings = self.0.read_varyings(fragment);
        kept_samples(&self.0.bindings.material, varyings.uv, varyings.colour.w)
    }
}
