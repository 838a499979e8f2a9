//! Lines up the engines for one race.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use fusee_circuit::{Lit, Reduction, Run, System, reduce};
use fusee_core::{Budget, Entrant, Exhausted, Turn};
use fusee_diagrams::{Checker, Strategy};

use crate::bounded::{induction, shortest_witness};
use crate::control::without_data;
use crate::explicit::{Sampler, Space};
use crate::ic3::{self, Zeal};
use crate::liveness::{Loops, bound_fair_rounds};
use crate::safety::{Decision, Safety, Witness};
use crate::{Engine, Options, simulation};

/// A system with one of its initial states.
#[derive(Clone)]
pub(super) struct Subject {
    pub system: System,
    pub start: Vec<bool>,
}

impl Subject {
    pub fn reduced(&self, roots: &[Lit], options: &Options) -> Reduction {
        if options.keeps_circuit { Reduction::none(&self.system) } else { reduce(&self.system, roots) }
    }
}

/// A path within the bound has fewer states than this.
fn state_limit(options: &Options) -> usize {
    options.bound.map_or(usize::MAX, |steps| steps.saturating_add(2))
}

const HEAD_START_SECONDS: f64 = 0.003;
/// In batches.
const SAMPLING: u64 = 1000;

/// A checker for each strategy. They keep what they have built from race to race.
pub(super) struct Diagrams {
    pub checkers: Vec<Checker>,
    /// The one that finished last, and so has most to build on. At first it is none of them.
    favourite: AtomicUsize,
}

impl Diagrams {
    pub fn new(system: &System) -> Self {
        let checkers = Strategy::ALL.iter().map(|&strategy| Checker::new(system.clone(), strategy)).collect();
        Self { checkers, favourite: AtomicUsize::new(usize::MAX) }
    }
}

/// The share of the time that an engine gets, and how long it waits for the others to try first.
#[derive(Clone, Copy)]
pub(super) struct Share(pub f64, pub f64);

pub(super) struct Field<'a, T> {
    options: &'a Options,
    budget: Budget<'a>,
    /// Found before the start.
    early: Option<T>,
    names: Vec<&'static str>,
    entrants: Vec<Entrant<'a, T>>,
}

impl<'a, T: Send + 'a> Field<'a, T> {
    pub fn new(options: &'a Options, budget: Budget<'a>) -> Self {
        Self { options, budget, early: None, names: Vec::new(), entrants: Vec::new() }
    }

    /// An engine that has no name of its own runs only where none is forced. One that gives nothing has given up.
    pub fn enter(
        &mut self,
        name: &'static str,
        Share(weight, delay): Share,
        work: impl FnOnce(&Turn) -> Result<Option<T>, Exhausted> + Send + 'a,
    ) {
        if self.options.engine.is_none_or(|forced| forced.name() == name) {
            self.names.push(name);
            self.entrants.push(Entrant { weight, delay, work: Box::new(|turn| work(turn).ok().flatten()) });
        }
    }

    pub fn add(&mut self, engine: Engine, share: Share, work: impl FnOnce(&Turn) -> Result<T, Exhausted> + Send + 'a) {
        self.enter(engine.name(), share, |turn| work(turn).map(Some));
    }

    /// The favourite gets the share, and each other strategy less and later.
    pub fn add_diagrams(
        &mut self,
        Diagrams { checkers, favourite }: &'a mut Diagrams,
        Share(weight, delay): Share,
        work: impl Fn(&mut Checker, &Turn) -> Result<T, Exhausted> + Copy + Send + 'a,
    ) {
        // With its reachable states at hand, it often needs less time than starting the threads of a race does.
        let turn = Turn::alone(self.budget.for_now(HEAD_START_SECONDS));
        self.early = checkers.get_mut(*favourite.get_mut()).and_then(|checker| work(checker, &turn).ok());
        let (first, favourite) =
            (Some(*favourite.get_mut()).filter(|&first| first < checkers.len()).unwrap_or(0), &*favourite);
        for (position, checker) in checkers.iter_mut().enumerate() {
            let share = if position == first { Share(weight, delay) } else { Share(weight / 2.0, 8.0 * delay) };
            self.add(Engine::Bdd, share, move |turn| {
                work(checker, turn).inspect(|_| favourite.store(position, Ordering::Relaxed))
            });
        }
    }

    /// With the name of the engine that won. If none did and there is time left, each ran out of memory or gave up.
    pub fn race(self) -> Result<(&'static str, T), Exhausted> {
        if let Some(result) = self.early {
            return Ok((Engine::Bdd.name(), result));
        }
        match self.budget.race(self.entrants) {
            Some((winner, result)) => Ok((self.names[winner], result)),
            None => Err(self.budget.proceed().err().unwrap_or(Exhausted::Memory)),
        }
    }
}

/// Whether something bad can happen in a subject, prepared for the SAT-based engines when the first needs it.
pub(super) struct Danger<'a> {
    subject: &'a Subject,
    options: &'a Options,
    bad: Lit,
    on_steps: bool,
    prepared: OnceLock<(Reduction, Safety)>,
}

impl<'a> Danger<'a> {
    pub fn new(subject: &'a Subject, options: &'a Options, bad: Lit, on_steps: bool) -> Self {
        Self { subject, options, bad, on_steps, prepared: OnceLock::new() }
    }

    fn prepared(&self) -> &(Reduction, Safety) {
        self.prepared.get_or_init(|| {
            let unfair = System { justice: Vec::new(), compassion: Vec::new(), ..self.subject.system.clone() };
            let reduction = Subject { system: unfair, start: Vec::new() }.reduced(&[self.bad], self.options);
            let safety = Safety::new(&reduction.system, reduction.lit(self.bad), self.on_steps);
            (reduction, safety)
        })
    }

    fn run(&self, witness: Witness) -> Run {
        let (reduction, safety) = self.prepared();
        reduction.lift(&self.subject.system, &safety.run(witness), &self.subject.start)
    }

    fn goal(&self) -> [Lit; 1] {
        [self.prepared().0.lit(self.bad)]
    }

    /// For the explicit searches, which see only the states that a step leaves.
    fn space<'s>(&'s self, goal: &'s [Lit]) -> Option<Space<'s>> {
        let system = &self.prepared().0.system;
        (system.is_total() || self.on_steps).then(|| Space::new(system, goal)).flatten()
    }

    fn met(&self, mut space: Space) -> Option<Run> {
        let mut run = space.found.pop()??;
        run.steps.truncate(run.steps.len() - usize::from(!self.on_steps));
        Some(self.prepared().0.lift(&self.subject.system, &run, &self.subject.start))
    }

    /// No path with fewer states than this is bad.
    pub fn cleared(&self) -> usize {
        self.prepared.get().map_or(0, |(_, safety)| safety.cleared())
    }

    /// `found` turns a bad run, or the news that there is none, into a result. All shares are scaled by `weight`.
    pub fn enter<T: Send + 'a>(
        &'a self,
        field: &mut Field<'a, T>,
        weight: f64,
        found: impl Fn(Option<Run>) -> T + Copy + Send + 'a,
    ) {
        let safety = || &self.prepared().1;
        let decided = move |decision| {
            found(if let Decision::Unsafe(witness) = decision { Some(self.run(witness)) } else { None })
        };
        let refuted = move |witness: Option<Witness>| witness.map(|witness| found(Some(self.run(witness))));
        field.add(Engine::Ic3, Share(2.0 * weight, 0.0), move |turn| {
            ic3::decide(safety(), Zeal::Adaptive, turn).map(decided)
        });
        field.enter("bmc", Share(weight, 0.0), move |turn| {
            shortest_witness(safety(), state_limit(self.options), turn).map(refuted)
        });
        field.enter("simulation", Share(0.2 * weight, 0.001), move |turn| {
            // Its runs are much shorter than random ones.
            if let Some(space) = self.space(&self.goal()) {
                let mut sampler = Sampler::new(space, self.options.seed);
                sampler.search(SAMPLING, turn)?;
                if let Some(run) = self.met(sampler.space) {
                    return Ok(Some(found(Some(run))));
                }
            }
            let (reduction, safety) = self.prepared();
            let start = (!reduction.system.initial.is_empty())
                .then(|| reduction.project(&self.subject.system, &self.subject.start));
            simulation::search(safety, start.as_deref(), self.options.seed, turn).map(refuted)
        });
        field.enter("enumeration", Share(0.5 * weight, 0.004), move |turn| {
            let goal = self.goal();
            let Some(mut space) = self.space(&goal).filter(|_| Space::is_enumerable(&self.prepared().0.system)) else {
                return Ok(None);
            };
            space.enumerate(u64::MAX, turn)?;
            Ok(Some(found(self.met(space))))
        });
        field.enter("abstraction", Share(3.0 * weight, 0.001), move |turn| {
            let (Some(control), [bad]) = (without_data(&self.prepared().0.system), self.goal()) else {
                return Ok(None);
            };
            let reduction = reduce(&control, &[bad]);
            let decision =
                ic3::decide(&Safety::new(&reduction.system, reduction.lit(bad), self.on_steps), Zeal::Adaptive, turn)?;
            Ok(matches!(decision, Decision::Safe).then(|| found(None)))
        });
        field.add(Engine::Induction, Share(0.15 * weight, 0.004), move |turn| induction(safety(), turn).map(decided));
        field.add(Engine::Ic3, Share(0.4 * weight, 0.02), move |turn| {
            ic3::decide(safety(), Zeal::Always, turn).map(decided)
        });
    }

    /// Looks for a while for a bad run that is shorter.
    pub fn shortened(&self, run: Run, budget: Budget) -> Run {
        let states = run.steps.len() + usize::from(!self.on_steps);
        let turn = Turn::alone(budget.for_now(super::aside(budget).max(self.options.shortening)));
        shortest_witness(&self.prepared().1, states, &turn).ok().flatten().map_or(run, |witness| self.run(witness))
    }
}

/// In latches.
const SMALL_SYSTEM: usize = 20;

/// Whether a system has a fair path, prepared likewise.
pub(super) struct Recurrence<'a> {
    system: &'a System,
    loops: OnceLock<Loops>,
}

impl<'a> Recurrence<'a> {
    pub fn new(system: &'a System) -> Self {
        Self { system, loops: OnceLock::new() }
    }

    /// No fair lasso has fewer states than this.
    pub fn cleared(&self) -> usize {
        self.loops.get().map_or(0, |loops| loops.safety.cleared())
    }

    /// Looks for a while for a fair lasso with fewer steps than this.
    pub fn shorter_than(&self, steps: usize, least_seconds: f64, budget: Budget) -> Option<Run> {
        // In a small system that is quick, and its traces are the ones that people read in full.
        let seconds =
            if self.system.latches.len() <= SMALL_SYSTEM { 0.02 } else { budget.seconds() / 10.0 }.max(least_seconds);
        let loops = (seconds > 0.002).then(|| self.loops.get_or_init(|| Loops::new(self.system)))?;
        let witness = shortest_witness(&loops.safety, steps + 1, &Turn::alone(budget.for_now(seconds)));
        witness.ok().flatten().map(|witness| loops.lasso(witness))
    }

    pub fn enter<T: Send + 'a>(
        &'a self,
        field: &mut Field<'a, T>,
        weight: f64,
        found: impl Fn(Option<Run>) -> T + Copy + Send + 'a,
    ) {
        let loops = || self.loops.get_or_init(|| Loops::new(self.system));
        let limit = state_limit(field.options);
        field.enter("bmc", Share(weight, 0.0), move |turn| {
            Ok(shortest_witness(&loops().safety, limit, turn)?.map(|witness| found(Some(loops().lasso(witness)))))
        });
        field.add(Engine::Ic3, Share(weight, 0.001), move |turn| {
            bound_fair_rounds(self.system, turn).map(|()| found(None))
        });
        field.add(Engine::Ic3, Share(0.5 * weight, 0.004), move |turn| {
            let decision = ic3::decide(&loops().safety, Zeal::Adaptive, turn)?;
            Ok(found(if let Decision::Unsafe(witness) = decision { Some(loops().lasso(witness)) } else { None }))
        });
    }
}
