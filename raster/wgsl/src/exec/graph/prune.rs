//! Takes out of a finished graph what needn't run, and joins what can run as one.

use super::{Action, Graph, Instruction, Op, Value};

/// A region of this many operations costs less to run than to test for.
const NOT_WORTH_SKIPPING: usize = 3;

impl Graph {
    /// Leaves what `results` and the side effects need, and every loop if `keep_loops`.
    /// A result may be replaced by an equal value.
    pub fn prune(&mut self, results: &mut [Value], keep_loops: bool) {
        self.drop_needless_copies(results);
        self.drop_dead_code(results, keep_loops);
        self.drop_short_skips();
        self.join_products(results);
        self.spare_helpers();
    }

    /// Those of `bindings` that an instruction still names, which are numbered afresh.
    pub fn keep_used<T: Clone>(&mut self, bindings: Vec<T>) -> Vec<T> {
        let (mut used, mut numbers) = (Vec::new(), vec![None; bindings.len()]);
        let instructions = self.prologue.iter_mut().chain(&mut self.body);
        for binding in instructions.flat_map(|instruction| instruction.action.bindings()) {
            *binding = *numbers[*binding].get_or_insert_with(|| {
                used.push(bindings[*binding].clone());
                used.len() - 1
            });
        }
        used
    }

    fn drop_dead_code(&mut self, results: &[Value], keep_loops: bool) {
        let all: Vec<&Instruction> = self.prologue.iter().chain(&self.body).collect();
        // An instruction needs what assigns its operands, and both ends of its region.
        let mut assigners = vec![Vec::new(); self.nodes.len()];
        let (mut regions, mut open) = (Vec::new(), Vec::new());
        let mut ends = vec![None; all.len()];
        for (index, instruction) in all.iter().enumerate() {
            instruction.results.iter().for_each(|result| assigners[result.index()].push(index));
            regions.push(open.last().copied());
            match instruction.action {
                Action::Skip | Action::Loop => open.push(index),
                Action::End | Action::Repeat(_) => {
                    ends[open.pop().expect("a region is open")] = Some(index);
                }
                _ => {}
            }
        }

        let is_root =
            |action: &Action| action.is_essential() || keep_loops && *action == Action::Loop;
        let mut pending: Vec<usize> = (0..all.len()).filter(|&i| is_root(&all[i].action)).collect();
        let (mut live, mut read) = (vec![false; all.len()], vec![false; self.nodes.len()]);
        let mut need = |values: &[Value], pending: &mut Vec<usize>| {
            for value in values {
                read[value.index()] = true;
                pending.append(&mut assigners[value.index()]);
            }
        };
        need(results, &mut pending);
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut live[index], true) {
                need(&all[index].operands, &mut pending);
                pending.extend(regions[index].into_iter().chain(ends[index]));
            }
        }

        let mut live = live.into_iter();
        for list in [&mut self.prologue, &mut self.body] {
            list.retain(|_| live.next() == Some(true));
            for Instruction { action, results, .. } in list {
                if let Action::Load(_, offsets) = action {
                    let words =
                        results.iter().zip(&*offsets).map(|(&word, &offset)| (word, offset));
                    (*results, *offsets) = words.filter(|(word, _)| read[word.index()]).unzip();
                }
            }
        }
    }

    fn drop_short_skips(&mut self) {
        let mut kept: Vec<Instruction> = Vec::with_capacity(self.body.len());
        for instruction in std::mem::take(&mut self.body) {
            if instruction.action == Action::End {
                let is_op = |earlier: &&Instruction| matches!(earlier.action, Action::Op(_));
                let length = kept.iter().rev().take(NOT_WORTH_SKIPPING).take_while(is_op).count();
                let start = kept.len() - length - 1;
                if kept[start].action == Action::Skip {
                    kept.remove(start);
                    continue;
                }
            }
            kept.push(instruction);
        }
        self.body = kept;
    }

    /// Moves a product that only one sum reads into that sum. Both are still rounded.
    fn join_products(&mut self, results: &[Value]) {
        let mut readers = vec![0u32; self.nodes.len()];
        let operands = self.body.iter().flat_map(|instruction| &instruction.operands);
        operands.chain(results).for_each(|value| readers[value.index()] += 1);

        let mut products = vec![None; self.nodes.len()];
        let mut joined = vec![false; self.body.len()];
        // A product stays on its own side of either end of a loop.
        let mut boundary = 0;
        for (index, Instruction { action, operands, results }) in self.body.iter_mut().enumerate() {
            let forms = match action {
                Action::Op(Op::FAdd) => [Op::MulAdd, Op::MulAdd],
                Action::Op(Op::FSub) => [Op::MulSub, Op::SubMul],
                Action::Op(Op::FMul) if readers[results[0].index()] == 1 => {
                    products[results[0].index()] = Some((index, operands[0], operands[1]));
                    continue;
                }
                Action::Loop | Action::Repeat(_) => {
                    boundary = index;
                    continue;
                }
                _ => continue,
            };
            let product = |side: usize| Some((products[operands[side].index()]?, side));
            let latest = product(0).max(product(1)).filter(|((at, ..), _)| *at >= boundary);
            if let Some(((at, a, b), side)) = latest {
                (*action, *operands) = (Action::Op(forms[side]), vec![a, b, operands[1 - side]]);
                joined[at] = true;
            }
        }
        let mut joined = joined.into_iter();
        self.body.retain(|_| joined.next() == Some(false));
    }
}
