//! JUnit 4 tests: a class for each scenario.

use fusee_core::OutputFile;
use fusee_machine::model::TimeUnit;
use heck::ToUpperCamelCase;

use super::{Java, STYLE};
use crate::Options;
use crate::layout::{lines, list, only_if, paragraphs};
use crate::namer::identifier;
use crate::names::Names;
use crate::plan::Plan;
use crate::printer::Printer;
use crate::script::{Act, Part, Script};

pub fn tests(plan: &Plan, scripts: &[Script], options: &Options) -> Vec<OutputFile> {
    let names = Names::new(&plan.design, &STYLE);
    let java = Java::new(plan, &names, options);
    let mut types = java.types.clone();
    let file = |script: &Script| {
        let name = types.take_caseless(str::to_upper_camel_case, &format!("{} test", script.title));
        java.test_class(Printer::outside(plan, &names, &java), script, &name)
    };
    scripts.iter().map(file).collect()
}

impl Java {
    fn test_class(&self, mut printer: Printer, script: &Script, name: &str) -> OutputFile {
        let (class, timer) = (&printer.own().name, self.support(&printer, "VirtualTimerService"));
        let arguments = list(printer.stored(&script.arguments).into_iter().chain(["timer".into()]));
        let mut fields = vec![
            format!("private final {timer} timer = new {timer}();"),
            format!("private final {class} system = new {class}({arguments});"),
        ];
        let mut namer = STYLE.namer();
        for variable in &script.variables {
            let name = namer.take(STYLE.values, &variable.name);
            fields.push(format!("private {} {name};", printer.type_name(&variable.ty)));
            printer.call_local(variable.id, name);
        }
        let calls =
            script.order.iter().map(|&part| format!("{}();", identifier(STYLE.values, &script.parts[part].name)));
        let code = format!(
            "public class {name} {{
                {fields}

                @{test}{expected}
                public void scenario() {{
                    {calls}
                }}

                {parts}

                {waiting}
            }}",
            fields = lines(fields),
            test = if self.types.is_free("Test") {
                self.imported(&printer, "org.junit", "Test")
            } else {
                "org.junit.Test".into()
            },
            expected = only_if(script.is_negative, "(expected = AssertionError.class)"),
            calls = lines(calls),
            parts = paragraphs(script.parts.iter().map(|part| self.part(&printer, script, part))),
            waiting = script.waiting.map(|bounds| self.waiting(&printer, bounds)).unwrap_or_default(),
        );
        self.file(&printer, self.package_of(&printer), name, &code)
    }

    fn part(&self, printer: &Printer, script: &Script, part: &Part) -> String {
        let assertion = |condition| {
            let assert = self.imported(printer, "static org.junit.Assert", "assertTrue");
            format!("{assert}({});", printer.expression(condition))
        };
        let mut assertions = lines(part.assertions.iter().map(assertion));
        if script.waiting.is_some() && !assertions.is_empty() {
            assertions = format!("waitFor(() -> {{\n{assertions}\n}});");
        }
        let body = lines(part.acts.iter().map(|act| self.act(printer, act)).chain([assertions]));
        format!("private void {}() {{\n{body}\n}}", identifier(STYLE.values, &part.name))
    }

    fn act(&self, printer: &Printer, act: &Act) -> String {
        match act {
            Act::Reset => "system.reset();".into(),
            Act::Raise(event, arguments) => {
                let (port, raise) =
                    (self.port_at(printer, &[], event.port), &self.event_at(printer, &[], *event).raise);
                format!("{port}.{raise}({});", list(printer.stored(arguments)))
            }
            Act::Elapse(ticks) => {
                let finer = |unit| format!("{}.{unit}", self.imported(printer, "java.util.concurrent", "TimeUnit"));
                let unit = match printer.plan.design.tick {
                    TimeUnit::Nanosecond => finer("NANOSECONDS"),
                    TimeUnit::Microsecond => finer("MICROSECONDS"),
                    _ => String::new(),
                };
                format!("timer.elapse({});", list([printer.expression(ticks), unit]))
            }
            Act::Schedule(path) => {
                let is_asynchronous = printer.plan.design.component(printer.id).is_asynchronous();
                format!("{}{}();", self.prefix(printer, path), if is_asynchronous { "schedule" } else { "runCycle" })
            }
            Act::Assign(variable, value) => printer.assignment(variable, value),
        }
    }

    fn waiting(&self, printer: &Printer, (least, most): (u32, u32)) -> String {
        let cycle = self.act(printer, &Act::Schedule(Vec::new()));
        format!(
            "/** Runs {least} to {most} more cycles, until the assertions hold. */
            private void waitFor(Runnable assertions) {{
                for (int waited = 0; waited < {most}; waited++) {{
                    if (waited >= {least} && holds(assertions)) {{
                        return;
                    }}
                    {cycle}
                }}
                assertions.run();
            }}

            private static boolean holds(Runnable assertions) {{
                try {{
                    assertions.run();
                    return true;
                }} catch (AssertionError notYet) {{
                    return false;
                }}
            }}"
        )
    }
}
