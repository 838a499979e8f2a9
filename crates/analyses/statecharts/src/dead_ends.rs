//! Asks about systems whose runs can end, as they do where every step would break an assumption.
//!
//! The engines pass over states without an endless run. Here those states count: a step that is not allowed leads to a
//! sink instead, and the questions are changed so that the sink neither proves nor refutes anything.

use fusee_circuit::{Atom, Lit, Question, Run, System, states};
use fusee_core::Scheduler;
use fusee_logic::{Ctl, Ltl};
use fusee_symbolic::{Options, Outcome};

/// Like [`fusee_symbolic::check`]. A run may be finite, if nothing after its end matters.
pub fn check(
    system: &System,
    questions: &[&Question],
    options: &Options,
    scheduler: &Scheduler,
    answer: &mut dyn FnMut(usize, Outcome),
) {
    if system.is_total() || questions.iter().all(|question| matches!(question, Question::Invariant { .. })) {
        return fusee_symbolic::check(system, questions, options, scheduler, answer);
    }
    let mut total = system.clone();
    let (position, is_over) = total.add_latch(Some(false), Default::default());
    let is_allowed = total.aig.all(std::mem::take(&mut total.step_constraints));
    total.latches[position].next = total.aig.or(is_over, !is_allowed);
    let sink = Sink(is_over);
    let changed: Vec<Question> = questions.iter().map(|question| sink.question(question)).collect();
    fusee_symbolic::check(&total, &changed.iter().collect::<Vec<_>>(), options, scheduler, &mut |index, outcome| {
        answer(index, Outcome { run: outcome.run.map(|run| before_sink(&total, position, run)), ..outcome })
    });
}

fn before_sink(total: &System, sink: usize, mut run: Run) -> Run {
    if let Some(first) = states(total, &run).iter().position(|state| state[sink]) {
        run.steps.truncate(first - 1);
        run.loop_start = None;
    }
    run.initial.truncate(sink);
    run
}

struct Sink(Lit);

impl Sink {
    fn is(&self, is_over: bool) -> Atom {
        Atom { lit: self.0.negated_if(!is_over), text: "that the run exists".into() }
    }

    fn question(&self, question: &Question) -> Question {
        match question {
            Question::Invariant { holds, on_steps } => {
                Question::Invariant { holds: self.linear_or(holds, true), on_steps: *on_steps }
            }
            Question::Ltl(formula) => Question::Ltl(self.linear(formula, true)),
            Question::Ctl(formula) => Question::Ctl(self.branching(formula)),
            Question::Distance { .. } => unreachable!("no formula asks for it"),
        }
    }

    /// In the sink it has the value `beyond`.
    fn linear_or(&self, formula: &Ltl<Atom>, beyond: bool) -> Ltl<Atom> {
        let parts = vec![Ltl::Atom(self.is(beyond)), self.linear(formula, beyond)];
        match formula {
            _ if *formula == Ltl::TRUE && beyond => Ltl::TRUE,
            _ if beyond => Ltl::Any(parts),
            _ => Ltl::All(parts),
        }
    }

    /// What it says about steps in the sink has the value `beyond`.
    fn linear(&self, formula: &Ltl<Atom>, beyond: bool) -> Ltl<Atom> {
        let each = |parts: &[Ltl<Atom>]| parts.iter().map(|part| self.linear(part, beyond)).collect();
        match formula {
            Ltl::Not(operand) => self.linear(operand, !beyond).negated(),
            Ltl::All(parts) => Ltl::All(each(parts)),
            Ltl::Any(parts) => Ltl::Any(each(parts)),
            Ltl::Iff(two) if looks_ahead(formula) => {
                let [left, right] = (**two).clone();
                Ltl::All(each(&[left.clone().implies(right.clone()), right.implies(left)]))
            }
            Ltl::Atom(_) | Ltl::Iff(_) => formula.clone(),
            Ltl::Since(two, window) => self.linear(&two[0], beyond).since(self.linear(&two[1], beyond), *window),
            Ltl::Until(two, window) => {
                let meanwhile = if beyond { self.linear_or(&two[0], true) } else { self.linear(&two[0], false) };
                meanwhile.until(self.linear_or(&two[1], beyond), *window)
            }
        }
    }

    fn branching(&self, formula: &Ctl<Atom>) -> Ctl<Atom> {
        let mut parts: Vec<Ctl<Atom>> = formula.operands().iter().map(|part| self.branching(part)).collect();
        let or_over = |part| if part == Ctl::TRUE { part } else { Ctl::Any(vec![Ctl::Atom(self.is(true)), part]) };
        match formula {
            Ctl::Atom(_) => formula.clone(),
            Ctl::Not(_) => parts.remove(0).negated(),
            Ctl::All(_) => Ctl::All(parts),
            Ctl::Any(_) => Ctl::Any(parts),
            Ctl::Iff(_) => Ctl::Iff([parts.remove(0), parts.remove(0)].into()),
            Ctl::ExistsUntil(_, window) => {
                let goal = Ctl::All(vec![Ctl::Atom(self.is(false)), parts.remove(1)]);
                Ctl::ExistsUntil([parts.remove(0), goal].into(), *window)
            }
            Ctl::ForAllUntil(_, window) => {
                Ctl::ForAllUntil([parts.remove(0), parts.remove(0)].map(or_over).into(), *window)
            }
        }
    }
}

fn looks_ahead(formula: &Ltl<Atom>) -> bool {
    matches!(formula, Ltl::Until(..)) || formula.operands().iter().any(looks_ahead)
}
