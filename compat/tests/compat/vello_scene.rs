//! Vello: some twenty compute shaders, with workgroup memory, atomics and indirect dispatches.

use std::num::NonZeroUsize;
use std::sync::Arc;

use skrifa::MetadataProvider;
use skrifa::instance::{LocationRef, Size};
use vello::kurbo::{Affine, BezPath, Cap, Join, Rect, Stroke};
use vello::peniko::color::palette::css;
use vello::peniko::{Blob, Fill, FontData, Gradient, Mix};
use vello::{AaConfig, AaSupport, Glyph, RenderParams, Renderer, RendererOptions, Scene};

use crate::support::{Gpu, Picture, SIZE, check};

/// Out of 255. The two differ in the last bits of their arithmetic, which can tip a rounding.
const BOUND: u8 = 1;

#[test]
fn paths_gradients_clips_and_text() {
    check("vello", "The same bits everywhere.", BOUND, renderer);
}

fn renderer(gpu: Gpu) -> impl FnMut(&str) -> Picture {
    let options = RendererOptions {
        antialiasing_support: AaSupport::area_only(),
        num_init_threads: NonZeroUsize::new(1),
        ..Default::default()
    };
    let mut renderer = Renderer::new(&gpu.device, options).unwrap();
    let [width, height] = SIZE;
    let parameters = RenderParams {
        base_color: css::WHITE_SMOKE,
        width,
        height,
        antialiasing_method: AaConfig::Area,
    };
    move |text| {
        gpu.picture(|view| {
            renderer
                .render_to_texture(&gpu.device, &gpu.queue, &scene(text), view, &parameters)
                .unwrap();
        })
    }
}

/// Every shape is given by its points, since kurbo's circles and arcs use the host's maths.
fn scene(text: &str) -> Scene {
    let path = |svg| BezPath::from_svg(svg).unwrap();
    let (mut scene, still) = (Scene::new(), Affine::IDENTITY);

    let linear = Gradient::new_linear((10.0, 10.0), (150.0, 90.0)).with_stops([
        css::CRIMSON,
        css::GOLD,
        css::TEAL,
    ]);
    scene.fill(Fill::NonZero, still, &linear, None, &Rect::new(10.5, 10.25, 150.0, 90.0));
    let radial = Gradient::new_radial((232.0, 48.0), 60.0).with_stops([css::WHITE, css::NAVY]);
    let star = path("M235 6 L262 92 L188 38 L282 38 L208 92 Z");
    scene.fill(Fill::EvenOdd, still, &radial, None, &star);

    let blob = path("M20 150 C20 90 140 90 140 140 C140 200 90 160 70 190 C50 210 20 190 20 150 Z");
    scene.push_clip_layer(Fill::NonZero, still, &blob);
    let sweep = Gradient::new_sweep((80.0, 145.0), 0.0, std::f32::consts::TAU).with_stops([
        css::PURPLE,
        css::ORANGE,
        css::PURPLE,
    ]);
    scene.fill(Fill::NonZero, still, &sweep, None, &Rect::new(0.0, 100.0, 160.0, 200.0));
    scene.push_layer(Fill::NonZero, Mix::Multiply, 0.8, still, &path("M0 200 L80 110 L160 200 Z"));
    scene.fill(Fill::NonZero, still, css::CYAN, None, &Rect::new(0.0, 130.0, 160.0, 175.0));
    scene.pop_layer();
    scene.pop_layer();

    let wave = path("M170 180 C190 80 220 220 245 130 L275 185 Q310 150 295 112");
    let pen = Stroke::new(9.0).with_caps(Cap::Round).with_join(Join::Round);
    scene.stroke(&pen, still, css::SEA_GREEN.with_alpha(0.8), None, &wave);

    write(&mut scene, text);
    scene
}

fn write(scene: &mut Scene, text: &str) {
    const FONT: &[u8] = epaint_default_fonts::UBUNTU_LIGHT;
    const HEIGHT: f32 = 22.0;
    let font = skrifa::FontRef::new(FONT).unwrap();
    let metrics = font.glyph_metrics(Size::new(HEIGHT), LocationRef::default());
    let glyphs = text.chars().scan(12.0, |pen, letter| {
        let id = font.charmap().map(letter).unwrap();
        let glyph = Glyph { id: id.to_u32(), x: *pen, y: 226.0 };
        *pen += metrics.advance_width(id).unwrap();
        Some(glyph)
    });
    let font = FontData::new(Blob::new(Arc::new(FONT)), 0);
    scene.draw_glyphs(&font).font_size(HEIGHT).brush(css::BLACK).draw(Fill::NonZero, glyphs);
}
