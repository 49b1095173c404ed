//! Compiles the judge's arithmetic for the widest vectors that the CPU has. Nothing is fused or
//! regrouped, so no verdict depends on which those are.

use std::sync::LazyLock;

use twinpass_maths::lanes::{Kernel, Simd, Wide};

static WIDEST: LazyLock<Simd> = LazyLock::new(Simd::best);

/// Does `work`. Only what is inlined into it gets the vectors.
#[inline(always)]
pub(super) fn widely<R>(work: impl Fn() -> R) -> R {
    struct Work<'a, W>(&'a W);
    impl<R, W: Fn() -> R> Kernel for Work<'_, W> {
        type Output = R;
        #[inline(always)]
        fn run<F: Wide>(self) -> R {
            self.0()
        }
    }
    WIDEST.dispatch(Work(&work)).unwrap_or_else(work)
}
