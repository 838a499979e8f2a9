//! Queries.

use fusee_core::{Diagnostic, Diagnostics, Span};
use fusee_syntax::{Fragment, Grammar, Kind, Parsed};
use fusee_timed::{Obstacle, Wanted};

use super::expression::COMPARISON;
use super::{Dialect, Parser, Reading};
use crate::tree::{Query, QueryKind, Statistical};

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

    /// `rule` parses what follows the first word, and names the kind of query.
    fn statistical(&mut self, rule: fn(&mut Self, &mut Statistical) -> Parsed<&'static str>) -> Parsed<QueryKind> {
        self.advance();
        let mut query = Statistical::default();
        query.kind = rule(self, &mut query)?;
        Ok(QueryKind::Statistical(query))
    }

    /// `[<=T]`, `[c<=T]` or `[#<=N]`, perhaps with a number of runs.
    fn run_bound(&mut self, query: &mut Statistical) -> Parsed<()> {
        self.expect("[")?;
        if !self.eat("#") && !self.at("<=") {
            query.numbers.push(self.tree(COMPARISON + 1)?.term);
        }
        self.expect("<=")?;
        query.numbers.push(self.term()?);
        if self.eat(";") {
            query.numbers.push(self.term()?);
        }
        self.expect("]")
    }

    fn bounded_path(&mut self, query: &mut Statistical) -> Parsed<()> {
        self.run_bound(query)?;
        self.expect("(")?;
        if !self.eat("<>") && !self.eat_all(&["[", "]"]) {
            query.conditions.push(self.term()?);
            if !self.eat("U") {
                return self.expected_with("`U`", "a path is `<> p`, `[] p` or `p U q`");
            }
        }
        query.conditions.push(self.term()?);
        self.expect(")")
    }

    fn probability(&mut self, query: &mut Statistical) -> Parsed<&'static str> {
        self.bounded_path(query)?;
        if self.eat_all(&[">=", "Pr"]) {
            self.bounded_path(query)?;
            Ok("probability comparison")
        } else if self.eat(">=") || self.eat("<=") {
            query.numbers.push(self.term()?);
            Ok("hypothesis test")
        } else {
            Ok("probability estimate")
        }
    }

    fn temporal_probability(&mut self, query: &mut Statistical) -> Parsed<&'static str> {
        self.temporal = true;
        query.conditions.push(self.term()?);
        Ok("probability of a temporal formula")
    }

    fn expectation(&mut self, query: &mut Statistical) -> Parsed<&'static str> {
        self.run_bound(query)?;
        self.expect("(")?;
        if !self.eat("max") && !self.eat("min") {
            return self.expected("`max` or `min`");
        }
        query.numbers.push(self.between(":", ")", Self::term)?);
        Ok("expected value")
    }

    fn simulation(&mut self, query: &mut Statistical) -> Parsed<&'static str> {
        if !self.at("[") {
            self.natural()?;
        }
        self.run_bound(query)?;
        self.expect("{")?;
        query.numbers.push(self.term()?);
        while self.eat(",") && !self.at("}") {
            query.numbers.push(self.term()?);
        }
        self.expect("}")?;
        if self.eat(":") {
            if self.ahead(1).text == ":" {
                self.natural()?;
                self.advance();
            }
            query.conditions.push(self.term()?);
        }
        Ok("simulation")
    }
}
