//! Buffers and query sets: the device's plain memory.

use std::ops::Range;
use std::ptr::NonNull;
use std::sync::{Arc, LockResult, Mutex, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use bytemuck::{cast_slice, cast_slice_mut};

/// Sixteen bytes, so that a mapping can be cast to any plain type.
pub(crate) type Block = u128;

/// Zeroed memory that clones share. Its address never changes.
#[derive(Clone)]
pub(crate) struct Buffer {
    blocks: Arc<RwLock<Vec<Block>>>,
    size: usize,
    pub label: Arc<str>,
}

impl Buffer {
    /// `None` if the host hasn't `size` bytes to give.
    pub fn new(label: &str, size: u64) -> Option<Self> {
        let size = usize::try_from(size).ok()?;
        let blocks = bytemuck::try_zeroed_vec(size.div_ceil(size_of::<Block>())).ok()?;
        Some(Self { blocks: Arc::new(RwLock::new(blocks)), size, label: label.into() })
    }

    /// Another buffer, with what this one now holds.
    pub fn fork(&self) -> Self {
        Self { blocks: Arc::new(RwLock::new(self.read().clone())), ..self.clone() }
    }

    /// Tells one buffer from another for as long as both live.
    pub fn identity(&self) -> usize {
        Arc::as_ptr(&self.blocks).addr()
    }

    /// `size` bytes from `offset`.
    pub fn slice(&self, offset: u64, size: u64) -> Slice {
        Slice { buffer: self.clone(), bytes: offset as usize..(offset + size) as usize }
    }

    pub fn whole(&self) -> Slice {
        Slice { buffer: self.clone(), bytes: 0..self.size }
    }

    /// The address of a byte, for wgpu to map. It submits nothing that uses a mapped buffer.
    pub fn address(&self, offset: u64) -> Option<NonNull<u8>> {
        NonNull::new(self.write().as_mut_ptr().cast::<u8>().wrapping_add(offset as usize))
    }

    pub fn read(&self) -> RwLockReadGuard<'_, Vec<Block>> {
        unpoisoned(self.blocks.read())
    }

    pub fn write(&self) -> RwLockWriteGuard<'_, Vec<Block>> {
        unpoisoned(self.blocks.write())
    }
}

/// A range of a buffer.
#[derive(Clone)]
pub(crate) struct Slice {
    pub buffer: Buffer,
    pub bytes: Range<usize>,
}

impl Slice {
    pub fn inspect<R>(&self, inspect: impl FnOnce(&[u8]) -> R) -> R {
        inspect(&cast_slice(&self.buffer.read())[self.bytes.clone()])
    }

    pub fn edit(&self, edit: impl FnOnce(&mut [u8])) {
        edit(&mut cast_slice_mut(&mut self.buffer.write())[self.bytes.clone()]);
    }

    pub fn copy_from(&self, source: &Self) {
        if self.buffer.identity() == source.buffer.identity() {
            cast_slice_mut::<_, u8>(&mut self.buffer.write())
                .copy_within(source.bytes.clone(), self.bytes.start);
        } else {
            source.inspect(|source| self.edit(|bytes| bytes.copy_from_slice(source)));
        }
    }

    /// The words of an indirect draw or dispatch.
    pub fn words(&self) -> Vec<u32> {
        self.inspect(|bytes| cast_slice(bytes).to_vec())
    }
}

/// The results of occlusion or timestamp queries.
#[derive(Clone)]
pub(crate) struct QuerySet(Arc<Mutex<Vec<u64>>>);

/// One query of a set.
#[derive(Clone)]
pub(crate) struct Query {
    pub set: QuerySet,
    pub index: u32,
}

impl QuerySet {
    pub fn new(count: u32) -> Self {
        Self(Arc::new(Mutex::new(vec![0; count as usize])))
    }

    pub fn query(&self, index: u32) -> Query {
        Query { set: self.clone(), index }
    }
}

impl Query {
    pub fn get(&self) -> u64 {
        unpoisoned(self.set.0.lock())[self.index as usize]
    }

    pub fn set(&self, value: u64) {
        unpoisoned(self.set.0.lock())[self.index as usize] = value;
    }
}

/// What the locks here guard is plain data, which a panic leaves no worse than a lost device does.
pub(crate) fn unpoisoned<T>(result: LockResult<T>) -> T {
    result.unwrap_or_else(PoisonError::into_inner)
}
