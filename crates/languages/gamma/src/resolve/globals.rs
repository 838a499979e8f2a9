//! The declarations of packages: which one a name means, and whether it has been resolved.

use fusee_core::Diagnostic;
use fusee_machine::model::*;

use super::{Resolved, Resolver, Scope, duplicate, unknown};
use crate::packages::Unit;
use crate::tree::{Declaration, DeclarationKind};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Global {
    package: PackageId,
    index: usize,
}

/// Declarations of different sorts may share a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Type,
    Constant,
    Function,
    Interface,
    Component,
}

#[derive(Clone)]
pub enum Meaning {
    Type(Type),
    /// An index into the library's list of that sort.
    Item(usize),
}

pub enum Progress {
    Begun,
    Done(Resolved<Meaning>),
}

impl Sort {
    fn of(declaration: &Declaration) -> Self {
        match declaration.kind {
            DeclarationKind::Type(_) => Self::Type,
            DeclarationKind::Constant(..) => Self::Constant,
            DeclarationKind::Function(_) => Self::Function,
            DeclarationKind::Interface(_) => Self::Interface,
            DeclarationKind::Component(_) => Self::Component,
        }
    }

    fn word(self) -> &'static str {
        match self {
            Self::Type => "type",
            Self::Constant => "variable or constant",
            Self::Function => "function",
            Self::Interface => "interface",
            Self::Component => "component",
        }
    }
}

fn declarations(units: &[Unit]) -> impl Iterator<Item = (Global, &Declaration)> {
    units.iter().enumerate().flat_map(|(package, unit)| {
        unit.package.declarations.iter().enumerate().map(move |(index, one)| (Global { package, index }, one))
    })
}

pub fn by_name(units: &[Unit]) -> foldhash::HashMap<&str, Vec<Global>> {
    let mut globals = foldhash::HashMap::<_, Vec<_>>::default();
    for (global, declaration) in declarations(units) {
        globals.entry(declaration.name.text.as_str()).or_default().push(global);
    }
    globals
}

fn circular(name: &Name) -> Diagnostic {
    Diagnostic::error("cycle", format!("`{}` is defined by way of itself", name.text)).at(name.span)
}

impl<'a> Resolver<'a> {
    /// Resolves every declaration, and gives the components of the first file.
    pub fn packages(&mut self) -> Vec<ComponentId> {
        let mut declared = Vec::new();
        for (global, declaration) in declarations(self.units) {
            let (name, sort) = (&declaration.name, Sort::of(declaration));
            if self.namesakes(name, sort).find(|other| other.package == global.package) != Some(global) {
                self.diagnostics.push(duplicate(name));
            }
            if let (Ok(Meaning::Item(id)), Sort::Component, 0) = (self.meaning(global, name), sort, global.package) {
                declared.push(id);
            }
        }
        // Functions may be recursive, so a cycle through one has gone unnoticed.
        for (global, declaration) in declarations(self.units) {
            if Sort::of(declaration) == Sort::Constant
                && self.diagnostics.errors() == 0
                && self.calls_for_itself(global)
            {
                self.diagnostics.push(circular(&declaration.name));
            }
        }
        declared
    }

    fn calls_for_itself(&self, constant: Global) -> bool {
        let uses = |global: Global| self.uses.get(&global).into_iter().flatten().copied();
        let mut pending: Vec<_> = uses(constant).filter(|&used| Sort::of(self.tree(used)) == Sort::Function).collect();
        let mut seen = foldhash::HashSet::default();
        while let Some(global) = pending.pop() {
            pending.extend(uses(global).filter(|&used| seen.insert(used)));
        }
        seen.contains(&constant)
    }

    fn tree(&self, global: Global) -> &'a Declaration {
        &self.units[global.package].package.declarations[global.index]
    }

    fn namesakes(&self, name: &Name, sort: Sort) -> impl Iterator<Item = Global> {
        let globals = self.globals.get(name.text.as_str()).into_iter().flatten().copied();
        globals.filter(move |&global| Sort::of(self.tree(global)) == sort)
    }

    pub(super) fn is_global(&self, name: &Name, sort: Sort) -> bool {
        self.namesakes(name, sort).next().is_some()
    }

    /// Looks in the own file, then in its imports, then in theirs, and so on.
    fn look_up(&self, name: &Name, sort: Sort) -> Result<Global, Diagnostic> {
        let mut packages = self.scope.declaration.map_or((0..self.roots).collect(), |_| vec![self.scope.package]);
        let mut seen = foldhash::HashSet::from_iter(packages.clone());
        while !packages.is_empty() {
            let mut found = self.namesakes(name, sort).filter(|global| packages.contains(&global.package));
            if let Some(first) = found.next() {
                let Some(other) = found.find(|other| other.package != first.package) else { return Ok(first) };
                let [first, other] = [first, other].map(|global| &self.library.packages[global.package].text);
                let message = format!("`{}` is declared in both `{first}` and `{other}`", name.text);
                return Err(Diagnostic::error("ambiguous", message).at(name.span).hint("import only one of them"));
            }
            let imports = packages.iter().flat_map(|&package| &self.units[package].imports);
            packages = imports.copied().filter(|&package| seen.insert(package)).collect();
        }
        let of_sort = declarations(self.units).filter(|(_, declaration)| Sort::of(declaration) == sort);
        let mut candidates: Vec<_> = of_sort.map(|(_, declaration)| declaration.name.text.as_str()).collect();
        candidates.extend(self.scoped_names(sort));
        let error = unknown(sort.word(), name, candidates);
        Err(match self.namesakes(name, sort).next() {
            Some(global) => error.hint(format!("import the package `{}`", self.library.packages[global.package].text)),
            None => error,
        })
    }

    fn scoped_names(&self, sort: Sort) -> Vec<&str> {
        let scope = &self.scope;
        let names: Vec<&Name> = match sort {
            Sort::Type => return vec!["integer", "boolean", "decimal"],
            Sort::Constant => (scope.visible.iter().map(|&(local, _)| &scope.locals[local].name))
                .chain(scope.chart.variables.iter().map(|variable| &variable.name))
                .chain(scope.parameters.iter().map(|parameter| &parameter.name))
                .collect(),
            Sort::Function => scope.functions.iter().map(|&id| &self.library.functions[id].name).collect(),
            Sort::Interface | Sort::Component => Vec::new(),
        };
        names.into_iter().map(|name| name.text.as_str()).collect()
    }

    fn global(&mut self, name: &Name, sort: Sort) -> Resolved<Meaning> {
        let global = self.reported(self.look_up(name, sort))?;
        if let Some(user) = self.scope.declaration {
            self.uses.entry(user).or_default().push(global);
        }
        self.meaning(global, name)
    }

    pub(super) fn declared_type(&mut self, name: &Name) -> Resolved<Type> {
        match self.global(name, Sort::Type)? {
            Meaning::Type(ty) => Ok(ty),
            Meaning::Item(_) => unreachable!("the declaration of a type means a type"),
        }
    }

    pub(super) fn item(&mut self, name: &Name, sort: Sort) -> Resolved<usize> {
        match self.global(name, sort)? {
            Meaning::Item(id) => Ok(id),
            Meaning::Type(_) => unreachable!("only the declaration of a type means a type"),
        }
    }

    /// Resolves every type that has a literal of this name.
    pub(super) fn enums_with(&mut self, literal: &Name) -> Vec<Type> {
        let mut types = Vec::new();
        for (global, declaration) in declarations(self.units) {
            if let DeclarationKind::Type(crate::tree::Type::Enum(literals)) = &declaration.kind
                && literals.iter().any(|candidate| candidate.text == literal.text)
                && let Ok(Meaning::Type(ty)) = self.meaning(global, literal)
            {
                types.push(ty);
            }
        }
        types
    }

    fn meaning(&mut self, global: Global, mention: &Name) -> Resolved<Meaning> {
        match self.progress.get(&global) {
            Some(Progress::Done(meaning)) => return meaning.clone(),
            Some(Progress::Begun) => return self.fail(circular(mention)),
            None => self.progress.insert(global, Progress::Begun),
        };
        let scope = Scope { package: global.package, declaration: Some(global), ..Scope::default() };
        let outer = std::mem::replace(&mut self.scope, scope);
        let meaning = self.nested(mention.span, |this| this.declaration(global));
        self.scope = outer;
        self.progress.insert(global, Progress::Done(meaning.clone()));
        meaning
    }

    fn declaration(&mut self, global: Global) -> Resolved<Meaning> {
        let Declaration { name, kind } = self.tree(global);
        Ok(Meaning::Item(match kind {
            DeclarationKind::Type(ty) => return self.ty(ty, name).map(Meaning::Type),
            DeclarationKind::Constant(ty, value) => self.constant(name, ty, value.as_ref())?,
            DeclarationKind::Interface(interface) => self.interface(name, interface)?,
            DeclarationKind::Component(component) => self.component(name, component)?,
            DeclarationKind::Function(function) => {
                let id = self.signature(name, function, None)?;
                self.progress.insert(global, Progress::Done(Ok(Meaning::Item(id))));
                self.function_body(id, function);
                id
            }
        }))
    }
}
