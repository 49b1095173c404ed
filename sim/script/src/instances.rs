//! `[[instances]]`: copies of a shape or a model that stay where they are put.

use std::ops::Range;
use std::sync::Arc;

use glam::DAffine3;
use serde::Deserialize;
use twinpass_frame::Mesh;
use twinpass_scene::animation::{Figure, Part, Rig};
use twinpass_scene::crowd::{Character, Crowd, Member};
use twinpass_scene::{Object, Scene};
use twinpass_studio::document::{Document, Spanned, printable};
use twinpass_world::Element;

use crate::Result;
use crate::catalogue::{Catalogue, Look, painted};
use crate::draft::Draft;
use crate::limits::REACH_M;
use crate::places::{Place, Places};
use crate::values::{Rotation, Scale, Seconds};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Instance {
    of: Spanned<String>,
    #[serde(default)]
    position: Places,
    #[serde(default)]
    rotation_deg: Rotation,
    scale: Option<Scale>,
    material: Option<Spanned<String>>,
    obstacle: Option<bool>,
    clip: Option<Spanned<String>>,
    /// How far into its clip the first copy is at tick 0.
    #[serde(default)]
    start_s: Seconds,
    /// How much farther each next copy is.
    #[serde(default)]
    stagger_s: Seconds,
}

pub fn add(entry: &Spanned<Instance>, catalogue: &mut Catalogue, draft: &mut Draft) -> Result<()> {
    let (instance, at, document) = (entry.get_ref(), entry.span(), draft.document);
    let thing = catalogue.things.get(&instance.of, document)?;
    let repainted = match (&instance.material, &thing.look) {
        (None, _) => None,
        (Some(name), Look::Shape { object, .. }) => {
            Some(painted(object.mesh.clone(), catalogue.materials.get(name, document)?.clone()))
        }
        (Some(name), _) => {
            let problem = "a model keeps its own materials; only a shape takes `material`";
            return Err(document.error_at(name.span(), problem));
        }
    };
    let clip = instance.clip.as_ref().map(|it| clip(it, &thing.look, document)).transpose()?;
    Load::of(&thing.look).count(instance.position.count(), draft, &at)?;

    let places = instance.position.lay_out(&mut draft.seeds).into_iter();
    let places = Vec::from_iter(places.map(|place| instance.placed(place) * thing.stance));
    for &place in places.iter().filter(|_| !thing.bounds.is_empty()) {
        let bounds = thing.bounds.transformed(place);
        if bounds.low.min(-bounds.high).min_element() < -2.0 * REACH_M {
            let problem = "it reaches over 2,000 km from the origin; move it, or scale it down";
            return Err(document.error_at(at, problem));
        }
        draft.scenery = draft.scenery.union(bounds);
    }
    if instance.obstacle.unwrap_or(thing.obstacle) {
        add_obstacles(&thing.look, &places, draft, &at)?;
        let count = draft.scenario.obstacles.len();
        draft.names().obstacles.resize(count, printable(instance.of.get_ref()).into());
    }

    let stage = &mut draft.scenario.stage;
    let objects = repainted.as_ref().map_or(thing.look.objects(), std::slice::from_ref);
    stage.objects.extend(places.iter().flat_map(|&place| moved(objects, place)));
    match &thing.look {
        Look::Shape { .. } => {}
        Look::Model(model) => instance.add_figures(model, clip, &places, stage),
        Look::Baked(character) => stage.crowds.push(instance.crowd(character, clip, &places)),
    }
    Ok(())
}

/// `objects`, carried by `place`.
pub fn moved(objects: &[Object], place: DAffine3) -> impl Iterator<Item = Object> {
    let carry = move |it: &Object| place * it.world_from_model;
    objects.iter().map(move |it| Object { world_from_model: carry(it), ..it.clone() })
}

/// The number of the clip that has this name, in these letters or else in any case.
pub fn clip_among(name: &Spanned<String>, clips: &[&str], document: &Document) -> Result<usize> {
    document.choose(name, "clip", clips).or_else(|refusal| {
        let wanted = name.get_ref().to_lowercase();
        clips.iter().position(|it| it.to_lowercase() == wanted).ok_or(refusal)
    })
}

fn clip(name: &Spanned<String>, look: &Look, document: &Document) -> Result<usize> {
    let clips = match look {
        Look::Shape { .. } => Vec::new(),
        Look::Model(model) => model.figures.iter().flat_map(Figure::clip_names).collect(),
        Look::Baked(character) => character.clip_names().collect(),
    };
    clip_among(name, &clips, document)
}

/// Gives each place an obstacle: the shape itself, or a hull round the model.
fn add_obstacles(
    look: &Look,
    places: &[DAffine3],
    draft: &mut Draft,
    at: &Range<usize>,
) -> Result<()> {
    let Draft { document, scenario, tallies, origins, .. } = draft;
    let corners = match (look, look.points()) {
        (Look::Shape { .. }, corners) => corners,
        (_, points) if points.is_empty() => return Ok(()),
        (_, points) => {
            let hull = twinpass_studio::ship::hull(points.iter().map(|it| it.as_vec3()));
            hull.iter().map(|it| it.as_dvec3()).collect()
        }
    };
    tallies.obstacles.add(places.len(), 1, document, at.clone())?;
    tallies.obstacle_corners.add(places.len(), corners.len(), document, at.clone())?;
    for place in places {
        origins.push((Element::Obstacle(scenario.obstacles.len()), at.clone()));
        scenario.obstacles.push(corners.iter().map(|&it| place.transform_point3(it)).collect());
    }
    Ok(())
}

impl Instance {
    fn placed(&self, Place { position, heading, scale }: Place) -> DAffine3 {
        let (scale, rotation) = (Scale::or_one(self.scale) * scale, heading * self.rotation_deg.0);
        DAffine3::from_scale_rotation_translation(scale, rotation, position)
    }

    fn start_s(&self, copy: usize) -> f64 {
        self.start_s.0 + self.stagger_s.0 * copy as f64
    }

    /// Adds what a model has besides its objects: its lights, and the figure of all that moves.
    fn add_figures(
        &self,
        model: &Scene,
        clip: Option<usize>,
        places: &[DAffine3],
        stage: &mut Scene,
    ) {
        for (copy, &place) in places.iter().enumerate() {
            stage.lights.extend(model.lights.iter().map(|light| light.transformed(place)));
            stage.figures.extend(model.figures.iter().map(|figure| Figure {
                rig: figure.rig.clone(),
                world_from_model: place * figure.world_from_model,
                plays: clip.map_or_else(|| figure.plays.clone(), |clip| vec![clip]),
                start_s: self.start_s(copy),
            }));
        }
    }

    fn crowd(&self, character: &Arc<Character>, clip: Option<usize>, places: &[DAffine3]) -> Crowd {
        let members = places.iter().enumerate().map(|(copy, &world_from_model)| Member {
            world_from_model,
            clip: clip.unwrap_or(0),
            start_s: self.start_s(copy),
            rate: 1.0,
        });
        Crowd { character: character.clone(), members: members.collect() }
    }
}

/// What one copy of something adds to a frame.
#[derive(Default)]
pub struct Load {
    drawn: usize,
    triangles: usize,
    posed_vertices: usize,
    posed_joints: usize,
    lights: usize,
}

impl Load {
    pub fn of(look: &Look) -> Self {
        let mut load = Self::default();
        look.objects().iter().for_each(|object| load.draw(&object.mesh));
        match look {
            Look::Shape { .. } => {}
            Look::Baked(character) => load.draw(&character.detail.levels[0].mesh),
            Look::Model(model) => {
                load.lights = model.lights.len();
                model.figures.iter().for_each(|figure| load.pose(&figure.rig));
            }
        }
        load
    }

    /// Counts this many copies against the limits.
    pub fn count(&self, copies: usize, draft: &mut Draft, at: &Range<usize>) -> Result<()> {
        let tallies = &mut draft.tallies;
        let loads = [
            // An empty model's copies are counted too, since their places are made.
            (&mut tallies.drawn, self.drawn.max(1)),
            (&mut tallies.triangles, self.triangles),
            (&mut tallies.posed_vertices, self.posed_vertices),
            (&mut tallies.posed_joints, self.posed_joints),
            (&mut tallies.lights, self.lights),
        ];
        loads
            .into_iter()
            .try_for_each(|(it, each)| it.add(copies, each, draft.document, at.clone()))
    }

    fn draw(&mut self, mesh: &Mesh) {
        self.drawn += 1;
        self.triangles += mesh.indices.len() / 3;
    }

    fn pose(&mut self, rig: &Rig) {
        self.lights += rig.lights.len();
        for Part { shape, skeleton, .. } in &rig.parts {
            self.draw(shape.mesh());
            if shape.rigging().is_some() {
                self.posed_vertices += shape.mesh().positions.len();
                self.posed_joints += skeleton.map_or(1, |it| rig.skeletons[it].joints.len());
                self.posed_joints += shape.morph_targets();
            }
        }
    }
}
