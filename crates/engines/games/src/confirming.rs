//! Checks a deadlock with the reference semantics, which shares nothing with the game but the formulas.

use std::collections::BTreeSet;

use fusee_core::Rational;
use fusee_requirements::reference::{Evaluator, Run};
use fusee_requirements::{Expr, Kind, Sort};

use crate::Contract;
use crate::stop::{Attempt, Stop};

/// Other outputs are tried in the last step until about this many steps have been evaluated.
const STEPS_FOR_OTHER_OUTPUTS: usize = 128;
const FEWEST_OTHER_OUTPUTS: usize = 2;

/// Guarantees that cannot be met together, though all but any one of them can.
#[derive(Clone, Debug)]
pub struct Conflict {
    /// Positions among the clauses, in order.
    pub guarantees: Vec<usize>,
    /// It meets them and the assumptions, until no outputs can answer the inputs of its last step.
    pub run: Run,
    /// The guarantees that the outputs of that step break.
    pub broken: Vec<usize>,
}

impl Conflict {
    pub(crate) fn confirmed(contract: &Contract, guarantees: &[usize], run: Run) -> Attempt<Self> {
        let broken = broken_at_last(contract, guarantees, &run)?;
        let mut choices = Vec::new();
        for output in contract.variables(guarantees.iter().copied()) {
            if contract.outputs.contains(&output) {
                let values = likely_values(contract, guarantees, &run, contract.sorts.0[&output]);
                choices.push((output, values));
            }
        }
        let all = choices.iter().fold(1usize, |all, (_, values)| all.saturating_mul(values.len()));
        let mut other = run.clone();
        for mut number in 0..all.min((STEPS_FOR_OTHER_OUTPUTS / run.length).max(FEWEST_OTHER_OUTPUTS)) {
            for (output, values) in &choices {
                let column = other.values.get_mut(output).expect("a run has all outputs");
                column[run.length - 1] = values[number % values.len()].clone();
                number /= values.len();
            }
            if other.values != run.values {
                broken_at_last(contract, guarantees, &other)?;
            }
        }
        Ok(Self { guarantees: guarantees.to_vec(), run, broken })
    }
}

/// Fails unless some guarantees are broken in the last step, and nothing else ever is.
fn broken_at_last(contract: &Contract, guarantees: &[usize], run: &Run) -> Attempt<Vec<usize>> {
    let mut broken = Vec::new();
    for clause in contract.assumptions().chain(guarantees.iter().copied()) {
        let formula = contract.clauses[clause].past.formula();
        let mut evaluator = Evaluator::new(run, &contract.definitions, &formula);
        for step in 0..run.length {
            match evaluator.holds(&formula, step) {
                Some(true) => {}
                Some(false) if step + 1 == run.length && guarantees.contains(&clause) => broken.push(clause),
                Some(false) => return Err(Stop::Bug("a deadlocking trace is not legal")),
                None => return Err(Stop::Undecided("a deadlocking trace divides by zero".into())),
            }
        }
    }
    if broken.is_empty() { Err(Stop::Bug("a deadlocking trace can go on")) } else { Ok(broken) }
}

/// For a number, the constants of the guarantees and the values of the last step, and their neighbours.
fn likely_values(contract: &Contract, guarantees: &[usize], run: &Run, sort: Sort) -> Vec<Rational> {
    if sort == Sort::Boolean {
        return vec![Rational::ZERO, Rational::ONE];
    }
    let mut marks: BTreeSet<Rational> = run.values.values().filter_map(|column| column.last().cloned()).collect();
    let formulas: Vec<Expr> = guarantees.iter().map(|&clause| contract.clauses[clause].past.is_met_now()).collect();
    for root in formulas.iter().chain(contract.definitions.values()) {
        root.walk(&mut |part| {
            if let Kind::Number(value, _) = part.kind() {
                marks.insert(value.clone());
            }
        });
    }
    let around = marks.iter().flat_map(|mark| [mark - Rational::ONE, mark.clone(), mark + Rational::ONE]);
    Vec::from_iter(around.filter(|value| sort == Sort::Real || value.is_int()).collect::<BTreeSet<_>>())
}
