//! `[[crowds]]`: characters that walk under the simulation.

use std::sync::Arc;

use glam::{DAffine3, DVec2, DVec3};
use serde::Deserialize;
use twinpass_scene::Scene;
use twinpass_scene::crowd::Character;
use twinpass_studio::document::{Document, Spanned, printable};
use twinpass_studio::{Options, Subject};
use twinpass_world::{Band, Element, Gait, Prop};

use crate::Result;
use crate::catalogue::{Catalogue, Look, Thing};
use crate::draft::Draft;
use crate::instances::{Load, clip_among, moved};
use crate::limits::COPIES;
use crate::values::{Damping, Each, Length, Point, Speed, Whole};

/// Each character's room where no size is given, in squares of its stature.
const ROOM: f64 = 2.0;
/// The pace of a clip whose feet don't show one, in statures a second: a person's stroll and run.
const PACES: [f64; 2] = [0.75, 2.0];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Crowd {
    of: Spanned<String>,
    count: Whole<1, COPIES>,
    #[serde(default)]
    centre: Point,
    size_m: Option<Each<Length, 2>>,
    idle: Option<Spanned<String>>,
    walk: Option<Spanned<String>>,
    walk_m_s: Option<Speed>,
    run: Option<Spanned<String>>,
    run_m_s: Option<Speed>,
    prop: Option<Carried>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Carried {
    of: Spanned<String>,
    pivot: Point,
    length_m: Option<Length>,
    damping_per_s: Option<Damping>,
}

pub fn add(entry: &Spanned<Crowd>, catalogue: &mut Catalogue, draft: &mut Draft) -> Result<()> {
    let (crowd, at, document) = (entry.get_ref(), entry.span(), draft.document);
    let Whole(count) = crowd.count;
    draft.tallies.walkers.add(count as usize, 1, document, at.clone())?;
    let character = character(catalogue.things.get(&crowd.of, document)?, &crowd.of, draft)?;
    Load::of(&Look::Baked(character.clone())).count(count as usize, draft, &at)?;
    let prop = crowd.prop.as_ref().map(|it| it.prop(count, catalogue, draft)).transpose()?;

    let band = Band { prop, ..crowd.band(character, document)? };
    let half_m = DVec3::new(band.half_size_m.x, 0.0, band.half_size_m.y);
    let reach = band.character.bounds(band.idle_clip).widened(half_m);
    draft.scenery = draft.scenery.union(reach.transformed(DAffine3::from_translation(band.centre)));
    draft.origins.push((Element::Band(draft.scenario.bands.len()), at));
    draft.scenario.bands.push(band);
    Ok(())
}

impl Crowd {
    fn band(&self, character: Arc<Character>, document: &Document) -> Result<Band> {
        let clips = Vec::from_iter(character.clip_names());
        let clip = |given: &Option<Spanned<String>>, word| match given {
            Some(name) => clip_among(name, &clips, document).map(Some),
            None => Ok(guess(word, &clips)),
        };
        let idle_clip = clip(&self.idle, "idle")?.unwrap_or(0);
        let stature_m = 2.0 * character.bounds(idle_clip).half_size().max_element();
        let gait = |clip: usize, given: Option<Speed>, pace: f64| {
            let measured = || Some(character.stride_speed_m_s(clip)).filter(|&it| it > 0.0);
            let speed_m_s = given.map(|it| it.0).or_else(measured).unwrap_or(pace * stature_m);
            Gait { clip, speed_m_s }
        };
        let walk = gait(clip(&self.walk, "walk")?.unwrap_or(0), self.walk_m_s, PACES[0]);
        // A speed with no clip of its own is run with the walk's.
        let run = clip(&self.run, "run")?.or(self.run_m_s.map(|_| walk.clip));
        let run = run.map(|clip| gait(clip, self.run_m_s, PACES[1]));

        let Whole(count) = self.count;
        let roomy_m = DVec2::splat((ROOM * f64::from(count.max(8))).sqrt() * stature_m);
        let size_m = self.size_m.map_or(roomy_m, |Each(sides)| sides.map(|it| it.0).into());
        let (centre, half_size_m) = (self.centre.0, size_m / 2.0);
        Ok(Band { character, count, centre, half_size_m, idle_clip, walk, run, prop: None })
    }
}

/// The clip with the shortest name that has `word` in it, so `Idle` before `Jump_Idle`.
fn guess(word: &str, clips: &[&str]) -> Option<usize> {
    let fitting = (0..clips.len()).filter(|&it| clips[it].to_lowercase().contains(word));
    fitting.min_by_key(|&it| clips[it].len())
}

/// The character that a model gives, baked the first time that it is asked for.
fn character(thing: &mut Thing, of: &Spanned<String>, draft: &mut Draft) -> Result<Arc<Character>> {
    let refuse = |problem| Err(draft.document.error_at(of.span(), problem));
    match (&thing.look, &thing.baked) {
        (_, Some(character)) => Ok(character.clone()),
        (Look::Model(model), None) => {
            Ok(thing.baked.insert(bake(model, thing.stance, of, draft)?).clone())
        }
        (Look::Baked(character), None) if thing.stance == DAffine3::IDENTITY => {
            Ok(character.clone())
        }
        (Look::Baked(_), None) => refuse(
            "a bake file walks only as it was baked; name the glTF file instead, \
             or remove the model's `scale`, `rotation_deg` and `offset`",
        ),
        (Look::Shape { .. }, None) => refuse("a shape can't walk; name an animated model"),
    }
}

fn bake(
    model: &Scene,
    stance: DAffine3,
    of: &Spanned<String>,
    draft: &mut Draft,
) -> Result<Arc<Character>> {
    let mut subject = Subject::model(printable(of.get_ref()), model);
    for root in Arc::make_mut(&mut subject.rig).nodes.iter_mut().filter(|it| it.parent.is_none()) {
        root.matrix = stance * root.matrix;
    }
    let mut baking = twinpass_studio::bake(&[subject], &Options::default())
        .map_err(|refusal| draft.document.error_at(of.span(), refusal))?;
    baking.warnings.iter().for_each(|warning| draft.warn(of.span(), warning));
    Ok(baking.characters.remove(0))
}

impl Carried {
    /// The thing hangs with its origin `length_m` under the pivot.
    fn prop(&self, copies: u32, catalogue: &mut Catalogue, draft: &mut Draft) -> Result<Prop> {
        let thing = catalogue.things.get(&self.of, draft.document)?;
        let is_still = match &thing.look {
            Look::Shape { .. } => true,
            Look::Model(model) => model.figures.is_empty(),
            Look::Baked(_) => false,
        };
        if !is_still {
            let problem = "a prop is a shape, or a model with no animation";
            return Err(draft.document.error_at(self.of.span(), problem));
        }
        Load::of(&thing.look).count(copies as usize, draft, &self.of.span())?;
        let length_m = self.length_m.map_or(0.3, |it| it.0);
        let hung = DAffine3::from_translation(DVec3::NEG_Y * length_m) * thing.stance;
        Ok(Prop {
            objects: moved(thing.look.objects(), hung).collect(),
            pivot: self.pivot.0,
            length_m,
            damping_per_s: self.damping_per_s.map_or(1.5, |it| it.0),
        })
    }
}
