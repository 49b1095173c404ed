//! Spares helper lanes the samples that no derivative will see.

use super::{Action, Class, Graph, Instruction, Memory, Op, Rate, Value};

impl Graph {
    /// Narrows the mask of each such sample to the live lanes. On small triangles that halves it.
    pub(super) fn spare_helpers(&mut self) {
        if !self.actions().any(Action::needs_quads) {
            return;
        }
        let needed = self.needed_in_helpers();
        for mut instruction in std::mem::take(&mut self.body) {
            let Instruction { action, operands, results } = &mut instruction;
            if matches!(action, Action::Sample(_)) && !results.iter().any(|it| needed[it.index()]) {
                let live = self.node(Class::Mask, Rate::Varying);
                self.push(
                    Action::Op(Op::Choose),
                    &[operands[0], Value::LIVE, Value::FALSE],
                    &[live],
                );
                operands[0] = live;
            }
            self.body.push(instruction);
        }
    }

    /// The values that reach a derivative, or that could keep a helper in a loop.
    fn needed_in_helpers(&self) -> Vec<bool> {
        let mut needed = vec![false; self.nodes.len()];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for Instruction { action, operands, results } in self.body.iter().rev() {
                let passes_on = action.needs_quads()
                    || matches!(action, Action::Repeat(_) | Action::Store(Memory::Scratch, _))
                    || results.iter().any(|result| needed[result.index()]);
                for operand in operands.iter().filter(|_| passes_on) {
                    changed |= !std::mem::replace(&mut needed[operand.index()], true);
                }
            }
        }
        needed
    }
}
