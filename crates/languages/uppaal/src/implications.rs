//! The implications in queries, which are easily written so that they say nothing.

use fusee_core::{Diagnostics, Span};
use fusee_program::FoldKind;
use fusee_timed::{Predicate, Question};

use crate::tree::{Junction, Query, QueryKind, Statistical, Term, TermKind};
use crate::{Meaning, Model, QueryText, Remark, elaborate, parser};

fn parsed(query: &QueryText) -> Option<QueryKind> {
    parser::query(&query.fragment, &mut Diagnostics::default()).map(|query| query.kind)
}

/// Finds `a imply b && c imply d`, in which all before the last `imply` is its premise.
fn chains(term: &Term, found: &mut Vec<Remark>) {
    match &term.kind {
        TermKind::Imply(two) => match &two[0].kind {
            // A span includes its parentheses.
            TermKind::Imply(inner) if inner[0].span.start == two[0].span.start => {
                let message = "all this, with its own `imply`, is the premise of the next `imply`; add parentheses";
                found.push(Remark { message: message.into(), span: two[0].span });
            }
            _ => two.iter().for_each(|part| chains(part, found)),
        },
        TermKind::Junction(_, parts) => parts.iter().for_each(|part| chains(part, found)),
        TermKind::Not(one) | TermKind::Quantified(_, _, one) => chains(one, found),
        _ => {}
    }
}

/// A goal that is reached wherever a premise is false.
fn is_easy(goal: &Term) -> bool {
    match &goal.kind {
        TermKind::Quantified(FoldKind::Any, _, body) => is_easy(body),
        other => matches!(other, TermKind::Imply(_)),
    }
}

/// For each implication that a term demands, what must be true at some time for it to say anything.
fn premises(term: &Term) -> Vec<Term> {
    match &term.kind {
        TermKind::Imply(two) => vec![two[0].clone()],
        TermKind::Junction(Junction::All, parts) => parts.iter().flat_map(premises).collect(),
        TermKind::Quantified(FoldKind::All, binder, body) => {
            let for_some = |premise: Term| {
                let span = premise.span;
                Term { kind: TermKind::Quantified(FoldKind::Any, binder.clone(), Box::new(premise)), span }
            };
            premises(body).into_iter().map(for_some).collect()
        }
        _ => Vec::new(),
    }
}

impl QueryText {
    pub fn is_statistical(&self) -> bool {
        matches!(parsed(self), Some(QueryKind::Statistical(_)))
    }

    pub fn misleading_implications(&self) -> Vec<Remark> {
        let (conditions, is_goal) = match parsed(self) {
            Some(QueryKind::Possibly(goal) | QueryKind::Eventually(goal)) => (vec![goal], true),
            Some(QueryKind::Invariantly(one) | QueryKind::PotentiallyAlways(one)) => (vec![one], false),
            Some(QueryKind::LeadsTo(premise, response)) => (vec![premise, response], false),
            Some(QueryKind::Statistical(query)) => match *query {
                Statistical::Probability(path) | Statistical::Hypothesis { path, .. } => {
                    (vec![path.goal], !path.is_always)
                }
                _ => (Vec::new(), false),
            },
            _ => (Vec::new(), false),
        };
        let mut found = Vec::new();
        if is_goal && conditions.iter().any(is_easy) {
            let message = "this goal is met wherever the premise of `imply` is false; `&&` or `-->` may be meant";
            found.push(Remark { message: message.into(), span: self.span });
        }
        conditions.iter().for_each(|condition| chains(condition, &mut found));
        found
    }
}

impl Model {
    /// Those of `-->`, and of `imply` under `A[]`. Like [`Model::question`], this may add working cells.
    pub fn premises(&mut self, query: &QueryText) -> Vec<(Predicate, Span)> {
        let terms = match parsed(query) {
            Some(QueryKind::Invariantly(term)) => premises(&term),
            Some(QueryKind::LeadsTo(premise, _)) => vec![premise],
            _ => Vec::new(),
        };
        let elaborated = |term: Term| {
            let (span, mut found) = (term.span, Diagnostics::default());
            let query = Query { kind: QueryKind::Possibly(term), span };
            match elaborate::question(&mut self.network, &mut self.names, &query, &mut found)? {
                Meaning::Exact(Question::Possibly(premise)) if found.errors() == 0 => Some((premise, span)),
                _ => None,
            }
        };
        terms.into_iter().filter_map(elaborated).collect()
    }
}
