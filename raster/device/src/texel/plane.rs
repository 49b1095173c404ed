//! The memory of one aspect of a texture.
//!
//! Levels follow one another, largest first. A level is a stack of pictures: its slices, or each
//! sample of each layer. A picture is rows of texels, and a texel is [`Format::words`] words.

use std::mem;
use std::ops::{Deref, DerefMut, Range};
use std::sync::{Arc, PoisonError, RwLock, RwLockWriteGuard};

use twinpass_maths::format::Format;

/// Words that any number of textures, views and bindings share.
#[derive(Debug)]
pub struct Plane {
    pub layout: Layout,
    words: RwLock<Arc<Vec<u32>>>,
}

/// Where a plane's texels lie.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub format: Format,
    /// The width, height and number of pictures of each level.
    pub sizes: [[u32; 3]; 16],
    /// The index of each level's first texel, and after the last level the number of texels.
    pub starts: [u32; 16],
}

/// Some of a plane's words as they were when this was made.
#[derive(Clone, Debug)]
pub struct Snapshot {
    words: Arc<Vec<u32>>,
    range: Range<usize>,
}

/// Some of a plane's words, taken out to be drawn into. They go back when this is dropped.
#[derive(Debug)]
pub struct Target {
    plane: Arc<Plane>,
    words: Vec<u32>,
    /// Where they go, unless they are the whole plane, which moves instead of being copied.
    part: Option<Range<usize>>,
}

impl Plane {
    /// Zeros, with a level for each of up to 15 `sizes`. `None` if memory is short, or if there
    /// would be more words than a vector gather can index.
    pub fn new(format: Format, sizes: impl Iterator<Item = [u32; 3]>) -> Option<Self> {
        let (mut layout, mut texels) = (Layout { format, sizes: [[1; 3]; 16], starts: [0; 16] }, 0);
        for (level, size) in sizes.enumerate() {
            texels = size.into_iter().try_fold(1, u32::checked_mul)?.checked_add(texels)?;
            (layout.sizes[level], layout.starts[level + 1]) = (size, texels);
        }
        let words = i32::try_from(u64::from(texels) * format.words() as u64).ok()?;
        let words = bytemuck::try_zeroed_vec(words as usize).ok()?;
        Some(Self { layout, words: RwLock::new(Arc::new(words)) })
    }

    pub fn read(&self, range: Range<usize>) -> Snapshot {
        let words = Arc::clone(&self.words.read().unwrap_or_else(PoisonError::into_inner));
        Snapshot { words, range }
    }

    pub fn whole(&self) -> Snapshot {
        let Snapshot { words, .. } = self.read(0..0);
        Snapshot { range: 0..words.len(), words }
    }

    /// Another plane, which shares these words until either is written.
    pub fn fork(&self) -> Self {
        Self { layout: self.layout, words: RwLock::new(self.whole().words) }
    }

    /// Replaces every word.
    pub fn fill(&self, words: Snapshot) {
        let mut all = self.lock();
        assert_eq!(all.len(), words.len(), "a plane keeps its size");
        *all = words.trimmed().words;
    }

    /// Edits the words in place. `edit` must leave this plane alone.
    pub fn write<R>(&self, edit: impl FnOnce(&mut [u32]) -> R) -> R {
        edit(Arc::<Vec<u32>>::make_mut(&mut self.lock()))
    }

    /// Until the target is dropped, nothing else may be given a word of `range`.
    pub fn target(self: &Arc<Self>, range: Range<usize>) -> Target {
        let mut all = self.lock();
        let (words, part) = if range.len() == all.len() {
            (Arc::unwrap_or_clone(mem::take(&mut *all)), None)
        } else {
            (all[range.clone()].to_vec(), Some(range))
        };
        Target { plane: Arc::clone(self), words, part }
    }

    /// Any words are valid texels, so a writer's panic leaves nothing broken.
    fn lock(&self) -> RwLockWriteGuard<'_, Arc<Vec<u32>>> {
        self.words.write().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Layout {
    /// The words of `count` texels, from the one at this column, row and picture.
    pub fn run(&self, level: u32, [x, y, picture]: [u32; 3], count: u32) -> Range<usize> {
        let [width, height, _] = self.sizes[level as usize];
        let first = self.starts[level as usize] + (picture * height + y) * width + x;
        first as usize * self.format.words()..(first + count) as usize * self.format.words()
    }

    /// The words of these levels.
    pub fn levels(&self, levels: Range<u32>) -> Range<usize> {
        let start = |level: u32| self.starts[level as usize] as usize * self.format.words();
        start(levels.start)..start(levels.end)
    }
}

impl Snapshot {
    /// The same words, with no hold on any others of their plane.
    pub fn trimmed(self) -> Self {
        if self.range.len() == self.words.len() { self } else { self.to_vec().into() }
    }

    /// Some of these words.
    pub fn slice(&self, range: Range<usize>) -> Self {
        let range = self.range.start + range.start..self.range.start + range.end;
        Self { words: Arc::clone(&self.words), range }
    }

    /// The identity, and the size in bytes, of the memory that this keeps alive.
    pub fn allocation(&self) -> (usize, usize) {
        (Arc::as_ptr(&self.words).addr(), size_of_val(&self.words[..]))
    }
}

impl From<Vec<u32>> for Snapshot {
    fn from(words: Vec<u32>) -> Self {
        Self { range: 0..words.len(), words: Arc::new(words) }
    }
}

impl Deref for Snapshot {
    type Target = [u32];

    #[inline]
    fn deref(&self) -> &[u32] {
        &self.words[self.range.clone()]
    }
}

impl Deref for Target {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.words
    }
}

impl DerefMut for Target {
    fn deref_mut(&mut self) -> &mut [u32] {
        &mut self.words
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        match self.part.take() {
            Some(range) => self.plane.write(|all| all[range].copy_from_slice(&self.words)),
            None => *self.plane.lock() = Arc::new(mem::take(&mut self.words)),
        }
    }
}
