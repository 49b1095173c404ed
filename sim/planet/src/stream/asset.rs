//! The things that are streamed: what each may take, what it needs, and how it is made.

use std::sync::{Arc, OnceLock};

use glam::DAffine3;
use twinpass_frame::{Material, Texture};
use twinpass_galaxy::dice::{Dice, Purpose};
use twinpass_galaxy::terrain::PatchId;
use twinpass_scene::{Bounds, Object};

use crate::props::{self, Prop};
use crate::{Planet, maps, tiles};

/// A patch that is wider than this is too far away for Wang tiles to show.
const TILED_M: f64 = 2500.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Asset {
    /// Its bounds. The terrain pass makes its vertices.
    Patch(PatchId),
    Maps(PatchId),
    Tiles,
    Model(Prop),
    /// Where that model stands on a patch.
    Places(Prop, PatchId),
}

/// Room for an asset.
#[derive(Debug, Default)]
pub struct Slot {
    /// The last update that chose it.
    pub wanted_at: u64,
    pub data: OnceLock<Data>,
}

#[derive(Debug)]
pub enum Data {
    /// With bounds round its vertices at their full height, and on the bare sphere.
    Patch {
        raised: Bounds,
        flat: Bounds,
    },
    Maps(Arc<Material>),
    Tiles(Arc<Texture>),
    Model(Object),
    Places(Vec<DAffine3>),
}

impl Asset {
    /// All that showing a patch takes. One that can't be seen borrows its face's maps.
    pub fn all_for(planet: &Planet, id: PatchId, is_seen: bool) -> impl Iterator<Item = Self> {
        let props = Prop::of_level(planet, id.level())
            .map(|prop| [Self::Model(prop), Self::Places(prop, id)]);
        let textures = [Some(Self::Maps(id)), is_tiled(planet, id).then_some(Self::Tiles)];
        [Self::Patch(id)]
            .into_iter()
            .chain(textures.into_iter().flatten().filter(move |_| is_seen))
            .chain(props.into_iter().flatten())
    }

    pub fn most_bytes(self) -> u64 {
        match self {
            Self::Patch(_) => size_of::<[Bounds; 2]>() as u64,
            Self::Maps(_) => maps::MOST_BYTES,
            Self::Tiles => tiles::BYTES,
            Self::Model(_) => props::MODEL_BYTES,
            Self::Places(..) => props::PLACES_BYTES,
        }
    }

    pub fn generate(self, planet: &Planet, tiles: impl FnOnce() -> Option<Arc<Texture>>) -> Data {
        match self {
            Self::Patch(id) => {
                let (placed, vertices) = (&planet.placed, planet.placed.landscape.vertices(id));
                Data::Patch {
                    raised: Bounds::of(vertices.iter().map(|&it| placed.to_world(it))),
                    flat: Bounds::of(
                        vertices
                            .iter()
                            .map(|it| placed.to_world(it.normalize() * planet.radius_m())),
                    ),
                }
            }
            Self::Maps(id) => Data::Maps(
                maps::material(planet, id, is_tiled(planet, id).then(tiles).flatten()).into(),
            ),
            Self::Tiles => {
                Data::Tiles(tiles::atlas(&mut Dice::new(planet.seed, Purpose::Colours, 1)).into())
            }
            Self::Model(prop) => Data::Model(prop.model(planet)),
            Self::Places(prop, id) => Data::Places(prop.places(planet, id)),
        }
    }
}

fn is_tiled(planet: &Planet, id: PatchId) -> bool {
    planet.relief_m > 0.0 && id.width() * planet.radius_m() < TILED_M
}

impl Data {
    /// What its texels, vertices or places really take.
    pub fn bytes(&self) -> u64 {
        let bytes = match self {
            Self::Patch { .. } => size_of::<[Bounds; 2]>(),
            Self::Maps(material) => {
                material.maps.iter().flatten().map(|it| size_of_val(&*it.texture.texels)).sum()
            }
            Self::Tiles(atlas) => size_of_val(&*atlas.texels),
            Self::Model(Object { mesh, .. }) => {
                size_of_val(&*mesh.positions)
                    + size_of_val(&*mesh.attributes)
                    + size_of_val(&*mesh.indices)
            }
            Self::Places(places) => size_of_val(&**places),
        };
        bytes as u64
    }
}
