//! The module of a component.

use fusee_core::OutputFile;
use fusee_machine::procedural::{Expr, Local, Method, Ty};

use super::syntax::{initialiser, output_variants, pattern, takes_listener, variant};
use super::{enumeration, uses};
use crate::layout::{lines, list, only_if, paragraphs, source_file};
use crate::plan::with_parameters;
use crate::printer::Printer;

/// `sizes` is the room that each queue needs.
pub fn module(mut printer: Printer, sizes: &[i32]) -> OutputFile {
    let (class, own, component) = (printer.class(), printer.own(), printer.plan.design.component(printer.id));
    let mut methods = vec![constructor(&mut printer), getters(&printer), full_cycle(&printer)];
    for (id, method) in &class.methods {
        let visibility = match printer.purpose(id) {
            Some(purpose) if printer.plan.design.is_offered(printer.id, id) => format!("/// {purpose}\npub "),
            Some(_) => "pub(crate) ".into(),
            None => String::new(),
        };
        let (receiver, has_listener) =
            (if method.is_pure { "&self" } else { "&mut self" }, takes_listener(&printer, id));
        methods.push(function(
            &mut printer,
            &format!("{visibility}fn {}", own.methods[id]),
            receiver,
            method,
            has_listener,
        ));
    }
    let (name, default) =
        (&own.name, format!("impl Default for {} {{\nfn default() -> Self {{\nSelf::new()\n}}\n}}", own.name));
    let items = [
        enums(&printer),
        format!("#[derive(Clone, Debug, PartialEq, Eq)]\npub struct {name} {{\n{}\n}}", fields(&printer, sizes)),
        only_if(component.parameters.is_empty(), default),
        format!("impl {name} {{\n{}\n}}", paragraphs(methods)),
    ];
    let code =
        format!("//! {}\n\n{}\n\n{}", printer.description(), uses(&printer, "crate", &own.file), paragraphs(items));
    source_file(format!("src/{}.rs", own.file), &code)
}

pub fn function(printer: &mut Printer, heading: &str, receiver: &str, method: &Method, has_listener: bool) -> String {
    printer.enter(method);
    printer.mark_unread_locals();
    let body = printer.body(&method.body);
    let parameters =
        method.parameters.iter().map(|one| format!("{}: {}", pattern(printer, one), printer.type_name(&one.ty)));
    let is_heard = body.contains("listener)") || body.contains("listener(");
    let listener = only_if(has_listener, format!("{}listener: &mut impl FnMut(Output)", only_if(!is_heard, "_")));
    let result = method.result.as_ref().map(|ty| format!(" -> {}", printer.type_name(ty))).unwrap_or_default();
    format!(
        "{heading}({}){result} {{\n{body}\n}}",
        list([receiver.into()].into_iter().chain(parameters).chain([listener]))
    )
}

fn enums(printer: &Printer) -> String {
    let (own, component) = (printer.own(), printer.plan.design.component(printer.id));
    let regions =
        own.regions.iter().enumerate().map(|(region, named)| enumeration(&named.name, printer.state_literals(region)));
    let messages = own.messages.iter().zip(&printer.class().queues).map(|(named, queue)| {
        let types =
            |parameters: &[Local]| parameters.iter().map(|parameter| printer.type_name(&parameter.ty)).collect();
        enumeration(
            &named.name,
            named.parts.iter().zip(&queue.messages).map(|(name, message)| variant(name, types(&message.parameters))),
        )
    });
    let outputs = output_variants(printer).into_iter().map(|(event, name)| {
        let parameters = printer.library().event(component, event).parameters.iter();
        variant(&name, parameters.map(|parameter| printer.type_name(&Ty::from(&parameter.ty))).collect())
    });
    let outputs = format!("/// A message to the environment.\n{}", enumeration("Output", outputs));
    paragraphs(regions.chain(messages).chain([only_if(!printer.published().is_empty(), outputs)]))
}

fn child_type<'p>(printer: &Printer<'p>, child: usize) -> &'p str {
    let names = &printer.names.classes[&printer.class().children[child].class];
    printer.import(format!("{}::{}", names.file, names.name));
    &names.name
}

fn fields(printer: &Printer, sizes: &[i32]) -> String {
    let own = printer.own();
    let children = own
        .children
        .iter()
        .enumerate()
        .map(|(index, child)| format!("pub(crate) {}: {},", child.name, child_type(printer, index)));
    let queues = own.queues.iter().zip(&own.messages).zip(sizes).map(|((queue, messages), size)| {
        printer.import("support::Queue".into());
        format!("{queue}: Queue<{}, {size}>,", messages.name)
    });
    let fields = printer.class().fields.iter().enumerate().map(|(index, field)| {
        let visibility = only_if(printer.output_of(&[], index).is_some(), "pub(crate) ");
        format!("{visibility}{}: {},", own.fields[index].name, printer.type_name(&field.ty))
    });
    lines(children.chain(queues).chain(fields))
}

fn constructor(printer: &mut Printer) -> String {
    let (class, own) = (printer.class(), printer.own());
    let locals = printer.parameters();
    locals.iter().for_each(|local| printer.call_local(local.id, local.name.clone()));
    let declarations = locals.iter().map(|local| format!("{}: {}", local.name, printer.type_name(&local.ty)));
    let parameters: Vec<_> = locals.iter().map(Local::read).collect();
    let children = class.children.iter().enumerate().map(|(index, child)| {
        let arguments =
            child.arguments.iter().map(|argument| printer.expression(&with_parameters(argument, &parameters)));
        format!("{}: {}::new({}),", own.children[index].name, child_type(printer, index), list(arguments))
    });
    let queues = own.queues.iter().map(|queue| format!("{queue}: Queue::EMPTY,"));
    let fields = class.fields.iter().zip(&own.fields).enumerate().map(|(id, (field, member))| {
        let value = locals.get(id).map_or_else(|| printer.default_of(&field.ty), |parameter| parameter.name.clone());
        format!("{},", initialiser(&member.name, value))
    });
    let values = lines(children.chain(queues).chain(fields));
    format!(
        "/// No state is active before `reset`.\npub fn new({}) -> Self {{\nSelf {{\n{values}\n}}\n}}",
        list(declarations)
    )
}

fn getters(printer: &Printer) -> String {
    let (own, design) = (printer.own(), &printer.plan.design);
    let getter = |name: &str, value: &Expr| {
        format!("pub fn {name}(&self) -> {} {{\n{}\n}}", printer.type_name(&value.ty), printer.expression(value))
    };
    let children = own.children.iter().enumerate().map(|(index, child)| {
        format!("pub fn {}(&self) -> &{} {{\n&self.{}\n}}", child.getter, child_type(printer, index), child.name)
    });
    let shown = own.fields.iter().enumerate().filter(|(_, member)| !member.getter.is_empty());
    let fields = shown.map(|(field, member)| getter(&member.getter, &design.field(printer.id, &[], field)));
    let outputs = printer.class().outputs.keys().map(|event| {
        let values = printer.output_parts(*event);
        let getters = paragraphs(own.outputs[event].iter().zip(values).map(|(name, value)| getter(name, &value)));
        format!("/// Tells whether the output `{}` is raised.\n{getters}", printer.event_name(*event))
    });
    paragraphs(children.chain(fields).chain(outputs))
}

fn full_cycle(printer: &Printer) -> String {
    only_if(
        printer.has_full_cycle(),
        "/// Steps until no event is in flight, which may be never, and shows itself to a closure after each cycle.
        pub fn run_full_cycle(&mut self, mut after_cycle: impl FnMut(&Self)) {
            loop {
                self.step();
                after_cycle(self);
                if !self.has_pending_events() {
                    break;
                }
            }
        }",
    )
}
