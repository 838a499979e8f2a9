//! Interfaces, and the inner classes that implement them as ports.

use std::collections::BTreeSet;

use fusee_core::OutputFile;
use fusee_machine::model::{Direction, Event, EventRef, Interface, InterfaceId};
use fusee_machine::procedural::{MethodId, Ty};

use super::{Java, NOT_OFFERED, STYLE, first_upper};
use crate::layout::{harmless, lines, list, only_if, paragraphs};
use crate::namer::{Namer, identifier};
use crate::printer::Printer;

pub struct InterfaceNames {
    name: String,
    events: Vec<EventNames>,
}

pub struct EventNames {
    pub raise: String,
    pub publish: String,
    /// Of the flag, and then of each argument.
    pub getters: Vec<String>,
}

impl InterfaceNames {
    /// An argument is read by its own name, or else by that of its event and its own.
    pub fn new(interface: &Interface, types: &mut Namer) -> Self {
        let mut methods = Namer::new("");
        let mut sides = [(); 2].map(|()| Namer::new("getClass getRegisteredListeners"));
        let event = |event: &Event| {
            let name = identifier(first_upper, &event.name.text);
            let [raise, publish, flag] =
                ["raise", "publish", "isRaised"].map(|verb| methods.take(str::to_owned, &format!("{verb}{name}")));
            let mut getters = vec![flag];
            for parameter in event.parameters.iter().map(|parameter| identifier(first_upper, &parameter.name.text)) {
                let shown = match event.direction {
                    Direction::Out => &mut sides[..1],
                    Direction::In => &mut sides[1..],
                    Direction::InOut | Direction::Internal => &mut sides[..],
                };
                let mut candidates = [format!("get{parameter}"), format!("get{name}{parameter}")]
                    .into_iter()
                    .skip(usize::from(event.direction == Direction::Internal))
                    .chain((2..).map(|number| format!("get{name}{parameter}{number}")));
                let getter =
                    candidates.find(|name| shown.iter().all(|side| side.is_free(name))).expect("numbers never end");
                shown.iter_mut().for_each(|side| drop(side.take(str::to_owned, &getter)));
                getters.push(getter);
            }
            EventNames { raise, publish, getters }
        };
        let events = interface.events.iter().map(event).collect();
        Self { name: types.take_caseless(first_upper, &format!("{}Interface", interface.name.text)), events }
    }
}

fn side(is_provided: bool) -> &'static str {
    if is_provided { "Provided" } else { "Required" }
}

/// The positions of the events that one side of an interface sends to the other.
fn sent(interface: &Interface, is_provided: bool) -> impl Iterator<Item = usize> {
    let own = if is_provided { Direction::Out } else { Direction::In };
    (0..interface.events.len())
        .filter(move |&event| [own, Direction::InOut].contains(&interface.events[event].direction))
}

impl Java {
    pub(super) fn event_at(&self, printer: &Printer, path: &[usize], event: EventRef) -> &EventNames {
        let component = &printer.library().components[printer.plan.design.descendant(printer.id, path)];
        &self.interfaces[component.ports[event.port].interface].events[event.event]
    }

    /// The declarations of an event's parameters, and their names.
    fn parameters(&self, printer: &Printer, event: &Event) -> (String, String) {
        let mut namer = STYLE.namer();
        let names: Vec<_> =
            event.parameters.iter().map(|parameter| namer.take(STYLE.values, &parameter.name.text)).collect();
        let types = event.parameters.iter().map(|parameter| printer.type_name(&Ty::from(&parameter.ty)));
        (list(types.zip(&names).map(|(ty, name)| format!("{ty} {name}"))), list(names))
    }

    /// The signatures of the getters of an event.
    fn getters(&self, printer: &Printer, event: &Event, names: &EventNames) -> Vec<String> {
        let types = [Ty::Boolean].into_iter().chain(event.parameters.iter().map(|parameter| Ty::from(&parameter.ty)));
        types.zip(&names.getters).map(|(ty, getter)| format!("{} {getter}()", printer.type_name(&ty))).collect()
    }

    pub(super) fn interface_files(&self, printer: &Printer) -> Vec<OutputFile> {
        let components = printer.plan.design.classes.keys().map(|&id| &printer.library().components[id]);
        let used: BTreeSet<_> = components.flat_map(|component| &component.ports).map(|port| port.interface).collect();
        used.into_iter().map(|id| self.interface_file(printer, id)).collect()
    }

    fn interface_file(&self, printer: &Printer, id: InterfaceId) -> OutputFile {
        let (interface, InterfaceNames { name, events }) = (&printer.library().interfaces[id], &self.interfaces[id]);
        let port = |is_provided| {
            let getters = sent(interface, is_provided)
                .flat_map(|event| self.getters(printer, &interface.events[event], &events[event]));
            let (own, other, list) =
                (side(is_provided), side(!is_provided), self.imported(printer, "java.util", "List"));
            format!(
                "interface {own} extends Listener.{other} {{
                    {}

                    void registerListener(Listener.{own} listener);

                    {list}<Listener.{own}> getRegisteredListeners();
                }}",
                paragraphs(getters.map(|getter| format!("{getter};")))
            )
        };
        let listener = |is_provided| {
            let raise = |event: usize| {
                format!("void {}({});", events[event].raise, self.parameters(printer, &interface.events[event]).0)
            };
            format!("interface {} {{\n{}\n}}", side(is_provided), paragraphs(sent(interface, is_provided).map(raise)))
        };
        let code = format!(
            "/** The interface `{}`. A port listens to the opposite side, so it can be registered there. */
            public interface {name} {{
                {}

                /** Hears the outputs of a port. */
                interface Listener {{
                    {}
                }}
            }}",
            harmless(&interface.name.text),
            paragraphs([true, false].map(port)),
            paragraphs([true, false].map(listener)),
        );
        self.file(printer, &self.packages[interface.package], name, &code)
    }

    /// An internal event is no part of the interface, but an adapter reads it.
    fn output(&self, printer: &Printer, event: EventRef) -> String {
        let declared = printer.library().event(printer.plan.design.component(printer.id), event);
        let (names @ EventNames { raise, publish, .. }, is_internal) =
            (self.event_at(printer, &[], event), declared.direction == Direction::Internal);
        let heading = if is_internal { NOT_OFFERED } else { "@Override" };
        let getters =
            self.getters(printer, declared, names).into_iter().zip(printer.stored(&printer.output_parts(event)));
        let (declarations, arguments) = self.parameters(printer, declared);
        let publish = format!(
            "{NOT_OFFERED}\npublic void {publish}({declarations}) {{\ntell(listeners, listener -> listener.{raise}({arguments}));\n}}"
        );
        paragraphs(
            getters
                .map(|(getter, value)| format!("{heading}\npublic {getter} {{\nreturn {value};\n}}"))
                .chain([only_if(!is_internal, publish)]),
        )
    }

    pub(super) fn port_class(&self, printer: &Printer, index: usize, class: &str) -> String {
        let port = &printer.library().components[printer.id].ports[index];
        let (interface, names) = (&printer.library().interfaces[port.interface], &self.interfaces[port.interface]);
        let (implemented, own) = (self.declared(printer, interface.package, &names.name), side(port.is_provided));
        let input = |event: usize| {
            let (declarations, arguments) = self.parameters(printer, &interface.events[event]);
            let method = &printer.own().methods[&MethodId::Raise(EventRef { port: index, event })];
            let (raise, outer) = (&names.events[event].raise, &printer.own().name);
            format!(
                "@Override\npublic void {raise}({declarations}) {{\nperform(() -> {outer}.this.{method}({arguments}));\n}}"
            )
        };
        let outputs = printer
            .class()
            .outputs
            .keys()
            .filter(|event| event.port == index)
            .map(|&event| self.output(printer, event));
        let (listener, list) = (format!("{implemented}.Listener.{own}"), self.imported(printer, "java.util", "List"));
        lines([
            format!("public final class {class} implements {implemented}.{own} {{"),
            format!(
                "private final {list}<{listener}> listeners = new {}<>();\n",
                self.imported(printer, "java.util.concurrent", "CopyOnWriteArrayList")
            ),
            paragraphs(sent(interface, !port.is_provided).map(input).chain(outputs)),
            format!(
                "
                @Override
                public void registerListener({listener} listener) {{
                    listeners.add(listener);
                }}

                @Override
                public {list}<{listener}> getRegisteredListeners() {{
                    return listeners;
                }}
                }}"
            ),
        ])
    }
}
