//! The `galaxy` command.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};
use twinpass::Error;
use twinpass::harness::{self, Settings, SurveyOptions};

use crate::terminal::harmless;

#[derive(Args)]
pub struct Galaxy {
    /// A body's id, or a star's name in the catalogue [default: the system nearest to --near]
    #[arg(value_name = "ID|NAME")]
    body: Option<String>,
    /// A place, in light years from the centre with +Y north [default: the Sun's]
    #[arg(long, value_name = "X,Y,Z", value_parser = place, allow_hyphen_values = true, conflicts_with = "body")]
    near: Option<[f64; 3]>,
    /// Also list the systems within so many light years
    #[arg(long, value_name = "LY")]
    within: Option<f64>,
    /// Another seed gives another galaxy of the same shape
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Real stars, as CSV with the columns of Hipparcos, Gliese or HYG
    #[arg(long, alias = "catalog", value_name = "FILE")]
    catalogue: Option<PathBuf>,
    /// Take the galaxy's shape from a PNG or JPEG of it from above
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
    /// Also draw a map, as a .png file of 1024x1024 or of --size
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// How many light years about the system the map spans [default: the whole galaxy]
    #[arg(long, value_name = "LY", requires = "map")]
    span: Option<f64>,
}

pub fn run(arguments: Galaxy, settings: &Settings) -> Result<Value, Error> {
    let Galaxy { body, near, within, seed, catalogue, image, map, span } = arguments;
    let mut options = SurveyOptions::default();
    (options.body, options.near_ly, options.within_ly) = (body, near, within);
    (options.seed, options.catalogue, options.image) = (seed, catalogue, image);
    let survey = harness::survey(&options)?;
    survey.warnings().iter().for_each(|warning| eprintln!("warning: {}", harmless(warning)));
    if let Some(path) = &map {
        survey.write_map(path, span, settings)?;
    }
    say!("{}", harmless(survey.to_string().trim_end()));
    Ok(json!(survey))
}

fn place(text: &str) -> Result<[f64; 3], &'static str> {
    let numbers = text.trim().trim_matches(['[', ']']).split(',').map(|it| it.trim().parse().ok());
    let place = numbers.collect::<Option<Vec<f64>>>().and_then(|it| it.try_into().ok());
    place.ok_or("give three numbers, such as -26670,68,0")
}
