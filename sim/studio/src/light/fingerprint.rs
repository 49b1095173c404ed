//! Tells whether a scene is still the one that was baked. Files hold these hashes, so what goes
//! into them is part of the format.

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::{Pod, cast_slice};
use twinpass_frame::{Material, Mesh, Slot, Texture};
use twinpass_scene::light::Shape;
use twinpass_scene::{Daylight, Scene};
use xxhash_rust::xxh3::Xxh3Default;

use super::Part;
use super::trace::mean_colour;

/// What each hash is of, as a message has it.
const TOPICS: [&str; 4] = ["static geometry", "materials", "sun or sky", "lamps"];

/// A hash for each topic, of all that a bake reads and nothing else. Places are taken from the
/// anchor, so a scene may move as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint(pub [u64; TOPICS.len()]);

/// A bake is of another scene, or of this one before it changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it is stale, as the scene's {} changed after it was baked", .0.join(" and its "))]
pub struct Stale(Vec<&'static str>);

#[derive(Default)]
struct Digest(Xxh3Default);

impl Fingerprint {
    pub fn of(scene: &Scene) -> Self {
        let [mut shapes, mut paints, mut day, mut lamps] = TOPICS.map(|_| Digest::default());
        let (mut meshes, mut textures) = (HashMap::new(), HashMap::new());
        for (number, (object, part)) in (0u64..).zip(scene.objects.iter().zip(Part::of(scene))) {
            if part != Part::Absent {
                let (mesh, place) = (&object.mesh, object.world_from_model);
                let mesh = *meshes.entry(Arc::as_ptr(mesh)).or_insert_with(|| of_mesh(mesh));
                shapes.add(&[number, part as u64, mesh]).add(&place.matrix3.to_cols_array());
                shapes.add(&(place.translation - scene.anchor).to_array());
                paints.add_material(&object.material, &mut textures);
            }
        }
        let Daylight {
            sun_direction,
            sun_colour,
            zenith_colour,
            horizon_colour,
            ground_colour,
            ..
        } = scene.daylight;
        day.add(&sun_direction.to_array());
        day.add(&[sun_colour, zenith_colour, horizon_colour, ground_colour]);
        for light in &scene.lights {
            lamps.add(&[light.position - scene.anchor, light.axes()[2]].map(|it| it.to_array()));
            lamps.add(&mean_colour(light, scene.slides.as_deref()).to_array());
            lamps.add(light.range_m.as_slice());
            match light.shape {
                Shape::Point => lamps.add::<f64>(&[]),
                Shape::Directional => lamps.add(&[0.0f64]),
                Shape::Spot { inner_rad, outer_rad } => lamps.add(&[inner_rad, outer_rad]),
            };
        }
        Self([shapes, paints, day, lamps].map(|it| it.0.digest()))
    }

    pub fn check(&self, scene: &Scene) -> Result<(), Stale> {
        let now = Self::of(scene);
        let changed = (0..TOPICS.len()).filter(|&at| self.0[at] != now.0[at]).map(|at| TOPICS[at]);
        let changed = Vec::from_iter(changed);
        if changed.is_empty() { Ok(()) } else { Err(Stale(changed)) }
    }
}

impl Stale {
    /// For a bake whose hashes match, but which doesn't fit the scene's meshes.
    pub(super) fn geometry() -> Self {
        Self(vec![TOPICS[0]])
    }
}

impl Digest {
    fn add<T: Pod>(&mut self, items: &[T]) -> &mut Self {
        self.0.update(&(items.len() as u64).to_le_bytes());
        self.0.update(cast_slice(items));
        self
    }

    fn add_material(&mut self, material: &Material, textures: &mut HashMap<*const Texture, u64>) {
        self.add(&material.base_colour).add(&material.emission);
        self.add(material.alpha_cutoff.as_slice());
        let reads_second_set = material.maps.iter().flatten().any(|map| map.uv_set == 1);
        self.add(&[material.double_sided, material.unlit, reads_second_set].map(u8::from));
        self.add(material.pattern.map(|it| it.motif.number()).as_slice());
        self.add(material.pattern.map(|it| it.colour).as_slice());
        for slot in [Slot::BaseColour, Slot::Emission] {
            let Some(map) = material.map(slot) else { continue };
            let Texture { size, texels } = &*map.texture;
            let hash = || Self::default().add(size).add(texels).0.digest();
            let texture = *textures.entry(Arc::as_ptr(&map.texture)).or_insert_with(hash);
            let [across, down] = map.sampler.wrap.map(|it| it as u64);
            self.add(&[slot as u64, texture, map.uv_set as u64, across, down]).add(&map.transform);
        }
    }
}

fn of_mesh(Mesh { positions, attributes, indices }: &Mesh) -> u64 {
    let mut digest = Digest::default();
    digest.add(positions).add(indices);
    attributes.iter().for_each(|it| _ = digest.add(&it.normal).add(&it.uv).add(&it.colour));
    digest.0.digest()
}
