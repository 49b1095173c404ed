//! A ship that comes apart neither gains nor loses a pixel in doing so.

use twinpass_frame::passes::{Attachment, DEPTH, OBJECT_ID};
use twinpass_scene::Scene;
use twinpass_world::Break;

use super::{Finding, Trial};
use crate::Error;
use crate::harness::capture::Capture;
use crate::harness::faults::Planted;

/// The pixels at which a ship and its new debris have another depth than the intact ship. Depth is
/// zero only where nothing is drawn, so that is coverage too.
///
/// Any two pictures agree about a part that neither shows. So a view in which no debris is seen has
/// no verdict, unless it has a pixel to count.
pub(super) fn conservation(trial: &mut Trial) -> Result<Option<Finding>, Error> {
    let (mut wrong, mut shows_debris) = (Vec::new(), false);
    for Break { broken, intact, debris, .. } in trial.breaks {
        let after = draw(trial, broken, &[DEPTH, OBJECT_ID])?;
        let before = &draw(trial, intact, &[DEPTH])?[DEPTH];
        wrong.extend(before.differences(&after[DEPTH]).into_iter().map(|it| before.pixel(it)));
        let mut objects = after[OBJECT_ID].words.iter().filter_map(|id| id.checked_sub(1));
        shows_debris |= objects.any(|object| debris.contains(&(object as usize)));
    }
    Ok((shows_debris || !wrong.is_empty()).then(|| Finding::at(DEPTH, wrong)))
}

fn draw(trial: &mut Trial, scene: &Scene, wanted: &[Attachment]) -> Result<Capture, Error> {
    let frame = Planted::new(trial.planted.fault(), scene).frame(trial.shot, trial.leg);
    // Only a G-buffer has ids.
    trial.draw(&frame.shaded(twinpass_frame::Shading::Deferred), wanted)
}
