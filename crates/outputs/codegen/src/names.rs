//! What each thing of a design is called in one language.

use std::collections::BTreeMap;
use std::rc::Rc;

use fusee_machine::model::{Body, ComponentId, EventRef, Name, NodeId, PackageId};
use fusee_machine::procedural::{Class, Design, MethodId, Role};
use heck::ToSnakeCase;

use crate::namer::{Case, Namer};

/// How a language spells things. The lists are separated by spaces.
pub struct Style {
    pub keywords: &'static str,
    /// The types, functions and locals that the generated code needs for itself.
    pub reserved: &'static str,
    pub reserved_methods: &'static str,
    pub reserved_files: &'static str,
    pub types: Case,
    /// Fields, locals and methods.
    pub values: Case,
    pub constants: Case,
    pub literals: Case,
    pub states: Case,
    pub getters: Case,
    /// The words for [`MethodId::Reset`], and for making an instance.
    pub reset: &'static str,
    pub constructor: &'static str,
    /// Whether methods and literals share one namespace, so that they carry the name of their type.
    pub is_flat: bool,
    /// Whether a local hides a field of the same name.
    pub has_bare_fields: bool,
}

/// Each list is indexed like the library's.
pub struct Names {
    pub style: &'static Style,
    pub global: Rc<Namer>,
    pub enums: Vec<Named>,
    pub records: Vec<Named>,
    pub constants: Vec<String>,
    pub functions: Vec<String>,
    pub classes: BTreeMap<ComponentId, ClassNames>,
}

/// A type, with its literals or members.
pub struct Named {
    pub name: String,
    pub parts: Vec<String>,
}

/// Something that is stored, and the method that reads it from outside.
pub struct Member {
    pub name: String,
    pub getter: String,
}

#[derive(Default)]
pub struct ClassNames {
    pub name: String,
    /// Without an ending.
    pub file: String,
    pub constructor: String,
    pub full_cycle: String,
    pub methods: BTreeMap<MethodId, String>,
    pub ports: Vec<Member>,
    pub children: Vec<Member>,
    pub fields: Vec<Member>,
    /// For each output, the getters of its flag and of its arguments.
    pub outputs: BTreeMap<EventRef, Vec<String>>,
    pub queues: Vec<String>,
    /// For each region its type, whose one part is the literal for no state.
    pub regions: Vec<Named>,
    pub states: BTreeMap<NodeId, String>,
    /// For each queue, the type of its messages.
    pub messages: Vec<Named>,
    /// What the names of the class's locals, and of further types in it, must differ from.
    pub scope: Rc<Namer>,
}

impl Names {
    pub fn new(design: &Design, style: &'static Style) -> Self {
        let (library, mut global, mut files) = (design.library, style.namer(), Namer::new(style.reserved_files));
        let mut classes = BTreeMap::new();
        // In a clash, the outer component keeps its name.
        for &id in design.classes.keys().rev() {
            let words = class_words(design, id);
            let (name, file) = (global.take_caseless(style.types, &words), files.take(str::to_snake_case, &words));
            classes.insert(id, ClassNames { name, file, ..ClassNames::default() });
        }
        let mut enums = Vec::new();
        for declared in &library.enums {
            let name = global.take_caseless(style.types, &declared.name.text);
            enums.push(style.with_literals(
                &mut global,
                name,
                style.literals,
                declared.literals.iter().map(|one| &*one.text),
            ));
        }
        let mut records = Vec::new();
        for declared in &library.records {
            let mut members = Namer::new(style.keywords);
            let parts = declared.fields.iter().map(|field| members.take(style.values, &field.name.text)).collect();
            records.push(Named { name: global.take_caseless(style.types, &declared.name.text), parts });
        }
        let mut item = |case, package: PackageId, name: &Name| {
            global.take(case, &style.qualified(&library.packages[package].text, &name.text))
        };
        let constants = library.constants.iter().map(|one| item(style.constants, one.package, &one.name)).collect();
        let functions = library.functions.iter().map(|one| match one.owner {
            None => item(style.values, one.package, &one.name),
            Some(_) => String::new(),
        });
        let functions = functions.collect();
        for (&id, names) in classes.iter_mut().rev() {
            global = names.fill(design, id, style, global);
        }
        Self { style, global: Rc::new(global), enums, records, constants, functions, classes }
    }
}

/// An asynchronous statechart leaves its name to the adapter that stands for it.
fn class_words(design: &Design, id: ComponentId) -> String {
    let stands_for_it = |&outer: &ComponentId| matches!(&design.component(outer).body, Body::Adapter(adapter) if adapter.is_implicit && adapter.wrapped.component == id);
    let name = &design.component(id).name.text;
    if design.classes.keys().any(stands_for_it) { format!("{name}Statechart") } else { name.clone() }
}

impl Style {
    pub fn namer(&self) -> Namer {
        Namer::inside(&Rc::new(Namer::new(self.keywords)), self.reserved)
    }

    fn qualified(&self, owner: &str, words: &str) -> String {
        if self.is_flat { format!("{owner} {words}") } else { words.into() }
    }

    fn with_literals<'w>(
        &self,
        global: &mut Namer,
        name: String,
        case: Case,
        words: impl Iterator<Item = &'w str>,
    ) -> Named {
        let mut own = Namer::new(self.keywords);
        let namer = if self.is_flat { global } else { &mut own };
        Named { parts: words.map(|words| namer.take(case, &self.qualified(&name, words))).collect(), name }
    }
}

impl ClassNames {
    /// Gives back the global names, which a flat language has added to.
    fn fill(&mut self, design: &Design, id: ComponentId, style: &Style, global: Namer) -> Namer {
        let mut visible = global.clone();
        self.name_types(design, id, style, &mut visible);
        let mut methods = Namer::inside(&Rc::new(Namer::new(style.keywords)), style.reserved_methods);
        let mut fields = match style.has_bare_fields {
            true => Namer::inside(&Rc::new(visible.clone()), ""),
            false => Namer::new(style.keywords),
        };
        self.name_members(design, id, style, if style.is_flat { &mut visible } else { &mut methods }, &mut fields);
        self.scope = Rc::new(if style.has_bare_fields { fields } else { visible.clone() });
        if style.is_flat { visible } else { global }
    }

    fn name_types(&mut self, design: &Design, id: ComponentId, style: &Style, types: &mut Namer) {
        if let Body::Statechart(chart) = &design.component(id).body {
            for field in &design.classes[&id].fields {
                let Role::Region(region) = field.role else { continue };
                let (name, states) =
                    (types.take(style.types, &style.qualified(&self.name, &field.name)), chart.states_in(region));
                let words = ["inactive"].into_iter().chain(states.iter().map(|&state| &*chart.nodes[state].name.text));
                let mut named = style.with_literals(types, name, style.states, words);
                self.states.extend(states.iter().copied().zip(named.parts.drain(1..)));
                self.regions.push(named);
            }
        }
        for queue in &design.classes[&id].queues {
            let name = types.take(style.types, &style.qualified(&self.name, &format!("{} message", queue.name)));
            self.messages.push(style.with_literals(
                types,
                name,
                style.states,
                queue.messages.iter().map(|one| &*one.name),
            ));
        }
    }

    /// What the environment uses is named first, so that it keeps its name in a clash.
    fn name_members(
        &mut self,
        design: &Design,
        id: ComponentId,
        style: &Style,
        methods: &mut Namer,
        fields: &mut Namer,
    ) {
        let (class, owner): (&Class, _) = (&design.classes[&id], self.name.clone());
        let mut method = |case, words: &str| methods.take(case, &style.qualified(&owner, words));
        let fixed = [
            (MethodId::Reset, style.reset),
            (MethodId::Step(Vec::new()), "step"),
            (MethodId::Elapse, "elapse"),
            (MethodId::IsBusy, "has pending events"),
        ];
        self.methods = fixed.into_iter().map(|(id, words)| (id, method(style.values, words))).collect();
        (self.constructor, self.full_cycle) =
            (method(style.values, style.constructor), method(style.values, "run full cycle"));
        let mut member = |words: &str, has_getter: bool| Member {
            name: fields.take(style.values, words),
            getter: if has_getter && !style.is_flat { method(style.getters, words) } else { String::new() },
        };
        // Only a language with an object for each port has getters for ports, and none for outputs.
        let has_ports = style.has_bare_fields;
        if has_ports {
            self.ports = design.component(id).ports.iter().map(|port| member(&port.name.text, true)).collect();
        }
        self.children = class.children.iter().map(|child| member(&child.name, true)).collect();
        let is_shown = |role: &Role| matches!(role, Role::Variable(_)) || matches!(role, Role::Region(_)) && !has_ports;
        self.fields = class.fields.iter().map(|field| member(&field.name, is_shown(&field.role))).collect();
        self.queues = class.queues.iter().map(|queue| member(&queue.name, false).name).collect();
        for &event in class.outputs.keys().filter(|_| !has_ports) {
            let (library, component) = (design.library, design.component(id));
            let flag = library.event_name(component, event);
            let arguments =
                library.event(component, event).parameters.iter().map(|one| format!("{flag} {}", one.name.text));
            let words = [flag.clone()].into_iter().chain(arguments);
            self.outputs.insert(
                event,
                words
                    .map(|words| {
                        if style.is_flat {
                            fields.take(style.values, &format!("on {words}"))
                        } else {
                            method(style.getters, &words)
                        }
                    })
                    .collect(),
            );
        }
        for (id, declared) in &class.methods {
            self.methods.entry(id.clone()).or_insert_with(|| method(style.values, &declared.name));
        }
    }
}
