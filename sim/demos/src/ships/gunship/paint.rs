//! The gunship's paint: the fighter's plating, under camouflage, yellow tips and a shark's mouth.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use twinpass_frame::Material;

use super::shape::{ENGINE_AXIS, NOZZLE_SHIFT_M};
use crate::kit::atlas::{Atlas, Spot};
use crate::kit::finish::{self, Finish, Texel};
use crate::kit::marks::{Pen, repeat, star};
use crate::kit::noise::{fractal, ramp};
use crate::kit::rgb;
use crate::kit::shade::Sky;
use crate::ships::airframe::{Kind, Piece};
use crate::ships::fighter::{GLOW, outline};
use crate::ships::skin::{GUNMETAL, PEN, SOOT, STEEL, Skin, WARNING, unrolled};

const YELLOW: Vec3 = rgb(0xf2b818);
const WHITE: Finish = Finish::paint(rgb(0xf0eee6), 0.5);

/// One material for all of `pieces`.
pub fn material(pieces: &[Piece], atlas: &Atlas) -> Material {
    let blank = Texel::from(Finish::paint(rgb(0x4c5c48), 0.5));
    let texels = atlas.paint(&Sky::new(&outline(pieces), 0.09), blank, |spot| {
        let kind = pieces[spot.sheet].kind;
        let Skin { finish, livery: share } = skin(kind, spot);
        Finish { colour: finish.colour + livery(kind, spot) * share, ..finish }.into()
    });
    Material { emission: [GLOW; 3], ..finish::material(atlas.size, atlas.texel_m, &texels) }
}

fn skin(kind: Kind, spot: &Spot) -> Skin {
    let (at, flat) = (spot.position.with_x(spot.position.x.abs()), unrolled(spot));
    let skin = match kind {
        Kind::Fuselage => fuselage(at, flat),
        Kind::Canopy => canopy(at, flat),
        Kind::Nacelle => pod(at, flat, spot.flat_m.x / spot.size_m.x),
        Kind::Nozzle => return Skin::at(kind, &Spot { position: at - NOZZLE_SHIFT_M, ..*spot }),
        _ => return Skin::at(kind, spot),
    };
    skin.weathered(at, spot.openness)
}

/// Three greens above and a pale grey below, with yellow tips and a badge on each wing.
fn livery(kind: Kind, spot: &Spot) -> Vec3 {
    let at = spot.position;
    let patches = fractal(vec2(at.x + 0.8 * at.y, at.z - 0.5 * at.y) * 0.42 + 20.0, 3);
    let above = rgb(0x2c4038)
        .lerp(rgb(0x587850), ramp(0.43, 0.45, patches))
        .lerp(rgb(0x98a478), ramp(0.59, 0.61, patches));
    let tips = match kind {
        Kind::Wing => PEN.band(at.x.abs(), 6.2, 6.8),
        Kind::Fin => PEN.band(at.y, 2.1, 2.6),
        Kind::Nacelle => PEN.fill(-0.95 - at.z),
        _ => 0.0,
    };
    let from_badge = vec2(at.x.abs() - 4.7, at.z + 0.05) / 0.8;
    let on_wing = f32::from(kind == Kind::Wing);
    above
        .lerp(rgb(0x9cb0b8), ramp(-0.45, -0.6, spot.normal.y))
        .lerp(rgb(0x181c1c), on_wing * PEN.fill(from_badge.length() - 1.0))
        .lerp(YELLOW, tips.max(on_wing * PEN.fill(star(from_badge / 0.9))))
}

fn fuselage(at: Vec3, flat: Vec2) -> Skin {
    // The jaws part from the corner of the mouth, which curls up.
    let ahead_m = at.z - 4.3;
    let grin_m = at.y + 0.45 + 0.32 * ramp(0.0, 2.2, ahead_m);
    let mouth_m = (grin_m.abs() - 0.3 * ramp(-0.5, 1.6, ahead_m)).max(-ahead_m);
    let teeth_m = -mouth_m - 1.3 * repeat(at.z + 0.6 * at.x, 0.32).abs();
    let from_eye = vec2((at.z - 6.3) * 0.5, at.y + 0.12 + 0.25 * (at.z - 6.3));
    Skin::plated(flat, [1.0, 1.2])
        .vented(vec2(at.y - 0.35, at.z + 3.0), [0.2, 0.5])
        .under(SOOT, PEN.fill(mouth_m - 0.06).max(PEN.fill(from_eye.length() - 0.18)))
        .under(Finish::paint(rgb(0xb01818), 0.5), PEN.fill(mouth_m))
        .under(WHITE, PEN.fill(mouth_m.max(teeth_m)))
        .under(WHITE, PEN.band(from_eye.length(), 0.06, 0.14))
}

fn canopy(at: Vec3, flat: Vec2) -> Skin {
    let sill_m = 0.3 + 0.21 * (6.6 - at.z);
    let pane_m = (sill_m - at.y).max(2.0 - at.z);
    let bows = PEN.stripes(at.z + 0.3 * at.y - 0.2, 1.2, 0.08);
    let glass = Finish::metal(rgb(0x305868).lerp(rgb(0x98d0d8), ramp(0.0, 0.7, -pane_m)), 0.2);
    Skin::plated(flat, [1.0, 1.2])
        .under(GUNMETAL, PEN.fill(pane_m - 0.08))
        .under(glass, PEN.fill(pane_m) * (1.0 - bows))
}

/// `turns` runs once round the engine.
fn pod(at: Vec3, flat: Vec2, turns: f32) -> Skin {
    const BLADES: f32 = 22.0;
    let radius_m = at.xy().distance(ENGINE_AXIS);
    let blade = Pen(0.25).stripes(turns * BLADES + 1.5 * radius_m, 1.0, 0.45);
    let intake = PEN.fill(radius_m - 0.83) * PEN.fill(-2.0 - at.z);
    let fan = SOOT.under(STEEL, 0.7 * blade * PEN.fill(at.z + 0.95));
    Skin::plated(flat, [1.1, 1.3])
        .grooved(PEN.line(at.z + 2.4, 0.04))
        .under(STEEL, PEN.fill(at.z + 3.7).max(PEN.fill(-0.42 - at.z)))
        .under(fan.under(WARNING, PEN.fill(radius_m - 0.22)), intake)
}
