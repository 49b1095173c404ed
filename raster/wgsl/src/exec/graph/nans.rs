//! Keeps [`Op::Canonical`] only where a NaN that arithmetic made could have its bits seen.

use super::{Action, Class, Graph, Instruction, Op, Value};

impl Graph {
    /// Bypasses the rest, so that a float which is only moved keeps its bits, and one that only goes
    /// on to more arithmetic costs nothing. A result may be replaced by an equal value.
    pub(super) fn drop_needless_copies(&mut self, results: &mut [Value]) {
        let (computed, seen) = (self.computed_floats(), self.seen_bits(results));
        let mut source: Vec<Value> = (0..self.next().0).map(Value).collect();
        // The same for a reader to which one NaN is as good as another.
        let mut loosely = source.clone();
        for Instruction { action, operands, results } in
            self.prologue.iter_mut().chain(&mut self.body)
        {
            let is_blind = matches!(action, Action::Op(op) if op.takes_all_nans_alike());
            let sources = if is_blind { &loosely } else { &source };
            operands.iter_mut().for_each(|operand| *operand = sources[operand.index()]);
            if let Action::Op(op @ (Op::Canonical | Op::Reinterpret)) = *action {
                let (result, operand) = (results[0].index(), operands[0]);
                loosely[result] = loosely[operand.index()];
                if op == Op::Reinterpret || !(computed[result] && seen[result]) {
                    source[result] = operand;
                }
            }
        }
        results.iter_mut().for_each(|result| *result = source[result.index()]);
    }

    /// Which values may hold a NaN that arithmetic made. Loops call for a fixed point.
    fn computed_floats(&self) -> Vec<bool> {
        let mut computed = vec![false; self.nodes.len()];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for Instruction { action, operands, results } in self.prologue.iter().chain(&self.body)
            {
                let Action::Op(op) = *action else { continue };
                let inherits = op != Op::Reinterpret
                    && self.class(results[0]) == Class::Word
                    && operands.iter().any(|operand| computed[operand.index()]);
                if inherits || op.can_make_nan() {
                    changed |= !std::mem::replace(&mut computed[results[0].index()], true);
                }
            }
        }
        computed
    }

    /// Which values reach a result, a call or an integer operation with no arithmetic on the way.
    fn seen_bits(&self, results: &[Value]) -> Vec<bool> {
        let mut seen = vec![false; self.nodes.len()];
        results.iter().for_each(|result| seen[result.index()] = true);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for Instruction { action, operands, results } in
                self.prologue.iter().chain(&self.body).rev()
            {
                let shows = match *action {
                    Action::Op(op) if op.passes_nans_on() => seen[results[0].index()],
                    Action::Op(op) => !op.takes_all_nans_alike(),
                    _ => true,
                };
                for operand in operands.iter().filter(|_| shows) {
                    changed |= !std::mem::replace(&mut seen[operand.index()], true);
                }
            }
        }
        seen
    }
}
