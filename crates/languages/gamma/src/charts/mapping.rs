//! The task of a generator file that compiles a chart, and the Gamma interfaces that it maps the chart's to.

use std::path::{Path, PathBuf};

use fusee_core::{Diagnostic, Diagnostics};
use fusee_machine::model::{Direction, Name};
use fusee_yakindu::translate::{self, MappedEvent, MappedPort, Mapping};
use fusee_yakindu::tree::{self as yakindu, Member, MemberKind};
use fusee_yakindu::{Chart, chart::identifier};

use super::{Loader, is_chart};
use crate::resolve::unknown;
use crate::tasks::{Generator, InterfaceMapping, Task, TaskKind};
use crate::tree::{DeclarationKind, Event, Package};
use crate::{import_of, parser};

pub struct Recipe {
    pub kind: TaskKind,
    pub path: PathBuf,
    imports: Vec<Name>,
    task: Task,
}

/// The events of an interface in these packages, the inherited ones included.
pub fn events_of<'p>(packages: &'p [Package], interface: &'p str) -> Option<Vec<&'p Event>> {
    let (mut names, mut events, mut next) = (vec![interface], Vec::new(), 0);
    while let Some(&name) = names.get(next) {
        let found = packages.iter().flat_map(|package| &package.declarations).find_map(|one| match &one.kind {
            DeclarationKind::Interface(interface) if one.name.text == name => Some(interface),
            _ => None,
        })?;
        events.extend(&found.events);
        let parents: Vec<_> =
            found.parents.iter().map(|one| one.text.as_str()).filter(|one| !names.contains(one)).collect();
        names.extend(parents);
        next += 1;
    }
    Some(events)
}

/// The events of a chart's interface, each with whether it is an input.
pub fn own_events<'c>(chart: &'c Chart, interface: &str) -> Vec<(&'c Member, bool)> {
    let scopes = chart.definitions.scopes.iter().filter(|scope| scope.name.text == interface);
    let event = |member: &'c Member| match member.kind {
        MemberKind::Event(yakindu::Direction::In) => Some((member, true)),
        MemberKind::Event(yakindu::Direction::Out) => Some((member, false)),
        _ => None,
    };
    scopes.flat_map(|scope| &scope.members).filter_map(event).collect()
}

/// Why a chart's event cannot be this one of a port, if it cannot.
pub fn misfit((own, is_input): (&Member, bool), event: &Event, is_provided: bool) -> Option<&'static str> {
    let has_value = own.ty.as_ref().is_some_and(|ty| ty.to_string() != "void");
    match event.direction {
        Direction::Internal => Some("is internal"),
        Direction::In if is_input != is_provided => Some("goes the other way"),
        Direction::Out if is_input == is_provided => Some("goes the other way"),
        _ => (event.parameters.len() != usize::from(has_value)).then_some("has another number of values"),
    }
}

fn yakindu_name(name: &Name) -> yakindu::Name {
    yakindu::Name { text: name.text.clone(), span: name.span }
}

impl Loader<'_> {
    pub(super) fn generator(&mut self, path: &Path) -> Option<Generator> {
        let file = self.sources.load(self.search.files, self.search.shown(path));
        let file = self.reported(file)?;
        parser::generator(self.sources, file, self.diagnostics)
    }

    /// From the generator file of the same name, or else from another in the project that imports the chart. Gives
    /// nothing if such a file has errors.
    pub(super) fn recipe(&mut self, path: &Path, chart: &Chart) -> Option<Option<Recipe>> {
        let namesake = path.with_extension("ggen");
        if self.search.files.exists(&namesake)
            && let Some(recipe) = self.recipe_in(namesake.clone(), path, chart)?
        {
            return Some(Some(recipe));
        }
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let others = self.search.mentioning(path, &["ggen"], &file_name).into_iter().filter(|other| *other != namesake);
        others
            .map(|other| self.recipe_in(other, path, chart))
            .find(|found| !matches!(found, Some(None)))
            .unwrap_or(Some(None))
    }

    fn recipe_in(&mut self, path: PathBuf, chart_path: &Path, chart: &Chart) -> Option<Option<Recipe>> {
        let Generator { packages, externals, mut tasks, .. } = self.generator(&path)?;
        let is_imported =
            externals.iter().any(|name| self.search.chart(&path, name).is_ok_and(|found| found == chart_path));
        let is_namesake = path.with_extension("") == chart_path.with_extension("");
        tasks.retain(|task| {
            matches!(task.kind, TaskKind::Statechart | TaskKind::Interface) && (is_imported || is_namesake)
        });
        match tasks.iter().position(|task| task.subject.name.text == identifier(&chart.name.text)) {
            Some(position) => {
                let task = tasks.swap_remove(position);
                Some(Some(Recipe { kind: task.kind, path, imports: packages, task }))
            }
            None if tasks.is_empty() || externals.len() > 1 => Some(None),
            None => self.reported(Err(unknown("statechart", &tasks[0].subject.name, [chart.name.text.as_str()]))),
        }
    }

    /// A package without components: a `.gcd` file, or a chart that stands for its interfaces.
    pub(super) fn declarations(&mut self, path: &Path) -> Option<Package> {
        if !is_chart(path) {
            let package = self.text_package(self.search.shown(path))?;
            let has_component =
                package.declarations.iter().any(|one| matches!(one.kind, DeclarationKind::Component(_)));
            return (!has_component).then_some(package);
        }
        let chart = self.chart(path)?;
        if !chart.holds_only_interfaces() && self.recipe(path, &chart)??.kind != TaskKind::Interface {
            return None;
        }
        parser::translation(&self.reported(translate::interfaces(&chart))?, self.diagnostics)
    }

    pub(super) fn mapping(&mut self, chart: &Chart, recipe: &Recipe, folder: Option<&Path>) -> Option<Mapping> {
        // A generator file also imports what its other tasks need, which may not exist yet.
        let (mut problems, mut imports, mut packages, mut seen) =
            (Diagnostics::default(), Vec::new(), Vec::new(), Vec::new());
        let mut pending: Vec<_> = recipe.imports.iter().rev().map(|name| (recipe.path.clone(), name.clone())).collect();
        let mut aside = self.aside(&mut problems);
        while let Some((from, name)) = pending.pop() {
            let found = aside.search.package(&from, &name, aside.diagnostics);
            let Some(path) = aside.reported(found).filter(|path| !seen.contains(path)) else { continue };
            let Some(package) = aside.declarations(&path) else { continue };
            if from == recipe.path {
                let is_moved = |folder: &&Path| Some(aside.search.absolute(folder).as_path()) != from.parent();
                let moved = folder
                    .filter(is_moved)
                    .map(|folder| import_of(aside.search.files, &path.with_extension("gcd"), folder));
                imports.push(yakindu::Name { text: moved.unwrap_or(name.text), span: name.span });
            }
            pending.splice(..0, package.imports.iter().map(|name| (path.clone(), name.clone())));
            packages.push(package);
            seen.push(path);
        }
        let ports: Result<_, _> = recipe.task.mappings.iter().map(|mapping| port(chart, mapping, &packages)).collect();
        if ports.is_err() {
            self.diagnostics.extend(problems.into_sorted());
        }
        let setting = |key| recipe.task.setting(key).map_or(chart.name.text.clone(), |name| name.text.clone());
        Some(Mapping {
            package: setting("package").to_lowercase(),
            statechart: setting("name"),
            imports,
            ports: self.reported(ports)?,
        })
    }
}

fn port(chart: &Chart, mapping: &InterfaceMapping, packages: &[Package]) -> Result<MappedPort, Diagnostic> {
    let InterfaceMapping { yakindu, gamma, is_provided, events: pairs } = mapping;
    let scopes = || chart.definitions.scopes.iter().map(|scope| scope.name.text.as_str());
    if !scopes().any(|name| name == yakindu.text) {
        return Err(unknown("Yakindu interface", yakindu, scopes()));
    }
    let declared = packages.iter().flat_map(|package| &package.declarations).map(|one| one.name.text.as_str());
    let offered = events_of(packages, &gamma.text).ok_or_else(|| unknown("interface", gamma, declared))?;
    let own = own_events(chart, &yakindu.text);
    if let Some((stray, _)) = pairs.iter().find(|(name, _)| own.iter().all(|(member, _)| member.name.text != name.text))
    {
        return Err(unknown("event", stray, own.iter().map(|(member, _)| member.name.text.as_str())));
    }
    let event = |&(member, is_input): &(&Member, bool)| {
        let name = &member.name.text;
        let wanted = pairs.iter().find(|(own, _)| own.text == *name).map_or(name, |(_, wanted)| &wanted.text);
        let found = offered.iter().find(|event| event.name.text == *wanted);
        match found.map(|found| (found, misfit((member, is_input), found, *is_provided))) {
            Some((found, None)) => {
                let parameter = found.parameters.first().map(|slot| slot.name.text.clone());
                Ok(MappedEvent { yakindu: name.clone(), gamma: wanted.clone(), parameter })
            }
            other => {
                let flaw = other.and_then(|(_, flaw)| flaw).unwrap_or("does not exist");
                let message = format!("`{}.{name}` cannot be mapped: `{}.{wanted}` {flaw}", yakindu.text, gamma.text);
                let hint =
                    format!("check `provided` and `required`, or name its event with `{{ map {name} = EVENT }}`");
                Err(Diagnostic::error("mapping", message).at(yakindu.span.to(gamma.span)).hint(hint))
            }
        }
    };
    let events = own.iter().map(event).collect::<Result<_, _>>()?;
    Ok(MappedPort { name: yakindu_name(yakindu), interface: gamma.text.clone(), is_provided: *is_provided, events })
}
