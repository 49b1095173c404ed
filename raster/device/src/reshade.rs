//! Draws a recorded pass again with other shaders: the adapter's half of a Rust twin.

use twinpass_raster::Rules;
use twinpass_raster::batched::{Interface, Machine, Rasterizer, Varyings};

use crate::Diagnostic;
use crate::draw::{self, Held};
use crate::tape::{Output, Pass, Place};

impl Pass {
    /// What its attachments hold if `machine` shades its draws, and none of its WGSL runs. `None`
    /// for a compute pass. Each thread gets a machine, made from the recorded number of each draw.
    pub fn reshade<M: Machine>(
        &self,
        varyings: Varyings,
        machine: impl Fn(Vec<usize>) -> M,
    ) -> Result<Option<Vec<Output>>, Box<Diagnostic>> {
        let (work, simd, rules) = (self.thaw(), self.options.simd, Rules::default());
        let Some(pass) = work.render() else { return Ok(None) };
        pass.lend(|lease, draws, origins| {
            let mut draws: Vec<_> = draws.iter().map(|draw| draw.lower(lease)).collect();
            for draw in &mut draws {
                let Interface { writes_depth, writes_sample_mask, per_sample, .. } = draw.interface;
                draw.interface = Interface {
                    varyings,
                    discards: true,
                    writes_depth,
                    writes_sample_mask,
                    per_sample: per_sample || varyings.sample != 0,
                    ..Interface::default()
                };
            }
            let threads = 0..rayon::current_num_threads();
            let mut machines: Vec<_> = threads.map(|_| machine(origins.into())).collect();
            let mut machines: Vec<_> = machines.iter_mut().map(|it| it as _).collect();
            let mut held = Held::take(&pass.attachments, &draws, rules);
            let drawn = Rasterizer::new(simd, rules).draw(held.targets(), &draws, &mut machines);
            assert!(drawn.is_ok(), "a twin's machine never stops a pass");
            Ok::<_, draw::Error>(())
        })?;
        let mut outputs = work.outputs();
        outputs.retain(|it| !matches!(it.place, Place::Texture { .. } | Place::Buffer { .. }));
        Ok(Some(outputs))
    }
}
