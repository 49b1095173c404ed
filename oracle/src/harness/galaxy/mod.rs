//! One system of the procedural galaxy, its neighbours, and a map.

mod map;
mod text;

use std::path::{Path, PathBuf};

use glam::DVec3;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use serde::Serialize;
use twinpass_galaxy::{
    BodyId, Catalogue, Chart, GENERATOR, Galaxy, SUN_LY, SectorId, Site, Star, System,
};
use twinpass_picture::files;

use super::Settings;
use crate::Error;

/// The most neighbours that are listed.
const MOST_NEIGHBOURS: usize = 100_000;
/// The radii within which the nearest system is sought, in turn.
const SEARCHES_LY: [f64; 7] = [1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0];
const MAP_SIZE: [u32; 2] = [1024; 2];
/// What a map may span, and what one of the whole galaxy does.
const MAP_LY: std::ops::RangeInclusive<f64> = 1.0..=500_000.0;
const WHOLE_LY: f64 = 120_000.0;

/// Which galaxy to generate, and what to look at in it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SurveyOptions {
    /// A body's id, or the name of a star in the catalogue. With none, the nearest system is taken.
    pub body: Option<String>,
    /// What that is nearest to, in light years from the centre. By default, the Sun's place.
    pub near_ly: Option<[f64; 3]>,
    /// Also lists the systems within this distance of it.
    pub within_ly: Option<f64>,
    /// Another seed gives another galaxy of the same shape.
    pub seed: u64,
    /// A table of real stars.
    pub catalogue: Option<PathBuf>,
    /// A PNG or a JPEG of a galaxy from above, whose shape it takes.
    pub image: Option<PathBuf>,
}

/// A system and its neighbours. It prints as `galaxy` does, and serialises as its `--json`.
#[derive(Clone, Debug, Serialize)]
pub struct Survey {
    generator: u32,
    seed: u64,
    body: BodyId,
    system: System,
    neighbours: Vec<Neighbour>,
    warnings: Vec<String>,
    #[serde(skip)]
    galaxy: Galaxy,
}

#[derive(Clone, Debug, Serialize)]
struct Neighbour {
    id: BodyId,
    name: Option<String>,
    distance_ly: f64,
    position_ly: DVec3,
    star: Star,
}

/// Generates one system.
///
/// # Errors
/// If a file can't be used, there is no such body, or an option is out of range.
pub fn survey(options: &SurveyOptions) -> Result<Survey, Error> {
    let (galaxy, warnings) = open(options)?;
    let body = match &options.body {
        Some(text) => named(&galaxy, text, options.catalogue.as_deref())?,
        None => nearest(&galaxy, options.near_ly.map_or(SUN_LY, DVec3::from))?,
    };
    let system = galaxy.system(body).map_err(Error::input)?;
    let neighbours = options.within_ly.map(|radius_ly| neighbours(&galaxy, &system, radius_ly));
    let neighbours = neighbours.transpose()?.unwrap_or_default();
    Ok(Survey {
        generator: GENERATOR,
        seed: options.seed,
        body,
        system,
        neighbours,
        warnings,
        galaxy,
    })
}

impl Survey {
    /// The rows of the catalogue that were left out.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Writes a PNG from above, with a ring round the system. It spans `width_ly` about that
    /// system, or else the whole galaxy. Of the settings, only the size is read.
    ///
    /// # Errors
    /// If the width or the size is out of range, or the file can't be written.
    pub fn write_map(
        &self,
        path: &Path,
        width_ly: Option<f64>,
        settings: &Settings,
    ) -> Result<(), Error> {
        settings.validate()?;
        if !path.extension().is_some_and(|it| it.eq_ignore_ascii_case("png")) {
            return Err(Error::file(path, "a map's name must end in .png"));
        }
        if let Some(width_ly) = width_ly.filter(|it| !MAP_LY.contains(it)) {
            let (least, most) = MAP_LY.into_inner();
            return Err(Error::Usage(format!(
                "a map spans from {least} to {most} light years, not {width_ly}"
            )));
        }
        let (size @ [width, height], marked_ly) =
            (settings.size.unwrap_or(MAP_SIZE), self.system.position_ly);
        let view = match width_ly {
            Some(width_ly) => {
                map::View { centre_ly: marked_ly, pixel_ly: width_ly / f64::from(width), size }
            }
            None => map::View {
                centre_ly: DVec3::ZERO,
                pixel_ly: WHOLE_LY / f64::from(width.min(height)),
                size,
            },
        };
        let (pixels, mut bytes) = (map::draw(&self.galaxy, view, marked_ly), Vec::new());
        PngEncoder::new(&mut bytes)
            .write_image(pixels.as_flattened(), width, height, ExtendedColorType::Rgb8)
            .map_err(|cause| Error::file(path, cause.to_string()))?;
        Ok(files::write(path, &bytes)?)
    }
}

fn open(options: &SurveyOptions) -> Result<(Galaxy, Vec<String>), Error> {
    let chart = options.image.as_deref().map(|path| {
        let (size, pixels) = twinpass_scene::import_picture(path).map_err(Error::input)?;
        let chart = Some(Chart::new(size, &pixels)).filter(|it| !it.is_black());
        chart.ok_or_else(|| Error::file(path, "it is black all over, so its galaxy has no stars"))
    });
    let galaxy = Galaxy::new(options.seed, chart.transpose()?);
    let Some(path) = &options.catalogue else { return Ok((galaxy, Vec::new())) };
    let text = twinpass_scene::import_text(path).map_err(Error::input)?;
    let catalogue = Catalogue::parse(&text).map_err(|cause| Error::file(path, cause))?;
    let warnings =
        catalogue.warnings().iter().map(|it| format!("{}: {it}", path.display())).collect();
    Ok((galaxy.with_catalogue(catalogue).map_err(|cause| Error::file(path, cause))?, warnings))
}

fn named(galaxy: &Galaxy, text: &str, catalogue: Option<&Path>) -> Result<BodyId, Error> {
    text.parse().or_else(|cause| {
        galaxy.find(text).ok_or_else(|| match catalogue {
            Some(path) => Error::file(path, format!("it has no star `{text}`; and {cause}")),
            None => {
                Error::Usage(format!("`{text}` is no body: {cause}, and a name needs --catalogue"))
            }
        })
    })
}

fn nearest(galaxy: &Galaxy, place_ly: DVec3) -> Result<BodyId, Error> {
    if SectorId::holding(0, place_ly).is_none() {
        let reach = SectorId::REACH_LY;
        return Err(Error::Usage(format!(
            "{place_ly} is beyond the galaxy, which reaches {reach} each way"
        )));
    }
    let first =
        |&radius_ly: &f64| Some(galaxy.within(place_ly, radius_ly, usize::MAX)?.first()?.id);
    SEARCHES_LY.iter().find_map(first).ok_or_else(|| {
        let [.., most] = SEARCHES_LY;
        Error::Usage(format!(
            "there is no star within {most} light years of {place_ly}; try another --near"
        ))
    })
}

fn neighbours(galaxy: &Galaxy, system: &System, radius_ly: f64) -> Result<Vec<Neighbour>, Error> {
    let [.., most_ly] = SEARCHES_LY;
    if !(0.0..=most_ly).contains(&radius_ly) {
        return Err(Error::Usage(format!(
            "--within is from 0 to {most_ly} light years, not {radius_ly}"
        )));
    }
    let sites =
        galaxy.within(system.position_ly, radius_ly, MOST_NEIGHBOURS + 1).ok_or_else(|| {
            Error::Usage(format!(
                "over {MOST_NEIGHBOURS} systems are within {radius_ly} light years; ask for less"
            ))
        })?;
    let neighbour = |Site { id, position_ly, star, .. }| {
        let (name, distance_ly) =
            (galaxy.name(id).map(Into::into), position_ly.distance(system.position_ly));
        Neighbour { id, name, distance_ly, position_ly, star }
    };
    Ok(sites.into_iter().filter(|site| site.id != system.id).map(neighbour).collect())
}
