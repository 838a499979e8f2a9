//! Whether a run refutes a question.

use fusee_logic::Ctl;

use crate::judgement::Judge;
use crate::semantics::Playback;
use crate::{Lit, Question, Run, System};

/// Replays the run and checks that it refutes the question, as far as one run can.
pub fn confirm(system: &System, run: &Run, question: &Question<Lit>) -> Result<(), String> {
    let playback = Playback::legal(system, run)?;
    let atoms = question.lits(|&lit| lit);
    match question {
        Question::Ltl(_) => playback.loops_fairly(&atoms, &system.compassion)?,
        Question::Ctl(_) => playback.loops_fairly(&atoms, &[])?,
        Question::Invariant { .. } | Question::Distance { .. } => playback.closes(atoms)?,
    }
    let judge = Judge::new(&playback, question, |&lit| lit);
    let is_refuted = match question {
        Question::Invariant { holds, on_steps } => {
            let row = run.steps.len().checked_sub(usize::from(*on_steps)).ok_or("the run has no step")?;
            judge.linear(holds)?.known.fails.at(row)
        }
        Question::Ltl(_) if run.loop_start.is_none() && (!system.is_total() || system.has_fairness()) => {
            return Err("the run has no loop, so it may have no fair continuation".into());
        }
        Question::Ltl(formula) => judge.linear(formula)?.known.fails.at(0),
        Question::Ctl(formula) => {
            let known = judge.branching(formula)?.known;
            if one_path_shows(formula, false) { known.fails.at(0) } else { !known.holds.at(0) }
        }
        Question::Distance { .. } => true,
    };
    if is_refuted { Ok(()) } else { Err("the run does not refute the property".into()) }
}

impl<A> Question<A> {
    /// Whether a run that refutes it does so whatever other runs there are.
    pub fn needs_one_run(&self) -> bool {
        match self {
            Question::Invariant { .. } | Question::Ltl(_) => true,
            Question::Ctl(formula) => one_path_shows(formula, false),
            Question::Distance { .. } => false,
        }
    }
}

pub(crate) fn is_propositional<A>(formula: &Ctl<A>) -> bool {
    !matches!(formula, Ctl::ExistsUntil(..) | Ctl::ForAllUntil(..)) && formula.operands().iter().all(is_propositional)
}

/// Whether the claim that the formula has this value is a chain of claims about one path.
fn one_path_shows<A>(formula: &Ctl<A>, value: bool) -> bool {
    match formula {
        Ctl::Atom(_) | Ctl::Iff(_) => is_propositional(formula),
        Ctl::Not(operand) => one_path_shows(operand, !value),
        Ctl::All(parts) | Ctl::Any(parts) => {
            let mut temporal = parts.iter().filter(|part| !is_propositional(part));
            temporal.next().is_none_or(|part| one_path_shows(part, value)) && temporal.next().is_none()
        }
        Ctl::ExistsUntil(two, _) => value && is_propositional(&two[0]) && one_path_shows(&two[1], true),
        Ctl::ForAllUntil(two, _) => !value && two.iter().all(is_propositional),
    }
}
