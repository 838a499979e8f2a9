//! Turns a formula about a statechart into a question about its circuit.

use fusee_circuit::{Atom, Lit, Question};
use fusee_logic::{Ctl, Ltl, Window};
use fusee_machine::model::Formula;

/// The question, and whether the formula is its negation. A claim about some path needs one from some initial state.
pub fn question(formula: Formula<Atom>) -> (Question, bool) {
    match formula {
        Formula::OnAllPaths(formula) => (Question::Ltl(formula), false),
        Formula::OnSomePath(formula) => (Question::Ltl(formula.negated()), true),
        Formula::Branching(formula) => {
            let is_negated = is_existential(&formula, true);
            let formula = if is_negated { formula.negated() } else { formula };
            match formula.negation().and_then(Ctl::possible_body).and_then(Ctl::propositional).map(Ltl::negated) {
                Some(holds) => (Question::Invariant { holds, on_steps: false }, is_negated),
                None => (Question::Ctl(formula), is_negated),
            }
        }
    }
}

/// Whether the claim that the formula has this value is that some path exists, or one of several.
fn is_existential(formula: &Ctl<Atom>, value: bool) -> bool {
    let are_all = |parts: &[Ctl<Atom>]| !parts.is_empty() && parts.iter().all(|part| is_existential(part, value));
    match formula {
        Ctl::Not(operand) => is_existential(operand, !value),
        Ctl::ExistsUntil(..) => value,
        Ctl::ForAllUntil(..) => !value,
        Ctl::Any(parts) => value && are_all(parts),
        Ctl::All(parts) => !value && are_all(parts),
        Ctl::Atom(_) | Ctl::Iff(_) => false,
    }
}

/// For a circuit whose first step is the reset.
pub fn after_reset(question: Question, has_begun: Option<Lit>) -> Question {
    let Some(lit) = has_begun else { return question };
    match question {
        Question::Invariant { holds, on_steps } => Question::Invariant {
            holds: Ltl::Atom(Atom { lit, text: "that the reset succeeds".into() }).implies(holds),
            on_steps,
        },
        Question::Ltl(formula) => Question::Ltl(formula.eventually(Window::NEXT)),
        Question::Ctl(formula) => Question::Ctl(one_step_later(formula)),
        Question::Distance { .. } => unreachable!("no formula asks for it"),
    }
}

/// Each side of a conjunction means what it would alone.
fn one_step_later(formula: Ctl<Atom>) -> Ctl<Atom> {
    match formula {
        Ctl::All(parts) => Ctl::All(parts.into_iter().map(one_step_later).collect()),
        _ if is_existential(&formula, true) => formula.possibly(Window::NEXT),
        _ => formula.inevitably(Window::NEXT),
    }
}
