//! The fields of a sentence in their order, and its condition.

use fusee_core::Span;
use fusee_requirements::{Condition, Field, Kind, Sentence};
use fusee_syntax::Parsed;

use super::{Parser, is_among};

pub const QUALIFIERS: [&str; 6] = ["upon", "when", "if", "where", "unless", "whenever"];

impl Parser<'_> {
    pub(super) fn sentence(&mut self) -> Parsed<Sentence> {
        let mut fields = Vec::new();
        let is_bare = self.cursor.ahead(1).text.eq_ignore_ascii_case("shall") && !self.is_at_qualifier();
        let scope = if is_bare { None } else { self.field(Field::Scope, &mut fields, Self::scope)? };
        if scope.is_some() {
            self.eat(",");
        }
        let condition = self.field(Field::Condition, &mut fields, Self::condition)?;
        if condition.is_some() {
            self.eat(",");
        }
        let component = self.component(&mut fields)?;
        self.eat(",");
        let probability = self.field(Field::Probability, &mut fields, Self::probability)?;
        self.eat(",");
        let timing = self.field(Field::Timing, &mut fields, Self::timing)?;
        self.eat(",");
        let response = self.field(Field::Response, &mut fields, |this| match this.eat("satisfy") {
            true => this.expression(),
            false if timing.is_some() => this.expected("`satisfy`"),
            false => this.expected("`satisfy`, or a timing such as `always` or `within`"),
        })?;
        self.eat(".");
        Ok(Sentence { scope, condition, component, probability, timing, response, fields })
    }

    /// Notes where the field stands, if it has any words.
    fn field<T>(
        &mut self,
        field: Field,
        fields: &mut Vec<(Field, Span)>,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        let (position, first) = (self.cursor.position(), self.cursor.peek().span);
        let parsed = parse(self)?;
        if self.cursor.position() > position {
            fields.push((field, self.cursor.span_from(first)));
        }
        Ok(parsed)
    }

    /// With its `shall`.
    fn component(&mut self, fields: &mut Vec<(Field, Span)>) -> Parsed<String> {
        let is_inverted = self.eat("shall");
        let name = self.field(Field::Component, fields, |this| {
            // `when pump shall always satisfy on` lacks a word, and has no component `always`.
            if !this.eat("the") && is_inverted && this.is_at_timing() {
                return this.expected("the name of a component");
            }
            this.name("the name of a component")
        })?;
        if !is_inverted {
            self.expect("shall")?;
        }
        Ok(name.into())
    }

    fn is_at_qualifier(&self) -> bool {
        is_among(self.cursor.peek().text, &QUALIFIERS)
    }

    fn condition(&mut self) -> Parsed<Option<Condition>> {
        if !self.eat("and") && !self.is_at_qualifier() {
            return Ok(None);
        }
        let first = self.cursor.peek().span;
        let mut all = self.clause()?;
        loop {
            let next = self.cursor.ahead(usize::from(self.at(","))).text;
            if !is_among(next, &QUALIFIERS) && !is_among(next, &["and", "or"]) {
                return Ok(Some(all));
            }
            self.eat(",");
            let junction = self.choose(&[("and", Kind::And), ("or", Kind::Or)]).unwrap_or(Kind::And);
            self.cursor.deepen()?;
            let Condition { expr, is_edge } = self.clause()?;
            all = Condition { expr: self.node(junction, vec![all.expr, expr], first), is_edge: all.is_edge || is_edge };
        }
    }

    fn clause(&mut self) -> Parsed<Condition> {
        if !self.is_at_qualifier() {
            let error = self.cursor.unexpected("`when`, `whenever`, `upon`, `if`, `where` or `unless`");
            return Err(self.cursor.fail(error.hint("each clause has its own; within one, write `&` and `|`")));
        }
        let (is_edge, is_unless) = (!self.at("whenever"), self.at("unless"));
        let first = self.cursor.advance().span;
        let expr = self.expression()?;
        let is_false = self.choose(&[("is true", false), ("is false", true)]).unwrap_or(false);
        let expr = if is_false == is_unless { expr } else { self.node(Kind::Not, vec![expr], first) };
        Ok(Condition { expr, is_edge })
    }
}
