//! The operations that treat each lane alone, defined once for the machine and for folding.

use twinpass_maths::lanes::{Bits, Packed, Quad, Word};
use twinpass_maths::portable;

/// A pure operation on up to three values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Copy,
    /// Makes every NaN the same one: CPUs differ in which one their arithmetic gives.
    Canonical,
    /// Marks bits as a float that no arithmetic made, so that [`Self::Canonical`] spares them.
    Reinterpret,

    FAdd,
    FSub,
    FMul,
    FDiv,
    FMin,
    FMax,
    FNeg,
    FAbs,
    /// `a·b + c`, rounded twice, as are the next two.
    MulAdd,
    /// `a·b − c`.
    MulSub,
    /// `c − a·b`.
    SubMul,
    Sqrt,
    Floor,
    Round,
    Exp2,
    Log2,
    Sin,
    Cos,
    Dpdx,
    Dpdy,

    /// `Exact::to_int`, for a value that is known to fit.
    Truncate,
    ToI32,
    ToU32,
    FromI32,
    FromU32,

    Add,
    Sub,
    Mul,
    And,
    Or,
    Xor,
    Shl,
    UShr,
    SShr,
    UMin,
    UMax,
    SMin,
    SMax,
    UDiv,
    SDiv,
    URem,
    SRem,
    LeadingZeros,
    TrailingZeros,
    CountOnes,
    Reverse,

    FLess,
    FLessEqual,
    FEqual,
    ULess,
    SLess,
    Equal,

    /// One of two words, by a mask.
    Select,
    /// One of two masks, by a third: all of Boolean logic in one operation.
    Choose,
    /// Every lane of each quad that the mask has a lane of.
    Quads,

    // What others become when they are [turned](Self::turned).
    FSubFrom,
    FDivInto,
    AddProduct,
    SubFromProduct,
    SubProduct,
    FGreater,
    FGreaterEqual,
    Reject,
}

/// Where an [`Op`] finds its operands and leaves its result.
pub trait Operands<F: Packed> {
    fn one(self, operation: impl Fn(F::Word) -> F::Word);
    fn two(self, operation: impl Fn(F::Word, F::Word) -> F::Word);
    fn three(self, operation: impl Fn(F::Word, F::Word, F::Word) -> F::Word);
    /// For a long operation, which would swell the interpreter's loop.
    fn one_apart(self, operation: impl Fn(F::Word) -> F::Word);
    /// For what the lane types lack, and the compiler can vectorise or nothing can.
    fn scalars(self, operation: impl Fn(u32, u32) -> u32);
    fn compare(self, operation: impl Fn(F::Word, F::Word) -> F::Mask);
    /// The first word where the mask is `keeps_where`, and the second elsewhere.
    fn select(self, keeps_where: bool);
    fn masks(self, operation: impl Fn([u64; 3]) -> u64);
}

impl Op {
    /// Does the operation.
    #[inline(always)]
    pub fn evaluate<F: Packed>(self, operands: impl Operands<F>) {
        macro_rules! on {
            ($method:ident, |$($x:ident),+| $result:expr) => {
                operands.$method(#[inline(always)] |$($x),+| $result)
            };
        }
        macro_rules! on_floats {
            ($method:ident, |$($x:ident),+| $result:expr) => {
                on!($method, |$($x),+| { $(let $x = F::from_bits($x);)+ $result })
            };
        }
        macro_rules! floats {
            ($method:ident, |$($x:ident),+| $result:expr) => {
                on_floats!($method, |$($x),+| F::to_bits($result))
            };
        }
        match self {
            Self::Copy | Self::Reinterpret => on!(one, |a| a),
            Self::Canonical => floats!(one, |a| F::select(a.eq(a), a, F::splat(NAN))),

            Self::FAdd => floats!(two, |a, b| a + b),
            Self::FSub => floats!(two, |a, b| a - b),
            Self::FMul => floats!(two, |a, b| a * b),
            Self::FDiv => floats!(two, |a, b| a / b),
            Self::FMin => floats!(two, |a, b| a.min(b)),
            Self::FMax => floats!(two, |a, b| a.max(b)),
            Self::FNeg => floats!(one, |a| -a),
            Self::FAbs => floats!(one, |a| a.abs()),
            Self::MulAdd => floats!(three, |a, b, c| a * b + c),
            Self::MulSub => floats!(three, |a, b, c| a * b - c),
            Self::SubMul => floats!(three, |a, b, c| c - a * b),
            Self::Sqrt => floats!(one, |a| a.sqrt()),
            Self::Floor => floats!(one, |a| a.floor()),
            Self::Round => floats!(one, |a| a.round()),
            Self::Exp2 => floats!(one_apart, |a| portable::exp2(a)),
            Self::Log2 => floats!(one_apart, |a| portable::log2(a)),
            Self::Sin => floats!(one_apart, |a| portable::sin(a)),
            Self::Cos => floats!(one_apart, |a| portable::cos(a)),
            Self::Dpdx => floats!(one, |a| a.dpdx()),
            Self::Dpdy => floats!(one, |a| a.dpdy()),

            Self::Truncate => on_floats!(one, |a| a.to_int()),
            Self::ToI32 => on_floats!(one, |a| portable::to_i32(a)),
            Self::ToU32 => on_floats!(one, |a| portable::to_u32(a)),
            Self::FromI32 => on!(one, |a| F::from_int(a).to_bits()),
            Self::FromU32 => on!(one, |a| portable::from_u32::<F>(a).to_bits()),

            Self::Add => on!(two, |a, b| a + b),
            Self::Sub => on!(two, |a, b| a - b),
            Self::Mul => on!(two, |a, b| a * b),
            Self::And => on!(two, |a, b| a & b),
            Self::Or => on!(two, |a, b| a | b),
            Self::Xor => on!(two, |a, b| a ^ b),
            Self::Shl => on!(scalars, |a, b| a.wrapping_shl(b)),
            Self::UShr => on!(two, |a, b| a.shr_each(b & 31)),
            Self::SShr => on!(scalars, |a, b| (a as i32).wrapping_shr(b) as u32),
            Self::UMin => on!(two, |a, b| (a ^ SIGN).min(b ^ SIGN) ^ SIGN),
            Self::UMax => on!(two, |a, b| (a ^ SIGN).max(b ^ SIGN) ^ SIGN),
            Self::SMin => on!(two, |a, b| a.min(b)),
            Self::SMax => on!(two, |a, b| a.max(b)),
            // WGSL's rule for a division by zero, or one that overflows, is to divide by one.
            Self::UDiv => on!(scalars, |a, b| a.checked_div(b).unwrap_or(a)),
            Self::SDiv => on!(scalars, |a, b| signed(i32::checked_div, a, b).unwrap_or(a)),
            Self::URem => on!(scalars, |a, b| a.checked_rem(b).unwrap_or(0)),
            Self::SRem => on!(scalars, |a, b| signed(i32::checked_rem, a, b).unwrap_or(0)),
            Self::LeadingZeros => on!(scalars, |a, _b| a.leading_zeros()),
            Self::TrailingZeros => on!(scalars, |a, _b| a.trailing_zeros()),
            Self::CountOnes => on!(scalars, |a, _b| a.count_ones()),
            Self::Reverse => on!(scalars, |a, _b| a.reverse_bits()),

            Self::FLess => on_floats!(compare, |a, b| a.lt(b)),
            Self::FLessEqual => on_floats!(compare, |a, b| a.le(b)),
            Self::FEqual => on_floats!(compare, |a, b| a.eq(b)),
            Self::ULess => on!(compare, |a, b| (a ^ SIGN).lt(b ^ SIGN)),
            Self::SLess => on!(compare, |a, b| a.lt(b)),
            Self::Equal => on!(compare, |a, b| a.eq(b)),

            Self::Select => operands.select(true),
            Self::Choose => operands.masks(|[mask, yes, no]| mask & yes | !mask & no),
            Self::Quads => operands.masks(|[mask, ..]| whole_quads(mask)),

            Self::FSubFrom => floats!(two, |b, a| a - b),
            Self::FDivInto => floats!(two, |b, a| a / b),
            Self::AddProduct => floats!(three, |c, a, b| a * b + c),
            Self::SubFromProduct => floats!(three, |c, a, b| a * b - c),
            Self::SubProduct => floats!(three, |c, a, b| c - a * b),
            Self::FGreater => on_floats!(compare, |b, a| a.lt(b)),
            Self::FGreaterEqual => on_floats!(compare, |b, a| a.le(b)),
            Self::Reject => operands.select(false),
        }
    }

    /// The result for operands that are the same in every lane. A mask is all zeros or all ones.
    pub fn fold(self, operands: [u32; 3]) -> u32 {
        let mut result = 0;
        self.evaluate(Folder { operands, result: &mut result });
        if self.can_make_nan() && f32::from_bits(result).is_nan() { NAN.to_bits() } else { result }
    }

    pub fn gives_mask(self) -> bool {
        use Op::*;
        matches!(self, FLess | FLessEqual | FEqual | ULess | SLess | Equal | Choose | Quads)
            || matches!(self, FGreater | FGreaterEqual)
    }

    pub fn commutes(self) -> bool {
        use Op::*;
        matches!(self, FAdd | FMul | FEqual | Add | Mul | And | Or | Xor | Equal)
    }

    /// The operation that gives the same when its last word comes first.
    pub fn turned(self) -> Option<Self> {
        use Op::*;
        Some(match self {
            FSub => FSubFrom,
            FDiv => FDivInto,
            MulAdd => AddProduct,
            MulSub => SubFromProduct,
            SubMul => SubProduct,
            FLess => FGreater,
            FLessEqual => FGreaterEqual,
            Select => Reject,
            UMin | UMax | SMin | SMax => self,
            _ => return self.commutes().then_some(self),
        })
    }

    /// Whether the sign and the payload of a NaN operand can show only in a NaN of its own making.
    pub fn takes_all_nans_alike(self) -> bool {
        use Op::*;
        self.can_make_nan() || matches!(self, FLess | FLessEqual | FEqual | ToI32 | ToU32)
    }

    /// Whether they can show only in a NaN that it hands on.
    pub fn passes_nans_on(self) -> bool {
        use Op::*;
        matches!(self, Copy | Canonical | Reinterpret | FNeg | FAbs | FMin | FMax | Select)
    }

    /// Whether it can give a NaN whose sign and payload the CPU chooses.
    pub fn can_make_nan(self) -> bool {
        use Op::*;
        matches!(self, FAdd | FSub | FMul | FDiv | MulAdd | MulSub | SubMul | Sqrt | Floor | Round)
            || matches!(self, Exp2 | Log2 | Sin | Cos | Dpdx | Dpdy)
    }
}

/// Every lane of each quad that `mask` has a lane of.
#[inline(always)]
pub fn whole_quads(mask: u64) -> u64 {
    let pairs = mask | mask >> 2;
    ((pairs | pairs >> 1) & (u64::MAX / 15)) * 15
}

const SIGN: u32 = 1 << 31;
const NAN: f32 = f32::from_bits(0x7fc0_0000);

#[inline(always)]
fn signed(operation: fn(i32, i32) -> Option<i32>, a: u32, b: u32) -> Option<u32> {
    operation(a as i32, b as i32).map(i32::cast_unsigned)
}

type Words = Quad<Bits>;

/// Evaluates on one quad, all of whose lanes are alike.
struct Folder<'a> {
    operands: [u32; 3],
    result: &'a mut u32,
}

impl Operands<Quad> for Folder<'_> {
    fn one(self, operation: impl Fn(Words) -> Words) {
        self.three(|a, _, _| operation(a));
    }

    fn two(self, operation: impl Fn(Words, Words) -> Words) {
        self.three(|a, b, _| operation(a, b));
    }

    fn three(self, operation: impl Fn(Words, Words, Words) -> Words) {
        let [a, b, c] = self.operands.map(Word::splat);
        *self.result = operation(a, b, c).0[0].0;
    }

    fn one_apart(self, operation: impl Fn(Words) -> Words) {
        self.one(operation);
    }

    fn scalars(self, operation: impl Fn(u32, u32) -> u32) {
        *self.result = operation(self.operands[0], self.operands[1]);
    }

    fn compare(self, operation: impl Fn(Words, Words) -> Quad<bool>) {
        self.two(|a, b| Word::select(operation(a, b), Word::splat(u32::MAX), Word::splat(0)));
    }

    fn select(self, keeps_where: bool) {
        let [mask, first, second] = self.operands;
        *self.result = if (mask != 0) == keeps_where { first } else { second };
    }

    fn masks(self, operation: impl Fn([u64; 3]) -> u64) {
        *self.result = operation(self.operands.map(u64::from)) as u32;
    }
}
