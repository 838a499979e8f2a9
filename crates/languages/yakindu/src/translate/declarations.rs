//! Types, variables, constants, events and operations.

use fusee_core::{Diagnostic, Span};
use fusee_syntax::suggest;

use super::code::Code;
use super::{Style, Translated, Translation, unsupported};
use crate::Chart;
use crate::tree::{Direction, Expression, Member, MemberKind, Parameter, Path};

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Void,
    Boolean,
    Integer,
    Text,
    Real,
}

const TYPES: [(&str, Type); 5] = [
    ("void", Type::Void),
    ("boolean", Type::Boolean),
    ("integer", Type::Integer),
    ("string", Type::Text),
    ("real", Type::Real),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Symbol {
    Variable(usize),
    Event(usize),
    Operation(usize),
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub is_constant: bool,
}

#[derive(Clone)]
pub struct Event<'a> {
    pub interface: &'a str,
    pub declaration: &'a Member,
    pub direction: Direction,
    pub ty: Type,
    /// `port.event`, if it has a port.
    pub at_port: Option<String>,
    pub parameter: Option<String>,
    /// Whether its value is read where it may be absent.
    pub is_lasting: bool,
    /// The variables that stand for it in procedures.
    pub flag: String,
    pub value: String,
}

pub struct Operation<'a> {
    pub declaration: &'a Member,
    pub parameters: &'a [Parameter],
}

impl Type {
    pub fn of(chart: &Chart, written: Option<&Path>) -> Translated<Self> {
        let Some(start) = written else { return Ok(Self::Void) };
        let members = chart.definitions.scopes.iter().flat_map(|scope| &scope.members);
        let aliases: Vec<_> = members.filter(|member| matches!(member.kind, MemberKind::Alias)).collect();
        let mut path = start;
        for _ in 0..=aliases.len() {
            let name = &path.0[path.0.len() - 1].text;
            if let Some(&(_, ty)) = TYPES.iter().find(|(known, _)| known == name) {
                return Ok(ty);
            }
            path =
                aliases.iter().find(|alias| alias.name.text == *name).and_then(|alias| alias.ty.as_ref()).ok_or_else(
                    || {
                        let error = unsupported(&format!("values of the type `{path}`"), path.span());
                        suggest(error, name, TYPES.map(|(known, _)| known))
                    },
                )?;
        }
        Err(Diagnostic::error("type", format!("`{start}` is an alias of itself")).at(start.span()))
    }

    pub fn name(self) -> &'static str {
        TYPES.iter().find(|(_, ty)| *ty == self).map_or("", |(name, _)| name)
    }
}

impl<'a> Translation<'a> {
    pub(super) fn ty(&self, written: Option<&Path>) -> Translated<Type> {
        match (Type::of(self.chart, written)?, written) {
            (Type::Real, Some(path)) => Err(unsupported("real numbers", path.span())),
            (ty, _) => Ok(ty),
        }
    }

    pub(super) fn type_name(&mut self, ty: Type) -> String {
        match ty {
            Type::Text if self.style == Style::Imported => "integer".into(),
            Type::Text => self.helpers.entry("Text").or_insert_with(|| self.names.fresh("Text")).clone(),
            _ => ty.name().into(),
        }
    }

    /// Strings can only be compared, so Gamma's importer numbers them. Otherwise they are the literals of an enum.
    pub(super) fn text(&mut self, text: Option<&str>) -> String {
        if self.texts.is_empty() && self.style != Style::Imported && text != Some("") {
            self.text(Some(""));
        }
        if let Some((_, known)) = self.texts.iter().find(|(known, _)| known.as_deref() == text) {
            return known.clone();
        }
        let value = match (self.style, text) {
            (Style::Imported, _) => self.texts.len().to_string(),
            (_, text) => {
                let word: String =
                    text.map_or("null", |text| if text.is_empty() { "empty" } else { text }).chars().take(40).collect();
                format!("{}::{}", self.type_name(Type::Text), self.names.fresh(&word))
            }
        };
        self.texts.push((text.map(String::from), value.clone()));
        value
    }

    pub(super) fn declare_texts(&mut self) {
        let Some(name) = self.helpers.get("Text").cloned() else { return };
        self.text(Some(""));
        let literals: Vec<_> = self.texts.iter().filter_map(|(_, value)| value.rsplit(':').next()).collect();
        self.globals.line(self.chart.name.span, format!("type {name} : enum {{ {} }}", literals.join(", ")));
    }

    pub(super) fn default_value(&mut self, ty: Type) -> String {
        match ty {
            Type::Text => self.text(Some("")),
            Type::Boolean => "false".into(),
            _ => "0".into(),
        }
    }

    /// Declares a variable that the user did not.
    pub(super) fn hidden(&mut self, span: Span, wanted: &str, ty: Type) -> String {
        let (name, ty) = (self.names.fresh(wanted), self.type_name(ty));
        self.fields.line(span, format!("var {name} : {ty}"));
        name
    }

    /// Likewise, for one that is of no use once a step is over.
    pub(super) fn transient(&mut self, span: Span, wanted: &str, ty: &str) -> String {
        let name = self.names.fresh(wanted);
        let annotation = if self.style == Style::Test { "" } else { "@Transient " };
        self.fields.line(span, format!("{annotation}var {name} : {ty}"));
        name
    }

    pub(super) fn declare(&mut self) -> Translated<()> {
        let (chart, mut variables) = (self.chart, Vec::new());
        if let Some(&span) = chart.definitions.imports.first() {
            return Err(unsupported("imports in statecharts", span));
        } else if let Some(span) = chart.vertices.iter().find_map(|vertex| vertex.submachine) {
            return Err(unsupported("submachines", span));
        }
        let members =
            || chart.definitions.scopes.iter().flat_map(|scope| scope.members.iter().map(move |one| (scope, one)));
        for (scope, member) in members() {
            let (interface, name) = (scope.name.text.as_str(), member.name.text.as_str());
            let symbol = match &member.kind {
                MemberKind::Alias => continue,
                MemberKind::Variable { is_constant, initial } => {
                    let is_shared = members().any(|(other, one)| one.name.text == name && other.name.text != interface);
                    let wanted =
                        if is_shared && !interface.is_empty() { format!("{interface}_{name}") } else { name.into() };
                    variables.push((member, initial.as_ref()));
                    self.variable(&wanted, member, *is_constant)?
                }
                &MemberKind::Event(direction) => {
                    let (ty, (at_port, parameter, is_lasting, flag, value)) =
                        (self.ty(member.ty.as_ref())?, Default::default());
                    let declaration = member;
                    self.events.push(Event {
                        interface,
                        declaration,
                        direction,
                        ty,
                        at_port,
                        parameter,
                        is_lasting,
                        flag,
                        value,
                    });
                    Symbol::Event(self.events.len() - 1)
                }
                MemberKind::Operation(parameters) => {
                    self.operations.push(Operation { declaration: member, parameters });
                    Symbol::Operation(self.operations.len() - 1)
                }
            };
            if self.symbols.insert((interface, name), symbol).is_some() {
                return Err(Diagnostic::error("duplicate", format!("`{name}` is declared twice")).at(member.name.span));
            }
        }
        self.find_lasting_values();
        variables
            .into_iter()
            .enumerate()
            .try_for_each(|(id, (member, initial))| self.define(id, member.name.span, initial))
    }

    /// One without a type gets that of its first value.
    fn variable(&mut self, wanted: &str, member: &Member, is_constant: bool) -> Translated<Symbol> {
        let ty = match &member.kind {
            MemberKind::Variable { initial: Some(initial), .. } if member.ty.is_none() => {
                self.value(initial, &mut Code::default())?.ty
            }
            _ => self.ty(member.ty.as_ref())?,
        };
        if ty == Type::Void {
            return Err(Diagnostic::error("type", "a variable cannot be void").at(member.name.span));
        }
        self.variables.push(Variable { name: self.names.fresh(wanted), ty, is_constant });
        Ok(Symbol::Variable(self.variables.len() - 1))
    }

    fn define(&mut self, variable: usize, span: Span, initial: Option<&Expression>) -> Translated<()> {
        let Variable { name, ty, is_constant } = self.variables[variable].clone();
        let value = match initial {
            Some(initial) => {
                self.only_data(initial)?;
                // Constants get their values before all variables.
                self.first_unset = Some(if is_constant { 0 } else { variable });
                let value = self.pure(initial, ty)?;
                self.first_unset = None;
                format!(" := {}", value.text)
            }
            None if is_constant => format!(" := {}", self.default_value(ty)),
            None => String::new(),
        };
        let declaration = format!("{name} : {}{value}", self.type_name(ty));
        match is_constant {
            true => self.globals.line(span, format!("const {declaration}")),
            false => self.fields.line(span, format!("var {declaration}")),
        }
        Ok(())
    }
}
