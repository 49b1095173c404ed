//! Forward shading and its samples, on flat cards one metre before the camera.

use std::sync::Arc;

use glam::DAffine3;
use twinpass_frame::passes::{
    BACKDROP, DEPTH, OPAQUE_COLOUR, RESOLVED, SAMPLE_COLOUR, SAMPLE_DEPTH,
};
use twinpass_frame::{Attributes, Material, Mesh, Shading};
use twinpass_raster::samples;
use twinpass_scene::{Camera, Daylight, Object, Scene};

use crate::support::{Bench, CAMERA};

const SIDE: u32 = 64;
const DARK: Daylight = Daylight {
    sun_direction: glam::DVec3::Z,
    sun_colour: [0.0; 3],
    zenith_colour: [0.0; 3],
    horizon_colour: [0.0; 3],
    ground_colour: [0.0; 3],
    exposure: 1.0,
};

/// A convex card with these corners in pixels, counter-clockwise, each followed by its alpha.
fn card(corners: [[f32; 3]; 4], material: Material) -> Object {
    let half = SIDE as f32 / 2.0;
    let attributes = |alpha| Attributes {
        normal: [0.0, 0.0, 1.0],
        colour: [1.0, 1.0, 1.0, alpha],
        ..Attributes::default()
    };
    let mesh = Mesh {
        positions: corners.map(|[x, y, _]| [x / half - 1.0, 1.0 - y / half, -1.0]).into(),
        attributes: corners.map(|[.., alpha]| attributes(alpha)).into(),
        indices: vec![0, 1, 2, 0, 2, 3],
    };
    Object::new(Arc::new(mesh), Arc::new(material), DAffine3::IDENTITY)
}

/// A card over the whole picture, whose alpha rises from 0 at the left to 1 at the right.
fn ramp(material: Material) -> Object {
    let side = SIDE as f32;
    card([[0.0, 0.0, 0.0], [0.0, side, 0.0], [side, side, 1.0], [side, 0.0, 1.0]], material)
}

fn white() -> Material {
    Material { unlit: true, ..Material::default() }
}

fn drawn(shading: Shading, daylight: Daylight, objects: Vec<Object>) -> Bench {
    let scene = Scene { objects, daylight, shading, ..Scene::default() };
    let camera = Camera { field_of_view_rad: std::f64::consts::FRAC_PI_2, ..CAMERA };
    let mut bench = Bench::of(scene.frame(&camera, [SIDE; 2]));
    bench.run(DEPTH, RESOLVED);
    bench
}

/// The share of the samples of these pixels that are drawn.
fn covered(bench: &Bench, pixels: impl Iterator<Item = [u32; 2]>) -> f32 {
    let texels = pixels.flat_map(|pixel| [0, 1, 2, 3].map(|it| samples::texel(pixel, it)));
    let alpha = |texel| {
        let (depth, alpha) =
            (bench.texel(SAMPLE_DEPTH, texel)[0], bench.texel(SAMPLE_COLOUR, texel)[3]);
        assert_eq!(depth, alpha * CAMERA.near_m as f32, "at {texel:?}");
        alpha
    };
    texels.map(alpha).sum::<f32>() / 4.0
}

/// With the sun behind the eye, GGX at a roughness of 1 adds F₀/4π to Lambert's (1 − F₀)·albedo/π.
#[test]
fn a_matt_card_that_faces_the_sun_has_its_closed_form() {
    let matt = Material { base_colour: [0.8, 0.4, 0.1, 1.0], metal: 0.0, ..Material::default() };
    let sunny = Daylight { sun_colour: [3.0; 3], ..DARK };
    let middle = [SIDE / 2; 2];
    for (shading, attachment, texel) in [
        (Shading::Forward, OPAQUE_COLOUR, middle),
        (Shading::Msaa, SAMPLE_COLOUR, samples::texel(middle, 3)),
    ] {
        let found = drawn(shading, sunny, vec![ramp(matt.clone())]).texel(attachment, texel);
        for (found, albedo) in found.into_iter().zip([0.8, 0.4, 0.1]) {
            let expected = 3.0 * (0.96 * albedo + 0.01) / std::f32::consts::PI;
            assert!((found / expected - 1.0).abs() < 2e-3, "{shading:?}: {found}, not {expected}");
        }
    }
}

/// The samples' columns lie a quarter of a pixel apart, so such a wire always has exactly one.
#[test]
fn a_wire_a_quarter_of_a_pixel_wide_is_never_lost() {
    let mut lost_with_one_sample = 0;
    for step in 0..16 {
        let (left, right) = (20.0 + step as f32 / 16.0, 20.25 + step as f32 / 16.0);
        let corners = [[left, 8.0], [left, 56.0], [right, 56.0], [right, 8.0]];
        let wire = || vec![card(corners.map(|[x, y]| [x, y, 1.0]), white())];
        let row = || (0..SIDE).map(|x| [x, 30]);
        assert_eq!(covered(&drawn(Shading::Msaa, DARK, wire()), row()), 0.25, "at {left}");
        let single = drawn(Shading::Forward, DARK, wire());
        lost_with_one_sample += usize::from(row().all(|it| single.texel(BACKDROP, it)[0] == 0.0));
    }
    assert_eq!(lost_with_one_sample, 12);
}

#[test]
fn a_masks_edge_has_the_coverage_of_a_triangles() {
    for (edge, share) in [(40.0, 1.0), (40.25, 0.75), (40.5, 0.5), (40.75, 0.25), (41.0, 0.0)] {
        let masked = Material { alpha_cutoff: Some(edge / SIDE as f32), ..white() };
        let bench = drawn(Shading::Msaa, DARK, vec![ramp(masked)]);
        let shares = [39, 40, 41].map(|x| covered(&bench, [[x, 9]].into_iter()));
        assert_eq!(shares, [0.0, share, 1.0], "with the edge at {edge}");
    }
}

/// Pixel `n` has `n` samples of a glare and the rest black. A plain mean would be white from 1 on.
#[test]
fn a_bright_edge_resolves_to_even_steps_under_reinhards_curve() {
    let (glare, exposure) = (512.0, 0.5);
    let scene = Scene {
        daylight: Daylight { exposure, ..DARK },
        shading: Shading::Msaa,
        ..Scene::default()
    };
    let mut bench = Bench::of(scene.frame(&CAMERA, [5, 1]));
    bench.paint(SAMPLE_COLOUR, |texel| match samples::held_by(texel) {
        ([column, _], sample) if sample < column as usize => [glare, glare / 2.0, 0.0, 1.0],
        _ => [0.0, 0.0, 0.0, 1.0],
    });
    bench.run(RESOLVED, RESOLVED);
    let curve = |light: f32| light * exposure / (1.0 + light * exposure);
    for (count, [red, green, ..]) in (0u8..).zip(bench.texels(RESOLVED)) {
        let expected = curve(glare) * f32::from(count) / 4.0;
        assert!((curve(red) - expected).abs() < 0.004, "{count} samples give {red}");
        assert_eq!(green, red / 2.0, "the hue of {count} samples");
    }
}

#[test]
fn samples_that_nothing_covers_show_the_sky() {
    let grey = [0.5; 3];
    let sky = Daylight { zenith_colour: grey, horizon_colour: grey, ground_colour: grey, ..DARK };
    let black = Material { base_colour: [0.0, 0.0, 0.0, 1.0], ..white() };
    let corners = [[8.0, 8.0], [8.0, 56.0], [20.5, 56.0], [20.5, 8.0]].map(|[x, y]| [x, y, 1.0]);
    let bench = drawn(Shading::Msaa, sky, vec![card(corners, black)]);
    // Half of the sky's 1/3 under the curve is 1/6, which is a radiance of 1/5.
    for (column, expected) in [(19, 0.0), (20, 0.2), (21, 0.5)] {
        let found = bench.texel(RESOLVED, [column, 30])[0];
        assert!((found - expected).abs() <= expected / 64.0, "{found} in column {column}");
    }
}
