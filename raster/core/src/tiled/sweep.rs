//! Full-screen passes: each tile is shaded a block at a time, with no triangle to set up.

use twinpass_maths::lanes::{Kernel, Mask, Simd, Wide};
use twinpass_maths::vector::{Vec4, vec4};

use super::output::{Output, Pixels};
use super::tile::{self, Tile};
use super::{LANES, Pass, share};
use crate::image::{self, Quads};
use crate::{Draw, Fragment, MAX_COLOURS, Program, Rect, Rules, Targets};

pub(crate) fn sweep<P: Program>(
    simd: Simd,
    rules: Rules,
    size: [u32; 2],
    targets: Targets,
    draws: &[Draw<P>],
) {
    let pass = &Pass { rules, size, draws };
    each_tile(targets, size, &|tile| {
        simd.dispatch(Job { pass, tile });
    });
}

fn each_tile(mut targets: Targets, size: [u32; 2], work: &(dyn Fn(Tile) + Sync)) {
    let workers = &mut vec![(); rayon::current_num_threads()];
    share(workers, tile::split(&mut targets, size), |(), mut tile| {
        tile.clear();
        work(tile);
    });
}

struct Job<'a, P> {
    pass: &'a Pass<'a, P>,
    tile: Tile<'a>,
}

impl<P: Program> Kernel for Job<'_, P> {
    type Output = ();

    #[inline(always)]
    fn run<F: Wide>(self) {
        let Self { pass, mut tile } = self;
        let (zero, one) = (F::splat(0.0), F::splat(1.0));
        let (mut colours, targets) = ([Vec4::all(zero); MAX_COLOURS], tile.colours.len());
        for Draw { program, state, .. } in pass.draws {
            let bounds = image::part_of_tile(state.scissor.within(pass.size), tile.origin);
            if (0..2).any(|axis| bounds.start[axis] >= bounds.end[axis]) {
                continue;
            }
            let output = Output::new(pass.rules, state, false, &tile);
            let always = F::Mask::splat(!program.interface().discards);
            for top in (bounds.start[1] & !3..bounds.end[1]).step_by(4) {
                for left in (bounds.start[0] & !3..bounds.end[0]).step_by(4) {
                    let first = image::offset([left - tile.origin[0], top - tile.origin[1]]);
                    let offsets = [first, first + 4, first + 8, first + 12];
                    let [x, y] = image::pixels::<F>(F::load(&LANES) + first, tile.origin);
                    let fragment = Fragment {
                        position: vec4(x + 0.5, y + 0.5, zero, one),
                        front_facing: Mask::splat(true),
                        varyings: &[],
                        pixel: Quads { tile: tile.index, offsets },
                        beside: None,
                    };
                    let kept = program.fragment(&fragment, &mut colours[..targets]) | always;
                    let live = F::bitmask(kept & within(bounds, x, y));
                    if live != 0 {
                        output.write(None, &colours, Pixels { live, offsets: &offsets }, &mut tile);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn within<F: Wide>(Rect { start, end }: Rect, x: F, y: F) -> F::Mask {
    let after = x.ge(F::splat(start[0] as f32)) & y.ge(F::splat(start[1] as f32));
    after & x.lt(F::splat(end[0] as f32)) & y.lt(F::splat(end[1] as f32))
}
