//! A Rust crate that needs no standard library.

mod component;
mod syntax;
mod tests;

use std::collections::BTreeMap;

use fusee_core::OutputFile;
use fusee_machine::model::Refusal;
use fusee_machine::procedural::{MethodId, Ty};
use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

use self::syntax::Rust;
pub use self::tests::tests;
use crate::layout::{lines, list, only_if, paragraphs, source_file};
use crate::names::{Named, Names, Style};
use crate::plan::Plan;
use crate::printer::Printer;

macro_rules! keywords {
    () => {
        "abstract as async await become box break const continue crate do dyn else enum extern false final fn for gen \
         if impl in let loop macro match mod move mut override priv pub ref return self static struct super trait true \
         try type typeof unsafe unsized use virtual where while yield "
    };
}

const STYLE: Style = Style {
    keywords: concat!(keywords!(), "Self"),
    reserved: "add divide index listener main multiply remainder run scenario subtract system variables wait_for \
        Default Err Fn FnMut None Ok Option Outcome Output Queue Result Some Variables \
        PERIOD_MILLISECONDS TICKS_PER_MILLISECOND",
    reserved_methods: "clone default eq fmt into ne try_into",
    reserved_files: concat!(keywords!(), "alloc bool core definitions i32 lib main proc_macro std support test usize"),
    types: str::to_upper_camel_case,
    values: str::to_snake_case,
    constants: str::to_shouty_snake_case,
    literals: str::to_upper_camel_case,
    states: str::to_upper_camel_case,
    getters: str::to_snake_case,
    reset: "reset",
    constructor: "new",
    is_flat: false,
    has_bare_fields: false,
};

const VALUE_TRAITS: &str = "#[derive(Clone, Copy, Debug, PartialEq, Eq)]";

/// These lints judge the designer's own logic and names, which the code follows to the letter.
const MODEL_LINTS: &str = "#![allow(
    unused_assignments,
    clippy::absurd_extreme_comparisons, clippy::assertions_on_constants, clippy::bool_comparison,
    clippy::collapsible_else_if, clippy::collapsible_if, clippy::collapsible_match, clippy::disallowed_names,
    clippy::double_comparisons, clippy::eq_op, clippy::if_same_then_else, clippy::ifs_same_cond,
    clippy::impossible_comparisons, clippy::large_enum_variant, clippy::len_without_is_empty, clippy::let_and_return,
    clippy::manual_clamp, clippy::manual_range_contains, clippy::manual_swap, clippy::misnamed_getters,
    clippy::needless_bool, clippy::needless_bool_assign, clippy::needless_ifs, clippy::never_loop,
    clippy::nonminimal_bool, clippy::only_used_in_recursion, clippy::overly_complex_bool_expr,
    clippy::redundant_comparisons, clippy::reversed_empty_ranges, clippy::self_assignment,
    clippy::should_implement_trait, clippy::too_many_arguments, clippy::wrong_self_convention,
    reason = \"the code follows the logic and the names of its model\"
)]";

/// The `use` lines for what the printer has collected. `root` is what the crate is called from there.
fn uses(printer: &Printer, root: &str, own_module: &str) -> String {
    let mut modules = BTreeMap::<String, Vec<String>>::new();
    for import in printer.take_imports() {
        let (module, item) = import.rsplit_once("::").unwrap_or(("", &import));
        modules.entry(module.into()).or_default().push(item.into());
    }
    lines(modules.into_iter().filter(|(module, _)| module != own_module).map(|(module, items)| {
        let items = if let [only] = &items[..] { only.clone() } else { format!("{{{}}}", items.join(", ")) };
        if module.is_empty() { format!("use {root}::{items};") } else { format!("use {root}::{module}::{items};") }
    }))
}

pub fn code(plan: &Plan) -> Result<Vec<OutputFile>, Refusal> {
    let (names, storage, top) = (Names::new(&plan.design, &STYLE), plan.storage()?, plan.design.top);
    let printer = |id| Printer::new(plan, &names, &Rust, id);
    let manifest =
        format!("[package]\nname = \"{}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n", names.classes[&top].file);
    let mut files = vec![
        OutputFile { path: "Cargo.toml".into(), contents: manifest },
        OutputFile { path: "src/support.rs".into(), contents: include_str!("support.rs.in").into() },
        library_root(&printer(top)),
        definitions(printer(top)),
        example(&Printer::outside(plan, &names, &Rust)),
    ];
    let sizes = |id| storage.get(id).map_or(&[][..], Vec::as_slice);
    files.extend(plan.design.classes.keys().map(|id| component::module(printer(*id), sizes(id))));
    Ok(files)
}

fn library_root(printer: &Printer) -> OutputFile {
    let mut modules: Vec<_> =
        printer.names.classes.values().map(|class| &*class.file).chain(["definitions", "support"]).collect();
    modules.sort_unstable();
    let code = format!(
        "//! {description} Make one with `new`, call `reset`, and then raise inputs and call `step`.

        #![no_std]
        #![forbid(unsafe_code)]
        {MODEL_LINTS}

        {modules}

        pub use self::{file}::{name};

        /// Time is counted in ticks.
        pub const TICKS_PER_MILLISECOND: i32 = {ticks};",
        description = printer.description(),
        modules = lines(modules.into_iter().map(|module| format!("pub mod {module};"))),
        file = printer.own().file,
        name = printer.own().name,
        ticks = printer.plan.ticks_per_millisecond(),
    );
    source_file("src/lib.rs", &code)
}

fn enumeration(name: &str, variants: impl IntoIterator<Item = String>) -> String {
    format!(
        "{VALUE_TRAITS}\npub enum {name} {{\n{}\n}}",
        lines(variants.into_iter().map(|variant| format!("{variant},")))
    )
}

fn definitions(mut printer: Printer) -> OutputFile {
    let (plan, names) = (printer.plan, printer.names);
    let mut items: Vec<_> = names.enums.iter().map(|Named { name, parts }| enumeration(name, parts.clone())).collect();
    for (declared, Named { name, parts }) in printer.library().records.iter().zip(&names.records) {
        let members = || declared.fields.iter().map(|field| Ty::from(&field.ty)).zip(parts);
        items.push(format!(
            "{VALUE_TRAITS}\npub struct {name} {{\n{}\n}}\n\nimpl {name} {{\npub const DEFAULT: Self = Self {{ {} }};\n}}",
            lines(members().map(|(ty, part)| format!("pub {part}: {},", printer.type_name(&ty)))),
            list(members().map(|(ty, part)| format!("{part}: {}", printer.default_of(&ty)))),
        ));
    }
    items.push(lines(plan.constants.iter().map(|(&id, value)| {
        format!("pub const {}: {} = {};", names.constants[id], printer.type_name(&value.ty), printer.expression(value))
    })));
    for (id, function) in plan.free_functions() {
        items.push(component::function(&mut printer, &format!("pub fn {}", names.functions[id]), "", function, false));
    }
    let imports = uses(&printer, "crate", "definitions");
    source_file(
        "src/definitions.rs",
        &format!("//! The types, constants and functions of the model.\n\n{imports}\n\n{}", paragraphs(items)),
    )
}

fn example(printer: &Printer) -> OutputFile {
    let (plan, own, has_listener) = (printer.plan, printer.own(), !printer.published().is_empty());
    let has_timers = plan.has_method(printer.id, MethodId::Elapse);
    let listener = only_if(has_listener, "&mut |output| println!(\"{now} ms: {output:?}\")");
    let shown = printer.outputs().into_iter().filter(|_| !has_listener).map(|event| {
        format!(
            "if {} {{\nprintln!(\"{{now}} ms: {}\");\n}}",
            printer.expression(&printer.output_parts(event)[0]),
            printer.event_name(event)
        )
    });
    printer.import(own.name.clone());
    if has_timers {
        printer.import("TICKS_PER_MILLISECOND".into());
    }
    let body = format!(
        "const PERIOD_MILLISECONDS: i32 = 100;

        fn main() {{
            let mut system = {name}::new({arguments});
            system.reset({first});
            for cycle in 1..=100 {{
                let now = cycle * PERIOD_MILLISECONDS;
                // A real loop waits here until the period is over, and then raises the inputs that have come.
                {elapse}
                system.step({listener});
                {shown}
            }}
        }}",
        name = own.name,
        arguments = list(printer.stored(&plan.example_arguments())),
        first = listener.replace("{now}", "0"),
        elapse = only_if(has_timers, "system.elapse(PERIOD_MILLISECONDS * TICKS_PER_MILLISECOND);"),
        shown = Some(lines(shown))
            .filter(|shown| has_listener || !shown.is_empty())
            .unwrap_or("println!(\"{now} ms\");".into()),
    );
    let code = format!("//! Runs for ten seconds of virtual time.\n\n{}\n\n{body}", uses(printer, &own.file, "-"));
    source_file("examples/main_loop.rs", &code)
}
