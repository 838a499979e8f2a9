//! Visits the declarations and statements of a document in their scopes.

use super::numbers::Sort;
use super::{Role, Survey};
use crate::tree::{
    Automaton, Base, Binder, Declaration, Dimension, Header, Initialiser, Item, Parameter, Statement, TypeTerm,
    Variables,
};

impl<'d> Survey<'d> {
    pub(super) fn scoped(&mut self, parameters: &'d [Parameter], work: impl FnOnce(&mut Self)) {
        let outer = self.open.len();
        for parameter in parameters {
            self.type_term(&parameter.front);
            self.dimensions(&parameter.dimensions);
            self.declare_typed(&parameter.name, Role::Parameter, &parameter.front);
        }
        work(self);
        for name in self.open.drain(outer..) {
            self.visible.entry(name).or_default().pop();
        }
    }

    pub(super) fn item(&mut self, item: &'d Item) {
        match item {
            Item::Declaration(declaration) => self.declaration(declaration),
            Item::Import(headers) => headers.iter().for_each(|header| self.function(header, &[])),
            Item::Template(automaton) => {
                self.template = Some(&automaton.name.text);
                self.scoped(&automaton.parameters, |this| this.automaton(automaton));
                self.template = None;
                // A dynamic template has been announced already.
                if self.find(&automaton.name).is_none() {
                    self.declare(&automaton.name, Role::Template).parameters = &automaton.parameters;
                }
            }
            Item::Instantiation(instance) => {
                self.scoped(&instance.parameters, |this| this.call(&instance.template, &instance.arguments));
                self.declare(&instance.name, Role::Process).parameters = &instance.parameters;
            }
            Item::Dynamic(name, parameters) => {
                self.scoped(parameters, |_| {});
                self.declare(name, Role::Template).parameters = parameters;
            }
            Item::ChannelPriorities(ranks, _) => self.terms(ranks.iter().flat_map(|ranked| &ranked.entry)),
            Item::BeforeUpdate(term) | Item::AfterUpdate(term) => self.effect(term),
            Item::Chart(_) | Item::Unsupported(_) => {}
        }
    }

    fn automaton(&mut self, automaton: &'d Automaton) {
        automaton.declarations.iter().for_each(|declaration| self.declaration(declaration));
        for location in &automaton.locations {
            self.terms(location.invariant.iter().map(|invariant| &invariant.term));
            let rates = location.exit_rate.iter().flat_map(|exit| exit.per.iter().chain([&exit.rate]));
            rates.for_each(|rate| self.wanted_as(Sort::Real, rate));
        }
        for labels in automaton.edges.iter().map(|edge| &edge.labels) {
            self.scoped(&[], |this| {
                labels.selects.iter().for_each(|binder| this.bind(binder, Role::Selected));
                this.terms(labels.guard.iter().map(|guard| &guard.term));
                labels.weight.iter().for_each(|weight| this.wanted_as(Sort::Real, weight));
                this.terms(labels.sync.iter().map(|sync| &sync.channel));
                labels.update.iter().for_each(|update| this.effect(&update.term));
            });
        }
    }

    fn declaration(&mut self, declaration: &'d Declaration) {
        match declaration {
            Declaration::Types(types) => self.variables(types, Some(Role::Type)),
            Declaration::Variables(variables) => {
                let role = match variables.front.base {
                    Base::Clock => Role::Clock,
                    Base::Channel => Role::Channel,
                    _ if variables.front.prefixes.constant => Role::Constant,
                    _ => Role::Variable,
                };
                self.variables(variables, Some(role));
            }
            Declaration::Function(header, body) => self.function(header, body),
        }
    }

    fn function(&mut self, header: &'d Header, body: &'d [Statement]) {
        self.type_term(&header.result);
        self.result = Some(self.sort_of_type(&header.result));
        self.scoped(&header.parameters, |this| this.block(body));
        self.result = None;
        self.declare_typed(&header.name, Role::Function, &header.result).parameters = &header.parameters;
    }

    /// Fields have no `role`, and are in no scope.
    fn variables(&mut self, variables: &'d Variables, role: Option<Role>) {
        self.type_term(&variables.front);
        let sort = self.sort_of_type(&variables.front);
        for declarator in &variables.declarators {
            self.dimensions(&declarator.dimensions);
            declarator.initialiser.iter().for_each(|initialiser| self.initialiser(sort, initialiser));
            let Some(role) = role else { continue };
            let value = match &declarator.initialiser {
                Some(Initialiser::Term(term)) if role == Role::Constant => self.constant(term),
                _ => None,
            };
            let declared = self.declare_typed(&declarator.name, role, &variables.front);
            (declared.value, declared.gets_a_value) = (value, declarator.initialiser.is_some());
        }
    }

    fn initialiser(&mut self, sort: Sort, initialiser: &'d Initialiser) {
        match initialiser {
            Initialiser::Term(term) => self.wanted_as(sort, term),
            Initialiser::Braces(items, _) => items.iter().for_each(|(_, item)| self.initialiser(sort, item)),
        }
    }

    fn dimensions(&mut self, dimensions: &'d [Dimension]) {
        dimensions.iter().for_each(|dimension| match dimension {
            Dimension::Size(size) => self.term(size),
            Dimension::Indices(indices) => self.type_term(indices),
        });
    }

    fn type_term(&mut self, term: &'d TypeTerm) {
        match &term.base {
            Base::Range(bounds) => self.terms(&**bounds),
            Base::Scalar(size) => self.term(size),
            Base::Record(fields) => fields.iter().for_each(|field| self.variables(field, None)),
            Base::Named(name) => self.read(name),
            Base::Int | Base::Bool | Base::Clock | Base::Channel | Base::Void => {}
        }
    }

    pub(super) fn bind(&mut self, binder: &'d Binder, role: Role) {
        self.type_term(&binder.domain);
        self.declare_typed(&binder.name, role, &binder.domain);
    }

    fn block(&mut self, statements: &'d [Statement]) {
        self.scoped(&[], |this| statements.iter().for_each(|statement| this.statement(statement)));
    }

    fn statement(&mut self, statement: &'d Statement) {
        match statement {
            Statement::Declaration(declaration) => self.declaration(declaration),
            Statement::Term(term) => self.effect(term),
            Statement::Block(statements) => self.block(statements),
            Statement::If(condition, branches) => {
                self.term(condition);
                self.block(&**branches);
            }
            Statement::Loop { condition, body, .. } => {
                self.term(condition);
                self.statement(body);
            }
            Statement::Each(binder, body) => self.scoped(&[], |this| {
                this.bind(binder, Role::Parameter);
                this.statement(body);
            }),
            Statement::Return(value, _) => {
                value.iter().for_each(|value| self.wanted_as(self.result.unwrap_or_default(), value))
            }
            Statement::Assert(condition) => self.term(condition),
        }
    }
}
