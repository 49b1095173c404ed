//! The output merger, one sample at a time: what becomes of each shaded fragment.

use twinpass_maths::format::Format;
use twinpass_maths::lanes::{Bits, Quad};
use twinpass_raster::batched::{Target, Texels};
use twinpass_raster::convert;

use super::search::Hit;
use super::{Call, Case, Fate, Formats, Fragment, History, Primitive, Sample, Values};

impl Case<'_, '_> {
    /// A pixel's history before any draw.
    pub(super) fn begin(&self, pixel: [u32; 2]) -> History {
        let (targets, [width, height]) = (self.targets, self.targets.size.map(|it| it as usize));
        let colour = |location: usize| targets.colours.get(location).and_then(Option::as_ref);
        let (depth, stencil) = (targets.depth.as_ref(), targets.stencil.as_ref());
        let format = |target: Option<&Target>| target.map(|it| it.format);
        let values = |sample: usize| {
            let index = (sample * height + pixel[1] as usize) * width + pixel[0] as usize;
            let texel =
                |target: Option<&Target>| target.map_or([0; 4], |it| first_texel(it, index));
            Values {
                depth: texel(depth)[0],
                stencil: texel(stencil)[0],
                colours: std::array::from_fn(|location| texel(colour(location))),
            }
        };
        let before: Vec<_> = (0..self.samples()).map(values).collect();
        History {
            pixel,
            rules: self.inquiry.rules,
            formats: Formats {
                depth: format(depth),
                stencil: format(stencil),
                colours: std::array::from_fn(|location| format(colour(location))),
            },
            after: before.clone(),
            before,
            fragments: Vec::new(),
        }
    }
}

/// What a texel holds as the pass begins.
fn first_texel(target: &Target, index: usize) -> [u32; 4] {
    let words: &[u32] = match &target.texels {
        Texels::Stored(words) | Texels::Discarded(words) => words,
        Texels::ReadOnly(words) => words,
    };
    let (mut texel, count) = ([0; 4], target.format.words());
    let source = target.clear.as_ref().map_or(&words[index * count..], |clear| &clear[..]);
    texel[..count].copy_from_slice(&source[..count]);
    texel
}

impl History {
    /// The bits that would store a depth. Without a depth attachment they are zero.
    pub fn store_depth(&self, depth: f32) -> u32 {
        let store = |format: Format| {
            convert::encode_channel(format.channels()[0].encoding, self.rules, Quad([depth; 4]))
        };
        self.formats.depth.map_or(0, |format| store(format).0[0].0)
    }

    /// The depth that some stored bits stand for.
    pub fn load_depth(&self, bits: u32) -> f32 {
        let load = |it: Format| convert::decode_channel(it.channels()[0].encoding, Bits(bits));
        self.formats.depth.map_or(0.0, load)
    }

    /// Whether a sample of `primitive` passes the stencil test, and the value that it leaves.
    pub fn test_stencil(
        &self,
        primitive: &Primitive,
        stored: u32,
        depth_passed: bool,
    ) -> (bool, u32) {
        if self.formats.stencil.is_none() {
            return (true, stored);
        }
        let stencil = primitive.call.state.stencil;
        let face = if primitive.front_facing { stencil.front } else { stencil.back };
        let (passed, left) = stencil.test::<f32>(face, Bits(stored), depth_passed);
        (passed, left.0)
    }

    /// The texel that `stored` becomes, when `call` gives this colour at this location.
    pub fn paint(
        &self,
        call: &Call,
        location: usize,
        colour: [u32; 4],
        stored: [u32; 4],
    ) -> [u32; 4] {
        let state = &call.state.state.colours[location];
        let format = self.formats.colours[location].filter(|_| state.write != [false; 4]);
        format.map_or(stored, |format| {
            let colour = colour.map(|bits| Quad([f32::from_bits(bits); 4]));
            let stored = stored.map(|word| Quad([Bits(word); 4]));
            state.merge::<Quad>(format, self.rules, colour.into(), stored).map(|it| it.0[0].0)
        })
    }

    /// Appends a shaded fragment, and finds its fate.
    pub(super) fn add(&mut self, mut fragment: Fragment, hit: &Hit) {
        let covered = if hit.stopped.is_some() { 0 } else { hit.covered & fragment.doubt.possible };
        for index in (0..self.after.len()).filter(|index| covered >> index & 1 != 0) {
            let before = self.after[index];
            let (fate, after) = self.merge(&fragment, index, before);
            let depth = fragment.outputs.depths[index];
            fragment.samples.push(Sample {
                index,
                depth,
                fate,
                before,
                after,
                overwritten_by: None,
            });
            fragment.fate = fragment.fate.max(fate);
            self.after[index] = after;
            if fate.lived() {
                self.mark_overwritten(&fragment.primitive.call, index);
            }
        }
        self.fragments.push(fragment);
    }

    fn merge(&self, fragment: &Fragment, sample: usize, mut values: Values) -> (Fate, Values) {
        let Fragment { primitive, outputs, .. } = fragment;
        let draw = &primitive.call.state;
        if draw.multisample.mask >> sample & 1 == 0 {
            return (Fate::Masked, values);
        } else if !outputs.kept {
            return (Fate::Discarded, values);
        } else if outputs.sample_mask >> sample & 1 == 0 {
            return (Fate::Masked, values);
        }

        let (depth, test) = (self.store_depth(outputs.depths[sample]), draw.state.depth);
        let depth_passed = self.formats.depth.is_none()
            || test.compare.test(self.load_depth(depth), self.load_depth(values.depth));
        let (stencil_passed, stencil) = self.test_stencil(primitive, values.stencil, depth_passed);
        values.stencil = stencil;
        if !stencil_passed {
            return (Fate::FailedStencil, values);
        } else if !depth_passed {
            return (Fate::FailedDepth, values);
        }

        if test.write {
            values.depth = depth;
        }
        for (location, stored) in values.colours.iter_mut().enumerate() {
            *stored = self.paint(&primitive.call, location, outputs.colours[location], *stored);
        }
        let blends =
            draw.state.colours.iter().any(|it| it.blend.is_some() && it.write != [false; 4]);
        (if blends { Fate::Blended } else { Fate::Written }, values)
    }

    /// Marks the samples that leave no trace, now that the next fragment is drawn over them.
    fn mark_overwritten(&mut self, call: &Call, index: usize) {
        let (next, new) = (self.fragments.len(), &call.state.state);
        for fragment in &mut self.fragments {
            let old = &fragment.primitive.call.state.state;
            let pairs = old.colours.iter().zip(&new.colours);
            let mut written = pairs.filter(|(old, _)| old.write != [false; 4]).peekable();
            let is_replaced = match written.peek() {
                None => old.depth.write && new.depth.write,
                Some(_) => written.all(|(old, new)| {
                    new.blend.is_none() && (0..4).all(|it| new.write[it] || !old.write[it])
                }),
            };
            let lived =
                fragment.samples.iter_mut().filter(|it| it.index == index && it.fate.lived());
            lived.filter(|_| is_replaced).for_each(|it| _ = it.overwritten_by.get_or_insert(next));
        }
    }
}
