//! Resolves names, checks types and builds the network, in one walk over the trees.
//!
//! A template is walked once for each of its processes, with the constants of that process folded in. Throughout,
//! `None` is poison: it stands for something whose error has been reported, or that depends on a parameter of a
//! template without processes. Poison spreads without causing further errors.

mod assignment;
mod builtins;
mod call;
mod clocks;
mod edge;
mod expression;
mod function;
mod graph;
mod inquiry;
mod members;
mod operators;
mod process;
mod quantifier;
mod question;
mod system;
mod template;
mod types;
mod value;
mod variable;

use std::collections::BTreeMap;
use std::sync::Arc;

use fusee_core::{Diagnostic, Diagnostics, Span};
use fusee_program::{Expr, Program};
use fusee_syntax::{ScopeId, Scopes, suggest, too_deep};
use fusee_timed::{Network, Obstacle};

use crate::document::{Document, Setting};
use crate::tree::{Name, Query};
use crate::{Meaning, limits};
pub use builtins::Builtin;
use call::Signature;
use members::{Family, Instance};
pub use system::HOOKS;
use types::Type;
use value::Value;

/// Looking for similar names is slow, and after this many errors nobody reads on.
const ERRORS_WITH_SUGGESTIONS: usize = 100;

/// What the names of a model mean.
pub struct Names {
    scopes: Scopes<Symbol>,
    /// The innermost scope that is open. Once the model is built, that is the one in which queries are read.
    current: ScopeId,
    /// One for each process of the network.
    instances: Vec<Instance>,
    scalar_sets: u32,
}

#[derive(Clone)]
enum Symbol {
    Value(Value),
    /// A reference parameter of a template, with the name of its argument if that is a variable.
    Reference(Value, Option<String>),
    Type(Type),
    Function(Arc<Signature>),
    /// The function whose body is being read.
    Unfinished,
    /// An index into the list of templates.
    Template(usize),
    /// A template whose processes are spawned, with the number of its parameters.
    Dynamic(usize),
    Chart,
    Processes(Arc<Family>),
    Poison,
}

/// What the expression that is being read belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    Ordinary,
    Guard,
    Invariant,
    Query,
}

struct Elaborator<'a> {
    network: &'a mut Network,
    names: &'a mut Names,
    diagnostics: &'a mut Diagnostics,
    doubtful: Option<&'a foldhash::HashSet<String>>,
    context: Context,
    /// What goes before the names of new variables, such as `Train(2).`.
    prefix: String,
    function: Option<function::Frame>,
    quantifiers: quantifier::Progress,
    /// How often a reference parameter of a template has been named. Those are never constants.
    references_named: usize,
    parts: usize,
}

pub fn model(document: &Document, settings: &[Setting], diagnostics: &mut Diagnostics) -> Option<(Network, Names)> {
    let mut network = Network {
        program: Program::default(),
        processes: Vec::new(),
        clocks: Vec::new(),
        real_starts: Vec::new(),
        channel_priorities: BTreeMap::new(),
        before_update: Expr::NOTHING,
        after_update: Expr::NOTHING,
        refusals: Vec::new(),
    };
    let mut scopes = Scopes::default();
    let predeclared = scopes.open(None);
    for (name, symbol) in builtins::predeclared() {
        scopes.declare(predeclared, name, symbol);
    }
    let mut names = Names { current: scopes.open(Some(predeclared)), scopes, instances: Vec::new(), scalar_sets: 0 };
    let mut elaborator = Elaborator::new(&mut network, &mut names, diagnostics);
    elaborator.doubtful = Some(&document.doubtful);
    let built = elaborator.system(document, settings);
    elaborator.explained(built, document.system.first().map_or_else(Span::default, |first| first.entry.span))?;
    Some((network, names))
}

pub fn question(network: &mut Network, names: &mut Names, query: &Query, found: &mut Diagnostics) -> Option<Meaning> {
    let mut elaborator = Elaborator::new(network, names, found);
    elaborator.context = Context::Query;
    let meaning = elaborator.meaning(query);
    elaborator.explained(meaning, query.span)
}

/// Unlike collecting into an `Option`, this goes on after poison, so that every error is reported.
fn every<T>(items: impl IntoIterator<Item = Option<T>>) -> Option<Vec<T>> {
    let mut complete = true;
    let kept = items.into_iter().inspect(|item| complete &= item.is_some()).flatten().collect();
    complete.then_some(kept)
}

/// A quick test that is never wrong when it says no.
fn may_write(expr: &Expr) -> bool {
    use Expr::{Call, Copy, Flow, SetClock, Store, StoreReal};
    expr.contains(|part| matches!(part, Store(_) | StoreReal(_) | Copy(_) | Call(..) | SetClock(..) | Flow(_)))
}

fn type_error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("type", message).at(span)
}

impl<'a> Elaborator<'a> {
    fn new(network: &'a mut Network, names: &'a mut Names, diagnostics: &'a mut Diagnostics) -> Self {
        Self {
            network,
            names,
            diagnostics,
            doubtful: None,
            context: Context::Ordinary,
            prefix: String::new(),
            function: None,
            quantifiers: quantifier::Progress::default(),
            references_named: 0,
            parts: 0,
        }
    }

    fn program(&mut self) -> &mut Program {
        &mut self.network.program
    }

    fn fail<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.diagnostics.push(error);
        None
    }

    fn require(&mut self, condition: bool, error: impl FnOnce() -> Diagnostic) -> Option<()> {
        if condition { Some(()) } else { self.fail(error()) }
    }

    fn warn(&mut self, code: &'static str, span: Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::warning(code, message).at(span));
    }

    /// Lets the model load, but keeps it from being run.
    fn refuse(&mut self, span: Span, reason: impl Into<String>) {
        let obstacle = Obstacle { reason: reason.into(), span };
        if self.network.refusals.last() != Some(&obstacle) {
            self.network.refusals.push(obstacle);
        }
    }

    /// The same, with a warning, for what is more likely a slip than meant.
    fn refuse_aloud(&mut self, code: &'static str, span: Span, reason: String) {
        self.warn(code, span, &reason);
        self.refuse(span, reason);
    }

    /// Makes sure that a failure never goes without a reason.
    fn explained<T>(&mut self, result: Option<T>, span: Span) -> Option<T> {
        if result.is_none() && self.diagnostics.errors() == 0 {
            return self.fail(Diagnostic::error("internal", "internal error: this could not be translated").at(span));
        }
        result
    }

    /// Counts one more part of the network, and fails once there are too many.
    fn spend(&mut self, span: Span) -> Option<()> {
        self.spend_many(1, span)
    }

    /// Counts the second copy of an expression. Copies of copies could otherwise fill the memory.
    fn spend_on_copy(&mut self, expr: &Expr, span: Span) -> Option<()> {
        let mut parts = 0;
        expr.walk(&mut |_| parts += 1);
        self.spend_many(parts, span)
    }

    fn spend_many(&mut self, parts: usize, span: Span) -> Option<()> {
        if self.parts > limits::PARTS {
            return None;
        }
        self.parts += parts;
        let what = "operators, locations and edges once processes and quantifiers are written out";
        self.require(self.parts <= limits::PARTS, || limits::exceeded(what, limits::PARTS, span))
    }

    /// Checks an expression that is about to be run or to become part of the network.
    fn shallow(&mut self, expr: &Expr, span: Span) -> Option<()> {
        let depth = self.program().depth(expr);
        self.require(depth <= limits::EVALUATION_DEPTH, || too_deep(span))
    }

    /// The same, for one that must change nothing.
    fn pure(&mut self, expr: &Expr, what: &str, span: Span) -> Option<()> {
        self.shallow(expr, span)?;
        if !may_write(expr) || self.program().effects(expr).is_pure() {
            return Some(());
        }
        let hint = match expr {
            Expr::Store(_) | Expr::SetClock(..) => "to compare, write `==`",
            _ => "it assigns to a variable or a clock, perhaps inside a function",
        };
        self.fail(Diagnostic::error("side-effect", format!("{what} must not change anything")).at(span).hint(hint))
    }

    fn within<T>(&mut self, scope: ScopeId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.names.current, scope);
        let result = work(self);
        self.names.current = outer;
        result
    }

    /// Works in a scope that is forgotten afterwards.
    fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.names.scopes.open(Some(self.names.current));
        let result = self.within(scope, work);
        self.names.scopes.close(scope);
        result
    }

    fn declare(&mut self, name: &Name, symbol: Option<Symbol>) {
        if !self.names.scopes.declare(self.names.current, &name.text, symbol.unwrap_or(Symbol::Poison)) {
            self.diagnostics.push(declared_twice(name));
        }
    }

    fn find(&self, name: &str) -> Option<&Symbol> {
        self.names.scopes.find(self.names.current, name)
    }

    fn resolve(&mut self, name: &Name) -> Option<Symbol> {
        match self.find(&name.text) {
            Some(Symbol::Poison) => None,
            Some(symbol) => Some(symbol.clone()),
            None if self.is_doubtful(name) => None,
            None => {
                let mut error = Diagnostic::error("unknown-name", format!("`{}` is not declared", name.text));
                if self.diagnostics.errors() < ERRORS_WITH_SUGGESTIONS {
                    error = self.hint_at_member(error, &name.text);
                    error = suggest(error, &name.text, self.names.scopes.visible_names(self.names.current));
                }
                self.fail(error.at(name.span))
            }
        }
    }

    fn is_doubtful(&self, name: &Name) -> bool {
        self.doubtful.is_some_and(|doubtful| doubtful.contains(&name.text))
    }

    fn wrong_symbol<T>(&mut self, name: &Name, wanted: &str, found: &Symbol) -> Option<T> {
        let found = match found {
            Symbol::Value(_) | Symbol::Reference(..) | Symbol::Poison => "a variable or a constant",
            Symbol::Type(_) => "a type",
            Symbol::Function(_) | Symbol::Unfinished => "a function",
            Symbol::Template(_) if self.context == Context::Query => "a template that the system line does not list",
            Symbol::Template(_) => "a template",
            Symbol::Dynamic(_) => "a dynamic template",
            Symbol::Chart => "a sequence chart",
            Symbol::Processes(_) => "a process",
        };
        self.fail(type_error(name.span, format!("expected {wanted}, but `{}` is {found}", name.text)))
    }
}

fn declared_twice(name: &Name) -> Diagnostic {
    Diagnostic::error("duplicate", format!("`{}` is already declared", name.text))
        .at(name.span)
        .hint("rename one of the two")
}
