//! Judges one pixel alone, which is far quicker than judging a frame.

use twinpass_frame::Frame;
use twinpass_frame::passes::Attachment;

use super::{Judge, Mark, groups, tally};
use crate::harness::capture::Capture;

impl Judge {
    /// What [`compare`](Self::compare) would make of `pixel`, in each attachment that has it.
    pub(in crate::harness) fn compare_pixel(
        &mut self,
        frame: &Frame,
        actual: &Capture,
        [x, y]: [u32; 2],
    ) -> Vec<(Attachment, Mark)> {
        let mut marks = Vec::new();
        for group in &groups(frame) {
            let expected = self.run(group, frame);
            let [width, height] = expected[0].1.size;
            let index = (x < width && y < height).then(|| y as usize * width as usize + x as usize);
            let mut disputed = vec![0; expected[0].1.len()];
            for (bit, (attachment, picture)) in expected.iter().enumerate() {
                let differs = |&at: &usize| picture.texel(at) != actual[*attachment].texel(at);
                index.filter(differs).into_iter().for_each(|at| disputed[at] |= 1 << bit);
            }
            let verdicts = self.case(group, frame, &expected, actual).judge_texels(&disputed);
            for (bit, (attachment, expected)) in expected.into_iter().enumerate() {
                let actual = &actual[attachment];
                let difference = tally(attachment, expected, actual, &verdicts, 1 << bit);
                marks.extend(index.map(|at| (attachment, difference.marks[at])));
                self.reference.replace(attachment, actual.to_image());
            }
        }
        marks
    }
}
