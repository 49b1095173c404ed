//! Triangle setup, sixteen at a time and in 32-bit integers whatever a triangle's size.

use twinpass_maths::lanes::{Mask, Packed, Wide, Word};
use twinpass_maths::vector::Vec4;

use super::inlined;
use crate::interpolate::{Basis, Plane};
use crate::{DepthBias, Rect, Rules, window};

/// One word for each of sixteen triangles.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Row(pub [u32; 16]);

impl Row {
    #[inline(always)]
    pub fn of<F: Wide>(words: F::Word) -> Self {
        let mut row = Self::default();
        F::store(words, &mut row.0);
        row
    }

    /// One triangle's word, in every lane.
    #[inline(always)]
    pub fn broadcast<F: Wide>(&self, triangle: usize) -> F::Word {
        F::Word::splat(self.0[triangle % 16])
    }

    /// For each lane, the float of the triangle that it belongs to.
    #[inline(always)]
    pub fn pick<F: Wide>(&self, triangle: F::Word) -> F {
        F::from_bits(F::lookup(&self.0, triangle))
    }
}

/// A [`Plane`] for each of sixteen triangles.
#[derive(Clone, Copy, Default)]
pub(crate) struct Planes(pub [Row; 3]);

impl Planes {
    #[inline(always)]
    pub fn of<F: Wide>(Plane { per_column, per_row, at_origin }: Plane<F>) -> Self {
        Self(inlined!(|part| Row::of::<F>([per_column, per_row, at_origin][part].to_bits())))
    }

    #[inline(always)]
    pub fn broadcast<F: Wide>(&self, triangle: usize) -> Plane<F> {
        let [per_column, per_row, at_origin] =
            inlined!(|part| F::from_bits(self.0[part].broadcast::<F>(triangle)));
        Plane { per_column, per_row, at_origin }
    }

    #[inline(always)]
    pub fn pick<F: Wide>(&self, triangle: F::Word) -> Plane<F> {
        let [per_column, per_row, at_origin] = inlined!(|part| self.0[part].pick(triangle));
        Plane { per_column, per_row, at_origin }
    }
}

/// An edge function for each of sixteen triangles, in a tile's own pixels. It is negative
/// outside the triangle, with the top-left rule folded in.
#[derive(Clone, Copy, Default)]
pub(crate) struct Edges {
    pub per_column: Row,
    pub per_row: Row,
    pub at_origin: Row,
}

impl Edges {
    #[inline(always)]
    pub fn at<F: Wide>(&self, triangle: usize, [column, row]: [F::Word; 2]) -> F::Word {
        self.at_origin.broadcast::<F>(triangle)
            + self.per_column.broadcast::<F>(triangle) * column
            + self.per_row.broadcast::<F>(triangle) * row
    }
}

/// Three [`Edges`] in a form that takes a third of the arithmetic, and fewer loads.
pub(crate) struct ShortEdges {
    /// Of the first two, each as halves of a word: per column, and per row.
    steps: [Row; 2],
    at_origin: [Row; 2],
    /// The steps of a closed outline cancel, so the three functions have one sum everywhere.
    sum: Row,
}

impl ShortEdges {
    /// `None` if a step doesn't fit: that of an edge about 128 pixels long.
    #[inline(always)]
    pub fn new<F: Wide>(edges: &[Edges; 3]) -> Option<Self> {
        let mut all = F::Word::splat(0);
        let steps = inlined!(|edge| {
            let Edges { per_column, per_row, .. } = &edges[edge];
            let (low, high) = (F::load(&per_column.0), F::load(&per_row.0));
            all = all | (low + 0x8000) | (high + 0x8000);
            Row::of::<F>(low & 0xffff | high << 16)
        });
        let [a, b, c] = inlined!(|edge| F::load(&edges[edge].at_origin.0));
        let (at_origin, sum) = ([Row::of::<F>(a), Row::of::<F>(b)], Row::of::<F>(a + b + c));
        (!F::Word::splat(0).lt(all >> 16).any()).then_some(Self { steps, at_origin, sum })
    }

    /// Negative for each pixel outside a triangle. A pixel's column is its low half.
    #[inline(always)]
    pub fn outside<F: Wide>(&self, triangle: usize, pixels: F::Word) -> F::Word {
        let [a, b] = inlined!(|edge| {
            let rise = F::dot_halves(self.steps[edge].broadcast::<F>(triangle), pixels);
            self.at_origin[edge].broadcast::<F>(triangle) + rise
        });
        a | b | (self.sum.broadcast::<F>(triangle) - a - b)
    }
}

/// What it takes to cover sixteen triangles in one tile.
#[derive(Default)]
pub(crate) struct Setup {
    pub edges: [Edges; 3],
    pub depth: Planes,
    pub bias: Row,
    /// The first column and row of blocks, then how many more there are across and down.
    pub blocks: [Row; 4],
}

impl Setup {
    /// `bounds` is the part of the tile at `origin` that may be drawn to.
    #[inline(always)]
    pub fn new<F: Wide>(
        rules: Rules,
        bias: DepthBias,
        window: [Vec4<F>; 3],
        origin: [u32; 2],
        bounds: Rect,
    ) -> Self {
        let snapped = Snapped::new(rules, window);
        let (basis, depths) = (Basis::new(rules, window), inlined!(|corner| window[corner].z));
        Self {
            edges: [
                snapped.edge(0, 1, origin),
                snapped.edge(1, 2, origin),
                snapped.edge(2, 0, origin),
            ],
            depth: Planes::of(basis.plane(depths)),
            bias: Row::of::<F>(basis.bias(bias, depths).to_bits()),
            blocks: blocks::<F>(snapped.bounds(bounds, 0), origin),
        }
    }
}

/// [`Setup::blocks`] for the pixels from `first` to `last`, in the tile at `origin`.
#[inline(always)]
pub(crate) fn blocks<F: Wide>([first, last]: [[F::Word; 2]; 2], origin: [u32; 2]) -> [Row; 4] {
    let first: [F::Word; 2] = inlined!(|axis| (first[axis] - origin[axis]) >> 2);
    let last: [F::Word; 2] = inlined!(|axis| (last[axis] - origin[axis]) >> 2);
    let blocks = [first[0], first[1], last[0] - first[0], last[1] - first[1]];
    inlined!(|part| Row::of::<F>(blocks[part]))
}

/// The corners of sixteen polygons, in sub-pixel steps.
pub(crate) struct Snapped<F: Packed, const CORNERS: usize = 3> {
    pub x: [F::Word; CORNERS],
    pub y: [F::Word; CORNERS],
    /// [`Rules::subpixel_bits`].
    pub bits: u32,
}

impl<F: Wide> Snapped<F> {
    #[inline(always)]
    pub fn new(rules: Rules, window: [Vec4<F>; 3]) -> Self {
        Self::of(rules, inlined!(|corner| [window[corner].x, window[corner].y]))
    }

    #[inline(always)]
    pub fn of(rules: Rules, on_screen: [[F; 2]; 3]) -> Self {
        Self {
            x: inlined!(|corner| window::snap(rules, on_screen[corner][0])),
            y: inlined!(|corner| window::snap(rules, on_screen[corner][1])),
            bits: rules.subpixel_bits,
        }
    }
}

impl<F: Wide, const CORNERS: usize> Snapped<F, CORNERS> {
    /// The first and the last pixel of `within` whose centre lies in each bounding box, or within
    /// `reach` steps of it.
    #[inline(always)]
    pub fn bounds(&self, within: Rect, reach: u32) -> [[F::Word; 2]; 2] {
        let ([mut first, mut last], almost_one) =
            ([[self.x[0], self.y[0]]; 2], (1 << self.bits) - 1);
        for corner in 1..CORNERS {
            let (x, y) = (self.x[corner], self.y[corner]);
            (first, last) = ([first[0].min(x), first[1].min(y)], [last[0].max(x), last[1].max(y)]);
        }
        let first = inlined!(|axis| {
            let first = (first[axis] + (almost_one - reach)).shr_signed(self.bits);
            first.max(F::Word::splat(within.start[axis]))
        });
        let last = inlined!(|axis| {
            (last[axis] + reach).shr_signed(self.bits).min(F::Word::splat(within.end[axis]) - 1)
        });
        [first, last]
    }

    /// The true function is a multiple of a pixel's steps, plus a constant. Dividing it by that
    /// number, rounding down, keeps its sign at every centre and makes it fit.
    #[inline(always)]
    pub fn edge(&self, from: usize, to: usize, origin: [u32; 2]) -> Edges {
        let (x, y, zero) = (self.x[from], self.y[from], F::Word::splat(0));
        let (per_column, per_row) = (self.y[to] - y, x - self.x[to]);
        let top_left = zero.lt(per_column) | per_column.eq(zero) & zero.lt(per_row);

        let whole = [
            zero + origin[0] - x.shr_signed(self.bits),
            zero + origin[1] - y.shr_signed(self.bits),
        ];
        let fraction = (1 << self.bits) - 1;
        let remainder = F::Word::select(top_left, zero, zero - 1)
            - per_column * (x & fraction)
            - per_row * (y & fraction);
        let at_origin =
            saturating_dot::<F>([per_column, per_row], whole) + remainder.shr_signed(self.bits);
        Edges {
            per_column: Row::of::<F>(per_column),
            per_row: Row::of::<F>(per_row),
            at_origin: Row::of::<F>(at_origin),
        }
    }

    /// The same at whichever of up to four samples lies farthest inside, and what to add to that
    /// for each. They are given in sub-pixel steps from the centre.
    #[inline(always)]
    pub fn edge_of_samples(
        &self,
        from: usize,
        to: usize,
        origin: [u32; 2],
        samples: &[[i32; 2]],
    ) -> (Edges, [Row; 4]) {
        let (mut edges, mut shifts) = (Edges::default(), [Row::default(); 4]);
        let mut most = F::Word::splat(i32::MIN as u32);
        for (shift, &[right, down]) in shifts.iter_mut().zip(samples) {
            // Moving the edge the other way brings the sample to the centre.
            let moved = Snapped::<F, 2> {
                x: [self.x[from] - right as u32, self.x[to] - right as u32],
                y: [self.y[from] - down as u32, self.y[to] - down as u32],
                bits: self.bits,
            };
            edges = moved.edge(0, 1, origin);
            *shift = edges.at_origin;
            most = most.max(F::load(&shift.0));
        }
        for shift in &mut shifts[..samples.len()] {
            *shift = Row::of::<F>(F::load(&shift.0) - most);
        }
        (Edges { at_origin: Row::of::<F>(most), ..edges }, shifts)
    }
}

/// The exact dot product of signed integers below 2²³, or ±2³⁰ where it is about that or more.
///
/// Wrapping arithmetic is right whenever the answer fits, and a float estimate says whether it
/// does. An edge function changes by at most ¾·2³⁰ across a tile, so a saturated one keeps its sign.
#[inline(always)]
pub(crate) fn saturating_dot<F: Wide>([a, b]: [F::Word; 2], [c, d]: [F::Word; 2]) -> F::Word {
    let limit = F::splat((1 << 30) as f32);
    let estimate = F::from_int(a) * F::from_int(c) + F::from_int(b) * F::from_int(d);
    F::Word::select(estimate.abs().lt(limit), a * c + b * d, estimate.clamp(-limit, limit).to_int())
}
