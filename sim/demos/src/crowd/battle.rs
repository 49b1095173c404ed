//! Who stands where. The armies meet along the Z axis, with the castle's on the side of −X.
//!
//! Duels fill the strip between them. Behind those stand companies, more of them the farther they
//! are from the first camera, so that it sees nearly everyone.

use glam::{DAffine3, DVec2, DVec3};
use twinpass_scene::crowd::Member;

use super::cast::Kind::{self, *};
use super::moves::Move::{self, *};
use crate::kit::noise::hash;
use crate::kit::pose;

/// A company is a square of this many each way.
const FILES: usize = 5;
const SPACING_M: f64 = 1.4;
/// From one company to the next.
const PITCH_M: f64 = 8.0;
/// The middle of the nearest company, on either side.
const FIRST_COMPANY: DVec2 = DVec2::new(7.4, 13.0);
/// How far everybody is turned from the enemy towards the cameras, as actors are.
const CHEAT_DEG: f64 = 24.0;
const DUELS: usize = 50;
/// The place of the nearest duel, and the distance to each next.
const FIRST_DUEL_M: f64 = 21.0;
const DUEL_PITCH_M: f64 = 1.2;

/// For each row from the nearest, its companies from the front line back.
const DEFENDERS: [&[(Kind, Move)]; 7] = [
    &[(Knight, Run)],
    &[(Spearman, Run), (Archer, Shoot)],
    &[(Dwarf, Run), (Spearman, Walk)],
    &[(Knight, Walk), (Archer, Shoot), (Wizard, Cheer)],
    &[(Spearman, Walk), (Knight, Cheer), (Archer, Shoot)],
    &[(Dwarf, Cheer), (Spearman, Idle), (Knight, Idle)],
    &[(Knight, Run), (Spearman, Cheer), (Archer, Idle), (Spearman, Idle)],
];
const HORDE: [&[(Kind, Move)]; 7] = [
    &[(Orc, Run)],
    &[(Goblin, Run), (Orc, Cheer)],
    &[(Orc, Run), (Goblin, Walk)],
    &[(Goblin, Run), (Orc, Walk), (Goblin, Cheer)],
    &[(Orc, Cheer), (Goblin, Walk), (Orc, Idle)],
    &[(Orc, Run), (Orc, Walk), (Goblin, Idle)],
    &[(Goblin, Run), (Orc, Cheer), (Goblin, Walk), (Orc, Walk)],
];

/// The duels, from the nearest, over and over.
const MATCHES: [[Kind; 2]; 10] = [
    [Knight, Orc],
    [Dwarf, Goblin],
    [Spearman, Orc],
    [Wizard, Goblin],
    [Knight, Ogre],
    [Spearman, Goblin],
    [Dwarf, Orc],
    [Knight, Goblin],
    [Spearman, Orc],
    [Knight, Orc],
];

/// Everybody on the field.
pub fn muster() -> Vec<(Kind, Member)> {
    let companies =
        [(-1.0, DEFENDERS, Herald), (1.0, HORDE, Warlord)].map(|(side, rows, bearer)| {
            let rows = rows.into_iter().enumerate();
            let squares = rows
                .flat_map(|(row, it)| it.iter().enumerate().map(move |(at, it)| ([at, row], it)));
            squares.flat_map(move |(square, &(kind, doing))| {
                company(side, square, [kind, bearer], doing)
            })
        });
    let postings = (0..DUELS).flat_map(duel).chain(companies.into_iter().flatten());
    postings.enumerate().map(|(number, it)| (it.kind, it.member(number))).collect()
}

struct Posting {
    kind: Kind,
    doing: Move,
    /// Its x and z.
    place: DVec2,
    /// From +Z towards +X.
    bearing_deg: f64,
}

fn duel(number: usize) -> [Posting; 2] {
    let (pair, chance) = (MATCHES[number % MATCHES.len()], |salt| chance(number, salt));
    let across_m = [-1.2, 1.9, -2.4, 0.0, 2.0, -1.9, 0.4][number % 7] + 0.4 * chance(10);
    let middle = DVec2::new(across_m, FIRST_DUEL_M - DUEL_PITCH_M * number as f64);
    let turn_deg = 14.0 * chance(11);
    let (x, z) = libm::sincos((90.0 + turn_deg).to_radians());
    [0, 1].map(|side| {
        let (kind, away) = (pair[side], side as f64 * 2.0 - 1.0);
        let place = middle + DVec2::new(x, z) * away * 0.9 * kind.scale();
        Posting { kind, doing: Fight, place, bearing_deg: -away * (90.0 - CHEAT_DEG) + turn_deg }
    })
}

/// A square of one kind, about a `bearer` of its flag.
fn company(
    side: f64,
    [column, row]: [usize; 2],
    [kind, bearer]: [Kind; 2],
    doing: Move,
) -> impl Iterator<Item = Posting> {
    let middle = FIRST_COMPANY + DVec2::new(column as f64, -(row as f64)) * PITCH_M;
    (0..FILES * FILES).map(move |number| {
        let [rank, file] =
            [number / FILES, number % FILES].map(|it| it as f64 - (FILES / 2) as f64);
        // Ranks are staggered, and those that run lose their order.
        let offset = DVec2::new(rank, file + 0.25 * (rank.abs() % 2.0)) * SPACING_M;
        let disorder_m = if doing == Run { 0.36 } else { 0.14 };
        let stray = DVec2::from([20, 21].map(|salt| chance(number + 97 * row + 31 * column, salt)));
        let place = (middle + offset + stray * disorder_m) * DVec2::new(side, 1.0);
        let (kind, doing) = match ((rank, file), doing) {
            ((0.0, 0.0), Shoot) => (bearer, Cheer),
            ((0.0, 0.0), _) => (bearer, doing),
            _ => (kind, doing),
        };
        Posting { kind, doing, place, bearing_deg: -side * (90.0 - CHEAT_DEG) }
    })
}

impl Posting {
    /// No two are quite the same size, or in step.
    fn member(&self, number: usize) -> Member {
        let chance = |salt| chance(number, salt);
        let stand =
            pose([self.place.x, 0.0, self.place.y], [self.bearing_deg + 9.0 * chance(0), 0.0, 0.0]);
        let size = DAffine3::from_scale(DVec3::splat(self.kind.scale() * (1.0 + 0.05 * chance(1))));
        Member {
            world_from_model: stand * size,
            clip: self.doing as usize,
            start_s: 5.0 + 5.0 * chance(2),
            rate: (1.0 + 0.12 * chance(3)) / self.kind.scale().sqrt(),
        }
    }
}

/// A number from −1 to 1.
fn chance(number: usize, salt: i32) -> f64 {
    f64::from(hash(number as i32, salt)) * 2.0 - 1.0
}
