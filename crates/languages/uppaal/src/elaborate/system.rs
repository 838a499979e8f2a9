//! The global declarations and the system line.

use std::sync::Arc;

use fusee_core::{Diagnostic, Span};
use fusee_program::{Address, Shape};
use fusee_syntax::{ScopeId, suggest};

use super::members::Family;
use super::template::{Body, Template};
use super::value::{Value, sequence};
use super::{Elaborator, Symbol, every};
use crate::document::{Document, Setting};
use crate::limits;
use crate::tree::{Automaton, Declaration, Instantiation, Item, Name, Ranked, Term};

/// UPPAAL calls functions of these names at the start and the end of its work.
pub const HOOKS: &[&str] = &["__ON_CONSTRUCT__", "__ON_DESTRUCT__", "__ON_BEGIN__", "__ON_END__"];

fn add_template<'d>(template: Template<'d>, templates: &mut Vec<Template<'d>>) -> Symbol {
    templates.push(template);
    Symbol::Template(templates.len() - 1)
}

impl Elaborator<'_> {
    /// Builds the network, and leaves the scope for queries open.
    pub(super) fn system(&mut self, document: &Document, settings: &[Setting]) -> Option<()> {
        let mut templates = Vec::new();
        self.check_settings(document, settings);
        let items = every(document.items.iter().map(|item| self.global(item, settings, &mut templates)));
        self.check_hooks();
        let listed: Vec<Option<usize>> =
            document.system.iter().map(|entry| self.template_index(&entry.entry)).collect();
        self.check_unused(&templates, listed.iter().flatten().copied());
        let for_queries = self.names.scopes.open(Some(self.names.current));
        let entries = document.system.iter().zip(listed);
        let families = every(entries.map(|(entry, index)| self.family(&templates, index?, entry, for_queries)));
        self.names.current = for_queries;
        items.and(families).map(drop)
    }

    fn global<'d>(&mut self, item: &'d Item, settings: &[Setting], templates: &mut Vec<Template<'d>>) -> Option<()> {
        match item {
            Item::Declaration(declaration) => drop(self.declaration(declaration, settings)?),
            Item::Import(headers) => headers.iter().for_each(|header| self.import(header)),
            Item::Template(automaton) => self.template(automaton, templates),
            Item::Instantiation(instantiation) => {
                let symbol = self.instantiation(instantiation, templates);
                self.declare(&instantiation.name, symbol);
            }
            Item::Dynamic(name, parameters) => {
                self.refuse(name.span, "dynamic templates (`dynamic`, `spawn`) are not supported");
                self.declare(name, Some(Symbol::Dynamic(parameters.len())));
            }
            Item::Unsupported(obstacle) => self.refuse(obstacle.span, &obstacle.reason),
            Item::Chart(name) => self.declare(name, Some(Symbol::Chart)),
            Item::ChannelPriorities(entries, span) => self.channel_priorities(entries, *span)?,
            Item::BeforeUpdate(term) => {
                self.network.before_update = sequence([self.network.before_update.clone(), self.update(term)?]);
            }
            Item::AfterUpdate(term) => {
                self.network.after_update = sequence([self.network.after_update.clone(), self.update(term)?]);
            }
        }
        Some(())
    }

    fn check_settings(&mut self, document: &Document, settings: &[Setting]) {
        let declared = || {
            let groups = document.items.iter().filter_map(|item| match item {
                Item::Declaration(Declaration::Variables(variables)) => Some(&variables.declarators),
                _ => None,
            });
            groups.flatten().map(|declarator| declarator.name.text.as_str())
        };
        for Setting { name, value } in settings {
            if !declared().any(|known| known == name) && !document.doubtful.contains(name) {
                let error = Diagnostic::error("setting", format!("the model has no global constant `{name}` to set"));
                self.diagnostics.push(suggest(error.at(value.span()), name, declared()));
            }
        }
    }

    fn check_hooks(&mut self) {
        for hook in HOOKS {
            if let Some(Symbol::Function(signature)) = self.find(hook)
                && let Some(id) = signature.id.filter(|_| !signature.inert)
            {
                let span = self.program().function(id).span;
                self.refuse(span, format!("a hook that changes the state (`{hook}`) is not supported"));
            }
        }
    }

    fn template<'d>(&mut self, automaton: &'d Automaton, templates: &mut Vec<Template<'d>>) {
        let Automaton { name, parameters, .. } = automaton;
        let symbol = (!automaton.damaged).then(|| {
            let scope = self.names.scopes.open(Some(self.names.current));
            let body = Body::Automaton(automaton, self.graph(automaton));
            add_template(Template { name, parameters, scope, body }, templates)
        });
        if !matches!(self.find(&name.text), Some(Symbol::Dynamic(_))) {
            self.declare(name, symbol);
        }
    }

    fn instantiation<'d>(&mut self, partial: &'d Instantiation, templates: &mut Vec<Template<'d>>) -> Option<Symbol> {
        let Instantiation { name, parameters, template, arguments } = partial;
        if let Some(Symbol::Chart) = self.find(&template.text) {
            return Some(Symbol::Chart);
        }
        let target = self.template_index(template)?;
        self.arity(template, templates[target].parameters.len(), arguments.len(), template.span)?;
        let scope = self.names.scopes.open(Some(self.names.current));
        Some(add_template(Template { name, parameters, scope, body: Body::Partial(target, arguments) }, templates))
    }

    fn template_index(&mut self, name: &Name) -> Option<usize> {
        match self.resolve(name)? {
            Symbol::Template(index) => Some(index),
            other => self.wrong_symbol(name, "a template", &other),
        }
    }

    /// Checks the templates that have no processes, and then takes back whatever that added to the network.
    fn check_unused(&mut self, templates: &[Template], listed: impl Iterator<Item = usize>) {
        let mut used = vec![false; templates.len()];
        listed.for_each(|index| used[index] = true);
        for (index, template) in templates.iter().enumerate().rev() {
            if let Body::Partial(target, _) = template.body {
                used[target] |= used[index];
            }
        }
        if used.contains(&false) {
            let before = self.network.clone();
            for (template, _) in templates.iter().zip(used).filter(|(_, used)| !used) {
                self.check(templates, template);
            }
            *self.network = before;
        }
    }

    fn family(&mut self, templates: &[Template], index: usize, listed: &Ranked<Name>, scope: ScopeId) -> Option<()> {
        let (name, first) = (&listed.entry, self.network.processes.len());
        let parameters = self.free_parameters(&templates[index], name)?;
        let count = parameters.iter().fold(1usize, |count, (_, range)| count.saturating_mul(range.count() as usize));
        let fits = count <= limits::PROCESSES - first;
        self.require(fits, || limits::exceeded("processes", limits::PROCESSES, name.span))?;
        let mut values: Vec<i32> = parameters.iter().map(|(_, range)| range.low).collect();
        for _ in 0..count {
            let spelled: Vec<String> = values.iter().map(i32::to_string).collect();
            let suffix = if values.is_empty() { String::new() } else { format!("({})", spelled.join(",")) };
            let made = self.instantiate(templates, index, &values, &format!("{}{suffix}", name.text));
            self.prefix.clear();
            made?;
            self.network.processes.last_mut()?.priority = listed.priority;
            for (value, (_, range)) in values.iter_mut().zip(&parameters).rev() {
                let carries = *value == range.high;
                *value = if carries { range.low } else { *value + 1 };
                if !carries {
                    break;
                }
            }
        }
        let family = Symbol::Processes(Arc::new(Family { processes: first..first + count, parameters }));
        let is_new = self.names.scopes.declare(scope, &name.text, family);
        self.require(is_new, || {
            Diagnostic::error("duplicate", format!("`{}` is listed twice", name.text)).at(name.span)
        })
    }

    /// Unless it is listed, the default is the lowest priority, which the first entries share.
    fn channel_priorities(&mut self, entries: &[Ranked<Option<Term>>], span: Span) -> Option<()> {
        let twice =
            |what: &str, span| Diagnostic::error("duplicate", format!("{what} already has a priority")).at(span);
        let is_first = self.network.channel_priorities.is_empty();
        self.require(is_first, || twice("every channel", span).hint("a model has one `chan priority` declaration"))?;
        let mut defaults = entries.iter().filter(|ranked| ranked.entry.is_none());
        let default = defaults.next().map_or(0, |ranked| ranked.priority);
        self.require(defaults.next().is_none(), || twice("`default`", span))?;
        let listed = entries.iter().filter_map(|ranked| Some((ranked.entry.as_ref()?, ranked.priority - default)));
        let assigned = listed.map(|(term, priority)| {
            let mut channels = self.channels(term)?;
            let is_new = channels.all(|channel| self.network.channel_priorities.insert(channel, priority).is_none());
            self.require(is_new, || twice("this channel", term.span))
        });
        every(assigned).map(drop)
    }

    fn channels(&mut self, term: &Term) -> Option<std::ops::Range<Address>> {
        match self.value(term)? {
            Value::Place(place) if !place.shape.has(&|leaf| !matches!(leaf, Shape::Channel { .. })) => {
                let first = self.constant(&place.address, term.span)? as Address;
                Some(first..first + place.shape.size() as Address)
            }
            other => self.mismatch("a channel or an array of channels", &other, term.span),
        }
    }
}
