//! Queries.

use fusee_core::{Diagnostic, Diagnostics, Span};
use fusee_syntax::{Fragment, Grammar, Kind, Parsed};
use fusee_timed::{Obstacle, Wanted};

use super::expression::COMPARISON;
use super::{Dialect, Parser, Reading};
use crate::tree::{Query, QueryKind, RunBound, RunPath, Statistical, Term, TermKind};

pub fn query(fragment: &Fragment, diagnostics: &mut Diagnostics) -> Option<Query> {
    let mut reading = Reading::new(Dialect::New);
    let query = reading.parse(fragment, |parser| parser.query());
    if query.is_none() && reading.errors() == 0 {
        diagnostics.push(Diagnostic::error("syntax", "the query is empty").at(fragment.span()));
    }
    diagnostics.extend(reading.diagnostics);
    query
}

impl Parser<'_> {
    fn query(&mut self) -> Parsed<Query> {
        let first = self.peek().span;
        let kind = match self.unsupported_kind() {
            Some(what) => self.refuse(what, first),
            None => {
                let kind = self.supported_query()?;
                if self.at("under") { self.refuse("strategies (`under`)", self.peek().span) } else { kind }
            }
        };
        if matches!(kind, QueryKind::Statistical(_)) {
            self.eat("?");
        }
        Ok(Query { kind, span: self.span_from(first) })
    }

    fn refuse(&mut self, what: &str, span: Span) -> QueryKind {
        while self.advance().kind != Kind::End {}
        QueryKind::Unsupported(Obstacle { reason: format!("{what} are not supported"), span })
    }

    fn unsupported_kind(&self) -> Option<&'static str> {
        const GAMES: &str = "games (`control`)";
        Some(match (self.peek().text, self.ahead(1).text) {
            ("strategy", _) if self.is_name(1) => "strategies (`strategy`)",
            ("control", ":") | ("control_t", "*") | ("{", _) => GAMES,
            ("E", "<>") if self.ahead(2).text == "control" && self.ahead(3).text == ":" => GAMES,
            ("minE" | "maxE", "(") => "learning queries (`minE`, `maxE`)",
            ("minPr" | "maxPr", "[") => "learning queries (`minPr`, `maxPr`)",
            ("loadStrategy" | "saveStrategy", "(" | "{") => "strategies (`loadStrategy`, `saveStrategy`)",
            ("sat", ":") => "live sequence charts (`sat`)",
            ("Pmax", _) if self.is_name(1) => "maximal probabilities (`Pmax`)",
            _ => return None,
        })
    }

    fn supported_query(&mut self) -> Parsed<QueryKind> {
        if self.eat_all(&["E", "<>"]) {
            return self.term().map(QueryKind::Possibly);
        } else if self.eat_all(&["A", "[", "]"]) {
            return self.term().map(QueryKind::Invariantly);
        } else if self.eat_all(&["E", "[", "]"]) {
            return self.term().map(QueryKind::PotentiallyAlways);
        } else if self.eat_all(&["A", "<>"]) {
            return self.term().map(QueryKind::Eventually);
        }
        match (self.peek().text, self.ahead(1).text) {
            ("sup", ":" | "{") => self.values(Wanted::Supremum),
            ("inf", ":" | "{") => self.values(Wanted::Infimum),
            ("bounds", ":" | "{") => self.values(Wanted::Bounds),
            ("Pr", "[") => self.statistical(Self::probability),
            ("Pr", "(" | "<>") => self.statistical(Self::temporal_probability),
            ("E", "[") if !self.leads_somewhere() => self.statistical(Self::expectation),
            ("simulate", next) if next == "[" || self.ahead(1).kind == Kind::Integer => {
                self.statistical(Self::simulation)
            }
            _ => {
                let premise = self.term()?;
                if !self.eat("-->") {
                    let hint = "a query is `E<> p`, `A[] p`, `E[] p`, `A<> p`, `p --> q` or `sup: e`";
                    return self.expected_with("`-->`", hint);
                }
                Ok(QueryKind::LeadsTo(premise, self.term()?))
            }
        }
    }

    /// Tells an array called `E` from an expected value.
    fn leads_somewhere(&self) -> bool {
        (0..).map(|distance| self.ahead(distance)).take_while(|token| token.kind != Kind::End).any(|t| t.text == "-->")
    }

    fn values(&mut self, extent: Wanted) -> Parsed<QueryKind> {
        self.advance();
        let among = if self.at("{") { Some(self.between("{", "}", Self::term)?) } else { None };
        self.expect(":")?;
        Ok(QueryKind::Values { extent, among, items: self.list(|this| this.phrase(Self::term))? })
    }

    /// `rule` parses what follows the first word.
    fn statistical(&mut self, rule: fn(&mut Self) -> Parsed<Statistical>) -> Parsed<QueryKind> {
        self.advance();
        Ok(QueryKind::Statistical(rule(self)?.into()))
    }

    fn run_bound(&mut self) -> Parsed<RunBound> {
        self.expect("[")?;
        let counts_transitions = self.eat("#");
        let gauge = if counts_transitions || self.at("<=") { None } else { Some(self.tree(COMPARISON + 1)?.term) };
        self.expect("<=")?;
        let most = self.term()?;
        let runs = if self.eat(";") { Some(self.term()?) } else { None };
        self.expect("]").map(|()| RunBound { gauge, counts_transitions, most, runs })
    }

    fn bounded_path(&mut self) -> Parsed<RunPath> {
        let bound = self.run_bound()?;
        self.expect("(")?;
        let is_always = self.eat_all(&["[", "]"]);
        let meanwhile = if is_always || self.eat("<>") { None } else { Some(self.term()?) };
        if meanwhile.is_some() && !self.eat("U") {
            return self.expected_with("`U`", "a path is `<> p`, `[] p` or `p U q`");
        }
        let goal = self.term()?;
        self.expect(")").map(|()| RunPath { bound, meanwhile, goal, is_always })
    }

    fn probability(&mut self) -> Parsed<Statistical> {
        let (path, is_at_least) = (self.bounded_path()?, self.at(">="));
        Ok(if self.eat_all(&[">=", "Pr"]) {
            Statistical::Comparison([path, self.bounded_path()?].into())
        } else if self.eat(">=") || self.eat("<=") {
            Statistical::Hypothesis { path, is_at_least, threshold: self.term()? }
        } else {
            Statistical::Probability(path)
        })
    }

    fn temporal_probability(&mut self) -> Parsed<Statistical> {
        self.temporal = true;
        self.term().map(Statistical::Temporal)
    }

    fn expectation(&mut self) -> Parsed<Statistical> {
        let bound = self.run_bound()?;
        self.expect("(")?;
        let is_maximum = self.eat("max");
        if !is_maximum && !self.eat("min") {
            return self.expected("`max` or `min`");
        }
        Ok(Statistical::Expectation { bound, is_maximum, value: self.between(":", ")", Self::term)? })
    }

    fn simulation(&mut self) -> Parsed<Statistical> {
        let span = self.peek().span;
        let runs = if self.at("[") { None } else { Some(Term { kind: TermKind::Real(self.natural()? as f64), span }) };
        let mut bound = self.run_bound()?;
        bound.runs = bound.runs.or(runs);
        self.expect("{")?;
        let mut values = vec![self.phrase(Self::term)?];
        while self.eat(",") && !self.at("}") {
            values.push(self.phrase(Self::term)?);
        }
        self.expect("}")?;
        let (mut goal, mut wanted) = (None, None);
        if self.eat(":") {
            if self.ahead(1).text == ":" {
                wanted = Some(self.natural()?);
                self.advance();
            }
            goal = Some(self.term()?);
        }
        Ok(Statistical::Simulation { bound, values, goal, wanted })
    }
}
