//! The header and the source of a component.

use std::collections::BTreeSet;

use fusee_core::OutputFile;
use fusee_machine::procedural::{Method, MethodId, Ty};

use super::syntax::{payload, pointer};
use super::{enumeration, header, members};
use crate::layout::{lines, list, only_if, paragraphs, source_file};
use crate::printer::Printer;

/// `sizes` is the room that each queue needs.
pub fn files(mut printer: Printer, sizes: &[i32]) -> [OutputFile; 2] {
    let (class, own) = (printer.class(), printer.own());
    let children = class.children.iter().map(|child| &*printer.names.classes[&child.class].file);
    let included: BTreeSet<_> = children.chain(["definitions"]).collect();
    let mut public = vec![lines(included.into_iter().map(|file| format!("#include \"{file}.h\"")))];
    public.extend(
        own.regions.iter().enumerate().map(|(region, named)| enumeration(&named.name, printer.state_literals(region))),
    );
    public.extend((0..class.queues.len()).map(|queue| message_type(&printer, queue)));
    public.push(structure(&printer, sizes));
    let (mut private, mut bodies) = (Vec::new(), Vec::new());
    for (purpose, signature, body) in [Some(constructor(&printer)), full_cycle(&printer)].into_iter().flatten() {
        public.push(format!("/* {purpose} */\n{signature};"));
        bodies.push(format!("{signature} {{\n{body}\n}}"));
    }
    for (id, method) in &class.methods {
        let receiver = format!("{}{} *self", only_if(method.is_pure, "const "), own.name);
        let (prototype, body) = function(&mut printer, &own.methods[id], Some(receiver), method);
        let purpose = printer.purpose(id);
        bodies.push(format!("{}{body}", only_if(purpose.is_none(), "static ")));
        match purpose {
            Some(purpose) => public.push(format!("/* {purpose} */\n{prototype}")),
            None => private.push(format!("static {prototype}")),
        }
    }
    let source =
        format!("#include \"{}.h\"\n\n#include <string.h>\n\n{}\n\n{}", own.file, lines(private), paragraphs(bodies));
    [header(&own.file, &printer.description(), public), source_file(format!("{}.c", own.file), &source)]
}

/// Its prototype, and its definition.
pub fn function(printer: &mut Printer, name: &str, receiver: Option<String>, method: &Method) -> (String, String) {
    printer.enter(method);
    let body = printer.body(&method.body);
    let ignores_self = receiver.is_some() && !["self->", "(self)", "(self,"].iter().any(|usage| body.contains(usage));
    let unread = method.parameters.iter().map(|parameter| printer.local(parameter)).filter(|usage| !usage.is_read);
    let ignored = ignores_self.then_some("self").into_iter().chain(unread.map(|usage| &*usage.name));
    let body = lines(ignored.map(|name| format!("(void) {name};")).chain([body]));
    let parameters =
        method.parameters.iter().map(|one| format!("{} {}", printer.type_name(&one.ty), printer.local(one).name));
    let parameters = Some(list(receiver.into_iter().chain(parameters))).filter(|all| !all.is_empty());
    let result = method.result.as_ref().map_or("void".into(), |ty| printer.type_name(ty));
    let signature = format!("{result} {name}({})", parameters.unwrap_or("void".into()));
    (format!("{signature};"), format!("{signature} {{\n{body}\n}}"))
}

fn message_type(printer: &Printer, queue: usize) -> String {
    let (named, messages) = (&printer.own().messages[queue], &printer.class().queues[queue].messages);
    let payloads =
        messages.iter().enumerate().filter(|(_, message)| !message.parameters.is_empty()).map(|(index, message)| {
            let arguments = message
                .parameters
                .iter()
                .enumerate()
                .map(|(at, one)| format!("{} argument{at};", printer.type_name(&one.ty)));
            format!("struct {{\n{}\n}} {};", lines(arguments), payload(printer, queue, index))
        });
    let payloads = lines(payloads);
    let kind = only_if(!messages.is_empty(), format!("enum {{\n{}\n}} kind;", named.parts.join(",\n")));
    let arguments = only_if(!payloads.is_empty(), format!("union {{\n{payloads}\n}} arguments;"));
    format!("typedef struct {{\n{}\n}} {};", members([kind, arguments]), named.name)
}

fn structure(printer: &Printer, sizes: &[i32]) -> String {
    let (class, own, component) = (printer.class(), printer.own(), printer.plan.design.component(printer.id));
    let children = class.children.iter().zip(&own.children);
    let children =
        children.map(|(child, member)| format!("{} {};", printer.names.classes[&child.class].name, member.name));
    let queues = own.queues.iter().zip(&own.messages).zip(sizes);
    let queues = queues
        .map(|((queue, ty), size)| format!("struct {{\nModelRing ring;\n{} slots[{size}];\n}} {queue};", ty.name));
    let fields = class
        .fields
        .iter()
        .zip(&own.fields)
        .map(|(field, member)| format!("{} {};", printer.type_name(&field.ty), member.name));
    let listeners = lines(printer.published().into_iter().map(|event| {
        let types = printer
            .library()
            .event(component, event)
            .parameters
            .iter()
            .map(|one| printer.type_name(&Ty::from(&one.ty)));
        format!("void (*{})({});", own.outputs[&event][0], list(["void *context".into()].into_iter().chain(types)))
    }));
    let listeners = only_if(
        !listeners.is_empty(),
        format!(
        "\n/* Set these after init, to hear of each message to the environment. They must not call this component. */
        void *listener_context;
        {listeners}"
    ),
    );
    let members = members(children.chain(queues).chain(fields).chain([listeners]));
    format!(
        "/* Read states, variables and outputs here, but change them only through the functions. */\ntypedef struct {{\n{members}\n}} {};",
        own.name
    )
}

/// Its purpose, its signature and its body.
type Extra = (&'static str, String, String);

fn constructor(printer: &Printer) -> Extra {
    let (class, own) = (printer.class(), printer.own());
    let parameters = printer.parameters();
    let declarations = parameters.iter().map(|local| format!("{} {}", printer.type_name(&local.ty), local.name));
    let assignments = parameters.iter().map(|local| format!("self->{} = {};", own.fields[local.id].name, local.name));
    let children = class.children.iter().enumerate().map(|(index, child)| {
        let arguments = [pointer(printer, &[index])].into_iter().chain(printer.stored(&child.arguments));
        format!("{}({});", printer.names.classes[&child.class].constructor, list(arguments))
    });
    (
        "Call it before anything else. No state is active before a reset.",
        format!("void {}({})", own.constructor, list([format!("{} *self", own.name)].into_iter().chain(declarations))),
        lines(["memset(self, 0, sizeof *self);".into()].into_iter().chain(assignments).chain(children)),
    )
}

fn full_cycle(printer: &Printer) -> Option<Extra> {
    let own = printer.own();
    let [step, is_busy] = [MethodId::Step(Vec::new()), MethodId::IsBusy].map(|method| &own.methods[&method]);
    printer.has_full_cycle().then(|| (
        "Steps until no event is in flight, which may be never. After each cycle it calls back, unless that is NULL.",
        format!("void {}({1} *self, void (*after_cycle)(const {1} *))", own.full_cycle, own.name),
        format!("do {{\n{step}(self);\nif (after_cycle != NULL) {{\nafter_cycle(self);\n}}\n}} while ({is_busy}(self));"),
    ))
}
