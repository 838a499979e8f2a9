//! Finds the declarations that nothing uses. This reads the trees, so what is folded away or never run counts too.

use fusee_core::Span;
use fusee_syntax::Kind;

use crate::document::Document;
use crate::tree::{
    Automaton, Base, Binder, Declaration, Dimension, Initialiser, Item, Name, Parameter, Statement, Term, TermKind,
    TypeTerm, Variables,
};
use crate::{QueryText, lexer};

pub struct Unused {
    pub message: String,
    pub span: Span,
}

struct Declared<'d> {
    name: &'d Name,
    /// Nothing for parameters and bound variables, which may be there only to be counted or to fit a call.
    kind: Option<&'static str>,
    is_read: bool,
    is_set: bool,
}

#[derive(Default)]
struct Uses<'d> {
    declared: Vec<Declared<'d>>,
    /// For each name, the declarations that are in scope, from the outermost.
    visible: foldhash::HashMap<&'d str, Vec<usize>>,
    /// The names in scope, in the order of their declarations.
    open: Vec<&'d str>,
}

/// A name that a query mentions counts as used, in whichever scope it is.
pub fn unused(document: &Document, queries: &[QueryText]) -> Vec<Unused> {
    let mut uses = Uses::default();
    document.items.iter().for_each(|item| uses.item(item));
    document.system.iter().for_each(|listed| uses.read(&listed.entry));
    let tokens = queries.iter().flat_map(|query| lexer::tokens(&query.fragment));
    let asked: foldhash::HashSet<&str> =
        tokens.filter(|token| token.kind == Kind::Word).map(|token| token.text).collect();
    let is_used_outside = |name: &str| asked.contains(name) || crate::elaborate::HOOKS.contains(&name);
    let idle = uses.declared.iter().filter(|declared| !declared.is_read && !is_used_outside(&declared.name.text));
    idle.filter_map(|Declared { name, kind, is_set, .. }| {
        let how = if *is_set { "is set but never read" } else { "is never used" };
        Some(Unused { message: format!("the {} `{}` {how}", (*kind)?, name.text), span: name.span })
    })
    .collect()
}

impl<'d> Uses<'d> {
    fn declare(&mut self, name: &'d Name, kind: Option<&'static str>) {
        self.visible.entry(&name.text).or_default().push(self.declared.len());
        self.open.push(&name.text);
        self.declared.push(Declared { name, kind, is_read: false, is_set: false });
    }

    fn find(&mut self, name: &Name) -> Option<&mut Declared<'d>> {
        self.declared.get_mut(*self.visible.get(name.text.as_str())?.last()?)
    }

    fn read(&mut self, name: &Name) {
        self.find(name).into_iter().for_each(|declared| declared.is_read = true);
    }

    fn scoped(&mut self, parameters: &'d [Parameter], work: impl FnOnce(&mut Self)) {
        let outer = self.open.len();
        for parameter in parameters {
            self.type_term(&parameter.front);
            self.dimensions(&parameter.dimensions);
            self.declare(&parameter.name, None);
        }
        work(self);
        for name in self.open.drain(outer..) {
            self.visible.entry(name).or_default().pop();
        }
    }

    fn item(&mut self, item: &'d Item) {
        match item {
            Item::Declaration(declaration) => self.declaration(declaration),
            Item::Import(headers) => headers.iter().for_each(|header| {
                self.type_term(&header.result);
                self.scoped(&header.parameters, |_| {});
                self.declare(&header.name, Some("function"));
            }),
            Item::Template(automaton) => {
                self.scoped(&automaton.parameters, |this| this.automaton(automaton));
                // A dynamic template has been announced already.
                if self.find(&automaton.name).is_none() {
                    self.declare(&automaton.name, Some("template"));
                }
            }
            Item::Instantiation(instance) => {
                self.read(&instance.template);
                self.scoped(&instance.parameters, |this| this.terms(&instance.arguments));
                self.declare(&instance.name, Some("process"));
            }
            Item::Dynamic(name, parameters) => {
                self.scoped(parameters, |_| {});
                self.declare(name, Some("template"));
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
            self.terms(location.exit_rate.iter().flat_map(|exit| exit.per.iter().chain([&exit.rate])));
        }
        for labels in automaton.edges.iter().map(|edge| &edge.labels) {
            self.scoped(&[], |this| {
                labels.selects.iter().for_each(|binder| this.bind(binder));
                this.terms(labels.guard.iter().map(|guard| &guard.term).chain(&labels.weight));
                this.terms(labels.sync.iter().map(|sync| &sync.channel));
                labels.update.iter().for_each(|update| this.effect(update));
            });
        }
    }

    fn declaration(&mut self, declaration: &'d Declaration) {
        match declaration {
            Declaration::Types(types) => self.variables(types, Some("type")),
            Declaration::Variables(variables) => {
                let kind = match variables.front.base {
                    Base::Clock => "clock",
                    Base::Channel => "channel",
                    _ if variables.front.prefixes.constant => "constant",
                    _ => "variable",
                };
                self.variables(variables, Some(kind));
            }
            Declaration::Function(header, body) => {
                self.type_term(&header.result);
                self.scoped(&header.parameters, |this| this.block(body));
                self.declare(&header.name, Some("function"));
            }
        }
    }

    /// Fields have no `kind`, and are in no scope.
    fn variables(&mut self, variables: &'d Variables, kind: Option<&'static str>) {
        self.type_term(&variables.front);
        for declarator in &variables.declarators {
            self.dimensions(&declarator.dimensions);
            declarator.initialiser.iter().for_each(|initialiser| self.initialiser(initialiser));
            if kind.is_some() {
                self.declare(&declarator.name, kind);
            }
        }
    }

    fn initialiser(&mut self, initialiser: &'d Initialiser) {
        match initialiser {
            Initialiser::Term(term) => self.term(term),
            Initialiser::Braces(items, _) => items.iter().for_each(|(_, item)| self.initialiser(item)),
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

    fn bind(&mut self, binder: &'d Binder) {
        self.type_term(&binder.domain);
        self.declare(&binder.name, None);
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
                this.bind(binder);
                this.statement(body);
            }),
            Statement::Return(value, _) => self.terms(value),
            Statement::Assert(condition) => self.term(condition),
        }
    }

    /// A term whose value is dropped.
    fn effect(&mut self, term: &'d Term) {
        match &term.kind {
            TermKind::Sequence(parts) => parts.iter().for_each(|part| self.effect(part)),
            TermKind::Assign(assignment) => {
                self.target(&assignment.target);
                self.term(&assignment.value);
            }
            _ => self.term(term),
        }
    }

    fn target(&mut self, term: &'d Term) {
        match &term.kind {
            TermKind::Name(name) => self.find(name).into_iter().for_each(|declared| declared.is_set = true),
            TermKind::Member(record, _) => self.target(record),
            TermKind::Index(parts) => {
                self.target(&parts[0]);
                self.term(&parts[1]);
            }
            _ => self.term(term),
        }
    }

    fn terms(&mut self, terms: impl IntoIterator<Item = &'d Term>) {
        terms.into_iter().for_each(|term| self.term(term));
    }

    fn term(&mut self, term: &'d Term) {
        use TermKind::*;
        match &term.kind {
            Int(_) | Real(_) | Text | Deadlock => {}
            Name(name) => self.read(name),
            Member(one, _) | Rate(one) | Not(one) | Signed(_, one) => self.term(one),
            Index(two) | Binary(_, two) | Imply(two) | Xor(two) => self.terms(&**two),
            Conditional(three) => self.terms(&**three),
            Junction(_, many) | Sequence(many) | Temporal(_, _, many) => self.terms(many),
            Call(callee, arguments) => self.terms(arguments.iter().chain([&**callee])),
            Assign(assignment) => self.terms([&assignment.target, &assignment.value]),
            Quantified(_, binder, body) => self.scoped(&[], |this| {
                this.bind(binder);
                this.term(body);
            }),
            Spawn(template, arguments) => {
                self.read(template);
                self.terms(arguments);
            }
        }
    }
}
