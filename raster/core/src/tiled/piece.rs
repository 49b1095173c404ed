//! How draws are cut into chunks, and how a chunk numbers its vertices.

use twinpass_maths::lanes::{Packed, Word};

use super::CHUNK_TRIANGLES;
use crate::{Draw, Vertex};

/// What one chunk is made from: part of one instance of a large mesh, or many of a small one.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub draw: usize,
    pub triangles: &'a [[u32; 3]],
    pub first_instance: u32,
    pub instances: u32,
}

/// Every draw's pieces, in draw order.
pub(super) fn pieces<'a, P>(draws: &'a [Draw<P>]) -> impl Iterator<Item = Piece<'a>> {
    draws.iter().enumerate().flat_map(|(draw, Draw { indices, instances, .. })| {
        let triangles = indices.as_chunks().0;
        // Filling up an instance's last vector of vertices takes the room of five triangles.
        let together = (CHUNK_TRIANGLES / (triangles.len() + 5)).max(1);
        instances.clone().step_by(together).flat_map(move |first_instance| {
            let instances = (instances.end - first_instance).min(together as u32);
            let piece = move |triangles| Piece { draw, triangles, first_instance, instances };
            triangles.chunks(CHUNK_TRIANGLES).map(piece)
        })
    })
}

/// How a chunk's vertices relate to the draw's. Each instance has whole vectors of its own, so that
/// a position shader reads its instance once and broadcasts it.
#[derive(Clone, Copy, Default)]
pub(super) struct Numbering {
    /// If set, an instance's vertices are the draw's from this index on, each positioned once. If
    /// the indices are too scattered for that, each corner of each triangle has its own.
    pub least: Option<u32>,
    /// How many vertices an instance has.
    pub count: u32,
}

impl Numbering {
    #[inline(always)]
    pub fn of(triangles: &[[u32; 3]]) -> Self {
        let indices = triangles.as_flattened();
        let (least, greatest) =
            indices.iter().fold((u32::MAX, 0), |(low, high), &it| (low.min(it), high.max(it)));
        match greatest - least {
            span if (span as usize) < indices.len() => Self { least: Some(least), count: span + 1 },
            _ => Self { least: None, count: indices.len() as u32 },
        }
    }

    /// How far apart two instances' vertices are.
    #[inline(always)]
    pub fn stride(self) -> u32 {
        self.count.next_multiple_of(16)
    }

    /// The draw's index for each of these vertices of one instance.
    #[inline(always)]
    pub fn index<F: Packed>(self, triangles: &[[u32; 3]], vertex: F::Word) -> F::Word {
        match self.least {
            Some(least) => vertex + least,
            None => F::gather(triangles.as_flattened(), vertex),
        }
    }

    /// The vertex shader's input for each of these vertices of a chunk.
    #[inline(always)]
    pub fn vertex<F: Packed>(self, piece: &Piece, vertex: F::Word) -> Vertex<F> {
        // The half keeps each quotient far further from a whole number than rounding can move it.
        let instance = ((F::from_int(vertex) + 0.5) * (1.0 / self.stride() as f32)).to_int();
        let own = (vertex - instance * self.stride()).min(F::Word::splat(self.count - 1));
        Vertex {
            index: self.index::<F>(piece.triangles, own),
            instance: instance + piece.first_instance,
        }
    }
}
