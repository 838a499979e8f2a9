//! One concrete state, and a random step from it.

use fusee_core::Rational;
use fusee_program::{Expr, Runner};
use fusee_timed::{Run, Step, Transition, Urgency};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::arrive::Arrival;
use super::enumerate::Offer;
use super::valuation::{Delays, FOR_EVER, UNIT, Valuation};
use crate::tables::{Action, Place, Priority, Tables};
use crate::zone::Constraint;

/// A walk is given up in a state that takes more effort than this.
const MOST_EFFORT_IN_A_STATE: u64 = 1 << 21;

/// Why an enumeration ends early.
pub(super) enum Halt {
    /// Its caller has what it wanted.
    Enough,
    TooHard,
}

pub(super) type Flow = Result<(), Halt>;

#[derive(Clone, Copy)]
pub(super) struct Bias {
    /// Of a hundred delays, how many are the shortest and how many the longest possible. The rest lie between.
    shortest: u32,
    longest: u32,
    /// Whether no edge is missed by waiting. Few other walks get far where guards expire and invariants are lacking.
    is_punctual: bool,
}

impl Bias {
    pub const fn new(shortest: u32, longest: u32) -> Self {
        Self { shortest, longest, is_punctual: false }
    }

    pub const fn punctual(self) -> Self {
        Self { is_punctual: true, ..self }
    }
}

/// The steps of a walk so far.
#[derive(Default)]
pub(super) struct Trail<'a> {
    /// Each delay, with where the parts and the choices of its transition end.
    steps: Vec<(i64, usize, usize)>,
    parts: Vec<(&'a Action, u64)>,
    choices: Vec<i32>,
}

impl Trail<'_> {
    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// Its first steps, and then a delay.
    pub fn run(&self, length: usize, last_delay: i64) -> Run {
        let time = |ticks: i64| Rational::from(ticks) / Rational::from(UNIT);
        let (mut run, mut from) = (Run::new(), (0, 0));
        for &(delay, parts, choices) in &self.steps[..length] {
            let moves = self.parts[from.0..parts].iter().map(|(action, instance)| action.as_move(*instance)).collect();
            let transition = Transition { moves, choices: self.choices[from.1..choices].to_vec() };
            run.push(Step { delay: time(delay), transition: Some(transition) });
            from = (parts, choices);
        }
        run.extend((last_delay > 0).then(|| Step { delay: time(last_delay), transition: None }));
        run
    }
}

pub(super) struct Walker<'a> {
    pub tables: &'a Tables<'a>,
    pub runner: Runner<'a>,
    pub random: Xoshiro256PlusPlus,
    /// For each action, the cells that may change when it is taken.
    pub writes: Vec<Vec<std::ops::Range<usize>>>,

    /// The cells of the state. The runner's differ from them during an update.
    pub cells: Vec<i32>,
    pub clocks: Valuation,
    /// The delays that the state allows.
    pub allowed: Delays,
    pub committed: Vec<&'a Place>,
    /// The edges that can start a transition, as far as their simple checks go.
    pub initiators: Vec<&'a Action>,
    pub trail: Trail<'a>,

    /// The transition that is being put together, and where it leads.
    pub parts: Vec<Offer<'a>>,
    pub offers: Vec<Offer<'a>>,
    pub arrival: Arrival,
    /// The transition that is to be taken, and where it leads.
    pub taken: Vec<(&'a Action, u64)>,
    chosen: Arrival,
    /// The clock tests of the last guard or predicate.
    pub tests: Vec<Constraint>,
    /// The priority of each possible transition, and when it is possible.
    blockers: Vec<(Priority, Delays)>,

    work: u64,
    effort_on_arrival: u64,
}

impl<'a> Walker<'a> {
    pub fn new(tables: &'a Tables<'a>, seed: u64) -> Self {
        let (network, runner) = (tables.network, Runner::new(&tables.routines));
        let hooks = Expr::Sequence(vec![network.before_update.clone(), network.after_update.clone()]);
        let (hooks, size) = (network.program.effects(&hooks).writes, runner.state().len());
        let writes = |action: &Action| {
            let of_state = |cell: i32| (cell.max(0) as usize).min(size);
            let written = &action.update_effects.writes | &hooks;
            let written = written.iter().map(|cells| of_state(cells.start)..of_state(cells.end));
            written.chain(std::iter::once(action.cell..action.cell + 1)).filter(|cells| !cells.is_empty()).collect()
        };
        Self {
            tables,
            cells: runner.state().to_vec(),
            runner,
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            writes: tables.actions.iter().map(writes).collect(),
            clocks: Valuation::default(),
            allowed: Delays::AT_ONCE,
            committed: Vec::new(),
            initiators: Vec::new(),
            trail: Trail::default(),
            parts: Vec::new(),
            offers: Vec::new(),
            arrival: Arrival::default(),
            taken: Vec::new(),
            chosen: Arrival::default(),
            tests: Vec::new(),
            blockers: Vec::new(),
            work: 0,
            effort_on_arrival: 0,
        }
    }

    /// Grows with the work that has been done.
    pub fn effort(&self) -> u64 {
        self.work + self.runner.effort()
    }

    #[inline]
    pub fn spend(&mut self, work: usize) -> Flow {
        self.work += work as u64;
        if self.effort() - self.effort_on_arrival > MOST_EFFORT_IN_A_STATE { Err(Halt::TooHard) } else { Ok(()) }
    }

    /// Goes to the initial state. Returns false if there is none.
    pub fn restart(&mut self) -> Result<bool, Halt> {
        let network = self.tables.network;
        self.effort_on_arrival = self.effort();
        self.cells.copy_from_slice(network.program.memory.state());
        self.runner.state_mut().copy_from_slice(&self.cells);
        self.clocks.restart(&network.clocks);
        self.trail = Trail::default();
        self.spend(1 + (self.cells.len() + network.clocks.len()) / 16)?;
        self.arrival = Arrival::default();
        if self.evaluate_invariants().is_err() || self.clocks.narrow(Delays::AT_ONCE, &self.arrival.invariant).is_none()
        {
            return Ok(false);
        }
        std::mem::swap(&mut self.arrival, &mut self.chosen);
        self.enter(0).map(|()| true)
    }

    /// Takes a random one of the transitions that are possible now or after a delay. Returns false if there is none.
    pub fn step(&mut self, bias: Bias) -> Result<bool, Halt> {
        self.find_blockers()?;
        for position in 0..if bias.is_punctual { self.initiators.len() } else { 0 } {
            if let Some(delays) = self.choose_transition(self.initiators[position])? {
                self.allowed.last = delays.last;
            }
        }
        while !self.initiators.is_empty() && !self.clocks.is_too_late() {
            let action = self.initiators.swap_remove(self.random.random_range(0..self.initiators.len()));
            let Some(delays) = self.choose_transition(action)? else { continue };
            let delay = self.choose_delay(delays, bias);
            self.trail.parts.extend(&self.taken);
            self.trail.choices.extend(&self.chosen.choices);
            self.trail.steps.push((delay, self.trail.parts.len(), self.trail.choices.len()));
            return self.enter(delay).map(|()| true);
        }
        Ok(false)
    }

    fn find_blockers(&mut self) -> Flow {
        self.blockers.clear();
        for position in 0..if self.tables.has_priorities { self.initiators.len() } else { 0 } {
            self.each_transition(self.initiators[position], self.allowed, &mut |this, delays, priority| {
                this.each_outcome(delays, &mut |this, delays, _| this.blockers.push((priority, delays)))
            })?;
        }
        Ok(())
    }

    /// Sets `taken` and `chosen` to a transition that the action starts, and tells when that is possible.
    fn choose_transition(&mut self, action: &'a Action) -> Result<Option<Delays>, Halt> {
        let (mut found, mut outcomes) = (None, 0);
        let flow = self.each_transition(action, self.allowed, &mut |this, delays, priority| {
            this.each_outcome(delays, &mut |this, delays, errs| {
                let Some(delays) = this.unblocked(delays, priority).filter(|_| !errs) else { return };
                outcomes += 1;
                if this.random.random_range(0..outcomes) == 0 {
                    found = Some(delays);
                    std::mem::swap(&mut this.arrival, &mut this.chosen);
                    this.taken.clear();
                    this.taken.extend(this.parts.iter().map(|part| (part.action, part.instance)));
                }
            })?;
            if found.is_some() { Err(Halt::Enough) } else { Ok(()) }
        });
        if let Err(Halt::TooHard) = flow { Err(Halt::TooHard) } else { Ok(found) }
    }

    /// A piece of the delays in which nothing of a higher priority is possible.
    fn unblocked(&mut self, delays: Delays, priority: Priority) -> Option<Delays> {
        if self.blockers.is_empty() {
            return Some(delays);
        }
        self.work += self.blockers.len() as u64;
        let higher = self.blockers.iter().filter(|(other, _)| *other > priority);
        delays.outside(higher.map(|&(_, delays)| delays)).choose(&mut self.random).copied()
    }

    fn choose_delay(&mut self, Delays { first, last }: Delays, Bias { shortest, longest, .. }: Bias) -> i64 {
        // To wait beyond every constant is as good as to wait longer.
        let last = if last == FOR_EVER { first + self.clocks.largest_constant + UNIT } else { last };
        match self.random.random_range(0..100) {
            draw if draw < shortest => first,
            draw if draw < shortest + longest => last,
            _ if last - first >= 8 * UNIT => first + UNIT * self.random.random_range(1..(last - first) / UNIT),
            _ => self.random.random_range(first..=last),
        }
    }

    /// Waits, and then goes to the `chosen` state.
    fn enter(&mut self, delay: i64) -> Flow {
        let tables = self.tables;
        self.effort_on_arrival = self.effort();
        for &(cell, value) in &self.chosen.changes {
            (self.cells[cell], self.runner.state_mut()[cell]) = (value, value);
        }
        self.clocks.step(delay, &self.chosen.resets, &self.chosen.stopped);
        self.committed.clear();
        self.initiators.clear();
        let places = || (0..tables.processes.len()).map(|process| tables.place_of(process, &self.cells));
        let mut is_hurried = false;
        if tables.has_urgent_locations {
            let urgent = places().filter(|place| place.urgency != Urgency::Ordinary).inspect(|_| is_hurried = true);
            self.committed.extend(urgent.filter(|place| place.urgency == Urgency::Committed));
        }
        for place in places() {
            let is_free = self.committed.is_empty() || place.urgency == Urgency::Committed;
            let may_start =
                |action: &&Action| (is_free || action.may_meet(&self.committed)) && action.passes_checks(&self.cells);
            self.initiators.extend(tables.actions[place.initiators.clone()].iter().filter(may_start));
        }
        self.spend(tables.processes.len())?;
        self.allowed = match is_hurried || self.has_urgent_synchronisation()? {
            true => Delays::AT_ONCE,
            false => self.clocks.narrow(Delays::ALL, &self.chosen.invariant).unwrap_or(Delays::AT_ONCE),
        };
        Ok(())
    }
}
