//! The draws of the passes that draw meshes, and what their shaders read.

use std::ptr;

use twinpass_frame::passes::Pass;
use twinpass_frame::uniforms::{Object, View};
use twinpass_frame::{Frame, Mesh, Pane, Sight};
use twinpass_raster::{Cull, Draw, State, Winding};

use crate::deform::Mover;
use crate::material::Painter;
use crate::{Inputs, screen};

/// Everything that one draw's shaders read.
pub(crate) struct Bindings<'a> {
    pub view: &'a View,
    pub objects: &'a [Object],
    pub mesh: &'a Mesh,
    pub mover: Mover<'a>,
    pub material: Painter<'a>,
    /// What they were made from.
    pub draw: &'a twinpass_frame::Draw,
}

impl<'a> Bindings<'a> {
    pub fn new(
        view: &'a View,
        objects: &'a [Object],
        draw: &'a twinpass_frame::Draw,
        inputs: &Inputs<'a>,
    ) -> Self {
        let (mover, material) =
            (Mover::new(draw, objects, inputs), Painter::new(&draw.material, view));
        Self { view, objects, mesh: &draw.mesh, mover, material, draw }
    }
}

/// One draw for each that `pass` has in `frame`, with `program` made from its bindings and its pane.
pub(crate) fn draws<'a, P>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
    program: impl Fn(Bindings<'a>, &'a Pane) -> P,
) -> Vec<Draw<'a, P>> {
    let mut all = Vec::new();
    for (sight, draws) in frame.draws(pass) {
        let pane = pane_of(frame, sight);
        all.extend(draws.iter().map(|draw| {
            let bindings = Bindings::new(&sight.view, &frame.objects, draw, inputs);
            let front = if draw.mirrored { Winding::Clockwise } else { Winding::CounterClockwise };
            let cull = if draw.material.double_sided { Cull::None } else { Cull::Back };
            Draw {
                program: program(bindings, pane),
                indices: &draw.mesh.indices,
                instances: draw.objects.clone(),
                state: State { front, cull, ..screen::state(pass, sight.area) },
            }
        }));
    }
    all
}

fn pane_of<'a>(frame: &'a Frame, sight: &Sight) -> &'a Pane {
    let owns =
        |pane: &&Pane| pane.cascades.iter().chain([&pane.sight]).any(|it| ptr::eq(it, sight));
    frame.panes.iter().find(owns).expect("the sight is one of the frame's")
}
