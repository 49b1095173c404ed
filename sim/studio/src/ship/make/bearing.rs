//! What a generator can't know: how long the ship is, and which way it faces.

use std::ops::RangeInclusive;

use glam::{DAffine3, DMat3, DVec3};
use twinpass_scene::Bounds;

use super::MakeError;
use super::cut::Source;
use crate::ship::model::points;
use crate::ship::read::REACH_M;

const LENGTHS_M: RangeInclusive<f64> = 0.1..=1000.0;
/// The length of a ship whose model is evidently not in metres.
const USUAL_LENGTH_M: f64 = 12.0;
/// The most that a ship's width or height may be, over its length.
const MOST_BREADTH: f64 = 100.0;

/// How the painted model lies. The default is glTF's: in metres, facing +Z, with +Y up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bearing {
    /// From nose to tail, if the model is to be scaled.
    pub length_m: Option<f64>,
    /// Where its nose points.
    pub forward: Option<DVec3>,
    /// Where its top points, roughly. The default is +Y, or +Z if the nose is along Y.
    pub up: Option<DVec3>,
}

impl Bearing {
    pub(super) fn check(&self) -> Result<(), String> {
        let (least, most) = LENGTHS_M.into_inner();
        match self.length_m.filter(|length_m| !LENGTHS_M.contains(length_m)) {
            Some(it) => Err(format!("the length is {it} m, and must be from {least} to {most}")),
            None => self.turn().map(drop),
        }
    }

    /// Turns and scales `model`. It is centred too, if its origin lies outside it.
    pub(super) fn ship_from_model(
        &self,
        model: &Source,
        warnings: &mut Vec<String>,
    ) -> Result<DAffine3, MakeError> {
        let turn = self.turn().map_err(MakeError::Bearing)?;
        let bounds = Bounds::of(points(model.objects()).map(|point| turn * point));
        let size = 2.0 * bounds.half_size();
        if size.z * MOST_BREADTH <= size.max_element() {
            return Err(model.unfit("it has next to no length; say with `--forward` how it lies"));
        }
        let length_m = self.length_m.unwrap_or_else(|| {
            if LENGTHS_M.contains(&size.z) {
                return size.z;
            }
            warnings.push(format!(
                "the model is {:.3e} units long, so it is scaled to {USUAL_LENGTH_M} m; \
                 `--length` chooses",
                size.z
            ));
            USUAL_LENGTH_M
        });
        let scale = length_m / size.z;
        if size.max_element() * scale > f64::from(REACH_M) / 2.0 {
            return Err(model.unfit("it would be over 5 km across; give a smaller `--length`"));
        }
        let holds_origin = bounds.centre().abs().cmple(bounds.half_size() + size.z / 100.0).all();
        let origin = if holds_origin { DVec3::ZERO } else { bounds.centre() };
        Ok(DAffine3::from_mat3_translation(turn * scale, -origin * scale))
    }

    fn turn(&self) -> Result<DMat3, String> {
        let unit = |way: DVec3, name: &str| {
            way.try_normalize().ok_or_else(|| format!("{name} is {way}, which is no direction"))
        };
        let forward = unit(self.forward.unwrap_or(DVec3::Z), "forward")?;
        let usual_up = if forward.y.abs() > 0.99 { DVec3::Z } else { DVec3::Y };
        let left = unit(self.up.unwrap_or(usual_up), "up")?.cross(forward);
        if left.length() < 0.01 {
            return Err("up and forward lie along one line; give another for either".into());
        }
        let left = left.normalize();
        Ok(DMat3::from_cols(left, forward.cross(left), forward).transpose())
    }
}
