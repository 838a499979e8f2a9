//! The state of one random run.
//!
//! Each process keeps the time that it has drawn until something that it reads changes. That is exact: an exponential
//! delay has no memory, and a uniform one that has not ended is uniform on what is left.

use fusee_core::Span;
use fusee_program::{Address, Line, Runner, Stop, World};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::agenda::Agenda;
use crate::compiler::Compiler;
use crate::conditions::{Condition, Moment, Solver, Trend};
use crate::exits::Exit;
use crate::flow::Flow;
use crate::model::{Model, Place};
use crate::race::Plan;
use crate::readers::Reader;

/// Why a run cannot go on.
#[derive(Debug)]
pub enum Trouble {
    /// The runner knows more.
    Fault,
    Other(Box<(String, Option<Span>)>),
}

impl From<Stop> for Trouble {
    fn from(_: Stop) -> Self {
        Self::Fault
    }
}

#[cold]
pub fn trouble<T>(message: String, span: Option<Span>) -> Result<T, Trouble> {
    Err(Trouble::Other(Box::new((message, span))))
}

/// Numbers without repeats.
#[derive(Clone, Default)]
pub struct Set {
    pub members: Vec<usize>,
    /// Of each number that is a member.
    positions: Vec<Option<u32>>,
}

impl Set {
    fn new(size: usize) -> Self {
        Self { members: Vec::new(), positions: vec![None; size] }
    }

    #[inline]
    pub fn insert(&mut self, number: usize) {
        if self.positions[number].is_none() {
            self.positions[number] = Some(self.members.len() as u32);
            self.members.push(number);
        }
    }

    #[inline]
    pub fn remove(&mut self, number: usize) {
        if let Some(position) = self.positions[number].take() {
            self.members.swap_remove(position as usize);
            self.members.get(position as usize).into_iter().for_each(|&moved| self.positions[moved] = Some(position));
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<usize> {
        self.members.pop().inspect(|&number| self.positions[number] = None)
    }

    fn clear(&mut self) {
        while self.pop().is_some() {}
    }
}

/// All that decides how a run goes on. The delays that have been drawn can be drawn again.
#[derive(Clone)]
pub struct Snapshot {
    cells: Vec<i32>,
    clocks: Vec<Line>,
    now: f64,
    transitions: u64,
}

pub struct Run<'a> {
    pub model: &'a Model<'a>,
    pub compiler: &'a Compiler<'a>,
    pub runner: Runner<'a>,
    pub now: f64,
    pub transitions: u64,
    /// For each racer: its location, or 0 for a pool.
    pub locations: Vec<i32>,
    pub plans: Vec<Plan>,
    pub agenda: Agenda,
    /// The racers whose plans may be out of date.
    pub stale: Set,
    pub committed: Set,
    /// The processes whose place is restless, or has equations or curves.
    pub lively: Set,
    pub pools: Vec<Set>,
    /// The variables as their readers have last seen them.
    pub seen: Vec<i32>,
    /// For each process, the clocks that it has given a constant rate.
    pub rated: Vec<Vec<Address>>,
    pub flow: Flow,
    pub trends: Vec<Trend>,
    pub due: Vec<usize>,
    /// Whether it has ended because time cannot pass.
    pub is_locked: bool,
    /// The participants of the latest transition.
    pub moves: Vec<(usize, &'a Exit<'a>)>,
    /// The first process and location that have had one.
    pub negative_rate: Option<[usize; 2]>,
    /// That of the latest send.
    pub channel: Address,
}

impl<'a> Run<'a> {
    pub fn new(model: &'a Model<'a>, compiler: &'a Compiler<'a>) -> Self {
        let (processes, racers) = (model.processes(), model.processes() + model.pools.len());
        let world = World::new(
            model.clocks.first().zip(model.clocks.last()).map_or(0..0, |(lowest, highest)| lowest.0..highest.0 + 1),
        );
        Self {
            model,
            compiler,
            runner: Runner::new(&compiler.routines).in_world(world),
            now: 0.0,
            transitions: 0,
            locations: vec![0; racers],
            plans: vec![Plan::NONE; racers],
            agenda: Agenda::new(racers),
            stale: Set::new(racers),
            committed: Set::new(processes),
            lively: Set::new(processes),
            pools: vec![Set::new(processes); model.pools.len()],
            seen: Vec::new(),
            rated: vec![Vec::new(); processes],
            flow: Flow::default(),
            trends: vec![[1; 2]; compiler.curves.len()],
            due: Vec::new(),
            is_locked: false,
            moves: Vec::new(),
            negative_rate: None,
            channel: 0,
        }
    }

    /// All that happens then follows from the seed and the number.
    pub fn seed(&mut self, seed: u64, number: u64) {
        // A multiple of an odd number differs for each seed, and the generator mixes the sum well.
        self.runner.world().random =
            Xoshiro256PlusPlus::seed_from_u64(seed.wrapping_mul(0xd134_2543_de82_ef95).wrapping_add(number));
    }

    pub fn snapshot(&mut self) -> Snapshot {
        let clocks = self.model.clocks.iter().map(|&(clock, _)| self.runner.world().line(clock)).collect();
        Snapshot { cells: self.runner.state().to_vec(), clocks, now: self.now, transitions: self.transitions }
    }

    /// By default from the initial state. `watched` are the curves of the question. It has to settle afterwards.
    pub fn start(&mut self, origin: Option<&Snapshot>, watched: std::ops::Range<usize>) {
        let model = self.model;
        let initial = origin.map_or(model.network.program.memory.state(), |origin| &origin.cells);
        self.runner.state_mut().copy_from_slice(initial);
        initial.clone_into(&mut self.seen);
        (self.transitions, self.is_locked) = (origin.map_or(0, |origin| origin.transitions), false);
        self.set_time(origin.map_or(0.0, |origin| origin.now));
        let world = self.runner.world();
        for (position, &(clock, value)) in model.clocks.iter().enumerate() {
            *world.line_mut(clock) = origin.map_or(Line::new(value, 1.0), |origin| origin.clocks[position]);
            world.set_rate(clock, 1.0);
        }
        world.stated.clear();
        world.touched.clear();
        [&mut self.stale, &mut self.committed, &mut self.lively]
            .into_iter()
            .chain(&mut self.pools)
            .for_each(Set::clear);
        self.rated.iter_mut().for_each(Vec::clear);
        self.plans.fill(Plan::NONE);
        self.agenda.clear();
        self.moves.clear();
        self.flow.start(watched);
        for (number, process) in model.network.processes.iter().enumerate() {
            self.enter(number, initial[process.cell as usize] as usize);
        }
    }

    #[inline]
    pub fn place(&self, process: usize) -> &'a Place<'a> {
        self.model.place(process, self.locations[process] as usize)
    }

    /// Such as `Train(2).Stop`.
    pub fn whereabouts(&self, process: usize) -> String {
        format!("{}.{}", self.model.network.processes[process].name, self.place(process).location.name)
    }

    #[inline(always)]
    pub fn first(&mut self, condition: &Condition, truth: bool, from: Moment) -> Result<Moment, Trouble> {
        Solver { runner: &mut self.runner, trends: &self.trends }.first(condition, truth, from)
    }

    #[inline]
    pub fn opens(&mut self, exit: &Exit) -> Result<Moment, Trouble> {
        self.select(&exit.selected);
        self.first(&exit.guard, true, Moment::at(self.now))
    }

    #[inline]
    pub fn select(&mut self, selected: &[(Address, i32)]) {
        selected.iter().for_each(|&(cell, value)| self.runner.set(cell, value));
    }

    #[inline]
    pub fn set_time(&mut self, time: f64) {
        (self.now, self.runner.world().now) = (time, time);
    }

    #[inline]
    pub fn wake(&mut self, readers: &[Reader]) {
        for &(racer, location) in readers {
            if self.locations[racer as usize] == location {
                self.stale.insert(racer as usize);
            }
        }
    }
}
