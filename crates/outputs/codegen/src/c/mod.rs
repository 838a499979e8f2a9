//! C99 that needs no heap.

mod component;
mod definitions;
mod syntax;
mod tests;

use fusee_core::OutputFile;
use fusee_machine::model::Refusal;
use fusee_machine::procedural::MethodId;
use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

use self::syntax::C;
pub use self::tests::tests;
use crate::layout::{lines, list, only_if, paragraphs, source_file};
use crate::names::{Names, Style};
use crate::plan::Plan;
use crate::printer::Printer;

const STYLE: Style = Style {
    // A macro or a member that the code needs is as good as a keyword.
    keywords: "alignas alignof asm auto bool break case char const constexpr continue default do double else enum \
        extern false float for goto if inline int long nullptr register restrict return short signed sizeof static \
        static_assert struct switch thread_local true typedef typeof union unsigned void volatile while \
        errno i386 linux listener_context stderr stdin stdout unix",
    reserved: "abort aligned_alloc at_quick_exit fprintf int32_t int64_t memset offsetof quick_exit size_t \
        EXIT_FAILURE EXIT_SUCCESS FILENAME_MAX FOPEN_MAX INT8_MAX INT8_MIN INT16_MAX INT16_MIN INT32_MAX INT32_MIN \
        INT64_MAX INT64_MIN MB_CUR_MAX RAND_MAX SEEK_CUR SEEK_END SEEK_SET SIZE_MAX TMP_MAX UINT8_MAX UINT16_MAX \
        UINT32_MAX UINT64_MAX WCHAR_MAX WCHAR_MIN \
        failed_line message self ModelRing MODEL_FAULT MODEL_QUEUE_POP MODEL_QUEUE_PUSH MODEL_QUEUE_SIZE \
        MODEL_SUPPORT_H PERIOD_MILLISECONDS TICKS_PER_MILLISECOND model_add model_divide model_divisor model_index \
        model_max model_min model_multiply model_narrow model_remainder model_ring_pop model_ring_push model_subtract",
    reserved_methods: "",
    reserved_files: "definitions support",
    types: str::to_upper_camel_case,
    values: str::to_snake_case,
    constants: str::to_shouty_snake_case,
    literals: str::to_shouty_snake_case,
    states: str::to_shouty_snake_case,
    getters: str::to_snake_case,
    reset: "reset",
    constructor: "init",
    is_flat: true,
    has_bare_fields: false,
};

pub fn code(plan: &Plan) -> Result<Vec<OutputFile>, Refusal> {
    let (names, storage) = (Names::new(&plan.design, &STYLE), plan.storage()?);
    let printer = |id| Printer::new(plan, &names, &C, id);
    let mut files = vec![
        OutputFile { path: "Makefile".into(), contents: include_str!("Makefile.in").into() },
        OutputFile { path: "support.h".into(), contents: include_str!("support.h").into() },
        example(&Printer::outside(plan, &names, &C)),
    ];
    files.extend(definitions::files(printer(plan.design.top)));
    for id in plan.design.classes.keys() {
        files.extend(component::files(printer(*id), storage.get(id).map_or(&[], Vec::as_slice)));
    }
    Ok(files)
}

/// The guard mixes upper and lower case in a way that no name from the model does.
fn header(name: &str, purpose: &str, items: impl IntoIterator<Item = String>) -> OutputFile {
    let guard = format!("MODEL_HEADER_{name}");
    source_file(
        format!("{name}.h"),
        &format!("/* {purpose} */\n\n#ifndef {guard}\n#define {guard}\n\n{}\n\n#endif", paragraphs(items)),
    )
}

fn enumeration(name: &str, literals: Vec<String>) -> String {
    format!("typedef enum {{\n{}\n}} {name};", literals.join(",\n"))
}

/// C has no empty structs.
fn members(members: impl IntoIterator<Item = String>) -> String {
    Some(lines(members)).filter(|members| !members.is_empty()).unwrap_or("char unused;".into())
}

fn example(printer: &Printer) -> OutputFile {
    let (plan, own, published) = (printer.plan, printer.own(), printer.published());
    let (mut listeners, mut registrations, mut shown) = (Vec::new(), Vec::new(), Vec::new());
    for event in printer.outputs() {
        let parts = printer.output_parts(event);
        let show = format!("printf(\"%ld ms: {}\\n\", now);", printer.event_name(event));
        if published.contains(&event) {
            let (name, numbers) = (&own.outputs[&event][0], 1..parts.len());
            let parameters =
                numbers.clone().map(|number| format!("{} argument{number}", printer.type_name(&parts[number].ty)));
            let ignored = lines(numbers.map(|number| format!("(void) argument{number};")));
            let parameters = list(["void *context".into()].into_iter().chain(parameters));
            listeners.push(format!(
                "static void {name}({parameters}) {{\n{}\n}}",
                lines(["long now = *(long *) context;".into(), ignored, show])
            ));
            registrations.push(format!("instance.{name} = {name};"));
        } else {
            shown.push(format!("if ({}) {{\n{show}\n}}", printer.expression(&parts[0])));
        }
    }
    let method = |id: MethodId| &own.methods[&id];
    let elapse = format!("{}(&instance, PERIOD_MILLISECONDS * TICKS_PER_MILLISECOND);", method(MethodId::Elapse));
    let code = format!(
        "/* Runs for ten seconds of virtual time. */

        #include <stdio.h>

        #include \"../{file}.h\"

        #define PERIOD_MILLISECONDS 100

        {listeners}

        int main(void) {{
            static {class} instance;
            long now = 0;
            {setup}
            {reset}(&instance);
            while (now < 10000) {{
                /* A real loop waits here until the period is over, and then raises the inputs that have come. */
                now += PERIOD_MILLISECONDS;
                {cycle}
            }}
            return 0;
        }}",
        file = own.file,
        class = own.name,
        listeners = paragraphs(listeners),
        setup = lines([
            format!(
                "{}({});",
                own.constructor,
                list(["&instance".into()].into_iter().chain(printer.stored(&plan.example_arguments())))
            ),
            only_if(!published.is_empty(), "instance.listener_context = &now;"),
            lines(registrations),
        ]),
        reset = method(MethodId::Reset),
        cycle = lines([
            only_if(plan.has_method(printer.id, MethodId::Elapse), elapse),
            format!("{}(&instance);", method(MethodId::Step(Vec::new()))),
            lines(shown),
        ]),
    );
    source_file("examples/main_loop.c", &code)
}
