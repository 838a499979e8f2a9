//! Looks for a run that agrees with a scenario, which does not say how choices were made.

use foldhash::HashSet;
use fusee_core::{Budget, Exhausted, Span, Stats, Trace};
use fusee_program::{Choices, Expr, Fault, FaultKind, Halt, Interval};

use crate::lower::scenario::{Script, ScriptStep, lower};
use crate::model::{Library, Refusal, Scenario};
use crate::run::{Cause, Moment, Operation, Player};

/// At most this many outcomes of one act are tried, from all the states that agree so far.
pub const MOST_OUTCOMES: usize = 100_000;
/// How often the cycle at the end of a scenario is run.
const CYCLE_ROUNDS: usize = 2;

/// Steps are counted from 1.
pub enum Outcome {
    /// Some run agrees with every assertion.
    Agrees,
    /// No run satisfies this assertion, together with those before it.
    Contradicted {
        step: usize,
        assertion: Span,
        instead: String,
    },
    /// Every run breaks an invariant or a constraint in this act.
    Blocked {
        step: usize,
        act: Span,
    },
    /// No run agrees, and one goes wrong.
    Faulty {
        step: usize,
        message: String,
        span: Span,
    },
    Undecided(String),
}

pub struct Replay {
    pub outcome: Outcome,
    /// A run that agrees for as long as any does, or the one that goes wrong.
    pub trace: Trace,
    pub stats: Stats,
}

/// Whether the scenario is a negative test is left to the caller.
pub fn replay(library: &Library, scenario: &Scenario, budget: Budget) -> Result<Replay, Refusal> {
    search(library, scenario, budget, false)
}

/// Tries only the run that generated code takes.
pub fn replay_in_text_order(library: &Library, scenario: &Scenario, budget: Budget) -> Result<Replay, Refusal> {
    search(library, scenario, budget, true)
}

fn search(library: &Library, scenario: &Scenario, budget: Budget, takes_first: bool) -> Result<Replay, Refusal> {
    let (machine, script) = lower(library, scenario)?;
    let start = Moment { cause: Cause::Assigned, state: machine.program.memory.state().into() };
    let mut search = Search {
        player: Player::new(&machine),
        budget,
        takes_first,
        stats: Stats::default(),
        moments: vec![(None, start)],
        step: 1,
        witness: 0,
        fault: None,
        is_partial: false,
    };
    let outcome = search.follow(scenario, &script).map_or_else(|end| search.qualify(end), |()| Outcome::Agrees);
    let mut path: Vec<_> = std::iter::successors(Some(search.witness), |&at| search.moments[at].0).collect();
    path.reverse();
    let trace = machine.trace(path.into_iter().map(|at| &search.moments[at].1));
    Ok(Replay { outcome, trace, stats: Stats { seconds: budget.seconds(), ..search.stats } })
}

struct Search<'a> {
    player: Player<'a>,
    budget: Budget<'a>,
    takes_first: bool,
    stats: Stats,
    /// Each with the one before it.
    moments: Vec<(Option<usize>, Moment)>,
    step: usize,
    /// The end of the run to show.
    witness: usize,
    /// The first one met, with its step and the moment before it.
    fault: Option<(Fault, usize, usize)>,
    /// Whether some outcomes have not been tried.
    is_partial: bool,
}

/// The moments that agree so far. There is at least one.
type Front = Vec<usize>;

impl From<Exhausted> for Outcome {
    fn from(exhausted: Exhausted) -> Self {
        Outcome::Undecided(exhausted.to_string())
    }
}

impl Search<'_> {
    fn follow(&mut self, scenario: &Scenario, script: &Script) -> Result<(), Outcome> {
        let mut front = self.advance(&[0], &script.prelude, scenario.name.span)?;
        let first = script.steps.first().and_then(|step| step.operations.first());
        if !matches!(first, Some((Operation::Reset, _))) {
            front = self.advance(&front, &Operation::Reset, scenario.name.span)?;
        }
        let (stem, cycle) = script.steps.split_at(scenario.steps.len());
        for step in stem.iter().chain((0..CYCLE_ROUNDS).flat_map(|_| cycle)) {
            for (operation, span) in &step.operations {
                front = self.advance(&front, operation, *span)?;
            }
            if !step.assertions.is_empty() {
                front = self.wait(front, step, scenario.allowed_waiting.unwrap_or((0, 0)))?;
            }
            self.witness = front[0];
            self.step += 1;
        }
        Ok(())
    }

    /// That no run was found says nothing if some were left out, or went wrong.
    fn qualify(&mut self, end: Outcome) -> Outcome {
        match self.fault.take() {
            _ if matches!(end, Outcome::Undecided(_)) => end,
            _ if self.is_partial => {
                Outcome::Undecided(format!("no run was found, but an act has more than {MOST_OUTCOMES} outcomes"))
            }
            Some((fault, step, before)) => {
                self.witness = before;
                let message = self.player.machine.describe(&fault);
                match fault.kind {
                    FaultKind::Unsupported(_) => Outcome::Undecided(message),
                    _ => Outcome::Faulty { step, message, span: fault.span },
                }
            }
            None => end,
        }
    }

    fn advance(&mut self, front: &[usize], operation: &Operation, span: Span) -> Result<Front, Outcome> {
        let (mut next, mut seen, mut tried) = (Vec::new(), HashSet::default(), 0);
        self.witness = front[0];
        'front: for &before in front {
            let mut choices = Choices::default();
            self.stats.explored += 1;
            loop {
                if tried == MOST_OUTCOMES {
                    self.is_partial = true;
                    break 'front;
                }
                tried += 1;
                self.stats.transitions += 1;
                self.budget.report(&self.stats)?;
                let mut choose = |range| if self.takes_first { 0 } else { small_first(range, choices.choose(range)) };
                match self.player.perform(&self.moments[before].1.state, operation, &mut choose) {
                    Ok(moment) if seen.insert(moment.state.clone()) => {
                        self.stats.states += 1;
                        self.stats.bytes += (2 * size_of_val(&*moment.state) + size_of::<Moment>()) as u64;
                        next.push(self.moments.len());
                        self.moments.push((Some(before), moment));
                    }
                    Ok(_) => {}
                    Err(halt) => self.note(halt, before),
                }
                if !choices.advance() {
                    break;
                }
            }
        }
        if next.is_empty() { Err(Outcome::Blocked { step: self.step, act: span }) } else { Ok(next) }
    }

    fn note(&mut self, halt: Halt, before: usize) {
        if let Halt::Fault(fault) = halt {
            self.fault.get_or_insert((fault, self.step, before));
        }
    }

    /// Each run goes on from the first cycle within the allowed waiting at which it agrees.
    fn wait(&mut self, mut waiting: Front, step: &ScriptStep, (least, most): (u32, u32)) -> Result<Front, Outcome> {
        let (mut agreeing, mut end) = (Vec::new(), None);
        for waited in 0..=most.max(least) {
            if waited > 0 {
                match self.advance(&waiting, &Operation::Schedule(0), step.assertions[0].1) {
                    Ok(next) => waiting = next,
                    Err(blocked @ Outcome::Blocked { .. }) => {
                        end = Some(blocked);
                        break;
                    }
                    Err(undecided) => return Err(undecided),
                }
            }
            if waited >= least {
                match self.agreeing(waiting.clone(), step) {
                    Ok(passed) => {
                        waiting.retain(|moment| passed.binary_search(moment).is_err());
                        agreeing.extend(passed);
                    }
                    Err(contradicted) => end = Some(contradicted),
                }
            }
            if waiting.is_empty() {
                break;
            }
        }
        end.filter(|_| agreeing.is_empty()).map_or(Ok(agreeing), Err)
    }

    fn agreeing(&mut self, mut front: Front, step: &ScriptStep) -> Result<Front, Outcome> {
        for (code, span) in &step.assertions {
            self.witness = front[0];
            front.retain(|&moment| self.satisfies(moment, code));
            if front.is_empty() {
                return Err(Outcome::Contradicted {
                    step: self.step,
                    assertion: *span,
                    instead: self.player.machine.readings([code], &self.moments[self.witness].1.state),
                });
            }
        }
        Ok(front)
    }

    fn satisfies(&mut self, moment: usize, assertion: &Expr) -> bool {
        let mut choose = |range: Interval| {
            self.is_partial = true;
            range.low
        };
        let value = self.player.evaluate(&self.moments[moment].1.state, assertion, &mut choose);
        value.map_err(|halt| self.note(halt, moment)).is_ok_and(|value| value != 0)
    }
}

/// Not all integers can be tried, so they come in the order 0, -1, 1, -2 and so on.
fn small_first(range: Interval, chosen: i32) -> i32 {
    let position = chosen.abs_diff(range.low);
    if range == Interval::ALL { (position >> 1) as i32 ^ -((position & 1) as i32) } else { chosen }
}
