//! What a frame is asked to show: when, from where, at what size, and with which short cuts.

use glam::DVec3;
use twinpass_frame::Area;

use super::on_grid;
use crate::Camera;

const TICKS_PER_SECOND: f64 = 60.0;
/// A pane of a split screen that would be wider than this is pillar-boxed.
const WIDEST_PANE: [u32; 2] = [21, 9];

/// One picture of a scene.
#[derive(Clone, Debug)]
pub struct Shot {
    /// One, or up to four for a split screen.
    pub cameras: Vec<Camera>,
    /// The same cameras a tick ago, each with its position measured from where it is now. One that
    /// has none here stood still. See [`after`](Self::after).
    pub earlier: Vec<Camera>,
    /// The width and height, in pixels.
    pub size: [u32; 2],
    /// When.
    pub moment: Moment,
    /// What the planner may leave out.
    pub optimisations: Optimisations,
}

/// An instant of a scene.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Moment {
    /// Sixtieths of a second since the start.
    pub tick: u64,
    /// The clip that everything which has one of this name plays, in place of its own.
    pub clip: Option<String>,
}

/// The planner's short cuts. The default takes them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Optimisations {
    /// Leaves out what a camera or a cascade can't see.
    pub culling: bool,
    /// Draws a run of one mesh and material at once. Off, the order is the same.
    pub instancing: bool,
    /// Draws each light only where it may reach.
    pub scissors: bool,
    /// Draws a lighter level of what is small on screen.
    pub levels: bool,
    /// Casts shadows from the light level.
    pub light_casters: bool,
}

impl Default for Optimisations {
    fn default() -> Self {
        Self { culling: true, instancing: true, scissors: true, levels: true, light_casters: true }
    }
}

impl Moment {
    /// The time since the start.
    pub fn seconds(&self) -> f64 {
        self.tick as f64 / TICKS_PER_SECOND
    }

    /// The same a tick ago, which is negative at the start.
    pub fn earlier_seconds(&self) -> f64 {
        (self.tick as f64 - 1.0) / TICKS_PER_SECOND
    }
}

impl Shot {
    /// These cameras at the first tick, with every optimisation.
    pub fn new(cameras: &[Camera], size: [u32; 2]) -> Self {
        let (moment, optimisations) = Default::default();
        Self { cameras: cameras.into(), earlier: Vec::new(), size, moment, optimisations }
    }

    /// This shot, with cameras that were `earlier` a tick ago. Only motion blur tells.
    #[must_use]
    pub fn after(self, earlier: &[Camera]) -> Self {
        let relative = |(then, now): (&Camera, &Camera)| Camera {
            position: on_grid(then.position) - on_grid(now.position),
            ..*then
        };
        Self { earlier: earlier.iter().zip(&self.cameras).map(relative).collect(), ..self }
    }

    /// The [`earlier`](Self::earlier) camera of each of the [`panes`](Self::panes).
    pub(super) fn earlier_cameras(&self) -> impl Iterator<Item = Camera> {
        let still = self.cameras.iter().map(|&it| Camera { position: DVec3::ZERO, ..it });
        let known = self.earlier.iter().copied().take(self.cameras.len());
        let cameras = Vec::from_iter(known.chain(still.skip(self.earlier.len())));
        Self::new(&cameras, self.size).panes().into_iter().map(|(camera, _)| camera)
    }

    /// The camera and the area of each of the frame's panes. Two cameras take a row each; of three,
    /// the first takes the top row. One that a tiny picture has no room for is left out.
    ///
    /// # Panics
    /// Unless there are from one to four cameras.
    pub fn panes(&self) -> Vec<(Camera, Area)> {
        let whole = Area { origin: [0; 2], size: self.size };
        let [top, bottom] = halves(whole, 1);
        let ([a, b], [c, d]) = (halves(top, 0), halves(bottom, 0));
        let areas = match self.cameras.len() {
            1 => vec![whole],
            2 => [top, bottom].map(pillar_boxed).into(),
            3 => [top, c, d].map(pillar_boxed).into(),
            4 => [a, b, c, d].map(pillar_boxed).into(),
            count => panic!("a shot has from one to four cameras, not {count}"),
        };
        self.cameras.iter().copied().zip(areas).filter(|(_, area)| area.pixels() > 0).collect()
    }
}

fn halves(area: Area, axis: usize) -> [Area; 2] {
    let (mut first, mut second) = (area, area);
    first.size[axis] = area.size[axis].div_ceil(2);
    second.size[axis] -= first.size[axis];
    second.origin[axis] += first.size[axis];
    [first, second]
}

fn pillar_boxed(Area { origin: [x, y], size: [width, height] }: Area) -> Area {
    let kept = width.min(height * WIDEST_PANE[0] / WIDEST_PANE[1]);
    Area { origin: [x + (width - kept) / 2, y], size: [kept, height] }
}
