//! Primitive assembly: from a draw's indices to pieces, and from a piece to vertices and corners.

use std::ops::Range;

use super::{Indices, LANES, Primitives, Topology, Vertices};
use crate::clip;
use crate::tiled::CHUNK_TRIANGLES;

/// Stands for an index that restarts a strip.
const RESTART: u32 = u32::MAX;

/// The size of the table that finds repeated indices. Two that share an entry may be shaded twice.
const CACHE: usize = 1 << 14;

/// A chunk's worth of a draw: part of one instance, or the whole of several.
pub(super) struct Piece {
    pub draw: usize,
    /// Counting from the draw's first.
    instances: Range<u32>,
    /// In a strip, these include the ones that a restart breaks.
    primitives: Range<usize>,
    /// Whether the first of them is an odd one of its triangle strip.
    odd: bool,
}

impl Piece {
    /// The pieces of a draw, in order.
    pub fn cut(draw: usize, source: &Primitives) -> impl Iterator<Item = Self> {
        let count = source.count();
        let together = (CHUNK_TRIANGLES / count.max(1)).max(1);
        let instances = if count == 0 { 0 } else { source.instances };
        (0..instances).step_by(together).flat_map(move |first| {
            let instances = first..first.saturating_add(together as u32).min(instances);
            (0..count).step_by(CHUNK_TRIANGLES).scan(0, move |strip_start, start| {
                let primitives = start..count.min(start + CHUNK_TRIANGLES);
                let odd = (start - *strip_start) % 2 == 1;
                if source.topology == Topology::TriangleStrip {
                    let restart = primitives.clone().rfind(|&at| source.index(at).is_none());
                    *strip_start = restart.map_or(*strip_start, |at| at + 1);
                }
                Some(Self { draw, instances: instances.clone(), primitives, odd })
            })
        })
    }

    /// How many primitives it has at most.
    pub fn len(&self) -> usize {
        self.instances.len() * self.primitives.len()
    }
}

impl Topology {
    /// How many indices a primitive takes, and how far the next one starts after it.
    fn window(self) -> (usize, usize) {
        match self {
            Self::PointList => (1, 1),
            Self::LineList => (2, 2),
            Self::LineStrip => (2, 1),
            Self::TriangleList => (3, 3),
            Self::TriangleStrip => (3, 1),
        }
    }

    fn is_strip(self) -> bool {
        matches!(self, Self::LineStrip | Self::TriangleStrip)
    }
}

impl Primitives<'_> {
    /// How many primitives an instance has, counting those that a restart breaks.
    pub(super) fn count(&self) -> usize {
        let indices = match self.indices {
            Indices::Count(count) => count as usize,
            Indices::U16(indices) => indices.len(),
            Indices::U32(indices) => indices.len(),
        };
        let (width, step) = self.topology.window();
        indices.checked_sub(width).map_or(0, |spare| spare / step + 1)
    }

    /// The places among the indices that some primitives, one at least, are made from.
    pub(super) fn places(&self, primitives: &Range<usize>) -> Range<usize> {
        let (width, step) = self.topology.window();
        primitives.start * step..(primitives.end - 1) * step + width
    }

    /// The index at a place, before the base vertex is added; `None` for a restart.
    pub(super) fn index(&self, place: usize) -> Option<u32> {
        let (index, full) = match self.indices {
            Indices::Count(_) => (place as u32, false),
            Indices::U16(indices) => (indices[place].into(), indices[place] == u16::MAX),
            Indices::U32(indices) => (indices[place], indices[place] == u32::MAX),
        };
        (!(full && self.topology.is_strip())).then_some(index)
    }
}

/// A piece, taken apart.
pub(super) struct Assembly {
    /// The `vertex_index` of each vertex that is used.
    pub indices: Vec<u32>,
    /// The `instance_index` of each.
    pub instances: Vec<u32>,
    /// Three vertices for each primitive, the provoking one first. A line or a point repeats its
    /// last.
    pub corners: Vec<[u32; 3]>,
    /// The vertex at each place.
    stream: Vec<u32>,
    /// By the low bits of an index, the vertex that last had them. Stale entries do no harm.
    cache: Box<[u16; CACHE]>,
}

impl Default for Assembly {
    fn default() -> Self {
        let (indices, instances, corners, stream) = Default::default();
        Self { indices, instances, corners, stream, cache: bytemuck::zeroed_box() }
    }
}

impl Assembly {
    #[inline(always)]
    pub fn assemble(&mut self, source: &Primitives, piece: &Piece) {
        let (places, strip) = (source.places(&piece.primitives), source.topology.is_strip());
        self.indices.resize(places.len(), 0);
        self.stream.resize(places.len(), 0);
        match source.indices {
            Indices::Count(_) => {
                let slots = self.indices.iter_mut().zip(&mut self.stream);
                for (vertex, (index, slot)) in (0..).zip(slots) {
                    (*index, *slot) = (places.start as u32 + vertex, vertex);
                }
            }
            Indices::U16(indices) => self.number(&indices[places], strip.then_some(u16::MAX)),
            Indices::U32(indices) => self.number(&indices[places], strip.then_some(u32::MAX)),
        }
        self.indices.iter_mut().for_each(|index| *index = index.wrapping_add(source.base_vertex));
        self.join(source.topology, piece.odd);

        let (vertices, primitives) = (self.indices.len(), self.corners.len());
        self.instances.clear();
        for (copy, instance) in piece.instances.clone().enumerate() {
            self.instances
                .resize((copy + 1) * vertices, source.first_instance.wrapping_add(instance));
            if copy > 0 {
                self.indices.extend_from_within(..vertices);
                self.corners.extend_from_within(..primitives);
                let corners = self.corners[copy * primitives..].as_flattened_mut();
                corners.iter_mut().for_each(|vertex| *vertex += (copy * vertices) as u32);
            }
        }
    }

    /// Gives each distinct index a vertex.
    #[inline(always)]
    fn number<I: Copy + Ord + Into<u32>>(&mut self, indices: &[I], restart: Option<I>) {
        let (least, greatest) = indices
            .iter()
            .fold((indices[0], indices[0]), |(low, high), &it| (low.min(it), high.max(it)));
        let span = (greatest.into() - least.into()) as usize + 1;
        if span <= CACHE.min(2 * indices.len()) && Some(greatest) != restart {
            self.number_in_order(indices, least.into(), span);
        } else {
            self.number_by_first_use(indices, restart);
        }
    }

    /// For indices that lie close together: marks those in use, counts them off, and looks each up.
    #[inline(always)]
    fn number_in_order<I: Copy + Into<u32>>(&mut self, indices: &[I], least: u32, span: usize) {
        let (table, mut count) = (&mut *self.cache, 0);
        let entry = |&index: &I| (index.into() - least) as usize % CACHE;
        table[..span].fill(0);
        indices.iter().for_each(|index| table[entry(index)] = 1);
        if table[..span].iter().fold(1, |all, used| all & used) == 1 {
            self.indices.clear();
            self.indices.extend((0..span as u32).map(|offset| least + offset));
            self.stream.iter_mut().zip(indices).for_each(|(slot, &it)| *slot = it.into() - least);
            return;
        }
        // The last entry is in use, so the count stays below the number of indices until then.
        for (offset, entry) in table[..span].iter_mut().enumerate() {
            self.indices[usize::from(count)] = least + offset as u32;
            count += std::mem::replace(entry, count);
        }
        self.indices.truncate(count.into());
        for (slot, index) in self.stream.iter_mut().zip(indices) {
            *slot = table[entry(index)].into();
        }
    }

    /// For any indices. Hits and misses are hard to predict, so it doesn't branch on them.
    fn number_by_first_use<I: Copy + Eq + Into<u32>>(&mut self, indices: &[I], restart: Option<I>) {
        let (known, mut count) = (&mut self.indices[..], 0);
        for (&index, slot) in indices.iter().zip(&mut self.stream) {
            if Some(index) == restart {
                *slot = RESTART;
                continue;
            }
            let index: u32 = index.into();
            let entry = &mut self.cache[index as usize % CACHE];
            let cached = usize::from(*entry);
            let hit = (cached < count) & (known[cached.min(known.len() - 1)] == index);
            let vertex = std::hint::select_unpredictable(hit, cached, count);
            (known[count], *entry, *slot) = (index, vertex as u16, vertex as u32);
            count += usize::from(!hit);
        }
        self.indices.truncate(count);
    }

    fn join(&mut self, topology: Topology, mut odd: bool) {
        let Self { corners, stream, .. } = self;
        corners.clear();
        match topology {
            Topology::PointList => corners.extend(stream.iter().map(|&a| [a; 3])),
            Topology::LineList => {
                corners.extend(stream.as_chunks().0.iter().map(|&[a, b]| [a, b, b]))
            }
            Topology::LineStrip => {
                let unbroken = stream.windows(2).filter(|ends| !ends.contains(&RESTART));
                corners.extend(unbroken.map(|ends| [ends[0], ends[1], ends[1]]));
            }
            Topology::TriangleList => corners.extend_from_slice(stream.as_chunks().0),
            Topology::TriangleStrip => {
                for three in stream.windows(3) {
                    let [a, b, c] = [three[0], three[1], three[2]];
                    if !three.contains(&RESTART) {
                        corners.push(if odd { [a, c, b] } else { [a, b, c] });
                    }
                    odd = !odd && a != RESTART;
                }
            }
        }
    }
}

impl Vertices {
    /// A batch of `count` vertices, one at least, given each lane's index and instance.
    #[inline]
    pub(super) fn new(count: usize, vertex: impl Fn(usize) -> [u32; 2]) -> Self {
        let [index, instance] = vertex(0).map(|first| [first; LANES]);
        let mut batch = Self { index, instance, live: clip::first(count) };
        for lane in 0..count.min(LANES) {
            [batch.index[lane], batch.instance[lane]] = vertex(lane);
        }
        batch
    }
}
