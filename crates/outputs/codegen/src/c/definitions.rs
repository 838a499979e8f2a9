//! Types, constants and free functions.

use fusee_core::OutputFile;
use fusee_machine::model::Library;
use fusee_machine::procedural::{Expr, Method, Ty, walk_expressions};

use super::component::function;
use super::syntax::initialiser;
use super::{enumeration, header, members};
use crate::layout::{joined, lines, paragraphs, source_file};
use crate::names::Named;
use crate::plan::Plan;
use crate::printer::Printer;

/// Records and arrays, each after those that it is made of.
pub struct Aggregates<'a> {
    library: &'a Library,
    pub types: Vec<Ty>,
}

impl<'a> Aggregates<'a> {
    /// All that the code of a plan needs.
    pub fn of(plan: &Plan<'a>) -> Self {
        let mut all = Self { library: plan.library(), types: Vec::new() };
        (0..plan.library().records.len()).for_each(|id| all.add(&Ty::Record(id)));
        plan.constants.values().for_each(|value| all.add(&value.ty));
        plan.free_functions().for_each(|(_, function)| all.add_method(function));
        for class in plan.design.classes.values() {
            class.fields.iter().for_each(|field| all.add(&field.ty));
            class.methods.values().for_each(|method| all.add_method(method));
            class.children.iter().flat_map(|child| &child.arguments).for_each(|argument| all.add_parts(argument));
            let messages = class.queues.iter().flat_map(|queue| &queue.messages);
            messages.flat_map(|message| &message.parameters).for_each(|parameter| all.add(&parameter.ty));
        }
        all
    }

    pub fn add_parts(&mut self, value: &Expr) {
        value.walk(&mut |expr| self.add(&expr.ty));
    }

    fn add_method(&mut self, method: &Method) {
        method.parameters.iter().map(|parameter| &parameter.ty).chain(&method.result).for_each(|ty| self.add(ty));
        walk_expressions(&method.body, &mut |expr| self.add(&expr.ty));
    }

    fn add(&mut self, ty: &Ty) {
        match ty {
            _ if !ty.is_aggregate() || self.types.contains(ty) => return,
            Ty::Record(id) => self.library.records[*id].fields.iter().for_each(|field| self.add(&Ty::from(&field.ty))),
            Ty::Array(element, _) => self.add(element),
            _ => {}
        }
        self.types.push(ty.clone());
    }
}

/// Its struct, and the function that compares two of them.
pub fn aggregate(printer: &Printer, ty: &Ty) -> String {
    let same = |ty: &Ty, member: &str| match ty.is_aggregate() {
        true => format!("{}_equal(left.{member}, right.{member})", printer.type_name(ty)),
        false => format!("left.{member} == right.{member}"),
    };
    let (declarations, comparison) = match ty {
        Ty::Array(element, length) => (
            // C has no empty arrays.
            format!("{} at[{}];", printer.type_name(element), length.max(&1)),
            format!(
                "bool same = true;\nfor (int32_t i = 0; same && i < {length}; i++) {{\nsame = {};\n}}\nreturn same;",
                same(element, "at[i]")
            ),
        ),
        Ty::Record(id) => {
            let types = printer.library().records[*id].fields.iter().map(|field| Ty::from(&field.ty));
            let fields: Vec<_> = types.zip(&printer.names.records[*id].parts).collect();
            let tests = joined(fields.iter().map(|(ty, name)| same(ty, name)), " && ");
            let tests = if fields.is_empty() { same(&Ty::Integer, "unused") } else { tests };
            (
                members(fields.iter().map(|(ty, name)| format!("{} {name};", printer.type_name(ty)))),
                format!("return {tests};"),
            )
        }
        _ => unreachable!("it is an aggregate"),
    };
    let name = printer.type_name(ty);
    format!(
        "typedef struct {{\n{declarations}\n}} {name};\n\nstatic inline bool {name}_equal({name} left, {name} right) {{\n{comparison}\n}}"
    )
}

pub fn files(mut printer: Printer) -> [OutputFile; 2] {
    let (plan, names) = (printer.plan, printer.names);
    let mut items = vec![
        "#include \"support.h\"".into(),
        format!("/* Time is counted in ticks. */\n#define TICKS_PER_MILLISECOND {}", plan.ticks_per_millisecond()),
    ];
    items.extend(names.enums.iter().map(|Named { name, parts }| enumeration(name, parts.clone())));
    items.extend(Aggregates::of(plan).types.iter().map(|ty| aggregate(&printer, ty)));
    let constants = plan
        .constants
        .iter()
        .map(|(&id, value)| (format!("const {} {}", printer.type_name(&value.ty), names.constants[id]), value));
    items.push(lines(constants.clone().map(|(declaration, _)| format!("extern {declaration};"))));
    let values =
        lines(constants.map(|(declaration, value)| format!("{declaration} = {};", initialiser(&printer, value))));
    let (prototypes, bodies): (Vec<_>, Vec<_>) =
        plan.free_functions().map(|(id, method)| function(&mut printer, &names.functions[id], None, method)).unzip();
    items.push(lines(prototypes));
    [
        header("definitions", "The types, constants and functions of the model.", items),
        source_file("definitions.c", &format!("#include \"definitions.h\"\n\n{values}\n\n{}", paragraphs(bodies))),
    ]
}
