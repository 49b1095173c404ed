//! Loads, stores and atomics. Lanes take their turns from the lowest up.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use twinpass_maths::lanes::{Packed, Word};

use super::registers::{File, part, vectors};
use super::texture::TexelStore;
use super::{Shader, lanes_of};
use crate::exec::graph::{Atomic, Call, Memory};
use crate::exec::{LANES, Lanes};

/// Memory that every lane sees alike.
#[derive(Clone, Copy)]
pub enum Words<'a> {
    Plain(&'a [u32]),
    /// Only one thread writes at a time, and none reads meanwhile, so any ordering will do.
    Shared(&'a [AtomicU32]),
}

impl Words<'_> {
    pub fn len(self) -> usize {
        match self {
            Self::Plain(words) => words.len(),
            Self::Shared(words) => words.len(),
        }
    }

    #[inline(always)]
    pub fn get(self, address: u32, offset: u32) -> u32 {
        match self {
            Self::Plain(words) => words.get(index(address, offset)).copied(),
            Self::Shared(words) => words.get(index(address, offset)).map(|word| word.load(Relaxed)),
        }
        .unwrap_or(0)
    }
}

/// The memory that belongs to the invocations themselves.
pub struct Own<'a> {
    pub scratch: &'a mut [Lanes],
    pub workgroup: &'a mut [u32],
}

/// The writes of a workgroup that ran ahead of its turn.
#[derive(Default)]
pub struct Journal {
    /// The binding, the index and the word.
    words: Vec<(u32, u32, u32)>,
    pub texels: Vec<TexelStore>,
}

impl Journal {
    pub fn replay(self, shader: &Shader) {
        for (binding, index, word) in self.words {
            shader.writable(binding as usize)[index as usize].store(word, Relaxed);
        }
        self.texels.iter().for_each(|store| store.replay(shader));
    }
}

#[inline(always)]
pub fn load<F: Packed>(
    call: &Call,
    file: File,
    shader: &Shader,
    own: Own,
    memory: Memory,
    offsets: &[u32],
) {
    let words = match memory {
        Memory::Scratch => {
            let read =
                |lane: usize, index| own.scratch.get(index).map_or(0, |row: &Lanes| row[lane]);
            return load_each(call, file, offsets, read);
        }
        Memory::Workgroup => Words::Plain(own.workgroup),
        _ => shader.words(memory),
    };
    F::outlined(
        #[inline(always)]
        || load_vectors::<F>(call, file, words, offsets),
    );
}

#[inline(always)]
fn load_vectors<F: Packed>(call: &Call, mut file: File, words: Words, offsets: &[u32]) {
    let mask = file.mask(call.operands[0]);
    let first = file.whole(call.operands[1])[mask.trailing_zeros() as usize % LANES];
    let mut agreeing = 0;
    for lane in vectors::<F>() {
        let address = F::load(&file.whole(call.operands[1])[lane..]);
        agreeing |= u64::from(F::bitmask(address.eq(F::Word::splat(first)))) << lane;
    }
    if mask & !agreeing == 0 {
        for (&offset, &result) in offsets.iter().zip(&call.results) {
            *file.reborrow().whole_mut(result) = [words.get(first, offset); LANES];
        }
        return;
    }
    let Words::Plain(words) = words else {
        return load_each(call, file, offsets, |_, index| words.get(0, index as u32));
    };

    let mut done = 0;
    while let Some(&start) = offsets.get(done) {
        let near =
            offsets[done..].iter().take_while(|offset| offset.wrapping_sub(start) < 4).count();
        let words = words.get(start as usize..).unwrap_or_default();
        for lane in vectors::<F>() {
            // An idle lane borrows an address, so that it can't force the slow path.
            let address = F::load(&file.whole(call.operands[1])[lane..]);
            let address = F::Word::select(part::<F>(mask, lane), address, F::Word::splat(first));
            if near == 1 {
                let result = file.reborrow().whole_mut(call.results[done]);
                F::store(F::gather(words, address), &mut result[lane..]);
                continue;
            }
            let parts = F::gather4(words, address);
            for (offset, &result) in offsets[done..][..near].iter().zip(&call.results[done..]) {
                let result = file.reborrow().whole_mut(result);
                F::store(parts[(offset - start) as usize], &mut result[lane..]);
            }
        }
        done += near;
    }
}

/// Loads a lane at a time. `read` takes the lane and the index.
#[inline(never)]
fn load_each(call: &Call, mut file: File, offsets: &[u32], read: impl Fn(usize, usize) -> u32) {
    let (mask, addresses) = (file.mask(call.operands[0]), *file.whole(call.operands[1]));
    for (&offset, &result) in offsets.iter().zip(&call.results) {
        let result = file.reborrow().whole_mut(result);
        lanes_of(mask).for_each(|lane| result[lane] = read(lane, index(addresses[lane], offset)));
    }
}

pub fn store(
    call: &Call,
    file: &File,
    shader: &Shader,
    own: Own,
    journal: Option<&mut Journal>,
    memory: Memory,
    offsets: &[u32],
) {
    match (memory, journal) {
        (Memory::Buffer(binding, _), Some(journal)) => {
            let length = shader.writable(binding).len();
            store_each(call, file, offsets, length, |_, index, word| {
                journal.words.push((binding as u32, index as u32, word));
            });
        }
        (Memory::Buffer(binding, _), None) => {
            let words = shader.writable(binding);
            store_each(call, file, offsets, words.len(), |_, index, word| {
                words[index].store(word, Relaxed);
            });
        }
        (Memory::Scratch, _) => {
            store_each(call, file, offsets, own.scratch.len(), |lane, index, word| {
                own.scratch[index][lane] = word;
            });
        }
        _ => store_each(call, file, offsets, own.workgroup.len(), |_, index, word| {
            own.workgroup[index] = word;
        }),
    }
}

/// `write` takes the lane, an index below `length` and the word.
fn store_each(
    call: &Call,
    file: &File,
    offsets: &[u32],
    length: usize,
    mut write: impl FnMut(usize, usize, u32),
) {
    let addresses = file.whole(call.operands[1]);
    for lane in lanes_of(file.mask(call.operands[0])) {
        for (&offset, &value) in offsets.iter().zip(&call.operands[2..]) {
            let index = index(addresses[lane], offset);
            if index < length {
                write(lane, index, file.whole(value)[lane]);
            }
        }
    }
}

/// Does an atomic operation for each lane.
pub fn update(
    call: &Call,
    file: File,
    shader: &Shader,
    own: Own,
    memory: Memory,
    offset: u32,
    atomic: Atomic,
) {
    let [addresses, values, comparands] = [1, 2, 3].map(|i| file.whole(call.operands[i]));
    let mut olds = [0; LANES];
    for lane in lanes_of(file.mask(call.operands[0])) {
        let mut new = |old| {
            olds[lane] = old;
            match atomic {
                Atomic::Combine(op) => op.fold([old, values[lane], 0]),
                Atomic::CompareExchange if old != comparands[lane] => old,
                Atomic::Exchange | Atomic::CompareExchange => values[lane],
            }
        };
        let index = index(addresses[lane], offset);
        if let Memory::Buffer(binding, _) = memory {
            let word = shader.writable(binding).get(index);
            word.into_iter().for_each(|word| word.store(new(word.load(Relaxed)), Relaxed));
        } else if let Some(word) = own.workgroup.get_mut(index) {
            *word = new(*word);
        }
    }
    *file.whole_mut(call.results[0]) = olds;
}

#[inline(always)]
fn index(address: u32, offset: u32) -> usize {
    address.saturating_add(offset) as usize
}
