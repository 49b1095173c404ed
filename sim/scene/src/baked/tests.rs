//! Planning with baked light.

use glam::{DAffine3, dvec3};
use twinpass_frame::uniforms::Object as Instance;
use twinpass_frame::{Attributes, Draw, Lightmap, Mesh};

use super::*;
use crate::{Camera, Object, Scene, Shadows};

const PLACE: Area = Area { origin: [1, 2], size: [3, 4] };

/// Four instances of one triangle: one in each role, and one that came after the bake.
fn scene() -> Scene {
    let mesh = Arc::new(Mesh {
        positions: vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]],
        attributes: vec![Attributes::default(); 3],
        indices: vec![0, 1, 2],
    });
    let place = |x: u8| DAffine3::from_translation(DVec3::X * f64::from(x));
    let grid = ProbeGrid { first: dvec3(0.3, 0.1, 0.7), spacing_m: DVec3::ONE, counts: [1; 3] };
    let sun = SunFrame::round([DVec3::ZERO, DVec3::ONE], DVec3::Y, 16);
    let maps = BakedMaps {
        lightmap: Lightmap { size: [8; 2], texels: vec![[0; 2]; 64] },
        probes: grid.probes(&[[[0.0; 4]; 3]]),
        sun_map: sun.trace(|_, _| None),
    };
    let (roles, maps) = (vec![Role::Probed, Role::Mapped(PLACE), Role::Moving], Arc::new(maps));
    Scene {
        objects: (0..4).map(|x| Object::new(mesh.clone(), Arc::default(), place(x))).collect(),
        cameras: vec![Camera::looking_at(dvec3(2.0, 0.5, 9.0), dvec3(2.0, 0.5, 0.0), 60.0)],
        shadows: Some(Shadows::default()),
        baked: Some(Arc::new(BakedLight { roles, maps, grid, sun, penumbra_m: 0.1 })),
        ..Scene::default()
    }
}

fn frame(scene: &Scene) -> Frame {
    scene.frame(&scene.cameras[0], [64; 2])
}

fn instances<'a>(frame: &'a Frame, draws: &'a [Draw]) -> impl Iterator<Item = &'a Instance> {
    draws.iter().flat_map(|it| it.objects.clone()).map(|it| &frame.objects[it as usize])
}

#[test]
fn only_what_moves_is_drawn_into_the_cascades() {
    let frame = frame(&scene());
    let casters = instances(&frame, &frame.panes[0].cascades[0].draws);
    assert_eq!(Vec::from_iter(casters.map(|it| it.id)), [3, 4]);
}

#[test]
fn instances_share_a_draw_and_each_has_its_own_place() {
    let frame = frame(&scene());
    let draws = &frame.panes[0].sight.draws;
    assert_eq!(draws.len(), 1);
    let places = Vec::from_iter(instances(&frame, draws).map(|it| it.first));
    assert_eq!(places, [[0; 2], [0x2_0001, 0x4_0003], [0; 2], [0; 2]]);
}

#[test]
fn a_bake_moves_with_its_scene() {
    let views = [0.0, 1e6].map(|offset_m| {
        frame(&scene().translated(DVec3::splat(offset_m))).panes[0].sight.view.baked
    });
    assert_eq!(views[0], views[1]);
    assert_eq!(views[0].first_probe, [-1.7, -0.4, -8.3]);
}

#[test]
fn halves_are_finite_and_never_denormal() {
    assert_eq!(halves([1.0, -2.0, 1e9, f32::NEG_INFINITY]), [0xc000_3c00, 0xfbff_7bff]);
    assert_eq!(halves([1e-5, -1e-5, f32::NAN, 6.2e-5]), [0, 0x0410_0000]);
}
