//! An id is all that a body needs.

use proptest::prelude::*;
use rstest::rstest;
use twinpass_galaxy::{Absent, BodyId, Galaxy, LAYERS, SectorId};
use xxhash_rust::xxh3::xxh3_64;

use crate::{GALAXY, SYSTEMS, seeded};

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_id_is_its_fields_and_its_text(bits: u64) {
        let id = BodyId(bits);
        prop_assert_eq!(id.sector().body(id.system(), id.body() as u64), Some(id));
        prop_assert_eq!(id.to_string().parse(), Ok(id));
        prop_assert_eq!(format!(" {bits:016X} ").parse(), Ok(id));
    }

    #[test]
    fn fields_come_back_from_their_id(layer in 0..LAYERS, cell: [u32; 3], system: u64, body in 0..512_u64) {
        let cell = [(0, 14), (1, 11), (2, 14)].map(|(axis, bits)| cell[axis] >> (32 - bits + layer));
        let sector = SectorId::new(layer, cell).unwrap();
        let id = sector.body(system % sector.capacity(), body).unwrap();
        prop_assert_eq!((id.sector(), id.system(), id.body() as u64), (sector, system % sector.capacity(), body));
        prop_assert_eq!(SectorId::holding(layer, sector.corner_ly() + 1.0), Some(sector));
        prop_assert_eq!([sector.body(sector.capacity(), 0), sector.body(0, 512)], [None; 2]);
    }

    #[test]
    fn any_id_gives_its_body_or_says_why_not(bits: u64) {
        // Few systems are numbered so high as most ids', so the first of the sector is tried too.
        for id in [BodyId(bits), BodyId(bits).sector().body(0, bits % 4).unwrap()] {
            match GALAXY.body(id) {
                Ok(body) => prop_assert_eq!(body.id, id),
                Err(Absent::System { systems, .. }) => prop_assert!(id.system() >= systems),
                Err(Absent::Body { last, .. }) => prop_assert!(last < id && GALAXY.body(last).is_ok()),
            }
        }
    }
}

#[rstest]
fn other_text_is_no_id(
    #[values("", "0x", "12", "0x+1", "0x12345678123456781", "planet", "0xg")] text: &str,
) {
    assert!(text.parse::<BodyId>().is_err());
}

#[test]
fn a_body_is_the_same_in_any_order_of_visit() {
    let some =
        Vec::from_iter(SYSTEMS.iter().step_by(23).flat_map(|system| &system.bodies).step_by(3));
    let mut shuffled = some.clone();
    shuffled.sort_by_key(|body| xxh3_64(&body.id.0.to_le_bytes()));
    let fresh = Galaxy::default();
    std::thread::scope(|scope| {
        for order in [shuffled, some.into_iter().rev().collect()] {
            let fresh = &fresh;
            scope.spawn(move || {
                order.into_iter().for_each(|body| assert_eq!(&fresh.body(body.id).unwrap(), body))
            });
        }
    });
}

/// People store ids. If this must change, raise `GENERATOR` and keep the old rules selectable.
#[test]
fn the_first_generator_keeps_its_bits() {
    let text = serde_json::to_vec(&Vec::from_iter(SYSTEMS.iter().step_by(10))).unwrap();
    assert_eq!(xxh3_64(&text), 1_620_752_428_287_419_944);
    assert_ne!(Galaxy::new(1, None).system(SYSTEMS[0].id).ok().as_ref(), Some(&SYSTEMS[0]));
}
