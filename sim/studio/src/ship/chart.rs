//! A ship coloured by part, to see at a glance whether it was divided well.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use twinpass_frame::{Material, Mesh};
use twinpass_scene::ship::Ship;
use twinpass_scene::{Bounds, Daylight, Object, Scene, framed};

use super::model::points;

/// Linear, and each easy to name.
const HUES: [(&str, [f32; 3]); 12] = [
    ("white", [0.8, 0.8, 0.8]),
    ("red", [0.8, 0.02, 0.02]),
    ("blue", [0.02, 0.07, 0.8]),
    ("yellow", [0.9, 0.75, 0.02]),
    ("green", [0.02, 0.35, 0.03]),
    ("magenta", [0.8, 0.02, 0.6]),
    ("cyan", [0.02, 0.65, 0.8]),
    ("orange", [0.9, 0.2, 0.01]),
    ("violet", [0.2, 0.02, 0.55]),
    ("lime", [0.35, 0.85, 0.02]),
    ("pink", [0.9, 0.3, 0.35]),
    ("brown", [0.2, 0.08, 0.02]),
];
/// What a hue is multiplied by, and what is then added to it.
const SHADES: [(&str, f32, f32); 3] = [("", 1.0, 0.0), ("dark ", 0.2, 0.0), ("pale ", 0.6, 0.3)];
const BACKDROP: [f32; 3] = [0.07, 0.075, 0.085];
/// The share of its colour that a part gives off, so that it can be named in the shade too.
const GLOW: f32 = 0.3;
/// How much farther from the middle each part is moved, when they are shown apart.
const SPREAD: f64 = 0.7;
/// How many of its own sizes the parted copy hangs above the whole one, where no camera looks.
const HEIGHT: f64 = 100.0;

/// A scene whose one view has four panes: the whole ship above, and its parts moved apart below.
pub fn chart(ship: &Ship) -> Scene {
    let bounds = Bounds::of(points(ship.parts.iter().flat_map(|part| &part.objects)));
    let lift_m = DVec3::Y * HEIGHT * 2.0 * bounds.half_size().length();
    let (mut whole, mut apart) = (Scene::default(), Scene::default());
    for (number, part) in ship.parts.iter().enumerate() {
        let outwards_m = Bounds::of(points(&part.objects)).centre() - bounds.centre();
        let moved = DAffine3::from_translation(lift_m + outwards_m * SPREAD);
        let material = Arc::new(paint(number));
        for Object { mesh, world_from_model, .. } in &part.objects {
            let placed = |place| Object::new(whitened(mesh), material.clone(), place);
            whole.objects.push(placed(*world_from_model));
            apart.objects.push(placed(moved * *world_from_model));
        }
    }
    let [whole, apart] = [whole, apart].map(framed);
    let [zenith_colour, horizon_colour, ground_colour] = [BACKDROP; 3];
    Scene {
        splits: vec![vec![whole.cameras[0], whole.cameras[3], apart.cameras[1], apart.cameras[2]]],
        objects: [whole.objects, apart.objects].concat(),
        daylight: Daylight { zenith_colour, horizon_colour, ground_colour, ..Daylight::default() },
        ..Scene::default()
    }
}

/// What the colour of the part of this number is called. They repeat after 36.
pub fn colour_name(part: usize) -> String {
    let name = [shade(part).0, HUES[part % HUES.len()].0].concat();
    name.replace("dark white", "grey").replace("pale white", "silver")
}

fn shade(part: usize) -> (&'static str, f32, f32) {
    SHADES[part / HUES.len() % SHADES.len()]
}

fn paint(part: usize) -> Material {
    let (_, gain, lift) = shade(part);
    let [red, green, blue] = HUES[part % HUES.len()].1.map(|it| it * gain + lift * (1.0 - it));
    let (base_colour, emission) = ([red, green, blue, 1.0], [red, green, blue].map(|it| it * GLOW));
    Material { base_colour, emission, metal: 0.0, double_sided: true, ..Material::default() }
}

/// `mesh` without the colours of its vertices, which would tint its part's.
fn whitened(mesh: &Arc<Mesh>) -> Arc<Mesh> {
    let mut mesh = mesh.clone();
    if mesh.attributes.iter().any(|it| it.colour != [1.0; 4]) {
        Arc::make_mut(&mut mesh).attributes.iter_mut().for_each(|it| it.colour = [1.0; 4]);
    }
    mesh
}
