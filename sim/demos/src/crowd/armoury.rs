//! What characters hold. Each thing stands upright and faces +Z, with its grip at the origin.

use glam::Vec3;

use super::body::limb;
use super::form::Form;
use super::tailor::Hand::{Left, Right};
use super::tailor::Stuff::{Cloth, Leather, Magic};
use super::tailor::{Paint, Tailor};
use super::wardrobe::{BONE, GOLD, IRON, STEEL};
use crate::kit::circle;

const WOOD: Paint = (Leather, 0x8a5a30);

impl Tailor {
    pub fn sword(&mut self) -> &mut Self {
        let blade = edgewise(&[[0.08, 0.0], [0.1, 0.042], [0.72, 0.046], [0.8, 0.034], [0.9, 0.0]]);
        let guard = Form::egg([0.0, 0.085, 0.0], [0.024, 0.022, 0.13]);
        self.shaft(-0.1, 0.8, 0.011, STEEL).hold(Right, STEEL, blade).hold(
            Right,
            GOLD,
            guard.and(Form::egg([0.0, -0.1, 0.0], [0.032; 3])),
        )
    }

    /// A spear whose point is this far above the hand.
    pub fn spear(&mut self, head: Paint, length_m: f32) -> &mut Self {
        let leaf = edgewise(&[[-0.34, 0.0], [-0.3, 0.026], [-0.21, 0.06], [0.0, 0.0]]);
        self.shaft(-0.7, length_m - 0.2, 0.021, WOOD).hold(
            Right,
            head,
            leaf.at([0.0, length_m, 0.0]),
        )
    }

    /// An axe with two blades.
    pub fn axe(&mut self, head: Paint) -> &mut Self {
        let outline = [
            [-0.27, 0.0],
            [-0.24, 0.1],
            [-0.19, 0.17],
            [-0.06, 0.055],
            [0.06, 0.055],
            [0.19, 0.17],
            [0.24, 0.1],
            [0.27, 0.0],
        ];
        let blades = Form::plate(&outline, 0.05).turned(Vec3::Z, 90.0).turned(Vec3::Y, 90.0);
        self.shaft(-0.25, 0.78, 0.026, WOOD).hold(Right, head, blades.at([0.0, 0.64, 0.0]))
    }

    pub fn cleaver(&mut self) -> &mut Self {
        let blade = edgewise(&[[0.1, 0.0], [0.12, 0.05], [0.45, 0.07], [0.7, 0.105], [0.88, 0.0]]);
        let hooked = blade.warped(|it| it - Vec3::Z * 0.22 * (it.y - 0.25) * it.y);
        self.shaft(-0.14, 0.3, 0.024, BONE).hold(Right, (IRON.0, 0x9a9ca4), hooked)
    }

    pub fn club(&mut self) -> &mut Self {
        let stud = |number: usize| {
            let spike = Form::tube(&[
                [0.05, 0.0, 0.0, 0.0],
                [0.09, 0.0, 0.0, 0.03],
                [0.19, 0.01, 0.0, 0.0],
            ]);
            spike.turned(Vec3::Y, number as f32 * 137.0).at([0.0, 0.56 + number as f32 * 0.04, 0.0])
        };
        let trunk =
            limb(&[[-0.18, 0.0], [-0.15, 0.04], [0.2, 0.042], [0.6, 0.1], [0.8, 0.11], [0.9, 0.0]]);
        self.hold(Right, (Leather, 0x684424), trunk).hold(
            Right,
            IRON,
            (0..7).map(stud).fold(Form::default(), Form::and),
        )
    }

    /// A staff with a glowing stone in its crook.
    pub fn staff(&mut self) -> &mut Self {
        let crook = Form::tube(&[
            [0.0, 0.6, 0.0, 0.0],
            [0.0, 0.68, 0.0, 0.034],
            [0.0, 0.8, -0.1, 0.028],
            [0.0, 0.95, -0.06, 0.024],
            [0.0, 0.98, 0.08, 0.0],
        ]);
        self.shaft(-0.95, 0.7, 0.022, WOOD).hold(Right, WOOD, crook).hold(
            Right,
            (Magic, 0x80d8ff),
            Form::egg([0.0, 0.84, 0.015], [0.07; 3]),
        )
    }

    /// A flag of this colour, which streams back from a tall pole and bears a roundel.
    pub fn banner(&mut self, field: u32, device: u32) -> &mut Self {
        let flying = |form: Form| {
            let ripple = |it: Vec3| {
                it + Vec3::new(0.1 * circle(it.z * 1.5).y * it.z, -0.14 * it.z * it.z, 0.0)
            };
            form.turned(Vec3::Y, 90.0)
                .turned(Vec3::X, -90.0)
                .warped(ripple)
                .turned(Vec3::Y, 35.0)
                .at([0.0, 1.62, 0.0])
        };
        let cloth =
            Form::plate(&[[0.0, 0.0], [0.005, 0.3], [0.04, 0.34], [0.7, 0.27], [1.25, 0.0]], 0.05);
        let roundel = Form::egg([0.0, 0.4, 0.0], [0.17, 0.17, 0.05]);
        self.shaft(-0.8, 2.05, 0.022, WOOD)
            .hold(Right, GOLD, Form::egg([0.0, 2.08, 0.0], [0.045, 0.08, 0.045]))
            .hold(Right, (Cloth, field), flying(cloth))
            .hold(Right, (Cloth, device), flying(roundel))
    }

    pub fn bow(&mut self) -> &mut Self {
        let [grip, bend, tip] = [[0.0, 0.0, 0.0], [0.0, 0.34, -0.05], [0.0, 0.68, -0.22]];
        let arm = Form::rod(grip, bend, 0.021).and(Form::rod(bend, tip, 0.016));
        let string = Form::rod(tip, [0.0, -tip[1], tip[2]], 0.005);
        self.hold(Left, WOOD, arm.clone().and(arm.turned(Vec3::Z, 180.0))).hold(Left, BONE, string)
    }

    /// A pointed shield that bears a cross.
    pub fn kite_shield(&mut self, field: u32) -> &mut Self {
        let outline =
            [[-0.46, 0.0], [-0.3, 0.14], [0.0, 0.235], [0.22, 0.25], [0.27, 0.21], [0.285, 0.0]];
        let inner = outline.map(|knot| knot.map(|it| it * 0.87));
        let cross = Form::egg([0.0, -0.06, 0.028], [0.036, 0.29, 0.016])
            .and(Form::egg([0.0, 0.08, 0.028], [0.19, 0.036, 0.016]));
        let bowed = |form: Form| form.warped(|it| it + Vec3::Z * (0.085 - 0.8 * it.x * it.x));
        self.hold(Left, STEEL, bowed(Form::plate(&outline, 0.03)))
            .hold(Left, (Leather, field), bowed(Form::plate(&inner, 0.03).at([0.0, 0.0, 0.016])))
            .hold(Left, GOLD, bowed(cross))
    }

    /// A round shield with a rim and a boss.
    pub fn round_shield(&mut self, field: u32, metal: Paint, radius_m: f32) -> &mut Self {
        let facing =
            |profile: &[[f32; 2]]| limb(profile).turned(Vec3::X, 90.0).at([0.0, 0.0, 0.07]);
        let board =
            facing(&[[0.0, 0.0], [-0.01, radius_m - 0.02], [0.015, radius_m - 0.02], [0.05, 0.0]]);
        let rim = facing(&[
            [-0.012, radius_m - 0.04],
            [-0.015, radius_m],
            [0.025, radius_m],
            [0.018, radius_m - 0.045],
        ]);
        let boss = Form::egg([0.0, 0.0, 0.115], [0.07, 0.07, 0.045]);
        self.hold(Left, (Leather, field), board).hold(Left, metal, rim.and(boss))
    }

    fn shaft(&mut self, from_m: f32, to_m: f32, radius_m: f32, paint: Paint) -> &mut Self {
        self.hold(Right, paint, Form::rod([0.0, from_m, 0.0], [0.0, to_m, 0.0], radius_m))
    }
}

/// A blade whose edges are to the front and the back.
fn edgewise(outline: &[[f32; 2]]) -> Form {
    Form::plate(outline, 0.03).turned(Vec3::Y, 90.0)
}
