//! Splits the quadtrees where the viewer would see their texels, the most glaring first.

use std::collections::{BTreeSet, BinaryHeap};

use glam::{DVec2, DVec3};
use twinpass_galaxy::terrain::{Edge, PatchId};
use twinpass_scene::Camera;

use super::{Asset, Limits};
use crate::{Planet, maps};

/// A patch is split if a texel of its maps would span more pixels than this.
const MOST_TEXEL_PX: f64 = 1.7;
/// What lies outside the view is worth this much of what lies within it.
const UNSEEN: f64 = 0.35;
/// However small the picture, the ground underfoot is fine enough to stand on.
const LEAST_FOCAL_PX: f64 = 150.0;

/// Whom a stream serves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewer {
    /// Relative to the scene's anchor.
    pub position: DVec3,
    forward: DVec3,
    /// How many pixels a metre spans at a metre's distance.
    focal_px: f64,
    /// From the middle of the picture to a corner.
    reach_rad: f64,
}

impl Viewer {
    /// A camera that draws `size` pixels, in a scene with this anchor.
    pub fn new(camera: &Camera, anchor: DVec3, size: [u32; 2]) -> Self {
        let half_px = DVec2::from(size.map(f64::from)) / 2.0;
        let focal_px = half_px.min_element() / libm::tan(camera.field_of_view_rad / 2.0);
        let reach_rad = libm::atan(half_px.length() / focal_px);
        Self {
            position: camera.position - anchor,
            forward: camera.forward,
            focal_px: focal_px.max(LEAST_FOCAL_PX),
            reach_rad,
        }
    }

    /// How many pixels one of a patch's texels would span, and whether it may be in the picture.
    fn sight(&self, planet: &Planet, id: PatchId) -> (f64, bool) {
        let (landscape, up) = (&planet.placed.landscape, id.direction(DVec2::splat(0.5)));
        let (radius_m, width_m) = (landscape.radius_m, id.width() * landscape.radius_m);
        let offset =
            planet.placed.to_world(up * (radius_m + landscape.height_m(up))) - self.position;
        let distance_m = offset.length();

        // Over a sphere as low as the lowest ground, the viewer and the highest peak each have a horizon.
        let low_m = radius_m + f64::from(landscape.floor_m).max(-planet.relief_m);
        let horizon_m = |far_m: f64| ((far_m - low_m) * (far_m + low_m)).max(0.0).sqrt();
        let sight_m = horizon_m(self.position.distance(planet.placed.centre))
            + horizon_m(radius_m + planet.relief_m);
        if distance_m - width_m > sight_m {
            return (0.0, false);
        }
        // A ball that holds it, even if it is all cliff.
        let ball_m = 1.2 * width_m;
        let spread_rad = libm::asin((ball_m / distance_m).min(1.0));
        let is_seen =
            distance_m < ball_m || offset.angle_between(self.forward) - spread_rad < self.reach_rad;
        (width_m / maps::STEPS as f64 / distance_m * self.focal_px, is_seen)
    }
}

/// What one update wants.
pub struct Choice {
    /// With every leaf's ancestors, which stand in for it when it has to go.
    pub wanted: BTreeSet<Asset>,
    pub leaves: Vec<PatchId>,
}

impl Choice {
    pub fn new(
        planet: &Planet,
        viewer: &Viewer,
        limits: Limits,
        is_held: &dyn Fn(&Asset) -> bool,
    ) -> Self {
        // The bits of a positive float are in the order of its value.
        let wish = |&(id, (texel_px, is_seen)): &(PatchId, (f64, bool))| {
            let priority = if is_seen { texel_px } else { texel_px * UNSEEN };
            (priority > MOST_TEXEL_PX && id.level() < planet.placed.landscape.last_level)
                .then_some((priority.to_bits(), id))
        };
        let sighted = |id| (id, viewer.sight(planet, id));
        let mut wishes =
            BinaryHeap::from_iter(PatchId::roots().map(sighted).iter().filter_map(wish));
        let mut wanted = BTreeSet::from_iter(
            PatchId::roots().into_iter().flat_map(|id| Asset::all_for(planet, id, true)),
        );
        let mut bytes: u64 = wanted.iter().map(|it| it.most_bytes()).sum();
        let (mut split, mut loads_left) = (BTreeSet::new(), limits.loads);

        while let Some((_, id)) = wishes.pop() {
            let mut splits = BTreeSet::new();
            gather(id, &split, &mut splits);
            let children = Vec::from_iter(splits.iter().flat_map(|it| it.children()).map(sighted));
            let needed =
                children.iter().flat_map(|&(id, (_, is_seen))| Asset::all_for(planet, id, is_seen));
            let needed = BTreeSet::from_iter(needed.filter(|it| !wanted.contains(it)));
            let more_bytes: u64 = needed.iter().map(|it| it.most_bytes()).sum();
            if bytes + more_bytes > limits.budget_bytes {
                break;
            }
            let loads = needed.iter().filter(|it| !is_held(it)).count();
            // A split is brought in whole, so the last of an update may go over.
            if loads > 0 && loads_left == 0 {
                continue;
            }
            (bytes, loads_left) = (bytes + more_bytes, loads_left.saturating_sub(loads));
            wishes.extend(children.iter().filter_map(wish));
            wanted.extend(needed);
            split.extend(splits);
        }
        let leaf = |asset: &Asset| {
            if let Asset::Patch(id) = asset { (!split.contains(id)).then_some(*id) } else { None }
        };
        Self { leaves: wanted.iter().filter_map(leaf).collect(), wanted }
    }
}

/// Adds `id` to `splits`, with all that must be split too if no neighbours are to differ by two levels.
fn gather(id: PatchId, split: &BTreeSet<PatchId>, splits: &mut BTreeSet<PatchId>) {
    if !split.contains(&id) && splits.insert(id) {
        Edge::ALL
            .iter()
            .filter_map(|&edge| id.neighbour(edge).parent())
            .for_each(|it| gather(it, split, splits));
    }
}
