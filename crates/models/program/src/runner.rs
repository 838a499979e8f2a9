//! Runs a fixed set of routines many times. Each starts out interpreted, and is compiled once that will pay.

use crate::native::{Entry, Native};
use crate::{Address, Choices, Environment, Expr, FaultKind, Halt, Interpreter, Interval, LOOP_LIMIT, Memory};
use crate::{Fault, Program, Test, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compilation {
    Never,
    WhenHot,
    /// Compiles each routine before its first run, so that small tests cover the compiler.
    AtOnce,
}

/// Compiling a routine costs about as much as interpreting it this often.
const HOT: u32 = 6000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Routine(u32);

/// Shared by the runners of all threads, as is the code compiled from it.
pub struct Routines<'a> {
    program: &'a Program,
    bodies: Vec<Expr>,
    compilation: Compilation,
    native: Native,
}

impl<'a> Routines<'a> {
    pub fn new(program: &'a Program, compilation: Compilation) -> Self {
        Self { program, bodies: Vec::new(), compilation, native: Native::default() }
    }

    pub fn add(&mut self, body: Expr) -> Routine {
        self.bodies.push(body);
        Routine(self.bodies.len() as u32 - 1)
    }
}

/// Why a routine has no value. The interpreter can say more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stop {
    Blocked,
    Fault,
    Endless,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClockEffect {
    Test(Test),
    Set(Address, i32),
    Stop(Address),
}

/// An environment that notes what happens to clocks, and takes every test on them to be true.
#[derive(Default)]
pub(crate) struct Log {
    effects: Vec<ClockEffect>,
    choices: Choices,
    pub(crate) world: Option<World>,
}

impl Environment for Log {
    fn test_clocks(&mut self, test: Test) -> bool {
        self.effects.push(ClockEffect::Test(test));
        true
    }

    fn set_clock(&mut self, clock: Address, value: i32) {
        self.effects.push(ClockEffect::Set(clock, value));
    }

    fn stop_clock(&mut self, clock: Address) {
        self.effects.push(ClockEffect::Stop(clock));
    }

    fn choose(&mut self, range: Interval) -> i32 {
        self.choices.choose(range)
    }

    #[inline]
    fn world(&mut self) -> Option<&mut World> {
        self.world.as_mut()
    }
}

#[derive(Clone, Copy)]
enum Tier<'a> {
    /// With the effort spent on it so far.
    Warming(u32),
    Compiled(Entry<'a>),
    Interpreted,
}

/// One thread's memory and view of the routines.
pub struct Runner<'a> {
    routines: &'a Routines<'a>,
    tiers: Vec<Tier<'a>>,
    memory: Memory,
    log: Log,
    effort: u64,
    fault: Option<Fault>,
}

impl<'a> Runner<'a> {
    pub fn new(routines: &'a Routines<'a>) -> Self {
        let tier = match routines.compilation {
            Compilation::Never => Tier::Interpreted,
            Compilation::WhenHot => Tier::Warming(0),
            Compilation::AtOnce => Tier::Warming(HOT),
        };
        let (tiers, memory) = (vec![tier; routines.bodies.len()], routines.program.memory.clone());
        Self { routines, tiers, memory, log: Log::default(), effort: 0, fault: None }
    }

    /// For stochastic runs.
    pub fn in_world(mut self, world: World) -> Self {
        self.log.world = Some(world);
        self
    }

    /// It compiles nothing, and so can tell what a fault was.
    pub fn interpreting(mut self) -> Self {
        self.tiers.fill(Tier::Interpreted);
        self
    }

    /// The latest of an interpreted routine.
    pub fn fault(&self) -> Option<&Fault> {
        self.fault.as_ref()
    }

    #[inline]
    pub fn world(&mut self) -> &mut World {
        self.log.world.as_mut().expect("it has been given one")
    }

    #[inline]
    pub fn state(&self) -> &[i32] {
        self.memory.state()
    }

    #[inline]
    pub fn state_mut(&mut self) -> &mut [i32] {
        self.memory.state_mut()
    }

    #[inline]
    pub fn get(&self, address: Address) -> i32 {
        self.memory[address]
    }

    #[inline]
    pub fn set(&mut self, address: Address, value: i32) {
        self.memory[address] = value;
    }

    /// What the last routine did to clocks, up to where it stopped.
    #[inline]
    pub fn clock_effects(&self) -> &[ClockEffect] {
        &self.log.effects
    }

    #[inline]
    pub fn choices(&mut self) -> &mut Choices {
        &mut self.log.choices
    }

    /// The number of runs, calls and rounds of loops so far.
    #[inline]
    pub fn effort(&self) -> u64 {
        self.effort
    }

    #[inline]
    pub fn run(&mut self, routine: Routine) -> Result<i32, Stop> {
        self.word(routine).map(|(word, _)| word)
    }

    #[inline]
    pub fn run_real(&mut self, routine: Routine) -> Result<f64, Stop> {
        self.word(routine).map(|(_, real)| real)
    }

    /// The value as an integer and as a real, of which one means nothing.
    #[inline]
    fn word(&mut self, routine: Routine) -> Result<(i32, f64), Stop> {
        self.log.effects.clear();
        let Tier::Compiled(entry) = self.tiers[routine.0 as usize] else { return self.run_cold(routine) };
        let (result, fuel) = entry.call(&mut self.memory, &mut self.log);
        self.effort += u64::from(LOOP_LIMIT - fuel) + 1;
        result
    }

    fn run_cold(&mut self, routine: Routine) -> Result<(i32, f64), Stop> {
        let (routines, index) = (self.routines, routine.0 as usize);
        let body = &routines.bodies[index];
        if let Tier::Warming(HOT..) = self.tiers[index]
            && !routines.native.is_busy()
        {
            self.tiers[index] =
                routines.native.compile(routines.program, index, body).map_or(Tier::Interpreted, Tier::Compiled);
            return self.word(routine);
        }
        let mut interpreter = Interpreter::new(routines.program.functions(), &mut self.memory, &mut self.log);
        let result = interpreter.run(body);
        let effort = LOOP_LIMIT - interpreter.fuel + 1;
        self.effort += u64::from(effort);
        if let Tier::Warming(heat) = &mut self.tiers[index] {
            *heat = heat.saturating_add(effort);
        }
        result.map(|word| (word as i32, f64::from_bits(word as u64))).map_err(|halt| match halt {
            Halt::Blocked => Stop::Blocked,
            Halt::Fault(fault) if self.fault.insert(fault.clone()).kind == FaultKind::Endless => Stop::Endless,
            Halt::Fault(_) => Stop::Fault,
        })
    }
}
