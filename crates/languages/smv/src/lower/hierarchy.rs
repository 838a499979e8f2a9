//! Instantiating modules, and declaring their names.

use foldhash::HashMap;
use fusee_core::{Diagnostic, Span};
use fusee_syntax::suggest;

use super::domain::Domain;
use super::types::Declaration;
use super::value::{Table, Value};
use super::{Define, Entity, Lowering, MAIN, Outcome, Place, Scope, ScopeId, Time, error};
use crate::limits::{self, with_stack};
use crate::parser;
use crate::text::Text;
use crate::tree::{Constant, Instantiation, Key, Module, Name, Nature, Path, Specification, Statement, Type};

/// The statements of all instances.
#[derive(Default)]
pub(super) struct Flat<'a> {
    /// Assignments and constraints.
    pub behaviour: Vec<(&'a Statement, ScopeId)>,
    /// Those of an instance come after those of the instances inside it.
    pub specifications: Vec<(&'a Specification, ScopeId)>,
}

#[derive(Default)]
struct Walk<'a> {
    modules: HashMap<Name, &'a Module>,
    /// The modules that are being instantiated or pasted.
    open: Vec<Name>,
    flat: Flat<'a>,
    /// Names with dots or indices, which wait until every instance is there.
    compound: Vec<(&'a Path, ScopeId, Entity)>,
    processes: Vec<ScopeId>,
    statements: usize,
}

impl Lowering {
    /// Gives a `DEFINE` of `main` another body.
    pub fn replace_define(&mut self, modules: &mut [Module], name: &str, body: Text) -> Result<(), Diagnostic> {
        let (tree, span) = (parser::lone_expression(&body, &mut self.names), body.whole());
        self.texts.add(body);
        let mains = modules.iter_mut().filter(|module| self.names.text(module.name) == "main");
        let mut others = Vec::new();
        for statement in mains.flat_map(|module| &mut module.statements) {
            if let Statement::Define(Path { owners, last: Key::Name(last), .. }, old) = statement
                && owners.is_empty()
            {
                if self.names.text(*last) == name {
                    *old = tree?;
                    return Ok(());
                }
                others.push(self.names.text(*last));
            }
        }
        Err(suggest(
            error("setting", format!("`{name}` is neither a macro nor a `DEFINE` of `main`"), span),
            name,
            others,
        ))
    }

    pub(super) fn flatten<'a>(&mut self, modules: &'a [Module], start: Span) -> Flat<'a> {
        let mut walk = Walk { processes: vec![MAIN], ..Walk::default() };
        for module in modules {
            if walk.modules.insert(module.name, module).is_some() {
                let message = format!("there is already a module `{}`", self.names.text(module.name));
                self.diagnostics.push(error("duplicate", message, module.span));
            }
        }
        self.counts.modules = modules.len();
        self.scopes.push(Scope::default());
        let main = self.names.intern("main");
        self.attempt(|this| {
            let module = this.module(&walk, (main, start))?;
            if let Some(&(_, span)) = module.parameters.first() {
                return Err(error("arguments", "`main` takes no parameters", span).into());
            }
            this.instantiate(&mut walk, module, MAIN);
            this.add_selector(&walk.processes, start)
        });
        // A parameter may name something that is itself declared with dots, so those come first.
        for through_parameters in [false, true] {
            for (path, scope, entity) in std::mem::take(&mut walk.compound) {
                self.attempt(|this| match this.owner_of(path, scope, through_parameters)? {
                    Some(owner) => this.declare(owner, path.last, entity, path.span),
                    None => {
                        walk.compound.push((path, scope, entity));
                        Ok(())
                    }
                });
            }
        }
        walk.flat
    }

    fn module<'a>(&self, walk: &Walk<'a>, (name, span): (Name, Span)) -> Outcome<&'a Module> {
        let text = self.names.text(name);
        if walk.open.contains(&name) {
            return Err(error("circular", format!("the module `{text}` contains itself"), span).into());
        }
        limits::INSTANCE_DEPTH.check(walk.open.len(), span)?;
        walk.modules.get(&name).copied().ok_or_else(|| {
            if matches!(text, "integer" | "real" | "clock" | "Integer" | "Real") {
                let refusal = error("unsupported", format!("the unbounded type `{text}` is not supported"), span);
                return refusal.hint("use a range such as `0..255`, or a word").into();
            }
            let known = walk.modules.keys().map(|&name| self.names.text(name)).chain(["boolean"]);
            let code = if text == "main" { "no-main" } else { "undefined" };
            suggest(error(code, format!("there is no module `{text}`"), span), text, known).into()
        })
    }

    fn instantiate<'a>(&mut self, walk: &mut Walk<'a>, module: &'a Module, scope: ScopeId) {
        self.counts.instances += 1;
        let mut specifications = Vec::new();
        self.paste(walk, module, scope, &mut specifications);
        walk.flat.specifications.extend(specifications.into_iter().map(|one| (one, scope)));
    }

    fn paste<'a>(&mut self, walk: &mut Walk<'a>, module: &'a Module, scope: ScopeId, own: &mut Vec<&'a Specification>) {
        walk.open.push(module.name);
        for statement in &module.statements {
            self.attempt(|this| {
                walk.statements += 1;
                limits::STATEMENTS.check(walk.statements, module.span)?;
                with_stack(|| this.take_statement(walk, statement, scope, own))
            });
        }
        walk.open.pop();
    }

    fn take_statement<'a>(
        &mut self,
        walk: &mut Walk<'a>,
        statement: &'a Statement,
        scope: ScopeId,
        own: &mut Vec<&'a Specification>,
    ) -> Outcome<()> {
        match statement {
            Statement::Variable(path, nature, written) => {
                self.declarations.push(Declaration::new(written.clone(), *nature, scope, path.span));
                let outcome = self.declare_path(walk, path, scope, Entity::Declared(self.declarations.len() - 1));
                self.declare_symbols_of(written);
                return outcome;
            }
            Statement::Define(path, body) => {
                self.counts.defines += 1;
                self.defines.push(Define {
                    owner: scope,
                    key: path.last,
                    body: body.clone(),
                    scope,
                    is_parameter: false,
                });
                return self.declare_path(walk, path, scope, Entity::Define(self.defines.len() - 1));
            }
            Statement::Instance(instance) => return self.add_instance(walk, instance, scope),
            Statement::Symbols(symbols) => symbols.iter().for_each(|&symbol| self.declare_symbol(symbol)),
            Statement::Isa(name, span) => {
                let module = self.module(walk, (*name, *span))?;
                if !module.parameters.is_empty() {
                    return Err(error("arguments", "`ISA` needs a module without parameters", *span).into());
                }
                self.paste(walk, module, scope, own);
            }
            Statement::Specification(specification) => own.push(specification),
            Statement::Assign(..) | Statement::Constraint(..) | Statement::Compassion(_) => {
                walk.flat.behaviour.push((statement, scope));
            }
        }
        Ok(())
    }

    fn add_instance<'a>(&mut self, walk: &mut Walk<'a>, instance: &'a Instantiation, caller: ScopeId) -> Outcome<()> {
        let Instantiation { path, module: (name, span), arguments, is_process } = instance;
        let module = self.module(walk, instance.module)?;
        limits::INSTANCES.check(self.counts.instances + 1, *span)?;
        if module.parameters.len() != arguments.len() {
            let (name, wanted, given) = (self.names.text(*name), module.parameters.len(), arguments.len());
            return Err(error("arguments", format!("`{name}` takes {wanted} arguments, but has {given}"), *span).into());
        }
        let owner = self.owner_of(path, caller, false)?;
        let owner =
            owner.ok_or_else(|| error("unsupported", "an instance cannot be declared into a parameter", path.span))?;
        let scope = self.add_scope(owner, path.last, path.span)?;
        self.scopes[scope].process = if *is_process { walk.processes.len() } else { self.scopes[caller].process };
        walk.processes.extend(is_process.then_some(scope));
        for (&(name, span), argument) in module.parameters.iter().zip(arguments) {
            let (key, body) = (Key::Name(name), argument.clone());
            self.defines.push(Define { owner: scope, key, body, scope: caller, is_parameter: true });
            self.declare(scope, key, Entity::Define(self.defines.len() - 1), span)?;
        }
        self.instantiate(walk, module, scope);
        Ok(())
    }

    fn add_selector(&mut self, processes: &[ScopeId], span: Span) -> Outcome<()> {
        self.counts.processes = processes.len() - 1;
        if self.counts.processes == 0 {
            return Ok(());
        }
        let running = Key::Name(self.names.intern("running"));
        let mut choices = Vec::new();
        for (process, &scope) in processes.iter().enumerate() {
            self.members.entry((scope, running)).or_insert(Entity::Running(process));
            let name = match self.scopes[scope].path.as_str() {
                "" => "main",
                "main" => "self.main",
                path => path,
            };
            choices.push(Constant::Symbol(self.names.intern(name)));
        }
        let domain = Domain::Listed(Table::new(choices));
        self.selector = Some(self.add_variable("_process_selector_".into(), Nature::Input, domain, span)?);
        Ok(())
    }

    fn add_scope(&mut self, owner: ScopeId, key: Key, span: Span) -> Outcome<ScopeId> {
        let scope = self.scopes.len();
        self.declare(owner, key, Entity::Scope(scope), span)?;
        self.scopes.push(Scope { path: self.full_name(owner, key), ..Scope::default() });
        Ok(scope)
    }

    fn declare_path<'a>(&mut self, walk: &mut Walk<'a>, path: &'a Path, scope: ScopeId, entity: Entity) -> Outcome<()> {
        if path.owners.is_empty() {
            return self.declare(scope, path.last, entity, path.span);
        }
        walk.compound.push((path, scope, entity));
        Ok(())
    }

    /// The scope that gets the last part of a name. Nothing if the way there leads through a parameter that is not
    /// to be followed yet.
    fn owner_of(&mut self, path: &Path, mut scope: ScopeId, through_parameters: bool) -> Outcome<Option<ScopeId>> {
        for &key in &path.owners {
            scope = match self.members.get(&(scope, key)).copied() {
                None => self.add_scope(scope, key, path.span)?,
                Some(Entity::Define(_) | Entity::Declared(_)) if !through_parameters => return Ok(None),
                Some(entity) => match self.follow(entity, Time::Static, path.span)? {
                    Place::Entity(Entity::Scope(inner)) => inner,
                    Place::Entity(Entity::Variable(id)) => *self.namesakes.entry(id).or_insert_with(|| {
                        self.scopes.push(Scope { path: self.variables[id].name.clone(), ..Scope::default() });
                        self.scopes.len() - 1
                    }),
                    _ => {
                        let message =
                            format!("`{}` is no instance, so it cannot be given members", self.full_name(scope, key));
                        return Err(error("type", message, path.span).into());
                    }
                },
            };
        }
        Ok(Some(scope))
    }

    pub(super) fn declare(&mut self, owner: ScopeId, key: Key, entity: Entity, span: Span) -> Outcome<()> {
        match entity {
            Entity::Declared(id) => self.declarations[id].name = self.full_name(owner, key),
            Entity::Define(id) => self.defines[id].owner = owner,
            _ => {}
        }
        let is_symbol = matches!(key, Key::Name(name) if owner == MAIN && self.symbols.contains_key(&name));
        if is_symbol || self.members.contains_key(&(owner, key)) {
            let manner = if is_symbol { " as a symbol" } else { "" };
            let message = format!("`{}` is already declared{manner}", self.full_name(owner, key));
            return Err(error("duplicate", message, span).into());
        }
        self.members.insert((owner, key), entity);
        if let Key::Index(index) = key {
            let (first, last) = self.scopes[owner].bounds.unwrap_or((index, index));
            self.scopes[owner].bounds = Some((first.min(index), last.max(index)));
        }
        Ok(())
    }

    fn declare_symbols_of(&mut self, written: &Type) {
        match written {
            Type::Enumeration(constants) => {
                for constant in constants {
                    if let Constant::Symbol(name) = constant {
                        self.declare_symbol(*name);
                    }
                }
            }
            Type::Array(_, _, element) | Type::Memory(_, element) => self.declare_symbols_of(element),
            _ => {}
        }
    }

    fn declare_symbol(&mut self, name: Name) {
        let text = self.names.text(name);
        self.has_dotted_symbols |= text.contains('.') && !text.starts_with('"');
        self.symbols.entry(name).or_insert_with(|| Value::Listed(Table::new([Constant::Symbol(name)]), Vec::new()));
    }
}
