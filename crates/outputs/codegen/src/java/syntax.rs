//! Java's expressions and statements.

use fusee_machine::model::{ConstantId, EventRef};
use fusee_machine::procedural::{Call, Expr, FieldId, Handler, Kind, Local, Operator, Ty};

use super::{Java, quoted};
use crate::layout::{lines, list};
use crate::names::Member;
use crate::printer::{Level, Printer, Syntax, Text, operation_name};

impl Java {
    /// What goes before the name of a member of the instance at a path.
    pub(super) fn prefix(&self, printer: &Printer, path: &[usize]) -> String {
        let step = |(depth, child): (usize, &Member)| match depth == 0 && !printer.is_outside {
            true => format!("{}.", child.name),
            false => format!("{}().", child.getter),
        };
        let start = if printer.is_outside { "system." } else { "" };
        [start.into()].into_iter().chain(printer.way(path).into_iter().enumerate().map(step)).collect()
    }

    pub(super) fn port_at(&self, printer: &Printer, path: &[usize], port: usize) -> String {
        let member = &printer.names_at(path).ports[port];
        match path.is_empty() && !printer.is_outside {
            true => member.name.clone(),
            false => format!("{}{}()", self.prefix(printer, path), member.getter),
        }
    }

    /// The elements of `arguments`, cast to their types.
    pub(super) fn unpacked<'t>(
        &self,
        printer: &Printer,
        arguments: &str,
        types: impl Iterator<Item = &'t Ty>,
    ) -> Vec<String> {
        types.enumerate().map(|(index, ty)| format!("({}) {arguments}[{index}]", printer.type_name(ty))).collect()
    }

    fn default_array(&self, printer: &Printer, ty: &Ty) -> String {
        let (mut lengths, mut innermost) = (Vec::new(), ty);
        while let Ty::Array(element, length) = innermost {
            lengths.push(format!("[{length}]"));
            innermost = element;
        }
        let name = printer.type_name(innermost);
        match ty {
            Ty::Array(element, _) if !matches!(innermost, Ty::Boolean | Ty::Integer) => {
                let array = format!("new {name}{}{}", lengths[0], "[]".repeat(lengths.len() - 1));
                format!("{}.filled({array}, {})", self.support(printer, "Values"), printer.default_of(element))
            }
            _ => format!("new {name}{}", lengths.concat()),
        }
    }
}

fn case(label: &str, body: &str) -> String {
    let is_plain = !body.contains('\n') && body.ends_with(");") && !body.contains(" = ") && !body.starts_with("return");
    if is_plain { format!("case {label} -> {body}") } else { format!("case {label} -> {{\n{body}\n}}") }
}

impl Syntax for Java {
    fn type_name(&self, printer: &Printer, ty: &Ty) -> String {
        let (library, names) = (printer.library(), printer.names);
        match ty {
            Ty::Boolean => "boolean".into(),
            Ty::Integer => "int".into(),
            Ty::Enum(id) => self.declared(printer, library.enums[*id].package, &names.enums[*id].name),
            Ty::Record(id) => self.declared(printer, library.records[*id].package, &names.records[*id].name),
            Ty::Array(element, _) => format!("{}[]", printer.type_name(element)),
            Ty::State(class, region) => names.classes[class].regions[*region].name.clone(),
        }
    }

    fn constant(&self, printer: &Printer, id: ConstantId) -> String {
        format!("{}.{}", self.support(printer, "Definitions"), printer.names.constants[id])
    }

    fn literal(&self, printer: &Printer, ty: &Ty, name: &str) -> String {
        format!("{}.{name}", printer.type_name(ty))
    }

    fn aggregate(&self, printer: &Printer, ty: &Ty, parts: Option<&[Expr]>) -> Text {
        let values = list(printer.stored(parts.unwrap_or_default()));
        match (ty, parts) {
            (Ty::Array(..), None) => (self.default_array(printer, ty), Level::Prefix),
            (Ty::Array(..), Some(_)) => (format!("new {} {{{values}}}", printer.type_name(ty)), Level::Prefix),
            _ => (format!("new {}({values})", printer.type_name(ty)), Level::Atom),
        }
    }

    fn field(&self, printer: &Printer, path: &[usize], field: FieldId) -> String {
        let member = &printer.names_at(path).fields[field];
        match printer.output_of(path, field) {
            _ if path.is_empty() && !printer.is_outside => member.name.clone(),
            Some((event, part)) => {
                format!(
                    "{}.{}()",
                    self.port_at(printer, path, event.port),
                    self.event_at(printer, path, event).getters[part]
                )
            }
            None => format!("{}{}()", self.prefix(printer, path), member.getter),
        }
    }

    fn length(&self, _: &Printer, queue: &str) -> String {
        format!("{queue}.size()")
    }

    fn element(&self, printer: &Printer, array: &Expr, index: String, _: bool) -> String {
        format!("{}[{index}]", printer.above(Level::Prefix, array))
    }

    fn call(&self, printer: &Printer, call: &Call, arguments: Vec<String>) -> String {
        let prefix = match &call.receiver {
            Some(path) => self.prefix(printer, path),
            None => format!("{}.", self.support(printer, "Definitions")),
        };
        format!("{prefix}{}({})", printer.callee(call), list(arguments))
    }

    fn operation(&self, printer: &Printer, operator: Operator) -> String {
        let name = operation_name(operator);
        match operator {
            Operator::Divide | Operator::Remainder => format!("{}.{name}", self.support(printer, "Values")),
            Operator::Min | Operator::Max => format!("Math.{name}"),
            _ => format!("Math.{name}Exact"),
        }
    }

    fn equality(&self, printer: &Printer, _: &Ty) -> Option<String> {
        Some(format!("{}.deepEquals", self.imported(printer, "java.util", "Objects")))
    }

    /// From outside, states are known by their names.
    fn special_comparison(&self, printer: &Printer, operator: Operator, left: &Expr, right: &Expr) -> Option<Text> {
        let (true, Kind::Field(path, field), Kind::State(state), Ty::State(class, _)) =
            (printer.is_outside, &left.kind, &right.kind, &right.ty)
        else {
            return None;
        };
        let region = quoted(&printer.plan.design.classes[class].fields[*field].name);
        let state = quoted(&printer.library().statechart(*class).nodes[*state].name.text);
        let test = format!("{}isStateActive({region}, {state})", self.prefix(printer, path));
        Some(if operator == Operator::Equal { (test, Level::Atom) } else { (format!("!{test}"), Level::Negation) })
    }

    fn stored(&self, printer: &Printer, value: &Expr) -> String {
        let code = printer.expression(value);
        let is_shared =
            value.ty.is_aggregate() && !matches!(value.kind, Kind::Default | Kind::Parts(_) | Kind::Call(_));
        if is_shared { format!("{}.copy({code})", self.support(printer, "Values")) } else { code }
    }

    fn declaration(&self, printer: &Printer, local: &Local, value: String) -> String {
        format!("{} {} = {value};", printer.type_name(&local.ty), printer.local(local).name)
    }

    fn failure(&self, _: &Printer, message: &str) -> String {
        format!("throw new IllegalStateException(\"{message}\");")
    }

    fn switch(&self, printer: &Printer, subject: &Expr, cases: Vec<(&Expr, String)>) -> String {
        let case = |(state, body): (&Expr, String)| {
            case(printer.expression(state).rsplit('.').next().unwrap_or_default(), &body)
        };
        format!(
            "switch ({}) {{\n{}\ndefault -> {{ }}\n}}",
            printer.expression(subject),
            lines(cases.into_iter().map(case))
        )
    }

    fn counting_loop(&self, printer: &Printer, counter: &Local, bounds: [&Expr; 2], body: String) -> String {
        printer.for_loop(counter, bounds, "long", body)
    }

    fn push(&self, printer: &Printer, queue: usize, message: usize, arguments: Vec<String>) -> String {
        let name = quoted(&printer.class().queues[queue].messages[message].name);
        format!("{}.add(new QueuedMessage({name}, new Object[] {{{}}}));", printer.own().queues[queue], list(arguments))
    }

    fn receive(&self, printer: &Printer, queue: usize, handlers: &[Handler]) -> String {
        let messages = printer.class().queues[queue].messages.iter();
        let cases = messages.zip(handlers).map(|(message, Handler { parameters, body })| {
            let values =
                self.unpacked(printer, "message.arguments()", parameters.iter().map(|parameter| &parameter.ty));
            let used = parameters.iter().zip(values).filter(|(parameter, _)| printer.local(parameter).is_read);
            let declarations = used.map(|(parameter, value)| self.declaration(printer, parameter, value));
            case(&quoted(&message.name), &lines(declarations.chain([printer.block(body)])))
        });
        let queue = &printer.own().queues[queue];
        format!(
            "QueuedMessage message = {queue}.pop();\nswitch (message.name()) {{\n{}\ndefault -> {{ }}\n}}",
            lines(cases)
        )
    }

    fn on_queue(&self, _: &Printer, queue: &str, operation: &str) -> String {
        format!("{queue}.{operation}();")
    }

    fn publish(&self, printer: &Printer, sender: &[usize], event: EventRef, arguments: Vec<String>) -> String {
        let method = &self.event_at(printer, sender, event).publish;
        format!("{}.{method}({});", self.port_at(printer, sender, event.port), list(arguments))
    }
}
