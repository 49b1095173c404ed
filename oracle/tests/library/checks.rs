//! The checks find what is planted, under each convention, and nothing in a right frame.

use rstest::rstest;
use twinpass::check::{self, Coverage, Depth, ShadowMap};
use twinpass::{Gpu, Texels};
use wgpu::TextureFormat::{self, Depth16Unorm, Depth32Float, R8Unorm, R16Float, R32Uint};

use crate::support::{self, Draw, Project, gpus};

/// Rows between slashes, with 32 bits for each character.
fn picture(format: TextureFormat, rows: &str, word: impl Fn(char) -> u32) -> Texels {
    let size = [rows.split('/').next().unwrap().len() as u32, rows.split('/').count() as u32];
    let bytes = format.block_copy_size(None).unwrap() as usize;
    let cells = rows.chars().filter(|&it| it != '/');
    let bytes: Vec<_> =
        cells.flat_map(|it| word(it).to_le_bytes().into_iter().take(bytes)).collect();
    Texels::from_bytes(format, size, &bytes).unwrap()
}

/// `#` is a solid whose id is 0, `n` a nearer object, `f` a farther one, and `?` depth with no id.
const SCENE: &str = "#########/#.#n#f#?#/#########";

#[rstest]
#[case::standard(false, 1.0, [1e-9, 2e-9, 3e-9, 1.0])]
#[case::reversed(true, 0.0, [0.9, 0.5, 0.1, 0.0])]
#[case::linear(false, 0.0, [2.0, 50.0, 900.0, 0.0])]
fn holes_and_disagreements_are_found_under_any_convention(
    #[case] is_reversed: bool,
    #[case] clear: f32,
    #[case] depths: [f32; 4],
) {
    let depth_of = |cell| depths["n#f.".find(cell).unwrap_or(1)].to_bits();
    let depth = picture(Depth32Float, SCENE, depth_of);
    let ids = picture(R32Uint, SCENE, |cell| "#nf".find(cell).map_or(u32::MAX, |it| it as u32));
    let none = wgpu::Color { r: u32::MAX.into(), ..wgpu::Color::BLACK };
    let depth = if is_reversed { Depth::reversed(&depth) } else { Depth::standard(&depth) };
    let (depth, ids) = (depth.cleared_to(clear), Coverage::of(&ids).cleared_to(none));

    assert_eq!(check::holes(depth).pixels(), [[1, 1]]);
    assert_eq!(check::holes(ids).pixels(), [[1, 1], [7, 1]]);
    assert_eq!(check::holes(ids).except(|[x, _]| x < 4).pixels(), [[7, 1]]);
    assert_eq!(check::holes_in_solids(depth, ids, |id| id == 0).pixels(), [[1, 1], [5, 1], [7, 1]]);
    assert!(check::holes_in_solids(depth, ids, |id| id != 0).holds());
    assert_eq!(check::prepass_agreement(depth, ids).pixels(), [[7, 1]]);
}

#[rstest]
#[case::between_two_steps(R8Unorm, 0.5, [126, 127, 128, 129], &[3, 5])]
#[case::on_a_step(R8Unorm, 0.2, [50, 51, 52, 255], &[3])]
#[case::at_the_end(R8Unorm, 0.5, [0, 255, 1, 254], &[])]
#[case::clamped(R8Unorm, 7.0, [0, 254, 255, 1], &[5])]
#[case::a_half(R16Float, 0.1, [0x2e65, 0x2e66, 0x2e67, 0x7bff], &[3, 5])]
fn a_clear_value_may_be_stored_as_either_neighbour(
    #[case] format: TextureFormat,
    #[case] r: f64,
    #[case] words: [u32; 4],
    #[case] columns: &[u32],
) {
    let word = |cell: char| cell.to_digit(4).map_or(9, |it| words[it as usize]);
    let texels = picture(format, "#########/#0#1#2#3#/#########", word);
    let found =
        check::holes(Coverage::of(&texels).cleared_to(wgpu::Color { r, ..wgpu::Color::BLACK }));
    assert_eq!(found.pixels(), Vec::from_iter(columns.iter().map(|&x| [x, 1])));
}

#[test]
fn one_layer_does_not_close_off_another() {
    let (gpu, usage) = (Gpu::builtin(), wgpu::TextureUsages::COPY_SRC);
    let mut descriptor = support::descriptor(R8Unorm, [3, 3], usage);
    descriptor.size.depth_or_array_layers = 2;
    let bytes = picture(R8Unorm, "###/###/#.#/###/#.#/###", |cell| u32::from(cell == '#')).bytes();
    let texture = wgpu::util::DeviceExt::create_texture_with_data(
        gpu.device(),
        gpu.queue(),
        &descriptor,
        Default::default(),
        &bytes,
    );
    assert_eq!(check::holes(Coverage::of(&gpu.read(&texture).unwrap())).pixels(), [[1, 4]]);
}

#[test]
#[should_panic(expected = "the depth is 2x1 in 1 layers, and the other attachment 1x2")]
fn attachments_of_two_sizes_are_refused() {
    let [depth, ids] = ["..", "./."].map(|rows| picture(Depth32Float, rows, |_| 0));
    _ = check::prepass_agreement(Depth::reversed(&depth), Coverage::of(&ids));
}

/// A sun that looks along z at a square 64 m across, which is one texel to the metre.
fn sun([x, y]: [f32; 2], [near, far]: [f32; 2]) -> [[f32; 4]; 4] {
    let (side, deep) = (1.0 / 32.0, 1.0 / (far - near));
    [
        [side, 0.0, 0.0, 0.0],
        [0.0, side, 0.0, 0.0],
        [0.0, 0.0, deep, 0.0],
        [-x * side, -y * side, -near * deep, 1.0],
    ]
}

/// A sloping floor, and so many other triangles scattered over it.
fn shadow_map(gpu: &Gpu, format: TextureFormat, matrix: [[f32; 4]; 4], casters: u32) -> Texels {
    let wgsl = &format!(
        "@vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {{
            let corner = array(vec2(-1.0, -0.7), vec2(0.9, -1.0), vec2(0.1, 1.0))[index % 3];
            let triangle = f32(index / 3);
            let centre = fract(triangle * vec3(0.618, 0.755, 0.31)) * vec3(44, 44, 9) - vec3(22, 22, 0);
            let caster = centre + vec3(corner * 4.3, 5.0 + corner.x);
            let floor = vec3(corner * 27.0, 45.0 + corner.x * 15.0);
            let matrix = mat4x4f({});
            return matrix * vec4(select(caster, floor, index < 3), 1.0);
        }}",
        format!("{:?}", matrix.as_flattened()).trim_matches(['[', ']'])
    );
    let map = support::texture(gpu, "map", format, [64, 64]);
    Draw { wgsl, vertices: 3 + 3 * casters, depth: Some(&map), ..Draw::default() }.submit(gpu);
    gpu.read(&map).unwrap()
}

#[rstest]
fn a_shadow_map_must_move_by_whole_texels(
    #[values(Depth32Float, Depth16Unorm)] format: TextureFormat,
) {
    for gpu in gpus() {
        let first = sun([0.0, 0.0], [0.0, 70.0]);
        let before = shadow_map(&gpu, format, first, 20);
        let crawled = |said, drawn, casters| {
            let after = shadow_map(&gpu, format, drawn, casters);
            let maps = [(&before, first), (&after, said)];
            let [before, after] =
                maps.map(|(map, matrix)| ShadowMap::new(Depth::standard(map), matrix));
            check::shadow_stability(before, after)
        };
        // The far plane now cuts the floor.
        let [snapped, unsnapped] = [[3.0, -7.0], [3.4, -7.0]].map(|it| sun(it, [-3.3, 50.7]));
        let right = crawled(snapped, snapped, 20);
        assert!(right.holds(), "{gpu:?}: {right}");
        assert!(!crawled(unsnapped, unsnapped, 20).holds(), "not snapped");
        assert!(!crawled(snapped, unsnapped, 20).holds(), "snapped, but drawn without it");
        assert!(!crawled(snapped, snapped, 19).holds(), "a caster is culled");
    }
}

#[test]
fn a_cascade_may_be_part_of_an_atlas() {
    let atlas =
        |rows| picture(Depth32Float, rows, |cell| if cell == '#' { 0.5f32.to_bits() } else { 0 });
    let [before, after] = ["###.../###.../###...", "###..#/###..#/###..#"].map(atlas);
    let found = |origin, after_x| {
        let map = |texels, x| ShadowMap::new(Depth::reversed(texels), sun([x, 0.0], [0.0, 99.0]));
        let [before, after] =
            [map(&before, 0.0), map(&after, after_x)].map(|it| it.within(origin, [3, 3]));
        check::shadow_stability(before, after).pixels()
    };
    assert!(found([0, 0], 5.0).is_empty());
    assert_eq!(found([3, 0], 5.0), [[5, 0], [5, 1], [5, 2]]);
}

#[rstest]
#[should_panic(expected = "no place in common")]
#[case(sun([900.0, 0.0], [0.0, 1.0]))]
#[should_panic(expected = "not the columns of an orthographic projection")]
#[case([[1.0; 4]; 4])]
fn maps_that_cannot_be_compared_are_refused(#[case] matrix: [[f32; 4]; 4]) {
    let texels = picture(Depth32Float, "../..", |_| 0);
    let map = |matrix| ShadowMap::new(Depth::reversed(&texels), matrix);
    _ = check::shadow_stability(map(sun([0.0; 2], [0.0, 1.0])), map(matrix));
}

#[test]
#[ignore = "run by the next test"]
fn child_finite() {
    let planted = if std::env::var_os("FAULT").is_some() { 0x7c00 } else { 0x7bff };
    check::finite(&picture(R16Float, ".../..#", |cell| if cell == '#' { planted } else { 0 }))
        .assert();
}

#[test]
fn a_failed_check_is_in_the_report_until_it_holds() {
    let project = Project::new();
    let ran = project.run("checks::child_finite", &[("FAULT", "1")]);
    ran.fails_with(&[
        "finite: 1 pixel has a NaN or an infinity",
        "at (2, 1): (inf)",
        "report.html",
        "checks.rs:",
    ]);
    let run = twinpass_store::extract(&std::fs::read(project.report()).unwrap()).unwrap();
    let [entry] = &run.entries[..] else { panic!("{run:?}") };
    assert_eq!(entry.name, "library::checks::child_finite finite");
    assert_eq!(
        (entry.attachments[0].first, entry.attachments[0].verdicts.is_some()),
        (Some([2, 1]), true)
    );

    project.run("checks::child_finite", &[]).passes();
    assert!(!project.report().exists());
}
