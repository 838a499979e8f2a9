//! An integration test with a module for each scenario.

use fusee_core::OutputFile;
use fusee_machine::procedural::{Kind, Ty};

use super::syntax::Rust;
use super::{MODEL_LINTS, STYLE, uses};
use crate::layout::{lines, list, only_if, paragraphs, source_file};
use crate::namer::Namer;
use crate::names::Names;
use crate::plan::Plan;
use crate::printer::Printer;
use crate::script::{Act, Part, Script};

const EXPECT: &str =
    "/// Ends a step with an error unless the condition holds. A fault of the model is a panic instead.
    macro_rules! expect {
        ($condition:expr) => {
            let holds: bool = $condition;
            if !holds {
                return Err(concat!(\"line \", line!(), \" expects \", stringify!($condition)));
            }
        };
    }";

/// The file is named after the first scenario.
pub fn tests(plan: &Plan, scripts: &[Script]) -> OutputFile {
    let (names, mut modules) = (Names::new(&plan.design, &STYLE), Namer::new(STYLE.reserved_files));
    let module = |script: &Script| {
        let name = modules.take(STYLE.values, &script.title);
        format!("mod {name} {{\n{}\n}}", test(Printer::outside(plan, &names, &Rust), script))
    };
    let asserts = scripts.iter().flat_map(|script| &script.parts).any(|part| !part.assertions.is_empty());
    let heading = format!("//! Scenarios, on virtual time.\n\n{MODEL_LINTS}\n\n{}", only_if(asserts, EXPECT));
    source_file(
        format!("tests/{}_test.rs", scripts[0].title),
        &paragraphs([heading].into_iter().chain(scripts.iter().map(module))),
    )
}

fn test(mut printer: Printer, script: &Script) -> String {
    let (own, mut namer) = (printer.own(), Namer::new(STYLE.keywords));
    let (mut declarations, mut defaults) = (Vec::new(), Vec::new());
    for variable in &script.variables {
        let name = namer.take(STYLE.values, &variable.name);
        declarations.push(format!("{name}: {},", printer.type_name(&variable.ty)));
        defaults.push(format!("{name}: {}", printer.default_of(&variable.ty)));
        printer.call_local(variable.id, format!("variables.{name}"));
    }
    let has_variables = !script.variables.is_empty();
    let arguments = if has_variables { "system, variables" } else { "system" };
    let mut functions = Namer::inside(&printer.names.global, "");
    let functions: Vec<_> = script.parts.iter().map(|part| functions.take(STYLE.values, &part.name)).collect();
    let calls = script.order.iter().map(|&part| format!("{}({arguments})?;", functions[part]));
    let items = format!(
        "type Outcome = Result<(), &'static str>;

        {variables}

        #[test]
        fn scenario() {{
            {verdict}
        }}

        fn run() -> Outcome {{
            let system = &mut {class}::new({values});
            {defaults}
            {calls}
            Ok(())
        }}

        {parts}

        {waiting}",
        variables =
            only_if(has_variables, format!("#[derive(PartialEq)]\nstruct Variables {{\n{}\n}}", lines(declarations))),
        verdict = match script.is_negative {
            true => "assert!(run().is_err(), \"every assertion of this negative test holds\");",
            false => "assert_eq!(run(), Ok(()));",
        },
        class = own.name,
        values = list(printer.stored(&script.arguments)),
        defaults = only_if(has_variables, format!("let variables = &mut Variables {{ {} }};", list(defaults))),
        calls = lines(calls),
        parts = paragraphs(script.parts.iter().zip(&functions).map(|(one, name)| part(&printer, script, one, name))),
        waiting = script.waiting.map(|bounds| waiting(&printer, bounds)).unwrap_or_default(),
    );
    printer.import(own.name.clone());
    let mut names_states = false;
    for expression in script.expressions() {
        expression.walk(&mut |expr| names_states |= matches!((&expr.kind, &expr.ty), (Kind::State(_), Ty::State(..))));
    }
    let root = format!("::{}", own.file);
    format!("{}\n{}\n\n{items}", only_if(names_states, format!("use {root} as model;")), uses(&printer, &root, "-"))
}

fn part(printer: &Printer, script: &Script, part: &Part, name: &str) -> String {
    let mut assertions =
        lines(part.assertions.iter().map(|condition| format!("expect!({});", printer.expression(condition))));
    assertions = match script.waiting.is_some() && !assertions.is_empty() {
        true => format!("wait_for(system, |{}| {{\n{assertions}\nOk(())\n}})", used("system", &assertions)),
        false => lines([assertions, "Ok(())".into()]),
    };
    let body = lines(part.acts.iter().map(|act| act.code(printer)).chain([assertions]));
    let system = format!("{}: &mut {}", used("system", &body), printer.own().name);
    let variables = only_if(!script.variables.is_empty(), format!("{}: &mut Variables", used("variables", &body)));
    format!("fn {name}({}) -> Outcome {{\n{body}\n}}", list([system, variables]))
}

/// The name of a parameter, with an underscore if the code does not mention it.
fn used(name: &str, code: &str) -> String {
    let mut words = code.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    if words.any(|word| word == name) { name.into() } else { format!("_{name}") }
}

fn waiting(printer: &Printer, (least, most): (u32, u32)) -> String {
    let (class, cycle) = (&printer.own().name, Act::Schedule(Vec::new()).code(printer));
    format!(
        "/// Runs {least} to {most} more cycles, until the assertions hold.
        fn wait_for(system: &mut {class}, assertions: impl Fn(&{class}) -> Outcome) -> Outcome {{
            for waited in 0..{most}_i32 {{
                if waited >= {least} && assertions(system).is_ok() {{
                    return Ok(());
                }}
                {cycle}
            }}
            assertions(system)
        }}"
    )
}
