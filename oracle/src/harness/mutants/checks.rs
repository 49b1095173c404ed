//! Which checks a mutant can break in one view. Some take seconds, and most mutants leave all that
//! they read as it was.

use twinpass_frame::Frame;
use twinpass_frame::passes::{
    Attachment, BAKED_LIGHT, BASE_COLOUR, DEPTH, EVEN_LIGHTS, EXPOSURE, MATERIAL, NORMAL,
    OBJECT_ID, ODD_LIGHTS, OPAQUE_COLOUR, PASSES, Pass, SAMPLE_COLOUR, SAMPLE_DEPTH, SHADOW_MAP,
    SKINNED_POSITION, SUNLIGHT, TERRAIN_POSITION, TERRAIN_RESIDUE,
};

use super::Mutant;
use super::reach::Reach;
use crate::harness::takes::Take;

/// What a check reads of the view's own frame. One that isn't listed may read anything.
const READS: [(&str, &[Attachment]); 13] = [
    ("prepass-agreement", &[DEPTH, OBJECT_ID, OPAQUE_COLOUR, SAMPLE_DEPTH, SAMPLE_COLOUR]),
    ("holes", &[DEPTH, OBJECT_ID]),
    ("see-through", &[DEPTH, OBJECT_ID]),
    ("shadow-truth", &[DEPTH, NORMAL, BAKED_LIGHT, SHADOW_MAP, SUNLIGHT]),
    ("cascade-seams", &[DEPTH, NORMAL, BAKED_LIGHT, SHADOW_MAP, SUNLIGHT]),
    ("shadow-merge", &[DEPTH, NORMAL, BAKED_LIGHT, SHADOW_MAP, SUNLIGHT]),
    ("baked-shadows", &[DEPTH, NORMAL, OBJECT_ID, BAKED_LIGHT]),
    ("light-sum", &[DEPTH, BASE_COLOUR, NORMAL, MATERIAL, EVEN_LIGHTS, ODD_LIGHTS]),
    ("skinning-truth", &[SKINNED_POSITION]),
    ("planet-precision", &[TERRAIN_POSITION, TERRAIN_RESIDUE]),
    ("ground-agreement", &[TERRAIN_POSITION]),
    ("part-conservation", &[]),
    ("exposure-adaptation", &[]),
];

/// The checks that draw frames of their own in this view, each with the pass that it examines.
pub(super) struct Checks(Vec<(&'static str, Reach)>);

impl Checks {
    pub fn new(take: &Take, frame: &Frame, modules: &[naga::Module]) -> Self {
        let mut draws = frame.passes().flat_map(|pass| frame.draws(pass)).flat_map(|(_, it)| it);
        let drawing = [
            ("skinning-truth", SKINNED_POSITION, draws.any(|it| it.deform.bake().is_some())),
            ("part-conservation", DEPTH, !take.breaks.is_empty()),
            ("exposure-adaptation", EXPOSURE, frame.effects.exposure),
        ];
        let examined = |(name, attachment, applies): (_, Attachment, bool)| {
            let mut passes = PASSES.iter().zip(modules);
            let (pass, module) =
                passes.find(|(pass, _)| applies && pass.name == attachment.pass)?;
            Some((name, Reach::anywhere(pass, module)))
        };
        Self(drawing.into_iter().filter_map(examined).collect())
    }

    /// The passes that can run `mutant` in those frames.
    pub fn redrawn(&self, mutant: &Mutant) -> Vec<&'static Pass> {
        self.0.iter().filter(|(_, it)| it.holds(mutant)).map(|(_, it)| it.pass).collect()
    }

    /// The bits of the passes whose attachments the `chosen` checks overwrite. Skinning is done for
    /// the view's own frame with other skins, and the rest for another frame altogether.
    pub fn spoil(&self, chosen: impl Fn(&str) -> bool) -> u64 {
        let bits =
            |pass: &Pass| if pass == SKINNED_POSITION.writer() { pass.bit() } else { u64::MAX };
        self.0.iter().filter(|(name, _)| chosen(name)).fold(0, |all, (_, it)| all | bits(it.pass))
    }

    /// Whether this check may find anything new, now that `mutant` has `changed` these.
    pub fn is_due(&self, check: &str, mutant: &Mutant, changed: &[Attachment]) -> bool {
        let reads = READS.iter().find(|(name, _)| *name == check);
        changed.iter().any(|it| reads.is_none_or(|(_, reads)| reads.contains(it)))
            || self.0.iter().any(|(name, reach)| *name == check && reach.holds(mutant))
    }
}
