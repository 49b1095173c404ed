//! The paint that every fighter shares: plating, bare metal, glass, fire, stencils and wear.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

use super::airframe::{ENGINE_AXIS, Kind};
use crate::kit::atlas::Spot;
use crate::kit::finish::Finish;
use crate::kit::marks::{Pen, Plate, rectangle, repeat};
use crate::kit::noise::{cell, fractal, hash, noise, ramp};
use crate::kit::rgb;

/// A point of the fighter, before its livery.
pub struct Skin {
    /// Its colour is that of whatever isn't livery, already scaled by how much of that there is.
    pub finish: Finish,
    /// What to scale the livery's colour by before adding it.
    pub livery: f32,
}

/// About a texel.
pub const PEN: Pen = Pen(0.02);

pub const STEEL: Finish = Finish::metal(rgb(0x9a9a9e), 0.38);
pub const GUNMETAL: Finish = Finish { metal: 0.7, ..Finish::paint(rgb(0x45484e), 0.42) };
pub const SOOT: Finish = Finish::paint(rgb(0x141416), 0.8);
pub const WARNING: Finish = Finish::paint(rgb(0xf0b81c), 0.5);

impl Skin {
    /// The skin at `spot`, on a piece of this `kind`.
    pub fn at(kind: Kind, spot: &Spot) -> Self {
        let at = spot.position.with_x(spot.position.x.abs());
        let flat = unrolled(spot);
        let bare = |finish| Self { finish, livery: 0.0 };
        let skin = match kind {
            Kind::Fuselage => fuselage(at, flat),
            Kind::Canopy => canopy(at, flat),
            Kind::Nacelle => nacelle(at, flat),
            Kind::Wing | Kind::Tailplane | Kind::Fin => aerofoil(kind, flat, spot.size_m),
            Kind::Fairing => Self::primed().shaded(0.85),
            Kind::Nozzle => bare(nozzle(at, spot.normal, spot.flat_m.x / spot.size_m.x)),
            Kind::Flame => return bare(flame(at.z)),
            Kind::Gun => bare(GUNMETAL.under(STEEL, PEN.stripes(at.z, 0.45, 0.1))),
            Kind::Missile => bare(missile(flat.y)),
            Kind::Fitting => bare(GUNMETAL),
            Kind::Beacon => return bare(Finish::lamp(rgb(0xff3018))),
        };
        skin.weathered(at, spot.openness)
    }

    fn primed() -> Self {
        Self { finish: Finish::paint(Vec3::ZERO, 0.42), livery: 1.0 }
    }

    /// Plates of slightly different shades, with grimy seams, rivets and the odd hatch.
    pub fn plated(flat: Vec2, size: [f32; 2]) -> Self {
        let Plate { offset, inset, luck } = Plate::at(flat, size);
        let near_seam = ramp(0.16, 0.0, inset);
        let rivet = PEN.line(inset - 0.07, 0.02) * PEN.stripes(offset.x + offset.y, 0.11, 0.03);
        let hatch =
            if luck > 0.78 { PEN.line(rectangle(offset, [0.13, 0.17]), 0.015) } else { 0.0 };
        let stencil = PEN.fill(rectangle(offset, [0.06, 0.14])) * PEN.stripes(offset.x, 0.05, 0.02);
        let mut skin = Self::primed()
            .shaded((0.78 + 0.22 * luck) * (1.0 - 0.2 * near_seam - 0.3 * rivet))
            .grooved(PEN.line(inset, 0.022).max(hatch))
            .under(SOOT, if luck < 0.14 { 0.7 * stencil } else { 0.0 });
        skin.finish.roughness += 0.14 * (luck - 0.5);
        skin
    }

    /// This skin under `amount` of a `coat`, which hides the livery.
    pub fn under(self, coat: Finish, amount: f32) -> Self {
        Self { finish: self.finish.under(coat, amount), livery: self.livery * (1.0 - amount) }
    }

    fn shaded(self, factor: f32) -> Self {
        Self { finish: self.finish.shaded(factor), livery: self.livery * factor }
    }

    /// This skin in `amount` of a dark seam.
    pub fn grooved(self, amount: f32) -> Self {
        Self { finish: self.finish.raised(-0.006 * amount), ..self }.shaded(1.0 - 0.75 * amount)
    }

    /// Louvres that run across a rectangle.
    pub fn vented(self, offset: Vec2, half_size: [f32; 2]) -> Self {
        let (edge, slat) = (rectangle(offset, half_size), PEN.stripes(offset.y, 0.13, 0.05));
        self.under(SOOT.under(STEEL, 0.6 * slat), PEN.fill(edge)).grooved(PEN.line(edge, 0.03))
    }

    /// Streaks along the airflow, soot towards the tail, and dirt where little light reaches.
    pub fn weathered(self, at: Vec3, openness: f32) -> Self {
        let across = at.x + 0.8 * at.y;
        let streaks = ramp(0.45, 0.85, fractal(vec2(across * 5.0, at.z * 0.45), 3));
        let dirt = 0.32 * streaks + 0.3 * ramp(-5.0, -8.5, at.z) * ramp(3.0, 1.5, at.x);
        let mut skin = self.shaded((1.0 - dirt) * (0.5 + 0.5 * ramp(0.15, 0.9, openness)));
        skin.finish.roughness *= 1.0 + dirt;
        skin.finish.openness = openness;
        skin
    }
}

/// Round a piece from its middle line, which makes both sides alike, and then along it.
pub fn unrolled(spot: &Spot) -> Vec2 {
    vec2((spot.flat_m.x - spot.size_m.x / 2.0).abs(), spot.flat_m.y)
}

fn fuselage(at: Vec3, flat: Vec2) -> Skin {
    let anti_glare = PEN.fill(flat.x - 0.42) * PEN.band(at.z, 5.5, 7.9);
    let air_brake = rectangle(vec2(at.x, at.z + 1.9), [0.42, 1.1]);
    let strip_light = PEN.fill(rectangle(vec2(at.y - 0.2, at.z - 6.3), [0.025, 0.4]));
    Skin::plated(flat, [0.85, 1.35])
        .grooved(PEN.line(air_brake, 0.035))
        .vented(vec2(at.x, at.z + 4.6), [0.25, 0.5])
        .under(Finish::paint(rgb(0x26282c), 0.7), anti_glare)
        .under(Finish::paint(rgb(0x4a4e55), 0.5), PEN.fill(7.9 - at.z))
        .under(Finish::lamp(rgb(0x58803c)), strip_light)
}

fn canopy(at: Vec3, flat: Vec2) -> Skin {
    let sill_m = 0.66 + 0.075 * (6.0 - at.z) + 0.5 * ramp(3.2, 1.9, at.z);
    let pane = (sill_m - at.y).max(2.3 - at.z);
    let bows = PEN.line(at.z - 5.5 + 0.35 * at.y, 0.09).max(PEN.line(at.z - 3.3, 0.07));
    // A film of gold on the glass shows the sky, and hides that there is no cockpit.
    let glass = Finish::metal(rgb(0x486890).lerp(rgb(0xf0c880), ramp(0.7, 1.6, at.y)), 0.2);
    Skin::plated(flat, [0.85, 1.35])
        .under(GUNMETAL, PEN.fill(pane - 0.07))
        .under(glass, PEN.fill(pane) * (1.0 - bows))
}

fn nacelle(at: Vec3, flat: Vec2) -> Skin {
    /// How far down the flattened nacelle its lip lies.
    const LIP_M: f32 = 1.98;
    let hot_metal = STEEL.under(Finish::metal(rgb(0x8a6f55), 0.35), ramp(-5.6, -6.6, at.z));
    let hoops = PEN.stripes(at.z, 0.36, 0.02);
    let chevrons = PEN.band(flat.y, LIP_M + 0.25, LIP_M + 0.5);
    Skin::plated(flat, [0.9, 1.5])
        .vented(vec2(at.x - 1.45, at.z + 1.7), [0.26, 0.55])
        .under(hot_metal.shaded(1.0 - 0.6 * hoops), PEN.fill(at.z + 5.4))
        .under(WARNING.under(SOOT, PEN.stripes(flat.x + flat.y, 0.3, 0.15)), chevrons)
        .under(SOOT, ramp(LIP_M - 0.1, LIP_M - 0.6, flat.y))
}

/// Flattened, an aerofoil has x running back from its leading edge and y out from its root.
fn aerofoil(kind: Kind, flat: Vec2, size_m: Vec2) -> Skin {
    let chord_m = size_m.x / 2.0;
    let (slat_m, hinge_m) = (0.11 * chord_m, 0.8 * chord_m);
    let moving = PEN.fill(hinge_m - flat.x).max(PEN.fill(flat.x - slat_m));
    let hinges = PEN.line(flat.x - hinge_m, 0.06).max(PEN.line(flat.x - slat_m, 0.04));
    let gaps = PEN.stripes(flat.y - 0.4, if kind == Kind::Wing { 2.0 } else { 3.0 }, 0.04);
    let chipped = ramp(0.35, 0.0, flat.x) * ramp(0.62, 0.72, noise(flat * vec2(7.0, 13.0)));
    let skin = if moving > 0.5 { Skin::primed() } else { Skin::plated(flat, [1.7, 0.95]) };
    skin.shaded(1.0 - 0.14 * moving)
        .grooved(hinges.max(gaps * moving))
        .under(STEEL, PEN.fill(flat.x - 0.1).max(chipped))
}

fn nozzle(at: Vec3, normal: Vec3, turns: f32) -> Finish {
    const PETALS: f32 = 18.0;
    let outward = at.xy() - ENGINE_AXIS;
    let gap = Pen(0.08).line(repeat(turns * PETALS, 1.0), 0.14);
    if outward.length() < 0.55 && outward.dot(normal.xy()) < 0.1 {
        let heat = rgb(0xc8300a).lerp(rgb(0xffa030), ramp(-8.25, -7.6, at.z));
        return Finish::lamp(heat * (1.0 - 0.8 * gap) * 0.6);
    }
    let tempered = rgb(0x8f7f6c).lerp(rgb(0x4a5068), ramp(-7.0, -8.1, at.z));
    let seam = gap.max(PEN.line(at.z + 7.2, 0.04));
    let shade = 0.75 + 0.25 * hash(cell(turns * PETALS).0, 3);
    Finish::metal(tempered * shade * (1.0 - 0.8 * seam), 0.36).raised(-0.012 * seam)
}

/// White-hot at the nozzle and blue at the tip, with a bright ring at each shock.
fn flame(z: f32) -> Finish {
    let shocks = ramp(0.2, 0.0, repeat(z, 0.5).abs());
    let colour = rgb(0xfff0d8).lerp(rgb(0x3868d0), ramp(-7.8, -8.7, z));
    Finish::lamp(colour * (0.6 + 0.4 * shocks))
}

fn missile(from_nose_m: f32) -> Finish {
    Finish::paint(rgb(0xdcdcd6), 0.4)
        .under(GUNMETAL, PEN.fill(from_nose_m - 0.4))
        .under(WARNING, PEN.band(from_nose_m, 0.75, 0.9))
        .under(Finish::paint(rgb(0xa8321e), 0.5), PEN.band(from_nose_m, 1.3, 1.42))
        .shaded(1.0 - 0.5 * PEN.stripes(from_nose_m, 0.6, 0.015))
}
