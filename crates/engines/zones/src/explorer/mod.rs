//! Computes what follows from one symbolic state. Each thread of a search has an explorer.

mod arrive;
mod deadlock;
mod enumerate;
mod journal;
mod layout;
mod predicates;
mod readings;
mod sorter;
mod stay;
mod window;

use std::ops::Range;
use std::sync::Arc;

use fusee_core::{Budget, Exhausted};
use fusee_program::{ClockEffect, Routine, Runner, Stop};
use fusee_timed::Urgency;

use self::deadlock::Escapes;
use self::enumerate::Offer;
pub use self::journal::Discard;
pub(crate) use self::journal::{Event, Journal};
use self::layout::{Layout, Passage};
pub(crate) use self::predicates::Truth;
pub(crate) use self::sorter::Sorter;
pub(crate) use self::stay::Rest;
use self::window::Window;
use crate::key::Codec;
use crate::plan::{Knowledge, Plan, Precision, Time};
use crate::store::{Batch, Origin};
use crate::tables::{Action, Place, Priority, Tables};
use crate::zone::{Bound, Ceiling, Constraint, Packed, Zone};

/// Why a walk over transitions or valuations ends early.
pub(crate) enum Halt {
    Exhausted(Exhausted),
    /// Its caller has what it wanted.
    Enough,
}

pub(crate) type Flow = Result<(), Halt>;

fn exhaustion(flow: Flow) -> Result<(), Exhausted> {
    if let Err(Halt::Exhausted(why)) = flow { Err(why) } else { Ok(()) }
}

/// How much is done between two looks at the budget.
const EFFORT_BETWEEN_CHECKS: u64 = 1 << 14;

/// Without clocks, each receiver of a broadcast may go both ways. One such state must not hold up the other searches.
const MOST_UNTIMED_SUCCESSORS: u32 = 1 << 14;

const NOT_RESET: i32 = -1;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    /// Only notes for which clock values each transition is possible.
    Survey,
    Emit,
}

/// A process's part in the transition that is being put together.
#[derive(Clone, Copy)]
struct Part<'a> {
    action: &'a Action,
    instance: u64,
    fault: Option<Stop>,
}

pub(crate) struct Explorer<'a, B> {
    tables: &'a Tables<'a>,
    plan: Arc<Plan>,
    budget: Budget<'a>,
    runner: Runner<'a>,
    codec: Codec,

    /// The cells of the state. The runner's differ from them during an update.
    source: Vec<i32>,
    pub window: Window<B>,
    committed: Vec<&'a Place>,
    /// How many processes are in an urgent or committed location.
    hurried: usize,
    escapes: Escapes,

    pass: Pass,
    parts: Vec<Part<'a>>,
    offers: Vec<Offer<'a>>,
    /// The constraints of offers and of sets, as a stack.
    pool: Vec<Constraint>,
    /// Convex sets of valuations to stay out of, as a stack.
    sets: Vec<Range<usize>>,
    /// The priority of each possible transition, and where it is possible.
    blockers: Vec<(Priority, Vec<Constraint>)>,
    priority: Priority,

    /// For each clock.
    reset_to: Vec<i32>,
    resets: Vec<u32>,
    layout: Layout<B>,
    passage: Passage,
    from: Vec<B>,
    target: Zone<B>,
    synchronised: Zone<B>,
    /// The local times that cannot pass, and the upper bounds of one that can.
    local_scratch: (Vec<u32>, Vec<Ceiling<B>>),

    /// The origin of the last successor.
    pub origin: Origin,
    /// Where successors go: a batch for each shard.
    pub outlet: Vec<Batch<B>>,
    /// Successors for which this routine has the other truth value are left out.
    pub filter: Option<(Routine, bool)>,
    /// Whether the zone of a successor includes the delay after it.
    pub delays_on_arrival: bool,
    pub journal: Option<Journal>,
    /// The worst fault of a transition since this was last taken.
    pub fault: Option<Stop>,
    /// Set once it has met a value beyond what its plan assumes. Nothing that it finds afterwards is a proof.
    pub outgrown: bool,
    pub knowledge: Knowledge,
    /// Set once finding nothing no longer proves anything, as when a stopwatch makes a deadlock depend on three clocks.
    pub inexact: bool,
    pub transitions: u64,
    /// The extra effort that large zones and arrays have taken.
    bulk: u64,
    next_check: u64,
    /// The memory that its search holds besides.
    pub stored_bytes: usize,
}

impl<'a, B: Bound> Explorer<'a, B> {
    pub fn new(tables: &'a Tables<'a>, plan: &Arc<Plan>, budget: Budget<'a>, shards: usize) -> Self {
        let (runner, clocks, layout) = (Runner::new(&tables.routines), tables.clocks.count(), Layout::new(plan));
        let zeros = plan.local.as_ref().map_or_else(|| vec![0; clocks], |local| local.of_clock.clone());
        Self {
            tables,
            plan: plan.clone(),
            budget,
            codec: Codec::new(runner.state().len(), &plan.places),
            source: runner.state().to_vec(),
            runner,
            window: Window::new(plan.level, zeros),
            committed: Vec::new(),
            hurried: 0,
            escapes: Escapes::default(),
            pass: Pass::Emit,
            parts: Vec::new(),
            offers: Vec::new(),
            pool: Vec::new(),
            sets: Vec::new(),
            blockers: Vec::new(),
            priority: (0, 0),
            reset_to: vec![NOT_RESET; clocks],
            resets: Vec::new(),
            from: (0..layout.clocks.len()).map(|slot| B::narrow(slot.min(layout.times - 1) as i64)).collect(),
            layout,
            passage: Passage::default(),
            target: Zone::origin(plan.level, 1),
            synchronised: Zone::origin(plan.level, 1),
            local_scratch: Default::default(),
            origin: Origin::START,
            outlet: (0..shards).map(|_| Batch::default()).collect(),
            filter: None,
            delays_on_arrival: true,
            journal: None,
            fault: None,
            outgrown: false,
            inexact: false,
            knowledge: plan.knowledge.clone(),
            transitions: 0,
            bulk: 0,
            stored_bytes: 0,
            next_check: EFFORT_BETWEEN_CHECKS,
        }
    }

    pub fn cells(&self) -> &[i32] {
        &self.source
    }

    /// Grows with the work that has been done.
    #[inline(always)]
    pub fn effort(&self) -> u64 {
        self.transitions + self.bulk + self.runner.effort()
    }

    /// Sends out the initial state, if there is one.
    pub fn start(&mut self) -> Result<(), Exhausted> {
        self.decode(&[]);
        *self.window.whole_mut() = Zone::origin(self.plan.level, self.layout.times);
        (self.origin, self.pass) = (Origin::START, Pass::Emit);
        self.escapes.stop_collecting();
        (1..).zip(&self.tables.network.clocks).for_each(|(number, clock)| self.reset(number, clock.initial));
        exhaustion(self.arrive())
    }

    #[inline]
    fn decode(&mut self, key: &[u32]) {
        self.codec.decode(&self.plan.places, key, self.runner.state_mut(), &mut self.source);
        self.committed.clear();
        self.hurried = 0;
        if self.tables.has_urgent_locations {
            for automaton in &self.tables.processes {
                let place = &automaton.places[self.source[automaton.cell] as usize];
                self.hurried += usize::from(place.urgency != Urgency::Ordinary);
                if place.urgency == Urgency::Committed {
                    self.committed.push(place);
                }
            }
        }
    }

    /// Makes this the state that everything else is about.
    #[inline]
    pub fn load(&mut self, key: &[u32], zone: Packed<B>) {
        self.decode(key);
        self.escapes.stop_collecting();
        self.layout.set(&self.source);
        std::mem::swap(&mut self.window.slots, &mut self.layout.slots);
        let whole = self.window.whole_mut();
        whole.unpack(zone);
        // Extrapolation may have lifted them, and every transition would then have to apply them again.
        if self.plan.time == Time::Global {
            whole.cap(self.layout.bounded());
        }
    }

    /// Sends out the successors of the loaded node, and finds its deadlocks if they are sought.
    #[inline]
    pub fn unfold(&mut self, node: Origin) -> Result<(), Exhausted> {
        self.origin = node;
        if self.plan.seeks_deadlocks {
            self.apply_invariants()?;
            self.close_under_delay();
        }
        self.expand()
    }

    /// Sends out the successors. After [`Self::close_under_delay`], this also finds the deadlocks.
    #[inline]
    pub fn expand(&mut self) -> Result<(), Exhausted> {
        if self.tables.has_priorities {
            exhaustion(self.walk(Pass::Survey))?;
        }
        let result = exhaustion(self.walk(Pass::Emit));
        self.blockers.clear();
        result
    }

    /// Finds the deadlocks, and sends out nothing.
    pub fn survey(&mut self) -> Result<(), Exhausted> {
        let result = exhaustion(self.walk(Pass::Survey));
        self.blockers.clear();
        result
    }

    #[inline]
    fn walk(&mut self, pass: Pass) -> Flow {
        self.pass = pass;
        let flow = self.transitions();
        self.escapes.stop_collecting();
        flow
    }

    #[inline(always)]
    pub fn run(&mut self, routine: Routine) -> Result<i32, Stop> {
        self.runner.run(routine)
    }

    /// Moves the tests that the last routine made to the pool.
    #[inline(always)]
    fn pool_tests(&mut self) {
        for position in 0..self.runner.clock_effects().len() {
            if let ClockEffect::Test(test) = self.runner.clock_effects()[position] {
                let constraint = self.learn(self.tables.clocks.constraint(test));
                self.pool.push(constraint);
            }
        }
    }

    #[inline]
    fn learn(&mut self, test: Constraint) -> Constraint {
        if self.is_abstract() {
            self.outgrown |= self.knowledge.learn_test(test, self.plan.precision == Precision::Exact);
        }
        test
    }

    #[inline(always)]
    fn is_abstract(&self) -> bool {
        self.plan.precision != Precision::Concrete && self.plan.time != Time::Ignored
    }

    #[inline]
    fn reset(&mut self, clock: u32, value: i32) {
        if std::mem::replace(&mut self.reset_to[clock as usize], value) == NOT_RESET {
            self.resets.push(clock);
        }
    }

    /// One state can have any number of successors, so the budget is watched here too.
    #[inline(always)]
    fn watch_budget(&mut self) -> Flow {
        if self.effort() < self.next_check { Ok(()) } else { self.check_budget() }
    }

    #[cold]
    fn check_budget(&mut self) -> Flow {
        self.next_check = self.effort() + EFFORT_BETWEEN_CHECKS;
        self.proceed().map_err(Halt::Exhausted)
    }

    pub fn proceed(&self) -> Result<(), Exhausted> {
        let bytes = self.stored_bytes + self.outlet.iter().map(Batch::bytes).sum::<usize>();
        let most = if self.plan.time == Time::Ignored { MOST_UNTIMED_SUCCESSORS } else { Origin::MOST_SUCCESSORS / 2 };
        if !self.budget.allows_memory(bytes as u64) || self.origin.ordinal() > most {
            return Err(Exhausted::Memory);
        }
        self.budget.proceed()
    }

    /// Calls `then` for each convex part of the window that lies outside all these sets.
    fn avoid(&mut self, sets: Range<usize>, then: &mut dyn FnMut(&mut Self) -> Flow) -> Flow {
        let meets =
            |&set: &usize| self.pool[self.sets[set].clone()].iter().all(|&constraint| self.window.admits(constraint));
        let Some(set) = sets.clone().find(meets) else { return then(self) };
        self.next_check = self.next_check.saturating_sub(1);
        self.watch_budget()?;
        let outer = self.window.mark();
        for position in self.sets[set].clone() {
            let (constraint, inner) = (self.pool[position], self.window.mark());
            if self.window.narrow(inner, constraint.negated()) {
                self.avoid(set + 1..sets.end, then)?;
            }
            self.window.undo(inner);
            if position + 1 < self.sets[set].end && !self.window.narrow(outer, constraint) {
                break;
            }
        }
        self.window.undo(outer);
        Ok(())
    }

    /// As [`Self::avoid`], for sets that are not in the pool.
    fn avoid_all(&mut self, sets: &[Vec<Constraint>], then: &mut dyn FnMut(&mut Self) -> Flow) -> Flow {
        let (pool, first) = (self.pool.len(), self.sets.len());
        for set in sets {
            self.sets.push(self.pool.len()..self.pool.len() + set.len());
            self.pool.extend(set);
        }
        let flow = self.avoid(first..self.sets.len(), then);
        self.sets.truncate(first);
        self.pool.truncate(pool);
        flow
    }
}
