//! The operations that treat each lane alone, defined once for the machine and for folding.

use twinpass_maths::lanes::{Bits, Packed, Quad, Word, each};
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
}

/// Where an [`Op`] finds its operands and leaves its result.
pub trait Operands<F: Packed> {
    fn words<const N: usize>(self, operation: impl Fn([F::Word; N]) -> F::Word);
    /// For what the lane types lack, and the compiler can vectorise or nothing can.
    fn scalars(self, operation: impl Fn(u32, u32) -> u32);
    fn compare(self, operation: impl Fn([F::Word; 2]) -> F::Mask);
    fn select(self);
    fn masks(self, operation: impl Fn([u64; 3]) -> u64);
}

impl Op {
    /// Does the operation. The long ones are outlined, to keep the interpreter's loop small.
    #[inline(always)]
    pub fn evaluate<F: Packed>(self, operands: impl Operands<F>) {
        macro_rules! on {
            ($method:ident, |$($x:ident),+| $result:expr) => {
                operands.$method(#[inline(always)] |[$($x),+]| $result)
            };
        }
        macro_rules! on_floats {
            ($method:ident, |$($x:ident),+| $result:expr) => {
                on!($method, |$($x),+| { $(let $x = F::from_bits($x);)+ $result })
            };
        }
        macro_rules! floats {
            (|$($x:ident),+| $result:expr) => { on_floats!(words, |$($x),+| F::to_bits($result)) };
        }
        macro_rules! scalars {
            (|$a:tt, $b:tt| $result:expr) => {
                operands.scalars(
                    #[inline(always)]
                    |$a, $b| $result,
                )
            };
        }
        macro_rules! outlined {
            ($work:expr) => {
                F::outlined(
                    #[inline(always)]
                    || $work,
                )
            };
        }
        match self {
            Self::Copy | Self::Reinterpret => on!(words, |a| a),
            Self::Canonical => floats!(|a| F::select(a.eq(a), a, F::splat(NAN))),

            Self::FAdd => floats!(|a, b| a + b),
            Self::FSub => floats!(|a, b| a - b),
            Self::FMul => floats!(|a, b| a * b),
            Self::FDiv => floats!(|a, b| a / b),
            Self::FMin => floats!(|a, b| a.min(b)),
            Self::FMax => floats!(|a, b| a.max(b)),
            Self::FNeg => floats!(|a| -a),
            Self::FAbs => floats!(|a| a.abs()),
            Self::MulAdd => floats!(|a, b, c| a * b + c),
            Self::MulSub => floats!(|a, b, c| a * b - c),
            Self::SubMul => floats!(|a, b, c| c - a * b),
            Self::Sqrt => floats!(|a| a.sqrt()),
            Self::Floor => floats!(|a| a.floor()),
            Self::Round => floats!(|a| a.round()),
            Self::Exp2 => outlined!(floats!(|a| portable::exp2(a))),
            Self::Log2 => outlined!(floats!(|a| portable::log2(a))),
            Self::Sin => outlined!(floats!(|a| portable::sin(a))),
            Self::Cos => outlined!(floats!(|a| portable::cos(a))),
            Self::Dpdx => floats!(|a| a.dpdx()),
            Self::Dpdy => floats!(|a| a.dpdy()),

            Self::Truncate => on_floats!(words, |a| a.to_int()),
            Self::ToI32 => outlined!(on_floats!(words, |a| portable::to_i32(a))),
            Self::ToU32 => outlined!(on_floats!(words, |a| portable::to_u32(a))),
            Self::FromI32 => on!(words, |a| F::from_int(a).to_bits()),
            Self::FromU32 => on!(words, |a| portable::from_u32::<F>(a).to_bits()),

            Self::Add => on!(words, |a, b| a + b),
            Self::Sub => on!(words, |a, b| a - b),
            Self::Mul => on!(words, |a, b| a * b),
            Self::And => on!(words, |a, b| a & b),
            Self::Or => on!(words, |a, b| a | b),
            Self::Xor => on!(words, |a, b| a ^ b),
            Self::Shl => outlined!(scalars!(|a, b| a.wrapping_shl(b))),
            Self::UShr => on!(words, |a, b| a.shr_each(b & 31)),
            Self::SShr => outlined!(scalars!(|a, b| (a as i32).wrapping_shr(b) as u32)),
            Self::UMin => on!(words, |a, b| (a ^ SIGN).min(b ^ SIGN) ^ SIGN),
            Self::UMax => on!(words, |a, b| (a ^ SIGN).max(b ^ SIGN) ^ SIGN),
            Self::SMin => on!(words, |a, b| a.min(b)),
            Self::SMax => on!(words, |a, b| a.max(b)),
            // WGSL's rule for a division by zero, or one that overflows, is to divide by one.
            Self::UDiv => outlined!(scalars!(|a, b| a.checked_div(b).unwrap_or(a))),
            Self::SDiv => outlined!(scalars!(|a, b| signed(i32::checked_div, a, b).unwrap_or(a))),
            Self::URem => outlined!(scalars!(|a, b| a.checked_rem(b).unwrap_or(0))),
            Self::SRem => outlined!(scalars!(|a, b| signed(i32::checked_rem, a, b).unwrap_or(0))),
            Self::LeadingZeros => outlined!(scalars!(|a, _| a.leading_zeros())),
            Self::TrailingZeros => outlined!(scalars!(|a, _| a.trailing_zeros())),
            Self::CountOnes => outlined!(scalars!(|a, _| a.count_ones())),
            Self::Reverse => outlined!(scalars!(|a, _| a.reverse_bits())),

            Self::FLess => on_floats!(compare, |a, b| a.lt(b)),
            Self::FLessEqual => on_floats!(compare, |a, b| a.le(b)),
            Self::FEqual => on_floats!(compare, |a, b| a.eq(b)),
            Self::ULess => on!(compare, |a, b| (a ^ SIGN).lt(b ^ SIGN)),
            Self::SLess => on!(compare, |a, b| a.lt(b)),
            Self::Equal => on!(compare, |a, b| a.eq(b)),

            Self::Select => operands.select(),
            Self::Choose => on!(masks, |mask, yes, no| mask & yes | !mask & no),
            Self::Quads => on!(masks, |mask, _b, _c| whole_quads(mask)),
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
    }

    pub fn commutes(self) -> bool {
        use Op::*;
        matches!(self, FAdd | FMul | FEqual | Add | Mul | And | Or | Xor | Equal)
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

/// Evaluates on one quad, all of whose lanes are alike.
struct Folder<'a> {
    operands: [u32; 3],
    result: &'a mut u32,
}

impl Folder<'_> {
    fn lanes<const N: usize>(&self) -> [Quad<Bits>; N] {
        each(|index| Word::splat(self.operands[index]))
    }
}

impl Operands<Quad> for Folder<'_> {
    fn words<const N: usize>(self, operation: impl Fn([Quad<Bits>; N]) -> Quad<Bits>) {
        *self.result = operation(self.lanes()).0[0].0;
    }

    fn scalars(self, operation: impl Fn(u32, u32) -> u32) {
        *self.result = operation(self.operands[0], self.operands[1]);
    }

    fn compare(self, operation: impl Fn([Quad<Bits>; 2]) -> Quad<bool>) {
        *self.result = if operation(self.lanes()).0[0] { u32::MAX } else { 0 };
    }

    fn select(self) {
        let [mask, yes, no] = self.operands;
        *self.result = if mask == 0 { no } else { yes };
    }

    fn masks(self, operation: impl Fn([u64; 3]) -> u64) {
        *self.result = operation(self.operands.map(u64::from)) as u32;
    }
}
