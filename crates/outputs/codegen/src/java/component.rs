//! The class of a component.

use std::collections::BTreeMap;
use std::rc::Rc;

use fusee_core::OutputFile;
use fusee_machine::model::{Body, Statechart};
use fusee_machine::procedural::{Expr, Kind, Method, MethodId, Role, Ty};

use super::{Java, NOT_OFFERED, first_upper, quoted};
use crate::layout::{joined, lines, list, only_if, paragraphs};
use crate::namer::Namer;
use crate::names::Member;
use crate::printer::{Printer, Syntax};

impl Java {
    pub(super) fn component(&self, mut printer: Printer) -> OutputFile {
        let (component, own) = (printer.plan.design.component(printer.id), printer.own());
        // An inner class must hide neither a type from outside nor one of the regions' enums.
        let mut types = Namer::inside(&Rc::new(self.types.clone()), "");
        own.regions.iter().for_each(|region| drop(types.take(str::to_owned, &region.name)));
        let ports: Vec<_> =
            component.ports.iter().map(|port| types.take_caseless(first_upper, &port.name.text)).collect();
        let base = self.support(
            &printer,
            if component.is_asynchronous() { "AsynchronousComponent" } else { "SynchronousComponent" },
        );
        let mut members =
            vec![self.fields(&printer, &ports), self.constructors(&printer), self.accessors(&printer, &ports)];
        if let Body::Statechart(chart) = &component.body {
            members.insert(0, region_enums(&printer, chart));
            members.push(is_state_active(&printer, chart));
        }
        members.push(self.step_part(&printer));
        for (id, method) in &printer.class().methods {
            let heading = match id {
                MethodId::Reset | MethodId::Elapse | MethodId::IsBusy => "@Override\npublic",
                MethodId::Step(path) if path.is_empty() => "@Override\npublic",
                MethodId::Step(_) | MethodId::Helper(_) | MethodId::Function(_) => "private",
                _ => &format!("{NOT_OFFERED}\npublic"),
            };
            members.push(self.method(&mut printer, heading, &own.methods[id], method));
        }
        members.extend(ports.iter().enumerate().map(|(index, class)| self.port_class(&printer, index, class)));
        let code = format!(
            "/** {} */\npublic final class {} extends {base} {{\n{}\n}}",
            printer.description(),
            own.name,
            paragraphs(members)
        );
        self.file(&printer, self.package_of(&printer), &own.name, &code)
    }

    pub(super) fn method(&self, printer: &mut Printer, heading: &str, name: &str, method: &Method) -> String {
        printer.enter(method);
        let result = method.result.as_ref().map_or("void".into(), |ty| printer.type_name(ty));
        let parameters =
            method.parameters.iter().map(|one| format!("{} {}", printer.type_name(&one.ty), printer.local(one).name));
        format!("{heading} {result} {name}({}) {{\n{}\n}}", list(parameters), printer.body(&method.body))
    }

    fn fields(&self, printer: &Printer, ports: &[String]) -> String {
        let (class, own) = (printer.class(), printer.own());
        let ports = ports
            .iter()
            .zip(&own.ports)
            .map(|(class, port)| format!("private final {class} {} = new {class}();", port.name));
        let children = class.children.iter().zip(&own.children);
        let children = children
            .map(|(child, member)| format!("private final {} {};", self.class(printer, child.class), member.name));
        let queues = own.queues.iter().map(|queue| {
            let [interface, class] = ["Deque", "ArrayDeque"].map(|name| self.imported(printer, "java.util", name));
            format!("private final {interface}<QueuedMessage> {queue} = new {class}<>();")
        });
        let fields = class.fields.iter().zip(&own.fields).map(|(field, Member { name, .. })| {
            let ty = printer.type_name(&field.ty);
            match (&field.role, &field.ty) {
                (Role::Parameter, _) => format!("private final {ty} {name};"),
                (_, Ty::Boolean | Ty::Integer) => format!("private {ty} {name};"),
                _ => format!("private {ty} {name} = {};", printer.default_of(&field.ty)),
            }
        });
        paragraphs([lines(ports), lines(children), lines(queues), lines(fields)])
    }

    /// The declarations of the component's parameters, and their names.
    pub(super) fn constructor_parameters(&self, printer: &Printer) -> (String, String) {
        let all =
            printer.class().fields.iter().zip(&printer.own().fields).filter(|(field, _)| field.role == Role::Parameter);
        let declarations =
            all.clone().map(|(field, member)| format!("{} {}", printer.type_name(&field.ty), member.name));
        (list(declarations), list(all.map(|(_, member)| member.name.clone())))
    }

    fn constructors(&self, printer: &Printer) -> String {
        let (design, own) = (&printer.plan.design, printer.own());
        let (declarations, arguments) = self.constructor_parameters(printer);
        let parameters = (0..design.component(printer.id).parameters.len()).map(|field| {
            format!(
                "this.{} = {};",
                own.fields[field].name,
                self.stored(printer, &design.field(printer.id, &[], field))
            )
        });
        let children = printer.class().children.iter().zip(&own.children).map(|(child, member)| {
            format!(
                "{} = adopt(new {}({}));",
                member.name,
                self.class(printer, child.class),
                list(printer.stored(&child.arguments))
            )
        });
        let (name, tick, body) = (&own.name, design.tick.nanoseconds(), lines(parameters.chain(children)));
        let timed = list([declarations.clone(), format!("{} timer", self.support(printer, "UnifiedTimerInterface"))]);
        format!(
            "public {name}({declarations}) {{
                super(/* nanoseconds per tick: */ {tick});
                {body}
            }}

            public {name}({timed}) {{
                this({arguments});
                setTimer(timer);
            }}"
        )
    }

    fn accessors(&self, printer: &Printer, ports: &[String]) -> String {
        let (class, own) = (printer.class(), printer.own());
        let getter =
            |ty: &str, member: &Member, value: &str| format!("public {ty} {}() {{\nreturn {value};\n}}", member.getter);
        let ports = ports.iter().zip(&own.ports).map(|(class, port)| getter(class, port, &port.name));
        let children = class.children.iter().zip(&own.children);
        let children = children.map(|(child, member)| getter(&self.class(printer, child.class), member, &member.name));
        let variables =
            own.fields.iter().enumerate().filter(|(_, member)| !member.getter.is_empty()).map(|(field, member)| {
                let value = printer.plan.design.field(printer.id, &[], field);
                getter(&printer.type_name(&value.ty), member, &self.stored(printer, &value))
            });
        paragraphs(ports.chain(children).chain(variables))
    }

    fn step_part(&self, printer: &Printer) -> String {
        let branch = |(id, name): (&MethodId, &String)| match id {
            MethodId::Step(path) if !path.is_empty() => {
                format!("if (part == {}) {{\n{name}();\n}}", self.prefix(printer, path).trim_end_matches('.'))
            }
            _ => String::new(),
        };
        let branches = joined(printer.own().methods.iter().map(branch), " else ");
        only_if(
            !branches.is_empty(),
            format!(
                "@Override\nprotected void stepPart(AsynchronousComponent part) {{\n{branches} else {{\nstep();\n}}\n}}"
            ),
        )
    }
}

fn region_enums(printer: &Printer, chart: &Statechart) -> String {
    lines((0..chart.regions.len()).map(|region| {
        format!("private enum {} {{ {} }}", printer.own().regions[region].name, list(printer.state_literals(region)))
    }))
}

/// A region that shares its name with another is also known by its full name.
fn is_state_active(printer: &Printer, chart: &Statechart) -> String {
    let mut tests = BTreeMap::<_, Vec<_>>::new();
    for (index, field) in printer.class().fields.iter().enumerate() {
        let Role::Region(region) = field.role else { continue };
        let mut names = vec![&field.name, &chart.regions[region].name.text];
        names.dedup();
        for (state, name) in
            chart.states_in(region).into_iter().flat_map(|state| names.iter().map(move |name| (state, name)))
        {
            let is_active = printer
                .plan
                .design
                .field(printer.id, &[], index)
                .equals(Expr::new(Kind::State(state), field.ty.clone()));
            tests.entry(format!("{name}.{}", chart.nodes[state].name.text)).or_default().push(is_active);
        }
    }
    let case = |(name, tests): (String, Vec<Expr>)| {
        format!("case {} -> {};", quoted(&name), printer.expression(&Expr::any(tests)))
    };
    format!(
        "@Override
        public boolean isStateActive(String regionName, String stateName) {{
            return switch (regionName + \".\" + stateName) {{
                {}
                default -> false;
            }};
        }}",
        lines(tests.into_iter().map(case))
    )
}
