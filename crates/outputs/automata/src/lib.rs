//! Statecharts as networks of timed automata for UPPAAL.
//!
//! The methods of a [`Design`] are printed as functions, which say what a cycle does. One template, the environment,
//! lets time pass, raises inputs and calls them. One template for each region shows its active state.

mod bounds;
mod caption;
mod choices;
mod drawing;
mod environment;
mod expression;
mod functions;
mod inputs;
mod names;
mod printer;
mod queries;
mod regions;
mod state;
mod statement;
mod time;
mod types;

use fusee_core::Span;
use fusee_machine::circuit::Environment;
use fusee_machine::model::{ComponentId, Expression, Formula, Library, Refusal, Timing};
use fusee_machine::procedural::{Call, Design, MethodId, Statement};

use self::printer::Printer;

pub struct Subject<'a> {
    pub library: &'a Library,
    pub top: ComponentId,
    pub arguments: &'a [Expression],
    pub timing: &'a Timing,
    /// Each with its text.
    pub properties: &'a [(&'a str, &'a Formula)],
    /// Gives the text at a place, on one line.
    pub quote: &'a dyn Fn(Span) -> String,
}

pub struct Export {
    /// An `.xml` file, which holds the queries too.
    pub model: String,
    /// A `.q` file.
    pub queries: String,
    /// The texts of the properties that have no query, each with the reason.
    pub left_out: Vec<(String, String)>,
}

pub fn export(subject: &Subject) -> Result<Export, Refusal> {
    let Subject { library, top, arguments, timing, properties, quote } = *subject;
    let (machine, _) = fusee_machine::lower_with(library, top, arguments, timing.unit(), &[])?;
    let environment = Environment::new(&machine, timing)?;
    let mut design = Design::of(library, top, machine.tick)?;
    let has_clocks = time::needs_clocks(&environment, &design);
    design.rewrite(&mut |_, statement| match statement {
        Statement::Publish { .. } => Vec::new(),
        // Clocks measure the time of each instance by itself.
        Statement::Call(Call { method: MethodId::Elapse, .. }, _) if has_clocks => Vec::new(),
        other => vec![other],
    });
    let mut printer = Printer::new(&design, &environment, arguments, has_clocks);
    printer.declare_state();
    let scheduler = printer.environment_template();
    let (own, left_out) = printer.property_queries(properties);
    let (observers, mut queries) = printer.region_templates(quote);
    queries.extend(own);
    let templates: Vec<_> = [scheduler].into_iter().chain(observers).collect();
    let model = drawing::document(&printer.finish()?, &templates, &queries);
    Ok(Export { model, queries: queries::file(&queries), left_out })
}
