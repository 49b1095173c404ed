//! Sets up each picture of a target: plays the target to that tick, and plans what it then shows.

use std::borrow::Cow;

use twinpass_frame::Frame;
use twinpass_planet::{Limits, Stream, Viewer};
use twinpass_scene::{Moment, Planner, Scene, Shot};
use twinpass_world::limits::LAST_TICK;
use twinpass_world::{Break, Capture, World};

use super::faults::{self, Planted};
use super::target::Terms;
use super::{Fault, Settings, Target};
use crate::Error;

/// One picture, as it is and as the legs get it.
pub(super) struct Take<'a> {
    /// The number of its view.
    pub view: usize,
    /// Whether no other has run before it.
    pub is_first: bool,
    /// The scene as it was given, with no fault planted in how it is drawn.
    pub truth: &'a Planner<'a>,
    pub planted: &'a Planted<'a>,
    pub shot: &'a Shot,
    /// The ships that lost a part at this very tick.
    pub breaks: &'a [Break],
    /// What is shown, if it is played.
    pub world: Option<&'a World>,
    /// The hash of the world, if anything is simulated.
    pub state: Option<u64>,
    pub terms: &'a Terms,
}

/// Which picture to take.
#[derive(Clone, Copy)]
pub(super) struct Cue {
    pub view: usize,
    pub tick: u64,
    /// Its place among the scene's cameras and then its split screens.
    pub camera: usize,
}

impl Target {
    /// The views that `settings` ask for: at least one. They are a played target's captures, unless
    /// a tick is chosen; and otherwise each camera.
    pub(super) fn cues(&self, settings: &Settings) -> Result<Vec<Cue>, Error> {
        let scenario = self.scenario();
        let captures = match settings.chosen_tick() {
            None if self.is_played && !scenario.captures.is_empty() => scenario.captures.clone(),
            _ => {
                (0..self.cameras()).map(|camera| Capture { tick: settings.tick, camera }).collect()
            }
        };
        let cue = |(view, Capture { tick, camera })| Cue { view, tick, camera };
        let cues: Vec<_> = captures.into_iter().enumerate().map(cue).collect();
        let last = cues.len().checked_sub(1).ok_or_else(|| self.refusal("it has no camera"))?;
        match settings.view {
            None => Ok(cues),
            Some(view) if view <= last => Ok(vec![cues[view]]),
            Some(view) => Err(self.refusal(format!("there is no view {view}; the last is {last}"))),
        }
    }

    /// Gives `visit` each cue's take, in their order.
    pub(super) fn film(
        &self,
        cues: &[Cue],
        settings: &Settings,
        mut visit: impl FnMut(&Take) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if let Some(Cue { tick, .. }) = cues.iter().find(|it| self.is_played && it.tick > LAST_TICK)
        {
            return Err(self.refusal(format!("tick {tick} is past the last, {LAST_TICK}")));
        }
        let (lit, stylist) = (self.lit(settings)?, settings.look.load()?);
        let (mut player, mut is_first) = (Player::new(&lit, settings.fault)?, true);
        // A planet is streamed for one camera at a time.
        let mut stream =
            self.scenario().planet.clone().map(|it| Stream::new(it, Limits::default()));
        let is_shared = stream.is_none();
        for together in cues.chunk_by(|a, b| is_shared && (!self.is_played || a.tick == b.tick)) {
            let Showing { mut scene, breaks, state } = player.at(together[0].tick)?;
            if let Some(stream) = &mut stream {
                let shot = self.shot(&scene, together[0], settings)?;
                stream.update(&Viewer::new(&shot.cameras[0], scene.anchor, shot.size));
                stream.show(scene.to_mut());
            }
            let (scene, breaks, world) = (&stylist.styled(scene), &breaks, player.world.as_ref());
            let edited = faults::edit_scene(settings.fault, scene)?;
            let planted = &Planted::new(settings.fault, &edited);
            // Loading a scene hashes all that it holds, so it is done twice only if it must be.
            let unedited = matches!(edited, Cow::Owned(_)).then(|| Planner::new(scene));
            let truth = unedited.as_ref().unwrap_or(planted.planner());
            for &cue in together {
                let (shot, terms) = (&self.shot(scene, cue, settings)?, &self.terms);
                let (view, is_first) = (cue.view, std::mem::take(&mut is_first));
                visit(&Take { view, is_first, truth, planted, shot, breaks, world, state, terms })?;
            }
        }
        Ok(())
    }

    /// What its last view draws.
    pub(crate) fn last_frame(&self, settings: &Settings) -> Result<Frame, Error> {
        let (cues, mut frame) = (self.cues(settings)?, None);
        self.film(&cues[cues.len() - 1..], settings, |take| {
            frame = Some(take.truth.frame(take.shot));
            Ok(())
        })?;
        Ok(frame.expect("there was one cue"))
    }

    /// All that it shows at tick 0.
    pub(super) fn opening(&self) -> Result<Cow<'_, Scene>, Error> {
        Ok(Player::new(self, None)?.at(0)?.scene)
    }

    fn cameras(&self) -> usize {
        match self.scenario().cameras.len() {
            paths @ 1.. if self.is_played => paths,
            _ => self.stage().views().count(),
        }
    }

    fn shot(&self, scene: &Scene, cue: Cue, settings: &Settings) -> Result<Shot, Error> {
        super::samples::check_size(scene.shading, self.size(settings))
            .map_err(|it| self.refusal(it))?;
        if let Some(clip) = &settings.clip {
            let clips = scene.clips();
            if !clips.iter().any(|it| it.to_lowercase() == clip.to_lowercase()) {
                return Err(self.refusal(match clips[..] {
                    [] => format!("there is no clip `{clip}`, or any other"),
                    _ => super::no_such("clip", clip, &clips),
                }));
            }
        }
        let missing = || self.refusal(format!("there is no camera {}", cue.camera));
        let shot = scene.shot(cue.camera, self.size(settings)).ok_or_else(missing)?;
        let moment = Moment { tick: cue.tick, clip: settings.clip.clone() };
        Ok(Shot { moment, ..shot })
    }
}

/// Plays a target as far as it is asked to.
struct Player<'a> {
    target: &'a Target,
    fault: Option<Fault>,
    world: Option<World>,
    /// That world a tick before, if it has had one.
    earlier: Option<World>,
}

/// What a target shows at one tick.
struct Showing<'a> {
    scene: Cow<'a, Scene>,
    breaks: Vec<Break>,
    state: Option<u64>,
}

impl<'a> Player<'a> {
    fn new(target: &'a Target, fault: Option<Fault>) -> Result<Self, Error> {
        match fault {
            Some(fault) if fault.needs_debris() && !target.is_simulated() => Err(fault.misfit()),
            _ => Ok(Self { target, fault, world: None, earlier: None }),
        }
    }

    /// To go back to an earlier tick, it starts again.
    fn at(&mut self, tick: u64) -> Result<Showing<'a>, Error> {
        let target = self.target;
        if !target.is_played {
            let scene = Cow::Borrowed(target.stage());
            return Ok(Showing { scene, breaks: Vec::new(), state: None });
        }
        let world = match self.world.take() {
            Some(world) if world.tick() <= tick => world,
            _ => World::new(target.scenario()).map_err(|cause| target.refusal(cause))?,
        };
        let world = self.world.insert(world);
        while world.tick() < tick {
            if world.tick() + 1 == tick {
                self.earlier = Some(world.clone());
            }
            world.play();
        }
        let mut presented = faults::present(self.fault, world);
        if let Some(earlier) = self.earlier.as_ref().filter(|it| it.tick() + 1 == tick) {
            presented.scene.past = world.past(earlier, &presented.scene);
        }
        let state = target.is_simulated().then(|| world.hash());
        Ok(Showing { scene: Cow::Owned(presented.scene), breaks: presented.breaks, state })
    }
}
