//! The fighter's shape: a twin-engined, twin-finned jet, 19 m long and 14.5 m across.
//!
//! Its nose points along +Z and its port wing along +X.

use glam::{Vec2, Vec3, vec2, vec3};

use crate::kit::loft::{Loft, SMOOTH, ring};

/// One piece of the fighter.
pub struct Part {
    pub kind: Kind,
    pub loft: Loft,
    /// Whether it is the port one of a pair that share their paint.
    pub paired: bool,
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

/// Every piece.
pub fn parts() -> Vec<Part> {
    let single = [
        (Kind::Fuselage, fuselage()),
        (Kind::Canopy, canopy()),
        // Each fin has paint of its own, so that both numbers read forwards.
        (Kind::Fin, fin()),
        (Kind::Fin, fin().warped(|point| point * vec3(-1.0, 1.0, 1.0))),
        (Kind::Gun, rod(&[[10.3, 0.0], [9.6, 0.03], [9.0, 0.05]], [0.0, -0.25])),
        (Kind::Fitting, blister([0.0, 0.5, 7.0], 0.15, 0.7)),
        (Kind::Fairing, blade([0.0, 0.9, -0.2], [0.0, 0.55], 0.6)),
        (Kind::Fitting, blade([0.0, 0.6, -3.4], [0.0, 0.45], 0.45)),
        (Kind::Fitting, blade([0.0, -0.65, 5.4], [0.0, -0.5], 0.5)),
    ];
    let paired = lifting_surfaces().into_iter().chain(engine()).chain(weapons()).chain(greebles());
    let part = |paired| move |(kind, loft)| Part { kind, loft, paired };
    single.into_iter().map(part(false)).chain(paired.map(part(true))).collect()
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

/// A symmetrical hull. A station is its z, its half width, and the heights of its keel, its chine
/// and its spine.
fn body(stations: &[[f32; 5]], chine_m: f32) -> Loft {
    let section = |&[z, width, keel, chine, spine]: &[f32; 5]| {
        let port = [[0.0, keel], [0.62, keel], [1.0, chine], [0.56, spine], [0.0, spine]];
        let starboard = port[1..4].iter().rev().map(|&[x, y]| [-x, y]);
        port.into_iter().chain(starboard).map(|[x, y]| vec3(x * width, y, z)).collect()
    };
    Loft::new(stations.iter().map(section).collect(), &[SMOOTH, SMOOTH, chine_m, SMOOTH], SMOOTH)
}

fn fin() -> Loft {
    aerofoil(&[([1.55, 0.35, -2.5], 4.4, 0.26), ([2.85, 3.6, -5.7], 1.6, 0.1)])
}

fn lifting_surfaces() -> [(Kind, Loft); 5] {
    let wing = [
        ([0.7, 0.14, 5.0], 10.6, 0.42),
        ([2.3, 0.2, 1.9], 7.1, 0.44),
        ([7.0, 0.0, -2.4], 1.9, 0.12),
    ];
    let tailplane = [([1.5, 0.0, -5.0], 3.2, 0.2), ([4.8, -0.1, -7.7], 1.3, 0.08)];
    let canard = [([0.7, 0.3, 5.6], 2.1, 0.16), ([2.9, 0.55, 3.7], 0.75, 0.06)];
    [
        (Kind::Wing, aerofoil(&wing)),
        (Kind::Tailplane, aerofoil(&tailplane)),
        (Kind::Tailplane, aerofoil(&canard)),
        (Kind::Fairing, blade([1.5, -0.5, -4.2], [0.4, -0.9], 1.9)),
        (Kind::Fairing, blister([2.85, 3.6, -6.45], 0.1, 2.2)),
    ]
}

/// A wing, closed at its tip. A rib is its leading edge, its chord and its thickness. Flattened,
/// the wing has its trailing edge at both sides and its leading edge down the middle.
fn aerofoil(ribs: &[([f32; 3], f32, f32)]) -> Loft {
    /// Shares of the chord and of the thickness, from the trailing edge to the leading edge.
    const PROFILE: [[f32; 2]; 5] = [[1.0, 0.0], [0.7, 0.4], [0.3, 0.55], [0.04, 0.3], [0.0, 0.0]];
    let (tip, tip_chord_m, _) = ribs[ribs.len() - 1];
    let span = (Vec3::from(tip) - Vec3::from(ribs[0].0)).with_z(0.0).normalize();
    let closed = ((Vec3::from(tip) + span * 0.05).into(), tip_chord_m * 0.97, 0.0);
    let section = |&(leading, chord_m, thickness_m): &([f32; 3], f32, f32)| {
        let (aft, up) = (Vec3::NEG_Z * chord_m, Vec3::Z.cross(span) * thickness_m);
        let underside = PROFILE[1..4].iter().rev().map(|&[along, out]| [along, -out]);
        let outline = PROFILE.into_iter().chain(underside);
        outline.map(|[along, out]| Vec3::from(leading) + aft * along + up * out).collect()
    };
    let sections = ribs.iter().chain([&closed]).map(section).collect();
    Loft::new(sections, &[0.02, SMOOTH, SMOOTH, SMOOTH], 0.15)
}

fn engine() -> Vec<(Kind, Loft)> {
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
    let nozzle = [[-6.6, 0.7], [-7.2, 0.75], [-8.2, 0.58], [-8.2, 0.53], [-7.4, 0.5], [-7.4, 0.0]];
    let flame = [[-7.4, 0.36], [-8.0, 0.36], [-8.5, 0.16], [-9.5, 0.0]];
    let on_axis = |profile, bevel_m| Loft::lathe(profile, bevel_m).lying().at([x, y, 0.0]);
    vec![
        (Kind::Nacelle, Loft::new(stations.map(section).to_vec(), &[SMOOTH], 0.6)),
        (Kind::Nozzle, on_axis(&nozzle, 0.04)),
        (Kind::Flame, on_axis(&flame, SMOOTH)),
    ]
}

fn weapons() -> Vec<(Kind, Loft)> {
    let muzzle = [[4.3, 0.0], [4.3, 0.1], [3.9, 0.1], [3.9, 0.06]];
    let barrel = [[3.0, 0.06], [3.0, 0.12], [1.8, 0.12]];
    let mut pieces = vec![
        (Kind::Gun, rod(&[muzzle.as_slice(), &barrel].concat(), [1.8, 0.5])),
        (Kind::Fairing, blister([1.8, 0.46, 0.9], 0.25, 3.2)),
        (Kind::Fairing, Loft::block([0.14, 0.14, 2.5], 0.04).at([7.05, -0.07, -3.1])),
    ];
    for [x, y, nose] in [[3.5, -0.55, 1.9], [5.1, -0.5, 0.4]] {
        pieces.push((Kind::Fairing, Loft::block([0.1, 0.5, 1.9], 0.04).at([x, y, nose - 2.2])));
        pieces.extend(missile([x, y, nose], 0.16, 3.7));
    }
    pieces.extend(missile([7.22, 0.0, -1.2], 0.11, 3.2));
    pieces
}

fn missile([x, y, nose]: [f32; 3], radius_m: f32, length_m: f32) -> Vec<(Kind, Loft)> {
    let tail = nose - length_m;
    let profile = [[nose, 0.0], [nose - 0.45, radius_m], [tail, radius_m], [tail, 0.0]];
    let mut pieces = vec![(Kind::Missile, Loft::lathe(&profile, 0.25).lying().at([x, y, 0.0]))];
    for corner in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
        let reach = corner.map(|sign| sign * radius_m * 1.9);
        pieces.push((Kind::Fitting, blade([x, y, tail + 0.65], reach, 0.6)));
    }
    pieces
}

fn greebles() -> Vec<(Kind, Loft)> {
    let mut pieces = vec![
        (Kind::Beacon, blister([2.85, 3.6, -7.55], 0.08, 0.3)),
        (Kind::Beacon, blister([6.6, 0.07, -2.7], 0.07, 0.4)),
        (Kind::Fitting, blister([0.72, -0.3, 6.4], 0.12, 0.9)),
        (Kind::Fairing, blister([1.05, 0.84, -3.4], 0.2, 2.0)),
    ];
    // Flap actuators under the wing, and nozzle actuators round the engine.
    for (x, z) in [(3.0, -4.3), (4.4, -4.1), (5.8, -3.9)] {
        pieces.push((Kind::Fairing, blister([x, 0.2 - x * 0.035, z], 0.11, 1.7)));
    }
    for round in ring().step_by(2) {
        let axis = ENGINE_AXIS + round * 0.75;
        pieces.push((
            Kind::Gun,
            rod(&[[-6.2, 0.0], [-6.3, 0.06], [-7.2, 0.06], [-7.3, 0.0]], axis.into()),
        ));
    }
    pieces
}

/// `profile`, as pairs of a z and a radius, turned about a line along Z.
fn rod(profile: &[[f32; 2]], [x, y]: [f32; 2]) -> Loft {
    let section = |&[z, radius]: &[f32; 2]| {
        ring().step_by(2).map(|it| vec3(x + it.x * radius, y + it.y * radius, z)).collect()
    };
    Loft::new(profile.iter().map(section).collect(), &[SMOOTH], 0.02)
}

/// A streamlined bump.
fn blister(centre: [f32; 3], radius_m: f32, length_m: f32) -> Loft {
    let profile = [[0.5, 0.0], [0.42, 1.0], [-0.15, 1.0], [-0.5, 0.0]];
    let profile = profile.map(|[along, out]| [along * length_m, out * radius_m]);
    Loft::lathe(&profile, SMOOTH).lying().at(centre)
}

/// A small swept fin that reaches out from a leading edge at `root`.
fn blade(root: [f32; 3], reach: [f32; 2], chord_m: f32) -> Loft {
    let tip = Vec3::from(root) + Vec2::from(reach).extend(-0.55 * chord_m);
    aerofoil(&[(root, chord_m, 0.06), (tip.into(), 0.45 * chord_m, 0.03)])
}
