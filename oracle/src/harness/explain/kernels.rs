//! Follows a texel through a compute pass over the panes.

use twinpass_device::tape;
use twinpass_frame::Frame;
use twinpass_frame::passes::Pass;

use crate::explain::{self, Inquiry};

/// Each pane has a dispatch of its own, whose invocations are counted from its first texel.
pub(super) fn follow(
    inquiry: &Inquiry,
    frozen: &tape::Pass,
    pass: &Pass,
    frame: &Frame,
    texel @ [x, y]: [u32; 2],
) -> explain::Pass {
    let mut found = explain::Pass { invocations: Vec::new(), ..inquiry.follow(frozen) };
    let areas = (0..frame.panes.len()).map(|pane| frame.area(pass, pane));
    match areas.filter(|it| it.pixels() > 0).enumerate().find(|(_, it)| it.contains(texel)) {
        None => found.notes.push("no pane is here, so it is left cleared".into()),
        Some((dispatch, area)) => {
            let id = [x - area.origin[0], y - area.origin[1], 0];
            match inquiry.invocations(frozen, id, Some(dispatch)) {
                Ok(invocations) => found.invocations = invocations,
                Err(cause) => found.notes.push(format!("its WGSL can't be traced: {cause}")),
            }
        }
    }
    found
}
