//! The vertex stage of a full-screen pass, and the draws of the passes that use it.

use twinpass_frame::constants::SCREEN_TRIANGLE;
use twinpass_frame::passes::{Blend, Depth, Pass};
use twinpass_frame::uniforms::{Light, View};
use twinpass_frame::{Area, Frame, Pane};
use twinpass_maths::lanes::Mask;
use twinpass_maths::vector::Vec4;
use twinpass_raster::{
    ColourState, Compare, Draw, Fragment, Interface, Lane, Program, Rect, State, Vertex,
};

/// The fragment stage of a full-screen pass. Each of its targets gets the same colour.
pub(crate) trait Shader: Sync {
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>) -> Vec4<F>;
}

/// A fragment stage that may discard. A vector with no lane kept costs no store.
pub(crate) trait Patch: Sync {
    /// Whether it ever does.
    const DISCARDS: bool = true;

    /// The colour, and the lanes that are kept.
    fn patch<F: Lane>(&self, fragment: &Fragment<F>) -> (Vec4<F>, F::Mask);
}

impl<S: Shader> Patch for S {
    const DISCARDS: bool = false;

    #[inline(always)]
    fn patch<F: Lane>(&self, fragment: &Fragment<F>) -> (Vec4<F>, F::Mask) {
        (self.fragment(fragment), Mask::splat(true))
    }
}

pub(crate) struct Screen<S>(S);

/// One draw for each pane, and one for each margin.
pub(crate) fn whole<'a, S>(
    pass: &Pass,
    frame: &'a Frame,
    shader: impl Fn(&View) -> S,
) -> Vec<Draw<'a, Screen<S>>> {
    let margins = frame.margins();
    let sights = frame.panes.iter().map(|it| &it.sight).chain(&margins);
    sights.map(|it| draw(state(pass, it.area), shader(&it.view))).collect()
}

/// One draw for each pane.
pub(crate) fn panes<'a, S>(
    pass: &Pass,
    frame: &'a Frame,
    shader: impl Fn(&'a View) -> S,
) -> Vec<Draw<'a, Screen<S>>> {
    let areas = frame.panes.iter().enumerate().map(|(number, it)| (frame.area(pass, number), it));
    let pane = |(area, pane): (Area, &'a Pane)| draw(state(pass, area), shader(&pane.sight.view));
    areas.filter(|(area, _)| area.pixels() > 0).map(pane).collect()
}

/// One draw for each lamp that reaches a pixel, into the target whose turn it is.
pub(crate) fn lamps<'a, S>(
    pass: &Pass,
    frame: &'a Frame,
    shader: impl Fn(&'a View, &'a Light) -> S,
) -> Vec<Draw<'a, Screen<S>>> {
    let mut draws = Vec::new();
    for Pane { sight, lamps, .. } in &frame.panes {
        for (number, lamp) in lamps.iter().enumerate().filter(|(_, it)| it.scissor.pixels() > 0) {
            let mut state = State { scissor: rect(lamp.scissor), ..state(pass, sight.area) };
            for (location, colour) in state.colours.iter_mut().enumerate() {
                colour.write = [location == number % pass.colours.len(); 4];
            }
            draws.push(draw(state, shader(&sight.view, &lamp.light)));
        }
    }
    draws
}

/// The fixed functions with which `pass` draws into `area`, with no face culled.
pub(crate) fn state(pass: &Pass, area: Area) -> State {
    let mut state = State::new(area.size);
    state.viewport.origin = area.origin.map(|start| start as f32);
    state.scissor = rect(area);
    state.multisampled = pass.samples() > 1;
    (state.depth.compare, state.depth.write) = match pass.depth {
        Depth::None => (Compare::Always, false),
        Depth::Write(_) => (Compare::Greater, true),
        Depth::Equal(_) => (Compare::Equal, false),
        Depth::Test(_) => (Compare::GreaterEqual, false),
    };
    state.colours.fill(match pass.blend {
        Blend::Replace => ColourState::default(),
        Blend::Add => ColourState::ADD,
        Blend::Over => ColourState::OVER,
    });
    state
}

fn rect(area: Area) -> Rect {
    Rect { start: area.origin, end: area.end() }
}

fn draw<S>(state: State, shader: S) -> Draw<'static, Screen<S>> {
    Draw { program: Screen(shader), indices: &[0, 1, 2], instances: 0..1, state }
}

impl<S: Patch> Program for Screen<S> {
    #[inline(always)]
    fn interface(&self) -> Interface {
        Interface { discards: S::DISCARDS, ..Interface::default() }
    }

    #[inline(always)]
    fn position<F: Lane>(&self, vertex: Vertex<F>) -> Vec4<F> {
        F::fetch(&SCREEN_TRIANGLE, vertex.index).into()
    }

    #[inline(always)]
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>, colours: &mut [Vec4<F>]) -> F::Mask {
        let (colour, kept) = self.0.patch(fragment);
        colours.fill(colour);
        kept
    }
}
