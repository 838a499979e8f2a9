//! What one run shows about a formula and each of its parts, at each step.
//!
//! A finite run is taken to go on with steps about which nothing is known.

use foldhash::HashMap;
use fusee_logic::{Ctl, Ltl, Window};

use crate::periodic::Periodic;
use crate::semantics::{Playback, input_readers};
use crate::{Lit, Question};

pub(crate) enum Operator<'a, A> {
    Atom(&'a A),
    Not,
    All,
    Any,
    Iff,
    Until(Window),
    Since(Window),
}

/// Where a formula is known to be true, and where it is known to be false.
#[derive(Clone)]
pub(crate) struct Known {
    pub holds: Periodic,
    pub fails: Periodic,
}

impl Known {
    fn negated(&self) -> Self {
        Self { holds: self.fails.clone(), fails: self.holds.clone() }
    }

    fn and(&self, other: &Self) -> Self {
        Self {
            holds: self.holds.combine(&other.holds, |one, other| one && other),
            fails: self.fails.combine(&other.fails, |one, other| one || other),
        }
    }

    fn or(&self, other: &Self) -> Self {
        self.negated().and(&other.negated()).negated()
    }

    /// For an operator that can only gain from its operands being true.
    fn through(
        &self,
        other: &Self,
        operator: impl Fn(&Periodic, &Periodic) -> Result<Periodic, String>,
    ) -> Result<Self, String> {
        let fails = operator(&self.fails.negated(), &other.fails.negated())?.negated();
        Ok(Self { holds: operator(&self.holds, &other.holds)?, fails })
    }
}

pub(crate) struct Judged<'a, A> {
    pub operator: Operator<'a, A>,
    pub operands: Vec<Self>,
    pub known: Known,
}

impl<A> Judged<'_, A> {
    pub fn steps_with(&self, value: bool) -> &Periodic {
        if value { &self.known.holds } else { &self.known.fails }
    }

    pub fn is_temporal(&self) -> bool {
        matches!(self.operator, Operator::Until(_) | Operator::Since(_)) || self.operands.iter().any(Self::is_temporal)
    }
}

impl<A> Question<A> {
    pub fn lits(&self, lit_of: fn(&A) -> Lit) -> Vec<Lit> {
        let mut lits = Vec::new();
        self.map(&mut |atom| lits.push(lit_of(atom)));
        lits
    }
}

pub(crate) struct Judge<A> {
    lit_of: fn(&A) -> Lit,
    atoms: HashMap<Lit, Known>,
}

impl<A> Judge<A> {
    /// A loop must have a step.
    pub fn new(playback: &Playback, question: &Question<A>, lit_of: fn(&A) -> Lit) -> Self {
        let mut lits = question.lits(lit_of);
        lits.push(Lit::TRUE);
        lits.sort_unstable();
        lits.dedup();
        let (steps, reads_inputs) = (playback.run.steps.len(), input_readers(playback.system));
        let known = |(&lit, history): (&Lit, Vec<bool>)| {
            let steps_with = |value: bool| {
                let matches = history.iter().map(|&seen| seen == value);
                match playback.run.loop_start {
                    Some(start) => Periodic::new(matches.take(steps).collect(), steps - start),
                    None => {
                        let rows = steps + usize::from(!reads_inputs[lit.node()]);
                        Periodic::new(matches.take(rows).chain([lit == Lit::constant(value)]).collect(), 1)
                    }
                }
            };
            (lit, Known { holds: steps_with(true), fails: steps_with(false) })
        };
        Self { lit_of, atoms: lits.iter().zip(playback.histories(&lits)).map(known).collect() }
    }

    fn apply<'a>(&self, operator: Operator<'a, A>, operands: Vec<Judged<'a, A>>) -> Result<Judged<'a, A>, String> {
        let (truth, operand) = (&self.atoms[&Lit::TRUE], |at: usize| &operands[at].known);
        let known = match operator {
            Operator::Atom(atom) => self.atoms[&(self.lit_of)(atom)].clone(),
            Operator::Not => operand(0).negated(),
            Operator::All => operands.iter().fold(truth.clone(), |all, part| all.and(&part.known)),
            Operator::Any => operands.iter().fold(truth.negated(), |any, part| any.or(&part.known)),
            Operator::Iff => operand(0).and(operand(1)).or(&operand(0).or(operand(1)).negated()),
            Operator::Until(window) => operand(0).through(operand(1), |hold, goal| Ok(hold.until(goal, window)))?,
            Operator::Since(window) => operand(0).through(operand(1), |hold, start| hold.since(start, window))?,
        };
        Ok(Judged { operator, operands, known })
    }

    pub fn linear<'a>(&self, formula: &'a Ltl<A>) -> Result<Judged<'a, A>, String> {
        let operator = match formula {
            Ltl::Atom(atom) => Operator::Atom(atom),
            Ltl::Not(_) => Operator::Not,
            Ltl::All(_) => Operator::All,
            Ltl::Any(_) => Operator::Any,
            Ltl::Iff(_) => Operator::Iff,
            Ltl::Until(_, window) => Operator::Until(*window),
            Ltl::Since(_, window) => Operator::Since(*window),
        };
        self.apply(operator, formula.operands().iter().map(|part| self.linear(part)).collect::<Result<_, _>>()?)
    }

    /// One path can prove that some path does a thing, and refute that all do. The converse is known only where the
    /// present state settles it.
    pub fn branching<'a>(&self, formula: &'a Ctl<A>) -> Result<Judged<'a, A>, String> {
        let operator = match formula {
            Ctl::Atom(atom) => Operator::Atom(atom),
            Ctl::Not(_) => Operator::Not,
            Ctl::All(_) => Operator::All,
            Ctl::Any(_) => Operator::Any,
            Ctl::Iff(_) => Operator::Iff,
            Ctl::ExistsUntil(_, window) | Ctl::ForAllUntil(_, window) => Operator::Until(*window),
        };
        let operands = formula.operands().iter().map(|part| self.branching(part)).collect::<Result<_, _>>()?;
        let mut judged = self.apply(operator, operands)?;
        match (formula, &judged.operands[..]) {
            (Ctl::ExistsUntil(..), [hold, goal]) => judged.known.fails = hold.known.or(&goal.known).fails,
            (Ctl::ForAllUntil(_, window), [_, goal]) if window.first == 0 => {
                judged.known.holds = goal.known.holds.clone();
            }
            (Ctl::ForAllUntil(..), _) => judged.known.holds = self.atoms[&Lit::TRUE].fails.clone(),
            _ => {}
        }
        Ok(judged)
    }
}
