//! What a pass writes, as named pictures.

use std::collections::HashSet;
use std::fmt;

use naga::{Handle, Module, ScalarKind, Type, TypeInner};
use twinpass_maths::format::Format;

use super::{Work, distinct, label_or};
use crate::bindings::Entry;
use crate::buffer::Slice;
use crate::texel::{Part, Snapshot};

/// The most words in a row of a buffer's picture.
const BUFFER_WIDTH: usize = 1024;

/// One picture that a pass wrote.
#[derive(Clone)]
pub struct Output {
    /// Its texture's or buffer's label, made distinct from those of the pass's other outputs.
    pub name: String,
    /// Where the pass had it.
    pub place: Place,
    /// How a texel's words are laid out.
    pub format: Format,
    /// A storage texture's layers are stacked downwards. A buffer's words fill rows of up to 1,024,
    /// and zeros end the last.
    pub size: [u32; 2],
    /// How many layers or slices are stacked.
    pub layers: u32,
    /// How many texels there are, leaving out those zeros.
    pub count: usize,
    /// Whether the pass threw it away at its end. It is recorded all the same.
    pub discarded: bool,
    pub(super) words: Snapshot,
}

/// Where a pass has an attachment, or first binds something that it may write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are WebGPU's")]
pub enum Place {
    Colour { location: u32, sample: u32 },
    Resolve { location: u32 },
    Depth { sample: u32 },
    Stencil { sample: u32 },
    Texture { group: u32, binding: u32 },
    Buffer { group: u32, binding: u32 },
}

/// Memory that a pass may write. It gives an output for each sample.
pub(super) struct Target<'a> {
    name: String,
    place: Place,
    format: Format,
    discarded: bool,
    pub memory: Memory<'a>,
}

pub(super) enum Memory<'a> {
    Texture(Part<'a>),
    /// From the first byte that the pass binds for writing to the last.
    Buffer(Slice),
}

impl Output {
    /// Its texels in reading order, with [`Format::words`] words for each.
    pub fn words(&self) -> &[u32] {
        &self.words
    }
}

impl fmt::Debug for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {:?} {:?}", self.name, self.format, self.size)
    }
}

impl Place {
    /// What to call it if it has no label: `colour`, `colour 1`, `resolve`, `depth` or `stencil`.
    pub fn role(self) -> String {
        match self {
            Self::Colour { location: 0, .. } => "colour".into(),
            Self::Colour { location, .. } => format!("colour {location}"),
            Self::Resolve { location: 0 } => "resolve".into(),
            Self::Resolve { location } => format!("resolve {location}"),
            Self::Depth { .. } => "depth".into(),
            Self::Stencil { .. } => "stencil".into(),
            Self::Texture { group, binding } | Self::Buffer { group, binding } => {
                format!("group {group} binding {binding}")
            }
        }
    }

    pub(super) fn at_sample(self, sample: u32) -> Self {
        match self {
            Self::Colour { location, .. } => Self::Colour { location, sample },
            Self::Depth { .. } => Self::Depth { sample },
            Self::Stencil { .. } => Self::Stencil { sample },
            _ => self,
        }
    }
}

impl Work {
    /// What its targets now hold.
    pub fn outputs(&self) -> Vec<Output> {
        let (mut outputs, mut names) = (Vec::new(), HashSet::new());
        for target in self.targets() {
            let Target { place, format, discarded, .. } = target;
            let name = distinct(&target.name, |name| names.contains(name));
            let ((size, words), samples) = (target.memory.read(), target.memory.samples());
            let length = words.len() / samples as usize;
            let (layers, count) = match &target.memory {
                Memory::Texture(part) => (part.layers.len() as u32, length / format.words()),
                Memory::Buffer(slice) => (1, slice.bytes.len() / 4),
            };
            outputs.extend((0..samples).map(|sample| Output {
                name: if samples > 1 { format!("{name} sample {sample}") } else { name.clone() },
                place: place.at_sample(sample),
                format,
                size,
                layers,
                count,
                discarded,
                words: words.slice(sample as usize * length..(sample as usize + 1) * length),
            }));
            names.insert(name);
        }
        outputs
    }

    pub(super) fn targets(&self) -> Vec<Target<'_>> {
        let written = self.attachments().into_iter().filter(|attached| attached.written);
        let attachments = written.filter_map(|attached| {
            Some(Target {
                name: attached.name(),
                place: attached.place,
                format: attached.view.format(attached.aspect)?,
                discarded: !attached.stored,
                memory: Memory::Texture(attached.part()),
            })
        });
        let mut targets: Vec<_> = attachments.collect();
        for used in self.uses().filter(|used| used.is_written()) {
            let [group, binding] = used.at;
            let (label, place, format, memory) = match used.entry {
                Entry::Buffer { slice, .. } => (
                    slice.buffer.label.to_string(),
                    Place::Buffer { group, binding },
                    word_format(&used.code.module.ir, used.global.ty),
                    Memory::Buffer(slice.clone()),
                ),
                Entry::Texture { view, .. } => {
                    let part = view.bound_parts().next().expect("a view has a level");
                    let place = Place::Texture { group, binding };
                    (part.name(), place, view.bound_aspect().1, Memory::Texture(part))
                }
                Entry::Sampler(_) => continue,
            };
            if !targets.iter_mut().any(|target| target.memory.absorb(&memory)) {
                let name = label_or(&label, used.variable());
                targets.push(Target { name, place, format, discarded: false, memory });
            }
        }
        targets
    }
}

impl Memory<'_> {
    pub fn samples(&self) -> u32 {
        match self {
            Self::Texture(part) => part.texture.descriptor.samples,
            Self::Buffer(_) => 1,
        }
    }

    /// Takes in `other` if that is the same pictures, or more of the same buffer.
    fn absorb(&mut self, other: &Self) -> bool {
        match (self, other) {
            (Self::Texture(ours), Self::Texture(theirs)) => {
                ours.identity() == theirs.identity() && ours.layers == theirs.layers
            }
            (Self::Buffer(Slice { buffer, bytes }), Self::Buffer(theirs))
                if buffer.identity() == theirs.buffer.identity() =>
            {
                *bytes = bytes.start.min(theirs.bytes.start)..bytes.end.max(theirs.bytes.end);
                true
            }
            _ => false,
        }
    }

    /// The size of a picture, and the words of one for each sample.
    fn read(&self) -> ([u32; 2], Snapshot) {
        match self {
            Self::Texture(part) => {
                let [width, height] = part.size();
                ([width, height * part.layers.len() as u32], part.words().trimmed())
            }
            Self::Buffer(slice) => {
                let mut words = slice.words();
                let width = words.len().clamp(1, BUFFER_WIDTH);
                let height = words.len().div_ceil(width).max(1);
                words.resize(width * height, 0);
                ([width as u32, height as u32], words.into())
            }
        }
    }
}

/// The format of each word of a buffer: that of all its scalars, or else plain bits.
fn word_format(module: &Module, ty: Handle<Type>) -> Format {
    match &module.types[ty].inner {
        TypeInner::Array { base, .. } => word_format(module, *base),
        TypeInner::Struct { members, .. } => {
            let formats = members.iter().map(|member| word_format(module, member.ty));
            let common = formats.reduce(|a, b| if a == b { a } else { Format::R32Uint });
            common.unwrap_or(Format::R32Uint)
        }
        TypeInner::Atomic(scalar) if scalar.kind == ScalarKind::Sint => Format::R32Sint,
        plain => match plain.scalar_kind() {
            Some(ScalarKind::Float) => Format::R32Float,
            Some(ScalarKind::Sint) => Format::R32Sint,
            _ => Format::R32Uint,
        },
    }
}
