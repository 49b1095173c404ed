//! Checks that need no golden: each finds the pixels that break a law of any right frame.
//!
//! ```no_run
//! use twinpass::check::{self, Coverage, Depth};
//! # fn test([depth, ids, hdr]: [twinpass::Texels; 3]) {
//! check::finite(&hdr).assert();
//! check::holes(Depth::standard(&depth)).assert();
//! check::prepass_agreement(Depth::standard(&depth), Coverage::of(&ids)).assert();
//! # }
//! ```

mod conventions;
mod finding;
mod stability;

use std::collections::HashMap;

pub use conventions::{Coverage, Depth};
pub use finding::Finding;
#[cfg(feature = "renderer")]
pub(crate) use stability::SAME_HEIGHT_TEXELS;
pub use stability::{ShadowMap, shadow_stability};
use twinpass_picture::checks::{self, Visibility};
use twinpass_picture::{Format, Picture};

use crate::Texels;

/// The texels that hold a NaN or an infinity.
pub fn finite(texels: &Texels) -> Finding {
    let found = checks::not_finite(texels.picture());
    Finding::new("finite", "a NaN or an infinity", texels, found)
}

/// The background that what was drawn surrounds: cracks and pinholes, in a scene that should have
/// no gap. It takes a [`Depth`], or the [`Coverage`] of any other attachment.
///
/// A crack that shows another object is no background, and needs [`holes_in_solids`].
pub fn holes<'a>(drawn: impl Into<Coverage<'a>>) -> Finding {
    let drawn = drawn.into();
    let ids = words_like(drawn.texels, drawn.covered().into_iter().map(u32::from).collect());
    let found = by_layer(drawn.texels, &ids, &ids, &|seen| seen.enclosed_background(|_| true));
    Finding::new("holes", "background with something drawn all round it", drawn.texels, found)
}

/// The pixels that a solid object surrounds, and that show what is behind it.
///
/// `ids` holds each object's id in its first 32 bits. `is_solid` says whether the object with that
/// id is one that nothing should show through, as a sphere is and a ring is not.
///
/// # Panics
///
/// If the two differ in size.
#[track_caller]
pub fn holes_in_solids(depth: Depth, ids: Coverage, is_solid: impl Fn(u32) -> bool) -> Finding {
    same_size("holes", depth.texels, ids.texels);
    // The shared check keeps zero for the background, and a user may have given that to an object.
    let (mut numbers, mut solid) = (HashMap::new(), vec![false]);
    let mut number = |id: u32| {
        *numbers.entry(id).or_insert_with(|| {
            solid.push(is_solid(id));
            solid.len() as u32 - 1
        })
    };
    let objects = ids.texels.picture().texels().zip(ids.covered());
    let objects = objects.map(|(texel, covered)| if covered { number(texel.words[0]) } else { 0 });
    let objects = words_like(ids.texels, objects.collect());
    let found = by_layer(ids.texels, &depth.ranked(), &objects, &|seen| {
        seen.holes(|it| solid[it as usize])
    });
    Finding::new("holes", "a gap in a solid object", ids.texels, found)
}

/// The pixels that a depth prepass covered and a later pass didn't, as happens when that pass
/// tests depth Equal and works its positions out in another way.
///
/// # Panics
///
/// If the two differ in size.
#[track_caller]
pub fn prepass_agreement(prepass: Depth, later: Coverage) -> Finding {
    same_size("prepass-agreement", prepass.texels, later.texels);
    let ids = words_like(later.texels, later.covered().into_iter().map(u32::from).collect());
    let found = Visibility { depth: &prepass.ranked(), ids: &ids }.prepass_disagreements();
    let what = "depth from the prepass, and nothing from the later pass";
    Finding::new("prepass-agreement", what, later.texels, found)
}

fn words_like(texels: &Texels, words: Vec<u32>) -> Picture {
    Picture { format: Format::R32Uint, size: texels.size(), words }
}

/// Runs `find` on each layer alone, so that one doesn't close off another's background.
fn by_layer(
    texels: &Texels,
    depth: &Picture,
    ids: &Picture,
    find: &dyn Fn(Visibility) -> Vec<usize>,
) -> Vec<usize> {
    let size = [ids.size[0], ids.size[1] / texels.layers()];
    let length = ids.len() / texels.layers() as usize;
    let in_layer = |start: usize| {
        let [depth, ids] = &[depth, ids].map(|it| Picture {
            format: it.format,
            size,
            words: it.words[start..][..length].into(),
        });
        find(Visibility { depth, ids }).into_iter().map(move |index| start + index)
    };
    (0..ids.len()).step_by(length).flat_map(in_layer).collect()
}

#[track_caller]
fn same_size(check: &str, depth: &Texels, other: &Texels) {
    let shape = |it: &Texels| {
        format!("{}x{} in {} layers", it.size()[0], it.size()[1] / it.layers(), it.layers())
    };
    let [ours, theirs] = [depth, other].map(shape);
    assert!(ours == theirs, "{check}: the depth is {ours}, and the other attachment {theirs}");
}
