//! Steers a case round the places where lavapipe departs from WebGPU, or from its other versions.
//!
//! Each is listed in docs/rasterizer.md. What one version gets wrong is still compared on the
//! other, and the rasterizer's own tests hold the rest to known answers.

use wgpu::{CompareFunction, PrimitiveTopology, TextureFormat};

use super::Case;

/// `version` is Mesa's major one. Only 22 and 26 are measured, so one between gets both's quirks.
pub fn avoid(case: &mut Case, version: u32) {
    if version < 26 {
        before_26(case);
    }
    if version > 22 {
        after_22(case);
    }
    in_every_version(case);
}

fn in_every_version(case: &mut Case) {
    // It holds depth to the viewport's range only if depth is unclipped, and never `position.z`.
    let reads_depth = case.shader.sources.iter().any(|it| it.contains("position"));
    let is_point = case.primitive.topology == PrimitiveTopology::PointList;
    case.primitive.unclipped_depth &= !reads_depth;
    if !case.primitive.unclipped_depth && (!is_point || case.shader.writes_depth) {
        case.draws.iter_mut().for_each(|draw| draw.viewport[4..].copy_from_slice(&[0.0, 1.0]));
    }
    // The unit of a constant bias is the driver's choice, unless depth is a float.
    if let Some(state) = &mut case.depth_stencil
        && !matches!(
            state.format,
            TextureFormat::Depth32Float | TextureFormat::Depth32FloatStencil8
        )
    {
        state.bias.constant = 0;
    }
    // It finds the centroid among the samples that earlier tests and shading have left.
    if case.multisample.count > 1 && (case.depth_stencil.is_some() || shades_samples(case)) {
        for (_, sampling) in case.shader.interpolation.iter_mut().filter(|it| it.1 == "centroid") {
            *sampling = "center";
        }
    }
    for wgpu::ColorTargetState { format, blend, write_mask } in
        case.colours.iter_mut().flatten().map(|it| &mut it.state)
    {
        let Some(wgpu::BlendState { color, alpha }) = blend else { continue };
        // It takes a common factor out of the sum.
        for equation in [color, alpha].into_iter().filter(|it| it.src_factor == it.dst_factor) {
            equation.dst_factor = wgpu::BlendFactor::One;
        }
        // Each layer adds the error of its store, and in two bits of alpha that is a third.
        if *format == TextureFormat::Rgb10a2Unorm {
            write_mask.remove(wgpu::ColorWrites::ALPHA);
            case.geometry.draw_little();
        }
    }
    // Its clipper gives a linear varying another rounding, and at a corner of the view NaN.
    if case.shader.interpolation.iter().any(|it| it.0 == "linear") {
        case.geometry.keep_in_view();
    }
    // A line loses the samples in its first column and row, if a block starts with the next.
    if is_line(case) && case.multisample.count > 1 {
        case.size = case.size.map(|side| side.next_multiple_of(4));
        fill_the_target(case);
        case.geometry.keep_off_blocks(case.size);
    }
}

fn before_26(case: &mut Case) {
    if case.multisample.count == 1 {
        // It ignores the mask.
        case.multisample.mask |= 1;
        return;
    }
    // Samples leak past a scissor, and past the edge of the target into a query.
    fill_the_target(case);
    case.geometry.keep_in_view();
    // Perspective uses the centre's `w` wherever it samples.
    for (kind, _) in case.shader.interpolation.iter_mut().filter(|it| it.1 != "center") {
        *kind = "linear";
    }
    // Each sample's alpha thins out the others too.
    if shades_samples(case) {
        case.multisample.alpha_to_coverage_enabled = false;
    }
    // A line's planes lie half a pixel out.
    if is_line(case) {
        case.shader.use_no_planes();
        if let Some(state) = case.depth_stencil.as_mut().filter(|it| it.format.has_depth_aspect()) {
            state.depth_compare = Some(CompareFunction::Always);
            state.depth_write_enabled = Some(false);
        }
    }
}

fn after_22(case: &mut Case) {
    // It dithers alpha-to-coverage, and gives lines a guard band.
    case.multisample.alpha_to_coverage_enabled = false;
    if is_line(case) {
        case.geometry.keep_in_view();
    }
    // The mask moves the centroid of a pixel that is shaded only for its derivatives.
    if case.shader.interpolation.iter().any(|it| it.1 == "centroid") {
        case.multisample.mask = !0;
    }
    // It rounds these when it clears, and truncates them when it draws.
    let colours = case.colours.iter_mut().flatten();
    for colour in colours.filter(|it| it.state.format == TextureFormat::Rg11b10Ufloat) {
        let wgpu::Color { r, g, b, .. } = &mut colour.clear;
        [r, g, b].into_iter().for_each(|part| *part = (*part * 32.0).floor() / 32.0);
    }
}

fn fill_the_target(case: &mut Case) {
    let [width, height] = case.size;
    for draw in &mut case.draws {
        draw.viewport[..4].copy_from_slice(&[0.0, 0.0, width as f32, height as f32]);
        draw.scissor = [0, 0, width, height];
    }
}

fn shades_samples(case: &Case) -> bool {
    case.shader.per_sample || case.shader.interpolation.iter().any(|it| it.1 == "sample")
}

fn is_line(case: &Case) -> bool {
    matches!(case.primitive.topology, PrimitiveTopology::LineList | PrimitiveTopology::LineStrip)
}
