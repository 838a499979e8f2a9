//! The class that reaches a component by the names in its model.

use fusee_core::OutputFile;
use fusee_machine::model::{Body, Direction};
use fusee_machine::procedural::{Role, Ty};

use super::ports::EventNames;
use super::{Java, quoted};
use crate::layout::{lines, list};
use crate::printer::Printer;

impl Java {
    pub(super) fn reflection(&self, printer: &Printer) -> OutputFile {
        let (name, class) = (&self.reflections[&printer.id], &printer.own().name);
        let (declarations, arguments) = self.constructor_parameters(printer);
        let timed = list([declarations.clone(), format!("{} timer", self.support(printer, "UnifiedTimerInterface"))]);
        let code = format!(
            "/** Reaches a {{@link {class}}} by the names in its model. */
            public final class {name} extends {}<{class}> {{
                public {name}({declarations}) {{
                    this(new {class}({arguments}));
                }}

                public {name}({timed}) {{
                    this(new {class}({}));
                }}

                public {name}({class} component) {{
                    super(component);
                    {}
                }}
            }}",
            self.support(printer, "AbstractReflection"),
            list([arguments.clone(), "timer".into()]),
            lines([self.reflected_events(printer), self.reflected_parts(printer)].concat()),
        );
        self.file(printer, self.package_of(printer), name, &code)
    }

    fn reflected_events(&self, printer: &Printer) -> Vec<String> {
        let (library, component) = (printer.library(), printer.plan.design.component(printer.id));
        let mut entries = Vec::new();
        for port in &component.ports {
            let events = port.events(library).iter().filter(|event| event.direction != Direction::Internal);
            let names = [&port.name].into_iter().chain(events.map(|event| &event.name));
            entries.push(format!("port({});", list(names.map(|name| quoted(&name.text)))));
        }
        for event in library.events(component, |direction| direction != Direction::Internal) {
            let (declared, name) = (library.event(component, event), quoted(&library.event_name(component, event)));
            let direction = component.ports[event.port].direction(declared);
            let port = format!("component.{}()", printer.own().ports[event.port].getter);
            let EventNames { raise, getters, .. } = self.event_at(printer, &[], event);
            if direction.is_input() {
                let types: Vec<_> = declared.parameters.iter().map(|parameter| Ty::from(&parameter.ty)).collect();
                let arguments = list(self.unpacked(printer, "arguments", types.iter()));
                entries.push(format!("input({name}, arguments -> {port}.{raise}({arguments}));"));
            }
            if direction.is_output() {
                let values = list(getters[1..].iter().map(|getter| format!("{port}.{getter}()")));
                entries.push(format!("output({name}, {port}::{}, () -> new Object[] {{{values}}});", getters[0]));
            }
        }
        entries
    }

    fn reflected_parts(&self, printer: &Printer) -> Vec<String> {
        let (library, own, mut entries) = (printer.library(), printer.own(), Vec::new());
        for (field, member) in printer.class().fields.iter().zip(&own.fields) {
            match field.role {
                Role::Region(region) => {
                    let chart = library.statechart(printer.id);
                    let states = chart.states_in(region).into_iter().map(|state| quoted(&chart.nodes[state].name.text));
                    entries.push(format!("region({});", list([quoted(&field.name)].into_iter().chain(states))));
                }
                Role::Variable(_) => {
                    entries.push(format!("variable({}, component::{});", quoted(&field.name), member.getter))
                }
                _ => {}
            }
        }
        let verb = if matches!(library.components[printer.id].body, Body::Adapter(_)) { "wraps" } else { "child" };
        for (child, member) in printer.class().children.iter().zip(&own.children) {
            let class =
                self.declared(printer, library.components[child.class].package, &self.reflections[&child.class]);
            entries.push(format!("{verb}({}, new {class}(component.{}()));", quoted(&child.name), member.getter));
        }
        entries
    }
}
