//! A program that runs some scenarios, and exits with 1 if any fails.

use fusee_core::OutputFile;

use super::STYLE;
use super::definitions::{Aggregates, aggregate};
use super::syntax::C;
use crate::layout::{lines, list, paragraphs, source_file};
use crate::namer::Namer;
use crate::names::Names;
use crate::plan::Plan;
use crate::printer::Printer;
use crate::script::{Act, Script};

const MACROS: &str =
    "/* A step gives NULL, or else the assertion that does not hold. A fault of the model ends the program. */
    #define EXPECT(...) do { if (!(__VA_ARGS__)) { failed_line = __LINE__; return #__VA_ARGS__; } } while (0)
    #define RUN(...) do { const char *failure = __VA_ARGS__; if (failure != NULL) { return failure; } } while (0)";

const REPORT: &str = "static bool report(const char *name, const char *failure, bool is_negative) {
        if ((failure != NULL) == is_negative) {
            printf(\"ok %s\\n\", name);
            return true;
        }
        if (is_negative) {
            printf(\"FAILED %s: every assertion of this negative test holds\\n\", name);
        } else {
            printf(\"FAILED %s: line %d expects %s\\n\", name, failed_line, failure);
        }
        return false;
    }";

/// The file is named after the first scenario.
pub fn tests(plan: &Plan, scripts: &[Script]) -> OutputFile {
    let names = Names::new(&plan.design, &STYLE);
    let (mut printer, mut namer) = (Printer::outside(plan, &names, &C), Namer::inside(&names.global, ""));
    let mut aggregates = Aggregates::of(plan);
    let declared = aggregates.types.len();
    scripts.iter().flat_map(Script::expressions).for_each(|expression| aggregates.add_parts(expression));
    let mut items: Vec<_> = aggregates.types[declared..].iter().map(|ty| aggregate(&printer, ty)).collect();
    let mut reports = Vec::new();
    for script in scripts {
        let name = namer.take(STYLE.values, &format!("test {}", script.title));
        items.push(test(&mut printer, script, &name, &mut namer));
        reports.push(format!("passes = report(\"{}\", {name}(), {}) && passes;", script.title, script.is_negative));
    }
    let code = format!(
        "/* Scenarios, on virtual time. */

        #include <stdio.h>

        #include \"../{file}.h\"

        {MACROS}

        static {class} instance;
        static int failed_line;

        {items}

        {REPORT}

        int main(void) {{
            bool passes = true;
            {reports}
            return passes ? 0 : 1;
        }}",
        file = printer.own().file,
        class = printer.own().name,
        items = paragraphs(items),
        reports = lines(reports),
    );
    source_file(format!("tests/{}_test.c", scripts[0].title), &code)
}

fn step(name: &str, parameters: &str, body: impl IntoIterator<Item = String>) -> String {
    format!("static const char *{name}({parameters}) {{\n{}\n}}", lines(body))
}

fn test(printer: &mut Printer, script: &Script, name: &str, namer: &mut Namer) -> String {
    let mut own_name = |words: &str| namer.take(STYLE.values, &format!("{name} {words}"));
    let (mut items, mut parts, passes) = (Vec::new(), Vec::new(), || "return NULL;".to_owned());
    for variable in &script.variables {
        let name = own_name(&variable.name);
        items.push(format!("static {} {name};", printer.type_name(&variable.ty)));
        printer.call_local(variable.id, name);
    }
    let act = |act: &Act| act.code(printer);
    let wait = own_name("wait for");
    if let Some((least, most)) = script.waiting {
        let cycle = act(&Act::Schedule(Vec::new()));
        let rounds = format!(
            "for (int32_t waited = 0; waited < {most}; waited++) {{
                if (waited >= {least} && assertions() == NULL) {{
                    return NULL;
                }}
                {cycle}
            }}
            return assertions();"
        );
        items.push(format!(
            "/* Runs {least} to {most} more cycles, until the assertions hold. */\n{}",
            step(&wait, "const char *(*assertions)(void)", [rounds])
        ));
    }
    for part in &script.parts {
        let assertions = part.assertions.iter().map(|condition| format!("EXPECT({});", printer.expression(condition)));
        let (name, mut end) = (own_name(&part.name), lines(assertions.chain([passes()])));
        if script.waiting.is_some() && !part.assertions.is_empty() {
            let check = own_name(&format!("{} assertions", part.name));
            items.push(step(&check, "void", [std::mem::replace(&mut end, format!("return {wait}({check});"))]));
        }
        items.push(step(&name, "void", part.acts.iter().map(act).chain([end])));
        parts.push(name);
    }
    let arguments = list(["&instance".into()].into_iter().chain(printer.stored(&script.arguments)));
    let calls = script.order.iter().map(|&part| format!("RUN({}());", parts[part]));
    items.push(step(
        name,
        "void",
        [format!("{}({arguments});", printer.own().constructor)].into_iter().chain(calls).chain([passes()]),
    ));
    paragraphs(items)
}
