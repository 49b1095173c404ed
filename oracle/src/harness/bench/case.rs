//! The pieces of work that can be timed.

use std::borrow::Cow;

use twinpass_frame::Frame;
use twinpass_frame::passes::{DEPTH, Pass, SHADOW_MAP, TERRAIN_POSITION};
use twinpass_scene::Planner;

use crate::Error;
use crate::harness::{Settings, Target, samples};

/// A piece of work to time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Case {
    /// The depth prepass of the six ships.
    ShipsDepth,
    /// Every pass of the six ships.
    ShipsFrame,
    /// Every pass of the six ships close to the camera, with levels of detail and shadows.
    ShipsNear,
    /// The same, with the ships from 8 to 200 m away.
    ShipsSpread,
    /// The shadow pass of the spread ships, cast by their full meshes.
    ShipsShadowFull,
    /// The same, cast by their light meshes.
    ShipsShadowLight,
    /// Every pass of the first view of `city`.
    CityFrame,
    /// Every pass of the first view of `lights`.
    LightsFrame,
    /// Every pass of the first view of `crowd`.
    CrowdFrame,
    /// Every pass of the first view of `post`, which has the `campaign` preset.
    PostFrame,
    /// The terrain pass of the last view of `planet`, where the ship has landed.
    PlanetPatches,
}

impl Case {
    /// Every case.
    pub const ALL: &[Self] = &[
        Self::ShipsDepth,
        Self::ShipsFrame,
        Self::ShipsNear,
        Self::ShipsSpread,
        Self::ShipsShadowFull,
        Self::ShipsShadowLight,
        Self::CityFrame,
        Self::LightsFrame,
        Self::CrowdFrame,
        Self::PostFrame,
        Self::PlanetPatches,
    ];

    /// The cases that differ in one thing only, the dearer first.
    pub(super) const PAIRS: [[Self; 2]; 2] =
        [[Self::ShipsNear, Self::ShipsSpread], [Self::ShipsShadowFull, Self::ShipsShadowLight]];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::ShipsDepth => "ships-depth",
            Self::ShipsFrame => "ships-frame",
            Self::ShipsNear => "ships-near",
            Self::ShipsSpread => "ships-spread",
            Self::ShipsShadowFull => "ships-shadow-full",
            Self::ShipsShadowLight => "ships-shadow-light",
            Self::CityFrame => "city-frame",
            Self::LightsFrame => "lights-frame",
            Self::CrowdFrame => "crowd-frame",
            Self::PostFrame => "post-frame",
            Self::PlanetPatches => "planet-patches",
        }
    }

    /// What it times, in one line.
    pub fn about(self) -> &'static str {
        match self {
            Self::ShipsDepth => "The depth prepass of six ships at 3840x2160",
            Self::ShipsFrame => "Every pass of six ships at 3840x2160",
            Self::ShipsNear => "Six near ships, with levels of detail and shadows, at 3840x2160",
            Self::ShipsSpread => "The same ships spread from 8 to 200 m",
            Self::ShipsShadowFull => "The shadow pass of the spread ships' full meshes",
            Self::ShipsShadowLight => "The shadow pass of their light meshes",
            Self::CityFrame => "Every pass of the city at 1920x1080",
            Self::LightsFrame => "Every pass of the 256 lights at 1920x1080",
            Self::CrowdFrame => "Every pass of the 1,000 characters at 1920x1080",
            Self::PostFrame => "Every pass of the campaign preset at 1920x1080",
            Self::PlanetPatches => "Generating the patches that a landed ship sees at 1920x1080",
        }
    }

    /// Its frame, at the size and with the look that `settings` give, if they do.
    pub(super) fn plan(self, settings: &Settings) -> Result<Frame, Error> {
        const FULL_HD: [u32; 2] = [1920, 1080];
        const ULTRA_HD: [u32; 2] = [3840, 2160];
        let (scene, own_size) = match self {
            Self::ShipsDepth | Self::ShipsFrame => (twinpass_demos::ships_bench(), ULTRA_HD),
            Self::ShipsNear => (twinpass_demos::ships_near(), ULTRA_HD),
            Self::ShipsSpread | Self::ShipsShadowFull | Self::ShipsShadowLight => {
                (twinpass_demos::ships_spread(), ULTRA_HD)
            }
            Self::CityFrame => (Target::open("city")?.stage().clone(), FULL_HD),
            Self::LightsFrame => (Target::open("lights")?.stage().clone(), FULL_HD),
            Self::CrowdFrame => (Target::open("crowd")?.stage().clone(), FULL_HD),
            Self::PostFrame => (Target::open("post")?.stage().clone(), FULL_HD),
            Self::PlanetPatches => {
                let (size, look) = (settings.size.or(Some(FULL_HD)), settings.look.clone());
                return Target::open("planet")?.last_frame(&Settings {
                    size,
                    look,
                    ..Settings::default()
                });
            }
        };
        let (scene, size) = (settings.look.load()?.styled(Cow::Owned(scene)), settings.size);
        let size = size.unwrap_or(own_size);
        samples::check_size(scene.shading, size).map_err(Error::Usage)?;
        let mut shot = scene.shot(0, size).expect("each of these scenes has a camera");
        shot.optimisations.light_casters = self != Self::ShipsShadowFull;
        Ok(Planner::new(&scene).frame(&shot))
    }

    /// The passes of its frame that it times.
    pub(super) fn passes(self, frame: &Frame) -> Vec<&'static Pass> {
        match self {
            Self::ShipsDepth => vec![DEPTH.writer()],
            Self::ShipsShadowFull | Self::ShipsShadowLight => vec![SHADOW_MAP.writer()],
            Self::PlanetPatches => vec![TERRAIN_POSITION.writer()],
            _ => frame.passes().collect(),
        }
    }
}
