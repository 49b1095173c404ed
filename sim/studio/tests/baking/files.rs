//! The `.bake` file keeps what it is given, and refuses all else with a reason.

use std::path::Path;
use std::sync::Arc;

use glam::{DAffine3, dvec3};
use twinpass_frame::{Material, Slot};
use twinpass_scene::Moment;
use twinpass_scene::crowd::Character;
use twinpass_studio::{Flaw, bake, decode, encode, is_bake, open, stage};
use xxhash_rust::xxh3::xxh3_64;

use crate::materials::picture;
use crate::rigs::*;

/// Written from [`characters`] by the first release. Every later one must open it, so it is never
/// written again.
const VERSION_1: &[u8] = include_bytes!("../fixtures/version-1.bake");
const HEADER_BYTES: usize = 24;

/// Two that share their bones, and one that is baked by vertex.
fn characters() -> Vec<Arc<Character>> {
    let mut painted = arm();
    let material = Material { alpha_cutoff: Some(0.25), double_sided: true, ..Material::default() };
    painted.parts[0].material =
        material.with_map(Slot::Emission, picture(7, Slot::Emission)).into();
    let rigs = [painted, with_prop(arm(), Some(ELBOW), DAffine3::IDENTITY)];
    let mut characters = bake(&rigs.map(subject), &ways()[0]).unwrap().characters;
    characters.extend(baked(arm(), ways()[3]).characters);
    characters
}

#[test]
fn a_file_holds_its_characters_exactly_and_what_they_share_once() {
    let written = characters();
    let read = decode(&encode(&written).unwrap()).unwrap();
    assert_eq!(read.len(), 3);
    for (a, b) in written.iter().zip(&read) {
        assert_eq!(
            (&a.name, &a.reel, &a.material, a.bounds(0)),
            (&b.name, &b.reel, &b.material, b.bounds(0))
        );
        let levels = |it: &Character| {
            let levels = it.detail.levels.iter().cloned();
            Vec::from_iter(levels.map(|it| {
                (it.mesh, it.error, it.deform.rigging().cloned(), it.deform.bake().cloned())
            }))
        };
        assert_eq!(levels(a), levels(b));
    }
    let bake = |at: usize| read[at].detail.levels[0].deform.bake().unwrap();
    assert!(Arc::ptr_eq(bake(0), bake(1)));
}

#[test]
fn a_file_of_version_1_opens_and_plays() {
    let read = decode(VERSION_1).unwrap();
    let expected = about_elbow(dvec3(0.0, 1.5, 0.0), 0.5);
    for (character, tolerance) in read.iter().zip([1e-6, 1e-6, 1e-3]) {
        assert_eq!(Vec::from_iter(character.clip_names()), ["bend", "rest"]);
        assert_near(drawn_at(character, 0.5)[6], expected, tolerance);
        assert_near(
            character.truth(&member(0.5), &Moment::default(), 0)[6].position,
            expected,
            tolerance,
        );
    }
    assert_eq!(Vec::from_iter(read.iter().map(|it| it.reel.interpolated)), [true, true, false]);
    assert_eq!(read[0].material, characters()[0].material);
}

#[test]
fn a_spoilt_file_is_refused_with_its_name_and_the_cause() {
    let with = |at: usize, bytes: &[u8]| {
        [&VERSION_1[..at], bytes, &VERSION_1[at + bytes.len()..]].concat()
    };
    let cases = [
        (Vec::new(), "not a bake file"),
        (b"glTF\x02\0\0\0".to_vec(), "not a bake file"),
        (VERSION_1[..10].to_vec(), "cut short, at 10 bytes"),
        (VERSION_1[..999].to_vec(), "cut short, at 999 bytes"),
        ([VERSION_1, b"\n"].concat(), "goes on past"),
        ([&VERSION_1[..5], &VERSION_1[6..]].concat(), "as if it were text"),
        (with(8, &[2]), "version 2 of the format"),
        (with(12, &[255; 4]), "the file's size in bytes is"),
        (with(500, &[!VERSION_1[500]]), "checksum"),
    ];
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("spoilt é.bake");
    for (bytes, expected) in cases {
        std::fs::write(&path, bytes).unwrap();
        let message = open(&path).unwrap_err().to_string();
        assert!(message.contains("spoilt é.bake: ") && message.contains(expected), "{message}");
    }
}

/// Each word in turn gets values that break counts, indices and floats, under a true checksum.
#[test]
fn no_forged_file_panics_and_any_that_opens_can_be_posed() {
    let (mut opened, mut refused) = (0, 0);
    for at in HEADER_BYTES..VERSION_1.len() - 3 {
        for word in [0, 3, 0x7f7f_ffff, u32::MAX] {
            let mut bytes = VERSION_1.to_vec();
            bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
            let hash = xxh3_64(&bytes[HEADER_BYTES..]);
            bytes[16..HEADER_BYTES].copy_from_slice(&hash.to_le_bytes());
            match decode(&bytes) {
                Ok(characters) => {
                    assert!(stage(&characters).cameras[0].position.is_finite(), "{word} at {at}");
                    for character in &characters {
                        assert!(
                            drawn_at(character, 0.9).iter().all(|it| it.is_finite()),
                            "{word} at {at}"
                        );
                    }
                    opened += 1;
                }
                Err(Flaw::Malformed { .. } | Flaw::OverLimit(_)) => refused += 1,
                Err(other) => panic!("{word} at {at}: {other}"),
            }
        }
    }
    assert!(opened > 5000 && refused > 5000, "{opened} opened and {refused} were refused");
}

#[test]
fn a_bake_is_known_by_its_name_or_its_first_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let [renamed, other] = ["renamed.bin", "other.bin"].map(|name| folder.path().join(name));
    std::fs::write(&renamed, VERSION_1).unwrap();
    std::fs::write(&other, &VERSION_1[1..]).unwrap();
    let paths = [&*renamed, Path::new("MISSING.BAKE"), &other, folder.path()];
    assert_eq!(paths.map(is_bake), [true, true, false, false]);
}

#[test]
fn the_stage_shows_every_clip_with_shadows_and_all_its_members() {
    let scene = stage(&decode(VERSION_1).unwrap());
    assert!(scene.shadows.is_some());
    for crowd in &scene.crowds {
        assert_eq!(crowd.members.len(), 4);
        assert!([0, 1].iter().all(|&clip| crowd.members.iter().any(|it| it.clip == clip)));
        for (member, camera) in
            crowd.members.iter().flat_map(|it| scene.cameras.iter().map(move |camera| (it, camera)))
        {
            let offset = member.world_from_model.translation - camera.position;
            assert!(offset.angle_between(camera.forward) < camera.field_of_view_rad * 8.0 / 9.0);
        }
    }
}
