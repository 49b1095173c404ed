//! `[post]`, and the top's `shading`.

use std::fmt::Display;

use serde::Deserialize;
use twinpass_frame::Shading;
use twinpass_scene::post::{Dirt, Effect, Lut, Post, Preset, Quality};
use twinpass_studio::document::{Document, Spanned};

use crate::Result;
use crate::forms::choice;

type Word = Spanned<String>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Chain {
    preset: Option<Word>,
    quality: Option<Word>,
    without: Vec<Word>,
    lut: Option<Word>,
    dirt: Option<Word>,
    occlusion: Option<Spanned<Occlusion>>,
    depth_of_field: Option<Spanned<DepthOfField>>,
    motion_blur: Option<Spanned<MotionBlur>>,
    exposure: Option<Spanned<Exposure>>,
    bloom: Option<Spanned<Bloom>>,
    vignette: Option<Spanned<Vignette>>,
    fxaa: Option<Spanned<Fxaa>>,
}

/// Declares each effect's table, whose keys are the numbers among its settings.
macro_rules! effects {
    ($($effect:ident: $table:ident { $($key:ident)* })*) => {
        $(
            #[derive(Deserialize)]
            #[serde(deny_unknown_fields)]
            struct $table { $($key: Option<f32>,)* }
        )*

        impl Chain {
            /// Switches on each effect that has a table, with the numbers that it gives.
            fn tune(&self, post: &mut Post, document: &Document) -> Result<()> {
                $(if let Some(table) = &self.$effect {
                    let settings = post.$effect.get_or_insert_default();
                    $(if let Some(value) = table.get_ref().$key {
                        settings.$key = value.into();
                    })*
                    settings.check().map_err(|it| document.error_at(table.span(), it))?;
                })*
                Ok(())
            }
        }
    };
}

effects! {
    occlusion: Occlusion { radius_m strength }
    depth_of_field: DepthOfField { focal_length_mm f_number focus_m }
    motion_blur: MotionBlur { shutter_deg }
    exposure: Exposure {
        key dark_share bright_share most_down_stops most_up_stops down_half_life_s up_half_life_s
        head_start_s
    }
    bloom: Bloom { scatter dirt_scatter }
    vignette: Vignette { corner_stops }
    fxaa: Fxaa { subpixel }
}

impl Chain {
    pub fn post(&self, document: &Document, names: &mut twinpass_scene::Names) -> Result<Post> {
        let mut post = Post::default();
        if let Some(word) = &self.preset {
            post.choose(named(word, "preset", Preset::ALL, Preset::name, document)?);
        }
        if let Some(word) = &self.quality {
            post.quality = named(word, "quality", Quality::ALL, Quality::name, document)?;
        }
        if let Some(file) = &self.lut {
            let lut = post.grading.insert(read(file, Lut::read, document)?);
            names.give(lut.table(), file.get_ref());
        }
        if let Some(file) = &self.dirt {
            let dirt = read(file, Dirt::read, document)?;
            names.give(dirt.table(), file.get_ref());
            post.bloom.get_or_insert_default().dirt = Some(dirt);
        }
        self.tune(&mut post, document)?;
        for word in &self.without {
            post.switch(named(word, "effect", Effect::ALL, Effect::name, document)?, false);
        }
        Ok(post)
    }
}

pub fn shading(word: Option<&Word>, document: &Document) -> Result<Shading> {
    let chosen = word.map(|it| named(it, "shading", Shading::ALL, Shading::name, document));
    Ok(chosen.transpose()?.unwrap_or_default())
}

/// An effect's table has `_` where its name has `-`, so either will do.
fn named<T: Copy>(
    word: &Word,
    what: &str,
    all: &[T],
    name: fn(T) -> &'static str,
    document: &Document,
) -> Result<T> {
    let choices = Vec::from_iter(all.iter().map(|&it| (name(it), it)));
    let chosen = choice(what, &word.get_ref().replace('_', "-"), &choices);
    chosen.map_err(|problem| document.error_at(word.span(), problem))
}

fn read<T, E: Display>(
    file: &Word,
    read: impl Fn(&std::path::Path) -> std::result::Result<T, E>,
    document: &Document,
) -> Result<T> {
    read(&document.beside(file.get_ref())).map_err(|it| document.error_at(file.span(), it))
}
