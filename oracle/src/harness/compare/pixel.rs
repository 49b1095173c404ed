//! Judges one pixel alone, which is far quicker than judging a frame.

use twinpass_frame::Frame;
use twinpass_frame::passes::Attachment;

use super::{Judge, groups};
use crate::harness::capture::Capture;
use crate::judge::{Rule, Verdict};

impl Judge {
    /// Each attachment whose texel at `pixel` isn't what its pass should make of the leg's own
    /// inputs, with the rule that explains that, if one does.
    pub(in crate::harness) fn compare_pixel(
        &mut self,
        frame: &Frame,
        actual: &Capture,
        [x, y]: [u32; 2],
    ) -> Vec<(Attachment, Option<Rule>)> {
        let mut rulings = Vec::new();
        for group in groups(frame) {
            let expected = self.run(group, frame);
            let [width, height] = expected[0].1.size;
            if x < width && y < height {
                let index = y as usize * width as usize + x as usize;
                let differing = expected.iter().zip((0..).map(|place| 1u8 << place));
                let differing = differing
                    .filter(|((it, picture), _)| picture.texel(index) != actual[*it].texel(index));
                let mut disputed = vec![0; expected[0].1.len()];
                disputed[index] = differing.clone().map(|(_, bit)| bit).sum();
                let verdict =
                    self.case(group, frame, &expected, actual).judge_texels(&disputed)[index];
                rulings.extend(differing.map(|((attachment, _), bit)| match verdict {
                    Some(Verdict::Explained(rule)) => (*attachment, Some(rule)),
                    Some(Verdict::Unexplained(missed)) if missed & bit == 0 => {
                        (*attachment, Some(Rule::Bound))
                    }
                    Some(Verdict::Unexplained(_)) | None => (*attachment, None),
                }));
            }
            for (attachment, _) in expected {
                self.reference.replace(attachment, actual[attachment].to_image());
            }
        }
        rulings
    }
}
