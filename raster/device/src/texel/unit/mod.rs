//! The texture unit: WGSL's texture functions, for a batch of lanes at a time.
//!
//! No lane's result depends on another lane, other than through a derivative, so the width of the
//! vectors that a batch is cut into changes nothing.

mod access;
mod filter;
mod sample;
mod window;

use std::ops::Range;
use std::sync::Arc;

use twinpass_maths::lanes::{Kernel, Packed, Quad, Simd, Wide};
use twinpass_maths::vector::Vec4;
use twinpass_wgsl::exec::{self, Extent, LANES, Lanes, Sample, Texel};
pub use window::{Shape, Window};

use super::plane::{Plane, Snapshot};

/// A view, as a shader sees it.
#[derive(Clone, Debug)]
pub struct Bound {
    window: Window,
    memory: Memory,
}

#[derive(Clone, Debug)]
enum Memory {
    /// Read with no lock.
    Fixed(Snapshot),
    /// Locked for each batch, so that every binding sees every other's stores.
    Writable(Arc<Plane>, Range<usize>),
}

impl Bound {
    /// `range` is the words of the window's levels.
    pub(super) fn new(
        window: Window,
        plane: &Arc<Plane>,
        range: Range<usize>,
        writable: bool,
    ) -> Self {
        let memory = if writable {
            Memory::Writable(Arc::clone(plane), range)
        } else {
            Memory::Fixed(plane.read(range))
        };
        Self { window, memory }
    }
}

impl exec::Texture for Bound {
    fn extent(&self) -> Extent {
        let Window { size: [width, height, pictures], shape, levels, samples, .. } = self.window;
        let size = [width, height, if shape == Shape::Volume { pictures } else { 1 }];
        Extent { size, levels, layers: self.window.elements(), samples }
    }

    fn load(&self, simd: Simd, texel: &Texel<'_>, mask: u64, result: &mut [Lanes; 4]) {
        let mut load = |words: &[u32]| {
            run(simd, mask, access::Load { window: &self.window, words, texel, result });
        };
        match &self.memory {
            Memory::Fixed(words) => load(words),
            Memory::Writable(plane, range) => plane.write(|words| load(&words[range.clone()])),
        }
    }

    fn store(&self, simd: Simd, texel: &Texel<'_>, mask: u64, value: [&Lanes; 4]) {
        let Memory::Writable(plane, range) = &self.memory else {
            unreachable!("a shader stores only to a binding with write access");
        };
        plane.write(|words| {
            let words = &mut words[range.clone()];
            run(simd, mask, access::Store { window: &self.window, words, texel, value });
        });
    }

    fn sample(&self, simd: Simd, sample: &Sample<'_>, mask: u64, result: &mut [Lanes; 4]) {
        let Memory::Fixed(words) = &self.memory else {
            unreachable!("a shader can't sample a storage texture");
        };
        run(simd, mask, sample::Sampling::new(&self.window, words, sample, result));
    }
}

/// Work on a batch, done a vector at a time.
trait Batch {
    /// Must be `#[inline(always)]`.
    fn run<F: Packed>(&mut self, part: Part);

    /// Does all the lanes of `mask` at once, if that is quicker, and says whether it did.
    #[inline(always)]
    fn run_together<F: Wide>(&mut self, _mask: u64) -> bool {
        false
    }
}

/// The lanes of a batch that fill one vector.
#[derive(Clone, Copy)]
struct Part {
    first: usize,
    /// Those that matter, the first lowest.
    live: u32,
}

impl Part {
    /// Those that have a lane of `mask`.
    #[inline(always)]
    fn all<F: Packed>(mask: u64) -> impl Iterator<Item = Self> {
        let part =
            move |first| Self { first, live: (mask >> first) as u32 & ((1 << F::LANES) - 1) };
        (0..LANES / F::LANES).map(move |vector| part(vector * F::LANES)).filter(|it| it.live != 0)
    }

    #[inline(always)]
    fn words<F: Packed>(self, lanes: &Lanes) -> F::Word {
        F::load(&lanes[self.first..])
    }

    #[inline(always)]
    fn floats<F: Packed>(self, lanes: &Lanes) -> F {
        F::from_bits(self.words::<F>(lanes))
    }

    #[inline(always)]
    fn put<F: Packed>(self, value: Vec4<F>, result: &mut [Lanes; 4]) {
        put(value, result, self.first);
    }
}

#[inline(always)]
fn put<F: Packed, const N: usize>(value: Vec4<F>, channels: &mut [[u32; N]; 4], first: usize) {
    // An iterator over the vectors copies them askew, and reading them back then stalls.
    let [red, green, blue, alpha] = channels;
    F::store(value.x.to_bits(), &mut red[first..]);
    F::store(value.y.to_bits(), &mut green[first..]);
    F::store(value.z.to_bits(), &mut blue[first..]);
    F::store(value.w.to_bits(), &mut alpha[first..]);
}

fn run(simd: Simd, mask: u64, mut batch: impl Batch) {
    struct Parts<'a, B>(&'a mut B, u64);

    impl<B: Batch> Parts<'_, B> {
        #[inline(always)]
        fn each<F: Packed>(self) {
            for part in Part::all::<F>(self.1) {
                self.0.run::<F>(part);
            }
        }
    }

    impl<B: Batch> Kernel for Parts<'_, B> {
        type Output = ();

        #[inline(always)]
        fn run<F: Wide>(self) {
            if !self.0.run_together::<F>(self.1) {
                self.each::<F>();
            }
        }
    }

    if simd.dispatch(Parts(&mut batch, mask)).is_none() {
        Parts(&mut batch, mask).each::<Quad>();
    }
}

/// Evaluates an expression in a function of its own, which keeps compile times in seconds.
macro_rules! outlined {
    ($lanes:ty, $body:expr) => {
        <$lanes as Packed>::outlined(
            #[inline(always)]
            || $body,
        )
    };
}
use outlined;
