//! egui-wgpu: indexed, scissored, textured and blended triangles.

use egui::{Color32, Pos2, Rect, vec2};
use egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor};

use crate::support::{FORMAT, Gpu, Picture, SIZE, check};

/// Out of 255. lavapipe filters and blends 8-bit texels in fixed point, and each can cost a step.
/// The glyph that the test leaves out is a full stop, the smallest there is.
const BOUND: u8 = 2;

#[test]
fn a_window_with_text_and_widgets() {
    check("egui", "The same bits on every machine.", BOUND, |gpu| move |text| draw(&gpu, text));
}

fn window(context: &egui::Context, text: &str) {
    let window = egui::Window::new("Twinpass").fixed_pos([16.0, 12.0]).fixed_size([270.0, 170.0]);
    window.show(context, |ui| {
        ui.label(text);
        ui.separator();
        ui.horizontal(|ui| {
            let _ = ui.button("Render");
            ui.checkbox(&mut true, "Shadows");
            let _ = ui.radio(true, "Bloom");
        });
        ui.add(egui::Slider::new(&mut 42, 0..=100).text("Exposure"));
        ui.add(egui::ProgressBar::new(0.6).fill(Color32::from_rgb(30, 120, 80)).show_percentage());
        ui.text_edit_singleline(&mut "ships.gltf".to_owned());
        ui.colored_label(Color32::ORANGE, egui::RichText::new("0 differing texels").monospace());
    });
}

fn draw(gpu @ Gpu { device, queue }: &Gpu, text: &str) -> Picture {
    let mut renderer = Renderer::new(device, FORMAT, RendererOptions::default());
    let context = egui::Context::default();
    let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(SIZE[0] as f32, SIZE[1] as f32)));
    let mut shapes = Vec::new();
    // A window measures itself in its first frame, and then fades in.
    for second in 0..3 {
        let input = egui::RawInput { screen_rect, time: Some(second.into()), ..Default::default() };
        let mut output = context.run_pass(input, |context| window(context, text));
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| renderer.update_texture(device, queue, id, delta));
        }
        shapes = output.shapes;
    }
    let meshes = context.tessellate(shapes, 1.0);
    let screen = ScreenDescriptor { size_in_pixels: SIZE, pixels_per_point: 1.0 };

    gpu.picture(|view| {
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = renderer.update_buffers(device, queue, &mut encoder, &meshes, &screen);
        let load = wgpu::LoadOp::Clear(wgpu::Color { r: 0.2, g: 0.4, b: 0.6, a: 1.0 });
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        let colour =
            wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
        let pass =
            wgpu::RenderPassDescriptor { color_attachments: &[Some(colour)], ..Default::default() };
        renderer.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), &meshes, &screen);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
    })
}
