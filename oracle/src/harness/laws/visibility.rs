//! The checks of any right frame's depth, ids and numbers.

use twinpass_frame::passes::{DEPTH, OBJECT_ID};
use twinpass_picture::checks::{self, Visibility};

use super::{Finding, Trial};
use crate::Error;

pub(super) fn prepass_agreement(trial: &mut Trial) -> Result<Option<Finding>, Error> {
    let Some(seen) = visibility(trial) else { return Ok(super::forward::unshaded(trial.capture)) };
    Ok(Some(Finding::within(seen.ids, seen.prepass_disagreements())))
}

/// In a scene with no ground and nothing marked solid, it falls back on the enclosed background.
pub(super) fn holes(trial: &mut Trial) -> Result<Option<Finding>, Error> {
    let Some(seen) = visibility(trial) else { return Ok(None) };
    Ok(Some(match solids(trial) {
        _ if trial.truth.scene().ground.is_some() => {
            let holes = seen.holes(|id| is_solid(trial, id)).into_iter();
            Finding::within(seen.ids, holes.chain(super::planet::cracks(trial)).collect())
        }
        0 => Finding::within(seen.ids, seen.enclosed_background(|_| true)).only_reported(),
        _ => Finding::within(seen.ids, seen.holes(|id| is_solid(trial, id))),
    }))
}

pub(super) fn see_through(trial: &mut Trial) -> Result<Option<Finding>, Error> {
    let Some(seen) = visibility(trial) else { return Ok(None) };
    Ok((1..trial.truth.ids()).contains(&solids(trial)).then(|| {
        let background = seen.enclosed_background(|id| !is_solid(trial, id));
        Finding::within(seen.ids, background).only_reported()
    }))
}

pub(super) fn finite(trial: &mut Trial) -> Result<Option<Finding>, Error> {
    let texels = trial.capture.iter().map(|(attachment, picture)| {
        (attachment, checks::not_finite(picture).into_iter().map(|it| picture.pixel(it)).collect())
    });
    Ok(Some(Finding::across(texels)))
}

/// Only a G-buffer has ids.
fn visibility<'a>(trial: &Trial<'a>) -> Option<Visibility<'a>> {
    Some(Visibility { depth: &trial.capture[DEPTH], ids: trial.capture.get(OBJECT_ID)? })
}

fn solids(trial: &Trial) -> usize {
    trial.truth.scene().objects.iter().filter(|object| object.solid).count()
}

fn is_solid(trial: &Trial, id: u32) -> bool {
    trial.truth.scene().objects.get(id as usize - 1).is_some_and(|object| object.solid)
}
