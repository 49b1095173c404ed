//! Memory that the lanes of several threads may write to.

use std::sync::atomic::AtomicU32;

/// The same words, to be shared between threads and between overlapping bindings.
#[expect(unsafe_code, reason = "`AtomicU32::from_mut_slice` is not stable yet")]
pub fn share(words: &mut [u32]) -> &[AtomicU32] {
    const { assert!(align_of::<AtomicU32>() == align_of::<u32>()) };
    // SAFETY: the two types have one size and one alignment, and the unique borrow keeps every
    // other access out for as long as the result lives.
    unsafe { &*(std::ptr::from_mut(words) as *const [AtomicU32]) }
}
