//! Keeps in memory the patches, models and textures that a viewer needs most.
//!
//! Each [update](Stream::update) chooses what is wanted, in order of priority, until the budget is
//! spent. It has no clock and waits for no thread, so the same viewers give the same result. With
//! no limit on loads, the last viewer alone decides it.

mod asset;
mod choice;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DAffine3, DVec2, DVec3};
use rayon::prelude::*;
use twinpass_frame::Material;
use twinpass_galaxy::terrain::{Edge, PatchId};
use twinpass_scene::ground::{Ground, Tile};
use twinpass_scene::{Object, Scene};

use self::asset::{Asset, Data, Slot};
use self::choice::Choice;
pub use self::choice::Viewer;
use crate::planet::CASCADES_M;
use crate::{Planet, maps};

/// What a stream may spend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The most that it holds. The cube's six faces are held even if they are over it.
    pub budget_bytes: u64,
    /// The most assets that one update brings in. What must wait is drawn coarser meanwhile.
    pub loads: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { budget_bytes: 192 << 20, loads: usize::MAX }
    }
}

/// What is in memory of one planet.
#[derive(Debug)]
pub struct Stream {
    planet: Arc<Planet>,
    limits: Limits,
    held: BTreeMap<Asset, Slot>,
    updates: u64,
    viewer: DVec3,
    /// The patches that the last update chose to draw.
    leaves: Vec<PatchId>,
}

impl Stream {
    /// Holds nothing yet.
    pub fn new(planet: Arc<Planet>, limits: Limits) -> Self {
        Self {
            planet,
            limits,
            held: BTreeMap::new(),
            updates: 0,
            viewer: DVec3::ZERO,
            leaves: Vec::new(),
        }
    }

    /// Chooses for `viewer`, and makes room. What is no longer wanted stays while it fits, and the
    /// longest unwanted goes first. Gives the number of assets brought in.
    pub fn update(&mut self, viewer: &Viewer) -> usize {
        let Choice { wanted, leaves, .. } =
            Choice::new(&self.planet, viewer, self.limits, &|it| self.held.contains_key(it));
        (self.updates, self.viewer, self.leaves) = (self.updates + 1, viewer.position, leaves);
        let before = self.held.len();
        for asset in wanted {
            self.held.entry(asset).or_default().wanted_at = self.updates;
        }
        let (loads, mut bytes) = (self.held.len() - before, self.reserved_bytes());
        let mut spare =
            Vec::from_iter(self.held.iter().map(|(&asset, slot)| (slot.wanted_at, asset)));
        spare.sort_unstable();
        for (_, asset) in spare.into_iter().take_while(|&(wanted_at, _)| wanted_at < self.updates) {
            if bytes > self.limits.budget_bytes {
                bytes -= asset.most_bytes();
                self.held.remove(&asset);
            }
        }
        loads
    }

    /// The room that it has set aside.
    pub fn reserved_bytes(&self) -> u64 {
        self.held.keys().map(|it| it.most_bytes()).sum()
    }

    /// How much of that is filled. An asset is generated only once it is first shown.
    pub fn filled_bytes(&self) -> u64 {
        self.held.values().filter_map(|slot| slot.data.get()).map(Data::bytes).sum()
    }

    /// The patches that cover the planet.
    pub fn patches(&self) -> &[PatchId] {
        &self.leaves
    }

    /// Puts the ground, and what stands on it, in `scene`.
    ///
    /// # Panics
    /// Before the first update.
    pub fn show(&self, scene: &mut Scene) {
        assert!(self.updates > 0, "nothing has been chosen");
        let tiles = self.leaves.par_iter().map(|&id| self.tile(id)).collect();
        let (planet, air, flat_from_m) =
            (self.planet.placed.clone(), self.planet.air(), self.planet.flat_from_m());
        scene.ground =
            Some(Arc::new(Ground { planet, viewer: self.viewer, flat_from_m, tiles, air }));

        for &asset in self.held.keys().filter(|&&it| self.is_wanted(it)) {
            let Asset::Places(prop, _) = asset else { continue };
            if let (Data::Model(model), Data::Places(places)) =
                (self.data(Asset::Model(prop)), self.data(asset))
            {
                let placed = |&place| Object {
                    world_from_model: DAffine3::from_translation(scene.anchor) * place,
                    ..model.clone()
                };
                scene.objects.extend(places.iter().map(placed));
            }
        }
    }

    fn data(&self, asset: Asset) -> &Data {
        let tiles =
            || if let Data::Tiles(it) = self.data(Asset::Tiles) { Some(it.clone()) } else { None };
        self.held[&asset].data.get_or_init(|| asset.generate(&self.planet, tiles))
    }

    fn is_wanted(&self, asset: Asset) -> bool {
        self.held.get(&asset).is_some_and(|it| it.wanted_at == self.updates)
    }

    fn material(&self, id: PatchId) -> Arc<Material> {
        let face = PatchId::under(id.direction(DVec2::splat(0.5)), 0);
        let owner = if self.is_wanted(Asset::Maps(id)) { id } else { face };
        let Data::Maps(material) = self.data(Asset::Maps(owner)) else {
            unreachable!("they are maps")
        };
        if owner == id { material.clone() } else { maps::borrowed(material, face, id).into() }
    }

    fn tile(&self, id: PatchId) -> Tile {
        let Data::Patch { raised, flat } = self.data(Asset::Patch(id)) else {
            unreachable!("it is a patch")
        };
        let distance_m = |point: DVec3| point.distance(self.viewer);
        // Relief starts to fade at half of this, from an origin that is near the viewer.
        let may_sink =
            flat.corners().into_iter().any(|it| distance_m(it) > 0.45 * self.planet.flat_from_m());
        Tile {
            id,
            mesh: Tile::mesh(|edge: Edge| !self.is_wanted(Asset::Patch(id.neighbour(edge)))),
            material: self.material(id),
            bounds: if may_sink { raised.union(*flat) } else { *raised },
            casts: self.planet.relief_m > 0.0
                && id.width() * self.planet.radius_m() < 2.0 * CASCADES_M
                && distance_m(self.viewer.clamp(raised.low, raised.high)) < 1.2 * CASCADES_M,
        }
    }
}
