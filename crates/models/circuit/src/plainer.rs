//! Makes the inputs of a run plain, so that a reader sees those that matter.

use std::collections::{BTreeMap, VecDeque};

use crate::{Lit, Player, Run, System};

/// For some variables of the inputs, the values to try after zero, the best first.
pub type Tastes = BTreeMap<u32, Vec<u64>>;

const CASES: usize = u64::BITS as usize;
/// How many gates may be evaluated for one run.
const EFFORT: usize = 100_000_000;

/// Gives the inputs of a variable a value in one step.
#[derive(Clone, Copy)]
struct Edit {
    step: usize,
    word: usize,
    value: u64,
}

struct Editor<'a> {
    system: &'a System,
    /// For each row, what must be true there.
    duties: &'a [Vec<Lit>],
    /// Each variable with the positions of its inputs.
    words: Vec<(u32, Vec<usize>)>,
    run: Run,
    effort: usize,
}

/// The run stays one of the system, which has no invariants, and in each row its duties stay true.
pub fn plainer(system: &System, run: Run, duties: &[Vec<Lit>], tastes: &Tastes) -> Run {
    let mut words = BTreeMap::<u32, Vec<usize>>::new();
    for (position, input) in system.inputs.iter().enumerate() {
        input.label.variable.into_iter().for_each(|variable| words.entry(variable).or_default().push(position));
    }
    let mut editor = Editor { system, duties, words: words.into_iter().collect(), run, effort: 0 };
    // Clearing an input may leave an earlier one without a purpose.
    for _ in 0..2 {
        editor.improve(|_, _| vec![0]);
    }
    editor.improve(|variable, value| match tastes.get(&variable) {
        Some(liked) => liked.iter().copied().take_while(|&other| other != value).collect(),
        None => (0..value.ilog2()).flat_map(|bit| [1 << bit, value & ((2 << bit) - 1)]).collect(),
    });
    editor.run
}

impl Editor<'_> {
    fn bits(&self, word: usize) -> impl Iterator<Item = (usize, u32)> {
        self.words[word].1.iter().map(|&position| (position, self.system.inputs[position].label.bit))
    }

    /// Replaces each value that is not zero by the first of its options that does no harm.
    fn improve(&mut self, options: impl Fn(u32, u64) -> Vec<u64>) {
        let mut pending = VecDeque::new();
        for (step, inputs) in self.run.steps.iter().enumerate() {
            for (word, &(variable, _)) in self.words.iter().enumerate() {
                let value: u64 = self.bits(word).map(|(position, bit)| u64::from(inputs[position]) << bit).sum();
                let options = if value == 0 { Vec::new() } else { options(variable, value) };
                pending.extend(options.into_iter().map(|value| Edit { step, word, value }));
            }
        }
        while !pending.is_empty() && self.effort < EFFORT {
            let tried: Vec<Edit> = pending.drain(..pending.len().min(CASES)).collect();
            let harmless = self.surviving(&tried, |case| 1 << case);
            let mut good: Vec<Edit> =
                (0..tried.len()).filter(|case| harmless >> case & 1 != 0).map(|case| tried[case]).collect();
            good.dedup_by_key(|edit| (edit.step, edit.word));
            if good.is_empty() {
                continue;
            }
            // Edits that do no harm alone may do so together.
            let together = self.surviving(&good, |case| u64::MAX << case);
            let left = good.split_off(good.len().min(CASES - together.leading_zeros() as usize));
            for edit in &good {
                let bits: Vec<_> = self.bits(edit.word).collect();
                bits.into_iter()
                    .for_each(|(position, bit)| self.run.steps[edit.step][position] = edit.value >> bit & 1 != 0);
            }
            let last = good.last().expect("the first edit does no harm");
            while pending.pop_front_if(|edit| (edit.step, edit.word) == (last.step, last.word)).is_some() {}
            left.into_iter().rev().for_each(|edit| pending.push_front(edit));
        }
    }

    /// The cases that do their duties, when each edit is made in the cases that go with its position.
    fn surviving(&mut self, edits: &[Edit], cases_of: impl Fn(usize) -> u64) -> u64 {
        let (mut player, mut alive) = (Player::new(self.system, &self.run.initial), u64::MAX >> (CASES - edits.len()));
        for row in 0..=self.run.steps.len() {
            let step = self.run.steps.get(row);
            let mut inputs: Vec<u64> =
                step.into_iter().flatten().map(|&value| u64::from(value).wrapping_neg()).collect();
            for (case, edit) in edits.iter().enumerate().filter(|(_, edit)| edit.step == row) {
                for (position, bit) in self.bits(edit.word) {
                    inputs[position] =
                        inputs[position] & !cases_of(case) | (edit.value >> bit & 1).wrapping_neg() & cases_of(case);
                }
            }
            player.apply_each(inputs.into_iter());
            self.effort += player.values.len();
            let constraints = self.system.step_constraints.iter().filter(|_| step.is_some());
            let duties = self.duties.get(row).into_iter().flatten().chain(constraints);
            alive = duties.fold(alive, |alive, duty| alive & duty.value_in(&player.values));
            if alive == 0 {
                break;
            }
            player.advance();
        }
        alive
    }
}
