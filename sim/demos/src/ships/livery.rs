//! What tells one fighter from another: its colours, its pattern and its number.

use glam::{Vec2, Vec3, vec2};

use super::airframe::Kind;
use super::skin::PEN;
use crate::kit::atlas::Spot;
use crate::kit::marks::{numerals, star};
use crate::kit::noise::{cell, fractal, hash, ramp};
use crate::kit::rgb;

/// One fighter's paint scheme.
pub struct Livery {
    ground: Vec3,
    pattern: Pattern,
    /// The pattern's colour.
    figure: Vec3,
    /// For tips and pinstripes.
    accent: Vec3,
    /// For numbers and the ring of the badge.
    lettering: Vec3,
    number: [u8; 2],
}

#[derive(Clone, Copy)]
enum Pattern {
    /// A display team's swept bands.
    Flashes,
    /// Straight-edged shards.
    Splinter,
    /// Rounded patches.
    Mottle,
}

/// The squadron, leader first.
pub const LIVERIES: [Livery; 6] = [
    livery(Pattern::Flashes, [0xdcdad6, 0xb81820, 0x1c2638, 0xf4f2ec], [0, 7]),
    livery(Pattern::Flashes, [0x2c54a4, 0xf2b818, 0xeceae4, 0x182448], [2, 4]),
    livery(Pattern::Splinter, [0xc4d4e0, 0x3f6c9c, 0xd8382a, 0xd8382a], [3, 5]),
    livery(Pattern::Flashes, [0x33363c, 0xf26a14, 0xd8d8d4, 0x1c1c20], [4, 9]),
    livery(Pattern::Mottle, [0xa8ac8c, 0x465c3a, 0xf0c828, 0xf4f2ec], [5, 2]),
    livery(Pattern::Splinter, [0xe0e4e4, 0x149890, 0x24282c, 0x24282c], [6, 8]),
];

const fn livery(pattern: Pattern, colours: [u32; 4], number: [u8; 2]) -> Livery {
    let [ground, figure, accent, lettering] = colours;
    let (ground, figure) = (rgb(ground), rgb(figure));
    Livery { ground, pattern, figure, accent: rgb(accent), lettering: rgb(lettering), number }
}

/// The masks that the squadron's paint is sprayed through, at one point.
pub struct Stencils {
    /// By [`Pattern`]: how much figure and how much accent.
    patterns: [[f32; 2]; 3],
    /// The badge's disc and its star.
    badge: [f32; 2],
    /// Where this lies within a fin's number, in heights of its digits.
    in_number: Option<Vec2>,
}

const NUMBER_HEIGHT_M: f32 = 0.9;

impl Stencils {
    /// The masks at `spot`, on a piece of this `kind`.
    pub fn at(kind: Kind, spot: &Spot) -> Self {
        let at = spot.position.with_x(spot.position.x.abs());
        let tips = match kind {
            Kind::Fin => PEN.fill(3.05 - at.y),
            Kind::Wing => PEN.fill(6.35 - at.x),
            Kind::Tailplane => PEN.fill(spot.size_m.y - 0.75 - spot.flat_m.y),
            _ => 0.0,
        };
        let plan = vec2(spot.position.x + 0.7 * at.y, at.z + 0.4 * at.y);
        let upper = ramp(-0.5, -0.2, spot.normal.y).max(f32::from(kind == Kind::Fin));
        let mottle = ramp(0.49, 0.51, fractal(plan * 0.5, 3));

        let from_badge = vec2(at.x - 4.75, at.z + 2.45) / 0.72;
        let on_badge = kind == Kind::Wing && from_badge.length() < 1.1;
        let badge = || [from_badge.length() - 1.0, star(from_badge / 0.9)].map(|it| PEN.fill(it));
        let leftward = spot.normal.x.signum();
        Self {
            patterns: [
                flashes(kind, at, tips),
                [splinter(plan) * upper, tips],
                [mottle * upper, tips],
            ],
            badge: if on_badge { badge() } else { [0.0; 2] },
            in_number: (kind == Kind::Fin)
                .then(|| vec2(-leftward * (at.z + 5.5), at.y - 2.0) / NUMBER_HEIGHT_M),
        }
    }
}

impl Livery {
    /// The colour of this livery, sprayed through `stencils`.
    pub fn colour(&self, stencils: &Stencils) -> Vec3 {
        let ([figure, accent], [disc, star]) =
            (stencils.patterns[self.pattern as usize], stencils.badge);
        let number = stencils.in_number.map_or(0.0, |at| PEN.fill(numerals(at, &self.number)));
        let coats = [
            (self.figure, figure),
            (self.accent, accent),
            (self.lettering, number),
            (rgb(0x1c2c54), disc),
            (rgb(0xf0f0ea), star),
        ];
        coats.into_iter().fold(self.ground, |below, (colour, amount)| below.lerp(colour, amount))
    }
}

/// A band of the figure, with a pinstripe of the accent beside it.
fn flashes(kind: Kind, at: Vec3, tips: f32) -> [f32; 2] {
    let distance_m = match kind {
        Kind::Fin => return [1.0, tips.max(PEN.band(at.y, 2.8, 2.9))],
        Kind::Wing => (at.z + 0.915 * at.x - 3.3).abs().min((at.x - 6.9).abs()) - 0.55,
        Kind::Tailplane => return [tips, 0.0],
        Kind::Fuselage | Kind::Canopy if at.z > 2.4 => (at.y + 0.04 * at.z - 0.2).abs() - 0.14,
        Kind::Fuselage | Kind::Canopy => at.x - 0.36,
        _ => return [0.0; 2],
    };
    [PEN.fill(distance_m), PEN.band(distance_m, 0.07, 0.19)]
}

/// Three families of parallel lines cut the plane into shards, each painted or not.
fn splinter(plan: Vec2) -> f32 {
    let [a, b, c] =
        [vec2(0.42, 0.2), vec2(-0.3, 0.33), vec2(0.08, 0.29)].map(|it| cell(plan.dot(it)).0);
    [0.0, 0.55, 1.0][(hash(a + 31 * c, b) * 3.0) as usize]
}
