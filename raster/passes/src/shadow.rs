//! The shadow pass: the prepass's shaders, seen from the sun through each cascade.

use twinpass_frame::Frame;
use twinpass_frame::passes::Pass;
use twinpass_raster::{Cull, Draw};

use crate::Inputs;
use crate::prepass::{self, Prepass};

/// No face is culled, so an open mesh casts a shadow whichever side of it the sun is on.
pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Prepass<'a>>> {
    let mut draws = prepass::draws(pass, frame, inputs);
    draws.iter_mut().for_each(|draw| draw.state.cull = Cull::None);
    draws
}
