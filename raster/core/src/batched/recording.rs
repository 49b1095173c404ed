//! A vertex shader with side effects, run once and played back.
//!
//! The front end may shade a vertex in more than one piece, and asks for its position and its
//! varyings apart. Such a shader must see neither.

use super::{Draw, Fault, LANES, Lanes, Machine, Vertices, Wanted};

/// The outputs of every vertex of one draw.
pub(super) struct Recording {
    pub draw: usize,
    first_instance: u32,
    /// Each distinct `vertex_index`, in ascending order.
    indices: Vec<u32>,
    /// How many outputs a vertex has.
    width: usize,
    /// Those of one batch after another.
    outputs: Vec<Lanes>,
}

impl Recording {
    pub fn new(number: usize, draw: &Draw, machine: &mut dyn Machine) -> Result<Self, Fault> {
        let (source, width) = (&draw.primitives, 4 + draw.interface.varyings.count);
        let indices = source.places(&(0..source.count())).filter_map(|place| source.index(place));
        let mut indices: Vec<_> = indices.map(|it| it.wrapping_add(source.base_vertex)).collect();
        indices.sort_unstable();
        indices.dedup();

        let total = indices.len() * source.instances as usize;
        let mut outputs = vec![[0; LANES]; total.div_ceil(LANES) * width];
        for (first, outputs) in (0..total).step_by(LANES).zip(outputs.chunks_exact_mut(width)) {
            let batch = Vertices::new(LANES.min(total - first), |lane| {
                let (copy, vertex) =
                    ((first + lane) / indices.len(), (first + lane) % indices.len());
                [indices[vertex], source.first_instance.wrapping_add(copy as u32)]
            });
            machine.shade_vertices(number, &batch, Wanted::Both, outputs)?;
        }
        Ok(Self { draw: number, first_instance: source.first_instance, indices, width, outputs })
    }

    /// What [`Machine::shade_vertices`] gave.
    pub fn play(&self, batch: &Vertices, wanted: Wanted, outputs: &mut [Lanes]) {
        let skipped = if wanted == Wanted::Varyings { 4 } else { 0 };
        for lane in 0..LANES {
            let copy = batch.instance[lane].wrapping_sub(self.first_instance) as usize;
            let vertex = self.indices.partition_point(|&index| index < batch.index[lane]);
            let place = copy * self.indices.len() + vertex;
            let recorded = &self.outputs[place / LANES * self.width + skipped..];
            for (output, recorded) in outputs.iter_mut().zip(recorded) {
                output[lane] = recorded[place % LANES];
            }
        }
    }
}
