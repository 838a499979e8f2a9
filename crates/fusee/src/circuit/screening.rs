//! What is looked for without being asked: faults in expressions, and deadlocks.

use fusee_circuit::{Design, Hazard, Label, Moment, Question, Run, System};
use fusee_core::{Answer, Diagnostic, Event, Trace, Verdict};
use fusee_symbolic::{Outcome, Stepper};

use super::Circuit;
use crate::call::contain_panic;
use crate::cluster::Role;

const MOST_HAZARDS: usize = 20;
/// Shared among the hazards, to tell whether runs can meet them.
const HAZARD_SECONDS: f64 = 4.0;
/// For each hazard of a define that a requirement reads.
const DEFINE_SECONDS: f64 = 600.0;

/// Whether a run can meet a hazard.
enum Reach {
    /// At this step.
    Met(Run, usize),
    RuledOut,
    Never,
    Unknown,
}

impl Circuit<'_> {
    /// The position of each hazard that can be met, with an example. If that stays open, so do the `waiting` results.
    pub(super) fn possible_hazards(&self, waiting: &[(usize, String)]) -> Option<Vec<(usize, Run)>> {
        if self.design.hazards.is_empty() {
            return Some(Vec::new());
        }
        let possible = fusee_symbolic::possible_hazards(self.design, self.call.scheduler.start());
        if let Err(stop) = possible {
            let reason = format!("{stop} while checking that no expression can go wrong");
            for (index, text) in waiting {
                self.call.answer(Answer::new(*index, text, Verdict::Unknown).because(&reason));
            }
        }
        possible.ok()
    }

    /// Whether the design is known to be free of hazards. Those that it has are reported.
    pub(super) fn is_sound(&self, waiting: &str) -> bool {
        self.is_sound_for(&[(1, waiting.into())])
    }

    /// The same, for a caller that gives the answer itself.
    pub fn has_no_hazard(&self) -> bool {
        self.is_sound_for(&[])
    }

    fn is_sound_for(&self, waiting: &[(usize, String)]) -> bool {
        let possible = self.possible_hazards(waiting);
        possible.inspect(|possible| self.report_hazards(possible)).is_some_and(|possible| possible.is_empty())
    }

    /// A requirement sees only the bits of a define, so these must have a meaning on every run.
    pub fn has_value(&self, define: &str, hazards: &[Hazard]) -> Result<(), Diagnostic> {
        hazards.iter().try_for_each(|hazard| {
            let message = match self.reach(hazard, DEFINE_SECONDS) {
                Reach::Never | Reach::RuledOut => return Ok(()),
                Reach::Met(run, row) => {
                    format!(
                        "`{define}` has no value at step {row} of a run: {}",
                        hazard.describe(self.design, &run, row)
                    )
                }
                Reach::Unknown => format!("it is not known whether `{define}` always has a value: {}", hazard.message),
            };
            Err(Diagnostic::error("hazard", message).hint("give it a value there too, with `case` or `?:`"))
        })
    }

    pub(super) fn report_hazards(&self, possible: &[(usize, Run)]) {
        let seconds = HAZARD_SECONDS / possible.len().clamp(1, MOST_HAZARDS) as f64;
        for (position, example) in possible.iter().take(MOST_HAZARDS) {
            self.report_hazard(&self.design.hazards[*position], example, seconds);
        }
        if possible.len() > MOST_HAZARDS {
            let message = format!("{} more expressions can go wrong", possible.len() - MOST_HAZARDS);
            self.call.report(Diagnostic::error("hazard", message));
        }
    }

    fn report_hazard(&self, hazard: &Hazard, example: &Run, seconds: f64) {
        let reach = contain_panic(|| self.reach(hazard, seconds)).unwrap_or(Reach::Unknown);
        let (run, row) = if let Reach::Met(run, row) = &reach { (run, *row) } else { (example, 0) };
        let remark = match (&reach, hazard.moment) {
            (Reach::Met(..), Moment::Start) => "an initial state gets there".into(),
            (Reach::Met(..), Moment::Running) => format!("a run gets there at step {row}"),
            (Reach::RuledOut, _) => "only the constraints of the model keep runs from getting there".into(),
            (Reach::Never, Moment::Start) => "no initial state gets there, but the declared types allow it".into(),
            (Reach::Never, Moment::Running) => "no run gets there, but the declared types allow it".into(),
            (Reach::Unknown, _) => "it is not known whether a run gets there".to_owned(),
        };
        let message = format!("{}; {remark}", hazard.describe(self.design, run, row));
        self.call.report(Diagnostic::error("hazard", message).at(hazard.span));
        if let Reach::Met(run, _) = &reach {
            let trace = self.design.evidence(run, &hazard.absence(&self.design.system));
            let ending = vec![format!("error at step {row}: {}", hazard.message)];
            (self.call.emit)(Event::Illustration(Trace { ending, ..trace }));
        }
    }

    fn reach(&self, hazard: &Hazard, seconds: f64) -> Reach {
        let system = &self.design.system;
        if hazard.moment == Moment::Start {
            let initial = Stepper::new(system, 0).initial(&[hazard.condition]);
            return initial.map_or(Reach::Never, |initial| Reach::Met(Run { initial, ..Run::default() }, 0));
        }
        let (latches, (system, first)) = (system.latches.len(), watching(self.design, hazard));
        let question = first.absence(&system);
        let ask = |system: &System| {
            let mut found = (Verdict::Unknown, None);
            let mut keep = |_, outcome: Outcome| found = (outcome.verdict, outcome.run);
            self.call.within(seconds, |scheduler| {
                fusee_symbolic::check(system, &[&question], &self.own_options(), scheduler, &mut keep);
            });
            found
        };
        match ask(&system) {
            (Verdict::Fails, Some(run)) => {
                let row = run.steps.len() - usize::from(matches!(question, Question::Invariant { on_steps: true, .. }));
                Reach::Met(Run { initial: run.initial[..latches].into(), ..run }, row)
            }
            (Verdict::Holds, _) if system.is_total() => Reach::Never,
            (Verdict::Holds, _) => match ask(&tolerating(system, &first)).0 {
                Verdict::Holds => Reach::Never,
                _ => Reach::RuledOut,
            },
            _ => Reach::Unknown,
        }
    }

    /// Says nothing if the time does not suffice.
    pub(super) fn warn_of_deadlock(&self, seconds: f64) {
        let system = &self.design.system;
        // On a cluster, the leader looks for it.
        if system.is_total() || matches!(self.call.role, Role::Worker(..)) {
            return;
        }
        let found = self
            .call
            .within(seconds, |scheduler| fusee_symbolic::find_deadlock(system, &self.own_options(), scheduler.start()));
        let Ok(Some(run)) = found else { return };
        let steps = run.steps.len();
        let message = match steps {
            0 => "the model can deadlock at the start".into(),
            _ => format!("the model can deadlock at step {steps}"),
        };
        let hint = "CTL and LTL speak only of runs that go on for ever, so they ignore this one";
        self.call.report(Diagnostic::warning("deadlock", message).hint(hint));
        (self.call.emit)(Event::Illustration(stuck(self.design.trace(&run))));
    }
}

pub(super) fn stuck(mut trace: Trace) -> Trace {
    trace.ending.push(format!("stuck: the constraints allow no step after step {}", trace.steps()));
    trace
}

/// The hazard as the first that a run meets, and a system that can tell. What follows a hazard has no meaning.
fn watching(design: &Design, hazard: &Hazard) -> (System, Hazard) {
    let mut system = design.system.clone();
    let (latch, is_spoilt) = system.add_latch(Some(false), Label::default());
    let running = design.hazards.iter().filter(|other| other.moment == Moment::Running);
    system.latches[latch].next = system.aig.any(running.map(|other| other.condition).chain([is_spoilt]));
    let condition = system.aig.and(hazard.condition, !is_spoilt);
    (system, Hazard { condition, ..hazard.clone() })
}

/// The system whose constraints give way where the hazard is met, since what they then compute has no meaning.
fn tolerating(mut system: System, hazard: &Hazard) -> System {
    let (latch, was_met) = system.add_latch(Some(false), Label::default());
    system.latches[latch].next = hazard.condition;
    let reads = system.aig.cone([hazard.condition]);
    let is_on_steps = system.inputs.iter().any(|input| reads[input.lit.node()]);
    let excuse = if is_on_steps { was_met } else { hazard.condition };
    for (constraints, excuse) in [(&mut system.step_constraints, hazard.condition), (&mut system.invariants, excuse)] {
        constraints.iter_mut().for_each(|constraint| *constraint = system.aig.or(*constraint, excuse));
    }
    system
}
