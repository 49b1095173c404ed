//! The studio's promise, on the 300,000-triangle Sniper.

#[path = "../../sim/studio/tests/studio/dividing_copies.rs"]
mod copies;

use std::sync::LazyLock;

use glam::DAffine3;
use twinpass_scene::ship::Ship;
use twinpass_studio::divide::Mismatch;

use copies::Parted;

/// How far a vertex of the split copy is moved along each axis, as a share of the length: 2 cm.
const NOISE: f64 = 0.001;

static SNIPER: LazyLock<Parted> = LazyLock::new(|| parted(&twinpass_demos::sniper()));

fn parted(ship: &Ship) -> Parted {
    let mut parted = Parted::default();
    for (number, part) in (0..).zip(&ship.parts) {
        part.objects.iter().for_each(|object| parted.add_object(number, object));
    }
    parted
}

#[test]
fn the_sniper_is_divided_by_a_noisy_remeshed_copy_in_any_pose() {
    let mut split = Parted::default();
    for (part, (_, mesh)) in (0..).zip(twinpass_demos::sniper_remeshed()) {
        split.add_mesh(part, &mesh.positions, &mesh.indices, DAffine3::IDENTITY);
    }
    assert!(SNIPER.parts.len() >= 300_000, "{} triangles", SNIPER.parts.len());
    for seed in 0..20 {
        SNIPER.divided_by(&split, NOISE, seed).unwrap().assert_good(&format!("seed {seed}"));
    }
}

#[test]
fn the_gunship_is_no_copy_of_the_sniper() {
    let refusal = SNIPER.divided_by(&parted(&twinpass_demos::gunship()), 0.0, 0).err().unwrap();
    println!("{refusal}");
    assert!(matches!(refusal, Mismatch::Apart { .. } | Mismatch::Unmatched { .. }), "{refusal}");
}
