//! Adds monitors for requirements to a design, and words the questions about them.
//!
//! A sentence becomes its past monitor, in which a deadline is a counter. It holds on an infinite run if that does no
//! harm and pays its debts. Only what looks ahead goes through the tableau.

use fusee_circuit::{Atom, Lit, MOST_WINDOW_STEPS, Question, System};
use fusee_core::Diagnostic;
use fusee_logic::{Ltl, Window};
use fusee_requirements::circuit::Lowering;
use fusee_requirements::{Clock, Comparison, Expr, Kind, Meaning, Past, ScopeKind, Sentence, Timing};

use crate::Demand;
use crate::binding::{Bound, Signals};
use crate::numbers::Arithmetic;

/// A formula repeats its shared parts, and may have this many.
const MOST_PARTS: usize = 200_000;

/// The signals have their values in the step that leaves a state.
pub struct Watcher<'a> {
    system: &'a mut System,
    signals: &'a Signals,
    clock: Clock,
    /// The assumptions that are no constraints of the system.
    premises: Vec<Ltl<Atom>>,
}

pub struct Obligation {
    pub question: Question,
    pub bound: Bound,
    /// If one of these holds, a proof is empty, for the reason that goes with it.
    pub emptiness: Vec<(Question, &'static str)>,
}

/// It holds if the first is true at each step, and the second holds.
struct Reading(Lit, Option<Ltl<Atom>>);

fn atom(lit: Lit) -> Ltl<Atom> {
    Ltl::Atom(Atom { lit, text: String::new() })
}

impl<'a> Watcher<'a> {
    pub fn new(system: &'a mut System, signals: &'a Signals, clock: Clock) -> Self {
        Self { system, signals, clock, premises: Vec::new() }
    }

    /// Binds the questions that follow. Gives the constraint that it adds to the system.
    pub fn assume(&mut self, demand: &Demand) -> Result<(Lit, Bound), Diagnostic> {
        let bound = Bound::new(demand, self.signals, &mut self.system.aig)?;
        let Reading(is_safe, rest) =
            Translation::with(self.system, &bound, |this| this.requirement(&bound, self.clock))?;
        self.system.step_constraints.extend((is_safe != Lit::TRUE).then_some(is_safe));
        self.premises.extend(rest);
        Ok((is_safe, bound))
    }

    pub fn oblige(&mut self, demand: &Demand) -> Result<Obligation, Diagnostic> {
        let (bound, clock) = (Bound::new(demand, self.signals, &mut self.system.aig)?, self.clock);
        let (reading, needs) = Translation::with(self.system, &bound, |this| {
            let (reading, mut needs) = (this.requirement(&bound, clock)?, Vec::new());
            if let Some(sentence) = bound.demand.requirement.sentence() {
                for (event, reason) in occasions(sentence, &sentence.past(clock)?) {
                    needs.push((
                        this.reading(&(!on_infinite_runs(&event)).always(fusee_requirements::Window::ALL))?,
                        reason,
                    ));
                }
            }
            Ok((reading, needs))
        })?;
        let has_run =
            (!self.premises.is_empty()).then_some((Reading(Lit::FALSE, None), "no run meets all the assumptions"));
        let emptiness =
            has_run.into_iter().chain(needs).map(|(reading, reason)| (self.question(reading), reason)).collect();
        Ok(Obligation { question: self.question(reading), bound, emptiness })
    }

    fn question(&self, Reading(is_safe, rest): Reading) -> Question {
        if rest.is_none() && self.premises.is_empty() && self.system.is_total() && !self.system.has_fairness() {
            return Question::Invariant { holds: atom(is_safe), on_steps: true };
        }
        let all = |mut parts: Vec<Ltl<Atom>>| if parts.len() == 1 { parts.remove(0) } else { Ltl::All(parts) };
        let safety = (is_safe != Lit::TRUE).then(|| atom(is_safe).always(Window::ALL));
        let claim = all(safety.into_iter().chain(rest).collect());
        Question::Ltl(if self.premises.is_empty() { claim } else { all(self.premises.clone()).implies(claim) })
    }
}

/// What must happen for a sentence to ask for anything, and what to say if it never does.
fn occasions(sentence: &Sentence, past: &Past) -> Vec<(Expr, &'static str)> {
    let (scope, mut all) = (sentence.scope.as_ref().map(|scope| scope.kind), Vec::new());
    all.extend(scope.map(|_| (past.inside.clone(), "its scope is never entered")));
    all.extend(sentence.condition.as_ref().map(|_| (past.trigger.clone(), "its trigger never occurs")));
    if sentence.timing == Some(Timing::Finally) {
        let ends = !past.inside.clone() & past.inside.clone().yesterday();
        all.push((ends, "`finally` asks for nothing, since a run has no last step and no scope ends"));
    }
    let is_plain = sentence.timing != Some(Timing::Never) && !scope.is_some_and(ScopeKind::is_only);
    if let (Kind::Implies, [premise, _]) = (sentence.response.kind(), sentence.response.operands())
        && is_plain
        && !premise.contains(|kind| matches!(kind, Kind::Predicate(_)))
    {
        all.push((past.inside.clone() & premise.clone(), "the premise of its response never holds"));
    }
    all
}

fn on_infinite_runs(formula: &Expr) -> Expr {
    formula.rewrite(&mut |part| if *part.kind() == Kind::Last { Expr::truth(false) } else { part })
}

struct Translation<'a> {
    lowering: Lowering<'a>,
    arithmetic: Arithmetic<'a>,
    parts: usize,
}

impl Translation<'_> {
    fn with<T>(system: &mut System, bound: &Bound, work: impl FnOnce(&mut Translation) -> T) -> T {
        let lowering = Lowering::new(system, &bound.demand.definitions, &bound.sorts);
        work(&mut Translation { lowering, arithmetic: Arithmetic::new(&bound.wires), parts: 0 })
    }

    fn lit(&mut self, condition: &Expr) -> Result<Lit, Diagnostic> {
        self.lowering.lower(condition, &mut self.arithmetic)
    }

    fn requirement(&mut self, bound: &Bound, clock: Clock) -> Result<Reading, Diagnostic> {
        let sentence = match &bound.demand.requirement.meaning {
            Meaning::Sentence(sentence) => sentence,
            Meaning::Formula(formula) => return self.reading(&on_infinite_runs(formula)),
            Meaning::FreeForm | Meaning::Invalid(_) => unreachable!("a demand has a formula"),
        };
        let past = sentence.past(clock)?;
        if past.formula().looks_ahead() {
            return self.reading(&sentence.future(clock, false)?);
        }
        let is_paid = past.must_pay.then(|| self.lit(&!past.debt.clone())).transpose()?;
        Ok(Reading(self.lit(&!past.harm())?, is_paid.map(|lit| atom(lit).eventually(Window::ALL).always(Window::ALL))))
    }

    fn reading(&mut self, formula: &Expr) -> Result<Reading, Diagnostic> {
        let whole = self.linear(formula)?;
        Ok(match fusee_circuit::invariant_body(&whole) {
            Some((Ltl::Atom(Atom { lit, .. }), truth)) => Reading(lit.negated_if(!truth), None),
            _ => Reading(Lit::TRUE, Some(whole)),
        })
    }

    fn linear(&mut self, expr: &Expr) -> Result<Ltl<Atom>, Diagnostic> {
        let refusal = |message: String| Diagnostic { span: expr.span(), ..Diagnostic::error("unsupported", message) };
        self.parts += 1;
        if self.parts > MOST_PARTS {
            return Err(refusal("this looks ahead in too many ways to be checked".into()));
        }
        if expr.as_truth() == Some(true) {
            return Ok(Ltl::TRUE);
        }
        let is_about_numbers =
            matches!(expr.kind(), Kind::Compare(_)) && !self.lowering.sorts.is_boolean(&expr.operands()[0]);
        if is_about_numbers || matches!(expr.kind(), Kind::Call(_)) || !expr.looks_ahead() {
            return self.lit(expr).map(atom);
        }
        let window = |window: &fusee_requirements::Window| {
            let steps = |count: u64| u32::try_from(count).ok().filter(|&count| count <= MOST_WINDOW_STEPS);
            let too_long = || refusal(format!("a look ahead can span {MOST_WINDOW_STEPS} steps at most"));
            let last = window.last.map(|last| steps(last).ok_or_else(too_long)).transpose()?;
            Ok::<_, Diagnostic>(Window { first: steps(window.first).ok_or_else(too_long)?, last })
        };
        let parts: Vec<_> = expr.operands().iter().map(|part| self.linear(part)).collect::<Result<_, _>>()?;
        let mut parts = parts.into_iter();
        let mut next = || parts.next().expect("each kind has its operands");
        let choice = |condition: Ltl<Atom>, then, otherwise| {
            Ltl::All(vec![condition.clone().implies(then), Ltl::Any(vec![condition, otherwise])])
        };
        Ok(match expr.kind() {
            Kind::Not => next().negated(),
            Kind::And => Ltl::All(vec![next(), next()]),
            Kind::Or => Ltl::Any(vec![next(), next()]),
            Kind::Implies => Ltl::Any(vec![next().negated(), next()]),
            Kind::Iff | Kind::Compare(Comparison::Equal) => Ltl::Iff([next(), next()].into()),
            Kind::Xor | Kind::Compare(Comparison::Unequal) => Ltl::Iff([next(), next()].into()).negated(),
            Kind::If => choice(next(), next(), next()),
            Kind::Previous => choice(atom(self.lowering.is_first_step()), next(), next().once(Window::NEXT)),
            Kind::Next => next().eventually(Window::NEXT),
            Kind::Until(steps) => next().until(next(), window(steps)?),
            Kind::Since(steps) => next().since(next(), window(steps)?),
            _ => return Err(refusal("this cannot look ahead".into())),
        })
    }
}
