//! Crowds: many instances of a character whose clips are baked into a texture.
//!
//! A member costs no skinning job and no draw of its own. All that differs from one to the next is
//! its place, two frames of the bake and the weight between them.

mod follow;
mod reach;
mod records;
mod stray;
mod truth;

use std::sync::Arc;

use glam::DAffine3;
use twinpass_frame::{Bake, Deform, Material};

pub use self::records::{followed, pack_vertex, unpack_vertex, widened};
pub use self::stray::posed_error;
pub use self::truth::{Origin, Provenance, TrueVertex};
use crate::{Bounds, Detail, Moment};

/// The members that share one character, and so one draw for each of its levels.
#[derive(Clone, Debug)]
pub struct Crowd {
    /// What they look like, and what they can do.
    pub character: Arc<Character>,
    /// Where each is, and what it does.
    pub members: Vec<Member>,
}

/// One instance of a character. It plays its clip over and over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Member {
    /// Its place.
    pub world_from_model: DAffine3,
    /// Which of the character's clips it plays.
    pub clip: usize,
    /// How far into the clip it is at tick 0.
    pub start_s: f64,
    /// The seconds of the clip that pass in one of the scene's.
    pub rate: f64,
}

/// One mesh and one material, with every frame of its clips.
#[derive(Clone, Debug)]
pub struct Character {
    /// What reports call it.
    pub name: String,
    /// The full mesh, and at most one lighter. Each is [`Deform::Bones`] or [`Deform::Vertices`].
    pub detail: Arc<Detail>,
    /// The paint.
    pub material: Arc<Material>,
    /// What the frames of its bakes are.
    pub reel: Reel,
    /// What it was baked from, if that is at hand and the bake gave none of its motion up.
    pub provenance: Option<Provenance>,
    /// For each clip, round every level in every frame.
    bounds: Vec<Bounds>,
}

/// The frames of a bake: each clip's in turn.
#[derive(Clone, Debug, PartialEq)]
pub struct Reel {
    /// At least one.
    pub clips: Vec<BakedClip>,
    /// Whether a moment between two frames mixes them. If not, it shows the earlier.
    pub interpolated: bool,
}

/// One clip's frames. They are evenly spaced, and include both of its ends.
#[derive(Clone, Debug, PartialEq)]
pub struct BakedClip {
    /// The name that [`Moment::clip`] picks it by.
    pub name: String,
    /// From its first frame to its last.
    pub duration_s: f64,
    /// At least one.
    pub frames: u32,
}

/// Where a member is in its character's bake.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BakedPose {
    /// The first records of the two frames to mix.
    pub first: [u32; 2],
    /// The weight of the second.
    pub blend: f32,
    /// Round the member throughout its clip, in model space.
    pub bounds: Bounds,
}

/// Two neighbouring frames of one clip, counted from its start, and the weight of the second.
#[derive(Clone, Copy)]
struct Cue {
    clip: usize,
    frames: [u32; 2],
    blend: f32,
}

impl Character {
    /// A character with no [`provenance`](Self::provenance).
    ///
    /// # Panics
    /// If a level isn't baked, or names a bone or a vertex that the reel's frames don't hold.
    pub fn new(name: String, detail: Detail, material: Arc<Material>, reel: Reel) -> Self {
        let bounds = reach::of_clips(&detail, &reel);
        Self { name, detail: Arc::new(detail), material, reel, provenance: None, bounds }
    }

    /// The names of its clips, in order.
    pub fn clip_names(&self) -> impl Iterator<Item = &str> {
        self.reel.clips.iter().map(|clip| &*clip.name)
    }

    /// Round it in every frame of a clip, in model space.
    pub fn bounds(&self, clip: usize) -> Bounds {
        self.bounds[clip]
    }

    /// What the vertex stage needs to pose one level of `member`.
    pub fn pose(&self, member: &Member, moment: &Moment, level: usize) -> BakedPose {
        let Cue { clip, frames, blend } = self.reel.cue(member, moment);
        let records = self.reel.records_per_frame(&self.detail.levels[level].deform);
        let first_frame: u32 = self.reel.clips[..clip].iter().map(|it| it.frames).sum();
        let first = frames.map(|frame| (first_frame + frame) * records as u32);
        BakedPose { first, blend, bounds: self.bounds[clip] }
    }
}

impl Reel {
    /// The number of the first clip of this name, in exactly these letters or else in any case.
    pub fn clip(&self, name: &str) -> Option<usize> {
        let first = |is_it: &dyn Fn(&str) -> bool| self.clips.iter().position(|it| is_it(&it.name));
        first(&|it| it == name).or_else(|| first(&|it| it.to_lowercase() == name.to_lowercase()))
    }

    /// How many frames its clips have between them.
    pub fn frames(&self) -> usize {
        self.clips.iter().map(|clip| clip.frames as usize).sum()
    }

    /// Each frame's clip and its time there, in the order that they are stored.
    pub fn times_s(&self) -> impl Iterator<Item = (usize, f64)> {
        let clips = self.clips.iter().enumerate();
        clips.flat_map(|(number, it)| (0..it.frames).map(move |frame| (number, it.time_s(frame))))
    }

    /// How many bones or vertices each frame of a level's bake has.
    pub fn records_per_frame(&self, deform: &Deform) -> usize {
        let records = deform.bake().map_or(0, |bake| match &**bake {
            Bake::Bones(bones) => bones.len(),
            Bake::Vertices(vertices) => vertices.len(),
        });
        records / self.frames()
    }

    fn cue(&self, member: &Member, moment: &Moment) -> Cue {
        let clip = moment.clip.as_deref().and_then(|name| self.clip(name)).unwrap_or(member.clip);
        let BakedClip { duration_s, frames, .. } = self.clips[clip];
        if frames == 1 {
            return Cue { clip, frames: [0; 2], blend: 0.0 };
        }
        let time_s = (member.start_s + member.rate * moment.seconds()).rem_euclid(duration_s);
        // Rounding to a fine grid keeps a time that is meant to be a frame's from falling just
        // short of it, and the weight from being a denormal.
        let steps = (time_s / duration_s * f64::from(frames - 1) * STEPS_PER_FRAME).round();
        let position = steps / STEPS_PER_FRAME % f64::from(frames - 1);
        let earlier = position as u32;
        if self.interpolated {
            Cue { clip, frames: [earlier, earlier + 1], blend: position.fract() as f32 }
        } else {
            Cue { clip, frames: [earlier; 2], blend: 0.0 }
        }
    }
}

/// The weights that a second frame may have. Each is exact in an `f32`, and so is one minus it.
const STEPS_PER_FRAME: f64 = 65536.0;

impl BakedClip {
    /// The time that one of its frames shows.
    pub fn time_s(&self, frame: u32) -> f64 {
        self.duration_s * (f64::from(frame) / f64::from((self.frames - 1).max(1)))
    }
}
