//! Visits states one by one, and computes 64 steps at a time. It reaches depths that no unrolling does.

mod sampling;

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use fusee_circuit::{Lit, Player, Run, System};
use fusee_core::{Exhausted, Stats, Turn};
use hashbrown::HashTable;

pub(crate) use self::sampling::Sampler;

const CASES: usize = u64::BITS as usize;
/// With more inputs than this, the steps from a state are too many to try.
const MOST_INPUTS: usize = 12;
const BATCHES_BETWEEN_REPORTS: u64 = 16;

/// The states that have been kept, each with the step that led to it, and the goals that steps have met.
pub(crate) struct Space<'a> {
    system: &'a System,
    goals: &'a [Lit],
    player: Player<'a>,
    /// The words of a state, and of the inputs of a step.
    width: usize,
    input_width: usize,
    states: Vec<u64>,
    table: HashTable<u32>,
    parents: Vec<u32>,
    inputs: Vec<u64>,
    /// What the cases of the last batch lead to, and their inputs.
    successors: Vec<u64>,
    batch_inputs: Vec<u64>,
    /// For each goal, a run whose last step meets it.
    pub found: Vec<Option<Run>>,
    /// The goals that are still looked for.
    pub open: Vec<usize>,
    batches: u64,
}

/// Exchanges the rows and the columns of a square of bits.
fn transpose(square: &mut [u64; CASES]) {
    let mut mask = u64::MAX;
    for half in [32, 16, 8, 4, 2, 1] {
        mask ^= mask << half;
        for block in square.chunks_exact_mut(2 * half) {
            let (upper, lower) = block.split_at_mut(half);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let swapped = (*upper >> half ^ *lower) & mask;
                *upper ^= swapped << half;
                *lower ^= swapped;
            }
        }
    }
}

/// From the cases of each bit to the bits of each case.
fn gather(mut bits: impl Iterator<Item = u64>, width: usize, cases: &mut [u64]) {
    for word in 0..width {
        let mut square = std::array::from_fn(|_| bits.next().unwrap_or(0));
        transpose(&mut square);
        cases.chunks_exact_mut(width).zip(square).for_each(|(case, bits)| case[word] = bits);
    }
}

fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

impl<'a> Space<'a> {
    /// The goals are conditions on steps. Gives nothing unless there is one initial state, and no invariant.
    pub fn new(system: &'a System, goals: &'a [Lit]) -> Option<Self> {
        let start: Vec<bool> = system.latches.iter().map(|latch| latch.initial).collect::<Option<_>>()?;
        let [width, input_width] = [start.len(), system.inputs.len()].map(|bits| bits.div_ceil(CASES).max(1));
        let mut space = Self {
            system,
            goals,
            player: Player::new(system, &start),
            width,
            input_width,
            states: Vec::new(),
            table: HashTable::new(),
            parents: Vec::new(),
            inputs: Vec::new(),
            successors: vec![0; CASES * width],
            batch_inputs: vec![0; CASES * input_width],
            found: vec![None; goals.len()],
            open: (0..goals.len()).filter(|&goal| goals[goal] != Lit::FALSE).collect(),
            batches: 0,
        };
        gather(start.into_iter().map(u64::from), width, &mut space.successors);
        space.keep(0, 0);
        (system.initial.is_empty() && system.invariants.is_empty()).then_some(space)
    }

    pub fn is_enumerable(system: &System) -> bool {
        system.inputs.len() <= MOST_INPUTS
    }

    /// Roughly the nanoseconds of work so far, but the same on every machine.
    fn effort(&self) -> u64 {
        self.batches * (self.player.values.len() + CASES * (30 + 20 * self.width)) as u64
    }

    fn state(&self, id: u32) -> &[u64] {
        &self.states[id as usize * self.width..][..self.width]
    }

    fn successor(&self, case: usize) -> &[u64] {
        &self.successors[case * self.width..][..self.width]
    }

    fn find(&self, case: usize) -> Option<u32> {
        let state = self.successor(case);
        self.table.find(FixedState::default().hash_one(state), |&id| self.state(id) == state).copied()
    }

    /// Keeps the successor of a case, which is new.
    fn keep(&mut self, case: usize, parent: u32) -> u32 {
        let (id, width) = (self.parents.len() as u32, self.width);
        self.states.extend_from_slice(&self.successors[case * width..][..width]);
        self.inputs.extend_from_slice(&self.batch_inputs[case * self.input_width..][..self.input_width]);
        self.parents.push(parent);
        let hash = |&id: &u32| FixedState::default().hash_one(&self.states[id as usize * width..][..width]);
        self.table.insert_unique(hash(&id), id, hash);
        id
    }

    /// Takes a step in each case that has a parent, and gives the cases in which that is allowed.
    fn step(&mut self, parents: &[u32], inputs: &[u64], turn: &Turn) -> Result<u64, Exhausted> {
        self.batches += 1;
        if self.batches.is_multiple_of(BATCHES_BETWEEN_REPORTS) {
            let bytes = 8 * (self.states.capacity() + self.inputs.capacity())
                + 5 * (self.parents.capacity() + self.table.capacity());
            let states = self.parents.len() as u64;
            turn.report(&Stats { states, bytes: bytes as u64, ..Stats::default() })?;
            u32::try_from(2 * states).map_err(|_| Exhausted::Memory)?;
        }
        for (word, latches) in self.system.latches.chunks(CASES).enumerate() {
            let mut square =
                std::array::from_fn(|case| parents.get(case).map_or(0, |&parent| self.state(parent)[word]));
            transpose(&mut square);
            latches.iter().zip(square).for_each(|(latch, cases)| self.player.values[latch.now.node()] = cases);
        }
        self.player.apply_each(inputs.iter().copied());
        let values = &self.player.values;
        gather(self.system.latches.iter().map(|latch| latch.next.value_in(values)), self.width, &mut self.successors);
        gather(inputs.iter().copied(), self.input_width, &mut self.batch_inputs);
        let constraints = self.system.step_constraints.iter();
        let allowed =
            constraints.fold(u64::MAX >> (CASES - parents.len()), |allowed, lit| allowed & lit.value_in(values));
        let mut open = std::mem::take(&mut self.open);
        open.retain(|&goal| {
            let case = ones(allowed & self.goals[goal].value_in(&self.player.values)).next();
            self.found[goal] = case.map(|case| self.run_through(parents[case], case));
            case.is_none()
        });
        self.open = open;
        Ok(allowed)
    }

    fn run_through(&self, parent: u32, case: usize) -> Run {
        let bits =
            |words: &[u64], count: usize| (0..count).map(|bit| words[bit / CASES] >> (bit % CASES) & 1 != 0).collect();
        let earlier =
            std::iter::successors(Some(parent), |&id| Some(self.parents[id as usize])).take_while(|&id| id != 0);
        let words = [&self.batch_inputs[case * self.input_width..]].into_iter();
        let words = words.chain(earlier.map(|id| &self.inputs[id as usize * self.input_width..]));
        let mut steps: Vec<Vec<bool>> = words.map(|words| bits(words, self.system.inputs.len())).collect();
        steps.reverse();
        Run { initial: bits(self.state(0), self.system.latches.len()), steps, loop_start: None }
    }

    /// Goes breadth first through all states and steps, and tells whether it came to its end within the effort. Then
    /// each goal has a shortest run, or there is none.
    pub fn enumerate(&mut self, effort: u64, turn: &Turn) -> Result<bool, Exhausted> {
        let input_count = self.system.inputs.len();
        let (mut next, mut parents, mut inputs) = (0_u64, Vec::new(), vec![0; input_count]);
        while !self.open.is_empty() && next >> input_count < self.parents.len() as u64 {
            if self.effort() > effort {
                return Ok(false);
            }
            // A step is numbered by its state and then its inputs.
            let batch = next..(next + CASES as u64).min((self.parents.len() as u64) << input_count);
            parents.clear();
            parents.extend(batch.clone().map(|step| (step >> input_count) as u32));
            let mut square = std::array::from_fn(|case| next + case as u64);
            transpose(&mut square);
            inputs.copy_from_slice(&square[..input_count]);
            for case in ones(self.step(&parents, &inputs, turn)?) {
                let is_repeat = case > 0 && self.system.is_total() && self.successor(case) == self.successor(case - 1);
                if !is_repeat && self.find(case).is_none() {
                    self.keep(case, parents[case]);
                }
            }
            next = batch.end;
        }
        Ok(true)
    }
}
