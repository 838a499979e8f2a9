//! Queries.

use fusee_core::Span;
use fusee_program::Expr;
use fusee_timed::{Item, Measure, Obstacle, Predicate, Question, Wanted};

use super::value::Value;
use super::{Elaborator, every};
use crate::Meaning;
use crate::tree::{Phrase, Query, QueryKind, Term};

impl Elaborator<'_> {
    pub(super) fn meaning(&mut self, query: &Query) -> Option<Meaning> {
        Some(Meaning::Exact(match &query.kind {
            QueryKind::Possibly(term) => Question::Possibly(self.state_set(term)?),
            QueryKind::Invariantly(term) => Question::Invariantly(self.state_set(term)?),
            QueryKind::PotentiallyAlways(term) => Question::PotentiallyAlways(self.state_set(term)?),
            QueryKind::Eventually(term) => Question::Eventually(self.state_set(term)?),
            QueryKind::LeadsTo(premise, response) => {
                let (premise, response) = (self.state_set(premise), self.state_set(response));
                Question::LeadsTo(premise?, response?)
            }
            QueryKind::Values { extent, among, items } => return self.values(*extent, among.as_ref(), items),
            QueryKind::Statistical(query) => return self.inquiry(query).map(Meaning::Statistical),
            QueryKind::Unsupported(obstacle) => return Some(Meaning::Unsupported(obstacle.clone())),
        }))
    }

    pub(super) fn state_set(&mut self, term: &Term) -> Option<Predicate> {
        let predicate = self.predicate(term)?;
        predicate.expressions().iter().try_for_each(|expr| self.observed(expr, term.span))?;
        Some(predicate)
    }

    fn observed(&mut self, expr: &Expr, span: Span) -> Option<()> {
        self.pure(expr, "a query", span)
    }

    fn values(&mut self, extent: Wanted, among: Option<&Term>, items: &[Phrase]) -> Option<Meaning> {
        let among = among.map_or(Some(Predicate::TRUE), |term| self.state_set(term));
        let items: Result<Vec<Item>, Obstacle> = every(items.iter().map(|item| self.item(item)))?.into_iter().collect();
        let among = among?;
        Some(items.map_or_else(Meaning::Unsupported, |items| Meaning::Exact(Question::Values { extent, among, items })))
    }

    fn item(&mut self, Phrase { term, wording }: &Phrase) -> Option<Result<Item, Obstacle>> {
        let (value, span) = (self.value(term)?, term.span);
        let measure = match self.read(value) {
            Value::Int(expr) => Some(Measure::Integer(expr)),
            Value::Clocks(sum) => sum.into_clock().map(Measure::Clock),
            Value::Real(_) | Value::Timed(_) => None,
            other => return self.mismatch("an integer or a clock", &other, span),
        };
        if let Some(Measure::Integer(expr) | Measure::Clock(expr)) = &measure {
            self.observed(expr, span)?;
        }
        let reason = "the bounds of anything but an integer or a single clock are not supported";
        let item = measure.map(|measure| Item { text: wording.clone().into_text(), measure, span });
        Some(item.ok_or_else(|| Obstacle { reason: reason.into(), span }))
    }
}
