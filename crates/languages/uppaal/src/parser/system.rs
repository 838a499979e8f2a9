//! Global declarations and the system line.

use fusee_core::Span;
use fusee_syntax::{Grammar, Kind, Parsed};
use fusee_timed::Obstacle;

use super::Parser;
use super::expression::COMPARISON;
use crate::tree::{Header, Instantiation, Item, Name, Ranked, Term};

#[derive(Default)]
pub struct Globals {
    pub items: Vec<Item>,
    pub system: Option<Vec<Ranked<Name>>>,
    /// The insides of the `query { }` blocks.
    pub queries: Vec<Span>,
}

impl Parser<'_> {
    /// Adds to `globals`, since XML spreads them over several elements.
    pub fn globals(&mut self, globals: &mut Globals) -> Parsed<()> {
        while !self.at_end() {
            self.attempt(|this| {
                if globals.system.is_some() {
                    this.appendix(globals)?;
                } else if this.eat_before_name("system") {
                    globals.system = Some(this.terminated(|this| this.ranked(Self::name))?);
                } else {
                    globals.items.extend(this.item()?);
                }
                Ok(())
            });
        }
        Ok(())
    }

    fn item(&mut self) -> Parsed<Option<Item>> {
        let first = self.peek().span;
        let item = if self.eat_before_name("process") {
            Item::Template(self.automaton()?)
        } else if self.ahead(2).text == "(" && self.eat_before_name("dynamic") {
            Item::Dynamic(self.name()?, self.terminated(|this| this.parenthesised(Self::parameter))?)
        } else if self.is_name(2) && self.eat_all(&["chan", "priority"]) {
            Item::ChannelPriorities(self.terminated(|this| this.ranked(Self::prioritised))?, self.span_from(first))
        } else if self.ahead(1).kind == Kind::Text && self.eat("import") {
            self.advance();
            Item::Import(self.imports()?)
        } else if let (hook @ ("before_update" | "after_update"), "{") = (self.peek().text, self.ahead(1).text) {
            self.advance();
            let update = self.between("{", "}", Self::sequence)?;
            if hook == "before_update" { Item::BeforeUpdate(update) } else { Item::AfterUpdate(update) }
        } else if self.at_instantiation() {
            Item::Instantiation(self.terminated(Self::instantiation)?)
        } else {
            return Ok(self.declaration()?.map(Item::Declaration));
        };
        Ok(Some(item))
    }

    fn at_instantiation(&self) -> bool {
        self.is_name(0) && matches!(self.ahead(1).text, "=" | ":=" | "(")
    }

    fn instantiation(&mut self) -> Parsed<Instantiation> {
        let name = self.name()?;
        let parameters = if self.at("(") { self.parenthesised(Self::parameter)? } else { Vec::new() };
        if !self.eat(":=") {
            self.expect("=")?;
        }
        if !self.is_name(0) {
            let hint = "only processes are assigned here; a variable gets its value where it is declared";
            return self.expected_with("the name of a template", hint);
        }
        Ok(Instantiation { name, parameters, template: self.name()?, arguments: self.parenthesised(Self::term)? })
    }

    fn prioritised(&mut self) -> Parsed<Option<Term>> {
        Ok(if self.eat("default") { None } else { Some(self.tree(COMPARISON + 1)?.term) })
    }

    fn ranked<T>(&mut self, mut entry: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<Ranked<T>>> {
        let mut entries = Vec::new();
        for priority in 0.. {
            entries.extend(self.list(&mut entry)?.into_iter().map(|entry| Ranked { entry, priority }));
            if !self.eat("<") {
                break;
            }
        }
        Ok(entries)
    }

    fn imports(&mut self) -> Parsed<Vec<Header>> {
        if !self.eat("{") {
            return Ok(vec![self.import()?]);
        }
        let mut headers = Vec::new();
        while !self.eat("}") {
            headers.push(self.import()?);
        }
        Ok(headers)
    }

    fn import(&mut self) -> Parsed<Header> {
        let alias = if self.ahead(1).text == "=" { Some(self.name()?) } else { None };
        self.eat("=");
        let result = self.type_term()?;
        let header = self.terminated(|this| this.header(result))?;
        Ok(Header { name: alias.unwrap_or(header.name), ..header })
    }

    /// What may follow the system line. Progress measures and charts change no verdict, so they are passed over.
    fn appendix(&mut self, globals: &mut Globals) -> Parsed<()> {
        match self.peek().text {
            "query" | "progress" | "gantt" => {
                let is_query = self.advance().text == "query";
                let inside = self.between("{", "}", |this| Ok(this.skip_to_closing_brace()))?;
                globals.queries.extend(is_query.then_some(inside));
                Ok(())
            }
            "IO" if self.is_name(1) => {
                let span = self.advance().span;
                while !self.at_end() && self.advance().text != "}" {}
                let reason = "declarations of inputs and outputs (`IO`) are not supported".into();
                globals.items.push(Item::Unsupported(Obstacle { reason, span }));
                Ok(())
            }
            _ => self.expected_with("`progress`, `gantt` or nothing more", "declarations go before the system line"),
        }
    }

    fn skip_to_closing_brace(&mut self) -> Span {
        let first = self.peek().span;
        let mut open = 0usize;
        while !self.at_end() && (open > 0 || !self.at("}")) {
            let text = self.advance().text;
            open = open + usize::from(text == "{") - usize::from(text == "}");
        }
        Span { end: self.peek().span.start, ..first }
    }
}
