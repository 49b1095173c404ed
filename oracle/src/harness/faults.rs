//! Known faults, planted from outside: in a shader's text, a scene, a frame or a capture.

use std::borrow::Cow;
use std::sync::Arc;

use twinpass_frame::Frame;
use twinpass_frame::passes::{BASE_COLOUR, OBJECT_ID};
use twinpass_gpu::Shaders;
use twinpass_scene::Scene;

use super::capture::Capture;
use super::{Leg, named};
use crate::Error;

/// A mistake that verification must catch. Each but the last has shipped in a public renderer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "`about` describes each")]
pub enum Fault {
    PrepassReordered,
    PrepassNoDiscard,
    TJunction,
    MirroredWinding,
    F32World,
    EdgeGarbage,
}

named!(Fault, "fault");

impl Fault {
    /// Every fault.
    pub const ALL: &[Self] = &[
        Self::PrepassReordered,
        Self::PrepassNoDiscard,
        Self::TJunction,
        Self::MirroredWinding,
        Self::F32World,
        Self::EdgeGarbage,
    ];

    const fn entry(self) -> [&'static str; 3] {
        match self {
            Self::PrepassReordered => [
                "prepass-reordered",
                "tilted-shape",
                "The prepass multiplies its matrices in another order",
            ],
            Self::PrepassNoDiscard => [
                "prepass-no-discard",
                "masked-quad",
                "Only the G-buffer pass applies the alpha cut-off",
            ],
            Self::TJunction => {
                ["t-junction", "seam", "A vertex lies on an edge that it isn't part of"]
            }
            Self::MirroredWinding => [
                "mirrored-winding",
                "mirrored-triangle",
                "A negative scale doesn't flip the winding",
            ],
            Self::F32World => [
                "f32-world",
                "cube",
                "Positions are rounded to f32 before the camera is subtracted",
            ],
            Self::EdgeGarbage => [
                "edge-garbage",
                "closed-shapes",
                "The shipped leg has a wrong colour on silhouettes only",
            ],
        }
    }

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        self.entry()[0]
    }

    /// The built-in scene that shows it.
    pub fn scene(self) -> &'static str {
        self.entry()[1]
    }

    /// What goes wrong, in one line.
    pub fn about(self) -> &'static str {
        self.entry()[2]
    }

    /// Whether it lives in a leg that only a driver can run.
    pub fn needs_driver(self) -> bool {
        self == Self::EdgeGarbage
    }

    pub(super) fn edit_shaders(self, shaders: &mut Shaders) -> Result<(), Error> {
        let (sound, faulty) = match self {
            Self::PrepassReordered => (
                "clip_position(in.position)",
                "(view.clip_from_world * object.world_from_model) * vec4(in.position, 1.0)",
            ),
            Self::PrepassNoDiscard => ("discard;", ""),
            _ => return Ok(()),
        };
        let path = shaders.path("prepass");
        let source = shaders.file_mut("prepass").filter(|source| source.contains(sound));
        let source = source.ok_or_else(|| {
            Error::file(&path, format!("the fault `{self}` edits `{sound}`, which isn't there"))
        })?;
        *source = source.replace(sound, faulty);
        Ok(())
    }
}

/// `scene` as the planner sees it under `fault`.
pub(super) fn edit_scene(fault: Option<Fault>, scene: &Scene) -> Result<Cow<'_, Scene>, Error> {
    let mut scene = Cow::Borrowed(scene);
    match fault {
        Some(Fault::F32World) => {
            scene.to_mut().positions_mut().for_each(|it| *it = it.as_vec3().as_dvec3())
        }
        Some(fault @ Fault::TJunction) => {
            // The left column's two quads become one, which passes the middle vertex by.
            let is_seam =
                |indices: &[u32]| indices.starts_with(&[0, 3, 1, 1, 3, 4, 3, 6, 4, 4, 6, 7]);
            let panel = scene.to_mut().objects.iter_mut().find(|it| is_seam(&it.mesh.indices));
            let panel = panel.ok_or_else(|| {
                Error::Usage(format!("the fault `{fault}` needs the scene `{}`", fault.scene()))
            })?;
            Arc::make_mut(&mut panel.mesh).indices.splice(..12, [0, 6, 1, 1, 6, 7]);
        }
        _ => {}
    }
    Ok(scene)
}

/// `frame` as the renderer under test gets it.
pub(super) fn edit_frame(fault: Option<Fault>, frame: &mut Frame) {
    if fault == Some(Fault::MirroredWinding) {
        frame.draws.iter_mut().for_each(|draw| draw.mirrored = false);
    }
}

pub(super) fn edit_capture(fault: Option<Fault>, leg: Leg, capture: &mut Capture) {
    if fault != Some(Fault::EdgeGarbage) || leg != Leg::Shipped {
        return;
    }
    let (ids, width) = (capture[OBJECT_ID].words.clone(), capture[OBJECT_ID].size[0] as usize);
    for (ids, colours) in ids.chunks(width).zip(capture[BASE_COLOUR].words.chunks_mut(width)) {
        for (pair, colour) in ids.windows(2).zip(colours) {
            if pair[0] != pair[1] {
                *colour ^= 0x0040_4040;
            }
        }
    }
}
