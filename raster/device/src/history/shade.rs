//! The inputs of a fragment's quad, and what its shader makes of them.

use twinpass_maths::lanes::{Quad, Real};
use twinpass_raster::batched::{self, Fault, Fragments, LANES, Machine, Stages, Stopped, Surface};
use twinpass_raster::{MAX_COLOURS, Planes, Rules};

use super::coverage::Outline;
use super::search::{Hit, Meeting, Piece};
use super::{Case, Fate, Fragment, Inputs, Nudge, Outputs};

/// One run of the fragment shader, waiting for a batch.
struct Job {
    /// The place of its fragment in the list.
    fragment: usize,
    nudge: Option<Nudge>,
    inputs: Inputs,
    /// The primitive's, by sample.
    depths: [f32; 4],
}

impl Case<'_, '_> {
    /// The fragments of `meetings`, which are in the order drawn. Their fates are still to come.
    pub(super) fn shade<'m>(
        &self,
        meetings: &[Meeting<'m>],
        machine: &mut dyn Machine,
    ) -> Result<Vec<(&'m Hit, Fragment)>, Stopped> {
        let (mut fragments, mut jobs) = (Vec::new(), Vec::new());
        let mut batch = Box::<(Fragments, batched::Outputs)>::default();
        for meetings in meetings.chunk_by(|a, b| a.piece.draw == b.piece.draw) {
            let draw = meetings[0].piece.draw;
            jobs.clear();
            for meetings in meetings.chunk_by(|a, b| std::ptr::eq(a.piece, b.piece)) {
                self.list(meetings, &mut fragments, &mut jobs);
            }
            for jobs in jobs.chunks(LANES / 4) {
                let ran = self.run(draw, jobs, &mut batch, &mut fragments, machine);
                ran.map_err(|fault| Stopped { draw, fault })?;
            }
        }
        Ok(fragments)
    }

    /// Appends the fragments of one piece, and the jobs that will give their outputs.
    fn list<'m>(
        &self,
        meetings: &[Meeting<'m>],
        fragments: &mut Vec<(&'m Hit, Fragment)>,
        jobs: &mut Vec<Job>,
    ) {
        let piece = meetings[0].piece;
        let mut rules = self.inquiry.rules;
        // A triangle that snaps to no area has no planes, but a driver may snap it otherwise.
        let is_flattened = piece.facet.winding.is_none() && piece.facet.outline().len() == 3;
        if is_flattened {
            rules = Rules { planes: Planes::Unsnapped, ..rules };
        }
        let stages = &Stages::new(rules, self.targets, &self.prepared.draws[piece.draw]);
        let (surface, samples) = (stages.surface(&piece.facet), self.samples());
        let reader = Reader { piece, stages, surface, samples };

        for &Meeting { hit, .. } in meetings {
            let pixel = self.pixels.all[hit.pixel];
            let inside = reader.inside(pixel);
            let nudges = self.inquiry.leeway.map(|it| it.nudges(&piece.primitive, pixel));
            let nudges = nudges.unwrap_or_default();
            let invocations = if reader.is_per_sample() { samples } else { 1 };
            for sample in 0..invocations {
                let mut doubt = hit.doubt;
                if reader.is_per_sample() {
                    doubt.possible &= 1 << sample;
                    doubt.certain &= 1 << sample;
                }
                if doubt.possible == 0 {
                    continue;
                }
                let job = |nudge: Option<Nudge>| {
                    let (inputs, depths) =
                        reader.read(pixel, inside, sample, nudge.unwrap_or(Nudge::NONE));
                    Job { fragment: fragments.len(), nudge, inputs, depths }
                };
                let plain = job(None);
                let fragment = Fragment {
                    primitive: piece.primitive.clone(),
                    fate: hit.stopped.unwrap_or(Fate::Missed),
                    samples: Vec::new(),
                    inputs: plain.inputs.clone(),
                    outputs: Outputs {
                        kept: false,
                        sample_mask: 0,
                        depths: plain.depths,
                        colours: [[0; 4]; MAX_COLOURS],
                    },
                    doubt,
                    nudged: Vec::with_capacity(nudges.len()),
                };
                if hit.stopped.is_none() || self.inquiry.leeway.is_some() {
                    jobs.push(plain);
                    jobs.extend(nudges.iter().map(|&nudge| job(Some(nudge))));
                }
                fragments.push((hit, fragment));
            }
        }
    }

    /// Runs up to sixteen jobs, each in a quad of its own, and gives their fragments the outputs.
    fn run(
        &self,
        draw: usize,
        jobs: &[Job],
        (batch, outputs): &mut (Fragments, batched::Outputs),
        fragments: &mut [(&Hit, Fragment)],
        machine: &mut dyn Machine,
    ) -> Result<(), Fault> {
        batch.live = 0;
        for (quad, Job { fragment, inputs, .. }) in jobs.iter().enumerate() {
            let set = |lanes: &mut batched::Lanes, values: [u32; 4]| {
                lanes[4 * quad..][..4].copy_from_slice(&values);
            };
            for (lanes, values) in batch.position.iter_mut().zip(inputs.position) {
                set(lanes, values.map(f32::to_bits));
            }
            for (lanes, &values) in batch.varyings.iter_mut().zip(&inputs.varyings) {
                set(lanes, values);
            }
            set(&mut batch.front_facing, [fragments[*fragment].1.primitive.front_facing.into(); 4]);
            set(&mut batch.sample_index, [inputs.sample_index; 4]);
            set(&mut batch.sample_mask, inputs.sample_mask);
            batch.live |= 1 << (4 * quad + inputs.lane);
        }
        outputs.colours.as_flattened_mut().fill([0; LANES]);
        let kept = machine.shade_fragments(draw, batch, outputs)?;

        let batched::Draw { interface, state, multisample, .. } = &self.calls[draw].state;
        for (quad, job) in jobs.iter().enumerate() {
            let lane = 4 * quad + job.inputs.lane;
            let mut given = Outputs {
                kept: kept >> lane & 1 != 0,
                sample_mask: (1 << self.samples()) - 1,
                depths: job.depths,
                colours: outputs.colours.each_ref().map(|it| it.each_ref().map(|it| it[lane])),
            };
            if interface.writes_depth {
                let [least, greatest] = state.viewport.depth;
                given.depths =
                    [Real::clamp(f32::from_bits(outputs.depth[lane]), least, greatest); 4];
            }
            if interface.writes_sample_mask {
                given.sample_mask &= outputs.sample_mask[lane] as u8;
            }
            if multisample.alpha_to_coverage && self.samples() > 1 {
                let alpha = f32::from_bits(given.colours[0][3]);
                given.sample_mask &=
                    (0..4u8).map(|it| u8::from(alpha > f32::from(it) / 4.0) << it).sum::<u8>();
            }
            let fragment = &mut fragments[job.fragment].1;
            match job.nudge {
                None => fragment.outputs = given,
                Some(nudge) => fragment.nudged.push((nudge, given)),
            }
        }
        Ok(())
    }
}

/// Reads the planes of one piece.
struct Reader<'a> {
    piece: &'a Piece,
    stages: &'a Stages<'a>,
    surface: Surface,
    samples: usize,
}

impl Reader<'_> {
    fn is_per_sample(&self) -> bool {
        self.piece.primitive.call.state.interface.per_sample && self.samples > 1
    }

    /// For each pixel of a quad, the samples that are covered and that the draw may touch.
    fn inside(&self, pixel: [u32; 2]) -> [u8; 4] {
        let Self { piece, stages, samples, .. } = *self;
        if samples == 1 {
            return [1; 4];
        }
        let outline = Outline { stages, facet: &piece.facet, samples, slack: 0.0 };
        let mask = piece.primitive.call.state.multisample.mask as u8;
        quad_of(pixel)
            .map(|it| if stages.scissor().contains(it) { outline.covered(it) & mask } else { 0 })
    }

    /// The inputs of the invocation for this sample, and the depth of every sample.
    fn read(
        &self,
        pixel: [u32; 2],
        inside: [u8; 4],
        sample: usize,
        nudge: Nudge,
    ) -> (Inputs, [f32; 4]) {
        let Self { piece, stages, surface, .. } = self;
        let (quad, lane) = (quad_of(pixel), (pixel[0] % 2 + pixel[1] % 2 * 2) as usize);
        // Each lane's point, given where it lies in its own pixel.
        let points = |offsets: [[f32; 2]; 4], Nudge { shift, spread, .. }: Nudge| {
            [0, 1].map(|axis| {
                let own = pixel[axis] as f32;
                Quad(std::array::from_fn(|it| {
                    own + (quad[it][axis] as f32 - own) * spread + offsets[it][axis] + shift[axis]
                }))
            })
        };
        let with_w = |offsets| {
            let at = points(offsets, nudge);
            (at, surface.inverse_w(at).recip())
        };
        let centroids = inside.map(|inside| match inside {
            0 | 0b1111 => [0.5; 2],
            _ => stages.sample_position(inside.trailing_zeros() as usize),
        });
        let own = [if self.is_per_sample() { stages.sample_position(sample) } else { [0.5; 2] }; 4];
        let [centre, centroid, at_sample] = [[[0.5; 2]; 4], centroids, own].map(with_w);

        let kinds = piece.primitive.call.state.interface.varyings;
        let varying = |(index, corners): (usize, &[f32; 3])| {
            let is_in = |set: u64| set >> index & 1 != 0;
            if is_in(kinds.flat) {
                return [corners[0].to_bits(); 4];
            }
            let (at, w) = match (is_in(kinds.sample), is_in(kinds.centroid)) {
                (true, _) => at_sample,
                (_, true) => centroid,
                _ => centre,
            };
            let linear = surface.varying(index, at);
            let values = if is_in(kinds.linear) { linear } else { linear * w };
            // With several samples, the centre may well lie outside the triangle.
            let is_confined = nudge.confined && self.samples == 1;
            if is_confined { confine(values.0, lane, *corners) } else { values.0 }.map(f32::to_bits)
        };
        let depth = |offsets| {
            let depths = surface.depth(points(offsets, nudge)).0;
            let [least, greatest] = piece.primitive.call.state.state.viewport.depth;
            let corners =
                piece.facet.window.map(|it| Real::clamp(it[2] + surface.bias(), least, greatest));
            if nudge.confined { confine(depths, lane, corners) } else { depths }
        };

        let shift = if nudge.moves_position { nudge.shift } else { [0.0; 2] };
        let [x, y] = points(own, Nudge { shift, ..Nudge::NONE });
        let inputs = Inputs {
            lane,
            position: [x.0, y.0, depth(own), surface.inverse_w(centre.0).0],
            sample_index: sample as u32,
            sample_mask: inside
                .map(|it| if self.is_per_sample() { it & 1 << sample } else { it }.into()),
            varyings: piece.facet.varyings().iter().enumerate().map(varying).collect(),
        };
        let mut depths = [inputs.position[2][lane]; 4];
        if self.samples > 1 {
            depths = std::array::from_fn(|it| depth([stages.sample_position(it); 4])[lane]);
        }
        (inputs, depths)
    }
}

/// The pixels of the quad that holds this one, in reading order.
fn quad_of([x, y]: [u32; 2]) -> [[u32; 2]; 4] {
    [[x & !1, y & !1], [x | 1, y & !1], [x & !1, y | 1], [x | 1, y | 1]]
}

/// Moves a quad's values together, until that of `lane` lies among those of the corners.
fn confine(values: [f32; 4], lane: usize, [a, b, c]: [f32; 3]) -> [f32; 4] {
    let held = values[lane].max(a.min(b).min(c)).min(a.max(b).max(c));
    let mut moved = values.map(|value| value + (held - values[lane]));
    moved[lane] = held;
    moved.map(|value| if value.is_finite() { value } else { held })
}
