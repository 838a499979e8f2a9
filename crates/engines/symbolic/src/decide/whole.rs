//! The system as it was given, and the way back to it from the parts that are searched.

use fusee_circuit::{Lit, Question, Reduction, Run, System, close_loop, confirm, replays, totalise};
use fusee_core::{Budget, Exhausted};

use super::field::Subject;
use super::shapes::on_all_paths;
use crate::Options;
use crate::stepper::initial_state;

/// A loop that closes on a part is repeated until it closes on the whole. If that takes more steps than the first
/// limit, it is enough that it closes on all that matters.
const STEPS_TO_CLOSE: [usize; 2] = [500, 200_000];

pub(super) struct Whole<'a> {
    original: &'a System,
    totalised: Option<Reduction>,
    /// With as few constraints as can be.
    pub subject: Subject,
}

impl<'a> Whole<'a> {
    /// Gives nothing if there is no initial state.
    pub fn new(
        original: &'a System,
        roots: &[Lit],
        options: &Options,
        budget: Budget,
    ) -> Result<Option<Self>, Exhausted> {
        let Some(start) = initial_state(original, &[], budget)? else { return Ok(None) };
        let totalised = if options.keeps_circuit { None } else { totalise(original, roots) };
        let system = totalised.as_ref().map_or(original, |totalised| &totalised.system).clone();
        Ok(Some(Self { original, totalised, subject: Subject { system, start } }))
    }

    /// From the original to the subject.
    pub fn lit(&self, root: Lit) -> Lit {
        self.totalised.as_ref().map_or(root, |totalised| totalised.lit(root))
    }

    /// From the subject to the original.
    pub fn lift(&self, run: Run) -> Run {
        self.totalised
            .as_ref()
            .map_or(run.clone(), |totalised| totalised.lift(self.original, &run, &self.subject.start))
    }

    /// Lifts a run of the subject, and has the reference semantics confirm that it refutes a question on the original.
    pub fn confirmed(&self, run: &Run, question: &Question<Lit>) -> Result<Run, String> {
        if run.loop_start.is_some() {
            let [short, long] = STEPS_TO_CLOSE.map(|most| {
                move || {
                    let lifted = self.lift(close_loop(&self.subject.system, run, most).unwrap_or_else(|| run.clone()));
                    confirm(self.original, &lifted, question).map(|()| lifted)
                }
            });
            return short().or_else(|_| long());
        }
        // Only the subject shows plainly that a finite run can go on.
        let on_subject = question.map(&mut |&lit| self.lit(lit));
        confirm(&self.subject.system, run, &on_subject)?;
        // A tableau sees a failure on the step after it, which is mostly not needed to show it.
        let shorter = Run { steps: run.steps[..run.steps.len().saturating_sub(1)].to_vec(), ..run.clone() };
        let is_enough = is_from_tableau(question) && confirm(&self.subject.system, &shorter, &on_subject).is_ok();
        self.replayed(if is_enough { &shorter } else { run })
    }

    pub fn replayed(&self, run: &Run) -> Result<Run, String> {
        let lifted = self.lift(run.clone());
        replays(self.original, &lifted).map(|()| lifted)
    }
}

fn is_from_tableau(question: &Question<Lit>) -> bool {
    match question {
        Question::Ctl(formula) => on_all_paths(formula, true).is_some(),
        _ => matches!(question, Question::Ltl(_)),
    }
}
