//! The frames of IC3: frame `k` holds all the states that up to `k` steps reach.

use fusee_circuit::Lit;
use fusee_core::{Exhausted, Pacer};

use super::solver::Solver;
use crate::netlist::Netlist;

/// A set of states, as literals of latches.
pub(super) type Cube = Vec<Lit>;

/// A cube that no state of a frame lies in. Its literals are sorted.
#[derive(Clone)]
pub(super) struct Lemma {
    pub cube: Cube,
    /// One bit for each literal, to rule out most comparisons.
    signature: u128,
}

impl Lemma {
    pub fn new(mut cube: Cube) -> Self {
        cube.sort_unstable();
        Self { signature: cube.iter().fold(0, |bits, lit| bits | 1 << (lit.index() % 127)), cube }
    }

    #[inline]
    pub fn subsumes(&self, other: &Self) -> bool {
        let mut rest = other.cube.iter();
        self.signature & !other.signature == 0
            && self.cube.iter().all(|lit| rest.find(|other| *other >= lit) == Some(lit))
    }
}

struct Frame<'a> {
    /// Those that hold up to this frame and are not known to hold in the next.
    lemmas: Vec<Lemma>,
    solver: Solver<'a>,
    /// How many of the solver's lemmas have been subsumed since it was made.
    stale: usize,
}

pub(super) struct Frames<'a> {
    netlist: &'a Netlist,
    pacer: &'a Pacer,
    frames: Vec<Frame<'a>>,
    lifter: Solver<'a>,
    /// No lower frame has changed since lemmas were last pushed.
    pub lowest_changed: usize,
    /// For each latch, how often it has been in a recent lemma.
    activity: Vec<f32>,
    increment: f32,
    assumptions: Vec<Lit>,
    clause: Vec<Lit>,
    pub queries: u64,
}

/// A solver is made again once this many of its lemmas, and most of them, are stale.
const STALE: usize = 200;

impl<'a> Frames<'a> {
    pub fn new(netlist: &'a Netlist, pacer: &'a Pacer) -> Self {
        let activity = vec![0.0; netlist.latches().end];
        let mut frames = Self {
            netlist,
            pacer,
            frames: Vec::new(),
            lifter: Solver::new(netlist),
            lowest_changed: 1,
            activity,
            increment: 1.0,
            assumptions: Vec::new(),
            clause: Vec::new(),
            queries: 0,
        };
        frames.extend();
        let lits = netlist.latches().flat_map(|latch| [Lit::new(latch, false), Lit::new(latch, true)]);
        lits.filter(|&lit| netlist.is_false_at_first(lit)).for_each(|lit| frames.frames[0].solver.add(&[!lit]));
        frames
    }

    pub fn top(&self) -> usize {
        self.frames.len() - 1
    }

    pub fn bytes(&self) -> usize {
        self.frames.iter().map(|frame| frame.solver.bytes()).sum()
    }

    pub fn lemmas(&self, frame: usize) -> &[Lemma] {
        &self.frames[frame].lemmas
    }

    fn solver_from(&self, first: usize) -> Solver<'a> {
        let mut solver = Solver::new(self.netlist);
        solver.add(&[self.netlist.always]);
        for lemma in self.frames[first..].iter().flat_map(|frame| &frame.lemmas) {
            solver.add(&lemma.cube.iter().map(|&lit| !lit).collect::<Vec<_>>());
        }
        solver
    }

    pub fn extend(&mut self) {
        self.frames.push(Frame { lemmas: Vec::new(), solver: self.solver_from(self.frames.len()), stale: 0 });
    }

    pub fn touches_initial(&self, cube: &[Lit]) -> bool {
        !cube.iter().any(|&lit| self.netlist.is_false_at_first(lit))
    }

    /// The highest frame, from this one on, in which a lemma excludes the cube.
    pub fn excluding(&self, frame: usize, cube: &Lemma) -> Option<usize> {
        (frame..self.frames.len()).rev().find(|&frame| self.lemmas(frame).iter().any(|lemma| lemma.subsumes(cube)))
    }

    /// Excludes a cube from the frames up to this one.
    pub fn add(&mut self, frame: usize, cube: Cube) {
        let lemma = Lemma::new(cube);
        if self.excluding(frame, &lemma).is_some() {
            return;
        }
        self.clause.clear();
        self.clause.extend(lemma.cube.iter().map(|&lit| !lit));
        let (mut first, mut subsumed) = (1, 0);
        for level in (1..=frame).rev() {
            let Frame { lemmas, stale, .. } = &mut self.frames[level];
            let count = lemmas.len();
            lemmas.retain(|other| {
                first = if other.cube == lemma.cube { level + 1 } else { first };
                !lemma.subsumes(other)
            });
            if first > 1 {
                break;
            }
            subsumed += count - lemmas.len();
            *stale += subsumed;
        }
        self.frames[first..=frame].iter_mut().for_each(|frame| frame.solver.add(&self.clause));
        self.frames[frame].lemmas.push(lemma);
        self.lowest_changed = self.lowest_changed.min(first);
    }

    /// Makes again the solvers that are full of subsumed lemmas.
    pub fn tidy(&mut self) {
        let mut live = 0;
        for level in (1..self.frames.len()).rev() {
            live += self.lemmas(level).len();
            if self.frames[level].stale > STALE.max(live) {
                (self.frames[level].solver, self.frames[level].stale) = (self.solver_from(level), 0);
            }
        }
    }

    pub fn bump(&mut self, cube: &[Lit]) {
        cube.iter().for_each(|lit| self.activity[lit.node()] += self.increment);
        self.increment /= 0.99;
        if self.increment > 1e30 {
            self.activity.iter_mut().chain([&mut self.increment]).for_each(|activity| *activity /= 1e30);
        }
    }

    /// The most active first.
    pub fn sort(&self, cube: &mut [Lit]) {
        cube.sort_by_key(|lit| std::cmp::Reverse(self.activity[lit.node()].to_bits()));
    }

    fn count_query(&mut self) -> Result<(), Exhausted> {
        self.queries += 1;
        if self.queries.is_multiple_of(4) { self.pacer.proceed() } else { Ok(()) }
    }

    pub fn has_bad_state(&mut self) -> Result<bool, Exhausted> {
        self.count_query()?;
        let (top, bad) = (self.top(), self.netlist.bad);
        self.frames[top].solver.focus([bad]);
        self.frames[top].solver.solve(&[bad], &[], self.pacer)
    }

    /// Prepares for queries about the parts of a cube.
    pub fn focus(&mut self, frame: usize, cube: &[Lit]) {
        let netlist = self.netlist;
        self.frames[frame - 1]
            .solver
            .focus(cube.iter().flat_map(|&lit| [lit, netlist.next(lit)]).chain([netlist.moving]));
    }

    /// If no step leads into the cube from a state of the frame before that is outside it, gives the part of the cube
    /// that shows this. The cube must be in focus, and not touch the initial states.
    pub fn blocks(&mut self, frame: usize, cube: &[Lit]) -> Result<Option<Cube>, Exhausted> {
        self.count_query()?;
        let (netlist, mut cube) = (self.netlist, cube.to_vec());
        self.sort(&mut cube);
        self.assumptions.clear();
        self.assumptions.extend([netlist.moving].into_iter().chain(cube.iter().map(|&lit| netlist.next(lit))));
        self.clause.clear();
        self.clause.extend(cube.iter().map(|&lit| !lit));
        let solver = &mut self.frames[frame - 1].solver;
        if solver.solve(&self.assumptions, &self.clause, self.pacer)? {
            return Ok(None);
        }
        let mut core: Cube = cube.iter().copied().filter(|&lit| solver.needed(netlist.next(lit))).collect();
        if self.touches_initial(&core) {
            core.extend(cube.iter().find(|&&lit| netlist.is_false_at_first(lit)));
        }
        Ok(Some(core))
    }

    /// After a satisfiable query in a frame, whether the state that it found has this literal.
    pub fn found(&self, frame: usize, lit: Lit) -> bool {
        self.frames[frame].solver.value(lit) == Some(true)
    }

    /// After a satisfiable query in a frame, the inputs that it found and a cube of states in which they do the same:
    /// lead into `successor`, or be bad if there is none.
    pub fn lift(&mut self, frame: usize, successor: Option<&[Lit]>) -> Result<(Cube, Vec<Lit>), Exhausted> {
        let (netlist, solver) = (self.netlist, &self.frames[frame].solver);
        let mut misses = vec![!netlist.always, !successor.map_or(netlist.bad, |_| netlist.moving)];
        misses.extend(successor.unwrap_or_default().iter().map(|&lit| !netlist.next(lit)));
        self.lifter.focus(misses.iter().copied());
        let leaves = self.lifter.variables().filter(|variable| (1..netlist.inputs.end).contains(variable));
        let leaves = leaves.map(|leaf| Lit::new(leaf, solver.value(Lit::new(leaf, false)) != Some(true)));
        let (inputs, mut cube): (Vec<Lit>, Cube) = leaves.partition(|lit| netlist.inputs.contains(&lit.node()));
        self.sort(&mut cube);
        let is_open = self.lifter.solve(&[&inputs[..], &cube].concat(), &misses, self.pacer)?;
        assert!(!is_open, "a state and its inputs decide every gate");
        cube.retain(|&lit| self.lifter.needed(lit));
        Ok((cube, inputs))
    }
}
