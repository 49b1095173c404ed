//! From a draw to the places where its primitives meet the chosen pixels.

use std::ops::RangeInclusive;
use std::sync::Arc;

use twinpass_raster::Cull;
use twinpass_raster::batched::{
    self, Assembled, Facet, Fault, LANES, Machine, Stages, Topology, Vertices, Wanted,
};

use super::coverage::Outline;
use super::{Case, Doubt, Fate, Primitive, Vertex};

/// The chosen pixels.
pub(super) struct Pixels<'a> {
    /// In reading order.
    pub all: &'a [[u32; 2]],
}

/// A facet that meets some of them.
pub(super) struct Piece {
    pub draw: usize,
    pub primitive: Arc<Primitive>,
    pub facet: Facet,
    pub hits: Vec<Hit>,
}

/// How a facet meets one.
pub(super) struct Hit {
    /// A place in [`Pixels::all`].
    pub pixel: usize,
    /// The samples that lie inside it, with a bit for each.
    pub covered: u8,
    pub doubt: Doubt,
    /// What keeps it from the fragment shader.
    pub stopped: Option<Fate>,
}

#[derive(Clone, Copy)]
pub(super) struct Meeting<'a> {
    pub piece: &'a Piece,
    pub hit: &'a Hit,
}

/// A [`Piece`] that still lacks its varyings.
struct Sighting {
    corners: [usize; 3],
    number: u32,
    /// Which of the primitive's facets it is.
    facet: usize,
    /// Whether it is a facet of the primitive as it would be with no near or far plane.
    is_beyond: bool,
    front_facing: bool,
    hits: Vec<Hit>,
}

impl<'a> Pixels<'a> {
    pub fn new(all: &'a [[u32; 2]], [width, height]: [u32; 2]) -> Self {
        assert!(all.is_sorted_by(|[x, y], [u, v]| (y, x) < (v, u)), "pixels are out of order");
        assert!(all.iter().all(|&[x, y]| x < width && y < height), "a pixel is out of range");
        Self { all }
    }

    /// The places of those in some columns and rows.
    fn within(&self, [columns, rows]: [RangeInclusive<i64>; 2]) -> impl Iterator<Item = usize> {
        let key = |[x, y]: [u32; 2]| (i64::from(y), i64::from(x));
        let seek = move |from: usize, row: i64, column: i64| {
            from + self.all[from..].partition_point(|&pixel| key(pixel) < (row, column))
        };
        let is_empty = columns.is_empty() || rows.is_empty();
        let mut next =
            if is_empty { self.all.len() } else { seek(0, *rows.start(), *columns.start()) };
        std::iter::from_fn(move || {
            loop {
                let (row, column) = key(*self.all.get(next)?);
                if row > *rows.end() {
                    return None;
                } else if columns.contains(&column) {
                    next += 1;
                    return Some(next - 1);
                }
                next = seek(next, row + i64::from(column > *columns.end()), *columns.start());
            }
        })
    }
}

impl Case<'_, '_> {
    /// The facets of one draw that meet a chosen pixel, in order.
    pub(super) fn search(
        &self,
        draw: usize,
        machine: &mut dyn Machine,
    ) -> Result<Vec<Piece>, Fault> {
        let deep = batched::Draw { clip_depth: false, ..self.prepared.draws[draw] };
        let stages = [self.stages(draw), Stages::new(self.inquiry.rules, self.targets, &deep)];
        let (mut pieces, mut last) = (Vec::new(), None);
        for assembled in stages[0].assemble() {
            let every: Vec<_> = (0..assembled.indices.len()).collect();
            let positions = run_vertices(machine, draw, &assembled, &every, Wanted::Position, 4)?;
            let position = |vertex: usize| &positions[4 * vertex..][..4];

            let mut sightings = Vec::new();
            for corners in assembled.corners.iter().map(|it| it.map(|vertex| vertex as usize)) {
                let instance = assembled.instances[corners[0]];
                let number = last.filter(|&(it, _)| it == instance).map_or(0, |(_, it)| it + 1);
                last = Some((instance, number));
                self.sight(draw, &stages, (corners, number), corners.map(position), &mut sightings);
            }

            let seen: Vec<_> = sightings.iter().flat_map(|it| it.corners).collect();
            let (varyings, width) = self.varyings(machine, draw, &assembled, &seen)?;
            for (index, sighting) in sightings.into_iter().enumerate() {
                let corners = [0, 1, 2].map(|corner| {
                    let varyings = &varyings[(3 * index + corner) * width..][..width];
                    [position(sighting.corners[corner]), varyings].concat()
                });
                let stages = &stages[usize::from(sighting.is_beyond)];
                pieces.push(self.piece(draw, stages, &assembled, sighting, &corners));
            }
        }
        Ok(pieces)
    }

    /// Appends the facets of one primitive that meet a chosen pixel.
    fn sight(
        &self,
        draw: usize,
        [stages, deep]: &[Stages; 2],
        (corners, number): ([usize; 3], u32),
        positions: [&[f32]; 3],
        sightings: &mut Vec<Sighting>,
    ) {
        let first = sightings.len();
        for (index, facet) in stages.clip(positions).iter().enumerate() {
            let (front_facing, hits) = self.meet(draw, stages, facet);
            if !hits.is_empty() {
                let (facet, is_beyond) = (index, false);
                sightings.push(Sighting { corners, number, facet, is_beyond, front_facing, hits });
            }
        }

        let is_cut = self.calls[draw].state.clip_depth && positions.iter().any(|it| !in_depth(it));
        if !is_cut || self.inquiry.leeway.is_some() {
            return;
        }
        let mut drawn: Vec<_> =
            sightings[first..].iter().flat_map(|it| &it.hits).map(|hit| hit.pixel).collect();
        drawn.sort_unstable();
        for (index, facet) in deep.clip(positions).iter().enumerate() {
            let (front_facing, mut hits) = self.meet(draw, deep, facet);
            hits.retain(|hit| drawn.binary_search(&hit.pixel).is_err());
            hits.iter_mut().for_each(|hit| hit.stopped = Some(Fate::Clipped));
            if !hits.is_empty() {
                let (facet, is_beyond) = (index, true);
                sightings.push(Sighting { corners, number, facet, is_beyond, front_facing, hits });
            }
        }
    }

    /// Whether a facet faces the front, and where it meets the chosen pixels.
    fn meet(&self, draw: usize, stages: &Stages, facet: &Facet) -> (bool, Vec<Hit>) {
        let (call, steps) = (&self.calls[draw], self.inquiry.rules.steps_per_pixel());
        let batched::Draw { state, multisample, primitives, .. } = &call.state;
        let slack = self.inquiry.leeway.map(|it| f64::from(it.slack(call) * steps));
        let samples = self.samples();
        let outline = Outline { stages, facet, samples, slack: slack.unwrap_or(0.0) };

        let is_culled = facet.winding.is_some_and(|winding| state.facing(winding).is_none());
        let is_triangle =
            matches!(primitives.topology, Topology::TriangleList | Topology::TriangleStrip);
        let front_facing = match facet.winding {
            // If a driver draws it at all, it has turned over.
            Some(winding) if is_culled && slack.is_some() => winding != state.front,
            Some(winding) => winding == state.front,
            None => !is_triangle || state.cull != Cull::Front,
        };
        if is_culled && slack.is_some() && !outline.may_flip() {
            return (front_facing, Vec::new());
        }

        let hit = |index: usize| {
            let pixel = self.pixels.all[index];
            let stopped = if is_culled {
                Some(Fate::Culled)
            } else if !state.scissor.contains(pixel) {
                Some(Fate::Scissored)
            } else if multisample.mask & ((1 << samples) - 1) == 0 {
                Some(Fate::Masked)
            } else {
                (!stages.scissor().contains(pixel)).then_some(Fate::Clipped)
            };
            let covered = outline.covered(pixel);
            let mut doubt = Doubt { possible: covered, certain: covered, sides: [None; 4] };
            if slack.is_some() {
                doubt = stages.scissor().contains(pixel).then(|| outline.doubt(pixel))?;
                if is_culled {
                    (doubt.certain, doubt.sides) = (0, [None; 4]);
                }
            }
            (doubt.possible != 0).then_some(Hit { pixel: index, covered, doubt, stopped })
        };
        (front_facing, self.pixels.within(outline.pixels(steps)).filter_map(hit).collect())
    }

    /// The varyings of some vertices, one after another, and how many each has.
    fn varyings(
        &self,
        machine: &mut dyn Machine,
        draw: usize,
        assembled: &Assembled,
        vertices: &[usize],
    ) -> Result<(Vec<f32>, usize), Fault> {
        let interface = self.calls[draw].state.interface;
        let count = interface.varyings.count;
        let varyings = if count == 0 {
            Vec::new()
        } else if interface.vertex_effects {
            let both = run_vertices(machine, draw, assembled, vertices, Wanted::Both, 4 + count)?;
            both.chunks_exact(4 + count).flat_map(|vertex| &vertex[4..]).copied().collect()
        } else {
            run_vertices(machine, draw, assembled, vertices, Wanted::Varyings, count)?
        };
        Ok((varyings, count))
    }

    /// Each of `corners` is a position and then the varyings.
    fn piece(
        &self,
        draw: usize,
        stages: &Stages,
        assembled: &Assembled,
        sighting: Sighting,
        corners: &[Vec<f32>; 3],
    ) -> Piece {
        let facet = stages.clip(corners.each_ref().map(Vec::as_slice)).swap_remove(sighting.facet);
        let vertices = [0, 1, 2].map(|corner| Vertex {
            index: assembled.indices[sighting.corners[corner]],
            position: std::array::from_fn(|part| corners[corner][part]),
            varyings: corners[corner][4..].iter().map(|it| it.to_bits()).collect(),
        });
        let call = Arc::clone(&self.calls[draw]);
        let is_in_view = |it: &Vec<f32>| {
            it[0].abs() <= it[3] && it[1].abs() <= it[3] && (in_depth(it) || !call.state.clip_depth)
        };
        let primitive = Primitive {
            instance: assembled.instances[sighting.corners[0]],
            number: sighting.number,
            vertices,
            window: facet.window,
            clipped: !corners.iter().all(is_in_view),
            front_facing: sighting.front_facing,
            call,
        };
        Piece { draw, primitive: Arc::new(primitive), facet, hits: sighting.hits }
    }
}

/// Whether a clip-space position lies between the near and the far plane.
fn in_depth(position: &[f32]) -> bool {
    (0.0..=position[3]).contains(&position[2])
}

/// The first `width` outputs of each of `vertices`, one vertex after another.
fn run_vertices(
    machine: &mut dyn Machine,
    draw: usize,
    assembled: &Assembled,
    vertices: &[usize],
    wanted: Wanted,
    width: usize,
) -> Result<Vec<f32>, Fault> {
    let (mut all, mut outputs) = (Vec::new(), vec![[0; LANES]; width]);
    for vertices in vertices.chunks(LANES) {
        let lanes =
            |of: &[u32]| std::array::from_fn(|lane| of[vertices[lane.min(vertices.len() - 1)]]);
        let batch = Vertices {
            index: lanes(&assembled.indices),
            instance: lanes(&assembled.instances),
            live: u64::MAX >> (LANES - vertices.len()),
        };
        machine.shade_vertices(draw, &batch, wanted, &mut outputs)?;
        for lane in 0..vertices.len() {
            all.extend(outputs.iter().map(|output| f32::from_bits(output[lane])));
        }
    }
    Ok(all)
}
