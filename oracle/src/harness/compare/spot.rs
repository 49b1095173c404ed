//! Asks the judge about some texels of one group of passes, when one wrong texel is answer enough.

use twinpass_frame::Frame;
use twinpass_frame::passes::{Attachment, Pass};
use twinpass_picture::Picture;

use super::{Capture, Judge, Verdict};

/// How many texels are heard before the rest. Most mistakes show in these.
const SAMPLE: usize = 256;

impl Judge {
    /// Has the reference read what `group` read when it drew `actual`.
    pub fn follow(&mut self, group: &[&Pass], frame: &Frame, actual: &Capture) {
        let inputs = group.iter().flat_map(|pass| frame.inputs(pass));
        for attachment in inputs.chain(group[0].depth.attachment()) {
            if let Some(picture) = actual.get(attachment) {
                self.reference.replace(attachment, picture.to_image());
            }
        }
    }

    /// What `group` should write, once it has been [`follow`](Self::follow)ed.
    pub fn expected(&mut self, group: &[&Pass], frame: &Frame) -> Vec<(Attachment, Picture)> {
        self.run(group, frame)
    }

    /// One of the `wanted` texels that [`compare`](Self::compare) would not explain, if any.
    pub fn find_unexplained(
        &self,
        group: &[&Pass],
        frame: &Frame,
        expected: &[(Attachment, Picture)],
        actual: &Capture,
        wanted: impl Fn(usize) -> bool,
    ) -> Option<(Attachment, usize)> {
        let case = self.case(group, frame, expected, actual);
        let disputed = case.disputed();
        let places =
            Vec::from_iter((0..disputed.len()).filter(|&it| disputed[it] != 0 && wanted(it)));
        let hear = |places: &[usize]| {
            let mut chosen = vec![0; disputed.len()];
            places.iter().for_each(|&place| chosen[place] = disputed[place]);
            let verdicts = case.judge_texels(&chosen);
            places.iter().find_map(|&place| {
                let Verdict::Unexplained(missed) = verdicts[place]? else { return None };
                Some((expected[(missed & disputed[place]).trailing_zeros() as usize].0, place))
            })
        };
        // Each hearing pays for all the vertices again, so a few texels are heard at once.
        let sample = match places.len() / SAMPLE {
            0..16 => Vec::new(),
            step => places.iter().copied().step_by(step).collect(),
        };
        [sample, places].iter().filter(|it| !it.is_empty()).find_map(|it| hear(it))
    }
}
