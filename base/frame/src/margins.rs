//! The parts of a picture that no pane shows.

use bytemuck::Zeroable;

use crate::uniforms::View;
use crate::{Area, Frame, Sight};

impl Frame {
    /// The rectangles that lie in no pane, such as the bars beside a split screen. Their views are
    /// zeros, so they have no exposure and no effect, and come out opaque black.
    pub fn margins(&self) -> Vec<Sight> {
        let panes = || self.panes.iter().map(|it| it.sight.area);
        let [columns, rows] = [0, 1].map(|axis| {
            let borders = panes().flat_map(|it| [it.origin[axis], it.end()[axis]]);
            let mut borders = Vec::from_iter(borders.chain([0, self.size[axis]]));
            borders.sort_unstable();
            borders.dedup();
            borders
        });
        let cells = rows.windows(2).flat_map(|y| {
            let cell = |x: &[u32]| Area { origin: [x[0], y[0]], size: [x[1] - x[0], y[1] - y[0]] };
            columns.windows(2).map(cell)
        });
        let uncovered = cells.filter(|cell| !panes().any(|it| it.contains(cell.origin)));
        uncovered.map(|area| Sight { area, view: View::zeroed(), draws: Vec::new() }).collect()
    }
}
