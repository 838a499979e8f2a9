//! The labels of locations and edges, and templates in the textual format.

use fusee_syntax::{Grammar, Parsed};
use fusee_timed::Urgency;

use super::expression::DISJUNCTION;
use super::{Dialect, Parser};
use crate::tree::{Automaton, Binder, Edge, ExitRate, Junction, Labels, Location, Name, Phrase, Sync, TermKind};

impl Parser<'_> {
    /// A guard or an invariant.
    pub fn condition(&mut self) -> Parsed<Phrase> {
        self.phrase(|this| match this.dialect {
            Dialect::New => this.term(),
            Dialect::Old => this.joined(|parts| TermKind::Junction(Junction::All, parts)),
        })
    }

    pub fn selects(&mut self) -> Parsed<Vec<Binder>> {
        self.needs_new("`select`", self.peek().span);
        self.list(Self::binder)
    }

    pub fn update(&mut self) -> Parsed<crate::tree::Phrase> {
        self.phrase(Self::sequence)
    }

    pub fn sync(&mut self) -> Parsed<Sync> {
        let start = self.position();
        let channel = self.tree(DISJUNCTION)?.term;
        let sends = match self.peek().text {
            "!" | "?" => Some(self.advance().text == "!"),
            ";" | "" => None,
            _ => return self.expected("`!` to send or `?` to receive"),
        };
        Ok(Sync {
            wording: fusee_syntax::Wording::of(self.since(start)),
            span: self.span_from(channel.span),
            channel,
            sends,
        })
    }

    pub fn exit_rate(&mut self) -> Parsed<ExitRate> {
        Ok(ExitRate { rate: self.term()?, per: if self.eat(":") { Some(self.term()?) } else { None } })
    }

    /// What follows the word `process`.
    pub(super) fn automaton(&mut self) -> Parsed<Automaton> {
        let name = self.name()?;
        let parameters = match self.at("(") && !self.eat_all(&["(", ")"]) {
            true => self.between("(", ")", Self::template_parameters)?,
            false => Vec::new(),
        };
        let mut automaton = Automaton::new(name, parameters);
        self.expect("{")?;
        if self.at("}") {
            // A process that does nothing still has to be somewhere.
            let key = Name { text: "idle".into(), span: automaton.name.span };
            automaton.initial = Some(key.clone());
            automaton.locations.push(Location { key, name: None, invariant: None, exit_rate: None });
        }
        while !self.at("}") && !self.at_end() {
            automaton.damaged |= self.attempt(|this| this.section(&mut automaton)).is_none();
        }
        self.expect("}")?;
        Ok(automaton)
    }

    fn section(&mut self, automaton: &mut Automaton) -> Parsed<()> {
        if self.eat_before_name("state") {
            automaton.locations.extend(self.list(Self::location)?);
        } else if automaton.locations.is_empty() && !automaton.damaged {
            automaton.declarations.extend(self.attempt(Self::declaration).flatten());
            return Ok(());
        } else if self.eat("branchpoint") {
            automaton.branchpoints.extend(self.list(Self::name)?);
        } else if let keyword @ ("commit" | "urgent") = self.peek().text {
            self.advance();
            let urgency = if keyword == "commit" { Urgency::Committed } else { Urgency::Urgent };
            automaton.urgencies.extend(self.list(Self::name)?.into_iter().map(|name| (name, urgency)));
        } else if automaton.initial.is_none() && self.eat("init") {
            automaton.initial = Some(self.name()?);
        } else if self.eat("trans") {
            let mut source = None;
            automaton.edges.extend(self.list(|this| this.edge(&mut source))?);
        } else {
            return self.expected("`commit`, `urgent`, one `init`, `trans` or `}`");
        }
        self.expect(";")
    }

    fn location(&mut self) -> Parsed<Location> {
        let key = self.name()?;
        let mut location = Location { name: Some(key.clone()), key, invariant: None, exit_rate: None };
        if self.eat("{") {
            if !self.at(";") && !self.at("}") {
                location.invariant = Some(self.condition()?);
            }
            if self.eat(";") {
                location.exit_rate = Some(self.exit_rate()?);
            }
            self.expect("}")?;
        }
        Ok(location)
    }

    /// An edge that names no source has that of the edge before it.
    fn edge(&mut self, last_source: &mut Option<Name>) -> Parsed<Edge> {
        let first = self.peek().span;
        let source = match last_source.take() {
            Some(source) if self.at("->") || self.at("-u->") => source,
            _ => self.name()?,
        };
        *last_source = Some(source.clone());
        if !self.eat("-u->") {
            self.expect("->")?;
        }
        let target = self.name()?;
        let span = self.span_from(first);
        let labels = self.between("{", "}", Self::labels)?;
        Ok(Edge { source, target, labels, span })
    }

    fn labels(&mut self) -> Parsed<Labels> {
        let labels = Labels {
            selects: self.label("select", Self::selects).unwrap_or_default(),
            guard: self.label("guard", Self::condition),
            sync: self.label("sync", Self::sync),
            update: self.label("assign", Self::update),
            weight: self.label("probability", Self::term),
        };
        if !self.at("}") {
            let hint = "an edge has `select`, `guard`, `sync`, `assign` and `probability`, in this order";
            return self.expected_with("`}`", hint);
        }
        Ok(labels)
    }

    fn label<T>(&mut self, keyword: &str, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Option<T> {
        if !self.at(keyword) {
            return None;
        }
        self.attempt(|this| this.between(keyword, ";", rule))
    }
}
