//! Changes that must not change a bit: moving the scene, and switching an optimisation off.

use twinpass_frame::passes::{self, Attachment};
use twinpass_frame::{Draw, Effects, Frame, Pane, Sight, Skin};
use twinpass_scene::{Optimisations, Shot};

use super::{Finding, Trial};
use crate::Error;
use crate::harness::capture::Capture;
use crate::harness::{Leg, faults};

/// A scene is moved this far along each axis to check that nothing depends on the origin.
const FAR_M: f64 = 1e6;

pub(super) fn origin_invariance(trial: &mut Trial) -> Result<Option<Finding>, Error> {
    // Away from the camera's own side of the origin, so that no coordinate is large already.
    let offset_m = trial.shot.cameras[0].position.signum() * -FAR_M;
    let mut far = trial.truth.scene().clone();
    (far.cameras, far.splits) = (trial.shot.cameras.clone(), Vec::new());
    let far = far.translated(offset_m);
    let shot = Shot { cameras: far.cameras.clone(), ..trial.shot.clone() };
    let far = faults::edit_scene(trial.planted.fault(), &far)?;
    let frame = faults::Planted::new(trial.planted.fault(), &far).frame(&shot, trial.leg);
    changes(trial, &frame, &Vec::from_iter(passes::attachments()))
}

pub(super) fn culling(trial: &mut Trial) -> Result<Option<Finding>, Error> {
    // Without culling more is skinned, so only the pictures can be the same.
    let pictures: Vec<_> = passes::attachments().filter(|it| !it.is_buffer()).collect();
    without(trial, |it| &mut it.culling, &pictures)
}

pub(super) fn instancing(trial: &mut Trial) -> Result<Option<Finding>, Error> {
    let all: Vec<_> = passes::attachments().collect();
    without(trial, |it| &mut it.instancing, &all)
}

/// The trial's own capture had no memory reused. It applies where effects make that worth while.
pub(super) fn aliasing(trial: &mut Trial) -> Result<Option<Finding>, Error> {
    let &mut Trial { frame, capture, leg, planted, .. } = trial;
    if frame.effects == Effects::default() {
        return Ok(None);
    }
    let lifetimes = &planted.lifetimes(frame);
    let mut redrawn = vec![trial.legs.capture_poisoned(leg, frame, lifetimes)?];
    // Then once as an application would, since stopping between passes could hide a missing barrier.
    if matches!(leg, Leg::Reference | Leg::Shipped) {
        redrawn.push(trial.legs.capture_kept(leg, frame, lifetimes)?);
    }
    redrawn.iter_mut().for_each(|it| planted.edit_capture(leg, it));
    let pictures = redrawn.iter().flat_map(Capture::iter);
    Ok(Some(Finding::across(pictures.map(|(it, picture)| {
        let places = picture.differences(&capture[it]).into_iter();
        (it, places.map(|place| picture.pixel(place)).collect())
    }))))
}

/// The texels of the `compared` attachments that change when an optimisation is switched off.
pub(super) fn without(
    trial: &mut Trial,
    optimisation: fn(&mut Optimisations) -> &mut bool,
    compared: &[Attachment],
) -> Result<Option<Finding>, Error> {
    let mut shot = trial.shot.clone();
    *optimisation(&mut shot.optimisations) = false;
    changes(trial, &trial.plan(&shot), compared)
}

fn changes(
    trial: &mut Trial,
    frame: &Frame,
    compared: &[Attachment],
) -> Result<Option<Finding>, Error> {
    if is_same(trial.frame, frame) {
        return Ok(Some(Finding::across([])));
    }
    let (before, after) = (trial.capture, trial.draw(frame, compared)?);
    let texels = |it| match (before.get(it), after.get(it)) {
        (Some(ours), Some(theirs)) if ours.size == theirs.size => {
            ours.differences(theirs).into_iter().map(|place| ours.pixel(place)).collect()
        }
        // With nothing blended in view it is idle, and its readers get the same from the lit image.
        _ if it == passes::COMPOSITE => Vec::new(),
        // The attachments of an idle pass stand for zeros.
        (ours, theirs) => Vec::from_iter(ours.into_iter().chain(theirs).flat_map(|picture| {
            let written = (0..picture.len()).filter(|&it| picture.texel(it).words != [0; 4]);
            written.map(|place| picture.pixel(place))
        })),
    };
    Ok(Some(Finding::across(compared.iter().map(|&it| (it, texels(it))))))
}

/// Whether two frames of one scene hold the same bits, so that no renderer can tell them apart.
fn is_same(a: &Frame, b: &Frame) -> bool {
    fn all<T>(a: &[T], b: &[T], same: impl Fn(&T, &T) -> bool) -> bool {
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
    }
    fn bits<T: bytemuck::Pod>(a: &[T], b: &[T]) -> bool {
        bytemuck::cast_slice::<T, u8>(a) == bytemuck::cast_slice::<T, u8>(b)
    }
    let same_draw = |a: &Draw, b: &Draw| {
        let key = |it: &Draw| (it.objects.clone(), it.mirrored, it.mesh.indices.len());
        key(a) == key(b)
    };
    let same_sight = |a: &Sight, b: &Sight| {
        a.area == b.area && bits(&[a.view], &[b.view]) && all(&a.draws, &b.draws, same_draw)
    };
    let same_pane = |a: &Pane, b: &Pane| {
        same_sight(&a.sight, &b.sight)
            && all(&a.blended, &b.blended, same_draw)
            && all(&a.cascades, &b.cascades, same_sight)
            && all(&a.lamps, &b.lamps, |a, b| {
                a.scissor == b.scissor && bits(&[a.light], &[b.light])
            })
    };
    let same_skin = |a: &Skin, b: &Skin| {
        a.id == b.id && bits(&a.bones, &b.bones) && bits(&a.morph_weights, &b.morph_weights)
    };
    bits(&a.objects, &b.objects)
        && all(&a.panes, &b.panes, same_pane)
        && a.effects.terrain == b.effects.terrain
        && all(&a.skins, &b.skins, same_skin)
}
