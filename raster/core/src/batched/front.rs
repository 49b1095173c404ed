//! The front end: one piece of a draw, from indices to binned primitives and their varyings.

use twinpass_maths::lanes::{Mask, Packed, Word, each};
use twinpass_maths::vector::Vec4;

use super::assembly::{Assembly, Piece};
use super::path::Path;
use super::plan::Plan;
use super::recording::Recording;
use super::shape::Shape;
use super::{Fault, LANES, Lanes, Machine, Vertices, Wanted};
use crate::clip::{self, Polygon};
use crate::outlined;
use crate::tiled::bins::{Binned, Unsorted};
use crate::tiled::cull::{self, UNCLIPPED};
use crate::tiled::inlined;

/// What the tiles need of one piece.
#[derive(Default)]
pub(super) struct Chunk {
    pub binned: Binned,
    /// [`Plan::stride`] words for each vertex, but set only for those that a bin refers to.
    pub varyings: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Scratch {
    assembly: Assembly,
    recording: Option<Recording>,
    /// The clip-space positions, batch by batch.
    positions: Vec<[Lanes; 4]>,
    /// The primitives, with those that cross a plane replaced by what is left of them.
    clipped: Vec<[u32; 3]>,
    cuts: Vec<Cut>,
    polygon: Polygon,
    unsorted: Unsorted,
    /// Whether each vertex needs its varyings.
    in_use: Vec<bool>,
    /// Those that do, and that the shader made.
    listed: Vec<u32>,
    outputs: Vec<Lanes>,
}

/// A primitive that went through the clipper.
struct Cut {
    corners: [u32; 3],
    /// The chunk's vertices that came out.
    vertices: std::ops::Range<usize>,
}

impl Scratch {
    pub fn begin_pass(&mut self) {
        self.recording = None;
    }

    /// Fills `chunk` with `piece`, binned over a grid of this many tiles.
    pub fn run<F: Packed, P: Path<F>>(
        &mut self,
        plan: &Plan,
        piece: &Piece,
        grid: [usize; 2],
        machine: &mut dyn Machine,
        chunk: &mut Chunk,
    ) -> Result<(), Fault> {
        outlined!(F, self.assembly.assemble(&plan.draw.primitives, piece));
        let mut recording = self.recording.take().filter(|it| it.draw == piece.draw);
        if plan.draw.interface.vertex_effects && recording.is_none() {
            recording = Some(Recording::new(piece.draw, plan.draw, machine)?);
        }
        let shade = &mut |batch: &Vertices, wanted, outputs: &mut [Lanes]| match &recording {
            Some(recording) => {
                recording.play(batch, wanted, outputs);
                Ok(())
            }
            None => machine.shade_vertices(piece.draw, batch, wanted, outputs),
        };

        self.shade_positions(shade)?;
        self.cuts.clear();
        let primitives = if place::<F, P>(plan, &self.positions, &mut chunk.binned.vertices) {
            self.clip(plan, &mut chunk.binned.vertices);
            &self.clipped
        } else {
            &self.assembly.corners
        };
        P::cull(plan, &chunk.binned, primitives, &mut self.unsorted);
        self.unsorted.sort_into(&mut chunk.binned.bins, grid);
        if plan.stride() > 0 {
            self.find_vertices_in_use(&chunk.binned);
            self.shade_varyings(plan, shade, &mut chunk.varyings)?;
            self.clip_varyings(plan, &mut chunk.varyings);
        }
        self.recording = recording;
        Ok(())
    }

    fn shade_positions(&mut self, shade: &mut Shade) -> Result<(), Fault> {
        let Assembly { indices, instances, .. } = &self.assembly;
        self.positions.resize(indices.len().div_ceil(LANES), [[0; LANES]; 4]);
        let batches = indices.chunks(LANES).zip(instances.chunks(LANES));
        for ((indices, instances), positions) in batches.zip(&mut self.positions) {
            let batch = Vertices::new(indices.len(), |lane| [indices[lane], instances[lane]]);
            shade(&batch, Wanted::Position, positions)?;
            // A dead lane's output is anything, and must not send the piece to the clipper.
            for part in positions {
                let first = part[0];
                part[indices.len()..].fill(first);
            }
        }
        Ok(())
    }

    /// Finds the shapes that clipping leaves. Whether they need varyings is not yet known.
    fn clip(&mut self, plan: &Plan, vertices: &mut Vec<u32>) {
        self.clipped.clear();
        for &corners in &self.assembly.corners {
            let [a, b, c] = corners.map(|vertex| {
                let tag = vertices[4 * vertex as usize + 3];
                if tag & UNCLIPPED == 0 { 0 } else { tag }
            });
            if a | b | c == 0 {
                self.clipped.push(corners);
            } else if a & b & c & !UNCLIPPED == 0 || plan.shape == Shape::Point {
                plan.clip(&mut self.polygon, &corners.map(|it| unclipped(&self.positions, it)));
                let (start, count) = (vertices.len() / 4, self.polygon.window.len());
                let thin = (1..3).contains(&count).then(|| [0, count - 1, count - 1]);
                let pieces = self.polygon.fan().chain(thin);
                self.clipped.extend(pieces.map(|corners| corners.map(|it| (start + it) as u32)));
                let windows = self.polygon.window.iter();
                vertices.extend(windows.flat_map(|window| window.to_array().map(f32::to_bits)));
                self.cuts.push(Cut { corners, vertices: start..start + count });
            }
        }
    }

    fn find_vertices_in_use(&mut self, binned: &Binned) {
        let Self { in_use, cuts, listed, assembly, .. } = self;
        in_use.clear();
        in_use.resize(binned.vertices.len() / 4, false);
        binned.bins.corners().flatten().for_each(|vertex| in_use[vertex] = true);
        cuts.retain(|cut| in_use[cut.vertices.clone()].contains(&true));
        cuts.iter().flat_map(|cut| cut.corners).for_each(|vertex| in_use[vertex as usize] = true);

        let mut count = 0;
        listed.resize(assembly.indices.len(), 0);
        for (vertex, &in_use) in (0..).zip(&in_use[..assembly.indices.len()]) {
            listed[count] = vertex;
            count += usize::from(in_use);
        }
        listed.truncate(count);
    }

    fn shade_varyings(
        &mut self,
        plan: &Plan,
        shade: &mut Shade,
        varyings: &mut Vec<u32>,
    ) -> Result<(), Fault> {
        let (Assembly { indices, instances, .. }, stride) = (&self.assembly, plan.stride());
        varyings.resize(varyings.len().max(self.in_use.len() * stride), 0);
        self.outputs.resize(stride, [0; LANES]);
        for vertices in self.listed.chunks(LANES) {
            let batch = Vertices::new(vertices.len(), |lane| {
                [indices[vertices[lane] as usize], instances[vertices[lane] as usize]]
            });
            let count = plan.draw.interface.varyings.count;
            shade(&batch, Wanted::Varyings, &mut self.outputs[..count])?;
            for (lane, &vertex) in (0..LANES).zip(vertices) {
                let record = varyings[vertex as usize * stride..][..stride].as_chunks_mut::<4>().0;
                for (words, outputs) in record.iter_mut().zip(self.outputs.as_chunks::<4>().0) {
                    *words = each(|part| outputs[part][lane]);
                }
            }
        }
        Ok(())
    }

    /// Cuts the primitives that are still in use again, now with their varyings.
    fn clip_varyings(&mut self, plan: &Plan, varyings: &mut [u32]) {
        let (stride, flat) = (plan.stride(), plan.draw.interface.varyings.flat);
        for Cut { corners, vertices } in &self.cuts {
            let primitive = corners.map(|corner| {
                let mut vertex = unclipped(&self.positions, corner);
                for (index, value) in vertex.varyings[..stride].iter_mut().enumerate() {
                    let source = if flat >> index & 1 == 0 { corner } else { corners[0] };
                    *value = f32::from_bits(varyings[source as usize * stride + index]);
                }
                vertex
            });
            plan.clip(&mut self.polygon, &primitive);
            let records = varyings[vertices.start * stride..].chunks_exact_mut(stride);
            for (record, vertex) in records.zip(&self.polygon.vertices) {
                record.copy_from_slice(bytemuck::cast_slice(&vertex.varyings[..stride]));
            }
        }
    }
}

/// The vertex shader of the draw in hand.
type Shade<'a> = dyn FnMut(&Vertices, Wanted, &mut [Lanes]) -> Result<(), Fault> + 'a;

/// Makes a chunk's vertices from their positions, and says whether any needs the clipper.
fn place<F: Packed, P: Path<F>>(
    plan: &Plan,
    positions: &[[Lanes; 4]],
    vertices: &mut Vec<u32>,
) -> bool {
    vertices.resize(positions.len() * 4 * LANES, 0);
    outlined!(F, {
        let (viewport, mut tags) = (plan.draw.state.viewport, F::Word::splat(0));
        for (batch, words) in positions.iter().zip(vertices.chunks_exact_mut(4 * LANES)) {
            for first in (0..LANES).step_by(F::LANES) {
                let position: [F; 4] =
                    inlined!(|part| F::from_bits(F::load(&batch[part][first..])));
                let placed = cull::place::<F>(&viewport, position.into(), plan.draw.clip_depth);
                tags = tags | placed[3];
                P::store_interleaved(placed, &mut words[4 * first..]);
            }
        }
        tags.lt(F::Word::splat(0)).any()
    })
}

fn unclipped(positions: &[[Lanes; 4]], vertex: u32) -> clip::Vertex {
    let (batch, lane) = (&positions[vertex as usize / LANES], vertex as usize % LANES);
    clip::Vertex::at(Vec4::from(batch.each_ref().map(|part| f32::from_bits(part[lane]))))
}
