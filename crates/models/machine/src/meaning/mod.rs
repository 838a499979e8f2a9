//! Gives components their meaning, by writing their classes.

mod action;
mod adapter;
mod composite;
mod configuration;
mod expression;
mod fields;
mod hoisting;
mod joins;
mod statechart;
mod structure;
mod time;
mod transition;

use std::collections::BTreeMap;

use foldhash::HashMap;
use fusee_core::Span;

use self::expression::Scope;
use self::transition::Progress;
use crate::model::{
    Body, Component, ComponentId, Direction, EventRef, InstancePath, Library, NodeId, Refusal, RegionId, Slot, TimeUnit,
};
use crate::procedural::{Block, Class, Design, Expr, Local, Method, MethodId, Statement, Ty};

/// The path of the instance that a method belongs to.
const SELF: &[usize] = &[];

impl<'a> Design<'a> {
    /// Its ticks are no longer than `unit`, nor than a millisecond.
    pub fn of(library: &'a Library, top: ComponentId, unit: TimeUnit) -> Result<Self, Refusal> {
        if let Some(refusal) = library.components[top].refusals.first() {
            return Err(refusal.clone());
        }
        let used = library.parts_of(top);
        let tick = used.iter().flat_map(|&id| time::units(library, id)).fold(unit.min(TimeUnit::Millisecond), Ord::min);
        let (classes, functions, constants) = Default::default();
        let design = Design { library, top, tick, classes, functions, constants };
        let (helpers, visible) = Default::default();
        let mut writer = Writer { design, library, id: top, helpers, visible, locals: 0, ways: 0, refusal: None };
        used.into_iter().for_each(|id| writer.write_class(id));
        writer.write_globals();
        let Writer { mut design, refusal, .. } = writer;
        refusal.map_or(Ok(()), Err)?;
        design.tidy();
        Ok(design)
    }
}

/// A method that only its own class calls. Each is written once, however often it is called.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Helper {
    ClearInputs,
    ClearOutputs,
    /// Passes on the outputs of the instance at this path.
    Forward(InstancePath),
    RunUntilQuiet,
    Requeue,
    StepRegion(RegionId),
    StepState(NodeId),
    /// The actions alone.
    Entry(NodeId),
    Exit(NodeId),
    Effect(usize),
    /// These work on whichever state the region is in.
    EnterRegion(RegionId),
    ExitRegion(RegionId),
    RestoreDeep(RegionId),
    /// Gives states to an empty region and to those below it, by way of its entry node.
    Initialise(RegionId),
    /// The rest of a transition that has come this far when it arrives at a choice.
    Choice(NodeId, Progress),
}

struct Writer<'a> {
    design: Design<'a>,
    library: &'a Library,
    /// The class that is being written.
    id: ComponentId,
    helpers: HashMap<Helper, usize>,
    /// What the model's locals have become.
    visible: HashMap<usize, Local>,
    /// How many locals have been made.
    locals: usize,
    /// How many stretches of compound transitions the class has so far. Forks multiply them.
    ways: usize,
    /// The first reason why the design must not be used.
    refusal: Option<Refusal>,
}

impl<'a> Writer<'a> {
    fn write_class(&mut self, id: ComponentId) {
        (self.id, self.ways) = (id, 0);
        self.helpers.clear();
        self.design.classes.insert(id, Class::default());
        self.declare_fields();
        match &self.component().body {
            Body::Statechart(chart) => self.write_statechart(chart),
            Body::Composite(composite) => self.write_composite(composite),
            Body::Adapter(adapter) => self.write_adapter(adapter),
        }
        self.write_clear();
        self.write_elapse();
        self.write_is_busy();
    }

    fn write_globals(&mut self) {
        let library = self.library;
        self.design.constants = library.constants.iter().map(|constant| self.value(&constant.value)).collect();
        let free = library.functions.iter().enumerate().filter(|(_, function)| function.owner.is_none());
        self.design.functions = free.map(|(id, function)| (id, self.function(function))).collect::<BTreeMap<_, _>>();
    }

    fn component(&self) -> &'a Component {
        self.design.component(self.id)
    }

    fn class(&self) -> &Class {
        &self.design.classes[&self.id]
    }

    fn scope(&self) -> Scope<'_> {
        Scope { locals: Some(&self.visible), ..Scope::of(self.id) }
    }

    /// Adds a method without parameters or a result, which the caller may then give it.
    fn define(&mut self, id: MethodId, name: impl Into<String>, body: Block) -> &mut Method {
        let (name, span) = (name.into(), self.component().name.span);
        let method = Method { name, parameters: Vec::new(), result: None, is_pure: false, body, span };
        self.design.class_mut(self.id).methods.entry(id).insert_entry(method).into_mut()
    }

    /// A call of a helper, which is written if this is the first.
    fn helper(&mut self, helper: Helper, name: String, write: impl FnOnce(&mut Self) -> Block) -> Statement {
        let next = self.helpers.len();
        let number = *self.helpers.entry(helper).or_insert(next);
        if number == next {
            let body = write(self);
            self.define(MethodId::Helper(number), name, body);
        }
        Statement::call(SELF, MethodId::Helper(number), Vec::new())
    }

    fn local(&mut self, name: &str, ty: Ty) -> Local {
        self.locals += 1;
        Local { id: self.locals, name: name.into(), ty }
    }

    fn locals_for(&mut self, slots: &[Slot]) -> Vec<Local> {
        slots.iter().map(|slot| self.local(&slot.name.text, Ty::from(&slot.ty))).collect()
    }

    /// Writes a `Raise` for each input.
    fn write_inputs(&mut self, mut deliver: impl FnMut(&mut Self, EventRef, &[Expr]) -> Block) {
        let (library, component) = (self.library, self.component());
        for event in library.events(component, Direction::is_input) {
            let parameters = self.locals_for(&library.event(component, event).parameters);
            let body = deliver(self, event, &parameters.iter().map(Local::read).collect::<Vec<_>>());
            let name = format!("raise {}", library.event_name(component, event));
            self.define(MethodId::Raise(event), name, body).parameters = parameters;
        }
    }

    fn is_internal(&self, class: ComponentId, event: EventRef) -> bool {
        self.library.event(self.design.component(class), event).direction == Direction::Internal
    }

    /// Gives a stand-in, so that the writing can come to its end.
    fn refuse(&mut self, reason: impl Into<String>, span: Span) -> Block {
        self.refusal.get_or_insert(Refusal { reason: reason.into(), span });
        Vec::new()
    }
}
