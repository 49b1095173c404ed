//! Compute passes: a shader run once for each element of its buffers.

use rayon::prelude::*;
use twinpass_maths::lanes::{Kernel, Packed, Quad, Simd, Wide, Word};

use crate::tiled::LANES;
use crate::{Compute, Dispatch};

/// How many invocations a thread takes at a time.
const JOB_INVOCATIONS: usize = 1024;

type Buffers<'a> = [&'a mut [[f32; 4]]; 3];

pub(crate) fn run<C: Compute>(simd: Simd, mut buffers: Buffers, dispatches: &[Dispatch<C>]) {
    let (mut jobs, mut done) = (Vec::new(), 0);
    for Dispatch { program, elements } in dispatches {
        let gap = elements.start.checked_sub(done).expect("the dispatches are in order");
        take(&mut buffers, gap as usize).into_iter().for_each(|it| it.fill([0.0; 4]));
        for first in (0..elements.len()).step_by(JOB_INVOCATIONS) {
            let outputs = take(&mut buffers, JOB_INVOCATIONS.min(elements.len() - first));
            jobs.push(Job { program, first: first as u32, outputs });
        }
        done = elements.end;
    }
    buffers.into_iter().for_each(|it| it.fill([0.0; 4]));
    jobs.into_par_iter().for_each(|job| match simd {
        Simd::Scalar => job.invoke::<Quad>(),
        _ => drop(simd.dispatch(job)),
    });
}

/// Splits the first `count` elements off each buffer.
fn take<'a>(buffers: &mut Buffers<'a>, count: usize) -> Buffers<'a> {
    buffers.each_mut().map(|it| it.split_off_mut(..count).expect("the elements are in the buffer"))
}

struct Job<'a, C> {
    program: &'a C,
    /// The invocation that writes the first of `outputs`.
    first: u32,
    outputs: Buffers<'a>,
}

impl<C: Compute> Job<'_, C> {
    #[inline(always)]
    fn invoke<F: Packed>(mut self) {
        let count = self.outputs[0].len();
        let last = F::Word::splat(self.first + count as u32 - 1);
        for start in (0..count).step_by(F::LANES) {
            let invocation = (F::load(&LANES) + (self.first + start as u32)).min(last);
            let results = self.program.compute::<F>(invocation);
            for (output, result) in self.outputs.iter_mut().zip(results) {
                let mut parts = [[0; 16]; 4];
                for (words, part) in parts.iter_mut().zip(result.to_array()) {
                    F::store(part.to_bits(), words);
                }
                for (lane, element) in output[start..].iter_mut().take(F::LANES).enumerate() {
                    *element = std::array::from_fn(|part| f32::from_bits(parts[part][lane]));
                }
            }
        }
    }
}

impl<C: Compute> Kernel for Job<'_, C> {
    type Output = ();

    #[inline(always)]
    fn run<F: Wide>(self) {
        self.invoke::<F>();
    }
}
