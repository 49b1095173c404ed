//! The renderer's tests. `TWINPASS_ADAPTER=lavapipe cargo test` runs them on that driver.

mod twin;

use courtyard::scene::{self, Scene};
use courtyard::{Camera, Renderer, SCENE_WGSL, TONE_WGSL};
use glam::{Vec3, vec3};
use rstest::{fixture, rstest};
use twinpass::check::{self, Coverage, Depth, ShadowMap};
use twinpass::{Bound, Capture, Error, Gpu, assert_golden};

const EYE: Vec3 = vec3(1.5, 3.2, 7.5);

/// The adapter that `TWINPASS_ADAPTER` names; by default, the built-in one.
#[fixture]
fn gpu() -> Gpu {
    Gpu::from_environment().unwrap()
}

/// Every pass of a frame, from the built-in adapter.
#[fixture]
fn frame() -> Capture {
    let gpu = Gpu::builtin();
    let renderer = Renderer::new(gpu.device(), gpu.queue(), &Scene::courtyard(), SCENE_WGSL);
    gpu.capture(|| renderer.draw(&scene::camera(EYE, true)))
}

fn draw(gpu: &Gpu, camera: &Camera, wgsl: &str) -> Renderer {
    let renderer = Renderer::new(gpu.device(), gpu.queue(), &Scene::courtyard(), wgsl);
    renderer.draw(camera);
    renderer
}

/// A change names the first pass that differs, and whether its uploads or its shader changed.
#[rstest]
fn every_pass_is_unchanged(frame: Capture) {
    assert_golden!(frame);
}

/// Each case has goldens of its own.
#[rstest]
#[case::low(vec3(1.0, 2.2, 5.0))]
#[case::far(vec3(2.2, 4.4, 11.0))]
fn depth_is_unchanged(#[case] eye: Vec3) -> Result<(), Error> {
    let gpu = Gpu::builtin();
    let renderer = draw(&gpu, &scene::camera(eye, true), SCENE_WGSL);
    assert_golden!(gpu.read(&renderer.depth)?);
    Ok(())
}

/// No arithmetic touches a buffer, so a driver can be held to its golden too.
#[rstest]
fn the_camera_is_unchanged(gpu: Gpu) -> Result<(), Error> {
    let renderer = draw(&gpu, &scene::camera(EYE, true), SCENE_WGSL);
    assert_golden!(gpu.read_buffer(&renderer.camera, wgpu::TextureFormat::Rgba32Float)?);
    Ok(())
}

#[rstest]
fn the_attachments_are_sound(gpu: Gpu) -> Result<(), Error> {
    let renderer = draw(&gpu, &scene::camera(EYE, true), SCENE_WGSL);
    let (depth, ids) = (gpu.read(&renderer.depth)?, gpu.read(&renderer.ids)?);
    check::prepass_agreement(Depth::standard(&depth), Coverage::of(&ids)).assert();
    check::holes_in_solids(Depth::standard(&depth), Coverage::of(&ids), |_| true).assert();
    check::finite(&gpu.read(&renderer.hdr)?).assert();
    Ok(())
}

#[rstest]
fn a_prepass_that_disagrees_is_caught(gpu: Gpu) -> Result<(), Error> {
    let faulty = SCENE_WGSL.replace("Surface(clip,", "Surface(clip * 1.1,");
    let renderer = draw(&gpu, &scene::camera(EYE, true), &faulty);
    let (depth, ids) = (gpu.read(&renderer.depth)?, gpu.read(&renderer.ids)?);
    assert!(!check::prepass_agreement(Depth::standard(&depth), Coverage::of(&ids)).holds());
    Ok(())
}

#[rstest]
fn shadows_crawl_unless_their_map_snaps(gpu: Gpu, #[values(true, false)] snaps: bool) {
    let [before, after] = [EYE, EYE + vec3(0.11, 0.0, 0.05)].map(|eye| {
        let camera = scene::camera(eye, snaps);
        (gpu.read(&draw(&gpu, &camera, SCENE_WGSL).shadow).unwrap(), camera.shadow_from_world)
    });
    let [before, after] =
        [&before, &after].map(|(map, at)| ShadowMap::new(Depth::standard(map), *at));
    let crawling = check::shadow_stability(before, after);
    assert_eq!(crawling.holds(), snaps, "{crawling}");
}

/// Each pass runs on the adapter with the inputs that it had in the capture.
#[rstest]
fn the_adapter_draws_each_pass_within_its_bound(gpu: Gpu, frame: Capture) -> Result<(), Error> {
    let replay = frame
        .replay(&gpu)
        .bound_all(Bound::absolute(1e-6))
        .bound("lit", Bound::ulp(4).or_absolute(0.02))
        .bound("tone", Bound::ulp(1));
    replay.run()?.assert();
    Ok(())
}

/// Pinned shaders leave a driver no choice of arithmetic, and lavapipe rasterizes as Twinpass does.
#[rstest]
fn lavapipe_draws_the_same_bits_when_pinned(frame: Capture) -> Result<(), Error> {
    twinpass::pin(SCENE_WGSL).and(twinpass::pin(TONE_WGSL)).map(drop)?;
    match Gpu::driver("lavapipe") {
        Ok(lavapipe) => frame.replay(&lavapipe).pinned().run()?.assert(),
        Err(absent) => eprintln!("skipped: {absent}"),
    }
    Ok(())
}

#[rstest]
fn the_lit_pass_equals_its_twin(frame: Capture) -> Result<(), Error> {
    let shadow_map = frame.output("shadow", "depth")?;
    let twin = twin::Lit::new(Scene::courtyard(), scene::camera(EYE, true), shadow_map)?;
    frame.pass("lit")?.twin(&twin)?.assert();
    Ok(())
}

/// `cargo test explained -- --nocapture` prints all of it.
#[rstest]
fn a_pixel_in_shadow_is_explained(frame: Capture) {
    let explanation = frame.explain([205, 105]);
    println!("{explanation}");
    let fragments = &explanation.pass("lit").unwrap().fragments;
    let seen = fragments.iter().find(|fragment| fragment.fate.lived()).unwrap();
    assert_eq!(seen.trace.as_ref().unwrap().last("sun").unwrap().numbers, [0.0]);
}
