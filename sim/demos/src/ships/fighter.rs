//! Builds the fighter's meshes and maps once, for the whole squadron to share.

use std::sync::Arc;

use glam::{DAffine3, Vec3};
use rayon::prelude::*;
use twinpass_frame::{Material, Mesh, Slot};
use twinpass_scene::{Daylight, Object};

use super::airframe::{self, Kind, Piece};
use super::livery::{LIVERIES, Livery, Stencils};
use super::skin::Skin;
use crate::kit::atlas::Atlas;
use crate::kit::finish::{self, Finish, Texel};
use crate::kit::mesh::{joined, tinted, triangles, with_reflection};
use crate::kit::shade::{Sky, Sunlight};

/// Six fighters of one shape, each in a livery of its own.
pub struct Squadron {
    meshes: Vec<Arc<Mesh>>,
    liveries: Vec<Arc<Material>>,
    /// A coarse copy of the shape.
    outline: Vec<[Vec3; 3]>,
}

/// The width of a quad, all over the fighter. It sets the count of triangles.
const SPACING_M: f32 = 0.076;
const ATLAS_SIZE: [u32; 2] = [1280, 1280];
/// The radiance of the brightest emission.
pub const GLOW: f32 = 6.0;

/// The kinds of piece that each mesh holds, roughly from the top down.
const MESHES: [&[Kind]; 8] = [
    &[Kind::Canopy],
    &[Kind::Fin],
    &[Kind::Fuselage],
    &[Kind::Wing],
    &[Kind::Tailplane],
    &[Kind::Nacelle, Kind::Nozzle, Kind::Flame],
    &[Kind::Gun, Kind::Missile],
    &[Kind::Fairing, Kind::Fitting, Kind::Beacon],
];

impl Squadron {
    /// The fighters with the shadows that they cast on themselves when turned as `leader` is.
    pub fn baked(daylight: &Daylight, leader: DAffine3) -> Self {
        let sun_direction = leader.matrix3.transpose() * daylight.sun_direction;
        Self::new(Some(Daylight { sun_direction, ..*daylight }))
    }

    /// The fighters, with the shadows of any `baked` sun, whose direction is in model space.
    pub fn new(baked: Option<Daylight>) -> Self {
        let pieces = airframe::pieces();
        let outline = outline(&pieces);

        // Paired pieces share their texels but not their shadows, so those go in vertex colours.
        let sunlight = baked.map(|daylight| Sunlight::new(&outline, &daylight, 0.04));
        let atlas = atlas(&pieces);
        let mesh = |kinds: &&[Kind]| {
            let held = pieces.iter().enumerate().filter(|(_, piece)| kinds.contains(&piece.kind));
            let mesh = joined(held.map(|(index, piece)| whole(piece, atlas.mesh(index))));
            Arc::new(match &sunlight {
                Some(sunlight) => tinted(mesh, |position, normal| sunlight.tint(position, normal)),
                None => mesh,
            })
        };
        let meshes = MESHES.par_iter().map(mesh).collect();
        Self {
            meshes,
            liveries: materials(&pieces, &atlas, &outline, LIVERIES.each_ref()),
            outline,
        }
    }

    /// A few triangles that cast the shadow of one fighter at `place`.
    pub fn casters(&self, place: DAffine3) -> impl Iterator<Item = [Vec3; 3]> {
        let place = place.as_affine3a();
        self.outline.iter().map(move |corners| corners.map(|it| place.transform_point3(it)))
    }

    /// The parts of all six fighters, one fighter after another.
    pub fn flying(&self, places: [DAffine3; 6]) -> Vec<Object> {
        let fighter = |(livery, place): (&Arc<Material>, DAffine3)| {
            let part = |mesh: &Arc<Mesh>| Object::new(mesh.clone(), livery.clone(), place);
            Vec::from_iter(self.meshes.iter().map(part))
        };
        self.liveries.iter().zip(places).flat_map(fighter).collect()
    }
}

/// The fighter's `pieces`, at full detail.
pub fn atlas(pieces: &[Piece]) -> Atlas {
    Atlas::new(pieces.par_iter().map(|piece| piece.loft.sheet(SPACING_M)).collect(), ATLAS_SIZE)
}

/// A few triangles that cast the shadows of `pieces`.
pub fn outline(pieces: &[Piece]) -> Vec<[Vec3; 3]> {
    let casters = pieces.iter().filter(|piece| piece.kind != Kind::Flame);
    triangles(&joined(casters.map(|piece| whole(piece, piece.loft.sheet(0.8).mesh())))).collect()
}

/// One material for each livery. They differ only in their base colour map.
pub fn materials<const N: usize>(
    pieces: &[Piece],
    atlas: &Atlas,
    outline: &[[Vec3; 3]],
    liveries: [&Livery; N],
) -> Vec<Arc<Material>> {
    let grey = Vec3::splat(0.2);
    let blank = (Texel::from(Finish::paint(grey, 0.5)), [finish::srgb(grey, 1.0); N]);
    let painted = atlas.paint(&Sky::new(outline, 0.09), blank, |spot| {
        let kind = pieces[spot.sheet].kind;
        let (skin, stencils) = (Skin::at(kind, spot), Stencils::at(kind, spot));
        let colours = liveries.map(|livery| {
            finish::srgb(skin.finish.colour + livery.colour(&stencils) * skin.livery, 1.0)
        });
        (skin.finish.into(), colours)
    });
    let texels = Vec::from_iter(painted.iter().map(|(texel, _)| *texel));
    let shared =
        Material { emission: [GLOW; 3], ..finish::material(atlas.size, atlas.texel_m, &texels) };
    let material = |livery: usize| {
        let pixels = Vec::from_iter(painted.iter().map(|(_, colours)| colours[livery]));
        let map = finish::map(atlas.size, &pixels, Slot::BaseColour);
        Arc::new(shared.clone().with_map(Slot::BaseColour, map))
    };
    (0..N).into_par_iter().map(material).collect()
}

fn whole(piece: &Piece, mesh: Mesh) -> Mesh {
    if piece.paired { with_reflection(mesh) } else { mesh }
}
