//! The `.light` file: the same bits everywhere, and what it refuses.

use std::path::Path;
use std::sync::Arc;

use glam::{DVec3, Vec3};
use rstest::rstest;
use twinpass_frame::Material;
use twinpass_scene::light::Light;
use twinpass_scene::{Camera, Scene};
use twinpass_studio::light::{self, Baking, Options};
use xxhash_rust::xxh3::xxh3_64;

use super::support::*;

const SMALL: Options = Options { texels_per_m: Some(4.0), ..COARSE };

/// The scene of `fixtures/version-1.light`, which must not change.
fn yard() -> Scene {
    let glowing = Material { emission: [2.0, 1.0, 0.0], ..matte(Vec3::X) };
    let kiln = block(Vec3::Y * 0.25, Vec3::splat(0.25));
    let mut scene = scene([(floor(1.0), matte(Vec3::splat(0.5))), (kiln, glowing)], 0.5);
    (scene.daylight.sun_direction, scene.daylight.sun_colour) =
        (DVec3::new(1.0, 1.0, 0.0), [3.0; 3]);
    scene.lights.push(Light::point(DVec3::new(0.0, 1.0, 1.0), [1.0; 3], 1.0));
    scene
}

fn fixture() -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/version-1.light"))
        .unwrap()
}

#[test]
fn a_bake_has_the_same_bits_with_any_threads_and_wherever_the_scene_is() {
    let bytes = |scene: &Scene, threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| light::bake(scene, &SMALL)).unwrap().encode().unwrap()
    };
    let (mut moved, far) = (yard(), DVec3::new(1e9, -4096.0, 3e7));
    moved.anchor += far;
    moved.lights[0].position += far;
    moved.objects.iter_mut().for_each(|it| it.world_from_model.translation += far);
    let alone = bytes(&yard(), 1);

    assert!(alone == bytes(&yard(), 5) && alone == bytes(&moved, 2));
    // On any machine too. Only a change to the baker may change this.
    assert_eq!(xxh3_64(&alone), 10_596_470_959_966_092_362);
}

#[test]
fn the_first_version_still_lights_its_scene() {
    let (baking, mut scene) = (Baking::decode(&fixture()).unwrap(), yard());
    baking.apply(&mut scene).unwrap();
    assert!(baking.encode().unwrap() == fixture());
    let [shaded, sunlit] = [-0.5, 0.5].map(|x| at(&scene, 0, Vec3::X * x));
    assert!(shaded.w < 0.0 && sunlit.w > 0.0);
    // The kiln glows red on both sides, and reflects the sun on one.
    assert!(sunlit.x > shaded.x && shaded.x > shaded.z, "{shaded} {sunlit}");
    assert_within(0.001, [at(&scene, 1, Vec3::Y * 0.5).x - 0.5]);
}

#[rstest]
#[case::moved(|it: &mut Scene| it.objects[1].world_from_model.translation.x += 1e-3, "static geometry")]
#[case::bent(|it: &mut Scene| Arc::make_mut(&mut it.objects[0].mesh).positions[0][1] = 0.1, "static geometry")]
#[case::removed(|it: &mut Scene| it.objects.truncate(1), "static geometry and its materials")]
#[case::painted(|it: &mut Scene| Arc::make_mut(&mut it.objects[0].material).base_colour[0] = 0.0, "materials")]
#[case::later(|it: &mut Scene| it.daylight.sun_direction.z = 0.1, "sun or sky")]
#[case::dimmed(|it: &mut Scene| it.lights[0].intensity = 0.5, "lamps")]
fn a_stale_bake_names_what_changed(#[case] edit: fn(&mut Scene), #[case] topic: &str) {
    let mut scene = yard();
    edit(&mut scene);
    let stale = Baking::decode(&fixture()).unwrap().apply(&mut scene).unwrap_err();
    assert_eq!(
        stale.to_string(),
        format!("it is stale, as the scene's {topic} changed after it was baked")
    );
    assert!(scene.baked.is_none());
}

#[test]
fn what_a_bake_does_not_read_may_change() {
    let mut scene = yard();
    scene.daylight.exposure = 2.0;
    scene.cameras.push(Camera::looking_at(DVec3::ONE, DVec3::ZERO, 50.0));
    Arc::make_mut(&mut scene.objects[0].material).roughness = 0.1;
    Baking::decode(&fixture()).unwrap().apply(&mut scene).unwrap();
}

#[test]
fn a_spoilt_file_says_how() {
    let (whole, refusal) =
        (fixture(), |bytes: &[u8]| Baking::decode(bytes).unwrap_err().to_string());
    let edited = |at: usize, byte: u8| [&whole[..at], &[byte], &whole[at + 1..]].concat();
    assert!(refusal(b"").contains("not a light file"));
    assert!(refusal(&whole[..whole.len() - 1]).contains("cut short"));
    assert!(refusal(&[&whole[..], b"\n"].concat()).contains("goes on past"));
    assert!(refusal(&edited(8, 2)).contains("version 2 of the format, and this release reads 1"));
    assert!(refusal(&edited(99, !whole[99])).contains("damaged"));
    assert!(refusal(&[b"\xef\xbb\xbf", &whole[..]].concat()).contains("as if it were text"));
}

#[test]
fn no_word_of_a_file_with_a_true_checksum_can_cause_a_panic() {
    let (whole, mut refused) = (fixture(), 0);
    for (at, word) in
        (24..whole.len()).step_by(4).flat_map(|at| [0, 77, u32::MAX].map(|it| (at, it)))
    {
        let mut bytes = whole.clone();
        bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
        let hash = xxh3_64(&bytes[24..]);
        bytes[16..24].copy_from_slice(&hash.to_le_bytes());
        refused +=
            usize::from(!Baking::decode(&bytes).is_ok_and(|it| it.apply(&mut yard()).is_ok()));
    }
    assert!(refused > whole.len() / 4, "{refused}");
}
