//! From a chart to the text of a Gamma package.
//!
//! [`structure`] keeps the chart's shape. That is what Gamma's importer does, and for simple charts it is also
//! Yakindu's meaning. For the others, [`procedures`] spells out each of Yakindu's steps.

mod arithmetic;
mod code;
mod declarations;
mod execution;
mod expression;
mod interfaces;
mod names;
mod procedures;
mod references;
mod simple;
mod structure;

use foldhash::HashMap;
use fusee_core::{Diagnostic, Span};

use self::code::Code;
pub use self::code::{Drawing, Firing, Package, quoted};
use self::declarations::{Event, Operation, Symbol, Variable};
pub use self::execution::Execution;
pub use self::interfaces::{MappedEvent, MappedPort, Mapping, interfaces};
pub use self::names::escaped;
use self::names::{Drawn, Names};
pub use self::procedures::{Ending, Test, test};
use crate::Chart;
use crate::chart::VertexId;

type Translated<T> = Result<T, Diagnostic>;

/// The code of the diagnostics about what is valid, but cannot be expressed.
pub const UNSUPPORTED: &str = "unsupported";

#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// The chart's shape, by the rules of Gamma's importer.
    Imported,
    /// The chart's shape, as long as that has Yakindu's meaning.
    Simple,
    Procedures,
    /// The same procedures, which a test calls on a time of its own.
    Test,
}

struct Translation<'a> {
    chart: &'a Chart,
    style: Style,
    name: String,
    names: Names,
    drawn: Drawn,
    /// By the name of their interface, and their own.
    symbols: HashMap<(&'a str, &'a str), Symbol>,
    /// By the last part of their name.
    states: HashMap<String, Vec<VertexId>>,
    variables: Vec<Variable>,
    events: Vec<Event<'a>>,
    operations: Vec<Operation<'a>>,
    /// Each string that occurs, with the value that stands for it.
    texts: Vec<(Option<String>, String)>,
    /// The names of the helpers that have been declared.
    helpers: HashMap<&'static str, String>,
    /// The vertex whose texts are being translated.
    context: Option<VertexId>,
    /// While first values are computed: the first variable that still has its type's default.
    first_unset: Option<usize>,
    /// What comes before the statechart, its ports, and its variables.
    globals: Code,
    ports: Code,
    fields: Code,
    plan: procedures::Plan<'a>,
}

/// Gives the chart the meaning that Gamma's importer does.
pub fn imported(chart: &Chart, mapping: &Mapping) -> Translated<Package> {
    let mut translation = Translation::new(chart, Style::Imported, &mapping.statechart);
    translation.declare()?;
    translation.map_ports(mapping);
    let body = translation.structure()?;
    Ok(translation.package(&mapping.package, &mapping.imports, body))
}

/// Gives the chart the meaning that Yakindu does, provided that it runs as its [`Execution`] says.
pub fn native(chart: &Chart) -> Translated<Package> {
    let translate = |style| {
        let mut translation = Translation::native(chart, style)?;
        let body = if style == Style::Simple { translation.structure()? } else { translation.engine()? };
        let drawing = translation.is_procedural().then(|| translation.drawing());
        let mut package = translation.package(&chart.name.text.to_lowercase(), &[], body);
        package.drawing = drawing;
        Ok(package)
    };
    // What only procedures can do, such as a guard that assigns, is refused by the first try.
    match simple::is_simple(chart, Execution::of(chart)?).then(|| translate(Style::Simple)) {
        Some(Ok(package)) => Ok(package),
        _ => translate(Style::Procedures),
    }
}

/// `features` is in the plural.
pub(crate) fn unsupported(features: &str, span: Span) -> Diagnostic {
    Diagnostic::error(UNSUPPORTED, format!("{features} are not supported")).at(span)
}

impl<'a> Translation<'a> {
    fn new(chart: &'a Chart, style: Style, name: &str) -> Self {
        let (mut names, mut states) = (Names::default(), HashMap::<_, Vec<_>>::default());
        for state in (0..chart.vertices.len()).filter(|&vertex| chart.vertices[vertex].is_state()) {
            states.entry(chart.state_name(state)).or_default().push(state);
        }
        let (symbols, variables, events, operations, texts, helpers, globals, ports, fields, plan) = Default::default();
        Self {
            chart,
            style,
            name: names.fresh(name),
            names,
            drawn: Drawn::of(chart),
            symbols,
            states,
            variables,
            events,
            operations,
            texts,
            helpers,
            context: None,
            first_unset: None,
            globals,
            ports,
            fields,
            plan,
        }
    }

    fn native(chart: &'a Chart, style: Style) -> Translated<Self> {
        let mut translation = Self::new(chart, style, &chart.name.text);
        translation.plan.execution = Execution::of(chart)?;
        translation.declare()?;
        if style != Style::Test {
            translation.own_ports()?;
        }
        Ok(translation)
    }

    fn is_procedural(&self) -> bool {
        matches!(self.style, Style::Procedures | Style::Test)
    }

    fn package(mut self, name: &str, imports: &[crate::tree::Name], body: Code) -> Package {
        let (span, mut code) = (self.chart.name.span, Code::default());
        code.line(span, format!("package {}", escaped(name)));
        imports.iter().for_each(|import| code.line(import.span, format!("import {}", code::quoted(&import.text))));
        self.declare_texts();
        code.paragraph(self.globals);
        let mut statechart = Code::default();
        if self.style != Style::Imported {
            statechart.line(span, format!("// {}", self.plan.execution.advice()));
        }
        if self.style != Style::Procedures && Execution::is_child_first(self.chart) {
            statechart.line(span, "@RegionSchedule = bottom-up");
        }
        statechart.line(span, "@TransitionPriority = order-based");
        statechart.under(span, format!("statechart {} [", self.name), self.ports);
        self.fields.paragraph(body);
        statechart.block(span, "]", self.fields);
        code.paragraph(statechart);
        code.into()
    }
}
