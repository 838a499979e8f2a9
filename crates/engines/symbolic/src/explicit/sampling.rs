//! A search with random inputs, which goes on only from states that show something new.
//!
//! A state is novel if two of its control bits have values that they never had together, as in the width-based search
//! of Lipovetzky and Geffner. Steps without any input are followed further, since timers may be running.

use std::collections::VecDeque;

use fusee_circuit::Run;
use fusee_core::{Exhausted, Turn};
use rand::{Rng, RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{CASES, Space, ones};
use crate::control::{WIDEST_CONTROL, variables};

/// The table of pairs grows with the square of this.
const MOST_CONTROL_BITS: usize = 8192;
/// The bits of a small number.
const SMALL: u32 = 3;

pub(crate) struct Sampler<'a> {
    pub space: Space<'a>,
    random: Xoshiro256PlusPlus,
    /// The positions of the inputs of each variable.
    words: Vec<Vec<usize>>,
    /// The control bits of a state.
    control: Vec<u64>,
    /// For each latch and value, the latches that have been false with it and those that have been true.
    pairs: Vec<Vec<[u64; 2]>>,
    novel: Vec<u32>,
    /// How many of those have been tried in this pass.
    tried: usize,
    idle: VecDeque<u32>,
}

impl<'a> Sampler<'a> {
    /// The space has only its initial state.
    pub fn new(space: Space<'a>, seed: u64) -> Self {
        let system = space.system;
        let mut control = vec![0; space.width];
        let narrow = variables(system.latches.iter().map(|latch| latch.label))
            .into_iter()
            .filter(|bits| bits.len() <= WIDEST_CONTROL);
        narrow
            .flatten()
            .filter(|&bit| bit < MOST_CONTROL_BITS)
            .for_each(|bit| control[bit / CASES] |= 1 << (bit % CASES));
        control.truncate(MOST_CONTROL_BITS / CASES);
        let pairs = vec![vec![[0; 2]; control.len()]; 2 * CASES * control.len()];
        let (random, words) =
            (Xoshiro256PlusPlus::seed_from_u64(seed), variables(system.inputs.iter().map(|input| input.label)));
        let mut sampler =
            Self { space, random, words, control, pairs, novel: Vec::new(), tried: 0, idle: VecDeque::new() };
        sampler.remember(0);
        sampler
    }

    /// Goes on for twice the batches that it took to meet the last goal, and `least` more.
    pub fn search(&mut self, least: u64, turn: &Turn) -> Result<(), Exhausted> {
        let start = self.space.batches;
        let (mut deadline, mut open) = (start + least, self.space.open.len());
        while open > 0 && self.space.batches < deadline {
            if let Some(&state) = self.novel.get(self.tried) {
                self.tried += 1;
                let inputs = self.draw();
                self.take(&[state; CASES], &inputs, 1, turn)?;
            } else {
                // Waiting gets as many batches as a pass.
                for _ in 0..self.novel.len() {
                    let waiting: Vec<u32> = self.idle.drain(..self.idle.len().min(CASES)).collect();
                    if !waiting.is_empty() {
                        self.take(&waiting, &vec![0; self.space.system.inputs.len()], u64::MAX, turn)?;
                    }
                }
                self.tried = if self.tried == self.novel.len() { 0 } else { self.tried };
            }
            if std::mem::replace(&mut open, self.space.open.len()) != open {
                deadline = start + 2 * (self.space.batches - start) + least;
            }
        }
        Ok(())
    }

    /// Notes the goals that a run meets, and has the search go on from its states.
    pub fn follow(&mut self, run: &Run, turn: &Turn) -> Result<(), Exhausted> {
        let mut state = 0;
        self.tried = self.novel.len();
        for step in &run.steps {
            let inputs: Vec<u64> = step.iter().map(|&value| value.into()).collect();
            self.space.step(&[state], &inputs, turn)?;
            state = self.space.find(0).unwrap_or_else(|| self.space.keep(0, state));
            self.remember(state);
        }
        Ok(())
    }

    /// The cases in `idle` have no input.
    fn take(&mut self, parents: &[u32], inputs: &[u64], idle: u64, turn: &Turn) -> Result<(), Exhausted> {
        for case in ones(self.space.step(parents, inputs, turn)?) {
            let is_novel = self.is_novel(self.space.successor(case), self.space.state(parents[case]));
            if (is_novel || idle >> case & 1 != 0) && self.space.find(case).is_none() {
                let id = self.space.keep(case, parents[case]);
                if is_novel { self.remember(id) } else { self.idle.push_back(id) }
            }
        }
        Ok(())
    }

    fn row(state: &[u64], bit: usize) -> usize {
        2 * bit + (state[bit / CASES] >> (bit % CASES) & 1) as usize
    }

    /// All the pairs of the parent are known.
    fn is_novel(&self, state: &[u64], parent: &[u64]) -> bool {
        let changed = self
            .control
            .iter()
            .enumerate()
            .flat_map(|(word, mask)| ones((state[word] ^ parent[word]) & mask).map(move |bit| word * CASES + bit));
        changed.map(|bit| &self.pairs[Self::row(state, bit)]).any(|seen| {
            let unseen = seen
                .iter()
                .zip(state)
                .zip(&self.control)
                .map(|(([clear, set], bits), mask)| (bits & !set | !bits & !clear) & mask);
            unseen.fold(0, |any, bits| any | bits) != 0
        })
    }

    fn remember(&mut self, id: u32) {
        let state = self.space.state(id);
        for bit in
            self.control.iter().enumerate().flat_map(|(word, &mask)| ones(mask).map(move |bit| word * CASES + bit))
        {
            for ([clear, set], bits) in self.pairs[Self::row(state, bit)].iter_mut().zip(state) {
                (*clear, *set) = (*clear | !bits, *set | bits);
            }
        }
        self.novel.push(id);
    }

    /// Many data are zero, small or all ones, so that they are often equal. The first case has no input.
    fn draw(&mut self) -> Vec<u64> {
        let (all, mut inputs) = (&self.space.system.inputs, vec![0; self.space.system.inputs.len()]);
        let is_busy = self.random.next_u64();
        for word in &self.words {
            let [one, other, third]: [u64; 3] = self.random.random();
            let (nonzero, large, full) = match word.len() {
                1 => (is_busy | one, u64::MAX, 0),
                ..=WIDEST_CONTROL => (u64::MAX, u64::MAX, 0),
                _ => (one, other, !other & third),
            };
            for &position in word {
                let size = if all[position].label.bit < SMALL { u64::MAX } else { large };
                inputs[position] = (self.random.next_u64() & size | full) & nonzero & !1;
            }
        }
        inputs
    }
}
