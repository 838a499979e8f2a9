//! Checks that a run proves what is claimed of it.

use std::fmt;

use foldhash::HashMap;
use fusee_core::{Rational, Trace};
use fusee_program::{Address, Cells, Expr, Fault};

use crate::recurrence::{Dependencies, Needs};
use crate::{Network, Predicate, Replay, Run, Semantics, Step};

#[derive(Clone, Copy, Debug)]
pub enum Claim<'a> {
    /// The last state satisfies the predicate.
    Reaches(&'a Predicate),
    /// In the last state an unblocked outcome errs, or one of these faults. Or else the initial invariant faults.
    Errs(&'a [&'a Predicate], &'a [Expr]),
    /// From the row where the premise holds (row 0 if there is none), every point of the run satisfies `within`.
    Stays { premise: Option<(usize, &'a Predicate)>, within: &'a Predicate, end: End },
}

/// Why a run is maximal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// A cycle of `period` steps is unrolled from row `first`. The run is cut where it first closes.
    Repeats { first: usize, period: usize },
    /// Time can pass for ever.
    Idles,
    /// The last state is deadlocked.
    Stuck,
}

#[derive(Clone, Debug)]
pub struct Evidence {
    pub run: Run,
    pub trace: Trace,
    pub fault: Option<Fault>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mismatch {
    /// The cycle has not been unrolled far enough to close.
    Open,
    Invalid(String),
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Mismatch::Open => f.write_str("the loop does not close"),
            Mismatch::Invalid(reason) => f.write_str(reason),
        }
    }
}

fn require(condition: bool, otherwise: &str) -> Result<(), Mismatch> {
    if condition { Ok(()) } else { Err(Mismatch::Invalid(otherwise.into())) }
}

/// Replays a run on the reference semantics, checks the claim, and puts both in the user's words.
pub fn confirm(network: &Network, run: &Run, claim: &Claim) -> Result<Evidence, Mismatch> {
    match *claim {
        Claim::Reaches(goal) => reaches(network, run, goal),
        Claim::Errs(predicates, expressions) => errs(network, run, predicates, expressions),
        Claim::Stays { premise, within, end } => stays(network, run, premise, within, end),
    }
}

impl<'a> Replay<'a> {
    fn of(network: &'a Network, steps: &[Step]) -> Result<Self, Mismatch> {
        let mut replay = Self::start(network).map_err(Mismatch::Invalid)?;
        replay.follow(steps, None).map(|()| replay)
    }

    fn follow(&mut self, steps: &[Step], within: Option<&Predicate>) -> Result<(), Mismatch> {
        steps.iter().try_for_each(|step| {
            let row = self.run.len() + 1;
            self.push_within(step, within).map_err(|reason| Mismatch::Invalid(format!("step {row}: {reason}")))
        })
    }

    fn into_evidence(mut self, ending: Vec<String>, fault: Option<Fault>) -> Evidence {
        Evidence { trace: Trace { ending, ..self.trace() }, run: self.run, fault }
    }
}

fn reaches(network: &Network, run: &Run, goal: &Predicate) -> Result<Evidence, Mismatch> {
    let mut replay = Replay::of(network, run)?;
    require(replay.ends_in(goal) == Ok(true), "the last state does not satisfy the predicate")?;
    let stuck = goal.has(|leaf| *leaf == Predicate::Deadlock(true)) && replay.is_deadlocked();
    let ending = if stuck { replay.why_stuck() } else { Vec::new() };
    Ok(replay.into_evidence(ending, None))
}

fn errs(network: &Network, run: &Run, predicates: &[&Predicate], expressions: &[Expr]) -> Result<Evidence, Mismatch> {
    let mut semantics = Semantics::new(network);
    if let (Err(fault), true) = (semantics.initial(), run.is_empty()) {
        let ending = semantics.fault_in("an initial invariant", &fault);
        let declared = semantics.declared();
        return Ok(Replay::from_state(semantics, declared).into_evidence(vec![ending], Some(fault)));
    }
    let replay = Replay::of(network, run)?;
    let state = replay.last();
    let outcomes = semantics.outcomes(state).into_iter();
    let erring = outcomes.filter_map(|outcome| Some((outcome.transition, outcome.result.err()?))).next();
    let (place, fault) = erring
        .map(|(transition, fault)| (semantics.transition_name(&transition), fault))
        .or_else(|| {
            let fault = predicates.iter().find_map(|predicate| semantics.satisfies(state, predicate).err());
            let fault = fault.or_else(|| expressions.iter().find_map(|expr| semantics.value(state, expr).err()));
            Some(("the query".into(), fault?))
        })
        .ok_or_else(|| Mismatch::Invalid("nothing goes wrong in the last state".into()))?;
    Ok(replay.into_evidence(vec![semantics.fault_in(&place, &fault)], Some(fault)))
}

fn stays(
    network: &Network,
    run: &Run,
    premise: Option<(usize, &Predicate)>,
    within: &Predicate,
    end: End,
) -> Result<Evidence, Mismatch> {
    let start = premise.map_or(0, |(row, _)| row);
    require(start <= run.len(), "the premise lies beyond the end of the run")?;
    let mut replay = Replay::of(network, &run[..start])?;
    let mut ending = Vec::new();
    if let Some((_, premise)) = premise {
        require(replay.ends_in(premise) == Ok(true), "the premise does not hold")?;
        ending.push(replay.where_premise_holds());
    }
    replay.follow(&run[start..], Some(within))?;
    require(replay.ends_in(within) == Ok(true), "the last state is outside the predicate")?;
    let mut loop_start = None;
    match end {
        End::Idles => {
            require(replay.can_idle(within), "time cannot pass for ever inside the predicate")?;
            ending.push(replay.why_idle());
        }
        End::Stuck => {
            require(replay.is_deadlocked(), "the last state is not deadlocked")?;
            require(replay.stay(within, None).is_some(), "a delay from the last state leaves the predicate")?;
            ending.extend(replay.why_stuck());
        }
        End::Repeats { first, period } => {
            require(period > 0 && first <= run.len(), "the cycle is not part of the run")?;
            let rows: Vec<usize> = (first..=run.len()).step_by(period).filter(|&row| row >= start).collect();
            let (from, to, needs) = close_loop(&mut replay, &rows, within).ok_or(Mismatch::Open)?;
            require(run[from..to].iter().any(|step| step.transition.is_some()), "the loop has no transition")?;
            replay.truncate(to);
            ending.extend(replay.why_endless(from, &needs));
            loop_start = Some(from);
        }
    }
    let trace = Trace { ending, ..replay.trace_with(Some(start), loop_start) };
    Ok(Evidence { run: replay.run, trace, fault: None })
}

/// The earliest two of the `rows` between which the run can repeat, with their needs.
fn close_loop(replay: &mut Replay, rows: &[usize], within: &Predicate) -> Option<(usize, usize, Needs)> {
    let (&first, &last) = rows.first().zip(rows.last())?;
    replay.truncate(last);
    let mut dependencies = Dependencies::new(replay, within, &Cells::new());
    // The end of a loop needs whatever its start does.
    let mut needs = dependencies.needs_from(first, Needs::default());
    let mut at_end = Needs::default();
    while needs[0] != at_end {
        at_end = needs[0].clone();
        needs = dependencies.needs_from(first, at_end.clone());
    }
    let mut seen = HashMap::default();
    rows.iter().find_map(|&row| {
        let needs = &needs[row - first];
        seen.insert(needs.region(&replay.states[row]), row).map(|earlier| (earlier, row, needs.clone()))
    })
}

/// Whether the run, which ends in `among`, proves that the clock has no upper bound there. The cells
/// that are `read` include those that pick the clock.
pub fn pumps(network: &Network, run: &Run, clock: Address, among: &Predicate, read: &Cells) -> bool {
    let Ok(mut replay) = Replay::of(network, &with_last_units_apart(run)) else { return false };
    let Some(clock) = replay.semantics.clock_at(clock) else { return false };
    replay.semantics.tested.clear();
    if replay.ends_in(among) != Ok(true) {
        return false;
    }
    let mut at_end = Needs::default();
    replay.semantics.tested.iter().for_each(|&constraint| at_end.test(constraint));
    if !replay.last().stopped.contains(&clock) && replay.can_idle(among) {
        return true;
    }
    let first = replay.states.iter().rposition(|state| state.resets.iter().any(|&(set, _)| set == clock)).unwrap_or(0);
    let needs = Dependencies::new(&replay, among, read).needs_from(first, at_end);
    let mut earliest = HashMap::default();
    // Once a whole unit has passed inside one region, every clock is either set on the way or above its ceiling, so
    // the repetitions need not get shorter.
    needs.iter().zip(&replay.states[first..]).any(|(needs, state)| {
        let value = &state.clocks[clock];
        value - *earliest.entry(needs.region(state)).or_insert(value) >= Rational::ONE
    })
}

/// Gives the last time unit of each delay a step of its own, since that alone may be what can be repeated.
fn with_last_units_apart(run: &Run) -> Run {
    let wait = |delay| Step { delay, transition: None };
    let parts = |step: &Step| match step.delay >= Rational::ONE {
        true => {
            let rest = Step { delay: Rational::ZERO, transition: step.transition.clone() };
            vec![wait(&step.delay - Rational::ONE), wait(Rational::ONE), rest]
        }
        false => vec![step.clone()],
    };
    run.iter().flat_map(parts).collect()
}
