//! The baker: rigs in, characters out.
//!
//! Each rig's parts are merged into one mesh with one material. Rigs whose bones move alike form a
//! troupe, which keeps one set of bones and shares one bake. Every limit is checked before any
//! frame is stored.

mod atlas;
mod error;
mod frames;
mod light;
mod merge;
mod paint;
mod pivots;
mod prune;
mod subject;

use std::ops::RangeInclusive;
use std::sync::Arc;

use rayon::prelude::*;
use twinpass_frame::{Bake, Bone, Deform, Mesh, Rigging};
use twinpass_scene::crowd::{Character, Provenance, Reel};
use twinpass_scene::{Detail, Level, Simplified};

pub use self::error::{BakeError, Defect};
use self::merge::Merged;
use self::pivots::Pivots;
use self::prune::Pruned;
pub use self::subject::Subject;
use crate::limits;

const FRAMES_PER_SECOND: RangeInclusive<f64> = 0.1..=1000.0;
const MOST_WEIGHTS: usize = 8;
const VERTEX_BYTES: u64 = size_of::<[u32; 3]>() as u64;

/// How to bake.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// From 0.1 to 1,000. Each clip gets the whole number of steps that comes nearest.
    pub frames_per_second: f64,
    /// The most bones to keep, if not all that move a vertex.
    pub bones: Option<usize>,
    /// The most bones that one vertex follows, from 1 to 8.
    pub weights: usize,
    /// Whether a moment between two frames mixes them.
    pub interpolated: bool,
    /// Whether to store every vertex of every frame, rather than every bone. That keeps morph
    /// targets and every bone and weight.
    pub per_vertex: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            frames_per_second: 30.0,
            bones: None,
            weights: MOST_WEIGHTS,
            interpolated: true,
            per_vertex: false,
        }
    }
}

/// What [`bake`] made.
#[derive(Clone, Debug)]
pub struct Baking {
    /// One for each subject, in order.
    pub characters: Vec<Arc<Character>>,
    /// Which of them share their bones.
    pub troupes: Vec<Troupe>,
    /// What couldn't be kept, each with its subject's name.
    pub warnings: Vec<String>,
}

/// Characters with the same skeleton and clips.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Troupe {
    /// Indices into [`Baking::characters`].
    pub characters: Vec<usize>,
    /// The bones that a bone bake of them holds.
    pub bones: usize,
    /// The memory that their frames take either way.
    pub tally: Tally,
}

/// The memory that baked frames take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// At 48 bytes for each bone and frame, once for a whole troupe.
    pub bone_baked_bytes: u64,
    /// At 12 bytes for each vertex and frame of each character's full level.
    pub vertex_baked_bytes: u64,
}

/// Bakes each subject into a character of one material and at most two levels.
///
/// # Errors
/// If an option is out of range, or a subject has no clips or no triangles or is over a limit.
pub fn bake(subjects: &[Subject], options: &Options) -> Result<Baking, BakeError> {
    options.check()?;
    limits::CHARACTERS.check(subjects.len())?;
    let mut drafts = in_order(subjects.par_iter().map(|it| it.tried(Draft::new(it, options))))?;

    let (mut troupes, mut skeletons, mut all_bytes) = (Vec::new(), Vec::new(), 0);
    for characters in alike(&drafts) {
        let (first, cast) = (&drafts[characters[0]], characters.iter().map(|&it| &drafts[it]));
        let meshes = Vec::from_iter(cast.clone().map(|it| &it.merged));
        let pruned = Pruned::new(&first.pivots, &first.subject.rig, &first.reel, &meshes, options);
        let tally = Tally {
            bone_baked_bytes: (first.reel.frames() * pruned.kept.len() * size_of::<Bone>()) as u64,
            vertex_baked_bytes: cast.clone().map(Draft::vertex_baked_bytes).sum(),
        };
        for draft in cast {
            let own = [tally.bone_baked_bytes, draft.vertex_baked_bytes()];
            draft.subject.tried(limits::BAKED_BYTES.check(own[usize::from(options.per_vertex)]))?;
        }
        all_bytes +=
            if options.per_vertex { tally.vertex_baked_bytes } else { tally.bone_baked_bytes };
        troupes.push(Troupe { characters, bones: pruned.kept.len(), tally });
        skeletons.push(pruned);
    }
    limits::ALL_BAKED_BYTES.check(all_bytes)?;

    let mut shared = vec![None; drafts.len()];
    for (troupe, pruned) in troupes.iter().zip(&skeletons).filter(|_| !options.per_vertex) {
        let Draft { subject, pivots, reel, .. } = &drafts[troupe.characters[0]];
        let bake = subject.tried(frames::of_bones(&subject.rig, reel, pivots, &pruned.kept))?;
        let bake = Arc::new(bake);
        troupe.characters.iter().for_each(|&it| shared[it] = Some((pruned, bake.clone())));
    }
    let characters = in_order(drafts.par_iter_mut().zip(shared).map(|(draft, shared)| {
        let character = match shared {
            Some((pruned, bake)) => draft.bone_baked(pruned, &bake, options.weights),
            None => draft.vertex_baked(),
        };
        draft.subject.tried(character.map(Arc::new))
    }))?;
    let warnings = drafts.iter().flat_map(|Draft { subject, warnings, .. }| {
        warnings.iter().map(|warning| format!("{}: {warning}", subject.name))
    });
    Ok(Baking { characters, troupes, warnings: warnings.collect() })
}

impl Baking {
    /// The memory of all its troupes.
    pub fn tally(&self) -> Tally {
        let tallies = self.troupes.iter().map(|troupe| troupe.tally);
        Tally {
            bone_baked_bytes: tallies.clone().map(|it| it.bone_baked_bytes).sum(),
            vertex_baked_bytes: tallies.map(|it| it.vertex_baked_bytes).sum(),
        }
    }
}

impl Tally {
    /// How many times more memory the vertices take than the bones.
    pub fn ratio(self) -> f64 {
        self.vertex_baked_bytes as f64 / self.bone_baked_bytes as f64
    }
}

impl Options {
    fn check(&self) -> Result<(), BakeError> {
        let refuse = |option, value: f64, range| Err(BakeError::Option { option, value, range });
        if !FRAMES_PER_SECOND.contains(&self.frames_per_second) {
            refuse("the frame rate", self.frames_per_second, "from 0.1 to 1000")
        } else if self.bones == Some(0) {
            refuse("the number of bones", 0.0, "at least 1")
        } else if !(1..=MOST_WEIGHTS).contains(&self.weights) {
            refuse("the number of weights", self.weights as f64, "from 1 to 8")
        } else {
            Ok(())
        }
    }
}

/// A subject with everything but its frames.
struct Draft<'a> {
    subject: &'a Subject,
    reel: Reel,
    pivots: Pivots,
    /// Equal for subjects whose pivots are in the same places in every frame.
    fingerprint: u128,
    merged: Merged,
    light: Option<Simplified>,
    warnings: Vec<String>,
}

impl<'a> Draft<'a> {
    fn new(subject: &'a Subject, options: &Options) -> Result<Self, Defect> {
        let (rig, mut warnings) = (&*subject.rig, Vec::new());
        let reel = frames::reel(rig, options)?;
        let pivots = Pivots::new(rig)?;
        let merged = Merged::new(rig, &pivots, &mut warnings)?;
        let light = light::level(rig, &reel, &merged);
        if !rig.lights.is_empty() {
            warnings.push("its lights are left out, since a crowd carries none".into());
        }
        let fingerprint = frames::fingerprint(rig, &reel, &pivots);
        Ok(Self { subject, reel, pivots, fingerprint, merged, light, warnings })
    }

    fn vertex_baked_bytes(&self) -> u64 {
        self.reel.frames() as u64 * self.merged.origins.len() as u64 * VERTEX_BYTES
    }

    fn bone_baked(
        &mut self,
        pruned: &Pruned,
        bake: &Arc<Bake>,
        weights: usize,
    ) -> Result<Character, Defect> {
        let mut whole = pruned.rebind(&mut self.merged, weights);
        if frames::morphs(&self.subject.rig) {
            let warning = "its morph targets stay at rest, since only a per-vertex bake holds them";
            self.warnings.push(warning.into());
            whole = false;
        }
        frames::within_reach(self.merged.mesh.positions.as_flattened())?;
        let Merged { mesh, influences, .. } = &self.merged;
        self.character(mesh, whole, |vertices| {
            let rigging = Rigging { influences: pick(influences, vertices), morphs: Vec::new() };
            Ok(Deform::Bones(Arc::new(rigging), bake.clone()))
        })
    }

    fn vertex_baked(&mut self) -> Result<Character, Defect> {
        let character = self.character(&self.merged.at_rest, true, |vertices| {
            let origins = pick(&self.merged.origins, vertices);
            let bake = frames::of_vertices(&self.subject.rig, &self.reel, &origins)?;
            Ok(Deform::Vertices(Arc::new(bake)))
        })?;
        self.warnings.extend(frames::vertex_losses(&character, &self.merged.at_rest));
        Ok(character)
    }

    /// The character whose levels are cut from `mesh`. `deform` is given each one's vertices, and
    /// `whole` says whether they still move just as the rig's do.
    fn character(
        &self,
        mesh: &Mesh,
        whole: bool,
        deform: impl Fn(&[u32]) -> Result<Deform, Defect>,
    ) -> Result<Character, Defect> {
        let all = Vec::from_iter(0..mesh.positions.len() as u32);
        let light = self.light.as_ref().map(|it| (&it.sources, &it.mesh.indices, it.error));
        let (mut levels, mut origins) = (Vec::new(), Vec::new());
        for (vertices, indices, error) in [(&all, &mesh.indices, 0.0)].into_iter().chain(light) {
            let mesh = Mesh {
                positions: pick(&mesh.positions, vertices),
                attributes: pick(&mesh.attributes, vertices),
                indices: indices.clone(),
            };
            levels.push(Level { mesh: Arc::new(mesh), deform: deform(vertices)?, error });
            origins.push(pick(&self.merged.origins, vertices));
        }
        let Subject { name, rig } = self.subject.clone();
        let detail = Detail { light: levels.len() - 1, levels };
        let material = self.merged.material.clone();
        let mut character = Character::new(name, detail, material, self.reel.clone());
        character.provenance = whole.then_some(Provenance { rig, origins });
        Ok(character)
    }
}

/// The numbers of the drafts, in groups that can share a bake.
fn alike(drafts: &[Draft]) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (number, draft) in drafts.iter().enumerate() {
        let is_like = |it: &Draft| it.fingerprint == draft.fingerprint && it.reel == draft.reel;
        match groups.iter_mut().find(|group| is_like(&drafts[group[0]])) {
            Some(group) => group.push(number),
            None => groups.push(vec![number]),
        }
    }
    groups
}

fn pick<T: Copy>(all: &[T], vertices: &[u32]) -> Vec<T> {
    vertices.iter().map(|&vertex| all[vertex as usize]).collect()
}

/// Every value, or else the first error, so that which is reported doesn't depend on the threads.
fn in_order<T: Send, E: Send>(
    results: impl IndexedParallelIterator<Item = Result<T, E>>,
) -> Result<Vec<T>, E> {
    results.collect::<Vec<_>>().into_iter().collect()
}
