//! The flags that draw a target another way.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use twinpass::harness::{Effect, Look, Preset, Quality, Shading};

#[derive(Args)]
#[command(next_help_heading = "Look")]
pub struct Flags {
    /// The effects that follow lighting [default: the scene's own]
    #[arg(long, global = true, ignore_case = true, value_name = "NAME", value_parser = one_of(Preset::ALL, Preset::name))]
    preset: Option<Preset>,
    /// How many samples and levels they take [default: the scene's own, or medium]
    #[arg(long, global = true, ignore_case = true, value_name = "LEVEL", value_parser = one_of(Quality::ALL, Quality::name))]
    quality: Option<Quality>,
    /// Grade by a .cube file
    #[arg(long, global = true, value_name = "FILE")]
    lut: Option<PathBuf>,
    /// Leave these effects out
    #[arg(long, global = true, ignore_case = true, value_name = "EFFECT,…", value_delimiter = ',', value_parser = one_of(Effect::ALL, Effect::name))]
    without: Vec<Effect>,
    /// How opaque surfaces are lit [default: the scene's own, or deferred]
    #[arg(long, global = true, ignore_case = true, value_name = "PATH", value_parser = one_of(Shading::ALL, Shading::name))]
    shading: Option<Shading>,
}

impl Flags {
    pub fn look(&self) -> Look {
        let mut look = Look::default();
        (look.preset, look.quality, look.shading) = (self.preset, self.quality, self.shading);
        (look.lut, look.without) = (self.lut.clone(), self.without.clone());
        look
    }
}

fn one_of<T: Copy + Send + Sync>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().map(|&it| name(it))).map(move |given| {
        let found = all.iter().find(|&&it| name(it).eq_ignore_ascii_case(&given));
        *found.expect("clap has checked it")
    })
}
