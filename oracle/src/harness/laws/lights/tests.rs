//! `light-sum` against a closed form and against captures that it must reject; and the forward
//! pass against the passes that it checks.

use std::f64::consts::PI;
use std::sync::Arc;

use twinpass_frame::passes::{BLENDED, Formats, HDR};
use twinpass_frame::{Format, Frame, Material};
use twinpass_maths::lanes::Simd;
use twinpass_passes::Reference;
use twinpass_raster::Rules;
use twinpass_scene::light::Light;
use twinpass_scene::{Moment, Scene};

use super::*;

fn demo(name: &str) -> Scene {
    twinpass_demos::Demo::named(name).unwrap().scenario().stage
}

fn drawn(frame: &Frame, formats: Formats) -> Capture {
    let mut reference = Reference::new(Simd::best(), Rules::default(), formats);
    reference.render(frame);
    frame.attachments().map(|it| (it, reference.image(it).into())).collect()
}

/// The worst error in any view of `scene`, as the reference draws it after `edit`.
fn worst(scene: &Scene, size: [u32; 2], edit: impl Fn(&mut Frame)) -> f64 {
    let planner = Planner::new(scene);
    let of_view = |cameras| {
        let shot = Shot { moment: Moment { tick: 100, clip: None }, ..Shot::new(cameras, size) };
        let mut frame = planner.frame(&shot);
        edit(&mut frame);
        errors(&planner, &shot, &drawn(&frame, Formats::Listed)).unwrap()
    };
    scene.views().flat_map(of_view).map(|(_, error)| error).fold(0.0, f64::max)
}

/// Lit and seen head-on at a roughness of 1, D = 1/π, G = 1 and F = F₀.
#[test]
fn one_light_matches_the_closed_form() {
    let light = Light { range_m: Some(4.0), ..Light::point(DVec3::NEG_Z, [1.0, 0.5, 0.0], 8.0) };
    let patch = Patch::new(DVec3::NEG_Z * 3.0, DVec3::Z, DVec3::splat(0.5), 0.0, 1.0);
    let red = 8.0 / 4.0 * (15.0 / 16.0) * (0.5 * 0.96 / PI + 0.04 / (4.0 * PI));
    for bound in Bulb::new(&light, DVec3::ZERO, 0.0, None, 1).radiance(&patch).unwrap() {
        assert!(bound.abs_diff_eq(DVec3::new(red, red / 2.0, 0.0), 1e-5), "{bound}");
    }
}

#[test]
fn the_worst_errors_are_within_the_tolerance_only_in_half_floats() {
    for name in ["lamp-room", "lit-wall", "lights"] {
        let scene = demo(name);
        let [sound, narrow] = [Format::Rgba16Float, Format::Rg11b10Ufloat]
            .map(|format| worst(&scene, [320, 180], |frame| frame.light_format = format));
        println!("{name}: {:.1}%, or {:.1}% in Rg11b10Ufloat", 100.0 * sound, 100.0 * narrow);
        assert!(sound < TOLERANCE, "{name}");
        assert!(narrow > TOLERANCE || scene.lights.len() < 256, "{name}");
    }
}

#[test]
fn a_mistake_in_any_part_of_a_lamp_is_found() {
    type Edit = fn(&mut twinpass_frame::uniforms::Light);
    let mistakes: [(&str, Edit); 7] = [
        ("brighter", |it| it.colour[2] *= 1.08),
        ("dimmer", |it| it.colour[1] *= 0.94),
        ("no window", |it| it.inverse_range_m2 = 0.0),
        ("harder cone", |it| it.cone_scale *= 1.2),
        ("no threshold", |it| (it.cutoff, it.reach_m2) = (0.0, f32::MAX)),
        ("another slide", |it| it.slide = it.slide.min(1)),
        ("slid slide", |it| it.slide_centre[1] += 0.03),
    ];
    let scene = demo("lamp-room");
    for (name, mistake) in mistakes {
        let error = worst(&scene, [96, 54], |frame| {
            let lamps = frame.panes.iter_mut().flat_map(|pane| &mut pane.lamps);
            lamps.for_each(|lamp| mistake(&mut lamp.light));
        });
        assert!(error > TOLERANCE, "{name}: {error}");
    }
}

#[test]
fn blinding_lights_share_the_most_that_a_pixel_holds() {
    let mut scene = demo("lit-wall");
    scene.lights.iter_mut().for_each(|light| light.intensity = 1e12);
    assert!(worst(&scene, [32, 18], |_| {}) < TOLERANCE);
}

/// With numbers that the G-buffer holds exactly, the two paths differ only by half floats.
#[test]
fn a_blended_surface_is_its_coverage_times_the_opaque_one() {
    let mut scene = demo("lamp-room");
    scene.objects.truncate(2);
    let mut draw = |blended| {
        let base_colour = [0.16, 0.36, 0.64, 0.25];
        let material = Material { base_colour, metal: 0.2, roughness: 0.6, ..Material::default() };
        let material = Arc::new(Material { blended, emission: [0.125; 3], ..material });
        scene.objects.iter_mut().for_each(|object| object.material = material.clone());
        drawn(&scene.frame(&scene.cameras[0], [96, 54]), Formats::WithoutRg11b10)
    };
    let (opaque, blended) = (draw(false), draw(true));
    let mut compared = 0;
    for (layer, lit) in blended[BLENDED].texels().zip(opaque[HDR].texels()) {
        // Where the wall runs on behind the floor, there are two layers.
        if layer.values().last() == Some(0.25) {
            let mut ratios = layer.values().zip(lit.values()).map(|(a, b)| a / b);
            assert!(ratios.all(|ratio| (ratio / 0.25 - 1.0).abs() < 0.005), "{layer}, {lit}");
            compared += 1;
        }
    }
    assert!(compared > 2000, "{compared}");
}
