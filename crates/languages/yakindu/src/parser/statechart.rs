//! Declarations and reactions.

use fusee_syntax::{Grammar, Kind, Parsed};

use super::Parser;
use crate::tree::*;

const MEMBERS: &[&str] = &["var", "const", "in", "out", "event", "operation", "alias", "@"];

impl Parser<'_> {
    pub(super) fn definitions(&mut self) -> Parsed<Definitions> {
        let mut definitions = Definitions { namespace: self.given("namespace", Self::path)?, ..Definitions::default() };
        definitions.annotations = self.annotations()?;
        while !self.cursor.at_end() {
            let mut name = Name { text: String::new(), span: self.here() };
            let Some(keyword) = self.one_of(&["interface", "internal", "import"]) else {
                return self.cursor.expected("a declaration, `interface`, `internal` or `import`");
            };
            if keyword == "interface" && !self.cursor.at(":") {
                name = self.name()?;
            }
            self.cursor.expect(":")?;
            while keyword == "import" && self.cursor.peek().kind == Kind::Text {
                definitions.imports.push(self.cursor.advance().span);
            }
            let mut members = Vec::new();
            while keyword != "import" && !["", "interface", "internal", "import"].contains(&self.cursor.peek().text) {
                if keyword == "internal" && !MEMBERS.contains(&self.cursor.peek().text) {
                    definitions.reactions.push(self.local_reaction()?);
                } else {
                    definitions.annotations.extend(self.annotations()?);
                    members.push(self.member()?);
                }
            }
            definitions.scopes.push(Scope { name, members });
        }
        Ok(definitions)
    }

    pub(super) fn annotations(&mut self) -> Parsed<Vec<Annotation>> {
        let mut annotations = Vec::new();
        while let Some(name) = self.given("@", Self::name)? {
            annotations.push(Annotation { name, arguments: self.arguments()?.unwrap_or_default() });
        }
        Ok(annotations)
    }

    pub(super) fn member(&mut self) -> Parsed<Member> {
        let Some(keyword) = self.one_of(&MEMBERS[..MEMBERS.len() - 1]) else {
            return self.cursor.expected("`var`, `const`, `in event`, `out event`, `operation` or `alias`");
        };
        if matches!(keyword, "in" | "out") {
            self.cursor.expect("event")?;
        } else if matches!(keyword, "var" | "const") && self.cursor.ahead(1).kind == Kind::Word {
            self.cursor.eat("readonly");
        }
        let name = self.name()?;
        let parameters = if keyword == "operation" { self.parameters()? } else { Vec::new() };
        let ty = self.given(":", Self::path)?;
        let kind = match keyword {
            "in" => MemberKind::Event(Direction::In),
            "out" => MemberKind::Event(Direction::Out),
            "event" => MemberKind::Event(Direction::Internal),
            "operation" => MemberKind::Operation(parameters),
            "alias" => MemberKind::Alias,
            _ => MemberKind::Variable { is_constant: keyword == "const", initial: self.given("=", Self::expression)? },
        };
        if ty.is_none() && matches!(kind, MemberKind::Alias | MemberKind::Variable { initial: None, .. }) {
            return self.cursor.expected("`:` and a type");
        }
        Ok(Member { name, ty, kind })
    }

    pub(super) fn parameters(&mut self) -> Parsed<Vec<Parameter>> {
        self.in_parentheses(|this| {
            let (name, is_variadic) = (this.name()?, this.cursor.eat("..."));
            this.cursor.expect(":")?;
            Ok(Parameter { name, ty: this.path()?, is_variadic })
        })
    }

    pub(super) fn local_reaction(&mut self) -> Parsed<Reaction> {
        let start = self.here();
        let condition = self.condition()?;
        self.cursor.expect("/")?;
        Ok(Reaction { effects: self.effects()?, span: self.cursor.span_from(start), ..condition })
    }

    pub(super) fn label(&mut self) -> Parsed<Reaction> {
        let mut label = Reaction { is_default: self.one_of(&["else", "default"]).is_some(), ..Reaction::default() };
        if !label.is_default && !["", "/", "#"].contains(&self.cursor.peek().text) {
            label = self.condition()?;
        }
        label.effects = self.given("/", Self::effects)?.unwrap_or_default();
        let has_points = self.cursor.eat("#");
        while has_points && !self.cursor.at_end() {
            match self.given(">", Self::name)? {
                Some(point) => label.entry_point = label.entry_point.or(Some(point)),
                None => {
                    label.exit_points.push(self.name()?);
                    self.cursor.expect(">")?;
                }
            }
        }
        Ok(label)
    }

    fn condition(&mut self) -> Parsed<Reaction> {
        let triggers = if self.cursor.at("[") { Vec::new() } else { self.list(Self::trigger)? };
        let guard = self.cursor.at("[").then(|| self.between("[", "]", Self::expression)).transpose()?;
        Ok(Reaction { triggers, guard, ..Reaction::default() })
    }

    fn trigger(&mut self) -> Parsed<Trigger> {
        Ok(match self.one_of(&["entry", "exit", "always", "oncycle", "after", "every"]) {
            Some("entry") => Trigger::Entry,
            Some("exit") => Trigger::Exit,
            Some("always" | "oncycle") => Trigger::Always,
            Some(keyword) => {
                let amount = self.expression()?;
                Trigger::Time(Timer { is_periodic: keyword == "every", duration: self.duration(amount)? })
            }
            None if self.cursor.peek().kind == Kind::Word => Trigger::Event(self.path()?),
            None => return self.cursor.expected("a trigger or a guard"),
        })
    }

    fn effects(&mut self) -> Parsed<Vec<Expression>> {
        let mut effects = vec![self.effect()?];
        while self.cursor.eat(";") && !self.cursor.at_end() {
            effects.push(self.effect()?);
        }
        Ok(effects)
    }
}
