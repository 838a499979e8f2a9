//! States with exact clock values, and what expressions and predicates say about them.

use std::collections::BTreeSet;

use foldhash::HashMap;
use fusee_core::Rational;
use fusee_program::{Address, Choices, ClockTest, Environment, Expr, Fault, Halt, Interpreter, Interval, Memory, Test};

use crate::{Condition, Edge, Location, Move, Network, Predicate};

#[derive(Clone, Debug, PartialEq)]
pub struct State {
    /// The locations and variables.
    pub cells: Vec<i32>,
    /// In the order of [`Network::clocks`].
    pub clocks: Vec<Rational>,
    /// The clocks that the current invariants stop.
    pub stopped: BTreeSet<usize>,
    /// The clocks that the step into this state has set.
    pub resets: Vec<(usize, i32)>,
    /// Since the start of the run.
    pub time: Rational,
}

impl State {
    /// The state after `delay`, whether or not that is allowed.
    pub fn delayed(&self, delay: &Rational) -> State {
        let advanced = |(clock, value): (usize, &Rational)| match self.stopped.contains(&clock) {
            true => value.clone(),
            false => value + delay,
        };
        State {
            cells: self.cells.clone(),
            clocks: self.clocks.iter().enumerate().map(advanced).collect(),
            stopped: self.stopped.clone(),
            resets: Vec::new(),
            time: &self.time + delay,
        }
    }
}

/// `left - right < bound`, or `<=`, over indices of clocks. A missing side counts as zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Constraint {
    pub left: Option<usize>,
    pub right: Option<usize>,
    pub bound: i64,
    pub strict: bool,
}

impl Constraint {
    pub fn difference(&self, state: &State) -> Rational {
        let side = |clock: Option<usize>| clock.map_or(&Rational::ZERO, |clock| &state.clocks[clock]).clone();
        side(self.left) - side(self.right)
    }

    pub fn holds(&self, state: &State) -> bool {
        let (difference, bound) = (self.difference(state), Rational::from(self.bound));
        if self.strict { difference < bound } else { difference <= bound }
    }

    /// What must hold before the `resets` for this to hold after them.
    pub fn before(mut self, resets: &[(usize, i32)]) -> Self {
        for &(clock, value) in resets.iter().rev() {
            if self.left.take_if(|left| *left == clock).is_some() {
                self.bound -= i64::from(value);
            }
            if self.right.take_if(|right| *right == clock).is_some() {
                self.bound += i64::from(value);
            }
        }
        self
    }
}

/// Where the values of `Choose` come from.
#[derive(Default)]
pub(crate) enum Chooser<'a> {
    #[default]
    Nowhere,
    Each(&'a mut Choices),
    Given(&'a [i32]),
}

/// What has happened, beyond memory, since some expressions began to run in a state.
#[derive(Default)]
pub(crate) struct Progress<'a> {
    pub resets: Vec<(usize, i32)>,
    pub stopped: BTreeSet<usize>,
    pub chooser: Chooser<'a>,
    pub chosen: Vec<i32>,
}

/// The reference semantics of one network.
pub struct Semantics<'a> {
    pub(crate) network: &'a Network,
    pub(crate) memory: Memory,
    clock_at: HashMap<Address, usize>,
    /// The clock tests evaluated so far, each in terms of the clocks before any update.
    pub(crate) tested: BTreeSet<Constraint>,
}

/// Why the invariants of a state do not hold.
pub(crate) enum Breach<'a> {
    False { process: usize, condition: &'a Condition },
    Fault(Fault),
}

impl<'a> Semantics<'a> {
    pub fn new(network: &'a Network) -> Self {
        let clock_at = network.clocks.iter().enumerate().map(|(index, clock)| (clock.address, index)).collect();
        Self { network, memory: network.program.memory.clone(), clock_at, tested: BTreeSet::new() }
    }

    /// The values that the model declares, whether or not they meet the invariants.
    pub(crate) fn declared(&self) -> State {
        State {
            cells: self.network.program.memory.state().to_vec(),
            clocks: self.network.clocks.iter().map(|clock| clock.initial.into()).collect(),
            stopped: BTreeSet::new(),
            resets: Vec::new(),
            time: Rational::ZERO,
        }
    }

    /// There is none if the declared values break an invariant.
    pub fn initial(&mut self) -> Result<Option<State>, Fault> {
        let state = self.declared();
        match self.invariants(&state) {
            Ok(stopped) => Ok(Some(State { stopped, ..state })),
            Err(Breach::False { .. }) => Ok(None),
            Err(Breach::Fault(fault)) => Err(fault),
        }
    }

    /// The invariant that the declared values break, with its process.
    pub fn broken_at_start(&mut self) -> Option<(usize, &'a Condition)> {
        match self.invariants(&self.declared()) {
            Err(Breach::False { process, condition }) => Some((process, condition)),
            _ => None,
        }
    }

    /// The index in [`Network::clocks`] of the clock at an address.
    pub fn clock_at(&self, address: Address) -> Option<usize> {
        self.clock_at.get(&address).copied()
    }

    pub(crate) fn location_index(&self, state: &State, process: usize) -> usize {
        state.cells[self.network.processes[process].cell as usize] as usize
    }

    pub(crate) fn location(&self, state: &State, process: usize) -> &'a Location {
        &self.network.processes[process].locations[self.location_index(state, process)]
    }

    pub(crate) fn processes(&self) -> std::ops::Range<usize> {
        0..self.network.processes.len()
    }

    /// The edges that leave the location of a process, with their indices.
    pub(crate) fn edges(&self, state: &State, process: usize) -> impl Iterator<Item = (usize, &'a Edge)> + use<'a> {
        let location = self.location_index(state, process);
        self.network.processes[process].edges.iter().enumerate().filter(move |(_, edge)| edge.source == location)
    }

    pub(crate) fn edge(&self, step: &Move) -> &'a Edge {
        &self.network.processes[step.process].edges[step.edge]
    }

    pub(crate) fn load(&mut self, state: &State) {
        self.memory.state_mut().copy_from_slice(&state.cells);
    }

    pub(crate) fn select(&mut self, step: &Move) {
        for (select, &value) in self.edge(step).selects.iter().zip(&step.selected) {
            self.memory[select.cell] = value;
        }
    }

    /// Runs `expr` on the memory as it stands, with the clocks of `state` as `progress` has changed them.
    pub(crate) fn run(&mut self, expr: &Expr, state: &State, progress: &mut Progress) -> Result<i32, Halt> {
        let mut world = World { state, progress, clock_at: &self.clock_at, tested: &mut self.tested };
        Interpreter::new(self.network.program.functions(), &mut self.memory, &mut world)
            .run(expr)
            .map(|word| word as i32)
    }

    /// Like [`Self::run`], for an expression that changes nothing.
    pub(crate) fn read(&mut self, expr: &Expr, state: &State, progress: &mut Progress) -> Result<i32, Fault> {
        match self.run(expr, state, progress) {
            Ok(value) => Ok(value),
            Err(Halt::Blocked) => Ok(0),
            Err(Halt::Fault(fault)) => Err(fault),
        }
    }

    /// The value of an integer or address expression that changes nothing.
    pub fn value(&mut self, state: &State, expr: &Expr) -> Result<i32, Fault> {
        self.load(state);
        self.read(expr, state, &mut Progress::default())
    }

    /// Checks the invariants of a state, and gives the clocks that they stop.
    pub(crate) fn invariants(&mut self, state: &State) -> Result<BTreeSet<usize>, Breach<'a>> {
        let mut progress = Progress::default();
        self.load(state);
        self.invariants_in_memory(state, &mut progress).map(|()| progress.stopped)
    }

    pub(crate) fn invariants_in_memory(&mut self, state: &State, progress: &mut Progress) -> Result<(), Breach<'a>> {
        for (process, automaton) in self.network.processes.iter().enumerate() {
            for condition in &automaton.locations[self.memory[automaton.cell] as usize].invariant {
                if self.read(&condition.expr, state, progress).map_err(Breach::Fault)? == 0 {
                    return Err(Breach::False { process, condition });
                }
            }
        }
        Ok(())
    }

    /// Evaluates from left to right, as far as needed.
    pub fn satisfies(&mut self, state: &State, predicate: &Predicate) -> Result<bool, Fault> {
        match predicate {
            Predicate::Data(expr) => Ok(self.value(state, expr)? != 0),
            Predicate::Clock(test) => Ok(self.value(state, &Expr::ClockTest(Box::new(ClockTest::clone(test))))? != 0),
            Predicate::Deadlock(wanted) => Ok(self.is_deadlocked(state) == *wanted),
            Predicate::All(parts) => Ok(!self.finds(state, parts, false)?),
            Predicate::Any(parts) => self.finds(state, parts, true),
        }
    }

    fn finds(&mut self, state: &State, parts: &[Predicate], wanted: bool) -> Result<bool, Fault> {
        for part in parts {
            if self.satisfies(state, part)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The clocks and choices that an expression sees. Hybrid clocks have no index, and what is done to them is ignored.
struct World<'a, 'b> {
    state: &'a State,
    progress: &'a mut Progress<'b>,
    clock_at: &'a HashMap<Address, usize>,
    tested: &'a mut BTreeSet<Constraint>,
}

impl Environment for World<'_, '_> {
    fn test_clocks(&mut self, Test { left, right, bound, strict }: Test) -> bool {
        let [left, right] = [left, right].map(|side| self.clock_at.get(&side?).copied());
        let constraint = Constraint { left, right, bound: bound.into(), strict }.before(&self.progress.resets);
        self.tested.insert(constraint);
        constraint.holds(self.state)
    }

    fn set_clock(&mut self, clock: Address, value: i32) {
        self.progress.resets.extend(self.clock_at.get(&clock).map(|&clock| (clock, value)));
    }

    fn stop_clock(&mut self, clock: Address) {
        self.progress.stopped.extend(self.clock_at.get(&clock));
    }

    fn choose(&mut self, range: Interval) -> i32 {
        let value = match &mut self.progress.chooser {
            Chooser::Nowhere => range.low,
            Chooser::Each(choices) => choices.choose(range),
            // A value that does not fit shows up afterwards, as a difference between what was given and chosen.
            Chooser::Given(values) => {
                values.get(self.progress.chosen.len()).copied().filter(|&v| range.contains(v)).unwrap_or(range.low)
            }
        };
        self.progress.chosen.push(value);
        value
    }
}
