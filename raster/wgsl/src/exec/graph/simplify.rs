//! Identities that hold for every bit pattern. Float arithmetic has almost none.

use super::{Graph, Op, Value};

impl Graph {
    /// A cheaper value that equals the operation. A commutative one has its constant second.
    pub(super) fn simplify(&mut self, op: Op, [a, b, c]: [Value; 3]) -> Option<Value> {
        const ONE: u32 = 1f32.to_bits();
        if matches!(op, Op::Select | Op::Choose) {
            return self.simplify_selection(a, b, c);
        }
        if let (Op::FAdd | Op::FSub, Some(opposite)) = (op, self.nodes[b.index()].negates) {
            return Some(self.op(if op == Op::FAdd { Op::FSub } else { Op::FAdd }, &[a, opposite]));
        }
        match (op, self.as_constant(b)?) {
            (Op::Add | Op::Sub | Op::Or | Op::Xor | Op::Shl | Op::UShr | Op::SShr, 0)
            | (Op::Mul | Op::UDiv | Op::SDiv, 1)
            | (Op::And, u32::MAX)
            | (Op::FMul | Op::FDiv, ONE) => Some(a),
            (Op::Mul | Op::And, 0) => Some(Value::ZERO),
            (Op::UShr, count) if self.nodes[a.index()].possible.wrapping_shr(count) == 0 => {
                Some(Value::ZERO)
            }
            (Op::Shl, count) => {
                let factor = self.constant(1u32.wrapping_shl(count));
                Some(self.op(Op::Mul, &[a, factor]))
            }
            (Op::UDiv, divisor) if divisor.is_power_of_two() => {
                let count = self.constant(divisor.ilog2());
                Some(self.op(Op::UShr, &[a, count]))
            }
            (Op::URem, divisor) if divisor.is_power_of_two() => {
                let bits = self.constant(divisor - 1);
                Some(self.op(Op::And, &[a, bits]))
            }
            _ => None,
        }
    }

    fn simplify_selection(&mut self, mask: Value, yes: Value, no: Value) -> Option<Value> {
        match (mask, yes, no) {
            (Value::TRUE, ..) => Some(yes),
            (Value::FALSE, ..) => Some(no),
            (_, Value::TRUE, Value::FALSE) => Some(mask),
            _ if yes == no => Some(yes),
            _ => self.nodes[mask.index()].negates.map(|opposite| self.select(opposite, no, yes)),
        }
    }
}
