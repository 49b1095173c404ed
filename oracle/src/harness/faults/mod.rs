//! Known faults, planted from outside: in a shader's text, debris, a scene, a frame or a capture.

mod debris;
mod geometry;
mod lights;
mod memory;
mod planet;
mod shading;
mod shadows;
mod skinning;

use std::borrow::Cow;

use twinpass_frame::Frame;
use twinpass_gpu::{Lifetimes, Shaders};
use twinpass_scene::{Object, Planner, Scene, Shot};
use twinpass_world::{Presented, World};

use super::capture::Capture;
use super::{Leg, named};
use crate::Error;

macro_rules! faults {
    ($($variant:ident = $recipe:path,)*) => {
        /// A mistake that verification must catch. Most have shipped in a public renderer.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        #[expect(missing_docs, reason = "`about` describes each")]
        pub enum Fault { $($variant,)* }

        impl Fault {
            /// Every fault.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            fn recipe(self) -> Recipe {
                match self { $(Self::$variant => $recipe,)* }
            }
        }
    };
}

faults! {
    PrepassReordered = geometry::PREPASS_REORDERED,
    PrepassNoDiscard = geometry::PREPASS_NO_DISCARD,
    TJunction = geometry::T_JUNCTION,
    MirroredWinding = geometry::MIRRORED_WINDING,
    F32World = geometry::F32_WORLD,
    EdgeGarbage = geometry::EDGE_GARBAGE,
    InstanceDropped = geometry::INSTANCE_DROPPED,
    CascadeUnsnapped = shadows::CASCADE_UNSNAPPED,
    CascadeBreathing = shadows::CASCADE_BREATHING,
    CascadeGap = shadows::CASCADE_GAP,
    CascadeUnblended = shadows::CASCADE_UNBLENDED,
    CasterCulled = shadows::CASTER_CULLED,
    CasterClamped = shadows::CASTER_CLAMPED,
    BiasMetres = shadows::BIAS_METRES,
    ScissorNear = lights::SCISSOR_NEAR,
    ScissorViewport = lights::SCISSOR_VIEWPORT,
    LightsTruncated = lights::LIGHTS_TRUNCATED,
    WeightsUnnormalised = skinning::WEIGHTS_UNNORMALISED,
    BindposeMissing = skinning::BINDPOSE_MISSING,
    NormalTransposed = skinning::NORMAL_TRANSPOSED,
    SkinNodeTransform = skinning::SKIN_NODE_TRANSFORM,
    RestPoseBounds = skinning::REST_POSE_BOUNDS,
    DebrisMissing = debris::DEBRIS_MISSING,
    DebrisCoarse = debris::DEBRIS_COARSE,
    DebrisAhead = debris::DEBRIS_AHEAD,
    GgxNan = shading::GGX_NAN,
    NanClamped = shading::NAN_CLAMPED,
    AliasOverlap = memory::ALIAS_OVERLAP,
    Df64Folded = planet::DF64_FOLDED,
    PatchUnstitched = planet::PATCH_UNSTITCHED,
    GroundSunk = planet::GROUND_SUNK,
}

named!(Fault, "fault");

/// What a fault is, and how it is planted.
struct Recipe {
    name: &'static str,
    scene: &'static str,
    about: &'static str,
    edits: &'static [Edit],
}

enum Edit {
    /// Replaces text in one WGSL file.
    Shader { stem: &'static str, sound: &'static str, faulty: &'static str },
    /// Changes the objects that a world shows its debris as.
    Debris(fn(&mut Vec<Object>, &World)),
    /// Changes the scene that is planned, and says whether it is one that the fault fits.
    Scene(fn(&mut Scene) -> bool),
    /// Changes what the planner made of a shot: a mistake that every leg shares.
    Plan(fn(&mut Frame, &Planner, &Shot)),
    /// Changes the frame of every leg but the reference.
    Renderer(fn(&mut Frame)),
    /// Changes the lifetimes by which every leg reuses memory.
    Lifetimes(fn(&mut Lifetimes)),
    /// Changes what the shipped leg drew.
    Shipped(fn(&mut Capture)),
    /// Changes nothing. The other edits only leave a driver free to go wrong.
    LeftToTheDriver,
}

impl Fault {
    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        self.recipe().name
    }

    /// The built-in scene that shows it.
    pub fn scene(self) -> &'static str {
        self.recipe().scene
    }

    /// What goes wrong, in one line.
    pub fn about(self) -> &'static str {
        self.recipe().about
    }

    /// Whether it lives in a leg that only a driver can run.
    pub fn needs_driver(self) -> bool {
        self.recipe()
            .edits
            .iter()
            .any(|edit| matches!(edit, Edit::Shipped(_) | Edit::LeftToTheDriver))
    }

    pub(super) fn needs_debris(self) -> bool {
        self.recipe().edits.iter().any(|edit| matches!(edit, Edit::Debris(_)))
    }

    /// Refuses a scene that it can't be planted in.
    pub(super) fn misfit(self) -> Error {
        Error::Usage(format!("the fault `{self}` needs the scene `{}`", self.scene()))
    }

    pub(super) fn edit_shaders(self, shaders: &mut Shaders) -> Result<(), Error> {
        for edit in self.recipe().edits {
            let &Edit::Shader { stem, sound, faulty } = edit else { continue };
            let path = shaders.path(stem);
            let source = shaders.file_mut(stem).filter(|source| source.contains(sound));
            let source = source.ok_or_else(|| {
                Error::file(&path, format!("the fault `{self}` edits `{sound}`, which isn't there"))
            })?;
            *source = source.replace(sound, faulty);
        }
        Ok(())
    }
}

fn edits(fault: Option<Fault>) -> &'static [Edit] {
    fault.map_or(&[], |fault| fault.recipe().edits)
}

/// What `world` shows under `fault`.
pub(super) fn present(fault: Option<Fault>, world: &World) -> Presented {
    let mut presented = world.present();
    for edit in edits(fault) {
        let Edit::Debris(edit) = edit else { continue };
        let breaks = presented.breaks.iter_mut().map(|it| (&mut it.broken, &mut it.debris));
        for (scene, place) in breaks.chain([(&mut presented.scene, &mut presented.debris)]) {
            let mut debris = scene.objects[place.clone()].to_vec();
            edit(&mut debris, world);
            let edited = place.start..place.start + debris.len();
            scene.objects.splice(std::mem::replace(place, edited), debris);
        }
    }
    presented
}

/// `scene` as the planner sees it under `fault`.
pub(super) fn edit_scene(fault: Option<Fault>, scene: &Scene) -> Result<Cow<'_, Scene>, Error> {
    let mut scene = Cow::Borrowed(scene);
    for edit in edits(fault) {
        if let (Edit::Scene(edit), Some(fault)) = (edit, fault)
            && !edit(scene.to_mut())
        {
            return Err(fault.misfit());
        }
    }
    Ok(scene)
}

/// A planner, with any fault planted in what it gives.
pub(super) struct Planted<'a> {
    fault: Option<Fault>,
    planner: Planner<'a>,
}

impl<'a> Planted<'a> {
    /// `scene` has been through [`edit_scene`].
    pub fn new(fault: Option<Fault>, scene: &'a Scene) -> Self {
        Self { fault, planner: Planner::new(scene) }
    }

    pub fn fault(&self) -> Option<Fault> {
        self.fault
    }

    pub fn planner(&self) -> &Planner<'a> {
        &self.planner
    }

    /// The frame that `leg` is given.
    pub fn frame(&self, shot: &Shot, leg: Leg) -> Frame {
        let mut frame = self.planner.frame(shot);
        for edit in edits(self.fault) {
            match edit {
                Edit::Plan(edit) => edit(&mut frame, &self.planner, shot),
                Edit::Renderer(edit) if leg != Leg::Reference => edit(&mut frame),
                _ => {}
            }
        }
        frame.update_views();
        frame
    }

    /// The lifetimes by which a leg reuses the memory of `frame`.
    pub fn lifetimes(&self, frame: &Frame) -> Lifetimes {
        let mut lifetimes = Lifetimes::of(frame);
        for edit in edits(self.fault) {
            if let Edit::Lifetimes(edit) = edit {
                edit(&mut lifetimes);
            }
        }
        lifetimes
    }

    pub fn edit_capture(&self, leg: Leg, capture: &mut Capture) {
        for edit in edits(self.fault) {
            if let (Edit::Shipped(edit), Leg::Shipped) = (edit, leg) {
                edit(capture);
            }
        }
    }
}
