//! The reference semantics: what a run does, and whether it is one.

use crate::{Lit, Node, Run, System};

/// How many rows [`crate::Aig::evaluate`] takes at once.
const BLOCK: usize = u64::BITS as usize;

/// The values of the latches in each state of a run.
pub fn states(system: &System, run: &Run) -> Vec<Vec<bool>> {
    let mut states = vec![run.initial.clone()];
    for inputs in &run.steps {
        states.push(successor(system, &states[states.len() - 1], inputs));
    }
    states
}

/// Where the next-state functions lead, whatever the constraints say.
pub fn successor(system: &System, state: &[bool], inputs: &[bool]) -> Vec<bool> {
    let values = evaluate(system, [state], [inputs]);
    system.latches.iter().map(|latch| latch.next.value_in(&values) & 1 == 1).collect()
}

/// Checks that the run starts in an initial state and takes only steps of the system, and that a loop, if it has one,
/// can be repeated for ever.
pub fn replays(system: &System, run: &Run) -> Result<(), String> {
    let playback = Playback::legal(system, run)?;
    playback.closes([])
}

/// The value of each node in up to 64 rows, the first in the lowest bit. Missing inputs are false.
fn evaluate<'a>(
    system: &System,
    states: impl IntoIterator<Item = &'a [bool]>,
    steps: impl IntoIterator<Item = &'a [bool]>,
) -> Vec<u64> {
    let mut values = vec![0; system.aig.nodes().len()];
    let mut set = |leaf: Lit, row: usize, value: bool| values[leaf.node()] |= u64::from(value) << row;
    for (row, state) in states.into_iter().enumerate() {
        system.latches.iter().zip(state).for_each(|(latch, &value)| set(latch.now, row, value));
    }
    for (row, step) in steps.into_iter().enumerate() {
        system.inputs.iter().zip(step).for_each(|(input, &value)| set(input.lit, row, value));
    }
    system.aig.evaluate(&mut values);
    values
}

/// For each node, whether the roots depend on it, now or through earlier steps.
pub(crate) fn cone_through_time(system: &System, roots: impl IntoIterator<Item = Lit>) -> Vec<bool> {
    cone_replacing(system, roots, &[])
}

/// As [`cone_through_time`], where some leaves are replaced by other literals.
pub(crate) fn cone_replacing(
    system: &System,
    roots: impl IntoIterator<Item = Lit>,
    replacements: &[Option<Lit>],
) -> Vec<bool> {
    let mut next = vec![None; system.aig.nodes().len()];
    system.latches.iter().for_each(|latch| next[latch.now.node()] = Some(latch.next));
    let mut inside = vec![false; next.len()];
    system.aig.extend_cone(&mut inside, roots, |leaf| replacements.get(leaf).copied().flatten().or(next[leaf]));
    inside
}

/// For each node, whether it depends on an input within a step.
pub(crate) fn input_readers(system: &System) -> Vec<bool> {
    let mut reads = vec![false; system.aig.nodes().len()];
    system.inputs.iter().for_each(|input| reads[input.lit.node()] = true);
    for (node, kind) in system.aig.nodes().iter().enumerate() {
        if let Node::And(left, right) = kind {
            reads[node] = reads[left.node()] || reads[right.node()];
        }
    }
    reads
}

/// A run with its states. A row is a state with the step that leaves it; the last row has no step.
pub(crate) struct Playback<'a> {
    pub system: &'a System,
    pub run: &'a Run,
    pub states: Vec<Vec<bool>>,
}

impl<'a> Playback<'a> {
    pub fn new(system: &'a System, run: &'a Run) -> Self {
        Self { system, run, states: states(system, run) }
    }

    pub fn legal(system: &'a System, run: &'a Run) -> Result<Self, String> {
        if run.initial.len() != system.latches.len() || run.steps.iter().any(|step| step.len() != system.inputs.len()) {
            return Err("the run does not have one value for each latch and input".into());
        }
        let differs = |(latch, &value): (&crate::Latch, &bool)| latch.initial == Some(!value);
        if let Some(latch) = system.latches.iter().zip(&run.initial).position(differs) {
            return Err(format!("latch {latch} does not start with its initial value"));
        }
        let playback = Self::new(system, run);
        let steps = run.steps.len();
        for (constraints, rows, kind) in [
            (&system.initial, 1, "an initial constraint"),
            (&system.invariants, steps + 1, "an invariant"),
            (&system.step_constraints, steps, "a step constraint"),
        ] {
            let histories = playback.histories(constraints);
            if let Some(row) = (0..rows).find(|&row| histories.iter().any(|history| !history[row])) {
                return Err(format!("{kind} is violated at step {row}"));
            }
        }
        Ok(playback)
    }

    /// Gives the first row of each block of 64, and the values of all nodes in it.
    pub fn each_block(&self, mut visit: impl FnMut(usize, &[u64])) {
        for (block, states) in self.states.chunks(BLOCK).enumerate() {
            let steps = self.run.steps[block * BLOCK..].iter().take(BLOCK).map(Vec::as_slice);
            visit(block * BLOCK, &evaluate(self.system, states.iter().map(Vec::as_slice), steps));
        }
    }

    /// The values of all nodes in one row, in the lowest bit.
    pub fn values_at(&self, row: usize) -> Vec<u64> {
        evaluate(self.system, [&self.states[row][..]], self.run.steps.get(row).map(Vec::as_slice))
    }

    /// For each literal, its value in each row.
    pub fn histories(&self, lits: &[Lit]) -> Vec<Vec<bool>> {
        let mut histories = vec![Vec::new(); lits.len()];
        if !lits.is_empty() {
            self.each_block(|first, values| {
                let rows = BLOCK.min(self.states.len() - first);
                for (history, lit) in histories.iter_mut().zip(lits) {
                    history.extend((0..rows).map(|row| lit.value_in(values) >> row & 1 == 1));
                }
            });
        }
        histories
    }

    /// Checks that a loop returns to its start on all that the constraints and `watched` depend on. The other latches
    /// can always go on, and nothing sees them.
    pub fn closes(&self, watched: impl IntoIterator<Item = Lit>) -> Result<(), String> {
        let Some(start) = self.run.loop_start else { return Ok(()) };
        let (system, last) = (self.system, self.run.steps.len());
        if start >= last {
            return Err("the loop has no step".into());
        }
        let constraints = system.invariants.iter().chain(&system.step_constraints).copied();
        let matters = cone_through_time(system, constraints.chain(watched));
        let is_open =
            |&at: &usize| matters[system.latches[at].now.node()] && self.states[start][at] != self.states[last][at];
        match (0..system.latches.len()).find(is_open) {
            Some(latch) => Err(format!("the loop does not close: latch {latch} differs at steps {start} and {last}")),
            None => Ok(()),
        }
    }

    /// Checks that a loop closes on the atoms and on the fairness constraints, and meets the latter.
    pub fn loops_fairly(&self, atoms: &[Lit], compassion: &[[Lit; 2]]) -> Result<(), String> {
        let Some(start) = self.run.loop_start else { return Ok(()) };
        let (justice, compassion) = (&self.system.justice[..], compassion.as_flattened());
        self.closes([atoms, justice, compassion].concat())?;
        let recurs = |history: &Vec<bool>| history[start..self.run.steps.len()].contains(&true);
        if let Some(missed) = self.histories(justice).iter().position(|history| !recurs(history)) {
            return Err(format!("the loop does not meet justice constraint {}", missed + 1));
        }
        match self.histories(compassion).chunks(2).position(|pair| recurs(&pair[0]) && !recurs(&pair[1])) {
            Some(missed) => Err(format!("the loop does not meet compassion constraint {}", missed + 1)),
            None => Ok(()),
        }
    }
}
