//! Bodies and faces. Heads are modelled about their middle, and the rest where it stands.

use glam::{Vec3, vec3};

use super::form::Form;
use super::skeleton::{ARM_X_M, Bind, FIST, LEG_X_M};
use super::tailor::Stuff::{Cloth, Leather, Metal, Skin};
use super::tailor::{Paint, Tailor};

/// What covers each part of a body.
pub struct Body {
    pub trunk: Paint,
    pub arms: Paint,
    pub hands: Paint,
    pub legs: Paint,
    pub boots: Paint,
}

impl Tailor {
    pub fn body(&mut self, Body { trunk, arms, hands, legs, boots }: Body) -> &mut Self {
        let torso = Form::lathe(&[
            [0.84, 0.0, 0.0, 0.0],
            [0.87, 0.14, 0.09, 0.0],
            [0.96, 0.178, 0.118, -0.005],
            [1.08, 0.152, 0.108, 0.005],
            [1.24, 0.19, 0.135, 0.012],
            [1.37, 0.215, 0.138, 0.008],
            [1.46, 0.2, 0.1, -0.005],
            [1.52, 0.08, 0.065, -0.005],
            [1.53, 0.0, 0.0, -0.005],
        ]);
        let arm = limb(&[
            [0.88, 0.0],
            [0.9, 0.038],
            [0.96, 0.042],
            [1.08, 0.058],
            [1.16, 0.052],
            [1.28, 0.068],
            [1.34, 0.066],
            [1.42, 0.08],
            [1.485, 0.05],
            [1.5, 0.0],
        ]);
        let leg = limb(&[
            [0.3, 0.0],
            [0.32, 0.055],
            [0.42, 0.066],
            [0.52, 0.068],
            [0.76, 0.094],
            [0.92, 0.088],
            [0.99, 0.0],
        ]);
        let fist = Form::egg(FIST.into(), [0.046, 0.062, 0.056]);
        let thumb = Form::egg((FIST + vec3(-0.022, 0.008, 0.046)).into(), [0.021, 0.04, 0.021]);
        let shaft = limb(&[
            [0.03, 0.0],
            [0.05, 0.055],
            [0.15, 0.055],
            [0.33, 0.074],
            [0.38, 0.075],
            [0.41, 0.088],
            [0.445, 0.088],
            [0.45, 0.0],
        ]);
        let foot = Form::egg([0.0, 0.04, 0.06], [0.068, 0.075, 0.15])
            .warped(|it| it.with_y(it.y.max(it.y * 0.1)));
        self.wear(Bind::Trunk, trunk, torso)
            .wear(Bind::Arm, arms, on_arms(arm))
            .wear(Bind::Arm, hands, fist.and(thumb).paired())
            .wear(Bind::Leg, legs, on_legs(leg))
            .wear(Bind::Leg, boots, on_legs(shaft.and(foot)))
    }

    /// A person's head, with brows of the hair's colour.
    pub fn face(&mut self, skin: u32, hair: u32) -> &mut Self {
        let nose = Form::egg([0.0; 3], [0.018, 0.032, 0.02])
            .turned(Vec3::X, -22.0)
            .at([0.0, -0.022, 0.116]);
        let ears = Form::egg([0.107, -0.01, -0.005], [0.013, 0.03, 0.02]).paired();
        let mouth = Form::egg([0.0, -0.074, 0.101], [0.027, 0.006, 0.011]);
        self.wear(Bind::Head, (Skin, skin), skull(0.0).and(nose).and(ears))
            .wear(Bind::Head, (Skin, 0x8a3f35), mouth)
            .eyes(0xf4f0e8, (Cloth, hair), 10.0)
    }

    /// An orc's head: all jaw, tusks and ears, which are this long.
    pub fn snout(&mut self, skin: u32, ear_m: f32) -> &mut Self {
        let jaw = Form::egg([0.0, -0.088, 0.05], [0.102, 0.052, 0.092]);
        let nose = Form::egg([0.0, -0.018, 0.115], [0.032, 0.02, 0.024]);
        let ear = Form::tube(&[
            [0.08, -0.01, 0.0, 0.0],
            [0.115, 0.0, -0.005, 0.034],
            [0.11 + ear_m, 0.4 * ear_m, -0.04, 0.0],
        ]);
        let tusk = Form::tube(&[
            [0.05, -0.085, 0.108, 0.0],
            [0.054, -0.062, 0.124, 0.015],
            [0.068, -0.008, 0.136, 0.0],
        ]);
        let mouth = Form::egg([0.0, -0.058, 0.1], [0.06, 0.012, 0.03]);
        self.wear(Bind::Head, (Skin, skin), skull(0.012).and(jaw).and(nose).and(ear.paired()))
            .wear(Bind::Head, (Skin, 0xf2e8c8), tusk.paired())
            .wear(Bind::Head, (Cloth, 0x2a1512), mouth)
            .eyes(0xffd23c, (Skin, (skin >> 1) & 0x7f7f7f), 22.0)
    }

    /// A beard that hangs this far below the middle of the head, and a moustache.
    pub fn beard(&mut self, hair: u32, length_m: f32) -> &mut Self {
        let beard = Form::lathe(&[
            [-length_m, 0.0, 0.0, 0.135],
            [-length_m * 0.75, 0.06, 0.04, 0.115],
            [-0.11, 0.102, 0.08, 0.055],
            [-0.05, 0.112, 0.075, 0.02],
            [-0.02, 0.0, 0.0, 0.0],
        ]);
        let moustache = Form::tube(&[
            [0.0, -0.05, 0.118, 0.0],
            [0.03, -0.058, 0.122, 0.017],
            [0.075, -0.095, 0.115, 0.0],
        ]);
        self.wear(Bind::Head, (Cloth, hair), beard.and(moustache.paired()))
    }

    /// Hair, round the back of the head.
    pub fn hair(&mut self, hair: u32) -> &mut Self {
        self.wear(Bind::Head, (Cloth, hair), Form::egg([0.0, 0.025, -0.028], [0.116, 0.128, 0.118]))
    }

    /// A belt with a buckle.
    pub fn belt(&mut self, colour: u32) -> &mut Self {
        let belt = Form::lathe(&[
            [0.99, 0.15, 0.1, 0.0],
            [1.005, 0.188, 0.134, 0.0],
            [1.06, 0.176, 0.128, 0.003],
            [1.075, 0.13, 0.09, 0.0],
        ]);
        let buckle = Form::egg([0.0, 1.032, 0.134], [0.042, 0.036, 0.015]);
        self.wear(Bind::Trunk, (Leather, colour), belt).wear(Bind::Trunk, (Metal, 0xf0c050), buckle)
    }

    fn eyes(&mut self, white: u32, brows: Paint, frown_deg: f32) -> &mut Self {
        let brow = Form::egg([0.0; 3], [0.033, 0.0095, 0.014])
            .turned(Vec3::Z, frown_deg)
            .turned(Vec3::Y, 22.0);
        self.wear(
            Bind::Head,
            (Skin, white),
            Form::egg([0.044, 0.012, 0.099], [0.023, 0.019, 0.014]).paired(),
        )
        .wear(
            Bind::Head,
            (Skin, 0x181210),
            Form::egg([0.043, 0.012, 0.109], [0.011, 0.013, 0.007]).paired(),
        )
        .wear(Bind::Head, brows, brow.at([0.046, 0.039, 0.105]).paired())
    }
}

/// Something round about the Y axis, from its radius at each height.
pub fn limb(profile: &[[f32; 2]]) -> Form {
    Form::lathe(&Vec::from_iter(profile.iter().map(|&[y, radius]| [y, radius, radius, 0.0])))
}

/// `form` about each arm.
pub fn on_arms(form: Form) -> Form {
    form.at([ARM_X_M, 0.0, 0.0]).paired()
}

/// `form` about each leg.
pub fn on_legs(form: Form) -> Form {
    form.at([LEG_X_M, 0.0, 0.0]).paired()
}

/// A head on its neck, with this much more jowl and neck than a person's.
fn skull(jowl_m: f32) -> Form {
    let neck = Form::egg([0.0, -0.13, -0.02], [0.054 + jowl_m, 0.09, 0.056 + jowl_m]);
    neck.and(Form::lathe(&[
        [-0.132, 0.0, 0.0, 0.05],
        [-0.12, 0.052 + jowl_m, 0.055, 0.04],
        [-0.07, 0.091 + jowl_m, 0.096, 0.012],
        [0.0, 0.106, 0.114, 0.0],
        [0.06, 0.104, 0.115, -0.002],
        [0.115, 0.066, 0.074, -0.005],
        [0.134, 0.0, 0.0, -0.005],
    ]))
}
