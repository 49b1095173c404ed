//! The buffers of a case, and the ranges of them that its two draws take.

use std::array::from_fn;
use std::fmt;
use std::ops::Range;

use wgpu::{IndexFormat, VertexFormat};

use crate::texels::Random;

const VERTICES: u32 = 48;

#[rustfmt::skip]
const FORMATS: [VertexFormat; 41] = {
    use VertexFormat::*;
    [
        Uint8, Uint8x2, Uint8x4, Sint8, Sint8x2, Sint8x4, Unorm8, Unorm8x2, Unorm8x4, Unorm8x4Bgra,
        Snorm8, Snorm8x2, Snorm8x4, Uint16, Uint16x2, Uint16x4, Sint16, Sint16x2, Sint16x4,
        Unorm16, Unorm16x2, Unorm16x4, Snorm16, Snorm16x2, Snorm16x4, Float16, Float16x2, Float16x4,
        Float32, Float32x2, Float32x3, Float32x4, Uint32, Uint32x2, Uint32x3, Uint32x4,
        Sint32, Sint32x2, Sint32x3, Sint32x4, Unorm10_10_10_2,
    ]
};

pub struct Geometry {
    /// For each vertex, its position in clip space and then a colour.
    pub positions: Vec<[[f32; 4]; 2]>,
    /// For each instance, what it adds to a position.
    pub shifts: Vec<[f32; 4]>,
    pub extra: Extra,
    /// The contents of the extra attribute's buffer.
    pub extra_words: Vec<u32>,
    pub indices: Option<(IndexFormat, Vec<u32>)>,
    pub draws: [Span; 2],
}

/// An attribute of any format.
#[derive(Debug)]
pub struct Extra {
    pub attribute: wgpu::VertexAttribute,
    pub stride: u64,
    pub step_mode: wgpu::VertexStepMode,
}

#[derive(Debug)]
pub struct Span {
    pub elements: Range<u32>,
    pub base_vertex: i32,
    pub instances: Range<u32>,
}

impl Geometry {
    pub fn new(random: &mut Random, primitive: &wgpu::PrimitiveState) -> Self {
        // Some cases stay inside the view, some cross its planes, and some pass the eye.
        let (spread, reach) =
            random.pick(&[(0.4, 0.4), (0.8, 0.1), (0.8, 0.6), (0.8, 0.6), (0.5, 1.5)]);
        let triangles = (0..VERTICES / 3).flat_map(|_| {
            let [x, y, z] = from_fn(|_| random.between(-spread, spread));
            let (centre, scale) = ([x, y, 0.5 + z / 2.0, 1.0], random.between(0.5, 3.0));
            [(); 3].map(|()| {
                let reach = [reach, reach, reach / 2.0, if reach < 0.5 { 0.1 } else { reach }];
                let position = from_fn(|axis| {
                    (centre[axis] + random.between(-1.0, 1.0) * reach[axis]) * scale
                });
                [position, from_fn(|_| random.between(-0.1, 1.1))]
            })
        });
        let positions = triangles.collect();
        let shifts =
            (0..4).map(|_| [0.05, 0.05, 0.02, 0.0].map(|it| random.between(-it, it))).collect();

        let format = random.pick(&FORMATS);
        let offset = u64::from(random.below(4)) * format.size().min(4);
        let tight = (offset + format.size()).next_multiple_of(4);
        let extra = Extra {
            attribute: wgpu::VertexAttribute { format, offset, shader_location: 3 },
            stride: random.pick(&[tight, tight, tight + 8, 0]),
            step_mode: random.pick(&[wgpu::VertexStepMode::Vertex, wgpu::VertexStepMode::Instance]),
        };
        // As halves and as floats, these are neither denormal, nor infinite, nor NaN.
        let is_float = format!("{format:?}").starts_with("Float");
        let words = random.words(VERTICES * (tight as u32 + 8) / 4).into_iter();
        let extra_words =
            words.map(|it| if is_float { it & 0x87ff_87ff | 0x3800_3800 } else { it }).collect();

        let indexed = !random.one_in(3);
        let format = random.pick(&[IndexFormat::Uint16, IndexFormat::Uint32]);
        let indices = (0..VERTICES).map(|place| match random.below(8) {
            0 if primitive.topology.is_strip() => u32::MAX,
            1 => 3 + random.below(VERTICES - 6),
            _ => place.clamp(3, VERTICES - 4),
        });
        let indices =
            indexed.then(|| (primitive.strip_index_format.unwrap_or(format), indices.collect()));
        let draws = from_fn(|_| {
            let (first, instance) = (3 * random.below(6), random.below(2));
            Span {
                elements: first..first + 6 + random.below(24),
                base_vertex: random.pick(&[0, 0, 3, -3]),
                instances: instance..instance + random.pick(&[1, 1, 3]),
            }
        });
        Self { positions, shifts, extra, extra_words, indices, draws }
    }

    /// Cuts each draw down to three vertices.
    pub fn draw_little(&mut self) {
        for Span { elements, instances, .. } in &mut self.draws {
            (elements.end, instances.end) = (elements.start + 3, instances.start + 1);
        }
    }

    /// Moves each vertex to where no instance of it needs clipping.
    pub fn keep_in_view(&mut self) {
        for [[x, y, z, w], _] in &mut self.positions {
            *w = w.abs().max(1.0);
            [x, y].into_iter().for_each(|it| *it %= 0.94 * *w);
            *z = 0.03 + z.abs() % (0.94 * *w);
        }
    }

    /// Moves each vertex, for every instance, well inside its 4×4 block of a picture of this size.
    /// Those in one block then coincide.
    pub fn keep_off_blocks(&mut self, size: [u32; 2]) {
        self.keep_in_view();
        self.shifts.iter_mut().for_each(|shift| shift[..2].fill(0.0));
        for [position, _] in &mut self.positions {
            let w = position[3];
            for (part, pixels) in position.iter_mut().zip(size.map(|side| side as f32)) {
                let block = ((*part / w + 1.0) * pixels / 8.0).floor();
                let pixel = 4.0 * block + 1.6 + (block * 0.618).fract() * 0.8;
                *part = (2.0 * pixel / pixels - 1.0) * w;
            }
        }
    }
}

impl fmt::Debug for Geometry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let indices = self.indices.as_ref().map(|it| it.0);
        write!(f, "{:?}, indices: {indices:?}, {:?}", self.extra, self.draws)
    }
}
