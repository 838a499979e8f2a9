//! Statistical queries.

use fusee_core::{Diagnostic, Span};
use fusee_program::{Expr, Math, Shape};
use fusee_timed::{Event, Gauge, Inquiry, Limit, Mitl};

use super::value::Value;
use super::{Elaborator, every, type_error};
use crate::tree::{Junction, Modality, RunBound, RunPath, Statistical, Term, TermKind};

impl Elaborator<'_> {
    pub(super) fn inquiry(&mut self, query: &Statistical) -> Option<Inquiry> {
        Some(match query {
            Statistical::Probability(path) => Inquiry::Probability(self.event(path)?),
            Statistical::Hypothesis { path, is_at_least, threshold: term } => {
                let (event, threshold) = (self.event(path), self.fixed(term)?);
                self.require((0.0..=1.0).contains(&threshold), || {
                    type_error(term.span, "a probability lies from 0 to 1")
                })?;
                Inquiry::Hypothesis { event: event?, is_at_least: *is_at_least, threshold }
            }
            Statistical::Comparison(paths) => {
                let [one, other] = paths.each_ref().map(|path| self.event(path));
                Inquiry::Comparison([one?, other?].into())
            }
            Statistical::Expectation { bound, is_maximum, value } => {
                let (limit, value) = (self.limit(bound), self.reading(value));
                Inquiry::Expectation { limit: limit?, is_maximum: *is_maximum, value: value? }
            }
            Statistical::Simulation { bound, values, goal, wanted } => {
                let values =
                    every(values.iter().map(|one| Some((one.wording.clone().into_text(), self.reading(&one.term)?))));
                let (limit, goal) =
                    (self.limit(bound), goal.as_ref().map_or(Some(None), |goal| self.state_test(goal).map(Some)));
                Inquiry::Simulation { limit: limit?, values: values?, goal: goal?, wanted: *wanted }
            }
            Statistical::Temporal(term) => Inquiry::Temporal(self.mitl(term)?),
        })
    }

    fn reading(&mut self, term: &Term) -> Option<Expr> {
        let value = self.value(term)?;
        let number = match self.read(value) {
            Value::Scalar(expr, _) => self.math(Math::Widen, vec![expr], term.span),
            other => self.as_real(other, term.span)?,
        };
        self.pure(&number, "a query", term.span).map(|()| number)
    }

    fn state_test(&mut self, term: &Term) -> Option<Expr> {
        let predicate = self.state_set(term)?;
        if predicate.has(|leaf| matches!(leaf, fusee_timed::Predicate::Deadlock(_))) {
            return self.fail(unsupported("`deadlock` is not supported in a statistical query", term.span));
        }
        self.measured(predicate, term.span)
    }

    fn fixed(&mut self, term: &Term) -> Option<f64> {
        let value = self.value(term)?;
        let Expr::Real(number) = self.literal(value, &Shape::Real, term.span)? else { unreachable!("it is a real") };
        Some(number)
    }

    fn limit(&mut self, RunBound { gauge, counts_transitions, most, runs }: &RunBound) -> Option<Limit> {
        let gauge = match gauge {
            Some(term) => Gauge::Value(self.reading(term)?),
            None if *counts_transitions => Gauge::Transitions,
            None => Gauge::Time,
        };
        let (span, most) = (most.span, self.fixed(most)?);
        let is_bound = most.is_finite() && (most >= 0.0 || matches!(gauge, Gauge::Value(_)));
        self.require(is_bound, || type_error(span, "the bound of a run is finite and not negative"))?;
        let mut count = |term: &Term| {
            let runs = self.fixed(term)?;
            self.require(runs >= 1.0 && runs.fract() == 0.0, || {
                type_error(term.span, "a number of runs is whole and positive")
            })?;
            Some(Some(runs as u64))
        };
        Some(Limit { gauge, most, runs: runs.as_ref().map_or(Some(None), &mut count)? })
    }

    fn event(&mut self, RunPath { bound, meanwhile, goal, is_always }: &RunPath) -> Option<Event> {
        let meanwhile = meanwhile.as_ref().map_or(Some(Expr::Int(1)), |term| self.state_test(term));
        let (limit, goal) = (self.limit(bound), self.state_test(goal)?);
        let goal = if *is_always { goal.negated() } else { goal };
        Some(Event { limit: limit?, meanwhile: meanwhile?, goal, is_negated: *is_always })
    }

    fn mitl(&mut self, term: &Term) -> Option<Mitl> {
        let any = |parts: Vec<Mitl>| Mitl::All(parts.into_iter().map(Mitl::negated).collect()).negated();
        Some(match &term.kind {
            _ if !is_temporal(term) => Mitl::Atom(self.state_test(term)?),
            TermKind::Not(operand) => self.mitl(operand)?.negated(),
            TermKind::Imply(sides) => any(vec![self.mitl(&sides[0])?.negated(), self.mitl(&sides[1])?]),
            TermKind::Junction(junction, parts) => {
                let parts = every(parts.iter().map(|part| self.mitl(part)))?;
                if *junction == Junction::All { Mitl::All(parts) } else { any(parts) }
            }
            TermKind::Temporal(modality, window, operands) => {
                let mut parts = every(operands.iter().map(|operand| self.mitl(operand)))?;
                let (second, first) = (parts.pop()?, parts.pop());
                let until = |first, second, window| Mitl::Until(Box::new([first, second]), window);
                match (modality, window.map(|ends| ends.map(|end| end as f64))) {
                    (Modality::Next, _) => return self.fail(unsupported("`X` is not supported", term.span)),
                    (_, None) => {
                        return self
                            .fail(unsupported("a run is finite, so this needs a window such as [0,10]", term.span));
                    }
                    (_, Some([from, to])) if from > to => {
                        return self.fail(type_error(term.span, "this window is empty"));
                    }
                    (Modality::Until, Some(window)) => until(first.unwrap_or(Mitl::All(Vec::new())), second, window),
                    (Modality::Release, Some(window)) => {
                        until(first.map_or(Mitl::All(Vec::new()), Mitl::negated), second.negated(), window).negated()
                    }
                }
            }
            _ => unreachable!("nothing else is temporal"),
        })
    }
}

pub(super) fn unsupported(message: &str, span: Span) -> Diagnostic {
    Diagnostic::error("unsupported", message).at(span)
}

fn is_temporal(term: &Term) -> bool {
    match &term.kind {
        TermKind::Temporal(..) => true,
        TermKind::Not(operand) => is_temporal(operand),
        TermKind::Imply(sides) => sides.iter().any(is_temporal),
        TermKind::Junction(_, parts) => parts.iter().any(is_temporal),
        _ => false,
    }
}
