//! From trees to the model: looks names up and gives expressions their types.
//!
//! A declaration is resolved when it is first used, so their order does not matter. Whatever uses something that has
//! failed fails too, without a further message.

mod action;
mod adapter;
mod analysis;
mod component;
mod declaration;
mod expression;
mod folding;
mod formula;
mod globals;
mod observation;
mod operators;
mod scenario;
mod statechart;

use fusee_core::{Diagnostic, Diagnostics, Span};
use fusee_machine::model::*;
use fusee_syntax::{Failed, MAX_DEPTH, suggest, too_deep};

use crate::packages::Unit;
pub use analysis::period;
use globals::{Global, Progress};

type Resolved<T> = Result<T, Failed>;
type Typed = Resolved<(ExpressionKind, Type)>;

pub struct Resolver<'a> {
    units: &'a [Unit],
    /// How many of the first units can be seen directly from outside all packages.
    roots: usize,
    library: Library,
    diagnostics: Diagnostics,
    /// The declarations of each name, in any file.
    globals: foldhash::HashMap<&'a str, Vec<Global>>,
    progress: foldhash::HashMap<Global, Progress>,
    uses: foldhash::HashMap<Global, Vec<Global>>,
    /// The value of each constant, if it is an integer that is known by now.
    constant_values: Vec<Option<i32>>,
    record_sizes: Vec<usize>,
    /// How many levels of instances each component has.
    heights: Vec<usize>,
    depth: usize,
    scope: Scope,
}

/// What can be named at the place that is being resolved, besides the declarations of packages.
#[derive(Default)]
struct Scope {
    package: PackageId,
    declaration: Option<Global>,
    parameters: Vec<Slot>,
    ports: Vec<Port>,
    clocks: Vec<Name>,
    /// As far as it has been built. A scenario keeps its variables here too.
    chart: Statechart,
    functions: Vec<FunctionId>,
    locals: Vec<Slot>,
    /// Those of `locals` that are in scope, and whether they can be assigned.
    visible: Vec<(usize, bool)>,
    /// The result of the enclosing function.
    result: Option<Type>,
    /// What this place is called, if procedures cannot be called here.
    pure_place: Option<&'static str>,
    /// The component under test, in a scenario or a property.
    tested: Option<ComponentId>,
    /// Whether its inputs can be named, as in a requirement.
    sees_inputs: bool,
    /// Those of the enclosing component.
    refusals: Vec<Refusal>,
    /// Where the ports, variables and timeouts that have been mentioned are declared.
    used: foldhash::HashSet<Span>,
}

impl<'a> Resolver<'a> {
    pub fn new(units: &'a [Unit]) -> Self {
        let packages = units.iter().map(|unit| unit.package.name.clone()).collect();
        Self {
            units,
            roots: 1,
            library: Library { packages, ..Library::default() },
            diagnostics: Diagnostics::default(),
            globals: globals::by_name(units),
            progress: Default::default(),
            uses: Default::default(),
            constant_values: Vec::new(),
            record_sizes: Vec::new(),
            heights: Vec::new(),
            depth: 0,
            scope: Scope::default(),
        }
    }

    pub fn seeing(self, roots: usize) -> Self {
        Self { roots, ..self }
    }

    pub fn library(&self) -> &Library {
        &self.library
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.errors() > 0
    }

    /// Gives the first error of a part instead of reporting it, so that the rest stays sound.
    pub fn isolated<T>(&mut self, resolve: impl FnOnce(&mut Self) -> Resolved<T>) -> Result<T, Diagnostic> {
        let outer = std::mem::take(&mut self.diagnostics);
        let result = resolve(self);
        let found = std::mem::replace(&mut self.diagnostics, outer).into_sorted();
        if let Some(error) = found.iter().find(|one| one.is_error()) {
            return Err(error.clone());
        }
        self.diagnostics.extend(found);
        Ok(result.expect("in a sound model, a failure has been reported"))
    }

    pub fn finish(self, diagnostics: &mut Diagnostics) -> Option<Library> {
        let is_sound = self.diagnostics.errors() == 0;
        diagnostics.extend(self.diagnostics.into_sorted());
        is_sound.then_some(self.library)
    }

    fn fail<T>(&mut self, error: Diagnostic) -> Resolved<T> {
        self.diagnostics.push(error);
        Err(Failed)
    }

    fn reported<T>(&mut self, result: Result<T, Diagnostic>) -> Resolved<T> {
        result.or_else(|error| self.fail(error))
    }

    /// Resolves every item, even after one has failed.
    fn all<I, T>(
        &mut self,
        items: impl IntoIterator<Item = I>,
        mut resolve: impl FnMut(&mut Self, I) -> Resolved<T>,
    ) -> Resolved<Vec<T>> {
        let results: Vec<_> = items.into_iter().map(|item| resolve(self, item)).collect();
        results.into_iter().collect()
    }

    /// The parser limits each declaration. This limits those that wait for one another.
    fn nested<T>(&mut self, span: Span, resolve: impl FnOnce(&mut Self) -> Resolved<T>) -> Resolved<T> {
        if self.depth > 2 * MAX_DEPTH {
            return self.fail(too_deep(span));
        }
        self.depth += 1;
        let result = resolve(self);
        self.depth -= 1;
        result
    }

    fn pure<T>(&mut self, place: &'static str, resolve: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.pure_place.replace(place);
        let result = resolve(self);
        self.scope.pure_place = outer;
        result
    }

    fn check_distinct<'n>(&mut self, names: impl IntoIterator<Item = &'n Name>) {
        let mut seen = foldhash::HashSet::default();
        for name in names {
            if !seen.insert(&name.text) {
                self.diagnostics.push(duplicate(name));
            }
        }
    }
}

fn duplicate(name: &Name) -> Diagnostic {
    Diagnostic::error("duplicate", format!("`{}` is declared twice", name.text))
        .at(name.span)
        .hint("rename one of them")
}

fn mistyped(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("type", message).at(span)
}

pub fn unknown<'n>(what: &str, name: &Name, candidates: impl IntoIterator<Item = &'n str>) -> Diagnostic {
    let error = Diagnostic::error("unknown-name", format!("there is no {what} `{}` here", name.text));
    suggest(error.at(name.span), &name.text, candidates)
}

/// The position of `name` among the names of `items`.
fn find<T>(what: &str, name: &Name, items: &[T], name_of: impl Fn(&T) -> &Name) -> Result<usize, Diagnostic> {
    let names = || items.iter().map(|item| name_of(item).text.as_str());
    names().position(|candidate| candidate == name.text).ok_or_else(|| unknown(what, name, names()))
}
