//! Small frames, and a rig whose vertices have from one to eight weights.

use std::array::from_fn;
use std::sync::Arc;

use bytemuck::Zeroable;
use twinpass_frame::passes::{
    Attachment, Formats, SKINNED_NORMAL, SKINNED_POSITION, SKINNED_TANGENT,
};
use twinpass_frame::uniforms::{Influence, Morph, Object, View};
use twinpass_frame::{
    Area, Attributes, Bone, Deform, Draw, Format, Frame, Material, Mesh, Pane, Rigging, Sight, Skin,
};
use twinpass_maths::lanes::Simd;
use twinpass_passes::Reference;
use twinpass_raster::Rules;

pub const SIDE: u32 = 64;
pub const JOINTS: u32 = 9;
const IDENTITY: [[f32; 4]; 4] =
    [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]];

/// A number from −1 to 1 that looks random.
pub fn noise(seed: usize) -> f32 {
    libm::sin((seed * seed) as f64 * 12.9898) as f32
}

/// A square of `cells` by `cells`, from −½ to ½ at a depth of ½, that faces the camera.
pub fn sheet(cells: u32) -> Mesh {
    let along = |step: u32| step as f32 / cells as f32 - 0.5;
    let positions: Vec<_> =
        (0..=cells).flat_map(|y| (0..=cells).map(move |x| [along(x), along(y), 0.5])).collect();
    let corners = (0..cells).flat_map(|y| (0..cells).map(move |x| y * (cells + 1) + x));
    let cell = |at: u32| [0, 1, cells + 2, 0, cells + 2, cells + 1].map(|step| at + step);
    let attributes = vec![Attributes::default(); positions.len()];
    Mesh { positions, attributes, indices: corners.flat_map(cell).collect() }
}

pub fn rigging(mesh: &Mesh, targets: usize) -> Rigging {
    let vertices = mesh.positions.len();
    let influence = |vertex: usize| {
        let count = vertex % 8 + 1;
        let total = (count * (count + 1) / 2) as f32;
        Influence {
            joints: from_fn(|slot| (vertex * 5 + slot) as u32 % JOINTS),
            weights: from_fn(|slot| count.saturating_sub(slot) as f32 / total),
        }
    };
    let delta =
        |seed: usize| from_fn(|part| if part < 3 { 0.1 * noise(4 * seed + part) } else { 0.0 });
    let morph = |at| Morph {
        position: delta(3 * at),
        normal: delta(3 * at + 1),
        tangent: delta(3 * at + 2),
    };
    Rigging {
        influences: (0..vertices).map(influence).collect(),
        morphs: (0..targets * vertices).map(morph).collect(),
    }
}

/// Bones that each shear, scale and move a little.
pub fn bones(count: u32) -> Vec<Bone> {
    let bone =
        |at: usize| from_fn(|y| from_fn(|x| IDENTITY[y][x] + 0.15 * noise(12 * at + 4 * y + x)));
    (0..count as usize).map(bone).collect()
}

pub fn skin(mesh: Mesh, deform: Deform) -> Skin {
    Skin {
        id: 1,
        mesh: mesh.into(),
        deform,
        first_vertex: 0,
        bones: bones(JOINTS),
        morph_weights: Vec::new(),
        first: [0; 2],
        blend: 0.0,
        is_earlier: false,
    }
}

pub fn object(id: u32) -> Object {
    let [x, y, z, _] = IDENTITY;
    Object {
        world_from_model: IDENTITY,
        world_from_normal: [x, y, z],
        id,
        handedness: 1.0,
        ..Object::zeroed()
    }
}

pub fn draw(mesh: Arc<Mesh>, deform: Deform, objects: std::ops::Range<u32>) -> Draw {
    Draw { mesh, material: Material::default().into(), deform, objects, mirrored: false }
}

/// World space is clip space, for the camera and for one cascade.
pub fn frame(objects: Vec<Object>, draws: Vec<Draw>, skins: Vec<Skin>) -> Frame {
    let view = View { clip_from_world: IDENTITY, ..View::zeroed() };
    let sight = Sight { area: Area { origin: [0; 2], size: [SIDE; 2] }, view, draws };
    let pane =
        Pane { cascades: vec![sight.clone()], sight, blended: Vec::new(), lamps: Vec::new() };
    let light_format = Format::Rgba16Float;
    Frame {
        size: [SIDE; 2],
        panes: vec![pane],
        objects,
        skins,
        slides: None,
        light_format,
        effects: Default::default(),
    }
}

/// These attachments' words, once every instruction set has been seen to give the same.
#[track_caller]
pub fn render<const N: usize>(frame: &Frame, wanted: [Attachment; N]) -> [Vec<u32>; N] {
    let mut results = Simd::available().map(|simd| {
        let mut reference = Reference::new(simd, Rules::default(), Formats::Listed);
        reference.render(frame);
        wanted.map(|it| reference.image(it).to_rows())
    });
    let plain = results.next().expect("there is a plain path");
    assert!(results.all(|other| other == plain), "the instruction sets disagree");
    plain
}

/// The positions, normals and tangents that the skinning pass makes of `skin`.
pub fn posed(skin: &Skin) -> [Vec<[f32; 4]>; 3] {
    let frame = frame(Vec::new(), Vec::new(), vec![skin.clone()]);
    render(&frame, [SKINNED_POSITION, SKINNED_NORMAL, SKINNED_TANGENT])
        .map(|words| bytemuck::cast_slice(&words)[..skin.mesh.positions.len()].to_vec())
}
