//! The part of a planet that is in memory for one viewer, ready to be planned.

use std::sync::{Arc, LazyLock};

use glam::{DAffine3, DQuat, DVec3};
use twinpass_frame::uniforms::{Globe, PATCH_SIDE, Planet, TILE_M};
use twinpass_frame::{Attributes, Material, Mesh};
use twinpass_galaxy::terrain::{Edge, Landscape, PatchId};

use crate::Bounds;

/// The air ends this many scale heights up, where it has a three-thousandth of its density.
const TOP_HEIGHTS: f64 = 8.0;

/// A planet's shape, and where it is relative to a scene's anchor.
#[derive(Clone, Debug, PartialEq)]
pub struct Placed {
    /// Its shape.
    pub landscape: Landscape,
    /// From its own axes to the world's.
    pub rotation: DQuat,
    /// Its centre.
    pub centre: DVec3,
}

/// Patches that cover a planet, with its air. Places are relative to the scene's anchor.
#[derive(Clone, Debug)]
pub struct Ground {
    /// The planet.
    pub planet: Placed,
    /// Where the patches were chosen for. Their vertices are most precise there.
    pub viewer: DVec3,
    /// This far from the viewer, the ground is flat.
    pub flat_from_m: f64,
    /// They cover it once, and no neighbours differ by more than one level.
    pub tiles: Vec<Tile>,
    /// What lies between it and space.
    pub air: Air,
}

/// A patch, with what it is drawn by.
#[derive(Clone, Debug)]
pub struct Tile {
    /// Which it is.
    pub id: PatchId,
    /// One of [`Tile::mesh`].
    pub mesh: Arc<Mesh>,
    /// Its maps.
    pub material: Arc<Material>,
    /// Round its vertices.
    pub bounds: Bounds,
    /// Whether it is drawn into the cascades. The shadows of the rest are in the maps.
    pub casts: bool,
}

/// An atmosphere. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Air {
    /// The share of red, green and blue that its gas scatters in a metre at sea level.
    pub gas_per_m: DVec3,
    /// The same for its haze.
    pub haze_per_m: f64,
    /// How far up its density falls by a factor of e.
    pub scale_height_m: f64,
}

impl Placed {
    /// A place on the planet's axes, from its centre.
    pub fn to_own(&self, place: DVec3) -> DVec3 {
        self.rotation.conjugate() * (place - self.centre)
    }

    /// The inverse of [`to_own`](Self::to_own).
    pub fn to_world(&self, own: DVec3) -> DVec3 {
        self.centre + self.rotation * own
    }
}

impl Ground {
    /// What the terrain pass measures from: the corner of a Wang tile near the viewer.
    pub fn origin(&self) -> DVec3 {
        (self.viewer / f64::from(TILE_M)).round() * f64::from(TILE_M)
    }

    /// The placement of every tile's vertices. They share it, so that their edges meet.
    pub fn anchor_from_model(&self) -> DAffine3 {
        DAffine3::from_rotation_translation(self.planet.rotation, self.origin())
    }

    /// What the terrain pass is told of it.
    pub fn globe(&self) -> Globe {
        self.planet.landscape.globe(self.planet.to_own(self.origin()), self.flat_from_m)
    }

    /// What a pane is told of it, whose camera is at `eye`.
    pub(crate) fn seen_from(&self, eye: DVec3) -> Planet {
        let (radius_m, Air { gas_per_m, haze_per_m, scale_height_m }) =
            (self.planet.landscape.radius_m, self.air);
        let (centre, depth) = ((self.planet.centre - eye) / radius_m, scale_height_m / radius_m);
        let tiles = (self.origin() / f64::from(TILE_M)).extend(0.0);
        Planet {
            centre: centre.as_vec3().into(),
            altitude: (centre.length_squared() - 1.0) as f32,
            gas: (gas_per_m * radius_m).as_vec3().into(),
            haze: (haze_per_m * radius_m) as f32,
            thinning: if depth > 0.0 {
                (std::f64::consts::LOG2_E / (2.0 * depth)) as f32
            } else {
                0.0
            },
            top: (2.0 * TOP_HEIGHTS * depth) as f32,
            depth: depth as f32,
            radii_per_m: radius_m.recip() as f32,
            origin_tiles: tiles.to_array().map(|it| it as i64 as u32),
        }
    }
}

impl Tile {
    /// The grid of a patch. Along an edge whose neighbour `is_coarser`, it leaves out every other
    /// vertex, so that the two have the same corners and no crack can open between them.
    pub fn mesh(is_coarser: impl Fn(Edge) -> bool) -> Arc<Mesh> {
        static MESHES: LazyLock<[Arc<Mesh>; 16]> =
            LazyLock::new(|| std::array::from_fn(|it| grid(it).into()));
        MESHES[Edge::ALL
            .map(|edge| usize::from(is_coarser(edge)) << edge as usize)
            .iter()
            .sum::<usize>()]
        .clone()
    }
}

/// `coarser` has a bit for each [`Edge`]. The positions are only a flat square's, and aren't read.
fn grid(coarser: usize) -> Mesh {
    const LAST: u32 = PATCH_SIDE - 1;
    let places = (0..PATCH_SIDE).flat_map(|row| (0..PATCH_SIDE).map(move |column| [column, row]));
    let uvs = Vec::from_iter(places.clone().map(|place| place.map(|it| it as f32 / LAST as f32)));
    let number = |[column, row]: [u32; 2]| {
        let is_on = |edge: Edge, place: u32, border: u32| {
            place == border && coarser >> edge as usize & 1 != 0
        };
        let skips_rows = is_on(Edge::Left, column, 0) || is_on(Edge::Right, column, LAST);
        let skips_columns = is_on(Edge::Top, row, 0) || is_on(Edge::Bottom, row, LAST);
        (row & !u32::from(skips_rows)) * PATCH_SIDE + (column & !u32::from(skips_columns))
    };
    let quads = places.filter(|place| !place.contains(&LAST));
    let triangles = quads.flat_map(|[x, y]| {
        [[[x, y], [x, y + 1], [x + 1, y + 1]], [[x, y], [x + 1, y + 1], [x + 1, y]]]
    });
    let triangles =
        triangles.map(|it| it.map(number)).filter(|&[a, b, c]| a != b && b != c && c != a);
    Mesh {
        positions: uvs.iter().map(|&[u, v]| [u, -v, 0.0]).collect(),
        attributes: uvs
            .iter()
            .map(|&uv| Attributes { uv: [uv; 2], ..Attributes::default() })
            .collect(),
        indices: triangles.flatten().collect(),
    }
}
