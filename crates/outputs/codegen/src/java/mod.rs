//! Java 17, with the names that tests written for Gamma expect.

mod component;
mod definitions;
mod ports;
mod reflection;
mod syntax;
mod tests;

use std::collections::BTreeMap;

use fusee_core::OutputFile;
use fusee_machine::model::{ComponentId, PackageId};
use heck::{ToLowerCamelCase, ToShoutySnakeCase};

use self::ports::InterfaceNames;
pub use self::tests::tests;
use crate::Options;
use crate::layout::{lines, source_file};
use crate::namer::Namer;
use crate::names::{Names, Style};
use crate::plan::Plan;
use crate::printer::Printer;

const STYLE: Style = Style {
    keywords: "abstract assert boolean break byte case catch char class const continue default do double else enum \
        extends false final finally float for goto if implements import instanceof int interface long native new null \
        package private protected public return short static strictfp super switch synchronized this throw throws \
        transient true try void volatile while",
    reserved: "arguments listener listeners message org part regionName stateName system timer yield \
        AbstractComponent AbstractReflection ArrayDeque Arrays AssertionError AsynchronousComponent Copyable \
        CopyOnWriteArrayList Definitions Deque IllegalStateException List Listener Math Object Objects Override \
        Provided QueuedMessage ReflectiveComponentInterface Required Runnable String SynchronousComponent TimeUnit \
        UnifiedTimer UnifiedTimerInterface Values VirtualTimerService",
    reserved_methods: "adopt clone equals finalize getClass hashCode interrupt isStateActive isWaiting notify notifyAll \
        perform reset root runCycle schedule setTimer start stepPart tell toString wait yield",
    reserved_files: "",
    types: first_upper,
    values: str::to_lower_camel_case,
    constants: str::to_shouty_snake_case,
    literals: str::to_owned,
    states: str::to_shouty_snake_case,
    getters: |name| format!("get{}", first_upper(name)),
    reset: "restart",
    constructor: "create",
    is_flat: false,
    has_bare_fields: true,
};

const NOT_OFFERED: &str = "/** Only for this component and those around it. */";

macro_rules! support {
    ($($class:literal)*) => { [$(($class, include_str!(concat!("support/", $class, ".java")))),*] };
}

const SUPPORT: [(&str, &str); 9] = support!(
    "AbstractComponent" "AbstractReflection" "AsynchronousComponent" "ReflectiveComponentInterface"
    "SynchronousComponent" "UnifiedTimer" "UnifiedTimerInterface" "Values" "VirtualTimerService"
);

/// Gamma changes only the first letter of a name.
fn first_upper(name: &str) -> String {
    name[..name.len().min(1)].to_uppercase() + &name[name.len().min(1)..]
}

/// The names that only Java has.
struct Java {
    base: String,
    packages: Vec<String>,
    interfaces: Vec<InterfaceNames>,
    /// For each component, its reflective class.
    reflections: BTreeMap<ComponentId, String>,
    /// All types outside of classes.
    types: Namer,
}

impl Java {
    fn new(plan: &Plan, names: &Names, options: &Options) -> Self {
        let library = plan.library();
        let segment = |case, part: &str| Namer::new(STYLE.keywords).take(case, part);
        let base: Vec<_> = options.package.split('.').map(|part| segment(str::to_owned, part)).collect();
        // The virtual machine keeps the packages under `java` for itself.
        let base = if base[0] == "java" { base.join(".").replacen("java", "java_", 1) } else { base.join(".") };
        let packages = library.packages.iter().map(|name| format!("{base}.{}", segment(str::to_lowercase, &name.text)));
        let mut types = Namer::inside(&names.global, "");
        let interfaces =
            library.interfaces.iter().map(|interface| InterfaceNames::new(interface, &mut types)).collect();
        let reflections = names
            .classes
            .iter()
            .map(|(&id, class)| (id, types.take_caseless(first_upper, &format!("Reflective{}", class.name))))
            .collect();
        Self { packages: packages.collect(), base, interfaces, reflections, types }
    }

    /// Imports a type, and gives its simple name.
    fn imported(&self, printer: &Printer, package: &str, name: &str) -> String {
        printer.import(format!("{package}.{name}"));
        name.into()
    }

    fn declared(&self, printer: &Printer, package: PackageId, name: &str) -> String {
        self.imported(printer, &self.packages[package], name)
    }

    fn support(&self, printer: &Printer, name: &str) -> String {
        self.imported(printer, &self.base, name)
    }

    fn class(&self, printer: &Printer, id: ComponentId) -> String {
        self.declared(printer, printer.library().components[id].package, &printer.names.classes[&id].name)
    }

    fn package_of(&self, printer: &Printer) -> &str {
        &self.packages[printer.library().components[printer.id].package]
    }

    /// With the imports that the printer has collected.
    fn file(&self, printer: &Printer, package: &str, name: &str, code: &str) -> OutputFile {
        let is_foreign = |import: &String| import.rsplit_once('.').is_some_and(|(from, _)| from != package);
        let imports =
            lines(printer.take_imports().into_iter().filter(is_foreign).map(|import| format!("import {import};")));
        source_file(path(package, name), &format!("package {package};\n\n{imports}\n\n{code}"))
    }
}

fn path(package: &str, name: &str) -> String {
    format!("{}/{name}.java", package.replace('.', "/"))
}

/// A string literal with exactly this text.
fn quoted(text: &str) -> String {
    let escape = |unit: u16| match char::from_u32(unit.into()) {
        Some(plain @ ' '..='~') if plain != '"' && plain != '\\' => plain.to_string(),
        // The compiler reads `\u` escapes before it looks for the end of the string.
        _ if unit < 0x100 => format!("\\{unit:03o}"),
        _ => format!("\\u{unit:04x}"),
    };
    format!("\"{}\"", text.encode_utf16().map(escape).collect::<String>())
}

pub fn code(plan: &Plan, options: &Options) -> Vec<OutputFile> {
    let names = Names::new(&plan.design, &STYLE);
    let java = Java::new(plan, &names, options);
    let support = |(name, code)| OutputFile {
        path: path(&java.base, name).into(),
        contents: format!("package {};\n\n{code}", java.base),
    };
    let mut files: Vec<_> = SUPPORT.into_iter().map(support).collect();
    let printer = |id| Printer::new(plan, &names, &java, id);
    files.extend(java.definitions(printer(plan.design.top)));
    files.extend(java.interface_files(&printer(plan.design.top)));
    for &id in plan.design.classes.keys() {
        files.extend([java.component(printer(id)), java.reflection(&printer(id))]);
    }
    files
}
