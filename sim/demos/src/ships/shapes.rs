//! The shapes that aircraft are put together from. Each lies along Z, with its front towards +Z.

use glam::{Vec2, Vec3, vec3};

use crate::kit::loft::{Loft, SMOOTH, ring};

/// A symmetrical hull. A station is its z, its half width, and the heights of its keel, its chine
/// and its spine.
pub fn body(stations: &[[f32; 5]], chine_m: f32) -> Loft {
    let section = |&[z, width, keel, chine, spine]: &[f32; 5]| {
        let port = [[0.0, keel], [0.62, keel], [1.0, chine], [0.56, spine], [0.0, spine]];
        let starboard = port[1..4].iter().rev().map(|&[x, y]| [-x, y]);
        port.into_iter().chain(starboard).map(|[x, y]| vec3(x * width, y, z)).collect()
    };
    Loft::new(stations.iter().map(section).collect(), &[SMOOTH, SMOOTH, chine_m, SMOOTH], SMOOTH)
}

/// A wing, closed at its tip. A rib is its leading edge, its chord and its thickness. Flattened,
/// the wing has its trailing edge at both sides and its leading edge down the middle.
pub fn aerofoil(ribs: &[([f32; 3], f32, f32)]) -> Loft {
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

/// `profile`, as pairs of a z and a radius, turned about a line along Z.
pub fn rod(profile: &[[f32; 2]], [x, y]: [f32; 2]) -> Loft {
    let section = |&[z, radius]: &[f32; 2]| {
        ring().step_by(2).map(|it| vec3(x + it.x * radius, y + it.y * radius, z)).collect()
    };
    Loft::new(profile.iter().map(section).collect(), &[SMOOTH], 0.02)
}

/// A streamlined bump.
pub fn blister(centre: [f32; 3], radius_m: f32, length_m: f32) -> Loft {
    let profile = [[0.5, 0.0], [0.42, 1.0], [-0.15, 1.0], [-0.5, 0.0]];
    let profile = profile.map(|[along, out]| [along * length_m, out * radius_m]);
    Loft::lathe(&profile, SMOOTH).lying().at(centre)
}

/// A small swept fin that reaches out from a leading edge at `root`.
pub fn blade(root: [f32; 3], reach: [f32; 2], chord_m: f32) -> Loft {
    let tip = Vec3::from(root) + Vec2::from(reach).extend(-0.55 * chord_m);
    aerofoil(&[(root, chord_m, 0.06), (tip.into(), 0.45 * chord_m, 0.03)])
}
