//! The lighting that both paths share, for a texel of the G-buffer. It is no pass: a check runs it
//! on intervals, to learn how far the G-buffer's rounding can move a pixel.

use twinpass_frame::{Frame, Pane};
use twinpass_maths::vector::{Vec2, Vec3, Vec4};
use twinpass_raster::{Image, Lane};

use crate::brdf::surface;
use crate::direction::unit;
use crate::shading::Lighting;

/// What the deferred path stores of one pixel's surface, each as its attachment has it.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs)]
pub struct Stored<F> {
    pub depth: F,
    pub base_colour: Vec4<F>,
    pub normal: Vec4<F>,
    pub material: Vec4<F>,
    pub emission: Vec4<F>,
    /// 1 without ambient occlusion.
    pub openness: F,
    pub baked: Option<Vec4<F>>,
}

/// Lights the texels of one pane.
pub struct Relight<'a>(Lighting<'a>);

impl<'a> Relight<'a> {
    /// For a pane of `frame`, with its shadow map if it has one.
    pub fn new(frame: &'a Frame, pane: &'a Pane, shadow_map: Option<&'a Image>) -> Self {
        Self(Lighting::new(frame, pane, shadow_map))
    }

    /// The radiance at the pixel with this centre, and then the lights' part of it. The sun's share
    /// goes through `store`, as it goes through an attachment.
    pub fn radiance<F: Lane>(
        &self,
        centre: Vec2<F>,
        &Stored { depth, base_colour, normal, material, emission, openness, baked }: &Stored<F>,
        store: impl Fn(F) -> F,
    ) -> [Vec3<F>; 2] {
        let (point, albedo) =
            (self.0.punctual.point_seen(centre, depth), base_colour.xyz() * base_colour.xyz());
        let here = surface(unit(normal.xyz()), albedo, material.x, material.y);
        let share = store(self.0.sun_share(point, here.normal)).min(emission.w);
        // What is stored is the lesser of the two shares, so either may have been rounded.
        let baked = baked.map(|it| it.xyz().extend(store(it.w)));
        let day = self.0.daylight(here, unit(point), share, base_colour.w * openness, baked);
        let lamps = self.0.every_light(here, point);
        [albedo.mix(day + lamps, normal.w) + emission.xyz(), lamps]
    }
}
