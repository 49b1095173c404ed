//! What all the fragments of one triangle share, and a cache of that.

use std::cell::RefCell;
use std::rc::Rc;

use twinpass_maths::lanes::{Real, each};
use twinpass_raster::Rules;

use super::candidates::Candidate;
use super::interval::Interval;
use super::span::Span;
use super::stage::Stage;
use super::triangle::Triangle;
use super::window::Window;

/// About as many triangles as a row of texels crosses.
const SLOTS: usize = 512;

/// A triangle, through one stage's vertex shader.
pub(super) struct Setup {
    pub triangle: Triangle,
    /// Each varying at each corner.
    pub varyings: Vec<[Span; 3]>,
}

/// The stage, the sample, the draw, the instance and the triangle.
type Key = [u32; 5];
type Slot = Option<(Key, Rc<Setup>)>;

/// The triangles that one thread has lately shaded.
pub(super) struct Setups(RefCell<Vec<Slot>>);

impl Setup {
    pub fn new(stage: &Stage, candidate: &Candidate, rules: Rules) -> Self {
        let draw = &stage.draws[candidate.draw as usize];
        let [a, b, c] = draw.indices.as_chunks().0[candidate.triangle as usize];
        let (twin, vertices) = (&*draw.program, [a, b, c, a]);
        let window = Window::new(draw.state.viewport, rules).about(candidate.sample());
        let positions = twin.positions(candidate.instance, vertices);
        let [a, b, c] = each(|corner| window.corner(positions[corner]));

        let mut varyings = vec![Interval::splat(0.0); twin.interface().varyings()];
        twin.varyings(candidate.instance, vertices, &mut varyings);
        Self {
            triangle: Triangle::new(&window, [&a, &b, &c]).expect("a candidate is in view"),
            varyings: varyings.iter().map(|it| each(|corner| it.lane(corner))).collect(),
        }
    }
}

impl Setups {
    pub fn new() -> Self {
        Self(RefCell::new(vec![None; SLOTS]))
    }

    /// That of `candidate` in this stage, which `make` gives if it isn't at hand.
    pub fn get(&self, stage: usize, candidate: &Candidate, make: impl Fn() -> Setup) -> Rc<Setup> {
        let &Candidate { draw, instance, triangle, .. } = candidate;
        let key = [stage as u32, candidate.sample().unwrap_or(0) as u32, draw, instance, triangle];
        let hash = key.iter().fold(0u32, |hash, &part| (hash ^ part).wrapping_mul(0x9e37_79b9));
        match &mut self.0.borrow_mut()[(hash >> (32 - SLOTS.ilog2())) as usize] {
            Some((held, setup)) if *held == key => setup.clone(),
            slot => slot.insert((key, Rc::new(make()))).1.clone(),
        }
    }
}
