//! Enums, records, constants and free functions.

use fusee_core::OutputFile;
use fusee_machine::model::RecordId;
use fusee_machine::procedural::{Expr, Ty};

use super::{Java, STYLE};
use crate::layout::{joined, lines, list, only_if, paragraphs};
use crate::namer::Namer;
use crate::names::Named;
use crate::printer::Printer;

impl Java {
    pub(super) fn definitions(&self, mut printer: Printer) -> Vec<OutputFile> {
        let (plan, names, library) = (printer.plan, printer.names, printer.library());
        let enums = library.enums.iter().zip(&names.enums).map(|(declared, Named { name, parts })| {
            self.file(
                &printer,
                &self.packages[declared.package],
                name,
                &format!("public enum {name} {{\n{}\n}}", parts.join(", ")),
            )
        });
        let mut files: Vec<_> = enums.chain((0..library.records.len()).map(|id| self.record(&printer, id))).collect();
        let constant = |(&id, value): (&usize, &Expr)| {
            format!(
                "public static final {} {} = {};",
                printer.type_name(&value.ty),
                names.constants[id],
                printer.expression(value)
            )
        };
        let mut members = vec![lines(plan.constants.iter().map(constant)), "private Definitions() {\n}".into()];
        for (id, function) in plan.free_functions() {
            members.push(self.method(&mut printer, "public static", &names.functions[id], function));
        }
        if plan.constants.len() + plan.functions.len() > 0 {
            let code = format!(
                "/** The constants and functions of the model. */\npublic final class Definitions {{\n{}\n}}",
                paragraphs(members)
            );
            files.push(self.file(&printer, &self.base, "Definitions", &code));
        }
        files
    }

    fn record(&self, printer: &Printer, id: RecordId) -> OutputFile {
        let (declared, Named { name, parts }) = (&printer.library().records[id], &printer.names.records[id]);
        let (values, objects) = (self.support(printer, "Values"), || self.imported(printer, "java.util", "Objects"));
        let types: Vec<_> = declared.fields.iter().map(|field| Ty::from(&field.ty)).collect();
        let each = |write: &dyn Fn(&Ty, &String) -> String| {
            types.iter().zip(parts).map(|(ty, part)| write(ty, part)).collect::<Vec<_>>()
        };
        let mut getters = Namer::new("getClass");
        let getters =
            declared.fields.iter().map(|field| getters.take(STYLE.getters, &field.name.text)).zip(&types).zip(parts);
        let getters = getters
            .map(|((getter, ty), part)| format!("public {} {getter}() {{\nreturn {part};\n}}", printer.type_name(ty)));
        let comparisons = each(&|ty, part| match ty.is_aggregate() {
            true => format!("{}.deepEquals(this.{part}, that.{part})", objects()),
            false => format!("this.{part} == that.{part}"),
        });
        let arrays = self.imported(printer, "java.util", "Arrays");
        let code = format!(
            "public final class {name} implements {values}.Copyable {{
                {fields}

                {default}

                public {name}({parameters}) {{
                    {assignments}
                }}

                {getters}

                @Override
                public {name} copy() {{
                    return new {name}({copies});
                }}

                @Override
                public boolean equals(Object other) {{
                    return {equality};
                }}

                @Override
                public int hashCode() {{
                    return {arrays}.deepHashCode(new Object[] {{{all}}});
                }}

                @Override
                public String toString() {{
                    return \"{name}\" + {arrays}.deepToString(new Object[] {{{all}}});
                }}
            }}",
            fields = lines(each(&|ty, part| format!("public {} {part};", printer.type_name(ty)))),
            default = only_if(
                !parts.is_empty(),
                format!("public {name}() {{\nthis({});\n}}", list(each(&|ty, _| printer.default_of(ty))))
            ),
            parameters = list(each(&|ty, part| format!("{} {part}", printer.type_name(ty)))),
            assignments = lines(each(&|_, part| format!("this.{part} = {part};"))),
            getters = paragraphs(getters),
            copies =
                list(each(&|ty, part| if ty.is_aggregate() { format!("{values}.copy({part})") } else { part.clone() })),
            equality = joined([format!("other instanceof {name} that")].into_iter().chain(comparisons), " && "),
            all = parts.join(", "),
        );
        self.file(printer, &self.packages[declared.package], name, &code)
    }
}
