//! Types, variables, parameters and functions.

use fusee_syntax::{Grammar, Kind, Parsed};

use super::{Dialect, Parser};
use crate::tree::{
    Base, Declaration, Declarator, Dimension, Header, Initialiser, Parameter, Prefixes, TypeTerm, Variables,
};

impl Parser<'_> {
    /// The declarations of a template in XML.
    pub fn declarations(&mut self) -> Parsed<Vec<Declaration>> {
        let mut declarations = Vec::new();
        while !self.at_end() {
            declarations.extend(self.attempt(Self::declaration).flatten());
        }
        Ok(declarations)
    }

    /// Gives nothing for a stray `;`.
    pub(super) fn declaration(&mut self) -> Parsed<Option<Declaration>> {
        let first = self.peek().span;
        if self.eat(";") {
            return Ok(None);
        }
        if self.eat("typedef") {
            self.needs_new("`typedef`", first);
            return Ok(Some(Declaration::Types(self.plain_variables()?)));
        }
        if self.dialect == Dialect::Old && self.at("const") {
            return Ok(Some(Declaration::Variables(self.terminated(Self::old_constants)?)));
        }
        if !self.at_type() {
            return match self.peek().kind {
                Kind::Word => self.expected_with("a declaration", "a declaration is a type and a name: `int n = 0;`"),
                _ => self.expected("a declaration"),
            };
        }
        let front = self.type_term()?;
        if self.ahead(1).text == "(" {
            self.needs_new("a function", first);
            return Ok(Some(Declaration::Function(self.header(front)?, self.block()?)));
        }
        let declarators = self.terminated(|this| this.list(Self::variable))?;
        Ok(Some(Declaration::Variables(Variables { front, declarators })))
    }

    /// Whether a type comes next, as opposed to an expression.
    pub(super) fn at_type(&self) -> bool {
        match (self.peek().text, self.ahead(1).text) {
            ("int" | "bool" | "clock" | "chan" | "const" | "void" | "struct", _) | ("scalar", "[") => true,
            ("urgent" | "broadcast" | "meta" | "hybrid", _) => self.ahead(1).kind == Kind::Word,
            ("spawn", _) | (_, "xor") => false,
            _ => self.is_name(0) && self.is_name(1),
        }
    }

    pub(super) fn type_term(&mut self) -> Parsed<TypeTerm> {
        let first = self.peek().span;
        let mut prefixes = Prefixes::default();
        loop {
            *match self.peek().text {
                "const" => &mut prefixes.constant,
                "meta" => &mut prefixes.meta,
                "urgent" => &mut prefixes.urgent,
                "broadcast" => &mut prefixes.broadcast,
                "hybrid" if self.ahead(1).text == "clock" => &mut prefixes.hybrid,
                _ => break,
            } = true;
            self.advance();
        }
        let base = self.base()?;
        Ok(TypeTerm { prefixes, base, span: self.span_from(first) })
    }

    fn base(&mut self) -> Parsed<Base> {
        let base = match self.peek().text {
            "int" if self.ahead(1).text == "[" => {
                self.advance();
                let low = self.between("[", ",", Self::term)?;
                let high = self.term()?;
                self.expect("]")?;
                return Ok(Base::Range(Box::new([low, high])));
            }
            "scalar" if self.ahead(1).text == "[" => {
                self.advance();
                return Ok(Base::Scalar(Box::new(self.between("[", "]", Self::term)?)));
            }
            "struct" => {
                self.advance();
                return Ok(Base::Record(self.nested(|this| this.between("{", "}", Self::fields))?));
            }
            "int" => Base::Int,
            "bool" => Base::Bool,
            "clock" => Base::Clock,
            "chan" => Base::Channel,
            "void" => Base::Void,
            _ if self.is_name(0) => return Ok(Base::Named(self.name()?)),
            _ => return self.expected("a type"),
        };
        self.advance();
        Ok(base)
    }

    fn fields(&mut self) -> Parsed<Vec<Variables>> {
        let mut fields = vec![self.plain_variables()?];
        while !self.at("}") {
            fields.push(self.plain_variables()?);
        }
        Ok(fields)
    }

    /// A declaration without initialisers.
    fn plain_variables(&mut self) -> Parsed<Variables> {
        let front = self.type_term()?;
        Ok(Variables { front, declarators: self.terminated(|this| this.list(Self::declarator))? })
    }

    fn declarator(&mut self) -> Parsed<Declarator> {
        let name = self.name()?;
        let mut dimensions = Vec::new();
        while self.at("[") {
            dimensions.push(self.between("[", "]", |this| match this.at_type() {
                true => this.type_term().map(Dimension::Indices),
                false => this.term().map(Dimension::Size),
            })?);
        }
        Ok(Declarator { name, dimensions, initialiser: None })
    }

    fn variable(&mut self) -> Parsed<Declarator> {
        let mut declarator = self.declarator()?;
        if self.eat("=") || self.eat(":=") {
            declarator.initialiser = Some(self.initialiser()?);
        }
        Ok(declarator)
    }

    pub fn initialiser(&mut self) -> Parsed<Initialiser> {
        let first = self.peek().span;
        if !self.at("{") {
            return self.term().map(Initialiser::Term);
        }
        let items = self.nested(|this| {
            this.between("{", "}", |this| {
                this.list(|this| {
                    let field = if this.ahead(1).text == ":" { Some(this.name()?) } else { None };
                    if field.is_some() {
                        this.advance();
                    }
                    Ok((field, this.initialiser()?))
                })
            })
        })?;
        Ok(Initialiser::Braces(items, self.span_from(first)))
    }

    /// The type that `const` alone stands for in the old dialect.
    fn old_constant_type(&mut self) -> TypeTerm {
        let prefixes = Prefixes { constant: true, ..Prefixes::default() };
        TypeTerm { prefixes, base: Base::Int, span: self.advance().span }
    }

    /// `const N 5, M 6`
    fn old_constants(&mut self) -> Parsed<Variables> {
        let front = self.old_constant_type();
        let declarators = self.list(|this| {
            let declarator = this.declarator()?;
            Ok(Declarator { initialiser: Some(this.initialiser()?), ..declarator })
        })?;
        Ok(Variables { front, declarators })
    }

    pub(super) fn header(&mut self, result: TypeTerm) -> Parsed<Header> {
        Ok(Header { result, name: self.name()?, parameters: self.parenthesised(Self::parameter)? })
    }

    pub(super) fn parameter(&mut self) -> Parsed<Parameter> {
        let front = self.type_term()?;
        let by_reference = self.eat("&");
        let Declarator { name, dimensions, .. } = self.declarator()?;
        Ok(Parameter { front, by_reference, name, dimensions })
    }

    /// The parameters of a template, without parentheses.
    pub fn template_parameters(&mut self) -> Parsed<Vec<Parameter>> {
        if self.dialect == Dialect::New {
            return self.list(Self::parameter);
        }
        let mut parameters = Vec::new();
        loop {
            let by_reference = !self.at("const");
            let front = if by_reference { self.type_term()? } else { self.old_constant_type() };
            for Declarator { name, dimensions, .. } in self.list(Self::declarator)? {
                parameters.push(Parameter { front: front.clone(), by_reference, name, dimensions });
            }
            if !self.eat(";") {
                return Ok(parameters);
            }
        }
    }
}
