//! C's expressions and statements.
//!
//! An array is wrapped in a struct, so that it is a value. The names that are made for types have an underscore after
//! mixed case, which no name from the model has.

use fusee_machine::model::{ConstantId, EventRef};
use fusee_machine::procedural::{Call, Expr, FieldId, Handler, Kind, Local, Operator, Ty, ends_abruptly};

use crate::layout::{joined, lines, list, only_if};
use crate::namer::Namer;
use crate::printer::{Level, Printer, Syntax, Text, operation_name};

pub struct C;

/// What goes before the name of a member of the instance at a path.
fn prefix(printer: &Printer, path: &[usize]) -> String {
    let start = if printer.is_outside { "instance." } else { "self->" };
    printer.way(path).into_iter().fold(start.into(), |outer, child| format!("{outer}{}.", child.name))
}

pub fn pointer(printer: &Printer, path: &[usize]) -> String {
    if path.is_empty() && !printer.is_outside {
        "self".into()
    } else {
        format!("&{}", prefix(printer, path).trim_end_matches('.'))
    }
}

/// The member of a message's union that holds its arguments.
pub fn payload(printer: &Printer, queue: usize, message: usize) -> String {
    let (style, messages) = (printer.names.style, &printer.class().queues[queue].messages[..=message]);
    let mut members = Namer::new(style.keywords);
    messages.iter().map(|one| members.take(style.values, &one.name)).collect::<Vec<_>>().swap_remove(message)
}

/// The values of an aggregate in braces, as a constant needs them.
pub fn initialiser(printer: &Printer, value: &Expr) -> String {
    match &value.kind {
        Kind::Parts(parts) => braces(&value.ty, parts.iter().map(|part| initialiser(printer, part)).collect()),
        _ => printer.expression(value),
    }
}

fn braces(ty: &Ty, values: Vec<String>) -> String {
    match ty {
        _ if values.is_empty() => "{0}".into(),
        Ty::Array(..) => format!("{{{{{}}}}}", list(values)),
        _ => format!("{{{}}}", list(values)),
    }
}

fn case(label: &str, body: &str, has_ended: bool) -> String {
    let parts = [body.into(), only_if(!has_ended, "break;")];
    if body.contains('\n') {
        format!("case {label}: {{\n{}\n}}", lines(parts))
    } else {
        format!("case {label}: {}", joined(parts, " "))
    }
}

impl Syntax for C {
    fn type_name(&self, printer: &Printer, ty: &Ty) -> String {
        let names = printer.names;
        match ty {
            Ty::Boolean => "bool".into(),
            Ty::Integer => "int32_t".into(),
            Ty::Enum(id) => names.enums[*id].name.clone(),
            Ty::Record(id) => names.records[*id].name.clone(),
            Ty::Array(element, length) => {
                format!("Array{length}_{}", printer.type_name(element).trim_end_matches("_t"))
            }
            Ty::State(class, region) => names.classes[class].regions[*region].name.clone(),
        }
    }

    fn constant(&self, printer: &Printer, id: ConstantId) -> String {
        printer.names.constants[id].clone()
    }

    fn literal(&self, _: &Printer, _: &Ty, name: &str) -> String {
        name.into()
    }

    fn integer(&self, value: i32) -> String {
        if value == i32::MIN { "INT32_MIN".into() } else { value.to_string() }
    }

    fn aggregate(&self, printer: &Printer, ty: &Ty, parts: Option<&[Expr]>) -> Text {
        (format!("({}){}", printer.type_name(ty), braces(ty, printer.stored(parts.unwrap_or_default()))), Level::Prefix)
    }

    fn field(&self, printer: &Printer, path: &[usize], field: FieldId) -> String {
        format!("{}{}", prefix(printer, path), printer.names_at(path).fields[field].name)
    }

    fn length(&self, _: &Printer, queue: &str) -> String {
        format!("self->{queue}.ring.length")
    }

    fn element(&self, printer: &Printer, array: &Expr, index: String, is_safe: bool) -> String {
        let Ty::Array(_, length) = array.ty else { unreachable!("only arrays have elements") };
        let index = if is_safe { index } else { format!("model_index({index}, {length})") };
        // In C99 an array inside the result of a call does not outlive the next sequence point, but a copy does.
        let whole = match array.is_place() {
            true => printer.expression(array),
            false => format!("(({}[]){{{}}})[0]", printer.type_name(&array.ty), printer.expression(array)),
        };
        format!("{whole}.at[{index}]")
    }

    fn call(&self, printer: &Printer, call: &Call, arguments: Vec<String>) -> String {
        let receiver = call.receiver.as_ref().map(|path| pointer(printer, path));
        format!("{}({})", printer.callee(call), list(receiver.into_iter().chain(arguments)))
    }

    fn operation(&self, _: &Printer, operator: Operator) -> String {
        format!("model_{}", operation_name(operator))
    }

    fn equality(&self, printer: &Printer, ty: &Ty) -> Option<String> {
        Some(format!("{}_equal", printer.type_name(ty)))
    }

    fn declaration(&self, printer: &Printer, local: &Local, value: String) -> String {
        let usage = printer.local(local);
        let declaration = format!("{} {} = {value};", printer.type_name(&local.ty), usage.name);
        lines([declaration, only_if(!usage.is_read, format!("(void) {};", usage.name))])
    }

    fn failure(&self, _: &Printer, message: &str) -> String {
        format!("MODEL_FAULT(\"{message}\");")
    }

    fn switch(&self, printer: &Printer, subject: &Expr, cases: Vec<(&Expr, String)>) -> String {
        let cases = lines(cases.into_iter().map(|(state, body)| case(&printer.expression(state), &body, false)));
        format!("switch ({}) {{\n{cases}\ndefault: break;\n}}", printer.expression(subject))
    }

    fn counting_loop(&self, printer: &Printer, counter: &Local, bounds: [&Expr; 2], body: String) -> String {
        printer.for_loop(counter, bounds, "int64_t", body)
    }

    fn push(&self, printer: &Printer, queue: usize, message: usize, arguments: Vec<String>) -> String {
        let (own, ty) = (printer.own(), &printer.own().messages[queue]);
        let values = only_if(
            !arguments.is_empty(),
            format!(".arguments.{} = {{{}}}", payload(printer, queue, message), list(arguments)),
        );
        format!(
            "MODEL_QUEUE_PUSH(self->{}) = ({}){{{}}};",
            own.queues[queue],
            ty.name,
            list([format!(".kind = {}", ty.parts[message]), values])
        )
    }

    fn receive(&self, printer: &Printer, queue: usize, handlers: &[Handler]) -> String {
        let ty = &printer.own().messages[queue];
        let cases = handlers.iter().enumerate().map(|(message, Handler { parameters, body })| {
            let used = parameters.iter().enumerate().filter(|(_, parameter)| printer.local(parameter).is_read);
            let declarations = used.map(|(index, parameter)| {
                self.declaration(
                    printer,
                    parameter,
                    format!("message.arguments.{}.argument{index}", payload(printer, queue, message)),
                )
            });
            case(&ty.parts[message], &lines(declarations.chain([printer.block(body)])), ends_abruptly(body))
        });
        let queue = &printer.own().queues[queue];
        format!("{} message = MODEL_QUEUE_POP(self->{queue});\nswitch (message.kind) {{\n{}\n}}", ty.name, lines(cases))
    }

    fn on_queue(&self, _: &Printer, queue: &str, operation: &str) -> String {
        if operation == "pop" {
            format!("(void) MODEL_QUEUE_POP(self->{queue});")
        } else {
            format!("self->{queue}.ring.length = 0;")
        }
    }

    fn publish(&self, printer: &Printer, _: &[usize], event: EventRef, arguments: Vec<String>) -> String {
        let listener = format!("self->{}", printer.own().outputs[&event][0]);
        let arguments = list(["self->listener_context".into()].into_iter().chain(arguments));
        format!("if ({listener} != NULL) {{\n{listener}({arguments});\n}}")
    }
}
