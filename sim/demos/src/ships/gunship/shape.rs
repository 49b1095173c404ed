//! The gunship's shape: two cockpits in tandem, straight drooping wings, two engines in pods and
//! twin fins. It is 17 m long and 15 m across, and lies as the fighter does.

use glam::{Vec2, Vec3, vec2, vec3};

use crate::kit::loft::{Loft, SMOOTH, ring};
use crate::ships::airframe::{self, Kind, Piece, Section, Sketch};
use crate::ships::shapes::{aerofoil, blade, blister, body, rod};

/// Where the port engine's axis lies.
pub const ENGINE_AXIS: Vec2 = vec2(2.0, 1.7);
/// It has the fighter's nozzles, moved by this.
pub const NOZZLE_SHIFT_M: Vec3 =
    vec3(ENGINE_AXIS.x - airframe::ENGINE_AXIS.x, ENGINE_AXIS.y - airframe::ENGINE_AXIS.y, 2.4);
pub const CANNON_MUZZLE: Vec3 = vec3(2.15, -0.3, 5.0);
pub const TURRET_MUZZLE: Vec3 = vec3(0.0, -1.55, 8.5);

/// Every piece.
pub fn pieces() -> Vec<Piece> {
    let paired = [wing(), tail(), engine(), cannon(), stores()];
    Piece::list(fuselage().into_iter().chain(turret()), paired.into_iter().flatten())
}

fn fuselage() -> Vec<Sketch> {
    let hull = [
        [7.8, 0.0, -0.5, -0.5, -0.5],
        [7.6, 0.55, -0.92, -0.5, -0.06],
        [6.0, 1.05, -1.22, -0.4, 0.42],
        [3.4, 1.3, -1.38, -0.3, 0.85],
        [0.8, 1.5, -1.38, -0.25, 1.4],
        [-2.0, 1.35, -1.15, -0.1, 1.3],
        [-4.4, 0.72, -0.3, 0.3, 1.0],
        [-7.4, 0.42, 0.25, 0.55, 0.92],
        [-8.5, 0.26, 0.45, 0.62, 0.8],
        [-8.7, 0.0, 0.62, 0.62, 0.62],
    ];
    let gunner = [
        [7.1, 0.0, 0.0, 0.0, 0.0],
        [6.8, 0.5, -0.1, 0.1, 0.6],
        [5.7, 0.74, 0.0, 0.3, 1.25],
        [4.4, 0.72, 0.2, 0.5, 1.2],
        [3.6, 0.0, 0.7, 0.7, 0.7],
    ];
    let pilot = [
        [4.8, 0.0, 0.7, 0.7, 0.7],
        [4.5, 0.55, 0.4, 0.75, 1.35],
        [3.4, 0.82, 0.5, 0.9, 2.05],
        [1.6, 0.8, 0.7, 1.1, 1.95],
        [-0.6, 0.45, 1.0, 1.2, 1.6],
        [-2.2, 0.0, 1.2, 1.2, 1.2],
    ];
    let pieces = [
        (Kind::Fuselage, body(&hull, 0.2)),
        (Kind::Canopy, body(&gunner, SMOOTH)),
        (Kind::Canopy, body(&pilot, SMOOTH)),
        (Kind::Fitting, blade([0.0, 1.7, 0.4], [0.0, 0.7], 0.6)),
        (Kind::Fitting, blade([0.0, 0.95, -4.4], [0.0, 0.5], 0.5)),
        (Kind::Beacon, blister([0.0, 0.9, -7.4], 0.1, 0.4)),
        (Kind::Fairing, blister([1.25, -0.85, 0.2], 0.55, 5.2)),
        (Kind::Fairing, blister([-1.25, -0.85, 0.2], 0.55, 5.2)),
    ];
    pieces.map(|(kind, loft)| (kind, Section::Fuselage, loft)).into()
}

/// A drum under the chin, with four barrels that turn.
fn turret() -> Vec<Sketch> {
    let Vec3 { y, z, .. } = TURRET_MUZZLE;
    let drum = Loft::lathe(&[[-0.9, 0.5], [-1.7, 0.5], [-1.9, 0.0]], 0.15).at([0.0, 0.0, 5.7]);
    let collar = [[z - 0.3, 0.0], [z - 0.3, 0.2], [z - 0.5, 0.2], [z - 0.5, 0.0]];
    let barrel = |round: Vec2| {
        rod(&[[z, 0.0], [z, 0.055], [5.9, 0.055]], [0.11 * round.x, y + 0.11 * round.y])
    };
    let guns = ring().step_by(3).map(barrel).chain([rod(&collar, [0.0, y])]);
    let guns = guns.map(|loft| (Kind::Gun, Section::Turret, loft));
    guns.chain([(Kind::Fitting, Section::Turret, drum)]).collect()
}

fn wing() -> Vec<Sketch> {
    let ribs = [
        ([0.9, 0.35, 2.1], 4.3, 0.62),
        ([3.2, 0.35, 1.8], 3.7, 0.52),
        ([7.2, -0.35, 0.9], 2.3, 0.26),
    ];
    let pieces = [
        (Kind::Wing, aerofoil(&ribs)),
        (Kind::Fairing, blister([7.25, -0.38, -0.1], 0.26, 3.3)),
        (Kind::Beacon, blister([7.48, -0.38, 0.3], 0.08, 0.4)),
        (Kind::Fairing, Loft::block([0.16, 0.62, 1.6], 0.05).at([3.8, -0.42, 0.4])),
        (Kind::Fairing, Loft::block([0.16, 0.62, 1.4], 0.05).at([5.3, -0.68, 0.2])),
    ];
    pieces.map(|(kind, loft)| (kind, Section::Wing, loft)).into()
}

fn tail() -> Vec<Sketch> {
    let plane = [([0.1, 0.62, -6.2], 2.1, 0.24), ([3.3, 0.7, -6.6], 1.6, 0.15)];
    let root = ([3.3, 0.7, -6.1], 2.3, 0.22);
    vec![
        (Kind::Tailplane, Section::Tailplane, aerofoil(&plane)),
        (Kind::Fin, Section::Fin, aerofoil(&[root, ([3.55, 2.9, -7.0], 1.4, 0.1)])),
        (Kind::Fin, Section::Fin, aerofoil(&[root, ([3.45, -0.4, -6.8], 1.4, 0.1)])),
        (Kind::Fairing, Section::Fin, blister([3.3, 0.7, -7.2], 0.19, 2.9)),
    ]
}

fn engine() -> Vec<Sketch> {
    // From the spinner, across the fan, forward to the lip, and back along the cowling.
    let pod = [
        [-0.55, 0.0],
        [-1.1, 0.3],
        [-1.1, 0.8],
        [-0.3, 0.8],
        [-0.3, 0.94],
        [-1.3, 1.06],
        [-3.1, 1.04],
        [-4.3, 0.78],
        [-4.3, 0.6],
    ];
    let pod = Loft::lathe(&pod, 0.2).lying().at(ENGINE_AXIS.extend(0.0).into());
    let pylon = aerofoil(&[([0.6, 0.85, -1.0], 2.7, 0.4), ([1.35, 1.3, -1.4], 2.4, 0.34)]);
    vec![
        (Kind::Nacelle, Section::Engine, pod),
        (Kind::Nozzle, Section::Engine, airframe::nozzle().at(NOZZLE_SHIFT_M.into())),
        (Kind::Fairing, Section::Engine, pylon),
    ]
}

fn cannon() -> Vec<Sketch> {
    let Vec3 { x, y, z } = CANNON_MUZZLE;
    let brake = [[z, 0.0], [z, 0.16], [z - 0.5, 0.16], [z - 0.5, 0.09]];
    let barrel = [[3.4, 0.09], [3.4, 0.17], [2.0, 0.17]];
    vec![
        (Kind::Gun, Section::Gun, rod(&[brake.as_slice(), &barrel].concat(), [x, y])),
        (Kind::Fairing, Section::Gun, blister([x, y + 0.08, 0.8], 0.42, 4.0)),
    ]
}

/// A pod with its rockets' noses showing, and a heavy missile outboard of it.
fn stores() -> Vec<Sketch> {
    let axis = vec2(3.8, -0.75);
    let pod = [[1.7, 0.0], [1.7, 0.42], [-0.7, 0.42], [-1.0, 0.25], [-1.0, 0.0]];
    let pod = Loft::lathe(&pod, 0.06).lying().at(axis.extend(0.0).into());
    let nose = |round: Vec2| rod(&[[2.0, 0.0], [1.7, 0.1]], (axis + round * 0.25).into());
    let noses = ring().step_by(2).map(|round| (Kind::Missile, Section::Rockets, nose(round)));
    let missile = airframe::missile(Section::Rockets, [5.3, -0.82, 1.9], 0.19, 3.2);
    noses.chain([(Kind::Fairing, Section::Rockets, pod)]).chain(missile).collect()
}
