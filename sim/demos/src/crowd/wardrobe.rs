//! Clothes, armour and hats.

use glam::{Vec3, vec3};

use super::body::{limb, on_arms, on_legs};
use super::form::Form;
use super::skeleton::Bind;
use super::tailor::Stuff::{Cloth, Leather, Metal, Skin};
use super::tailor::{Paint, Tailor};
use crate::kit::circle;

pub const STEEL: Paint = (Metal, 0xd4d8de);
pub const IRON: Paint = (Metal, 0x62646c);
pub const GOLD: Paint = (Metal, 0xf4c44c);
pub const BONE: Paint = (Skin, 0xeee2c0);

impl Tailor {
    /// A pleated skirt, from the belt down to this height.
    pub fn skirt(&mut self, paint: Paint, hem_m: f32) -> &mut Self {
        let flare_m = 0.16 * (1.0 - hem_m);
        let skirt = Form::lathe(&[
            [hem_m + 0.03, 0.0, 0.0, 0.0],
            [hem_m, 0.18 + flare_m, 0.12 + flare_m, 0.0],
            [hem_m + 0.02, 0.2 + flare_m, 0.14 + flare_m, 0.0],
            [0.92, 0.2, 0.138, -0.003],
            [1.03, 0.16, 0.11, 0.0],
        ]);
        let pleated = |it: Vec3| {
            let turn = libm::atan2f(it.x, it.z) / std::f32::consts::TAU;
            let swell = 1.0 + 0.06 * circle(7.0 * turn).x * (1.03 - it.y) / (1.03 - hem_m);
            it * vec3(swell, 1.0, swell)
        };
        self.wear(Bind::Skirt, paint, skirt.warped(pleated))
    }

    pub fn cape(&mut self, colour: u32) -> &mut Self {
        let outline = [
            [0.42, 0.0],
            [0.425, 0.27],
            [0.46, 0.31],
            [1.0, 0.26],
            [1.42, 0.2],
            [1.5, 0.12],
            [1.51, 0.0],
        ];
        let draped = |it: Vec3| {
            let drop_m = 1.51 - it.y;
            let folds_m = 0.022 * drop_m * circle(it.x * 5.5).x;
            it - Vec3::Z * (0.08 + 0.17 * drop_m.sqrt() - 0.9 * it.x * it.x + folds_m)
        };
        self.wear(Bind::Cape, (Cloth, colour), Form::plate(&outline, 0.03).warped(draped))
            .mantle(colour)
    }

    /// A roll of cloth or fur about the neck.
    pub fn mantle(&mut self, colour: u32) -> &mut Self {
        let profile = [
            [1.39, 0.15, 0.11, 0.01],
            [1.42, 0.2, 0.15, 0.0],
            [1.49, 0.175, 0.125, -0.005],
            [1.55, 0.095, 0.088, -0.008],
            [1.545, 0.04, 0.04, 0.0],
        ];
        self.wear(Bind::Trunk, (Cloth, colour), Form::lathe(&profile))
    }

    /// A strap from the right shoulder to the left hip.
    pub fn baldric(&mut self, colour: u32) -> &mut Self {
        let band = Form::lathe(&[
            [-0.035, 0.2, 0.1, 0.0],
            [-0.026, 0.275, 0.15, 0.0],
            [0.026, 0.275, 0.15, 0.0],
            [0.035, 0.2, 0.1, 0.0],
        ]);
        self.wear(
            Bind::Trunk,
            (Leather, colour),
            band.turned(Vec3::Z, -56.0).at([0.0, 1.275, 0.008]),
        )
    }

    /// A device on the chest.
    pub fn badge(&mut self, paint: Paint) -> &mut Self {
        let lozenge =
            Form::plate(&[[-0.095, 0.0], [-0.01, 0.062], [0.01, 0.062], [0.08, 0.0]], 0.03);
        self.wear(Bind::Trunk, paint, lozenge.at([0.0, 1.3, 0.146]))
    }

    /// Plates on the shoulders, of this radius.
    pub fn pauldrons(&mut self, paint: Paint, radius_m: f32) -> &mut Self {
        let profile =
            [[-0.3, 0.0], [-0.42, 1.02], [-0.25, 1.02], [0.15, 0.92], [0.6, 0.55], [0.75, 0.0]];
        let shell = limb(&profile.map(|knot| knot.map(|it| it * radius_m)));
        self.wear(Bind::Arm, paint, on_arms(shell.turned(Vec3::Z, -24.0).at([0.012, 1.445, 0.0])))
    }

    /// Spikes, for large pauldrons.
    pub fn spikes(&mut self) -> &mut Self {
        let spike = |z: f32| {
            Form::tube(&[[0.03, 1.47, z, 0.0], [0.05, 1.51, z, 0.03], [0.11, 1.66, 1.5 * z, 0.0]])
        };
        self.wear(Bind::Arm, BONE, on_arms(spike(-0.04).and(spike(0.04))))
    }

    pub fn bracers(&mut self, paint: Paint) -> &mut Self {
        self.wear(
            Bind::Arm,
            paint,
            on_arms(limb(&[
                [0.9, 0.03],
                [0.915, 0.051],
                [0.97, 0.053],
                [1.07, 0.074],
                [1.085, 0.04],
            ])),
        )
    }

    pub fn knee_plates(&mut self, paint: Paint) -> &mut Self {
        self.wear(Bind::Leg, paint, on_legs(Form::egg([0.0, 0.515, 0.04], [0.066, 0.075, 0.055])))
    }

    pub fn belly(&mut self, paint: Paint) -> &mut Self {
        self.wear(Bind::Trunk, paint, Form::egg([0.0, 1.16, 0.05], [0.185, 0.18, 0.165]))
    }

    pub fn quiver(&mut self) -> &mut Self {
        let slung = |form: Form| form.turned(Vec3::Z, 22.0).at([0.0, 1.26, -0.18]);
        let case = limb(&[[-0.27, 0.0], [-0.25, 0.045], [0.22, 0.06], [0.23, 0.0]]);
        let flight = |x: f32| Form::egg([x, 0.3 - x.abs(), x * x * 20.0], [0.02, 0.09, 0.02]);
        self.wear(Bind::Trunk, (Leather, 0x70421f), slung(case)).wear(
            Bind::Trunk,
            (Cloth, 0xf0ece0),
            slung(flight(-0.03).and(flight(0.0)).and(flight(0.03))),
        )
    }

    /// A helm that hides the face, with a plume.
    pub fn great_helm(&mut self, plume: u32) -> &mut Self {
        let helm = Form::lathe(&[
            [-0.17, 0.0, 0.0, 0.0],
            [-0.16, 0.11, 0.125, 0.005],
            [-0.06, 0.122, 0.145, 0.012],
            [0.05, 0.122, 0.138, 0.004],
            [0.125, 0.085, 0.095, 0.0],
            [0.16, 0.0, 0.0, 0.0],
        ]);
        let slit = Form::egg([0.0, 0.012, 0.05], [0.113, 0.026, 0.107]);
        let ridge = Form::tube(&[
            [0.0, -0.16, 0.135, 0.0],
            [0.0, -0.06, 0.158, 0.013],
            [0.0, 0.06, 0.142, 0.013],
            [0.0, 0.14, 0.075, 0.013],
            [0.0, 0.16, 0.0, 0.0],
        ]);
        let feathers = Form::tube(&[
            [0.0, 0.14, 0.02, 0.0],
            [0.0, 0.24, -0.01, 0.04],
            [0.0, 0.27, -0.12, 0.055],
            [0.0, 0.17, -0.23, 0.042],
            [0.0, 0.02, -0.26, 0.0],
        ]);
        self.wear(Bind::Head, STEEL, helm)
            .wear(Bind::Head, (Cloth, 0x0c0c10), slit)
            .wear(Bind::Head, GOLD, ridge)
            .wear(Bind::Head, (Cloth, plume), feathers)
    }

    /// An open helmet whose brim has this radius.
    pub fn helmet(&mut self, paint: Paint, brim_m: f32) -> &mut Self {
        let shell = limb(&[
            [0.06, 0.0],
            [0.045, brim_m - 0.01],
            [0.056, brim_m],
            [0.085, 0.128],
            [0.14, 0.1],
            [0.18, 0.04],
            [0.195, 0.0],
        ]);
        self.wear(Bind::Head, paint, shell.turned(Vec3::X, -8.0))
    }

    /// Horns for a helmet, which reach this high.
    pub fn horns(&mut self, height_m: f32) -> &mut Self {
        let horn = Form::tube(&[
            [0.08, 0.1, 0.0, 0.0],
            [0.12, 0.11, 0.0, 0.036],
            [0.2, 0.15, 0.01, 0.03],
            [0.215, height_m, 0.04, 0.0],
        ]);
        self.wear(Bind::Head, BONE, horn.paired())
    }

    pub fn hood(&mut self, colour: u32) -> &mut Self {
        let hood = Form::lathe(&[
            [-0.17, 0.07, 0.07, -0.02],
            [-0.1, 0.125, 0.105, -0.035],
            [0.0, 0.138, 0.12, -0.045],
            [0.06, 0.132, 0.145, -0.022],
            [0.1, 0.112, 0.15, -0.012],
            [0.16, 0.06, 0.085, -0.05],
            [0.19, 0.0, 0.0, -0.14],
        ]);
        self.wear(Bind::Head, (Cloth, colour), hood).mantle(colour)
    }

    pub fn pointed_hat(&mut self, colour: u32) -> &mut Self {
        let hat = limb(&[
            [0.07, 0.0],
            [0.05, 0.23],
            [0.065, 0.235],
            [0.095, 0.125],
            [0.25, 0.068],
            [0.4, 0.028],
            [0.48, 0.0],
        ]);
        let drooping = |it: Vec3| it - Vec3::Z * 2.2 * (it.y - 0.22).max(0.0) * (it.y - 0.22);
        let band = limb(&[[0.085, 0.1], [0.098, 0.132], [0.13, 0.116], [0.14, 0.08]]);
        self.wear(Bind::Head, (Cloth, colour), hat.warped(drooping).turned(Vec3::X, -10.0)).wear(
            Bind::Head,
            GOLD,
            band.turned(Vec3::X, -10.0),
        )
    }

    /// A crest of hair, from the brow to the nape.
    pub fn crest(&mut self, colour: u32) -> &mut Self {
        self.wear(Bind::Head, (Cloth, colour), Form::egg([0.0, 0.09, -0.04], [0.03, 0.125, 0.135]))
    }
}
