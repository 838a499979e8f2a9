//! Asks z3 about the arithmetic that substitution does not cover. No name of the user's is ever sent to it.

mod process;
mod reading;
mod writing;

use fusee_diagrams::Bdd;

pub use self::process::Solver;
use self::reading::{Reader, Tree};
use self::writing::{Formula, binders, name};
use crate::arithmetic::{Symbol, Values};
use crate::space::Space;
use crate::stop::{Attempt, Stop};

/// Tactics that eliminate quantifiers. The first whose result stands up to its check is used.
const LINEAR_TACTICS: &[&str] = &["(try-for qe 2000)", "qe2"];
const NONLINEAR_TACTICS: &[&str] = &["(using-params qe :qe-nonlinear true)"];

fn beyond(what: &str) -> Stop {
    Stop::Undecided(format!("z3 cannot {what}"))
}

/// Gives what z3 says after `sat`, and nothing after `unsat`.
fn check(space: &mut Space, formula: &Formula, claim: &str, is_plain: bool, then: &str) -> Attempt<Option<Vec<Tree>>> {
    let command = if is_plain { "(check-sat)" } else { "(check-sat-using default)" };
    let answer = space.solver.ask(&format!("{}(assert {claim})\n{command}\n{then}", formula.declarations()))?;
    match Tree::parse(&answer).split_first() {
        Some((Tree::Word(word), rest)) if word == "sat" => Ok(Some(rest.to_vec())),
        Some((Tree::Word(word), _)) if word == "unsat" => Ok(None),
        _ => Err(beyond("decide this arithmetic")),
    }
}

pub fn is_empty(space: &mut Space, set: &Bdd) -> Attempt<bool> {
    let formula = Formula::new(space, set);
    Ok(check(space, &formula, &formula.text, formula.is_linear, "")?.is_none())
}

/// Of a set that is not empty.
pub fn member(space: &mut Space, set: &Bdd) -> Attempt<Values> {
    let formula = Formula::new(space, set);
    let question: String =
        formula.symbols.iter().map(|&symbol| format!("(eval {} :completion true)", name(symbol))).collect();
    let values = check(space, &formula, &formula.text, formula.is_linear, &question)?.unwrap_or_default();
    let reader = Reader::new(space, &formula);
    let values: Option<Vec<_>> = values.iter().map(|value| reader.number(value)?.as_constant()).collect();
    match values.filter(|values| values.len() == formula.symbols.len()) {
        Some(values) => Ok(formula.symbols.iter().copied().zip(values).collect()),
        None => Err(beyond("give a trace with rational numbers")),
    }
}

/// Where some values of the symbols are in the set.
pub fn eliminate(space: &mut Space, set: &Bdd, symbols: &[Symbol]) -> Attempt<Bdd> {
    let mut formula = Formula::new(space, set);
    formula.symbols.retain(|symbol| !symbols.contains(symbol));
    let quantified = format!("(exists ({}) {})", binders(symbols), formula.text);
    for tactic in if formula.is_linear { LINEAR_TACTICS } else { NONLINEAR_TACTICS } {
        let question = format!("{}(assert {quantified})\n(apply (then {tactic} simplify))", formula.declarations());
        let answer = Tree::parse(&space.solver.ask(&question)?);
        let Some(result) = Reader::new(space, &formula).goals(&answer)? else { continue };
        // A verdict rests on it, so z3 has to prove that what was read back is the same set.
        let differs = format!("(xor {quantified} {})", Formula::new(space, &result).text);
        match check(space, &formula, &differs, false, "") {
            Ok(None) => return Ok(result),
            Ok(Some(_)) | Err(Stop::Undecided(_)) => {}
            Err(stop) => return Err(stop),
        }
    }
    Err(beyond("eliminate the quantifiers of this arithmetic"))
}
