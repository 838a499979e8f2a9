//! Prints statements and expressions as far as the three languages agree. A [`Syntax`] does the rest.

mod expression;
mod statement;

use std::cell::RefCell;
use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use fusee_machine::model::{Body, ComponentId, ConstantId, Direction, EventRef, Library, RegionId};
use fusee_machine::procedural::{
    Call, Class, Expr, FieldId, Handler, Kind, Local, Method, MethodId, Operator, Role, Statement, Ty, walk,
};

pub use self::expression::{Level, Text, operation_name};
use crate::layout::harmless;
use crate::namer::Namer;
use crate::names::{ClassNames, Member, Names};
use crate::plan::Plan;

pub trait Syntax {
    fn type_name(&self, printer: &Printer, ty: &Ty) -> String;
    fn constant(&self, printer: &Printer, id: ConstantId) -> String;
    /// Of an enum or a region.
    fn literal(&self, printer: &Printer, ty: &Ty, name: &str) -> String;
    /// A record or an array. Without parts, it is the default.
    fn aggregate(&self, printer: &Printer, ty: &Ty, parts: Option<&[Expr]>) -> Text;
    fn field(&self, printer: &Printer, path: &[usize], field: FieldId) -> String;
    fn length(&self, printer: &Printer, queue: &str) -> String;
    /// An index that is not `is_safe` may be outside the array.
    fn element(&self, printer: &Printer, array: &Expr, index: String, is_safe: bool) -> String;
    fn call(&self, printer: &Printer, call: &Call, arguments: Vec<String>) -> String;
    /// The function for a minimum, a maximum, or arithmetic that can fault.
    fn operation(&self, printer: &Printer, operator: Operator) -> String;
    /// The function that compares two aggregates, unless `==` does.
    fn equality(&self, printer: &Printer, ty: &Ty) -> Option<String>;

    fn declaration(&self, printer: &Printer, local: &Local, value: String) -> String;
    fn failure(&self, printer: &Printer, message: &str) -> String;
    /// The cases have been printed.
    fn switch(&self, printer: &Printer, subject: &Expr, cases: Vec<(&Expr, String)>) -> String;
    fn counting_loop(&self, printer: &Printer, counter: &Local, bounds: [&Expr; 2], body: String) -> String;
    fn push(&self, printer: &Printer, queue: usize, message: usize, arguments: Vec<String>) -> String;
    fn receive(&self, printer: &Printer, queue: usize, handlers: &[Handler]) -> String;
    /// Calls `pop` or `clear`.
    fn on_queue(&self, printer: &Printer, queue: &str, operation: &str) -> String;
    fn publish(&self, printer: &Printer, sender: &[usize], event: EventRef, arguments: Vec<String>) -> String;

    /// A value that is about to be stored, or passed on.
    fn stored(&self, printer: &Printer, value: &Expr) -> String {
        printer.expression(value)
    }

    /// A comparison that is not written as one.
    fn special_comparison(&self, _: &Printer, _: Operator, _left: &Expr, _right: &Expr) -> Option<Text> {
        None
    }

    fn integer(&self, value: i32) -> String {
        value.to_string()
    }

    /// Whether `if` and blocks yield values, as they do in Rust.
    fn has_block_values(&self) -> bool {
        false
    }
}

/// Prints the code of one file.
pub struct Printer<'p> {
    pub plan: &'p Plan<'p>,
    pub names: &'p Names,
    pub syntax: &'p dyn Syntax,
    pub id: ComponentId,
    /// Whether the code reaches the instance from outside, as a test does.
    pub is_outside: bool,
    locals: HashMap<usize, Usage>,
    imports: RefCell<BTreeSet<String>>,
}

/// The outputs that a method publishes without a call.
pub fn published_by(method: &Method) -> Vec<EventRef> {
    let mut events = Vec::new();
    walk(&method.body, &mut |statement| {
        if let Statement::Publish { event, .. } = statement {
            events.push(*event);
        }
    });
    events
}

/// What has become of a local.
#[derive(Default)]
pub struct Usage {
    pub name: String,
    pub is_read: bool,
    pub is_assigned: bool,
    /// For a counter: two more names that its loop may use.
    pub spares: [String; 2],
}

impl<'p> Printer<'p> {
    pub fn new(plan: &'p Plan<'p>, names: &'p Names, syntax: &'p dyn Syntax, id: ComponentId) -> Self {
        Self { plan, names, syntax, id, is_outside: false, locals: HashMap::default(), imports: RefCell::default() }
    }

    pub fn outside(plan: &'p Plan<'p>, names: &'p Names, syntax: &'p dyn Syntax) -> Self {
        Self { is_outside: true, ..Self::new(plan, names, syntax, plan.design.top) }
    }

    pub fn library(&self) -> &'p Library {
        self.plan.library()
    }

    pub fn class(&self) -> &'p Class {
        &self.plan.design.classes[&self.id]
    }

    pub fn own(&self) -> &'p ClassNames {
        &self.names.classes[&self.id]
    }

    /// The names in the class of the instance at a path.
    pub fn names_at(&self, path: &[usize]) -> &'p ClassNames {
        &self.names.classes[&self.plan.design.descendant(self.id, path)]
    }

    /// The children along a path.
    pub fn way(&self, path: &[usize]) -> Vec<&'p Member> {
        (0..path.len()).map(|depth| &self.names_at(&path[..depth]).children[path[depth]]).collect()
    }

    pub fn callee(&self, call: &Call) -> &'p str {
        match (&call.receiver, &call.method) {
            (None, MethodId::Function(id)) => &self.names.functions[*id],
            (path, method) => &self.names_at(path.as_deref().unwrap_or_default()).methods[method],
        }
    }

    /// The output that a field of the instance at a path belongs to, and 0 for its flag or the number of an argument.
    pub fn output_of(&self, path: &[usize], field: FieldId) -> Option<(EventRef, usize)> {
        let outputs = &self.plan.design.classes[&self.plan.design.descendant(self.id, path)].outputs;
        let mut own = outputs.iter().filter(|(_, signal)| signal.owner.is_empty());
        let (&event, signal) =
            own.find(|(_, signal)| (signal.flag..=signal.flag + signal.arguments).contains(&field))?;
        Some((event, field - signal.flag))
    }

    /// The outputs that the environment sees.
    pub fn outputs(&self) -> Vec<EventRef> {
        let is_seen = |direction| matches!(direction, Direction::Out | Direction::InOut);
        self.library().events(self.plan.design.component(self.id), is_seen)
    }

    /// Its flag, and then its arguments.
    pub fn output_parts(&self, event: EventRef) -> Vec<Expr> {
        let signal = &self.class().outputs[&event];
        [vec![signal.is_present()], self.plan.design.arguments(self.id, signal)].concat()
    }

    /// The literal for no state, and then one for each state of a region.
    pub fn state_literals(&self, region: RegionId) -> Vec<String> {
        let (own, states) = (self.own(), self.library().statechart(self.id).states_in(region));
        own.regions[region].parts.iter().chain(states.iter().map(|state| &own.states[state])).cloned().collect()
    }

    /// The outputs that the class itself publishes.
    pub fn published(&self) -> BTreeSet<EventRef> {
        self.class().methods.values().flat_map(published_by).collect()
    }

    /// Whether it is synchronous and can have an event in flight.
    pub fn has_full_cycle(&self) -> bool {
        !self.plan.design.component(self.id).is_asynchronous() && self.plan.has_method(self.id, MethodId::IsBusy)
    }

    /// Fit for a comment or a string.
    pub fn event_name(&self, event: EventRef) -> String {
        harmless(&self.library().event_name(self.plan.design.component(self.id), event))
    }

    pub fn type_name(&self, ty: &Ty) -> String {
        self.syntax.type_name(self, ty)
    }

    pub fn import(&self, what: String) {
        self.imports.borrow_mut().insert(what);
    }

    /// Those since the last call, in order.
    pub fn take_imports(&self) -> BTreeSet<String> {
        self.imports.take()
    }

    pub fn local(&self, local: &Local) -> &Usage {
        &self.locals[&local.id]
    }

    /// For a local that is declared by other code than a method's.
    pub fn call_local(&mut self, id: usize, name: String) {
        self.locals.insert(id, Usage { name, is_read: true, ..Usage::default() });
    }

    /// The parameters of the class, as the locals of a constructor. Each has the id of its field.
    pub fn parameters(&self) -> Vec<Local> {
        let mut namer = Namer::inside(&self.own().scope, "");
        let parameters = self.class().fields.iter().enumerate().filter(|(_, field)| field.role == Role::Parameter);
        parameters
            .map(|(id, field)| Local {
                id,
                name: namer.take(self.names.style.values, &field.name),
                ty: field.ty.clone(),
            })
            .collect()
    }

    /// Names the locals of a method that is about to be printed.
    pub fn enter(&mut self, method: &Method) {
        let (mut read, mut assigned) = (HashSet::default(), HashSet::default());
        walk(&method.body, &mut |statement| {
            let target = if let Statement::Assign(target, _) = statement { Some(target.root()) } else { None };
            let mut note = |expr: &Expr| {
                if let Kind::Local(id) = expr.kind {
                    if target.is_some_and(|target| std::ptr::eq(target, expr)) { &mut assigned } else { &mut read }
                        .insert(id);
                }
            };
            statement.expressions().into_iter().for_each(|expression| expression.walk(&mut note));
        });
        self.locals.clear();
        self.name_locals(&method.parameters, &method.body, Namer::inside(&self.own().scope, ""));
        for (id, usage) in &mut self.locals {
            (usage.is_read, usage.is_assigned) = (read.contains(id), assigned.contains(id));
        }
    }

    /// Puts an underscore before the name of each local that is never read.
    pub fn mark_unread_locals(&mut self) {
        self.locals.values_mut().filter(|usage| !usage.is_read).for_each(|usage| usage.name.insert(0, '_'));
    }

    fn name_locals(&mut self, parameters: &[Local], block: &[Statement], mut namer: Namer) {
        parameters.iter().for_each(|parameter| self.name_local(parameter, &mut namer));
        for statement in block {
            match statement {
                Statement::Declare(local, _) => self.name_local(local, &mut namer),
                Statement::For { counter, body, .. } => {
                    let mut inner = namer.clone();
                    self.name_local(counter, &mut inner);
                    let spares = ["next", "last"].map(|words| inner.take(self.names.style.values, words));
                    self.locals.entry(counter.id).or_default().spares = spares;
                    self.name_locals(&[], body, inner);
                }
                Statement::Receive { handlers, .. } => {
                    handlers
                        .iter()
                        .for_each(|handler| self.name_locals(&handler.parameters, &handler.body, namer.clone()));
                }
                _ => statement.blocks().into_iter().for_each(|inner| self.name_locals(&[], inner, namer.clone())),
            }
        }
    }

    fn name_local(&mut self, local: &Local, namer: &mut Namer) {
        self.call_local(local.id, namer.take(self.names.style.values, local.name.trim_start_matches('_')));
    }

    /// What a reader should know about a method that is not private.
    pub fn purpose(&self, method: &MethodId) -> Option<String> {
        let is_asynchronous = self.plan.design.component(self.id).is_asynchronous();
        Some(match method {
            MethodId::Helper(_) | MethodId::Function(_) => return None,
            _ if !self.plan.design.is_offered(self.id, method) => "Only for the component around this one.".into(),
            MethodId::Reset => "Enters the initial state. Call it before the first step.".into(),
            MethodId::Step(path) if !path.is_empty() => "Activates only this part.".into(),
            MethodId::Step(_) if is_asynchronous => {
                "One activation, in which an adapter handles at most one message.".into()
            }
            MethodId::Step(_) => "Runs one cycle on the inputs that have been raised since the last.".into(),
            MethodId::Elapse => "Lets some ticks of time pass. It runs no step.".into(),
            MethodId::Raise(event) => format!("Raises the input `{}`.", self.event_name(*event)),
            _ => "Tells whether anything is waiting for a step.".into(),
        })
    }

    /// Such as "the statechart `Light`".
    pub fn description(&self) -> String {
        let component = self.plan.design.component(self.id);
        let kind = match component.body {
            Body::Statechart(_) => "statechart",
            Body::Composite(_) => "composite",
            Body::Adapter(_) => "adapter",
        };
        format!("The {kind} `{}`.", harmless(&component.name.text))
    }
}
