//! IC3, also known as property-directed reachability (Bradley; Eén, Mishchenko and Brayton).

mod clauses;
mod frames;
mod generalise;
mod order;
mod solver;

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fusee_circuit::Lit;
use fusee_core::{Exhausted, Stats, Turn};

use self::frames::{Cube, Frames, Lemma};
use self::generalise::Effort;
use crate::netlist::Netlist;
use crate::safety::{Decision, Safety, Witness};
use crate::unroll::Unroller;

/// Two ways to run, each of which wins on some systems.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Zeal {
    /// Generalises harder only where blocking keeps failing, and starts each frame afresh.
    Adaptive,
    /// Always generalises hard, and carries its obligations into each new frame.
    Always,
}

/// States from which a bad one can be reached.
struct Obligation {
    cube: Lemma,
    /// With these inputs they lead into the successor, or are bad if there is none.
    inputs: Vec<Lit>,
    successor: Option<usize>,
    /// How often it has come up in its present frame and, less and less, in earlier ones.
    attempts: f32,
}

struct Ic3<'a> {
    netlist: &'a Netlist,
    turn: &'a Turn<'a>,
    zeal: Zeal,
    frames: Frames<'a>,
    obligations: Vec<Obligation>,
    /// The lowest frame first, and within it the obligation that is furthest from being bad.
    queue: BinaryHeap<(Reverse<usize>, usize, usize)>,
    obligation_bytes: usize,
}

pub(crate) fn decide(safety: &Safety, zeal: Zeal, turn: &Turn) -> Result<Decision, Exhausted> {
    let netlist = &Netlist::new(safety);
    let frames = Frames::new(netlist, &turn.pacer);
    let mut ic3 =
        Ic3 { netlist, turn, zeal, frames, obligations: Vec::new(), queue: BinaryHeap::new(), obligation_bytes: 0 };
    loop {
        // Each frame has a solver of its own, however few obligations it takes.
        ic3.report()?;
        if let Some(first) = ic3.clear_top_frame()? {
            return Ok(Decision::Unsafe(ic3.witness(first)));
        }
        safety.clear(ic3.frames.top() + 1);
        if zeal == Zeal::Adaptive {
            (ic3.queue, ic3.obligations, ic3.obligation_bytes) = Default::default();
        }
        ic3.frames.extend();
        if let Some(invariant) = ic3.push_lemmas()? {
            assert!(is_proof(safety, &invariant, turn)?, "the invariant that IC3 found does not hold");
            return Ok(Decision::Safe);
        }
    }
}

impl Ic3<'_> {
    fn report(&self) -> Result<(), Exhausted> {
        let bytes = (self.frames.bytes() + self.obligation_bytes) as u64;
        self.turn.report(&Stats { explored: self.frames.queries, bytes, ..Stats::default() })
    }

    fn oblige(&mut self, frame: usize, successor: Option<(usize, usize)>) -> Result<(), Exhausted> {
        let (cube, inputs) =
            self.frames.lift(frame, successor.map(|(successor, _)| &self.obligations[successor].cube.cube[..]))?;
        self.queue.push((Reverse(frame), successor.map_or(0, |(_, depth)| depth + 1), self.obligations.len()));
        self.obligation_bytes += size_of::<Obligation>() + size_of::<Lit>() * (cube.len() + inputs.len());
        self.obligations.push(Obligation {
            cube: Lemma::new(cube),
            inputs,
            successor: successor.map(|(successor, _)| successor),
            attempts: 0.0,
        });
        if self.obligations.len().is_multiple_of(64) {
            self.frames.tidy();
            self.report()?;
        }
        Ok(())
    }

    /// Blocks every bad state in the top frame, or gives an obligation that holds an initial state.
    fn clear_top_frame(&mut self) -> Result<Option<usize>, Exhausted> {
        let top = self.frames.top();
        loop {
            let Some(&(Reverse(frame), depth, id)) = self.queue.peek().filter(|(Reverse(frame), ..)| *frame <= top)
            else {
                if !self.frames.has_bad_state()? {
                    return Ok(None);
                }
                self.oblige(top, None)?;
                continue;
            };
            let cube = self.obligations[id].cube.clone();
            if self.frames.touches_initial(&cube.cube) {
                return Ok(Some(id));
            }
            let mut blocked = self.frames.excluding(frame, &cube);
            if blocked.is_none() {
                self.obligations[id].attempts += 1.0;
                self.frames.focus(frame, &cube.cube);
                let Some(core) = self.frames.blocks(frame, &cube.cube)? else {
                    self.oblige(frame - 1, Some((id, depth)))?;
                    continue;
                };
                blocked = Some(self.frames.learn(frame, core, self.effort(id))?);
            }
            // It may still be reached later, which is how long paths are found early.
            let later = blocked.unwrap_or(frame) + 1;
            self.queue.pop();
            self.queue.push((Reverse(later), depth, id));
            self.obligations[id].attempts *= 0.6_f32.powi((later - frame) as i32);
        }
    }

    /// Follows the dynamic adjustment of Su, Yang and Ci.
    fn effort(&self, id: usize) -> Effort {
        let successors = std::iter::successors(self.obligations[id].successor, |&id| self.obligations[id].successor);
        match successors.take(3).map(|id| self.obligations[id].attempts).fold(0.0, f32::max) {
            attempts @ 40.0.. => Effort { obstacles: 5, cubes: ((attempts - 40.0).powf(0.3) * 2.0) as usize + 5 },
            attempts @ 10.0.. => Effort { obstacles: attempts as usize / 10 + 1, cubes: 1 },
            _ if self.zeal == Zeal::Always => Effort { obstacles: 3, cubes: 1 },
            _ => Effort::default(),
        }
    }

    /// Moves each lemma up as far as it holds. Once two frames are equal, gives their lemmas.
    fn push_lemmas(&mut self) -> Result<Option<Vec<Cube>>, Exhausted> {
        let top = self.frames.top();
        for frame in self.frames.lowest_changed..top {
            let mut lemmas = self.frames.lemmas(frame).to_vec();
            lemmas.sort_by_key(|lemma| lemma.cube.len());
            for lemma in lemmas {
                if self.frames.lemmas(frame).iter().any(|other| other.subsumes(&lemma)) {
                    self.frames.focus(frame + 1, &lemma.cube);
                    if let Some(core) = self.frames.blocks(frame + 1, &lemma.cube)? {
                        self.frames.add(frame + 1, core);
                    }
                }
            }
            if self.frames.lemmas(frame).is_empty() {
                return Ok(Some(
                    (frame..=top).flat_map(|frame| self.frames.lemmas(frame)).map(|lemma| lemma.cube.clone()).collect(),
                ));
            }
        }
        self.frames.lowest_changed = top;
        Ok(None)
    }

    fn witness(&self, first: usize) -> Witness {
        let is_set = |lits: &[Lit], variable| lits.contains(&Lit::new(variable, false));
        let start = &self.obligations[first].cube.cube;
        let initial = self
            .netlist
            .latches()
            .map(|latch| is_set(start, latch) || self.netlist.is_false_at_first(Lit::new(latch, true)));
        let inputs = std::iter::successors(Some(first), |&id| self.obligations[id].successor).map(|id| {
            let mut values = vec![false; self.netlist.inputs.len()];
            self.obligations[id]
                .inputs
                .iter()
                .for_each(|lit| values[lit.node() - self.netlist.inputs.start] = !lit.is_negated());
            values
        });
        Witness { initial: initial.collect(), inputs: inputs.collect() }
    }
}

/// Has another solver check, on its own encoding, that no path enters the cubes and that nothing outside them is bad.
fn is_proof(safety: &Safety, cubes: &[Cube], turn: &Turn) -> Result<bool, Exhausted> {
    let latch = |lit: &Lit| &safety.system.latches[lit.node() - 1];
    if !cubes.iter().all(|cube| cube.iter().any(|lit| latch(lit).initial == Some(lit.is_negated()))) {
        return Ok(false);
    }
    let mut unroller = Unroller::new(Cow::Borrowed(&safety.system), false);
    unroller.require(safety.always, 0);
    let mut outside = Vec::new();
    for cube in cubes {
        let [now, mut next]: [Vec<i32>; 2] = [0, 1].map(|state| {
            cube.iter().map(|lit| unroller.lit(latch(lit).now.negated_if(lit.is_negated()), state)).collect()
        });
        unroller.clause(now.iter().map(|lit| -lit));
        outside.push(-unroller.all(&mut next));
    }
    let (bad, moving, stays_outside) =
        (unroller.lit(safety.bad, 0), unroller.lit(safety.moving, 0), unroller.all(&mut outside));
    Ok(!unroller.solve(&[bad], turn)? && !unroller.solve(&[moving, -stays_outside], turn)?)
}
