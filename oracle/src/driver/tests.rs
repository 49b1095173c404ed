//! The renderer as an application embeds it: on a device with no feature and the default limits.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use rstest::rstest;
use twinpass_device::Simd;
use twinpass_frame::passes::{self, FINAL, Formats, PASSES, SHADOW_MAP, SKINNED_POSITION};
use twinpass_frame::{Attributes, Draw, Frame, Material, Mesh, Shading, Skin, Slides};
use twinpass_gpu::{Renderer, texture_format};
use twinpass_maths::format::Format;
use twinpass_passes::Reference;
use twinpass_picture::Picture;
use twinpass_raster::Rules;
use twinpass_scene::light::Light;
use twinpass_scene::post::{Post, Preset, Quality};
use twinpass_scene::{Object, Scene, Shadows};
use twinpass_studio::light;

use super::*;
use crate::harness::{Settings, Target};
use crate::texels::picture_of_buffer;

struct Application {
    driver: Driver,
    renderer: Renderer,
}

impl Application {
    fn new(required_limits: wgpu::Limits) -> Self {
        let adapter = pollster::block_on(crate::instance().request_adapter(&Default::default()));
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let driver = Driver::open_with(&adapter.unwrap(), &descriptor).unwrap();
        let renderer = Renderer::new(&driver.device, &driver.queue, Default::default()).unwrap();
        Self { driver, renderer }
    }

    /// Draws `frame`, and holds every attachment to the reference's.
    fn check(&mut self, frame: &Frame) {
        let Self { driver, renderer } = self;
        let mut reference = Reference::new(Simd::best(), Rules::default(), Formats::WithoutRg11b10);
        reference.render(frame);
        let target = driver.target(texture_format(FINAL.format), frame.size);
        renderer.render(frame, &target).unwrap();
        driver.finish().unwrap();
        // What is resolved from samples stands for them.
        for attachment in passes::attachments().filter(|it| it.writer().samples() == 1) {
            let format = frame.format_of(attachment, renderer.formats());
            let drawn = match (renderer.attachment(attachment), renderer.buffer(attachment)) {
                (Some(texture), _) => Some(driver.read(texture)),
                (_, Some(buffer)) => {
                    Some(driver.read_bytes(buffer).map(|it| picture_of_buffer(&it, format)))
                }
                _ => (attachment == frame.shown()).then(|| driver.read(target.texture())),
            };
            let exists = frame.runs(attachment.writer());
            let expected = exists.then(|| Picture::from(reference.image(attachment)));
            assert_eq!(drawn.map(Result::unwrap), expected, "{attachment}");
        }
    }
}

/// A skinned figure in the sun and a lamp's light, behind a pane of glass.
fn busy_scene() -> Scene {
    let demo = twinpass_demos::DEMOS.iter().find(|demo| demo.name == "puppet").unwrap();
    let mut scene = demo.scenario().stage;
    let camera = scene.cameras[0];
    let ahead = camera.position + camera.forward * camera.near_m * 50.0;
    let triangle = Mesh {
        positions: vec![[-1.0, -1.0, -1.0], [1.0, -1.0, 1.0], [0.0, 1.0, 0.0]],
        attributes: vec![Attributes::default(); 3],
        indices: vec![0, 1, 2],
    };
    let (base_colour, blended, double_sided) = ([0.2, 0.5, 0.9, 0.5], true, true);
    let glass = Material { base_colour, blended, double_sided, ..Material::default() };
    let place = DAffine3::from_translation(ahead);
    scene.objects.push(Object::new(Arc::new(triangle), Arc::new(glass), place));
    scene.lights.push(Light::point(ahead + DVec3::Y, [1.0; 3], 20.0));
    scene.shadows = Some(Shadows { side: 256, ..Shadows::default() });
    scene
}

fn busy_frame() -> Frame {
    let scene = busy_scene();
    scene.frame(&scene.cameras[0], [96, 64])
}

fn planet_frame() -> Frame {
    let settings = Settings { size: Some([96, 64]), ..Settings::default() };
    Target::open("earth-patch").unwrap().last_frame(&settings).unwrap()
}

#[test]
fn every_pass_runs_with_no_feature_and_the_default_limits() {
    let (mut application, mut scene) = (Application::new(wgpu::Limits::default()), busy_scene());
    scene.post = Post { quality: Quality::High, ..Preset::Campaign.into() };
    let options = light::Options { side: 128, rays: 4, sun_map_side: 64, ..Default::default() };
    light::bake(&scene, &options).unwrap().apply(&mut scene).unwrap();
    let frame = scene.frame(&scene.cameras[0], [96, 64]);
    let shaded = Shading::ALL.iter().map(|&it| frame.shaded(it));
    let frames = Vec::from_iter(shaded.chain([planet_frame()]));
    frames.iter().for_each(|frame| application.check(frame));
    assert_eq!(PASSES.iter().find(|pass| !frames.iter().any(|it| it.runs(pass))), None);
}

#[test]
fn a_skin_may_take_more_than_one_row_of_workgroups() {
    let frame = busy_frame();
    let longest = frame.skins.iter().map(|skin| skin.mesh.positions.len().div_ceil(64)).max();
    let (workgroups, side) = longest.map(|it| (it as u32, it.isqrt() as u32 + 1)).unwrap();
    assert!(side < workgroups);
    let limits = wgpu::Limits { max_compute_workgroups_per_dimension: side, ..Default::default() };
    Application::new(limits).check(&frame);
}

#[test]
fn nothing_of_one_frame_shows_in_the_next() {
    let (mut application, full) = (Application::new(Default::default()), busy_frame());
    let mut longer = full.clone();
    let first_vertex = full.skinned_vertices();
    let (mesh, first) = (&full.skins[0].mesh, full.skins[0].clone());
    let mesh = Arc::new(Mesh {
        positions: mesh.positions[..1].into(),
        attributes: mesh.attributes[..1].into(),
        indices: Vec::new(),
    });
    longer.skins.push(Skin { first_vertex, mesh, morph_weights: Vec::new(), ..first });
    assert_eq!(longer.size_of(SKINNED_POSITION), full.size_of(SKINNED_POSITION));

    let mut bare = full.clone();
    let pane = &mut bare.panes[0];
    (pane.sight.draws, pane.blended, pane.cascades, pane.lamps) = Default::default();
    (pane.sight.view.shadows.count, bare.skins, bare.objects) = Default::default();
    bare.update_views();
    [&longer, &full, &bare, &full].into_iter().for_each(|frame| application.check(frame));
}

#[test]
fn empty_meshes_draws_skins_and_scissors_are_skipped() {
    let mut frame = busy_frame();
    let (first_vertex, pane) = (frame.skinned_vertices(), &mut frame.panes[0]);
    for draws in [&mut pane.sight.draws, &mut pane.blended, &mut pane.cascades[0].draws] {
        let draw = draws[0].clone();
        draws.insert(0, Draw { mesh: Arc::default(), ..draw.clone() });
        draws.insert(1, Draw { objects: 0..0, ..draw });
    }
    pane.lamps.insert(0, twinpass_frame::Lamp { scissor: Default::default(), ..pane.lamps[0] });
    frame.skins.push(Skin { first_vertex, mesh: Arc::default(), ..frame.skins[0].clone() });
    frame.update_views();
    Application::new(Default::default()).check(&frame);
}

#[rstest]
#[case(|it: &mut Frame| it.size[0] = 8193, "the frame's longer side is 8193")]
#[case(|it: &mut Frame| it.size[1] = 0, "prepass.depth is 96x0")]
#[case(|it: &mut Frame| it.size[0] = 95, "an area of 96x64 at (0, 0) overhangs")]
#[case(|it: &mut Frame| it.panes.clear(), "it has no pane")]
#[case(|it: &mut Frame| it.objects.clear(), "there are only 0 objects")]
#[case(|it: &mut Frame| it.skins[0].first_vertex = 7, "skin 0 starts at vertex 7")]
#[case(|it: &mut Frame| it.light_format = Format::Rgba32Float, "can't blend into Rgba32Float")]
#[case(|it: &mut Frame| it.panes[0].cascades[0].area.origin[1] = 8192, "the shadow map's")]
#[case(|it: &mut Frame| it.slides = slides(257), "the number of slides is 257")]
#[case(|it: &mut Frame| it.slides = slides(0), "can't be made of 0 texels")]
fn a_frame_that_cannot_be_drawn_is_refused(#[case] spoil: fn(&mut Frame), #[case] phrase: &str) {
    let (mut application, mut frame) = (Application::new(Default::default()), busy_frame());
    spoil(&mut frame);
    let message = application.renderer.prepare(&frame).unwrap_err().to_string();
    assert!(message.contains(phrase), "{message}");
    assert!(application.renderer.attachment(SHADOW_MAP).is_none());
    application.driver.finish().unwrap();
}

fn slides(count: usize) -> Option<Arc<Slides>> {
    Some(Arc::new(Slides { size: [1, 1], texels: vec![0; count] }))
}
