//! The fighter's shape: a twin-engined, twin-finned jet, 19 m long and 14.5 m across.
//!
//! Its nose points along +Z and its port wing along +X.

use glam::{Vec2, Vec3, vec2, vec3};

use super::shapes::{aerofoil, blade, blister, body, rod};
use crate::kit::loft::{Loft, SMOOTH, ring};

/// One piece of an aircraft.
pub struct Piece {
    pub kind: Kind,
    pub section: Section,
    pub loft: Loft,
    /// Whether it is the port one of a pair that share their paint.
    pub paired: bool,
}

impl Piece {
    /// Those that are `single`, then those that are `paired`.
    pub fn list(
        single: impl IntoIterator<Item = Sketch>,
        paired: impl IntoIterator<Item = Sketch>,
    ) -> Vec<Self> {
        let piece = |paired| move |(kind, section, loft)| Self { kind, section, loft, paired };
        single.into_iter().map(piece(false)).chain(paired.into_iter().map(piece(true))).collect()
    }
}

/// A piece, before it is known to be one of a pair.
pub type Sketch = (Kind, Section, Loft);

/// What a piece comes off with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Fuselage,
    Wing,
    Engine,
    Fin,
    Tailplane,
    Canard,
    Gun,
    Turret,
    Missiles,
    Rockets,
}

/// What a piece is, which decides its paint.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Fuselage,
    Canopy,
    Nacelle,
    Wing,
    Tailplane,
    Fin,
    Nozzle,
    Flame,
    Gun,
    Missile,
    /// A small piece in the airframe's paint.
    Fairing,
    /// A small piece of dark metal.
    Fitting,
    /// A navigation light.
    Beacon,
}

/// Where the port engine's axis lies.
pub const ENGINE_AXIS: Vec2 = vec2(1.12, 0.08);

/// The middle of its nozzle's mouth.
pub const NOZZLE_MOUTH: Vec3 = ENGINE_AXIS.extend(-8.2);
pub const NOZZLE_RADIUS_M: f32 = 0.53;

/// Every piece.
pub fn pieces() -> Vec<Piece> {
    let single = [
        (Kind::Fuselage, Section::Fuselage, fuselage()),
        (Kind::Canopy, Section::Fuselage, canopy()),
        // Each fin has paint of its own, so that both numbers read forwards.
        (Kind::Fin, Section::Fin, fin()),
        (Kind::Fin, Section::Fin, fin().warped(|point| point * vec3(-1.0, 1.0, 1.0))),
        (Kind::Gun, Section::Fuselage, rod(&[[10.3, 0.0], [9.6, 0.03], [9.0, 0.05]], [0.0, -0.25])),
        (Kind::Fitting, Section::Fuselage, blister([0.0, 0.5, 7.0], 0.15, 0.7)),
        (Kind::Fairing, Section::Fuselage, blade([0.0, 0.9, -0.2], [0.0, 0.55], 0.6)),
        (Kind::Fitting, Section::Fuselage, blade([0.0, 0.6, -3.4], [0.0, 0.45], 0.45)),
        (Kind::Fitting, Section::Fuselage, blade([0.0, -0.65, 5.4], [0.0, -0.5], 0.5)),
    ];
    let paired = lifting_surfaces().into_iter().chain(engine()).chain(weapons()).chain(greebles());
    Piece::list(single, paired)
}

fn fuselage() -> Loft {
    let stations = [
        [9.4, 0.0, -0.25, -0.25, -0.25],
        [8.7, 0.33, -0.48, -0.21, 0.05],
        [7.2, 0.74, -0.72, -0.12, 0.48],
        [5.4, 0.98, -0.82, -0.02, 0.7],
        [3.4, 1.15, -0.85, 0.08, 0.86],
        [1.4, 1.35, -0.8, 0.12, 1.16],
        [-1.5, 1.3, -0.7, 0.12, 0.98],
        [-4.5, 0.95, -0.5, 0.1, 0.72],
        [-7.0, 0.42, -0.25, 0.08, 0.38],
        [-8.7, 0.22, -0.1, 0.08, 0.24],
        [-9.0, 0.0, 0.08, 0.08, 0.08],
    ];
    body(&stations, 0.05)
}

fn canopy() -> Loft {
    let stations = [
        [6.9, 0.0, 0.42, 0.42, 0.42],
        [6.3, 0.42, 0.3, 0.45, 0.86],
        [5.1, 0.68, 0.3, 0.52, 1.48],
        [3.6, 0.72, 0.4, 0.62, 1.56],
        [2.0, 0.52, 0.6, 0.8, 1.3],
        [0.4, 0.0, 1.02, 1.02, 1.02],
    ];
    body(&stations, SMOOTH)
}

fn fin() -> Loft {
    aerofoil(&[([1.55, 0.35, -2.5], 4.4, 0.26), ([2.85, 3.6, -5.7], 1.6, 0.1)])
}

fn lifting_surfaces() -> [Sketch; 5] {
    let wing = [
        ([0.7, 0.14, 5.0], 10.6, 0.42),
        ([2.3, 0.2, 1.9], 7.1, 0.44),
        ([7.0, 0.0, -2.4], 1.9, 0.12),
    ];
    let tailplane = [([1.5, 0.0, -5.0], 3.2, 0.2), ([4.8, -0.1, -7.7], 1.3, 0.08)];
    let canard = [([0.7, 0.3, 5.6], 2.1, 0.16), ([2.9, 0.55, 3.7], 0.75, 0.06)];
    [
        (Kind::Wing, Section::Wing, aerofoil(&wing)),
        (Kind::Tailplane, Section::Tailplane, aerofoil(&tailplane)),
        (Kind::Tailplane, Section::Canard, aerofoil(&canard)),
        (Kind::Fairing, Section::Engine, blade([1.5, -0.5, -4.2], [0.4, -0.9], 1.9)),
        (Kind::Fairing, Section::Fin, blister([2.85, 3.6, -6.45], 0.1, 2.2)),
    ]
}

fn engine() -> Vec<Sketch> {
    // The duct starts deep inside, comes forward to the raked lip, and runs back as the nacelle.
    // A station is its centre, its half size, how square it is and how raked.
    let Vec2 { x, y } = ENGINE_AXIS;
    let stations = [
        ([1.55, -0.45, 1.3], [0.0, 0.0], 1.0, 0.0),
        ([1.55, -0.45, 1.3], [0.45, 0.4], 0.7, 0.0),
        ([1.6, -0.45, 2.7], [0.54, 0.48], 1.0, 1.0),
        ([1.6, -0.45, 2.74], [0.62, 0.56], 1.0, 1.0),
        ([1.55, -0.34, 0.6], [0.72, 0.74], 0.8, 0.2),
        ([1.35, -0.02, -2.0], [0.86, 0.9], 0.3, 0.0),
        ([x, y, -4.6], [0.86, 0.86], 0.0, 0.0),
        ([x, y, -6.7], [0.78, 0.78], 0.0, 0.0),
        ([x, y, -6.7], [0.6, 0.6], 0.0, 0.0),
    ];
    let section = |(centre, half_size, squareness, rake): ([f32; 3], [f32; 2], f32, f32)| {
        let corner = |round: Vec2| {
            let square = (round * 2.0).clamp(Vec2::NEG_ONE, Vec2::ONE);
            let offset = -round.lerp(square, squareness) * Vec2::from(half_size);
            Vec3::from(centre) + offset.extend(rake * (0.9 * offset.y - 0.6 * offset.x))
        };
        ring().map(corner).collect()
    };
    let flame = [[-7.4, 0.36], [-8.0, 0.36], [-8.5, 0.16], [-9.5, 0.0]];
    vec![
        (Kind::Nacelle, Section::Engine, Loft::new(stations.map(section).to_vec(), &[SMOOTH], 0.6)),
        (Kind::Nozzle, Section::Engine, nozzle()),
        (Kind::Flame, Section::Engine, Loft::lathe(&flame, SMOOTH).lying().at([x, y, 0.0])),
    ]
}

/// The port engine's.
pub fn nozzle() -> Loft {
    let profile = [[-6.6, 0.7], [-7.2, 0.75], [-8.2, 0.58], [-8.2, 0.53], [-7.4, 0.5], [-7.4, 0.0]];
    Loft::lathe(&profile, 0.04).lying().at(ENGINE_AXIS.extend(0.0).into())
}

fn weapons() -> Vec<Sketch> {
    let muzzle = [[4.3, 0.0], [4.3, 0.1], [3.9, 0.1], [3.9, 0.06]];
    let barrel = [[3.0, 0.06], [3.0, 0.12], [1.8, 0.12]];
    let mut pieces = vec![
        (Kind::Gun, Section::Gun, rod(&[muzzle.as_slice(), &barrel].concat(), [1.8, 0.5])),
        (Kind::Fairing, Section::Gun, blister([1.8, 0.46, 0.9], 0.25, 3.2)),
        (
            Kind::Fairing,
            Section::Wing,
            Loft::block([0.14, 0.14, 2.5], 0.04).at([7.05, -0.07, -3.1]),
        ),
    ];
    for [x, y, nose] in [[3.5, -0.55, 1.9], [5.1, -0.5, 0.4]] {
        pieces.push((
            Kind::Fairing,
            Section::Wing,
            Loft::block([0.1, 0.5, 1.9], 0.04).at([x, y, nose - 2.2]),
        ));
        pieces.extend(missile(Section::Missiles, [x, y, nose], 0.16, 3.7));
    }
    pieces.extend(missile(Section::Wing, [7.22, 0.0, -1.2], 0.11, 3.2));
    pieces
}

/// A missile and its four fins.
pub fn missile(
    section: Section,
    [x, y, nose]: [f32; 3],
    radius_m: f32,
    length_m: f32,
) -> Vec<Sketch> {
    let tail = nose - length_m;
    let profile = [[nose, 0.0], [nose - 0.45, radius_m], [tail, radius_m], [tail, 0.0]];
    let mut pieces =
        vec![(Kind::Missile, section, Loft::lathe(&profile, 0.25).lying().at([x, y, 0.0]))];
    for corner in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
        let reach = corner.map(|sign| sign * radius_m * 1.9);
        pieces.push((Kind::Fitting, section, blade([x, y, tail + 0.65], reach, 0.6)));
    }
    pieces
}

fn greebles() -> Vec<Sketch> {
    let mut pieces = vec![
        (Kind::Beacon, Section::Fin, blister([2.85, 3.6, -7.55], 0.08, 0.3)),
        (Kind::Beacon, Section::Wing, blister([6.6, 0.07, -2.7], 0.07, 0.4)),
        (Kind::Fitting, Section::Fuselage, blister([0.72, -0.3, 6.4], 0.12, 0.9)),
        (Kind::Fairing, Section::Engine, blister([1.05, 0.84, -3.4], 0.2, 2.0)),
    ];
    // Flap actuators under the wing, and nozzle actuators round the engine.
    for (x, z) in [(3.0, -4.3), (4.4, -4.1), (5.8, -3.9)] {
        pieces.push((Kind::Fairing, Section::Wing, blister([x, 0.2 - x * 0.035, z], 0.11, 1.7)));
    }
    for round in ring().step_by(2) {
        let axis = ENGINE_AXIS + round * 0.75;
        pieces.push((
            Kind::Gun,
            Section::Engine,
            rod(&[[-6.2, 0.0], [-6.3, 0.06], [-7.2, 0.06], [-7.3, 0.0]], axis.into()),
        ));
    }
    pieces
}
