//! The stencil test, and what it leaves in the target.

use twinpass_maths::lanes::{Exact, Word};

use crate::Compare;

/// How a draw uses an eight-bit stencil target. The default ignores it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stencil {
    /// For front faces, lines and points.
    pub front: StencilFace,
    /// For back faces.
    pub back: StencilFace,
    /// The value that is compared with the stored one, and that may replace it.
    pub reference: u8,
    /// The bits that are compared.
    pub read_mask: u8,
    /// The bits that may change.
    pub write_mask: u8,
}

/// The stencil test of one side of a triangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StencilFace {
    /// A sample survives if this holds between the reference and the stored value.
    pub compare: Compare,
    /// What a sample does if it fails this test.
    pub fail: StencilOperation,
    /// What it does if it passes this test and fails the depth test.
    pub depth_fail: StencilOperation,
    /// What it does if it passes both.
    pub pass: StencilOperation,
}

/// WebGPU's stencil operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum StencilOperation {
    Keep,
    Zero,
    Replace,
    Invert,
    IncrementClamp,
    DecrementClamp,
    IncrementWrap,
    DecrementWrap,
}

impl Default for StencilFace {
    fn default() -> Self {
        let keep = StencilOperation::Keep;
        Self { compare: Compare::Always, fail: keep, depth_fail: keep, pass: keep }
    }
}

impl Stencil {
    /// Whether it can change the target.
    pub fn writes(&self) -> bool {
        let operations = [self.front, self.back].map(|it| [it.fail, it.depth_fail, it.pass]);
        self.write_mask != 0 && operations != [[StencilOperation::Keep; 3]; 2]
    }

    /// Whether it can change the target or stop a sample.
    pub(crate) fn matters(&self) -> bool {
        self.writes() || [self.front.compare, self.back.compare] != [Compare::Always; 2]
    }

    /// Which samples of `face` pass, and the values that they all leave.
    #[inline(always)]
    pub fn test<F: Exact>(
        &self,
        face: StencilFace,
        stored: F::Word,
        depth_passed: F::Mask,
    ) -> (F::Mask, F::Word) {
        let reference = F::splat(f32::from(self.reference & self.read_mask));
        let passed = face.compare.test(reference, F::from_int(stored & u32::from(self.read_mask)));
        let mut new = stored;
        for (operation, lanes) in [
            (face.fail, !passed),
            (face.depth_fail, passed & !depth_passed),
            (face.pass, passed & depth_passed),
        ] {
            new = F::Word::select(lanes, operation.apply(stored, self.reference), new);
        }
        (passed, stored ^ (stored ^ new) & u32::from(self.write_mask))
    }
}

impl StencilOperation {
    /// Only the lowest eight bits of the result count.
    #[inline(always)]
    fn apply<W: Word>(self, stored: W, reference: u8) -> W {
        match self {
            Self::Keep => stored,
            Self::Zero => W::splat(0),
            Self::Replace => W::splat(reference.into()),
            Self::Invert => stored ^ 0xff,
            Self::IncrementClamp => (stored + 1).min(W::splat(0xff)),
            Self::DecrementClamp => (stored - 1).max(W::splat(0)),
            Self::IncrementWrap => stored + 1,
            Self::DecrementWrap => stored - 1,
        }
    }
}
