//! Rust's expressions and statements.

use fusee_machine::model::{ConstantId, EventRef};
use fusee_machine::procedural::{Call, Expr, FieldId, Handler, Local, MethodId, Operator, Ty};
use heck::ToUpperCamelCase;

use crate::layout::{lines, list, only_if};
use crate::namer::Namer;
use crate::printer::{Level, Printer, Syntax, Text, operation_name, published_by};

pub struct Rust;

fn imported(printer: &Printer, module: &str, name: &str) -> String {
    printer.import(format!("{module}::{name}"));
    name.into()
}

/// A variant of an enum, or the pattern for one.
pub fn variant(name: &str, parts: Vec<String>) -> String {
    if parts.is_empty() { name.into() } else { format!("{name}({})", list(parts)) }
}

/// A field of a struct expression.
pub fn initialiser(field: &str, value: String) -> String {
    if field == value { value } else { format!("{field}: {value}") }
}

/// The variant of `Output` for each event that the class publishes.
pub fn output_variants(printer: &Printer) -> Vec<(EventRef, String)> {
    let mut namer = Namer::new("Self");
    let name = |event| (event, namer.take(str::to_upper_camel_case, &printer.event_name(event)));
    printer.published().into_iter().map(name).collect()
}

/// Whether a method of the printer's own class is given a closure for the messages that it sends.
pub fn takes_listener(printer: &Printer, method: &MethodId) -> bool {
    match method {
        MethodId::Reset | MethodId::Step(_) => !printer.published().is_empty(),
        _ => !published_by(&printer.class().methods[method]).is_empty(),
    }
}

/// How a local is bound.
pub fn pattern(printer: &Printer, local: &Local) -> String {
    let usage = printer.local(local);
    format!("{}{}", only_if(usage.is_assigned, "mut "), usage.name)
}

fn receiver(printer: &Printer, path: &[usize]) -> String {
    let way = printer.way(path).into_iter();
    match printer.is_outside {
        true => way.fold("system".into(), |outer, child| format!("{outer}.{}()", child.getter)),
        false => way.fold("self".into(), |outer, child| format!("{outer}.{}", child.name)),
    }
}

fn arm(pattern: &str, body: &str) -> String {
    match body.strip_suffix(';') {
        Some(single) if !body.contains('\n') => format!("{pattern} => {single},"),
        _ if body.is_empty() => format!("{pattern} => {{}}"),
        _ => format!("{pattern} => {{\n{body}\n}}"),
    }
}

impl Syntax for Rust {
    fn type_name(&self, printer: &Printer, ty: &Ty) -> String {
        let names = printer.names;
        match ty {
            Ty::Boolean => "bool".into(),
            Ty::Integer => "i32".into(),
            Ty::Enum(id) => imported(printer, "definitions", &names.enums[*id].name),
            Ty::Record(id) => imported(printer, "definitions", &names.records[*id].name),
            Ty::Array(element, length) => format!("[{}; {length}]", printer.type_name(element)),
            Ty::State(class, region) if printer.is_outside => {
                let class = &names.classes[class];
                format!("model::{}::{}", class.file, class.regions[*region].name)
            }
            Ty::State(class, region) => names.classes[class].regions[*region].name.clone(),
        }
    }

    fn constant(&self, printer: &Printer, id: ConstantId) -> String {
        imported(printer, "definitions", &printer.names.constants[id])
    }

    fn literal(&self, printer: &Printer, ty: &Ty, name: &str) -> String {
        format!("{}::{name}", printer.type_name(ty))
    }

    fn aggregate(&self, printer: &Printer, ty: &Ty, parts: Option<&[Expr]>) -> Text {
        match (ty, parts) {
            (Ty::Array(element, length), None) => (format!("[{}; {length}]", printer.default_of(element)), Level::Atom),
            (Ty::Record(id), Some(parts)) => {
                let members = printer.names.records[*id].parts.iter().zip(printer.stored(parts));
                let members = members.map(|(name, value)| initialiser(name, value));
                // In a condition it must have parentheses.
                (format!("{} {{ {} }}", printer.type_name(ty), list(members)), Level::Loose)
            }
            (_, Some(parts)) => (format!("[{}]", list(printer.stored(parts))), Level::Atom),
            (_, None) => (format!("{}::DEFAULT", printer.type_name(ty)), Level::Atom),
        }
    }

    fn field(&self, printer: &Printer, path: &[usize], field: FieldId) -> String {
        let (names, receiver) = (printer.names_at(path), receiver(printer, path));
        match printer.output_of(path, field) {
            _ if !printer.is_outside => format!("{receiver}.{}", names.fields[field].name),
            Some((event, part)) => format!("{receiver}.{}()", names.outputs[&event][part]),
            None => format!("{receiver}.{}()", names.fields[field].getter),
        }
    }

    fn length(&self, _: &Printer, queue: &str) -> String {
        format!("self.{queue}.length()")
    }

    fn element(&self, printer: &Printer, array: &Expr, index: String, is_safe: bool) -> String {
        let index = if is_safe { index } else { format!("{}({index})", imported(printer, "support", "index")) };
        format!("{}[{index}]", printer.above(Level::Prefix, array))
    }

    fn call(&self, printer: &Printer, call: &Call, mut arguments: Vec<String>) -> String {
        let Some(path) = &call.receiver else {
            return format!("{}({})", imported(printer, "definitions", printer.callee(call)), list(arguments));
        };
        if path.is_empty() && takes_listener(printer, &call.method) {
            arguments.push(if printer.is_outside { "&mut |_| {}" } else { "listener" }.into());
        }
        format!("{}.{}({})", receiver(printer, path), printer.callee(call), list(arguments))
    }

    fn operation(&self, printer: &Printer, operator: Operator) -> String {
        let name = operation_name(operator);
        if operator.can_fault() { imported(printer, "support", name) } else { format!("i32::{name}") }
    }

    fn equality(&self, _: &Printer, _: &Ty) -> Option<String> {
        None
    }

    fn declaration(&self, printer: &Printer, local: &Local, value: String) -> String {
        format!("let {} = {value};", pattern(printer, local))
    }

    fn failure(&self, _: &Printer, message: &str) -> String {
        format!("panic!(\"{message}\");")
    }

    fn switch(&self, printer: &Printer, subject: &Expr, cases: Vec<(&Expr, String)>) -> String {
        let arms = lines(cases.into_iter().map(|(state, body)| arm(&printer.expression(state), &body)));
        format!("match {} {{\n{arms}\n_ => {{}}\n}}", printer.expression(subject))
    }

    fn counting_loop(&self, printer: &Printer, counter: &Local, bounds: [&Expr; 2], body: String) -> String {
        let [first, last] = bounds.map(|bound| printer.above(Level::Loose, bound));
        format!("for {} in {first}..={last} {{\n{body}\n}}", pattern(printer, counter))
    }

    fn push(&self, printer: &Printer, queue: usize, message: usize, arguments: Vec<String>) -> String {
        let (own, ty) = (printer.own(), &printer.own().messages[queue]);
        format!("self.{}.push({}::{});", own.queues[queue], ty.name, variant(&ty.parts[message], arguments))
    }

    fn receive(&self, printer: &Printer, queue: usize, handlers: &[Handler]) -> String {
        let ty = &printer.own().messages[queue];
        let arms = ty.parts.iter().zip(handlers).map(|(name, Handler { parameters, body })| {
            let parameters = parameters.iter().map(|parameter| pattern(printer, parameter)).collect();
            arm(&format!("{}::{}", ty.name, variant(name, parameters)), &printer.block(body))
        });
        format!("match self.{}.pop() {{\n{}\n}}", printer.own().queues[queue], lines(arms))
    }

    fn on_queue(&self, _: &Printer, queue: &str, operation: &str) -> String {
        format!("self.{queue}.{operation}();")
    }

    fn publish(&self, printer: &Printer, _: &[usize], event: EventRef, arguments: Vec<String>) -> String {
        let name: String =
            output_variants(printer).into_iter().filter(|(other, _)| *other == event).map(|(_, name)| name).collect();
        format!("listener(Output::{});", variant(&name, arguments))
    }

    fn has_block_values(&self) -> bool {
        true
    }
}
