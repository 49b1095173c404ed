//! Follows a pixel through one frozen pass, and puts what the adapter found in the user's terms.

use twinpass_device::history::{self, History, Sample};
use twinpass_device::tape::{self, Output, Place};
use twinpass_device::trace::Shading;
use twinpass_maths::format::Format;
use twinpass_picture::Texel;
use twinpass_raster::batched::Topology;

use super::{
    Change, Explanation, Fate, Fragment, Invocation, Listing, Pass, Value, Vertex, reason,
};
use crate::Error;

/// How many fragments of one pass are traced.
const MOST_TRACED: usize = 32;

/// What is asked.
pub(crate) struct Inquiry<'a> {
    pixel: [u32; 2],
    /// That of the passes to follow.
    size: Option<[u32; 2]>,
    /// The WGSL of modules that wgpu was given as IR.
    pub listing: Listing<'a>,
}

impl Inquiry<'_> {
    pub fn new(pixel: [u32; 2], size: Option<[u32; 2]>) -> Self {
        Self { pixel, size, listing: Listing::default() }
    }

    /// About a pixel of `pass`, which must have it.
    pub fn within(pass: &tape::Pass, pixel @ [x, y]: [u32; 2]) -> Result<Self, Error> {
        let sizes = sizes(pass);
        let size = sizes.iter().copied().find(|&size| holds(size, pixel)).ok_or_else(|| {
            let name = &pass.name;
            Error::Usage(match sizes[..] {
                [[width, height], ..] => {
                    format!("there is no pixel ({x}, {y}) in `{name}`, which is {width}x{height}")
                }
                [] => format!("`{name}` writes no texture; ask for one of its invocations"),
            })
        })?;
        Ok(Self::new(pixel, Some(size)))
    }

    pub fn explanation(&self, passes: Vec<Pass>) -> Explanation {
        Explanation { pixel: self.pixel, size: self.size, passes }
    }

    pub fn follow(&self, frozen: &tape::Pass) -> Pass {
        let mut pass = Pass { name: frozen.name.clone(), ..Pass::default() };
        let sizes = sizes(frozen);
        if !self.size.is_some_and(|size| sizes.contains(&size)) {
            pass.notes.push(match sizes[..] {
                [[width, height], ..] => format!("not followed: it is {width}x{height}"),
                [] => "not followed: it computes buffers".into(),
            });
            return pass;
        }
        let history = frozen.history(self.pixel).unwrap_or_else(|diagnostic| {
            pass.notes.push(format!("its draws can't be followed: {diagnostic}"));
            None
        });
        let is_picture =
            |it: &&Output| Some(it.size) == self.size && !matches!(it.place, Place::Buffer { .. });
        let outputs = frozen.outputs.iter().filter(is_picture);
        pass.outputs = outputs.map(|output| self.outcome(output, history.as_ref())).collect();

        if let Some(history) = &history {
            self.fragments(frozen, history, &mut pass);
        }
        let [x, y] = self.pixel;
        match self.invocations(frozen, [x, y, 0], None) {
            Ok(invocations) => pass.invocations = invocations,
            Err(cause) => pass.notes.push(format!("its WGSL can't be traced: {cause}")),
        }
        pass
    }

    /// The invocation `id` of one dispatch, or else of each that has it.
    pub fn invocations(
        &self,
        frozen: &tape::Pass,
        id: [u32; 3],
        dispatch: Option<usize>,
    ) -> Result<Vec<Invocation>, String> {
        let invocations = frozen.trace_invocation(id, dispatch)?.into_iter().map(|it| Invocation {
            dispatch: it.dispatch,
            trace: Some(self.listing.trace(&it.run)),
            pipeline: it.pipeline,
            id,
        });
        Ok(invocations.collect())
    }

    /// What the pass left is read from the capture itself.
    pub fn outcome(&self, output: &Output, history: Option<&History>) -> Change {
        let ([x, y], words) = (self.pixel.map(|it| it as usize), output.format.words());
        let stored = &output.words()[(y * output.size[0] as usize + x) * words..][..words];
        let words = std::array::from_fn(|index| stored.get(index).copied().unwrap_or(0));
        let before = history.zip(sample_of(output)).and_then(|(history, sample)| {
            history.texel(&history.before[sample], output.place).map(value)
        });
        let after = value((output.format, words));
        Change { output: output.name.clone(), before, source: None, after }
    }

    fn fragments(&self, frozen: &tape::Pass, history: &History, pass: &mut Pass) {
        let all = &history.fragments;
        // Those that got furthest, and of them the latest, are the likeliest to show.
        let mut chosen: Vec<_> = (0..all.len()).collect();
        chosen
            .sort_by_key(|&it| std::cmp::Reverse((all[it].fate.lived(), is_shaded(&all[it]), it)));
        chosen.truncate(MOST_TRACED);
        chosen.sort_unstable();
        let shadings = frozen.trace_fragments(history, &chosen).unwrap_or_else(|cause| {
            pass.notes.push(format!("its WGSL can't be traced: {cause}"));
            Vec::new()
        });
        if all.iter().filter(|it| is_shaded(it)).count() > MOST_TRACED {
            pass.notes.push(format!("only {MOST_TRACED} fragments are traced"));
        }
        if shadings.iter().any(|shading| shading.has_side_effects) {
            pass.notes.push("a shader that writes storage is shown it as the pass found it".into());
        }
        let fragments = all.iter().enumerate().map(|(place, fragment)| {
            let shading = chosen.binary_search(&place).ok().and_then(|it| shadings.get(it));
            self.fragment(frozen, history, fragment, shading)
        });
        pass.fragments = fragments.collect();
    }

    fn fragment(
        &self,
        frozen: &tape::Pass,
        history: &History,
        fragment: &history::Fragment,
        shading: Option<&Shading>,
    ) -> Fragment {
        let history::Fragment { primitive, samples, .. } = fragment;
        let corners = match primitive.call.state.primitives.topology {
            Topology::PointList => 1,
            Topology::LineList | Topology::LineStrip => 2,
            Topology::TriangleList | Topology::TriangleStrip => 3,
        };
        let vertices =
            primitive.vertices[..corners].iter().enumerate().map(|(at, vertex)| Vertex {
                index: vertex.index,
                position: vertex.position,
                trace: shading.map(|shading| self.listing.trace(&shading.vertices[at])),
            });
        let trace = shading.and_then(|it| it.fragment.as_ref()).map(|it| self.listing.trace(it));
        let furthest = samples.iter().find(|sample| sample.fate == fragment.fate);
        let survivors = samples.iter().filter(|sample| sample.fate.lived());
        let successors: Option<Vec<_>> = survivors.map(|sample| sample.overwritten_by).collect();
        let is_multisampled = history.before.len() > 1;
        Fragment {
            draw: primitive.call.index,
            pipeline: primitive.call.pipeline.clone(),
            instance: primitive.instance,
            object: None,
            primitive: primitive.number,
            vertices: vertices.collect(),
            front_facing: primitive.front_facing,
            samples: samples.iter().filter(|_| is_multisampled).map(|it| it.index).collect(),
            depth: furthest.filter(|_| history.formats.depth.is_some()).map(|it| it.depth),
            fate: fate(fragment.fate),
            reason: reason::why(history, fragment, furthest, trace.as_ref()),
            overwritten_by: successors.and_then(|places| places.into_iter().max()),
            changes: frozen.outputs.iter().filter_map(|it| change(history, fragment, it)).collect(),
            trace,
        }
    }
}

/// The size of a render pass, or of each texture that a compute pass writes.
pub(super) fn sizes(pass: &tape::Pass) -> Vec<[u32; 2]> {
    let textures = pass.outputs.iter().filter(|it| matches!(it.place, Place::Texture { .. }));
    pass.size().map_or_else(|| textures.map(|it| it.size).collect(), |size| vec![size])
}

pub(super) fn holds([width, height]: [u32; 2], [x, y]: [u32; 2]) -> bool {
    x < width && y < height
}

fn is_shaded(fragment: &history::Fragment) -> bool {
    fragment.fate >= history::Fate::Discarded
}

fn fate(fate: history::Fate) -> Fate {
    match fate {
        history::Fate::Missed => unreachable!("an exact history has no near misses"),
        history::Fate::Clipped => Fate::Clipped,
        history::Fate::Culled => Fate::Culled,
        history::Fate::Scissored => Fate::Scissored,
        history::Fate::Discarded => Fate::Discarded,
        history::Fate::Masked => Fate::Masked,
        history::Fate::FailedStencil => Fate::FailedStencil,
        history::Fate::FailedDepth => Fate::FailedDepth,
        history::Fate::Written => Fate::Written,
        history::Fate::Blended => Fate::Blended,
    }
}

/// What `fragment` did to `output`, if anything.
fn change(history: &History, fragment: &history::Fragment, output: &Output) -> Option<Change> {
    let index = sample_of(output)?;
    let Sample { before, after, .. } = fragment.samples.iter().find(|it| it.index == index)?;
    let (before, after) =
        (history.texel(before, output.place)?, history.texel(after, output.place)?);
    let source = match output.place {
        Place::Colour { location, .. } if fragment.fate == history::Fate::Blended => {
            let is_float = !output.format.is_integer();
            is_float.then(|| (Format::Rgba32Float, fragment.outputs.colours[location as usize]))
        }
        _ => None,
    };
    (before != after).then(|| Change {
        output: output.name.clone(),
        before: Some(value(before)),
        source: source.map(value),
        after: value(after),
    })
}

/// The sample that `output` holds, if it is an attachment.
fn sample_of(output: &Output) -> Option<usize> {
    match output.place {
        Place::Colour { sample, .. } | Place::Depth { sample } | Place::Stencil { sample } => {
            Some(sample as usize)
        }
        Place::Resolve { .. } | Place::Texture { .. } | Place::Buffer { .. } => None,
    }
}

fn value((format, words): (Format, [u32; 4])) -> Value {
    Value::of(Texel { format, words })
}
