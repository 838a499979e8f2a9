//! Recognises the formulas for which there are quicker ways.

use fusee_circuit::{Question, invariant_body};
use fusee_logic::{Ctl, Ltl};

/// A formula that holds on all fair paths from a fair state exactly if the given one has this truth value there.
pub(super) fn on_all_paths<A: Clone + PartialEq>(formula: &Ctl<A>, truth: bool) -> Option<Ltl<A>> {
    if let Some(plain) = formula.propositional() {
        return Some(if truth { plain } else { plain.negated() });
    }
    let parts = || formula.operands().iter().map(|part| on_all_paths(part, truth)).collect::<Option<Vec<_>>>();
    match formula {
        Ctl::Not(operand) => on_all_paths(operand, !truth),
        Ctl::All(_) | Ctl::Any(_) if matches!(formula, Ctl::All(_)) == truth => parts().map(Ltl::All),
        // With two temporal parts, each path could satisfy another.
        Ctl::All(many) | Ctl::Any(many) if many.iter().filter(|part| part.propositional().is_none()).count() == 1 => {
            parts().map(Ltl::Any)
        }
        Ctl::ExistsUntil(two, window) if !truth => {
            Some(two[0].propositional()?.until(on_all_paths(&two[1], false)?.negated(), *window).negated())
        }
        Ctl::ForAllUntil(two, window) if truth => {
            let goal =
                if window.last == Some(window.first) { on_all_paths(&two[1], true) } else { two[1].propositional() };
            Some(two[0].propositional()?.until(goal?, *window))
        }
        _ => None,
    }
}

/// The `p` of a question that says that `p -> q` always holds.
pub(super) fn premise<A: Clone + PartialEq>(question: &Question<A>) -> Option<Ltl<A>> {
    let of_implication = |formula: &Ltl<A>| match formula {
        Ltl::Any(parts) if let [Ltl::Not(premise), _, ..] = &parts[..] => Some((**premise).clone()),
        _ => None,
    };
    match question {
        Question::Invariant { holds, .. } => of_implication(holds),
        Question::Ltl(formula) => of_implication(invariant_body(formula).filter(|(_, truth)| *truth)?.0),
        Question::Ctl(formula)
            if let Ctl::Any(parts) = formula.invariant_body()?
                && parts.len() > 1 =>
        {
            parts[0].negation()?.propositional()
        }
        _ => None,
    }
}
