//! Depth of field and motion blur, against the optics of a thin lens and of an open shutter.

use glam::{Vec2, vec2};
use rstest::rstest;
use twinpass_frame::passes::{Attachment, DEFOCUSED, DEPTH, HDR, REACH, STREAKED, VELOCITY};
use twinpass_scene::post::{DepthOfField, MotionBlur, Post, Quality};

use crate::support::{Bench, CAMERA};

const SIZE: [u32; 2] = [240, 192];
const POINT: [u32; 2] = [111, 94];
const FOCUS_M: f32 = 2.0;
/// Wide enough to blur so small a picture.
const LENS: DepthOfField =
    DepthOfField { focal_length_mm: 300.0, f_number: 1.0, focus_m: Some(FOCUS_M) };

/// What a pixel shows: a grey, its distance, and how far it has moved in a tick.
#[derive(Clone, Copy)]
struct Spot(f32, f32, [f32; 2]);

fn still(light: f32, distance_m: f32) -> Spot {
    Spot(light, distance_m, [0.0; 2])
}

fn lens(lens: DepthOfField) -> Post {
    Post { depth_of_field: Some(lens), quality: Quality::High, ..Post::default() }
}

fn shutter(shutter_deg: f32, quality: Quality) -> Post {
    Post { motion_blur: Some(MotionBlur { shutter_deg }), quality, ..Post::default() }
}

/// What comes through the lens and the shutter.
struct Photo(Bench, Attachment);

impl Photo {
    fn of(post: Post, spot: impl Fn([u32; 2]) -> Spot) -> Self {
        Self::on(Bench::new(post, SIZE), spot)
    }

    fn on(mut bench: Bench, spot: impl Fn([u32; 2]) -> Spot) -> Self {
        bench.paint(HDR, |it| [spot(it).0; 4]);
        bench.paint(DEPTH, |it| [CAMERA.near_m as f32 / spot(it).1; 4]);
        let moves = bench.frame.effects.motion_blur;
        if moves {
            bench.paint(VELOCITY, |it| [spot(it).2[0], spot(it).2[1], 0.0, 0.0]);
        }
        bench.run(REACH, STREAKED);
        Self(bench, if moves { STREAKED } else { DEFOCUSED })
    }

    fn at(&self, pixel: [u32; 2]) -> f32 {
        self.0.texel(self.1, pixel)[0]
    }

    fn pixels(&self) -> impl Iterator<Item = ([u32; 2], f32)> {
        let [width, height] = self.0.frame.size;
        (0..height).flat_map(move |y| (0..width).map(move |x| ([x, y], self.at([x, y]))))
    }

    fn energy(&self) -> f32 {
        self.pixels().map(|(_, light)| light).sum()
    }

    /// The mean of a 2×2 block, over which the dither evens out.
    fn block(&self, [x, y]: [u32; 2]) -> f32 {
        [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]].map(|it| self.at(it)).iter().sum::<f32>()
            / 4.0
    }
}

fn place(pixel: [u32; 2]) -> Vec2 {
    Vec2::from(pixel.map(|it| it as f32))
}

/// The textbook's circle of confusion on the sensor, over the size of one of its pixels.
fn diameter_px(lens: DepthOfField, distance_m: f32) -> f32 {
    let (focal_m, focus_m) = (lens.focal_length_mm / 1000.0, lens.focus_m.unwrap());
    let on_sensor_m = focal_m * focal_m / (lens.f_number * (focus_m - focal_m))
        * ((distance_m - focus_m).abs() / distance_m);
    let image_m = 1.0 / (1.0 / focal_m - 1.0 / focus_m);
    let sensor_m = 2.0 * image_m * libm::tanf(CAMERA.field_of_view_rad as f32 / 2.0);
    on_sensor_m / sensor_m * SIZE[1] as f32
}

#[track_caller]
fn assert_near(found: f32, truth: f32, error: f32) {
    assert!((found - truth).abs() <= error, "{found} is not within {error} of {truth}");
}

#[rstest]
#[case::far_on_a_wall(LENS, 8.0, 8.0)]
#[case::far_before_the_sky(LENS, 4.0, f32::INFINITY)]
#[case::in_the_sky(LENS, f32::INFINITY, f32::INFINITY)]
#[case::near_over_what_is_sharp(LENS, 1.2, FOCUS_M)]
#[case::stopped_down(DepthOfField { f_number: 2.0, ..LENS }, 8.0, 8.0)]
#[case::shorter(DepthOfField { focal_length_mm: 135.0, focus_m: Some(1.0), ..LENS }, 8.0, 8.0)]
fn a_point_of_light_becomes_the_thin_lens_disc(
    #[case] settings: DepthOfField,
    #[case] distance_m: f32,
    #[case] wall_m: f32,
) {
    let spot = |it| if it == POINT { still(1024.0, distance_m) } else { still(0.0, wall_m) };
    let photo = Photo::of(lens(settings), spot);
    let radius = diameter_px(settings, distance_m.min(1e9)) / 2.0;
    assert_near(photo.energy(), 1024.0, 0.02 * 1024.0);

    // The disc is centred on the point's 2×2 block, and its rim is soft for a texel of that size.
    let centre = place(POINT.map(|it| it & !1)) + 0.5;
    let level = 1024.0 / (std::f32::consts::PI * radius * radius);
    for (pixel, light) in photo.pixels() {
        match place(pixel).distance(centre) - radius {
            ..-3.5 => assert_near(light, level, 0.02 * level),
            3.5.. => assert_eq!(light, 0.0, "at {pixel:?}"),
            _ => {}
        }
    }
    let area = photo.pixels().filter(|&(_, light)| light > level / 2.0).count() as f32;
    assert_near((area / std::f32::consts::PI).sqrt(), radius, 0.25);
}

#[rstest]
fn a_disc_is_no_wider_than_its_quality_allows(
    #[values((Quality::Low, 16.0), (Quality::Medium, 28.0), (Quality::High, 40.0))] limit: (
        Quality,
        f32,
    ),
) {
    let post = Post { quality: limit.0, ..lens(LENS) };
    let photo = Photo::of(post, |it| still(if it == POINT { 1024.0 } else { 0.0 }, 0.25));
    let half = photo.at(POINT) / 2.0;
    let width = (0..SIZE[0]).filter(|&x| photo.at([x, POINT[1]]) > half).count();
    assert_near(width as f32, limit.1, 1.0);
    assert_near(photo.energy(), 1024.0, 0.02 * 1024.0);
}

fn speckle([x, y]: [u32; 2]) -> f32 {
    ((x * 7 + y * 13) % 16) as f32
}

#[rstest]
#[case::at_a_distance(lens(LENS), FOCUS_M)]
#[case::on_the_cameras_target(lens(DepthOfField { focus_m: None, ..LENS }), 12.5)]
#[case::still(shutter(360.0, Quality::High), 3.0)]
fn what_is_in_focus_and_still_keeps_its_bits(#[case] post: Post, #[case] distance_m: f32) {
    let photo = Photo::of(post, |it| still(speckle(it), distance_m));
    assert!(photo.pixels().all(|(pixel, light)| light == speckle(pixel)));
}

#[test]
fn a_near_edge_bleeds_over_what_is_sharp_by_the_share_of_the_aperture_that_it_hides() {
    let (edge, radius) = (120, diameter_px(LENS, 1.0) / 2.0);
    let spot = |[x, _]: [u32; 2]| if x < edge { still(1.0, 1.0) } else { still(0.0, FOCUS_M) };
    let photo = Photo::of(lens(LENS), spot);
    for x in 90..150 {
        // The area of a circle's segment.
        let cosine = ((x as f32 + 0.5 - edge as f32) / radius).clamp(-1.0, 1.0);
        let hidden = libm::acosf(cosine) - cosine * (1.0 - cosine * cosine).sqrt();
        // The pixel on each side of the edge has its texel's value, which is half a pixel away.
        let touches = x + 1 == edge || x == edge;
        let error = 0.015 + f32::from(touches) / (std::f32::consts::PI * radius);
        assert_near(photo.at([x, 96]), hidden / std::f32::consts::PI, error);
    }
}

#[rstest]
fn a_sharp_thing_and_the_blur_behind_it_keep_apart(#[values(120, 121)] edge: u32) {
    let spot =
        |at: [u32; 2]| if at[0] < edge { still(speckle(at), FOCUS_M) } else { still(64.0, 50.0) };
    for (pixel, light) in Photo::of(lens(LENS), spot).pixels() {
        assert_near(light, spot(pixel).0, spot(pixel).0 / 500.0 + 1e-3);
    }
}

#[rstest]
fn a_moving_bar_is_averaged_over_the_time_that_the_shutter_is_open(
    #[values((Quality::Low, 0.06), (Quality::Medium, 0.05), (Quality::High, 0.05))] taps: (
        Quality,
        f32,
    ),
    #[values((360.0, 14.0), (180.0, -24.0))] pace: (f32, f32),
    #[values(0, 1)] axis: usize,
) {
    let ((quality, error), (shutter_deg, speed), bar) = (taps, pace, 74..96);
    let velocity = if axis == 0 { [speed, 0.0] } else { [0.0, speed] };
    let spot = |at: [u32; 2]| {
        if bar.contains(&at[axis]) { Spot(1.0, 2.0, velocity) } else { still(0.0, 5.0) }
    };
    let photo = Photo::of(shutter(shutter_deg, quality), spot);
    let streak = speed.abs() * shutter_deg / 360.0;
    for start in 50..120 {
        let centre = start as f32 + 1.0;
        let overlap = (centre + streak / 2.0).min(96.0) - (centre - streak / 2.0).max(74.0);
        let block = if axis == 0 { [start, 40] } else { [40, start] };
        assert_near(photo.block(block), overlap.max(0.0) / streak, error);
    }
    let energy = (bar.len() as u32 * SIZE[1 - axis]) as f32;
    assert_near(photo.energy(), energy, energy / 200.0);
}

#[rstest]
#[case::diagonal(vec2(8.0, -6.0), 10.0)]
#[case::beyond_the_limit(vec2(300.0, 400.0), 16.0)]
fn a_moving_light_leaves_a_streak_along_its_path(#[case] velocity: Vec2, #[case] length: f32) {
    let is_lit = |at: [u32; 2]| place(at).distance(place(POINT)) < 2.1;
    let spot = |it| if is_lit(it) { Spot(64.0, 2.0, velocity.into()) } else { still(0.0, 5.0) };
    let photo = Photo::of(shutter(360.0, Quality::High), spot);
    assert_near(photo.energy(), 13.0 * 64.0, 0.05 * 13.0 * 64.0);
    let along = velocity.normalize();
    let [lengthwise, across] = [along, along.perp()].map(|axis| {
        let offset = |pixel| (place(pixel) - place(POINT)).dot(axis);
        let moment = |(pixel, light): (_, f32)| offset(pixel) * offset(pixel) * light;
        photo.pixels().map(moment).sum::<f32>() / photo.energy()
    });
    // An even streak adds a twelfth of its length squared to the variance.
    assert_near((12.0 * (lengthwise - across)).sqrt(), length, 0.5);
}

#[test]
fn a_still_thing_stays_sharp_before_what_moves_and_is_not_smeared_into_it() {
    let is_post = |[x, _]: [u32; 2]| (100..110).contains(&x);
    let spot =
        |it| if is_post(it) { still(speckle(it), 2.0) } else { Spot(32.0, 5.0, [14.0, 3.0]) };
    for (pixel, light) in Photo::of(shutter(360.0, Quality::Medium), spot).pixels() {
        assert_eq!(light, spot(pixel).0, "at {pixel:?}");
    }
}

/// A dither would serrate it, whether its own streak or a neighbour's set the taps.
#[rstest]
fn a_slow_edge_stays_straight(#[values(0.0, 16.0)] behind_px: f32, #[values(0.8, 1.6)] speed: f32) {
    let spot = |[x, _]: [u32; 2]| match x < 100 {
        true => Spot(0.0, 2.0, [speed, 0.0]),
        false => Spot(8.0, 5.0, [behind_px, 0.0]),
    };
    let photo = Photo::of(shutter(360.0, Quality::Low), spot);
    for ([x, _], light) in photo.pixels() {
        assert_near(light, photo.at([x, 0]), 0.01);
    }
}

#[rstest]
fn no_blur_crosses_a_split_screen_of_any_size(
    #[values([1, 1], [2, 3], [37, 21], [150, 90])] size: [u32; 2],
) {
    let post = Post { depth_of_field: Some(LENS), ..shutter(360.0, Quality::High) };
    let bench = Bench::split(post, size, 4);
    let areas = Vec::from_iter(bench.frame.panes.iter().map(|it| it.sight.area));
    let pane = |pixel| areas.iter().position(|it| it.contains(pixel));
    let light = |pixel| pane(pixel).map_or(0.0, |it| it as f32 + 1.0);
    let photo = Photo::on(bench, |it| Spot(light(it), 0.5, [9.0, 7.0]));
    for (pixel, found) in photo.pixels() {
        assert_near(found, light(pixel), light(pixel) / 500.0);
    }
}

#[test]
fn a_streak_that_starts_before_its_panes_first_tile_is_found() {
    let bench = Bench::split(shutter(360.0, Quality::High), [150, 90], 4);
    let spot = |[x, y]: [u32; 2]| match (75..78).contains(&x) && y >= 45 {
        true => Spot(1.0, 2.0, [12.0, 0.0]),
        false => still(0.0, 5.0),
    };
    let photo = Photo::on(bench, spot);
    assert!(photo.block([80, 60]) > 0.1 && photo.block([72, 60]) == 0.0);
}

#[test]
fn settings_out_of_range_are_refused_by_name() {
    assert_eq!((MotionBlur::default().check(), DepthOfField::default().check()), (Ok(()), Ok(())));
    let refusals = [
        ("shutter_deg", MotionBlur { shutter_deg: 361.0 }.check()),
        ("f_number", DepthOfField { f_number: 0.0, ..LENS }.check()),
        ("focal_length_mm", DepthOfField { focal_length_mm: f32::NAN, ..LENS }.check()),
        ("focus_m", DepthOfField { focus_m: Some(-1.0), ..LENS }.check()),
    ];
    refusals.into_iter().for_each(|(name, it)| assert!(it.unwrap_err().contains(name)));
}
