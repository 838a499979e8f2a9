//! Recognises the formulas for which there are quicker ways.

use fusee_circuit::{Question, invariant_body};
use fusee_logic::{Ctl, Ltl, Window};

/// The same formula, if it has no temporal operator.
pub(super) fn propositional<A: Clone>(formula: &Ctl<A>) -> Option<Ltl<A>> {
    let parts = || formula.operands().iter().map(propositional).collect::<Option<Vec<_>>>();
    match formula {
        Ctl::Atom(atom) => Some(Ltl::Atom(atom.clone())),
        Ctl::Not(operand) => Some(Ltl::Not(Box::new(propositional(operand)?))),
        Ctl::All(_) => parts().map(Ltl::All),
        Ctl::Any(_) => parts().map(Ltl::Any),
        Ctl::Iff(_) => Some(Ltl::Iff(parts()?.try_into().ok()?)),
        Ctl::ExistsUntil(..) | Ctl::ForAllUntil(..) => None,
    }
}

/// A formula that holds on all fair paths from a fair state exactly if the given one has this truth value there.
pub(super) fn on_all_paths<A: Clone + PartialEq>(formula: &Ctl<A>, truth: bool) -> Option<Ltl<A>> {
    if let Some(plain) = propositional(formula) {
        return Some(if truth { plain } else { plain.negated() });
    }
    let parts = || formula.operands().iter().map(|part| on_all_paths(part, truth)).collect::<Option<Vec<_>>>();
    match formula {
        Ctl::Not(operand) => on_all_paths(operand, !truth),
        Ctl::All(_) | Ctl::Any(_) if matches!(formula, Ctl::All(_)) == truth => parts().map(Ltl::All),
        // With two temporal parts, each path could satisfy another.
        Ctl::All(many) | Ctl::Any(many) if many.iter().filter(|part| propositional(part).is_none()).count() == 1 => {
            parts().map(Ltl::Any)
        }
        Ctl::ExistsUntil(two, window) if !truth => {
            Some(propositional(&two[0])?.until(on_all_paths(&two[1], false)?.negated(), *window).negated())
        }
        Ctl::ForAllUntil(two, window) if truth => {
            let goal =
                if window.last == Some(window.first) { on_all_paths(&two[1], true) } else { propositional(&two[1]) };
            Some(propositional(&two[0])?.until(goal?, *window))
        }
        _ => None,
    }
}

fn possibly<A: PartialEq>(formula: &Ctl<A>) -> Option<&Ctl<A>> {
    let Ctl::ExistsUntil(two, Window::ALL) = formula else { return None };
    (two[0] == Ctl::TRUE).then_some(&two[1])
}

fn negation<A>(formula: &Ctl<A>) -> Option<&Ctl<A>> {
    if let Ctl::Not(operand) = formula { Some(operand) } else { None }
}

fn invariantly<A: PartialEq>(formula: &Ctl<A>) -> Option<&Ctl<A>> {
    negation(possibly(negation(formula)?)?)
}

/// The `p` of `AG EF p`.
pub(super) fn always_reachable<A: Clone + PartialEq>(formula: &Ctl<A>) -> Option<Ltl<A>> {
    propositional(possibly(invariantly(formula)?)?)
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
            if let Ctl::Any(parts) = invariantly(formula)?
                && parts.len() > 1 =>
        {
            propositional(negation(&parts[0])?)
        }
        _ => None,
    }
}
