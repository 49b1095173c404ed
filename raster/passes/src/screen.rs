//! The vertex stage of a full-screen pass.

use twinpass_frame::Frame;
use twinpass_frame::constants::SCREEN_TRIANGLE;
use twinpass_maths::lanes::Mask;
use twinpass_maths::vector::Vec4;
use twinpass_raster::{Draw, Fragment, Interface, Lane, Program, State};

/// The fragment stage of a full-screen pass with one target.
pub(crate) trait Shader: Sync {
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>) -> Vec4<F>;
}

pub(crate) struct Screen<S>(S);

/// The one draw of a full-screen pass.
pub(crate) fn draws<S>(frame: &Frame, shader: S) -> Vec<Draw<'static, Screen<S>>> {
    vec![Draw { program: Screen(shader), indices: &[0, 1, 2], state: State::new(frame.size) }]
}

impl<S: Shader> Program for Screen<S> {
    #[inline(always)]
    fn interface(&self) -> Interface {
        Interface::default()
    }

    #[inline(always)]
    fn position<F: Lane>(&self, vertex: F::Vertex) -> Vec4<F> {
        F::fetch(&SCREEN_TRIANGLE, vertex).into()
    }

    #[inline(always)]
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>, colours: &mut [Vec4<F>]) -> F::Mask {
        colours[0] = self.0.fragment(fragment);
        Mask::splat(true)
    }
}
