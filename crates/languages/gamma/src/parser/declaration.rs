//! Packages, types, functions and interfaces.

use fusee_core::Diagnostic;
use fusee_machine::model::{Direction, Name};
use fusee_syntax::{Grammar, Kind, Parsed};

use super::Parser;
use crate::tree::*;

pub const STARTS: &[&str] = &[
    "statechart",
    "sync",
    "cascade",
    "async",
    "scheduled-async",
    "adapter",
    "interface",
    "type",
    "const",
    "lambda",
    "procedure",
    "@",
];

pub const COMPONENT_KEYWORDS: &[&str] = STARTS.split_at(6).0;

impl Parser<'_> {
    pub(super) fn package(&mut self) -> Parsed<Package> {
        let mut package = Package::default();
        self.imports(&mut package)?;
        package.name = self.after("package", Self::name)?;
        self.imports(&mut package)?;
        while !self.cursor.at_end() {
            let start = self.cursor.position();
            match self.declaration() {
                Ok(declaration) => package.declarations.push(declaration),
                Err(_) => self.cursor.skip_to(start, STARTS),
            }
        }
        Ok(package)
    }

    fn imports(&mut self, package: &mut Package) -> Parsed<()> {
        while self.cursor.eat("import") {
            package.imports.push(self.import_path()?);
        }
        Ok(())
    }

    fn declaration(&mut self) -> Parsed<Declaration> {
        let (name, kind) = match self.cursor.peek().text {
            "type" => {
                let Slot { name, ty } = self.after("type", Self::slot)?;
                (name, DeclarationKind::Type(ty))
            }
            "const" => {
                let Variable { slot, initial, .. } = self.variable()?;
                self.cursor.eat(";");
                (slot.name, DeclarationKind::Constant(slot.ty, initial))
            }
            "lambda" | "procedure" => {
                self.function().map(|(name, function)| (name, DeclarationKind::Function(function)))?
            }
            "interface" => (self.after("interface", Self::name)?, DeclarationKind::Interface(self.interface()?)),
            "scenario" => {
                let error = Diagnostic::error("unsupported", "scenarios are not supported").at(self.here());
                return Err(self.cursor.fail(error));
            }
            _ if self.at_any(STARTS) => {
                self.component().map(|(name, component)| (name, DeclarationKind::Component(component.into())))?
            }
            _ => return self.expected_one_of(&STARTS[..STARTS.len() - 1]),
        };
        Ok(Declaration { name, kind })
    }

    pub(super) fn slot(&mut self) -> Parsed<Slot> {
        Ok(Slot { name: self.name()?, ty: self.after(":", Self::ty)? })
    }

    pub(super) fn variable(&mut self) -> Parsed<Variable> {
        let is_constant = self.keyword(&[("var", false), ("const", true)])?;
        let slot = self.slot()?;
        if self.cursor.at("=") {
            return self.cursor.expected("`:=`");
        }
        let initial = self.optional(":=", Self::expression)?;
        Ok(Variable { slot, initial, is_constant, is_resettable: false, is_transient: false })
    }

    fn ty(&mut self) -> Parsed<Type> {
        self.nested(|this| {
            let size = |this: &mut Self| this.between("[", "]", Self::expression);
            Ok(match this.cursor.peek().text {
                "[" => {
                    let size = size(this)?;
                    Type::Array(this.ty()?.into(), size)
                }
                "array" => Type::Array(this.after("array", Self::ty)?.into(), size(this)?),
                "enum" => Type::Enum(this.after("enum", |this| this.between("{", "}", |this| this.names(",")))?),
                "record" => Type::Record(this.after("record", |this| this.bracketed("{", "}", Self::slot))?),
                "#" => {
                    let error = Diagnostic::error("unsupported", "subrange types are not supported").at(this.here());
                    return Err(this.cursor.fail(error.hint("use `integer`, and state the bounds in an invariant")));
                }
                _ if this.cursor.eat_all(&["integer", "range"]) => Type::Range,
                _ if this.cursor.peek().kind == Kind::Word => Type::Named(this.name()?),
                _ => return this.cursor.expected("a type"),
            })
        })
    }

    pub(super) fn function(&mut self) -> Parsed<(Name, Function)> {
        let is_lambda = self.keyword(&[("lambda", true), ("procedure", false)])?;
        let (name, parameters, result) = (self.name()?, self.parenthesised(Self::slot)?, self.after(":", Self::ty)?);
        let body = if is_lambda {
            let value = self.after(":=", Self::expression)?;
            vec![Action { span: value.span, kind: ActionKind::Return(Some(value)) }]
        } else {
            self.block()?
        };
        Ok((name, Function { is_lambda, parameters, result, body }))
    }

    fn interface(&mut self) -> Parsed<Interface> {
        let parents = self.optional("extends", |this| this.names(","))?.unwrap_or_default();
        let mut interface = Interface { parents, ..Interface::default() };
        self.braced(&["in", "out", "inout", "internal", "invariant"], |this| {
            match this.optional("invariant", Self::expression)? {
                Some(invariant) => interface.invariants.push(invariant),
                None => interface.events.push(this.event()?),
            }
            Ok(())
        })?;
        Ok(interface)
    }

    fn event(&mut self) -> Parsed<Event> {
        use Direction::*;
        let direction = self.keyword(&[("in", In), ("out", Out), ("inout", InOut), ("internal", Internal)])?;
        let is_persistent = !self.cursor.eat("transient") && self.cursor.eat("persistent");
        let (name, parameters) = (self.after("event", Self::name)?, self.parenthesised(Self::slot)?);
        let is_bracketed = self.cursor.eat("[");
        let priority = self.optional("priority", |this| this.after("=", Self::expression))?;
        if is_bracketed {
            self.cursor.expect("]")?;
        }
        Ok(Event { name, direction, is_persistent, parameters, priority })
    }
}
