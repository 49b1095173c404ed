//! A pass's attachments, held for as long as it runs.

use twinpass_maths::format::{Encoding, Format};
use twinpass_maths::lanes::Quad;
use twinpass_raster::batched::{Draw, Target, Targets, Texels};
use twinpass_raster::{Rules, convert};

use crate::command::{Attachments, Colour, DepthStencil, Operations};
use crate::texel::{self, Aspect, Snapshot, View};

pub struct Held {
    size: [u32; 2],
    samples: u32,
    depth: Option<Picture>,
    stencil: Option<Picture>,
    colours: Vec<Option<Picture>>,
}

/// One aspect of one attachment.
struct Picture {
    format: Format,
    memory: Memory,
    clear: Option<[u32; 4]>,
    resolve: Option<texel::Target>,
}

enum Memory {
    Stored(texel::Target),
    Discarded(texel::Target),
    /// Shaders may be sampling it.
    ReadOnly(Snapshot),
}

impl Held {
    pub fn take(attachments: &Attachments, draws: &[Draw], rules: Rules) -> Self {
        let Attachments { size, samples, ref colours, ref depth_stencil } = *attachments;
        let mut held = Self { size, samples, depth: None, stencil: None, colours: Vec::new() };
        if let Some(DepthStencil { view, depth, stencil }) = depth_stencil {
            let written = draws.iter().any(|draw| draw.state.depth.write);
            held.depth =
                Picture::take(view, (Aspect::Depth, 0), depth, written, |&value, format| {
                    encode(format, rules, [f64::from(value); 4])
                });
            let written = draws.iter().any(|draw| draw.stencil.writes());
            held.stencil =
                Picture::take(view, (Aspect::Stencil, 0), stencil, written, |value, _| {
                    [value & 0xff; 4]
                });
        }
        held.colours.extend(colours.iter().map(|colour| {
            let Colour { view, depth_slice, resolve, operations } = colour.as_ref()?;
            let part = (Aspect::Colour, depth_slice.unwrap_or(0));
            let picture = Picture::take(view, part, operations, true, |it, format| {
                encode(format, rules, [it.r, it.g, it.b, it.a])
            })?;
            Some(Picture {
                resolve: resolve.as_ref().map(|it| it.target(Aspect::Colour, 0)),
                ..picture
            })
        }));
        held
    }

    pub fn targets(&mut self) -> Targets<'_> {
        Targets {
            size: self.size,
            samples: self.samples,
            depth: self.depth.as_mut().map(Picture::target),
            stencil: self.stencil.as_mut().map(Picture::target),
            colours: self.colours.iter_mut().map(|it| it.as_mut().map(Picture::target)).collect(),
        }
    }
}

impl Picture {
    /// `None` if the view lacks the aspect. `written` says whether a draw may change it.
    fn take<T>(
        view: &View,
        (aspect, slice): (Aspect, u32),
        operations: &Operations<T>,
        written: bool,
        texel: impl FnOnce(&T, Format) -> [u32; 4],
    ) -> Option<Self> {
        let format = view.format(aspect)?;
        let clear = operations.clear.as_ref().map(|value| texel(value, format));
        let memory = match (written || clear.is_some(), operations.store) {
            (false, _) => Memory::ReadOnly(view.read(aspect, slice)),
            (true, false) => Memory::Discarded(view.target(aspect, slice)),
            (true, true) => Memory::Stored(view.target(aspect, slice)),
        };
        Some(Self { format, memory, clear, resolve: None })
    }

    fn target(&mut self) -> Target<'_> {
        let texels = match &mut self.memory {
            Memory::Stored(words) => Texels::Stored(words),
            Memory::Discarded(words) => Texels::Discarded(words),
            Memory::ReadOnly(words) => Texels::ReadOnly(words),
        };
        Target {
            format: self.format,
            texels,
            clear: self.clear,
            resolve: self.resolve.as_deref_mut(),
        }
    }
}

/// The texel that a shader would leave by writing `value`.
fn encode(format: Format, rules: Rules, value: [f64; 4]) -> [u32; 4] {
    let value = value.map(|part| match format.channels()[0].encoding {
        Encoding::SmallUint(_) | Encoding::Uint => f32::from_bits(part as u32),
        Encoding::SmallSint(_) | Encoding::Sint => f32::from_bits((part as i32).cast_unsigned()),
        _ => part as f32,
    });
    let value = value.map(|part| Quad([part; 4]));
    convert::encode(format, rules, value.into()).map(|word| word.0[0].0)
}
