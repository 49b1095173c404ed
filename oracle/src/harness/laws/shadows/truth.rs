//! `shadow-truth`: any light on a pixel needs a ray that reaches the sun, and any shade a ray that
//! doesn't, from within the filter's footprint. Shade that is baked has a check of its own.

use std::f64::consts::SQRT_2;

use glam::{DVec2, DVec3, dvec2};

use super::casters::{Caster, Casters, Facet};
use super::chart::{Chart, TENT_TEXELS};
use super::cutout::Grain;
use super::tree::Shaft;
use super::{Receiver, Sun};

/// However small the scene's biases, only what stands this far off a surface may shade it. Anything
/// nearer is the surface itself, and that is acne.
const LEAST_CLEARANCE_TEXELS: f64 = 1.0 / 16.0;
/// A light level may rise through the surface that it stands for only where the cosine of the sun's
/// angle is less than this, whatever the scene says of sinking it.
const GRAZING: f64 = 2.0 / 3.0;

/// Whether no rays account for the receiver's share, in any cascade that serves it.
pub(super) fn is_wrong(
    sun: &Sun,
    casters: &Casters,
    receiver: &Receiver,
    charts: &[Chart],
) -> bool {
    let &Receiver { share, baked_share, normal, .. } = receiver;
    if normal.z < Receiver::EDGE_ON {
        return share > 0.0 && normal.z < -Receiver::EDGE_ON;
    }
    // The reach is the scene's, so a frame whose cascades stop short is held to it.
    let faded = receiver.blend(sun.settings.reach_m);
    let serves = |&at: &usize| {
        let has_begun = at == 0 || receiver.blend(charts[at - 1].end_m()) > 0.0;
        has_begun && (at + 1 == charts.len() || receiver.blend(charts[at].end_m()) < 1.0)
    };
    let serving = (0..charts.len()).filter(serves);
    let footprints = serving.map(|at| Footprint::new(sun, casters, receiver, &charts[at]));
    let is_lit = share > faded + 0.75 * Receiver::STEP;
    let is_shaded = share < baked_share - 0.75 * Receiver::STEP;
    share < faded.min(baked_share) - Receiver::STEP
        || is_lit && !footprints.clone().any(|it| it.has_light())
        || is_shaded && !footprints.clone().any(|it| it.has_shade() || it.has_sliver())
}

/// The disc from which a filter's rays start. It tilts with the receiver.
struct Footprint<'a> {
    casters: &'a Casters<'a>,
    chart: &'a Chart,
    grain: Grain,
    /// The receiver, moved by the scene's biases.
    centre: DVec3,
    slope: DVec2,
    radius_m: f64,
    /// The height that a snapped edge or a rounded depth may gain or lose against the disc.
    rounding_m: f64,
    /// The height, over the centre, of the lowest plane that isn't the receiver's own surface.
    floor_m: f64,
}

impl<'a> Footprint<'a> {
    fn new(sun: &Sun, casters: &'a Casters<'a>, receiver: &Receiver, chart: &'a Chart) -> Self {
        let (grain, slope) = (casters.grain(chart.texel_m), receiver.slope());
        let lift = receiver.normal * (sun.settings.lift_texels * chart.texel_m);
        let offset = lift + DVec3::Z * sun.settings.bias_m;
        let secant = slope.extend(1.0).length();
        let (rounding_m, least_m) =
            (grain.snap_m * secant, LEAST_CLEARANCE_TEXELS * chart.texel_m * secant);
        Self {
            casters,
            chart,
            grain,
            centre: receiver.position + offset,
            slope,
            radius_m: SQRT_2 * TENT_TEXELS * chart.texel_m + grain.snap_m,
            rounding_m,
            floor_m: (least_m - offset.z + slope.dot(offset.truncate())).max(-rounding_m),
        }
    }

    /// Whether a ray reaches the sun. Most that do start at the centre, or under a texel's centre.
    fn has_light(&self) -> bool {
        let foot = |offset: DVec2| {
            let rise_m = self.slope.length() * offset.length();
            self.centre + offset.extend(rise_m + self.rounding_m)
        };
        let is_clear = |offset, nudges: &[DVec2]| {
            let shaft = Shaft { foot: foot(offset), radius_m: 0.0 };
            let stops = |it: &Caster, nudge: &DVec2| self.stops(it, shaft.foot + nudge.extend(0.0));
            !self.casters.any(shaft, |caster| nudges.iter().all(|nudge| stops(caster, nudge)))
        };
        // Snapping may have taken a caster's edge past the texel's centre.
        let corners = [dvec2(-1.0, -1.0), dvec2(1.0, -1.0), dvec2(-1.0, 1.0), dvec2(1.0, 1.0)];
        is_clear(DVec2::ZERO, &[DVec2::ZERO])
            || self.taps().any(|tap| is_clear(tap, &[DVec2::ZERO]))
            || self.taps().any(|tap| is_clear(tap, &corners.map(|it| it * self.grain.snap_m)))
            || self.taps().any(|tap| self.may_open(foot(tap)))
    }

    /// Whether snapping may open a gap at this ray, which is too narrow for a nudged one to find.
    fn may_open(&self, foot: DVec3) -> bool {
        let is_shut = |it: &Caster| {
            self.stops(it, foot) && !it.light().may_part(foot + DVec3::Z * it.sink_m, self.grain)
        };
        !self.casters.any(Shaft { foot, radius_m: 0.0 }, is_shut)
    }

    /// A ray that the full mesh stops may pass the light level, but only within its error of it.
    fn stops(&self, caster: &Caster, foot: DVec3) -> bool {
        let (foot, radius_m) = (foot + DVec3::Z * caster.sink_m, caster.error_m);
        let is_near = |facet: Facet| facet.seen_from(foot).is_within(radius_m);
        let near = Shaft { foot: foot - DVec3::Z * radius_m, radius_m };
        caster.full().stops(foot, self.grain)
            && (caster.light().stops(foot, self.grain) || !caster.light().any(near, is_near))
    }

    /// Whether a ray is stopped, by a full mesh or by what lies within its light level's error.
    fn has_shade(&self) -> bool {
        let secant = self.slope.extend(1.0).length();
        let shaft = |foot: DVec3, radius_m: f64| Shaft {
            foot: foot - DVec3::Z * (self.slope.length() * radius_m),
            radius_m,
        };
        let floor = self.centre + DVec3::Z * self.floor_m;
        self.casters.any(shaft(floor, self.radius_m), |caster| {
            let foot = floor - DVec3::Z * (caster.error_m * (secant - GRAZING.recip()).max(0.0));
            let radius_m = self.radius_m + caster.error_m;
            caster.full().any(shaft(foot, radius_m), |facet| {
                facet.seen_from(foot).over(self.slope).rises_within(radius_m)
                    && (caster.error_m > 0.0 || !facet.is_masked() || self.is_solid(facet))
            })
        })
    }

    fn has_sliver(&self) -> bool {
        self.taps().any(|tap| self.casters.has_sliver(self.centre + tap.extend(0.0), self.grain))
    }

    /// Whether a masked triangle may stop the ray from the centre, or from under a texel's.
    fn is_solid(&self, facet: Facet) -> bool {
        [DVec2::ZERO].into_iter().chain(self.taps()).any(|offset| {
            let triangle = facet.seen_from(self.centre + offset.extend(0.0));
            triangle.is_within(self.grain.snap_m + triangle.rounding_m())
                && facet.outcome(triangle.weights(), self.grain).may_stop
        })
    }

    /// The way from the centre to each texel's centre that lies on the disc. The frame only says
    /// where to look: any ray from the disc would do.
    fn taps(&self) -> impl Iterator<Item = DVec2> {
        let place = self.chart.map_from_sun.transform_point3(self.centre).truncate();
        let offset = move |tap: DVec2| self.chart.sun_from_map.matrix3 * (tap - place).extend(0.0);
        let offsets = Chart::taps(place).into_iter().map(move |tap| offset(tap).truncate());
        offsets.filter(|offset| offset.length() <= self.radius_m)
    }
}
